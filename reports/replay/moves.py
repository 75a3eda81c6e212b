"""A step that was or could be taken: its words, and what it would put on the board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reports.replay.sides import CORNERS, side_of
from reports.text import possessive
from sim import model
from sim.act_words import price_words
from sim.core import calls, moves
from sim.core.layout import (
    ADDING,
    CHANGE_TASK,
    CLAIM,
    DISCARDING,
    DRAWING,
    KEEPING,
    MOVE,
    PLACING,
    RECALL,
    ROTATE,
    STAYING,
)
from sim.core.state import Secrets
from sim.english import find, listed
from sim.game import sights
from sim.game.answers import all_parts, rule_answered, rules_asking
from sim.game.notation import decode, on_board
from sim.game.position import Position
from sim.game.recording import asked_figure
from sim.game.sights import Cell, Figure, Laid, Pile
from sim.words import action_name, name_of, task_names

TURNS = ("", ", turned right", ", turned round", ", turned left")


@dataclass(frozen=True)
class Deed:
    words: str  # to follow "Player 1 chose to"
    label: str  # what tells it from the other ways to use the same cell, as on a button
    cell: Cell | None = None
    laid: Laid | None = None  # what then lies in the cell
    figure: Figure | None = None  # one that is put there
    origin: Cell | None = None  # the cell that a moved tile leaves
    concerns: Figure | None = None  # a figure on the board that is to stay or go home
    leaves: bool = False  # that figure
    about: tuple[str, ...] = ()  # subjects, such as tile:U
    pile: Pile | None = None  # a piece that is put there
    secret: str = ""  # a sentence that the other team is not told


def numbered(players: int) -> list[str]:
    return [f"Player {seat + 1}" for seat in range(players)]


def deed(position: Position, step: int, names: Sequence[str] = ()) -> Deed:
    effect = position.effect_of(step)
    if effect == PLACING:
        return _placement(position, step)
    if moves.verb_of(step) == moves.BUY:
        return _purchase(position, step)
    if effect == KEEPING:
        tile = decode(position, step).keep or ""
        return Deed(f"take {tile}, of the tiles on offer", f"take {tile}", laid=Laid(tile, 0))
    if effect == DRAWING:
        return _draw(position, step)
    if effect == DISCARDING:
        tile = position.tile_in_hand or ""
        return Deed(f"discard {tile}, which fits nowhere", "discard", about=(f"tile:{tile}",))
    if effect in (STAYING, ADDING):
        return _stay(position, step) if effect == STAYING else _second(position, step)
    if step == moves.DECLINE:
        return _declining(position)
    return _answer(position, step, names or numbered(position.state.players))


def _stay(position: Position, step: int) -> Deed:
    asked = asked_figure(position)
    role, cell = _role(position, asked["role"]), (asked["x"], asked["y"])
    figure = next(each for each in sights.figures(position) if (each.role, each.x, each.y) == (asked["role"], *cell))
    leaves = step != moves.DECLINE
    words = f"take the {role} home" if leaves else f"leave the {role} for its next scoring"
    return Deed(words, words, cell, sights.board(position)[cell], concerns=figure, leaves=leaves)


def _second(position: Position, step: int) -> Deed:
    if step == moves.DECLINE:
        return Deed("add no second figure", "no second figure")
    tile = position.state.count.tiles - 1
    put = sights.figure_at(position, position.now.seat, moves.figure_of(step), tile, moves.spot_of(step))
    label, cell = _described(position, put), (put.x, put.y)
    return Deed(f"add {_a(label)}", label, cell, sights.board(position)[cell], put, about=_subjects(position, put))


def _draw(position: Position, step: int) -> Deed:
    if step == moves.DECLINE:
        return Deed("lay no last tile", "lay no tile")
    if not (held := decode(position, step).held):
        return Deed("draw as usual", "draw a tile")
    words = f"lay the {name_of(find('tile', position.book.rules.tiles, held))} in place of drawing"
    return Deed(words, words, laid=Laid(held, 0), about=(f"tile:{held}",))


def _declining(position: Position) -> Deed:
    offered = rules_asking(position)
    if all(rule.home and not rule.capture for rule in offered):
        return Deed("send no figure home", "leave all where they are")
    names = listed([f"“{name_of(rule)}”" for rule in offered], "or")
    return Deed(f"make no use of {names}", "pass")


def _answer(position: Position, step: int, names: Sequence[str]) -> Deed:
    """To a rule's errand."""
    rules, rule, parts = position.book.rules, rule_answered(position, step), all_parts(position, step)
    price, about = (
        price_words(rules, rule).replace("pay", ", for", 1).replace(" to a captor", ""),
        (f"rule:{rule.id}",),
    )
    kind = name_of(find("figure", rules.figures, parts["figure"])) if "figure" in parts else ""
    if "held_by" in parts:
        words = (
            f"{'ransom' if rule.free == 'ransom' else 'take back'} the {kind} held by {names[parts['held_by']]}{price}"
        )
        return Deed(words, words, about=about)
    if "x" not in parts:
        words = f"use “{name_of(rule)}”{kind and f' with {_a(kind)}'}{price}"
        return Deed(words, words, about=about)
    cell, spot = (parts["x"], parts["y"]), moves.spot_of(step)
    laid = sights.board(position)[cell]
    figure, who = _standing(position, moves.subject_of(step)) if "owner" in parts else None, ""
    if figure:
        who = f"{possessive(names[figure.seat])} {_described(position, figure)}"
    if rule.home:
        is_captured = rule.capture and parts["owner"] != position.now.decider
        verb, home = ("capture", "") if is_captured else ("send", " home")
        return Deed(
            f"{verb} {who} at {_at(cell)}{home}{price}",
            f"{verb} {who}{home}{price}",
            cell,
            laid,
            concerns=figure,
            leaves=True,
            about=about,
        )
    if "piece" not in parts:
        put = sights.figure_at(position, position.now.decider, moves.figure_of(step), moves.subject_of(step), spot)
        put = replace(put, spot=parts["spot"])
        label = _described(position, put) + price
        return Deed(
            f"put {_a(label)} at {_at(cell)}", label, cell, laid, put, about=(*about, *_subjects(position, put))
        )
    piece = find("piece", rules.pieces, parts["piece"])
    thing = _a(name_of(piece)) if piece.many else f"the {name_of(piece)}"
    if rule.remove or rule.collect:
        return Deed(f"take {thing} from {_at(cell)}{price}", f"take {thing}{price}", cell, laid, about=about)
    ground = (
        f" on the {_ground(position, laid, spot - moves.SEGMENT_SPOT)}" if spot else f" beside {who}" if who else ""
    )
    pile = Pile(piece.id, *cell, spot - moves.SEGMENT_SPOT if spot else None, 1)
    verb = "walk" if rule.walk else "put"
    words = f"{verb} {thing}{ground} {'to' if rule.walk else 'at'} {_at(cell)}{price}"
    return Deed(words, f"{verb} {thing}{ground or ' here'}{price}", cell, laid, concerns=figure, about=about, pile=pile)


