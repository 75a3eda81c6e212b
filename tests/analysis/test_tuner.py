"""The tuner, on a made-up market whose best list is known, and what it refuses before any game."""

import pytest
from made_up_teams import MadeUpLab, Model

from analysis.request import read_experiment
from analysis.studies import tune
from analysis.studies.tune.space import space_of
from reports.studies import report_on
from sim.errors import InputError

FAIR = {
    "draw-three": 6, "swap-tile": 3, "rotate-tile": 1, "move-tile": 9,
    "recall-meeple": 2, "claim-free": 7, "join-occupied": 5, "change-task": 4,
}  # fmt: skip
DEAREST = [f"task.{task}.points" for task in ("road-10", "city-lead", "city-18")]
STEEP = Model(fair_price=FAIR, steepness=0.8, edge_per_purchase=0.02)
NARROW = {"share": [0.7, 1.4], "purchases": [3, 6]}  # which no other list meets


def tuned(model, games=40_000, **keys):
    lab = MadeUpLab(model, "tune", games=games, **keys)
    outcome = tune.run(lab)
    return lab, outcome, {key.split(".")[1]: price for key, price in (outcome.recommended or {}).items()}


@pytest.mark.slow
@pytest.mark.parametrize(("start", "seed"), [(1, 1), (12, 2)])
def test_the_one_fair_list_is_found_within_the_budget(start, seed):
    lab, outcome, prices = tuned(STEEP, seed=seed, targets=NARROW, tune={"start": start})
    assert prices == FAIR
    assert outcome.recommended_study == "actions"
    assert lab.played <= lab.games


@pytest.mark.slow
def test_the_action_that_prevents_a_fair_list_is_named_and_limits_are_respected():
    model = Model(fair_price={**FAIR, "rotate-tile": -3}, edge_per_purchase=0.02)
    _, outcome, prices = tuned(model, tune={"fixed": {"swap-tile": 4}, "bounds": {"move-tile": [10, 12]}})
    assert (prices["rotate-tile"], prices["swap-tile"], prices["move-tile"]) == (1, 4, 10)
    assert "misses them for rotate-tile" in report_on(outcome).findings[0].headline
    assert "not worth even 1 point" in next(f.advice for f in report_on(outcome).findings if f.rows)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_others_get_dearer_for_an_action_that_can_get_no_cheaper(seed):
    """At 1 point it is bought once in 8 games, which is its share only of a total under 2.5."""
    model = Model(fair_price={"rotate-tile": -3}, steepness=0.35, edge_per_purchase=0.01)
    _, outcome, prices = tuned(model, seed=seed)
    assert prices["rotate-tile"] == 1 and max(prices.values()) > 4
    assert "meets every aim" in report_on(outcome).findings[0].headline


@pytest.mark.slow
def test_a_price_gets_the_range_over_which_its_share_stays_in_the_band():
    """Its purchases halve with every two points, so 0.4 to 2 times an equal share lie from 4 to 8 or 9."""
    model = Model(fair_price={"draw-three": 6}, steepness=0.35, edge_per_purchase=0.01)
    _, outcome, _ = tuned(model, 30_000, rules={"action.draw-three.price": 14}, tune={"what": "draw-three"})
    (found,) = outcome.estimates.query("measure == 'advised'").itertuples()
    assert found.low in (3, 4) and found.high in (8, 9) and found.low <= found.value <= found.high


