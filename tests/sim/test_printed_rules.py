"""Five cases that the printed rules settle, and records of version 1, which keep other readings of them."""

import pytest
from boards import Board

from reports import notes
from sim.core import refusals
from sim.errors import InputError
from sim.game import Game, Move
from sim.game.game import table_of
from sim.records import parse, replay
from sim.records.replaying import Difference
from sim.sets import load_rules
from sim.sets.readings import as_read_earlier
from sim.sets.tile_checks import markings_on


def turn(player, tile, x, y, rot=0, spot=None, **more):
    return {"player": player, "tile": tile, "x": x, "y": y, "rot": rot, "spot": spot, **more}


ONLY_THE_VOLCANO = {f"tile.R2{letter}.copies": 0 for letter in "BCDEFGHIJK"}
CASES = {
    "garden": (["king-and-robber", "abbot"], {}, [turn(0, "KB", 0, -1, 2, "garden", figure="abbot")]),
    "prior": (["german-monasteries", "abbot"], {}, [turn(0, "GB", 0, 1, 0, "prior", figure="abbot")]),
    "phantom": (
        ["phantom", "abbot"],
        {},
        [
            turn(0, "A", 0, 1, 0, "monastery", figure="abbot"),
            turn(1, "B", 1, 1),
            turn(0, "E", 0, -1, 2, recall_abbot=True, second={"spot": "city:S"}, scores=[3 + 4, 0]),
        ],
    ),
    "escape": (
        ["traders-and-builders", "besiegers"],
        {},
        [
            turn(0, "BA", 0, -1, 2, "city:S"),
            turn(1, "B", 0, -2),
            turn(0, "G", 1, -1, 0, "city:W", figure="builder"),
            turn(1, "U", -1, 0, 1),
            turn(0, "F", 2, -1, take_home={"x": 0, "y": -1, "spot": "city:S"}),
            turn(0, "U", -2, 0, 1),
        ],
    ),
    "volcano": (["river-2"], ONLY_THE_VOLCANO, [turn(0, "R2L", 1, 0), turn(0, "B", 0, 1), turn(1, "B", 1, 1)]),
}


def record(case, **more):
    sets, rules, turns = CASES[case]
    return parse({"sets": ["base", *sets], "players": 2, "rules": rules, "turns": turns} | more)


@pytest.mark.parametrize("case", CASES)
def test_version_2_follows_the_printed_rule_and_version_1_does_not(case):
    assert replay(record(case, version=2)).record()["version"] == 2
    for version in (1, None):
        with pytest.raises(Difference):
            replay(record(case, version=version))


def test_a_record_of_version_1_is_written_again_with_its_readings_as_keys():
    turns = [turn(0, "R2L", 1, 0, 0, "field:NNW"), turn(1, "B", 0, 1)]
    written = replay(record("volcano", turns=turns)).record()
    assert "rule_set" not in written
    assert (written["version"], written["rules"]["rule.volcano.enabled"]) == (2, False)
    assert replay(parse(written)).record() == written


def test_a_record_s_own_keys_come_before_the_readings():
    assert replay(record("escape", rules={"rule.escape.each_part": True})).seat == 1


def test_four_tiles_of_the_later_sets_have_a_garden():
    rules = load_rules(["river-2", "traders-and-builders", "king-and-robber"])
    assert {tile.id for tile in rules.tiles if "garden" in markings_on(tile)} == {"TH", "TK", "KB", "R2G"}
    assert not any("garden" in markings_on(tile) for tile in as_read_earlier(rules).tiles)


def test_the_volcano_takes_no_figure():
    game = Game(["base", "river-2", "phantom"], rules=ONLY_THE_VOLCANO)
    assert game.legal_moves() == [Move(1, 0, 0)]


def test_a_recalled_abbot_who_is_a_prior_scores_his_row_and_column():
    board = Board(("base", "abbot", "german-monasteries")).lay("GA", 0, 1, 0, "prior", figure="abbot")
    assert board.lay("B", 1, 1).lay("B", 2, 1).lay("B", 3, 1, recall_abbot=True).scores == [5, 0]
    board.draw("B").refuses(refusals.NOT_RECALLABLE, x=4, y=1, recall_abbot=True)


def test_the_phantom_follows_neither_itself_nor_a_turn_without_a_figure():
    game = Game(["base", "abbot", "phantom"], deck=["U", "U"])
    game.play(Move(1, 0, 1))
    game.play(Move(2, 0, 1, "road:W", "phantom"))
    assert (game.seat, table_of(game).now.turn) == (0, 2)


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [("role.prior.other_figures", "abot", "did you mean 'abbot'"), ("rule.volcano.each_part", True, "turn-end")],
)
def test_a_misuse_of_the_keys_is_refused(key, value, said):
    with pytest.raises(InputError, match=said):
        load_rules(["base", "river-2", "german-monasteries"], settings={key: value})


def test_a_replaced_start_tile_is_in_the_pile_of_an_old_record_alone():
    rules = load_rules(["base"], settings={"start": "X"})
    assert (rules.set_aside, as_read_earlier(rules).set_aside) == (("D",), ())


def test_unknown_sheds_are_noted_only_where_a_rule_counts_them():
    def noted(*sets, **settings):
        return notes.unknown_sheds(load_rules(["base", *sets], settings=settings))

    assert "29 of the tiles" in noted("millers-beekeepers", "traders-and-builders", "king-and-robber")
    assert "4 of the tiles" in noted(
        "millers-beekeepers", "king-and-robber", **{"tile.KD.markings": "pigsty in the ENE field"}
    )
    assert not noted("millers-beekeepers", "river", "inns-and-cathedrals", "phantom")
    assert not noted("abbot", "traders-and-builders")
