"""What a rule does once it is called: points, tokens, titles, turns, and calls of the rules that follow it."""

from sim.core.breaches import CALLS, PAY, SKIPS, THINGS, TOKENS, bounded, note_breach
from sim.core.counting import add_up, all_hold, count_things
from sim.core.holding import holders_of, stands_at
from sim.core.jit import apart, bits, inline, kernel, seldom
from sim.core.layout import NONE, Rules
from sim.core.places import figure_count, nth_figure
from sim.core.rule_layout import (
    ALL_BUT_MOVER,
    EXTRA_TURN,
    HOLDERS,
    MOST,
    MOVER,
    NEXT,
    REVERSE_TURNS,
    SAME,
    SKIP_TURN,
    TOKEN_HOLDERS,
    Faces,
    Rule,
    Token,
)
from sim.core.rule_state import FRESH, MAX_FIRINGS, Call, Firing, Place
from sim.core.scoring import book
from sim.core.state import Game
from sim.core.turns import can_gain_turn, gain_turn, lose_turn, reverse_order, seat_after
from sim.core.worth import usual_rate
from sim.limits import MAX_CALLS, MAX_RULE_POINTS, MAX_RULES


@inline
def rule_source(rules: Rules, rule: int) -> int:
    return rules.claim_count + rule


@inline
def token_source(rules: Rules, token: int) -> int:
    return rules.claim_count + rules.rule_count + token


@kernel
def add_call(game: Game, rules: Rules, rule: int, seats: int, place: Place) -> Call:
    flow = game.ledger.flow
    flow.calls = bounded(game, flow.calls + 1, MAX_CALLS, CALLS, rule_source(rules, rule))
    call = game.ledger.calls[flow.calls - 1]
    call.rule, call.seats, call.is_errand, call.place = rule, seats, False, place
    call.depth = call.roll = 0
    return call


@kernel
def allows_roll(wanted: Faces, roll: int) -> bool:
    found = wanted.count == 0
    for index in range(wanted.count):
        found |= wanted.of[index] == roll
    return found


@seldom
def call_followers(game: Game, rules: Rules, followers: int, after: Call, seat: int, place: Place) -> None:
    """Some rules that follow a call, which has acted at a place for a seat or has done nothing."""
    everyone, depth, roll = (1 << game.players) - 1, after.depth + 1, after.roll
    for index in bits(followers):
        rule, seats = rules.rules[index], everyone
        if rule.who in (SAME, MOVER, NEXT):
            seats = 1 << (seat if rule.who == SAME else game.now.seat if rule.who == MOVER else seat_after(game, seat))
        elif rule.who in (HOLDERS, ALL_BUT_MOVER):
            seats = holders_of(game, rules, place, rule.when) if rule.who == HOLDERS else everyone & ~(1 << seat)
        if seats and (rule.faces.count or allows_roll(rule.if_roll, roll)):
            call = add_call(game, rules, index, seats, place)
            call.depth, call.roll, game.ledger.flow.has_followers = depth, roll, True


@kernel
def pay_by_rule(game: Game, rules: Rules, source: int, seat: int, tile: int, things: int, points: int) -> Firing:
    account, flow = game.accounts[seat][source], game.ledger.flow
    points = book(game, rules, seat, source, points)
    account.uses += 1
    account.squares += 1.0 * points * points
    account.best = max(account.best, points)
    flow.firings = min(flow.firings + 1, MAX_FIRINGS)
    firing = game.ledger.firings[flow.firings - 1]
    firing.source, firing.seat, firing.tile, firing.things, firing.points = source, seat, tile, things, points
    firing.gained, firing.took_title, firing.changed_turns, firing.sent_home = 0, False, False, 0
    firing.captured = firing.paid = 0
    return firing


@kernel
def _gain_tokens(game: Game, rules: Rules, token: int, seat: int, wanted: int) -> int:
    tokens, room = game.ledger.holdings.tokens, rules.tokens[token].supply
    for other in range(game.players):
        room -= tokens[other][token]
    if wanted > room and rules.tokens[token].supply == MAX_RULE_POINTS:  # that is, any number
        note_breach(game, TOKENS, token_source(rules, token))
    gained = max(-tokens[seat][token], min(wanted, max(room, 0)))
    tokens[seat][token] += gained
    return gained


@kernel
def _hand_over(game: Game, token: int, seat: int) -> None:
    for other in range(game.players):
        game.ledger.holdings.tokens[other][token] = other == seat


@kernel
def _try_record(game: Game, token: int, seat: int, things: int) -> bool:
    """Those who reach the same new record in one turn, or in the final scoring, share the title."""
    holdings, time = game.ledger.holdings, 2 * game.now.turn + game.ledger.flow.at_end
    if things > holdings.records[token]:
        holdings.records[token], holdings.record_times[token] = things, time
        _hand_over(game, token, seat)
    elif things == holdings.records[token] and time == holdings.record_times[token]:
        holdings.tokens[seat][token] = 1
    else:
        return False
    return True


@seldom
def _make_due(game: Game, rules: Rules, rule: Rule, place: Place) -> None:
    """The turn's scoring is to pay what stands at a place."""
    flow = game.ledger.flow
    for number in range(figure_count(game)):
        figure = nth_figure(game, number)
        if not (figure.due or rules.figures[figure.kind].stays) and stands_at(game, rules, figure, place):
            figure.due = flow.has_due = True
            flow.acts += 1
            if rule.sets_rate and figure.segment:
                figure.added = rule.rate - usual_rate(rules, figure.claim, False)


