"""The legal moves as the page offers them. It knows no rule: it narrows this list by action, cell and rotation."""

from collections.abc import Sequence
from typing import Any

from reports.art.board import Easel
from reports.play.warnings import sets_off
from reports.replay.moves import deed
from reports.replay.options import option, shown
from reports.text import listed, sentence_case
from sim.action_words import currency
from sim.core import refusals
from sim.core.buying import price_refusal, timing_refusal
from sim.core.errands import errand_at_hand
from sim.game import View, sights
from sim.game.answers import rules_asking
from sim.game.move import given_parts
from sim.game.notation import decode
from sim.game.position import Position
from sim.game.recording import asked_figure
from sim.game.view import position_in, step_for
from sim.words import action_name, counted, describe_action, describe_role, describe_rule, name_of

NONE: dict[str, Any] = {"offers": [], "actions": [], "prompt": "", "hand": {}, "asking": []}
PROMPTS = {
    "place": "Choose a place for the tile.",
    "draw": "Draw a tile, or choose another way to get one.",
    "keep": "Choose the tile to lay.",
    "stay": "The figure has scored. Does it stay?",
    "second": "You may add a second figure.",
}


def offers(view: View, easel: Easel, names: Sequence[str]) -> dict[str, Any]:
    """`hand` has the picture of the tile in hand for each way that it can lie. `asking` has the rules that ask."""
    position, legal = position_in(view), view.legal_moves()
    rules, on_offer = position.book.rules, {move.action for move in legal}
    found = [_offer(position, easel, step_for(view, move), names) for move in legal]
    actions = [
        {"id": each.id, "name": action_name(each), "text": describe_action(rules, each.id)}
        | {"price": counted(sights.price(position, index), currency(rules, each))}
        | {"refusal": "" if each.id in on_offer else _refusal(position, index)}
        for index, each in enumerate(rules.actions)
        if each.enabled
    ]
    laying = view.decision == "place"
    hand = {offer["rot"]: offer["art"] for offer in found if laying and "action" not in offer["move"]}
    asked = rules_asking(position) if view.rule else []
    following = [
        rule for rule in rules.rules if rule.enabled and rule.when == "after" and {*rule.rule} & {r.id for r in asked}
    ]
    asking = [f"{sentence_case(name_of(rule))}: {describe_rule(rules, rule.id)}" for rule in (*asked, *following)]
    if asked:
        prompt = sentence_case(listed(map(name_of, asked), "or")) + _step_of_walk(position) + "."
    else:
        prompt = "An extra turn. " * (laying and bool(view.extra_turn)) + PROMPTS[view.decision or ""]
    asking += [describe_role(rules, asked_figure(position)["role"])] if view.decision == "stay" else []
    return {"offers": found, "actions": actions, "prompt": prompt, "hand": hand, "asking": asking}


def _step_of_walk(position: Position) -> str:
    errand = errand_at_hand(position.state, position.tables)
    rule = position.book.rules.rules[errand.rule]
    steps = rule.steps if isinstance(rule.steps, int) else errand.roll
    return f", step {errand.done + 1} of {steps}" * bool(rule.walk and steps)


def _refusal(position: Position, index: int) -> str:
    """Why an action that is not on offer cannot be bought now."""
    state, tables = position.state, position.tables
    reason = price_refusal(state, tables, index) or timing_refusal(state, tables, tables.actions[index])
    if reason == refusals.TOO_DEAR:
        return "you cannot pay for it"
    return refusals.REASONS.get(reason, "there is nothing to use it on")


def _offer(position: Position, easel: Easel, step: int, names: Sequence[str]) -> dict[str, Any]:
    done = deed(position, step, names)
    offer = {"move": given_parts(decode(position, step)), "label": sentence_case(done.label)} | shown(easel, done)
    offer |= {"sets_off": sets_off(position, step, names), "leaves": done.leaves}
    if done.laid:
        offer |= {"art": easel.art(*done.laid), "rot": done.laid.rot}
    if figure := done.concerns:
        offer["concerns"] = easel.figure(figure, sights.board(position)[figure.x, figure.y])
    return offer


def hints(
    position: Position, easel: Easel, ranked: Sequence[tuple[int, float]], names: Sequence[str]
) -> list[dict[str, Any]]:
    """Each value is what the move is worth less than the best."""
    return [
        option(easel, deed(position, step, names), value - ranked[0][1]) | {"move": given_parts(decode(position, step))}
        for step, value in ranked
    ]
