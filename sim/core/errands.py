"""Rules that wait for a choice, a roll or a target: which is at hand, what it offers, and what an answer does.

An errand is a call of a rule for one seat. It stays in the ledger until it is done, with all that it must remember.
"""

from sim.core.breaches import PAY, THINGS, bounded
from sim.core.chance import faces_left
from sim.core.counting import all_hold
from sim.core.decisions import CAPTIVE, FIGURE, NOTHING, ask
from sim.core.effects import (
    allows_roll,
    call_followers,
    carry_out_calls,
    is_spent,
    pay_by_rule,
    rule_source,
    take_effect,
)
from sim.core.events import announce_figure
from sim.core.figures import count_strengths, dismiss_helpers, may_add_second
from sim.core.jit import apart, clear, inline, kernel, local, lowest, popcount, seldom, wrap
from sim.core.layout import ADDING, CHOOSING, NONE, ROLLING, Rules
from sim.core.moves import DECLINE, ROLE_SPOT, SEGMENT_SPOT, cell_of, figure_of, rot_of, rule_of, spot_of, subject_of
from sim.core.pieces import find_captive, find_piece, find_pile, put_piece, remove_piece
from sim.core.places import named_figure
from sim.core.roles import put_post, recall
from sim.core.rule_layout import COLLECT, EXCHANGE, NO_ACT, PUT_FIGURE, PUT_PIECE, RANSOM, SEND
from sim.core.rule_state import FRESH, TO_ROLL, UNDER_WAY, Call, Place
from sim.core.scoring import give_back, put_figure, take_from_home
from sim.core.state import Game, Standing
from sim.core.targets import add_targets, set_place_of_target
from sim.core.turns import seat_after
from sim.limits import MAX_FIGURE_KINDS, MAX_RULE_POINTS, MAX_RULES, MAX_STEPS


@kernel
def errand_at_hand(game: Game, rules: Rules) -> Call:
    """The first of the deepest. Where a rule puts or removes something for several players, the mover goes first."""
    calls, best = game.ledger.calls, 0
    for index in range(1, game.ledger.flow.calls):
        call, head = calls[index], calls[best]
        wait, longer = (call.chooser - game.now.seat) % game.players, (head.chooser - game.now.seat) % game.players
        is_alike = call.depth == head.depth and call.rule == head.rule and rules.rules[call.rule].act.what != SEND
        best = index if call.depth > head.depth or (is_alike and wait < longer) else best
    return calls[best]


@inline
def _is_part_of(rules: Rules, head: Call, call: Call) -> bool:
    """A rule sends figures home, and shares pieces out, at all of its places together."""
    what = rules.rules[head.rule].act.what
    return call.rule == head.rule and (what == COLLECT or (what == SEND and call.seats == head.seats))


@inline
def _is_alternative(rules: Rules, head: Call, call: Call) -> bool:
    """All that could take the place of the turn's figure is offered at once."""
    is_fresh = call.rule != NONE and head.stage == FRESH == call.stage and call.seats == head.seats
    return is_fresh and rules.rules[head.rule].instead_of_figure and rules.rules[call.rule].instead_of_figure


@kernel
def _is_open(game: Game, rules: Rules, call: Call) -> bool:
    rule, seat = rules.rules[call.rule], call.chooser
    if game.limits[seat].barred_rules >> call.rule & 1 and call.stage != TO_ROLL:
        return False
    if call.stage != FRESH or not rule.may:
        return True
    means = game.seats[seat].score if rule.price_token == NONE else game.ledger.holdings.tokens[seat][rule.price_token]
    is_late = rule.instead_of_figure and game.ledger.flow.figure_step_used
    return not (is_late or is_spent(game, rules, call.rule, seat) or 0 < rule.price > means)


@kernel
def list_options(game: Game, rules: Rules) -> int:
    """Fill `game.options` with the answers to the errand at hand, declining aside."""
    head, listed, game.option_count = errand_at_hand(game, rules), 0, 0
    collects = rules.rules[head.rule].act.what == COLLECT
    if not collects:
        add_targets(game, rules, head, False)
        listed = 1 << head.rule
    head.is_errand = collects  # so that it is passed over below
    for index in range(game.ledger.flow.calls):
        call = game.ledger.calls[index]
        if not call.is_errand:
            continue
        is_part = _is_part_of(rules, head, call) and lowest(call.seats) == head.chooser
        if is_part or (_is_alternative(rules, head, call) and _is_open(game, rules, call)):
            stage, call.stage = call.stage, head.stage
            add_targets(game, rules, call, listed >> call.rule & 1 != 0)
            listed, call.stage = listed | 1 << call.rule, stage
    head.is_errand = True
    return game.option_count


