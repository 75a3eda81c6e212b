"""`carcasim show`: what there is to choose from."""

from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import tomlkit

from carcasim.console import listing, say
from sim.errors import InputError, unknown
from sim.model import RuleSet, Tile
from sim.sets import BUILT_IN, load_box, load_rules
from sim.sets.entries import keys_of
from sim.sets.settings import all_keys
from sim.sets.values import as_list
from sim.sets.writing import toml_value

TOPICS = ("sets", "tiles", "rules", "strategies", "experiments")
_OTHER_TILE_KEYS = ", ".join(key for key in keys_of(Tile) if key != "copies")


def show(what: str, given: Mapping[str, Any], out: Path | None, paper: str | None = None) -> None:
    if paper and what.strip().lower() != "tiles":
        raise InputError("only tiles can be printed: carcasim show tiles --print")
    match what.strip().lower():
        case "sets":
            _sets(given)
        case "tiles":
            _tiles(given, out, paper)
        case "rules":
            _rules(given)
        case "strategies":
            _strategies()
        case "experiments":
            _experiments()
        case _:
            raise InputError(unknown("thing to show", what, TOPICS))


def _load(
    given: Mapping[str, Any], sets: tuple[str, ...], load: Callable[..., RuleSet] = load_rules, *, team: bool = False
) -> RuleSet:
    names = [str(name) for name in as_list(given.get("sets", sets))]
    rules = load(names, team=team or "team" in given, settings=given.get("rules"))
    for note in rules.notes:
        say(note, error=True)
    return rules


def _sets(given: Mapping[str, Any]) -> None:
    from sim.sets import describe_sets

    if "sets" not in given:
        listing(list(describe_sets().items()))
        say("Your own .toml or JCloisterZone .xml files go beside them: --sets base,mine.toml")
        return
    rules = _load(given, ())
    for name in dict.fromkeys(tile.set for tile in rules.tiles):
        tiles = [tile for tile in rules.tiles if tile.set == name]
        roles = ", ".join(role.id for role in rules.roles if role.set == name)
        copies = sum(tile.copies for tile in tiles)
        say(f"{name}: {copies} tiles of {len(tiles)} kinds" + (f"; roles: {roles}" if roles else ""))


def _tiles(given: Mapping[str, Any], out: Path | None, paper: str | None) -> None:
    rules = _load(given, ("base", "millers-beekeepers"), load_box)
    from reports import cutouts, sheet

    path = out or Path("tiles-to-print.pdf" if paper else "tiles.png")
    try:
        say(f"Wrote {cutouts.write(rules, path, paper) if paper else sheet.write(rules, path)}")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Choose another file with --out") from None


def _rules(given: Mapping[str, Any]) -> None:
    """Lines that can be pasted under [rules]. With no sets named, all sets, but of a tile only its copies."""
    overview = "sets" not in given
    rules = _load(given, tuple(BUILT_IN), team=overview)
    lines = ["# A key after # reaches values that other keys reach too."]
    for thing, keys in groupby(all_keys(rules), key=lambda pair: pair[0]):
        brief = overview and thing.startswith("tile.")
        if not (brief and lines[-1].startswith("tile.")):
            lines += ["", *([f"# A tile also takes {_OTHER_TILE_KEYS}: --sets lists them."] if brief else [])]
        for _, key in keys:
            if not brief or key.rank == "main":
                name = tomlkit.key([*filter(None, thing.split(".", 1)), key.field]).as_string()  # an id may hold dots
                lines.append(f"{'# ' * (key.rank == 'alias')}{name} = {toml_value(key.read())}")
    for line in lines:
        say(line)


def _strategies() -> None:
    from strategies import roster

    own = [("FILE.toml", "Weights, as `carcasim train` writes them."), ("FILE.py:NAME", "Your own strategy.")]
    listing([*roster.describe().items(), *own])


def _experiments() -> None:
    from analysis.request import shipped
    from analysis.studies.registry import STUDIES, study_named

    described = [(name, path.read_text("utf-8").partition("\n")[0].lstrip("# ")) for name, path in shipped().items()]
    listing([*((name, study_named(name).question) for name in STUDIES), *described])
