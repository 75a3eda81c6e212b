"""The study again: with other players, under other readings of the rules, and on other stand-in layouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.search.gauge import Setup
from analysis.spec.budget import split
from analysis.spec.plan import Lab
from analysis.studies.checks import FURTHER, Check
from analysis.studies.checks import checks as all_checks
from analysis.studies.tiles.budget import LAYOUTS, MORE_LAYOUTS, READINGS, SKILL, TEAM_READINGS
from analysis.studies.tiles.subjects import staying_roles
from analysis.studies.tiles.survey import CHOICES, DRAWS, REMOVALS, ROLES, TWINS, Survey

_WHOLE = {DRAWS: 0.3, ROLES: 0.5, CHOICES: 0.05, TWINS: 0.08, REMOVALS: 0.07}
_NARROW = {DRAWS: 0.25, ROLES: 0.45, CHOICES: 0.3}


@dataclass(frozen=True)
class Repeat(Check):
    part: str  # of the budget
    roles: Sequence[str] | None = None  # those that it touches; None for all, with bands of its own

    def survey(self, headline: Survey) -> Survey:
        shares = _NARROW if self.part == READINGS else _WHOLE
        shares = {part: share for part, share in shares.items() if headline.shares.get(part)}
        shares = split(1, shares)
        ranges = None if self.roles is None else headline.ranges
        return replace(headline, shares=shares, sizes={}, ranges=ranges, only_roles=self.roles, skills=())


def checks(lab: Lab, judged: Sequence[str]) -> list[Repeat]:
    found = []
    for check in all_checks(lab, Setup.of(lab)):
        kind, _, name = check.about.rpartition(".")[0].partition(".")
        setup = replace(check.setup, name=f"reading {check.name}") if check.kind == "reading" else check.setup
        if check.kind == "layout":
            part = MORE_LAYOUTS if check.about.startswith(FURTHER) else LAYOUTS
            found.append(Repeat(setup, check.kind, check.about, part, judged))
        elif kind != "role":
            found.append(Repeat(setup, check.kind, check.about, TEAM_READINGS if kind else SKILL))
        elif name in staying_roles(lab.rules) and (name in judged or not lab.experiment.focus):
            found.append(Repeat(setup, check.kind, check.about, READINGS, [name]))
    return found


def funded(found: Sequence[Repeat], budget: Mapping[str, float]) -> list[tuple[Repeat, float]]:
    """The checks that the budget reaches, each with its games."""
    shares = [budget.get(check.part, 0) / sum(other.part == check.part for other in found) for check in found]
    return [(check, games) for check, games in zip(found, shares, strict=True) if games]
