"""Tells a score sheet's sums, averages and the like from its games: by their labels, and by their arithmetic."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean, median

from analysis.real.entries import Entry, Group
from analysis.real.grid import Grid
from analysis.real.headings import SCORE, names_a_summary, number_in

SUM, AVERAGE, SUMMARY = "sum", "average", "a summary, not a game"
MOST_AT_END = 12  # summaries of the whole sheet
LONGEST_BLOCK = 200  # games that a subtotal is looked for after
_STATISTICS: dict[str, Callable[[Sequence[float]], float]] = {
    SUM: sum, AVERAGE: fmean, "highest": max, "lowest": min, "median": median, "count": len,
}  # fmt: skip
_DOWN_A_COLUMN = re.compile(r"=.*\(.*?\$?([A-Z]+)\$?\d+:\$?\1\$?\d+", re.I)

Scores = dict[str, float]  # by player


def _agrees(shown: float, exact: float) -> bool:
    """Up to the rounding, or the cutting off, of what is shown."""
    return abs(shown - exact) < (0.1 if shown % 1 else 1) - 1e-9


def _statistic(shown: float, values: Sequence[float]) -> list[str]:
    return [how for how, work in _STATISTICS.items() if len(values) > 1 and _agrees(shown, work(values))]


def _score(entry: Entry) -> float | None:
    return entry.numbers.get(SCORE, sum(entry.numbers.values()) if entry.numbers else None)


def _is_formula(entry: Entry) -> bool:
    """One that was saved without its value."""
    return any(_DOWN_A_COLUMN.match(cell) for cell in entry.cells.values())


def drop_summary_rows(grid: Grid, groups: list[Group]) -> None:
    """Where each player has a row: those that sum up a game, or all the rows above."""
    entries = [entry for group in groups for entry in group.entries]
    times = Counter(entry.name.casefold() for entry in entries)
    any_named = any(entry.name for entry in entries)
    within = {id(entry): _within(entry, group) for group in groups for entry in group.entries[-3:]}
    always = Counter((entry.name.casefold(), how) for entry in entries for how in within.get(id(entry), ()))
    labelled = sum(bool(entry.label) for entry in entries) > len(groups)
    earlier: list[float] = []
    for group in groups:
        kept: list[Entry] = []
        for entry in group.entries:
            name, score = entry.name.casefold(), _score(entry)
            own = [how for how in within.get(id(entry), ()) if always[name, how] == times[name]]
            nameless = any_named and not name
            stands_out = nameless or (times[name] == 1 and not (kept and entry.label) and group is groups[-1])
            stands_out |= not entry.label and labelled and not name
            overall = _statistic(score, earlier) if score is not None and stands_out else []
            if (
                _is_formula(entry)
                or (names_a_summary(name) and (len(name.split()) == 1 or own or overall))
                or (nameless and (overall or within.get(id(entry))))
                or (times[name] > 1 and {SUM, AVERAGE}.intersection(own))
                or (overall and ((SUM in overall and len(earlier) > max(2, len(kept))) or (score or 0) % 1))
            ):
                grid.leave_out(entry.place, SUMMARY)
            elif nameless and not names_a_summary(group.name):
                grid.complain(entry.place, "whose score is this? Name the player, or start the row with '# '")
            elif how := SUM if SUM in own else overall[0] if overall and len(earlier) > max(2, len(kept)) else "":
                grid.complain(
                    entry.place,
                    f"is {entry.name!r} a player? The score is the {how} of those above. If so, move the row up in "
                    "its game; if not, start it with '# '",
                )
            else:
                kept.append(entry)
                earlier += [score] if score is not None and not names_a_summary(group.name) else []
        group.entries = kept
    groups[:] = [group for group in groups if group.entries]


def _within(entry: Entry, group: Group) -> list[str]:
    above = group.entries[: next(at for at, other in enumerate(group.entries) if other is entry)]
    scores = [s for other in above if not names_a_summary(other.name) and (s := _score(other)) is not None]
    return [] if (score := _score(entry)) is None else _statistic(score, scores)


def _scores(group: Group) -> Scores:
    found = ((entry.name.casefold() or str(at), _score(entry)) for at, entry in enumerate(group.entries))
    return {name: score for name, score in found if score is not None}


def _summarises(shown: Scores, games: Sequence[Scores]) -> str:
    """What `shown` is of these games, for every player in it."""
    if len(shown) < 2 or len(games) < 2:
        return ""
    columns = {name: [game[name] for game in games if name in game] for name in shown}
    for how, work in _STATISTICS.items():
        if all(_agrees(shown[name], work(values) if values else 0) for name, values in columns.items()):
            return how
    wins = Counter(name for game in games for name in game if game[name] == max(game.values()))
    return "wins" if all(shown[name] == wins[name] for name in shown) else ""


def _shape(label: str) -> str:
    """Labels of one sheet's games are alike in this."""
    return "empty" if not label else "digit" if label[0].isdigit() else "mixed" if re.search(r"\d", label) else "word"


