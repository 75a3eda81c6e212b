"""Pieces, dice, and what rules do to their targets, as the compiled code reads them."""

from collections.abc import Iterable
from statistics import fmean

from sim.core import layout
from sim.core import rule_layout as rows
from sim.core.layout import NONE
from sim.limits import MAX_FIGURES, MAX_PILE, MAX_PLAYERS, MAX_RULES
from sim.model import MODIFIERS, Rule, RuleSet
from sim.model_rules import Target
from sim.rule_tables import RuleCompiler, index_in, key_of, mask_of, modifier
from sim.tile_tables import mask

_ACTS = {"": rows.NO_ACT, "home": rows.SEND, "remove": rows.REMOVE, "collect": rows.COLLECT}
_ACTS |= {"ransom": rows.RANSOM, "exchange": rows.EXCHANGE}


def fill_errands(counts: RuleCompiler) -> None:
    tables, rules = counts.tables, counts.rules
    _fill_pieces(tables, rules)
    for index, rule in enumerate(rules.rules):
        row = tables.rules[index]
        _fill_choice(row, rules, rule)
        _fill_act(row.act, counts, rule)
        _fill_dice(row, rules, rule, index)
        tables.has_dice |= rule.rolls or bool(rule.refill)
        tables.shares_buildings |= row.act.what == rows.PUT_FIGURE and row.act.occupied
        is_open = row.is_errand and not rule.home and (rule.may or (bool(rule.moved) and not row.act.is_fixed))
        tables.open_errands |= is_open << index
        tables.offers |= (is_open and rule.instead_of_figure and rule.enabled) << index
        if any(other.home and rule.id in other.rule for other in rules.rules):
            tables.dangerous_pieces |= mask_of(rules.pieces, (*rule.put, *rule.walk))


def _fill_pieces(tables: layout.Rules, rules: RuleSet) -> None:
    tables.piece_count = len(rules.pieces)
    for index, piece in enumerate(rules.pieces):
        terrains = mask_of(rules.terrains, piece.terrains)
        tables.pieces[index] = rows.PieceKind(terrains, piece.is_beside, not piece.many, modifier(piece))
        tables.modifying_pieces |= piece.differs_in(*MODIFIERS) << index
        tables.leaving_pieces |= piece.leaves << index
        tables.repelling_pieces |= piece.no_figure << index
        tables.banning_pieces |= piece.bans_finishing << index


def _fill_choice(row: rows.Rule, rules: RuleSet, rule: Rule) -> None:
    row.may, row.instead_of_figure = rule.may, rule.instead_of_figure
    row.price, row.price_token = rule.price, index_in(rules.tokens, rule.price_token)
    row.is_deferred = rule.may or rule.rolls or rule.collect
    row.is_errand = row.is_deferred or bool(rule.act)
    following = [(index, other) for index, other in enumerate(rules.rules) if other.enabled and rule.id in other.rule]
    row.followers = mask(index for index, other in following if other.when == "after")
    row.alternatives = mask(index for index, other in following if other.when == "otherwise")
    if rule.home and not row.alternatives:
        on_own_feature = (rule.home.where, rule.home.whose) == ("feature", "own")
        for_a_holder = rule.who in ("most", *(token.id for token in rules.tokens))
        row.needs_figure = rule.may and on_own_feature and not for_a_holder and not rule.rolls


def _fill_act(act: rows.Act, counts: RuleCompiler, rule: Rule) -> None:
    rules, to, pieces = counts.rules, rule.to or Target(), counts.rules.pieces_put(rule)
    act.what = _ACTS.get(rule.free or rule.act, rows.PUT_PIECE if pieces else rows.PUT_FIGURE)
    act.aim, act.conditions = counts.term(rule.aim) if rule.aim else NONE, counts.span(rule.aim_conditions)
    act.kinds = mask_of(rules.pieces, rule.moved) or mask_of(rules.figures, (f.id for f in rules.figures_put(rule)))
    act.captures, act.walks, act.in_turn = rule.capture, bool(rule.walk), rule.in_turn or rule.collect
    act.revisits, act.occupied, act.finished, act.corner = rule.revisit, to.occupied, to.finished, to.corner
    act.is_fixed = not (rule.put or rule.walk or rule.collect) or to.where == "tile"
    act.claims = _claims(rules, to.on)
    act.how_many = MAX_PILE if rule.collect else rule.steps if isinstance(rule.steps, int) else NONE
    if rule.home:
        act.how_many = MAX_PLAYERS * MAX_FIGURES if rule.home.how_many == "all" else rule.home.how_many
    if rule.aim:
        spared = (f.id for f in rules.figures if rule.id in f.spared_by or (f.stays and rule.home))
        counts.tables.terms[act.aim].figures.kinds &= ~mask_of(rules.figures, spared)


def _claims(rules: RuleSet, names: Iterable[str]) -> int:
    """A role may be named by a marking that it stands on. One that is `by_rule` must be named."""
    named = set(names)
    terrains = [t.id for t in rules.terrains if not named or named & {t.id, t.role}]
    roles = [r.id for r in rules.roles if named & {r.id, *r.stands_on} or not (named or r.by_rule)]
    return mask_of(rules.terrains, terrains) | mask_of(rules.roles, roles) << len(rules.terrains)


def _fill_dice(row: rows.Rule, rules: RuleSet, rule: Rule, index: int) -> None:
    bag = index_in(rules.bags, rule.draw)
    row.dice, row.dice_key = (index, key_of(rule.id)) if bag == NONE else (MAX_RULES + bag, key_of(f"bag {rule.draw}"))
    row.refill, row.multiplies = (
        MAX_RULES + index_in(rules.bags, rule.refill) if rule.refill else NONE,
        not rule.roll_is_distance,
    )
    row.usual_roll = fmean(rules.faces_of(rule)) if rule.rolls and row.multiplies else 1.0
    for faces, numbers in ((row.faces, rules.faces_of(rule)), (row.if_roll, rule.if_roll)):
        faces.count = len(numbers)
        for place, number in enumerate(numbers):
            faces.of[place] = number
