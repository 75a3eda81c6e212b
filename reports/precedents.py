"""The official elements and their figures, as tables of text."""

from collections.abc import Iterator, Sequence

from analysis.studies.tiles import precedents
from analysis.studies.tiles.measure import DRAW_VALUE, LUCK, TAKEOVER, WORTH
from analysis.studies.tiles.precedents import Precedent
from analysis.verdicts import Question
from reports.text import sentence_case
from reports.words.figures import number
from reports.words.names import precedent_name, set_name

KINDS = {"base": "base role", "role": "role for a meeple", "rule": "rule or token", "set": "whole set"}
MEANINGS = {
    WORTH: "The points that a player loses who must do without it, in a game as long as the base game.",
    TAKEOVER: "Its points, for every 100 from roads, cities, fields and monasteries.",
    LUCK: "The points by which the draw of its tiles usually moves a player's lead.",
}
ASKS = {WORTH: Question.MATTERS, TAKEOVER: Question.TAKES_OVER, LUCK: Question.LUCK}
MOST_TILES = 5


def listing(tables: Sequence[int]) -> Iterator[tuple[str, str, list[str], list[list[str]]]]:
    """For each question a heading, what its figures are, the columns and the rows."""
    headings = ["", "kind", "set", *(f"{seats} players" for seats in tables)]

    def ranked(measure: str) -> list[list[str]]:
        found = [each for each in precedents.shipped() if measure in each.figures]
        found.sort(key=lambda each: -sum(abs(each.value(measure, seats) or 0) for seats in tables))
        return [_row(each, measure, tables) for each in found]

    for measure, meaning in MEANINGS.items():
        yield f"{sentence_case(ASKS[measure])}?", meaning, headings, ranked(measure)
    best = "What drawing one is worth against an average tile, in points."
    yield "Which tiles swing a game most?", best, headings, ranked(DRAW_VALUE)[:MOST_TILES]


def _row(precedent: Precedent, measure: str, tables: Sequence[int]) -> list[str]:
    figures = (precedent.figures[measure][seats] for seats in tables)
    cells = [f"{number(value, places=1)} ±{reach:.1f}" for value, reach in figures]
    return [precedent_name(precedent.name), KINDS.get(precedent.kind, precedent.kind), set_name(precedent.set), *cells]
