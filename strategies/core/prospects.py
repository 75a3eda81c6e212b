"""What a road, city or field should come to, and what that is worth to the decider."""

from sim.core.jit import bits, inline, kernel, lowest, one_if, popcount, seldom, wrap
from sim.core.layout import FIELD, Rules
from sim.core.scoring import majority, worth
from sim.core.state import Game
from sim.limits import MAX_PLAYERS
from strategies.core.outlook import DEAD, LEVELS, ON_TRIAL, OWNER_BITS, Census, Link, Outlook, Owners, Prospect, Terms
from strategies.core.supply import SCATTER, tiles_that_end, tiles_that_join
from strategies.core.weights import Joins

SCRAP = 1.5  # points
UNKNOWN = -1.0


@inline
def terms_of(out: Outlook, prospect: Prospect) -> Terms:
    return out.stance.terms[prospect.feature.terrain]


@inline
def after(out: Outlook, index: int) -> Prospect:
    """A feature as it is in the trial."""
    return out.prospects[out.prospects[index].becomes]


@seldom
def _work_out_owners(owners: Owners, out: Outlook, game: Game, rules: Rules, strength: int) -> None:
    seats, second = majority(game, rules, strength), 0
    for seat in bits(~seats & ((1 << game.players) - 1)):
        second = max(second, strength >> 8 * seat & 255)
    owners.seats, owners.lead = seats, min(max(1, (strength >> 8 * (lowest(seats) & 7) & 255) - second), 100)
    owners.side = (seats & out.stance.friends != 0) | (seats & ~out.stance.friends != 0) << 1


@inline
def owners_of(out: Outlook, game: Game, rules: Rules, strength: int) -> Owners:
    """Few strengths ever occur, so the answers are remembered."""
    key = strength | out.stance.friends << 8 * MAX_PLAYERS
    owners = out.owners[wrap(key * SCATTER) >> 64 - OWNER_BITS & (1 << OWNER_BITS) - 1]
    if owners.key != key:
        owners.key = key
        _work_out_owners(owners, out, game, rules, strength)
    return owners


@inline
def settle_owners(out: Outlook, game: Game, rules: Rules, prospect: Prospect) -> None:
    owners = owners_of(out, game, rules, prospect.feature.strength)
    prospect.seats, prospect.side, prospect.lead = owners.seats, owners.side, owners.lead


@inline
def add_hole(out: Outlook, rules: Rules, prospect: Prospect, question: int, neighbours: int) -> float:
    """Count a hole that a road or city reaches, and return its effort."""
    fitting, ending = tiles_that_end(out.supply, rules, question)
    useful = ending + terms_of(out, prospect).extender * (fitting - ending)
    effort = min(DEAD, out.stance.crowding[neighbours] / (useful + 1e-9) + out.stance.per_turn)
    prospect.effort += effort
    prospect.holes += 1
    prospect.live += fitting > 0
    return effort


@inline
def chances(out: Outlook, effort: float, side: int) -> tuple[float, float]:
    """That a side makes an effort before the game ends, and the share of the rest of the game that is then left."""
    weights, load = out.weights.chance, effort * out.stance.hurry[side]
    chance = 1.0 / (1.0 + load * (weights.linear + weights.square * load))
    return chance, chance / (1.0 + weights.delay * load)


@inline
def _openness(prospect: Prospect) -> float:
    return prospect.live / (prospect.live + 1.0)


@inline
def forecast(out: Outlook, rules: Rules, prospect: Prospect, foresight: bool) -> None:
    """Of a road or city."""
    feature = prospect.feature
    if feature.open == 0 or not foresight:
        prospect.chance = prospect.soon = 1.0 * (feature.open == 0)
        prospect.points, prospect.swing = worth(rules, feature, feature.open == 0), 0.0
        return
    terms = terms_of(out, prospect)
    chance, soon = chances(out, prospect.effort, prospect.side)
    in_time = one_if(prospect.holes <= out.stance.draws[prospect.side])
    finished = worth(rules, feature, True) + terms.growth * prospect.holes
    unfinished = worth(rules, feature, False) + terms.end_growth * _openness(prospect)
    prospect.chance, prospect.soon, prospect.swing = chance * in_time, soon * in_time, finished - unfinished
    prospect.points = unfinished + prospect.chance * prospect.swing * terms.trust


@inline
def feature_value(out: Outlook, prospect: Prospect, foresight: bool) -> float:
    """Of a road or city that has its forecast."""
    stance = out.stance
    if prospect.feature.open == 0 or not foresight:
        return stance.stake[prospect.seats] * prospect.points + prospect.ties * prospect.soon
    terms, stake, chance = terms_of(out, prospect), stance.open_stake[prospect.seats], prospect.chance
    quick = terms.quick * one_if(prospect.holes == 1) * prospect.soon
    free = terms.free * one_if(prospect.seats == 0) * (prospect.points + quick * (prospect.points + prospect.swing))
    kept = 1.0 - terms.exposure * _openness(prospect) / prospect.lead
    risk = stance.daring * chance * (1.0 - chance) * (stake * prospect.swing) * (stake * prospect.swing)
    return stake * prospect.points * kept + free + risk + prospect.ties * prospect.soon * out.weights.figure.back


