"""The search for whole numbers, on formulas whose answer is known."""

import zlib
from dataclasses import dataclass

import numpy as np
import pytest
from made_up_teams import MadeUpLab, Model

from analysis.search.gauge import Setup, miss
from analysis.search.knobs import Knob
from analysis.search.search import Search
from analysis.stats import GROUPS, Reading
from sim.sets import settings_of

KEY = "task.road-10.threshold"


@dataclass
class Formula:
    """One measure of the threshold, read with noise."""

    truth: object
    band: tuple

    def arms(self, setup, games):
        return [setup.arm("", games)]

    def read(self, lab, setup, games):
        errors = np.random.default_rng([setup.stream, zlib.crc32(setup.name.encode())]).normal(size=GROUPS)
        errors *= 0.5 / np.sqrt(games * GROUPS)
        value = self.truth(settings_of(setup.rules)[KEY]) + errors.sum()
        return [Reading(value, errors, games, band=self.band).named("task:road-10", "fulfilled")]


def falling(threshold):
    return 1 / (1 + np.exp(threshold - 8))


def searched(knob, band, games=30_000):
    lab = MadeUpLab(Model(), "tasks", games=games)
    search = Search(lab, [knob], Formula(falling, band), Setup.of(lab))
    return search, search.run(games)


@pytest.mark.parametrize("start", [1, 10, 40])
def test_the_one_value_in_the_band_is_found_even_across_a_plateau(start):
    assert searched(Knob(KEY, start, 1, 120, effect=-1), (0.4, 0.6))[1] == {KEY: 8}


def test_a_slight_overshoot_does_not_make_the_miss_less_certain_than_its_target():
    errors = np.resize([1.0, -1.0], GROUPS) * 0.1 / np.sqrt(GROUPS)
    inside, outside = (miss([Reading(value, errors, 1000, band=(0, 1))]).interval() for value in (0.95, 1.001))
    assert inside == pytest.approx((0, 0.15), abs=0.01)
    assert outside == pytest.approx((0, 0.2), abs=0.01)


def test_bounds_hold_although_the_best_value_lies_beyond_them():
    search, found = searched(Knob(KEY, 12, 10, 14, effect=-1), (0.4, 0.6))
    assert found == {KEY: 10}
    assert all(10 <= tried <= 14 for seen in search.seen.values() for (tried,) in seen)


def test_a_value_well_inside_its_band_is_left_alone():
    assert searched(Knob(KEY, 8, 1, 30, effect=-1), (0.05, 0.95))[1] == {KEY: 8}


def test_the_fair_range_ends_where_the_band_does():
    knob = Knob(KEY, 8, 1, 30, effect=-1)
    search, found = searched(knob, (0.2, 0.8))
    search.probe(found, 20_000)
    assert search.fair_range(found, knob) == (7, 9)
