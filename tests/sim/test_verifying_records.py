"""Records are verified to the last check. The games in refereed_games.jsonl were scored by other programs."""

import copy
import json
from pathlib import Path
from random import Random

import pytest
from random_games import choose, new_game

from sim.core import refusals
from sim.errors import InputError
from sim.game import IllegalMove, Move
from sim.game.move import given_parts
from sim.records import Difference, parse, read, replay, verify

FILE = Path(__file__).with_name("refereed_games.jsonl")
GAMES = {game["id"].rpartition("-")[0]: game for game in map(json.loads, FILE.read_text("utf-8").splitlines())}
ROAD = {"player": 0, "tile": "U", "x": 1, "y": 0, "rot": 1, "spot": "road:W"}
SHORT = {"id": "Țară Ж", "sets": ["base"], "players": 2, "turns": [ROAD]}


def difference(game):
    with pytest.raises(Difference) as caught:
        replay(parse(game))
    return str(caught.value)


def wrong_values(value):
    """The value with one of its parts changed, in every way that it has parts."""
    if isinstance(value, dict):
        yield from (value | {key: wrong} for key in value for wrong in wrong_values(value[key]))
        yield value | {"miller": value.get("miller", 0) + 1}
    elif isinstance(value, list) and all(isinstance(part, str) for part in value):
        yield value[1:] if value else ["heart"]
        yield [*value, *value[:1]] or ["drops"]
    elif isinstance(value, list):
        yield from (
            [*value[:at], wrong, *value[at + 1 :]] for at in range(len(value)) for wrong in wrong_values(value[at])
        )
    else:
        yield from (0, 1) if value is None else (value + 1, value - 1)


def test_every_kept_game_agrees():
    assert [(verdict.id, verdict.difference) for verdict in verify(FILE)] == [(g["id"], "") for g in GAMES.values()]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.slow
def test_every_kind_of_wrong_check_is_named_with_its_game_and_turn(name):
    game = GAMES[name]
    purchases = [number for number, entry in enumerate(game["turns"]) if "action" in entry]
    for number in {0, 17, len(game["turns"]) - 1, *purchases[:2]}:
        entry = game["turns"][number]
        for key in entry.keys() & {"cells", "spots", "scores", "rotatable", "movable", "done"}:
            for wrong in wrong_values(entry[key]):
                turns = [*game["turns"][:number], entry | {key: wrong}, *game["turns"][number + 1 :]]
                found = difference(game | {"turns": turns})
                assert found.startswith(f"game {game['id']}: turn {number + 1} (player {entry['player']}")
                assert f"the record has {key} " in found


@pytest.mark.parametrize("name", ["base", "millers", "team"])
@pytest.mark.slow
def test_every_kind_of_wrong_result_is_named(name):
    game = GAMES[name]
    for key in game.keys() & {"final", "final_by_feature", "task_points", "winner"}:
        for wrong in [*wrong_values(game[key]), [] if key != "winner" else None]:
            assert f"after the last turn, {len(game['turns'])}: the record has {key} " in difference(
                game | {key: wrong}
            )


def test_a_record_may_stop_early_but_then_has_no_results():
    game = GAMES["base"] | {"turns": GAMES["base"]["turns"][:-1]}
    assert "the game is not over" in difference(game)
    assert not replay(parse({key: part for key, part in game.items() if not key.startswith("final")})).over


