"""What a rule set holds: the tiles that chance deals, the roles that can be taken, and what the base game has too."""

from collections import Counter, defaultdict
from functools import cache

from sim.model import Named, Role, RuleSet, Terrain, Tile
from sim.sets import load_rules, shortcuts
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


def added_tiles(rules: RuleSet) -> list[Tile]:
    base = base_set(rules)
    return [tile for tile in shuffled_tiles(rules) if tile.set != base]


def tile_groups(rules: RuleSet) -> dict[str, list[Tile]]:
    groups = defaultdict(list)
    for tile in added_tiles(rules):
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
            if role.counts
            and (any(figure.count for figure in rules.figures_for(role)) or not has_own_figure(rules, role.id))
            and (not role.stands_on or markings & rules.printed_as(role.stands_on))
        ),
    ]


def definition(rules: RuleSet, role: str) -> Role | Terrain:
    return next((t for t in rules.terrains if t.role == role), None) or next(r for r in rules.roles if r.id == role)


@cache
def rules_of(name: str) -> RuleSet:
    """A built-in set with the base game."""
    return load_rules(list(dict.fromkeys(["base", name])))


def base_rules() -> RuleSet:
    return rules_of("base")


def base_roles(rules: RuleSet) -> list[str]:
    return [role for role in playable_roles(rules) if role in base_rules().role_ids]


def is_as_printed(part: Named, printed: Named) -> bool:
    looks = {"name", "set", "colour", "picture"}
    return part.model_dump(exclude=looks) == printed.model_dump(exclude=looks)


def own_roles(rules: RuleSet) -> list[str]:
    """Those that are added to the base game, and its own where their rules were changed."""
    printed = [r for r in base_roles(rules) if is_as_printed(definition(rules, r), definition(base_rules(), r))]
    return [role for role in playable_roles(rules) if role not in printed]


def has_own_figure(rules: RuleSet, role: str) -> bool:
    found = definition(rules, role)
    return isinstance(found, Role) and shortcuts.has_own_figure(rules, found)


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
    return [source for source in base_rules().sources if source in rules.sources]


def length(rules: RuleSet) -> int:
    return sum(tile.copies for tile in rules.tiles) - len(rules.set_aside)
