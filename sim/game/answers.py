"""The answers to a rule's errand as moves. A move is read by holding it against those that are legal."""

from typing import Any

from sim.core import moves
from sim.core.decisions import CAPTIVE, FIGURE, NOTHING, SPOT
from sim.core.places import named_figure, spot_under
from sim.core.rule_layout import PUT_FIGURE, PUT_PIECE, REMOVE, SEND
from sim.game.move import IllegalMove, Move, given_parts
from sim.game.position import Position
from sim.game.rulebook import index_of
from sim.model import Rule

CORNERS = ("corner:NE", "corner:SE", "corner:SW", "corner:NW")


def rule_answered(position: Position, step: int) -> Rule:
    return position.book.rules.rules[moves.rule_of(step)]


def rules_asking(position: Position) -> list[Rule]:
    """Those that offer something in the choice at hand, each once."""
    return list(dict.fromkeys(rule_answered(position, step) for step in position.legal() if step != moves.DECLINE))


def all_parts(position: Position, step: int) -> dict[str, Any]:
    """All that could be said of an answer."""
    rules, state, subject, kind = position.book.rules, position.state, moves.subject_of(step), moves.figure_of(step)
    act, target, spot = position.tables.rules[moves.rule_of(step)].act, moves.cell_of(step), moves.spot_of(step)
    parts: dict[str, Any] = {
        "rule": rule_answered(position, step).id,
        "take_home": act.what == SEND and target == FIGURE,
    }
    if target == CAPTIVE:
        return parts | {"figure": rules.figures[kind].id, "owner": position.now.decider, "held_by": subject}
    if act.what == PUT_FIGURE:
        parts["figure"] = rules.figures[kind].id
    if target == NOTHING:
        return parts
    if act.what not in (SEND, PUT_FIGURE):
        parts["piece"] = rules.pieces[kind].id
    if target == FIGURE:
        figure = named_figure(state, subject)
        parts |= {"figure": rules.figures[figure.kind].id, "owner": figure.seat}
        subject, spot = figure.tile, spot_under(state, position.tables, figure)
    tile = state.tiles[subject]
    if target in (SPOT, FIGURE):
        is_corner = target == SPOT and act.corner
        parts["spot"] = (
            CORNERS[moves.rot_of(step)] if is_corner else position.book.spot_names(tile.kind, tile.rot)[spot]
        )
    return parts | {"x": tile.x, "y": tile.y}


def decode_answer(position: Position, step: int) -> Move:
    """Without what goes without saying."""
    parts, rule, book = all_parts(position, step), rule_answered(position, step), position.book
    usual, what = book.meeple, position.tables.rules[moves.rule_of(step)].act.what
    if "spot" in parts and parts["spot"] not in CORNERS:
        usual = _spot_meant(position, parts, parts["spot"], None)[1]
    is_plain = not any(other.put for other in book.rules.rules)  # else several may share a spot
    unsaid = {
        "figure": parts.get("figure") == book.rules.figures[usual].id,
        "piece": len(rule.moved) < 2 and (what in (PUT_PIECE, REMOVE) or len(rule.pieces) < 2),
        "owner": is_plain and parts["take_home"],
        "rule": parts["take_home"] and rule.id == position.asking_rule,
    }
    return Move(**{name: value for name, value in parts.items() if not unsaid.get(name)})


def _spot_meant(position: Position, parts: dict[str, Any], name: str, figure: str | None) -> tuple[int, int]:
    index = position.tile_at(parts["x"], parts["y"])
    assert index is not None
    tile = position.state.tiles[index]
    return position.book.find_spot(tile.kind, tile.rot, name, figure)


def _same_spot(position: Position, parts: dict[str, Any], name: str) -> bool:
    if parts["spot"] in CORNERS or name.lower().startswith("corner"):
        return bool(parts["spot"].lower() == name.lower().replace(" ", ""))
    own, named = (_spot_meant(position, parts, each, parts.get("figure"))[0] for each in (parts["spot"], name))
    return own == named


def matching_answers(position: Position, move: Move) -> list[int]:
    """The legal ones of which a move says nothing wrong, and gives the place."""
    said, rules, found = given_parts(move), position.book.rules, []
    for key, kinds in (("rule", rules.rules), ("figure", rules.figures), ("piece", rules.pieces)):
        if key in said:
            said[key] = kinds[index_of(key, str(said[key]).strip(), kinds)].id
    spot = said.pop("spot", None)
    for step in (step for step in position.legal() if moves.verb_of(step) == moves.ANSWER):
        parts = all_parts(position, step)
        is_whole = all((key in parts) == (key in said) for key in ("x", "y")) and ("spot" in parts) == (
            spot is not None
        )
        if is_whole and all(parts.get(key) == value for key, value in said.items()):
            found += [step] if spot is None or _same_spot(position, parts, str(spot)) else []
    return found


def encode_answer(position: Position, move: Move) -> int:
    """Without a kind or an owner, the figure that is most likely meant."""
    if not (move.rule or move.take_home):
        raise IllegalMove(f"that is not the decision at hand: the rule {position.asking_rule} first gives a choice")
    if not (found := matching_answers(position, move)):
        what = "let that figure be sent home" if move.take_home else "allow that choice"
        raise IllegalMove(f"the rule does not {what}")

    def likelihood(step: int) -> tuple[bool, ...]:
        plain = decode_answer(position, step)
        return plain.figure is None, all_parts(position, step).get("owner") == position.now.decider

    if len({all_parts(position, step).get("piece") for step in found}) > 1:
        raise IllegalMove("this move needs piece")
    return max(found, key=likelihood)
