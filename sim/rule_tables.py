"""Counts, rules on events, tokens and limits as the compiled code reads them."""

import hashlib
from collections.abc import Iterable
from typing import get_args

from sim import model
from sim.core import layout
from sim.core import rule_layout as rows
from sim.core.layout import NONE
from sim.limits import MAX_PLAYERS, MAX_RULE_POINTS, MIN_PLAYERS
from sim.model import RuleSet
from sim.model_parts import ALL, FEATURE_WHATS, ROLL, Condition, Count, Near, Part, Term, Things
from sim.model_rules import WHO, Rule
from sim.tile_tables import mask

_WHERES = {
    "": rows.NOWHERE, "map": rows.WHOLE_MAP, "quadrant": rows.OWN_QUADRANT, "feature": rows.FEATURE,
    "field": rows.FIELDS, "roads": rows.ROADS, "network": rows.NETWORK,
    "lines": rows.LINES, "row": rows.LINES, "column": rows.LINES,
}  # fmt: skip
_WHATS = {
    "": rows.ONCE, "tiles": rows.EACH_TILE, "markings": rows.EACH_MARKING, "figures": rows.EACH_FIGURE,
    "tokens": rows.EACH_TOKEN, "pieces": rows.EACH_PIECE, "fed": rows.EACH_FED,
    **dict.fromkeys(FEATURE_WHATS, rows.EACH_FEATURE),
}  # fmt: skip
_DIRECTIONS: dict[object, int] = {"lines": 0b1111, "row": 0b1010, "column": 0b0101}
_STATES = {"finished": rows.DONE, "unfinished": rows.OPEN}


def word(part: Part, field: str) -> int:
    """The number of a part's word among those that its field allows."""
    return get_args(type(part).model_fields[field].annotation).index(getattr(part, field))


