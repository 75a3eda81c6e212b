"""A rule set, whole and checked: what set files are read into and the compiled tables are built from.

Sides are 0 to 3 clockwise from north. Half-edges are 0 to 7 clockwise from the west half of the north side.
"""

from collections.abc import Iterable, Iterator
from typing import Literal

from sim.model_parts import ALL, Near, Things
from sim.model_parts import Count as Count
from sim.model_parts import Named as Named
from sim.model_parts import Part as Part
from sim.model_parts import Stage as Stage
from sim.model_rules import FOLLOWER
from sim.model_rules import Bag as Bag
from sim.model_rules import Piece as Piece
from sim.model_rules import Rule as Rule
from sim.model_rules import Token as Token

MODIFIERS = ("add_rate", "end_add_rate", "factor", "end_factor")


class Terrain(Named):
    """An `area` fills its sides, as a city does. A `line` has a field on either hand. There is one `field`."""

    form: Literal["area", "line", "field"]
    matches: str = ""  # another terrain of this form that it may lie against, or ALL for any; each feature ends there
    role: str = ""  # what a figure on it is called; empty where it cannot be claimed
    points: int = 0  # per tile when finished
    end_points: int = 0  # per tile at the end; for the field, per finished bordering feature of `counts`
    counts: str = ""  # the field only
    flows: bool = False  # the river, which the river pile must continue
    colour: str = ""
    needs_room: bool = False  # in place of the rule on bends; a river that forks always does
    holders: Literal["most", "sole", "all"] = "most"  # whom a feature pays; with `sole` a tie pays nobody
    tie_break: Things | None = None  # of those who tie, only they hold it whose best follower there counts most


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
    counts_as: str = ""  # another marking, which each copy of this one is too
    add_rate: int = 0  # these five hold for each copy, or once, as `per` says
    end_add_rate: int = 0
    factor: float = 1.0
    end_factor: float | None = None  # if it differs
    field_factor: int = 1  # its finished city counts as so many for a field
    never_joins: tuple[str, ...] = ()
    never_finished: bool = False
    bans_finishing: bool = False  # no tile may finish its feature
    no_figure: bool = False  # none may be put on its tile
    max_near: Near | None = None
    min_near: Near | None = None
    picture: str = ""  # the name of the designer's own file; its pixels are in the rule set's `pictures`

    @property
    def changes_pay(self) -> bool:
        return self.differs_in("points", "end_points", "rate", "end_rate", "field_factor", *MODIFIERS)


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
    order: int = 0  # within its pile, tiles of a lower order are drawn first
    after: tuple[str, ...] = ()  # markings: it is not drawn until a tile with one has been laid
    held: int = 0  # by each player from the start, to be laid in place of a draw
    in_hole: bool = False  # it goes only where there is a tile on all four sides

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """Tiles are drawn in this order, and shuffled where it is equal."""
        return self.pile == "land", self.last, self.order


class Figure(Named):
    count: int = 1
    strength: int = 1
    meeple: bool = False  # goes wherever a meeple may, and is one for the actions
    recall: bool = False  # may be taken home from a role in place of putting a figure, scoring as at the end
    terrains: tuple[str, ...] = ()  # it goes on these only, and into no roles but `roles`
    roles: tuple[str, ...] = ()
    beside_own: bool = False  # only on a feature where its owner has a follower
    may_join: bool = False  # on an occupied feature too
    second: bool = False  # it may also follow another figure onto the same tile
    after_recall: bool = False  # as a second figure, it may follow a recall too
    counted_strength: Things | None = None  # added to `strength`
    add_rate: int = 0
    end_add_rate: int = 0
    factor: float = 1.0
    end_factor: float | None = None
    only_owner: bool = False  # those four change the pay of no other holder
    occupies: bool = False  # a helper that makes its feature occupied
    stays: bool = False  # a helper that never leaves the map
    spared_by: tuple[str, ...] = ()  # rules that neither put it, send it home, nor put a piece beside it

    @property
    def is_helper(self) -> bool:
        """Any other figure is a follower."""
        return self.strength == 0 and self.counted_strength is None

    @property
    def is_special(self) -> bool:
        """It goes on features, but not as any meeple does."""
        unusual = self.is_helper or self.differs_in("beside_own", "may_join", "counted_strength")
        return bool(self.terrains) or (self.meeple and unusual)

    @property
    def has_mechanisms(self) -> bool:
        return self.is_special or self.differs_in("second", "occupies", "stays", *MODIFIERS)


