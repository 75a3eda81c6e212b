"""Whether to buy an action: its gain against its price, and against what the points could buy later."""

from typing import Annotated

from sim.core.board import find_fits
from sim.core.buying import buyable, can_replace, purchase_refusal
from sim.core.jit import F64, I64, Record, Row, bits, clear, kernel, local
from sim.core.layout import CHANGE_TASK, CLAIM, DRAW_MORE, JOIN, MOVE, NONE, RECALL, ROTATE, SWAP, Rules
from sim.core.moves import BUY, DRAW, action_of, purchase, subject_of, verb_of, with_target
from sim.core.state import DRAWING, Game, copy_game
from sim.core.steps import change_table, place
from sim.limits import MAX_HAND
from strategies.core.aims import measure_aims, value_aims
from strategies.core.choosing import look, rank_moves, rank_placements
from strategies.core.desk import Desk
from strategies.core.mind import Mind
from strategies.core.needs import best_of, find_needs, judge_unseen, usual_gain
from strategies.core.outlook import WORST, Aim, Outlook
from strategies.core.ranking import propose, start_ranking
from strategies.core.screening import FOLLOW_UP, screen_claims, screen_moves, screen_recalls, screen_rotations
from strategies.core.stance import value_at_home
from strategies.core.survey import survey

SHORTLIST = 4
LEAST_COST = 0.25  # per point of the price and one: no liking makes it buy what gains nothing
SLACK = 2.0  # a guess or a first look that falls short by less is still followed up
HEAT_TO_DRAW = 2.0  # times what a draw must gain, since the wanted tile may not come
USUAL_CHANCE = 0.6  # that no new task is expected to beat
MAIN_SHARE = 0.3  # of its cost that a purchase must gain for a task, to count as bought for it


class SavedAims(Record):
    count: I64
    open: Annotated[Row[Aim], MAX_HAND]


@kernel
def _liking(out: Outlook, effect: int) -> float:
    buy = out.weights.buy
    return (0.0, buy.swap, buy.rotate, buy.move, buy.recall, buy.claim, buy.join, buy.change)[effect]


@kernel
def cost_of(out: Outlook, game: Game, rules: Rules, mind: Mind, action: int) -> float:
    """The gain that an action must bring. Points are dearer when few would be left."""
    weights, price = out.weights, rules.actions[action].price
    scarcity = weights.buy.thrift * out.stance.time * price / (max(game.seats[game.now.seat].score, price) + 1.0)
    cost = price * weights.point_value * (1.0 + scarcity) + weights.buy.reserve * out.stance.time
    return max(LEAST_COST * (price + 1), cost - _liking(out, rules.actions[action].effect) - mind.lean[action])


@kernel
def _cheapest(out: Outlook, game: Game, rules: Rules, mind: Mind, actions: int, effect: int) -> tuple[int, float]:
    found, least = NONE, -WORST
    for action in bits(actions):
        if rules.actions[action].effect == effect and cost_of(out, game, rules, mind, action) < least:
            found, least = action, cost_of(out, game, rules, mind, action)
    return found, least


@kernel
def _least_heat(out: Outlook, short: float) -> float:
    """A cooler cell cannot repay a draw that must gain this much."""
    return HEAT_TO_DRAW * max(short, 1.0) + usual_gain(out) / 2


@kernel
def _weigh_draws(game: Game, rules: Rules, mind: Mind, desk: Desk, actions: int) -> None:
    out, needs = desk.outlook, desk.needs
    find_needs(needs, out, game)
    short = _cheapest(out, game, rules, mind, actions, DRAW_MORE)[1] - out.weights.buy.draw
    judge_unseen(needs, out, game, rules, _least_heat(out, short))
    for action in bits(actions):
        drawn = min(rules.actions[action].tiles, game.now.left)
        gain = best_of(needs, game, rules, drawn) - best_of(needs, game, rules, 1)
        gain += out.weights.buy.draw * 2.0 * (drawn - 1) / (drawn + 1)  # the usual tiles differ too
        propose(desk.choice, purchase(action, 0), gain - cost_of(out, game, rules, mind, action))