def test_no_turn_follows_the_end():
    for game in (GAMES["base"], GAMES["team"]):
        found = difference(game | {"turns": [*game["turns"], ROAD]})
        assert f"turn {len(game['turns']) + 1} " in found
        assert found.endswith("the game is over")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"player": 0}, "it is player 1's turn"),
        ({"x": 5}, "not an empty one beside the map"),
        ({"x": 1}, "not an empty one beside the map"),
        ({"rot": 0}, "does not match"),
        ({"rot": 5}, "0, 1, 2 or 3"),
        ({"spot": "road:E"}, "occupied"),
        ({"spot": "monastery"}, "no such spot"),
        ({"spot": "field:NNW", "figure": "big"}, "unknown figure"),
        ({"recall_abbot": True}, "no figure of the player's"),
        ({"tile": "meadow-U"}, "unknown tile"),
        ({"stay": [1]}, "no figure that may stay"),
        ({"movable": 0}, "team games only"),
        ({"action": "swap-tile"}, "no actions on sale"),
        ({"discard": True, "x": None, "y": None, "rot": None}, "may not be discarded"),
    ],
)
def test_an_illegal_move_is_named_with_its_reason(change, reason):
    second = {"player": 1, "tile": "U", "x": 2, "y": 0, "rot": 1}
    assert replay(parse(SHORT | {"turns": [ROAD, second]})).scores == [0, 0]
    found = difference(SHORT | {"turns": [ROAD, second | change]})
    assert found.startswith("game Țară Ж: turn 2 ")
    assert reason in found


def straights(*names):
    return [{"player": x % 2, "tile": name, "x": x + 1, "y": 0, "rot": 1} for x, name in enumerate(names)]


def test_where_no_rule_reads_markings_any_name_of_a_shape_stands_for_the_shape():
    for name in ("U", "U-garden"):
        assert replay(parse(SHORT | {"turns": straights(*[name] * 8)})).view().tiles_left.total() == 71 - 8
        assert f"turn 9 (player 0, tile {name}): no tile" in difference(SHORT | {"turns": straights(*[name] * 9)})


def test_a_tile_keeps_its_own_name_while_there_is_one():
    board = replay(parse(SHORT | {"turns": straights("U", "U", "U", "U", "U-garden")})).view().board
    assert [board[x, 0].tile for x in (1, 2, 3, 5)] == ["U", "U", "U", "U-garden"]


def test_with_millers_a_bare_letter_is_the_unmarked_tile():
    game = SHORT | {"sets": ["base", "millers-beekeepers"], "turns": straights(*"UUUU")}
    assert "turn 4 (player 1, tile U): no tile U is left" in difference(game)


def test_a_hand_that_cannot_be_dealt_differs():
    for hand in (["road-10", "city-18", "road-5", "drops"], ["road-10", "heart", "drops", "drops"], ["road-10"]):
        team = GAMES["team"]["team"] | {"hands": [hand, hand]}
        assert "cannot be dealt" in difference(GAMES["team"] | {"team": team})


def changed_purchase(action, change):
    game = copy.deepcopy(GAMES["team"])
    number = next(number for number, entry in enumerate(game["turns"]) if entry.get("action") == action)
    game["turns"][number] |= change(game["turns"][number])
    found = difference(game)
    assert f"turn {number + 1} " in found
    return found


def test_what_chance_brought_in_a_purchase_must_be_possible():
    assert "draws 3 tiles" in changed_purchase("draw-three", lambda entry: {"drawn": entry["drawn"][:2]})
    assert "no tile X is left" in changed_purchase("draw-three", lambda entry: {"drawn": ["X", "X", "X"]})
    assert "not among the tiles drawn" in changed_purchase("draw-three", lambda _: {"drawn": [*"UUV"], "tile": "W"})
    assert "never held" in changed_purchase("change-task", lambda entry: {"new": entry["old"]})


def test_a_purchase_that_lacks_a_key_is_a_broken_record():
    game, tried = GAMES["team"], set()
    for number, entry in enumerate(game["turns"]):
        for key in entry.keys() - {"action", "scores"} if "action" in entry else ():
            turns = [*game["turns"][:number], {name: part for name, part in entry.items() if name != key}]
            with pytest.raises(InputError, match=f"game {game['id']}: turn {number + 1}: the key '{key}' is missing"):
                replay(parse(game | {"turns": turns}))
            tried.add(key)
    assert tried == {"player", "tile", "drawn", "from", "x", "y", "rot", "spot", "old", "new"}


