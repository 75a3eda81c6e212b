"""A rule set with its compiled tables, and the names that moves and records give to tiles, spots and figures."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from sim.core.jit import bits
from sim.core.moves import ROLE_SPOT, SEGMENT_SPOT
from sim.errors import InputError, unknown
from sim.game.move import IllegalMove
from sim.limits import MAX_PLAYERS, MIN_PLAYERS
from sim.model import Named, RuleSet, Segment, Tile
from sim.sets import BUILT_IN, load_rules
from sim.sets.sources import set_names
from sim.sets.values import spelt_as
from sim.tables import claim_names, claim_sources, compile_rules

SIDES = ("N", "E", "S", "W")
HALVES = ("NNW", "NNE", "ENE", "ESE", "SSE", "SSW", "WSW", "WNW")
MEEPLE = "meeple"


class Rulebook:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.tables = compile_rules(rules)
        self.tiles = [tile.id for tile in rules.tiles]
        self.piles = [tile.rank for tile in rules.tiles]
        self.claims, self.sources = claim_names(rules), claim_sources(rules)
        self.meeple = index_of("figure", MEEPLE, rules.figures)
        self.spot_names = cache(self._spot_names)
        self._segments_by_name = cache(self._find_segment_names)

    def __reduce__(self) -> tuple[Any, ...]:
        return rulebook_of, (self.rules,)

    def check_players(self, players: int) -> None:
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise InputError(f"a game has from {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
        if self.rules.team and players % 2:
            raise InputError(f"two teams need an even number of players, not {players}")

    def kinds_named(self, name: str) -> list[int]:
        """The kinds of tile that a name may mean: its own first, and where no rule reads markings, all of its shape."""
        found = spelt_as(name.strip(), self._kinds)
        if found is None:
            raise IllegalMove(unknown("tile", name[:60], self._kinds))
        return self._kinds[found]

    @cached_property
    def _kinds(self) -> dict[str, list[int]]:
        families, tiles = defaultdict(list), self.rules.tiles
        for kind, name in enumerate(self.tiles):
            families[name.partition("-")[0]].append(kind)
        shapes = {name: kinds for name, kinds in families.items() if len({_look(tiles[k], ()) for k in kinds}) == 1}
        read = self.rules.read_markings
        if any(len({_look(tiles[kind], read) for kind in kinds}) > 1 for kinds in shapes.values()):
            shapes = {}
        alike = {kind: kinds for kinds in shapes.values() for kind in kinds}
        own = {name: list(dict.fromkeys([kind, *alike.get(kind, ())])) for kind, name in enumerate(self.tiles)}
        return own | {name: kinds for name, kinds in shapes.items() if name not in own}

    def _spot_names(self, kind: int, rot: int) -> dict[int, str]:
        """What we call each segment and role of a tile as it lies."""
        names: dict[int, str] = {}
        for name, segment in self._segments_by_name(kind, rot).items():
            names.setdefault(SEGMENT_SPOT + segment, name)
        places = self._places(kind)
        for role in bits(self.tables.kinds[kind].all_roles):
            by_place = role in places and self._role_on(kind, places[role], self.tables.roles[role].figures) == role
            names[ROLE_SPOT + role] = places[role] if by_place else self.rules.roles[role].id
        return names

    def _find_segment_names(self, kind: int, rot: int) -> dict[str, int]:
        """Every name that means one segment, the usual ones first."""
        usual: dict[str, int] = {}
        others = defaultdict(set)
        for index, segment in enumerate(self.rules.tiles[kind].segments):
            terrain = segment.terrain
            sides = sorted((side + rot) % 4 for side in segment.sides)
            halves = sorted((half + 2 * rot) % 8 for half in segment.halves)
            inner = sum(name.startswith(f"{terrain}:inner") for name in usual)
            places = [SIDES[side] for side in sides] + [HALVES[half] for half in halves]
            usual |= {f"{terrain}:{place}": index for place in places or [f"inner{inner + 1 if inner else ''}"]}
            for half in halves:
                others[f"{terrain}:{SIDES[half // 2]}"].add(index)
            if any(row.id == terrain and row.form == "area" for row in self.rules.terrains):
                for half in (half for half in range(8) if half // 2 in sides):
                    others[f"{terrain}:{HALVES[half]}"].add(index)
        return usual | {name: found.pop() for name, found in others.items() if len(found) == 1}

    def _places(self, kind: int) -> dict[int, str]:
        """The roles on a tile that are named by the marking that they stand on."""
        row, rules = self.tables.kinds[kind], self.rules
        roles = (
            role for role in bits(row.all_roles) if rules.roles[role].spot == "place" and row.role_place[role] >= 0
        )
        return {role: rules.markings[row.role_place[role]].id for role in roles}

    def _other_place_names(self, kind: int) -> dict[str, str]:
        """Such a spot may also be named by what is printed there, or by any marking that its role stands on."""
        buildings, rules = self.tables.kinds[kind].role_building, self.rules
        return {
            name: place
            for role, place in self._places(kind).items()
            for name in (rules.markings[buildings[role]].id, *rules.roles[role].stands_on)
        }

    def _role_on(self, kind: int, place: str, figures: int) -> int | None:
        roles = [role for role, name in self._places(kind).items() if name == place]
        return next((role for role in roles if self.tables.roles[role].figures & figures), roles[0] if roles else None)

    def usual_figure(self, spot: int, name: str) -> int:
        """The figure that is meant where a move names none: a meeple, or the own figure of a role that it names."""
        if spot < ROLE_SPOT or name != self.rules.roles[spot - ROLE_SPOT].id:
            return self.meeple
        figures = self.tables.roles[spot - ROLE_SPOT].figures
        return self.meeple if figures >> self.meeple & 1 else next(bits(figures))

    def find_spot(self, kind: int, rot: int, name: str, figure_name: str | None) -> tuple[int, int]:
        """The spot and the kind of figure that a move means."""
        figure = self.meeple if figure_name is None else index_of("figure", figure_name, self.rules.figures)
        segments = self._segments_by_name(kind, rot)
        if name in segments:
            return SEGMENT_SPOT + segments[name], figure
        roles = {self.rules.roles[role].id: role for role in bits(self.tables.kinds[kind].all_roles)}
        tidy = ":".join(part.strip() for part in name.split(":"))
        found = spelt_as(tidy, {*segments, *roles, *self._places(kind).values()})
        found = found or self._other_place_names(kind).get(tidy.lower())
        if found is None:
            offered = ", ".join(dict.fromkeys(self.spot_names(kind, rot).values()))
            raise IllegalMove(f"the tile has no such spot as {name[:60]!r}; lying so, it has {offered}")
        if found in segments:
            return SEGMENT_SPOT + segments[found], figure
        role = self._role_on(kind, found, 1 << figure)
        if role is None or (found in roles and not self.tables.roles[role].figures >> figure & 1):
            role = roles[found]
        return ROLE_SPOT + role, self.usual_figure(ROLE_SPOT + role, found) if figure_name is None else figure


def _look(tile: Tile, markings: Collection[str]) -> object:
    """A tile as it is for rules that read only these markings."""

    def plain(segment: Segment) -> Segment:
        return segment.model_copy(update={"markings": tuple(m for m in segment.markings if m in markings)})

    return frozenset(map(plain, tile.segments)), tuple(m for m in tile.markings if m in markings), tile.rank


def index_of(what: str, name: str, parts: Sequence[Named]) -> int:
    ids = [part.id for part in parts]
    found = spelt_as(name, ids)
    if found is None:
        raise IllegalMove(unknown(what, name[:60], ids))
    return ids.index(found)


@lru_cache(maxsize=16)
def rulebook_of(rules: RuleSet) -> Rulebook:
    return Rulebook(rules)


def open_rulebook(
    sets: Sequence[str], team: bool, settings: Mapping[str, object], folder: Path | None = None
) -> Rulebook:
    """Built-in sets are read once; files are read each time, since they may have been edited."""
    names = set_names(sets)
    if all(name in BUILT_IN for name in names):
        return _built_in(names, team, json.dumps(dict(settings), default=str))
    return rulebook_of(load_rules(names, team=team, settings=settings, folder=folder))


@lru_cache(maxsize=16)
def _built_in(names: tuple[str, ...], team: bool, settings: str) -> Rulebook:
    return rulebook_of(load_rules(names, team=team, settings=json.loads(settings)))
