"""What a road or city should come to, and what that is worth to the decider."""

from typing import Annotated

from sim.core.jit import F64, I8, I16, I64, Flag, Record, Row, apart, bits, inline, lowest, one_if, seldom, wrap
from sim.core.layout import Feature, Rules
from sim.core.scoring import majority
from sim.core.state import ALL_FIGURES, ALL_SEGMENTS, Game
from sim.core.worth import worth
from sim.limits import MAX_PLAYERS
from strategies.core.table.areas import LEVELS, Areas, Census
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.table.unseen import SCATTER, Unseen, tiles_that_end
from strategies.core.value.standings import Stance, Terms, chances

DEAD = 1000.0  # the effort of a hole that no tile fills
TRIAL_FORECASTS = 40
FORECASTS = ON_TRIAL + TRIAL_FORECASTS
OWNER_BITS = 8


class Forecast(Record):
    """A road, city or field, and what it should come to. One on the table has its root's number."""

    feature: Feature
    effort: F64  # the sum over its holes, each about 1 / the tiles that would do
    ties: F64  # the gain if its figures came home now
    areas: I64  # of an area, its own bits; of a field, those that it borders
    links: I64
    posts: I64  # those that count along it or in it
    spare: I64  # of a field: its cities that have no bit
    holes: I16
    live: I16  # the holes that some tile fits
    mine: I16  # the decider's figures
    becomes: I16  # the forecast that stands for it in the trial
    origin: I16  # the root that it is, or is a copy of; 0 if it takes in the tile on trial
    leads: I16  # then: a port for each feature that it joins, and the tile's segments
    segments: I16
    ports: I16  # and their ports
    form: I8
    side: I8
    seats: I8  # the majority
    lead: I8  # and by how much
    serves_tasks: Flag  # its part in them has been measured
    chance: F64  # that it is finished
    soon: F64  # the share of the rest of the game for which its figures are back
    points: F64  # for one scorer
    swing: F64  # finished, against unfinished
    value: F64


class Owners(Record):
    """The majority among some figures, as a forecast has it."""

    key: I64  # their strength, and the decider's friends
    side: I8
    seats: I8
    lead: I8


class Mark(Record):
    listed: I8  # 1 if the root's forecast is of this position
    occupied: I8  # 1 if it has a figure


class Features(Record):
    forecasts: Annotated[Row[Forecast], FORECASTS]  # by root, and then those of the trial
    root_count: I64
    field_count: I64
    farm_count: I64
    area_groups: I64  # the trial's forecasts that hold several bits of areas
    farms: Annotated[Row[I16], ALL_FIGURES + 1]  # the fields with a figure
    owners: Annotated[Row[Owners], 1 << OWNER_BITS]
    roots: Annotated[Row[I16], ALL_SEGMENTS]  # of the roads and cities that have a forecast
    fields: Annotated[Row[I16], ALL_SEGMENTS]
    waiting: Annotated[Row[I16], ALL_SEGMENTS]  # for one
    marks: Annotated[Row[Mark], ALL_SEGMENTS]


@inline
def terms_of(stance: Stance, forecast: Forecast) -> Terms:
    return stance.terms[forecast.feature.terrain]


@inline
def after(features: Features, index: int) -> Forecast:
    """A feature as it is in the trial."""
    return features.forecasts[features.forecasts[index].becomes]


@inline
def widened(features: Features, areas: int) -> int:
    """With the areas that the tile on trial joins to these."""
    for group in bits(features.area_groups):
        joined = features.forecasts[ON_TRIAL + group].areas
        areas |= joined if areas & joined else 0
    return areas


@seldom
def _work_out_owners(owners: Owners, game: Game, rules: Rules, strength: int, friends: int) -> None:
    seats, second = majority(game, rules, strength), 0
    for seat in bits(~seats & ((1 << game.players) - 1)):
        second = max(second, strength >> 8 * seat & 255)
    owners.seats, owners.lead = seats, min(max(1, (strength >> 8 * (lowest(seats) & 7) & 255) - second), 100)
    owners.side = (seats & friends != 0) | (seats & ~friends != 0) << 1


@inline
def owners_of(features: Features, stance: Stance, game: Game, rules: Rules, strength: int) -> Owners:
    """Few strengths ever occur, so the answers are remembered."""
    key = strength | stance.friends << 8 * MAX_PLAYERS
    owners = features.owners[wrap(key * SCATTER) >> 64 - OWNER_BITS & (1 << OWNER_BITS) - 1]
    if owners.key != key:
        owners.key = key
        _work_out_owners(owners, game, rules, strength, stance.friends)
    return owners


