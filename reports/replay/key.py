"""What a board's pictures mean, and the rules that they stand for."""

from typing import Any

from reports import notes
from reports.art import glyphs
from reports.art.board import Easel
from reports.art.shapes import svg
from sim.model import Figure, Marking, RuleSet
from sim.words import describe_action, describe_role, name_of


def key(rules: RuleSet, easel: Easel) -> dict[str, Any]:
    """For `symbols` in board.html. It leaves out markings that no rule reads."""
    tiles = [tile for tile in rules.tiles if tile.copies]
    printed = {name for tile in tiles for name in tile.markings}
    printed |= {name for tile in tiles for segment in tile.segments for name in segment.markings}
    read = [marking for marking in rules.markings if marking.id in printed & rules.read_markings]
    figures = [(figure_art(easel, each), name_of(each)) for each in rules.figures if each.count]
    figures.append((figure_art(easel, rules.figures[0], lying=True), "lying: a farmer, or a figure that has stayed"))
    names = {role.id: name_of(role) for role in rules.roles}
    on_sale = [action for action in rules.actions if action.enabled] if rules.team else []
    return {
        "markings": [(easel.keep(svg(easel.artist.glyph(each.id))), _marking(each)) for each in read],
        "figures": figures,
        "roles": [(names.get(role, role), describe_role(rules, role)) for role in rules.role_ids],
        "actions": [(action.name or action.id, describe_action(rules, action.id), action.price) for action in on_sale],
        "stand_ins": bool(notes.stand_ins(rules)),
    }


def figure_art(easel: Easel, figure: Figure, seat: int = 0, *, lying: bool = False) -> str:
    return easel.keep(svg(glyphs.figure_glyph(seat, meeple=figure.meeple, large=figure.strength > 1, lying=lying)))


def _marking(marking: Marking) -> str:
    effects = [f"{marking.points:+d} when finished"] * bool(marking.points)
    effects += [f"{marking.end_points:+d} at the end"] * bool(marking.end_points)
    effects += [f"{marking.rate} per tile when finished"] * (marking.rate is not None)
    effects += [f"{marking.end_rate} per tile at the end"] * (marking.end_rate is not None)
    return f"{name_of(marking)}: {', '.join(effects)}" if effects else name_of(marking)
