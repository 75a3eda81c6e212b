"""The course of a turn. A stage that the rules have nothing for costs one test.

| stage reached | what comes next |
|---|---|
| | rules on `drawn`; errands; the tile; rules on `laid` and `extended`; the figure; rules on `figure-placed` |
| FIGURE_PUT | a second figure may follow |
| FIGURES_PUT | the late rules on `laid` and `extended` |
| SCORING_DUE | errands; rules on `finished` and `scored`; the scoring |
| SCORING_DONE | figures stay or not; the late rules on `finished` and `scored` |
| LATE_RULES_DONE | errands; rules on `turn-end`, or around an extra turn only those for each part |
| ENDING | errands, and the turn is over |
"""

from sim.core.decisions import ask
from sim.core.effects import carry_out_calls, pay_tokens
from sim.core.errands import run_errands, take_spot
from sim.core.events import (
    announce_due,
    announce_everywhere,
    announce_figure,
    announce_finished,
    announce_laying,
    announce_recall,
)
from sim.core.figures import count_strengths, dismiss_helpers, may_add_second
from sim.core.jit import apart, bits, clear, inline, kernel, seldom
from sim.core.layout import ADDING, NONE, STAYING, Rules
from sim.core.moves import NO_SPOT, TAKE_BACK, figure_of, spot_of, subject_of
from sim.core.pieces import clear_finished
from sim.core.places import named_figure
from sim.core.roles import (
    asked_post,
    leave_or_wait,
    pay_as_it_stands,
    pay_stages,
    recall,
    stage_complete,
    take_post,
)
from sim.core.rule_layout import COMPLETED, DRAWN, EXTENDED, GAME_END, LAID, PLACED, SCORED, TURN_END, TURN_START
from sim.core.rule_state import ENDING, FIGURE_PUT, FIGURES_PUT, LATE_RULES_DONE, SCORING_DONE, SCORING_DUE
from sim.core.scoring import score_closed, score_feature, take_figure
from sim.core.state import ALL_FIGURES, Game
from sim.core.turns import moves_again


@inline
def _refresh(game: Game, rules: Rules) -> None:
    if rules.counted_figures | rules.settling:
        count_strengths(game, rules)


@inline
def _carry_out(game: Game, rules: Rules, late_too: bool) -> None:
    if game.ledger.flow.calls:
        carry_out_calls(game, rules, late_too)


@inline
def _must_choose(game: Game, rules: Rules) -> bool:
    flow = game.ledger.flow
    waits = (flow.calls != 0 or flow.may_follow) and run_errands(game, rules)
    _refresh(game, rules)
    return waits


@inline
def _announce_all(game: Game, rules: Rules, indices: int, late_too: bool) -> None:
    for index in bits(indices):
        announce_everywhere(game, rules, index)
    _carry_out(game, rules, late_too)


@inline
def _announce_laying(game: Game, rules: Rules, late: bool) -> None:
    if rules.on[LAID] | rules.on[EXTENDED]:
        announce_laying(game, rules, late)
    _carry_out(game, rules, True)


@kernel
def open_ledger(game: Game, rules: Rules) -> None:
    clear(game.ledger.flow)
    if rules.token_count:
        clear(game.ledger.holdings)
    if rules.has_dice:
        clear(game.ledger.dice)
    for token in range(rules.token_count):
        for seat in range(game.players):
            game.ledger.holdings.tokens[seat][token] = rules.tokens[token].start[game.players]


@inline
def begin_turn(game: Game, rules: Rules) -> None:
    """An extra turn is part of the one before it: it has no start, and no end of its own."""
    flow = game.ledger.flow
    game.count.scorings = flow.firings = flow.found = 0
    if rules.rule_count and not game.order.in_extra:
        flow.has_ended = False
        clear(flow.fired)
        _announce_all(game, rules, rules.on[TURN_START], True)
        _must_choose(game, rules)


@apart
def follow_drawing(game: Game, rules: Rules) -> bool:
    """With a tile in hand that fits. Says whether a decision is pending before it is laid."""
    game.now.was_announced = True
    _announce_all(game, rules, rules.on[DRAWN], True)
    return _must_choose(game, rules)


@inline
def add_figure(game: Game, rules: Rules, move: int) -> None:
    """On the tile just laid."""
    figure = take_spot(game, rules, game.now.seat, game.count.tiles - 1, move)
    _refresh(game, rules)
    if rules.on[PLACED]:
        announce_figure(game, rules, figure)
        _carry_out(game, rules, True)


@apart
def _take_back(game: Game, rules: Rules, subject: int) -> None:
    """In place of the turn's figure, and paid as it stands."""
    game.ledger.flow.first_figure = 1 + named_figure(game, subject).kind
    announce_recall(game, rules, named_figure(game, subject))
    _carry_out(game, rules, False)
    pay_as_it_stands(game, rules, subject - ALL_FIGURES)
    recall(game, rules, subject)
    _carry_out(game, rules, True)


@inline
def follow_laying(game: Game, rules: Rules, move: int) -> None:
    flow, spot = game.ledger.flow, spot_of(move)
    flow.stage, flow.figure_step_used = FIGURE_PUT, (spot != NO_SPOT) | game.now.has_claimed
    flow.first_figure, flow.has_recalled = (1 + figure_of(move)) * (spot != NO_SPOT), spot == TAKE_BACK
    _refresh(game, rules)
    _announce_laying(game, rules, False)
    if spot == TAKE_BACK:
        _take_back(game, rules, subject_of(move))
    elif spot != NO_SPOT:
        add_figure(game, rules, move)


