"""Whether a count of figures could ever find one, with the tiles and figures in play."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from sim.english import listed
from sim.model import Figure, RuleSet, Tile
from sim.model_parts import ALL, Things


class Stand(NamedTuple):
    """One way in which a kind of figure can stand on the map."""

    figure: Figure
    claim: str
    in_role: bool
    terrain: str  # that it may be on; for a role the field, or nothing
    markings: frozenset[str]  # that its feature may carry, or its building be
    waits: bool


def _stands(rules: RuleSet, tiles: Sequence[Tile]) -> Iterator[Stand]:
    lying = {(marking, s.terrain) for tile in tiles for s in tile.segments for marking in s.markings}
    for terrain in (terrain for terrain in rules.terrains if terrain.role):
        carried = frozenset(marking for marking, on in lying if on == terrain.id)
        for figure in rules.figures:
            if rules.goes_on(figure, terrain.id):
                yield Stand(figure, terrain.role, False, terrain.id, carried, terrain.form != "field")
    for role in rules.roles:
        buildings = rules.printed_as(role.stands_on)
        in_field = not buildings or any((building, "field") in lying for building in buildings)
        for figure in rules.figures_for(role):
            yield Stand(figure, role.id, True, "field" * in_field, buildings, bool(role.stages))


def _is_named(stand: Stand, names: Collection[str], rules: RuleSet) -> bool:
    kinds = {ALL, *(figure.id for figure in rules.figures)}.intersection(names)
    claims = set(names) - kinds - {piece.id for piece in rules.pieces}
    usual = not stand.figure.is_helper or (stand.in_role and stand.claim in claims)
    return (bool(kinds & {ALL, stand.figure.id}) if kinds else usual) and (not claims or stand.claim in claims)


def why_never_found(count: Things, rules: RuleSet, tiles: Sequence[Tile], features: Collection[str] | None) -> str:
    """Nothing if it can find one. `features` are the terrains that `where = "feature"` may mean; "" is a building."""
    forms, who = (
        {terrain.id: terrain.form for terrain in rules.terrains},
        listed([*count.figures] or ["follower"], "or"),
    )
    terrains, markings = forms.keys() & count.required, rules.printed_as({*count.required} - forms.keys())
    without = rules.printed_as(count.without)

    def on_feature(stand: Stand) -> bool:
        return features is None or stand.terrain in features or (stand.in_role and "" in features)

    def is_ruled_out(stand: Stand) -> bool:
        if stand.in_role and stand.markings:
            return stand.markings <= without
        return stand.terrain in without

    tests: list[tuple[bool, Callable[[Stand], bool], str]] = [
        (
            True,
            lambda s: _is_named(s, count.figures, rules),
            f"no figure can be {listed([*count.figures], 'and')} at once",
        ),
        (count.where == "field", lambda s: s.terrain == "field", f"no {who} stands in a field"),
        (
            count.where in ("roads", "network"),
            lambda s: s.in_role or forms[s.terrain] == "line",
            f"no {who} stands on a road",
        ),
        (count.where == "feature", on_feature, f"no {who} stands on the feature that it is about"),
        (count.waiting, lambda s: s.waits, f"no {who} is ever waiting, since none is scored before the end"),
        (bool(terrains), lambda s: s.terrain in terrains, f"no {who} stands on the terrain that it should have"),
        (bool(markings), lambda s: bool(s.markings & markings), f"no {who} stands on the marking that it should have"),
        (True, lambda s: not is_ruled_out(s), f"without rules out wherever a {who} stands"),
    ]
    stands = list(_stands(rules, tiles))
    for applies, passes, reason in tests:
        if applies and not (stands := list(filter(passes, stands))):
            return reason
    return ""
