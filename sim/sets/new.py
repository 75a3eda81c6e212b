"""Writes the files that a designer starts from: an expansion, its tile sheet and an experiment."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import Template

from sim.errors import InputError
from sim.model import Tile
from sim.sets.deck import make_tiles
from sim.sets.library import DATA, RESERVED, TEAM, built_in
from sim.sets.parts import Parts
from sim.sets.problems import Problems
from sim.sets.source import FORMAT_VERSION, Source
from sim.sets.sources import read_sources, set_names
from sim.sets.values import as_key, as_text, spelt_as
from sim.sets.writing import tile_sheet, toml_table, toml_value

MAX_STEM = 40

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


@dataclass(frozen=True)
class Created:
    files: list[Path]
    advice: str  # what to do next


def create(name: str, *, source: str | None = None, folder: Path = Path()) -> Created:
    """Write a working example, or a copy of the set `source`. No file that exists is touched."""
    title = re.sub(r"\.toml$", "", as_text(name), flags=re.IGNORECASE)
    stem = _file_stem(title)
    expansion, sheet, experiment = f"{stem}.toml", f"{stem}-tiles.csv", f"{stem}-experiment.toml"
    words = {"name": toml_value(title), "expansion": expansion, "sheet": sheet, "experiment": experiment}
    if source is None:
        sets, study = ["base", expansion], "tiles"
        texts = {expansion: _filled("expansion.toml", words), sheet: _filled("tiles.csv", words)}
    else:
        original, tiles, rows = _read(source, folder)
        on_land = any(tile.pile == "land" and spelt_as(original.start, [tile.id]) for tile in tiles)
        sets, study = [expansion] if on_land else ["base", expansion], "tasks" if original.id == TEAM else "tiles"
        texts = {expansion: _copy(original, words, bool(tiles))} | ({sheet: rows} if tiles else {})
    examples = _filled("changes.toml" if source is None else "changes-to-a-copy.toml", words)
    texts[experiment] = _filled("experiment.toml", words | {"sets": toml_value(sets), "study": study}) + examples
    files = _write_all({folder / file: text for file, text in texts.items()})
    advice = (
        f"Edit {' and '.join(list(texts)[:-1])}, then\n"
        f"  check the tiles:  carcasim show tiles --sets {','.join(sets)}\n"
        f"  measure them:     carcasim run {experiment}"
    )
    return Created(files, advice)


def _file_stem(title: str) -> str:
    """Letters and digits of any alphabet, so that a name is never a path, an option or a device."""
    stem = re.sub(r"\W+", "-", title)[:MAX_STEM].strip("-") or "expansion"
    if not title:
        raise InputError("give the expansion a name, as in: carcasim new orchards")
    return f"my-{stem}" if _WINDOWS_DEVICES.fullmatch(stem) or spelt_as(stem, (*RESERVED, TEAM)) else stem


def _filled(template: str, words: dict[str, str]) -> str:
    return Template((DATA / "templates" / f"{template}.txt").read_text(encoding="utf-8")).substitute(words)


def _read(name: str, folder: Path) -> tuple[Source, list[Tile], str]:
    """A set, its tiles, river tiles included, and their sheet."""
    if as_key(name) == TEAM:
        return built_in(TEAM), [], ""
    problems = Problems()
    sources = read_sources(set_names([name]), folder, problems)
    painter = Parts(sources, True, problems).painter()
    tiles = list(make_tiles(sources, painter, problems))
    problems.report()
    return sources[0], tiles, tile_sheet(tiles, painter)


def _copy(original: Source, words: dict[str, str], has_tiles: bool) -> str:
    top: dict[str, object] = {
        "players": original.players,
        "start": original.start,
        "tile_sheet": words["sheet"] if has_tiles else "",
    }
    top["hand"] = original.hand * (original.hand > 1)
    lines = [f"version = {FORMAT_VERSION}", f"name = {words['name']}"]
    lines += [f"{key} = {toml_value(value)}" for key, value in top.items() if value]
    entries = [entry for entry in (original.team, *original.entries) if entry and entry.kind != "tile"]
    entries += original.changed_tiles
    heading = _filled("copy.toml", words | {"original": toml_value(original.name or original.id)})
    help_on_tiles = _filled("columns.toml", words) if has_tiles else ""
    return "\n".join([heading + help_on_tiles + "\n".join(lines) + "\n", *map(toml_table, entries)])


def _write_all(texts: dict[Path, str]) -> list[Path]:
    written: list[Path] = []
    try:
        for path, text in texts.items():
            # With a byte-order mark, Excel opens a sheet as UTF-8.
            with path.open("x", encoding="utf-8-sig" if path.suffix == ".csv" else "utf-8") as file:
                written.append(path)
                file.write(text)
    except OSError as error:
        for own in written:
            own.unlink()
        if isinstance(error, FileExistsError):
            raise InputError(f"{path} exists already: choose another name, or move it away") from None
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    return written
