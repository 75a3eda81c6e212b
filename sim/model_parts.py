"""What the parts of a rule set are built on, and the counts that roles, rules, figures, markings and tasks share."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Where = Literal[
    "3x3", "ring", "5x5", "field", "roads",
    "tile", "plus", "diagonals", "lines", "row", "column", "quadrant", "map", "feature", "network", "",
]  # fmt: skip
Whose = Literal["anyone", "own", "others"]
PATTERNS = {
    "3x3": ("xxx",) * 3,
    "ring": ("xxxxx", "x...x", "x...x", "x...x", "xxxxx"),
    "5x5": ("xxxxx",) * 5,
    "tile": ("x",),
    "plus": (".x.", "xxx", ".x."),
    "diagonals": ("x.x", "...", "x.x"),
}
PLAIN_WHERES, PLAIN_WHATS = ("3x3", "ring", "5x5", "field", "roads"), ("tiles", "markings", "finished", "unfinished")
FEATURE_WHATS = ("finished", "unfinished", "features")
ALL = "all"  # among figures: those without strength too. Under `of`: all that can score
ROLL = "roll"


class Part(BaseModel):
    """Immutable and hashable, so that tables built from it can be cached."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def differs_in(self, *fields: str) -> bool:
        """Whether any of these fields has left its default."""
        return any(getattr(self, field) != type(self).model_fields[field].default for field in fields)


class Named(Part):
    id: str
    name: str = ""  # for readers; the id serves where it is empty
    set: str = ""  # the set that defines it


class Scope(Part):
    """Where to look, and what to pass over there."""

    where: Where | tuple[str, ...] = ""  # or rows of "x" and ".", centred on the tile and turning with it
    across_gaps: bool = False  # lines go on past an empty cell
    quadrant: Literal["", "ne", "se", "sw", "nw"] = ""
    origin: tuple[str, ...] = ()  # markings; quadrants meet at the latest tile with one, else at the first
    having: tuple[str, ...] = ()  # terrains and markings
    without: tuple[str, ...] = ()
    surrounded: bool = False  # only on tiles whose block is full
    figures: tuple[str, ...] = ()  # kinds and roles; none means every follower
    whose: Whose = "anyone"
    waiting: bool = False  # only figures on something that can yet be finished
    reach: int | str = 0  # in cells from the centre: a number, ROLL, or a piece, for as many as lie there; 0 for any
    exactly: bool = False  # only at that distance

    @property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The offsets of its pattern; none if `where` is no pattern."""
        rows = PATTERNS.get(self.where, ()) if isinstance(self.where, str) else self.where
        middle = len(rows) // 2
        return tuple(
            (x - len(row) // 2, y - middle) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "x"
        )

    @property
    def way(self) -> tuple[int, int] | None:
        """The first cell of a pattern that is one straight line from its tile."""
        x, y = min(self.cells, key=lambda cell: abs(cell[0]) + abs(cell[1]), default=(0, 0))
        is_line = max(abs(x), abs(y)) == 1 and {*self.cells} == {(x * n, y * n) for n in range(1, len(self.cells) + 1)}
        return (x, y) if is_line else None

    @property
    def is_lopsided(self) -> bool:
        """Whether turning the tile changes its cells."""
        return {(-y, x) for x, y in self.cells} != set(self.cells)


class Things(Scope):
    """What is counted. Without `what`, the count is 1."""

    what: Literal[
        "tiles", "markings", "finished", "unfinished", "features", "figures", "tokens", "pieces", "fed", ""
    ] = ""
    markings: tuple[str, ...] = ()  # for what = markings
    terrain: str = ""  # of features, the city if it is empty; other things must have it
    token: str = ""
    pieces: tuple[str, ...] = ()
    for_every: int = 1  # so many things count as one
    up_to: int = 0  # 0 for any number

    @property
    def required(self) -> tuple[str, ...]:
        """The terrains and markings that a thing must have."""
        return (*self.having, self.terrain) if self.terrain and self.what not in FEATURE_WHATS else self.having


class Term(Things):
    """Things, and the points for each."""

    points: int = 0
    unfinished_points: int | None = None  # for where = roads: the rate along an unfinished road, if it differs


class Count(Things):
    """What a role is paid for."""

    terrain: str = "city"  # only for features
    points: int
    unfinished_points: int | None = None
    plus: tuple[Term, ...] = ()

    @property
    def required(self) -> tuple[str, ...]:
        return self.having

    @property
    def is_plain(self) -> bool:
        """Whether it needs only the words that the players' forecast knows."""
        further = {*Scope.model_fields, "token", "pieces", "for_every", "up_to", "plus"} - {"where"}
        return self.where in PLAIN_WHERES and self.what in PLAIN_WHATS and not self.differs_in(*further)


class Stage(Count):
    """`surrounded-twice` asks for the 16 cells of the ring, and for the block too in a role's first stage."""

    when: Literal["surrounded", "surrounded-twice", "roads-finished", "full"]

    @property
    def is_plain(self) -> bool:
        return super().is_plain and self.when != "full"


class Condition(Things):
    at_least: int | None = None  # 1 if neither bound is given
    at_most: int | None = None

    @property
    def least(self) -> int:
        return int(self.at_most is None) if self.at_least is None else self.at_least


class Near(Part):
    """A bound on what lies around a marking. Its own tile is not counted."""

    limit: int
    where: Where | tuple[str, ...] = "3x3"
    markings: tuple[str, ...] = ()  # the marking itself, if neither they nor `having` are given
    having: tuple[str, ...] = ()  # without `markings`, tiles that have these are counted
    without: tuple[str, ...] = ()
    mutual: bool = False  # the markings counted are bound in the same way to this one

    def things(self, marking: str) -> Things:
        markings = self.markings or (() if self.having else (marking,))
        what: Any = "markings" if markings else "tiles"
        return Things(where=self.where, what=what, markings=markings, having=self.having, without=self.without)
