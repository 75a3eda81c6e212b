"""The study again: with other players, under other readings of the rules, and on other stand-in layouts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.search.gauge import Setup, written
from analysis.spec.plan import Lab
from analysis.studies.robustness import Check
from analysis.studies.teams.checks import other_reading, rulings_in_play, second_skill
from analysis.studies.tiles.budget import LAYOUTS, MORE_LAYOUTS, READINGS, SKILL, TEAM_READINGS
from analysis.studies.tiles.subjects import judged_roles, role_name, staying_roles
from analysis.studies.tiles.survey import CHOICES, DRAWS, REMOVALS, ROLES, TWINS, Survey
from sim.sets import settings_of
from sim.sets.layouts import furnish, other_layouts

_WHOLE = {DRAWS: 0.25, ROLES: 0.5, CHOICES: 0.09, TWINS: 0.09, REMOVALS: 0.07}
_NARROW = {DRAWS: 0.25, ROLES: 0.45, CHOICES: 0.3}


@dataclass(frozen=True)
class Repeat(Check):
    part: str  # of the budget
    roles: Sequence[str] | None = None  # those that it touches; None for all, with bands of its own

    def survey(self, headline: Survey) -> Survey:
        shares = _NARROW if self.part == READINGS else _WHOLE
        ranges = None if self.roles is None else headline.ranges
        return replace(headline, shares=shares, ranges=ranges, only_roles=self.roles, skills=())


def checks(lab: Lab) -> list[Repeat]:
    setup, rules = Setup.of(lab), lab.rules
    skill = second_skill(lab, setup)
    found = [Repeat(skill.setup, skill.when, SKILL)]
    values = settings_of(rules)
    for role in staying_roles(rules):
        flipped = {key: not values[key] for key in [f"role.{role}.inner_pays_once"]}
        where = f"under the other reading of the {role_name(rules, role)}'s last scoring"
        found.append(Repeat(setup.changed(f"reading {written(flipped)}", flipped), where, READINGS, [role]))
    for ruling in rulings_in_play(rules) if rules.team else ():
        reading = other_reading(setup, ruling)
        found.append(Repeat(replace(reading.setup, name=f"reading {reading.name}"), reading.when, TEAM_READINGS))
    return found + list(_layouts(setup))


def _layouts(setup: Setup) -> Iterator[Repeat]:
    if not any(tile.stand_in and tile.copies for tile in setup.rules.tiles):
        return
    rules = setup.rules
    for part, name, changed in (
        (LAYOUTS, "other layouts", other_layouts(rules, 1)),
        (LAYOUTS, "furnished layouts", furnish(rules, 1)),
        (MORE_LAYOUTS, "further layouts", other_layouts(rules, 2)),
        (MORE_LAYOUTS, "further furnished layouts", other_layouts(rules, 3, furnished=True)),
    ):
        yield Repeat(replace(setup, name=name, rules=changed), f"on {name}", part, judged_roles(rules))


def funded(found: Sequence[Repeat], budget: Mapping[str, float]) -> list[tuple[Repeat, float]]:
    """The checks that the budget reaches, each with its games."""
    shares = [budget.get(check.part, 0) / sum(other.part == check.part for other in found) for check in found]
    return [(check, games) for check, games in zip(found, shares, strict=True) if games]
