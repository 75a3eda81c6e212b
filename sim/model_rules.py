"""Rules on events, and the tokens, pieces and bags that they handle."""

from typing import Literal

from sim.model_parts import ROLL, Condition, Named, Scope, Term, Things, Where, Whose

WHO = ("mover", "holders", "owner", "most", "everyone", "others", "next", "same")  # or a token: all who have one
FOLLOWER = "follower"  # under `put`: any kind of follower
ACTS = ("home", "put", "walk", "remove", "collect", "free")  # a rule has one at most


class Home(Scope):
    """The figures that a rule sends home, unpaid."""

    where: Where | tuple[str, ...] = "map"
    whose: Whose = "own"
    how_many: int | Literal["all"] = 1  # for each player, however many places call the rule at once
    only_if: tuple[Condition, ...] = ()  # centred on each

    @property
    def things(self) -> Things:
        return Things(what="figures", **{field: getattr(self, field) for field in Scope.model_fields})


class Target(Scope):
    """Where a rule puts, walks or removes something. Without `where`, a step goes to a side and all else anywhere."""

    on: tuple[str, ...] = ()  # terrains and roles; none means all that are open to the figure or piece
    occupied: bool = False  # such a feature or building will do too
    finished: bool = False
    corner: bool = False  # only where four tiles meet, each with this terrain on both sides of the corner
    only_if: tuple[Condition, ...] = ()  # centred on each


class Rule(Things, Named):
    """When something happens, somebody has something counted, and if that finds anything, the effects follow."""

    when: Literal[
        "laid",
        "extended",
        "figure-placed",
        "finished",
        "scored",
        "turn-start",
        "turn-end",
        "end",
        "drawn",
        "after",
        "otherwise",
    ]
    rule: tuple[str, ...] = ()  # for after and otherwise: those that it follows
    of: tuple[str, ...] = ()  # terrains, roles and markings
    at: tuple[str, ...] = ()  # markings, figures, pieces and roles that must be there; counts are centred on each
    not_at: tuple[str, ...] = ()  # markings
    who: str = "mover"
    most_of: Things | None = None  # for who = most, if not the followers in `where`
    only_if: tuple[Condition, ...] = ()
    late: bool = False  # after the figure is put, or after the scoring
    each_part: bool = False  # on turn-end: after each tile of a turn, not only after its last
    limit: int = 0  # times for each player in a game; 0 for any number
    once_a_turn: bool = False
    points: int | None = None
    unfinished_points: int | None = None
    plus: tuple[Term, ...] = ()
    gain: str = ""
    amount: int = 1  # of the token gained, for each thing; it may be negative
    record: str = ""  # a title, which passes on when the count beats all before
    take: str = ""  # a title, which passes on in any case
    home: Home | None = None
    capture: bool = False  # other players' figures are held captive instead
    put: tuple[str, ...] = ()  # pieces, or figures from the player's supply: one of them
    walk: tuple[str, ...] = ()  # pieces: one of them
    steps: int | Literal["roll"] = 1
    in_turn: bool = False  # each step is the next player's
    revisit: bool = False
    remove: tuple[str, ...] = ()  # pieces: one of them
    to: Target | None = None
    collect: bool = False  # the players share out the pieces counted, and the effects hold for each
    free: Literal["", "ransom", "exchange"] = ""  # a captive of the player's comes home
    score: bool = False  # what stands at its place is paid in this turn, as at the end
    score_rate: int | None = None
    roll: tuple[int, ...] = ()  # the faces of a die
    draw: str = ""  # a bag
    refill: str = ""
    if_roll: tuple[int, ...] = ()  # of its own roll, or else of the rule that it follows
    may: bool = False  # the player may decline, and then nothing happens
    price: int = 0
    price_token: str = ""  # in place of points
    instead_of_figure: bool = False
    turn: Literal["", "extra", "skip", "reverse"] = ""
    repeats: bool = False  # an extra turn may bring another
    source: str = ""  # the name that its points are booked under; the id where it is empty
    enabled: bool = True

    @property
    def pays(self) -> bool:
        costs = bool(self.price and not self.price_token)
        return costs or self.points is not None or any(term.points or term.unfinished_points for term in self.plus)

    @property
    def act(self) -> str:
        """The key that says what it does to a target, if any."""
        return next((key for key in ACTS if getattr(self, key)), "")

    @property
    def rolls(self) -> bool:
        return bool(self.roll or self.draw)

    @property
    def moved(self) -> tuple[str, ...]:
        return self.put or self.walk or self.remove

    @property
    def aim(self) -> Things | None:
        """What its targets are looked for by."""
        if self.home or self.collect:
            return self.home.things if self.home else self.terms[0]
        scope = {field: getattr(self.to or Target(), field) for field in Scope.model_fields}
        scope["where"] = scope["where"] or ("plus" if self.walk else "map")
        return Things(what="pieces" if self.remove else "figures", pieces=self.remove, **scope) if self.moved else None

    @property
    def aim_conditions(self) -> tuple[Condition, ...]:
        return self.home.only_if if self.home else self.to.only_if if self.to else ()

    @property
    def roll_is_distance(self) -> bool:
        return self.steps == ROLL or (self.aim is not None and self.aim.reach == ROLL)

    @property
    def terms(self) -> tuple[Term, ...]:
        own = {field: getattr(self, field) for field in Things.model_fields}
        return (Term(**own, points=self.points or 0, unfinished_points=self.unfinished_points), *self.plus)

    @property
    def contest(self) -> Things:
        """What `who = "most"` compares."""
        scope = {field: getattr(self, field) for field in Scope.model_fields}
        return (self.most_of or Things(what="figures", **scope)).model_copy(update={"whose": "own"})

    @property
    def counts(self) -> tuple[Things, ...]:
        """Everything that it counts or looks for."""
        contest, aim = [self.contest] * (self.who == "most"), [self.aim] if self.aim else []
        return (*self.terms, *self.only_if, *contest, *aim, *self.aim_conditions)

    @property
    def asks(self) -> bool:
        """Whether it can give a player a choice."""
        return self.may or (self.home.how_many != "all" if self.home else bool(self.act))


