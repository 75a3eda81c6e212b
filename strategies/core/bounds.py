"""Greedy's glance at a placement: a bound that its gain cannot pass, so that no better move is ever skipped.

Whatever finishes a feature, or joins two that matter, gets the bound SURE and with it a trial, unless its cell is idle.
"""

from sim.core.jit import bits, inline, kernel, one_if, popcount
from sim.core.layout import Kind, Rules
from sim.core.scoring import worth
from sim.core.state import Cell, Game
from strategies.core.outlook import SURE, Outlook
from strategies.core.sites import sites_near


@kernel
def prepare_bounds(out: Outlook, rules: Rules) -> None:
    """Once for the tile."""
    glance, kind = out.glance, rules.kinds[out.trial.kind]
    glance.fed, glance.paying = out.census.finished & out.of_terrain[out.fed_terrain], 0
    for segment in range(kind.segment_count):
        feature, is_field = kind.segments[segment], kind.fields >> segment & 1
        points = feature.end_extra + feature.end_scaled if is_field else worth(rules, feature, False)
        glance.adds[segment] = points
        glance.paying |= (points > 0) << segment
        glance.unsure |= (feature.special != 0) | (feature.open == 0) | (is_field * points != 0)
    glance.farmed = 0
    for index in range(out.farm_count):
        glance.farmed |= out.prospects[out.farms[index]].areas


@inline
def _watchers(out: Outlook, root: int) -> int:
    """The sites that count in a feature."""
    return out.prospects[root].sites * out.marks[root].noted if out.has_watchers else 0


@inline
def is_idle(out: Outlook, game: Game, rules: Rules, cell: Cell) -> bool:
    """Whether any move in a cell gains exactly nothing: it can add no figure, and comes near nothing that pays one."""
    offer = out.offer
    if out.glance.unsure or offer.must_join or offer.segments | offer.roles | out.area_sites:
        return False
    stakes = 0
    for port in bits(cell.ports):
        root = game.root[cell.across[port]]
        stakes |= game.features[root].strength | _watchers(out, root)
        stakes |= (out.bits[root] & out.glance.farmed) * (game.features[root].terrain != rules.field)
    return stakes | sites_near(out, cell.x, cell.y) == 0


@inline
def bound(out: Outlook, game: Game, rules: Rules, kind: Kind, cell: Cell, rot: int) -> tuple[float, int, int]:
    """For laying the tile, and for a figure on it before its price; and the sites that count in what it touches."""
    glance, shape, field = out.glance, kind.shapes[rot], rules.terrains[rules.field]
    gain, option, odd, touched, terrains, watching, mattering = 0.0, 0, 0, 0, 0, 0, 0
    for port in bits(shape.joining & ~shape.farmed & cell.ports):
        root, segment = game.root[cell.across[port]], shape.at[port]
        feature = game.features[root]
        held, terrain = feature.strength != 0, 1 << feature.terrain
        points = rules.terrains[feature.terrain].end_points * feature.tiles + feature.end_extra + feature.end_scaled
        gain += out.stance.stake[out.prospects[root * held].seats * held] * glance.adds[segment]
        option = max(option, (points + glance.adds[segment]) * (not held))
        ends = feature.open - 1 | shape.sides[segment] & ~cell.sides == 0
        odd |= feature.special | ends | terrains & terrain | feature.terrain ^ kind.segments[segment].terrain
        watching |= _watchers(out, root)
        touched, terrains = touched | 1 << segment, terrains | terrain
    for port in bits(shape.farmed & cell.ports):
        root, segment = game.root[cell.across[port]], shape.at[port]
        feature = game.features[root]
        sites = _watchers(out, root)
        cities = popcount(out.bits[root] & glance.fed) + (out.spare[root] if out.has_spare else 0)
        points = field.end_points * cities + feature.end_extra + feature.end_scaled
        option = max(option, points * (feature.strength == 0))
        mattering |= (feature.strength | points | sites != 0) << segment
        odd |= feature.special | (touched & mattering) >> segment & (glance.joined[segment] != root)
        glance.joined[segment], watching, touched = root, watching | sites, touched | 1 << segment
    for segment in bits(glance.paying):
        option = max(option, glance.adds[segment] * (touched >> segment & 1 == 0))
    return gain + SURE * one_if(odd != 0), option, watching
