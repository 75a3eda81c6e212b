"""A bit for each area on the table, so that the cities which a field borders are one number."""

from sim.core.jit import apart, clear_front, inline, seldom
from sim.core.state import Game
from strategies.core.outlook import TABLE_AREAS, Outlook


@inline
def _count_area(out: Outlook, game: Game, area: int) -> None:
    bit, feature = out.bits[area], game.features[area]
    out.of_terrain[feature.terrain] |= bit
    out.census.finished |= bit * (feature.open == 0)
    out.census.unfinished |= bit * (feature.open != 0)


@apart
def _find_older_borders(out: Outlook, game: Game, count: int) -> None:
    """With no bits left. A field counts the finished cities that have none."""
    clear_front(out.spare, game.count.segments)
    for index in range(count - 1, -1, -1):
        field, area = game.root[game.borders[index].field], game.root[game.borders[index].area]
        out.bits[field] |= out.bits[area]
        feature = game.features[area]
        if out.bits[area] | feature.open == 0:
            counter = 1 << field % 61
            out.spare[field] += (feature.terrain == out.fed_terrain) & (out.spare[area] & counter == 0)
            out.spare[area] |= counter


@apart
def find_borders(out: Outlook, game: Game) -> None:
    """The newest areas come first, since on a very large map only some get a bit."""
    clear_front(out.bits, game.count.segments)
    count, left = 0, game.count.borders
    while left and count < TABLE_AREAS:
        left -= 1
        field, area = game.root[game.borders[left].field], game.root[game.borders[left].area]
        new = out.bits[area] == 0
        bit = out.bits[area] = out.bits[area] | new << count
        out.bits[field] |= bit
        out.chosen[count] = area
        count += new
    out.area_count, out.has_spare = count, left > 0
    for index in range(count):
        _count_area(out, game, out.chosen[index])
    if left:
        _find_older_borders(out, game, left)


@seldom
def add_lone_area(out: Outlook, game: Game, area: int) -> None:
    """One that borders no field gets a bit too, if any is left."""
    if out.area_count < TABLE_AREAS:
        out.bits[area] = 1 << out.area_count
        out.area_count += 1
        _count_area(out, game, area)
        out.trial.census = out.census
