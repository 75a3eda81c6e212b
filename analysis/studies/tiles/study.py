"""The order of the work: the roles in rounds, their advice, and then everything else with the games that are left."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from analysis.outcome import Outcome
from analysis.search import variants
from analysis.search.advice import Advice, advise, games_for_refits
from analysis.search.findings import add_comparison
from analysis.search.gauge import Setup
from analysis.search.knobs import Knob
from analysis.search.rounds import filled
from analysis.spec.budget import split
from analysis.spec.plan import Lab
from analysis.stats import Reading
from analysis.studies.robustness import Robustness
from analysis.studies.tiles import advice, budget, choices, expansion, mechanisms, repeats, yardstick
from analysis.studies.tiles.bands import Range, Ranges, settings_of
from analysis.studies.tiles.budget import ADVICE, CORE, YARDSTICK
from analysis.studies.tiles.edges import Edges, RoleGauge
from analysis.studies.tiles.findings import Evidence, unplayed
from analysis.studies.tiles.sharpening import Sharpening
from analysis.studies.tiles.subjects import paying, rival_roles, staying_roles
from analysis.studies.tiles.survey import CHOICES, DRAWS, FIGURES, REMOVALS, ROLES, SINGLE_TWINS, TWINS, Sizes, Survey

SURVEYED = (DRAWS, ROLES, FIGURES, CHOICES, TWINS, SINGLE_TWINS, REMOVALS)


def run(lab: Lab) -> Outcome:
    setup, ledger, focus = Setup.of(lab), lab.ledger, lab.experiment.focus
    skills = lab.player("expert"), lab.player("casual")
    survey = Survey(Edges(lab), settings_of(lab.experiment), CORE, skills=skills, focus=focus)
    checks, others = repeats.checks(lab, survey.judged_roles(lab.rules)), variants.setups(lab, setup)
    parts, on_roles = _parts(lab, survey, checks), bool(focus) and all(each.startswith("role:") for each in focus)
    each = variants.budget(lab) // max(len(others), 1)  # the unchanged rules get as many games as a variant
    of_a_variant = split(each, budget.allotted(1, parts, on_roles))
    games = budget.allotted(_free_games(lab), parts, on_roles)
    for part, count in of_a_variant.items():
        games[part] += count
    _announce(lab, survey, games)

    free_games = {"": games[DRAWS]} | dict.fromkeys((other.name for other in others), of_a_variant[DRAWS])
    sharpening = Sharpening(lab, survey, free_games)
    sizes, knobs = _sharpen(sharpening, games, others, of_a_variant[ROLES] * len(others))
    advised = _advise(sharpening, sizes, knobs, int(games[ADVICE]))
    if advised and not _may_stop(lab):
        games[DRAWS] += games[ADVICE] - advised.games
    survey, funded = replace(survey, sizes=sizes), repeats.funded(checks, games)
    ranges = _examine(lab, survey, games, funded)
    free_play = survey.alone().free_play(setup, games[DRAWS])
    yardstick.Yardstick.of(lab, free_play, games[YARDSTICK]).enter(lab, survey.settings.huge_scoring)
    if advised:
        advised.enter(ledger, knobs)
    compared = replace(survey, ranges=ranges, shares=split(1, of_a_variant))
    comparison = variants.compare(lab, compared, ledger)

    def budget_for(advice_games: float) -> int:
        return _whole_run(lab, budget.budget_for(ADVICE, advice_games, parts, on_roles))

    evidence = Evidence(
        survey,
        lab.rules,
        ledger,
        lab.rows(free_play),
        Robustness(ledger, [check for check, _ in funded]),
        advised,
        games_for_advice=budget_for(_games_to_advise(knobs)) if ADVICE in parts else 0,
        games_for_refits=budget_for(games_for_refits()) * (lab.players[0].brain == "expert"),
    )
    left_out = [budget.LABELS[part] for part in parts if part != ADVICE and not games[part] and not focus]
    found = [*evidence.findings(), *unplayed(left_out, _whole_run(lab, budget.FULL_GAMES))]
    reference = survey.reference_roles(lab.rules)
    outcome = Outcome.of(lab, ledger, found, settings=survey.settings, ranges=ranges, reference=reference)
    outcome.recommended = dict(advised.settings) if advised and advised.settings else None
    return add_comparison(outcome, comparison)


def _parts(lab: Lab, survey: Survey, checks: Sequence[repeats.Repeat]) -> list[str]:
    """The parts of the study that these rules call for. What-ifs with a focus get nothing but their own answers."""
    rules, focus, judged = lab.rules, survey.focus, survey.judged_roles(lab.rules)
    figures, payers = survey.judged_figures(rules), set(survey.judged_mechanisms(rules)).intersection(paying(rules))
    core = [DRAWS, *[ROLES] * bool(judged or figures or not focus), *[FIGURES] * bool(figures)]
    if focus and variants.names(lab.experiment):
        return core
    marked, choosing = len(survey.marked_tiles(rules)), {*staying_roles(rules), *chain(*rival_roles(rules))}
    wanted = {
        CHOICES: choices.own_arms(Setup.of(lab), 0, {}) and (not focus or choosing.intersection(judged)),
        TWINS: marked,
        SINGLE_TWINS: marked > 1,
        REMOVALS: expansion.removals(rules)
        and (not focus or lab.experiment.in_focus("group") or survey.judged_mechanisms(rules)),
        YARDSTICK: yardstick.official_sets(rules) and not focus,
        ADVICE: judged or payers,
    }
    return [*core, *(part for part, needed in wanted.items() if needed), *dict.fromkeys(c.part for c in checks)]


def _free_games(lab: Lab) -> int:
    return lab.games - variants.budget(lab) - variants.budget(lab) // max(len(variants.names(lab.experiment)), 1)


def _whole_run(lab: Lab, free_games: int) -> int:
    """The budget that leaves the study so many games beside the variants, and is well above the present one."""
    whole = lab.ledger.games
    return int(round(max(free_games * whole / max(_free_games(lab), 1), whole * 1.5), -3))


def _may_stop(lab: Lab) -> bool:
    """A run with a focus and no budget of its own ends when it has its answers."""
    return bool(lab.experiment.focus) and not lab.experiment.games


def _announce(lab: Lab, survey: Survey, games: Mapping[str, float]) -> None:
    plan = {label: games[part] for part, label in budget.LABELS.items()} | {"variants and sweep": variants.budget(lab)}
    match = survey.free_play(Setup.of(lab), 1).match
    lab.announce([(label, match, round(count)) for label, count in plan.items() if round(count)])


def _games_to_advise(knobs: Sequence[Knob]) -> int:
    return advice.GAMES_PER_ROLE * max(sum(len(knob.subjects) for knob in knobs), 1)


def _sharpen(
    sharpening: Sharpening, games: dict[str, float], others: Sequence[Setup], for_others: float
) -> tuple[Sizes, list[Knob]]:
    """The games of each role, and the numbers that need advice. What one part does not use goes to the next."""
    lab = sharpening.lab

    def knobs(sizes: Sizes) -> list[Knob]:
        of_roles = advice.knobs_for(lab.experiment, lab.rules, sharpening.edges(sizes, Setup.of(lab))[0])
        of_pay = advice.pay_knobs_for(lab.experiment, lab.rules, _weights(sharpening))
        return list(dict.fromkeys([*of_roles, *of_pay]))

    sizes = sharpening.headline(games[ROLES])
    spare = games[ROLES] - sum(sizes.values())
    if games[ADVICE] and knobs(sizes) and games[ADVICE] + spare >= _games_to_advise(knobs(sizes)):
        games[ROLES], games[ADVICE] = games[ROLES] - spare, games[ADVICE] + spare
    else:
        for part, count in split(games.pop(ADVICE, 0), CORE).items():
            games[part] += count * (part == ROLES or not _may_stop(lab))
        sizes = sharpening.headline(games[ROLES], sizes)
    if others:
        sizes = sharpening.variants(games[ROLES] - sum(sizes.values()) + for_others, sizes, others)
    if not _may_stop(lab):
        unused = split(games[ROLES] + for_others - sum(sizes.values()), CORE)[DRAWS]
        games[DRAWS], games[ROLES] = games[DRAWS] + unused, games[ROLES] - unused
        sizes = filled(games[ROLES] + for_others, sizes)
    return sizes, knobs(sizes)


def _weights(sharpening: Sharpening) -> list[Reading]:
    """What the rules and tokens weigh, in the free play that the roles' rounds have played."""
    lab, games = sharpening.lab, sharpening.free_games[""]
    return sharpening.survey.alone().mechanisms(lab, Setup.of(lab), games, Range())


