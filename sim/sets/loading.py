"""Joins the sets that the user names into one checked rule set."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sim.errors import InputError
from sim.model import RuleSet
from sim.sets.checks import Fault, faults
from sim.sets.deck import Deck, make_deck
from sim.sets.entries import ignores_terrain
from sim.sets.library import BUILT_IN
from sim.sets.occasions import rule_notes, unplayable
from sim.sets.parts import Parts
from sim.sets.problems import Problems
from sim.sets.rule_checks import can_be_had, rule_faults
from sim.sets.settings import change
from sim.sets.source import KINDS, Entry, Source
from sim.sets.sources import read_sources, set_names
from sim.sets.tile_checks import markings_on
from sim.sets.writing import toml_value


def load_rules(
    sets: Sequence[str],
    *,
    team: bool = False,
    settings: Mapping[str, object] | None = None,
    folder: Path | None = None,
) -> RuleSet:
    """The rules of a game with these sets: built-in names, or paths relative to `folder`."""
    rules = _load(set_names(sets), team, folder or Path()).rules
    return change(rules, settings, folder) if settings else rules


def load_box(sets: Sequence[str], *, team: bool = False, settings: Mapping[str, object] | None = None) -> RuleSet:
    """The sets as they lie in their boxes, to be looked at and not played.

    River tiles are there even without a river, and nothing is said or made up about what a game would lack.
    """
    rules, sources, parts, deck = _load(set_names(sets), team, Path())
    rules = change(rules, settings) if settings else rules
    whole = _assemble(rules.sets, parts, replace(deck, tiles=[*rules.tiles, *deck.left_out]), with_team=False)
    return rules.model_copy(
        update={
            "tiles": whole.tiles,
            "terrains": whole.terrains,
            "markings": whole.markings,
            "start": "" if deck.start_is_ours else rules.start,
            "notes": tuple(note for source in sources for note in source.notes),
        }
    )


class _Loaded(NamedTuple):
    rules: RuleSet
    sources: list[Source]
    parts: Parts
    deck: Deck


def _load(names: tuple[str, ...], team: bool, folder: Path) -> _Loaded:
    problems = Problems()
    sources = read_sources(names, folder, problems)
    own = [source for source in sources if not source.built_in]
    with_team = team or any(source.is_for_teams for source in own)
    parts = Parts(sources, with_team, problems)
    deck = make_deck(sources, parts.painter(), problems)
    rules = _assemble(names, parts, deck, with_team)
    _check(rules, sources, deck, problems)
    notes = [*(note for source in sources for note in source.notes), *deck.notes, *_notes(rules, own, team)]
    for_anyone = tuple(action for action in rules.actions if not action.teams_only)
    without_team = {"team": None, "tasks": (), "disabled_tasks": (), "actions": for_anyone}
    pictures = tuple(pair for source in sources for pair in source.pictures.items())
    stated = {"notes": tuple(notes), "pictures": pictures, "players": _players(sources), "titles": _titles(names, own)}
    return _Loaded(rules.model_copy(update=stated | ({} if team else without_team)), sources, parts, deck)


def _titles(names: Sequence[str], own: Sequence[Source]) -> tuple[tuple[str, str], ...]:
    """Files that share a name are told apart by their ids."""
    files = zip((name for name in names if name not in BUILT_IN), own, strict=True)
    named = {file: source for file, source in files if source.name and file.lower().endswith(".toml")}
    alike = Counter(source.name for source in named.values())
    return tuple(
        (key, source.name if alike[source.name] == 1 else f"{source.name} ({source.id})")
        for file, source in named.items()
        for key in (source.id, file)
    )


def _players(sources: Sequence[Source]) -> tuple[int, ...]:
    """The numbers of players that suit every set that states any."""
    stating = [source for source in sources if source.players]
    common = tuple(n for source in stating[:1] for n in source.players if all(n in s.players for s in stating))
    if stating and not common:
        told = "; ".join(f"{source.id} is for {', '.join(map(str, source.players))}" for source in stating)
        raise InputError(f"no number of players suits all the sets ({told}): change `players` in one of their files")
    return common


def _assemble(names: tuple[str, ...], parts: Parts, deck: Deck, with_team: bool) -> RuleSet:
    roles, tasks = tuple(parts.made["role"].values()), tuple(parts.made["task"].values())
    terrains = {segment.terrain for tile in deck.tiles for segment in tile.segments}
    terrains.update(marking.on for marking in parts.made["marking"].values())
    rules = RuleSet(
        sets=names,
        terrains=parts.in_play("terrain", terrains),
        markings=parts.in_play("marking", {marking for tile in deck.tiles for marking in markings_on(tile)}),
        tiles=tuple(deck.tiles),
        start=deck.start,
        start_is_ordinary=deck.start_is_ordinary,
        set_aside=deck.set_aside,
        figures=tuple(map(parts.with_rules_in_play, parts.made["figure"].values())),
        roles=roles,
        tasks=tasks,
        disabled_tasks=tuple(parts.disabled_tasks),
        actions=tuple(parts.made["action"].values()),
        team=parts.team if with_team else None,
        rules=tuple(parts.made["rule"].values()),
        tokens=tuple(parts.made["token"].values()),
        pieces=tuple(parts.made["piece"].values()),
        bags=tuple(parts.made["bag"].values()),
        hand=parts.hand,
    )
    others = {*(part.id for part in (*rules.figures, *rules.pieces)), *rules.role_ids} - {
        n for role in roles for n in role.stands_on
    }
    others -= {name for count in rules.all_counts() for name in count.markings}
    named = {name for marking in rules.markings for name in (marking.id, marking.counts_as)}
    return rules.model_copy(update={"markings": parts.in_play("marking", named | rules.names_used() - others)})


def _check(rules: RuleSet, sources: list[Source], deck: Deck, problems: Problems) -> None:
    """Report each fault at the place in its file, leaving out those that follow from a mistake already reported."""
    entries = {(e.kind, e.id): e for source in sources for e in [*source.entries, *filter(None, [source.team])]}
    broken = {kind for (kind, _), entry in entries.items() if entry.broken}
    all_tiles_made = deck.complete and not (problems.found and not any(s.of("tile") for s in sources if not s.built_in))
    own = {source.id for source in sources if not source.built_in}
    idle = [*(_roles_without_place(rules, own, deck) if all_tiles_made else ())]
    idle += () if "role" in broken else _figures_without_place(rules)
    idle += _rules_without_occasion(rules, own, deck) if all_tiles_made and "rule" not in broken else ()
    borrowed = {subject for subject, entry in entries.items() if entry.borrowed}
    for fault in [*faults(rules), *(fault for fault in idle if (fault.kind, fault.id) not in borrowed)]:
        entry = entries.get((fault.kind, fault.id))
        follows = (fault.kind == "deck" and not all_tiles_made) or (fault.kind == "team" and "task" in broken)
        if not follows and not (entry and entry.broken):
            problems.add(*(_located(fault, entry) if entry else (fault.subject, fault.message)))
    problems.report()


def _located(fault: Fault, entry: Entry) -> tuple[str, str]:
    """At the line of the key that the fault starts with, or else at that of its table."""
    key, _, message = fault.message.partition(": ")
    if entry.locate and fault.kind in ("rule", "token", "figure", "marking", "role", "piece", "bag"):
        if key in KINDS[fault.kind].model_fields:
            return entry.locate(key), message
        if fault.kind == "role" and key.startswith("stage "):
            return entry.locate("stages", int(key.removeprefix("stage ")) - 1), message
    return entry.where, fault.message


def _roles_without_place(rules: RuleSet, own: set[str], deck: Deck) -> Iterator[Fault]:
    """Only files are held to this, since a study may well take a marking off every tile."""
    printed = {marking for tile in (*deck.tiles, *deck.left_out) for marking in markings_on(tile)}
    known = {marking.id for marking in rules.markings}
    for role in rules.roles:
        places = set(role.stands_on)
        if role.set in own and places and places <= known and rules.printed_as(places).isdisjoint(printed):
            names = " or ".join(map(repr, role.stands_on))
            yield Fault("role", role.id, f"it stands on {names}, which is on no tile: add it to a tile's markings")


def _rules_without_occasion(rules: RuleSet, own: set[str], deck: Deck) -> Iterator[Fault]:
    for rule in (rule for rule in rules.rules if rule.set in own and not any(rule_faults(rule, rules))):
        yield from (Fault("rule", rule.id, fault) for fault in unplayable(rule, rules, (*deck.tiles, *deck.left_out)))
    for token in rules.tokens:
        if token.set in own and not can_be_had(token.id, rules):
            yield Fault("token", token.id, f'nobody can get it: write gain or record = "{token.id}" in a [rule.ID]')
    for piece in rules.pieces:
        if piece.set in own and all(piece.id not in rule.put for rule in rules.rules):
            yield Fault("piece", piece.id, f'it never comes onto the map: write put = "{piece.id}" in a [rule.ID]')
    for role in rules.roles:
        named = (name for rule in rules.rules if rule.put and rule.to for name in rule.to.on)
        if role.set in own and role.by_rule and {role.id, *role.stands_on}.isdisjoint(named):
            yield Fault(
                "role", role.id, f'by_rule: no rule puts a figure there: write to = {{ on = "{role.id}" }} in one'
            )


def _figures_without_place(rules: RuleSet) -> Iterator[Fault]:
    for figure in rules.figures:
        is_put = any(figure.id in rule.put for rule in rules.rules)
        if not (figure.meeple or figure.terrains or figure.roles or is_put) and all(
            figure.id not in (role.figure, *role.other_figures) for role in rules.roles
        ):
            yield Fault(
                "figure",
                figure.id,
                "it can go nowhere: write meeple = true, give it terrains, or name it in a role or under a rule's put",
            )


def _notes(rules: RuleSet, own: list[Source], team: bool) -> Iterator[str]:
    printed = {marking for tile in rules.tiles for marking in markings_on(tile)}
    ids = {source.id for source in own}
    for role in rules.roles:
        counted = sorted({marking for count in role.counts for marking in count.markings})
        if counted and printed.isdisjoint(rules.printed_as(counted)):
            yield f"The role {role.id} counts {', '.join(counted)}, and no tile in play has any."
        for count in filter(ignores_terrain, role.counts):
            fix = f'write having = ["{count.terrain}"] to count only on tiles that have one'
            yield f"The role {role.id} counts {count.what} whatever their terrain: {fix}."
    yield from (note for rule in rules.rules if rule.set in ids for note in rule_notes(rule, rules))
    for figure in rules.figures:
        if figure.terrains == ("field",) and not figure.roles and figure.add_rate:
            yield f"A field is never finished, so the {figure.id} changes its pay only by end_add_rate."
    in_fields = {m for tile in rules.tiles for s in tile.segments if s.terrain == "field" for m in s.markings}
    elsewhere = {m for tile in rules.tiles for s in tile.segments if s.terrain != "field" for m in s.markings}
    for marking in rules.markings:
        if marking.id in in_fields - elsewhere and marking.differs_in("points", "rate", "add_rate"):
            yield f"A field is never finished, so the {marking.id} in it pays only by end_points and end_rate."
    yield from _feuds_with_itself(rules)
    borrowed = {m.id: m.set for m in rules.markings if m.set not in (*rules.sets, *ids, "base") and m.id in printed}
    if idle := [name for name in borrowed if name not in rules.read_markings]:
        yield f"No rule in play reads {', '.join(idle)}: the set {borrowed[idle[0]]!r} has rules for them."
    on_own_tiles = {marking for tile in rules.tiles if tile.set in ids for marking in markings_on(tile)}
    if any(borrowed.get(name) == "inns-and-cathedrals" for name in on_own_tiles):
        yield "Inns and cathedrals score as in the set 'inns-and-cathedrals', whose big meeple is not in play."
    for action in () if team else rules.actions:
        if action.set in ids and action.teams_only:
            yield f"The action {action.id} is sold only to teams. To sell it in this game, write teams_only = false."
    for task in rules.tasks if team and rules.team else ():
        if rules.team and task.set in ids and task.points not in rules.team.hand:
            yield f"The task {task.id} is never dealt: no place in team.hand is worth {task.points}."


def _feuds_with_itself(rules: RuleSet) -> Iterator[str]:
    markings = {marking.id: marking for marking in rules.markings}
    for own in (marking for marking in rules.markings if marking.counts_as and marking.id not in marking.never_joins):
        kind = markings[own.counts_as]
        if kind.id in own.never_joins or own.id in kind.never_joins:
            keys = kind.model_dump(exclude={"id", "name", "set", "picture", "never_joins"}, exclude_defaults=True)
            same = ", ".join(f"{key} = {toml_value(getattr(kind, key))}" for key in keys if not own.differs_in(key))
            yield (
                f"The {own.id} counts as {kind.id} and never joins one, so it cannot join another {own.id} either. "
                f"To keep it only from a plain {kind.id}, leave counts_as out{same and f', write {same}'}, "
                f"and name it beside {kind.id} in any role or rule that is to count both."
            )
