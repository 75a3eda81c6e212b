"""Whether to buy an action: its gain against its price, and against what the points could buy later."""

from typing import Annotated

from sim.core.buying import buyable, purchase_refusal
from sim.core.jit import F64, Record, Row, bits, kernel, local
from sim.core.layout import CHANGE_TASK, CLAIM, DRAW_MORE, DRAWING, JOIN, NONE, RECALL, SWAP, Rules
from sim.core.moves import ANSWER, BUY, action_of, cell_of, purchase, subject_of, verb_of
from sim.core.state import Game
from sim.core.steps import place_and_score
from sim.limits import MAX_HAND
from strategies.core.buying.buyer import Buyer, best_placement, carry_out, cheapest, set_cost, value_of
from strategies.core.buying.draws import weigh_draws, weigh_swap
from strategies.core.buying.exchange import screen_exchanges, weigh_exchange
from strategies.core.buying.screen import FOLLOW_UP, screen_claims, screen_recalls
from strategies.core.buying.shifts import list_shifts, try_shifts
from strategies.core.buying.targets import find_targets
from strategies.core.choosing.decisions import rank_moves
from strategies.core.choosing.placements import Chooser, begin_choice, rank_placements
from strategies.core.choosing.ranking import EACH_SORT, WORST, propose, start_ranking
from strategies.core.mind import Mind
from strategies.core.value.position import position_value

SHORTLIST = 4
SLACK = 2.0  # an estimate or a first evaluation that falls short by less is still followed up
ANY_SLACK = 1e6  # for whoever wants the best use of each action, however poor
MAIN_SHARE = 0.3  # of its cost that a purchase must gain for a task, to count as bought for it


class Chances(Record):
    of_task: Annotated[Row[F64], MAX_HAND]


@kernel
def _shortlist(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, actions: int, size: int) -> None:
    shortlist = buyer.shortlist
    start_ranking(shortlist, EACH_SORT if size == EACH_SORT else SHORTLIST, 0.0)
    shortlist.floor = -ANY_SLACK if size == EACH_SORT else -SLACK
    for action in bits(actions):
        effect, cost = rules.actions[action].effect, buyer.costs[action]
        if effect == RECALL:
            screen_recalls(shortlist, chooser, game, rules, action, cost)
        elif effect == CLAIM:
            screen_claims(shortlist, chooser, game, rules, action, cost)
    list_shifts(buyer, chooser, game, rules, actions)


@kernel
def _weigh_shortlist(
    buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, before: float, slack: float
) -> None:
    for index in range(buyer.shortlist.count):
        move = buyer.shortlist.moves[index]
        if purchase_refusal(game, rules, mind.hand, buyer.spare, move) == 0:
            gain, cost = carry_out(buyer, chooser.position, game, rules, move) - before, buyer.costs[action_of(move)]
            if FOLLOW_UP * gain > cost - slack or rules.actions[action_of(move)].effect == RECALL:
                propose(buyer.choice, move, gain - cost + best_placement(chooser, buyer.spare, rules))


@kernel
def _weigh_shifts(
    buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, before: float, planned: int, size: int
) -> None:
    """The best few that were tried get the best placement anywhere."""
    weights, found = mind.weights.shift, buyer.shifts.found
    slack = ANY_SLACK if size == EACH_SORT else weights.slack
    start_ranking(found, size if size == EACH_SORT else int(weights.finals), 0.0)
    found.floor = buyer.choice.values[0] - slack
    try_shifts(buyer, chooser, game, rules, before, planned, slack)
    for index in range(found.count):
        move = found.moves[index]
        gain = carry_out(buyer, chooser.position, game, rules, move) - before - buyer.costs[action_of(move)]
        propose(buyer.choice, move, gain + best_placement(chooser, buyer.spare, rules))


@kernel
def _weigh_purchases(
    buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, actions: int, size: int
) -> None:
    """With a tile in hand. Each purchase is valued with the best placement that could follow it."""
    position, weights, of_each = chooser.position, mind.weights, size == EACH_SORT
    join, join_cost = cheapest(buyer, rules, actions, JOIN)
    best = rank_placements(chooser, game, rules, game.now.tile, join, size, True)
    buyer.choice, planned = chooser.ranking, cell_of(chooser.ranking.moves[0])
    if chooser.join_gain > WORST:
        propose(buyer.choice, purchase(join, 0), chooser.join_gain - join_cost)
    before = position_value(position, game, rules)
    find_targets(buyer.targets, position, game)
    weigh_swap(buyer, chooser, game, rules, actions, best)
    _shortlist(buyer, chooser, game, rules, actions, size)
    change, cost = cheapest(buyer, rules, actions, CHANGE_TASK)
    exchange, surplus, slack = NONE, 0.0, ANY_SLACK if of_each else weights.buy.exchange_slack
    if change != NONE and position.tasks.heeded:
        exchange, surplus = screen_exchanges(position, game, rules, mind.hand, change, cost, slack)
    _weigh_shortlist(buyer, chooser, game, rules, mind, before, ANY_SLACK if of_each else SLACK)
    _weigh_shifts(buyer, chooser, game, rules, mind, before, planned, size)
    if exchange != NONE and best + surplus + slack > buyer.choice.floor:
        exchange, gain = weigh_exchange(chooser, game, rules, mind, exchange)
        propose(buyer.choice, exchange, gain - cost)


@kernel
def _purpose(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, move: int) -> int:
    """The task that a purchase is mainly for, or NONE."""
    position, tasks, effect = chooser.position, chooser.position.tasks, rules.actions[action_of(move)].effect
    if effect == CHANGE_TASK:
        return subject_of(move)
    if effect in (DRAW_MORE, SWAP) or not tasks.heeded:
        return buyer.targets.wanted_for if tasks.heeded else NONE
    begin_choice(chooser, game, rules, mind, True)
    before, task, most = local(Chances), NONE, MAIN_SHARE * buyer.costs[action_of(move)]
    for index in range(tasks.count):
        before.of_task[index] = tasks.open[index].chance
    carry_out(buyer, position, game, rules, move)
    if effect in (JOIN, RECALL) and best_placement(chooser, buyer.spare, rules) > WORST and chooser.ranking.count:
        place_and_score(buyer.spare, rules, chooser.ranking.moves[0])
        value_of(position, buyer.spare, rules)
    for index in range(tasks.count):
        gain = tasks.open[index].prize * (tasks.open[index].chance - before.of_task[index])
        if gain > most:
            task, most = tasks.open[index].task, gain
    return task


@kernel
def rank_with_purchases(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, size: int) -> None:
    """After `begin_choice`: leave the best moves in `buyer.choice`."""
    actions = buyable(game, rules, rules.on_sale)
    for action in bits(actions):
        set_cost(buyer, chooser.position, game, rules, mind, action)
    if actions == 0:
        rank_moves(chooser, game, rules, size, True)
        buyer.choice = chooser.ranking
    elif game.now.phase == DRAWING:
        buyer.choice.stream = mind.stream
        start_ranking(buyer.choice, size, 0.0)
        propose(buyer.choice, ANSWER, 0.0)
        weigh_draws(buyer, chooser, game, rules, mind, actions)
    else:
        _weigh_purchases(buyer, chooser, game, rules, mind, actions, size)
    if verb_of(buyer.choice.moves[0]) == BUY:
        mind.bought_for = _purpose(buyer, chooser, game, rules, mind, buyer.choice.moves[0])
