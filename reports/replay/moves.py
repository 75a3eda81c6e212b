"""A step that was or could be taken: its words, and what it would put on the board."""

from dataclasses import dataclass

from sim.core import calls, moves
from sim.core.layout import CHANGE_TASK, CLAIM, MOVE, RECALL, ROTATE
from sim.core.state import Secrets
from sim.game import sights
from sim.game.notation import decode, on_board, spot_taken
from sim.game.position import Position
from sim.game.recording import asked_figure
from sim.game.sights import Cell, Figure, Laid
from sim.words import name_of

TURNS = ("", ", turned right", ", turned round", ", turned left")


@dataclass(frozen=True)
class Deed:
    words: str  # to follow "Player 1 chose to"
    cell: Cell | None = None
    laid: Laid | None = None  # what then lies in the cell
    figure: Figure | None = None  # one that is put there
    origin: Cell | None = None  # the cell that a moved tile leaves


def deed(position: Position, step: int) -> Deed:
    verb = moves.verb_of(step)
    if verb == moves.PLACE:
        return _placement(position, step)
    if verb == moves.BUY:
        return _purchase(position, step)
    if verb == moves.KEEP:
        return Deed(f"keep {decode(position, step).keep}")
    if verb == moves.DRAW:
        return Deed("draw as usual")
    if verb == moves.DISCARD:
        return Deed(f"discard {position.tile_in_hand}, which fits nowhere")
    asked = asked_figure(position)
    role, cell = _role(position, asked["role"]), (asked["x"], asked["y"])
    words = f"leave the {role} for its next scoring" if verb == moves.STAY else f"take the {role} home"
    return Deed(words, cell, sights.board(position)[cell])


def _placement(position: Position, step: int) -> Deed:
    slot, rot, spot = position.state.cells[moves.cell_of(step)], moves.rot_of(step), moves.spot_of(step)
    cell, laid = (slot.x, slot.y), Laid(position.book.tiles[position.now.tile], rot)
    words = f"lay {laid.tile} at {_at(cell)}{TURNS[rot]}"
    if spot == moves.NO_SPOT:
        return Deed(words, cell, laid)
    if spot == moves.TAKE_BACK:
        figure = position.book.rules.figures[position.state.posts[moves.subject_of(step)].kind]
        return Deed(f"{words}, and take the {name_of(figure)} home", cell, laid)
    put = _to_be_put(position, step)
    return Deed(f"{words}, with {_described(position, put)}", cell, laid, put)


def _to_be_put(position: Position, step: int) -> Figure:
    after = position.copy()
    calls.apply(after.state, after.tables, Secrets(), step)
    tile = position.state.count.tiles
    return sights.figure_at(after, position.now.seat, moves.figure_of(step), tile, moves.spot_of(step))


def _purchase(position: Position, step: int) -> Deed:
    rules, state, subject = position.book.rules, position.state, moves.subject_of(step)
    action, effect = rules.actions[moves.action_of(step)], position.tables.actions[moves.action_of(step)].effect
    words = f"buy {action.name or action.id}"
    if effect == CHANGE_TASK:
        return Deed(f"{words}, giving up {rules.tasks[subject].name or rules.tasks[subject].id}")
    if effect not in (ROTATE, MOVE, RECALL, CLAIM):
        return Deed(words)
    standing = on_board(position)[subject] if effect == RECALL else None
    tile = state.tiles[standing.tile if standing else subject]
    cell, laid = (tile.x, tile.y), Laid(position.book.tiles[tile.kind], tile.rot)
    if standing:
        figure = sights.figure_at(position, standing.seat, standing.kind, standing.tile, spot_taken(position, standing))
        return Deed(f"{words}, for the {_role(position, figure.role)} at {_at(cell)}", cell, laid)
    if effect == CLAIM:
        put = sights.figure_at(position, position.now.seat, moves.figure_of(step), subject, moves.spot_of(step))
        return Deed(f"{words}, for {_described(position, put)} at {_at(cell)}", cell, laid, put)
    turned, turn = laid._replace(rot=moves.rot_of(step)), TURNS[(moves.rot_of(step) - tile.rot) % 4]
    if effect == ROTATE:
        return Deed(f"{words}: {laid.tile} at {_at(cell)}{turn}", cell, turned)
    slot = state.cells[moves.cell_of(step)]
    target = slot.x, slot.y
    return Deed(f"{words}: {laid.tile} from {_at(cell)} to {_at(target)}{turn}", target, turned, origin=cell)


def _described(position: Position, figure: Figure) -> str:
    """ "a knight", "a farmer (NNW)", "a monk (abbot)": the side is given where the tile has several such spots."""
    kind = next(each for each in position.book.rules.figures if each.id == figure.figure)
    role, (_, colon, side) = _role(position, figure.role), figure.spot.partition(":")
    notes = [name_of(kind)] * (kind.id not in ("meeple", figure.role)) + [side] * bool(colon)
    article = "an" if role[:1].lower() in "aeiou" else "a"
    return f"{article} {role} ({', '.join(notes)})" if notes else f"{article} {role}"


def _role(position: Position, role: str) -> str:
    return next((name_of(each) for each in position.book.rules.roles if each.id == role), role)


def _at(cell: Cell) -> str:
    return f"({cell[0]}, {cell[1]})".replace("-", "−")
