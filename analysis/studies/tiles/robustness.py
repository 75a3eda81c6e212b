"""Whether the findings hold for other players, under other readings of the rules, and on other stand-in layouts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.compare.gauge import Setup, joined, written
from analysis.plan import Lab
from analysis.stats import UNDECIDED, Estimate, Ledger, listed, said
from analysis.studies.teams.checks import other_reading, rulings_in_play, second_skill
from analysis.studies.tiles.budget import LAYOUTS, MORE_LAYOUTS, READINGS, SKILL, TEAM_READINGS
from analysis.studies.tiles.subjects import judged_roles, role_name, staying_roles
from analysis.studies.tiles.survey import CHOICES, DRAWS, REMOVALS, ROLES, TWINS, Survey
from sim.sets import settings_of
from sim.sets.layouts import furnish, other_layouts

_WHOLE = {DRAWS: 0.25, ROLES: 0.5, CHOICES: 0.09, TWINS: 0.09, REMOVALS: 0.07}
_NARROW = {DRAWS: 0.25, ROLES: 0.45, CHOICES: 0.3}


@dataclass(frozen=True)
class Check:
    part: str  # of the budget
    where: str  # "with casual players"
    setup: Setup
    roles: Sequence[str] | None = None  # those that it touches; None for all, with bands of its own

    def survey(self, headline: Survey) -> Survey:
        shares = _NARROW if self.part == READINGS else _WHOLE
        ranges = None if self.roles is None else headline.ranges
        return replace(headline, shares=shares, ranges=ranges, only_roles=self.roles, skills=())


def checks(lab: Lab) -> list[Check]:
    setup, rules = Setup.of(lab), lab.rules
    skill = second_skill(lab, setup)
    found = [Check(SKILL, skill.when, skill.setup)]
    values = settings_of(rules)
    for role in staying_roles(rules):
        flipped = {key: not values[key] for key in [f"role.{role}.inner_pays_once"]}
        where = f"under the other reading of the {role_name(rules, role)}'s last scoring"
        found.append(Check(READINGS, where, setup.changed(f"reading {written(flipped)}", flipped), [role]))
    for ruling in rulings_in_play(rules) if rules.team else ():
        reading = other_reading(setup, ruling)
        found.append(Check(TEAM_READINGS, reading.when, replace(reading.setup, name=f"reading {reading.name}")))
    return found + list(_layouts(setup))


def _layouts(setup: Setup) -> Iterator[Check]:
    if not any(tile.stand_in and tile.copies for tile in setup.rules.tiles):
        return
    rules = setup.rules
    for part, name, changed in (
        (LAYOUTS, "other layouts", other_layouts(rules, 1)),
        (LAYOUTS, "furnished layouts", furnish(rules, 1)),
        (MORE_LAYOUTS, "further layouts", other_layouts(rules, 2)),
        (MORE_LAYOUTS, "further furnished layouts", other_layouts(rules, 3, furnished=True)),
    ):
        yield Check(part, f"on {name}", replace(setup, name=name, rules=changed), judged_roles(rules))


def funded(found: Sequence[Check], budget: Mapping[str, float]) -> list[tuple[Check, float]]:
    """The checks that the budget reaches, each with its games."""
    shares = [budget.get(check.part, 0) / sum(other.part == check.part for other in found) for check in found]
    return [(check, games) for check, games in zip(found, shares, strict=True) if games]


Outlook = Callable[[Estimate], object]  # what a finding says of a row; None where the row leaves it open


def by_verdict(row: Estimate) -> object:
    return None if row.verdict == UNDECIDED else row.verdict


def by_sign(row: Estimate) -> object:
    return row.sign or None


@dataclass(frozen=True)
class Robustness:
    ledger: Ledger
    checks: Sequence[Check]

    def repeats(self, row: Estimate) -> list[tuple[Check, Estimate]]:
        found = (
            (c, self.ledger.get(row.subject, row.measure, joined(c.setup.name, row.variant), row.at))
            for c in self.checks
        )
        return [(check, again) for check, again in found if again and again.deals]

    def failures(self, row: Estimate, outlook: Outlook = by_verdict) -> list[tuple[Check, Estimate]]:
        """The checks that clearly say otherwise."""
        if outlook(row) is None:
            return []
        return [(check, again) for check, again in self.repeats(row) if outlook(again) not in (None, outlook(row))]

    def caveat(self, rows: Mapping[str, Estimate], outlook: Outlook = by_verdict) -> str:
        """Where a finding on these named rows fails, is left open, and holds."""
        failed = [
            f"Does not hold {check.where}: there {name} is {_as_found(again)}."
            for name, row in rows.items()
            for check, again in self.failures(row, outlook)
        ]
        agreed: dict[str, list[bool]] = {}
        for row in (row for row in rows.values() if outlook(row) is not None):
            for check, again in self.repeats(row):
                agreed.setdefault(check.where, []).append(outlook(again) == outlook(row))
        failing = {check.where for row in rows.values() for check, _ in self.failures(row, outlook)}
        holds = [where for where, each in agreed.items() if all(each)]
        still_open = [where for where in agreed if where not in holds and where not in failing]
        sentences = [*failed[:3], *["There are more such cases in the tables."] * (len(failed) > 3)]
        sentences += [f"Holds {listed(holds)}."] * bool(holds)
        sentences += [f"Too few games to confirm it {listed(still_open, 'or')}."] * bool(still_open)
        return " ".join(sentences)


def _as_found(row: Estimate) -> str:
    if row.verdict and row.value is None:
        return row.verdict
    return f"{row.verdict}, at {said(row)}" if row.verdict else said(row, signed=True)
