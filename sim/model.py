"""A rule set, whole and checked: what set files are read into and the compiled tables are built from.

Sides are 0 to 3 clockwise from north. Half-edges are 0 to 7 clockwise from the west half of the north side.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Part(BaseModel):
    """Immutable and hashable, so that tables built from it can be cached."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Named(Part):
    id: str
    name: str = ""  # for readers; the id serves where it is empty
    set: str = ""  # the set that defines it


class Terrain(Named):
    """An `area` fills its sides, as a city does. A `line` has a field on either hand. There is one `field`."""

    form: Literal["area", "line", "field"]
    matches: str = ""  # another terrain of this form that it may lie against; each feature ends there
    role: str = ""  # what a figure on it is called; empty where it cannot be claimed
    points: int = 0  # per tile when finished
    end_points: int = 0  # per tile at the end; for the field, per finished bordering feature of `counts`
    counts: str = ""  # the field only
    flows: bool = False  # the river, which the river pile must continue
    colour: str = ""


class Marking(Named):
    """Something printed on a segment or a tile. Its points go to the feature that it lies on."""

    points: int = 0
    end_points: int = 0
    per: Literal["copy", "feature"] = "copy"
    follows_rate: bool = False  # per copy only: its points scale with a changed rate, as a shield's do
    rate: int | None = None  # replaces the feature's points per tile; the highest of several holds
    end_rate: int | None = None
    object: bool = False  # the 3x3 block around it is an object that rotations and moves must respect
    on: str = ""  # the terrain that it lies on where a tile does not say; empty for the tile as a whole


class Segment(Part):
    terrain: str
    sides: tuple[int, ...] = ()  # areas and lines
    halves: tuple[int, ...] = ()  # fields
    borders: tuple[int, ...] = ()  # fields: the areas that it touches, as indices into the tile's segments
    markings: tuple[str, ...] = ()  # one entry per copy; on a line and on a field too: the line leads to it
    bridge: bool = False  # it may cross other segments


class Tile(Named):
    copies: int = 1
    segments: tuple[Segment, ...]
    markings: tuple[str, ...] = ()  # on no segment, as a monastery is
    pile: Literal["land", "river"] = "land"
    last: bool = False  # lies at the bottom of its pile, as the lake does
    stand_in: bool = False
    group: str = ""  # tiles that studies take out together
    dealt_as: str = ""  # the id whose place in every deal it takes; a twin names the tile that it replaces


class Figure(Named):
    count: int = 1
    strength: int = 1
    meeple: bool = False  # goes wherever a meeple may, and is one for the actions
    recall: bool = False  # may be taken home from a role in place of putting a figure, scoring as at the end


class Count(Part):
    """What a role is paid for."""

    where: Literal["3x3", "ring", "5x5", "field", "roads"]
    what: Literal["tiles", "markings", "finished", "unfinished"]
    markings: tuple[str, ...] = ()  # for what = markings
    terrain: str = "city"  # for what = finished or unfinished
    points: int
    unfinished_points: int | None = None  # for where = roads: the rate along an unfinished road, if it differs


class Stage(Count):
    """`surrounded-twice` asks for the 16 cells of the ring, and for the block too in a role's first stage."""

    when: Literal["surrounded", "surrounded-twice", "roads-finished"]


class Role(Named):
    """A figure that scores for its owner alone. After any stage but the last it may stay or go home."""

    figure: str = "meeple"  # a figure with `meeple` set stands for every such figure
    stands_on: tuple[str, ...] = ()  # markings; none means any field of the tile
    spot: Literal["role", "place"] = "role"  # records name the spot by the role's id, or by the marking
    source: str = ""  # the name that its points are booked under; the id where it is empty
    lying: bool = False  # how it is drawn before its first scoring
    roads: str = "road"  # the terrain of "its roads": those marked as leading to it, else all on its tile
    stages: tuple[Stage, ...] = ()
    end: Count | None = None
    inner_pays_once: bool = False  # having stayed, it counts at the end only where its next stage would


