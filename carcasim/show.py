"""`carcasim show`: what there is to choose from."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import tomlkit

from carcasim.console import listing, paragraph, say, table
from carcasim.read_back import read_back
from sim.errors import InputError, unknown
from sim.limits import MAX_PLAYERS, MIN_PLAYERS
from sim.model import RuleSet
from sim.sets import BUILT_IN, load_box, load_rules
from sim.sets.keys import Key
from sim.sets.problems import Problems
from sim.sets.settings import all_keys
from sim.sets.sources import read_sources, set_names
from sim.sets.values import as_list, as_tables
from sim.sets.writing import toml_value

TOPICS = ("sets", "tiles", "rules", "precedents", "strategies", "experiments")


def show(
    what: str,
    given: Mapping[str, Any],
    out: Path | None,
    paper: str | None = None,
    experiment: str = "",
    *,
    to_cut: bool = True,
) -> None:
    given = _as_in(experiment, given) if experiment else given
    if paper and what.strip().lower() != "tiles":
        raise InputError("only tiles can be printed: carcasim show tiles --print")
    match what.strip().lower():
        case "sets":
            _sets(given)
        case "tiles":
            _tiles(given, out, paper, to_cut=to_cut and bool(paper))
        case "rules":
            _rules(given)
        case "precedents":
            _precedents(given)
        case "strategies":
            _strategies()
        case "experiments":
            _experiments()
        case _:
            raise InputError(unknown("thing to show", what, TOPICS))


def _as_in(file: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The sets and rules of an experiment, with the flags on top."""
    from analysis.request import Request, draft

    experiment = draft(Request(file, given)).experiment
    found = {**given, "sets": experiment.anchored(experiment.sets), "rules": experiment.rules}
    return found | ({"team": True} if experiment.team else {})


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
    sources = read_sources(set_names([str(name) for name in as_list(given["sets"])]), Path(), Problems())
    rules = _load(given, (), team=any(source.is_for_teams for source in sources))
    for source in sources:
        read_back(source, rules)


def _tiles(given: Mapping[str, Any], out: Path | None, paper: str | None, *, to_cut: bool) -> None:
    rules = _load(given, ("base", "millers-beekeepers"), load_box)
    from reports import cutouts, sheet

    path = out or Path("tiles-to-print.pdf" if paper else "tiles.png")
    try:
        say(f"Wrote {(cutouts.write if to_cut else sheet.write)(rules, path, paper or 'A4')}")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Choose another file with --out") from None
    if not to_cut and (note := sheet.font_note(rules, path)):
        say(note, error=True)


def _rules(given: Mapping[str, Any]) -> None:
    """Lines that can be pasted under [rules]: every key of the sets named, or else an overview of all the sets."""
    overview = "sets" not in given
    rules = load_rules(BUILT_IN, team=True, settings=given.get("rules")) if overview else _load(given, ())
    say("# A key after # reaches values that other keys reach too.")
    if overview:
        say("# With --sets, every key is listed: also each tile's face, and the words that a role or rule leaves out.")
    block = ""
    for thing, key in all_keys(rules):
        if overview and not _is_in_overview(thing, key):
            continue
        if block != (block := "tile" if overview and thing.startswith("tile.") else f"{thing}."):
            say()
        name = tomlkit.key([*filter(None, thing.split(".", 1)), key.field]).as_string()  # an id may hold dots
        say(f"{'# ' * (key.rank == 'alias')}{name} = {toml_value(key.read())}")


def _is_in_overview(thing: str, key: Key) -> bool:
    kind = thing.partition(".")[0]
    if key.rank == "main" or kind not in ("tile", "role", "rule"):
        return True
    if key.rank == "alias" or kind == "tile":
        return key.field in ("points", "end_points", "rates", "end_only")
    return key.read() not in (0, "", (), "none") and key.field.rpartition("_")[2] not in ("whose", "every")


def _precedents(given: Mapping[str, Any]) -> None:
    from reports.precedents import listing as tables

    for heading, caption, headings, rows in tables(as_tables(given.get("players", f"{MIN_PLAYERS}-{MAX_PLAYERS}"))):
        paragraph(f"{heading} {caption}")
        table(headings, rows)
        say()
    paragraph('To hold an element against one of these, name it in the experiment: [aims] miller = "monk"')


def _strategies() -> None:
    from strategies import roster

    own = [("FILE.toml", "Weights, as `carcasim train` writes them."), ("FILE.py:NAME", "Your own strategy.")]
    listing([*roster.describe().items(), *own])


def _experiments() -> None:
    from analysis.request import shipped
    from analysis.studies.registry import STUDIES, study_named

    described = [(name, path.read_text("utf-8").partition("\n")[0].lstrip("# ")) for name, path in shipped().items()]
    listing([*((name, study_named(name).question) for name in STUDIES), *described])
