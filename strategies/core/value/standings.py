"""What the decider makes of the stage of the game and of the standings: how much time is left, whose points matter."""

from typing import Annotated

from sim.core.jit import F64, I64, Record, Row, bits, inline, kernel
from sim.core.layout import AREA, DRAWING, FIELD, Rules
from sim.core.scoring import TEAM_SEATS
from sim.core.state import Game
from sim.core.turns import turns_left
from sim.core.worth import usual_rate
from sim.limits import MAX_FIGURE_KINDS, MAX_PLAYERS, MAX_TERRAINS
from strategies.core.weights import Form, Likings, Weights

FREE, OURS, THEIRS, SHARED = range(4)  # who holds a feature's majority
DOUBT, DOUBT_PER_TILE = 10.0, 7.0  # the variance of the final margin, in points squared
MOST_DARING = 0.05
USUAL_FARMING = 0.06  # rivals' farmers for each tile
FIRST_TURNS = 6  # in which little can be told of them


class Terms(Record):
    """The weights of a terrain's form, multiplied by what else holds for the whole decision."""

    extender: F64
    growth: F64
    end_growth: F64
    trust: F64
    exposure: F64
    claim: F64
    quick: F64
    free: F64  # the stake in a feature that nobody holds


class Prices(Record):
    """What figures at home are worth. `figures` fills it in."""

    meeples: I64  # the decider's, at home
    returned: I64  # and those that the trial brings home
    last: Annotated[Row[F64], 3]  # of the last of them; and if one or two come home first
    back: Annotated[Row[F64], MAX_PLAYERS]  # of each seat's next meeple
    own: Annotated[Row[F64], MAX_FIGURE_KINDS]  # of a figure that is no meeple, however late it comes home
    own_reuse: Annotated[Row[F64], MAX_FIGURE_KINDS]  # and on top of that, if it does so now


class Stance(Record):
    weights: Weights
    likings: Likings
    me: I64
    friends: I64  # seats, as bits
    left: F64
    time: F64  # from 1 at the start of a long game to 0 at its end
    farm_time: F64
    per_turn: F64  # the effort of one turn
    daring: F64
    task_hurry: F64
    crowding: Annotated[Row[F64], 5]  # of a hole, by its neighbours
    draws: Annotated[Row[I64], 4]  # by side
    hurry: Annotated[Row[F64], 4]
    terms: Annotated[Row[Terms], MAX_TERRAINS]
    prices: Prices
    turns: Annotated[Row[F64], MAX_PLAYERS]
    coming: Annotated[Row[F64], MAX_PLAYERS]  # the meeples that should come home
    standing: Annotated[Row[F64], MAX_PLAYERS]
    stake: Annotated[Row[F64], 1 << MAX_PLAYERS]  # by majority: the value of a point for those seats
    open_stake: Annotated[Row[F64], 1 << MAX_PLAYERS]  # of one that they only hope for


@kernel
def read_clock(stance: Stance, game: Game, rules: Rules, foresight: bool) -> None:
    """All of the stance that the features play no part in."""
    weights, players, me = stance.weights, game.players, game.now.decider
    left = max(0, game.now.left - (game.now.phase == DRAWING))
    stance.me = me
    stance.friends = TEAM_SEATS << (me & 1) & ((1 << players) - 1) if rules.teams else 1 << me
    stance.left = max(left, 0.5)
    stance.time, stance.farm_time = left / (left + weights.rival.span), left / (left + weights.farm.span)
    stance.per_turn = weights.chance.turn / stance.left
    stance.crowding[1], stance.crowding[2] = weights.chance.exposed, weights.chance.cornered
    stance.crowding[3] = stance.crowding[4] = 1.0
    ours = theirs = 0
    for seat in range(players):
        turns = turns_left(game, seat, left)
        stance.turns[seat], stance.coming[seat], stance.standing[seat] = turns, 0.0, game.seats[seat].score
        if stance.friends >> seat & 1:
            ours += turns
        else:
            theirs = theirs + turns if rules.teams else max(theirs, turns)
    _set_draws(stance, OURS, ours, left, 1.0)
    _set_draws(stance, THEIRS, theirs, left, weights.chance.theirs)
    _set_draws(stance, SHARED, min(left, ours + theirs), left, weights.chance.shared)
    _set_draws(stance, FREE, left, left, weights.chance.free)
    for terrain in range(rules.terrain_count if foresight else 0):
        _set_terms(stance, rules, terrain)
    if foresight:
        contested = weights.farm.contest * _rivals_farming(stance, game, rules) * stance.time
        stance.terms[rules.field].claim -= contested * usual_rate(rules, rules.field, False)


