"""An element's rates in words: as they are, and as advised."""

from analysis.outcome import Finding
from analysis.search.knobs import rate_knob
from analysis.stats import UNDECIDED
from analysis.subject import Subject
from analysis.verdicts import TOO_WEAK, Verdict
from reports.text import listed, sentences
from reports.words.common import longer_run
from reports.words.run import Run
from reports.words.settings import amount, field_name, paid_for, value_now
from sim.model import RuleSet
from sim.rule_words import describe_figure, describe_rule, describe_token
from sim.sets import change
from sim.words import describe_role


def described(rules: RuleSet, subject: str) -> str:
    """The whole rule, as a player would read it."""
    describe = {"role": describe_role, "rule": describe_rule, "token": describe_token, "figure": describe_figure}
    return describe[Subject(subject).kind](rules, Subject(subject).id) if Subject(subject).kind in describe else ""


def cell(run: Run, finding: Finding[Verdict]) -> tuple[str, str]:
    """The sheet's "3 → 2 points", and what they are for. A rate that moves otherwise than the chief one is named."""
    advice, knob = finding.advice, rate_knob(run.rules, finding.subject)
    if knob is None:
        return "another rule" if advice and advice.step == "redesign" else "keep" * finding.facts.stands, ""
    key, now, per = knob.key, knob.start, paid_for(run.rules, knob.key)
    if advice and advice.step == "redesign":
        return f"another rule in place of {amount(key, now)}", per
    if not (advice and advice.step == "change"):
        way = "more" if finding.verdict == TOO_WEAK else "fewer"
        if finding.facts.flagged and advice:
            return f"{now} → {way}{' points' * (amount(key, now) != str(now))}", per
        return f"{'keep' if finding.facts.stands else 'now'} {amount(key, now)}", per
    new, (low, high) = advice.settings[key], advice.spans[key]
    moves = {other: (value_now(run.rules, other), value) for other, value in advice.settings.items()}
    others = [
        f"{field_name(other)} {old} → {to}"
        for other, (old, to) in moves.items()
        if old != to and (old, to) != (now, new)
    ]
    others += [f"{field_name(other)} stay {to}" for other, (old, to) in moves.items() if old == to and new != now]
    as_well = f"{low} to {high} would do" * (low < high)
    return f"{now} → {amount(key, new)}" if new != now else f"keep {amount(key, now)}", "; ".join(
        filter(None, [per, *others, as_well])
    )


def advice(run: Run, finding: Finding[Verdict]) -> str:
    suggestion = finding.advice
    if suggestion is None:
        return ""
    if suggestion.step == "more games":
        return longer_run(suggestion.games, "a verdict" if finding.verdict == UNDECIDED else "a number to try")
    numbers = listed(f"{field_name(key)} {value}" for key, value in suggestion.settings.items())
    if suggestion.step == "redesign":
        nearest = (
            f"With {numbers}, the nearest, it is {suggestion.after.verdict}." if numbers and suggestion.after else ""
        )
        return sentences("No number mends it.", nearest, "Try changing what it counts, or when it scores.")
    rule = described(change(run.rules, suggestion.settings), finding.subject)
    return sentences(
        f"Try {numbers}.",
        "With all the numbers to try, it is in line at every table, on new deals.",
        f"The rule would read: “{rule}”" * bool(rule),
    )
