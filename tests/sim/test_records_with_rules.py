"""Records with second figures, figures sent home, extra turns and tokens. JCloisterZone scored these games."""

import json
from pathlib import Path

import pytest

from sim.game import IllegalMove, Move
from sim.game.firings import firings
from sim.game.game import table_of
from sim.records import parse, replay
from sim.records.replaying import Difference

LINES = Path(__file__).with_name("official_games.jsonl").read_text("utf-8").splitlines()


def big_table():
    return json.loads(LINES[0])


def up_to(key, choices_made):
    """The big table's game, stopped within the first turn that has a key, and that turn."""
    record = big_table()
    last = next(number for number, turn in enumerate(record["turns"]) if key in turn)
    turn = record["turns"][last]
    turns = [*record["turns"][:last], {name: turn[name] for name in turn if name not in (key, "scores")}]
    stopped = {"sets": record["sets"], "players": record["players"], "turns": turns, "choices_made": choices_made}
    return replay(parse(stopped)), turn


@pytest.mark.parametrize("line", LINES, ids=["big table", "river", "traders"])
def test_a_game_agrees_and_is_written_with_the_same_choices(line):
    theirs = json.loads(line)
    ours = replay(parse(theirs)).record()
    assert (ours["final"], ours.get("tokens")) == (theirs["final"], theirs.get("tokens"))
    for key in ("second", "take_home", "figure"):
        assert [key in turn for turn in ours["turns"]] == [key in turn for turn in theirs["turns"]]


def test_a_second_figure_is_a_decision_of_its_own():
    game, turn = up_to("second", 0)
    assert (game.view().decision, game.seat, game.record()["choices_made"]) == ("second", turn["player"], 0)
    assert Move(decline=True) in game.legal_moves()
    with pytest.raises(IllegalMove, match="cannot follow another"):
        game.play(Move(second=True, spot=turn["second"]["spot"], figure="meeple"))
    game.play(Move(second=True, spot=turn["second"]["spot"]))
    assert game.scores == turn["scores"]


def test_an_escape_is_offered_by_its_rule_and_noted():
    game, turn = up_to("take_home", None)
    record = game.record()
    record["turns"][-1]["take_home"] = turn["take_home"]
    escaped = replay(parse(record))
    assert len(escaped.view().figures) < len(game.view().figures)
    assert [(each.id, each.sent_home) for each in firings(table_of(escaped).position)][-1] == ("escape", 1)


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("take_home", {"x": 0, "y": 0, "spot": "city:N"}, "take_home names city:N at 0,0"),
        ("second", {"spot": "city:N", "figure": "builder"}, "second"),
    ],
)
def test_a_choice_that_was_not_on_offer_is_a_difference(key, value, said):
    record = big_table()
    record["turns"][0][key] = value
    with pytest.raises(Difference, match=said):
        replay(parse(record))


def test_wrong_tokens_are_a_difference():
    record = big_table()
    record["tokens"][0]["wine"] = 99
    with pytest.raises(Difference, match="the record has tokens"):
        replay(parse(record))
