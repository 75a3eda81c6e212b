"""Sending figures home unpaid, by rule or by a player's choice."""

from sim.core.counting import finds_figure
from sim.core.decisions import ask
from sim.core.effects import is_spent, rule_source, take_effect
from sim.core.figures import dismiss_helpers
from sim.core.jit import apart, kernel, lowest, seldom
from sim.core.layout import SENDING, Rules
from sim.core.places import figure_count, nth_figure, subject_of_figure
from sim.core.regions import gather
from sim.core.roles import recall
from sim.core.rule_layout import DONE, OPEN
from sim.core.state import Game


@kernel
def _count_called(game: Game) -> int:
    count = 0
    for number in range(figure_count(game)):
        count += nth_figure(game, number).called
    return count


@kernel
def stop_sending(game: Game) -> None:
    for number in range(figure_count(game)):
        nth_figure(game, number).called = False
    game.ledger.flow.to_send = 0


@kernel
def _remove(game: Game, rules: Rules, subject: int) -> None:
    ledger, flow = game.ledger, game.ledger.flow
    call, seat = flow.asking, lowest(flow.asking.seats)
    if flow.sent == 0 and rules.rules[call.rule].may:
        take_effect(game, rules, call.rule, seat, call.place.tile, call.things, call.points)
        flow.figure_step_used |= rules.rules[call.rule].instead_of_figure
    recall(game, rules, subject)
    flow.sent, flow.to_send = flow.sent + 1, flow.to_send - 1
    game.accounts[seat][rule_source(rules, call.rule)].finished += 1
    for index in range(flow.firings - 1, -1, -1):
        if ledger.firings[index].source == rule_source(rules, call.rule) and ledger.firings[index].seat == seat:
            ledger.firings[index].sent_home += 1
            break


@seldom
def send_one(game: Game, rules: Rules, subject: int) -> None:
    _remove(game, rules, subject)
    dismiss_helpers(game, rules)


@kernel
def _take_up_next(game: Game, rules: Rules) -> None:
    """Mark the figures that the first waiting rule lets one seat send home, from all of its places together."""
    ledger, flow, kept = game.ledger, game.ledger.flow, 0
    flow.asking = ledger.calls[0]
    index, seat = flow.asking.rule, lowest(flow.asking.seats)
    rule, term = rules.rules[index], rules.terms[rules.rules[index].home]
    barred = (rule.instead_of_figure and flow.figure_step_used) or (rule.may and is_spent(game, rules, index, seat))
    for place in range(flow.calls):
        call = ledger.calls[place]
        if call.rule != index or call.seats != 1 << seat:
            ledger.calls[kept] = call
            kept += 1
        elif not barred:
            gather(game, rules, term, call.place, OPEN | DONE)
            for number in range(figure_count(game)):
                figure = nth_figure(game, number)
                figure.called |= finds_figure(game, rules, term, figure, seat)
    flow.calls, flow.to_send, flow.sent = kept, rule.how_many, 0
    game.accounts[seat][rule_source(rules, index)].choices += _count_called(game) > 0


@apart
def send_figures(game: Game, rules: Rules) -> bool:
    """Work through the waiting calls, and say whether a player must first choose."""
    flow = game.ledger.flow
    while flow.to_send or flow.calls:
        if flow.to_send == 0:
            stop_sending(game)
            _take_up_next(game, rules)
        called, may = _count_called(game), rules.rules[flow.asking.rule].may
        if called and (may or called > flow.to_send):
            ask(game, SENDING, lowest(flow.asking.seats), rule_source(rules, flow.asking.rule), may)
            return True
        for number in range(figure_count(game) - 1, -1, -1):
            if nth_figure(game, number).called:
                _remove(game, rules, subject_of_figure(game, number))
        dismiss_helpers(game, rules)
        flow.to_send = 0
    stop_sending(game)
    return False
