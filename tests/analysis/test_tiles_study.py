"""The `tiles` study: its budget, its subjects, and its behaviour on any table and with next to no games."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from analysis.request import Request, draft
from analysis.runs import conclude, reopen
from analysis.search.advice import REFIT_GAMES, games_for_refits
from analysis.search.gauge import Setup
from analysis.search.knobs import role_knob
from analysis.spec.manifest import Manifest
from analysis.stats import Ledger, Reading, by_group
from analysis.studies.checks import Check
from analysis.studies.robustness import Robustness
from analysis.studies.tiles import STUDY, budget, roles
from analysis.studies.tiles.advice import GAMES_PER_ROLE
from analysis.studies.tiles.bands import Range
from analysis.studies.tiles.expansion import removals
from analysis.studies.tiles.sharpening import touched
from analysis.studies.tiles.subjects import judged_roles, reference_roles, rival_roles, staying_roles
from analysis.studies.tiles.yardstick import lengthened
from reports.studies import report_on
from sim.errors import InputError
from sim.sets import change, load_rules
from sim.sets.layouts import other_layouts
from strategies import batch
from strategies.lineup import Match

EXAMPLES = Path(__file__).parents[2] / "examples"
MILLERS = ["base", "millers-beekeepers"]


def sentences(outcome):
    return [text for f in report_on(outcome).findings for text in (f.headline, f.evidence, f.caveat) if text]


def test_the_budget_is_spent_and_no_part_shrinks_as_it_grows():
    totals = [1, 500, 6_000, 7_000, 50_000, 250_000, 260_000, 10**6]
    shares = [budget.allotted(games, budget.LABELS) for games in totals]
    assert [sum(share.values()) for share in shares] == pytest.approx(totals)
    assert all(more[part] >= fewer[part] for fewer, more in pairwise(shares) for part in budget.LABELS)
    assert all(shares[-1][part] for part in budget.LABELS)


@pytest.mark.parametrize("keys", [{}, {"team": True}, {"sets": ["base"], "players": 4}], ids=str)
def test_the_default_budget_follows_the_cost_of_a_game(keys):
    manifest = draft(Request("tiles", keys))
    seconds = manifest.budget * batch.cost(Match(rules=manifest.rules, players=manifest.players))
    assert seconds < 1.1 * STUDY.seconds
    assert seconds > 0.9 * STUDY.seconds or manifest.budget == STUDY.most_games


def test_the_default_run_can_advise_on_every_role_and_a_million_games_can_refit():
    parts = set(budget.LABELS) - {budget.TEAM_READINGS}
    manifest = draft(Request("tiles", {}))
    assert budget.allotted(manifest.budget, parts)[budget.ADVICE] >= GAMES_PER_ROLE * len(judged_roles(manifest.rules))
    published = draft(Request(str(EXAMPLES / "millers-balance.toml"), {}))
    assert budget.allotted(published.budget, parts)[budget.ADVICE] >= games_for_refits()


def test_a_variants_games_go_to_the_roles_that_it_touches():
    rules = load_rules(MILLERS)
    added = judged_roles(rules)
    for settings in ({"role.beekeeper.end_only": True}, {"group.meadow.copies": 10}):
        assert touched(rules, change(rules, settings), added) == ["beekeeper"]
    assert touched(rules, change(rules, {"terrain.city.points": 3}), added) == added


def test_the_base_game_is_lengthened_in_its_own_proportions():
    base = load_rules(["base"])
    longer = lengthened(base, load_rules(MILLERS))
    assert sum(tile.copies for tile in longer.tiles) == 102
    for old, new in zip(base.tiles, longer.tiles, strict=True):
        assert new.copies == pytest.approx(old.copies * 102 / 72, abs=1)
    for shapes in ("AB", "CDEFGHI", "UV"):
        old, new = (sum(tile.copies for tile in rules.tiles if tile.id[0] in shapes) for rules in (base, longer))
        assert new == pytest.approx(old * 102 / 72, abs=1)


def test_a_seldom_taken_role_is_not_too_weak_in_a_check_that_has_it_taken():
    ledger, errors = Ledger(), by_group([0, 1], [1e-3, -1e-3])
    for variant, rate in (("", 0.02), ("furnished", 0.17), ("other", 0.05)):
        edge = Reading(3, errors * 5000, 500).named("role:x", "edge_per_use", "points")
        taken = Reading(rate, errors, 500).named("role:x", "take_rate", "share")
        ledger.add(roles.judged(edge, taken, Range((1, 4)), 0.05, 1), variant=variant)
    checks = [Check(Setup(name, load_rules(["base"]), ()), "layout", name) for name in ("furnished", "other")]
    assert [check.agrees for check in Robustness(ledger, checks).of(ledger.row("role:x", "edge_per_use"))] == [
        False,
        None,
    ]


def test_a_manifest_keeps_each_changed_tile_and_role_once():
    manifest = draft(Request("tiles", {}))
    setup = Setup("", manifest.rules, manifest.players)
    before = len(manifest.model_dump_json(indent=1, exclude={"cast"}))
    setups = [setup.changed(str(points), {"role.miller.points": points}) for points in range(4, 14)]
    setups.append(replace(setup, name="layouts", rules=other_layouts(setup.rules, 1)))
    arms = [roles.barred(changed, role, 10) for changed in setups for role in judged_roles(setup.rules)]
    keys = [manifest.enter(arm) for arm in arms]
    assert len(manifest.model_dump_json(indent=1, exclude={"cast"})) - before < 1500 * len(arms)
    assert len(manifest.cast) == 1 + len(judged_roles(setup.rules))
    again = Manifest.model_validate_json(manifest.model_dump_json())
    assert [again.unpack(again.arms[key].match) for key in keys] == [arm.match for arm in arms]


@pytest.mark.slow
def test_a_run_with_every_part_and_refits_keeps_to_its_budget(run_study, monkeypatch):
    """A million games in miniature: every threshold of the budget is divided by the same number."""
    scale, played, play = 125, [], batch.play

    def counting(match, seed, first_deal, deals, **options):
        played.append(deals * match.seatings)
        return play(match, seed, first_deal, deals, **options)

    monkeypatch.setattr(batch, "play", counting)
    monkeypatch.setattr(budget, "_STEPS", [(end / scale, weights) for end, weights in budget._STEPS])
    monkeypatch.setattr("analysis.studies.tiles.advice.GAMES_PER_ROLE", GAMES_PER_ROLE // scale)
    monkeypatch.setattr("analysis.search.advice.REFIT_GAMES", REFIT_GAMES // scale)
    keys = {"rules": {"role.miller.points": 30}, "bands": {"edge_per_use": [-40, 40], "take_rate": 0.001}}
    lab, outcome = run_study("tiles", games=10**6 // scale, calibrate=False, **keys)
    assert {"advised; re-fit 1", "advised; re-fit 2", "further layouts"} <= set(outcome.estimates["variant"])
    assert lab.stored_games() < sum(played) <= lab.games
    assert lab.stored_games() > 0.6 * lab.games
    assert (lab.folder / "manifest.json").stat().st_size < 1_000_000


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


def test_a_roles_other_rates_follow_its_first_and_none_falls_to_nothing():
    assert list(role_knob(load_rules(MILLERS), "miller").at(6).values()) == [6, 2]
    assert list(role_knob(load_rules(MILLERS), "miller").at(1).values()) == [1, 1]
    assert role_knob(load_rules(["base"]), "knight").at(4) == {"role.knight.points": 4, "role.knight.end_points": 2}


def test_without_the_river_the_old_start_tile_is_back():
    found = {removal.words: removal for removal in removals(load_rules([*MILLERS, "river"]))}
    dry = found["river"].rules
    assert dry.start == load_rules(["base"]).start
    assert not any(tile.copies for tile in dry.tiles if tile.pile == "river")
    assert sum(tile.copies for tile in found["the expansions"].rules.tiles) == 72
    assert "beekeeper" in found["millers-beekeepers"].barred


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_longer_run_adds_to_a_shorter_one_and_the_report_needs_no_play(run_study, tmp_path):
    run_study("tiles", games=2000, strategies=["random"], folder=tmp_path)
    lab, outcome = run_study("tiles", games=6800, strategies=["random"], folder=tmp_path)
    assert 6700 < lab.stored_games() <= 6800
    assert lab.played <= 4830
    again = conclude(reopen(tmp_path))
    assert again.estimates.equals(outcome.estimates)
    assert report_on(again).findings == report_on(outcome).findings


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