@kernel
def _weigh_swap(game: Game, rules: Rules, mind: Mind, desk: Desk, actions: int, best: float) -> None:
    out, needs = desk.outlook, desk.needs
    action, cost = _cheapest(out, game, rules, mind, actions, SWAP)
    short = best + cost - usual_gain(out)
    if action != NONE and (short < 0 or needs.hottest.values[0] > _least_heat(out, short)):
        judge_unseen(needs, out, game, rules, _least_heat(out, short))
        propose(desk.choice, purchase(action, 0), best + best_of(needs, game, rules, 1) - short)


@kernel
def _chance_of_another(game: Game, rules: Rules, mind: Mind, out: Outlook, old: int) -> tuple[float, int]:
    """Of the task that would replace one, and which that is if it may be chosen."""
    aims, total, count, best, chosen = out.aims, 0.0, 0, -1.0, 0
    for new in range(rules.task_count):
        if can_replace(rules, mind.hand, old, new):
            aims.count, aims.open[0].task = 1, new
            measure_aims(out, game, rules, True)
            total, count = total + aims.open[0].chance, count + 1
            if aims.open[0].chance > best:
                best, chosen = aims.open[0].chance, new
    return (best, chosen) if rules.change_is_chosen or count == 0 else (total / count, 0)


@kernel
def _screen_changes(game: Game, rules: Rules, mind: Mind, out: Outlook, action: int, cost: float) -> tuple[int, float]:
    """The best exchange of a task, and its gain beyond the cost. The aims' progress must be measured again after it."""
    aims, saved, move, surplus = out.aims, local(SavedAims), NONE, 0.0
    saved.count = aims.count
    for index in range(saved.count):
        saved.open[index] = aims.open[index]
    for index in range(saved.count):
        old = saved.open[index]
        if old.prize * (USUAL_CHANCE - old.chance) > cost:
            chance, new = _chance_of_another(game, rules, mind, out, old.task)
            if old.prize * (chance - old.chance) - cost > surplus:
                move, surplus = (
                    with_target(purchase(action, old.task), new, 0),
                    old.prize * (chance - old.chance) - cost,
                )
    aims.count = saved.count
    aims.open[0] = saved.open[0]
    return move, surplus


@kernel
def _best_without(game: Game, rules: Rules, mind: Mind, out: Outlook, task: int) -> float:
    """The gain of the best placement for a team that no longer has a task."""
    look(out, game, rules, mind, True)
    aims, kept = out.aims, 0
    for index in range(aims.count):
        aims.open[kept] = aims.open[index]
        kept += aims.open[index].task != task
    aims.count = kept
    _look_again(out, game, rules)
    return rank_placements(out, game, rules, game.now.tile, NONE, 1, True)


@kernel
def _look_again(out: Outlook, game: Game, rules: Rules) -> float:
    """The value of another table, with the same stakes and prizes."""
    survey(out, game, rules, NONE, True)
    if out.has_aims:
        measure_aims(out, game, rules, True)
        value_aims(out, game, rules)
    return out.total + value_at_home(out, game, rules)


@kernel
def _carry_out(game: Game, rules: Rules, desk: Desk, move: int) -> float:
    """Buy an action on the spare table, and return that table's value with the price paid back."""
    copy_game(desk.spare, game, rules)
    change_table(desk.spare, rules, move)
    return _look_again(desk.outlook, desk.spare, rules) + rules.actions[action_of(move)].price


@kernel
def _best_on_spare(rules: Rules, desk: Desk) -> float:
    out, spare = desk.outlook, desk.spare
    out.ranking.count = 0
    if not find_fits(spare, rules.kinds[spare.now.tile]):
        return usual_gain(out)
    return rank_placements(out, spare, rules, spare.now.tile, NONE, 1, True)


@kernel
def _weigh_shortlist(game: Game, rules: Rules, mind: Mind, desk: Desk, before: float) -> None:
    out, shortlist = desk.outlook, desk.shortlist
    for index in range(shortlist.count):
        move = shortlist.moves[index]
        if purchase_refusal(game, rules, mind.hand, desk.spare, move) == 0:
            gain, cost = _carry_out(game, rules, desk, move) - before, cost_of(out, game, rules, mind, action_of(move))
            if FOLLOW_UP * gain > cost - SLACK or rules.actions[action_of(move)].effect == RECALL:
                propose(desk.choice, move, gain - cost + _best_on_spare(rules, desk))


