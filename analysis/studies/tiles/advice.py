"""Whole numbers for the roles that are out of line."""

from collections.abc import Sequence

from analysis.search.gauge import Setup
from analysis.search.search import Knob
from analysis.spec.plan import Lab
from analysis.stats import Ledger
from analysis.studies.tiles import roles
from analysis.studies.tiles.bands import Range, settings_of
from analysis.studies.tiles.subjects import definition, playable_roles, reference_roles, rival_roles
from sim.limits import MAX_POINTS
from sim.model import RuleSet, Terrain

GAMES_PER_ROLE = 5_000  # the fewest with which a search and its confirmation are worth making


def out_of_line(rules: RuleSet, ledger: Ledger) -> list[str]:
    """The flagged roles, and those that share a place with one: changing either moves the other's edge."""
    flagged = {row.id for row in ledger.select("edge_per_use") if row.flagged}
    flagged.update(*(rivals for rivals in rival_roles(rules) if flagged.intersection(rivals)))
    return [role for role in playable_roles(rules) if role in flagged and knob(rules, role)]


def knob(rules: RuleSet, role: str) -> Knob | None:
    """A role's points in play. Its points at the end go with them where the two are the same."""
    found = definition(rules, role)
    if isinstance(found, Terrain):
        rates = {"points": None if found.form == "field" else found.points, "end_points": found.end_points}
    else:
        rates = {"points": found.stages[0].points if found.stages else None}
        rates["end_points"] = found.end.points if found.end else None
    starts = {f"role.{role}.{field}": rate for field, rate in rates.items() if rate is not None}
    if not starts:
        return None
    (key, start), *others = starts.items()
    also = tuple(other for other, rate in others if rate == start)
    return Knob(key, start, 1, min(MAX_POINTS, max(4 * start, 12)), also, effect=1)


def role_gauge(lab: Lab, role_ids: Sequence[str], games: int) -> roles.RoleGauge:
    """The gauge for tuning these roles. Unless [bands] gives their band, it spends `games` on the base roles' range."""
    settings, setup = settings_of(lab.experiment), Setup.of(lab)
    given = settings.edge_per_use
    reference = reference_roles(lab.rules)
    reference = others if len(others := [role for role in reference if role not in role_ids]) > 1 else reference
    arms = {} if given else {role: roles.barred(setup, role, games / len(reference)) for role in reference}
    lab.play(list(arms.values()))
    band = Range.of(given, (roles.edge(lab, arm, role).per_use for role, arm in arms.items()))
    return roles.RoleGauge(role_ids, band, settings.take_rate)
