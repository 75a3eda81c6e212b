"""What the rules on events should yet do. The engine finds the calls that an event would make, to be weighed."""

from typing import Annotated

from sim.core.counting import all_hold, finds_figure
from sim.core.effects import is_spent, seats_called
from sim.core.events import announce_everywhere
from sim.core.jit import I16, I64, Record, Row, bits, inline, kernel
from sim.core.layout import FIELD, NONE, Rules
from sim.core.places import marks_of_feature, seats_on
from sim.core.regions import gather
from sim.core.rule_layout import (
    ALL_BUT_MOVER,
    ANYONES,
    COMPLETED,
    DONE,
    EACH_MARKING,
    EXTENDED,
    FEATURE,
    GAME_END,
    MOVER,
    NEXT,
    OPEN,
    SCORED,
    TOKEN_HOLDERS,
    TURN_END,
    TURN_START,
    Rule,
)
from sim.core.rule_state import Call
from sim.core.state import ALL_FIGURES, ALL_SEGMENTS, Game
from sim.core.subjects import announce_buildings, announce_feature, announce_post
from strategies.core.value.counts import Watches, expected_sum, stage_chances, watch
from strategies.core.value.features import Forecast
from strategies.core.value.modifiers import extensions
from strategies.core.value.position import ValuedPosition
from strategies.core.value.tokens import Tokens, effects_worth

HOLDER_FINISHES = 0.25  # by how much a feature's holder is likelier than a rival to be the one who finishes it
OWNER_FINISHES = 0.6  # the chance that it is the owner of a given figure on it
LASTING_TURNS, LASTING_SHARE = 3.0, 0.3  # the turns for which an income should last, and the share of the rest
FIRST_TO_FINISH = 0.6  # that a figure is still there when a rule would send it home


class Pending(Record):
    tokens: Tokens
    watches: Watches
    priced: I64  # the kinds of figure that are worth keeping for their rules
    root_count: I64
    roots: Annotated[Row[I16], ALL_FIGURES]  # the features whose finishing would change these terms
    kinds: Annotated[Row[I16], ALL_SEGMENTS]  # by root: the kinds of figure on a feature that is yet to be valued


@inline
def follows_mover(rule: Rule) -> bool:
    return rule.who in (MOVER, ALL_BUT_MOVER, NEXT)


@inline
def needed_markings(rules: Rules, rule: Rule) -> int:
    """Those of which a feature must have one for a rule to do anything; 0 if there are none such."""
    term = rules.terms[rule.counts.first]
    alone = rule.counts.end == rule.counts.first + 1 and term.what == EACH_MARKING and term.where == FEATURE
    return rule.at_markings or term.markings * alone


@kernel
def _loss_of_roles(position: ValuedPosition, game: Game, rules: Rules, call: Call, seat: int) -> float:
    """From the figures in roles that a rule would send home without asking."""
    rule, stance, total = rules.rules[call.rule], position.board.stance, 0.0
    gather(game, rules, rules.terms[rule.home], call.place, OPEN | DONE)
    for index in range(position.posts.count):
        figure = game.posts[index]
        if figure.tile != call.place.tile and finds_figure(game, rules, rules.terms[rule.home], figure, seat):
            total += stance.stake[1 << figure.seat] * stance.prices.back[figure.seat] - position.posts.all[index].value
    return FIRST_TO_FINISH * total


@kernel
def _differs_by_seat(rules: Rules, rule: Rule) -> bool:
    found = False
    for index in range(rule.counts.first, rule.counts.end):
        found |= rules.terms[index].whose != ANYONES
    return found


@kernel
def _value_of_calls(
    pending: Pending, position: ValuedPosition, game: Game, rules: Rules, first: int, foresight: bool
) -> float:
    """Of those that were made only to be weighed, which are taken back."""
    board, tokens, flow, total = position.board, pending.tokens, game.ledger.flow, 0.0
    for index in range(first, flow.calls):
        call = game.ledger.calls[index]
        rule = rules.rules[call.rule]
        by_title, at_end = rule.who == TOKEN_HOLDERS, rule.when == GAME_END
        if rule.at_figure or not follows_mover(rule):
            watch(pending.watches, game, rules, rule.counts, call.place, False)
            watch(pending.watches, game, rules, rule.conditions, call.place, False)
        things, points, is_counted = 0.0, 0.0, False
        for seat in bits(call.seats if by_title else seats_called(game, rules, rule, call)):
            if (rule.limit and is_spent(game, rules, call.rule, seat)) or not all_hold(
                game, rules, rule.conditions, call.place, seat
            ):
                continue
            if not is_counted:
                things, points = expected_sum(board, game, rules, rule.counts, call.place, seat, at_end, foresight)
                is_counted = not _differs_by_seat(rules, rule)
            if by_title and at_end and seat == 0:
                tokens.title_pay[rule.holders_of] += points
            worth = points + effects_worth(tokens, game, rules, rule, seat, things)
            total += board.stance.stake[1 << seat] * worth * (tokens.had[seat][rule.holders_of] if by_title else 1.0)
            if rule.home != NONE and things >= 1:
                total += _loss_of_roles(position, game, rules, call, seat)
    flow.calls = first
    return total


