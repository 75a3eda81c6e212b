"""What a road, city or field pays. Nothing outside this file knows the formula."""

from sim.core.jit import bits, inline, kernel
from sim.core.layout import FIELD, KEPT_RATE, Feature, Rules
from sim.core.state import Game


@inline
def usual_rate(rules: Rules, terrain: int, finished: bool) -> int:
    """For each tile, or on a field for each finished city, where no marking changes it."""
    return rules.terrains[terrain].points if finished else rules.terrains[terrain].end_points


@inline
def marking_points(feature: Feature, finished: bool) -> int:
    """From the markings that pay per copy, at the usual rate."""
    return feature.extra + feature.scaled if finished else feature.end_extra + feature.end_scaled


@inline
def plain_worth(rules: Rules, feature: Feature, units: int, finished: bool) -> int:
    """Exact unless `feature.special`. The units are its tiles, or the finished cities on a field."""
    return usual_rate(rules, feature.terrain, finished) * units + marking_points(feature, finished)


@kernel
def _marked_worth(rules: Rules, feature: Feature, units: int, finished: bool) -> int:
    usual = usual_rate(rules, feature.terrain, finished)
    rate, points = KEPT_RATE, feature.extra if finished else feature.end_extra
    for index in bits(feature.special):
        marking = rules.markings[index]
        points += marking.points if finished else marking.end_points
        rate = max(rate, marking.rate if finished else marking.end_rate)
    rate = usual if rate == KEPT_RATE else rate
    scaled = feature.scaled if finished else feature.end_scaled
    return points + rate * units + (scaled * rate // usual if usual else scaled)


@inline
def worth_of(rules: Rules, feature: Feature, units: int, finished: bool) -> int:
    """What a feature pays one scorer for so many tiles, or a field for so many finished cities."""
    if feature.special:
        return _marked_worth(rules, feature, units, finished)
    return plain_worth(rules, feature, units, finished)


@inline
def worth(rules: Rules, feature: Feature, finished: bool) -> int:
    """What a road or city pays one scorer."""
    return worth_of(rules, feature, feature.tiles, finished)


@inline
def expected_field_worth(rules: Rules, feature: Feature, cities: float) -> float:
    """For a number of finished cities that need not be whole."""
    if feature.special:
        flat = _marked_worth(rules, feature, 0, False)
        return flat + (_marked_worth(rules, feature, 1, False) - flat) * cities
    return usual_rate(rules, rules.field, False) * cities + feature.end_extra + feature.end_scaled


@kernel
def count_bordering(game: Game, field: int, terrain: int, finished: bool) -> int:
    """The finished or unfinished areas on a field that no count since `game.stamp` last changed has seen."""
    count = 0
    for index in range(game.count.borders):
        if game.root[game.borders[index].field] == field:
            area = game.root[game.borders[index].area]
            feature = game.features[area]
            if feature.terrain == terrain and (feature.open == 0) == finished:
                count += game.seen[area] != game.stamp
                game.seen[area] = game.stamp
    return count


@kernel
def cities_fed(game: Game, rules: Rules, field: int) -> int:
    game.stamp += 1
    return count_bordering(game, field, rules.terrains[rules.field].counts, True)


@inline
def units_of(game: Game, rules: Rules, root: int) -> int:
    """What a feature on the map is paid by: its tiles, or the finished cities on a field."""
    feature = game.features[root]
    return cities_fed(game, rules, root) if rules.terrains[feature.terrain].form == FIELD else feature.tiles


@kernel
def worth_now(game: Game, rules: Rules, root: int) -> int:
    """What any feature on the map would pay one scorer if it were scored as it stands."""
    return worth_of(rules, game.features[root], units_of(game, rules, root), game.features[root].open == 0)
