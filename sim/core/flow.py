"""The course of a turn under rules on events and figures with rules of their own.

| stage reached | what comes next |
|---|---|
| | the tile is laid; rules on `laid` and `extended`; the figure; rules on `figure-placed` |
| FIGURE_PUT | a second figure may follow |
| FIGURES_PUT | the late rules on `laid` and `extended` |
| SCORING_DUE | figures are sent home; rules on `finished` and `scored`; the scoring |
| SCORING_DONE | figures stay or not; the late rules on `finished` and `scored` |
| LATE_RULES_DONE | figures are sent home; rules on `turn-end`, or around an extra turn only those for each part |
| ENDING | figures are sent home, and the turn is over |
"""

from sim.core.effects import carry_out_calls, pay_tokens
from sim.core.events import (
    announce_everywhere,
    announce_figure,
    announce_finished,
    announce_laying,
    announce_recall,
)
from sim.core.figures import count_strengths, dismiss_helpers, may_add_second
from sim.core.jit import bits, clear, inline, kernel, seldom
from sim.core.layout import NONE, Rules
from sim.core.moves import NO_SPOT, ROLE_SPOT, SEGMENT_SPOT, TAKE_BACK, figure_of, spot_of, subject_of
from sim.core.roles import (
    asked_post,
    leave_or_wait,
    pay_as_it_stands,
    pay_stages,
    put_post,
    score_as_it_stands,
    stage_complete,
    take_post,
)
from sim.core.rule_layout import GAME_END, PLACED, SCORED, TURN_END, TURN_START
from sim.core.rule_state import ENDING, FIGURE_PUT, FIGURES_PUT, LATE_RULES_DONE, SCORING_DONE, SCORING_DUE
from sim.core.scoring import put_figure, score_closed, take_figure
from sim.core.sending import send_figures, stop_sending
from sim.core.state import ADDING, STAYING, Game
from sim.core.turns import moves_again


@kernel
def take_spot(game: Game, rules: Rules, tile: int, move: int) -> None:
    spot = spot_of(move)
    if spot == TAKE_BACK:
        score_as_it_stands(game, rules, subject_of(move))
    elif spot >= ROLE_SPOT:
        put_post(game, rules, tile, spot - ROLE_SPOT, figure_of(move))
    else:
        put_figure(game, rules, tile, spot - SEGMENT_SPOT, figure_of(move))


@inline
def _refresh(game: Game, rules: Rules) -> None:
    if rules.counted_figures:
        count_strengths(game, rules)


@inline
def _carry_out(game: Game, rules: Rules, late_too: bool) -> None:
    if game.ledger.flow.calls:
        carry_out_calls(game, rules, late_too)


@inline
def _must_choose(game: Game, rules: Rules) -> bool:
    flow = game.ledger.flow
    if flow.calls | flow.to_send | flow.sent == 0:
        return False
    waits = send_figures(game, rules)
    flow.sent *= waits
    _refresh(game, rules)
    return waits


@kernel
def _announce_all(game: Game, rules: Rules, indices: int, late_too: bool) -> None:
    for index in bits(indices):
        announce_everywhere(game, rules, index)
    _carry_out(game, rules, late_too)


@seldom
def open_ledger(game: Game, rules: Rules) -> None:
    clear(game.ledger.flow)
    clear(game.ledger.holdings)
    for seat in range(game.players):
        for token in range(rules.token_count):
            game.ledger.holdings.tokens[seat][token] = rules.tokens[token].start


@seldom
def begin_turn(game: Game, rules: Rules) -> None:
    """An extra turn is part of the one before it: it has no start, and no end of its own."""
    flow = game.ledger.flow
    flow.firings = flow.found = 0
    if not game.order.in_extra:
        flow.has_ended = False
        clear(flow.fired)
        _announce_all(game, rules, rules.on[TURN_START], True)
        _must_choose(game, rules)


@seldom
def add_figure(game: Game, rules: Rules, move: int) -> None:
    """On the tile just laid."""
    take_spot(game, rules, game.count.tiles - 1, move)
    _refresh(game, rules)
    if rules.on[PLACED]:
        in_role = spot_of(move) >= ROLE_SPOT
        announce_figure(
            game, rules, game.posts[game.count.posts - 1] if in_role else game.figures[game.count.figures - 1]
        )
        _carry_out(game, rules, True)


