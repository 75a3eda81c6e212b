"""Tuning: the search for prices, thresholds or role points that meet their studies' targets."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.outcome import Outcome
from analysis.search.gauge import Setup
from analysis.search.variants import ADVISED, UNCHANGED
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.stats import UNDECIDED, Reading, is_flagged
from analysis.studies.study import Study
from analysis.studies.teams.aims import check_bands, check_targets, need_teams
from analysis.studies.teams.prices import PRICE_MEASURES
from analysis.studies.teams.tasks import TASK_MEASURES
from analysis.studies.tiles.measure import MEASURES as ELEMENT_MEASURES
from analysis.studies.tiles.settings import aims_of, bands_of
from analysis.studies.tune.deck import OWN_LENGTH, RELATIVE_LENGTH, SAVED
from analysis.studies.tune.findings import KIT, add_advice, own_findings
from analysis.studies.tune.forms import cards_of
from analysis.studies.tune.gauges import SKILL, SKILL_KEPT
from analysis.studies.tune.space import advice_space, space_of
from analysis.studies.tune.tuning import Tuning
from sim.errors import InputError
from sim.model import RuleSet
from sim.sets import change

DEFAULT_GAMES = 300_000
PLACEHOLDER = "placeholder"
STUDY_OF = {"action": "actions", "task": "tasks"}
MEASURES = (*PRICE_MEASURES, *TASK_MEASURES, *SAVED, OWN_LENGTH, RELATIVE_LENGTH, SKILL, f"own_{SKILL}", SKILL_KEPT)


def check(experiment: Experiment, rules: RuleSet) -> None:
    if experiment.variants or experiment.sweep:
        raise InputError("tuning takes no [variants] or [sweep]: play those with `carcasim run`, or give [tune.bounds]")
    space = space_of(experiment, rules)
    if space.ids("action"):
        check_targets(experiment, rules)
    elif experiment.targets:
        raise InputError("[targets] is for prices, and none is tuned: the bands of tasks and roles go under [bands]")
    if space.elements:
        bands_of(experiment)
        aims_of(experiment, rules)
    else:
        need_teams(experiment)
        check_bands(experiment, rules)
    try:
        held = change(rules, space.fixed)
        cards = cards_of(held, space.knobs, space.fixed) if held.team else []
        change(held, {key: value for card in cards for key, value in card.settings(card.start).items()})
    except InputError as error:
        raise InputError(f"[tune] with its fixed numbers and bounds, {error}") from None


def run(lab: Lab) -> Outcome:
    space = space_of(lab.experiment, lab.rules)
    own_prices = any(key.endswith(".price") for key, _ in lab.rules.settings)
    shipped = space.ids("action") and all(action.set == lab.rules.actions[0].set for action in lab.rules.actions)
    tuning = Tuning(lab, space, lab.games, "", PLACEHOLDER if shipped and not own_prices else UNCHANGED)
    lab.announce([("at the most, to search and to check on fresh deals", Setup.of(lab).arm("", 1).match, lab.games)])
    tuning.run()
    aims = [*[tuning.targets] * bool(tuning.prices), *[tuning.bands] * bool(tuning.deck)]
    outcome = add_advice(Outcome.of(lab, lab.ledger, own_findings(tuning), *aims), tuning, _further(lab, DEFAULT_GAMES))
    return replace(outcome, recommended_study=next((s for kind, s in STUDY_OF.items() if space.ids(kind)), "tiles"))


def advised(
    lab: Lab, outcome: Outcome, groups: Sequence[str], present: Sequence[Reading], games: int, enough: int
) -> Outcome:
    """A study's outcome with a kit to print: of its own rules if they are fair, or else of better ones, if any."""
    focus = lab.experiment.focus
    verdicts = {reading.verdict() for reading in present if reading.subject in focus or not focus}
    if not any(map(is_flagged, verdicts)) and UNDECIDED not in verdicts:
        return replace(outcome, findings=[*outcome.findings, KIT])
    space = advice_space(lab.experiment, lab.rules, groups)
    tuning = Tuning(lab, space, games, ADVISED, "")
    if games and space.knobs and any(map(is_flagged, verdicts)):
        tuning.run(present)
    place = sum(not finding.subject.startswith(("task:", "action:")) for finding in outcome.findings[:2])
    return add_advice(outcome, tuning, _further(lab, enough), place)


def _further(lab: Lab, enough: int) -> int:
    return enough if lab.ledger.games < enough else 2 * lab.ledger.games


STUDY = Study(
    "Search for fair prices and tasks, or for other whole-number settings.",
    check=check,
    run=run,
    measures=(*MEASURES, *ELEMENT_MEASURES),
    most_games=DEFAULT_GAMES,
    seconds=1800,
    defaults={"team": True},
    subjects=("action", "task", "role", "token", "rule"),
)
