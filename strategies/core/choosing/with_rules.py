"""The choice under mechanisms. Moves that set off a rule are made on a spare table and valued from nothing."""

from typing import Annotated

from sim.core.board import fitting_cells
from sim.core.figures import special_spots
from sim.core.jit import F64, I8, I64, Record, Row, bits, inline, kernel, wrap
from sim.core.layout import FIELD, NONE, Rules
from sim.core.listing import Moves, add_answers, add_move, add_spots
from sim.core.moves import placement, with_figure
from sim.core.rule_layout import EXTENDED
from sim.core.state import ALL_FIGURES, MAX_CELLS, WORDS, Game
from strategies.core.choosing.eventful import (
    EACH_FIGURE_TOO,
    NO_EVENT,
    OWN_EVENT,
    SAME_EVENT,
    Triggers,
    find_triggers,
    finishes_eventfully,
    may_finish,
    need_of_cell,
    touches,
)
from strategies.core.choosing.placements import Chooser, rank_placements, take_tile, try_cell
from strategies.core.choosing.playing_out import Judge, gain_of
from strategies.core.choosing.ranking import EACH_SORT, Ranking, propose, start_ranking
from strategies.core.value.modifiers import expected_change, extension_worth, extensions, helper_price, share_kept

UNKNOWN_GAIN = 6.0  # the most that a special figure is taken to bring where nothing quicker tells
SPECIAL_MOVES = 4  # that are valued from nothing, the most promising first


class RuleChooser(Record):
    judge: Judge
    triggers: Triggers
    fits: Annotated[Row[I64], 4 * WORDS]  # the tile's own, while the eventful ones are hidden from the trials
    needs: Annotated[Row[I8], 4 * MAX_CELLS]
    best: Ranking
    special: Ranking
    waiting: Moves  # to be valued from nothing
    hopes: Annotated[Row[F64], ALL_FIGURES]  # by figure on the map: what a helper beside it should bring


@kernel
def _set_aside_eventful(rule_chooser: RuleChooser, game: Game, rules: Rules) -> tuple[int, int]:
    """Take them out of the tile's fits. Returns the needs that occur, as bits, and the fits that are left."""
    triggers, pending, occurring, left = rule_chooser.triggers, rule_chooser.judge.pending, 0, 0
    find_triggers(triggers, game, rules)
    for word in range(game.count.words):
        sets = game.frontier[word]
        for rot in range(4):
            rule_chooser.fits[4 * word + rot] = sets.fits[rot]
        for bit in bits(fitting_cells(sets)):
            cell = game.cells[64 * word + bit]
            of_cell = need_of_cell(triggers, pending, game, rules, cell)
            finishing = of_cell < OWN_EVENT and may_finish(game, rules, cell)
            for rot in range(4):
                if sets.fits[rot] >> bit & 1:
                    finishes = finishing and finishes_eventfully(triggers, pending, game, rules, cell, rot)
                    need = rule_chooser.needs[4 * (64 * word + bit) + rot] = OWN_EVENT if finishes else of_cell
                    sets.fits[rot] ^= wrap((need != NO_EVENT or triggers.by_spot) << bit)
                    occurring |= 1 << need
        left |= fitting_cells(sets)
    return occurring, left


@inline
def _add_ranked(waiting: Moves, ranking: Ranking) -> None:
    for place in range(ranking.count):
        add_move(waiting, ranking.moves[place])


@kernel
def _list_best(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, need: int, size: int, foresight: bool
) -> None:
    """By their trials, of all the placements with one need."""
    start_ranking(chooser.ranking, size, 0.0)
    for word in range(game.count.words):
        for rot in range(4):
            for bit in bits(game.frontier[word].fits[rot]):
                if rule_chooser.needs[4 * (64 * word + bit) + rot] == need:
                    try_cell(chooser, game, rules, 64 * word + bit, 1 << rot, foresight)
    _add_ranked(rule_chooser.waiting, chooser.ranking)


@kernel
def _list_each(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, need: int, size: int, foresight: bool
) -> None:
    """Every placement with one need."""
    for word in range(game.count.words):
        for rot in range(4):
            for bit in bits(game.frontier[word].fits[rot]):
                slot = 64 * word + bit
                if rule_chooser.needs[4 * slot + rot] != need:
                    continue
                if need == EACH_FIGURE_TOO:
                    add_spots(rule_chooser.waiting, game, rules, slot, rot)
                    continue
                start_ranking(chooser.ranking, size, 0.0)
                try_cell(chooser, game, rules, slot, 1 << rot, foresight)
                _add_ranked(rule_chooser.waiting, chooser.ranking)


@kernel
def _is_foreseeable(rules: Rules, figure: int) -> bool:
    """Whether it is a helper beside a follower, which no rule names but those on extending."""
    named = False
    for index in range(rules.rule_count):
        rule = rules.rules[index]
        named |= rule.when != EXTENDED and rule.at_figure and rule.at_figures.kinds >> figure & 1 != 0
    return rules.figures[figure].beside_own and rules.followers >> figure & 1 == 0 and not named


