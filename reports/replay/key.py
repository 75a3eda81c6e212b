"""What a board's pictures mean, and the rules that they stand for."""

from typing import Any

from reports import notes
from reports.art.board import Easel
from reports.art.shapes import svg
from sim.action_words import action_terms
from sim.model import Figure, RuleSet
from sim.sets.tile_checks import markings_on
from sim.team_words import team_rules
from sim.words import (
    action_name,
    describe_action,
    describe_bag,
    describe_figure,
    describe_hand,
    describe_marking,
    describe_piece,
    describe_role,
    describe_rule,
    describe_tile,
    describe_token,
    name_of,
)


def key(rules: RuleSet, easel: Easel) -> dict[str, Any]:
    """For `symbols` in board.html."""
    printed = {name for tile in rules.tiles if tile.copies or tile.held for name in markings_on(tile)}
    markings = sorted((m for m in rules.markings if m.id in printed), key=lambda m: m.id not in rules.read_markings)
    artist = easel.artist
    figures = [(figure_art(easel, f), name_of(f), describe_figure(rules, f.id)) for f in rules.figures if f.count]
    figures.append((figure_art(easel, rules.figures[0], lying=True), "lying", "A farmer, or a figure that has stayed."))
    figures += [(easel.keep(svg(artist.piece(p.id))), name_of(p), describe_piece(rules, p.id)) for p in rules.pieces]
    small = [([*artist.glyph(each.id)], name_of(each), describe_marking(rules, each.id)) for each in markings]
    small += [
        (artist.token(t.id), f"{name_of(t)} token", describe_token(rules, t.id)) for t in rules.tokens if t.enabled
    ]
    on_sale = [action for action in rules.actions if action.enabled]
    return {
        "markings": [(easel.keep(svg(shapes)), name, text) for shapes, name, text in small],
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
        *((heading, " ".join(said)) for heading, said in team_rules(rules).items()),
        *((names.get(role, role), describe_role(rules, role)) for role in rules.role_ids),
        *((name_of(each), describe_tile(rules, each.id)) for each in rules.tiles if each.held or each.in_hole),
        *((f"{name_of(each)} bag", describe_bag(rules, each.id)) for each in rules.bags),
        *[("hand", describe_hand(rules))] * (rules.hand > 1),
        *((name_of(each), describe_rule(rules, each.id)) for each in rules.rules if each.enabled),
    ]
