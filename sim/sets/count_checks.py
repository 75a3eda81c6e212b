"""Which counts have no meaning, wherever they stand."""

from collections.abc import Iterable, Iterator

from sim import limits
from sim.errors import unknown
from sim.model import Figure, Marking, Piece, RuleSet
from sim.model_parts import ALL, FEATURE_WHATS, ROLL, Condition, Count, Near, Term, Things
from sim.sets.values import out_of_range

LINES = ("lines", "row", "column")


def unknown_names(what: str, names: Iterable[str], known: Iterable[str]) -> Iterator[str]:
    choices = list(known)
    return (unknown(what, name, choices) for name in names if name not in choices)


def figure_names(rules: RuleSet) -> list[str]:
    return [
        *(figure.id for figure in rules.figures),
        *rules.role_ids,
        *(p.id for p in rules.pieces if p.is_beside),
        ALL,
    ]


def count_faults(count: Things, rules: RuleSet) -> Iterator[str]:
    markings = [marking.id for marking in rules.markings]
    pieces = [piece.id for piece in rules.pieces]
    forms = {terrain.id: terrain.form for terrain in rules.terrains}
    for keys, what, known in (
        (("markings", "origin"), "marking", markings),
        (("having", "without"), "terrain or marking", [*forms, *markings]),
        (("figures",), "figure or role", figure_names(rules)),
        (("pieces",), "piece", pieces),
    ):
        yield from (f"{key}: {fault}" for key in keys for fault in unknown_names(what, getattr(count, key), known))
    yield from out_of_range(count, ("for_every",), 1)
    yield from out_of_range(count, ("up_to",), 0)
    if isinstance(count.reach, int):
        yield from out_of_range(count, ("reach",), 0, limits.MAX_TILES)
    elif count.reach not in (ROLL, *pieces):
        yield f"reach: {unknown('word or piece', count.reach, [ROLL, *pieces])}"
    if count.exactly and not count.reach:
        yield "exactly: it needs a reach"
    yield from _where_faults(count)
    yield from _what_faults(count, rules)
    if isinstance(count, Term | Count):
        yield from out_of_range(count, ("points", "unfinished_points"), -limits.MAX_POINTS)
        if count.unfinished_points is not None and count.where != "roads":
            yield 'unfinished_points is the rate along an unfinished road, so it needs where = "roads"'
    if isinstance(count, Condition):
        yield from out_of_range(count, ("at_least", "at_most"), 0)
        if count.at_most is not None and count.least > count.at_most:
            yield "it never holds: at_least is above at_most"
    if count.terrain in markings:
        yield f'terrain: {count.terrain!r} is a marking: count it with markings = ["{count.terrain}"]'
    elif count.terrain and count.terrain not in forms:
        yield f"terrain: {unknown('terrain', count.terrain, forms)}"
    elif count.what in FEATURE_WHATS:
        form = forms.get(count.terrain or "city")
        if form == "field" and count.what != "features":
            yield "a field is never finished: count another terrain"
        elif count.where == "field" and form != "area":
            yield f"a field borders only areas such as cities, not a {count.terrain}"


def _where_faults(count: Things) -> Iterator[str]:
    rows = () if isinstance(count.where, str) else count.where
    size = max([len(rows), *map(len, rows)])
    if set("".join(rows)) - set("x."):
        yield 'a row of where is made of "x" for a cell that counts and "." for one that does not'
    elif not isinstance(count.where, str) and not count.cells:
        yield 'the rows of where have no cell: mark some with "x"'
    elif rows and (len({*map(len, rows)}) > 1 or len(rows) % 2 == 0 or len(rows[0]) % 2 == 0):
        yield 'where has the tile in its middle, so it needs an odd number of rows of one odd length: pad it with "."'
    elif size > limits.MAX_PATTERN:
        yield f"where has at most {limits.MAX_PATTERN} rows and columns"
    if count.across_gaps and count.where not in LINES:
        yield 'across_gaps needs where = "lines", "row" or "column"'
    if count.origin and not count.quadrant and count.where != "quadrant":
        yield 'origin is where quadrants meet, so it needs a quadrant, or where = "quadrant"'


def _what_faults(count: Things, rules: RuleSet) -> Iterator[str]:
    if count.token and count.what != "tokens":
        yield f'token: to give tokens write gain = "{count.token}" in a rule; to count them add what = "tokens"'
    elif count.what == "tokens" and not count.token:
        yield 'it counts tokens but names none: add token = "ID"'
    elif count.what == "tokens":
        yield from (f"token: {f}" for f in unknown_names("token", [count.token], (token.id for token in rules.tokens)))
    if count.what == "markings" and not count.markings:
        yield 'it counts markings but names none: add markings = ["..."]'
    if bool(count.pieces) != (count.what == "pieces"):
        yield "pieces: to count pieces, name them here and leave what out"
    if count.what == "fed" and count.where != "field":
        yield 'what: "fed" counts the cities that a field is paid for, so it needs where = "field"'
    if not count.where and count.what not in ("", "tokens"):
        yield f'it counts {count.what}, but needs where, as in where = "3x3", "feature" or "map"'
    if count.what != "figures" and count.differs_in("figures", "waiting") and count.what:
        yield 'figures and waiting have no effect without what = "figures"'
    if count.what in ("tiles", "markings", "pieces") and count.whose != "anyone":
        yield f"{count.what} belong to nobody: leave whose out"
    if count.what in FEATURE_WHATS and count.surrounded:
        yield "surrounded is for tiles, markings and figures, not for features"


def modifier_faults(part: Marking | Figure | Piece) -> Iterator[str]:
    yield from out_of_range(part, ("add_rate", "end_add_rate"), -limits.MAX_POINTS)
    yield from out_of_range(part, ("factor", "end_factor"), 0, limits.MAX_FACTOR)


def needs_what(count: Things) -> Iterator[str]:
    if not count.what and count.differs_in("where", "having", "without", "quadrant", "figures", "whose", "surrounded"):
        yield 'it says where to count but not what: add what = "tiles", "markings", "features" or "figures"'


def near_faults(near: Near, marking: str, rules: RuleSet) -> Iterator[str]:
    things = near.things(marking)
    yield from out_of_range(near, ("limit",), 0)
    yield from count_faults(things, rules)
    if isinstance(near.where, str) and set(things.cells) <= {(0, 0)}:
        yield 'where must be cells around the tile: "3x3", "5x5", "ring", "plus", "diagonals", or rows'
    if near.mutual and (not near.markings or things.is_lopsided):
        yield "mutual needs markings, and cells that stay the same when the tile is turned"
