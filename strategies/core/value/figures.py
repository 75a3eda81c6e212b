"""What a figure at home is worth, and so what it costs to put one out."""

from sim.core.jit import bits, inline, kernel, one_if
from sim.core.layout import ALONG_ROADS, Count, Rules
from sim.core.state import Game
from strategies.core.table.unseen import Unseen, density
from strategies.core.value.standings import Stance, form_of

TURNS_PER_USE = 10.0  # of a figure in a role


@inline
def meeples_at_home(game: Game, rules: Rules, seat: int) -> int:
    count = 0
    for kind in bits(rules.meeples):
        count += game.seats[seat].home[kind]
    return count


@inline
def _meeple_price(stance: Stance, seat: int, rank: int) -> float:
    """Of a seat's first, second or later meeple at home. One that no turn is left for is worth nothing."""
    weights = stance.weights.figure
    supply, turns = rank + weights.coming * stance.coming[seat], max(0.0, stance.turns[seat] - rank + 1)
    price = weights.price + weights.scarcity / supply + weights.last * (rank == 1)
    return max(0.0, price) * turns / (turns + weights.span * supply)


@kernel
def _usual_points(unseen: Unseen, count: Count, left: float) -> float:
    tiles = 9 * count.in_block + 16 * count.in_ring if count.around else 4 if count.where == ALONG_ROADS else 12
    return count.points * tiles * density(unseen, count, left)


@kernel
def _price_own_figure(stance: Stance, unseen: Unseen, game: Game, rules: Rules, figure: int, index: int) -> None:
    """A figure that only takes roles is worth what the best of them usually pays, as often as it is on offer.

    Several at home share those offers, and the last of them is seldom needed.
    """
    prices, weights, role, turns = stance.prices, stance.weights.count, rules.roles[index], stance.turns[stance.me]
    offers, spare = turns * unseen.offers[index] / stance.left, 0
    for kind in bits(role.rivals & ~rules.meeples):
        spare += game.seats[stance.me].home[kind]
    need = 1.0 / max(spare * spare, 1)
    fixed = weights.own_price * _usual_points(unseen, role.end, stance.left) * offers / (offers + 1.0)
    uses = min(offers, turns / TURNS_PER_USE) * (role.stage_count > 0)
    prices.own[figure] = max(prices.own[figure], fixed * need)
    timely = weights.own_reuse * _usual_points(unseen, role.stages[0], stance.left) * uses
    prices.own_reuse[figure] = max(prices.own_reuse[figure], timely * need)


@kernel
def price_figures(stance: Stance, unseen: Unseen, game: Game, rules: Rules, foresight: bool) -> None:
    prices, weights = stance.prices, stance.weights
    we_can = they_can = False
    for seat in range(game.players):
        home, friend = meeples_at_home(game, rules, seat), stance.friends >> seat & 1 != 0
        prices.back[seat] = _meeple_price(stance, seat, home + 1) * (1.0 if friend else weights.figure.trapping)
        we_can |= friend and home > 0 and stance.turns[seat] > 0
        they_can |= not friend and home > 0 and stance.turns[seat] > 0
    prices.meeples = meeples_at_home(game, rules, stance.me)
    for returned in range(3):
        prices.last[returned] = _meeple_price(stance, stance.me, max(1, prices.meeples + returned))
    for index in range(rules.terrain_count if foresight else 0):
        form = form_of(weights, rules, index)
        stance.terms[index].free = form.left_to_us * one_if(we_can) - form.left_to_them * one_if(they_can)
    for figure in bits(~rules.meeples & ((1 << rules.figure_kind_count) - 1)):
        prices.own[figure] = 0.0
        prices.own_reuse[figure] = 0.0 if foresight else _meeple_price(stance, stance.me, 2)
        if rules.special_figures >> figure & 1:
            prices.own_reuse[figure] = prices.back[stance.me] * (rules.followers >> figure & 1)
        for role in range(rules.claim_count - rules.terrain_count if foresight else 0):
            if rules.roles[role].figures >> figure & 1 and not rules.roles[role].has_terms:
                _price_own_figure(stance, unseen, game, rules, figure, role)


@inline
def figure_price(stance: Stance, rules: Rules, figure: int) -> float:
    """What it costs the decider to put out a figure in the trial."""
    kind, prices = rules.figures[figure], stance.prices
    if not kind.meeple:
        return prices.own[figure] + prices.own_reuse[figure]
    return prices.last[min(2, prices.returned)] * (1.0 + stance.weights.figure.strength * (kind.strength - 1))


@inline
def price_at_home(stance: Stance, rules: Rules, seat: int, figure: int) -> float:
    """Of one more."""
    return stance.prices.back[seat] if rules.figures[figure].meeple else figure_price(stance, rules, figure)


@kernel
def value_at_home(stance: Stance, game: Game, rules: Rules) -> float:
    prices, total = stance.prices, 0.0
    for seat in range(game.players):
        figures = 0.0
        for rank in range(1, meeples_at_home(game, rules, seat) + 1):
            figures += _meeple_price(stance, seat, rank)
        figures *= 1.0 if stance.friends >> seat & 1 else stance.weights.figure.trapping
        for figure in bits(game.seats[seat].figures & ~rules.meeples):
            figures += game.seats[seat].home[figure] * (prices.own[figure] + prices.own_reuse[figure])
        total += stance.stake[1 << seat] * figures
    return total
