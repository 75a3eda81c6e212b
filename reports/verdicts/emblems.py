"""A small picture for each subject of a verdict, as large as a tile."""

from analysis.subject import Subject
from reports.art import glyphs
from reports.art.shapes import CENTRE, TILE, Shape, box, lettering, outline
from reports.art.task_shapes import task_shape
from reports.art.tiles import FRAME, Artist, artist_for
from sim.model import RuleSet, Tile
from sim.sets.tile_checks import markings_on

PAPER = Shape(box(0, 0, TILE, TILE), "#f3eee1")
SIGNS = {"draw": "+", "swap": "⇄", "rotate": "↻", "move": "➜", "recall": "↩", "claim": "↓", "join": "+"}


def emblem(rules: RuleSet, subject: str, number: int = 0) -> list[Shape]:
    """`number` tells strategies apart by colour."""
    kind, what, artist = Subject(subject).kind, Subject(subject).id, artist_for(rules)
    what = next((tile.id for tile in rules.tiles if tile.set == what and tile.copies), what) if kind == "set" else what
    if kind in ("tile", "set") and what in artist.tiles:
        return artist.picture(what)
    if kind == "option":
        kind, what = "role", what if what in rules.role_ids else what.rpartition("-")[0]
    shapes = {
        "role": lambda: _role(rules, artist, what),
        "task": lambda: _task(rules, artist, what),
        "action": lambda: _action(rules, artist, what),
        "figure": lambda: [_grass(artist), *_figure(rules, what, (50, 53), 2.4)],
        "token": lambda: [PAPER, *(shape.placed(CENTRE, 3.4) for shape in artist.token(what))],
        "piece": lambda: [_grass(artist), *(shape.placed(CENTRE, 2.6) for shape in artist.piece(what))],
        "rule": lambda: _rule(rules, artist, what),
        "strategy": lambda: [PAPER, *_figure(rules, "meeple", (50, 53), 2.4, seat=number)],
    }.get(kind, list)()
    return [*(shapes or [PAPER, *_badge(rules, artist, kind, what)]), FRAME]


def _grass(artist: Artist) -> Shape:
    return Shape(box(0, 0, TILE, TILE), artist.grass)


def _badge(rules: RuleSet, artist: Artist, kind: str, what: str) -> list[Shape]:
    """A rule or token that is named after a marking shows it."""
    known = {marking.id for marking in rules.markings}
    named = next((name for name in (what, *what.split("-")) if name in known), "")
    if named and kind != "variant":
        return [shape.placed(CENTRE, 3.2) for shape in artist.glyph(named)]
    letters = "…" if not kind else "?" if kind == "variant" else glyphs.assign_initials([what])[0]
    return [Shape(lettering(letters, 56, 48), glyphs.INK).placed(CENTRE)]


def _figure(
    rules: RuleSet, figure: str, at: tuple[float, float], scale: float, *, lying: bool = False, seat: int = 0
) -> list[Shape]:
    *body, _ = artist_for(rules).figure(figure, seat % len(glyphs.SEAT_COLOURS), lying=lying)
    return [shape.placed(at, scale / 1.15) for shape in body]


def _plainest(rules: RuleSet, artist: Artist, thing: str, wanted_sides: int = 2) -> list[Shape]:
    """A tile that shows a terrain or a marking, and little else."""

    def clutter(tile: Tile) -> tuple[int, int]:
        sides = sum(len(segment.sides) for segment in tile.segments if segment.terrain == thing)
        others = {segment.terrain for segment in tile.segments} | set(markings_on(tile))
        return len(others), abs(sides - wanted_sides)

    showing = [t for t in rules.tiles if thing in (*markings_on(t), *(segment.terrain for segment in t.segments))]
    return artist.picture(min(showing, key=clutter).id) if showing else []


def _role(rules: RuleSet, artist: Artist, role_id: str) -> list[Shape]:
    if terrain := next((terrain for terrain in rules.terrains if terrain.role == role_id), None):
        field = terrain.form == "field"
        ground = [] if field else _plainest(rules, artist, terrain.id)
        return [*(ground or [_grass(artist)]), *_figure(rules, "meeple", (50, 52), 2, lying=field)]
    role = next((role for role in rules.roles if role.id == role_id), None)
    if role is None:
        return []
    counted = (marking for count in (*role.stages, role.end) if count for marking in count.markings)
    place = [
        shape.placed((40, 40), 2.9) for marking in [*role.stands_on, *counted][:1] for shape in artist.glyph(marking)
    ]
    at, scale = ((72 - 7 * role.lying, 72), 1.5) if place else ((50, 52), 2.4)
    return [_grass(artist), *place, *_figure(rules, role.figure, at, scale, lying=role.lying)]


def _rule(rules: RuleSet, artist: Artist, rule_id: str) -> list[Shape]:
    """The first piece, marking or token that it names."""
    drawn = {part.id for part in (*rules.markings, *rules.tokens, *rules.pieces)}
    named = (
        name for r in rules.rules if r.id == rule_id for name in (*r.moved, *r.at, *r.of, r.who, r.record, *r.markings)
    )
    first = next((name for name in named if name in drawn), "")
    return [PAPER, *(shape.placed(CENTRE, 3.2) for shape in artist.glyph(first))] if first else []


def _task(rules: RuleSet, artist: Artist, task_id: str) -> list[Shape]:
    task = next((task for task in rules.tasks if task.id == task_id), None)
    if task is None:
        return []
    if drawn := task_shape(rules, task):
        return [PAPER, *drawn]
    if task.measure == "tokens":
        return emblem(rules, f"token:{task.of}")
    if task.kind == "standing" and task.measure in ("count", "times", "points"):
        return [PAPER, Shape(lettering("#", 48, 48), glyphs.INK).placed(CENTRE)]
    sides = 1 if task.measure == "bordered" else 2  # which leaves the farmer a field to lie in
    ground = _role(rules, artist, task.of) or _plainest(rules, artist, (*task.markings, task.of)[0], sides)
    held = task.measure in ("occupied", "bordered") and task.of not in rules.role_ids
    return ground + _figure(rules, "meeple", (62, 70), 1.6, lying=task.measure == "bordered") * bool(ground and held)


def _action(rules: RuleSet, artist: Artist, action_id: str) -> list[Shape]:
    effect = next((action.effect for action in rules.actions if action.id == action_id), "")
    sign = Shape(lettering(SIGNS.get(effect, "⇄"), 40, 40), glyphs.INK).placed((73, 50))
    if effect in ("recall", "claim", "join"):
        return [PAPER, *_figure(rules, "meeple", (28, 52), 1.6), sign]
    if effect == "change-task":
        card = outline("M 10 22 L 46 22 46 78 10 78 Z M 17 38 L 39 38 M 17 50 L 39 50 M 17 62 L 33 62")
        return [PAPER, Shape(card, glyphs.WHITE, glyphs.INK, 3), sign]
    return [PAPER, *(shape.placed((7, 29), 0.42) for shape in artist.picture(rules.start)), sign]
