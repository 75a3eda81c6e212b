"""Refuses rules that have no meaning, or that the compiled records have no room for."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from sim import limits
from sim.errors import InputError, unknown
from sim.model import MODIFIERS, Figure, Marking, Named, RuleSet, Terrain
from sim.model_parts import ALL
from sim.sets.count_checks import count_faults, modifier_faults, near_faults, unknown_names
from sim.sets.errand_checks import bag_faults, piece_faults
from sim.sets.library import built_in_rules
from sim.sets.pictures import pixels_of
from sim.sets.problems import Problems
from sim.sets.role_checks import role_faults
from sim.sets.rule_checks import rule_faults, token_faults
from sim.sets.source import MOST
from sim.sets.team_checks import action_faults, task_faults, team_faults
from sim.sets.tile_checks import deck_faults, tile_faults
from sim.sets.values import as_key, out_of_range

_RESERVED_SOURCES = ("bonus", "spent")  # points_bonus and points_spent are columns of every team game


class Fault(NamedTuple):
    kind: str
    id: str
    message: str

    @property
    def subject(self) -> str:
        return f"{self.kind}.{self.id}" if self.id else "" if self.kind == "deck" else self.kind


def check(rules: RuleSet) -> None:
    """Raise `InputError` with every fault of these rules."""
    problems = Problems()
    for fault in faults(rules):
        problems.add(fault.subject, fault.message)
    problems.report()


def faults(rules: RuleSet) -> Iterator[Fault]:
    judges: dict[str, tuple[tuple[Named, ...], Callable[[Any, RuleSet], Iterable[str]]]] = {
        "terrain": (rules.terrains, _terrain_faults),
        "marking": (rules.markings, _marking_faults),
        "figure": (rules.figures, _figure_faults),
        "role": (rules.roles, role_faults),
        "rule": (rules.rules, rule_faults),
        "token": (rules.tokens, token_faults),
        "piece": (rules.pieces, piece_faults),
        "bag": (rules.bags, bag_faults),
        "tile": (rules.tiles, tile_faults),
        "task": (rules.tasks, task_faults),
        "action": (rules.actions, action_faults),
    }
    for kind, (parts, judge) in judges.items():
        count = len(rules.role_ids) if kind == "role" else len(parts)
        if count > MOST[kind]:
            yield Fault("", "", f"the sets have {count} {kind}s, built-in ones included: the limit is {MOST[kind]}")
        yield from _id_faults(kind, parts)
        for part in parts:
            yield from (Fault(kind, part.id, message) for message in judge(part, rules))
    yield from _name_clashes(rules)
    yield from _picture_faults(rules)
    yield from (Fault("", "", message) for message in _whole_faults(rules))
    yield from (Fault("deck", "", message) for message in deck_faults(rules))
    if rules.team:
        yield from (Fault("team", "", message) for message in team_faults(rules.team, rules))


def _id_faults(kind: str, parts: Iterable[Named]) -> Iterator[Fault]:
    seen = set()
    for part in parts:
        spelling = part.id if kind == "tile" else as_key(part.id)
        if spelling in seen:
            yield Fault(kind, part.id, f"two {kind}s have this id: rename one")
        seen.add(spelling)
        if not part.id:
            yield Fault(kind, part.id, "the id is empty")
        if kind in ("terrain", "marking", "role") and re.search("[,;:]", part.id):
            yield Fault(kind, part.id, f"the id of a {kind} cannot hold , ; or : (its name can)")


def _terrain_faults(terrain: Terrain, rules: RuleSet) -> Iterator[str]:
    terrains = {other.id: other for other in rules.terrains}
    yield from out_of_range(terrain, ("points", "end_points"), -limits.MAX_POINTS)
    if (terrain.form == "field") != (terrain.id == "field"):
        yield 'only the terrain "field" has the form "field", and it keeps it: write form = "area" or "line" for others'
    elif terrain.form == "field":
        if terrain.points:
            yield "a field is never finished, so it has only end_points"
        if terrain.counts not in terrains or terrains[terrain.counts].form != "area":
            yield f"counts: {unknown('area', terrain.counts, [t.id for t in rules.terrains if t.form == 'area'])}"
    elif terrain.counts:
        yield "only the field counts another terrain"
    if not terrain.role and (terrain.points or terrain.end_points) and terrain.form != "field":
        yield 'it has points but cannot be claimed: name the figure on it, as in role = "woodsman"'
    if terrain.flows and terrain.form != "line":
        yield "only a line flows"
    if terrain.needs_room and not terrain.flows:
        yield "only a river needs room"
    if terrain.matches == ALL and (terrain.role or terrain.form != "area"):
        yield 'a terrain that matches all is an area that cannot be claimed: write form = "area", and no role'
    elif terrain.matches not in ("", ALL):
        yield from _match_faults(terrain, terrains)
    if terrain.tie_break:
        yield from (f"tie_break: {fault}" for fault in count_faults(terrain.tie_break, rules))
        if terrain.holders == "all" or not terrain.tie_break.what:
            yield 'tie_break: it needs a count, as in { where = "tile", markings = ["hill"] }, and holders who can tie'
    if terrain.colour and not re.fullmatch("#[0-9a-fA-F]{6}", terrain.colour):
        yield 'write the colour as six hexadecimal digits, as in "#2e7d32"'
    if terrain.id == "tile" or re.search("[,;:]", terrain.role):
        yield "a terrain cannot be called tile, and its role cannot hold , ; or :"


def _match_faults(terrain: Terrain, terrains: dict[str, Terrain]) -> Iterator[str]:
    other = terrains.get(terrain.matches)
    if other is None:
        yield f"matches: {unknown('terrain', terrain.matches, terrains)}"
    elif other is terrain:
        yield "a terrain always matches itself: leave matches out"
    elif other.form != terrain.form:
        yield f"it cannot match {other.id}: one has the form {terrain.form} and the other {other.form}"
    elif terrain.flows or other.flows:
        yield "a river matches only itself"
    elif other.matches:
        yield f"{other.id} has matches too: of terrains that all lie against each other, let the rest name one"


def _marking_faults(marking: Marking, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(marking, ("points", "end_points", "rate", "end_rate"), -limits.MAX_POINTS)
    terrains = [terrain.id for terrain in rules.terrains]
    if marking.on and marking.on not in terrains:
        yield f"on: {unknown('terrain', marking.on, terrains)}"
    if marking.id in terrains:
        yield "a terrain has this id: rename one"
    yield from modifier_faults(marking)
    yield from out_of_range(marking, ("field_factor",), 0, limits.MAX_FACTOR)
    others = {other.id: other for other in rules.markings}
    yield from (f"never_joins: {fault}" for fault in unknown_names("marking", marking.never_joins, others))
    if marking.counts_as and marking.counts_as not in others:
        yield f"counts_as: {unknown('marking', marking.counts_as, others)}"
    elif marking.counts_as and others[marking.counts_as].counts_as:
        yield f"counts_as: the {marking.counts_as} counts as another marking itself: name one that does not"
    for key, near in (("max_near", marking.max_near), ("min_near", marking.min_near)):
        yield from (f"{key}: {fault}" for fault in (near_faults(near, marking.id, rules) if near else ()))
    if marking.min_near and marking.min_near.mutual:
        yield "min_near: it binds only the tile being laid, so it cannot be mutual"


def _figure_faults(figure: Figure, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(figure, ("count",), 0, limits.MAX_FIGURES)
    yield from out_of_range(figure, ("strength",), 0, limits.MAX_STRENGTH)
    yield from modifier_faults(figure)
    claimable, roles = [terrain.id for terrain in rules.terrains if terrain.role], [role.id for role in rules.roles]
    for fault in unknown_names("terrain", figure.terrains, claimable):
        yield f"terrains: {fault} (the roles that it may take go under roles)"
    yield from (f"roles: {fault}" for fault in unknown_names("role", figure.roles, roles))
    if figure.counted_strength:
        yield from (f"strength: {fault}" for fault in count_faults(figure.counted_strength, rules))
        if not figure.counted_strength.what:
            yield 'strength: it counts nothing: write it as in { where = "feature", markings = ["shield"] }'
    for key in ("occupies", "stays"):
        if getattr(figure, key) and not figure.is_helper:
            yield f"{key}: it is for a figure with strength = 0"
    if figure.spared_by:
        known = sorted({*(rule.id for rule in rules.rules), *built_in_rules()})
        yield from (f"spared_by: {fault}" for fault in unknown_names("rule", figure.spared_by, known))
    if figure.only_owner and not figure.differs_in(*MODIFIERS):
        yield "only_owner has no effect without add_rate, end_add_rate, factor or end_factor"
    if figure.id == "meeple" and not figure.meeple:
        yield "the meeple is always a meeple: to play without any, set its count to 0"


def _name_clashes(rules: RuleSet) -> Iterator[Fault]:
    """Records, columns and tasks know roles and terrains by name alone."""
    terrains = {terrain.id for terrain in rules.terrains}
    for terrain in rules.terrains:
        if terrain.role and rules.role_ids.count(terrain.role) > 1:
            yield Fault("terrain", terrain.id, f"another role is called {terrain.role!r} too: rename one")
        if terrain.id in _RESERVED_SOURCES:
            yield Fault("terrain", terrain.id, f"the results have their own column points_{terrain.id}: rename it")
    for role in rules.roles:
        if role.id in terrains:
            yield Fault("role", role.id, "a terrain has this id: rename one")
        if (role.source or role.id) in _RESERVED_SOURCES:
            yield Fault(
                "role", role.id, f"the results have their own column points_{role.source or role.id}: rename it"
            )
        if any(role.id in other.stands_on for other in rules.roles if other is not role):
            yield Fault("role", role.id, "another role stands on a marking with this id: rename one")
    named = [("rule", rule.id, rule.source or rule.id) for rule in rules.rules if rule.pays]
    for kind, name, source in named + [("token", token.id, token.id) for token in rules.tokens]:
        if source in _RESERVED_SOURCES:
            yield Fault(kind, name, f"the results have their own column points_{source}: rename it")


def _table_faults(rules: RuleSet) -> Iterator[str]:
    nears = sum(1 + near.mutual for m in rules.markings for near in (m.max_near, m.min_near) if near)
    if nears > limits.MAX_NEAR_LIMITS:
        yield f"the sets have {nears} near limits, mutual ones counting twice: the limit is {limits.MAX_NEAR_LIMITS}"
    later_ends = sum(2 + 2 * len(role.end.plus) for role in rules.roles if role.inner_pays_once and role.end)
    if (counts := sum(1 for _ in rules.all_counts()) + nears + later_ends) > limits.MAX_COUNTS:
        yield f"the sets have {counts} counts in all: the limit is {limits.MAX_COUNTS}"


def _picture_faults(rules: RuleSet) -> Iterator[Fault]:
    for marking, kept in rules.pictures:
        try:
            pixels_of(kept)
        except InputError as error:
            yield Fault("marking", marking, str(error))


def _whole_faults(rules: RuleSet) -> Iterator[str]:
    yield from _table_faults(rules)
    if not any(terrain.form == "field" for terrain in rules.terrains):
        yield "the rules have no field"
    if len(rivers := [terrain.id for terrain in rules.terrains if terrain.flows]) > 1:
        yield f"only one terrain can flow, not {' and '.join(rivers)}"
    figures = sum(figure.count for figure in rules.figures)
    if figures > limits.MAX_FIGURES >= max(figure.count for figure in rules.figures):
        yield f"each player has {figures} figures: the limit is {limits.MAX_FIGURES}"
    if not rules.figures:
        yield "the rules have no figures"
