"""The entries of a record that hold a choice or a roll. Writing and verifying work them out alike."""

from typing import Any

from sim.core import calls, moves
from sim.core.decisions import NOTHING
from sim.core.layout import ROLLING
from sim.core.state import Secrets
from sim.game import checks
from sim.game.answers import all_parts, decode_answer, rule_answered
from sim.game.move import given_parts
from sim.game.position import Position
from sim.game.table import Logged
from sim.model import RuleSet

FIGURE_STEP, LANDING = "figure", "land"
Target = tuple[Any, ...]


def has_own_entries(rules: RuleSet) -> bool:
    """Where rules only ever send figures home, a placement's `take_home` holds their choices."""
    return any(rule.rolls or (rule.asks and not rule.home) for rule in rules.rules)


def names_of(position: Position, step: int) -> list[str]:
    """What an entry may call an answer, the usual name first."""
    rule, piece = rule_answered(position, step), all_parts(position, step).get("piece")
    puts_figure = bool(position.book.rules.figures_put(rule)) and moves.cell_of(step) != NOTHING
    if puts_figure and (rule.rolls or rule.instead_of_figure):
        return [LANDING if rule.rolls else FIGURE_STEP, rule.id]
    return [piece, rule.id] if piece and len(rule.moved) > 1 else [rule.id]


def targets_like(position: Position, name: str, figure: str | None) -> set[Target]:
    """What `options` counts: all that an entry of this name could have, for one kind of figure if it puts one."""
    found: set[Target] = set()
    for step in (step for step in position.legal() if step != moves.DECLINE and name in names_of(position, step)):
        parts = all_parts(position, step)
        if "owner" in parts:
            found.add((step,))
        elif figure in (None, parts.get("figure")) or "figure" not in parts:
            found.add((parts.get("x"), parts.get("y"), parts.get("spot"), parts.get("piece")))
    return found


def choice_entry(position: Position, logged: Logged) -> dict[str, Any]:
    """Empty for an offer that is passed over in silence: one beside a placement or a draw."""
    entry: dict[str, Any] = {"player": position.now.decider}
    if logged.effect == ROLLING:
        return entry | {"roll": logged.roll}
    asking = next(rule for rule in position.book.rules.rules if rule.id == position.asking_rule)
    if logged.step == moves.DECLINE:
        return (
            {} if asking.instead_of_figure or asking.when == "drawn" else entry | {"choice": asking.id, "target": None}
        )
    name, rule = names_of(position, logged.step)[0], rule_answered(position, logged.step)
    target = given_parts(decode_answer(position, logged.step))
    entry |= {"choice": name} | ({"rule": rule.id} if name != rule.id else {})
    if "figure" in target and "owner" not in all_parts(position, logged.step):
        entry["figure"] = target.pop("figure")
    return entry | {"target": {key: value for key, value in target.items() if key not in ("rule", "take_home")}}


def last_round_entry(position: Position) -> dict[str, Any]:
    """For a player who could lay a held tile after the deck's last, and does not."""
    step = next(step for step in position.legal() if step != moves.DECLINE)
    kind, holding = position.tables.held_kinds[moves.subject_of(step) - 1], position.copy()
    calls.apply(holding.state, holding.tables, Secrets(), step)
    name = position.book.tiles[kind].lower()
    return {"player": position.now.seat, "choice": name, "target": None, "options": checks.cells(holding)}
