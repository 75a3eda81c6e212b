"""The `tiles` study: its budget, its subjects, and its behaviour on any table and with next to no games."""

import re
from itertools import pairwise

import pytest

from analysis.runs import conclude, reopen
from analysis.studies.tiles import budget
from analysis.studies.tiles.advice import knob
from analysis.studies.tiles.expansion import removals
from analysis.studies.tiles.subjects import judged_roles, reference_roles, rival_roles, staying_roles
from sim.errors import InputError
from sim.sets import load_rules

MILLERS = ["base", "millers-beekeepers"]


def sentences(outcome):
    return [text for f in outcome.findings for text in (f.headline, f.evidence, f.caveat) if text]


def test_the_budget_is_spent_and_no_part_shrinks_as_it_grows():
    totals = [1, 500, 6_000, 7_000, 50_000, 250_000, 260_000, 10**6]
    shares = [budget.allotted(games, budget.LABELS) for games in totals]
    assert [sum(share.values()) for share in shares] == pytest.approx(totals)
    assert all(more[part] >= fewer[part] for fewer, more in pairwise(shares) for part in budget.LABELS)
    assert all(shares[-1][part] for part in budget.LABELS)


def test_choices_are_found_from_the_roles_data():
    rules = load_rules([*MILLERS, "abbot"], settings={"role.miller.stands_on": ["dairy"]})
    assert rival_roles(rules) == [
        ["miller", "local-dairyman", "regional-dairyman"],
        ["local-butcher", "regional-butcher"],
    ]
    assert staying_roles(rules) == ["beekeeper"]


def test_a_changed_base_role_is_judged_and_no_longer_sets_the_band():
    rules = load_rules(["base"], settings={"role.monk.points": 30})
    assert (reference_roles(rules), judged_roles(rules)) == (["robber", "knight", "farmer"], ["monk"])


def test_end_points_follow_the_advice_only_where_they_equal_the_points():
    rules = load_rules(MILLERS)
    assert knob(rules, "miller").also == ()
    assert knob(rules, "regional-butcher").also == ("role.regional-butcher.end_points",)


def test_without_the_river_the_old_start_tile_is_back():
    found = {removal.words: removal for removal in removals(load_rules([*MILLERS, "river"]))}
    dry = found["river"].rules
    assert dry.start == load_rules(["base"]).start
    assert not any(tile.copies for tile in dry.tiles if tile.pile == "river")
    assert sum(tile.copies for tile in found["the expansions"].rules.tiles) == 72
    assert "beekeeper" in found["millers-beekeepers"].barred


@pytest.mark.parametrize(
    "keys",
    [
        {"games": 1},
        {"games": 45},
        {"games": 120, "players": 5, "sets": ["base", "river", "inns-and-cathedrals", "abbot"]},
        {"games": 150, "team": True, "strategies": ["greedy", "random"]},
        {"games": 50, "sweep": {"role.miller.points": [2, 4]}, "variants": {"plain": {"sets": ["base"]}}},
    ],
    ids=str,
)
def test_too_few_games_leave_everything_undecided(run_study, keys):
    lab, outcome = run_study("tiles", **{"strategies": ["greedy"], **keys})
    assert lab.stored_games() <= keys["games"]
    assert set(outcome.estimates["verdict"]) == {"", "undecided"}
    assert not re.search(r"\b(nan|inf|None)\b", " ".join(sentences(outcome)))
    headline = outcome.estimates.query("variant == '' and at == ''")
    for role in lab.rules.role_ids:
        measures = set(headline[headline["subject"] == f"role:{role}"]["measure"])
        assert {"points_per_use", "point_edge", "edge_per_use"} <= measures
    assert "draw_value" in set(headline[headline["subject"] == "tile:U"]["measure"])


def test_a_longer_run_adds_to_a_shorter_one_and_the_report_needs_no_play(run_study, tmp_path):
    run_study("tiles", games=2000, strategies=["random"], folder=tmp_path)
    lab, outcome = run_study("tiles", games=6800, strategies=["random"], folder=tmp_path)
    assert 6700 < lab.stored_games() <= 6800
    assert lab.played <= 4830
    again = conclude(reopen(tmp_path))
    assert again.estimates.equals(outcome.estimates)
    assert again.findings == outcome.findings


@pytest.mark.parametrize(
    ("bands", "message"),
    [
        ({"draw_valeu": [-2, 3]}, "did you mean 'draw_value'"),
        ({"edge_per_use": [4, 1]}, "smaller number first"),
        ({"take_rate": 5}, "write 0.05"),
    ],
)
def test_bad_bands_are_refused_plainly(run_study, bands, message):
    with pytest.raises(InputError, match=message):
        run_study("tiles", bands=bands)
