"""The charts and tables of the `tiles` study."""

from collections.abc import Iterator, Sequence

from analysis.search.advice import ADVISED
from analysis.stats import Estimate, by_value
from analysis.studies.games.measures import GAME
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.markings import ALONE
from analysis.studies.tiles.mechanisms import chief_measure
from analysis.studies.tiles.subjects import (
    all_mechanisms,
    base_set,
    in_deck,
    judged_tiles,
    playable_roles,
    shuffled_tiles,
)
from reports.model import Chart, Intervals, Stacked, Table
from reports.studies.display import LINES, Cell, Labelled, intervals, points_by_source, table, verdict
from reports.text import listed, sentence_case
from reports.words.mechanisms import described
from reports.words.names import left_out, set_name, set_names
from reports.words.roles import usual_roles
from reports.words.run import Run
from reports.words.sureness import when
from reports.words.tiles import TRAITS, usual_tiles
from sim.words import describe_role

DRAW_AXIS = "points gained by drawing it, against an average tile"
WIDEST = 6  # an interval, against the span of the sharper half of a chart
MOST_CHECKS = 4
GAINS = {"Gain per use": "edge_per_use", "Gain in a game": "point_edge", "Gain in wins": "win_edge"}
WEIGHTS = {
    "Comes up": "happens",
    "Uses": "uses",
    "Points": "points",
    "Points per use": "points_per_use",
    "Decides": "decides",
    "Gain per use": "edge_per_use",
}
USE = {
    "Taken": "take_rate",
    "Uses a game": "uses",
    "Points per use": "points_per_use",
    "Spread": "points_spread",
    "Turns tied up": "turns_tied_up",
    "Points per turn": "points_per_turn",
    "Finished": "finished",
}


def _added(run: Run) -> list[str]:
    return [each for each in run.rules.sets if each != base_set(run.rules)]


def question(run: Run) -> str:
    if len(focus := run.outcome.experiment.focus) == 1:
        return f"{'Are' if focus[0].startswith('group:') else 'Is'} {run.the(focus[0])} balanced?"
    added = _added(run) or run.rules.sets
    return f"Is {set_name(added[0])} balanced?" if len(added) == 1 else "Are these expansions balanced?"


def effects(run: Run) -> str:
    return f"The game without → with {set_names(_added(run))}" if _added(run) else "The game as a whole"


def notes(run: Run) -> Iterator[str]:
    rules, players = run.rules, run.outcome.players
    yield (
        f"A role is fine when a use gains about as much as that of {usual_roles(run)}, and a tile when it is about as "
        f"good to draw as {usual_tiles(run)}. [bands] in an experiment sets other ranges. A verdict allows for how "
        "many were judged, and for luck in the range itself."
    )
    shuffled = shuffled_tiles(rules)
    if fixed := [run.name(f"tile:{tile.id}") for tile in rules.tiles if in_deck(rules, tile) and tile not in shuffled]:
        yield f"No worth is given for {listed(fixed)}: chance does not decide who draws it."
    if len({player.name for player in players}) > 1:
        yield f"Roles are measured with {players[0].name}, the first strategy, in every seat."
    if rules.team:
        yield (
            "In team games, game points only break ties: look at the figures in wins too. A tile counts for the team "
            "that the deal's first order gives it to, even if the game ends before it is drawn."
        )


def _banded(
    run: Run, what: str, title: str, caption: str, rows: Sequence[Labelled], *, judged: bool = True
) -> Intervals:
    """`what` is "roles" or "tiles"."""
    band, settings = getattr(run.facts["ranges"], what), run.facts["settings"]
    own, usual = (
        (settings.draw_value, usual_tiles(run)) if what == "tiles" else (settings.edge_per_use, usual_roles(run))
    )
    return Intervals(
        title,
        f"{caption} {LINES}",
        intervals(rows, verdicts=judged),
        DRAW_AXIS if what == "tiles" else "points gained by each use",
        band=band.ends if band.known else None,
        band_label="the range that the experiment asks for" if own else f"the range of {usual}",
        reference=0.0,
    )


