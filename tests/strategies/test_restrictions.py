"""What the studies do to a strategy: bars, a forced choice, and tasks ignored."""

from collections import Counter

import polars as pl
import pytest
from lineups import ACTIONS, BASE, MILLERS, for_actions, match_of, mean_of, player, rows_of, rules_of

BRAINS = ["random", "greedy", "expert", "search"]


def against_itself(name, rules, deals, **restrictions):
    """The rows of the restricted player, and those of its free twin."""
    match = match_of(rules, player(name, rules, **restrictions), name, details=("roles",), play_on=bool(rules.team))
    rows = rows_of(match, deals)
    return rows.filter(pl.col("entry") % 2 == 0), rows.filter(pl.col("entry") % 2 == 1)


@pytest.mark.parametrize("roles", [("knight", "beekeeper"), ("farmer", "monk", "miller")], ids="+".join)
@pytest.mark.parametrize("name", BRAINS)
def test_a_barred_role_is_never_taken(name, roles):
    barred, free = against_itself(name, rules_of(MILLERS), 6 if name == "search" else 30, barred_roles=roles)
    for role in roles:
        assert barred[f"uses_{role}"].sum() == 0 < free[f"uses_{role}"].sum()
    assert barred["uses_robber"].sum() > 0


@pytest.mark.parametrize("name", ["random", "expert"])
def test_a_barred_role_cannot_be_bought_either(name):
    rules = rules_of(BASE, True, for_actions("price", 0))
    barred, free = against_itself(name, rules, 10, barred_roles=("knight", "monk"))
    assert barred["uses_knight"].sum() == barred["uses_monk"].sum() == 0 < free["uses_knight"].sum()


@pytest.mark.parametrize("actions", [ACTIONS[::2], ACTIONS[1::2]], ids="+".join)
@pytest.mark.parametrize("name", ["random", "expert"])
def test_a_barred_action_is_never_bought(name, actions):
    sides = against_itself(name, rules_of(BASE, True, for_actions("price", 0)), 20, barred_actions=actions)
    barred, free = (Counter(action for own in rows["buy_action"] for action in own) for rows in sides)
    assert barred and barred.keys().isdisjoint(actions)
    assert len(free.keys() & set(actions)) >= len(actions) - (name == "expert")  # it seldom moves a tile


@pytest.mark.parametrize("name", BRAINS[:3])
def test_a_beekeeper_can_be_forced_to_stay_or_to_return(name):
    always, _ = against_itself(name, rules_of(MILLERS), 100, stay="always")
    never, _ = against_itself(name, rules_of(MILLERS), 100, stay="never")
    assert always["stays_beekeeper"].sum() == always["choices_beekeeper"].sum() > 0
    assert never["stays_beekeeper"].sum() == 0 < never["choices_beekeeper"].sum()


@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_a_player_that_ignores_its_tasks_fulfils_fewer(name):
    rules = rules_of(BASE, True, for_actions("enabled", False))
    rows = rows_of(match_of(rules, player(name, rules, ignores_tasks=True), name), 100)
    assert mean_of(rows, "task_points", 0) < 0.85 * mean_of(rows, "task_points", 1)


@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_a_player_that_ignores_its_tasks_plays_the_same_with_any_hand(name):
    def games(hand, ignores_tasks):
        settings = {"task.farm-3.bonus": 0, "task.farm-5.bonus": 0, "team.hand": hand, "team.points_to_win": 2}
        rules = rules_of(BASE, True, settings)
        return rows_of(match_of(rules, player(name, rules, ignores_tasks=ignores_tasks), play_on=True), 5)["moves_hash"]

    assert games([3, 3], True).equals(games([1, 1, 1], True))
    assert not games([3, 3], False).equals(games([1, 1, 1], False))