class Token(Named):
    """Something that players collect, or a title. It pays at the end of the game."""

    most: int | None = None  # to all who tie for the most, if they have any
    points: int | None = None  # for each
    scale: tuple[int, ...] = ()  # for having one, two, ...; the last holds for any more
    each: bool = False  # the scale gives the points for each
    start: int = 0  # for each player
    starts: tuple[int, ...] = ()  # the same with two, three, ... players; the last holds for any more
    supply: int = 0  # in the game; 0 for any number
    enabled: bool = True

    @property
    def pays(self) -> bool:
        return self.differs_in("most", "points", "scale")

    def start_with(self, players: int) -> int:
        return self.enabled * (self.starts[: players - 1][-1] if self.starts else self.start)


class Piece(Named):
    """It belongs to nobody, and only rules move it."""

    on: tuple[str, ...] = ()  # terrains, or FOLLOWER to stand beside one; none for a tile as a whole
    many: bool = False  # the game has any number, and they pile up; else just one
    add_rate: int = 0  # these four hold for each piece on a feature
    end_add_rate: int = 0
    factor: float = 1.0
    end_factor: float | None = None
    leaves: bool = False  # the map, when its feature is finished
    no_figure: bool = False  # none may be put on its tile
    bans_finishing: bool = False  # no tile may finish its feature

    @property
    def is_beside(self) -> bool:
        return FOLLOWER in self.on

    @property
    def terrains(self) -> tuple[str, ...]:
        return () if self.is_beside else self.on


class Bag(Named):
    """What is drawn stays out until a rule refills it, or it is empty."""

    holds: tuple[int, ...]
