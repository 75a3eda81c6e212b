"""Whether to buy an action: its gain against its price, and against what the points could buy later."""

from typing import Annotated

from sim.core.buying import buyable, purchase_refusal
from sim.core.jit import F64, Record, Row, bits, kernel, local
from sim.core.laying import find_places
from sim.core.layout import CHANGE_TASK, CLAIM, DRAW_MORE, JOIN, MOVE, NONE, RECALL, ROTATE, SWAP, Rules
from sim.core.moves import BUY, DRAW, action_of, purchase, subject_of, verb_of
from sim.core.state import DRAWING, Game, copy_game
from sim.core.steps import change_table, place
from sim.limits import MAX_ACTIONS, MAX_HAND
from strategies.core.buying.exchange import screen_exchanges
from strategies.core.buying.screen import FOLLOW_UP, screen_claims, screen_moves, screen_recalls, screen_rotations
from strategies.core.buying.targets import Targets, best_of, find_targets, judge_unseen, usual_gain
from strategies.core.choosing.decisions import rank_moves
from strategies.core.choosing.placements import Chooser, begin_choice, rank_placements
from strategies.core.choosing.ranking import WORST, Ranking, propose, start_ranking
from strategies.core.mind import Mind
from strategies.core.value.position import ValuedPosition, evaluate_another, position_value
from strategies.core.value.standings import Stance

SHORTLIST = 4
LEAST_COST = 0.25  # per point of the price and one: no liking makes it buy what gains nothing
SLACK = 2.0  # an estimate or a first evaluation that falls short by less is still followed up
HEAT_TO_DRAW = 2.0  # times what a draw must gain, since the wanted tile may not come
MAIN_SHARE = 0.3  # of its cost that a purchase must gain for a task, to count as bought for it


class Buyer(Record):
    choice: Ranking  # the best moves, purchases among them
    shortlist: Ranking
    costs: Annotated[Row[F64], MAX_ACTIONS]
    targets: Targets
    spare: Game


class Chances(Record):
    of_task: Annotated[Row[F64], MAX_HAND]


@kernel
def _cost_of(stance: Stance, game: Game, rules: Rules, mind: Mind, action: int) -> float:
    """The gain that an action must bring. Points are dearer when few would be left."""
    buy, price = stance.weights.buy, rules.actions[action].price
    liking = (0.0, buy.swap, buy.rotate, buy.move, buy.recall, buy.claim, buy.join, buy.change)
    scarcity = buy.thrift * stance.time * price / (max(game.seats[game.now.seat].score, price) + 1.0)
    cost = price * stance.weights.point_value * (1.0 + scarcity) + buy.reserve * stance.time
    return max(LEAST_COST * (price + 1), cost - liking[rules.actions[action].effect] - mind.lean[action])


@kernel
def _cheapest(buyer: Buyer, rules: Rules, actions: int, effect: int) -> tuple[int, float]:
    found, least = NONE, -WORST
    for action in bits(actions):
        if rules.actions[action].effect == effect and buyer.costs[action] < least:
            found, least = action, buyer.costs[action]
    return found, least


@kernel
def _least_heat(position: ValuedPosition, short: float) -> float:
    """A cooler cell cannot repay a draw that must gain this much."""
    return HEAT_TO_DRAW * max(short, 1.0) + usual_gain(position.tasks, position.board.stance) / 2


@kernel
def _weigh_draws(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, actions: int) -> None:
    targets, liking = buyer.targets, chooser.position.board.stance.weights.buy.draw
    find_targets(targets, chooser.position, game)
    short = _cheapest(buyer, rules, actions, DRAW_MORE)[1] - liking
    judge_unseen(targets, chooser, game, rules, _least_heat(chooser.position, short))
    for action in bits(actions):
        drawn = min(rules.actions[action].tiles, game.now.left)
        gain = best_of(targets, game, rules, drawn) - best_of(targets, game, rules, 1)
        gain += liking * 2.0 * (drawn - 1) / (drawn + 1)  # the usual tiles differ too
        propose(buyer.choice, purchase(action, 0), gain - buyer.costs[action])


@kernel
def _weigh_swap(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, actions: int, best: float) -> None:
    position, targets = chooser.position, buyer.targets
    action, cost = _cheapest(buyer, rules, actions, SWAP)
    short = best + cost - usual_gain(position.tasks, position.board.stance)
    if action != NONE and (short < 0 or targets.hottest.values[0] > _least_heat(position, short)):
        judge_unseen(targets, chooser, game, rules, _least_heat(position, short))
        propose(buyer.choice, purchase(action, 0), best + best_of(targets, game, rules, 1) - short)


@kernel
def _value_of(position: ValuedPosition, game: Game, rules: Rules) -> float:
    """Of another table, with the same stakes and prizes."""
    evaluate_another(position, game, rules, True, True)
    return position_value(position, game, rules)


