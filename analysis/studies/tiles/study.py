"""The order of the work: a pilot, the tiles and roles, everything else, and last the advice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from analysis.outcome import Outcome
from analysis.search import variants
from analysis.search.advice import Advice, advise, games_for_refits
from analysis.search.findings import add_comparison
from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.stats import Ledger
from analysis.studies.robustness import Robustness
from analysis.studies.tiles import advice, budget, choices, expansion, markings, repeats, roles
from analysis.studies.tiles.bands import Ranges, settings_of
from analysis.studies.tiles.budget import ADVICE, CORE, PILOT_GAMES
from analysis.studies.tiles.findings import Evidence, unplayed
from analysis.studies.tiles.guide import Guide
from analysis.studies.tiles.subjects import judged_roles
from analysis.studies.tiles.survey import CHOICES, DRAWS, REMOVALS, ROLES, SINGLE_TWINS, TWINS, Survey

SURVEYED = (DRAWS, ROLES, CHOICES, TWINS, SINGLE_TWINS, REMOVALS)


def run(lab: Lab) -> Outcome:
    setup, ledger, checks = Setup.of(lab), lab.ledger, repeats.checks(lab)
    parts = _parts(setup, checks)
    games = _to_core(budget.allotted(_free_games(lab), parts), _baseline_games(lab))
    survey = Survey(settings_of(lab.experiment), CORE, skills=(lab.player("expert"), lab.player("casual")))
    match = survey.free_play(setup, 1).match
    plan = {label: games.get(part, 0) for part, label in budget.LABELS.items()}
    plan["variants and sweep"] = variants.budget(lab)
    lab.announce([(label, match, round(count)) for label, count in plan.items() if round(count)])

    survey = replace(survey, needs=_pilot(lab, survey, games[DRAWS]))
    out_of_line = _screen(lab, survey, games)
    advising = bool(out_of_line) and games[ADVICE] >= advice.GAMES_PER_ROLE * len(out_of_line)
    if not advising:
        games = _to_core({**games, ADVICE: 0}, games[ADVICE])
    funded = repeats.funded(checks, games)
    ranges = _examine(lab, survey, games, funded, ledger)
    survey = replace(survey, ranges=ranges)
    advised = _advise(lab, survey, out_of_line, games[ADVICE], ledger) if advising else None
    comparison = variants.compare(lab, replace(survey, shares=CORE), ledger)

    needed = advice.GAMES_PER_ROLE * max(len(advice.out_of_line(lab.rules, ledger)), len(out_of_line), 1)
    evidence = Evidence(
        lab.rules,
        ledger,
        lab.rows(survey.free_play(setup, games[DRAWS] / CORE[DRAWS])),
        Robustness(ledger, [check for check, _ in funded]),
        advised,
        games_for_advice=_whole_run(lab, budget.budget_for(ADVICE, needed, parts)),
        games_for_refits=_whole_run(lab, budget.budget_for(ADVICE, games_for_refits(), parts))
        * (lab.players[0].brain == "expert"),
    )
    left_out = [budget.LABELS[part] for part in parts if part != ADVICE and not games[part]]
    found = [*evidence.findings(), *unplayed(left_out, _whole_run(lab, budget.FULL_GAMES))]
    outcome = Outcome.of(lab, ledger, found, settings=survey.settings, ranges=ranges)
    outcome.recommended = dict(advised.settings) if advised and advised.settings else None
    return add_comparison(outcome, comparison)


def _parts(setup: Setup, checks: Sequence[repeats.Repeat]) -> list[str]:
    """The parts of the study that these rules call for."""
    marked = len(markings.marked_tiles(setup.rules))
    wanted = {
        CHOICES: choices.own_arms(setup, 0),
        TWINS: marked,
        SINGLE_TWINS: marked > 1,
        REMOVALS: expansion.removals(setup.rules),
        ADVICE: judged_roles(setup.rules),
    }
    return [*CORE, *(part for part, needed in wanted.items() if needed), *dict.fromkeys(c.part for c in checks)]


def _baseline_games(lab: Lab) -> int:
    """The variants are compared with the study's own draws and roles, so these get as many games as one of them."""
    return variants.budget(lab) // max(len(variants.setups(lab, Setup.of(lab))), 1)


def _free_games(lab: Lab) -> int:
    return lab.games - variants.budget(lab) - _baseline_games(lab)


def _whole_run(lab: Lab, free_games: int) -> int:
    """The budget that leaves the study so many games beside the variants, and is well above the present one."""
    return int(round(max(free_games * lab.games / max(_free_games(lab), 1), lab.games * 1.5), -3))


def _to_core(games: Mapping[str, float], spare: float) -> dict[str, float]:
    return {part: games.get(part, 0) + spare * CORE.get(part, 0) for part in budget.LABELS}


def _pilot(lab: Lab, survey: Survey, draws: float) -> dict[str, roles.Need]:
    """How often each role is used says how many games its restricted play needs."""
    pilot = survey.free_play(Setup.of(lab), min(PILOT_GAMES, draws / CORE[DRAWS]))
    lab.play([pilot])
    return roles.needs(roles.usage(lab, pilot), survey.settings.take_rate)


def _with_games(survey: Survey, games: Mapping[str, float], parts: Sequence[str]) -> tuple[Survey, float]:
    total = sum(games[part] for part in parts)
    return replace(survey, shares={part: games[part] / total for part in parts}), total


def _screen(lab: Lab, survey: Survey, games: Mapping[str, float]) -> list[str]:
    """Play the tiles and roles, and name the roles that need advice."""
    if not games[ADVICE]:
        return []
    (survey, total), setup, ledger = _with_games(survey, games, list(CORE)), Setup.of(lab), Ledger()
    lab.play(survey.arms(setup, total))
    ledger.add_all(survey.roles(lab, setup, total)[0])
    return advice.out_of_line(lab.rules, ledger)


def _examine(
    lab: Lab,
    survey: Survey,
    games: Mapping[str, float],
    checks: Sequence[tuple[repeats.Repeat, float]],
    ledger: Ledger,
) -> Ranges:
    (headline, total), setup = _with_games(survey, games, SURVEYED), Setup.of(lab)
    arms = [arm for check, count in checks for arm in check.survey(survey).arms(check.setup, count)]
    lab.play([*headline.arms(setup, total), *arms])
    ranges = headline.enter(lab, setup, total, ledger)
    for check, count in checks:
        check.survey(replace(survey, ranges=ranges)).enter(lab, check.setup, count, ledger)
    return ranges


def _advise(lab: Lab, survey: Survey, role_ids: Sequence[str], games: float, ledger: Ledger) -> Advice | None:
    if not survey.ranges or not survey.ranges.roles.known:
        return None
    knobs = [knob for role in role_ids if (knob := advice.knob(lab.rules, role))]
    gauge = roles.RoleGauge(role_ids, survey.ranges.roles, survey.settings.take_rate)
    guide = Guide.of(gauge, lab.rules, ledger)
    advised = advise(lab, knobs, gauge, int(games), guide=guide, screen=guide.screen if guide.guessed else None)
    advised.enter(ledger, knobs)
    return advised