def _advise(sharpening: Sharpening, sizes: Sizes, knobs: Sequence[Knob], games: int) -> Advice | None:
    lab, survey = sharpening.lab, sharpening.survey
    edges, band = sharpening.edges(sizes, Setup.of(lab))
    subjects = [subject for knob in knobs for subject in knob.subjects]
    role_ids = [subject.removeprefix("role:") for subject in subjects if subject.startswith("role:")]
    if not (knobs and games and (band.known or not role_ids)):
        return None
    gauge = RoleGauge(survey.edges, role_ids, band, survey.settings.take_rate)
    of_pay = mechanisms.PayGauge([s for s in subjects if not s.startswith("role:")], survey.settings)
    now = {reading.key: reading for reading in (*edges.values(), *_weights(sharpening))}
    return advise(lab, knobs, mechanisms.Meter(gauge, of_pay), now, games)


def _examine(
    lab: Lab, survey: Survey, games: Mapping[str, float], checks: Sequence[tuple[repeats.Repeat, float]]
) -> Ranges:
    shares, setup = {part: max(games[part], 0) for part in SURVEYED}, Setup.of(lab)
    headline, total = replace(survey, shares=split(1, shares)), sum(shares.values())
    arms = [arm for check, count in checks for arm in check.survey(headline).arms(check.setup, count)]
    lab.play([*headline.arms(setup, total), *arms])
    ranges = headline.enter(lab, setup, total, lab.ledger)
    for check, count in checks:
        check.survey(replace(headline, ranges=ranges)).enter(lab, check.setup, count, lab.ledger)
    return ranges
