"""Small set files for the tests."""

from pathlib import Path

import pytest

from sim.errors import InputError
from sim.sets import load_rules
from sim.sets.geometry import label

EXAMPLES = Path(__file__).parents[3] / "examples"


def load(folder, text, *, name="mine.toml", others=("base",), **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_rules([*others, name], folder=folder, **options)


def refusal(folder, text, **options):
    with pytest.raises(InputError) as caught:
        load(folder, text, **options)
    return str(caught.value)


def by_id(things, wanted):
    return next(thing for thing in things if thing.id == wanted)


def picture(tile):
    """Each segment as `field ENE WNW > city N + garden`, then the tile's own markings."""
    return [
        " + ".join([" > ".join([label(s), *(label(tile.segments[area]) for area in s.borders)]), *s.markings])
        for s in tile.segments
    ] + list(tile.markings)


def content(rules):
    """All that decides a game, whatever the files are called."""
    kinds = ("terrains", "markings", "tiles", "figures", "roles", "rules", "tokens", "tasks", "actions")
    kinds += ("pieces", "bags")
    parts = [[part.model_dump(exclude={"set"}) for part in getattr(rules, kind)] for kind in kinds]
    return parts, rules.start, rules.set_aside, rules.team, rules.hand
