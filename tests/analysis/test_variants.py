"""Variants and sweeps are played on the same deals and reported as paired differences."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from made_up_teams import MadeUpLab, Model

from analysis.outcome import Outcome
from analysis.request import read_experiment
from analysis.search import variants
from analysis.search.findings import add_comparison
from analysis.search.gauge import miss
from analysis.stats import GROUPS, Ledger, Reading, by_group
from analysis.studies import actions
from reports.studies import report_on
from sim.sets import load_rules


def row(outcome, subject, measure, variant=""):
    rows = outcome.estimates.query("subject == @subject and measure == @measure and variant == @variant and at == ''")
    (found,) = rows.itertuples()
    return found


@pytest.fixture(scope="module")
def compared():
    named = {"same": {"action.swap-tile.price": 4}, "dearer": {"action.draw-three.price": 7}}
    sweep = {"action.draw-three.price": [2, 5, 7]}
    return actions.run(
        MadeUpLab(Model(fair_price={"draw-three": 7}), "actions", games=90_000, variants=named, sweep=sweep)
    )


@pytest.mark.slow
def test_a_variant_that_changes_nothing_differs_by_exactly_nothing(compared):
    changes = compared.estimates.query("variant == 'same' and measure.str.endswith('_change')")
    assert len(changes) > 30
    assert (changes["value"] == 0).all()
    assert compared.findings[0].verdict == "undecided"


@pytest.mark.slow
def test_a_paired_difference_is_sharper_than_either_figure(compared):
    level = row(compared, "action:swap-tile", "purchases", "dearer")
    change = row(compared, "action:swap-tile", "purchases_change", "dearer")
    assert change.high - change.low < (level.high - level.low) / 3


@pytest.mark.slow
def test_a_change_that_mends_the_list_is_said_to_help(compared):
    assert report_on(compared).findings[1].headline == "The variant “dearer” helps."
    assert row(compared, "rules:all", "miss_change", "dearer").high < 0


@pytest.mark.slow
def test_a_sweep_names_the_point_nearest_to_the_bands(compared):
    assert "price of draw-three 4 → 7 is the best balanced" in report_on(compared).findings[2].headline
    bought = [row(compared, "action:draw-three", "purchases", f"action.draw-three.price={p}").value for p in (2, 5, 7)]
    assert bought == pytest.approx([8, 2.03, 0.5], rel=0.12)


def told(before, after, *, sweep=False):
    """The finding on one variant of two targets: a sharp one with these values, and one that is all noise."""

    def readings(value, seed):
        chance = np.random.default_rng(seed)
        for name, centre, spread in (("sharp", value, 0.001), ("noisy", 3, 3)):
            reading = Reading(centre, chance.normal(0, spread, GROUPS), 1000)
            yield reading.named(f"role:{name}", "edge", band=(2, 4))

    lab = SimpleNamespace(games=1000, variants={}, players=(), play=lambda arms: None, seated=lambda r, p: p)
    lab.experiment, lab.rules = read_experiment({"sweep": {"role.monk.points": [2]}}), load_rules(["base"])
    gauge = SimpleNamespace(
        arms=lambda setup, games: [],
        read=lambda lab, setup, games: list(readings(after, 1) if setup.name else readings(before, 2)),
    )
    outcome = Outcome.of(lab, Ledger(), [])
    comparison = variants.compare(lab, gauge, outcome.ledger)
    return add_comparison(outcome, comparison if sweep else replace(comparison, grid={})).findings[0].verdict


def test_a_noisy_target_does_not_hide_what_a_variant_does_to_another():
    assert told(9, 3) == "helps"
    assert told(3, 9) == "hurts"
    assert told(2.5, 3.5) == "changes"


def test_a_sweep_that_only_makes_things_worse_says_so():
    assert told(3, 9, sweep=True) == "none nearer"
    assert told(9, 3, sweep=True) == "nearest"


def test_a_sweep_is_every_combination():
    experiment = read_experiment({"sweep": {"a.b.c": [1, 2], "d.e": [True, False]}})
    assert list(variants.grid(experiment)) == [
        "a.b.c=1, d.e=true", "a.b.c=1, d.e=false", "a.b.c=2, d.e=true", "a.b.c=2, d.e=false",
    ]  # fmt: skip


def test_the_miss_sums_overshoots_in_widths_of_their_bands():
    errors = by_group([0, 1], [0.01, -0.01])
    readings = [Reading(value, errors, 500, band=band) for value, band in ((7, (2, 6)), (0.2, (0.4, 2)), (3, (2, 6)))]
    assert miss(readings).value == pytest.approx(1 / 4 + 0.2 / 1.6)
    assert miss([Reading(0.02, errors, 500, band=(0.05, np.inf))]).value == pytest.approx(0.6)