@inline
def level_of(prospect: Prospect) -> int:
    return int(prospect.chance * LEVELS + 0.5) * (prospect.feature.open != 0)


@inline
def enter_area(census: Census, prospect: Prospect, foresight: bool) -> None:
    """Several bits may have become one area, which then counts by the lowest."""
    areas, finished = prospect.areas, prospect.feature.open == 0
    bit = areas & -areas
    census.finished = census.finished & ~areas | bit * finished
    census.unfinished = census.unfinished & ~areas | bit * (not finished)
    if foresight:
        level = level_of(prospect)
        for place in range(4):
            census.levels[place] = census.levels[place] & ~areas | bit & -(level >> place & 1)


@inline
def widened(out: Outlook, areas: int) -> int:
    """With the areas that the tile on trial joins to these."""
    for group in bits(out.trial.area_groups):
        joined = out.prospects[ON_TRIAL + group].areas
        areas |= joined if areas & joined else 0
    return areas


@inline
def likely_areas(census: Census, areas: int) -> float:
    """How many of some areas should yet get finished. Without foresight none has a chance."""
    levels = 0
    for place in range(4):
        levels += popcount(areas & census.levels[place]) << place
    return levels * (1.0 / LEVELS)


@inline
def field_room(out: Outlook, prospect: Prospect) -> float:
    ports = prospect.feature.open - prospect.feature.length
    return ports / (ports + out.weights.farm.room)


@seldom
def _marked_field(rules: Rules, prospect: Prospect, cities: float) -> float:
    feature, length = prospect.feature, prospect.feature.tiles
    feature.tiles = 0
    flat = worth(rules, feature, False)
    feature.tiles = 1
    rate = worth(rules, feature, False) - flat
    feature.tiles = length
    return flat + rate * cities


@inline
def _fed(out: Outlook, areas: int, foresight: bool) -> float:
    census, areas = out.trial.census, areas & out.of_terrain[out.fed_terrain]
    hope = out.weights.farm.trust * likely_areas(census, areas) if foresight else 0.0
    return popcount(areas & census.finished) + hope


@inline
def field_points(out: Outlook, rules: Rules, prospect: Prospect, foresight: bool) -> float:
    feature, cities = prospect.feature, _fed(out, widened(out, prospect.areas), foresight) + prospect.spare
    if foresight:
        weights = out.weights.farm
        cities += (weights.growth + weights.spread * cities) * out.stance.farm_time * field_room(out, prospect)
    if feature.special:
        return _marked_field(rules, prospect, cities)
    return rules.terrains[rules.field].end_points * cities + feature.end_extra + feature.end_scaled


@inline
def field_value(out: Outlook, prospect: Prospect, points: float, foresight: bool) -> float:
    if not foresight:
        return out.stance.stake[prospect.seats] * points
    lost = out.weights.farm.exposure * out.stance.time * field_room(out, prospect) / prospect.lead
    return out.stance.open_stake[prospect.seats] * points * (1.0 - lost)


@inline
def _join_weights(out: Outlook, prospect: Prospect) -> Joins:
    return out.weights.farm_join if prospect.form == FIELD else out.weights.join


@kernel
def _link_chance(out: Outlook, rules: Rules, link: Link) -> float:
    fitting, joining = tiles_that_join(out.supply, rules, link.pattern, link.first_ports, link.second_ports)
    weights = _join_weights(out, out.prospects[link.first])
    return joining / (joining + weights.tiles + weights.spoilers * (fitting - joining))


@inline
def link_value(out: Outlook, game: Game, rules: Rules, link: Link, first: Prospect, second: Prospect) -> float:
    """Most links lead to a free scrap of field, and are worth nothing until a figure is put on that."""
    if (first.seats == 0) & (first.points < SCRAP) | (second.seats == 0) & (second.points < SCRAP):
        return 0.0
    return _joining_value(out, game, rules, link, first, second)


@kernel
def _joining_value(out: Outlook, game: Game, rules: Rules, link: Link, first: Prospect, second: Prospect) -> float:
    """What the joining would bring, by the chance that whoever gains from it gets the tile."""
    if link.chance < 0:
        link.chance = _link_chance(out, rules, link)
    stake, weights = out.stance.stake, _join_weights(out, first)
    points = first.points + second.points
    if first.form == FIELD:
        shared = widened(out, first.areas) & widened(out, second.areas)
        points -= rules.terrains[rules.field].end_points * _fed(out, shared, True)
    joined = stake[owners_of(out, game, rules, first.feature.strength + second.feature.strength).seats] * points
    gain = joined - stake[first.seats] * first.points - stake[second.seats] * second.points
    free = (first.seats == 0) | (second.seats == 0)
    attack = weights.attack * one_if((gain > 0) & (out.stance.turns[out.stance.me] > 0) & (not free))
    weight = weights.annex * one_if(free) + attack + weights.defence * one_if((gain <= 0) & (not free))
    return gain * weight * link.chance * link.share


@kernel
def link_share(out: Outlook, link: Link, repeated: bool) -> float:
    return _join_weights(out, out.prospects[link.first]).second_way if repeated else 1.0
