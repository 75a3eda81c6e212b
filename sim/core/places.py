"""What is at a place: its markings, its figures, and who holds it."""

from sim.core.board import tiles_within
from sim.core.jit import inline, kernel
from sim.core.layout import NONE, Kind, Rules
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT
from sim.core.rule_layout import FigureNames, Names
from sim.core.rule_state import ON_TILE, Place
from sim.core.state import ALL_FIGURES, Game, Standing


@inline
def figure_count(game: Game) -> int:
    return game.count.figures + game.count.posts


@inline
def nth_figure(game: Game, number: int) -> Standing:
    """Those on roads, cities and fields come first, then those in roles."""
    return game.figures[number] if number < game.count.figures else game.posts[number - game.count.figures]


@inline
def subject_of_figure(game: Game, number: int) -> int:
    """How a move names the nth figure."""
    return number if number < game.count.figures else ALL_FIGURES + number - game.count.figures


def figures_by_subject(game: Game) -> dict[int, Standing]:
    """For Python: every figure on the map, by how a move names it."""
    return {subject_of_figure(game, number): nth_figure(game, number) for number in range(figure_count(game))}


@inline
def is_figure(game: Game, subject: int) -> bool:
    return subject < game.count.figures or 0 <= subject - ALL_FIGURES < game.count.posts


@inline
def named_figure(game: Game, subject: int) -> Standing:
    """One on a road, city or field has its place among those, and one in a role ALL_FIGURES more."""
    return game.figures[subject] if subject < ALL_FIGURES else game.posts[subject - ALL_FIGURES]


@kernel
def spot_under(game: Game, rules: Rules, figure: Standing) -> int:
    """As a move names it."""
    role = figure.claim - rules.terrain_count
    return ROLE_SPOT + role if role >= 0 else SEGMENT_SPOT + figure.segment - game.tiles[figure.tile].first


@inline
def kind_of(game: Game, rules: Rules, tile: int) -> Kind:
    return rules.kinds[game.tiles[tile].kind]


@inline
def is_named(names: FigureNames, figure: Standing) -> bool:
    named = (names.kinds >> figure.kind | names.any_kind >> figure.claim) & names.claims >> figure.claim & 1 != 0
    return named and (names.beside == 0 or names.beside & figure.beside != 0)


@kernel
def set_place(place: Place, tile: int, segments: int, building: int, role: int) -> None:
    place.tile, place.segments, place.building, place.role = tile, segments, building, role


@kernel
def set_place_of_figure(place: Place, game: Game, rules: Rules, figure: Standing) -> None:
    role = figure.claim - rules.terrain_count
    if role < 0:
        set_place(place, figure.tile, 1 << (figure.segment - game.tiles[figure.tile].first), NONE, NONE)
    else:
        set_place(place, figure.tile, 0, kind_of(game, rules, figure.tile).role_building[role], role)


@kernel
def set_place_of_feature(place: Place, game: Game, root: int) -> None:
    """It is centred on the feature's newest tile."""
    newest = segment = root
    for _ in range(game.features[root].length):
        newest, segment = max(newest, segment), game.links[segment].next
    tile = game.links[newest].tile
    set_place(place, tile, 1 << (newest - game.tiles[tile].first), NONE, NONE)


@kernel
def marks_on(kind: Kind, segments: int) -> int:
    """The markings on some segments of a tile, as bits."""
    marks = 0
    for index in range(kind.item_count):
        marks |= (segments >> (kind.items[index].segment & ON_TILE) & 1) << kind.items[index].marking
    return marks


@kernel
def field_under(kind: Kind, role: int) -> int:
    """The field in which a role's figure stands, as a bit; 0 if its building lies in none."""
    field, building = kind.role_field[role], kind.role_building[role]
    if field == NONE or (building != NONE and marks_on(kind, 1 << field) >> building & 1 == 0):
        return 0
    return 1 << field


@kernel
def marks_of_feature(game: Game, rules: Rules, root: int, with_tiles: bool) -> int:
    """Those that lie on it; `with_tiles`, also those of its tiles that lie on another terrain or on none."""
    marks, segment = 0, root
    for _ in range(game.features[root].length):
        tile = game.tiles[game.links[segment].tile]
        kind, index = rules.kinds[tile.kind], segment - tile.first
        marks |= marks_on(kind, kind.shares_tile[index] if with_tiles else 1 << index)
        segment = game.links[segment].next
    return marks


@inline
def has_any(names: Names, terrains: int, marks: int) -> bool:
    return names.terrains & terrains | names.markings & marks != 0


@kernel
def passes(having: Names, without: Names, terrains: int, marks: int) -> bool:
    """A thing needs one of the terrains and one of the markings that it should have, and nothing that it should not."""
    if (having.terrains and having.terrains & terrains == 0) or (having.markings and having.markings & marks == 0):
        return False
    return not has_any(without, terrains, marks)


@kernel
def is_surrounded(game: Game, tile: int) -> bool:
    return tiles_within(game, game.tiles[tile].x, game.tiles[tile].y, 1) == 9


@kernel
def seats_on(game: Game, rules: Rules, root: int) -> int:
    """The seats that have a follower on a feature, as bits."""
    seats = 0
    for index in range(game.count.figures):
        figure = game.figures[index]
        seats |= (game.root[figure.segment] == root and rules.followers >> figure.kind & 1 != 0) << figure.seat
    return seats