@kernel
def _close(game: Game, rules: Rules, head: Call) -> None:
    """The ledger keeps its place until the calls are next carried out."""
    rule = rules.rules[head.rule]
    head.is_errand = False
    for index in range(game.ledger.flow.calls):
        call = game.ledger.calls[index]
        if call.is_errand and _is_part_of(rules, head, call):
            call.rule = NONE
    if rule.alternatives and head.done == 0:
        call_followers(game, rules, rule.alternatives, head, head.chooser, head.place)
    if rule.instead_of_figure and head.stage != FRESH and rule.act.what != SEND:
        flow = game.ledger.flow
        flow.first_figure = 1 + (head.kind if rule.act.what == PUT_FIGURE and head.kind != NONE else MAX_FIGURE_KINDS)
        flow.may_follow = rules.seconds != 0
    head.rule = NONE


@kernel
def _accept(game: Game, rules: Rules, call: Call, move: int) -> None:
    """Pay its price. A ransom goes to whoever holds the captive."""
    rule, seat, source = rules.rules[call.rule], call.chooser, rule_source(rules, call.rule)
    game.ledger.flow.figure_step_used |= rule.instead_of_figure
    points, rolls = -rule.price * (rule.price_token == NONE), rule.faces.count > 0
    if rule.price_token != NONE:
        game.ledger.holdings.tokens[seat][rule.price_token] -= rule.price
    if not rolls:
        take_effect(game, rules, call.rule, seat, call.place, call.things, call.points + points).paid = rule.price
    elif rule.price:
        pay_by_rule(game, rules, source, seat, call.place.tile, 0, points).paid = rule.price
        game.accounts[seat][source].uses -= 1
    if cell_of(move) == CAPTIVE and rule.price and rule.price_token == NONE:
        pay_by_rule(game, rules, source, subject_of(move), call.place.tile, 0, rule.price).paid = -rule.price
        game.accounts[subject_of(move)][source].uses -= 1
    elif cell_of(move) == CAPTIVE and rule.price:
        game.ledger.holdings.tokens[subject_of(move)][rule.price_token] += rule.price


@kernel
def _send(game: Game, rules: Rules, call: Call, subject: int) -> None:
    figure, seat, source = named_figure(game, subject), call.chooser, rule_source(rules, call.rule)
    owner, kind = figure.seat, figure.kind
    captures = rules.rules[call.rule].act.captures and owner != seat
    recall(game, rules, subject)
    if captures:
        take_from_home(game, owner, kind)
        captive = game.captives[game.count.captives]
        captive.seat, captive.kind, captive.holder = owner, kind, seat
        game.count.captives += 1
    game.accounts[seat][source].finished += 1
    for index in range(game.ledger.flow.firings - 1, -1, -1):
        firing = game.ledger.firings[index]
        if firing.source == source and firing.seat == seat:
            firing.sent_home, firing.captured = firing.sent_home + 1, firing.captured + captures
            break


@kernel
def _set_free(game: Game, index: int) -> None:
    give_back(game, game.captives[index].seat, game.captives[index].kind)
    game.count.captives -= 1
    for later in range(index, game.count.captives):
        game.captives[later] = game.captives[later + 1]


@kernel
def take_spot(game: Game, rules: Rules, seat: int, tile: int, move: int) -> Standing:
    spot = spot_of(move)
    if spot >= ROLE_SPOT:
        put_post(game, rules, seat, tile, spot - ROLE_SPOT, figure_of(move))
        return game.posts[game.count.posts - 1]
    put_figure(game, rules, seat, tile, spot - SEGMENT_SPOT, figure_of(move))
    return game.figures[game.count.figures - 1]


@inline
def _segment_named(game: Game, move: int) -> int:
    return game.tiles[subject_of(move)].first + spot_of(move) - SEGMENT_SPOT if spot_of(move) else 0


