"""Rules, tokens and special figures in the tiles study, with their truth planted."""

from types import SimpleNamespace

import polars as pl
import pytest

from analysis.search.knobs import pay_knob
from analysis.spec.plan import Arm
from analysis.studies.tiles import mechanisms
from analysis.studies.tiles.bands import Settings
from analysis.studies.tiles.expansion import removals
from analysis.studies.tiles.subjects import judged_mechanisms, playable_roles, shuffled_tiles
from reports.studies import report_on
from sim.errors import InputError
from sim.sets import load_rules
from strategies.lineup import Match, Player

PLANTED = """
[marking]
chest = {}
coin = {}
[rule]
chest = { when = "laid", at = "chest", points = 25 }
coin = { when = "laid", at = "coin", points = 2 }
gift = { when = "end", who = "everyone", points = 5 }
[tile]
chest = { like = "U with a chest" }
coin = { copies = 5, like = "V with a coin" }
"""


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    file = tmp_path_factory.mktemp("set") / "planted.toml"
    file.write_text(PLANTED, encoding="utf-8")
    return ["base", str(file)]


def test_what_only_serves_a_token_or_a_figure_is_judged_through_it():
    rules = load_rules(["base", "traders-and-builders", "king-and-robber", "besiegers"])
    assert set(judged_mechanisms(rules)) == {
        *("figure:builder", "figure:pig", "token:wine", "token:grain", "token:cloth"),
        *("rule:king", "rule:robber-baron", "rule:escape"),
    }


def test_a_set_without_tiles_can_be_taken_out_and_so_can_each_rule():
    whole, *parts = removals(load_rules(["base", "phantom", "king-and-robber"]))
    assert not any(part.enabled for part in (*whole.rules.rules, *whole.rules.tokens))
    assert [figure.count for figure in whole.rules.figures] == [7, 0]
    assert {"without phantom", "without the king rule"} <= {part.name for part in parts}


def test_markings_that_count_as_others_and_ordered_piles_are_known():
    assert "monk" in playable_roles(load_rules(["cult"]))
    shuffled = {tile.id for tile in shuffled_tiles(load_rules(["base", "river-2"]))}
    assert "R2C" in shuffled and not shuffled & {"R2A", "R2B", "R2L"}


def test_the_number_to_tune_is_the_first_that_pays_and_a_cost_stays_one(sets):
    assert pay_knob(load_rules(["base", "traders-and-builders"]), "token:wine").key == "token.wine.most"
    cost = pay_knob(load_rules(sets, settings={"rule.coin.points": -2}), "rule:coin")
    assert (cost.key, cost.start, cost.high, cost.effect) == ("rule.coin.points", -2, -1, -1)


@pytest.mark.parametrize(("team", "decided"), [(False, 2 / 4), (True, 1 / 4)])
def test_points_decide_a_game_if_it_has_other_winners_without_them(sets, team, decided):
    scores = [[9, 5, 9, 0], [9, 8, 0, 0], [9, 2, 0, 0], [3, 9, 0, 0]]
    rows = pl.DataFrame(
        {"deal": deal, "seating": 0, "seat": seat, "score": score, "earned_rule:coin": 2 * (seat == 0)}
        for deal, game in enumerate(scores)
        for seat, score in enumerate(game)
    )
    rules = load_rules(sets, team=team)
    rows = rows.with_columns(pl.lit(1).alias("uses_rule:coin"), **{f"points_{name}": 0 for name in rules.sources})
    arm = Arm("", Match(rules=rules, players=(Player(name="anyone", brain="random"),) * 4), len(scores))
    found = mechanisms.read(SimpleNamespace(rows=lambda arm: rows.lazy()), arm, ["rule:coin"], [], Settings())
    assert {reading.key: reading.value for reading in found}["rule:coin", "decides"] == decided


def test_a_focus_on_what_cannot_be_judged_is_refused(run_study):
    with pytest.raises(InputError, match="no rules of its own"):
        run_study("tiles", games=10, strategies=["random"], sets=["base"], focus=["figure:meeple"])


@pytest.mark.slow
def test_planted_rules_get_their_verdicts_and_their_sizes(run_study, sets):
    outcome = run_study("tiles", games=7000, strategies=["random"], sets=sets, bands={"decides": [0.01, 0.3]})[1]
    row = outcome.ledger.row
    verdicts = {name: row(f"rule:{name}", "decides").verdict for name in ("chest", "coin", "gift")}
    assert verdicts == {"chest": "too strong", "coin": "fine", "gift": "too weak"}
    assert row("rule:chest", "decides").value == pytest.approx(0.5, abs=0.05)
    assert row("rule:coin", "points_per_use").value == pytest.approx(2)
    assert row("rule:gift", "points").value == pytest.approx(5)
    assert row("game:all", "score_change", "without the chest rule").value < -5
    sheet = {each.subject: each.verdict for each in report_on(outcome).rows}
    assert (sheet["rule:chest"], sheet["rule:gift"]) == ("too strong", "hardly matters")


@pytest.mark.slow
def test_a_rule_that_pays_too_much_is_advised_a_number_that_fresh_games_confirm(run_study, sets):
    asked = {"focus": ["rule:chest"], "bands": {"decides": [0.01, 0.3]}}
    outcome = run_study("tiles", games=56_000, strategies=["random"], sets=sets, **asked)[1]
    assert 1 < outcome.recommended["rule.chest.points"] < 20
    assert outcome.ledger.row("rule:chest", "decides", "advised").verdict == "fine"
    assert f"25 → {outcome.recommended['rule.chest.points']} points" in [row.change for row in report_on(outcome).rows]


@pytest.mark.slow
def test_tuning_searches_a_rules_points(run_study, sets):
    asked = {"team": False, "tune": {"what": ["rule.chest.points"]}, "bands": {"decides": [0.1, 0.3]}}
    outcome = run_study("tune", games=10_000, strategies=["random"], sets=sets, **asked)[1]
    assert 1 < outcome.recommended["rule.chest.points"] < 25
    assert report_on(outcome).findings


@pytest.mark.slow
def test_a_special_figure_is_judged_against_a_player_who_may_not_use_it(run_study):
    asked = {"sets": ["base", "traders-and-builders"], "rules": {"figure.pig.end_add_rate": 300}, "focus": ["pig"]}
    outcome = run_study("tiles", games=4000, strategies=["random"], **asked)[1]
    gain = outcome.ledger.row("figure:pig", "edge_per_use")
    assert gain.verdict == "too strong" and gain.low > 10
    assert report_on(outcome).rows[0].subject == "figure:pig"
