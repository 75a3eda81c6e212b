"""The findings on tiles, and on what they do to the game."""

from collections.abc import Iterable, Sequence

from analysis.outcome import Finding
from analysis.search.findings import key_of
from analysis.stats import UNDECIDED, WITHHELD, Estimate
from analysis.studies.tiles.contents import added_tiles
from analysis.studies.tiles.findings import Record
from analysis.studies.tiles.whole_game import AS_LONG
from analysis.verdicts import Verdict
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words import rates
from reports.words.elements import note, plain
from reports.words.figures import figure, from_to, number, rough
from reports.words.run import Run, words

MOST_TOLD = 4
TRAITS = {
    "score": "Mean score",
    "winning_margin": "Winning margin",
    "stronger_wins": "Better player wins",
    "win_share": "First seat wins",
    "lead_changes": "Lead changes",
    "comebacks": "Won from behind",
    "decided_by_one_scoring": "Decided by one scoring",
    "discards": "Tiles that fit nowhere",
}


def _worth(run: Run, rows: Iterable[Estimate]) -> str:
    several = len(run.outcome.experiment.tables) > 1
    told = listed(
        f"{figure(row, signed=True)} for {run.name(row.subject)}{f' with {row.players} players' * several}"
        for row in rows
    )
    return f"Against an average tile, drawing one is worth {told}." * bool(told)


@words("tiles")
def tiles(finding: Finding[Sequence[Verdict]], run: Run) -> Statement:
    rows, chief, verdict = finding.figures, finding.facts[0], plain(finding.verdict)
    name, which = run.names(rows, 2), f"the tile{'s' * (len(rows) > 1)} {run.names(rows, MOST_TOLD)}"
    if len(rows) > 3:
        name = f"{'all ' * (len(rows) == len(added_tiles(run.rules)))}{len(rows)} kinds of tile"
        which = which if chief.flagged else name
    told = note(run, chief)
    told = f"the furthest from average, {run.name(chief.subject)}: {told}" if told and len(rows) > 1 else told
    allowed = f"From {number(rows[0].band_low, signed=True)} to {number(rows[0].band_high, signed=True)} is in line."
    advice, (change, briefly) = rates.advice(run, finding), rates.cell(run, finding)
    if finding.advice and finding.advice.step == "redesign" and (cause := _cause(run, chief.figure)):
        advice, briefly = sentences(advice, cause[0]), cause[1]
    link = ":" if finding.verdict in (UNDECIDED, WITHHELD) else " is" if len(rows) == 1 else " are"
    return Statement(
        f"{which}{link} {verdict}.",
        sentences(_worth(run, [row for row in rows[:MOST_TOLD] if row.value is not None]), allowed),
        advice=advice,
        rows=(Row(name, verdict, change, briefly, told),),
    )


def _cause(run: Run, row: Estimate) -> tuple[str, str] | None:
    marking, shape = run.row(row.subject, "marking_value"), run.row(row.subject, "shape_value")
    if not (marking.sign or shape.sign):
        return None
    by_marking = (marking.reading.value > shape.reading.value) == (row.reading.value > 0)
    step = "change what the marking pays" if by_marking else "put the marking on another shape"
    parts = f"the marking is worth {figure(marking, signed=True)} and the shape {figure(shape, signed=True)}"
    return f"On {run.name(row.subject)} {parts}, so {step}.", step


@words("best tiles")
def best_tiles(finding: Finding, run: Run) -> Statement:
    best, worst = (run.name(row.subject) for row in finding.figures)
    return Statement(
        f"The tile {best} is among the best to draw, and {worst} among the worst.",
        _worth(run, finding.figures),
        place="game",
    )


@words("whole game")
def whole_game(finding: Finding[Sequence[Record]], run: Run) -> Statement:
    pairs = [(run.row(*key_of(row), AS_LONG), run.row(*key_of(row))) for row in finding.figures]
    told = "; ".join(f"the {run.label(new)} is {figure(new)}, against {figure(old, unit=False)}" for old, new in pairs)
    records = (
        f"No official set {'raises' if each.value > 0 else 'lowers'} the {run.label(each.change)} as much: "
        f"{rough(each.change.value, each.change.unit, signed=True)} here, and "
        f"{rough(each.value, each.change.unit, signed=True)} for {each.holder}, which comes nearest."
        for each in finding.facts
    )
    remark = sentences(*records) or "Nothing here is clearly beyond what some official set does."
    return Statement(
        f"Allowing for its length, it changes the game {'more than' if finding.facts else 'as'} official sets do.",
        f"With {run.outcome.experiment.seats} players, and against a base game with as many tiles: {told}. {remark}",
        place="game",
        effects=tuple((TRAITS[new.measure], from_to(old, new)) for old, new in pairs),
        remark=remark,
    )


@words("markings")
def markings(finding: Finding, run: Run) -> Statement:
    chief = finding.figures[0]
    told = (
        f"On {run.the(row.subject)} the marking is worth {figure(row, signed=True)}, and the shape alone "
        f"{figure(run.row(row.subject, 'shape_value'), signed=True)}."
        for row in finding.figures[:MOST_TOLD]
    )
    better = "better" if chief.sign > 0 else "worse"
    return Statement(f"The marking makes {run.the(chief.subject)} {better} to draw.", sentences(*told))


@words("timing")
def timing(finding: Finding, run: Run) -> Statement:
    pairs = list(zip(finding.figures[::2], finding.figures[1::2], strict=True))[:MOST_TOLD]
    told = (
        f"The marking on {run.the(good.subject)} is worth {figure(good, signed=True)} {good.at}, and "
        f"{figure(bad, signed=True)} {bad.at}."
        for good, bad in pairs
    )
    return Statement(
        f"It is better to draw {listed(f'{run.the(good.subject)} {good.at}' for good, _ in pairs)}.",
        sentences(*told),
        caveat="Each is measured against the average tile of the same third of the game.",
    )
