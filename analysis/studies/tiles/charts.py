"""One chart for each question of the study."""

from collections.abc import Iterator, Sequence

import pandas as pd

from analysis.outcome import Chart, Intervals, Stacked
from analysis.search.advice import ADVISED
from analysis.stats import Estimate, listed
from analysis.stats.display import interval_rows
from analysis.studies.games.measures import sources
from analysis.studies.tiles.bands import Range
from analysis.studies.tiles.choices import choices
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.evidence import Evidence, by_value
from analysis.studies.tiles.expansion import removals
from analysis.studies.tiles.roles import TOO_WEAK
from analysis.studies.tiles.subjects import judged_roles, judged_tiles, role_name, tile_groups, tile_name

DRAW_AXIS = "points of final margin, against an average tile"
MOST_CHECKS = 4
WIDEST = 6  # an interval, against the span of the sharper half of a chart


def charts(evidence: Evidence) -> Iterator[Chart]:
    for draw in (_roles, _tiles, _checks, _markings, _stages, _choices, _sources):
        yield from (chart for chart in draw(evidence) if len(chart.data))


def _ends(band: Range) -> tuple[float, float] | None:
    return band.ends if band.known else None


def _tile_chart(evidence: Evidence, title: str, caption: str, rows: list[Estimate]) -> Intervals:
    names = {tile.id: tile_name(tile) for tile in evidence.rules.tiles}
    data = interval_rows((names[row.id], row, {"tile": row.id}) for row in by_value(rows))
    label = "the experiment's band" if evidence.survey.settings.draw_value else "range of the base tiles"
    return Intervals(
        title, caption, data, DRAW_AXIS, band=_ends(evidence.ranges.tiles), band_label=label, reference=0.0
    )


def _tiles(evidence: Evidence) -> Iterator[Chart]:
    judged = {tile.id for tile in judged_tiles(evidence.rules)}
    rows = evidence.ledger.select("draw_value", kind="tile")
    caption = (
        "A tile's draw value is how much better a player finishes for having drawn it, and not an average tile. "
        "Lines are 95% intervals."
    )
    yield _tile_chart(evidence, "What is drawing each added tile worth?", caption, [r for r in rows if r.id in judged])
    caption = "The same measure for the base tiles, which get no verdict."
    yield _tile_chart(evidence, "What are the base tiles worth?", caption, [r for r in rows if r.id not in judged])


def _role_chart(evidence: Evidence, title: str, caption: str, data: pd.DataFrame) -> Intervals:
    label = "the experiment's band" if evidence.survey.settings.edge_per_use else "range of the base roles"
    band = _ends(evidence.ranges.roles)
    return Intervals(title, caption, data, "edge per use, in points", band=band, band_label=label, reference=0.0)


def _legible(rows: Sequence[Estimate]) -> list[Estimate]:
    """Without the few intervals that are so wide that the rest would shrink to dots."""
    known = [row for row in rows if row.low is not None and row.high is not None]
    if not known:
        return list(rows)
    known.sort(key=lambda row: row.reading.error)
    sharper = known[: (len(known) + 1) // 2]
    span = max(row.high or 0 for row in sharper) - min(row.low or 0 for row in sharper)
    return [row for row in rows if row in known and (row.high or 0) - (row.low or 0) <= WIDEST * span]


def _roles(evidence: Evidence) -> Iterator[Chart]:
    rows = by_value(evidence.ledger.select("edge_per_use"))
    shown = _legible(rows)
    caption = (
        "A role's edge is the final margin that a player loses who may not take it, and is shown for each time that a "
        "free player does. Lines are 95% intervals."
    )
    if any(row.reading.ruled == TOO_WEAK for row in shown):
        caption += " A role that is taken too seldom is too weak wherever it lies."
    if hidden := [evidence.the_role(row.id) for row in rows if row not in shown]:
        caption += f" Too uncertain to draw: {listed(hidden)}."
    data = interval_rows((role_name(evidence.rules, row.id), row) for row in shown)
    yield _role_chart(evidence, "Is each role worth playing?", caption, data)


def _checks(evidence: Evidence) -> Iterator[Chart]:
    series = {check.name: check.when for check in evidence.robustness.checks[:MOST_CHECKS]}
    if evidence.advice and evidence.advice.settings:
        series[ADVISED] = "with the advised numbers"
    if not series:
        return

    def data(measure: str, *, seldom: bool) -> pd.DataFrame:
        rows = [
            (role_name(evidence.rules, role), evidence.role(role, measure, variant), {"series": words})
            for role in judged_roles(evidence.rules)
            if evidence.seldom_taken(role) == seldom
            for variant, words in {"": "as asked", **series}.items()
        ]
        return interval_rows(rows).drop(columns="verdict", errors="ignore")

    caption = (
        "The edge per use again, with one thing changed at a time. Players of another skill are judged against "
        "their own band, which is not drawn."
    )
    yield _role_chart(evidence, "What do the roles' edges depend on?", caption, data("edge_per_use", seldom=False))
    caption = "How often these roles are taken, with one thing changed at a time. Left of the line a role is too weak."
    yield Intervals(
        "What would get the seldom-taken roles played?",
        caption,
        data("take_rate", seldom=True),
        "how often it is taken",
        percent=True,
        reference=evidence.survey.settings.take_rate,
    )


def _markings(evidence: Evidence) -> Iterator[Chart]:
    names = {tile.id: tile_name(tile) for tile in evidence.rules.tiles}
    rows = [
        (names[row.id], evidence.tile(row.id, f"{part}_value"), {"tile": row.id, "series": part})
        for row in by_value(evidence.ledger.select("marking_value", kind="tile"))
        for part in ("marking", "shape")
    ]
    caption = "A tile's draw value in two parts: its shape, measured on a twin without the marking, and the rest."
    yield Intervals("Is it the marking or the shape?", caption, interval_rows(rows), DRAW_AXIS, reference=0.0)


def _stages(evidence: Evidence) -> Iterator[Chart]:
    rows = [
        (group, evidence.ledger.row(f"group:{group}", "draw_value", at=stage), {"series": stage})
        for group in tile_groups(evidence.rules)
        for stage in STAGES
    ]
    caption = "The mean draw value of each group of tiles in each third of the game."
    yield Intervals("When is it good to draw them?", caption, interval_rows(rows), DRAW_AXIS, reference=0.0)


def _choices(evidence: Evidence) -> Iterator[Chart]:
    options = [option for choice in choices(evidence.rules) for option in choice.options]
    data = interval_rows((f"always {o.words}", evidence.ledger.row(o.subject, "cost_per_choice")) for o in options)
    caption = (
        "What a player loses by always taking one option, against one who chooses freely. A choice is real when "
        "every option lies right of the line."
    )
    floor = evidence.survey.settings.choice_cost
    yield Intervals("Are the choices real?", caption, data, "points lost per decision", reference=floor)


def _sources(evidence: Evidence) -> Iterator[Chart]:
    data = [
        {"label": variant or "all in play", "series": name, "value": value}
        for variant in ("", *(removal.name for removal in removals(evidence.rules)[:8]))
        for source, name in sources(evidence.rules).items()
        if (value := evidence.ledger.row(f"source:{source}", "points", variant).value or 0) > 0
    ]
    caption = "A player's mean points in a game, by what they were scored for."
    yield Stacked("Where do the points come from?", caption, pd.DataFrame(data), "points")