def tries(view, dice):
    """Purchases that are well formed, and mostly illegal."""
    cell, beside = dice.choice(list(view.board)), dice.choice(list(view.board))
    yield from (Move(action=action) for action in ("swap-tile", "join-occupied"))
    yield Move(*cell, dice.randrange(4), action="rotate-tile")
    yield Move(beside[0] + 1, beside[1], dice.randrange(4), action="move-tile", origin=cell)
    yield Move(action="change-task", old=dice.choice(["road-10", "city-18", "city-lead"]))
    for figure in view.figures[:2]:
        yield from (Move(figure.x, figure.y, spot=figure.spot, action=a) for a in ("recall-meeple", "claim-free"))
    yield Move(*cell, spot=dice.choice(["city:N", "road:S", "monastery"]), action="claim-free")


@pytest.mark.slow
def test_verifying_refuses_each_illegal_purchase_for_the_reason_that_a_game_does():
    seen = set()
    for seed in range(12):
        game, dice = new_game(seed, team=True), Random(seed)
        while not game.over:
            view = game.view()
            for move in tries(view, dice) if view.decision == "place" else ():
                try:
                    view.preview(move)
                except IllegalMove as refused:
                    if str(refused) in refusals.REASONS.values() and str(refused) not in seen:
                        seen.add(str(refused))
                        assert_refused_in_a_record(game, move, str(refused))
            game.play(choose(game, dice))
    common = """SECOND_PURCHASE TOO_DEAR RIVER_TURN TOO_FEW_TILES RIVER_TILE FINISHED_OBJECT THEIR_OBJECT SAME_SIDES
        MISMATCH NOT_TOUCHING NO_FREE_SIDE FIGURE_ON_TILE SPLITS_MAP NOT_FOR_THAT ALREADY_FINISHED NO_FIGURE
        OCCUPIED_SPOT NOT_RECALLABLE NOTHING_TO_JOIN NOT_AN_OPEN_TASK"""
    assert {refusals.REASONS[getattr(refusals, name)] for name in common.split()} - seen == set()


def assert_refused_in_a_record(game, move, reason):
    record, parts = game.record(), given_parts(move)
    entry = {"player": game.seat, "tile": record.pop("in_hand"), "from": parts.pop("origin", None), **parts}
    if move.old:
        entry["new"] = move.new or "city-18"
    found = difference(record | {"turns": [*record["turns"], entry]})
    assert found.endswith(f"turn {len(record['turns']) + 1} (player {entry['player']}, {move.action}): {reason}")


CAP = {"player": 0, "tile": "E", "x": 0, "y": -1, "rot": 2}
FARM = {"player": 1, "tile": "V", "x": 1, "y": 0, "rot": 0, "spot": "field:NNW"}
DISCARD = {"player": 1, "tile": "C", "discard": True}


@pytest.mark.parametrize(
    ("second", "purchase", "reason"),
    [
        (FARM, {"player": 0, "action": "rotate-tile", "x": 1, "y": 0, "rot": 1}, refusals.HARMS_FARMER),
        (FARM, {"player": 0, "action": "swap-tile"}, refusals.NOT_ON_SALE),
        (FARM, {"player": 0, "action": "change-task", "tile": "C", "old": "a", "new": "b"}, refusals.NO_TILE_IN_HAND),
        (DISCARD, {"player": 1, "action": "draw-three", "drawn": [*"UUU"]}, refusals.ALREADY_DRAWN),
    ],
)
def test_the_rarer_illegal_purchases_are_refused_with_their_reasons(second, purchase, reason):
    team = GAMES["team"]["team"] | {"prices": {"draw-three": 0, "rotate-tile": 0, "change-task": 0}}
    found = difference(SHORT | {"team": team, "turns": [CAP, second, {"tile": "U"} | purchase]})
    assert found.endswith(f"turn 3 (player {purchase['player']}, {purchase['action']}): {refusals.REASONS[reason]}")


LINE = json.dumps(SHORT, ensure_ascii=False)


