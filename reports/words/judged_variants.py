"""What-ifs on the elements of an expansion."""

from analysis.outcome import Finding
from analysis.stats import UNDECIDED, WITHHELD
from analysis.studies.tiles.measure import HAPPENS, STAKE, TAKEOVER, WORTH
from analysis.studies.tiles.what_ifs import KIND, Best, WhatIf
from analysis.subject import Subject
from analysis.verdicts import Verdict
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words.common import MORE_GAMES
from reports.words.elements import beside, evidence, note, plain
from reports.words.figures import rough
from reports.words.rates import described
from reports.words.run import Run, words
from reports.words.settings import field_name
from reports.words.variants import what_it_changes


@words(KIND)
def judged_variant(finding: Finding[WhatIf], run: Run) -> Statement:
    asked, variant = finding.facts, f"variant:{finding.facts.variant}"
    name, what, after = run.name(variant), what_it_changes(run, variant), asked.after
    if after is None:
        return Statement(
            f"{run.the(variant)} changes no verdict.", rows=(Row(name, "changes no verdict", detail=what),)
        )
    if len({each.subject for each in run.outcome.findings if each.kind == finding.kind}) > 1:
        name = f"{run.name(after.subject)}: {name}"
    decided, rule = after.verdict not in (UNDECIDED, WITHHELD), described(asked.rules, after.subject)
    verdict = "still " * bool(decided and asked.before and asked.before.verdict == after.verdict) + plain(after.verdict)
    detail = "; ".join(filter(None, [what, _stayed(asked)]))
    return Statement(
        f"In {run.the(variant)}, {run.the(after.subject)}{' is' if decided else ':'} {verdict}.",
        sentences(f"Its whole rule there: “{rule}”" * bool(rule), evidence(run, after)),
        advice=MORE_GAMES * (after.verdict == UNDECIDED),
        rows=(Row(name, verdict, *_before_and_after(run, asked.before, after), note(run, after), detail=detail),),
    )


def _stayed(asked: WhatIf) -> str:
    return listed(f"{field_name(key)} stay {rate}" for key, rate in (asked.stayed or {}).items())


def _before_and_after(run: Run, before: Verdict | None, after: Verdict) -> tuple[str, str]:
    """In the figure that decides, at its table; before, at the same table if the box has it."""
    new = (
        after.figure
        if after.flagged or not (before and before.flagged)
        else beside(run, after.figure, before.figure.measure)
    )
    if before is None or new.value is None:
        return "", ""
    measure, unit, words = {
        WORTH: ("point_edge", "", "points a game"),
        TAKEOVER: ("share_of_score", "share", "of all points"),
        STAKE: ("share_of_score", "share", "of all points"),
        HAPPENS: (HAPPENS, "share", "of games"),
    }.get(new.measure, (new.measure, "", "points by the draw"))
    old = before.at(new.players or 0).figure
    ends = " → ".join(rough(beside(run, row, measure).value, unit) for row in (old, new))
    seats = " → ".join(dict.fromkeys(str(row.players) for row in (old, new)))
    return ends, words + f", with {seats} players" * (len(after.tables) > 1 or old.players != new.players)


@words("best variant")
def best_variant(finding: Finding[Best], run: Run) -> Statement:
    facts, subject, the = finding.facts, Subject(finding.subject), run.the(finding.subject)
    if facts.best and facts.best.after:
        which, verdict = run.the(f"variant:{facts.best.variant}"), facts.best.after.verdict
        among = f"Of {facts.in_line} variants that keep {the} in line, the safest is {which}."
        return Statement(
            among if facts.in_line > 1 else f"In {which}, {the} is {verdict}.", place="answer", tone="fine"
        )
    if {each.after.verdict for each in facts.tried if each.after} <= {UNDECIDED, WITHHELD}:
        return Statement(f"Too few games to tell what the variants do to {the}.", advice=MORE_GAMES, place="answer")
    half = next((each for each in facts.tried if each.stayed and subject.kind == "role"), None)
    step = f"Next, run it with --focus {subject.id} and no variants: that searches its numbers, and other rules."
    if half:
        step = f"Its {_stayed(half)} there. Next, move them all together with --try {subject.key('rates')}=N."
    return Statement(f"No variant puts {the} in line. {step}", place="answer")
