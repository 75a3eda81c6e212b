"""The sets that come with the product."""

from functools import cache
from pathlib import Path

from sim.sets.problems import Problems
from sim.sets.source import Source
from sim.sets.toml_file import read_toml_set

DATA = Path(__file__).parent / "data"
BUILT_IN = ("base", "river", "inns-and-cathedrals", "abbot", "millers-beekeepers")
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


def describe_sets() -> dict[str, str]:
    """A sentence on each built-in set."""
    return {name: built_in(name).description for name in BUILT_IN}
