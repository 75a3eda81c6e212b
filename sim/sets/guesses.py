"""Keys and words that people try before they have read the reference, and what to write in their place."""

from collections.abc import Collection


def _hints(*rows: tuple[str, str]) -> dict[str, str]:
    return {guess: hint for guesses, hint in rows for guess in guesses.split()}


_LAID = "when_placed when_laid on_place on_placed on_placement on_laid"
_FINISHED = "when_finished when_completed when_scored on_complete on_completion on_finish on_score"
_TOKENS = "token tokens good goods resource resources give gives"
_TITLES = "award awards title titles trophy longest largest"
_TURNS = "extra_turn double_turn skip_turn lose_turn skip"
_HOME = "remove return send_home take_home return_meeple capture"
_CONDITIONS = "if condition conditions requires require unless at_least at_most minimum min"

_AT_TOP = _hints(
    (_TITLES, 'an award is a [token.ID] with most = POINTS, and a [rule.ID] with record = "ID" passes it on'),
    ("good goods resource resources", 'write a [token.ID], and a [rule.ID] with gain = "ID"'),
    ("follower followers meeple meeples piece pieces", "write a [figure.ID], or a [role.ID] for a way to score"),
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
    (
        "put walk neutral reach move moves",
        "neutral figures, and figures that move or go on old tiles, cannot be expressed",
    ),
    ("roll dice die", "dice cannot be expressed"),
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
        ("to player pays whom", "write who"),
        (
            "factor multiplier rate add_rate end_add_rate",
            "a marking or a figure changes what a feature pays, not a rule",
        ),
        ("end_points", 'write a second rule with when = "end", or one with when = "scored" for both'),
        ("tile tiles marking", "name a marking of the tile under of or at"),
        ("price cost", "write negative points; only an action has a price"),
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
    "supply": _hints(("award majority bonus", "write most"), ("each value", "write points"), ("count", "write supply")),
    "copies": _hints(("after before first position", "write order: a lower one is drawn first")),
}
WORDS = _hints(
    ("placed played when-placed place tile-placed", 'write "laid" for a tile, or "figure-placed" for a figure'),
    ("completed complete closed", 'write "finished"'),
    ("surrounded full", 'write "finished", and name the building under of'),
    ("any-time", 'paid moves cannot be expressed; a rule with when = "turn-end" and may = true is the nearest'),
    ("cities roads fields", 'write "finished", "unfinished" or "features", with a terrain'),
    ("shields monasteries gardens", 'write "markings", and name them under markings'),
    ("city road", 'write "feature" for the one that the event or the figure concerns'),
    ("7x7 9x9", 'beyond "5x5", write the rows out, as in ["xxxxxxx", ...]'),
    ("double again", 'write "extra"'),
    ("game-end end-of-game final", 'write "end"'),
    ("instead-of-figure", 'write when = "laid", with a home, may = true and instead_of_figure = true'),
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