def _ground(position: Position, laid: Laid, segment: int) -> str:
    rules = position.book.rules
    terrain = find("terrain", rules.terrains, find("tile", rules.tiles, laid.tile).segments[segment].terrain)
    return name_of(terrain) + f" ({(side := side_of(rules, laid, segment))})" * bool(side)


def _standing(position: Position, number: int) -> Figure:
    """The figure that a step names."""
    return sights.standing(position, on_board(position)[number])


def _subjects(position: Position, put: Figure) -> tuple[str, ...]:
    return f"figure:{put.figure}", *([] if _kind(position, put).is_helper else [f"role:{put.role}"])


def _placement(position: Position, step: int) -> Deed:
    slot, rot, spot = position.state.cells[moves.cell_of(step)], moves.rot_of(step), moves.spot_of(step)
    cell, laid = (slot.x, slot.y), Laid(position.book.tiles[position.now.tile], rot)
    words, about = f"lay {laid.tile} at {_at(cell)}{TURNS[rot]}", (f"tile:{laid.tile}",)
    if spot == moves.NO_SPOT:
        return Deed(words, "no figure", cell, laid, about=about)
    if spot == moves.TAKE_BACK:
        figure = _standing(position, moves.subject_of(step))
        home = f"take the {name_of(_kind(position, figure))} home"
        return Deed(f"{words}, and {home}", home, cell, laid, concerns=figure, leaves=True, about=about)
    put = _to_be_put(position, step)
    label = _described(position, put, laid)
    return Deed(f"{words}, with {_a(label)}", label, cell, laid, put, about=(*about, *_subjects(position, put)))


