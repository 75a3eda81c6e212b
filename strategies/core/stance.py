"""What the decider makes of the stage of the game and the standings: whose points matter, and what a figure costs."""

from sim.core.jit import bits, inline, kernel, one_if
from sim.core.layout import ALONG_ROADS, AREA, BLOCK, FIELD, RING, SQUARE, Count, Rules
from sim.core.scoring import TEAM_SEATS
from sim.core.state import DRAWING, Game
from strategies.core.outlook import FREE, OURS, SHARED, THEIRS, Outlook
from strategies.core.sites import density
from strategies.core.weights import Form

DOUBT, DOUBT_PER_TILE = 10.0, 7.0  # the variance of the final margin, in points squared
MOST_DARING = 0.05
TURNS_PER_USE = 10.0  # of a figure in a role


@kernel
def read_clock(out: Outlook, game: Game, rules: Rules, me: int, foresight: bool) -> None:
    """All of the stance that needs no look at the features."""
    stance, weights, players = out.stance, out.weights, game.players
    left = game.now.left - (game.now.phase == DRAWING)
    stance.me = me
    stance.friends = TEAM_SEATS << (me & 1) & ((1 << players) - 1) if rules.teams else 1 << me
    stance.left = max(left, 0.5)
    stance.time, stance.farm_time = left / (left + weights.rival.span), left / (left + weights.farm.span)
    stance.per_turn = weights.chance.turn / stance.left
    stance.crowding[1], stance.crowding[2] = weights.chance.exposed, weights.chance.cornered
    stance.crowding[3] = stance.crowding[4] = 1.0
    ours = theirs = 0
    rounds, rest, seat = left // players, left % players, game.now.seat
    for wait in range(players):
        seat = (seat + 1) * (seat + 1 < players)
        turns = rounds + (wait < rest)
        stance.turns[seat], stance.coming[seat], stance.standing[seat] = turns, 0.0, game.seats[seat].score
        if stance.friends >> seat & 1:
            ours += turns
        else:
            theirs = theirs + turns if rules.teams else max(theirs, turns)
    _set_draws(out, OURS, ours, left, 1.0)
    _set_draws(out, THEIRS, theirs, left, weights.chance.theirs)
    _set_draws(out, SHARED, min(left, ours + theirs), left, weights.chance.shared)
    _set_draws(out, FREE, left, left, weights.chance.free)
    for terrain in range(rules.terrain_count if foresight else 0):
        _set_terms(out, rules, terrain)


@inline
def _form_of(out: Outlook, rules: Rules, terrain: int) -> Form:
    return out.weights.area if rules.terrains[terrain].form == AREA else out.weights.line


@inline
def _set_terms(out: Outlook, rules: Rules, index: int) -> None:
    terms, terrain, time = out.stance.terms[index], rules.terrains[index], out.stance.time
    form = _form_of(out, rules, index)
    terms.extender, terms.trust, terms.quick = form.extender, form.trust, form.quick
    terms.growth, terms.end_growth = terrain.points * form.growth, terrain.end_points * form.end_growth * time
    terms.exposure = form.exposure * time
    terms.claim = (out.weights.farm.claim if terrain.form == FIELD else form.claim) * time


@inline
def _set_draws(out: Outlook, side: int, draws: int, left: int, reluctance: float) -> None:
    out.stance.draws[side] = draws
    out.stance.hurry[side] = reluctance * out.stance.left / (draws + out.weights.chance.help * (left - draws) + 1e-3)


@inline
def meeples_at_home(game: Game, rules: Rules, seat: int) -> int:
    count = 0
    for kind in bits(rules.meeples):
        count += game.seats[seat].home[kind]
    return count


@inline
def meeple_price(out: Outlook, seat: int, rank: int) -> float:
    """Of a seat's first, second or later meeple at home. One that no turn is left for is worth nothing."""
    weights = out.weights.figure
    supply, turns = rank + weights.coming * out.stance.coming[seat], max(0.0, out.stance.turns[seat] - rank + 1)
    price = weights.price + weights.scarcity / supply + weights.last * (rank == 1)
    return max(0.0, price) * turns / (turns + weights.span * supply)


