"""What the check of the players found, and what is left unsaid because of it."""

from collections.abc import Iterable

from analysis.audit.evidence import OVERLOOK, OVERUSE
from analysis.audit.stage import FEWEST_GAMES, Table
from analysis.outcome import Finding
from analysis.search.variants import ADVISED, UNCHANGED
from analysis.stats import Estimate
from analysis.studies.misplay import UNSETTLED, Audited, Passed, Withheld
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words.figures import number
from reports.words.run import Run, words

WHOLES = {"price list": "the price list", "tuned": "the numbers found", "sweep": "the sweep", "tiers": "the tiers"}
HOW = "Games were replayed from a decision with the other move, to see which did better."


def _where(run: Run, variant: str) -> str:
    if variant in ("", UNCHANGED):
        return ""
    return " with the numbers that were tried" if variant == ADVISED else f" in {run.the(f'variant:{variant}')}"


def _flaw(run: Run, row: Estimate) -> str:
    """A clause about the players."""
    the, where = run.the(row.subject), _where(run, row.variant)
    size = number(abs(row.reading.value), row.unit) + (" points" if row.unit == "points" else " points of win share")
    if row.measure == OVERUSE:
        return f"lose {size} a game by choosing {the} too readily{where}"
    if row.measure == OVERLOOK:
        return f"lose {size} a game by passing up {the}{where}"
    return f"do {size} a game better without {the}{where}"


def _one_each(rows: Iterable[Estimate]) -> list[Estimate]:
    first: dict[tuple[str, str], Estimate] = {}
    for row in rows:
        first.setdefault((row.subject, _is_variant(row)), row)
    return list(first.values())


def _is_variant(row: Estimate) -> str:
    return "" if row.variant == UNCHANGED else row.variant


@words("misplayed")
def misplayed(finding: Finding, run: Run) -> Statement:
    rows, experiment = _one_each(finding.figures), run.outcome.experiment
    what = listed((run.the(row.subject) + _where(run, row.variant) for row in rows), most=4)
    if run.outcome.players[0].brain != "expert":
        advice = "Run it again with --strategies expert."
    elif not experiment.calibrate:
        advice = "Run it again without --no-calibrate, which lets the players be corrected first."
    elif run.outcome.ledger.games < FEWEST_GAMES:
        advice = "Run it again with more --games: the players are then corrected first."
    else:
        advice = "Run it again with --refit, which first trains the players on these rules." * (not experiment.refit)
    return Statement(
        f"These players misplay {what}, so nothing that rests on it is judged.",
        f"They {listed((_flaw(run, row) for row in rows), most=4)}. That is a fault of the players, not of the rules.",
        advice=advice,
        caveat="The other figures also come from these players' games.",
        tone="undecided",
        place="warning",
    )


@words("withheld")
def withheld(finding: Finding[Withheld], run: Run) -> Statement:
    whole, causes, variant = WHOLES.get(finding.facts.kind), finding.facts.causes, finding.facts.variant
    the = (whole or run.the(finding.subject)) + _where(run, variant)
    why = "it" if causes == [finding.subject] else listed(map(run.the, causes), most=3)
    name = whole.removeprefix("the ") if whole else run.name(finding.subject)
    row = Row(name, "no verdict", per=variant, note=f"the players misplay {why}", sure="Needs better players")
    return Statement(f"No verdict on {the}, because the players misplay {why}.", rows=(row,))


@words("calibrated")
def calibrated(finding: Finding[Audited], run: Run) -> Statement:
    table, after = finding.facts.table, finding.facts.after
    flaws, left = _one_each(finding.figures), [row for row in after if row.flagged]
    first = f"At first they would {listed((_flaw(run, row) for row in flaws), most=4)}." * bool(flaws)
    return Statement(
        f"The {table.player} players were corrected before the study{_at(run, table)}.",
        sentences(
            HOW,
            first or "Some of their choices looked doubtful.",
            "Not all of that could be mended." if left else "On fresh deals, no misplay was found any more.",
        ),
        certainty="Every other figure there comes from the corrected players.",
    )


@words(UNSETTLED)
def unsettled(finding: Finding, run: Run) -> Statement:
    what = listed(dict.fromkeys(run.the(row.subject) for row in finding.figures), most=4)
    return Statement(
        f"A check of the players could not decide whether they play {what} well.",
        f"{HOW} It found no misplay there, but its games were too few to rule one out.",
        advice="More --games let it look for longer.",
        tone="undecided",
    )


@words("audited")
def audited(finding: Finding[Passed], run: Run) -> Statement:
    passed, unreached = _tables(run, finding.facts.passed), _tables(run, finding.facts.unreached)
    return Statement(
        "The players passed a check for misplay." if passed else f"No check for misplay reached {unreached}.",
        f"{HOW} It covers {passed}." * bool(passed),
        caveat=sentences("A small flaw can escape it.", f"Its games did not reach to {unreached}." * bool(unreached))
        * bool(passed),
    )


def _tables(run: Run, tables: Iterable[Table]) -> str:
    return listed(dict.fromkeys(table.player + _at(run, table) for table in tables), most=4)


def _at(run: Run, table: Table) -> str:
    seats = f" at a table of {table.seats}" * (len(run.outcome.experiment.tables) > 1)
    return _where(run, table.variant) + seats or " under these rules"