@kernel
def _move_piece(game: Game, rules: Rules, call: Call, move: int, tile: int) -> None:
    kind = figure_of(move)
    trail = game.ledger.trails[kind]
    if rules.rules[call.rule].act.walks:
        start = game.piles[find_piece(game, kind)].tile
        if call.done == 0:
            clear(trail)
        trail.words[start >> 6] |= wrap(1 << (start & 63))
    put_piece(game, rules, kind, tile, _segment_named(game, move), rule_source(rules, call.rule))
    if cell_of(move) == FIGURE:
        named_figure(game, subject_of(move)).beside |= 1 << kind


@kernel
def _act(game: Game, rules: Rules, call: Call, move: int) -> None:
    """Once, on one target."""
    rule, seat, kind, subject = rules.rules[call.rule], call.chooser, figure_of(move), subject_of(move)
    what, target = rule.act.what, local(Place)
    is_placed = cell_of(move) not in (NOTHING, CAPTIVE)
    if is_placed:
        set_place_of_target(target, game, rules, move)
    if what == SEND:
        _send(game, rules, call, subject)
    elif what == PUT_PIECE:
        _move_piece(game, rules, call, move, target.tile)
    elif what == PUT_FIGURE:
        figure = take_spot(game, rules, seat, subject, move)
        figure.corner = (1 + rot_of(move)) * rule.act.corner
        count_strengths(game, rules)
        announce_figure(game, rules, figure)
    elif what in (RANSOM, EXCHANGE):
        _set_free(game, find_captive(game, seat, subject, kind))
        if what == EXCHANGE:
            _set_free(game, find_captive(game, subject, seat, NONE))
    elif what != NO_ACT:
        pile = find_pile(game, kind, subject, _segment_named(game, move))
        remove_piece(game, rules, find_piece(game, kind) if rules.pieces[kind].is_single else pile)
    if what == COLLECT:
        take_effect(game, rules, call.rule, seat, target, 1, rules.terms[rule.act.aim].points)
    game.ledger.flow.acts += what not in (NO_ACT, SEND)
    call.done, call.kind = call.done + 1, kind
    if rule.followers:
        call_followers(game, rules, rule.followers, call, seat, target if is_placed else call.place)
    if rule.act.in_turn:
        call.chooser = seat_after(game, seat)


@inline
def _times_left(rules: Rules, call: Call) -> int:
    wanted = rules.rules[call.rule].act.how_many
    return (min(call.roll, MAX_STEPS) if wanted == NONE else wanted) - call.done


@kernel
def _begin(call: Call, stage: int) -> None:
    """From now on it comes before all that was waiting with it."""
    call.depth += call.stage == FRESH
    call.stage = stage


@kernel
def _take(game: Game, rules: Rules, move: int) -> None:
    head = call = errand_at_hand(game, rules)
    for index in range(game.ledger.flow.calls - 1, -1, -1):
        other = game.ledger.calls[index]
        if other.rule == rule_of(move) != head.rule and _is_alternative(rules, head, other):
            call, other.depth = other, head.depth
    rule, is_fresh = rules.rules[call.rule], call.stage == FRESH
    if is_fresh and rule.may:
        _accept(game, rules, call, move)
    if is_fresh and rule.faces.count:
        _begin(call, TO_ROLL)
        call.kind = figure_of(move) if rule.act.what == PUT_FIGURE else NONE
        return
    _begin(call, UNDER_WAY)
    _act(game, rules, call, move)
    if rule.act.what == SEND:
        dismiss_helpers(game, rules)
    if _times_left(rules, call) <= 0:
        _close(game, rules, call)


@seldom
def answer(game: Game, rules: Rules, move: int) -> None:
    if move != DECLINE:
        _take(game, rules, move)
    else:
        head = errand_at_hand(game, rules)
        head.is_errand = False
        for index in range(game.ledger.flow.calls):
            call = game.ledger.calls[index]
            if call.is_errand and _is_alternative(rules, head, call) and not _is_part_of(rules, head, call):
                _close(game, rules, call)
        _close(game, rules, head)
    carry_out_calls(game, rules, True)


