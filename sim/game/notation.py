"""Between a `Move` and the packed step that the compiled rules take."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sim.core import moves, refusals
from sim.core.buying import price_refusal, timing_refusal
from sim.core.decisions import (
    DRAWN_TILE,
    FIGURE,
    HELD_TILE,
    NEW_SPOT,
    NOTHING,
    PLACEMENT,
    SHIFT,
    SPOT,
    TASK,
    TURN,
    target_of,
)
from sim.core.layout import CHOOSING
from sim.core.moves import (
    ANSWER,
    BUY,
    DECLINE,
    NO_SPOT,
    TAKE_BACK,
    with_figure,
    with_subject,
    with_target,
)
from sim.core.places import figures_by_subject, spot_under
from sim.core.state import ALL_FIGURES, Standing
from sim.game.answers import decode_answer, encode_answer
from sim.game.kinds import KINDS
from sim.game.move import IllegalMove, Move, given_parts
from sim.game.position import Position
from sim.game.rulebook import index_of

NO_CELL = 4095  # a slot that no frontier reaches
MARKS = {
    "keep",
    "held",
    "take_home",
    "rule",
    *(part for kind in KINDS.values() for part in (*kind.accepted, *kind.declined)),
}


def decode(position: Position, step: int) -> Move:
    verb, effect = moves.verb_of(step), position.effect_of(step)
    if verb == DECLINE:
        return Move(**KINDS[effect].declined)
    if effect == CHOOSING:
        return decode_answer(position, step)
    if target_of(effect, step) == HELD_TILE and moves.subject_of(step):
        return Move(held=position.book.tiles[position.tables.held_kinds[moves.subject_of(step) - 1]])
    if target_of(effect, step) == PLACEMENT:
        return _placement(position, step)
    if verb == BUY:
        return Move(action=position.book.rules.actions[moves.action_of(step)].id, **target_parts(position, step))
    return Move(**KINDS[effect].accepted, **target_parts(position, step))


def target_parts(position: Position, step: int) -> dict[str, Any]:
    """The parts of a `Move` that name what a step is done to."""
    book, state, subject = position.book, position.state, moves.subject_of(step)
    target = target_of(position.effect_of(step), step)
    if target in (NOTHING, HELD_TILE):
        return {}
    if target == DRAWN_TILE:
        return {"keep": book.tiles[position.now.drawn[subject]]}
    if target == TASK:
        new = book.rules.tasks[moves.cell_of(step)].id if position.tables.change_is_chosen else None
        return {"old": book.rules.tasks[subject].id, "new": new}
    if target == NEW_SPOT:
        tile = state.tiles[state.count.tiles - 1]
        spot = book.spot_names(tile.kind, tile.rot)[moves.spot_of(step)]
        return {"spot": spot, "figure": book.rules.figures[moves.figure_of(step)].id}
    if target == FIGURE:
        figure = on_board(position)[subject]
        subject, step = figure.tile, with_figure(0, spot_taken(position, figure), figure.kind)
    tile, cell = state.tiles[subject], state.cells[moves.cell_of(step)]
    if target == SHIFT:
        return {"x": cell.x, "y": cell.y, "rot": moves.rot_of(step), "origin": (tile.x, tile.y)}
    if target == TURN:
        return {"x": tile.x, "y": tile.y, "rot": moves.rot_of(step)}
    spot, kind = _spot_and_figure(position, tile.kind, tile.rot, step)
    return {"x": tile.x, "y": tile.y, "spot": spot, "figure": kind}


_shared_move = lru_cache(maxsize=2**16)(Move)  # looking a move up is several times quicker than making it


def _placement(position: Position, step: int) -> Move:
    cell, rot, spot = position.state.cells[moves.cell_of(step)], moves.rot_of(step), moves.spot_of(step)
    if spot == NO_SPOT:
        return _shared_move(cell.x, cell.y, rot)
    if spot != TAKE_BACK:
        return _shared_move(cell.x, cell.y, rot, *_spot_and_figure(position, position.now.tile, rot, step))
    post = on_board(position)[moves.subject_of(step)]
    origin = position.cell_of_tile(post.tile) if len(_recallable(position)) > 1 else None
    return Move(cell.x, cell.y, rot, recall_abbot=True, origin=origin)


def _spot_and_figure(position: Position, kind: int, rot: int, step: int) -> tuple[str, str | None]:
    book, spot, figure = position.book, moves.spot_of(step), moves.figure_of(step)
    name = book.spot_names(kind, rot)[spot]
    return name, None if figure == book.usual_figure(spot, name) else book.rules.figures[figure].id


def _recallable(position: Position) -> list[int]:
    posts, kinds = position.state.posts, position.tables.figures
    own = (index for index in range(position.state.count.posts) if posts[index].seat == position.now.seat)
    return [index for index in own if kinds[posts[index].kind].recall]


def on_board(position: Position) -> dict[int, Standing]:
    """Every figure on the board, by the number that a recall names it with."""
    return figures_by_subject(position.state)


def spot_taken(position: Position, figure: Standing) -> int:
    return spot_under(position.state, position.tables, figure)


def encode(position: Position, move: Move) -> int:
    """The step for a legal move. Any other raises `IllegalMove`."""
    if not isinstance(move, Move):
        raise IllegalMove(f"a move must be a carcasim.Move, such as one of legal_moves(), not {type(move).__name__}")
    if position.over:
        raise _refused(refusals.GAME_OVER)
    if position.now.phase == CHOOSING and not (move.decline or move.action):
        return encode_answer(position, move)
    parts = _Parts(move)
    step = _purchase(position, parts) if "action" in parts.left else _answer(position, parts)
    if step != DECLINE:
        step = _with_target(position, parts, step)
    if parts.left:
        raise IllegalMove(f"this move takes no {' or '.join(parts.left)}")
    if reason := position.refusal(step):
        raise _refused(reason)
    return step


def _refused(reason: int) -> IllegalMove:
    return IllegalMove(refusals.REASONS[reason])


class _Parts:
    """The parts of a move that have not been read yet."""

    def __init__(self, move: Move) -> None:
        self.left: dict[str, Any] = given_parts(move)

    def _take(self, name: str, convert: Callable[[Any], Any], expected: str) -> Any:
        if name not in self.left:
            raise IllegalMove(f"this move needs {name}")
        try:
            return convert(self.left.pop(name))
        except (TypeError, ValueError):
            raise IllegalMove(f"{name} must be {expected}") from None

    def number(self, name: str) -> int:
        return int(self._take(name, _whole, "a whole number"))

    def flag(self, name: str) -> bool:
        return name in self.left and bool(self._take(name, (False, True).index, "True or False"))

    def text(self, name: str) -> str:
        return str(self._take(name, str.strip, "a name in quotes"))

    def maybe_text(self, name: str) -> str | None:
        return self.text(name) if name in self.left else None

    def cell(self) -> tuple[int, int]:
        return self.number("x"), self.number("y")

    def origin(self) -> tuple[int, int]:
        x, y = self._take("origin", _pair, "a cell, as (x, y)")
        return x, y

    def rot(self) -> int:
        rot = self.number("rot") if "rot" in self.left else 0
        if not 0 <= rot < 4:
            raise IllegalMove("rot counts quarter turns: it must be 0, 1, 2 or 3")
        return rot


def _whole(value: Any) -> int:
    return int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)


def _pair(value: Any) -> tuple[int, int]:
    x, y = value
    return _whole(x), _whole(y)


def _answer(position: Position, parts: _Parts) -> int:
    """ANSWER or DECLINE."""
    kind, target = KINDS[position.now.phase], target_of(position.now.phase, ANSWER)
    named = {DRAWN_TILE: {"keep"}, HELD_TILE: {"held"}}.get(target, set())
    own = {*kind.accepted, *(kind.declined if kind.key or position.now.may_decline else ())} | named
    marks = MARKS.intersection(parts.left)
    if not (marks & own if own else target == PLACEMENT and not marks):
        raise IllegalMove(f"{refusals.REASONS[refusals.WRONG_STEP]}: {kind.due}")
    said = {name: parts.flag(name) for name in marks & own - named}
    return ANSWER if said == kind.accepted or marks & named else DECLINE


def _purchase(position: Position, parts: _Parts) -> int:
    if not position.book.rules.actions:
        raise IllegalMove("these rules have no actions on sale")
    index = index_of("action", parts.text("action"), position.book.rules.actions)
    state, tables = position.state, position.tables
    if reason := price_refusal(state, tables, index) or timing_refusal(state, tables, tables.actions[index]):
        raise _refused(reason)
    return moves.purchase(index, 0)


def _with_target(position: Position, parts: _Parts, step: int) -> int:
    book, target = position.book, target_of(position.effect_of(step), step)
    if target == HELD_TILE and "held" in parts.left:
        return with_subject(step, 1 + _among_held(position, parts.text("held")))
    if target == PLACEMENT:
        return _encode_placement(position, parts)
    if target == DRAWN_TILE:
        return with_subject(step, _among_drawn(position, parts.text("keep")))
    if target == TASK:
        step = with_subject(step, index_of("task", parts.text("old"), book.rules.tasks))
        chosen = position.tables.change_is_chosen
        return with_target(step, index_of("task", parts.text("new"), book.rules.tasks), 0) if chosen else step
    if target == FIGURE:
        return with_subject(step, figure_named(position, parts.cell(), parts.text("spot"), parts.maybe_text("figure")))
    if target == SHIFT:
        step, slot = with_subject(step, _tile_in(position, parts.origin())), position.slot_at(*parts.cell())
        return with_target(step, NO_CELL if slot is None else slot, parts.rot())
    if target == TURN:
        return with_target(with_subject(step, _tile_in(position, parts.cell())), 0, parts.rot())
    if target == SPOT:
        tile = _tile_in(position, parts.cell())
        return _with_spot(position, with_subject(step, tile), tile, parts.text("spot"), parts.maybe_text("figure"))
    if target == NEW_SPOT:  # the figure need not be named where only one kind can follow another
        seconds = [figure.id for figure in book.rules.figures if figure.second]
        figure = seconds[0] if len(seconds) == 1 and "figure" not in parts.left else parts.text("figure")
        return _with_spot(position, step, position.state.count.tiles - 1, parts.text("spot"), figure)
    return step


def _with_spot(position: Position, step: int, tile: int, spot: str, figure: str | None) -> int:
    laid = position.state.tiles[tile]
    return with_figure(step, *position.book.find_spot(laid.kind, laid.rot, spot, figure))


def figure_named(position: Position, cell: tuple[int, int], spot_name: str, figure_name: str | None) -> int:
    """Its number among those on the board. Without a kind, the one on the spot that is most likely meant."""
    tile = _tile_in(position, cell)
    laid, kinds = position.state.tiles[tile], position.tables.figures
    spot, kind = position.book.find_spot(laid.kind, laid.rot, spot_name, figure_name)
    there = {n: f for n, f in _figures_on(position, tile, spot).items() if figure_name is None or f.kind == kind}
    if not there:
        raise IllegalMove(f"no {figure_name} stands there")
    seat = position.now.decider
    fitness = {n: (f.seat == seat, f.kind == kind, kinds[f.kind].meeple) for n, f in there.items()}
    return max(fitness, key=fitness.__getitem__)


def _among_drawn(position: Position, name: str) -> int:
    drawn, book = [position.now.drawn[index] for index in range(position.now.drawn_count)], position.book
    fitting = [index for index, kind in enumerate(drawn) if kind in book.kinds_named(name)]
    if not fitting:
        raise IllegalMove(f"{name} is not among the tiles drawn: {', '.join(book.tiles[kind] for kind in drawn)}")
    return next((index for index in fitting if book.tiles[drawn[index]] == name), fitting[0])


def _among_held(position: Position, name: str) -> int:
    kinds = [position.tables.held_kinds[index] for index in range(position.tables.held_kind_count)]
    if (kind := position.book.kinds_named(name)[0]) not in kinds:
        raise _refused(refusals.NOT_HELD)
    return kinds.index(kind)


def _encode_placement(position: Position, parts: _Parts) -> int:
    slot, rot = position.slot_at(*parts.cell()), parts.rot()
    if slot is None:
        raise _refused(refusals.NOT_TOUCHING)
    step = moves.placement(slot, rot)
    if parts.flag("recall_abbot"):
        posts = _recallable(position)
        if "origin" in parts.left:
            tile = position.tile_at(*parts.origin())
            posts = [index for index in posts if position.state.posts[index].tile == tile]
        elif len(posts) > 1:
            raise IllegalMove("several figures could be recalled: give the cell of one")
        return with_subject(with_figure(step, TAKE_BACK, 0), ALL_FIGURES + (posts[0] if posts else ALL_FIGURES))
    if "spot" not in parts.left:
        return step
    if (reason := position.refusal(step)) in refusals.OFF_LIMITS:
        raise _refused(reason)
    spot = position.book.find_spot(position.now.tile, rot, parts.text("spot"), parts.maybe_text("figure"))
    return with_figure(step, *spot)


def _tile_in(position: Position, cell: tuple[int, int]) -> int:
    index = position.tile_at(*cell)
    if index is None:
        raise IllegalMove(f"no tile lies at {cell[0]},{cell[1]}")
    return index


def _figures_on(position: Position, tile: int, spot: int) -> dict[int, Standing]:
    names = position.book.spot_names(position.state.tiles[tile].kind, position.state.tiles[tile].rot)
    there = {
        subject: figure
        for subject, figure in on_board(position).items()
        if figure.tile == tile and names[spot_taken(position, figure)] == names[spot]
    }
    if not there:
        raise IllegalMove("no figure stands there")
    return there
