"""Which roles have no meaning."""

from collections.abc import Iterator

from sim import limits
from sim.errors import unknown
from sim.model import Count, Role, RuleSet, Stage
from sim.sets.count_checks import count_faults, needs_what, unknown_names
from sim.sets.library import BUILT_IN, built_in
from sim.sets.tile_checks import markings_on


def role_faults(role: Role, rules: RuleSet) -> Iterator[str]:
    figures = [figure.id for figure in rules.figures]
    markings = [marking.id for marking in rules.markings]
    lines = [terrain.id for terrain in rules.terrains if terrain.form == "line"]
    if role.figure not in figures:
        yield f"figure: {unknown('figure', role.figure, figures)}"
    if not set(role.other_figures) <= set(figures):
        known = [*figures, *(entry.id for name in BUILT_IN for entry in built_in(name).of("figure"))]
        yield from (f"other_figures: {fault}" for fault in unknown_names("figure", role.other_figures, known))
    yield from (f"stands_on: {unknown('marking', name, markings)}" for name in role.stands_on if name not in markings)
    if role.roads not in lines:
        yield f"roads: {unknown('line', role.roads, lines)}"
    if not (role.counts or role.by_rule):
        yield "it never scores: give it stages, an end, or both"
    if len(role.stages) > limits.MAX_STAGES:
        yield f"it has {len(role.stages)} stages: the limit is {limits.MAX_STAGES}"
    if role.inner_pays_once and len(role.stages) < 2:
        yield "inner_pays_once needs a second stage to stay for"
    for number, count in enumerate(role.counts, 1):
        name = f"stage {number}" if number <= len(role.stages) else "end"
        yield from (f"{name}: {fault}" for fault in _count_faults(count, rules))
    if any(term.where == "field" for count in role.counts for term in (count, *count.plus)):
        yield from _field_faults(role, rules)
    if role.spot == "place":
        yield from _spot_faults(role, rules)


def _count_faults(count: Count, rules: RuleSet) -> Iterator[str]:
    yield from count_faults(count, rules)
    for term in count.plus:
        yield from (f"plus: {fault}" for fault in (*count_faults(term, rules), *needs_what(term)))
    if isinstance(count, Stage) and count.when == "full" and not count.cells:
        yield '"full" waits for the cells of where: write "3x3", "5x5", "ring", "plus", "diagonals", or rows'


def _field_faults(role: Role, rules: RuleSet) -> Iterator[str]:
    if not role.stands_on:
        yield "it counts in its field, but stands on any field: give it a building under stands_on"
    for marking in role.stands_on:
        for tile in (tile for tile in rules.tiles if marking in markings_on(tile)):
            if not any(marking in segment.markings for segment in tile.segments if segment.terrain == "field"):
                yield f"it counts in its field, but the {marking} of the tile {tile.id} lies in none"
                break


def _spot_faults(role: Role, rules: RuleSet) -> Iterator[str]:
    """A record names such a spot by its marking and its figure, which must be enough to tell the role."""
    if not role.stands_on:
        yield 'spot = "place" needs a marking under stands_on'
    meeples = {figure.id for figure in rules.figures if figure.meeple}
    for other in rules.roles[: rules.roles.index(role)]:
        same_figure = other.figure == role.figure or {other.figure, role.figure} <= meeples
        if other.spot == "place" and same_figure and set(other.stands_on) & set(role.stands_on):
            yield f'records could not tell it from the {other.id}: write spot = "role"'
