"""The contact sheet: every tile of a rule set with its name, count and contents, to hold against the cardboard."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from markupsafe import Markup

from reports import letters, notes, pages
from reports.art.shapes import TILE, Shape, box, svg
from reports.art.tiles import FOLDED_CORNER, Artist, artist_for
from reports.canvas import MUTED, SMALL, Canvas, measure, wrap
from reports.paper import bound, size_of
from reports.text import listed, one_line
from sim.errors import InputError
from sim.model import RuleSet, Segment, Tile

SUFFIXES = (".png", ".pdf", ".svg", ".html")
SIDES = "NESW"
ACROSS = 7
CELL = 150
GAP = 26  # between the pictures
EDGE = 20
SAMPLE = 26
PAGE_EDGE, PAGE_ACROSS = 30, 5
PNG_PIXELS = 24e6  # a large set is drawn smaller, to stay near this


@dataclass(frozen=True)
class Entry:
    heading: str
    lines: list[str]
    picture: list[Shape]


def write(rules: RuleSet, path: Path, paper: str = "A4") -> Path:
    """Draw the sheet in the format that the path's suffix names."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"cannot draw the tiles as {path.name!r}: end the name with one of {', '.join(SUFFIXES)}")
    if suffix == ".html":
        return pages.save(path, page(rules))
    if suffix == ".pdf":
        return pages.save(path, bound(_pages(rules, *size_of(paper))))
    canvas = draw(rules)
    zoom = min(1.6, (PNG_PIXELS / (canvas.width * canvas.y)) ** 0.5)
    return pages.save(path, canvas.save(suffix[1:], zoom))


def font_note(rules: RuleSet, path: Path) -> str:
    """Which ids and names the file cannot show; empty if it shows all."""
    parts = (*rules.terrains, *rules.markings, *rules.tiles, *rules.figures, *rules.tokens, *rules.pieces)
    names = dict.fromkeys(one_line(name) for part in parts for name in (part.id, part.name, part.set))
    lacking = [name for name in names if letters.legible(name, bold=True) != name]
    if not lacking or path.suffix.lower() in (".html", ".svg"):
        return ""
    return (
        f"The font of {path.name} lacks letters of {listed(lacking, most=5)}, and has {letters.STAND_IN} in their "
        "place. --out tiles.html shows them all."
    )


def page(rules: RuleSet) -> str:
    artist = artist_for(rules)
    return pages.render(
        "sheet.html",
        title=_title(rules),
        lead=_lead(rules),
        stand_ins=notes.stand_ins(rules),
        key=_key(rules, artist),
        groups=_groups(rules, artist),
        credit=notes.credit(rules),
        svg=lambda shapes: Markup(svg(shapes)),
    )


def draw(rules: RuleSet) -> Canvas:
    canvas = Canvas(ACROSS * CELL + EDGE, margin=EDGE)
    for block in _blocks(rules, ACROSS):
        block(canvas)
    canvas.y += EDGE
    return canvas


def _pages(rules: RuleSet, width: float, height: float) -> list[Canvas]:
    """A block is first drawn on a spare canvas, to see whether the page has room for it."""
    drawn = [Canvas(width, margin=PAGE_EDGE)]
    for block in _blocks(rules, PAGE_ACROSS):
        block(spare := Canvas(width, margin=PAGE_EDGE))
        if drawn[-1].y > PAGE_EDGE and drawn[-1].y + spare.y > height:
            drawn.append(Canvas(width, margin=PAGE_EDGE))
        block(drawn[-1])
    for canvas in drawn:
        canvas.y = height
    return drawn


def _blocks(rules: RuleSet, across: int) -> Iterator[Callable[[Canvas], None]]:
    """What no page break may part."""
    artist = artist_for(rules)
    yield partial(_draw_head, rules, artist)
    for heading, entries in _groups(rules, artist).items():
        for first in range(0, len(entries), across):
            yield partial(_draw_row, heading * (first == 0), entries[first : first + across], across)
    yield lambda canvas: canvas.paragraph(notes.credit(rules), size=SMALL, colour=MUTED)


def _draw_head(rules: RuleSet, artist: Artist, canvas: Canvas) -> None:
    canvas.paragraph(_title(rules), size=22, bold=True)
    canvas.paragraph(f"{_lead(rules)} {notes.stand_ins(rules)}", colour=MUTED)
    _draw_key(canvas, _key(rules, artist))


def _draw_row(heading: str, row: list[Entry], across: int, canvas: Canvas) -> None:
    if heading:
        canvas.y += 10
        canvas.paragraph(heading, size=16, bold=True)
    cell = min(CELL, (canvas.width - 2 * canvas.margin + GAP) / across)
    canvas.y += 14 + max(_draw_entry(canvas, entry, canvas.margin + n * cell, cell) for n, entry in enumerate(row))


def _draw_key(canvas: Canvas, key: list[tuple[str, list[Shape]]]) -> None:
    x = canvas.margin
    canvas.y += 6
    for name, shapes in key:
        label = wrap(name, 260, most=1)[0]
        width = SAMPLE + 6 + measure(label)
        if x + width > canvas.width - canvas.margin:
            x, canvas.y = canvas.margin, canvas.y + SAMPLE + 6
        canvas.paint([shape.placed((x, canvas.y), SAMPLE / TILE) for shape in shapes])
        canvas.text(x + SAMPLE + 6, canvas.y + SAMPLE / 2, label)
        x += width + 18
    canvas.y += SAMPLE + 6


