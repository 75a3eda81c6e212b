"""A game's stored moves replay it, in this release and in every later one."""

import json
import random
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest
from lineups import BASE, EVERYTHING, MILLERS, for_actions, match_of, moves_of, replayed, rows_of, rules_of

from analysis.storage.store import encode
from sim.core import tape
from sim.core.state import Limits
from sim.game import recording
from sim.game.rulebook import rulebook_of
from sim.game.table import Seating, Table
from sim.model import RuleSet
from strategies import batch
from strategies.plugins import player_for

KEPT = Path(__file__).parents[1] / "carcasim" / "stored" / "moves-1.parquet"  # never made again
CHEAP = for_actions("price", 0)


@pytest.mark.parametrize("team", [False, True], ids=["alone", "teams"])
def test_each_seating_of_a_mixed_table_replays(team):
    match = match_of(rules_of(MILLERS, team), "expert", "greedy", "random", "casual", seats=4)
    for (deal, seating), rows in rows_of(match, 2).group_by("deal", "seating"):
        assert rows["moves"][1:].to_list() == [b""] * 3
        assert replayed(match, rows["moves"][0], deal, seating).position.scores == rows["score"].to_list()


def test_the_games_that_version_1_stored_come_out_as_they_did():
    """Between them they hold every kind of decision and every action."""
    for game in pl.read_parquet(KEPT).iter_rows(named=True):
        book = rulebook_of(RuleSet.model_validate_json(game["rules"]))
        table = Table.deal(book, Seating((Limits(),) * 4, play_on=bool(book.rules.team)), game["seed"], game["deal"])
        table.follow(game["moves"])
        for now, then in zip(recording.write(table)["turns"], json.loads(game["turns"]), strict=True):
            assert now.items() >= then.items()


def test_a_batch_that_fills_its_tape_loses_no_move():
    match = match_of(rules_of(), "random")
    moves = rows_of(match, 900).filter(seat=0)["moves"]
    assert moves.bin.size().sum() > 2 * tape.LENGTH
    apart = pl.concat(batch.play(match, 1, first, 100) for first in range(0, 900, 100))
    assert moves.equals(apart.filter(seat=0)["moves"])


class Westward:
    def choose(self, view):
        return min(view.legal_moves(), key=lambda move: (move.x, not move.spot))


def test_a_map_that_reaches_far_replays():
    straight = {f"tile.{tile.id}.copies": 0 for tile in rules_of().tiles if tile.id != "D"} | {"tile.U.copies": 90}
    match = match_of(rules_of(BASE, False, straight), player_for(Westward()))
    position = replayed(match, moves_of(match)).position
    assert position.tile_at(-80, 0)


def test_the_moves_of_a_base_game_take_at_most_200_bytes():
    rows = rows_of(match_of(rules_of(), "random"), 2000)
    without = rows.drop("moves")
    assert len(encode(rows, rows.schema)) - len(encode(without, without.schema)) <= 200 * 2000


@pytest.mark.parametrize(("sets", "team"), [(BASE, False), ((*EVERYTHING, "phantom", "besiegers"), True)])
def test_damaged_moves_are_refused_or_are_another_legal_game(sets, team):
    match, dice = match_of(rules_of(sets, team, CHEAP if team else None), "random"), random.Random(1)
    moves = moves_of(match)
    for wrong, reason in ((moves[:-1], "end too soon"), (moves + b"\0", "after the end"), (b"", "end too soon")):
        with pytest.raises(ValueError, match=reason):
            replayed(match, wrong)
    for _ in range(150):
        damaged = bytearray(moves)
        damaged[dice.randrange(len(moves))] = dice.randrange(dice.choice([8, 256]))
        with suppress(ValueError):
            assert replayed(match, bytes(damaged)).position.over
