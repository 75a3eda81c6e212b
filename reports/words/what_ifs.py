"""The answers to what-ifs with a focus on a task or an action."""

from collections.abc import Sequence

from analysis.outcome import WITHHELD, Finding
from analysis.stats import CHANGE, FINE, UNDECIDED, scarce
from analysis.studies.games.measures import GAME
from reports.model import Row, Statement
from reports.text import listed, quoted, sentences
from reports.words import actions
from reports.words.common import MORE_GAMES
from reports.words.figures import figure, from_to, number
from reports.words.names import measure_name
from reports.words.run import Run, words
from reports.words.sureness import plain_verdict
from reports.words.variants import both_sides, what_it_changes


@words("what if")
def what_if(finding: Finding[str], run: Run) -> Statement:
    (after, before, _), variant = finding.figures, f"variant:{finding.facts}"
    the, name, what = run.the(finding.subject), run.name(variant), what_it_changes(run, variant)
    if len({each.subject for each in run.outcome.findings if each.kind == finding.kind}) > 1:
        name = f"{run.name(finding.subject)}: {name}"
    if finding.verdict == WITHHELD:
        row = Row(name, "no verdict", note="these players misplay it there", detail=what)
        return Statement(f"No verdict on {the} in {run.the(variant)}: these players misplay it there.", rows=(row,))
    verdict, decided = actions.plain(plain_verdict(after)), finding.verdict != UNDECIDED
    verdict = f"still {verdict}" if decided and after.verdict == before.verdict else verdict
    fine, known = "", None not in (before.value, after.value)
    if after.band_low is not None and after.band_high is not None:
        ends = (number(end, after.unit) + "%" * after.unit.startswith("share") for end in after.reading.band or ())
        fine = f"From {' to '.join(ends)} is fine."
    return Statement(
        f"In {run.the(variant)}, {the}{' is' if decided else ':'} {verdict}.",
        sentences(f"The {run.label(after)} goes from {figure(before, unit=False)} to {figure(after)}." * known, fine),
        advice=MORE_GAMES * (not decided),
        rows=(
            Row(
                name,
                verdict,
                from_to(before, after) * known,
                measure_name(after.measure),
                _score(run, finding),
                detail=what,
            ),
        ),
    )


def _score(run: Run, finding: Finding) -> str:
    """A variant that mends its subject may change the whole game."""
    change = run.row(GAME, "score" + CHANGE, finding.facts)
    return f"mean score {from_to(*both_sides(run, change))}" if not scarce(change) and change.sign else ""


def answer(findings: Sequence[Finding], run: Run) -> str:
    """Which of several what-ifs about one subject make it fine."""
    the, verdicts = run.the(findings[0].subject), [finding.verdict for finding in findings]
    if fine := [quoted(run.name(f"variant:{f.facts}")) for f in findings if f.verdict == FINE]:
        which = f"the variant{'s' * (len(fine) > 1)} {listed(fine, most=3)}"
        return f"In {'every variant' if len(fine) == len(findings) else which}, {the} is fine."
    if set(verdicts) == {UNDECIDED}:
        return f"Too few games to tell what the variants do to {the}."
    return f"No variant {'is shown to make' if {UNDECIDED, WITHHELD} & set(verdicts) else 'makes'} {the} fine."