def _draw_entry(canvas: Canvas, entry: Entry, x: float, cell: float) -> float:
    """Returns its height."""
    canvas.paint([shape.placed((x, canvas.y), (cell - GAP) / TILE) for shape in entry.picture])
    height = cell - GAP + 4.0
    height += canvas.block(x, canvas.y + height, wrap(entry.heading, cell - 8, SMALL, bold=True), size=SMALL, bold=True)
    lines = [line for piece in entry.lines for line in wrap(piece, cell - 10, 10.5)]
    return height + canvas.block(x, canvas.y + height, lines, size=10.5, colour=MUTED)


def _title(rules: RuleSet) -> str:
    sets = dict.fromkeys(tile.set for tile in rules.tiles if tile.set)
    return f"The tiles of {listed(dict(rules.titles).get(name, name) for name in sets or rules.sets)}"


def _lead(rules: RuleSet) -> str:
    return (
        f"{_count(rules.tiles)}. North is up. N, E, S and W name the sides that a piece reaches;"
        " a dark block is a junction, where every road ends."
    )


def _count(tiles: tuple[Tile, ...]) -> str:
    copies = sum(tile.copies for tile in tiles)
    return f"{copies} tile{'s' * (copies != 1)} of {len(tiles)} kind{'s' * (len(tiles) != 1)}"


def _groups(rules: RuleSet, artist: Artist) -> dict[str, list[Entry]]:
    groups = {}
    for name in dict.fromkeys(tile.set for tile in rules.tiles):
        tiles = tuple(tile for tile in rules.tiles if tile.set == name)
        groups[f"{name or 'Other tiles'}: {_count(tiles)}"] = [
            Entry(_heading(tile), _contents(rules, tile), artist.picture(tile.id)) for tile in tiles
        ]
    return groups


def _heading(tile: Tile) -> str:
    return f"{tile.id} " + ", ".join(
        [f"×{tile.copies}"] * bool(tile.copies or not tile.held) + [f"×{tile.held} each"] * bool(tile.held)
    )


def _contents(rules: RuleSet, tile: Tile) -> list[str]:
    names = {marking.id: marking.name or marking.id for marking in rules.markings}
    terrains = {terrain.id: terrain for terrain in rules.terrains}
    fields = [segment for segment in tile.segments if terrains[segment.terrain].form == "field"]
    words = [tile.name] if tile.name and tile.name != tile.id else []
    pieces = [segment for segment in tile.segments if segment not in fields]
    words += [_piece(terrains[segment.terrain].name or segment.terrain, segment, names) for segment in pieces]
    if fields:
        markings = Counter(marking for field in fields for marking in field.markings)
        words.append(f"{len(fields)} field{'s' * (len(fields) > 1)}{_carrying(markings, names)}")
    words += [names[marking] for marking in tile.markings]
    words += ["drawn last"] if tile.last else [f"drawn {'early' if tile.order < 0 else 'late'}"] * bool(tile.order)
    return words + ["start tile"] * (tile.id == rules.start) + ["stand-in"] * tile.stand_in


def _piece(terrain: str, segment: Segment, names: dict[str, str]) -> str:
    sides = "–".join(SIDES[side] for side in sorted(segment.sides))
    return f"{terrain} {sides}".strip() + _carrying(Counter(segment.markings), names)


def _carrying(markings: Counter[str], names: dict[str, str]) -> str:
    words = [names[marking] + (f" ×{count}" if count > 1 else "") for marking, count in markings.items()]
    return f" ({', '.join(words)})" if words else ""


def _key(rules: RuleSet, artist: Artist) -> list[tuple[str, list[Shape]]]:
    """A sample, the size of a tile, of each terrain and marking that the tiles show, and of other pieces."""
    segments = [segment for tile in rules.tiles for segment in tile.segments]
    shown = {segment.terrain for segment in segments}
    marked = {marking for part in (*segments, *rules.tiles) for marking in part.markings}  # type: ignore[attr-defined]
    square = box(0, 0, TILE, TILE)
    key = [(t.name or t.id, [Shape(square, artist.colours[t.id], MUTED, 2)]) for t in rules.terrains if t.id in shown]
    grass = Shape(square, artist.grass)
    for marking in rules.markings:
        if marking.id in marked:
            glyph = [shape.placed((TILE / 2, TILE / 2), 3.6) for shape in artist.glyph(marking.id)]
            key.append((marking.name or marking.id, [grass, *glyph]))
    pieces = [(f"{f.name or f.id} (figure)", artist.figure(f.id), 2.0) for f in rules.figures if f.id != "meeple"]
    pieces += [(f"{token.name or token.id} (token)", artist.token(token.id), 3.6) for token in rules.tokens]
    pieces += [(f"{piece.name or piece.id} (piece)", artist.piece(piece.id), 2.6) for piece in rules.pieces]
    key += [(name, [shape.placed((TILE / 2, TILE / 2), size) for shape in shapes]) for name, shapes, size in pieces]
    if any(tile.stand_in for tile in rules.tiles):
        key.append(("stand-in layout", [grass, *(shape.placed((-2 * TILE, -2 * TILE), 3) for shape in FOLDED_CORNER)]))
    return key
