"""The moves under mechanisms that lead to another decision: purchases, tiles to choose from, and bare placements."""

from sim.core.drawing import held_on_offer, take_held
from sim.core.flow import go_on
from sim.core.jit import bits, kernel
from sim.core.laying import find_places
from sim.core.layout import CHOOSING, DRAW_MORE, NONE, PLACING, SWAP, Rules
from sim.core.moves import ANSWER, BUY, DECLINE, action_of, rule_of, verb_of, with_subject
from sim.core.state import Game, copy_game
from sim.core.steps import change_table, place
from sim.core.undo import remember, take_back
from strategies.core.buying.buyer import Buyer
from strategies.core.choosing.placements import Chooser, rank_placements
from strategies.core.choosing.playing_out import begin_judging
from strategies.core.choosing.ranking import EACH_SORT, Ranking, propose, start_ranking, withdraw
from strategies.core.choosing.with_rules import RuleChooser, rank_answers, rank_with_rules
from strategies.core.value.position import evaluate_another
from strategies.core.value.tokens import USUAL_SIZE

PURCHASES = 3  # the buyer's moves that are asked for beside those wanted


@kernel
def _judge_table(rule_chooser: RuleChooser, chooser: Chooser, table: Game, rules: Rules, foresight: bool) -> None:
    evaluate_another(chooser.position, table, rules, True, foresight)
    begin_judging(rule_chooser.judge, chooser.position, table, rules)


@kernel
def _added_by_rules(
    rule_chooser: RuleChooser, chooser: Chooser, table: Game, game: Game, rules: Rules, move: int
) -> float:
    """To the table that a purchase leaves, and to the best placement that could follow it."""
    copy_game(table, game, rules)
    change_table(table, rules, move)
    is_asked = go_on(table, rules)
    _judge_table(rule_chooser, chooser, table, rules, True)
    added = rule_chooser.judge.learned
    keeps_tile = rules.actions[action_of(move)].effect not in (DRAW_MORE, SWAP) and not is_asked
    if keeps_tile and find_places(table, rules, table.now.tile):
        added -= rank_placements(chooser, table, rules, table.now.tile, NONE, 1, True)
        added += rank_with_rules(rule_chooser, chooser, table, rules, 1, True)
    return added


@kernel
def add_purchases(
    rule_chooser: RuleChooser, buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, found: Ranking
) -> None:
    """To `best`, which has the other moves. `found` is the ranking of the buyer, who knows nothing of the rules."""
    buyer.choice, before = rule_chooser.best, rule_chooser.judge.learned
    buyer.choice.tie = 0.0
    for rank in range(found.count):
        move = found.moves[rank]
        if verb_of(move) == BUY:
            added = _added_by_rules(rule_chooser, chooser, buyer.spare, game, rules, move)
            propose(buyer.choice, move, found.values[rank] + added - before)
    rule_chooser.best = buyer.choice


@kernel
def rank_drawn_tiles(
    rule_chooser: RuleChooser, buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool
) -> None:
    """Each by its best placement. One that fits nowhere is replaced by any other."""
    table, buyer.choice.stream = buyer.spare, chooser.ranking.stream
    start_ranking(buyer.choice, size, 0.0)
    for index in range(game.now.drawn_count):
        copy_game(table, game, rules)
        table.now.tile, table.now.phase, gain = game.now.drawn[index], PLACING, 0.0
        if find_places(table, rules, table.now.tile):
            _judge_table(rule_chooser, chooser, table, rules, foresight)
            gain = rank_with_rules(rule_chooser, chooser, table, rules, 1, foresight)
        propose(buyer.choice, with_subject(ANSWER, index), gain)
    rule_chooser.best = buyer.choice


@kernel
def rank_held_tiles(
    rule_chooser: RuleChooser, buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool
) -> None:
    """Against a draw. While there are tiles to draw, one that is held should bring a usual feature's points later."""
    table, buyer.choice.stream, supplies = buyer.spare, chooser.ranking.stream, rule_chooser.judge.things.supplies
    usual = (supplies.prospects.tokens.turn + USUAL_SIZE * supplies.rate) * (game.now.left > 0)
    start_ranking(buyer.choice, min(size, EACH_SORT - 1), 0.0)
    propose(buyer.choice, DECLINE if game.now.may_decline else ANSWER, 0.0)
    for index in bits(held_on_offer(game, rules)):
        copy_game(table, game, rules)
        table.now.tile, table.now.phase = take_held(table, rules, index), PLACING
        find_places(table, rules, table.now.tile)
        _judge_table(rule_chooser, chooser, table, rules, foresight)
        gain = rank_with_rules(rule_chooser, chooser, table, rules, 1, foresight) - usual
        propose(
            buyer.choice,
            with_subject(ANSWER, 1 + index),
            gain + foresight * chooser.position.board.stance.likings.tile[index],
        )
    rule_chooser.best = buyer.choice


@kernel
def add_offers(
    rule_chooser: RuleChooser, buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, foresight: bool
) -> None:
    """To the best placements without a figure, what the rules would then offer in its place."""
    table, bare, learned, buyer.choice = buyer.spare, rule_chooser.bare, rule_chooser.judge.learned, rule_chooser.best
    is_settled = bare.size == buyer.choice.size == 1 and buyer.choice.moves[0] == bare.moves[0]
    buyer.choice.tie = 0.0
    if not is_settled:
        copy_game(table, game, rules)
        table.limits[game.now.seat].barred_rules |= rules.open_errands & ~rules.offers
    for rank in range(0 if is_settled else bare.count):
        remember(rule_chooser.laid, table, rules, bare.moves[rank])
        place(table, rules, bare.moves[rank])
        if go_on(table, rules) and table.now.phase == CHOOSING and table.now.may_decline:
            _judge_table(rule_chooser, chooser, table, rules, foresight)
            rank_answers(rule_chooser, chooser, table, rules, 1, foresight)
            if rule_chooser.best.moves[0] != DECLINE and rules.offers >> rule_of(rule_chooser.best.moves[0]) & 1:
                withdraw(buyer.choice, bare.moves[rank])
                gain = rule_chooser.best.values[0] - rule_chooser.declining
                propose(buyer.choice, bare.moves[rank], bare.values[rank] + gain)
        take_back(rule_chooser.laid, table, rules)
    rule_chooser.best, rule_chooser.judge.learned = buyer.choice, learned
