"""What a rule does once it is called: points, tokens and titles, and changes to the order of turns."""

from sim.core.breaches import CALLS, PAY, SKIPS, THINGS, TOKENS, bounded, note_breach
from sim.core.counting import add_up, all_hold, count_things
from sim.core.jit import apart, bits, inline, kernel, seldom
from sim.core.layout import NONE, Rules
from sim.core.rule_layout import EXTRA_TURN, MOST, REVERSE_TURNS, SKIP_TURN, TOKEN_HOLDERS, Rule, Token
from sim.core.rule_state import MAX_FIRINGS, Call, Firing, Place
from sim.core.scoring import book
from sim.core.state import Game
from sim.core.turns import can_gain_turn, gain_turn, lose_turn, reverse_order
from sim.limits import MAX_CALLS, MAX_RULE_POINTS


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
    call.rule, call.seats, call.sending, call.place = rule, seats, False, place
    return call


@kernel
def _pay(game: Game, rules: Rules, source: int, seat: int, tile: int, things: int, points: int) -> Firing:
    account, flow = game.accounts[seat][source], game.ledger.flow
    points = book(game, rules, seat, source, points)
    account.uses += 1
    account.squares += 1.0 * points * points
    account.best = max(account.best, points)
    flow.firings = min(flow.firings + 1, MAX_FIRINGS)
    firing = game.ledger.firings[flow.firings - 1]
    firing.source, firing.seat, firing.tile, firing.things, firing.points = source, seat, tile, things, points
    firing.gained, firing.took_title, firing.changed_turns, firing.sent_home = 0, False, False, 0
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


@kernel
def take_effect(game: Game, rules: Rules, index: int, seat: int, tile: int, things: int, points: int) -> None:
    """All but sending figures home."""
    rule = rules.rules[index]
    firing = _pay(game, rules, rule_source(rules, index), seat, tile, things, points)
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
    seats = seats_called(game, rules, rule, call)
    for step in range(game.players):
        seat = (game.now.seat + step) % game.players
        if seats >> seat & 1 == 0 or is_spent(game, rules, call.rule, seat):
            continue
        if not all_hold(game, rules, rule.conditions, call.place, seat):
            continue
        found, flow.entry = flow.found, (flow.firings + 1) * (game.is_watched and not rule.may)
        things, points = add_up(game, rules, rule.counts, call.place, seat)
        flow.entry = 0
        if things == 0:
            flow.found = found
            continue
        things = bounded(game, things, MAX_RULE_POINTS, THINGS, rule_source(rules, call.rule))
        points = bounded(game, points, 2 * MAX_RULE_POINTS, PAY, rule_source(rules, call.rule))  # for `Call` to hold
        if not rule.may:
            take_effect(game, rules, call.rule, seat, call.place.tile, things, points)
        if rule.home != NONE:
            sending = add_call(game, rules, call.rule, 1 << seat, call.place)
            sending.sending, sending.things, sending.points = True, things, points


@apart
def carry_out_calls(game: Game, rules: Rules, late_too: bool) -> None:
    """In the order of the rules. Only the calls that must wait are left."""
    ledger, count, waiting, kept = game.ledger, game.ledger.flow.calls, 0, 0
    for index in range(count):
        waiting |= 1 << ledger.calls[index].rule
    for rule in bits(waiting):
        for index in range(count if late_too or not rules.rules[rule].late else 0):
            call = ledger.calls[index]
            if call.rule == rule and not call.sending:
                _carry_out(game, rules, call)
                call.rule = call.rule if call.sending else NONE
    for index in range(ledger.flow.calls):
        ledger.calls[kept] = ledger.calls[index]
        kept += ledger.calls[index].rule != NONE
    ledger.flow.calls = kept


@kernel
def holding_worth(token: Token, held: int) -> int:
    """What so many tokens pay at the end, whatever the others have."""
    return token.points * held + (token.scale[min(held, token.steps) - 1] if held and token.steps else 0)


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
                _pay(game, rules, token_source(rules, token), seat, NONE, held, token_worth(game, rules, token, seat))
