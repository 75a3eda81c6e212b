"""The charts and tables of the `tiles` study."""

from collections.abc import Iterator, Mapping
from statistics import fmean

import pandas as pd

from analysis.search.variants import ADVISED
from analysis.stats import TOLERANCE, Estimate, Ledger, by_value
from analysis.studies.games.measures import GAME
from analysis.studies.tiles import usage, what_ifs
from analysis.studies.tiles.contents import base_set, in_deck, shuffled_tiles
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.findings import Facts
from analysis.studies.tiles.measure import DRAW_VALUE, LUCK, TAKEOVER, WORTH
from analysis.studies.tiles.standard import ABOVE, BELOW
from analysis.studies.tiles.whole_game import AS_LONG
from analysis.subject import Subject
from reports.model import Bars, Chart, Intervals, Stacked, Table
from reports.precedents import ASKS, MEANINGS
from reports.studies.display import LINES, Cell, intervals, points_by_source, table
from reports.text import listed, sentence_case
from reports.words import TONES, elements, worded
from reports.words.names import precedent_name, set_name, set_names
from reports.words.rates import described
from reports.words.run import Run
from reports.words.tiles import TRAITS

DRAW_AXIS = "points gained by drawing it, against an average tile"
QUESTIONS = {
    "Worth": WORTH,
    "Points a game": "point_edge",
    "Wins": "win_edge",
    "Share of the score": "share_of_score",
    "Weight": TAKEOVER,
    "Base points": "crowding",
    "Luck": LUCK,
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


def answer(run: Run) -> str:
    """Of a what-if: about one subject, its best variant; about several, what the variants put out of line."""
    best = [finding for finding in run.outcome.findings if finding.kind == "best variant"]
    worse = [finding for finding in run.outcome.findings if finding.kind == what_ifs.KIND and finding.facts.spoils]
    told = best if len(best) == 1 else worse
    return worded(told[0], run).headline + f" It is one of {len(told)} such cases." * (len(told) > 1) if told else ""


def _added(run: Run) -> list[str]:
    return [each for each in run.rules.sets if each != base_set(run.rules)]


def question(run: Run) -> str:
    if len(focus := run.outcome.experiment.focus) == 1:
        return f"{'Are' if focus[0].startswith('group:') else 'Is'} {run.the(focus[0])} balanced?"
    added = _added(run) or run.rules.sets
    return f"Is {set_name(added[0], run.rules)} balanced?" if len(added) == 1 else "Are these expansions balanced?"


def effects(run: Run) -> str:
    if not any(finding.kind == "whole game" for finding in run.outcome.findings):
        return "The game as a whole"
    added = set_names(_added(run), run.rules)
    return f"A game for {run.outcome.experiment.seats}: a base game with as many tiles → with {added}"


def notes(run: Run) -> Iterator[str]:
    rules, players, facts = run.rules, run.outcome.players, run.facts(Facts)
    yield (
        f"Each element is held against the official ones of its kind, at the same number of players. It is in line "
        f"from 1/{BELOW:g} of the weakest to {ABOVE:g} times the strongest, and borderline within "
        f"{TOLERANCE:.0%} of that. "
        "`carcasim show precedents` lists them, and [aims] in an experiment names one to aim at."
    )
    if facts.idle:
        yield f"Not used, since elements are judged by their precedents: {listed(facts.idle)}."
    shuffled = shuffled_tiles(rules)
    if fixed := [run.name(f"tile:{tile.id}") for tile in rules.tiles if in_deck(rules, tile) and tile not in shuffled]:
        yield f"No worth is given for {listed(fixed)}: chance does not decide who draws it."
    if len({player.name for player in players}) > 1:
        yield f"Doing without an element is measured with {players[0].name}, the first strategy, in every seat."
    if players[0].name != "expert" or rules.team:
        yield "The precedents were measured with expert players and without teams, so they are a rough guide here."
    if rules.team:
        yield (
            "In team games, game points only break ties: look at the figures in wins too. A tile counts for the team "
            "that the deal's first order gives it to, even if the game ends before it is drawn."
        )


def _tables(run: Run) -> dict[int, Ledger]:
    return {seats: run.outcome.ledger.table(seats) for seats in run.outcome.experiment.tables}


def _among_precedents(run: Run, measure: str) -> Bars:
    """Each element that is judged, under the rules as asked and in each variant."""
    judged = dict.fromkeys((v.variant, t.players, t.chief.subject) for v in run.outcome.verdicts for t in v.tables)
    rows = [run.outcome.ledger.table(seats).row(subject, measure, variant) for variant, seats, subject in judged]
    rows = [row for row in rows if row.value is not None and row.verdict and row.kind != "set"]
    signed = measure != WORTH
    data: list[dict[str, object]] = [
        {
            "label": ": ".join([run.name(row.subject), *[run.name(f"variant:{row.variant}")] * bool(row.variant)]),
            "panel": row.players,
            "value": abs(row.reading.value) if signed else row.value,
            "tone": TONES.get(row.verdict, "problem"),
            "band_low": None if signed else row.band_low,
            "band_high": row.band_high,
        }
        for row in rows
    ]
    own = {row.subject for row in rows if not row.variant}
    printed = [each for each in run.facts(Facts).standard.printed if measure in each.figures and each.kind != "set"]
    data += [
        {"label": precedent_name(each.name), "panel": seats, "value": abs(each.value(measure, seats) or 0)}
        for each in printed
        if not (each.subject in own and each.set in run.rules.sets) and (each.kind != "base" or measure == WORTH)
        for seats in sorted({row.players or 0 for row in rows})
    ]
    sizes = {
        label: fmean(float(str(d["value"])) for d in data if d["label"] == label)
        for label in {d["label"] for d in data}
    }
    data.sort(key=lambda each: (-sizes[each["label"]], str(each["label"]), str(each["panel"])))
    frame = pd.DataFrame([each | {"panel": f"{each['panel']} players"} for each in data])
    caption = f"{MEANINGS[measure]} Yours are in colour, with a tick at each line that they are held against."
    return Bars(f"{sentence_case(ASKS[measure])}?", caption, frame, run.label(Estimate(GAME, measure)))


def charts(run: Run) -> Iterator[Chart]:
    yield from (_among_precedents(run, measure) for measure in MEANINGS)
    if run.facts(Facts).what_if and not run.facts(Facts).elements.tiles:
        return
    seats = run.outcome.experiment.seats
    drawn = by_value(run.select(DRAW_VALUE, kind="tile"))
    caption = f"How much better one of {seats} players ends for drawing it. {LINES}"
    for title, new in (("What is drawing each new tile worth?", True), ("What are the other tiles worth?", False)):
        rows = [(run.name(row.subject), row, {"tile": row.id}) for row in drawn if bool(row.verdict) == new]
        band = next((row.reading.band for _, row, _ in rows), None)
        yield Intervals(title, caption, intervals(rows), DRAW_AXIS, band=band, band_label="in line", reference=0.0)
    split = intervals(
        (run.name(row.subject), run.row(row.subject, f"{part}_value"), {"tile": row.id, "series": part})
        for row in by_value(run.select("marking_value", kind="tile"))
        for part in ("marking", "shape")
    )
    caption = f"A tile's worth in two parts: that of a twin without the marking, and the rest. {LINES}"
    yield Intervals("Is it the marking or the shape?", caption, split, DRAW_AXIS, reference=0.0)
    groups = (row for row in run.select(DRAW_VALUE, kind="group", at=None) if row.at in STAGES)
    stages = intervals((run.name(row.subject), row, {"series": row.at}) for row in groups)
    caption = f"The worth of each group of tiles in each third of the game. {LINES}"
    yield Intervals("When is it good to draw them?", caption, stages, DRAW_AXIS, reference=0.0)
    costs = run.outcome.ledger.table(None).select("cost_per_choice", variant=None)
    options = intervals((f"always {run.name(row.subject)}", row) for row in costs if row.variant in ("", ADVISED))
    caption = f"In a real choice, always taking the same option costs more than the black line. {LINES}"
    floor = run.facts(Facts).standard.bands.choice_cost
    yield Intervals("Are the choices real?", caption, options, "points lost each time", reference=floor)
    yield _sources(run)[0]


def _played(run: Run) -> dict[str, tuple[Ledger, str]]:
    """Each table, and the base game as long."""
    found = {f"{seats} players": (ledger, "") for seats, ledger in _tables(run).items()}
    if run.row(GAME, "score", AS_LONG).value is not None:
        found[f"Base game as long, {run.outcome.experiment.seats} players"] = run.outcome.ledger, AS_LONG
    return found


def _sources(run: Run) -> tuple[Stacked, Table]:
    sources, played = (row.subject for row in run.select("points", kind="source")), _played(run).items()
    return points_by_source(run, {s: {name: at.row(s, "points", v) for name, (at, v) in played} for s in sources})


def _by_table(
    run: Run, subjects: list[str], measures: Mapping[str, str], variant: str = ""
) -> Iterator[dict[str, Cell]]:
    verdicts = {(t.subject, t.players): t for v in run.outcome.verdicts if not v.variant for t in v.tables}
    for subject in subjects:
        for seats, ledger in _tables(run).items():
            figures = {heading: ledger.row(subject, measure, variant) for heading, measure in measures.items()}
            verdict = verdicts.get((subject, seats)) if measures is not USE else None
            told = {"Verdict": elements.plain(verdict.verdict), "Like": elements.like(verdict.like)} if verdict else {}
            if any(row.value is not None for row in figures.values()):
                yield {"Name": run.name(subject), "Players": seats, **figures, **told}


def tables(run: Run) -> Iterator[Table]:
    found = run.facts(Facts).elements
    yield table(
        "Every element, at every table",
        f"Worth: {MEANINGS[WORTH]} Points a game, and wins: the same in this game. Weight: {MEANINGS[TAKEOVER]} Base "
        f"points: how those change for a player who may use it. Luck: {MEANINGS[LUCK]}",
        _by_table(run, [each.subject for each in (*found.single, *found.families, *found.sets)], QUESTIONS),
    )
    if run.facts(Facts).what_if:
        return
    yield table(
        "How each is used",
        "Taken: of the times that a meeple could take it; for anything else, of a player's games. Spread: the standard "
        "deviation of the points per use. Finished: the uses that scored before the end.",
        _by_table(run, list(usage.counted(run.rules)), USE),
    )
    parts = [f"role:{role}" for role in run.rules.role_ids if run.in_play(f"role:{role}")]
    parts += [each.subject for each in found.single if each.subject.kind in ("figure", "marking")]
    parts += [
        f"{kind}:{part.id}" for kind in ("rule", "token") for part in getattr(run.rules, f"{kind}s") if part.enabled
    ]
    rows = ({"Name": run.name(s), "Kind": Subject(s).kind, "Rule": described(run.rules, s)} for s in parts)
    yield table("The rules", "As they were played.", (row for row in rows if row["Rule"]))
    new = [str(tile.subject) for tile in found.tiles]
    tiles = list(dict.fromkeys([*new, *(f"tile:{tile.id}" for tile in shuffled_tiles(run.rules))]))
    worth = {"Worth in points": DRAW_VALUE, "Worth in wins": "draw_win"}
    yield table("Tiles", "What drawing the tile gains, against an average tile.", _by_table(run, tiles, worth))
    yield table(
        "Tiles: stage, marking and shape",
        f"With {run.outcome.experiment.seats} players: its worth in points in each third of the game, and split into "
        "marking and shape with all marked tiles replaced by their twins.",
        (
            {"Tile": run.name(tile), "Marking": run.row(tile, "marking_value"), "Shape": run.row(tile, "shape_value")}
            | {stage.capitalize(): run.row(tile, DRAW_VALUE, at=stage) for stage in STAGES}
            for tile in new or tiles
        ),
    )
    costs = {"Chosen": "chosen", "Cost in a game": "always_cost", "Cost each time": "cost_per_choice"}
    chosen = run.select("chosen", variant=None)
    caption = "How often free players take each option, and the points lost by always taking it."
    yield table(
        "Choices", caption, _by_table(run, [row.subject for row in chosen], costs, *{row.variant for row in chosen})
    )
    traits = {heading: ("seat:0" if m == "win_share" else GAME, m) for m, heading in TRAITS.items()}
    yield table(
        "The game as a whole",
        "Won from behind: at half time. Decided by one scoring: the winner's largest was at least "
        f"{run.facts(Facts).standard.bands.huge_scoring:g} points, and more than the winning margin. Better player: an "
        "expert among casual players.",
        (
            {"Table": name, **{h: at.row(*key, v) for h, key in traits.items()}}
            for name, (at, v) in _played(run).items()
        ),
    )
    yield _sources(run)[1]
