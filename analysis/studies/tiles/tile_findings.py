"""What the report says of tiles: their draw values, when in the game they count, and marking against shape."""

import math
from collections.abc import Iterator, Sequence

import polars as pl

from analysis.outcome import Finding, GameLink
from analysis.stats import FINE, UNDECIDED, Estimate, certainty, listed, said
from analysis.studies.examples import extreme, typical
from analysis.studies.robustness import by_sign
from analysis.studies.seating import capital
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.evidence import Evidence, band_in_words, by_value
from analysis.studies.tiles.roles import TOO_STRONG, TOO_WEAK
from analysis.studies.tiles.subjects import judged_tiles, tile_groups, tile_name

MOST_NAMED = 6


def flagged_tiles(evidence: Evidence) -> Iterator[Finding]:
    for verdict, direction in ((TOO_STRONG, 1), (TOO_WEAK, -1)):
        rows = _named(evidence, by_value([row for row in _verdicts(evidence) if row.verdict == verdict])[::direction])
        if not rows:
            continue
        worst = next(iter(rows.values()))
        fails = any(evidence.robustness.failures(row) for row in rows.values())
        yield Finding(
            f"{_the_tiles_are(rows)} {verdict}{', though not every check agrees' if fails else ''}.",
            f"Against an average tile, drawing one changes the margin by {_values(rows)}. {_band(evidence, worst)}",
            certainty(*rows.values()),
            _cause(evidence, worst, direction),
            evidence.robustness.caveat(rows),
            "problem",
            _games(evidence, worst, direction),
        )


def other_tiles(evidence: Evidence) -> Iterator[Finding]:
    rows = _verdicts(evidence)
    fine, undecided = ([row for row in rows if row.verdict == verdict] for verdict in (FINE, UNDECIDED))
    if ranked := by_value(fine):
        ends = _named(evidence, [ranked[0], ranked[-1]])
        which = "Every added tile is" if len(fine) == len(rows) else "Most added tiles are"
        if 2 * len(fine) <= len(rows):
            which = _the_tiles_are(_named(evidence, fine))
        yield Finding(
            f"{which} in line.",
            f"Against an average tile, drawing one of these changes the final margin by "
            f"{'anything from ' * (len(ends) > 1)}{' down to '.join(_each(ends))}. "
            f"{_band(evidence, ranked[0])}",
            certainty(*fine),
            caveat=evidence.robustness.caveat(_named(evidence, fine)),
            tone="fine",
            games=_games(evidence, ranked[0], 1),
        )
    if undecided:
        nearest = _named(evidence, sorted(undecided, key=_room))
        which = "every added tile" if len(undecided) == len(rows) > 1 else listed(nearest, most=MOST_NAMED)
        text = f"Draw values: {_values(nearest)}. {_band(evidence, undecided[0])}" if by_value(undecided) else ""
        yield Finding(f"This run leaves {which} undecided.", text, certainty(*undecided), tone="undecided")
    if not rows and (ranked := by_value(evidence.ledger.select("draw_value", kind="tile"))):
        ends = _named(evidence, [ranked[0], ranked[-1]])
        yield Finding(
            f"The best tile to draw is {next(iter(ends))}, and the worst {list(ends)[-1]}.",
            f"Against an average tile, they change the final margin by {_values(ends)}.",
            certainty(*ranked),
            "The base tiles set the band and get no verdict. Add an expansion with --sets to have its tiles judged.",
            games=_games(evidence, ranked[0], 1),
        )


def _room(row: Estimate) -> float:
    """How far inside its band a value lies; below zero outside it."""
    if row.value is None or row.band_low is None or row.band_high is None:
        return math.inf
    return min(row.value - row.band_low, row.band_high - row.value)


def _verdicts(evidence: Evidence) -> list[Estimate]:
    return [evidence.tile(tile.id) for tile in judged_tiles(evidence.rules)]


def _named(evidence: Evidence, rows: Sequence[Estimate]) -> dict[str, Estimate]:
    names = {tile.id: tile_name(tile) for tile in evidence.rules.tiles}
    unique = len(set(names.values())) == len(names)
    return {names[row.id] if unique else row.id: row for row in rows}


def _the_tiles_are(rows: dict[str, Estimate]) -> str:
    names = listed(rows, most=MOST_NAMED)
    return f"The tile {names} is" if len(rows) == 1 else f"The tiles {names} are"