def _usual_shape(shapes: list[str]) -> str:
    """That of most labels, and of those with digits where it is close. One label among many rows is no custom."""
    counts = Counter(shapes)
    usual = max(("digit", "mixed", "word"), key=lambda shape: counts[shape] * (1 if shape == "word" else 2))
    return usual if counts[usual] > 1 or shapes[0] == usual else shapes[0]


def without_summaries(grid: Grid, groups: list[Group]) -> list[Group]:
    """The games among them. A row that may be either is asked about."""
    rest = []
    for group in groups:
        if (names_a_summary(group.label) and "best of" not in group.label.lower()) or _is_formula(group.entries[0]):
            grid.leave_out(_places(group), SUMMARY)
        else:
            rest.append(group)
    if not rest:
        return []
    scores, shapes = [_scores(group) for group in rest], [_shape(group.label) for group in rest]
    usual = _usual_shape(shapes)
    numbered = usual == "digit" and all(number_in(g.label) is not None for g in rest if _shape(g.label) == usual)
    patterns = [re.sub(r"\d+", "0", group.label) for group in rest]
    games: list[Group] = []
    above: list[Scores] = []
    since = 0  # the first game after the last summary
    for at, (group, own, shape) in enumerate(zip(rest, scores, shapes, strict=True)):
        odd, last = shape != usual, at == len(rest) - 1
        bases = [above[since:]] * (len(above) - since <= LONGEST_BLOCK) + [above] * (at >= len(rest) - MOST_AT_END)
        if not above:
            bases = [[each for each, its in zip(scores[at + 1 :], shapes[at + 1 :], strict=True) if its == usual]]
        how = next(filter(None, (_summarises(own, base) for base in bases)), "")
        trailing = last or 0 < since == len(above)
        sure = odd or any(score % 1 for score in own.values()) or (how == SUM and (last or shape != "digit"))
        if how and sure:
            grid.leave_out(_places(group), SUMMARY)
            since = len(above)
            continue
        if how == SUM or (how and (shape == "empty" or patterns.count(patterns[at]) == 1)):
            why = f"It has the {how} of other rows"
        elif odd and (shape == "word" or (shape != "empty" and usual != "empty" and trailing)):
            why = f"{group.label!r} is not like the names of the other games"
        elif shape == "empty" and last and numbered:
            why = "The other games have numbers"
        elif shape in ("empty", "word") and trailing and _out_of_scale(own, above):
            why = "Its numbers are not like the scores above"
        else:
            games.append(group)
            above.append(own)
            continue
        advice = "If so, number it like the others, in a column 'game'; if not, start it with '# '"
        grid.complain(group.place, f"is this a game? {why}. {advice}")
    return games


def _out_of_scale(own: Scores, games: list[Scores]) -> bool:
    scores = [score for game in games for score in game.values()]
    if len(games) < 2 or not own or not scores:
        return False
    return min(own.values()) > 1.5 * max(scores) or max(own.values()) < min(scores) / 3


def _places(group: Group) -> str:
    return ", ".join(dict.fromkeys(entry.place for entry in group.entries))
