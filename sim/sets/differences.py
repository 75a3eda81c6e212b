"""What differs between two rule sets, by their keys."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.model import RuleSet
from sim.sets.keys import things


class Difference(NamedTuple):
    key: str
    first: object
    second: object


def only_in(rules: RuleSet, other: RuleSet) -> list[str]:
    """The things, as `role.miller`, that the other rules lack."""
    theirs = things(other)
    return [name for name in things(rules) if name not in theirs and not name.startswith("group.")]


def differences(first: RuleSet, second: RuleSet) -> Iterator[Difference]:
    """The keys with other values, of the things that both have."""
    others = things(second)
    same_tiles = {f"tile.{tile.id}" for tile in set(first.tiles) & set(second.tiles)}  # slow to put into words
    for name, thing in things(first).items():
        if name not in others or name in same_tiles:
            continue
        theirs = {key.field: key for key in others[name]()}
        pairs = [(key, theirs[key.field]) for key in thing() if key.field in theirs]
        changed = [(one, other) for one, other in pairs if one.read() != other.read()]
        plain = [(one, other) for one, other in changed if "alias" not in (one.rank, other.rank)]
        partly = [(one, other) for one, other in changed if one.rank != other.rank]  # as stages that were alike
        for one, other in [*plain, *partly]:
            yield Difference(f"{name}.{one.field}".lstrip("."), one.read(), other.read())
