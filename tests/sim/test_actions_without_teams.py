"""Actions on sale in a game without teams, for points or for tokens."""

import json
from pathlib import Path

import polars as pl
import pytest
from random_games import play_on

from sim.action_words import describe_offer
from sim.errors import InputError
from sim.game import Game, Move
from sim.records import parse, replay
from sim.sets import load_rules
from strategies import batch, roster
from strategies.lineup import Match

MARKET = ["base", str(Path(__file__).parents[2] / "examples" / "market.toml")]
RECALL = Move(1, 0, spot="road:E", action="call-home")


def with_a_robber(**rules):
    game = Game(MARKET, 3, deck="U U U U U U", rules=rules)
    for move in (Move(1, 0, 1, "road:W"), Move(2, 0, 1), Move(3, 0, 1)):
        game.play(move)
    return game


def test_a_token_pays_for_an_action_and_the_points_stay():
    game = with_a_robber()
    assert {move.action for move in game.legal_moves()} == {None, "call-home"}
    game.play(RECALL)
    assert (game.view().tokens, game.scores, game.view().figures) == ([{}, {"coin": 1}, {"coin": 1}], [0, 0, 0], [])


def test_it_cannot_be_bought_without_the_tokens():
    with pytest.raises(InputError, match="price"):
        with_a_robber(**{"action.call-home.price": 2}).play(RECALL)


def test_a_limit_holds_for_each_player_alone():
    rules = load_rules(MARKET, settings={"action.settle.price": 0, "action.settle.limit": 1})
    rows = batch.play(Match(rules=rules, players=(roster.player("random", rules),) * 3), 1, 0, 40)
    bought = rows.group_by("deal").agg(times=pl.col("buy_action").list.count_matches("settle"))["times"]
    assert bought.list.max().max() == 1 and bought.list.sum().max() == 3


@pytest.mark.parametrize("seed", range(2))
def test_records_hold_the_purchases(seed):
    game = play_on(Game(MARKET, 3, seed), seed)
    record = json.loads(json.dumps(game.record()))
    assert {"settle", "call-home"} <= {turn.get("action") for turn in record["turns"]}
    assert replay(parse(record)).scores == game.scores


@pytest.mark.bounds
def test_expert_gains_by_buying_and_its_rows_add_up():
    rules = load_rules(MARKET)
    free = roster.player("expert", rules)
    barred = free.model_copy(update={"barred_actions": ("settle", "call-home")})
    rows = batch.play(Match(rules=rules, players=(free, barred)), 2, 0, 150)
    assert rows.select(pl.sum_horizontal("^points_.*$").eq(pl.col("score")).all()).item()
    assert rows["points_spent"].to_list() == (-2 * rows["buy_action"].list.count_matches("settle").cast(int)).to_list()
    assert rows.filter(entry=0)["win"].mean() > 0.55


def test_the_words_name_the_tokens():
    assert "costs 1 coin token of your own" in describe_offer(load_rules(MARKET), "call-home")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [('effect = "swap", token = "gold"', "gold"), ('effect = "change-task", teams_only = false', "only teams")],
)
def test_an_action_that_could_never_be_bought_is_refused(tmp_path, keys, cause):
    (tmp_path / "shop.toml").write_text(f"action.odd = {{ {keys} }}")
    with pytest.raises(InputError, match=cause):
        load_rules(["base", str(tmp_path / "shop.toml")])


def test_an_action_for_teams_is_left_aside_with_a_note(tmp_path):
    (tmp_path / "shop.toml").write_text('action.odd = { effect = "swap" }')
    rules = load_rules(["base", str(tmp_path / "shop.toml")])
    assert not rules.actions and any("teams_only = false" in note for note in rules.notes)
