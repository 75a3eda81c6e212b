"""What a board's pictures mean, and the rules that they stand for."""

from typing import Any

from reports import notes
from reports.art.board import Easel
from reports.art.shapes import svg
from sim.action_words import action_terms
from sim.model import Figure, Marking, RuleSet
from sim.team_words import team_rules
from sim.words import (
    action_name,
    describe_action,
    describe_bag,
    describe_figure,
    describe_hand,
    describe_piece,
    describe_role,
    describe_rule,
    describe_tile,
    describe_token,
    marking_effects,
    name_of,
)


def key(rules: RuleSet, easel: Easel) -> dict[str, Any]:
    """For `symbols` in board.html. It leaves out markings that no rule reads."""
    tiles = [tile for tile in rules.tiles if tile.copies or tile.held]
    printed = {name for tile in tiles for name in tile.markings}
    printed |= {name for tile in tiles for segment in tile.segments for name in segment.markings}
    read = [marking for marking in rules.markings if marking.id in printed & rules.read_markings]
    figures = [(figure_art(easel, each), name_of(each)) for each in rules.figures if each.count]
    figures.append((figure_art(easel, rules.figures[0], lying=True), "lying: a farmer, or a figure that has stayed"))
    figures += [(easel.keep(svg(easel.artist.piece(each.id))), name_of(each)) for each in rules.pieces]
    on_sale = [action for action in rules.actions if action.enabled]
    return {
        "markings": [(easel.keep(svg(easel.artist.glyph(each.id))), _marking(rules, each)) for each in read],
        "figures": figures,
        "rules": _rules(rules),
        "actions": [
            (action_name(each), " ".join([describe_action(rules, each.id), *action_terms(rules, each.id)]), each.price)
            for each in on_sale
        ],
        "stand_ins": bool(notes.stand_ins(rules)),
    }


def figure_art(easel: Easel, figure: Figure, seat: int = 0, *, lying: bool = False) -> str:
    return easel.keep(svg(easel.artist.figure(figure.id, seat, lying=lying)))


def _rules(rules: RuleSet) -> list[tuple[str, str]]:
    names = {role.id: name_of(role) for role in rules.roles}
    return [
        *((names.get(role, role), describe_role(rules, role)) for role in rules.role_ids),
        *(
            (name_of(each), describe_figure(rules, each.id))
            for each in rules.figures
            if each.count and each.id != "meeple"
        ),
        *((name_of(each), describe_piece(rules, each.id)) for each in rules.pieces),
        *((name_of(each), describe_tile(rules, each.id)) for each in rules.tiles if each.held or each.in_hole),
        *((f"{name_of(each)} bag", describe_bag(rules, each.id)) for each in rules.bags),
        *[("hand", describe_hand(rules))] * (rules.hand > 1),
        *((name_of(each), describe_rule(rules, each.id)) for each in rules.rules if each.enabled),
        *((f"{name_of(each)} token", describe_token(rules, each.id)) for each in rules.tokens if each.enabled),
        *((heading, " ".join(said)) for heading, said in team_rules(rules).items()),
    ]


def _marking(rules: RuleSet, marking: Marking) -> str:
    effect = marking_effects(rules, marking.id)
    return f"{name_of(marking)}: {effect}" if effect else name_of(marking)
