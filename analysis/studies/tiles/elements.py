"""What an expansion adds, as the elements that are judged: each alone, like ones together, and each set as a whole."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from analysis.studies.tiles.contents import (
    added_tiles,
    base_roles,
    base_rules,
    base_set,
    definition,
    has_own_figure,
    in_deck,
    is_as_printed,
    own_roles,
    rules_of,
    shuffled_tiles,
)
from analysis.subject import Subject
from sim.model import MODIFIERS, Marking, Named, Role, Rule, RuleSet, Tile, Token
from sim.model_rules import WHO
from sim.sets import BUILT_IN
from sim.sets.errand_checks import rules_before
from sim.sets.library import OFFICIAL
from sim.sets.tile_checks import markings_on

Kind = Literal["figure", "role", "rule", "marking", "tile", "set", "base"]  # like is compared with like
KEYED = ("role", "figure", "marking", "rule", "token", "piece", "bag")
PAY = ("points", "end_points", "rate", "end_rate", "field_factor", "never_finished", *MODIFIERS)  # of a marking


@dataclass(frozen=True)
class Element:
    """One thing, or several that are measured as one. Its subject is then `family:a+b` or `set:id`."""

    subject: Subject
    kind: Kind
    set: str
    parts: tuple[Subject, ...]
    changed: bool = False  # rule keys have made it another thing than its set prints
    optional: tuple[Subject, ...] = ()  # the parts that a player could do without


@dataclass(frozen=True)
class Elements:
    single: tuple[Element, ...]
    families: tuple[Element, ...]
    sets: tuple[Element, ...]  # one for each added set, even where it has nothing but tiles
    tiles: tuple[Element, ...] = ()

    def __iter__(self) -> Iterator[Element]:
        return iter((*self.single, *self.families, *self.sets, *self.tiles))

    def family_of(self, element: Element) -> Element:
        return next((family for family in self.families if element.subject in family.parts), element)

    def wholes(self) -> list[Element]:
        """Each family once, and each element that is in none."""
        return list(dict.fromkeys(map(self.family_of, self.single)))

    def about(self, subjects: Iterable[str]) -> "Elements":
        """Those asked for, with their families."""
        asked = set(subjects)
        families = tuple(family for family in self.families if asked.intersection(family.parts))
        single = tuple(element for element in self.single if element.subject in asked)
        sets, tiles = (tuple(each for each in kind if each.subject in asked) for kind in (self.sets, self.tiles))
        return Elements(single, families, sets, tiles)


def elements_of(rules: RuleSet, also: Collection[str] = ()) -> Elements:
    """`also` are subjects to take in although they are as the base game prints them: its roles and tiles."""
    roles = dict.fromkeys([*own_roles(rules), *(role for role in base_roles(rules) if f"role:{role}" in also)])
    single = [*(_role(rules, role) for role in roles), *_others(rules)]
    keyed = {Subject.of_key(key) for key, _ in rules.settings}
    parts = ((kind, p) for kind in KEYED for p in getattr(rules, f"{kind}s") if Subject.of(kind, p.id) in keyed)
    changed = {p.set for kind, p in parts if p.set not in OFFICIAL or p not in getattr(rules_of(p.set), f"{kind}s")}
    single = [replace(element, changed=element.set in changed) for element in single]
    added = [element for element in single if element.kind != "base"]
    tiled = [tile.set for tile in rules.tiles if in_deck(rules, tile)]
    names = [*tiled, *(element.set for element in added)]  # a marking may be borrowed from a set that is not in play
    bases = "base", base_set(rules)
    sets = (
        _whole(Element(Subject.of("set", name), "set", name, (), name in changed), [e for e in added if e.set == name])
        for name in dict.fromkeys(names)
        if name not in bases and (name in rules.sets or name not in BUILT_IN or name in tiled)
    )
    own, asked = {tile.id for tile in added_tiles(rules)}, set(also)
    tiles = (_alone("tile", "tile", t) for t in shuffled_tiles(rules) if t.id in own or f"tile:{t.id}" in asked)
    return Elements(tuple(single), tuple(_families(rules, added)), tuple(sets), tuple(tiles))


def _whole(element: Element, members: Sequence[Element]) -> Element:
    optional = tuple(part for member in members for part in member.optional)
    return replace(element, parts=tuple(member.subject for member in members), optional=optional)


def part_of(rules: RuleSet, subject: Subject) -> Named:
    if subject.kind == "role":
        return definition(rules, subject.id)
    parts: Sequence[Named] = getattr(rules, f"{subject.kind}s")
    return next(part for part in parts if part.id == subject.id)


def is_twin(rules: RuleSet, one: Subject, other: Subject) -> bool:
    """Whether they differ in name alone."""
    first, second = (part_of(rules, each).model_dump(exclude={"id", "name", "set", "source"}) for each in (one, other))
    return one.kind == "role" and (first | {"figure": ""}) == (second | {"figure": ""})


def books_points(rules: RuleSet, part: Subject) -> bool:
    """Whether it scores under its own name. Any other part only changes what others score."""
    found = part_of(rules, part)
    return part.kind == "role" or (isinstance(found, Rule | Token) and found.pays)


def unbooked(rules: RuleSet, element: Element) -> tuple[Subject, ...]:
    """The parts that show only when they are switched off for all, and those that would pay nothing without them."""
    found = {part: part_of(rules, part) for part in element.parts if part.kind in ("marking", "rule")}
    off = [part for part in found if not books_points(rules, part) and part not in element.optional]
    traits = {trait for part in off if isinstance(rule := found[part], Rule) for trait in _links(rules, rule)}
    linked = [part for part, rule in found.items() if isinstance(rule, Rule) and traits & {*_links(rules, rule)}]
    return tuple(part for part in found if part in off or (part in linked and part not in element.optional))


def switched_off(rules: RuleSet, parts: Iterable[Subject]) -> RuleSet:
    """The tiles stay, and so do the markings that other rules read."""
    off, blank = set(parts), {field: Marking.model_fields[field].default for field in PAY}
    markings = tuple(m.model_copy(update=blank) if f"marking:{m.id}" in off else m for m in rules.markings)
    others = tuple(r.model_copy(update={"enabled": False}) if f"rule:{r.id}" in off else r for r in rules.rules)
    return rules.model_copy(update={"markings": markings, "rules": others})


def tiles_of(rules: RuleSet, element: Element) -> list[Tile]:
    """Those that bring it into a game, as far as chance deals them."""
    if element.kind == "set":
        return [tile for tile in shuffled_tiles(rules) if tile.set == element.set]
    marks = rules.printed_as(name for part in element.parts for name in _markings_for(rules, part_of(rules, part)))
    return [tile for tile in shuffled_tiles(rules) if marks.intersection(markings_on(tile))]


def _markings_for(rules: RuleSet, part: Named) -> Sequence[str]:
    """Where it happens, or else what it counts."""
    if isinstance(part, Token):
        return [name for rule in rules.rules if rule.gain == part.id for name in _markings_for(rules, rule)]
    if isinstance(part, Role):
        return part.stands_on or [name for count in part.counts for t in (count, *count.plus) for name in t.markings]
    if isinstance(part, Rule):
        known = {marking.id for marking in rules.markings}
        counted = [name for term in part.terms for name in term.markings]
        return [name for name in part.at if name in known] or counted or [name for name in part.of if name in known]
    return [part.id] * isinstance(part, Marking)


def _alone(kind: Kind, sort: str, part: Named) -> Element:
    subject = Subject.of(sort, part.id)
    is_optional = kind == "figure" or (isinstance(part, Rule) and part.may)
    return Element(subject, kind, part.set, (subject,), optional=(subject,) * is_optional)


def _role(rules: RuleSet, role: str) -> Element:
    subject = Subject.of("role", role)
    kind: Kind = "base" if role in base_rules().role_ids else "figure" if has_own_figure(rules, role) else "role"
    return Element(subject, kind, definition(rules, role).set, (subject,), optional=(subject,))


def _others(rules: RuleSet) -> Iterator[Element]:
    """A figure that only takes its own roles is judged as those, and a rule as the figure or token that it serves.

    A held tile is judged as a figure is, by what a player loses without it.
    """
    figures = [figure for figure in rules.figures if rules.is_put_on_features(figure) and figure.id != "meeple"]
    yield from (_alone("figure", "figure", figure) for figure in figures)
    yield from (_alone("figure", "tile", tile) for tile in rules.tiles if tile.held and not tile.copies)
    served = {figure.id for figure in figures} | {
        name for r in rules.rules if r.collect and r.gain for name in r.pieces
    }
    dealt = {name for tile in rules.tiles if in_deck(rules, tile) for name in markings_on(tile)}
    dealt |= {marking.counts_as for marking in rules.markings if marking.id in dealt}
    printed = {marking.id: marking for marking in base_rules().markings}
    for marking in rules.markings:
        unchanged = marking.id in printed and is_as_printed(marking, printed[marking.id])
        if marking.id in dealt and marking.differs_in(*PAY) and not unchanged:
            yield _alone("marking", "marking", marking)
    for rule in (rule for rule in rules.rules if rule.enabled):
        named = {*(name for name in rule.at if all(name != m.id for m in rules.markings)), *rule.put, *rule.pieces}
        if rule.pays or ((rule.act or rule.turn or rule.score) and not rule.rule and served.isdisjoint(named)):
            yield _alone("rule", "rule", rule)
    yield from (_alone("rule", "token", token) for token in rules.tokens if token.enabled and token.pays)


def _families(rules: RuleSet, elements: Sequence[Element]) -> Iterator[Element]:
    """Cutting one effect into several parts must not change its verdict, so parts with a trait in common are joined."""
    groups: list[tuple[set[Hashable], list[int]]] = []  # traits, and places among the elements
    for place, element in enumerate(elements):
        maker = element.set if element.set in OFFICIAL else ""  # a designer's files are all one design
        traits = {(maker, element.kind, trait) for trait in _traits(rules, part_of(rules, element.subject))}
        joined = [group for group in groups if group[0] & traits]
        places = sorted([place, *(each for group in joined for each in group[1])])
        groups = [g for g in groups if not g[0] & traits] + [(set().union(traits, *(g[0] for g in joined)), places)]
    for members in ([elements[place] for place in places] for _, places in groups):
        if len(members) > 1:
            name = "+".join(member.subject.id for member in members)
            yield _whole(replace(members[0], subject=Subject.of("family", name)), members)


def _traits(rules: RuleSet, part: Named) -> list[Hashable]:
    """Roles that stand in one place can stand in for each other. Else it is how they score, whatever they count."""
    if isinstance(part, Role):
        figure = part.figure if has_own_figure(rules, part.id) else ""
        scoring = tuple((getattr(count, "when", ""), count.where, count.what) for count in part.counts)
        return [("place", figure, frozenset(part.stands_on)), ("scoring", bool(part.stands_on), scoring)]
    if isinstance(part, Rule):
        effects = part.pays, part.act, part.moved, part.turn
        return [("rule", part.when, part.who * (part.who in WHO), part.where, *effects), *_links(rules, part)]
    return ["token"] * isinstance(part, Token)


def _links(rules: RuleSet, rule: Rule) -> list[Hashable]:
    """What makes several rules one mechanism: a chain, a piece that they handle or need, or captives."""
    chain = [*rules_before(rule, rules), rule, *(other for other in rules.rules if rule in rules_before(other, rules))]
    needed = (name for each in (*rule.only_if, *rule.aim_conditions) if each.least for name in each.pieces)
    markings = {marking.id for marking in rules.markings}
    named = {*rule.moved, *rule.pieces, *needed, *(set(rule.at) - markings)}
    links: list[Hashable] = [("piece", piece.id) for piece in rules.pieces if piece.id in named]
    links += [("chain", each.id) for each in chain if chain[1:]]
    return links + ["captives"] * any(each.capture or each.free for each in chain)
