"""The findings on tiles, and on what they do to the game."""

from collections.abc import Iterable

from analysis.outcome import Finding
from analysis.search.findings import key_of
from analysis.stats import FINE, UNDECIDED, Estimate, by_value, scarce
from analysis.studies.tiles.roles import TOO_STRONG
from analysis.studies.tiles.subjects import base_set, judged_tiles
from analysis.studies.tiles.yardstick import AS_LONG, OURS
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words.figures import figure, from_to, number, rough
from reports.words.names import left_out, set_name
from reports.words.run import Run, words
from reports.words.sureness import TOO_CLOSE, TOO_FEW, plain_verdict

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


def usual_tiles(run: Run) -> str:
    """Those that set the range that counts as fine."""
    return "the base tiles" if base_set(run.rules) == "base" else f"the tiles of {set_name(base_set(run.rules))}"


def _worth(run: Run, rows: Iterable[Estimate]) -> str:
    told = listed(f"{figure(row, signed=True)} for {run.name(row.subject)}" for row in rows)
    return f"Against an average tile, drawing one is worth {told}." * bool(told)


@words("tiles")
def tiles(finding: Finding, run: Run) -> Statement:
    rows, ranked, chief = finding.figures, by_value(finding.figures), finding.figures[0]
    name, verdict = run.names(rows, 2), finding.verdict
    which = f"the tile{'s' * (len(rows) > 1)} {run.names(rows, MOST_TOLD)}"
    every = len(rows) == len(judged_tiles(run.rules))
    if len(rows) > 3:
        name = f"{'all ' * every}{len(rows)} kinds of tile"
        which = name if verdict in (FINE, UNDECIDED) else which
    if verdict == UNDECIDED:
        verdict = TOO_CLOSE if 2 * sum(plain_verdict(row) == TOO_CLOSE for row in rows) > len(rows) else TOO_FEW
    own = run.facts["settings"].draw_value
    usual = "The experiment asks for" if own else f"For {usual_tiles(run)} it is"
    band = f"{usual} {number(chief.band_low, signed=True)} to {number(chief.band_high, signed=True)}."
    shown = rows[:MOST_TOLD] if chief.flagged else ranked[:1] + ranked[1:][-1:]
    note = f"such as {run.names(rows[:2])}" * (len(rows) > 3 and not every)
    if chief.flagged and not note:
        note = f"drawing {'it' if len(rows) == 1 else 'one'} is worth {rough(chief.value, signed=True)} points"
    if verdict == TOO_CLOSE:
        note = "barely fine, or barely not" + f": {run.names(rows, 1)}" * (len(rows) > 3)
    advice, briefly = _cause(run, chief) if chief.flagged else ("", "")
    return Statement(
        f"{which}: {verdict}."
        if finding.verdict == UNDECIDED
        else f"{which} {'is' if len(rows) == 1 else 'are'} {verdict}.",
        sentences(_worth(run, shown), band * (chief.band_low is not None)),
        advice=advice,
        rows=(Row(name, verdict, "keep" * (verdict == FINE), briefly, note),),
    )


def _cause(run: Run, row: Estimate) -> tuple[str, str]:
    marking, shape = run.row(row.subject, "marking_value"), run.row(row.subject, "shape_value")
    if not (marking.sign or shape.sign):
        return "", ""
    by_marking = (marking.reading.value > shape.reading.value) == (row.verdict == TOO_STRONG)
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


def _without_and_with(run: Run, change: Estimate) -> tuple[Estimate, Estimate]:
    return run.row(*key_of(change), change.variant), run.row(*key_of(change))


@words("expansion")
def expansion(finding: Finding, run: Run) -> Statement:
    what, pairs = left_out(finding.figures[0].variant), [_without_and_with(run, row) for row in finding.figures]
    told = [f"the {run.label(new)} goes from {figure(old, unit=False)} to {figure(new)}" for old, new in pairs]
    if finding.verdict == UNDECIDED:
        return Statement(
            f"Too few games to tell what adding {what} does to the game.", f"So far {told[0]}.", place="game"
        )
    ways = {
        verb: [run.label(row) for row in finding.figures[:2] if row.sign == s]
        for verb, s in (("raises", -1), ("lowers", 1))
    }
    return Statement(
        f"Adding {what} {listed(f'{verb} the {listed(traits)}' for verb, traits in ways.items() if traits)}.",
        f"With it, {'; '.join(told)}.",
        caveat="More tiles make a longer game, which raises scores by itself.",
        place="game",
        effects=tuple((TRAITS.get(new.measure) or run.label(new), from_to(old, new)) for old, new in pairs),
        remark=_by_length_alone(run, [new for _, new in pairs]),
    )


def _by_length_alone(run: Run, rows: Iterable[Estimate]) -> str:
    """Without it, the sheet would put down to the expansion what any further tiles do."""
    plain = ((TRAITS.get(row.measure, ""), run.row(OURS, row.measure, at=AS_LONG)) for row in rows)
    told = ", ".join(f"{name.lower()} {rough(row.value, row.unit)}" for name, row in plain if not scarce(row))
    return f"A base game with as many tiles gives: {told}." * bool(told)


@words("parts")
def parts(finding: Finding, run: Run) -> Statement:
    chief = finding.figures[0]
    alike = [row for row in finding.figures if row.measure == chief.measure][:6]
    told = listed(f"{figure(row, signed=True)} without {left_out(row.variant)}" for row in alike)
    return Statement(
        f"Leaving out {left_out(chief.variant)} {'raises' if chief.sign > 0 else 'lowers'} the {run.label(chief)}.",
        f"It changes by {told}.",
        caveat="Fewer tiles make a shorter game, which lowers scores by itself.",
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
