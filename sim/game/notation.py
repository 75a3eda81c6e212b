"""Between a `Move` and the packed step that the compiled rules take."""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sim.core import moves, refusals
from sim.core.buying import price_refusal, timing_refusal
from sim.core.layout import CHANGE_TASK, CLAIM, MOVE, RECALL, ROTATE
from sim.core.moves import NO_SPOT, ROLE_SPOT, SEGMENT_SPOT, TAKE_BACK, with_figure, with_subject, with_target
from sim.core.state import ADDING, ALL_FIGURES, DISCARDING, DRAWING, KEEPING, PLACING, SENDING, STAYING, Standing
from sim.game.move import IllegalMove, Move, given_parts
from sim.game.position import Position
from sim.game.rulebook import index_of

DECISIONS = {
    DRAWING: "the player must first draw, with Move(draw=True), or buy more tiles to choose from",
    DISCARDING: "the tile in hand fits nowhere",
    KEEPING: "the player must first keep one of the tiles drawn, with Move(keep=TILE)",
    PLACING: "the tile in hand must be laid",
    STAYING: "a figure's owner must first choose Move(stay=True) or Move(stay=False)",
    ADDING: "the player must first add a figure, with Move(second=True, spot=SPOT), or choose Move(decline=True)",
    SENDING: "a player must first name a figure, with Move(take_home=True, x=X, y=Y, spot=SPOT), or decline",
}
NO_CELL = 4095  # a slot that no frontier reaches


def decode(position: Position, step: int) -> Move:
    verb = moves.verb_of(step)
    if verb == moves.PLACE:
        return _placement(position, step)
    if verb == moves.BUY:
        return _purchase(position, step)
    if verb == moves.CHOOSE:
        return _choice(position, step)
    if verb == moves.KEEP:
        return Move(keep=position.book.tiles[position.now.drawn[moves.subject_of(step)]])
    return Move(draw=True) if verb == moves.DRAW else Move(stay=verb == moves.STAY)


_shared_move = lru_cache(maxsize=2**16)(Move)  # looking a move up is several times quicker than making it


def _placement(position: Position, step: int) -> Move:
    cell, rot, spot = position.state.cells[moves.cell_of(step)], moves.rot_of(step), moves.spot_of(step)
    if spot == NO_SPOT:
        return _shared_move(cell.x, cell.y, rot)
    if spot != TAKE_BACK:
        return _shared_move(cell.x, cell.y, rot, *_spot_and_figure(position, position.now.tile, rot, step))
    post = position.state.posts[moves.subject_of(step)]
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
    state = position.state
    figures = {index: state.figures[index] for index in range(state.count.figures)}
    return figures | {ALL_FIGURES + index: state.posts[index] for index in range(state.count.posts)}


def spot_taken(position: Position, figure: Standing) -> int:
    role = figure.claim - position.tables.terrain_count
    return ROLE_SPOT + role if role >= 0 else SEGMENT_SPOT + figure.segment - position.state.tiles[figure.tile].first


def _choice(position: Position, step: int) -> Move:
    if moves.choice_of(step) == moves.DECLINE:
        return Move(decline=True)
    if moves.choice_of(step) == moves.ADD_SECOND:
        tile, kind = position.state.tiles[position.state.count.tiles - 1], moves.figure_of(step)
        spot = position.book.spot_names(tile.kind, tile.rot)[moves.spot_of(step)]
        return Move(spot=spot, figure=position.book.rules.figures[kind].id, second=True)
    figure = on_board(position)[moves.subject_of(step)]
    tile, named = position.state.tiles[figure.tile], with_figure(0, spot_taken(position, figure), figure.kind)
    return Move(tile.x, tile.y, None, *_spot_and_figure(position, tile.kind, tile.rot, named), take_home=True)


def _purchase(position: Position, step: int) -> Move:
    rules, subject, rot = position.book.rules, moves.subject_of(step), moves.rot_of(step)
    action, effect = rules.actions[moves.action_of(step)].id, position.tables.actions[moves.action_of(step)].effect
    if effect == CHANGE_TASK:
        new = rules.tasks[moves.cell_of(step)].id if position.tables.change_is_chosen else None
        return Move(action=action, old=rules.tasks[subject].id, new=new)
    if effect == RECALL:
        figure = on_board(position)[subject]
        tile = position.state.tiles[figure.tile]
        spot = position.book.spot_names(tile.kind, tile.rot)[spot_taken(position, figure)]
        return Move(tile.x, tile.y, spot=spot, action=action)
    if effect not in (ROTATE, MOVE, CLAIM):
        return Move(action=action)
    tile, cell = position.state.tiles[subject], position.state.cells[moves.cell_of(step)]
    if effect == CLAIM:
        return Move(tile.x, tile.y, None, *_spot_and_figure(position, tile.kind, tile.rot, step), action=action)
    if effect == ROTATE:
        return Move(tile.x, tile.y, rot, action=action)
    return Move(cell.x, cell.y, rot, action=action, origin=(tile.x, tile.y))


def encode(position: Position, move: Move) -> int:
    """The step for a legal move. Any other raises `IllegalMove`."""
    if not isinstance(move, Move):
        raise IllegalMove(f"a move must be a carcasim.Move, such as one of legal_moves(), not {type(move).__name__}")
    if position.over:
        raise _refused(refusals.GAME_OVER)
    parts = _Parts(move)
    step = _encode_purchase(position, parts) if "action" in parts.left else _encode_step(position, parts)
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


