"""What a road, city or field pays. Nothing outside this file knows the formula."""

from math import ceil

from sim.core.breaches import FACTOR, FIELD_FACTOR, RATE, bounded, note_breach
from sim.core.jit import bits, inline, kernel, seldom
from sim.core.layout import FIELD, KEPT_RATE, NONE, Feature, Rules
from sim.core.rule_layout import Modifier
from sim.core.state import Game
from sim.limits import MAX_FACTOR, MAX_POINTS

ROUNDING = 1e-6  # so that 10 times 1.1 is not rounded up to 12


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


@inline
def _modified(modifier: Modifier, finished: bool, added: int, factor: float) -> tuple[int, float]:
    if finished:
        return added + modifier.add_rate, min(factor * modifier.factor, 1e30)
    return added + modifier.end_add_rate, min(factor * modifier.end_factor, 1e30)


@inline
def _times(points: int, factor: float) -> int:
    return points if factor == 1.0 else ceil(points * min(factor, MAX_FACTOR) - ROUNDING)


@inline
def _marked_terms(rules: Rules, feature: Feature, finished: bool, added: int, factor: float) -> tuple[int, int, float]:
    """The flat points, the rate and the factor. Each kind of marking modifies once, beside the two given."""
    rate, points = KEPT_RATE, feature.extra if finished else feature.end_extra
    for index in bits(feature.special):
        marking = rules.markings[index]
        points += marking.points if finished else marking.end_points
        rate = max(rate, marking.rate if finished else marking.end_rate)
    for index in bits(feature.special & rules.modifying_markings):
        added, factor = _modified(rules.markings[index].modifier, finished, added, factor)
    return points, (usual_rate(rules, feature.terrain, finished) if rate == KEPT_RATE else rate) + added, factor


@kernel
def modified_worth(rules: Rules, feature: Feature, units: int, finished: bool, added: int, factor: float) -> int:
    """(units × rate + markings) × factor."""
    points, rate, factor = _marked_terms(rules, feature, finished, added, factor)
    usual, rate = usual_rate(rules, feature.terrain, finished), max(-MAX_POINTS, min(rate, MAX_POINTS))
    scaled = feature.scaled if finished else feature.end_scaled
    return _times(points + rate * units + (scaled * rate // usual if usual else scaled), factor)


@inline
def _marked_worth(rules: Rules, feature: Feature, units: int, finished: bool) -> int:
    return modified_worth(rules, feature, units, finished, 0, 1.0)


@inline
def worth_of(rules: Rules, feature: Feature, units: int, finished: bool) -> int:
    """What a feature pays one scorer for so many tiles, or a field for so many finished cities.

    It knows neither the figures on it nor how many copies of a modifying marking it has: `worth_to` does.
    """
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


@kernel
def _copies_on(game: Game, rules: Rules, root: int, marking: int) -> int:
    """For a marking that modifies per feature, 1."""
    copies, segment = 0, root
    for _ in range(game.features[root].length):
        tile = game.tiles[game.links[segment].tile]
        kind = rules.kinds[tile.kind]
        for index in range(kind.item_count):
            item = kind.items[index]
            copies += rules.markings[marking].printed_as >> item.marking & (item.segment == segment - tile.first)
        segment = game.links[segment].next
    return copies if rules.markings[marking].per_copy else 1


@kernel
def field_weight(game: Game, rules: Rules, area: int) -> int:
    """How many cities a finished one counts as for a field."""
    weight = 1
    for marking in bits(game.features[area].special & rules.field_markings):
        for _ in range(_copies_on(game, rules, area, marking)):
            weight = min(weight * rules.markings[marking].field_factor, MAX_FACTOR + 1)
    return bounded(game, weight, MAX_FACTOR, FIELD_FACTOR, game.features[area].terrain)


@seldom
def _weighed_cities(game: Game, rules: Rules, field: int) -> int:
    total = cities_fed(game, rules, field)
    for index in range(game.count.closed):
        area = game.closed[index]
        total += field_weight(game, rules, area) - 1 if game.seen[area] == game.stamp else 0
    return total


@inline
def units_of(game: Game, rules: Rules, root: int) -> int:
    """What a feature on the map is paid by: its tiles, or the finished cities on a field."""
    if rules.terrains[game.features[root].terrain].form != FIELD:
        return game.features[root].tiles
    return _weighed_cities(game, rules, root) if rules.field_markings else cities_fed(game, rules, root)


@kernel
def modifiers_on(game: Game, rules: Rules, root: int, seat: int, finished: bool) -> tuple[int, float]:
    """The added rate and the factor for a seat, from figures, pieces and the copies of a marking beyond the first."""
    added, factor = 0, 1.0
    for marking in bits(game.features[root].special & rules.modifying_markings):
        for _ in range(_copies_on(game, rules, root, marking) - 1):
            added, factor = _modified(rules.markings[marking].modifier, finished, added, factor)
    for index in range(game.count.figures if rules.modifying_figures else 0):
        figure = game.figures[index]
        kind = rules.figures[figure.kind]
        if game.root[figure.segment] == root and (figure.seat == seat or not kind.only_owner):
            added, factor = _modified(kind.modifier, finished, added, factor)
    for index in range(game.count.piles if rules.modifying_pieces else 0):
        pile = game.piles[index]
        for _ in range(pile.count * (pile.segment != 0 and game.root[pile.segment] == root)):
            added, factor = _modified(rules.pieces[pile.kind].modifier, finished, added, factor)
    return added, factor


@kernel
def worth_to(game: Game, rules: Rules, root: int, seat: int, more: int) -> int:
    """What any feature would pay a seat among its holders, if it were scored as it stands with `more` to its rate."""
    feature = game.features[root]
    added, factor = modifiers_on(game, rules, root, seat, feature.open == 0)
    return modified_worth(rules, feature, units_of(game, rules, root), feature.open == 0, added + more, factor)


@kernel
def check_modifiers(game: Game, rules: Rules, root: int, seat: int) -> None:
    """Note a breach if `worth_to` has to cut the rate or the factor."""
    feature = game.features[root]
    added, factor = modifiers_on(game, rules, root, seat, feature.open == 0)
    _, rate, factor = _marked_terms(rules, feature, feature.open == 0, added, factor)
    if abs(rate) > MAX_POINTS:
        note_breach(game, RATE, feature.terrain)
    if factor > MAX_FACTOR + ROUNDING:
        note_breach(game, FACTOR, feature.terrain)


@kernel
def worth_now(game: Game, rules: Rules, root: int) -> int:
    """The same for a holder without a figure that raises its owner's pay."""
    return worth_to(game, rules, root, NONE, 0)


@kernel
def role_pay(rules: Rules, figure: int, things: int, points: int, finished: bool) -> int:
    """What a role pays a kind of figure for the things that it has counted."""
    added, factor = _modified(rules.figures[figure].modifier, finished, 0, 1.0)
    return _times(points + added * things, factor)