def _each(rows: dict[str, Estimate]) -> list[str]:
    return [f"{said(row, signed=True)} for {name}" for name, row in rows.items() if row.value is not None]


def _values(rows: dict[str, Estimate]) -> str:
    return listed(_each(rows)[:MOST_NAMED])


def _band(evidence: Evidence, row: Estimate) -> str:
    if row.band_low is None:
        return ""
    whose = "The experiment's band is" if evidence.survey.settings.draw_value else "The base tiles range from"
    return f"{whose} {band_in_words(row, signed=True)}."


def _cause(evidence: Evidence, row: Estimate, direction: int) -> str:
    marking, shape = evidence.tile(row.id, "marking_value"), evidence.tile(row.id, "shape_value")
    if marking.value is None or shape.value is None or not (marking.sign or shape.sign):
        return ""
    parts = f"Of {row.id}, {said(marking, signed=True)} is the marking and {said(shape, signed=True)} the shape"
    if direction * marking.value > direction * shape.value:
        return f"{parts}: change what the marking pays."
    return f"{parts}: put the marking on another shape."


def _games(evidence: Evidence, row: Estimate, direction: int) -> tuple[GameLink, ...]:
    place = [tile.id for tile in evidence.rules.tiles].index(row.id)
    score = pl.when(pl.col("draw_tile").list.contains(place)).then(pl.col("score").cast(pl.Int32))
    return (
        *typical(evidence.rows, score, f"a typical game with {row.id}"),
        *extreme(evidence.rows, score * direction, f"its drawer's {'best' if direction > 0 else 'worst'} game"),
    )


def _groups(evidence: Evidence, measure: str, at: str = "") -> dict[str, Estimate]:
    """By group; but by tile for a set whose few tiles name no groups."""
    rows: dict[str, Estimate] = {}
    for group, tiles in tile_groups(evidence.rules).items():
        if len(tiles) == 1 or (len(tiles) <= MOST_NAMED and not tiles[0].group):
            rows |= {tile_name(tile): evidence.tile(tile.id, measure, at) for tile in tiles}
        else:
            rows[f"the {group} tiles"] = evidence.ledger.row(f"group:{group}", measure, at=at)
    return {name: row for name, row in rows.items() if row.value is not None}


def marking_or_shape(evidence: Evidence) -> Iterator[Finding]:
    added, shapes = _groups(evidence, "marking_value"), _groups(evidence, "shape_value")
    if not added:
        return
    ranked = sorted(added, key=lambda name: -abs(added[name].value or 0))[:MOST_NAMED]
    text = " ".join(
        f"For {name} the marking is worth {said(added[name], signed=True)} and the shape "
        f"{said(shapes[name], signed=True, unit=False)}."
        for name in ranked
    )
    clear = {name: added[name] for name in ranked if added[name].reading.sign(len(added))}
    if not clear:
        headline = "This run cannot tell the marked tiles from their unmarked twins."
        yield Finding(headline, text, certainty(*added.values()), tone="undecided")
        return
    caveat = evidence.robustness.caveat({f"the marking of {name}": row for name, row in clear.items()}, by_sign)
    yield Finding(f"The marking matters most on {next(iter(clear))}.", text, certainty(*clear.values()), caveat=caveat)


def timing(evidence: Evidence) -> Iterator[Finding]:
    early, late = (_groups(evidence, "draw_value", stage) for stage in (STAGES[0], STAGES[-1]))
    shifts = {name: (late[name].reading - early[name].reading).sign(len(early)) for name in early if name in late}
    better = {when: [name for name, sign in shifts.items() if sign == s] for when, s in (("early", -1), ("late", 1))}
    moved = [name for names in better.values() for name in names][:MOST_NAMED]
    if moved:
        headline = ", and ".join(f"{listed(names, most=3)} {when}" for when, names in better.items() if names)
        text = " ".join(
            f"{capital(name)}: {said(early[name], signed=True)} in the first third of the game, and "
            f"{said(late[name], signed=True, unit=False)} in the last."
            for name in moved
        )
        caveat = "Each is measured against the average tile of the same third."
        yield Finding(f"It is better to draw {headline}.", text, certainty(early[moved[0]]), caveat=caveat)
