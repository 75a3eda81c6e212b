"""How a table differs from the base game for two, as a few numbers that any rule set has. Weights move with them."""

import math
from collections import Counter
from functools import lru_cache

from sim.model import Count, Role, RuleSet

TRAITS = ("crowd", "rates", "farms", "roles", "length", "meeples")
BASE_TILES, BASE_MEEPLES, BASE_FARM_RATE = 72, 7, 3
BASE_POINTS_PER_TILE, BASE_ROLE_PULL = 2.5, 3.0
FEATURE_TILES = 4  # that a marking's rate holds for
COUNTED_TILES = {"3x3": 9, "ring": 16, "5x5": 25, "roads": 4}
USUAL_COUNTED_TILES = 12
OFTEN = 1 / 6  # the share of tiles that offer a role at which it pulls half as much as one that all offer


@lru_cache(maxsize=64)
def traits_of(rules: RuleSet, seats: int) -> dict[str, float]:
    """Each is 0 for the base game for two, and rounded so that no machine's arithmetic changes a game."""
    tiles = sum(tile.copies for tile in rules.tiles)
    field = next(terrain for terrain in rules.terrains if terrain.form == "field")
    meeples = {figure.id: figure.count for figure in rules.figures if figure.meeple}
    pull = math.hypot(*(_pull(role, rules, tiles) for role in rules.roles if role.figure in meeples))
    traits = {
        "crowd": 2 - 4 / seats,
        "rates": _limited(_feature_points(rules) / tiles / BASE_POINTS_PER_TILE - 1, -0.8, 4),
        "farms": _limited(field.end_points / BASE_FARM_RATE - 1, -1, 3),
        "roles": _limited((pull - BASE_ROLE_PULL) / 7, -0.5, 5),
        "length": _limited(math.log(tiles / BASE_TILES), -0.5, 1),
        "meeples": _limited(math.log(max(1, sum(meeples.values())) / BASE_MEEPLES), -0.8, 0.5),
    }
    return {name: round(value, 2) for name, value in traits.items()}


def _limited(value: float, low: float, high: float) -> float:
    """Far beyond the tables that were fitted, the nearest of them is the better guess."""
    return min(max(value, low), high)


def _feature_points(rules: RuleSet) -> float:
    """Of all the roads and cities in the deck, if each were finished."""
    terrains, markings = {one.id: one for one in rules.terrains}, {one.id: one for one in rules.markings}
    total = 0.0
    for tile in rules.tiles:
        for segment in tile.segments:
            terrain = terrains[segment.terrain]
            if terrain.role and terrain.form != "field":
                marked = [markings[name] for name in segment.markings]
                raised = sum(marking.rate - terrain.points for marking in marked if marking.rate is not None)
                points = terrain.points + sum(marking.points for marking in marked) + FEATURE_TILES * raised
                total += tile.copies * points
    return total


def _pull(role: Role, rules: RuleSet, tiles: int) -> float:
    """What a role usually pays, by how readily a meeple finds it."""
    shown: Counter[str] = Counter()
    for tile in rules.tiles:
        for name in (*tile.markings, *(name for segment in tile.segments for name in segment.markings)):
            shown[name] += tile.copies
    share = min(1.0, sum(shown[name] for name in role.stands_on) / tiles) if role.stands_on else 1.0

    def usual(count: Count) -> float:
        density = {"tiles": 1.0, "markings": sum(shown[name] for name in count.markings) / tiles}.get(count.what, 0.3)
        return count.points * density * COUNTED_TILES.get(str(count.where), USUAL_COUNTED_TILES)

    pays = max(sum(map(usual, role.stages)), usual(role.end) if role.end else 0.0, 0.0)
    return pays * share / (share + OFTEN)
