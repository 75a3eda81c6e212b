"""Whole numbers for the roles that are out of line."""

from collections.abc import Mapping, Sequence

from analysis.search.gauge import Setup
from analysis.search.knobs import Knob, pay_knobs, role_knob
from analysis.search.space import for_advice
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Lab
from analysis.stats import Reading
from analysis.studies.tiles import roles
from analysis.studies.tiles.bands import Range, settings_of
from analysis.studies.tiles.edges import Edges, RoleGauge
from analysis.studies.tiles.subjects import judged_roles, reference_roles, rival_roles
from sim.model import RuleSet

GAMES_PER_ROLE = 5_000  # the fewest with which a search and its confirmation are worth making


def role_knobs(rules: RuleSet, role_ids: Sequence[str]) -> list[Knob]:
    return [knob for role in role_ids if (knob := role_knob(rules, role))]


def knobs_for(experiment: Experiment, rules: RuleSet, edges: Mapping[str, Reading]) -> list[Knob]:
    """For the flagged roles, those tied to one, and those that share a place with one, whose edge it would move."""
    among = sum(edge.band is not None for edge in edges.values())
    flagged = {role for role, edge in edges.items() if edge.verdict(among) in edge.verdicts}
    moved = flagged.union(*(rivals for rivals in rival_roles(rules) if flagged.intersection(rivals)))
    knobs = for_advice(experiment, rules, role_knobs(rules, list(dict.fromkeys([*judged_roles(rules), *flagged]))))
    return [knob for knob in knobs if any(subject.partition(":")[2] in moved for subject in knob.subjects)]


def pay_knobs_for(experiment: Experiment, rules: RuleSet, readings: Sequence[Reading]) -> list[Knob]:
    """For the rules and tokens that decide too many games, or too few."""
    judged = [reading for reading in readings if reading.measure == "decides" and reading.band]
    flagged = {reading.subject for reading in judged if reading.verdict(len(judged)) in reading.verdicts}
    knobs = for_advice(experiment, rules, pay_knobs(rules))
    return [knob for knob in knobs if flagged.intersection(knob.subjects) and knob.low < knob.high]


def role_gauge(lab: Lab, role_ids: Sequence[str], games: int) -> RoleGauge:
    """The gauge for tuning these roles. Unless [bands] gives their band, it spends `games` on the base roles' range."""
    settings, setup, edges = settings_of(lab.experiment), Setup.of(lab), Edges(lab)
    given = settings.edge_per_use
    reference = reference_roles(lab.rules)
    reference = others if len(others := [role for role in reference if role not in role_ids]) > 1 else reference
    arms = {} if given else {role: roles.barred(setup, role, games / len(reference)) for role in reference}
    lab.play(list(arms.values()))
    band = Range.of(given, (edges.read(arm, role, Reading()).per_use for role, arm in arms.items()))
    return RoleGauge(edges, role_ids, band, settings.take_rate)