@inline
def settle_owners(forecast: Forecast, features: Features, stance: Stance, game: Game, rules: Rules) -> None:
    owners = owners_of(features, stance, game, rules, forecast.feature.strength)
    forecast.seats, forecast.side, forecast.lead = owners.seats, owners.side, owners.lead


@inline
def add_hole(forecast: Forecast, stance: Stance, unseen: Unseen, rules: Rules, question: int, neighbours: int) -> float:
    """Count a hole that a road or city reaches, and return its effort."""
    fitting, ending = tiles_that_end(unseen, rules, question)
    useful = ending + terms_of(stance, forecast).extender * (fitting - ending)
    effort = min(DEAD, stance.crowding[neighbours] / (useful + 1e-9) + stance.per_turn)
    forecast.effort += effort
    forecast.holes += 1
    forecast.live += fitting > 0
    return effort


@inline
def _openness(forecast: Forecast) -> float:
    return forecast.live / (forecast.live + 1.0)


@inline
def forecast_feature(forecast: Forecast, stance: Stance, rules: Rules, foresight: bool) -> None:
    feature = forecast.feature
    if feature.open == 0 or not foresight:
        forecast.chance = forecast.soon = 1.0 * (feature.open == 0)
        forecast.points, forecast.swing = worth(rules, feature, feature.open == 0), 0.0
        return
    terms = terms_of(stance, forecast)
    chance, soon = chances(stance, forecast.effort, forecast.side)
    in_time = one_if(forecast.holes <= stance.draws[forecast.side])
    finished = worth(rules, feature, True) + terms.growth * forecast.holes
    unfinished = worth(rules, feature, False) + terms.end_growth * _openness(forecast)
    forecast.chance, forecast.soon, forecast.swing = chance * in_time, soon * in_time, finished - unfinished
    forecast.points = unfinished + forecast.chance * forecast.swing * terms.trust


@inline
def feature_value(forecast: Forecast, stance: Stance, foresight: bool) -> float:
    if forecast.feature.open == 0 or not foresight:
        return stance.stake[forecast.seats] * forecast.points + forecast.ties * forecast.soon
    terms, stake, chance = terms_of(stance, forecast), stance.open_stake[forecast.seats], forecast.chance
    quick = terms.quick * one_if(forecast.holes == 1) * forecast.soon
    free = terms.free * one_if(forecast.seats == 0) * (forecast.points + quick * (forecast.points + forecast.swing))
    kept = 1.0 - terms.exposure * _openness(forecast) / forecast.lead
    risk = stance.daring * chance * (1.0 - chance) * (stake * forecast.swing) * (stake * forecast.swing)
    return stake * forecast.points * kept + free + risk + forecast.ties * forecast.soon * stance.weights.figure.back


@inline
def _level_of(forecast: Forecast) -> int:
    return int(forecast.chance * LEVELS + 0.5) * (forecast.feature.open != 0)


@inline
def enter_area(census: Census, forecast: Forecast, foresight: bool) -> None:
    """Several bits may have become one area, which then counts by the lowest."""
    areas, finished = forecast.areas, forecast.feature.open == 0
    bit = areas & -areas
    census.finished = census.finished & ~areas | bit * finished
    census.unfinished = census.unfinished & ~areas | bit * (not finished)
    if foresight:
        level = _level_of(forecast)
        for place in range(4):
            census.levels[place] = census.levels[place] & ~areas | bit & -(level >> place & 1)


@apart
def forecast_features(features: Features, areas: Areas, stance: Stance, rules: Rules, foresight: bool) -> None:
    ones = twos = fours = eights = 0
    for index in range(features.root_count):
        forecast = features.forecasts[features.roots[index]]
        forecast_feature(forecast, stance, rules, foresight)
        level, bit = _level_of(forecast) * foresight, forecast.areas
        ones, twos = ones | bit * (level & 1), twos | bit * (level >> 1 & 1)
        fours, eights = fours | bit * (level >> 2 & 1), eights | bit * (level >> 3 & 1)
    levels = areas.census.levels
    levels[0], levels[1], levels[2], levels[3] = ones, twos, fours, eights
    areas.tried = areas.census


@apart
def value_of_features(features: Features, stance: Stance, game: Game, rules: Rules, foresight: bool) -> float:
    total = 0.0
    for index in range(game.count.figures):
        figure = game.figures[index]
        forecast = features.forecasts[game.root[figure.segment]]
        follower = rules.followers >> figure.kind & 1
        forecast.ties += stance.stake[1 << figure.seat] * stance.prices.back[figure.seat] * follower
        forecast.mine += (figure.seat == stance.me) & follower
    for index in range(features.root_count):
        forecast = features.forecasts[features.roots[index]]
        forecast.value = feature_value(forecast, stance, foresight)
        total += forecast.value
    return total
