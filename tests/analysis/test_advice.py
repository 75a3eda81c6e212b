"""Advice, on made-up roles whose edges are known."""

import zlib
from dataclasses import dataclass, replace

import numpy as np
import pytest
from made_up_teams import MadeUpLab, Model

from analysis.search import advice
from analysis.search.gauge import Setup
from analysis.search.knobs import mirrors_tied, rate_knob
from analysis.search.rounds import in_rounds
from analysis.stats import GROUPS, Estimate, Ledger, Reading
from sim.sets import load_rules, settings_of

TWINS = ("local-dairyman", "local-butcher")


@dataclass
class Edges:
    """Each role's edge as a function of its rate, read with noise. On fresh deals it is `fresh` more."""

    truth: dict
    fresh: float = 0.0

    def parts(self, subjects, *, searching):
        own = {role: edge for role, edge in self.truth.items() if f"role:{role}" in subjects}
        return {role: Edges({role: edge}, self.fresh * (not searching)) for role, edge in own.items()}

    def judged(self, readings):
        return readings

    def arms(self, setup, games):
        return [setup.arm(next(iter(self.truth)), games)]

    def read(self, lab, setup, games):
        return list(self._read(lab, setup, games))

    def _read(self, lab, setup, games):
        for role, edge in self.truth.items():
            chance = np.random.default_rng([lab.experiment.seed, zlib.crc32(f"{setup.name}{role}".encode()), games])
            errors = chance.normal(size=GROUPS) * 10 / np.sqrt(games * GROUPS)
            value = edge(settings_of(setup.rules)[f"role.{role}.points"]) + self.fresh + errors.sum()
            yield Reading(value, errors, games, band=(1, 8)).named(f"role:{role}", "edge")


def advised(truth, rules=None, *, games=60_000, seed=1, fresh=0.0, **bounds):
    lab = MadeUpLab(Model(), "tasks", games=games, seed=seed)
    lab.rules = load_rules(["base", "millers-beekeepers"], settings=rules or {})
    knobs = mirrors_tied(lab.rules, [replace(rate_knob(lab.rules, f"role:{role}"), **bounds) for role in truth])
    now = {reading.key: reading for reading in Edges(truth).read(lab, Setup.of(lab), 5000)}
    found = advice.advise(lab, knobs, Edges(truth, fresh), now, games)
    assert lab.played <= games
    return lab, found, {key.split(".")[1]: value for key, value in found.settings.items() if key.endswith(".points")}


@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize(("start", "best"), [(6, 4), (30, 4), (1, 2), (3, None)])
def test_the_advice_is_the_nearest_number_that_works_or_none(start, best, seed):
    _, _, rates = advised({"miller": lambda rate: 2.2 * rate - 2}, {"role.miller.points": start}, seed=seed)
    assert rates.get("miller") == best


def test_all_of_a_roles_rates_move_together():
    _, found, _ = advised({"local-butcher": lambda rate: 2 * rate - 5.5})
    assert found.settings == {
        "role.local-butcher.points": 4,
        "role.local-butcher.end_points": 4,
        "role.local-butcher.end_unfinished_points": 2,
    }


def test_where_all_rates_together_jump_over_the_band_the_first_steps_alone():
    @dataclass
    class ByBoth(Edges):
        def parts(self, subjects, *, searching):
            return {"miller": self}

        def read(self, lab, setup, games):
            end = settings_of(setup.rules)["role.miller.end_points"]
            return Edges({"miller": lambda rate: 4 * rate + 8 * end - 13}).read(lab, setup, games)

    lab, meter = MadeUpLab(Model(), "tasks", games=60_000), ByBoth({"miller": None})
    lab.rules = load_rules(["base", "millers-beekeepers"], settings={"role.miller.rates": 1})
    now = {reading.key: reading for reading in meter.read(lab, Setup.of(lab), 5000)}
    found = advice.advise(lab, [rate_knob(lab.rules, "role:miller")], meter, now, 60_000)
    assert found.settings == {"role.miller.points": 2}


def test_mirrored_roles_keep_one_number_while_one_works_for_both():
    truth = dict(zip(TWINS, (lambda rate: 2 * rate - 5.5, lambda rate: 2 * rate - 2), strict=True))
    assert advised(truth)[2] == dict.fromkeys(TWINS, 4)


def test_mirrored_roles_are_parted_where_none_does():
    truth = dict(zip(TWINS, (lambda rate: 2 * rate - 5.5, lambda rate: 3 * rate), strict=True))
    assert advised(truth)[2] == {"local-dairyman": 4}


