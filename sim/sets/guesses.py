"""Keys and words that people try before they have read the reference, and what to write in their place."""

from collections.abc import Collection


def _hints(*rows: tuple[str, str]) -> dict[str, str]:
    return {guess: hint for guesses, hint in rows for guess in guesses.split()}


_LAID = "when_placed when_laid on_place on_placed on_placement on_laid"
_FINISHED = "when_finished when_completed when_scored on_complete on_completion on_finish on_score"
_TOKENS = "token tokens good goods resource resources give gives"
_TITLES = "award awards title titles trophy longest largest"
_TURNS = "extra_turn double_turn skip_turn lose_turn skip"
_HOME = "remove return send_home take_home return_meeple capture eat eats"
_MOVES = "move moves place places teleport jump fly"
_DICE = "die dice random chance"
_CAPTIVES = "prisoner prisoners captive captives imprison"
_CONDITIONS = "if condition conditions requires require unless at_least at_most minimum min"

_AT_TOP = _hints(
    (_TITLES, 'an award is a [token.ID] with most = POINTS, and a [rule.ID] with record = "ID" passes it on'),
    ("good goods resource resources", 'write a [token.ID], and a [rule.ID] with gain = "ID"'),
    ("follower followers meeple meeples", "write a [figure.ID], or a [role.ID] for a way to score"),
    ("neutral neutrals pieces marker markers", "write a [piece.ID], and a [rule.ID] that puts it"),
    (_DICE, 'write roll = "d6" in a [rule.ID], or a [bag.ID] and draw = "ID"'),
    ("hand_size tiles_in_hand", "write hand"),
    ("event events trigger triggers effect effects bonus scoring", "write a [rule.ID], with when and an effect"),
    (_LAID, 'write a [rule.ID] with when = "laid"'),
    ("building buildings symbol symbols feature features", "write a [marking.ID], or a [terrain.ID] for a side"),
)
_OUTSIDE_A_RULE = _hints(
    (_LAID, 'write a [rule.ID] with when = "laid", and name the marking under at'),
    (_FINISHED, 'write a [rule.ID] with when = "finished", and name the marking under of'),
    ("when trigger event effect", "events belong to a [rule.ID], which names a marking or a figure under at"),
    (f"{_TOKENS} gain", 'write a [token.ID], and a [rule.ID] with gain = "ID"'),
    (f"{_TITLES} record", 'write a [token.ID] with most = POINTS, and a [rule.ID] with record = "ID"'),
    (f"{_TURNS} turn", 'write a [rule.ID] with turn = "extra", "skip" or "reverse"'),
    (f"{_HOME} home", 'write a [rule.ID] with home = { whose = "own", where = "map" }'),
)
_ANYWHERE = _hints(
    ("neutral unowned shared", 'a figure that nobody owns is a [piece.ID], with on = ["road", "city"] or the like'),
    (
        f"put walk {_MOVES}",
        'write a [rule.ID] with put = "ID" or walk = "ID"; a figure that nobody owns is a [piece.ID]',
    ),
    (f"roll {_DICE}", 'write a [rule.ID] with roll = "d6", which multiplies its count'),
    ("reach distance radius", "write reach in a count, a home or a to"),
    ("ties tie tiebreak tie_breaker breaks_ties majority", "write tie_break or holders in a [terrain.ID]"),
    ("anywhere fits_anywhere wild joker", 'give its sides a [terrain.ID] with form = "area" and matches = "all"'),
    ("hand hand_size in_hand", "write hand = 3 at the top of the file, or held = 1 in a [tile.ID]"),
    (f"{_CAPTIVES} ransom", 'write a [rule.ID] with a home and capture = true, and one with free = "ransom"'),
    ("blocks_finishing no_finish cannot_finish unfinishable", "write bans_finishing in a marking or a piece"),
)
# Each of these holds in a table that has the key in front.
_BESIDE = {
    "gain": _hints(
        (_LAID, 'write when = "laid"'),
        (_FINISHED, 'write when = "finished"'),
        ("trigger event on", "write when"),
        (_TOKENS, 'write gain = "ID", with a [token.ID]'),
        (_TITLES, 'write record = "ID", with a [token.ID] that has most = POINTS'),
        (_TURNS, 'write turn = "extra", "skip" or "reverse"'),
        (_HOME, 'write home = { whose = "own", where = "map" }'),
        (_CONDITIONS, 'write only_if = { where = "feature", what = "tiles", at_least = 3 }'),
        ("follower followers figure meeple", 'name one that must be there under at, or count with what = "figures"'),
        ("player pays whom", "write who"),
        (
            "factor multiplier rate add_rate end_add_rate",
            "a marking or a figure changes what a feature pays, not a rule",
        ),
        ("end_points", 'write a second rule with when = "end", or one with when = "scored" for both'),
        ("tile tiles marking", "name a marking of the tile under of or at"),
        ("cost costs pay fee", "write price, with may = true"),
        ("optional choice can", "write may = true"),
        (_MOVES, 'write put = "ID" to set a piece or figure down, or walk = "ID" to move a piece step by step'),
        (_DICE, 'write roll = "d6", or the faces as in roll = [1, 2, 3]; it multiplies the count'),
        ("bag", 'write draw = "ID", with a [bag.ID]'),
        ("target targets destination onto", 'write to = { where = "map", on = ["road"] }'),
        (
            "then next else follows after chain",
            'write another rule with when = "after" or "otherwise", and rule = "ID"',
        ),
        (_CAPTIVES, "write capture = true, with a home"),
        ("ransom release", 'write free = "ransom", with may = true and a price'),
        ("piece", 'name it under at, put, walk or remove, or count with pieces = ["ID"]'),
    ),
    "how_many": _hints(
        ("count number amount max", "write how_many"), ("terrain", "write having"), ("who", "write whose")
    ),
    "where": _hints(
        ("pattern shape cells area range", 'write the rows under where, as in where = ["x.x", "...", "x.x"]'),
        ("count counts per", "write what"),
        ("max cap maximum", "write up_to"),
    ),
    "stands_on": _hints(("follower meeple", "write figure"), ("on at marking", "write stands_on")),
    "beside_own": _hints(
        ("follower", "write meeple = true; any figure with a strength is a follower"),
        ("on only_on where", "write terrains"),
        ("rate bonus", "write add_rate or end_add_rate"),
    ),
    "factor": _hints(("multiplier multiply times double", "write factor")),
    "never_joins": _hints(
        ("follower stands_on role", "write a [role.ID] that names the marking under stands_on"),
        ("only_owner", "a marking has no owner, so it holds for all holders; only a figure takes only_owner"),
        ("after order", "write order on its tiles: a lower one is drawn first"),
    ),
    "many": _hints(
        ("terrain terrains stands_on", "write on"),
        ("count supply copies stack stacks pile", "write many = true for any number; a price in tokens limits them"),
        ("neutral strength owner", "a piece belongs to nobody and has no strength: leave it out"),
        ("steps", "a [rule.ID] with walk moves it"),
    ),
    "holds": _hints(("contents tokens faces values", "write holds = [1, 1, 2, 0]")),
    "occupied": _hints(("terrain terrains role roles", "write on"), (_CONDITIONS, "write only_if")),
    "supply": _hints(("award majority bonus", "write most"), ("each value", "write points"), ("count", "write supply")),
    "copies": _hints(
        ("before first position", "write order: a lower one is drawn first"),
        ("per_player owned supply", "write held"),
        ("hole holes only_in_hole", "write in_hole = true"),
    ),
}
WORDS = _hints(
    ("placed played when-placed place tile-placed", 'write "laid" for a tile, or "figure-placed" for a figure'),
    ("completed complete closed", 'write "finished"'),
    ("surrounded full", 'write "finished", and name the building under of'),
    ("any-time before-laying", 'write "drawn", with may = true: the player has the tile in hand'),
    ("moved walked rolled then", 'write "after", and name that rule under rule'),
    ("declined else", 'write "otherwise", and name that rule under rule'),
    ("unlimited any until-stuck forever", 'a walk must have an end: write a number, or "roll"'),
    ("cities roads fields", 'write "finished", "unfinished" or "features", with a terrain'),
    ("shields monasteries gardens", 'write "markings", and name them under markings'),
    ("city road", 'write "feature" for the one that the event or the figure concerns'),
    ("7x7 9x9", 'beyond "5x5", write the rows out, as in ["xxxxxxx", ...]'),
    ("double again", 'write "extra"'),
    ("game-end end-of-game final", 'write "end"'),
    ("instead-of-figure", 'write when = "laid", with may = true and instead_of_figure = true'),
    ("followers meeples", 'write "figures"'),
    ("cross row-and-column", 'write "lines"'),
    ("block adjacent neighbours neighbors", 'write "3x3", "plus", or rows such as ["xxx", "x.x", "xxx"]'),
    ("board everywhere", 'write "map"'),
)

WHO_WORDS = _hints(
    ("player active current placer finisher me", 'write "mover"'),
    ("majority scorer scorers winner", 'write "holders"'),
    ("all each", 'write "everyone"'),
    ("opponents rivals", 'write "others"'),
)


def hint_for(key: str, keys: Collection[str]) -> str:
    """For a key that a table with these keys does not have; empty if it is no known guess."""
    if "tile_sheet" in keys:
        return _AT_TOP.get(key, "")
    tables = [hints for own, hints in _BESIDE.items() if own in keys] + [_OUTSIDE_A_RULE, _ANYWHERE]
    return next((hints[key] for hints in tables if key in hints), "")
