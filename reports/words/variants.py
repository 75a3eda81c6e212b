"""Variants and sweeps in words."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.outcome import Finding
from analysis.search.findings import CHANGES, HELPS, HURTS, NEAREST, NONE_NEARER, key_of
from analysis.search.variants import UNCHANGED
from analysis.stats import UNDECIDED, Estimate, scarce
from reports.model import Row, Statement, Tone
from reports.text import listed, sentence_case, sentences
from reports.words.actions import plain
from reports.words.common import MORE_GAMES
from reports.words.figures import figure, from_to
from reports.words.run import Run, words
from reports.words.settings import changed, setting_name
from reports.words.sureness import plain_verdict

MOST_TOLD = 3
VERDICTS: dict[str, tuple[str, Tone]] = {
    HELPS: ("helps", "fine"),
    HURTS: ("makes the balance worse", "problem"),
    CHANGES: ("changes the game", "note"),
    NEAREST: ("is the best balanced", "fine"),
    NONE_NEARER: ("is no better than the present rules", "note"),
}


def both_sides(run: Run, change: Estimate) -> tuple[Estimate, Estimate]:
    return run.row(*key_of(change), UNCHANGED), run.row(*key_of(change), change.variant)


@words("variant")
def variant(finding: Finding, run: Run) -> Statement:
    name, the = run.name(finding.subject), run.the(finding.subject)
    what = what_it_changes(run, finding.subject)
    if finding.verdict == UNDECIDED:
        return _undecided(finding, run, the, Row(name, "", detail=what))
    verdict, tone = VERDICTS[finding.verdict]
    row = Row(name, verdict, *_before_and_after(run, finding.figures[0]), _verdicts(run, finding.figures), detail=what)
    return Statement(f"{the} {verdict}.", _moves(run, finding.figures), tone=tone, rows=(row,))


@words("sweep")
def sweep(finding: Finding[list[str] | None], run: Run) -> Statement:
    asked = run.outcome.experiment.sweep
    the = f"the sweep of {listed(setting_name(run.rules, key) for key in asked)}"
    tried = "; ".join(f"{setting_name(run.rules, key)} {_values(values)}" for key, values in asked.items())
    if finding.verdict == UNDECIDED:
        return _undecided(finding, run, the, Row("Sweep", "", detail=tried))
    point, fine = run.name(finding.subject), [run.name(f"variant:{name}") for name in finding.facts or ()]
    headline = {
        CHANGES: f"Of the sweep, {point} changes the game most.",
        NEAREST: f"Of the sweep, {point} is the best balanced.",
        NONE_NEARER: f"Nothing in {the} is as well balanced as the present rules.",
    }[finding.verdict]
    verdict = {CHANGES: f"most changed at {point}", NEAREST: f"best at {point}"}.get(finding.verdict, "no help")
    advice = "The best of many looks better than it is: run it as a variant with another --seed."
    numbers = _before_and_after(run, finding.figures[0]) if finding.figures else ("", "")
    return Statement(
        headline,
        sentences(_moves(run, finding.figures), f"All that it moves is fine at {listed(fine, most=4)}." * bool(fine)),
        advice=advice * (finding.verdict == NEAREST),
        tone=VERDICTS[finding.verdict][1],
        rows=(Row("Sweep", verdict, *numbers, _verdicts(run, finding.figures), detail=tried),),
    )


def _undecided(finding: Finding, run: Run, the: str, row: Row) -> Statement:
    """Never "no difference": more games may show one."""
    few = all(map(scarce, finding.figures))
    headline = f"Too few games to tell what {the} does." if few else f"More games are needed to tell what {the} does."
    seen = [
        f"So far the {run.label(change)} goes from {' to '.join(map(figure, both_sides(run, change)))}, "
        f"a change of {figure(change, signed=True)}."
        for change in finding.figures
    ]
    change, per = _before_and_after(run, finding.figures[0]) if finding.figures else ("", "")
    row = replace(row, verdict="too few games to tell", change=change, per=per and f"{per}, so far")
    return Statement(headline, sentences(*seen), advice=MORE_GAMES, rows=(row,))


def _moves(run: Run, changes: Sequence[Estimate]) -> str:
    told = []
    for change in changes[:MOST_TOLD]:
        before, after = both_sides(run, change)
        now = f", which is {plain(plain_verdict(after))}" * (after.verdict not in ("", UNDECIDED))
        told.append(f"The {run.label(change)} goes from {figure(before, unit=False)} to {figure(after)}{now}.")
    return sentences(*told)


def _before_and_after(run: Run, change: Estimate) -> tuple[str, str]:
    return from_to(*both_sides(run, change)), run.label(change)


def _verdicts(run: Run, changes: Sequence[Estimate]) -> str:
    """On the first subjects that clearly moved."""
    told = {
        after.subject: f"{run.the(after.subject)} is {'still' if before.verdict == after.verdict else 'now'} "
        + plain(plain_verdict(after))
        for before, after in (both_sides(run, change) for change in changes[1::-1])
        if after.verdict not in ("", UNDECIDED) and after.subject != "prices:all"
    }
    return "; ".join(reversed(told.values()))


def what_it_changes(run: Run, subject: str) -> str:
    """A variant's rules, and its own sets, strategies or seats. Empty where its name says it."""
    asked = run.outcome.experiment.variants.get(subject.removeprefix("variant:"))
    if asked is None or subject.startswith("variant:players="):
        return ""
    others = {key: value for key, value in asked.model_dump(exclude={"rules"}).items() if value}
    told = [f"{key}: {', '.join(v) if isinstance(v, tuple | list) else v}" for key, v in others.items()]
    what = "; ".join([*changed(run.rules, asked.rules), *told])
    return what * (what != run.name(subject))


def _values(values: Sequence[object]) -> str:
    return sentence_case(listed(map(str, values)) if len(values) <= 5 else f"{values[0]} to {values[-1]}")
