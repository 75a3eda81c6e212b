"""A glance at what a tile does for the roles near a cell, and for one that it offers. Without foresight, at most."""

from sim.core.board import distance, tiles_within
from sim.core.jit import apart, bits, inline, kernel, lowest, one_if
from sim.core.layout import IN_FIELD, MARKINGS, NONE, TILES, Rules
from sim.core.roles import WHOLE_TILE, count_markings
from sim.core.state import Game
from strategies.core.outlook import SURE, Outlook
from strategies.core.sites import add_tile, appraise_site, look_around_site
from strategies.core.stance import figure_price
from strategies.core.survey import watched_segments


@kernel
def _glance_at_site(out: Outlook, game: Game, rules: Rules, index: int, foresight: bool) -> None:
    """What the tile would do for a role from its block, from the ring around that, and from its field or roads."""
    site, kind, found, tried = (
        out.sites[index],
        rules.kinds[out.trial.kind],
        out.glance.from_site[index],
        out.trial.site,
    )
    role, stake = rules.roles[site.role], out.stance.stake[1 << site.seat]
    for away in range(1, 3):
        found[away - 1] = 0.0
        if away == 1 or site.wide:
            out.trial.site = site
            add_tile(tried, out, game, role, kind, NONE, away)
            tried.effort *= 1.0 - (away == 1) / max(1, 9 - site.inner)
            appraise_site(tried, out, game, rules, out.stance.back[site.seat], foresight)
            unseen = tried.waits == 0 or (out.area_sites >> index & 1 and role.end.where < IN_FIELD)
            found[away - 1] = SURE if unseen and not foresight else tried.value - site.value
    count = role.stages[site.stage] if foresight and site.stage < role.stage_count else role.end
    things = 1.0 if count.what == TILES else 1.0 * count_markings(kind, WHOLE_TILE, count.markings)
    things = things if count.what <= MARKINGS else 0.5 * (kind.border_count > 0) if foresight else kind.border_count
    found[2] = stake * count.points * things * (count.where >= IN_FIELD)
    if not foresight:
        found[2] = max(0.0, found[2], stake * count.unfinished_points * things * (count.where > IN_FIELD))


@kernel
def prepare_roles(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    """Once for the tile. Of the roles that it offers, the quick ones are those that its rotation does not touch."""
    glance = out.glance
    glance.quick_roles = 0
    for role in bits(out.offer.roles):
        segments, counts_areas = watched_segments(rules, out.trial.kind, role)
        glance.quick_roles |= (segments == 0 and not counts_areas) << role
    for index in range(out.site_count):
        _glance_at_site(out, game, rules, index, foresight)


@inline
def from_sites(out: Outlook, x: int, y: int, watching: int) -> float:
    total = 0.0
    for index in range(out.site_count):
        site, found = out.sites[index], out.glance.from_site[index]
        away = distance(site.x - x, site.y - y)
        total += found[(away - 1) & 1] * one_if(away <= 2) + found[2] * one_if(watching >> index & 1 != 0)
    return total


@apart
def from_new_roles(out: Outlook, game: Game, rules: Rules, x: int, y: int, foresight: bool) -> float:
    """The gain from the best of the quick roles in one cell."""
    best, site, kind = 0.0, out.trial.site, out.trial.kind
    for index in bits(out.glance.quick_roles):
        role = rules.roles[index]
        figure = lowest(game.seats[game.now.seat].figures & role.figures)
        price = figure_price(out, rules, figure)
        if role.counts_block:
            tiles = tiles_within(game, x, y, 1) + 1
            hope = (out.weights.glance.monk * out.stance.time + price * tiles * tiles / 81.0) if foresight else 0.0
            best = max(best, SURE if tiles == 9 else role.end.points * tiles + hope - price)
            continue
        site.seat, site.role, site.stage, site.figure = out.stance.me, index, 0, figure
        site.kind, site.x, site.y = kind, x, y
        look_around_site(site, out, game, rules, foresight)
        add_tile(site, out, game, role, rules.kinds[kind], NONE, 0)
        appraise_site(site, out, game, rules, price, foresight)
        best = max(best, site.value - price + out.weights.count.claim * out.stance.time * foresight)
    return best
