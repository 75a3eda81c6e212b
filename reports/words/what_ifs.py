"""The answers to what-ifs with a focus, and the comparison with official expansions."""

from analysis.outcome import HIGHER, LOWER, WITHHELD, Finding
from analysis.search.findings import key_of
from analysis.stats import FINE, UNDECIDED, Estimate
from analysis.studies.tiles.yardstick import AS_LONG
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words import actions
from reports.words.common import MORE_GAMES
from reports.words.figures import figure, from_to, number
from reports.words.names import measure_name, set_name
from reports.words.run import Run, words
from reports.words.settings import changed
from reports.words.sureness import plain_verdict
from reports.words.tiles import TRAITS


@words("what if")
def what_if(finding: Finding, run: Run) -> Statement:
    (after, before, _), name, the = finding.figures, finding.facts["variant"], run.the(finding.subject)
    asked = run.outcome.experiment.variants.get(name)
    typed = asked and name.partition("=")[0] in asked.rules
    what = listed(changed(run.rules, asked.rules)) if asked and typed else run.name(f"variant:{name}")
    verdict = "no verdict" if finding.verdict == WITHHELD else actions.plain(plain_verdict(after))
    decided = finding.verdict not in (UNDECIDED, WITHHELD)
    verdict = f"still {verdict}" if decided and after.verdict == before.verdict else verdict
    fine = ""
    if after.band_low is not None and after.band_high is not None:
        ends = (number(end, after.unit) + "%" * after.unit.startswith("share") for end in after.reading.band or ())
        fine = f"From {' to '.join(ends)} is fine."
    known = None not in (before.value, after.value)
    return Statement(
        f"With {what}, {the}{' is' if decided else ':'} {verdict}.",
        sentences(f"The {run.label(after)} goes from {figure(before, unit=False)} to {figure(after)}." * known, fine),
        caveat="These players misplay it there." * (finding.verdict == WITHHELD),
        advice=MORE_GAMES * (finding.verdict == UNDECIDED),
        rows=(Row(f"{run.name(finding.subject)}: {what}", verdict, from_to(before, after) * known, _unit(after)),),
    )


def _unit(row: Estimate) -> str:
    return {"take_rate": "how often it is taken"}.get(row.measure) or measure_name(row.measure)


@words("yardstick")
def yardstick(finding: Finding, run: Run) -> Statement:
    own, *others = finding.figures
    trait, (with_it, as_long) = measure_name(key_of(own)[1]), (run.row(*key_of(own), at=at) for at in ("", AS_LONG))
    headline = {
        HIGHER: f"Allowing for its length, it raises the {trait} more than any official expansion tried.",
        LOWER: f"Allowing for its length, it lowers the {trait} more than any official expansion tried.",
        FINE: f"Allowing for its length, it changes the {trait} as official expansions do.",
    }.get(finding.verdict, f"Allowing for its length, this run does not tell its {trait} from official expansions'.")
    theirs = listed(f"{figure(row, signed=True)} for {set_name(row.id)}" for row in others)
    span = " to ".join(dict.fromkeys(figure(row, signed=True, unit=False) for row in others[-1:] + others[:1]))
    return Statement(
        headline,
        f"The {trait} is {figure(with_it)}, and {figure(as_long)} in a base game with as many tiles. That difference "
        f"of {figure(own, signed=True)} compares with {theirs}.",
        tone="note",
        place="game",
        effects=(
            (f"{TRAITS[with_it.measure]}, length aside", f"{figure(own, signed=True, unit=False)} (official: {span})"),
        ),
    )