def _to_be_put(position: Position, step: int) -> Figure:
    after = position.copy()
    calls.apply(after.state, after.tables, Secrets(), step)
    tile = position.state.count.tiles
    return sights.figure_at(after, position.now.seat, moves.figure_of(step), tile, moves.spot_of(step))


def _purchase(position: Position, step: int) -> Deed:
    rules, state, subject = position.book.rules, position.state, moves.subject_of(step)
    action, effect = rules.actions[moves.action_of(step)], position.tables.actions[moves.action_of(step)].effect
    words = f"buy {action_name(action)}"
    if effect == CHANGE_TASK:
        old, new = (f"“{task_names(rules)[rules.tasks[task].id]}”" for task in (subject, moves.cell_of(step)))
        label = f"give up {old}" + f" for {new}" * bool(position.tables.change_is_chosen)
        return Deed(words, label, secret=f"The team gives up {old}.")
    if effect not in (ROTATE, MOVE, RECALL, CLAIM):
        return Deed(words, words)
    tile = state.tiles[on_board(position)[subject].tile if effect == RECALL else subject]
    cell, laid = (tile.x, tile.y), Laid(position.book.tiles[tile.kind], tile.rot)
    if effect == RECALL:
        figure = _standing(position, subject)
        role = _role(position, figure.role)
        return Deed(
            f"{words}, for the {role} at {_at(cell)}", f"take the {role} home", cell, laid, concerns=figure, leaves=True
        )
    if effect == CLAIM:
        put = sights.figure_at(position, position.now.seat, moves.figure_of(step), subject, moves.spot_of(step))
        label = _described(position, put)
        return Deed(f"{words}, for {_a(label)} at {_at(cell)}", label, cell, laid, put)
    turned, turn = laid._replace(rot=moves.rot_of(step)), TURNS[(moves.rot_of(step) - tile.rot) % 4]
    if effect == ROTATE:
        return Deed(f"{words}: {laid.tile} at {_at(cell)}{turn}", "turn it so", cell, turned)
    slot = state.cells[moves.cell_of(step)]
    target = slot.x, slot.y
    words += f": {laid.tile} from {_at(cell)} to {_at(target)}{turn}"
    return Deed(words, "move it here", target, turned, origin=cell)


def _described(position: Position, figure: Figure, on: Laid | None = None) -> str:
    """ "miller", "farmer (top left)", "monk (abbot)": the side is given where the tile has several such spots."""
    role, kind, (ground, *sides) = _role(position, figure.role), _kind(position, figure), figure.spot.split(":")
    if ground == "corner":
        sides = [CORNERS[sides[0]]]
    elif sides and figure.segment is not None:
        laid = on or sights.board(position)[figure.x, figure.y]
        sides = [*filter(None, [side_of(position.book.rules, laid, figure.segment)])]
    if kind.is_helper:
        return f"{name_of(kind)} ({', '.join([ground, *sides])})"
    notes = [name_of(kind)] * (figure.figure not in ("meeple", figure.role)) + sides
    return f"{role} ({', '.join(notes)})" if notes else role


def _a(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def _kind(position: Position, figure: Figure) -> model.Figure:
    return next(each for each in position.book.rules.figures if each.id == figure.figure)


def _role(position: Position, role: str) -> str:
    return next((name_of(each) for each in position.book.rules.roles if each.id == role), role)


def _at(cell: Cell) -> str:
    return f"({cell[0]}, {cell[1]})".replace("-", "−")