class Role(Named):
    """A figure that scores for its owner alone. After any stage but the last it may stay or go home."""

    figure: str = "meeple"  # a figure with `meeple` set stands for every such figure
    other_figures: tuple[str, ...] = ()  # that may take it too, if they are in play
    stands_on: tuple[str, ...] = ()  # markings; none means any field of the tile
    spot: Literal["role", "place"] = "role"  # records name the spot by the role's id, or by the marking
    source: str = ""  # the name that its points are booked under; the id where it is empty
    lying: bool = False  # how it is drawn before its first scoring
    roads: str = "road"  # the terrain of "its roads": those marked as leading to it, else all on its tile
    stages: tuple[Stage, ...] = ()
    end: Count | None = None
    inner_pays_once: bool = False  # having stayed, it counts at the end only where its next stage would
    by_rule: bool = False  # only a rule that names it puts a figure there

    @property
    def counts(self) -> tuple[Count, ...]:
        """Its stages, then its count at the end."""
        return (*self.stages, *([self.end] if self.end else []))


class Task(Named):
    """Scored measures: points, tiles, markings, shape, count. Standing ones: the others, and points and count too.

    `of` is a terrain. For `points`, `count` and `occupied` it may also be a role, or a marking that roles stand on.
    For `tokens` it is a token, for `times` and standing `points` a rule, and for a standing `count` the word "map".
    """

    points: int
    kind: Literal["scored", "standing"]
    measure: Literal[
        "points", "tiles", "markings", "shape", "occupied", "bordered", "finished", "rings", "count", "tokens", "times"
    ]
    of: str
    threshold: int = 1
    bonus: int = 0  # game points for each member
    markings: tuple[str, ...] = ()  # for measure = markings
    shape: tuple[str, ...] = ()  # rows of cells, each the sides that the feature takes there or ".": "S S", "NE NW"
    size: int = 0  # for measure = finished: only features of exactly this many tiles
    own: bool = False  # for measures finished and rings: only features that the team scored
    lead: bool = False  # standing: the team's count less the other team's; with `finished` it implies `own`
    min_tiles: int = 0  # tiles on the table
    count: Things | None = None  # for measure = count
    min_size: int = 0  # for measures finished and rings: only features of at least this many tiles


