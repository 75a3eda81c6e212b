"""Rules on events, and tokens."""

from typing import Literal

from sim.model_parts import Condition, Named, Scope, Term, Things, Where, Whose

WHO = ("mover", "holders", "owner", "most", "everyone", "others", "next")  # or a token: all who have one


class Home(Scope):
    """The figures that a rule sends home, unpaid."""

    where: Where | tuple[str, ...] = "map"
    whose: Whose = "own"
    how_many: int | Literal["all"] = 1  # for each player, however many places call the rule at once

    @property
    def things(self) -> Things:
        return Things(what="figures", **{field: getattr(self, field) for field in Scope.model_fields})


class Rule(Things, Named):
    """When something happens, somebody has something counted, and if that finds anything, the effects follow."""

    when: Literal["laid", "extended", "figure-placed", "finished", "scored", "turn-start", "turn-end", "end"]
    of: tuple[str, ...] = ()  # terrains, roles and markings
    at: tuple[str, ...] = ()  # markings, figures and roles that must be there; counts are centred on each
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
    may: bool = False  # the player may leave the figures where they are, and then nothing happens
    instead_of_figure: bool = False
    turn: Literal["", "extra", "skip", "reverse"] = ""
    repeats: bool = False  # an extra turn may bring another
    source: str = ""  # the name that its points are booked under; the id where it is empty
    enabled: bool = True

    @property
    def pays(self) -> bool:
        return self.points is not None or any(term.points or term.unfinished_points for term in self.plus)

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
        contest, home = [self.contest] * (self.who == "most"), [self.home.things] if self.home else []
        return (*self.terms, *self.only_if, *contest, *home)

    @property
    def asks(self) -> bool:
        """Whether it can give a player a choice."""
        return self.home is not None and (self.may or self.home.how_many != "all")


class Token(Named):
    """Something that players collect, or a title. It pays at the end of the game."""

    most: int | None = None  # to all who tie for the most, if they have any
    points: int | None = None  # for each
    scale: tuple[int, ...] = ()  # for having one, two, ...; the last holds for any more
    start: int = 0  # for each player
    supply: int = 0  # in the game; 0 for any number
    enabled: bool = True

    @property
    def pays(self) -> bool:
        return self.differs_in("most", "points", "scale")
