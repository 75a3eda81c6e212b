"""Why a road, city or field paid what it did."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from reports.replay import counting
from reports.replay.counting import Explanation, Region, Thing
from reports.replay.sums import signed
from sim.core.jit import bits
from sim.core.state import Scoring
from sim.core.worth import ROUNDING
from sim.english import counted, find, listed, name_of, names_of
from sim.game import sights
from sim.game.position import Position
from sim.model import Figure, Marking, Piece, RuleSet, Terrain
from sim.words import describe_figure, describe_piece, describe_role, marking_effects

Changer = Marking | Figure | Piece


def explain(
    position: Position, scoring: Scoring, standing: Sequence[sights.Figure], piles: Sequence[sights.Pile]
) -> Explanation:
    """`standing` and `piles` are the figures and pieces that were on the board as it was scored."""
    rules, finished = position.book.rules, bool(scoring.finished)
    terrain, region = rules.terrains[scoring.claim], counting.feature_region(position, scoring.segment)
    markings, figures = _markings_on(position, region), _figures_on(position, region, scoring, standing)
    places = {(*position.cell_of_tile(tile), segment) for tile, own in region.items() for segment in own}
    for pile in (pile for pile in piles if (pile.x, pile.y, pile.segment) in places):
        figures[find("piece", rules.pieces, pile.piece)] += pile.height
    changers = Counter({part: n for part, n in (markings + figures).items() if _changes_rate(part, finished)})
    paying = {m: n for m, n in markings.items() if isinstance(m, Marking) and (m.points if finished else m.end_points)}
    words = f"{terrain.role.replace('-', ' ')}'s {'unfinished ' * (not finished and terrain.form != 'field')}"
    words += name_of(terrain) + f" with {listed([counted(n, name_of(p)) for p, n in changers.items()], 'and')}" * bool(
        changers
    )
    extras = list(counting.markings(position, region, [m.id for m in (*paying, *changers) if isinstance(m, Marking)]))
    special, (rate, factor) = list(changers), _rate(terrain, scoring, changers)
    whole = int(factor) if factor == int(factor) else 1  # any other is left to a mark of its own
    extras = [*_priced_markings(rules, extras, paying, terrain, finished, rate, whole)]
    if terrain.form == "field":
        things = counting.features(position, region, terrain.counts, finished=True)
        things = [thing._replace(points=rate * whole * _counts_as(position, thing.feature)) for thing in things]
        units = counted(scoring.count, f"finished {names_of(rules.terrains, [terrain.counts])[0]}")
        for marking in (marking for marking in rules.markings if marking.field_factor != 1):
            areas = (counting.feature_region(position, thing.feature) for thing in things)
            if found := [each for area in areas for each in counting.markings(position, area, [marking.id])]:
                units += f" (one with {counted(1, name_of(marking))} counts as {marking.field_factor})"
                extras, special = extras + found, [*special, marking]
    else:
        things = [Thing(tile, min(own), feature=scoring.segment, points=rate * whole) for tile, own in region.items()]
        units = counted(scoring.count, "tile")
    describers = {Marking: marking_effects, Figure: describe_figure, Piece: describe_piece}
    described = (describers[type(part)](rules, part.id) for part in special)
    rule = " ".join(
        [
            *(f"The {name_of(p)}: {d}" for p, d in zip(special, described, strict=True)),
            describe_role(rules, terrain.role, first=0),
        ]
    )
    words += ", scored early by a rule" * (not finished and not position.over)
    words += f": {_sum(terrain, scoring, units, changers, paying)}"
    return Explanation(words, f"role:{terrain.role}", rule, [*region], things, extras)


def _counts_as(position: Position, root: int) -> int:
    markings = _markings_on(position, counting.feature_region(position, root))
    return math.prod(m.field_factor ** _times(m, n) for m, n in markings.items() if isinstance(m, Marking))


def _priced_markings(
    rules: RuleSet,
    found: Sequence[Thing],
    paying: Iterable[Marking],
    terrain: Terrain,
    finished: bool,
    rate: int,
    times: int,
) -> Iterator[Thing]:
    usual, seen = terrain.points if finished else terrain.end_points, set[str]()
    for thing in found:
        points = 0
        for marking in (m for m in paying if thing.marking in rules.printed_as([m.id]) and m.id not in seen):
            own = marking.points if finished else marking.end_points
            points += own * rate // usual if marking.follows_rate and usual else own
            seen.update([marking.id] * (marking.per == "feature"))
        yield thing._replace(points=points * times)


def _markings_on(position: Position, region: Region) -> Counter[Changer]:
    """One that counts as another is both."""
    rules = position.book.rules
    segments = ((rules.tiles[position.state.tiles[tile].kind].segments, own) for tile, own in region.items())
    found = Counter(name for printed, own in segments for segment in own for name in printed[segment].markings)
    return Counter(m for m in rules.markings for name in rules.printed_as([m.id]) for _ in range(found[name]))


def _figures_on(
    position: Position, region: Region, scoring: Scoring, standing: Sequence[sights.Figure]
) -> Counter[Changer]:
    """Those that can change what these seats are paid."""
    kinds, seat = {kind.id: kind for kind in position.book.rules.figures}, next(bits(scoring.seats))
    places = {(*position.cell_of_tile(tile), segment) for tile, own in region.items() for segment in own}
    role = position.book.rules.terrains[scoring.claim].role
    there = (each for each in standing if (each.x, each.y, each.segment) in places and each.role == role)
    return Counter(kinds[each.figure] for each in there if each.seat == seat or not kinds[each.figure].only_owner)


def _own_rate(part: Changer, finished: bool) -> int | None:
    return (part.rate if finished else part.end_rate) if isinstance(part, Marking) else None


def _modifier(part: Changer, finished: bool) -> tuple[int, float]:
    if finished:
        return part.add_rate, part.factor
    return part.end_add_rate, part.factor if part.end_factor is None else part.end_factor


def _changes_rate(part: Changer, finished: bool) -> bool:
    return _own_rate(part, finished) is not None or _modifier(part, finished) != (0, 1)


def _times(part: Changer, copies: int) -> int:
    return 1 if isinstance(part, Marking) and part.per == "feature" else copies


def _rate(terrain: Terrain, scoring: Scoring, changers: Counter[Changer]) -> tuple[int, float]:
    """With the factor."""
    finished = bool(scoring.finished)
    usual = terrain.points if finished else terrain.end_points
    rate = max((own for part in changers if (own := _own_rate(part, finished)) is not None), default=usual)
    rate += sum(_modifier(part, finished)[0] * _times(part, n) for part, n in changers.items()) + scoring.added
    return rate, math.prod(_modifier(part, finished)[1] ** _times(part, n) for part, n in changers.items())


def _sum(terrain: Terrain, scoring: Scoring, units: str, changers: Counter[Changer], paying: dict[Marking, int]) -> str:
    """Only a sum that gives the points paid is shown; at the limits on rates and factors there is none."""
    finished = bool(scoring.finished)
    usual = terrain.points if finished else terrain.end_points
    rate, factor = _rate(terrain, scoring, changers)
    each = {m: (m.points if finished else m.end_points) * _times(m, n) for m, n in paying.items()}
    scaled = sum(points for m, points in each.items() if m.follows_rate)
    rest = sum(each.values()) - scaled + (scaled * rate // usual if usual else scaled)
    if math.ceil((rate * scoring.count + rest) * factor - ROUNDING) != scoring.points:
        return units
    words = f"{signed(rate)} × {units}"
    if rest:
        names = " and ".join(counted(n, name_of(m)) for m, n in paying.items())
        words += f" {'+' if rest > 0 else '−'} {abs(rest)} for {names}"
    return words if factor == 1 else f"({words}) × {factor:g}"
