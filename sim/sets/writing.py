"""Writes a set out again: its tiles as a sheet, each in the fewest words that give it back, and the rest as TOML."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel

from sim.errors import InputError
from sim.model import Segment, Tile
from sim.sets.geometry import HALVES, SIDES, label
from sim.sets.phrases import CORNERS, INNER
from sim.sets.rows import FORMULA_SIGNS
from sim.sets.source import COMPASS, Entry
from sim.sets.tiles import FIELD, Face, Painter

COLUMNS = ("id", "name", "copies", "like", *COMPASS, "segments", "markings", "group", "stand_in", "last", "notes")

_SPOKEN = dict(zip(SIDES + CORNERS, (*COMPASS, "north-east", "south-east", "south-west", "north-west"), strict=True))


def tile_sheet(tiles: Sequence[Tile], painter: Painter) -> str:
    text = io.StringIO()
    further = [key for key in ("order", "after", "held", "in_hole") if any(tile.differs_in(key) for tile in tiles)]
    writer = csv.DictWriter(text, (*COLUMNS[:-1], *further, COLUMNS[-1]), lineterminator="\n")
    writer.writeheader()
    for tile in tiles:
        flags = {"stand_in": "yes" if tile.stand_in else "no", "last": "yes" if tile.last else ""}
        row = {"id": tile.id, "name": tile.name, "copies": str(tile.copies), "group": tile.group} | flags
        cells = {
            "order": tile.order,
            "after": ", ".join(tile.after),
            "held": tile.held,
            "in_hole": "yes" * tile.in_hole,
        }
        row |= {key: str(cells[key]) for key in further}
        row |= describe_face(Face(tile.segments, tile.markings), painter)
        writer.writerow({key: f"'{cell}" if cell.startswith(FORMULA_SIGNS) else cell for key, cell in row.items()})
    return text.getvalue()


def describe_face(face: Face, painter: Painter) -> dict[str, str]:
    """The cells of a sheet that give this face: its four sides, its markings, and segments only where needed."""
    sides = [next((s.terrain for s in face.segments if side in s.sides), FIELD) for side in range(len(SIDES))]
    markings = ", ".join(_marking_phrases(face, painter))
    for segments in _segment_choices(face, painter):
        try:
            if painter.face(sides, segments, markings) == face:
                return {**dict(zip(COMPASS, sides, strict=True)), "segments": segments, "markings": markings}
        except InputError:
            continue
    raise InputError(f"a tile with {', '.join(map(label, face.segments))} cannot be written in words")


def _segment_choices(face: Face, painter: Painter) -> Iterator[str]:
    """Ever fuller descriptions, down to one that leaves nothing to be worked out."""
    solid = [segment for segment in face.segments if segment.terrain != FIELD]
    areas = [segment for segment in solid if painter.terrains[segment.terrain].form == "area"]
    phrases = [label(segment) + (" on a bridge" if segment.bridge else "") for segment in solid]
    inner = [label(s) for s in face.segments if s.terrain == FIELD and not s.halves]
    yield ", ".join(inner)
    yield ", ".join([*map(label, areas), *inner])
    yield ", ".join(phrases + inner)
    ends = [*(label(segment) for segment in solid if segment in areas or len(segment.sides) > 1), *face.markings]
    dead_ends = [phrase for phrase, s in zip(phrases, solid, strict=True) if s not in areas and len(s.sides) == 1]
    for end in ends if dead_ends else ():
        yield ", ".join([f"{phrase} to {end}" if phrase in dead_ends else phrase for phrase in phrases] + inner)
    fields = [segment for segment in face.segments if segment.terrain == FIELD]
    yield ", ".join(phrases + [label(field) for field in fields])
    bordered = [" and ".join(label(face.segments[index]) for index in field.borders) or "nothing" for field in fields]
    told = (f"{label(f)} borders {names}{' on a bridge' * f.bridge}" for f, names in zip(fields, bordered, strict=True))
    yield ", ".join([*phrases, *told])


def _marking_phrases(face: Face, painter: Painter) -> Iterator[str]:
    for marking in face.markings:
        yield f"{marking} on the tile" if painter.markings[marking].on else marking
    blank = Face(tuple(segment.model_copy(update={"markings": ()}) for segment in face.segments))
    for index, segment in enumerate(face.segments):
        for marking, copies in Counter(segment.markings).items():
            name = marking if copies == 1 else f"{copies} {marking}"
            attempts = (f"{name}{place}" for place in _places(segment, painter))
            yield next((phrase for phrase in attempts if _lands_on(index, phrase, blank, painter)), name)


def _places(segment: Segment, painter: Painter) -> Iterator[str]:
    word = "on" if painter.terrains[segment.terrain].form == "line" else "in"
    yield ""
    yield f" {word} the {segment.terrain}"
    whole = [SIDES[side] for side in range(len(SIDES)) if {2 * side, 2 * side + 1} <= set(segment.halves)]
    beside = [
        SIDES[side] for side in range(len(SIDES)) if {(2 * side - 1) % 8, (2 * side + 2) % 8} <= set(segment.halves)
    ]
    directions = [*(SIDES[side] for side in segment.sides), *whole, *beside, *CORNERS, *HALVES, INNER]
    for direction in directions:
        yield f" {word} the {_SPOKEN.get(direction, direction)} {segment.terrain}"


def _lands_on(index: int, phrase: str, blank: Face, painter: Painter) -> bool:
    try:
        return bool(painter.marked(blank, phrase).segments[index].markings)
    except InputError:
        return False


def toml_table(entry: Entry) -> str:
    """One thing's table, with the stages and the end of a role as tables of their own."""
    path = f"{entry.kind}.{toml_key(entry.id)}" if entry.id else entry.kind
    plain = {key: value for key, value in entry.values.items() if key not in ("stages", "end")}
    tables = [_table(f"[{path}]", plain)]
    tables += [_table(f"[[{path}.stages]]", _given(stage)) for stage in entry.values.get("stages", ())]
    if "end" in entry.values:
        tables.append(_table(f"[{path}.end]", _given(entry.values["end"])))
    return "\n".join(tables)


def _given(count: BaseModel) -> dict[str, object]:
    values = {key: value for key, value in count if key in count.model_fields_set}
    return {key: values[key] for key in sorted(values, key=lambda key: key != "when")}


def _table(header: str, values: Mapping[str, object]) -> str:
    return "".join([f"{header}\n", *(f"{k} = {toml_value(v)}\n" for k, v in values.items() if v is not None)])


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: object) -> str:
    """JSON's strings, numbers and truth values are TOML's too."""
    if isinstance(value, BaseModel):
        return "{ " + ", ".join(f"{k} = {toml_value(v)}" for k, v in _given(value).items() if v is not None) + " }"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)
