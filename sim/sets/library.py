"""The sets that come with the product."""

from functools import cache
from pathlib import Path

from sim.sets.problems import Problems
from sim.sets.source import Source
from sim.sets.toml_file import read_toml_set

DATA = Path(__file__).parent / "data"
RESERVED = ("base", "river", "inns-and-cathedrals", "abbot", "millers-beekeepers")  # a file takes any other's name
BUILT_IN = (
    *RESERVED, "traders-and-builders", "king-and-robber", "watchtowers", "cult", "german-monasteries", "phantom",
    "river-2", "besiegers", "princess-and-dragon", "gold-mines", "mage-and-witch", "abbey-and-mayor", "tower",
    "flying-machines",
)  # fmt: skip
OFFICIAL = tuple(name for name in BUILT_IN if name != "millers-beekeepers")  # that one is by a fan
SHEDS = ("farmhouse", "cowshed", "pigsty", "donkey-stable")
SHEDS_UNKNOWN = tuple(name for name in OFFICIAL if name not in ("base", "river", "inns-and-cathedrals"))
COMMON = "common"  # terrains, markings, the meeple and the monk: part of every game
TEAM = "team"  # tasks and actions: part of every team game


@cache
def built_in(name: str) -> Source:
    problems = Problems()
    source = read_toml_set(DATA / f"{name}.toml", problems)
    problems.report()
    source.built_in = True
    source.id = "base" if name == COMMON else name
    return source


def built_in_rules() -> set[str]:
    return {entry.id for name in BUILT_IN for entry in built_in(name).of("rule")}


def describe_sets() -> dict[str, str]:
    """A sentence on each built-in set."""
    return {name: built_in(name).description for name in BUILT_IN}