@kernel
def _send_helpers_home(game: Game, rules: Rules) -> None:
    """Those on finished features that had no follower."""
    for index in range(game.count.figures - 1, -1, -1):
        figure = game.figures[index]
        if game.features[game.root[figure.segment]].open == 0 and not rules.figures[figure.kind].stays:
            take_figure(game, rules, index, 0.0, True)


@seldom
def _score_due(game: Game, rules: Rules) -> None:
    """As at the end of the game."""
    game.ledger.flow.has_due = False
    for index in range(game.count.posts):
        if game.posts[index].due:
            pay_as_it_stands(game, rules, index)
    for index in range(game.count.posts - 1, -1, -1):
        if game.posts[index].due:
            take_post(game, index)
    index = 0
    while index < game.count.figures:
        figure, index = game.figures[index], index + 1
        if figure.due:
            score_feature(game, rules, game.root[figure.segment], figure.added)
            index = 0


@inline
def score(game: Game, rules: Rules, filled: int) -> None:
    """Roles count while every figure still stands. `filled` is the tile that has come into an empty cell, or NONE."""
    finishes, paid = game.count.settled < game.count.closed, False
    _refresh(game, rules)
    if rules.on[COMPLETED] | rules.on[SCORED]:
        announce_finished(game, rules, filled)
    if game.ledger.flow.has_due:
        announce_due(game, rules)
    _carry_out(game, rules, False)
    for index in range(game.count.posts):
        if stage_complete(game, rules, game.posts[index]):
            pay_stages(game, rules, index)
            game.posts[index].called = paid = True
    score_closed(game, rules)
    if rules.helpers and finishes:
        _send_helpers_home(game, rules)
    if rules.leaving_pieces and finishes:
        clear_finished(game, rules)
    for index in range(game.count.posts - 1 if paid else -1, -1, -1):
        if game.posts[index].called:
            game.posts[index].called = game.posts[index].due = False
            leave_or_wait(game, rules, index)
    if game.ledger.flow.has_due:
        _score_due(game, rules)
    game.ledger.flow.stage = SCORING_DONE


@inline
def follow_purchase(game: Game, rules: Rules) -> None:
    if rules.special_figures:
        dismiss_helpers(game, rules)
    _refresh(game, rules)


@inline
def go_on(game: Game, rules: Rules) -> bool:
    """Carry the turn on as far as it goes by itself, and say whether a decision is then pending."""
    flow, now = game.ledger.flow, game.now
    if flow.stage == FIGURE_PUT:
        flow.stage = FIGURES_PUT
        if rules.seconds and may_add_second(game, rules):
            ask(game, ADDING, now.seat, NONE, True)
            return True
    if flow.stage == FIGURES_PUT:
        _announce_laying(game, rules, True)
        flow.stage = SCORING_DUE
    if flow.stage == SCORING_DUE:
        if rules.rule_count and _must_choose(game, rules):
            return True
        score(game, rules, game.count.tiles - 1)
    if flow.stage == SCORING_DONE:
        asked = asked_post(game) if rules.has_later_stages else NONE
        if asked != NONE:
            ask(game, STAYING, game.posts[asked].seat, game.posts[asked].claim, True)
            return True
        _refresh(game, rules)
        _carry_out(game, rules, True)
    return rules.rule_count > 0 and _end_with_rules(game, rules)


@apart
def _end_with_rules(game: Game, rules: Rules) -> bool:
    flow = game.ledger.flow
    if flow.stage != ENDING:
        flow.stage = LATE_RULES_DONE
        if _must_choose(game, rules):
            return True
        flow.stage = ENDING
        if game.now.has_laid:
            ends = not flow.has_ended and not moves_again(game)
            flow.has_ended |= ends
            _announce_all(game, rules, rules.on[TURN_END] if ends else rules.on_part_end, True)
    if _must_choose(game, rules):
        return True
    flow.stage = SCORING_DONE
    return False


@apart
def score_apart(game: Game, rules: Rules, filled: int) -> None:
    score(game, rules, filled)


@kernel
def score_all(game: Game, rules: Rules) -> None:
    """The final scoring. A game that is ended within a turn, to see how it stands, forgoes the choices left."""
    flow = game.ledger.flow
    flow.calls, flow.may_follow = 0, False
    if flow.stage in (FIGURE_PUT, FIGURES_PUT, SCORING_DUE):
        score_apart(game, rules, game.count.tiles - 1)
        _carry_out(game, rules, True)
        flow.calls = 0
    flow.at_end = True
    clear(flow.fired)
    _announce_all(game, rules, rules.on[SCORED], False)
    _announce_all(game, rules, rules.on[GAME_END], False)
    for index in range(game.count.posts):
        pay_as_it_stands(game, rules, index)
    while game.count.posts:
        take_post(game, game.count.posts - 1)
    while game.count.figures:
        score_feature(game, rules, game.root[game.figures[game.count.figures - 1].segment], 0)
    _carry_out(game, rules, True)
    flow.calls = 0
    if rules.token_count:
        pay_tokens(game, rules)