def _legible(rows: Sequence[Estimate]) -> list[Estimate]:
    """Without the few intervals that are so wide that the rest would shrink to dots."""
    known = sorted((r for r in rows if r.low is not None and r.high is not None), key=lambda row: row.reading.error)
    sharper = known[: (len(known) + 1) // 2]
    span = max((row.high or 0 for row in sharper), default=0) - min((row.low or 0 for row in sharper), default=0)
    return [row for row in rows if not known or (row in known and (row.high or 0) - (row.low or 0) <= WIDEST * span)]


def charts(run: Run) -> Iterator[Chart]:
    roles = by_value(run.select("edge_per_use"))
    shown = _legible(roles)
    hidden = run.names(row for row in roles if row not in shown)
    caption = "What each use gains, against a player who must do without the role."
    caption += f" Too uncertain to draw: {hidden}." * bool(hidden)
    yield _banded(run, "roles", "Is each role worth playing?", caption, [(run.name(r.subject), r) for r in shown])
    weighed = by_value(run.select("decides"))
    yield Intervals(
        "How many games does each rule decide?",
        f"The games with another winner once its points are struck, beside the base game's sources. {LINES}",
        intervals((sentence_case(run.the(row.subject).removeprefix("the ")), row) for row in weighed),
        "games decided",
        percent=True,
        band=next(((r.band_low, r.band_high) for r in weighed if r.band_low is not None and r.band_high), None),
        band_label="neither next to nothing, nor more than any source of the base game",
    )
    drawn, caption = by_value(run.select("draw_value", kind="tile")), "How much better a player ends for drawing it."
    base = {tile.id for tile in run.rules.tiles if tile.set == base_set(run.rules)}
    others = usual_tiles(run) if all(row.verdict or row.id in base for row in drawn) else "the tiles without a verdict"
    for title, new in (("What is drawing each new tile worth?", True), (f"What are {others} worth?", False)):
        rows = [(run.name(row.subject), row, {"tile": row.id}) for row in drawn if bool(row.verdict) == new]
        yield _banded(run, "tiles", title, caption, rows)
    yield from _checks(run)
    split = intervals(
        (run.name(row.subject), run.row(row.subject, f"{part}_value"), {"tile": row.id, "series": part})
        for row in by_value(run.select("marking_value", kind="tile"))
        for part in ("marking", "shape")
    )
    caption = f"A tile's worth in two parts: that of a twin without the marking, and the rest. {LINES}"
    yield Intervals("Is it the marking or the shape?", caption, split, DRAW_AXIS, reference=0.0)
    groups = (row for row in run.select("draw_value", kind="group", at=None) if row.at in STAGES)
    stages = intervals((run.name(row.subject), row, {"series": row.at}) for row in groups)
    caption = f"The worth of each group of tiles in each third of the game. {LINES}"
    yield Intervals("When is it good to draw them?", caption, stages, DRAW_AXIS, reference=0.0)
    options = intervals((f"always {run.name(row.subject)}", row) for row in run.select("cost_per_choice"))
    caption = f"In a real choice, always taking the same option costs more than the black line. {LINES}"
    floor = run.facts["settings"].choice_cost
    yield Intervals("Are the choices real?", caption, options, "points lost each time", reference=floor)
    yield _sources(run)[0]


def _checks(run: Run) -> Iterator[Intervals]:
    roles = [finding for finding in run.outcome.findings if finding.kind == "role"]
    series = {check.again.variant: when(run, check) for finding in roles for check in finding.checks or ()}
    series = dict(list(series.items())[:MOST_CHECKS]) | (
        {ADVISED: "with the numbers to try"} if run.outcome.recommended else {}
    )

    def rows(measure: str, *, seldom: bool) -> list[Labelled]:
        return [
            (run.name(finding.subject), run.row(finding.subject, measure, variant), {"series": words})
            for finding in roles
            if series and finding.facts.get("seldom", False) == seldom
            for variant, words in {"": "as asked", **series}.items()
        ]

    caption = "With one thing changed at a time. Players of another skill have another range, which is not drawn."
    gains = rows("edge_per_use", seldom=False)
    yield _banded(run, "roles", "What do the roles' gains depend on?", caption, gains, judged=False)
    yield Intervals(
        "What would get the seldom-taken roles played?",
        f"With one thing changed at a time. Left of the black line a role is seldom taken. {LINES}",
        intervals(rows("take_rate", seldom=True), verdicts=False),
        "how often it is taken",
        percent=True,
        reference=run.facts["settings"].take_rate,
    )


def _played(run: Run) -> dict[str, str]:
    """The rules as asked and each removal, by variant."""
    found = (row.variant for row in run.select("score", kind="game", variant=None) if row.value is not None)
    return {"": "All in play"} | {v: f"Without {left_out(v)}" for v in found if v.startswith("without ")}


def _sources(run: Run) -> tuple[Stacked, Table]:
    sources, played = (row.subject for row in run.select("points", kind="source")), _played(run)
    return points_by_source(run, {s: {label: run.row(s, "points", v) for v, label in played.items()} for s in sources})


def tables(run: Run) -> Iterator[Table]:
    def figures(subject: str, measures: dict[str, str]) -> dict[str, Cell]:
        named = {sentence_case(subject.partition(":")[0]): run.name(subject)}
        return {**named, **{heading: run.row(subject, measure) for heading, measure in measures.items()}}

    roles = [f"role:{role}" for role in playable_roles(run.rules)]
    rows = (figures(role, GAINS) | verdict(run.row(role, "edge_per_use")) for role in roles)
    yield table("What each role gains", "In points and in wins, against a player who must do without it.", rows)
    yield table(
        "How each role is used",
        "Taken: of the times it could be, or for a figure of its own, of a player's games. Spread: the standard "
        "deviation of the points per use. Finished: the uses that scored before the end.",
        (figures(role, USE) for role in roles),
    )
    rows = ({"Role": run.name(role), "Rule": describe_role(run.rules, role[5:])} for role in roles)
    yield table("The roles' rules", "As they were played.", rows)
    subjects = all_mechanisms(run.rules)
    named: dict[str, dict[str, Cell]] = {s: {"Name": run.name(s), "Kind": s.partition(":")[0]} for s in subjects}
    yield table(
        "Rules, tokens and special figures",
        "Comes up: the games in which it does at all. Uses and points are a player's in a game. Decides: the games "
        "with another winner once its points are struck. Gain per use: against a player who may not use the figure.",
        (
            named[s]
            | {heading: run.row(s, measure) for heading, measure in WEIGHTS.items()}
            | verdict(run.row(s, chief_measure(run.rules, s)))
            for s in subjects
        ),
    )
    rows = (named[subject] | {"Rule": described(run.rules, subject)} for subject in subjects)
    yield table("The further rules", "As they were played.", rows)
    new = [f"tile:{tile.id}" for tile in judged_tiles(run.rules)]
    tiles = list(dict.fromkeys([*new, *(f"tile:{tile.id}" for tile in shuffled_tiles(run.rules))]))
    worth = {"Worth in points": "draw_value", "Worth in wins": "draw_win"}
    rows = (figures(tile, worth) | verdict(run.row(tile, "draw_value")) for tile in tiles)
    yield table("Tiles", "What drawing the tile gains, against an average tile.", rows)
    yield table(
        "Tiles: stage, marking and shape",
        "Its worth in points in each third of the game, and split into marking and shape with all marked tiles "
        "replaced by their twins at once. Marking alone: with only this tile replaced.",
        (
            figures(tile, {"Marking": "marking_value", "Shape": "shape_value"})
            | {"Marking alone": run.row(tile, "marking_value", at=ALONE)}
            | {stage.capitalize(): run.row(tile, "draw_value", at=stage) for stage in STAGES}
            for tile in new or tiles
        ),
    )
    costs = {"Chosen": "chosen", "Cost in a game": "always_cost", "Cost each time": "cost_per_choice"}
    rows = (figures(r.subject, costs) | verdict(run.row(r.subject, "cost_per_choice")) for r in run.select("chosen"))
    yield table("Choices", "How often free players take each option, and the points lost by always taking it.", rows)
    traits = {heading: ("seat:0" if m == "win_share" else GAME, m) for m, heading in TRAITS.items()}
    yield table(
        "The game with and without",
        "Won from behind: at half time. Decided by one scoring: the winner's largest was at least "
        f"{run.facts['settings'].huge_scoring:g} points, and more than the winning margin. Better player: an expert "
        "among casual players.",
        ({"Rules": label, **{h: run.row(*key, v) for h, key in traits.items()}} for v, label in _played(run).items()),
    )
    yield _sources(run)[1]
