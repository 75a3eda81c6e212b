"""Whether to pay for a choice among tiles, or for another tile."""

from sim.core.buying import price_refusal
from sim.core.jit import bits, kernel
from sim.core.layout import CHANGE_TASK, CLAIM, DRAW_MORE, MOVE, NONE, SWAP, Rules
from sim.core.moves import purchase
from sim.core.state import Game
from strategies.core.buying.buyer import Buyer, cheapest, set_cost
from strategies.core.buying.exchange import screen_exchanges
from strategies.core.buying.screen import screen_claims
from strategies.core.buying.shifts import list_shifts
from strategies.core.buying.targets import best_of, find_targets, judge_unseen, usual_gain
from strategies.core.choosing.placements import Chooser
from strategies.core.choosing.ranking import propose, start_ranking
from strategies.core.mind import Mind
from strategies.core.value.position import ValuedPosition

HEAT_TO_DRAW = 2.0  # times what a draw must gain, since the wanted tile may not come


@kernel
def _least_heat(position: ValuedPosition, short: float) -> float:
    """A cooler cell cannot repay a draw that must gain this much."""
    return HEAT_TO_DRAW * max(short, 1.0) + usual_gain(position.tasks, position.board.stance) / 2


@kernel
def _surplus_later(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind) -> float:
    """An estimate for the best claim, move or exchange, which this turn could buy instead."""
    actions, found = 0, buyer.shortlist
    for action in bits(rules.on_sale):
        if rules.actions[action].effect in (CLAIM, MOVE, CHANGE_TASK) and price_refusal(game, rules, action) == 0:
            set_cost(buyer, chooser.position, game, rules, mind, action)
            actions |= 1 << action
    start_ranking(found, 1, 0.0)
    claim, cost = cheapest(buyer, rules, actions, CLAIM)
    if claim != NONE:
        screen_claims(found, chooser, game, rules, claim, cost)
    list_shifts(buyer, chooser, game, rules, actions)
    surplus = max(0.0, found.values[0])
    for index in range(buyer.shifts.count):
        surplus = max(surplus, buyer.shifts.all[index].alone)
    change, cost = cheapest(buyer, rules, actions, CHANGE_TASK)
    if change != NONE and chooser.position.tasks.heeded:
        surplus = max(surplus, screen_exchanges(chooser.position, game, rules, mind.hand, change, cost, 0.0)[1])
    return surplus


@kernel
def weigh_draws(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, actions: int) -> None:
    targets, weights, forgone = buyer.targets, mind.weights.buy, -1.0
    find_targets(targets, chooser.position, game)
    short = cheapest(buyer, rules, actions, DRAW_MORE)[1] - weights.draw
    judge_unseen(targets, chooser, game, rules, _least_heat(chooser.position, short / (1.0 + weights.new_tile)))
    for action in bits(actions):
        drawn = min(rules.actions[action].tiles, game.now.left)
        gain = (1.0 + weights.new_tile) * (best_of(targets, game, rules, drawn) - best_of(targets, game, rules, 1))
        gain += weights.draw * 2.0 * (drawn - 1) / (drawn + 1)  # the usual tiles differ too
        gain -= buyer.costs[action]
        if gain > 0 and forgone < 0:
            forgone = weights.waiting * _surplus_later(buyer, chooser, game, rules, mind)
        propose(buyer.choice, purchase(action, 0), gain - max(0.0, forgone))


@kernel
def weigh_swap(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, actions: int, best: float) -> None:
    position, targets = chooser.position, buyer.targets
    action, cost = cheapest(buyer, rules, actions, SWAP)
    if action != NONE:
        short = best + cost - usual_gain(position.tasks, position.board.stance)
        judge_unseen(targets, chooser, game, rules, _least_heat(position, short))
        gain = (1.0 + position.board.stance.weights.buy.new_tile) * best_of(targets, game, rules, 1)
        propose(buyer.choice, purchase(action, 0), best + gain - short)
