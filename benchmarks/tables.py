"""Tables to fit the players on and to judge them at: a few usual ones, and any number of generated ones."""

import math
import random
from pathlib import Path
from typing import NamedTuple

from sim.model import RuleSet
from sim.sets import load_rules, settings_of

EXAMPLES = Path(__file__).parents[1] / "examples"
SETS = {"river": 0.3, "inns-and-cathedrals": 0.4, "abbot": 0.25, "millers-beekeepers": 0.5}  # and the chance of each
SETS |= {str(EXAMPLES / f"{name}.toml"): 0.15 for name in ("herald", "forest", "well")}
RULED = (
    "traders-and-builders", "king-and-robber", "watchtowers", "cult",
    "german-monasteries", "phantom", "river-2", "besiegers",
)  # fmt: skip
MOVING = ("princess-and-dragon", "abbey-and-mayor", "tower", "mage-and-witch", "gold-mines", "flying-machines")
SEATS = (2, 2, 2, 3, 3, 4, 4, 4, 5, 6)
BIG_BOX = ("base", "river", "inns-and-cathedrals", "millers-beekeepers")
LEAST_FACTOR, MOST_FACTOR = 0.5, 3.0


class Table(NamedTuple):
    sets: tuple[str, ...]
    seats: int
    settings: tuple[tuple[str, int | str], ...] = ()

    def rules(self) -> RuleSet:
        return load_rules(self.sets, settings=dict(self.settings))

    def __str__(self) -> str:
        rules = "".join(f" --rule {key}={value}" for key, value in self.settings)
        names = (f"examples/{Path(name).name}" if name.endswith(".toml") else name for name in self.sets)
        return f"--sets {','.join(names)} --players {self.seats}{rules}"


USUAL = {
    "base, 2": Table(("base",), 2),
    "base, 4": Table(("base",), 4),
    "millers, 2": Table(("base", "millers-beekeepers"), 2),
    "big box, 4": Table(BIG_BOX, 4),
    "bees kept by meeples, 2": Table(("base", "millers-beekeepers"), 2, (("role.beekeeper.figure", "meeple"),)),
}


def generated(dice: random.Random) -> Table:
    """2 to 6 seats, any mix of sets and examples, rates from half to three times, and 4 to 9 meeples."""
    sets = ("base", *(name for name, chance in SETS.items() if dice.random() < chance))
    rules, settings = load_rules(sets), dict[str, int | str]()
    usual, changed = settings_of(rules), dice.choice((0.0, 0.25, 0.5, 1.0))
    for part in (*(f"terrain.{one.id}" for one in rules.terrains), *(f"role.{one.id}" for one in rules.roles)):
        factor = math.exp(dice.uniform(math.log(LEAST_FACTOR), math.log(MOST_FACTOR)))
        for key in (f"{part}.points", f"{part}.end_points") if dice.random() < changed else ():
            if isinstance(rate := usual.get(key), int) and rate and max(1, round(rate * factor)) != rate:
                settings[key] = max(1, round(rate * factor))
    if dice.random() < 0.6:
        settings["figure.meeple.count"] = dice.randint(4, 9)
    if "millers-beekeepers" in sets and dice.random() < 0.2:
        settings["role.beekeeper.figure"] = "meeple"
    return Table(sets, dice.choice(SEATS), tuple(settings.items()))
