"""The pieces on the map, which belong to nobody, and the figures that are held captive."""

from sim.core.breaches import PILES, bounded
from sim.core.jit import inline, kernel
from sim.core.layout import NONE, Rules
from sim.core.places import figure_count, nth_figure
from sim.core.state import Game, Pile
from sim.limits import MAX_PILE, MAX_PILES


@kernel
def pieces_on(game: Game, kinds: int, tile: int) -> int:
    total = 0
    for index in range(game.count.piles):
        pile = game.piles[index]
        total += pile.count * (pile.tile == tile and kinds >> pile.kind & 1 != 0)
    return total


@kernel
def kinds_on_feature(game: Game, root: int) -> int:
    kinds = 0
    for index in range(game.count.piles):
        pile = game.piles[index]
        kinds |= (pile.segment != 0 and game.root[pile.segment] == root) << pile.kind
    return kinds


@inline
def is_in_region(game: Game, pile: Pile) -> bool:
    """Of the one that was gathered last. A piece on a tile as a whole is there if any of that tile is."""
    if pile.segment == 0:
        return game.region.near[pile.tile] != 0
    return game.region.own[pile.tile] >> (pile.segment - game.tiles[pile.tile].first) & 1 != 0


@kernel
def find_piece(game: Game, kind: int) -> int:
    """The pile of one of which the game has no other; NONE if it is off the map."""
    for index in range(game.count.piles):
        if game.piles[index].kind == kind:
            return index
    return NONE


@kernel
def find_pile(game: Game, kind: int, tile: int, segment: int) -> int:
    for index in range(game.count.piles):
        pile = game.piles[index]
        if pile.kind == kind and pile.tile == tile and pile.segment == segment:
            return index
    return NONE


@kernel
def remove_piece(game: Game, rules: Rules, index: int) -> None:
    pile = game.piles[index]
    for number in range(figure_count(game) if rules.pieces[pile.kind].beside_figure else 0):
        figure = nth_figure(game, number)
        figure.beside &= ~((figure.tile == pile.tile) << pile.kind)
    pile.count -= 1
    if pile.count == 0:
        game.count.piles -= 1
        game.piles[index] = game.piles[game.count.piles]


@kernel
def put_piece(game: Game, rules: Rules, kind: int, tile: int, segment: int, source: int) -> None:
    """One of which the game has no other leaves its old place."""
    old = find_piece(game, kind) if rules.pieces[kind].is_single else NONE
    if old != NONE:
        remove_piece(game, rules, old)
    index = find_pile(game, kind, tile, segment)
    if index != NONE:
        game.piles[index].count = bounded(game, game.piles[index].count + 1, MAX_PILE, PILES, source)
        return
    game.count.piles = bounded(game, game.count.piles + 1, MAX_PILES, PILES, source)
    pile = game.piles[game.count.piles - 1]
    pile.kind, pile.tile, pile.segment, pile.count = kind, tile, segment, 1


@kernel
def clear_finished(game: Game, rules: Rules) -> None:
    """Of the pieces that leave a finished feature."""
    for index in range(game.count.piles - 1, -1, -1):
        pile = game.piles[index]
        if rules.leaving_pieces >> pile.kind & 1 and game.features[game.root[pile.segment]].open == 0:
            pile.count = 1
            remove_piece(game, rules, index)


@kernel
def find_captive(game: Game, seat: int, holder: int, kind: int) -> int:
    """The latest of a seat's figures that another holds, of a kind or with NONE of any; NONE if there is none."""
    for index in range(game.count.captives - 1, -1, -1):
        captive = game.captives[index]
        if captive.seat == seat and captive.holder == holder and kind in (NONE, captive.kind):
            return index
    return NONE
