"""The learned function. It values whatever the forecast does not know, and corrects what the forecast does.

A thing on the table has *amounts* of several kinds, in points, which the engine works out from the rule tables. Its
*setting* says how far the game and the thing have come. Each amount is multiplied by a factor that is linear in the
setting, so the weights carry over to other rates and to other rules. A weight's name is `learned.KIND.SETTING`.
"""

from typing import Annotated

from sim.core.jit import F64, I16, I64, Flag, Record, Row, bits, inline, kernel

GROWTHS = ("", "_cells", "_lines", "_feature", "_map")  # what a count finds now, and may yet find there
FORMS, WHOSE = ("area", "line", "field"), ("ours", "theirs")
KINDS = (
    *(f"finish{growth}" for growth in GROWTHS),  # from rules and modifiers, if a feature or a role is finished
    *(f"end{growth}" for growth in GROWTHS),  # if it never is; and from the rules of the game's end
    *(f"stage{growth}" for growth in GROWTHS),  # from the stage that a role in the general words waits for
    "later",  # from its stages after that one
    "homecoming",  # the price of its figure
    "finishing",  # from rules that pay the mover, if a holder is the one to finish it
    "extending",
    "sending",  # the tiles around the figures that its finishing would send home
    "away",  # what the special figures on it usually bring
    "home",  # and those at home
    "follower_away",  # a meeple's price, for each special figure that follows as one does
    "follower_home",
    "tokens",  # as the end would pay them now
    "token_lead",  # the same with the majorities in doubt
    "title",
    "turn",  # the highest rate of a terrain, for each turn that is owed or lost
    "income",  # from the rules of a turn's start and end
    "locked",  # the price of a figure that never comes home, by how many more turns than usual are left
    "task",  # a win's prize, for the way towards a task that counts tokens, rules or things
    "means",  # the highest rate of a terrain, for each use of a rule that a seat's tokens pay for and it has time for
    "loose",  # from rules that need a piece which anybody may take away in any turn, for each rival who could
    "near_piece",  # the points that figures wait for, by how near a piece is that may send them home
    # A usual feature's points, as far as a seat has any to which a drawn tile could be added; and their open points.
    *(f"{what}_{form}_{whose}" for what in ("any", "open") for form in (*FORMS, "role") for whose in WHOSE),
    *(f"free_{form}{part}" for form in ("area", "field") for part in ("", "_rich")),  # the best that nobody holds
    # The forecast's own points, what finishing adds to them, and the price of the figures that it would free.
    *(f"{what}_{whose}" for what in (*FORMS, "swing", "ties") for whose in WHOSE),
)
IN_CELLS, ON_LINES, IN_FEATURE, ON_MAP = range(1, len(GROWTHS))
FINISH, END, STAGE, LATER, HOMECOMING = map(KINDS.index, ("finish", "end", "stage", "later", "homecoming"))
FINISHING, EXTENDING, SENDS, AWAY, HOME = map(KINDS.index, ("finishing", "extending", "sending", "away", "home"))
FOLLOWER_AWAY, FOLLOWER_HOME, TURN, INCOME = map(KINDS.index, ("follower_away", "follower_home", "turn", "income"))
TOKENS_NOW, TOKEN_LEAD, TITLE, LOCKED, TASK = map(KINDS.index, ("tokens", "token_lead", "title", "locked", "task"))
MEANS, LOOSE, NEAR_PIECE = map(KINDS.index, ("means", "loose", "near_piece"))
OUTLET, EXPOSED, FREE = map(KINDS.index, ("any_area_ours", "open_area_ours", "free_area"))  # each the first of its run
POINTS, SWING, TIES = map(KINDS.index, ("area_ours", "swing_ours", "ties_ours"))
AS_IT_STANDS = ("end", "tokens", "title", "turn", "income")  # all that `greedy` counts, and in full

SETTINGS = ("always", "early", "late", "likely", "early_likely", "soon", "near", "open", "big_open", "shared", "new")
LIKELY, NEW = SETTINGS.index("likely"), SETTINGS.index("new")  # a figure has just been put on it
FORM_COUNT, KIND_COUNT, SETTING_COUNT = len(FORMS), len(KINDS), len(SETTINGS)


class Setting(Record):
    of: Annotated[Row[F64], SETTING_COUNT]


class Factors(Record):
    of: Annotated[Row[Setting], KIND_COUNT]


class Function(Record):
    factors: Factors
    inputs: Factors  # their sums, which are the value's slopes
    notes_inputs: Flag


class Outlet(Record):
    """How far a feature can take more tiles, and for whom."""

    seats: I16
    form: I16
    openness: F64
    points: F64


class Amounts(Record):
    """Of one thing. Each is weighed already by what the decider has at stake in whoever gets it."""

    kinds: I64  # those that it has, as bits
    is_far: Flag  # a tile anywhere may change them
    is_sized: Flag  # any tile that joins its feature may
    is_boxed: Flag  # of a role: its chance rests on the cells beside it alone
    tile: I16  # these two tell a figure in a role from another
    stage: I16
    value: F64
    outlet: Outlet
    of: Annotated[Row[F64], OUTLET]


@inline
def settle(setting: Setting, time: float, chance: float, soon: float) -> None:
    """`chance` is that of being finished, and `soon` the share of the rest of the game that is then left."""
    of, late = setting.of, 1.0 - time
    of[0], of[1], of[2], of[3], of[4], of[5] = (
        1.0,
        time,
        late * late * late * late,
        chance,
        time * chance,
        soon,
    )
    of[6] = of[7] = of[8] = of[9] = of[NEW] = 0.0


@inline
def shape(setting: Setting, lacks_one: bool, openness: float, size: float, is_shared: bool) -> None:
    of = setting.of
    of[6], of[7], of[8], of[9] = of[3] * lacks_one, openness, openness * size, 1.0 * is_shared


@inline
def add(amounts: Amounts, kind: int, amount: float) -> None:
    amounts.of[kind] += amount
    amounts.kinds |= (amount != 0) << kind


@inline
def factor(function: Function, kind: int, setting: Setting) -> float:
    total = 0.0
    for index in range(SETTING_COUNT):
        total += function.factors.of[kind].of[index] * setting.of[index]
    return total


@kernel
def weigh(function: Function, kind: int, amount: float, setting: Setting) -> float:
    for index in range(SETTING_COUNT if function.notes_inputs else 0):
        function.inputs.of[kind].of[index] += amount * setting.of[index]
    return amount * factor(function, kind, setting)


@kernel
def weigh_all(function: Function, amounts: Amounts, setting: Setting) -> float:
    total = 0.0
    for kind in bits(amounts.kinds):
        total += weigh(function, kind, amounts.of[kind], setting)
    return total
