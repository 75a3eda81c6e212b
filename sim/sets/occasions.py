"""Which rules can never fire with the tiles and figures in play. Each fault starts with the key that it is about.

Only files are held to this, since a study may well take a marking off every tile, or the stages off a role.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sim.english import listed, with_article
from sim.model import Rule, RuleSet, Tile
from sim.model_parts import ALL, Things
from sim.model_rules import Target
from sim.sets.findable import why_never_found
from sim.sets.rule_checks import NEVER, ON_THE_MAP
from sim.sets.tile_checks import markings_on


@dataclass(frozen=True)
class Subjects:
    """All that a rule's event can be about."""

    terrains: frozenset[str]
    buildings: frozenset[str]
    roles: frozenset[str]

    def claims(self, rules: RuleSet) -> set[str]:
        """What a figure there can be."""
        housed = {role.id for role in rules.roles if rules.printed_as(role.stands_on) & self.buildings}
        return {t.role for t in rules.terrains if t.role and t.id in self.terrains} | self.roles | housed

    def __str__(self) -> str:
        return with_article(listed(sorted(self.terrains | self.buildings | self.roles), "or"))


def unplayable(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[str]:
    """The first reason only, since the others often follow from it."""
    pieces = {piece.id for piece in rules.pieces} - {marking.id for marking in rules.markings}
    at = tuple(name for name in rule.at if name not in pieces)
    rule = rule.model_copy(update={"at": at, "of": rules.subjects_of(rule)})
    for check in (_missing_from_tiles, _nowhere_to_go, _idle_roles, _nobody_there, _idle_counts, _unfindable):
        if fault := next(check(rule, rules, tiles), ""):
            yield fault
            return


def _never(key: str, reason: str) -> str:
    return f"{key}: {NEVER}: {reason}"


def _showing(names: Iterable[str], rules: RuleSet, tiles: Sequence[Tile]) -> list[Tile]:
    printed = rules.printed_as(names)
    return [tile for tile in tiles if printed & {*markings_on(tile), *(segment.terrain for segment in tile.segments)}]


def _missing_from_tiles(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[str]:
    printable = {part.id for part in (*rules.markings, *rules.terrains)} - {role.id for role in rules.roles}
    needs = [("of", rule.of), ("at", rule.at), ("markings", () if rule.plus else rule.markings)]
    for key, names in needs + [("only_if", condition.markings) for condition in rule.only_if if condition.least]:
        if names and printable.issuperset(names) and not _showing(names, rules, tiles):
            yield _never(key, f"no tile has {' or '.join(map(repr, names))}: add it to a tile's markings")
    if not rule.at or not printable.issuperset([*rule.of, *rule.at]):
        return
    marked, terrains = _showing(rule.at, rules, tiles), {terrain.id for terrain in rules.terrains}
    if rule.of and (rule.when == "laid" or terrains.issuperset(rule.of)) and not _showing(rule.of, rules, marked):
        yield _never("at", f"no tile has both {rule.at[0]!r} and {rule.of[0]!r}")
    usual = _subjects(rule, rules, tiles) if not rule.of and rule.when in ("finished", "extended") else None
    if usual and not _showing(usual.terrains, rules, marked):
        fix = f'for its 3×3 block write of = "{rule.at[0]}" in place of at'
        yield _never("at", f"it is about {usual}, and no tile with {rule.at[0]!r} has one: {fix}")


def _nowhere_to_go(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[str]:
    to = rule.to or Target()
    if to.having and not _showing(to.having, rules, tiles):
        yield _never("to", f"no tile has {' or '.join(map(repr, to.having))}")
    if rule.free and not any(other.capture for other in rules.rules):
        yield _never("free", "no rule takes a captive: write capture = true in one that has a home")
    named = {name for t in rules.terrains for name in (t.id, t.role) if {t.id, t.role} & {*to.on}}
    named |= {role.id for role in rules.roles if {role.id, *role.stands_on} & {*to.on}}
    figures = [figure.id for figure in rules.figures_put(rule)]
    if named and figures and not named & _claims_of(figures, rules):
        yield _never("to", f"no {listed(figures, 'or')} can stand on {listed([*to.on], 'or')}")


def _idle_roles(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[str]:
    staying = {role.id for role in rules.roles if not role.stages}
    if rule.when == "finished" and rule.of and staying.issuperset(rule.of):
        yield _never("of", f'the {rule.of[0]} has no stages to finish; it is "scored" at the end')
    only_roles = {role.id for role in rules.roles} - {marking.id for marking in rules.markings}
    if rule.when == "laid" and rule.of and only_roles.issuperset(rule.of):
        yield _never("of", 'a role is not laid: name its marking, or write when = "figure-placed"')


def _subjects(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Subjects | None:
    """None where any figure, or whatever the tile shows, may be concerned."""
    of_features = rule.when in ("extended", "finished", "scored")
    if not rule.of and of_features:
        claimed = [t for t in rules.terrains if t.role and (t.form != "field" or rule.when == "scored")]
        return Subjects(frozenset(terrain.id for terrain in claimed), frozenset(), frozenset())
    markings, roles = {marking.id for marking in rules.markings}, {role.id for role in rules.roles}
    is_at_marking = rule.when == "laid" or (rule.when in ON_THE_MAP and rule.who != "owner" and markings >= {*rule.at})
    names = {*rule.of} or (markings.intersection(rule.at) if is_at_marking else set())
    if not names:
        return None
    printed = rules.printed_as(markings & names)
    lying = {(marking, s.terrain) for tile in tiles for s in tile.segments for marking in s.markings}
    lying |= {(marking, "field") for tile in tiles for marking in tile.markings}
    terrains = {terrain.id for terrain in rules.terrains if {terrain.id, terrain.role} & names}
    terrains |= {terrain for marking, terrain in lying if marking in printed and terrain != "field"}
    buildings = {marking for marking, terrain in lying if marking in printed and terrain == "field"}
    return Subjects(frozenset(terrains), frozenset(buildings), frozenset(roles & names))


def _claims_of(names: Iterable[str], rules: RuleSet) -> set[str]:
    """What a figure can be that matches these kinds and roles."""
    named = {*names}
    kinds = [figure for figure in rules.figures if figure.id in named]
    claims = named - {ALL, *(figure.id for figure in kinds)} or {*rules.role_ids}
    if ALL in named or not kinds:
        return claims
    open_to = {t.role for t in rules.terrains for f in kinds if rules.goes_on(f, t.id)}
    return claims & (open_to | {role.id for role in rules.roles if {*kinds} & {*rules.figures_for(role)}})


def _nobody_there(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[str]:
    subjects = _subjects(rule, rules, tiles)
    if subjects is None:
        return
    figures = [name for name in rule.at if all(marking.id != name for marking in rules.markings)]
    claims, key = subjects.claims(rules), "of" if rule.of else "at"
    if not claims and (figures or rule.who in ("holders", "owner") or rule.when in ("scored", "figure-placed")):
        other = "name it under at for a road, city or field that has it" if rule.of else 'write who = "owner"'
        other = 'write when = "figure-placed", and name it under at' if rule.when == "laid" else other
        yield _never(key, f"no figure stands on {subjects}: give it a [role.ID] with stands_on, or {other}")
    elif figures and not claims & _claims_of(figures, rules):
        hint = "" if rule.of else ": name what it stands on under of"
        if (
            rule.of
            and "field" in subjects.terrains
            and any(role.id in _claims_of(figures, rules) for role in rules.roles)
        ):
            hint = ': a role holds no field, so find it there by a count, with where = "field" and figures'
        yield _never("at", f"it is about {subjects}, where no {listed(figures, 'or')} stands{hint}")
    elif rule.when == "laid" and not rule.late and rule.who == "holders" and not subjects.terrains:
        yield _never("when", "a building has no figure yet as it is laid: add late = true")
    elif rule.when == "scored" and rule.who in ("mover", "others", "next") and not claims & _scored_in_play(rules):
        yield _never("who", f'{subjects} is scored only at the end, when nobody moves: write who = "holders"')


def _scored_in_play(rules: RuleSet) -> set[str]:
    roles = {role.id for role in rules.roles if role.stages or any(f.recall for f in rules.figures_for(role))}
    if any(rule.score for rule in rules.rules):
        return set(rules.role_ids)
    return roles | {terrain.role for terrain in rules.terrains if terrain.form != "field"}


def _idle_counts(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[str]:
    needed: list[tuple[str, Things, int]] = [("only_if", each, each.least) for each in rule.only_if if each.least]
    needed += [("what", rule, 1)] * (not rule.plus)
    needed += [("who", rule.contest, 1)] if rule.who == "most" else []
    subjects = _subjects(rule, rules, tiles)
    on_features = subjects is not None and not (subjects.buildings or subjects.roles)
    for key, count, least in needed:
        is_cleared = rule.when == "end" or (
            rule.when in ("finished", "scored") and count.where == "feature" and on_features
        )
        if count.what == "figures" and rule.late and is_cleared:
            yield _never("late", "the figures that it counts have gone home by then: leave late out")
        elif count.having and rules.printed_as(count.without).issuperset(count.having):
            yield _never(key, "without rules out all that having asks for")
        elif count.what == "tiles" and 0 < len(count.cells) < least * count.for_every:
            yield _never(key, f"it needs {least * count.for_every} tiles, and where has {len(count.cells)} cells")


def _unfindable(rule: Rule, rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[str]:
    """Figures that it must count, stand at or send home."""
    subjects = _subjects(rule, rules, tiles)
    features = {*subjects.terrains, *[""] * bool(subjects.buildings or subjects.roles)} if subjects else None
    needed: list[tuple[str, Things]] = [("only_if", each) for each in rule.only_if if each.least]
    needed += [("figures", rule)] * (not rule.plus) + ([("who", rule.contest)] if rule.who == "most" else [])
    if rule.home and (rule.may or not (rule.pays or rule.differs_in("gain", "record", "take", "turn"))):
        needed.append(("home", rule.home.things))
    if figures := tuple(name for name in rule.at if all(marking.id != name for marking in rules.markings)):
        needed.append(("at", Things(what="figures", figures=figures)))
    for key, count in needed:
        if count.what == "figures" and (reason := why_never_found(count, rules, tiles, features)):
            yield _never(key, reason)


def rule_notes(rule: Rule, rules: RuleSet) -> Iterator[str]:
    """About a rule that can fire, but probably not where it was meant to."""
    taken = rules.printed_as(marking for role in rules.roles for marking in role.stands_on)
    if not rule.of and rule.when in ("extended", "finished", "scored"):
        for name in (name for name in rule.at if name in taken):
            about = f"The rule {rule.id} is about the features that cross a tile with {with_article(name)}"
            yield f'{about}. For the {name} itself, write of = "{name}" in place of at.'