@inline
def _rivals_farming(stance: Stance, game: Game, rules: Rules) -> float:
    """Their farmers for each tile laid so far, beyond what is usual."""
    farmers = 0
    for seat in bits(~stance.friends & ((1 << game.players) - 1)):
        farmers += game.accounts[seat][rules.field].uses
    return (farmers - USUAL_FARMING * game.now.turn) / (game.now.turn + FIRST_TURNS)


@inline
def form_of(weights: Weights, rules: Rules, terrain: int) -> Form:
    return weights.area if rules.terrains[terrain].form == AREA else weights.line


@inline
def _set_terms(stance: Stance, rules: Rules, index: int) -> None:
    terms, terrain, time = stance.terms[index], rules.terrains[index], stance.time
    form = form_of(stance.weights, rules, index)
    terms.extender, terms.trust, terms.quick = form.extender, form.trust, form.quick
    terms.growth = usual_rate(rules, index, True) * form.growth
    terms.end_growth = usual_rate(rules, index, False) * form.end_growth * time
    terms.exposure = form.exposure * time
    terms.claim = (stance.weights.farm.claim if terrain.form == FIELD else form.claim) * time


@inline
def _set_draws(stance: Stance, side: int, draws: int, left: int, reluctance: float) -> None:
    stance.draws[side] = draws
    stance.hurry[side] = reluctance * stance.left / (draws + stance.weights.chance.help * (left - draws) + 1e-3)


@inline
def chances(stance: Stance, effort: float, side: int) -> tuple[float, float]:
    """That a side makes an effort before the game ends, and the share of the rest of the game that is then left."""
    weights, load = stance.weights.chance, effort * stance.hurry[side]
    chance = 1.0 / (1.0 + load * (weights.linear + weights.square * load))
    return chance, chance / (1.0 + weights.delay * load)


@kernel
def _weigh_rivals(stance: Stance, game: Game, foresight: bool) -> float:
    """Share a stake of -1 among the opponents, the most for the leader, and return the best one's standing."""
    weights, rivals = stance.weights.rival, ~stance.friends & ((1 << game.players) - 1)
    best, total = -1e9, 0.0
    for seat in bits(rivals):
        best = max(best, stance.standing[seat])
    for seat in bits(rivals):
        behind = best - stance.standing[seat]
        gap = weights.focus * behind * behind / (DOUBT + DOUBT_PER_TILE * stance.left)
        stance.stake[1 << seat] = 1.0 / (1.0 + gap + gap * gap) if foresight else 1.0 * (behind == 0)
        total += stance.stake[1 << seat]
    rivalry = weights.rivalry * (1.0 + (weights.crowd - 1.0) * stance.time * (foresight and game.players > 2))
    for seat in bits(rivals):
        stance.stake[1 << seat] *= -rivalry / total
    return best


@kernel
def set_stakes(stance: Stance, game: Game, rules: Rules, foresight: bool) -> None:
    """From the standings. In teams every point of the other team counts alike."""
    weights = stance.weights.rival
    lead = 0.0 if rules.teams else stance.standing[stance.me] - _weigh_rivals(stance, game, foresight)
    daring = -weights.daring * lead / (2.0 * (DOUBT + DOUBT_PER_TILE * stance.left))
    stance.daring = min(MOST_DARING, max(-MOST_DARING, daring))
    for seat in range(game.players):
        friend = stance.friends >> seat & 1
        stake = 1.0 if friend else -weights.rivalry if rules.teams else stance.stake[1 << seat]
        hoped = stake if friend or not foresight else stake * (1.0 + (weights.blocking - 1.0) * stance.time)
        for others in range(1 << seat):
            stance.stake[others | 1 << seat] = stance.stake[others] + stake
            stance.open_stake[others | 1 << seat] = stance.open_stake[others] + hoped


@kernel
def value_of_scores(stance: Stance, game: Game) -> float:
    total = 0.0
    for seat in range(game.players):
        total += stance.stake[1 << seat] * game.seats[seat].score
    return total
