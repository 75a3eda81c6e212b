"""What the study looks at in a rule set: which tiles and roles set the bands, and which are judged against them."""

from collections import Counter, defaultdict
from functools import cache

from sim.model import Role, RuleSet, Terrain, Tile
from sim.sets import load_rules
from sim.sets.tile_checks import markings_on


def base_set(rules: RuleSet) -> str:
    """The base game, or the set with the most tiles where a copy or an import takes its place."""
    copies: Counter[str] = Counter()
    for tile in rules.tiles:
        copies[tile.set] += tile.copies
    return "base" if copies["base"] else max(copies, key=copies.__getitem__)


def in_deck(rules: RuleSet, tile: Tile) -> int:
    """The copies that are drawn."""
    return max(0, tile.copies - (tile.id == rules.start) - rules.set_aside.count(tile.id))


def shuffled_tiles(rules: RuleSet) -> list[Tile]:
    """The tiles whose drawer is a matter of chance."""
    drawn = [tile for tile in rules.tiles if in_deck(rules, tile) and not tile.last]
    kinds = Counter(tile.rank for tile in drawn)
    return [tile for tile in drawn if kinds[tile.rank] > 1]


def judged_tiles(rules: RuleSet) -> list[Tile]:
    base = base_set(rules)
    return [tile for tile in shuffled_tiles(rules) if tile.set != base]


def tile_groups(rules: RuleSet) -> dict[str, list[Tile]]:
    groups = defaultdict(list)
    for tile in judged_tiles(rules):
        groups[tile.group or tile.set].append(tile)
    return dict(groups)


def playable_roles(rules: RuleSet) -> list[str]:
    """The roles that have a figure, and somewhere to put it."""
    tiles = [tile for tile in rules.tiles if in_deck(rules, tile)]
    terrains = {segment.terrain for tile in tiles for segment in tile.segments}
    markings = {marking for tile in tiles for marking in markings_on(tile)}
    return [
        *(terrain.role for terrain in rules.terrains if terrain.role and terrain.id in terrains),
        *(
            role.id
            for role in rules.roles
            if (any(figure.count for figure in rules.figures_for(role)) or not has_own_figure(rules, role.id))
            and (not role.stands_on or markings & rules.printed_as(role.stands_on))
        ),
    ]


def definition(rules: RuleSet, role: str) -> Role | Terrain:
    return next((t for t in rules.terrains if t.role == role), None) or next(r for r in rules.roles if r.id == role)


@cache
def _base_rules() -> RuleSet:
    return load_rules(["base"])


def base_roles(rules: RuleSet) -> list[str]:
    return [role for role in playable_roles(rules) if role in _base_rules().role_ids]


def reference_roles(rules: RuleSet) -> list[str]:
    """The base game's roles. One whose rules were changed is judged instead, while two others are left."""

    def plain(source: RuleSet, role: str) -> object:
        return definition(source, role).model_dump(exclude={"name", "set", "colour"})

    unchanged = [role for role in base_roles(rules) if plain(rules, role) == plain(_base_rules(), role)]
    return unchanged if len(unchanged) > 1 else base_roles(rules)


def judged_roles(rules: RuleSet) -> list[str]:
    reference = reference_roles(rules)
    return [role for role in playable_roles(rules) if role not in reference]


def has_own_figure(rules: RuleSet, role: str) -> bool:
    found = definition(rules, role)
    return isinstance(found, Role) and not any(f.meeple for f in rules.figures if f.id == found.figure)


def markings_read(rules: RuleSet, role: str) -> set[str]:
    """Those that a role stands on or counts."""
    found = definition(rules, role)
    if not isinstance(found, Role):
        return set()
    counted = (mark for count in found.counts for term in (count, *count.plus) for mark in term.markings)
    return set(rules.printed_as([*found.stands_on, *counted]))


def rival_roles(rules: RuleSet) -> list[list[str]]:
    """Roles that one figure can take in one place, so that taking one is a choice against the others."""
    places, playable = defaultdict(list), playable_roles(rules)
    for role in rules.roles:
        if role.id in playable:
            figure = role.figure if has_own_figure(rules, role.id) else ""
            places[figure, frozenset(role.stands_on)].append(role.id)
    return [roles for roles in places.values() if len(roles) > 1]


def staying_roles(rules: RuleSet) -> list[str]:
    playable = playable_roles(rules)
    return [role.id for role in rules.roles if len(role.stages) > 1 and role.id in playable]


def base_sources(rules: RuleSet) -> list[str]:
    return [source for source in _base_rules().sources if source in rules.sources]


def special_figures(rules: RuleSet) -> list[str]:
    """This and the next three give subjects, as `figure:pig`."""
    return [f"figure:{figure.id}" for figure in rules.figures if figure.has_mechanisms and figure.count]


def paying(rules: RuleSet) -> list[str]:
    of_rules = [f"rule:{rule.id}" for rule in rules.rules if rule.enabled and rule.pays]
    return of_rules + [f"token:{token.id}" for token in rules.tokens if token.enabled and token.pays]


def all_mechanisms(rules: RuleSet) -> list[str]:
    return list(
        dict.fromkeys([*special_figures(rules), *paying(rules), *(f"rule:{r.id}" for r in rules.rules if r.enabled)])
    )


def judged_mechanisms(rules: RuleSet) -> list[str]:
    """A rule that pays nothing, and only hands out tokens or makes a special figure work, is judged through those."""
    figures = {subject.removeprefix("figure:") for subject in special_figures(rules)}
    serving = (r for r in rules.rules if not r.pays and (not (r.home or r.turn) or figures.intersection(r.at)))
    through_others = {f"rule:{rule.id}" for rule in serving}
    return [subject for subject in all_mechanisms(rules) if subject not in through_others]