@kernel
def _hope_beside_own(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, figure: int, foresight: bool
) -> bool:
    """Fill in `hopes` for one kind of helper, and say whether there is any."""
    board, tokens, me, any_hope = chooser.position.board, rule_chooser.judge.pending.tokens, game.now.seat, False
    stance = board.stance
    kind, price = rules.figures[figure], helper_price(tokens, stance, game, rules, figure, me) * foresight
    each = extension_worth(tokens, game, rules, figure, me)
    for index in range(game.count.figures):
        own, hope = game.figures[index], 0.0
        if own.seat == me and kind.terrains >> own.claim & 1:
            forecast, modifier = board.features.forecasts[game.root[own.segment]], kind.modifier
            chance = 0.0 if forecast.form == FIELD else forecast.chance
            change = chance * expected_change(rules, forecast, True, modifier.add_rate, modifier.factor)
            change += (1.0 - chance) * expected_change(
                rules, forecast, False, modifier.end_add_rate, modifier.end_factor
            )
            hope = change * stance.stake[forecast.seats & (1 << me if kind.only_owner else -1)]
            hope += each * extensions(forecast, stance, me, foresight) - price * (1.0 - share_kept(forecast))
            hope += foresight * stance.likings.figure[figure]
        rule_chooser.hopes[index] = hope
        any_hope |= hope > 0
    return any_hope


@kernel
def _shortlist_special(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, figure: int, foresight: bool
) -> None:
    """By the trial of the bare placement, and what the figure should add to it."""
    foreseeable, turn = _is_foreseeable(rules, figure), rule_chooser.judge.pending.tokens.turn
    if foreseeable and not _hope_beside_own(rule_chooser, chooser, game, rules, figure, foresight):
        if rule_chooser.special.size != EACH_SORT:
            return
        foreseeable = False
    for word in range(game.count.words):
        for bit in bits(fitting_cells(game.frontier[word])):
            slot, hope = 64 * word + bit, 0.0 if foreseeable else UNKNOWN_GAIN
            for index in range(game.count.figures if foreseeable else 0):
                if rule_chooser.hopes[index] > hope and touches(
                    game, game.cells[slot], game.root[game.figures[index].segment]
                ):
                    hope = rule_chooser.hopes[index]
            for rot in range(4 if hope > 0 else 0):
                need = rule_chooser.needs[4 * slot + rot]
                if game.frontier[word].fits[rot] >> bit & 1 and need != EACH_FIGURE_TOO:
                    _shortlist_spots(
                        rule_chooser,
                        chooser,
                        game,
                        rules,
                        figure,
                        slot,
                        rot,
                        hope + UNKNOWN_GAIN * (need == OWN_EVENT) + turn * (need == SAME_EVENT),
                        foresight,
                    )


@kernel
def _shortlist_spots(
    rule_chooser: RuleChooser,
    chooser: Chooser,
    game: Game,
    rules: Rules,
    figure: int,
    slot: int,
    rot: int,
    hope: float,
    foresight: bool,
) -> None:
    spots = special_spots(game, rules, figure, slot, rot)
    if spots:
        start_ranking(chooser.ranking, 1, 0.0)
        try_cell(chooser, game, rules, slot, 1 << rot, foresight)
    for spot in bits(spots):
        propose(rule_chooser.special, with_figure(placement(slot, rot), spot, figure), chooser.ranking.values[0] + hope)


@kernel
def rank_with_rules(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool
) -> None:
    """After `begin_judging`, with a tile in hand: leave the best moves in `best`.

    Every trial comes first, since valuing another table uses up the forecasts of this one.
    """
    best, special, waiting, offer = rule_chooser.best, rule_chooser.special, rule_chooser.waiting, chooser.picker.offer
    occurring, left = _set_aside_eventful(rule_chooser, game, rules)
    by_spot = rule_chooser.triggers.by_spot
    if left:
        rank_placements(chooser, game, rules, game.now.tile, NONE, size, foresight)
    else:
        start_ranking(chooser.ranking, size, chooser.position.board.stance.weights.habit.slip)
        take_tile(chooser, game, rules, game.now.tile, NONE)
    rule_chooser.best, waiting.count = chooser.ranking, 0
    for word in range(game.count.words):
        for rot in range(4):
            game.frontier[word].fits[rot] = rule_chooser.fits[4 * word + rot]
    for need in bits(occurring):
        if need == SAME_EVENT or (by_spot and need != EACH_FIGURE_TOO):
            _list_best(rule_chooser, chooser, game, rules, need, EACH_SORT if by_spot else size, foresight)
        if need >= OWN_EVENT:
            _list_each(rule_chooser, chooser, game, rules, need, size, foresight)
    start_ranking(special, EACH_SORT if size == EACH_SORT else SPECIAL_MOVES, 0.0)
    offer.segments = offer.roles = 0
    for figure in bits(game.seats[game.now.seat].figures & rules.special_figures):
        _shortlist_special(rule_chooser, chooser, game, rules, figure, foresight)
    best.tie = 0.0
    for index in range(waiting.count):
        propose(
            best,
            waiting.moves[index],
            gain_of(rule_chooser.judge, chooser.position, game, rules, waiting.moves[index], foresight),
        )
    for place in range(special.count):
        if special.values[place] > best.floor:
            propose(
                best,
                special.moves[place],
                gain_of(rule_chooser.judge, chooser.position, game, rules, special.moves[place], foresight),
            )


@kernel
def rank_choices(
    rule_chooser: RuleChooser, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool
) -> None:
    """Any decision but a placement."""
    best, waiting = rule_chooser.best, rule_chooser.waiting
    waiting.count = 0
    add_answers(waiting, game, rules)
    best.stream = chooser.ranking.stream
    start_ranking(best, size, chooser.position.board.stance.weights.habit.slip)
    for index in range(waiting.count):
        propose(
            best,
            waiting.moves[index],
            gain_of(rule_chooser.judge, chooser.position, game, rules, waiting.moves[index], foresight),
        )