@kernel
def _best_without(chooser: Chooser, game: Game, rules: Rules, mind: Mind, task: int) -> float:
    """The gain of the best placement for a team that no longer has a task."""
    begin_choice(chooser, game, rules, mind, True)
    tasks, kept = chooser.position.tasks, 0
    for index in range(tasks.count):
        tasks.open[kept] = tasks.open[index]
        kept += tasks.open[index].task != task
    tasks.count = kept
    _value_of(chooser.position, game, rules)
    return rank_placements(chooser, game, rules, game.now.tile, NONE, 1, True)


@kernel
def _carry_out(spare: Game, position: ValuedPosition, game: Game, rules: Rules, move: int) -> float:
    """Buy an action on the spare table, and return that table's value with the price paid back."""
    copy_game(spare, game, rules)
    change_table(spare, rules, move)
    return _value_of(position, spare, rules) + rules.actions[action_of(move)].price


@kernel
def _best_placement(chooser: Chooser, spare: Game, rules: Rules) -> float:
    chooser.ranking.count = 0
    if not find_places(spare, rules, spare.now.tile):
        return usual_gain(chooser.position.tasks, chooser.position.board.stance)
    return rank_placements(chooser, spare, rules, spare.now.tile, NONE, 1, True)


@kernel
def _shortlist(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, actions: int) -> None:
    shortlist = buyer.shortlist
    start_ranking(shortlist, SHORTLIST, 0.0)
    shortlist.floor = -SLACK
    for action in bits(actions):
        effect, cost = rules.actions[action].effect, buyer.costs[action]
        if effect == RECALL:
            screen_recalls(shortlist, chooser, game, rules, action, cost)
        elif effect == CLAIM:
            screen_claims(shortlist, chooser, game, rules, action, cost)
        elif effect == ROTATE:
            screen_rotations(shortlist, buyer.targets, game, rules, action, cost)
        elif effect == MOVE:
            screen_moves(shortlist, buyer.targets.hottest, chooser, game, rules, action, cost)


@kernel
def _weigh_shortlist(buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, before: float) -> None:
    for index in range(buyer.shortlist.count):
        move = buyer.shortlist.moves[index]
        if purchase_refusal(game, rules, mind.hand, buyer.spare, move) == 0:
            gain = _carry_out(buyer.spare, chooser.position, game, rules, move) - before
            cost = buyer.costs[action_of(move)]
            if FOLLOW_UP * gain > cost - SLACK or rules.actions[action_of(move)].effect == RECALL:
                propose(buyer.choice, move, gain - cost + _best_placement(chooser, buyer.spare, rules))


@kernel
def _weigh_purchases(
    buyer: Buyer, chooser: Chooser, game: Game, rules: Rules, mind: Mind, actions: int, size: int
) -> None:
    """With a tile in hand. Each purchase is valued with the best placement that could follow it."""
    position = chooser.position
    join, join_cost = _cheapest(buyer, rules, actions, JOIN)
    best = rank_placements(chooser, game, rules, game.now.tile, join, size, True)
    buyer.choice = chooser.ranking
    if chooser.join_gain > WORST:
        propose(buyer.choice, purchase(join, 0), chooser.join_gain - join_cost)
    before = position_value(position, game, rules)
    find_targets(buyer.targets, position, game)
    _weigh_swap(buyer, chooser, game, rules, actions, best)
    _shortlist(buyer, chooser, game, rules, actions)
    change, cost = _cheapest(buyer, rules, actions, CHANGE_TASK)
    exchange, surplus = NONE, 0.0
    if change != NONE and position.tasks.heeded:
        exchange, surplus = screen_exchanges(position, game, rules, mind.hand, change, cost)
    _weigh_shortlist(buyer, chooser, game, rules, mind, before)
    if exchange != NONE and best + surplus > buyer.choice.floor:
        propose(buyer.choice, exchange, _best_without(chooser, game, rules, mind, subject_of(exchange)) + surplus)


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
    _carry_out(buyer.spare, position, game, rules, move)
    if effect in (JOIN, RECALL) and _best_placement(chooser, buyer.spare, rules) > WORST and chooser.ranking.count:
        place(buyer.spare, rules, chooser.ranking.moves[0])
        _value_of(position, buyer.spare, rules)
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
        buyer.costs[action] = _cost_of(chooser.position.board.stance, game, rules, mind, action)
    if actions == 0:
        rank_moves(chooser, game, rules, size, True)
        buyer.choice = chooser.ranking
    elif game.now.phase == DRAWING:
        buyer.choice.stream = mind.stream
        start_ranking(buyer.choice, size, 0.0)
        propose(buyer.choice, DRAW, 0.0)
        _weigh_draws(buyer, chooser, game, rules, actions)
    else:
        _weigh_purchases(buyer, chooser, game, rules, mind, actions, size)
    if verb_of(buyer.choice.moves[0]) == BUY:
        mind.bought_for = _purpose(buyer, chooser, game, rules, mind, buyer.choice.moves[0])