@seldom
def follow_laying(game: Game, rules: Rules, move: int) -> None:
    flow, spot = game.ledger.flow, spot_of(move)
    flow.stage, flow.figure_step_used = FIGURE_PUT, spot != NO_SPOT or game.now.has_claimed
    flow.first_figure, flow.has_recalled = 0 if spot == NO_SPOT else 1 + figure_of(move), spot == TAKE_BACK
    _refresh(game, rules)
    announce_laying(game, rules, False)
    _carry_out(game, rules, True)
    if spot == TAKE_BACK:
        flow.first_figure = 1 + game.posts[subject_of(move)].kind
        announce_recall(game, rules, game.posts[subject_of(move)])
        _carry_out(game, rules, False)
        take_spot(game, rules, NONE, move)
        _carry_out(game, rules, True)
    elif spot != NO_SPOT:
        add_figure(game, rules, move)


@seldom
def score_with_rules(game: Game, rules: Rules, filled: int) -> None:
    """Roles count while every figure still stands. `filled` is the tile that has come into an empty cell, or NONE."""
    finishes = game.count.settled < game.count.closed
    _refresh(game, rules)
    announce_finished(game, rules, filled)
    _carry_out(game, rules, False)
    for index in range(game.count.posts):
        if stage_complete(game, rules, game.posts[index]):
            pay_stages(game, rules, index)
            game.posts[index].called = True
    score_closed(game, rules)
    for index in range(game.count.figures - 1 if finishes else -1, -1, -1):
        if game.features[game.root[game.figures[index].segment]].open == 0:  # a helper, with no follower there
            take_figure(game, rules, index, 0.0, True)
    for index in range(game.count.posts - 1, -1, -1):
        if game.posts[index].called:
            game.posts[index].called = False
            leave_or_wait(game, rules, index)
    game.ledger.flow.stage = SCORING_DONE


@seldom
def follow_purchase(game: Game, rules: Rules) -> None:
    dismiss_helpers(game, rules)
    _refresh(game, rules)


@seldom
def go_on(game: Game, rules: Rules) -> bool:
    """Carry the turn on as far as it goes by itself, and say whether a player must first choose."""
    flow, now = game.ledger.flow, game.now
    if flow.stage == FIGURE_PUT:
        flow.stage = FIGURES_PUT
        if rules.seconds and may_add_second(game, rules):
            now.phase = ADDING
            return True
    if flow.stage == FIGURES_PUT:
        announce_laying(game, rules, True)
        _carry_out(game, rules, True)
        flow.stage = SCORING_DUE
    if flow.stage == SCORING_DUE:
        if _must_choose(game, rules):
            return True
        score_with_rules(game, rules, game.count.tiles - 1)
    if flow.stage == SCORING_DONE:
        asked = asked_post(game)
        if asked != NONE:
            now.phase, now.decider = STAYING, game.posts[asked].seat
            return True
        _refresh(game, rules)
        _carry_out(game, rules, True)
        flow.stage = LATE_RULES_DONE
    if flow.stage == LATE_RULES_DONE:
        if _must_choose(game, rules):
            return True
        flow.stage = ENDING
        if now.has_laid:
            ends = not flow.has_ended and not moves_again(game)
            flow.has_ended |= ends
            _announce_all(game, rules, rules.on[TURN_END] if ends else rules.on_part_end, True)
    if _must_choose(game, rules):
        return True
    flow.stage = SCORING_DONE
    return False


@seldom
def before_final_scoring(game: Game, rules: Rules) -> None:
    """The rules and the roles. A game that is ended within a turn, to see how it stands, forgoes the choices left."""
    flow = game.ledger.flow
    stop_sending(game)
    flow.calls = 0
    if flow.stage in (FIGURE_PUT, FIGURES_PUT, SCORING_DUE):
        score_with_rules(game, rules, game.count.tiles - 1)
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


@seldom
def after_final_scoring(game: Game, rules: Rules) -> None:
    _carry_out(game, rules, True)
    game.ledger.flow.calls = 0
    pay_tokens(game, rules)
