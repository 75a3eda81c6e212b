"""The batch loop trusts the built-in strategies, so here each step that they take is put to the rules."""

import pytest
from lineups import BASE, EVERYTHING, MILLERS, for_actions, match_of, player, replayed, rules_of

from sim.core.moves import BUY, verb_of
from sim.sets import BUILT_IN
from sim.tables import RULINGS
from strategies import batch, roster

SETS = [BASE, *(("base", name) for name in BUILT_IN if name != "base"), EVERYTHING]
OTHER_READINGS = [*(f"team.{ruling}" for ruling in RULINGS), "role.beekeeper.inner_pays_once"]
CHEAP = for_actions("price", 1)


def refereed(match, deal, seed=1):
    """Check every step of a deal in every seating, and return how many were purchases."""
    purchases = 0
    for (seating,), rows in batch.play(match, seed, deal, 1).group_by("seating"):
        table = replayed(match, rows["moves"][0], deal, seating, seed)
        assert table.position.scores == rows["score"].to_list()
        purchases += sum(verb_of(logged.step) == BUY for logged in table.log)
    return purchases


@pytest.mark.parametrize("name", roster.BUILT_IN)
@pytest.mark.bounds
def test_every_move_is_legal_on_every_set_at_every_table(name):
    for deal, sets in enumerate(SETS):
        refereed(match_of(rules_of(sets), name, seats=2 + deal % 5), deal)


@pytest.mark.slow
@pytest.mark.parametrize("name", roster.BUILT_IN)
def test_every_move_is_legal_in_teams(name):
    tables = [(BASE, 2), (MILLERS, 6), (EVERYTHING, 4)]
    matches = [match_of(rules_of(sets, True, CHEAP), name, seats=seats, play_on=True) for sets, seats in tables]
    purchases = sum(refereed(match, deal) for deal, match in enumerate(matches))
    assert (purchases > 0) == (name != "greedy")


@pytest.mark.parametrize("ruling", OTHER_READINGS)
@pytest.mark.slow
def test_every_move_is_legal_under_the_other_reading_of(ruling):
    rules = rules_of(MILLERS, True, {**CHEAP, ruling: True})
    match = match_of(rules, "random", "greedy", "expert", "search", "casual", "blocker", seats=6, play_on=True)
    assert refereed(match, 0) + refereed(match, 1) > 0


@pytest.mark.parametrize("name", ["random", "greedy", "expert", "search"])
@pytest.mark.bounds
def test_every_move_is_legal_under_restrictions(name):
    rules = rules_of(MILLERS, True, CHEAP)
    barred = player(name, rules, barred_roles=("knight", "miller"), barred_actions=("swap-tile",), stay="never")
    refereed(match_of(rules, barred, player(name, rules, stay="always", ignores_tasks=True), play_on=True), 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sets", "seats"),
    [(sets, seats) for sets in SETS for seats in range(2, 7)],
    ids=lambda value: str(value) if isinstance(value, int) else "+".join(value),
)
def test_every_move_is_legal_at_mixed_tables_of_every_kind(sets, seats):
    all_other = {**for_actions("price", 0), **{f"team.{ruling}": True for ruling in RULINGS}}
    teams = [] if seats % 2 else [rules_of(sets, True), rules_of(sets, True, all_other)]
    for rules in [rules_of(sets), *teams]:
        for deal in range(0, len(roster.BUILT_IN), seats):
            names = roster.BUILT_IN[deal:] + roster.BUILT_IN[:deal]
            refereed(match_of(rules, *names, seats=seats, play_on=bool(rules.team)), deal, seed=seats)