@kernel
def take_effect(game: Game, rules: Rules, index: int, seat: int, place: Place, things: int, points: int) -> Firing:
    """All but its act."""
    rule = rules.rules[index]
    firing = pay_by_rule(game, rules, rule_source(rules, index), seat, place.tile, things, points)
    if rule.scores:
        _make_due(game, rules, rule, place)
    if rule.refill != NONE:
        game.ledger.dice.out[rule.refill - MAX_RULES] = 0
    game.ledger.flow.fired[seat] |= 1 << index
    if rule.gain != NONE:
        firing.gained = _gain_tokens(game, rules, rule.gain, seat, things * rule.amount)
    if rule.record != NONE:
        firing.took_title = _try_record(game, rule.record, seat, things)
    if rule.take != NONE:
        _hand_over(game, rule.take, seat)
        firing.took_title = True
    firing.changed_turns = rule.turn != EXTRA_TURN or can_gain_turn(game, seat, rule.repeats)
    if rule.turn == EXTRA_TURN:
        gain_turn(game, seat, rule.repeats)
    elif rule.turn == SKIP_TURN and not lose_turn(game, seat):
        note_breach(game, SKIPS, rule_source(rules, index))
    elif rule.turn == REVERSE_TURNS:
        reverse_order(game)
    return firing


@kernel
def is_spent(game: Game, rules: Rules, index: int, seat: int) -> bool:
    rule = rules.rules[index]
    if rule.once_a_turn and game.ledger.flow.fired[seat] >> index & 1:
        return True
    return 0 < rule.limit <= game.accounts[seat][rule_source(rules, index)].uses


@kernel
def seats_called(game: Game, rules: Rules, rule: Rule, call: Call) -> int:
    """Those who have most of something, or have a token, are found only as the rule is carried out."""
    seats, most = 0 if rule.who in (MOST, TOKEN_HOLDERS) else call.seats, 1
    for seat in range(game.players):
        if rule.who == TOKEN_HOLDERS:
            seats |= (game.ledger.holdings.tokens[seat][rule.holders_of] > 0) << seat
        elif rule.who == MOST:
            own = count_things(game, rules, rules.terms[rule.most_of], call.place, seat)
            seats = 1 << seat if own > most else seats | (own == most) << seat
            most = max(most, own)
    return seats


@kernel
def _carry_out(game: Game, rules: Rules, call: Call) -> None:
    rule, flow = rules.rules[call.rule], game.ledger.flow
    flow.roll = call.roll
    seats = seats_called(game, rules, rule, call)
    for step in range(game.players):
        seat = (game.now.seat + step) % game.players
        if seats >> seat & 1 == 0 or is_spent(game, rules, call.rule, seat):
            continue
        if rule.may and game.limits[seat].barred_rules >> call.rule & 1 and not rule.alternatives:
            continue
        if not all_hold(game, rules, rule.conditions, call.place, seat):
            continue
        found, flow.entry = flow.found, (flow.firings + 1) * (game.is_watched and not rule.is_deferred)
        things, points = add_up(game, rules, rule.counts, call.place, seat)
        flow.entry = 0
        if things == 0:
            flow.found = found
            continue
        things = bounded(game, things, MAX_RULE_POINTS, THINGS, rule_source(rules, call.rule))
        points = bounded(game, points, 2 * MAX_RULE_POINTS, PAY, rule_source(rules, call.rule))  # for `Call` to hold
        if not rule.is_deferred:
            take_effect(game, rules, call.rule, seat, call.place, things, points)
        if rule.is_errand:
            errand = add_call(game, rules, call.rule, 1 << seat, call.place)
            errand.is_errand, errand.things, errand.points, errand.chooser = True, things, points, seat
            errand.depth, errand.roll, errand.stage, errand.kind, errand.done = call.depth, call.roll, FRESH, NONE, 0
        elif rule.followers:
            call_followers(game, rules, rule.followers, call, seat, call.place)


@apart
def carry_out_calls(game: Game, rules: Rules, late_too: bool) -> None:
    """In the order of the rules, and then those that follow them. Only the calls that must wait are left."""
    ledger, flow = game.ledger, game.ledger.flow
    while True:
        count, waiting, kept, flow.has_followers = flow.calls, 0, 0, False
        for index in range(count):
            call = ledger.calls[index]
            waiting |= 0 if call.rule == NONE or call.is_errand else 1 << call.rule
        for rule in bits(waiting):
            for index in range(count if late_too or not rules.rules[rule].late else 0):
                call = ledger.calls[index]
                if call.rule == rule and not call.is_errand:
                    _carry_out(game, rules, call)
                    call.rule = call.rule if call.is_errand else NONE
        for index in range(flow.calls):
            ledger.calls[kept] = ledger.calls[index]
            kept += ledger.calls[index].rule != NONE
        flow.calls = kept
        if not flow.has_followers or game.breach.limit:
            return


@kernel
def holding_worth(token: Token, held: int) -> int:
    """What so many tokens pay at the end, whatever the others have."""
    step = token.scale[min(held, token.steps) - 1] if held and token.steps else 0
    return token.points * held + step * (held if token.each else 1)


@kernel
def token_worth(game: Game, rules: Rules, token: int, seat: int) -> int:
    tokens, most = game.ledger.holdings.tokens, 1
    for other in range(game.players):
        most = max(most, tokens[other][token])
    held = tokens[seat][token]
    return holding_worth(rules.tokens[token], held) + rules.tokens[token].most * (held == most)


@seldom
def pay_tokens(game: Game, rules: Rules) -> None:
    for token in range(rules.token_count):
        for seat in range(game.players):
            held = game.ledger.holdings.tokens[seat][token]
            if held:
                worth = token_worth(game, rules, token, seat)
                pay_by_rule(game, rules, token_source(rules, token), seat, NONE, held, worth)