@kernel
def _weigh_purchases(game: Game, rules: Rules, mind: Mind, desk: Desk, actions: int) -> None:
    """With a tile in hand. Each purchase is valued with the best placement that could follow it."""
    out, shortlist = desk.outlook, desk.shortlist
    join, join_cost = _cheapest(out, game, rules, mind, actions, JOIN)
    best = rank_placements(out, game, rules, game.now.tile, join, 1 + desk.wanted, True)
    desk.choice = out.ranking
    if out.offer.join_gain > WORST:
        propose(desk.choice, purchase(join, 0), out.offer.join_gain - join_cost)
    before = out.total + value_at_home(out, game, rules)
    find_needs(desk.needs, out, game)
    _weigh_swap(game, rules, mind, desk, actions, best)
    start_ranking(shortlist, SHORTLIST, 0.0)
    shortlist.floor = -SLACK
    for action in bits(actions):
        effect, cost = rules.actions[action].effect, cost_of(out, game, rules, mind, action)
        if effect == RECALL:
            screen_recalls(shortlist, out, game, rules, action, cost)
        elif effect == CLAIM:
            screen_claims(shortlist, out, game, rules, action, cost)
        elif effect == ROTATE:
            screen_rotations(shortlist, out, game, rules, action, cost)
        elif effect == MOVE:
            screen_moves(shortlist, desk.needs, out, game, rules, action, cost)
    change, cost = _cheapest(out, game, rules, mind, actions, CHANGE_TASK)
    exchange, surplus = NONE, 0.0
    if change != NONE and out.has_aims:
        exchange, surplus = _screen_changes(game, rules, mind, out, change, cost)
    _weigh_shortlist(game, rules, mind, desk, before)
    if exchange != NONE and best + surplus > desk.choice.floor:
        propose(desk.choice, exchange, _best_without(game, rules, mind, out, subject_of(exchange)) + surplus)


class Chances(Record):
    of_aim: Annotated[Row[F64], MAX_HAND]


@kernel
def _purpose(game: Game, rules: Rules, mind: Mind, desk: Desk, move: int) -> int:
    """The task that a purchase is mainly for, or NONE."""
    out, effect = desk.outlook, rules.actions[action_of(move)].effect
    if effect == CHANGE_TASK:
        return subject_of(move)
    if effect in (DRAW_MORE, SWAP) or not out.has_aims:
        return desk.needs.wanted_for if out.has_aims else NONE
    look(out, game, rules, mind, True)
    before, task, most = local(Chances), NONE, MAIN_SHARE * cost_of(out, game, rules, mind, action_of(move))
    for index in range(out.aims.count):
        before.of_aim[index] = out.aims.open[index].chance
    _carry_out(game, rules, desk, move)
    if effect in (JOIN, RECALL) and _best_on_spare(rules, desk) > WORST and out.ranking.count:
        place(desk.spare, rules, out.ranking.moves[0])
        _look_again(out, desk.spare, rules)
    for index in range(out.aims.count):
        aim = out.aims.open[index]
        if aim.prize * (aim.chance - before.of_aim[index]) > most:
            task, most = aim.task, aim.prize * (aim.chance - before.of_aim[index])
    return task


@kernel
def rank_with_purchases(game: Game, rules: Rules, mind: Mind, desk: Desk) -> None:
    """After a look at the table: leave the best moves, purchases among them, in `desk.choice`."""
    out, actions = desk.outlook, buyable(game, rules, rules.on_sale)
    clear(desk.shortlist.stream)
    clear(desk.needs.hottest.stream)
    if actions == 0:
        rank_moves(out, game, rules, 1 + desk.wanted, True)
        desk.choice = out.ranking
    elif game.now.phase == DRAWING:
        desk.choice.stream = mind.stream
        start_ranking(desk.choice, 1 + desk.wanted, 0.0)
        propose(desk.choice, DRAW, 0.0)
        _weigh_draws(game, rules, mind, desk, actions)
    else:
        _weigh_purchases(game, rules, mind, desk, actions)
    if verb_of(desk.choice.moves[0]) == BUY:
        mind.bought_for = _purpose(game, rules, mind, desk, desk.choice.moves[0])