@pytest.mark.slow
def test_a_run_too_short_for_advice_gives_the_command_that_would():
    lab, outcome, prices = tuned(STEEP, games=200, tune={"what": "swap-tile"})
    assert not prices and lab.played <= 200 and "kit" not in [finding.kind for finding in outcome.findings]
    assert "No card is printed" in report_on(outcome).answer
    assert f"--games {tune.DEFAULT_GAMES}" in report_on(outcome).findings[0].advice


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"targets": {"purchases": [6, 2]}}, "nothing is at least 6 and at most 2"),
        ({"targets": {"purchases": [50, 60]}}, "a team can buy at most 36"),
        ({"targets": {"share": [1.2, 2]}}, "must have 1 inside it"),
        ({"targets": {"share": [0.2, 0.9]}}, "must have 1 inside it"),
        ({"targets": {"abuse": 0.45}}, "must be above 0.5"),
        ({"targets": {"edge": 0}}, "above 0 and below 1"),
        ({"targets": {"purchses": [2, 6]}}, "did you mean 'purchases'"),
        (
            {"targets": {"purchases": [20, 30], "share": [0.9, 2]}, "rules": {"action.swap-tile.limit": 1}},
            "its limit is 1",
        ),
        ({"tune": {"bounds": [5, 5]}}, "nothing to search"),
        ({"tune": {"fixed": dict.fromkeys(FAIR, 3)}}, "nothing to search"),
        ({"tune": {"what": []}}, "nothing to search"),
        ({"tune": {"bounds": {"swap-tile": [5, 2]}}}, "nothing is at least 5 and at most 2"),
        ({"tune": {"bounds": [-3, 2]}}, "price"),
        ({"tune": {"fixed": {"swap-tile": 9}, "bounds": {"swap-tile": [1, 3]}}}, "fixed at 9, outside its bounds"),
        ({"tune": {"start": {"swap-tile": 9}, "bounds": [1, 3]}}, "starts at 9, outside its bounds"),
        ({"tune": {"fixed": {"swap-tiel": 2}}}, "did you mean 'swap-tile'"),
        ({"tune": {"fixed": {"swap-tile": 2.5}}}, "whole number"),
        ({"tune": {"bonds": [1, 3]}}, "did you mean 'bounds'"),
        ({"tune": {"what": "roles"}}, "no roles to tune"),
        ({"tune": {"tied": ["swap-tile"]}}, "with at least one other"),
        ({"tune": {"tied": ["swap-tile", "move-tile"], "fixed": {"swap-tile": 2, "move-tile": 3}}}, "no number is"),
        ({"tune": {"what": "tiers"}, "team": False}, "no tiers to tune"),
        ({"tune": {"what": "tiers", "bounds": dict.fromkeys(DEAREST, (1, 2))}}, "cannot be dealt"),
        ({"sweep": {"action.swap-tile.price": [1, 2]}}, "takes no"),
    ],
)
def test_what_cannot_be_tuned_is_refused(keys, message):
    experiment = read_experiment({"study": "tune", **keys})
    with pytest.raises(InputError, match=message):
        tune.check(experiment, experiment.load_rules())


def space(**keys):
    experiment = read_experiment({"study": "tune", **keys})
    return space_of(experiment, experiment.load_rules())


def test_a_setting_is_named_by_its_subject_or_by_its_key_in_any_spelling():
    plain = space(tune={"fixed": {"swap-tile": 2}, "bounds": {"all": [1, 9]}})
    assert plain == space(tune={"Fixed": {"action": {"Swap_Tile": {"price": 2.0}}}, "bounds": "1, 9"})
    assert plain.fixed == {"action.swap-tile.price": 2} and len(plain.knobs) == 7


def test_thresholds_and_role_points_can_be_tuned():
    assert "heart" not in space(tune={"what": "thresholds", "fixed": ["heart"]}).ids("task")
    assert space(tune={"what": ["road-10", "city-18"]}).ids("task") == ["road-10", "city-18"]
    assert "miller" in space(team=False, sets=["base", "millers-beekeepers"]).ids("role")


def test_a_price_starts_at_one_unless_the_designer_allows_none():
    assert {knob.low for knob in space().knobs} == {1}
    assert space(tune={"bounds": {"draw-three": [0, 5]}}).knobs[0].low == 0


def test_tied_numbers_move_as_one_and_a_family_of_roles_keeps_its_proportions():
    tied = space(tune={"tied": [["rotate-tile", "move-tile"]], "bounds": {"move-tile": [2, 6]}}).knobs[-1]
    assert (tied.at(3), tied.low, tied.high) == ({"action.rotate-tile.price": 3, "action.move-tile.price": 3}, 2, 6)
    roles = space(team=False, sets=["base", "millers-beekeepers"]).knobs
    (family,) = (knob.at(6) for knob in roles if len(knob.subjects) > 1)
    assert [family[f"role.{role}.points"] for role in ("local-butcher", "regional-dairyman")] == [6, 3]


@pytest.mark.slow
def test_a_list_that_is_no_better_than_the_present_one_is_not_advised():
    prices = {f"action.{action}.price": price for action, price in FAIR.items()}
    _, _, advised = tuned(STEEP, games=6000, rules=prices, tune={"start": 12})
    assert not advised
