"""The one list of checks on a finding: other players, other readings of the rules, other layouts of the stand-ins."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from analysis.search import variants
from analysis.search.gauge import Setup
from analysis.spec.plan import Lab
from analysis.spec.questions import written
from sim.model import RuleSet
from sim.sets import settings_of
from sim.sets.layouts import furnish, other_layouts

Kind = Literal["skill", "reading", "layout", "refit"]
FURTHER = "further "  # begins the names of the layouts that only long runs try


@dataclass(frozen=True)
class Check:
    """A setup whose name is the `variant` of its estimates."""

    setup: Setup
    kind: Kind
    about: str  # the player, the rule key, the layout or the number of the re-fit

    @property
    def name(self) -> str:
        return self.setup.name


def checks(lab: Lab, setup: Setup) -> list[Check]:
    """All that these rules call for, for a study to choose from. One that is asked for as a variant is left to that."""
    asked = variants.names(lab.experiment)
    found = [second_skill(lab, setup), *_readings(setup), *_layouts(setup)]
    return [check for check in found if check.name not in asked]


def second_skill(lab: Lab, setup: Setup) -> Check:
    name = "expert" if all(player.name == "casual" for player in lab.players) else "casual"
    return Check(setup.played_by(name, lab.player(name, setup.seats)), "skill", name)


def refits(setups: list[Setup]) -> list[Check]:
    return [Check(setup, "refit", str(number)) for number, setup in enumerate(setups, 1)]


def rulings(rules: RuleSet) -> list[str]:
    """The keys with another reading that these rules could feel."""
    measures = {task.measure for task in rules.tasks}
    effects = {action.effect for action in rules.actions if action.enabled}
    occupied = any(task.measure == "occupied" and task.of == t.id for task in rules.tasks for t in rules.terrains)
    felt = {
        "farm_counts_unfinished": "bordered" in measures,
        "ring_needs_no_ends": "rings" in measures,
        "pooled_majority": True,
        "allow_debt": bool(effects),
        "claim_replaces_meeple": "claim" in effects,
        "change_is_chosen": "change-task" in effects and not (rules.team and rules.team.one_deck),
        "occupy_by_majority": occupied,
        "occupy_finished": occupied,
    }
    of_roles = [f"role.{role.id}.inner_pays_once" for role in rules.roles if len(role.stages) > 1]
    return of_roles + [f"team.{ruling}" for ruling, matters in felt.items() if matters and rules.team]


def _readings(setup: Setup) -> Iterator[Check]:
    values = settings_of(setup.rules)
    for key in rulings(setup.rules):
        flipped = {key: not values[key]}
        yield Check(setup.changed(written(flipped), flipped), "reading", key)


def _layouts(setup: Setup) -> Iterator[Check]:
    """Other layouts move the markings to other shapes. Furnished ones keep the shapes, and add the base game's."""
    rules = setup.rules
    if not any(tile.stand_in and tile.copies for tile in rules.tiles):
        return
    for name, changed in (
        ("other layouts", other_layouts(rules, 1)),
        ("furnished layouts", furnish(rules, 1)),
        (f"{FURTHER}layouts", other_layouts(rules, 2)),
        (f"{FURTHER}furnished layouts", furnish(rules, 2)),
    ):
        yield Check(replace(setup, name=name, rules=changed), "layout", name)


def of_teams(lab: Lab, setup: Setup) -> list[Check]:
    """Those that bear on tasks and actions."""
    return [check for check in checks(lab, setup) if not check.about.startswith(("role.", FURTHER))]
