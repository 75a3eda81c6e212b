"""Why a scoring paid what it did, and which cells it counted."""

from collections import Counter
from collections.abc import Iterator

from sim.core.jit import bits
from sim.core.layout import NONE
from sim.core.state import STAY_NEVER, Scoring
from sim.game import sights
from sim.game.position import Position
from sim.game.sights import Cell
from sim.model import Count, Marking, RuleSet
from sim.words import counted, name_of, plural

REACHES = {"3x3": (0, 1), "ring": (2, 2), "5x5": (0, 2)}  # the least and most steps from the figure
ORDINALS = ("first", "second", "third", "fourth")


def explain(position: Position, scoring: Scoring) -> tuple[str, list[Cell]]:
    """Words such as "miller: 3 × 4 unfinished cities". `position` is the one just after the scoring."""
    if scoring.claim < position.tables.terrain_count:
        return _feature(position, scoring), sorted(sights.cells_of(position, scoring.segment))
    return _role(position, scoring)


def _feature(position: Position, scoring: Scoring) -> str:
    rules = position.book.rules
    terrain = rules.terrains[scoring.claim]
    is_field = terrain.form == "field"
    finished = bool(scoring.finished)
    markings = _markings_on(position, scoring.segment)
    rates = {m: rate for m in markings if (rate := m.rate if finished else m.end_rate) is not None}
    setter = max(rates, key=rates.__getitem__, default=None)
    rate = rates[setter] if setter else terrain.points if finished else terrain.end_points
    thing = f"finished {_terrain(rules, terrain.counts)}" if is_field else "tile"
    words = name_of(terrain) if finished or is_field else f"unfinished {name_of(terrain)}"
    words += f" with {counted(markings[setter], name_of(setter))}" if setter else ""
    words += f": {_signed(rate)} × {counted(scoring.count, thing)}"
    paying = [counted(n, name_of(m)) for m, n in markings.items() if (m.points if finished else m.end_points)]
    if rest := scoring.points - rate * scoring.count:
        words += f" {'+' if rest > 0 else '−'} {abs(rest)} for {' and '.join(paying)}"
    return words


def _markings_on(position: Position, root: int) -> Counter[Marking]:
    rules, state = position.book.rules, position.state
    found: Counter[str] = Counter()
    for segment in sights.segments_of(position, root):
        tile = state.tiles[state.links[segment].tile]
        found.update(rules.tiles[tile.kind].segments[segment - tile.first].markings)
    return Counter({marking: found[marking.id] for marking in rules.markings if found[marking.id]})


def _role(position: Position, scoring: Scoring) -> tuple[str, list[Cell]]:
    rules = position.book.rules
    role = rules.roles[scoring.claim - position.tables.terrain_count]
    counts = _counts_paid(position, scoring)
    if not counts:
        return f"{name_of(role)}: nothing, since it was not completed", [position.cell_of_tile(scoring.tile)]
    rates = [count.points for count in counts]
    rates += [count.unfinished_points for count in counts if count.unfinished_points is not None]
    things = _things(rules, counts, scoring.count)
    if even := [rate for rate in rates if rate * scoring.count == scoring.points]:
        sum_ = f"{_signed(even[0])} × {things}"
    else:
        sum_ = f"{things}, at {' or '.join(map(_signed, dict.fromkeys(rates)))} each"
    cells = {cell for count in counts for cell in _region(position, scoring, count)}
    return f"{name_of(role)}{_occasion(position, scoring, len(role.stages), len(counts))}: {sum_}", sorted(cells)


def _occasion(position: Position, scoring: Scoring, stages: int, paid: int) -> str:
    if scoring.stage == NONE:
        return " at the end" if position.over else ", taken home"
    if paid > 1:
        return f", {paid} scorings at once"
    return f", {ORDINALS[scoring.stage]} scoring" if 1 < stages <= len(ORDINALS) else ""


def _counts_paid(position: Position, scoring: Scoring) -> list[Count]:
    """All the stages that were complete are paid as one scoring. A figure that is still there waits for the next."""
    state = position.state
    role = position.book.rules.roles[scoring.claim - position.tables.terrain_count]
    if scoring.stage == NONE:
        return [role.end] if role.end else []
    seat = next(bits(scoring.seats))
    posts = (state.posts[index] for index in range(state.count.posts))
    waiting = [
        post.stage for post in posts if (post.tile, post.seat, post.claim) == (scoring.tile, seat, scoring.claim)
    ]
    sent_home = state.limits[seat].stay == STAY_NEVER
    stop = max(waiting) if waiting else scoring.stage + 1 if sent_home else len(role.stages)
    return list(role.stages[scoring.stage : stop])


def _things(rules: RuleSet, counts: list[Count], number: int) -> str:
    markings = {marking.id: name_of(marking) for marking in rules.markings}
    nouns: list[str] = []
    for count in counts:
        if count.what == "markings":
            nouns += [markings[marking] for marking in count.markings]
        else:
            nouns.append("tile" if count.what == "tiles" else f"{count.what} {_terrain(rules, count.terrain)}")
    *others, last = dict.fromkeys(noun if number == 1 else plural(noun) for noun in nouns)
    return f"{number} {', '.join(others)} or {last}" if others else f"{number} {last}"


def _region(position: Position, scoring: Scoring, count: Count) -> Iterator[Cell]:
    state, role = position.state, scoring.claim - position.tables.terrain_count
    tile = state.tiles[scoring.tile]
    yield tile.x, tile.y
    if count.where in REACHES:
        least, most = REACHES[count.where]
        block = ((dx, dy) for dx in range(-most, most + 1) for dy in range(-most, most + 1))
        cells = ((tile.x + dx, tile.y + dy) for dx, dy in block if max(abs(dx), abs(dy)) >= least)
        yield from (cell for cell in cells if position.tile_at(*cell) is not None)
        return
    kind = position.tables.kinds[tile.kind]
    segments = bits(kind.role_roads[role]) if count.where == "roads" else iter({kind.role_field[role]} - {NONE})
    for segment in segments:
        yield from sights.cells_of(position, state.root[tile.first + segment])


def _terrain(rules: RuleSet, terrain: str) -> str:
    return next(name_of(each) for each in rules.terrains if each.id == terrain)


def _signed(number: int) -> str:
    return str(number).replace("-", "−")
