"""The search, on made-up measures whose answer is known."""

from dataclasses import dataclass

import numpy as np
import pytest

from analysis.search.knobs import Knob
from analysis.search.rounds import Target
from analysis.search.search import Search
from analysis.stats import with_error

KEY = "role.x.points"


@dataclass
class MadeUp:
    """Each table's measure is a function of the number, with the noise of so many games."""

    tables: dict
    value: int
    seed: tuple

    def first_round(self):
        return dict.fromkeys(self.tables, 200)

    def look(self, sizes):
        targets = []
        for seats, (truth, band) in self.tables.items():
            error = 10 / sizes[seats] ** 0.5
            value = truth(self.value) + error * np.random.default_rng([*self.seed, seats, sizes[seats]]).normal()
            reading = with_error(value, error, sizes[seats]).named(
                "role:x", "worth", band=band, tolerance=0.15, grain=0.25
            )
            targets.append(Target(reading, ("role:x",), (seats,), seats))
        return targets


def searched(tables, start, seed=1, games=100_000):
    search = Search(lambda settings, subjects, name, stream: MadeUp(tables, settings[KEY], (seed, stream)), games)
    now = MadeUp(tables, start, (seed, 0)).look(dict.fromkeys(tables, 2000))
    (found,) = search.run([Knob(KEY, start, 1, 100, effect=1)], now)
    assert search.games >= 0
    return found


BOX = {2: (lambda rate: 0.05 * rate**2, (1.5, 26)), 5: (lambda rate: 0.6 * rate, (0.7, 9))}  # in line from 6 to 15


@pytest.mark.parametrize(("start", "nearest"), [(2, range(6, 10)), (60, range(9, 14))])
def test_it_finds_a_small_change_that_suits_every_table_and_seeds_agree(start, nearest):
    found = [searched(BOX, start, seed) for seed in range(20)]
    assert all(each.value in nearest for each in found)
    assert all(each.span[0] >= 5 and each.span[1] <= 17 for each in found)
    assert np.mean([other.span[0] <= each.value <= other.span[1] for each in found for other in found]) > 0.95


def test_it_says_so_where_one_step_jumps_over_the_band():
    found = searched({2: (lambda rate: 60.0 * (rate > 1), (1.5, 26))}, 4)
    assert (found.passed, found.exhausted, found.short, found.over) == (False, True, 1, 2)


def test_without_games_it_advises_nothing_and_rules_nothing_out():
    found = searched(BOX, 60, games=50)
    assert (found.passed, found.exhausted) == (False, False)
