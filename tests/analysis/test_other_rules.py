"""Other rules: which are derived from a rule, and that the search finds one where no number works."""

import pytest

from analysis.search import other_rules
from analysis.search.advice import Advice, Others
from analysis.search.knobs import Knob, rate_knob
from analysis.search.other_rules import IDEAS, Draft
from analysis.search.search import Found
from analysis.stats import Ledger
from analysis.studies.tiles.elements import elements_of
from analysis.subject import Subject
from reports.studies import report_on
from reports.words import rates
from sim.sets import BUILT_IN, change, load_rules

MILLERS = load_rules(["base", "millers-beekeepers"])
# At 1 point it already pays for every tile on the map.
SURVEY = """
marking.tower = {}
tile.tower = { like = "V with a tower", copies = 2 }
rule.survey = { when = "laid", at = "tower", where = "map", what = "tiles", points = 1 }
"""


def candidates(rules, subject, weak=None, strong=None):
    draft = Draft(rules, [Subject(subject)], lambda after: rate_knob(after, subject))
    return other_rules.candidates(draft, weak, strong)


def words(rules, subject, knob):
    return rates.described(change(rules, knob.at(knob.start)), subject)


def test_a_strong_role_is_capped_first_and_each_change_reads_as_what_it_is():
    found = {
        knob.idea: words(MILLERS, "role:beekeeper", knob) for knob in candidates(MILLERS, "role:beekeeper", None, {})
    }
    assert next(iter(found)) == ("cap", "")
    assert found["cap", ""].count("counting at most 4") == 3
    assert "per 2 meadow" in found["every two", ""]
    assert "garden" not in found["fewer kinds", "garden"]
    assert found["only in play", ""].endswith("At the end it scores nothing.")
    assert "may then stay" not in found["one scoring", ""]
    assert found["meeple", ""].startswith("A meeple")


def test_a_weak_role_is_offered_a_bonus_and_a_figure_of_its_own():
    found = {knob.idea[0]: knob for knob in candidates(MILLERS, "role:miller", {}, None)}
    assert list(found) == ["bonus", "own figure"]  # it counts in its field, so it cannot stand anywhere
    after = change(MILLERS, found["own figure"].at(3))
    assert next(role.figure for role in after.roles if role.id == "miller") == "miller"
    assert "plus 3" in words(MILLERS, "role:miller", found["bonus"])


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "base"])
@pytest.mark.slow
def test_every_other_rule_of_a_built_in_set_is_a_game_at_both_ends_of_its_number(name):
    rules = load_rules(["base", name])
    for element in elements_of(rules).single:
        for knob in candidates(rules, element.subject, {}, {}):
            assert all(change(rules, knob.at(value)) != rules for value in (knob.start, min(knob.high, 9)))


def test_every_idea_has_words():
    assert set(IDEAS) == set(rates.IDEAS)


@pytest.mark.slow
def test_where_one_point_is_too_many_a_rule_is_found_that_holds_on_other_deals(run_study, tmp_path):
    (tmp_path / "mine.toml").write_text(SURVEY, encoding="utf-8")
    keys = {"sets": ["base", str(tmp_path / "mine.toml")], "players": "2,4", "strategies": "greedy", "calibrate": False}
    _, outcome = run_study("tiles", games=20_000, **keys)
    finding = next(each for each in outcome.findings if each.subject == "rule:survey")
    assert finding.advice.step == "rule" and [rule.idea for rule in finding.advice.others] == ["cap"]
    assert "rule.survey.up_to" in outcome.recommended
    told = next(each for each in report_on(outcome).findings if each.subject == "rule:survey")
    assert "No number mends it" in told.advice and "counting at most" in told.advice
    _, again = run_study("tiles", games=4000, seed=2, rules=outcome.recommended, **keys)
    assert all(each.stands for each in again.verdicts) and not again.recommended


@pytest.mark.parametrize("rate", [1, 4])
def test_an_element_is_not_advised_a_number_that_the_rule_for_its_choice_replaces(rate):
    rules, key = load_rules(["base", "millers-beekeepers"]), "role.beekeeper.points"
    alone = Found(Knob(key, 2, 1, 8), 1, True, False, (1, 1), ())
    knob = Knob(key, 1, 1, 8, given=(("role.beekeeper.end", "none"),), idea=("only in play", ""))
    ruled = Others(["option:beekeeper-stay"], [Found(knob, rate, True, False, (rate, rate), ())], {}, True, True)
    advice = Advice(rules, [alone], [ruled])
    suggested = advice.suggestion(Ledger(100, set()), "role:beekeeper", 100)
    assert suggested.settings[key] == advice.settings[key] == rate