@pytest.mark.parametrize(
    "saved",
    [
        f"\ufeff{LINE}\r\n\r\n{LINE}\r\n".encode(),
        f"{LINE}\n{LINE}".encode("utf-16"),
        json.dumps([SHORT, SHORT], indent=2).encode(),
        f"{LINE}\n{LINE}".replace('"x": 1', '" X ": 1.0').replace("road:W", " Road : w").replace('"U"', '"u"').encode(),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, saved):
    (tmp_path / "games.jsonl").write_bytes(saved)
    records = list(read(tmp_path / "games.jsonl"))
    assert [(record.id, replay(record).view().projected) for record in records] == [("Țară Ж", [2, 0])] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no game"),
        ("hello", "line 1: this is no game record"),
        (f"{LINE}\n{LINE[:-9]}\n{LINE}", "line 2"),
        ('{"turns": ' + "[" * 100_000, "nested too deeply"),
        (LINE.replace('"spot"', '"spott"'), "turn 1: unknown key 'spott': did you mean 'spot'"),
        (LINE.replace('"x": 1, ', ""), "turn 1: the key 'x' is missing"),
        (LINE.replace('"x": 1', '"x": 1.5'), "turn 1: x: "),
        (LINE.replace('"x": 1', '"x": true'), "turn 1: x: "),
        (LINE.replace('"x": 1', '"x": 1, "x": 2'), "given twice"),
        (LINE.replace('"x": 1', '"x": 1, "X": 2'), "turn 1: the key 'x' is given twice"),
        (LINE.replace('"x": 1', '"x": 1, "from": [1, 2, 3]'), r"turn 1: from: expected a list of 2 in \[ \], not \[1"),
        (LINE.replace('"x": 1', '"x": 1, "second": 4'), "turn 1: second: expected keys and values in { }, not 4"),
        (LINE.replace('"x": 1', '"x": 1, "stay": [{"player": 0}]'), "turn 1: stay: the key 'x' is missing"),
        (LINE.replace('"x": 1', '"x": 1, "old": "heart"'), "turn 1: a placement has no 'old'"),
        (LINE.replace('"players"', '"tokens": [{"wine": "a"}], "players"'), "tokens: wine: expected a whole number"),
        (LINE.replace('"players"', '"version": 99, "dragon": 1, "players"'), "upgrade"),
        (LINE.replace('"players": 2', '"players": 7'), "from 2 to 6 players"),
        (LINE.replace("base", "bsae"), "did you mean 'base'"),
        (LINE.replace('"players"', '"version": 99, "players"'), "upgrade"),
        (LINE.replace('"players"', '"rules": {"role.monk.pionts": 2}, "players"'), "did you mean"),
        (LINE.replace('"players"', '"team": {"hands": [["road-11"], []]}, "players"'), "unknown task"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_record_is_bad_input(tmp_path, text, message):
    (tmp_path / "games.jsonl").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message) as caught:
        list(verify(tmp_path / "games.jsonl"))
    assert "games.jsonl" in str(caught.value)


@pytest.mark.slow
def test_the_command_names_each_game_that_differs_and_sets_its_status(tmp_path, command):
    wrong = SHORT | {"id": "[red]x", "turns": [ROAD | {"cells": 9}]}
    (tmp_path / "wrong.jsonl").write_text("\n".join(map(json.dumps, [wrong, SHORT, wrong])))
    (tmp_path / "broken.jsonl").write_text("{")
    good, differs, broken = (
        command("verify", *files, cwd=tmp_path) for files in ([FILE], ["wrong.jsonl", FILE], ["broken.jsonl"])
    )
    assert [done.returncode for done in (good, differs, broken)] == [0, 1, 2]
    assert differs.stdout.splitlines() == [
        *(
            f"wrong.jsonl, line {line}, game [red]x: turn 1 (player 0, tile U): "
            "the record has cells 9, but the rules give 3"
            for line in (1, 3)
        ),
        "wrong.jsonl: 2 of 3 games differ",
        f"{FILE}: all 7 games agree with the rules",
    ]
    assert broken.stderr.startswith("error: broken.jsonl, line 1: ")
    assert broken.stderr.count("\n") == 1


def test_the_manuals_record_agrees_and_differs_as_the_manual_says():
    page = (FILE.parents[2] / "docs" / "records.md").read_text("utf-8")
    written = page.split("```json")[1].split("```")[0]
    assert replay(parse(json.loads(written))).scores == [0, 4]
    assert difference(json.loads(written.replace("[0, 4]", "[0, 6]"))) in page