class Action(Named):
    effect: Literal["draw", "swap", "rotate", "move", "recall", "claim", "join", "change-task"]
    price: int = 4
    enabled: bool = True
    limit: int = 0  # purchases per team, or player without teams, in a game; 0 for any number
    tiles: int = 3  # for effect = draw
    terrains: tuple[str, ...] = ()  # for recall, claim and join; none means all (recall), or all but the field
    roles: tuple[str, ...] = ()  # for claim; for recall, none means every role held by a meeple
    price_rise: int = 0  # each purchase makes it this much dearer for those buyers
    token: str = ""  # in which it is paid for, in place of points
    teams_only: bool = True  # else it is on sale in any game with its set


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
    occupy_by_majority: bool = False  # a team occupies a feature only where it would score it
    occupy_finished: bool = False  # a feature that the team scored stays occupied
    one_deck: bool = False  # both hands come from one deck of tasks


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
    rules: tuple[Rule, ...] = ()  # in the order in which they are carried out
    tokens: tuple[Token, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()  # by marking, a small PNG file in base64
    players: tuple[int, ...] = ()  # the numbers of players that its sets are for, if they say
    titles: tuple[tuple[str, str], ...] = ()  # a set file's `name`, by its id and by its entry in `sets`
    start_is_ordinary: bool = False  # it is no set's own start tile, so if replaced it goes into the pile
    pieces: tuple[Piece, ...] = ()
    bags: tuple[Bag, ...] = ()
    hand: int = 1  # the tiles from which a player chooses

    def with_looks_of(self, other: "RuleSet | None") -> "RuleSet":
        """With the pictures and titles of other rules, or with none. They make no difference to a game."""
        files = {marking.id: marking.picture for marking in other.markings} if other else {}
        settings = [pair for pair in self.settings if not pair[0].endswith(".picture")]
        settings += [pair for pair in other.settings if pair[0].endswith(".picture")] if other else []
        looks = {
            "pictures": other.pictures if other else (),
            "titles": other.titles if other else (),
            "markings": tuple(m.model_copy(update={"picture": files.get(m.id, "")}) for m in self.markings),
            "settings": tuple(settings),
        }
        return self.model_copy(update=looks)

    @property
    def as_played(self) -> "RuleSet":
        """What runs, arms and tables are known by."""
        return self.with_looks_of(None).model_copy(update={"start_is_ordinary": False})

    @property
    def has_mechanisms(self) -> bool:
        """Whether a game needs more than laying, claiming, and the plain scoring of features and roles."""
        return (
            bool(self.rules or self.tokens)
            or any(tile.held for tile in self.tiles)
            or any(terrain.differs_in("holders", "tie_break") for terrain in self.terrains)
            or any(figure.has_mechanisms for figure in self.figures)
            or any(
                marking.differs_in("field_factor", "never_finished", "bans_finishing", *MODIFIERS)
                for marking in self.markings
            )
            or not all(count.is_plain for role in self.roles for count in role.counts)
        )

    @property
    def river_needs_room(self) -> bool:
        """One that forks always does. Any other is bound by the rule on bends, unless its terrain says so."""
        rivers = {terrain.id for terrain in self.terrains if terrain.flows}
        waters = ([len(s.sides) for s in tile.segments if s.terrain in rivers] for tile in self.tiles)
        return any(t.needs_room for t in self.terrains) or any(len(ends) > 1 or sum(ends) > 2 for ends in waters)

    def printed_as(self, names: Iterable[str]) -> frozenset[str]:
        """Some names, and those of the markings that count as one of them."""
        named = frozenset(names)
        return named | {marking.id for marking in self.markings if marking.counts_as in named}

    def all_counts(self) -> Iterator[Things]:
        for role in self.roles:
            yield from (term for count in role.counts for term in (count, *count.plus))
        yield from (count for rule in self.rules for count in rule.counts)
        yield from (figure.counted_strength for figure in self.figures if figure.counted_strength)
        yield from (terrain.tie_break for terrain in self.terrains if terrain.tie_break)
        yield from (near.things(m.id) for m in self.markings for near in (m.max_near, m.min_near) if near)
        yield from (task.count for task in self.tasks if task.count and self.team)

    def names_used(self) -> set[str]:
        """Every name in a role, rule, figure, marking or task that may be a marking's."""
        names = {name for c in self.all_counts() for name in (*c.markings, *c.origin, *c.having, *c.without)}
        names.update(name for role in self.roles for name in role.stands_on)
        names.update(name for rule in self.rules for name in (*rule.of, *rule.at, *rule.not_at))
        names.update(name for marking in self.markings for name in marking.never_joins)
        names.update(name for tile in self.tiles for name in tile.after)
        return names | {name for task in self.tasks if self.team for name in task.markings}

    @property
    def read_markings(self) -> frozenset[str]:
        """The markings that some rule in play reads. The others make no difference to a game."""
        limits = ("object", "never_joins", "never_finished", "bans_finishing", "no_figure", "max_near", "min_near")
        read = self.names_used() | {m.id for m in self.markings if m.changes_pay or m.differs_in(*limits)}
        return self.printed_as(read & {marking.id for marking in self.markings})

    def figures_for(self, role: Role) -> tuple[Figure, ...]:
        """A role for a meeple is open to every meeple that is not kept to some terrains."""
        for_meeples = any(figure.id == role.figure and figure.meeple for figure in self.figures)
        return tuple(
            figure
            for figure in self.figures
            if role.id in figure.roles
            or figure.id in role.other_figures
            or (figure.meeple and not figure.terrains if for_meeples else figure.id == role.figure)
        )

    def roles_for(self, figure: Figure) -> tuple[Role, ...]:
        return tuple(role for role in self.roles if figure in self.figures_for(role))

    def goes_on(self, figure: Figure, terrain: str) -> bool:
        """A figure without any place of its own goes wherever a rule puts it."""
        return terrain in figure.terrains if figure.terrains else figure.meeple or not self.roles_for(figure)

    def is_put_on_features(self, figure: Figure) -> bool:
        is_put = any(figure.id in rule.put for rule in self.rules) and not self.roles_for(figure)
        return figure.count > 0 and bool(figure.meeple or figure.terrains or is_put)

    def pieces_put(self, rule: Rule) -> tuple[Piece, ...]:
        """Those that a rule puts, walks or removes."""
        return tuple(piece for piece in self.pieces if piece.id in rule.moved)

    def figures_put(self, rule: Rule) -> tuple[Figure, ...]:
        named = (f for f in self.figures if f.id in rule.put or (FOLLOWER in rule.put and not f.is_helper))
        return () if self.pieces_put(rule) else tuple(figure for figure in named if rule.id not in figure.spared_by)

    def faces_of(self, rule: Rule) -> list[int]:
        """Of its die or bag, the lowest first."""
        return sorted(next((bag.holds for bag in self.bags if bag.id == rule.draw), rule.roll))

    def subjects_of(self, rule: Rule) -> tuple[str, ...]:
        """The names under its `of`, with ALL spelt out."""
        if ALL not in rule.of:
            return rule.of
        return (*(t.id for t in self.terrains if t.role), *(role.id for role in self.roles if role.counts))

    @property
    def role_ids(self) -> tuple[str, ...]:
        """Everything that a figure can be: robber, knight and farmer as well as the roles proper."""
        return (*(t.role for t in self.terrains if t.role), *(r.id for r in self.roles))

    @property
    def sources(self) -> tuple[str, ...]:
        """The names that points from the board are booked under."""
        names = [t.id for t in self.terrains if t.role] + [r.source or r.id for r in self.roles]
        names += [r.source or r.id for r in self.rules if r.pays] + [t.id for t in self.tokens if t.pays]
        return tuple(dict.fromkeys(names))
