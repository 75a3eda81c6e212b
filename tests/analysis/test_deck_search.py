"""The search for a fair deck of tasks, on made-up games whose truth is known."""

import math

import pytest
from made_up_teams import MadeUpLab, Model

from analysis.request import read_experiment
from analysis.search.knobs import threshold_knob
from analysis.search.regression import predict
from analysis.studies import tune
from analysis.studies.tune.forms import cards_of
from reports.studies import report_on
from sim.errors import InputError
from sim.sets import change, load_rules

PRINTED = {task.id: task for task in load_rules(["base"], team=True).tasks}
LADDER = {3: 0.25, 2: 0.4, 1: 0.55}


def world(**odd):
    """Each printed task is as hard as its tier, but the odd ones. A higher number or a later start makes it harder."""

    def chance(task):
        printed = PRINTED.get(task.id)
        share = odd.get(task.id.replace("-", "_"), LADDER[printed.points]) if printed else 0.3
        times = max(task.threshold, 1) / max(printed.threshold, 1) if printed else 1
        keener = 2 ** (task.points - printed.points) if printed else 1
        late = (task.min_tiles / 40) ** 3 - ((printed.min_tiles if printed else 0) / 40) ** 3
        return 1 / (1 + (1 - share) / share * times**4 * math.exp(2 * late) / keener)

    return Model(chance=chance)


def tuned(model, what=("thresholds", "tiers"), rules=None, **limits):
    lab = MadeUpLab(model, "tune", games=200_000, rules=rules or {}, tune={"what": list(what), **limits})
    outcome = tune.run(lab)
    assert lab.played <= lab.games
    return outcome, dict(outcome.recommended or {})


def test_a_fit_says_of_an_unseen_case_what_its_features_add_up_to():
    seen = [{("a",): 1.0}, {("b",): 1.0}]
    mean, variance = predict(lambda key: (1.0, 10.0), seen, [2, 5], [0.01, 0.01], [{("a",): 1, ("b",): 2}, {("c",): 1}])
    assert mean == pytest.approx([12, 1], abs=0.01) and variance == pytest.approx([0.0005, 100], rel=0.01)


@pytest.mark.slow
def test_only_the_planted_numbers_are_changed_and_each_says_what_it_buys():
    outcome, advice = tuned(world(), rules={"task.road-10.threshold": 30, "task.city-8.threshold": 3})
    assert set(advice) == {"task.road-10.threshold", "task.city-8.threshold"}
    assert advice["task.road-10.threshold"] in (9, 10, 11) and advice["task.city-8.threshold"] in (7, 8, 9)
    saved = outcome.estimates.query("measure == 'luck_saved'").set_index("subject")
    assert set(saved.index) == {"task:road-10", "task:city-8"} and saved["low"]["task:road-10"] > 0
    assert "undecided" not in set(outcome.estimates["verdict"])


@pytest.mark.slow
def test_a_fair_deck_is_left_alone_and_printed():
    outcome, advice = tuned(world())
    assert not advice and outcome.findings[-1].kind == "kit"
    assert "leave them as they are" in report_on(outcome).answer


@pytest.mark.slow
def test_a_task_without_a_number_moves_to_another_tier_or_gets_another_rule():
    assert tuned(world(heart=0.13))[1] == {"task.heart.points": 3}
    assert set(tuned(world(monastery=0.8), ["thresholds"])[1]) == {"task.monastery.min_tiles"}


@pytest.mark.slow
def test_a_tier_that_a_hopeless_task_leaves_short_gets_a_new_one():
    hopeless = world()
    model = Model(chance=lambda task: 0.0001 if task.id == "city-lead" else hopeless.chance(task))
    fixed = [f"task.{task.id}.points" for task in PRINTED.values() if task.id != "city-lead"]
    outcome, advice = tuned(model, fixed=fixed)
    assert advice["task.city-lead.enabled"] is False
    after = change(outcome.rules, advice)
    assert [task.points for task in after.tasks if task.id not in PRINTED] == [3]
    assert "a new task" in report_on(outcome).findings[0].evidence


@pytest.mark.slow
def test_bounds_and_ties_hold():
    _, advice = tuned(world(road_10=0.02), bounds={"road-10": [8, 12]}, tied=[["farm-5", "drops"]])
    numbers = {name: advice.get(f"task.{name}.threshold", task.threshold) for name, task in PRINTED.items()}
    assert 8 <= numbers["road-10"] <= 12 and numbers["farm-5"] == numbers["drops"]


NEW = '{ points = 2, kind = "scored", measure = "tiles", of = "road", threshold = 6 }'


def test_a_rule_key_adds_a_task_whose_own_keys_then_work():
    rules = read_experiment({"study": "tasks", "rules": {"task.long.add": NEW, "task.long.threshold": 7}}).load_rules()
    assert (rules.tasks[-1].id, rules.tasks[-1].points, rules.tasks[-1].threshold) == ("long", 2, 7)
    assert load_rules(["base"], team=True, settings=dict(rules.settings)) == rules


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("task.heart.add", NEW, "have this task already"),
        ("task.long.add", "{ points = 2 }", "needs kind, measure, of"),
        ("task.long.add", NEW.replace("road", "raod"), "did you mean 'road'"),
        ("task.long.add", 3, "expected a table"),
    ],
)
def test_a_task_that_cannot_be_added_is_refused(key, value, message):
    with pytest.raises(InputError, match=message):
        load_rules(["base"], team=True, settings={key: value})


@pytest.mark.parametrize(("sets", "odd"), [(["base"], False), (["base", "inns-and-cathedrals"], True)])
def test_a_card_asks_only_for_what_a_city_can_be_worth(sets, odd):
    rules = load_rules(sets, team=True)
    knobs = [threshold_knob(task) for task in rules.tasks if task.id == "city-18"]
    (card,) = (card for card in cards_of(rules, knobs, ()) if card.task.id == "city-18")
    numbers = {form.threshold for form in card.forms([], 30, 0)}
    assert {12, 16, 18} <= numbers and any(number % 2 for number in numbers) == odd
