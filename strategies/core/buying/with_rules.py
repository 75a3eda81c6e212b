"""Purchases under mechanisms. The buyer's best few are carried out, and the rules' part is added to each."""

from sim.core.flow import go_on
from sim.core.jit import kernel
from sim.core.laying import find_places
from sim.core.layout import DRAW_MORE, NONE, PLACING, SWAP, Rules
from sim.core.moves import ANSWER, BUY, action_of, verb_of, with_subject
from sim.core.state import Game, copy_game
from sim.core.steps import change_table
from strategies.core.buying.buyer import Buyer
from strategies.core.choosing.placements import Chooser, rank_placements
from strategies.core.choosing.playing_out import begin_judging
from strategies.core.choosing.ranking import Ranking, propose, start_ranking
from strategies.core.choosing.with_rules import RuleChooser, rank_with_rules
from strategies.core.value.position import evaluate_another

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
    for place in range(found.count):
        move = found.moves[place]
        if verb_of(move) == BUY:
            added = _added_by_rules(rule_chooser, chooser, buyer.spare, game, rules, move)
            propose(buyer.choice, move, found.values[place] + added - before)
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