def _encode_step(position: Position, parts: _Parts) -> int:
    declined = ADDING if position.now.phase == ADDING else SENDING
    asked = {"stay": STAYING, "keep": KEEPING, "draw": DRAWING, "second": ADDING, "take_home": SENDING}
    asked["decline"] = declined
    phase = next((phase for part, phase in asked.items() if part in parts.left), PLACING)
    if phase != position.now.phase:
        raise IllegalMove(f"{refusals.REASONS[refusals.WRONG_STEP]}: {DECISIONS[position.now.phase]}")
    if phase == STAYING:
        return moves.STAY if parts.flag("stay") else moves.GO_HOME
    if phase == KEEPING:
        return with_subject(moves.KEEP, _among_drawn(position, parts.text("keep")))
    if phase == DRAWING:
        return moves.DRAW if parts.flag("draw") else moves.DISCARD
    if phase == PLACING:
        return _encode_placement(position, parts)
    if parts.flag("decline") or not parts.flag("second" if phase == ADDING else "take_home"):
        return moves.DECLINE
    return _encode_second(position, parts) if phase == ADDING else _encode_sending(position, parts)


def _encode_second(position: Position, parts: _Parts) -> int:
    """The figure need not be named where only one kind can follow another."""
    tile, book = position.state.tiles[position.state.count.tiles - 1], position.book
    seconds = [figure.id for figure in book.rules.figures if figure.second]
    figure = seconds[0] if len(seconds) == 1 and "figure" not in parts.left else parts.text("figure")
    return with_figure(moves.ADD_SECOND, *book.find_spot(tile.kind, tile.rot, parts.text("spot"), figure))


def _encode_sending(position: Position, parts: _Parts) -> int:
    return with_subject(
        moves.SEND_HOME, figure_named(position, parts.cell(), parts.text("spot"), parts.maybe_text("figure"))
    )


def figure_named(position: Position, cell: tuple[int, int], spot_name: str, figure_name: str | None) -> int:
    """Its number among those on the board. Without a kind, any figure on the spot will do, the usual one first."""
    tile = _tile_in(position, cell)
    laid = position.state.tiles[tile]
    spot, kind = position.book.find_spot(laid.kind, laid.rot, spot_name, figure_name)
    there = {n: f for n, f in _figures_on(position, tile, spot).items() if figure_name is None or f.kind == kind}
    if not there:
        raise IllegalMove(f"no {figure_name} stands there")
    return max(there, key=lambda number: (there[number].called, there[number].kind == kind))


def _among_drawn(position: Position, name: str) -> int:
    drawn, book = [position.now.drawn[index] for index in range(position.now.drawn_count)], position.book
    fitting = [index for index, kind in enumerate(drawn) if kind in book.kinds_named(name)]
    if not fitting:
        raise IllegalMove(f"{name} is not among the tiles drawn: {', '.join(book.tiles[kind] for kind in drawn)}")
    return next((index for index in fitting if book.tiles[drawn[index]] == name), fitting[0])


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
        return with_subject(with_figure(step, TAKE_BACK, 0), posts[0] if posts else ALL_FIGURES)
    if "spot" not in parts.left:
        return step
    if (reason := position.refusal(step)) in refusals.OFF_LIMITS:
        raise _refused(reason)
    spot = position.book.find_spot(position.now.tile, rot, parts.text("spot"), parts.maybe_text("figure"))
    return with_figure(step, *spot)


def _encode_purchase(position: Position, parts: _Parts) -> int:
    if not position.book.rules.actions:
        raise IllegalMove("actions are on sale only in team games")
    index = index_of("action", parts.text("action"), position.book.rules.actions)
    state, action = position.state, position.tables.actions[index]
    if reason := price_refusal(state, position.tables, index) or timing_refusal(state, action):
        raise _refused(reason)
    if action.effect == CHANGE_TASK:
        return _encode_change(position, parts, index)
    if action.effect == MOVE:
        step, slot = moves.purchase(index, _tile_in(position, parts.origin())), position.slot_at(*parts.cell())
        return with_target(step, NO_CELL if slot is None else slot, parts.rot())
    if action.effect not in (ROTATE, CLAIM, RECALL):
        return moves.purchase(index, 0)
    subject = _tile_in(position, parts.cell())
    if action.effect == ROTATE:
        return with_target(moves.purchase(index, subject), 0, parts.rot())
    tile = state.tiles[subject]
    spot, figure = position.book.find_spot(tile.kind, tile.rot, parts.text("spot"), parts.maybe_text("figure"))
    if action.effect == CLAIM:
        return with_figure(moves.purchase(index, subject), spot, figure)
    there = _figures_on(position, subject, spot)
    own = [number for number in there if there[number].seat == position.now.seat]
    return moves.purchase(index, max(own or there, key=lambda n: position.tables.figures[there[n].kind].meeple))


def _encode_change(position: Position, parts: _Parts, action: int) -> int:
    tasks = position.book.rules.tasks
    step = moves.purchase(action, index_of("task", parts.text("old"), tasks))
    return (
        with_target(step, index_of("task", parts.text("new"), tasks), 0) if position.tables.change_is_chosen else step
    )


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
