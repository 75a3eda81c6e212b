"""The audit of the players, its estimators on made-up forks, and calibration on planted flaws."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from analysis.audit.calibration import MISPLAYED, Audit, Calibrated, Calibration
from analysis.audit.evidence import BAN, OVERLOOK, OVERUSE, Batch, Evidence
from analysis.audit.looks import NO_WINDOW, next_look
from analysis.audit.stage import Table, calibrate
from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.outcome import WITHHELD, Finding, Outcome, Suggestion
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab, reopen
from analysis.search.variants import ADVISED
from analysis.spec.forks import Forks
from analysis.spec.plan import Arm
from analysis.stats import FINE, UNDECIDED, Ledger, with_error
from analysis.studies.misplay import resting_on, reviewed
from reports.studies import report_on
from reports.words import worded
from reports.words.run import Run
from sim.sets import load_rules
from strategies import roster
from strategies.forks import Plan, Wish
from strategies.lineup import Match

RULES = load_rules(["base"])
MATCH = Match(rules=RULES, players=(roster.player("expert", RULES),) * 2)
FARMER = "role:farmer"


def made_up(seed, advantage, deals=400, noise=10.0):
    """Twelve decisions a game, of which half are forked, with gaps spread evenly from -4 to 4."""
    dice = np.random.default_rng(seed)
    count = dice.binomial(12 * deals, 0.5)
    deal, gap, left = (
        np.sort(dice.integers(deals, size=count)),
        dice.uniform(-4, 4, count),
        dice.integers(71, size=count),
    )
    luck = noise * (dice.normal(size=count) + dice.normal(size=deals)[deal]) / 2**0.5
    rows = pl.DataFrame(
        {"deal": deal, "gap": gap, "left": left, "turn": 71 - left, "test": np.where(gap > 0, OVERUSE, OVERLOOK)}
    ).with_columns(option=pl.lit(FARMER), gain=-np.sign(gap) * advantage(gap, left) + luck)
    forks = Forks(plan=Plan(wishes=(Wish(option=FARMER, taken=0.5, declined=0.5),)), cost=4)
    return Evidence(MATCH, (Batch(Arm("audit", MATCH, deals, sampler=forks), forks, rows),))


def test_luck_does_not_read_as_loss_and_the_intervals_hold():
    losses = [made_up(seed, lambda gap, left: 0 * gap).on((FARMER, OVERUSE)).loss() for seed in range(200)]
    assert abs(np.mean([loss.value for loss in losses])) < 0.2
    assert 0.92 <= np.mean([loss.sign() == 0 for loss in losses]) <= 0.99


@pytest.mark.parametrize(("bias", "flawed", "sound"), [(-2, OVERUSE, OVERLOOK), (2, OVERLOOK, OVERUSE)])
def test_a_planted_loss_is_measured_at_its_size(bias, flawed, sound):
    """A side has 1.5 decisions a game between a gap of 0 and 2, and loses 1 point on the mean of them."""
    evidence = made_up(1, lambda gap, left: gap + bias, deals=20_000, noise=3)
    assert evidence.on((FARMER, flawed)).loss().value == pytest.approx(1.5, abs=0.15)
    assert evidence.on((FARMER, sound)).loss().sign() < 0


@pytest.mark.parametrize(("bias", "deals", "verdict"), [(-6, 40, UNDECIDED), (0, 4000, FINE), (-6, 4000, MISPLAYED)])
def test_an_audit_passes_only_what_it_has_decided(bias, deals, verdict):
    audit = Audit.of(made_up(3, lambda gap, left: gap + bias, deals=deals, noise=20))
    assert audit.verdict((FARMER, OVERUSE)) == verdict
    assert ((FARMER, OVERUSE) in audit.undecided) == (verdict == UNDECIDED)
    assert (FARMER, BAN) in audit.undecided  # it has had no fork


def test_an_undecided_audit_is_no_pass_and_the_report_says_so():
    audit, manifest = Audit.of(made_up(3, lambda gap, left: gap - 6, deals=40)), draft(Request("games", {}))
    outcome = Outcome(manifest.experiment, RULES, manifest.players, Ledger(10_000), [], [])
    (finding,) = reviewed(outcome, [Table("", 2, "expert", Calibrated(audit, audit))]).findings
    assert "could not decide whether they play the farmer well" in worded(finding, Run(outcome)).headline


@pytest.mark.parametrize(("budget", "games"), [(3_000, 12_000), (50_000, 20_000), (1_000_000, 200_000)])
def test_a_larger_budget_lets_the_audit_look_for_longer(tmp_path, monkeypatch, budget, games):
    allowed = []
    monkeypatch.setattr(Calibration, "run", lambda work, match: allowed.append(work.games))
    with open_lab(tmp_path, draft(Request("tiles", {"players": 2, "games": budget})), LocalPool(1, Monitor())) as lab:
        lab.ledger = Ledger(budget, set())
        calibrate(lab, 20_000)
    assert allowed == [games]


@pytest.mark.parametrize(("gap", "windows"), [(-3.0, [5.0]), (-30.0, [NO_WINDOW])])
def test_a_further_look_forks_the_decisions_that_leave_a_question_open(gap, windows):
    """A few forks of the first look stand for many decisions each."""
    rows = pl.DataFrame({"deal": range(40), "gain": [40.0, 50.0, -45.0, 60.0] * 10}).with_columns(
        option=pl.lit(FARMER), test=pl.lit(OVERLOOK), gap=gap, left=60, turn=11
    )
    forks = Forks(plan=Plan(wishes=(Wish(option=FARMER, declined=0.04),), window=NO_WINDOW), cost=4)
    known = Evidence(MATCH, (Batch(Arm("audit", MATCH, 40, sampler=forks), forks, rows),))
    orders = next_look(known, [(FARMER, OVERLOOK)], 1000, settling=True)
    assert [order.forks.plan.window for order in orders] == windows


def priced(edges):
    """The outcome of a made-up study in which two actions are too cheap, after its review."""
    manifest, ledger, findings = draft(Request("actions", {})), Ledger(10_000), []
    for action, edge in {"swap-tile": 0.2, "move-tile": 0.2, **edges}.items():
        lines = {"band": (0.0, 0.1), "verdicts": ("too dear", "too cheap")}
        row = ledger.add(
            with_error(edge, 0.01, 1000).named(f"action:{action}", "win_edge", "share difference", **lines)
        )
        findings.append(Finding("action", row.subject, row.verdict, (row,), advice=Suggestion("redesign")))
    return reviewed(Outcome(manifest.experiment, manifest.rules, manifest.players, ledger, findings, []), [])


def test_an_action_that_teams_do_better_without_gets_a_warning_and_no_verdict_or_advice():
    outcome = priced({"move-tile": -0.19})
    assert {row.id: row.verdict for row in outcome.ledger} == {"swap-tile": "too cheap", "move-tile": WITHHELD}
    warning, _, withheld = outcome.findings
    assert worded(warning, Run(outcome)).place == "warning"
    assert "do 19.0 points of win share a game better without move-tile" in worded(warning, Run(outcome)).evidence
    assert (withheld.verdict, withheld.advice) == (WITHHELD, None)


@pytest.mark.parametrize(
    ("role", "tasks"),
    [("monk", "monastery two-monks"), ("farmer", "farm-3 farm-5"), ("robber", "ring-road road-10 road-5")],
)
def test_the_tasks_that_a_role_fulfils_rest_on_it(role, tasks):
    resting = resting_on(load_rules(["base"], team=True), f"role:{role}")
    assert sorted(each.removeprefix("task:") for each in resting if each.startswith("task:")) == tasks.split()


@pytest.mark.parametrize(("bias", "lessons"), [(-6, [2000, 4000, 8000]), (0, [])])
def test_a_lesson_that_mends_no_certain_flaw_is_doubled_while_the_games_last(monkeypatch, bias, lessons):
    audit, given = Audit.of(made_up(3, lambda gap, left: gap + bias, deals=4000)), []
    lab = SimpleNamespace(refit=lambda name, rules, start, games, **_: given.append(games) or start)
    monkeypatch.setattr(Calibration, "audit", lambda *_: audit)
    assert Calibration(lab, "audit", 20_000, 500).run(MATCH).after is audit
    assert given == lessons


def test_an_edge_that_may_be_zero_withholds_nothing():
    assert [finding.kind for finding in priced({"move-tile": -0.01}).findings] == ["action", "action"]


@pytest.fixture(scope="module")
def keen_farmer(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "keen.toml"
    path.write_text("version = 2\n[weights]\nlike.role.farmer = 8\n")
    return {"sets": ["base"], "strategies": [str(path)], "players": 2}


@pytest.mark.slow
def test_a_planted_liking_is_found_and_removed_and_a_longer_run_keeps_the_players(run_study, keen_farmer, tmp_path):
    lab, outcome = run_study("tiles", games=3000, folder=tmp_path, **keen_farmer)
    before = outcome.ledger.row(FARMER, BAN, at="keen.toml; before calibration")
    assert before.verdict == MISPLAYED
    assert not any(row.verdict in (MISPLAYED, WITHHELD) and row.at != before.at for row in outcome.ledger)
    assert dict(lab.players[0].weights)["like.role.farmer"] < 4
    assert outcome.ledger.row(FARMER, "point_edge").value > 0
    assert any("were corrected" in finding.headline for finding in report_on(outcome).findings)
    assert conclude(reopen(tmp_path)).estimates.equals(outcome.estimates)
    longer, _ = run_study("tiles", games=3500, folder=tmp_path, **keen_farmer)
    assert longer.players == lab.players
    assert longer.played < 1000


@pytest.mark.slow
def test_without_calibration_a_planted_liking_stays_and_the_report_begins_with_it(run_study, keen_farmer):
    lab, outcome = run_study("tiles", games=2000, calibrate=False, **keen_farmer)
    assert lab.players == lab.manifest.players
    assert report_on(outcome).findings[0].headline.startswith("These players misplay the farmer")


@pytest.mark.slow
def test_a_sound_player_passes_and_a_variant_is_corrected_alone(run_study, tmp_path, monkeypatch):
    monkeypatch.setattr("strategies.roster._check_leanings", lambda *_: None)  # the base game has no beekeeper
    (path := tmp_path / "keen.toml").write_text("[weights]\nlike.role.beekeeper = 20\n")
    bees = {"bees": {"sets": ["base", "millers-beekeepers"], "role.beekeeper.figure": "meeple"}}
    lab, outcome = run_study("tiles", games=3500, sets=["base"], players=2, strategies=[str(path)], variants=bees)
    assert lab.players == lab.manifest.players
    assert not any(row.flagged for row in outcome.ledger.select(BAN, at=None))
    assert outcome.ledger.row("role:beekeeper", BAN, "bees", "keen.toml; before calibration").verdict == MISPLAYED
    assert dict(lab.variants["bees"].players[0].weights)["like.role.beekeeper"] < 10


@pytest.mark.slow
def test_a_player_that_is_corrected_under_the_advice_prices_and_checks_it_anew(run_study, monkeypatch):
    """The made-up audit makes it far keener to draw, and only where it can pay for that."""

    def corrected(work, match):
        keen = (roster.reweigh(match.players[0], {"lean.draw-three": 20}),) * len(match.players)
        after = match if match.rules.actions[0].price == 500 else Match(rules=match.rules, players=keen)
        return Calibrated(Audit.of(Evidence(match)), Audit.of(Evidence(after)))

    price = "action.draw-three.price"
    monkeypatch.setattr(Calibration, "run", corrected)
    lab, outcome = run_study(
        "tune", games=8000, rules={price: 500}, tune={"what": price, "start": 5, "bounds": [1, 20]}
    )
    leans = {arm.variant: dict(arm.match.players[0].weights).get("lean.draw-three") for arm in lab.wanted.values()}
    assert [leans[name] for name in ("trial 1", "trial 2", "check 2", "unchanged rules")] == [None, 20, 20, None]
    abusers = [lean for name, lean in leans.items() if "fitting" in name and name.endswith("draw-three")]
    assert min(abusers) > 20
    assert outcome.ledger.row("weight:lean.draw-three", "correction", ADVISED, "expert").value == 20


def test_advice_under_which_a_misplay_remains_is_withheld():
    audit, manifest = Audit.of(made_up(3, lambda gap, left: gap - 6, deals=4000)), draft(Request("games", {}))
    facts = [Table(ADVISED, 2, "expert", Calibrated(audit, audit))]
    advice = {"role.farmer.points": 2}
    outcome = reviewed(Outcome(manifest.experiment, RULES, manifest.players, Ledger(10_000), [], facts, advice), [])
    assert outcome.recommended is None
    assert "the farmer with the numbers that were tried" in worded(outcome.findings[0], Run(outcome)).headline