def test_a_number_that_falls_short_on_fresh_deals_goes_one_further():
    assert advised({"local-butcher": lambda rate: 2 * rate - 5.5}, fresh=-2)[2] == {"local-butcher": 5}


def test_a_number_that_fresh_deals_do_not_confirm_is_not_advised():
    truth = {"miller": lambda rate: 3 * rate + 8.5, "beekeeper": lambda rate: 6 * rate}
    _, found, rates = advised(truth)
    assert rates == {"beekeeper": 1}
    assert found.tried["role.miller.points"] == 1
    assert found.unconfirmed["role:miller", "edge"].verdict() == "too strong"
    assert list(found.confirmed["advised"]) == [("role:beekeeper", "edge")]


@pytest.mark.parametrize(("verdict", "step"), [("too strong", "redesign"), ("undecided", None), ("fine", None)])
def test_only_a_flagged_role_is_told_that_no_number_mends_it(verdict, step):
    _, found, _ = advised({"miller": lambda rate: 3 * rate + 8.5})
    suggestion = found.suggestion(Ledger(), replace(Estimate("role:miller", "edge"), verdict=verdict), "edge")
    assert (suggestion and suggestion.step) == step


@pytest.mark.parametrize(("start", "edge", "rate"), [(2, 8.2, 1), (2, 10.5, None), (4, 4.1, 1)])
def test_only_a_number_that_can_go_no_lower_may_end_a_little_over_its_band(start, edge, rate):
    rates = advised({"beekeeper": lambda rate: edge * rate}, {"role.beekeeper.points": start})[2]
    assert rates.get("beekeeper") == rate


@pytest.mark.parametrize("seed", range(1, 6))
def test_a_number_that_ends_just_inside_its_band_is_advised_on_every_seed(seed):
    truth = {"beekeeper": lambda rate: 9.3 * rate, "miller": lambda rate: 3.5 * rate}
    assert advised(truth, seed=seed, games=12_000)[2] == {"beekeeper": 1, "miller": 2}


def test_a_vague_measure_confirms_nothing_although_it_lies_in_its_band():
    _, found, rates = advised({"beekeeper": lambda rate: 6 * rate}, games=20)
    assert not rates and found.tried["role.beekeeper.points"] == 1


def test_a_confirmed_number_is_kept_when_another_one_takes_the_rest_of_the_games():
    truth = {"miller": lambda rate: 3 * rate + 8.5, "beekeeper": lambda rate: 9.3 * rate}
    lab, found, rates = advised(truth, games=12_000)
    assert rates == {"beekeeper": 1}
    assert found.games == lab.played


def test_where_no_number_fits_a_step_is_kept_only_if_it_comes_nearer():
    truth = {"miller": lambda rate: 12 * rate - 37, "local-butcher": lambda rate: 14 * rate - 33}
    lab = MadeUpLab(Model(), "tasks", games=60_000)
    lab.rules = load_rules(["base", "millers-beekeepers"])
    knobs = [rate_knob(lab.rules, f"role:{role}") for role in truth]
    found = advice.Measuring(lab, Edges(truth)).nearest(Setup.of(lab), knobs, 60_000)
    assert (found["role.miller.points"], found["role.local-butcher.points"]) == (3, 3)


def test_a_bound_is_kept_although_the_number_that_works_lies_beyond_it():
    assert advised({"local-butcher": lambda rate: 2 * rate - 10}, high=4)[1].settings == {}


@pytest.mark.parametrize(("games", "confirmations"), [(20_000, 1), (advice.games_for_refits(), 3)])
def test_advice_is_confirmed_on_fresh_deals_and_under_refits_when_the_games_allow(games, confirmations):
    lab, found, _ = advised({"miller": lambda rate: 3.5 * rate}, games=games)
    assert len(found.confirmed) == confirmations
    arms = [key for key in lab.asked if isinstance(key, tuple)]
    searching, confirming = ({s for name, s, _ in arms if name.startswith(part)} for part in ("search", "advised"))
    assert searching and confirming and not searching & confirming


def test_rounds_go_to_what_is_open_and_a_larger_budget_only_adds_to_them():
    def look(sizes):
        return {part: need / sizes[part] for part, need in (("easy", 50), ("hard", 3000), ("hopeless", 10**9))}

    short, long = (in_rounds(games, dict.fromkeys(("easy", "hard", "hopeless"), 100), look) for games in (4000, 50_000))
    assert 49_990 < sum(long.values()) <= 50_000
    assert short["easy"] == long["easy"] == 100
    assert short["hard"] < 3000 <= long["hard"] < 4500
