"""Greedy's glance at a placement: a bound that its gain cannot pass, so that no better move is ever skipped.

Whatever finishes a feature, or joins two that matter, gets the bound SURE and with it a trial.
"""

from sim.core.jit import bits, inline, kernel, popcount
from sim.core.layout import FIELD, Kind, Rules
from sim.core.scoring import worth
from sim.core.state import Cell, Game
from strategies.core.outlook import SURE, Outlook


@kernel
def prepare_bounds(out: Outlook, rules: Rules) -> None:
    """Once for the tile."""
    glance, kind, field = out.glance, rules.kinds[out.trial.kind], rules.terrains[rules.field]
    glance.fed = out.census.finished & out.of_terrain[field.counts] if field.counts >= 0 else 0
    for segment in range(kind.segment_count):
        feature = kind.segments[segment]
        is_field = out.trial.fresh[segment].form == FIELD
        glance.points[segment] = feature.end_extra + feature.end_scaled if is_field else worth(rules, feature, False)
        glance.unsure |= feature.special != 0 or feature.open == 0 or (is_field and glance.points[segment] != 0)


@inline
def bound(out: Outlook, game: Game, rules: Rules, kind: Kind, cell: Cell, rot: int) -> tuple[float, float, int]:
    """For laying the tile, and for a figure on it before its price; and the sites that count in what it touches."""
    glance, shape, field = out.glance, kind.shapes[rot], rules.terrains[rules.field]
    gain, option, odd, touched, terrains, watching, mattering = 0.0, 0.0, 0, 0, 0, 0, 0
    for port in bits(shape.joining & cell.ports):
        root, segment = game.root[cell.across[port]], shape.at[port]
        feature, known, prospect = game.features[root], out.bits[root], out.prospects[root]
        is_field, held = feature.terrain == rules.field, feature.strength != 0
        sites = prospect.sites * (out.stamps[root] == out.stamp)
        cities = (popcount(known.areas & glance.fed) + known.spare) * (known.stamp == out.stamp)
        things = cities if is_field else feature.tiles
        rate = field.end_points if is_field else rules.terrains[feature.terrain].end_points
        points = rate * things + feature.end_extra + feature.end_scaled
        gain += out.stance.stake[prospect.seats * held] * glance.points[segment]
        option = max(option, (points + glance.points[segment]) * (not held))
        again, matters = touched >> segment & 1, held | (points != 0) | (sites != 0)
        odd |= (again & (glance.joined[segment] != root) & (matters | mattering >> segment)) | (feature.special != 0)
        ends = (feature.open == 1) & (shape.sides[segment] & ~cell.sides == 0)
        odd |= (not is_field) & (
            ends | terrains >> feature.terrain & 1 | (feature.terrain != kind.segments[segment].terrain)
        )
        glance.joined[segment], watching = root, watching | sites
        touched, terrains, mattering = (
            touched | 1 << segment,
            terrains | 1 << feature.terrain,
            mattering | matters << segment,
        )
    for segment in range(kind.segment_count):
        option = max(option, glance.points[segment] * (touched >> segment & 1 == 0))
    return gain + SURE * (odd & 1), option, watching
