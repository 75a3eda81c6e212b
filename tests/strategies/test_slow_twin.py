"""The pruned, incremental choice against one that makes every move on a spare table."""

from pathlib import Path

import numpy as np
import pytest
from lineups import EVERYTHING, positions

import carcasim
from sim.game.game import table_of
from sim.sets.library import OFFICIAL
from strategies import roster
from strategies.twin import compare_with_twin

pytestmark = pytest.mark.slow  # the twin is compiled for these alone
TABLES = {"base": {"sets": ["base"]}, "everything": {"sets": EVERYTHING, "players": 3}, "teams": {"team": True}}
EXAMPLES = ("harbour", "hut", "lighthouse", "longest-road", "market", "ruin", "vineyard")
SETS = [*OFFICIAL[1:], *(str(Path(__file__).parents[2] / "examples" / f"{name}.toml") for name in EXAMPLES)]
NO_LINKS = {f"{group}.{name}": 0.0 for group in ("join", "farm_join") for name in ("attack", "defence", "annex")}
# In teams the quick path only estimates these terms too.
NO_LINKS |= dict.fromkeys(("savings.worth", "race.watch_counts", "race.prepare", "race.fragile"), 0.0)
TIES = 0.01  # the most that is added to a gain, to decide between equal moves


def compared(name, table, weights=(), games=4):
    found = []
    for seed in range(games):
        game = carcasim.Game(seed=seed, **(TABLES.get(table) or {"sets": ["base", table]}))
        player = roster.reweigh(roster.player(name, table_of(game).book.rules), dict(weights))
        found += [compare_with_twin(table_of(now).position, player) for now in positions(game)]
    return [one for one in found if one]


@pytest.mark.parametrize("table", TABLES)
def test_greedy_values_its_move_as_the_twin_does_and_never_misses_the_best(table):
    for one in compared("greedy", table):
        assert one.pruned == pytest.approx(one.twin_of_choice, abs=TIES)
        assert one.twin_of_choice == pytest.approx(one.twin_best, abs=TIES)


@pytest.mark.parametrize("table", TABLES)
def test_expert_values_nearly_every_move_as_the_twin_does_links_aside(table):
    same = [abs(one.pruned - one.twin_of_choice) < TIES for one in compared("expert", table, NO_LINKS)]
    assert np.mean(same) > 0.9


@pytest.mark.parametrize(("table", "most"), [("base", 0.15), ("everything", 0.5), ("teams", 0.2)])
def test_expert_loses_little_to_the_best_move_of_its_twin(table, most):
    assert np.mean([one.twin_best - one.twin_of_choice for one in compared("expert", table)]) < most


@pytest.mark.parametrize("name", ["greedy", "expert"])
@pytest.mark.parametrize("sets", SETS, ids=lambda name: Path(name).stem)
def test_on_every_set_the_quick_path_values_its_move_about_as_the_twin_does_and_loses_little(sets, name):
    found = compared(name, sets, NO_LINKS, games=2)
    assert np.mean([abs(one.pruned - one.twin_of_choice) < 0.5 for one in found]) > 0.85
    assert np.mean([one.twin_best - one.twin_of_choice for one in found]) < 0.3