@seldom
def show_face(game: Game, rules: Rules, face: int) -> None:
    """The roll multiplies the count, unless it says how far the rule's act goes."""
    call, dice = errand_at_hand(game, rules), game.ledger.dice
    rule, source = rules.rules[call.rule], rule_source(rules, call.rule)
    if rule.dice >= MAX_RULES:
        dice.out[rule.dice - MAX_RULES] = ~faces_left(game, rule) | 1 << face
    dice.rolls[rule.dice] += 1
    call.roll, call.stage, game.ledger.flow.face = rule.faces.of[face], UNDER_WAY, face
    counts = allows_roll(rule.if_roll, call.roll)
    times = call.roll if rule.multiplies else 1
    things = bounded(game, call.things * times, MAX_RULE_POINTS, THINGS, source)
    points = bounded(game, call.points * times, 2 * MAX_RULE_POINTS, PAY, source)
    if counts and things:
        take_effect(game, rules, call.rule, call.chooser, call.place, things, points)
    if counts and rule.act.what == NO_ACT:
        _act(game, rules, call, 0)
    if not counts or _times_left(rules, call) <= 0:
        _close(game, rules, call)
    carry_out_calls(game, rules, True)


@kernel
def _send_all(game: Game, rules: Rules, call: Call) -> None:
    """Those listed, the last first, since a figure that leaves gives its number to the last."""
    _begin(call, UNDER_WAY)
    for _ in range(game.option_count):
        last = 0
        for index in range(game.option_count):
            last = index if game.options[index] > game.options[last] else last
        move, game.options[last] = game.options[last], NONE
        _act(game, rules, call, move)
    dismiss_helpers(game, rules)
    _close(game, rules, call)


@kernel
def _claimants(game: Game, rules: Rules, head: Call) -> int:
    """Pass the choice on to the next of them who can take a piece."""
    seats = 0
    for index in range(game.ledger.flow.calls):
        seats |= game.ledger.calls[index].seats * _is_part_of(rules, head, game.ledger.calls[index])
    _begin(head, UNDER_WAY)
    for _ in range(game.players):
        if seats >> head.chooser & 1 and list_options(game, rules):
            break
        head.chooser = seat_after(game, head.chooser)
    return popcount(seats)


@kernel
def _go_ahead(game: Game, rules: Rules, call: Call) -> bool:
    """Take an errand one step further, or say that it must ask."""
    rule, source, is_fresh = rules.rules[call.rule], rule_source(rules, call.rule), call.stage == FRESH
    what, game.ledger.flow.roll = rule.act.what, call.roll
    if (
        is_fresh
        and what not in (SEND, COLLECT)
        and not all_hold(game, rules, rule.conditions, call.place, call.chooser)
    ):
        call.rule = NONE
        return False
    if not _is_open(game, rules, call):
        _close(game, rules, call)
        return False
    if call.stage == TO_ROLL or (is_fresh and rule.faces.count and not rule.may):
        _begin(call, TO_ROLL)
        ask(game, ROLLING, call.chooser, source, False)
        return True
    is_contested = what == COLLECT and _claimants(game, rules, call) > 1
    count, may = list_options(game, rules), rule.may and (is_fresh or (what == SEND and rule.faces.count == 0))
    for index in range(count * is_fresh):
        if index == 0 or rule_of(game.options[index]) != rule_of(game.options[index - 1]):
            game.accounts[call.chooser][rule_source(rules, rule_of(game.options[index]))].choices += 1
    if count == 0:
        answer(game, rules, DECLINE)
    elif what == SEND and not may and count <= _times_left(rules, call):
        _send_all(game, rules, call)
    elif not may and ((what == COLLECT and not is_contested) or (count == 1 and rule.act.is_fixed)):
        _take(game, rules, game.options[0])
    else:
        ask(game, CHOOSING, call.chooser, source, may)
        return True
    return False


@apart
def run_errands(game: Game, rules: Rules) -> bool:
    """Work through those that wait, and say whether a decision is then pending."""
    flow = game.ledger.flow
    while not game.breach.limit:
        if flow.may_follow and (flow.calls == 0 or errand_at_hand(game, rules).depth == 0):
            flow.may_follow = False
            if may_add_second(game, rules):
                ask(game, ADDING, game.now.seat, NONE, True)
                return True
        if flow.calls == 0:
            return False
        if _go_ahead(game, rules, errand_at_hand(game, rules)):
            return True
        carry_out_calls(game, rules, True)
    flow.calls = 0
    return False