@kernel
def _weigh_rivals(out: Outlook, game: Game, foresight: bool) -> float:
    """Share a stake of -1 among the opponents, the most for the leader, and return the best one's standing."""
    stance, weights, rivals = out.stance, out.weights.rival, ~out.stance.friends & ((1 << game.players) - 1)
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
def take_sides(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    """The stakes, from the standings. In teams every point of the other team counts alike."""
    stance, weights = out.stance, out.weights.rival
    lead = 0.0 if rules.teams else stance.standing[stance.me] - _weigh_rivals(out, game, foresight)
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
def price_meeples(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    stance, weights = out.stance, out.weights
    we_can = they_can = False
    for seat in range(game.players):
        home, friend = meeples_at_home(game, rules, seat), stance.friends >> seat & 1 != 0
        stance.back[seat] = meeple_price(out, seat, home + 1) * (1.0 if friend else weights.figure.trapping)
        we_can |= friend and home > 0 and stance.turns[seat] > 0
        they_can |= not friend and home > 0 and stance.turns[seat] > 0
    stance.meeples = meeples_at_home(game, rules, stance.me)
    for returned in range(3):
        stance.price[returned] = meeple_price(out, stance.me, max(1, stance.meeples + returned))
    for index in range(rules.terrain_count if foresight else 0):
        form = _form_of(out, rules, index)
        stance.terms[index].free = form.left_to_us * one_if(we_can) - form.left_to_them * one_if(they_can)
    for figure in bits(~rules.meeples & ((1 << rules.figure_kind_count) - 1)):
        stance.own_price[figure] = 0.0
        stance.own_reuse[figure] = 0.0 if foresight else meeple_price(out, stance.me, 2)
        for role in range(rules.claim_count - rules.terrain_count if foresight else 0):
            if rules.roles[role].figures >> figure & 1:
                _price_own_figure(out, rules, figure, role)


@kernel
def _usual_points(out: Outlook, count: Count) -> float:
    where = count.where
    tiles = (
        9 if where == BLOCK else 16 if where == RING else 25 if where == SQUARE else 4 if where == ALONG_ROADS else 12
    )
    return count.points * tiles * density(out, count)


@kernel
def _price_own_figure(out: Outlook, rules: Rules, figure: int, index: int) -> None:
    """A figure that only takes roles is worth what the best of them usually pays, as often as it is on offer."""
    stance, weights, role = out.stance, out.weights.count, rules.roles[index]
    turns = stance.turns[stance.me]
    offers = turns * out.supply.offers[index] / stance.left
    fixed = weights.own_price * _usual_points(out, role.end) * offers / (offers + 1.0)
    uses = min(offers, turns / TURNS_PER_USE) * (role.stage_count > 0)
    stance.own_price[figure] = max(stance.own_price[figure], fixed)
    timely = weights.own_reuse * _usual_points(out, role.stages[0]) * uses
    stance.own_reuse[figure] = max(stance.own_reuse[figure], timely)


@inline
def figure_price(out: Outlook, rules: Rules, figure: int) -> float:
    """What it costs the decider to put out a figure in the trial."""
    kind, stance = rules.figures[figure], out.stance
    if not kind.meeple:
        return stance.own_price[figure] + stance.own_reuse[figure]
    return stance.price[min(2, out.trial.returned)] * (1.0 + out.weights.figure.strength * (kind.strength - 1))


@kernel
def value_at_home(out: Outlook, game: Game, rules: Rules) -> float:
    """The part of a position's value that no placement's gain needs: the scores, and the figures at home."""
    stance, total = out.stance, 0.0
    for seat in range(game.players):
        figures = 0.0
        for rank in range(1, meeples_at_home(game, rules, seat) + 1):
            figures += meeple_price(out, seat, rank)
        figures *= 1.0 if stance.friends >> seat & 1 else out.weights.figure.trapping
        for figure in bits(game.seats[seat].figures & ~rules.meeples):
            figures += game.seats[seat].home[figure] * (stance.own_price[figure] + stance.own_reuse[figure])
        total += stance.stake[1 << seat] * (game.seats[seat].score + figures)
    return total
