"""Every strategy plays rules on events from their data. With NUMBA_BOUNDSCHECK=1 no read is out of bounds either."""

from pathlib import Path

import polars as pl
import pytest
from generated_rules import within_limits, write_rules

from sim.game import Game
from sim.game.game import table_of
from sim.sets import load_rules, loading, occasions
from strategies import batch, roster
from strategies.lineup import Match

EXAMPLES = Path(__file__).parents[2] / "examples"


def play(rules, players, deals):
    return batch.play(Match(rules=rules, players=tuple(players), details=("roles", "draws")), 1, 0, deals)


def experts(sets, deals, **settings):
    rules = load_rules(["base", *sets], settings=settings, folder=EXAMPLES)
    return play(rules, [roster.player("expert", rules)] * 2, deals)


@pytest.mark.parametrize("seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 18))])
@pytest.mark.parametrize("pieces", [False, True])
@pytest.mark.bounds
def test_generated_rules_are_played_legally_to_the_end(tmp_path, seed, pieces):
    team = seed % 4 == 3
    sets = write_rules(
        tmp_path, seed, tame=False, pieces=pieces, others=["base", *["river-2", "abbot"] * (seed % 3 == 2)]
    )
    rules = load_rules(sets, team=team, folder=tmp_path)
    players = tuple(roster.player(name, rules) for name in ("expert", "random", "greedy", "random"))
    with within_limits():
        rows = play(rules, players, 1)
    assert rows["score"].equals(rows.select(pl.sum_horizontal("^points_.*$")).to_series(), check_names=False)
    table = table_of(Game([*sets[:-1], str(tmp_path / sets[-1])], 4, team=team))
    table = type(table).deal(table.book, table.seating, 1, 0)
    table.follow(rows["moves"][0])
    assert table.position.scores == rows["score"][:4].to_list()


@pytest.mark.parametrize("seed", [14, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(100, 130))])
def test_the_fast_cases_of_counts_agree_with_the_general_way(tmp_path, seed):
    """A batch takes the fast cases, and a single game lists what it counts."""
    sets = write_rules(tmp_path, seed, tame=seed % 2, others=["base", "abbot"])
    table = table_of(Game([*sets[:-1], str(tmp_path / sets[-1])], 3))
    with within_limits():
        rows = play(table.book.rules, [roster.player("random", table.book.rules)] * 3, 6)
    for (deal,), seats in rows.group_by("deal"):
        again = type(table).deal(table.book, table.seating, 1, deal)
        again.follow(seats["moves"][0])
        assert again.position.scores == seats["score"].to_list()


@pytest.mark.bounds
def test_the_expert_builds_when_that_brings_turns_and_keeps_the_builder_at_home_when_it_costs_them():
    usual, costly = (experts(["traders-and-builders"], 15, **{"rule.builder.turn": turn}) for turn in ("extra", "skip"))
    assert usual["uses_rule:builder"].mean() > 3
    assert costly["uses_rule:builder"].mean() < 0.2
    assert costly["uses_figure:builder"].mean() < usual["uses_figure:builder"].mean() / 4


@pytest.mark.bounds
def test_the_expert_lays_a_harbour_where_it_pays_and_where_it_costs_least():
    rich, poor = (experts(["harbour.toml"], 10, **{"rule.harbour.points": points}) for points in (3, -3))
    assert rich["points_harbour"].sum() > -2 * poor["points_harbour"].sum()


@pytest.mark.bounds
def test_the_expert_takes_a_prior_when_he_pays_and_not_otherwise():
    rich, poor = (experts(["german-monasteries"], 10, **{"role.prior.end_points": points}) for points in (3, 0))
    assert poor["uses_prior"].sum() == 0
    assert rich["uses_prior"].mean() > 2


@pytest.mark.parametrize(
    "rule",
    [
        'when = "scored"\nof = "field"\nwho = "owner"',
        'when = "end"\nwho = "everyone"\nwhere = "map"\nfigures = "farmer"\nwhose = "own"',
    ],
)
@pytest.mark.bounds
def test_the_expert_farms_as_a_later_rule_makes_it_pay(tmp_path, rule):
    (tmp_path / "farms.toml").write_text(f"[rule.farm]\npoints = 8\n{rule}")
    rich, poor = (experts([str(tmp_path / "farms.toml")], 5, **{"rule.farm.points": points}) for points in (8, -8))
    assert rich["uses_farmer"].mean() > 3.5 > 1.5 > poor["uses_farmer"].mean()


@pytest.mark.bounds
def test_the_expert_uses_a_follower_again_and_again_that_a_rule_pays(tmp_path):
    rule = '[figure.star]\nmeeple = true\n[rule.show]\nwhen = "scored"\nat = "star"\nwho = "owner"\npoints = 8'
    (tmp_path / "circus.toml").write_text(rule)
    rich, poor = (experts([str(tmp_path / "circus.toml")], 10, **{"rule.show.points": points}) for points in (8, -8))
    assert rich["uses_rule:show"].mean() > 4 > 0.5 > poor["uses_rule:show"].mean()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_rule_that_is_said_never_to_fire_does_not(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(loading, "unplayable", lambda *_: ())
    rules = load_rules(write_rules(tmp_path, seed, tame=False, pieces=seed % 2), folder=tmp_path)
    refused = [rule.id for rule in rules.rules if any(occasions.unplayable(rule, rules, rules.tiles))]
    rows = play(rules, [roster.player("random", rules)] * 3, 20)
    assert refused
    assert not [name for name in refused if rows[f"uses_rule:{name}"].sum()]


@pytest.mark.bounds
def test_a_barred_figure_is_never_put_out():
    rules = load_rules(["base", "phantom"])
    free = roster.player("greedy", rules)
    rows = play(rules, [free, free.model_copy(update={"barred_figures": ("phantom",)})], 3)
    assert [rows.filter(entry=entry)["uses_figure:phantom"].sum() > 0 for entry in (0, 1)] == [True, False]


@pytest.mark.bounds
def test_draws_are_booked_to_the_seat_that_drew_them():
    rows = experts(["traders-and-builders"], 5)
    assert (rows.group_by("deal").agg(pl.col("draw_index").list.len().sum())["draw_index"] == 95).all()
    assert any(len({place % 2 for place in places}) == 2 for places in rows["draw_index"])
