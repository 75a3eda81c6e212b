"""What counts as an element, which are judged together, and which numbers are theirs."""

import pytest

from analysis.search.knobs import rate_knob, together
from analysis.studies.tiles.contents import own_roles, playable_roles, rival_roles, shuffled_tiles, staying_roles
from analysis.studies.tiles.elements import elements_of, switched_off, tiles_of, unbooked
from sim.sets import change, load_rules

MILLERS = ["base", "millers-beekeepers"]
LODGE = """
[role.huntsman]
stands_on = ["monastery"]
stages = [{ when = "full", where = "plus", what = "tiles", points = 0, plus = [
    { where = "3x3", what = "tiles", points = 1 }, { where = "ring", what = "tiles", points = 2 },
] }]
[rule.toll]
when = "laid"
at = "monastery"
points = -2
"""


def by_subject(*sets, **keys):
    rules = load_rules(["base", *sets], **keys)
    return rules, {element.subject: element for element in elements_of(rules)}


def test_everything_that_is_added_is_an_element_but_what_only_serves_another():
    _, found = by_subject("inns-and-cathedrals", "abbot", "traders-and-builders", "king-and-robber", "besiegers")
    kinds = {subject: e.kind for subject, e in found.items() if subject.kind not in ("tile", "set", "family")}
    assert kinds == {
        **dict.fromkeys(("role:abbot", "figure:big", "figure:builder", "figure:pig"), "figure"),
        **dict.fromkeys(("marking:inn", "marking:cathedral", "marking:siege"), "marking"),
        **dict.fromkeys(("token:wine", "token:grain", "token:cloth"), "rule"),
        **dict.fromkeys(("rule:king", "rule:robber-baron", "rule:escape"), "rule"),
    }
    assert found["set:besiegers"].parts == ("marking:siege", "rule:escape")
    assert "tile:IK" in found and "tile:U" not in found


def test_parts_of_one_effect_are_a_family():
    rules, _ = by_subject("millers-beekeepers", "traders-and-builders", "watchtowers", "abbot", "german-monasteries")
    assert sorted((family.parts[0].id, len(family.parts)) for family in elements_of(rules).families) == [
        ("local-dairyman", 4), ("tower-roads", 5), ("wine", 3),
    ]  # fmt: skip


def test_a_borrowed_marking_brings_no_set_with_it():
    _, found = by_subject("river-2")
    assert "marking:inn" in found
    assert [subject for subject in found if subject.kind == "set"] == ["set:river-2"]


@pytest.mark.parametrize(("name", "marking"), [("river-2", "pig-herd"), ("besiegers", "siege"), ("river-2", "inn")])
def test_a_marking_that_is_switched_off_changes_no_pay_and_stays_on_its_tiles(name, marking):
    rules, found = by_subject(name)
    off = switched_off(rules, unbooked(rules, found[f"marking:{marking}"]))
    assert [each.id for each in rules.markings if each.changes_pay and each not in off.markings] == [marking]
    assert not next(each for each in off.markings if each.id == marking).changes_pay
    assert off.tiles == rules.tiles


def test_an_elements_tiles_are_those_that_bring_it():
    rules, found = by_subject("millers-beekeepers", "traders-and-builders")
    groups = {
        s: {tile.group for tile in tiles_of(rules, found[s])} for s in ("role:miller", "token:wine", "figure:pig")
    }
    assert groups == {"role:miller": {"windmill"}, "token:wine": {"wine"}, "figure:pig": set()}


def test_a_base_role_is_an_element_once_it_is_changed():
    assert own_roles(load_rules(["base"])) == []
    _, found = by_subject(settings={"role.monk.points": 30})
    assert {subject: element.kind for subject, element in found.items()} == {"role:monk": "base"}


def test_markings_that_count_as_others_and_ordered_piles_are_known():
    assert "monk" in playable_roles(load_rules(["cult"]))
    shuffled = {tile.id for tile in shuffled_tiles(load_rules(["base", "river-2"]))}
    assert "R2C" in shuffled and not shuffled & {"R2A", "R2B", "R2L"}


def test_choices_are_found_from_the_roles_data():
    rules = load_rules([*MILLERS, "abbot"], settings={"role.miller.stands_on": ["dairy"]})
    assert rival_roles(rules) == [
        ["miller", "local-dairyman", "regional-dairyman"],
        ["local-butcher", "regional-butcher"],
    ]
    assert staying_roles(rules) == ["beekeeper"]


def test_all_rates_follow_the_largest_and_none_falls_to_nothing():
    miller = rate_knob(load_rules(MILLERS), "role:miller")
    assert (list(miller.at(6).values()), list(miller.at(1).values())) == ([6, 2], [1, 1])
    assert rate_knob(load_rules(["base"]), "role:knight").at(4) == {
        "role.knight.points": 4,
        "role.knight.end_points": 2,
    }
    assert rate_knob(load_rules(["base", "traders-and-builders"]), "token:wine").key == "token.wine.most"


def test_a_zero_beside_other_rates_is_left_alone_and_a_cost_stays_one(tmp_path):
    (tmp_path / "lodge.toml").write_text(LODGE, "utf-8")
    rules = load_rules(["base", str(tmp_path / "lodge.toml")])
    assert rate_knob(rules, "role:huntsman").at(4) == {
        "role.huntsman.stage1_plus2_points": 4, "role.huntsman.stage1_plus1_points": 2,
    }  # fmt: skip
    cost = rate_knob(rules, "rule:toll")
    assert (cost.key, cost.start, cost.high, cost.effect) == ("rule.toll.points", -2, -1, -1)


def test_a_family_keeps_its_proportions():
    rules = load_rules(MILLERS)
    joint = together([rate_knob(rules, f"role:{kind}-dairyman") for kind in ("regional", "local")])
    assert [joint.at(6)[f"role.{kind}-dairyman.points"] for kind in ("local", "regional")] == [6, 3]
    assert joint.subjects == ("role:local-dairyman", "role:regional-dairyman")


def test_a_rate_that_is_changed_back_leaves_its_set_as_printed():
    doubled = load_rules(["base", "german-monasteries"], settings={"role.prior.end_points": 2})
    back = change(doubled, {"role.prior.end_points": 1})
    assert [elements_of(rules).single[0].changed for rules in (doubled, back)] == [True, False]