def key_of(text: str) -> int:
    """For a random stream that must not depend on what else the rules have."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little", signed=True)


def index_in(parts: Iterable[model.Named], name: str) -> int:
    return next((index for index, part in enumerate(parts) if part.id == name), NONE)


def mask_of(parts: Iterable[model.Named], names: Iterable[str]) -> int:
    wanted = set(names)
    return mask(index for index, part in enumerate(parts) if part.id in wanted)


def markings_mask(rules: RuleSet, names: Iterable[str]) -> int:
    return mask_of(rules.markings, rules.printed_as(names))


def modifier(part: model.Marking | model.Figure | model.Piece) -> rows.Modifier:
    end_factor = part.factor if part.end_factor is None else part.end_factor
    return rows.Modifier(part.add_rate, part.end_add_rate, part.factor, end_factor)


ANY_SIZE = 2**15 - 1  # a field's `tiles` are its segments, so they may outnumber those of the map


def _case(row: rows.Term, things: Things) -> int:
    if things.quadrant or things.reach:
        return rows.GENERAL
    if row.where == rows.CELLS and row.what in (rows.EACH_TILE, rows.EACH_MARKING):
        return rows.IN_CELLS
    if (row.where, row.what) == (rows.WHOLE_MAP, rows.EACH_FEATURE) and things.whose != "anyone":
        return rows.HELD_ONES
    if (row.where, row.what, row.states) == (rows.WHOLE_MAP, rows.EACH_FEATURE, rows.DONE):
        return rows.FINISHED_ONES
    bare = not (things.required or things.without or things.surrounded)
    return rows.FEATURE_SIZE if (row.where, row.what) == (rows.FEATURE, rows.EACH_TILE) and bare else rows.GENERAL


class RuleCompiler:
    """Fills in the terms of one rule set as they are asked for, and its rules, tokens and limits."""

    def __init__(self, tables: layout.Rules, rules: RuleSet) -> None:
        self.tables, self.rules, self.used = tables, rules, 0

    def span(self, counts: Iterable[Things]) -> rows.Span:
        first = self.used
        for count in counts:
            self.term(count)
        return rows.Span(first, self.used)

    def term(self, things: Things) -> int:
        row, rules = self.tables.terms[self.used], self.rules
        row.where = _WHERES.get(things.where, rows.CELLS) if isinstance(things.where, str) else rows.CELLS
        row.what, row.states = _WHATS[things.what], _STATES.get(things.what, rows.OPEN | rows.DONE)
        row.directions, row.quadrant = _DIRECTIONS.get(things.where, 0), word(things, "quadrant") - 1
        row.terrain, row.token = (
            index_in(rules.terrains, things.terrain or "city"),
            index_in(rules.tokens, things.token),
        )
        row.whose, row.figures = word(things, "whose"), self._figures(things.figures)
        row.across_gaps, row.waiting, row.surrounded = things.across_gaps, things.waiting, things.surrounded
        row.markings, row.origin = markings_mask(rules, things.markings), markings_mask(rules, things.origin)
        row.having, row.without = self._names(things.required), self._names(things.without)
        row.pieces, row.exactly = mask_of(rules.pieces, things.pieces), things.exactly
        if isinstance(things.reach, int):
            row.reach_by, row.reach = rows.BY_NUMBER * bool(things.reach), things.reach
        else:
            row.reach_by = rows.BY_ROLL if things.reach == ROLL else rows.BY_PILE
            row.reach = index_in(rules.pieces, things.reach)
        row.for_every, row.up_to = things.for_every, things.up_to or MAX_RULE_POINTS
        if isinstance(things, Term | Count):
            row.points = things.points
            row.unfinished_points = things.points if things.unfinished_points is None else things.unfinished_points
        bounds = things if isinstance(things, Condition) else Condition(at_least=0)
        row.at_least, row.at_most = bounds.least, MAX_RULE_POINTS if bounds.at_most is None else bounds.at_most
        row.place, row.shape, row.most_tiles, row.case = NONE, NONE, ANY_SIZE, _case(row, things)
        self._fill_cells(row, things.cells)
        self.used += 1
        return self.used - 1

    @staticmethod
    def _fill_cells(row: rows.Term, cells: Iterable[tuple[int, int]]) -> None:
        row.cell_count = 0
        for cell in cells:
            row.cells[row.cell_count] = rows.Offset(*cell)
            row.cell_count += 1

    def _names(self, names: Iterable[str]) -> rows.Names:
        return rows.Names(mask_of(self.rules.terrains, names), markings_mask(self.rules, names))

    def _figures(self, names: Iterable[str], subjects: Iterable[str] = ()) -> rows.FigureNames:
        """A name is a kind of figure before it is a role.

        With no kind named, followers are meant, and also helpers in the roles that are named or are among `subjects`.
        """
        rules, beside = self.rules, {piece.id for piece in self.rules.pieces if piece.is_beside}.intersection(names)
        named = set(names) - beside
        kinds = -1 if ALL in named else mask_of(rules.figures, named)
        roles = named - {figure.id for figure in rules.figures}
        claims = [terrain.role for terrain in rules.terrains] + [role.id for role in rules.roles]
        claimed = mask(index for index, claim in enumerate(claims) if claim in roles)
        any_kind = 0 if kinds else mask_of(rules.roles, [*roles, *subjects]) << len(rules.terrains)
        return rows.FigureNames(kinds or self.tables.followers, claimed or -1, any_kind, mask_of(rules.pieces, beside))

    def fill(self) -> None:
        tables, rules = self.tables, self.rules
        tables.rule_count, tables.token_count = len(rules.rules), len(rules.tokens)
        for index, token in enumerate(rules.tokens):
            row = tables.tokens[index]
            row.supply, row.each = token.supply or MAX_RULE_POINTS, token.each
            for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
                row.start[players] = token.start_with(players)
            row.points, row.most, row.steps = token.points or 0, token.most or 0, len(token.scale)
            for step, points in enumerate(token.scale):
                row.scale[step] = points
        for index, rule in enumerate(rules.rules):
            self._fill_event(tables.rules[index], rule)
            self._fill_effects(tables.rules[index], rule)
            tables.on[tables.rules[index].when] |= rule.enabled << index
            if rule.enabled and rule.when in ("finished", "scored"):
                tables.finished_markings |= tables.rules[index].of.markings
            tables.on_part_end |= (rule.enabled and rule.each_part) << index
            tables.changes_turns |= rule.enabled and bool(rule.turn)
        for marking in rules.markings:
            if marking.max_near:
                self._fill_limits(marking.id, marking.max_near, "at_most")
            if marking.min_near:
                self._fill_limits(marking.id, marking.min_near, "at_least")

    def token_in_play(self, name: str) -> int:
        index = index_in(self.rules.tokens, name)
        return index if index != NONE and self.rules.tokens[index].enabled else NONE

    def _fill_event(self, row: rows.Rule, rule: Rule) -> None:
        """Under `of` a name is a role before it is a marking, and under `at` a marking before anything else."""
        rules, roles = self.rules, {role.id for role in self.rules.roles}
        row.when, row.late, row.limit, row.once_a_turn = word(rule, "when"), rule.late, rule.limit, rule.once_a_turn
        of = rules.subjects_of(rule)
        terrains = [terrain.id for terrain in rules.terrains if terrain.role in of]
        row.of = self._names([*terrains, *(name for name in of if name not in roles or rule.when == "laid")])
        row.of_roles, row.has_subject = mask_of(rules.roles, of), bool(of)
        figures = set(rule.at) - {marking.id for marking in rules.markings}
        pieces = figures.intersection(piece.id for piece in rules.pieces if not piece.is_beside)
        row.at_pieces, figures = mask_of(rules.pieces, pieces), figures - pieces
        row.at_markings, row.not_at = markings_mask(rules, rule.at), markings_mask(rules, rule.not_at)
        housed = [role.id for role in rules.roles if markings_mask(rules, role.stands_on) & row.of.markings]
        row.at_figure, row.at_figures = bool(figures), self._figures(figures, [*of, *housed])
        row.who = WHO.index(rule.who) if rule.who in WHO else rows.TOKEN_HOLDERS
        row.holders_of = index_in(rules.tokens, rule.who)
        row.most_of = self.term(rule.contest) if rule.who == "most" else NONE
        row.counts, row.conditions = self.span(rule.terms), self.span(rule.only_if)

    def _fill_effects(self, row: rows.Rule, rule: Rule) -> None:
        row.gain, row.record, row.take = map(self.token_in_play, (rule.gain, rule.record, rule.take))
        row.amount, row.turn, row.repeats = rule.amount, word(rule, "turn"), rule.repeats
        row.scores, row.sets_rate, row.rate = rule.score, rule.score_rate is not None, rule.score_rate or 0

    def _fill_limits(self, marking: str, near: Near, bound: str) -> None:
        things = near.things(marking)
        self._fill_limit((marking,), (), things, bound, near.limit)
        if near.mutual:
            back = Things(where=near.where, what="markings", markings=(marking,))
            self._fill_limit(things.markings, near.without, back, bound, near.limit)

    def _fill_limit(self, on: Iterable[str], without: Iterable[str], things: Things, bound: str, limit: int) -> None:
        tables, term = self.tables, self.term(things)
        setattr(tables.terms[term], bound, limit)
        self._fill_cells(tables.terms[term], (cell for cell in things.cells if cell != (0, 0)))
        tables.near_limits[tables.near_limit_count] = rows.NearLimit(
            markings_mask(self.rules, on), self._names(without), term
        )
        tables.near_limit_count += 1