class Task(Named):
    """Scored measures: points, tiles, markings, shape. Standing measures: occupied, bordered, finished, rings.

    `of` is a terrain. For `points` and `occupied` it may also be a role, or a marking that roles stand on.
    """

    points: int
    kind: Literal["scored", "standing"]
    measure: Literal["points", "tiles", "markings", "shape", "occupied", "bordered", "finished", "rings"]
    of: str
    threshold: int = 1
    bonus: int = 0  # game points for each member
    markings: tuple[str, ...] = ()  # for measure = markings
    shape: tuple[str, ...] = ()  # rows of cells, each the sides that the feature takes there or ".": "S S", "NE NW"
    size: int = 0  # for measure = finished: only features of exactly this many tiles
    own: bool = False  # for measure = finished: only features that the team scored
    lead: bool = False  # standing: the team's count less the other team's; with `finished` it implies `own`
    min_tiles: int = 0  # tiles on the table


class Action(Named):
    effect: Literal["draw", "swap", "rotate", "move", "recall", "claim", "join", "change-task"]
    price: int = 4
    enabled: bool = True
    limit: int = 0  # purchases per team per game; 0 for any number
    tiles: int = 3  # for effect = draw
    terrains: tuple[str, ...] = ()  # for recall, claim and join; none means all (recall), or all but the field
    roles: tuple[str, ...] = ()  # for claim; for recall, none means every role held by a meeple


class Team(Part):
    """The team variant's settings. Each flag switches a ruling to its other reading."""

    hand: tuple[int, ...] = (3, 2, 1, 1)  # the points of each task dealt
    points_to_win: int = 4
    pooled_majority: bool = False  # a team's figures add up, and the feature pays the team once
    farm_counts_unfinished: bool = False
    ring_needs_no_ends: bool = False
    allow_debt: bool = False
    claim_replaces_meeple: bool = False
    change_is_chosen: bool = False


class RuleSet(Part):
    sets: tuple[str, ...]  # as records name them
    terrains: tuple[Terrain, ...]
    markings: tuple[Marking, ...]  # every marking on a tile is here, read by a rule or not
    tiles: tuple[Tile, ...]
    start: str  # one copy of this tile lies at 0,0
    set_aside: tuple[str, ...] = ()  # a copy of each leaves the game: a start tile that another replaces
    figures: tuple[Figure, ...]
    roles: tuple[Role, ...] = ()
    tasks: tuple[Task, ...] = ()  # in the order that breaks ties; read only in team games
    disabled_tasks: tuple[tuple[int, Task], ...] = ()  # out of the game, each with its place among all the tasks
    actions: tuple[Action, ...] = ()
    team: Team | None = None  # None in a game without teams
    settings: tuple[tuple[str, int | bool | str | tuple[str | int, ...]], ...] = ()  # the keys changed from the files
    notes: tuple[str, ...] = ()  # what loading wants the user to know

    @property
    def read_markings(self) -> frozenset[str]:
        """The markings that some rule in play reads. The others make no difference to a game."""
        read = {
            m.id
            for m in self.markings
            if m.points or m.end_points or m.object or m.rate is not None or m.end_rate is not None
        }
        for role in self.roles:
            read.update(role.stands_on)
            for count in (*role.stages, *([role.end] if role.end else [])):
                read.update(count.markings)
        if self.team:
            read.update(marking for task in self.tasks for marking in task.markings)
        return frozenset(read)

    @property
    def role_ids(self) -> tuple[str, ...]:
        """Everything that a figure can be: robber, knight and farmer as well as the roles proper."""
        return (*(t.role for t in self.terrains if t.role), *(r.id for r in self.roles))

    @property
    def sources(self) -> tuple[str, ...]:
        """The names that points from the board are booked under."""
        names = [t.id for t in self.terrains if t.role] + [r.source or r.id for r in self.roles]
        return tuple(dict.fromkeys(names))
