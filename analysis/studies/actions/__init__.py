"""Action fairness: is each action worth its price, and the list as a whole fair?"""

import math

from analysis.outcome import Outcome
from analysis.search import variants
from analysis.search.findings import add_comparison
from analysis.search.gauge import Setup, take
from analysis.search.refits import refitted
from analysis.spec.budget import split, whole
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.stats import Ledger
from analysis.studies import checks
from analysis.studies.actions import use, worth
from analysis.studies.actions.findings import Facts, findings
from analysis.studies.checks import Check
from analysis.studies.robustness import Robustness
from analysis.studies.study import Study
from analysis.studies.teams import abuse, buyer
from analysis.studies.teams.aims import Targets, check_targets, need_teams, studied
from analysis.studies.teams.prices import DemandGauge, PriceGauge, enter
from analysis.studies.tune import MEASURES, advised
from analysis.studies.tune.space import advice_space
from sim.model import RuleSet

DEFAULT_GAMES = 200_000
ADVICE_FROM, ADVICE_UP_TO = 20_000, 200_000  # the budgets between which the search for prices gets its share
THOROUGH_FROM = 900_000  # games: edges under every other reading, and two re-fits of the players
FORKS_FROM = 500  # games: in a shorter run the share for forks seldom pays for one deal
ADVICE = "at the most, to search for better prices"
FITTING, ABUSERS, REFITS = "fitting the buyer to these prices", "abusers", "two re-fits of the players"
SHARES = {
    FITTING: 5,
    "demand and edges": 30,
    "what a purchase gains": 5,
    "demand curves": 7,
    "what each action does to the game": 8,
    "worth in game points": 14,
    ABUSERS: 17,
    "other players, readings and layouts": 14,
    REFITS: 25,
    ADVICE: 125,
}


def check(experiment: Experiment, rules: RuleSet) -> None:
    need_teams(experiment)
    check_targets(experiment, rules)
    advice_space(experiment, rules, ["prices"])


def run(lab: Lab) -> Outcome:
    targets, ledger, games = Targets.of(lab.experiment), lab.ledger, _budget(lab)
    fitting, gauging, forking, curves, effects, granting, leaning, checking, refitting, advising = games.values()
    match = Setup.of(lab).arm("", 1).match
    lab.announce([(part, match, count) for part, count in {**games, "variants": variants.budget(lab)}.items() if count])
    setup = Setup("", lab.rules, buyer.adapted(lab, Setup.of(lab), fitting))
    gauge = PriceGauge(targets, lab.experiment.in_focus("action"))
    plan = use.UsePlan.of(setup, studied(lab.experiment, lab.rules), curves, effects)
    lab.play([*gauge.arms(setup, gauging), *plan.arms])
    present = [*gauge.read(lab, setup, gauging), *abuse.measure(lab, setup, targets, leaning)]
    enter(ledger, present)
    rows = lab.rows(gauge.arms(setup, gauging)[0])
    use.measure(lab, plan, rows, ledger, targets)
    use.measure_gains(lab, setup, ledger, forking)
    worth.measure(lab, setup, ledger, granting)
    checked = _check(lab, setup, gauge, ledger, checking, refitting)
    comparison = variants.compare(lab, gauge, ledger, setup)
    focus = lab.experiment.focus
    found = [f for f in findings(Robustness(ledger, checked), rows) if not focus or f.subject in (*focus, "")]
    outcome = Outcome.of(lab, ledger, found, targets, Facts(thorough=bool(refitting)))
    return add_comparison(advised(lab, outcome, ["prices"], present, advising, DEFAULT_GAMES), comparison)


def _budget(lab: Lab) -> dict[str, int]:
    games = lab.games - variants.budget(lab)
    plain = {**SHARES, ADVICE: 0}
    without = [REFITS] * (games < THOROUGH_FROM) + [FITTING, ABUSERS] * (not buyer.has_buyer(lab.players[0]))
    shares = whole(split(games, [(ADVICE_FROM, plain), (ADVICE_UP_TO, SHARES), (math.inf, plain)], without))
    return {part: shares[part] for part in SHARES}


def _check(
    lab: Lab, setup: Setup, whole_gauge: PriceGauge, ledger: Ledger, games: int, refit_games: int
) -> list[Check]:
    """A short run measures edges at the second skill level alone, and only demand under the other readings."""
    skill, *brief = checks.of_teams(lab, setup)
    full = [skill]
    if refit_games:
        fits = checks.refits(refitted(lab, setup, refit_games // 3))
        full, brief, games = [*full, *brief, *fits], [], games + refit_games // 3 * bool(fits)
    brief_games = games // 5 * bool(brief)
    for group, gauge, count in (
        (full, whole_gauge, games - brief_games),
        (brief, DemandGauge(whole_gauge.targets), brief_games),
    ):
        taken = take(lab, gauge, [check.setup for check in group], count // max(len(group), 1))
        for each, found in zip(group, taken, strict=True):
            enter(ledger, found.values(), each.name)
    return [*full, *brief]


STUDY = Study(
    "Whether a price list for the paid actions is fair.",
    check=check,
    run=run,
    measures=(*MEASURES, *use.MEASURES, use.GAIN, "worth", "edge_after_grant"),
    most_games=DEFAULT_GAMES,
    seconds=1200,
    defaults={"team": True},
    subjects=("action",),
    forks=lambda lab: lab.games >= FORKS_FROM,
)