@kernel
def value_of_end_rules(pending: Pending, position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> float:
    flow, first = game.ledger.flow, game.ledger.flow.calls
    for token in range(rules.token_count):
        pending.tokens.title_pay[token] = 0.0
    flow.at_end = True
    for index in bits(rules.on[GAME_END]):
        announce_everywhere(game, rules, index)
    flow.at_end = False
    return _value_of_calls(pending, position, game, rules, first, foresight)


@kernel
def value_of_incomes(pending: Pending, position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> float:
    """From the rules of each turn's start and end, as long as things should stay as they are."""
    total, mover, first = 0.0, game.now.seat, game.ledger.flow.calls
    for index in bits(rules.on[TURN_START] | rules.on[TURN_END]):
        for seat in range(0 if rules.rules[index].may else game.players):
            turns = position.board.stance.turns[seat]
            game.now.seat = seat
            announce_everywhere(game, rules, index)
            lasting = min(turns, LASTING_TURNS + LASTING_SHARE * turns if foresight else 1.0)
            total += lasting * _value_of_calls(pending, position, game, rules, first, False)
    game.now.seat = mover
    return total


@kernel
def _likelihood(rule: Rule, forecast: Forecast, position: ValuedPosition, mover: int, foresight: bool) -> float:
    """How often an event should happen to a feature, with this mover where that matters."""
    chance = 0.0 if forecast.form == FIELD else forecast.chance
    if rule.when == EXTENDED:
        return extensions(forecast, position.board.stance, mover, foresight) * (1 if follows_mover(rule) else 2)
    if follows_mover(rule):
        return chance * (OWNER_FINISHES if rule.at_figure else HOLDER_FINISHES)
    return 1.0 if rule.when == SCORED else chance


@kernel
def value_of_feature_rules(
    pending: Pending, position: ValuedPosition, game: Game, rules: Rules, root: int, kinds: int, foresight: bool
) -> float:
    """On one feature, with some kinds of figure. A rule for whoever extends it is as good for all, and left out."""
    forecast, total, mover, first = position.board.features.forecasts[root], 0.0, game.now.seat, game.ledger.flow.calls
    marks = NONE
    for index in bits(rules.on[EXTENDED] | rules.on[SCORED] | rules.on[COMPLETED] * (forecast.form != FIELD)):
        rule, movers = rules.rules[index], 1 << mover
        if rule.has_subject and rule.of.terrains >> forecast.feature.terrain & 1 == 0 and rule.of.markings == 0:
            continue
        if rule.at_figure and rule.at_figures.kinds & kinds == 0:
            continue
        needed = needed_markings(rules, rule)
        if needed:
            marks = marks_of_feature(game, rules, root, True) if marks == NONE else marks
            if marks & needed == 0:
                continue
        if follows_mover(rule):
            movers = seats_on(game, rules, root) if rule.at_figure else forecast.seats * (rule.when != EXTENDED)
        for seat in bits(movers):
            likelihood = _likelihood(rule, forecast, position, seat, foresight)
            if likelihood:
                game.now.seat = seat
                announce_feature(game, rules, index, root)
                total += likelihood * _value_of_calls(pending, position, game, rules, first, foresight)
    game.now.seat = mover
    return total


@kernel
def value_of_role_rules(pending: Pending, position: ValuedPosition, game: Game, rules: Rules, foresight: bool) -> float:
    """Those on the finishing and scoring of the roles and buildings that figures hold."""
    total, mover, first = 0.0, game.now.seat, game.ledger.flow.calls
    for index in bits(rules.on[SCORED] | rules.on[COMPLETED] * foresight):
        rule = rules.rules[index]
        for number in range(position.posts.count if rule.of.markings | rule.of_roles else 0):
            figure, chance = game.posts[number], 1.0
            if rule.when == COMPLETED or follows_mover(rule):
                chance = (
                    stage_chances(position.board, game, rules, figure, position.posts.all[number])[0]
                    if foresight
                    else 0.0
                )
                chance *= HOLDER_FINISHES if follows_mover(rule) else 1.0
            if chance:
                was_called, figure.called, game.now.seat = figure.called, True, figure.seat
                announce_buildings(game, rules, index, figure.tile)
                announce_post(game, rules, index, figure)
                figure.called = was_called
                total += chance * _value_of_calls(pending, position, game, rules, first, foresight)
    game.now.seat = mover
    return total
