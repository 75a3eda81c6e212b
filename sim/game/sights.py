"""The things on the table, in the game's own words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from sim.core.board import step_x, step_y, tile_at
from sim.core.buying import price_of
from sim.core.jit import bits
from sim.core.layout import FIELD
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT
from sim.core.outlines import sides_of
from sim.core.scoring import holders
from sim.core.state import Hand, Standing
from sim.core.worth import worth_now
from sim.game.answers import CORNERS
from sim.game.notation import on_board, spot_taken
from sim.game.position import Position

Cell = tuple[int, int]


class Laid(NamedTuple):
    tile: str
    rot: int


@dataclass(frozen=True, slots=True)
class Figure:
    seat: int
    figure: str  # "meeple", "big", "beekeeper", ...
    role: str  # "knight", "monk", "miller", ...
    x: int
    y: int
    spot: str
    segment: int | None  # among its tile's segments
    marking: str  # that it stands on, if any
    lying: bool
    beside: tuple[str, ...] = ()  # the pieces that stand beside it


class Pile(NamedTuple):
    """The pieces of one kind in one place."""

    piece: str
    x: int
    y: int
    segment: int | None  # among its tile's segments
    height: int


class Captive(NamedTuple):
    seat: int
    figure: str
    held_by: int


@dataclass(frozen=True, slots=True)
class Feature:
    """A road, city or field."""

    terrain: str
    cells: frozenset[Cell]
    openings: frozenset[Cell]  # the empty cells that a road or city runs into
    finished: bool
    points: int  # what it paid when finished, or would pay if the game ended now
    figures: tuple[Figure, ...]
    majority: tuple[int, ...]  # the seats that it would pay


def board(position: Position) -> dict[Cell, Laid]:
    tiles = (position.state.tiles[index] for index in range(position.state.count.tiles))
    return {(tile.x, tile.y): Laid(position.book.tiles[tile.kind], tile.rot) for tile in tiles}


def tiles_left(position: Position) -> Counter[str]:
    unseen = position.state.unseen
    return Counter({name: unseen[kind] for kind, name in enumerate(position.book.tiles) if unseen[kind]})


def figure_at(position: Position, seat: int, kind: int, tile: int, spot: int, stage: int = 0) -> Figure:
    rules, laid = position.book.rules, position.state.tiles[tile]
    row, name = position.tables.kinds[laid.kind], position.book.spot_names(laid.kind, laid.rot)[spot]
    if spot < ROLE_SPOT:
        terrain = rules.terrains[row.segments[spot - SEGMENT_SPOT].terrain]
        stands = spot - SEGMENT_SPOT, "", terrain.form == "field"
        return Figure(seat, rules.figures[kind].id, terrain.role, laid.x, laid.y, name, *stands)
    role, place, field = (
        rules.roles[spot - ROLE_SPOT],
        row.role_building[spot - ROLE_SPOT],
        row.role_field[spot - ROLE_SPOT],
    )
    marking = rules.markings[place].id if place >= 0 else ""
    in_field = field >= 0 and (not marking or marking in rules.tiles[laid.kind].segments[field].markings)
    segment, lying = field if in_field else None, role.lying or stage > 0
    return Figure(seat, rules.figures[kind].id, role.id, laid.x, laid.y, name, segment, marking, lying)


def standing(position: Position, figure: Standing) -> Figure:
    seen = figure_at(position, figure.seat, figure.kind, figure.tile, spot_taken(position, figure), figure.stage)
    beside = tuple(position.book.rules.pieces[kind].id for kind in bits(figure.beside))
    return replace(seen, spot=CORNERS[figure.corner - 1] if figure.corner else seen.spot, beside=beside)


def piles(position: Position) -> list[Pile]:
    state, found = position.state, []
    for pile in (state.piles[index] for index in range(state.count.piles)):
        tile = state.tiles[pile.tile]
        segment = pile.segment - tile.first if pile.segment else None
        found.append(Pile(position.book.rules.pieces[pile.kind].id, tile.x, tile.y, segment, pile.count))
    return found


def captives(position: Position) -> list[Captive]:
    held = (position.state.captives[index] for index in range(position.state.count.captives))
    return [Captive(each.seat, position.book.rules.figures[each.kind].id, each.holder) for each in held]


def held_tiles(position: Position) -> list[dict[str, int]]:
    tables, seats = position.tables, [position.state.seats[seat] for seat in range(position.state.players)]
    names = [position.book.tiles[tables.held_kinds[index]] for index in range(tables.held_kind_count)]
    return [{name: seat.held[index] for index, name in enumerate(names) if seat.held[index]} for seat in seats]


def figures(position: Position) -> list[Figure]:
    return [standing(position, figure) for figure in on_board(position).values()]


def at_home(position: Position) -> list[dict[str, int]]:
    kinds, seats = position.book.rules.figures, position.state.seats
    return [
        {figure.id: seats[seat].home[kind] for kind, figure in enumerate(kinds)}
        for seat in range(position.state.players)
    ]


def segments_of(position: Position, root: int) -> Iterator[int]:
    segment = root
    for _ in range(position.state.features[root].length):
        yield segment
        segment = position.state.links[segment].next


def cells_of(position: Position, root: int) -> frozenset[Cell]:
    links = position.state.links
    return frozenset(position.cell_of_tile(links[segment].tile) for segment in segments_of(position, root))


def _openings(position: Position, root: int) -> Iterator[Cell]:
    state = position.state
    for segment in segments_of(position, root):
        x, y = position.cell_of_tile(state.links[segment].tile)
        for side in bits(sides_of(state, position.tables, segment)):
            if tile_at(state, x + step_x(side), y + step_y(side)) < 0:
                yield x + step_x(side), y + step_y(side)


def _feature(position: Position, root: int, on_it: tuple[Figure, ...]) -> Feature:
    state, tables = position.state, position.tables
    feature = state.features[root]
    finished, is_field = feature.open == 0, tables.terrains[feature.terrain].form == FIELD
    return Feature(
        terrain=position.book.rules.terrains[feature.terrain].id,
        cells=cells_of(position, root),
        openings=frozenset(() if finished or is_field else _openings(position, root)),
        finished=finished,
        points=worth_now(state, tables, root),
        figures=on_it,
        majority=tuple(bits(holders(state, tables, root))) if on_it else (),
    )


def features(position: Position) -> list[Feature]:
    """Every feature that a figure could stand on, oldest first."""
    state, claims = position.state, position.book.claims
    on_it: dict[int, tuple[Figure, ...]] = {state.root[segment]: () for segment in range(1, state.count.segments)}
    for index, figure in zip(range(state.count.figures), figures(position), strict=False):
        on_it[state.root[state.figures[index].segment]] += (figure,)
    return [_feature(position, root, own) for root, own in on_it.items() if claims[state.features[root].terrain]]


def open_tasks(position: Position, hand: Hand) -> list[str]:
    tasks = position.book.rules.tasks
    return [tasks[hand.tasks[place]].id for place in range(hand.size) if not hand.done[place]]


def done_tasks(position: Position) -> list[list[str]]:
    """Per team, in the order in which they were fulfilled."""
    tasks, teams = position.book.rules.tasks, position.state.teams
    sides = [teams[0], teams[1]] if position.book.rules.team else []
    return [[tasks[side.done[index]].id for index in range(side.done_count)] for side in sides]


def task_points(position: Position) -> list[int]:
    return [position.state.teams[team].task_points for team in range(2 if position.book.rules.team else 0)]


def winners(position: Position) -> list[int]:
    """The seats that won, or share the win; none before the end."""
    scores, team = position.scores, position.now.winner
    if not position.over:
        return []
    if position.book.rules.team:
        return [seat for seat in range(len(scores)) if team < 0 or seat % 2 == team]
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


def price(position: Position, index: int) -> int:
    """What an action costs the mover now."""
    return price_of(position.state, position.tables, index, position.now.seat)
