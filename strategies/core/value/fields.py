"""What a field should come to, and what that is worth to the decider."""

from sim.core.jit import apart, inline, popcount
from sim.core.layout import Rules
from sim.core.worth import expected_field_worth
from strategies.core.table.areas import likely_areas
from strategies.core.value.board import Board
from strategies.core.value.features import Features, Forecast, widened
from strategies.core.value.standings import Stance


@inline
def field_room(field: Forecast, stance: Stance) -> float:
    """From 0 for a closed field towards 1 for one that is open on many sides."""
    ports = field.feature.open - field.feature.length
    return ports / (ports + stance.weights.farm.room)


@inline
def cities_among(board: Board, areas: int, foresight: bool) -> float:
    """How many of some areas should pay a farmer."""
    census, areas = board.areas.tried, areas & board.areas.of_terrain[board.areas.fed_terrain]
    hope = board.stance.weights.farm.trust * likely_areas(census, areas) if foresight else 0.0
    return popcount(areas & census.finished) + hope


@inline
def field_points(field: Forecast, board: Board, rules: Rules, foresight: bool) -> float:
    stance = board.stance
    cities = cities_among(board, widened(board.features, field.areas), foresight) + field.spare
    if foresight:
        weights = stance.weights.farm
        cities += (weights.growth + weights.spread * cities) * stance.farm_time * field_room(field, stance)
    return expected_field_worth(rules, field.feature, cities)


@inline
def field_value(field: Forecast, stance: Stance, points: float, foresight: bool) -> float:
    if not foresight:
        return stance.stake[field.seats] * points
    lost = stance.weights.farm.exposure * stance.time * field_room(field, stance) / field.lead
    return stance.open_stake[field.seats] * points * (1.0 - lost)


@apart
def forecast_fields(board: Board, rules: Rules, foresight: bool) -> None:
    features = board.features
    for index in range(features.field_count):
        field = features.forecasts[features.fields[index]]
        field.points = field_points(field, board, rules, foresight)
        features.farms[features.farm_count] = features.fields[index]
        features.farm_count += field.seats != 0


@inline
def value_of_farms(features: Features, stance: Stance, foresight: bool) -> float:
    total = 0.0
    for index in range(features.farm_count):
        farm = features.forecasts[features.farms[index]]
        farm.value = field_value(farm, stance, farm.points, foresight)
        total += farm.value
    return total
