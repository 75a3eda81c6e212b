"""All that a compiled plug-in can ask of its view. Each checks its arguments, so no mistake can harm the game."""

from numba.extending import register_jitable

from sim.core import moves
from sim.core.jit import call_by_address
from sim.core.layout import ADDING, AREA, CHOOSING, DRAWING, KEEPING, LINE, NONE, OVER, PLACING, STAYING
from sim.core.rule_layout import SEND
from sim.core.state import grid_index
from strategies.plugins.compiling import legal
from strategies.plugins.handle import Parts, View, opened, sealed

DRAW, KEEP, PLACE, ADD_SECOND, GO_HOME, SEND_HOME = DRAWING, KEEPING, PLACING, ADDING, STAYING, CHOOSING
CHOOSE, LAY_HELD = OVER + 1, OVER + 2
BUY, DECLINE, STAY = range(3)  # the others are the effects that they accept
NOWHERE, CITY, ROAD, FIELD, ROLE = range(5)


@register_jitable
def _at_the_table(view: View, seat: int) -> int:
    if not 0 <= seat < opened(view).game.players:
        raise IndexError("there is no such seat")
    return int(seat)


@register_jitable
def _step(view: View, move: int) -> int:
    parts = opened(view)
    step: int = parts.space.found.moves[legal(move, parts.moves)]
    return step


@register_jitable
def seat(view: View) -> int:
    """The seat that decides, from 0."""
    return opened(view).seat


@register_jitable
def players(view: View) -> int:
    return opened(view).game.players


@register_jitable
def team(view: View, seat: int) -> int:
    """The seat's team, 0 or 1. Without teams, each seat is its own."""
    seat = _at_the_table(view, seat)
    return seat & 1 if opened(view).rules.teams else seat


@register_jitable
def score(view: View, seat: int) -> int:
    return opened(view).game.seats[_at_the_table(view, seat)].score


@register_jitable
def projected(view: View, seat: int) -> int:
    """The seat's score if the final scoring came now."""
    parts = opened(view)
    return call_by_address(
        parts.projected_score, parts.game, parts.rules, _at_the_table(view, seat), parts.space.sandbox
    )


@register_jitable
def task_points(view: View, seat: int) -> int:
    """Those of the seat's team; 0 without teams."""
    parts, seat = opened(view), _at_the_table(view, seat)
    return parts.game.teams[seat & 1].task_points if parts.rules.teams else 0


@register_jitable
def at_home(view: View, seat: int) -> int:
    """How many figures the seat has left, of all kinds."""
    parts, total = opened(view), 0
    for kind in range(parts.rules.figure_kind_count):
        total += parts.game.seats[_at_the_table(view, seat)].home[kind]
    return total


@register_jitable
def tokens(view: View, seat: int, token: int) -> int:
    """How many the seat has of a kind of token. Kinds are numbered in the order of the sets' files."""
    parts, seat = opened(view), _at_the_table(view, seat)
    return parts.game.ledger.holdings.tokens[seat][token] if 0 <= token < parts.rules.token_count else 0


@register_jitable
def tiles_left(view: View) -> int:
    """How many tiles the deck holds."""
    return opened(view).game.now.left


@register_jitable
def tile(view: View) -> int:
    """The kind of tile in hand, or -1. Kinds are numbered in the order of the sets' files."""
    return opened(view).game.now.tile


@register_jitable
def copies_left(view: View, tile: int) -> int:
    """How many of a kind of tile the deck holds."""
    parts = opened(view)
    return parts.game.unseen[tile] if 0 <= tile < parts.rules.kind_count else 0


@register_jitable
def tile_at(view: View, x: int, y: int) -> tuple[int, int]:
    """The kind and rotation of the tile in a cell, or (-1, 0)."""
    game = opened(view).game
    index = game.grid[grid_index(x, y)] - 1
    if index < 0 or game.tiles[index].x != x or game.tiles[index].y != y:
        return NONE, 0
    return game.tiles[index].kind, game.tiles[index].rot


@register_jitable
def move_count(view: View) -> int:
    """The legal moves are numbered from 0 to one less than this."""
    return opened(view).moves


@register_jitable
def verb(view: View, move: int) -> int:
    """PLACE, STAY, GO_HOME, ADD_SECOND, SEND_HOME, CHOOSE, DECLINE, DRAW, LAY_HELD, KEEP or BUY."""
    step, effect = _step(view, move), opened(view).game.now.phase
    said = moves.verb_of(step)
    if said == moves.ANSWER and effect == CHOOSING and opened(view).rules.rules[moves.rule_of(step)].act.what != SEND:
        return CHOOSE
    if said == moves.ANSWER and effect == DRAWING and moves.subject_of(step):
        return LAY_HELD
    if said == moves.DECLINE:
        return STAY if effect == STAYING else DECLINE
    return BUY if said == moves.BUY else effect


@register_jitable
def placement(view: View, move: int) -> tuple[int, int, int]:
    """The x, y and rotation of a PLACE move."""
    step = _step(view, move)
    if verb(view, move) != PLACE:
        raise ValueError("only a move whose verb is PLACE has a placement")
    cell = opened(view).game.cells[moves.cell_of(step)]
    return cell.x, cell.y, moves.rot_of(step)


@register_jitable
def spot(view: View, move: int) -> int:
    """Where a move puts a figure: NOWHERE, CITY (any area), ROAD (any line), FIELD, or ROLE (monk, miller...)."""
    parts, step = opened(view), _step(view, move)
    taken = moves.spot_of(step)
    if verb(view, move) not in (PLACE, ADD_SECOND) or taken in (moves.NO_SPOT, moves.TAKE_BACK):
        return NOWHERE
    if taken >= moves.ROLE_SPOT:
        return ROLE
    game = parts.game
    kind = game.now.tile if game.now.phase == PLACING else game.tiles[game.count.tiles - 1].kind
    segment = parts.rules.kinds[kind].segments[taken - moves.SEGMENT_SPOT]
    form = parts.rules.terrains[segment.terrain].form
    return CITY if form == AREA else ROAD if form == LINE else FIELD


@register_jitable
def preview(view: View, move: int) -> View:
    """The table just after a move, before anything is drawn. The next preview overwrites it."""
    game, rules, mind, space, seat, _, try_move, projected_score = opened(view)
    call_by_address(try_move, space.spare, game, rules, mind.hand, not mind.ignores_tasks, _step(view, move))
    return sealed(Parts(space.spare, rules, mind, space, seat, 0, try_move, projected_score))
