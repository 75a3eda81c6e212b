"""An element's rates and rules in words: as they are, and as advised."""

from collections.abc import Callable, Mapping
from typing import Any

from analysis.outcome import Finding, OtherRule, Suggestion
from analysis.search.knobs import rate_knob, rates
from analysis.stats import FINE, UNDECIDED, is_flagged
from analysis.studies.tiles.choices import COST
from analysis.studies.tiles.measure import TAKEOVER, WORTH
from analysis.subject import Subject
from analysis.verdicts import TOO_WEAK
from reports.text import listed, sentence_case, sentences
from reports.words.common import longer_run
from reports.words.figures import rough
from reports.words.run import Run
from reports.words.settings import amount, field_name, paid_for
from sim.action_words import describe_offer
from sim.model import RuleSet
from sim.sets import change
from sim.words import (
    describe_bag,
    describe_figure,
    describe_marking,
    describe_piece,
    describe_role,
    describe_rule,
    describe_tile,
    describe_token,
)

DESCRIBE: dict[str, Callable[[RuleSet, str], str]] = {
    "role": describe_role,
    "rule": describe_rule,
    "token": describe_token,
    "figure": describe_figure,
    "marking": describe_marking,
    "action": describe_offer,
    "piece": describe_piece,
    "bag": describe_bag,
    "tile": describe_tile,
}
IDEAS = {  # {n} is the number that was searched, and {of} what the change is of
    "pays once": "staying changes what the end pays",
    "in play alone": "other points in play than at the end",
    "at the end alone": "other points in play than at the end",
    "cap": "count at most {n}",
    "limit": "at most {n} a game for each player",
    "every two": "pay for every two",
    "once a feature": "count it once in a feature",
    "bonus": "a flat {n} on top",
    "at the end too": "score at the end too",
    "fewer kinds": "do not count {of}",
    "more kinds": "count {of} too",
    "one count fewer": "drop its last count",
    "smaller area": "a smaller area",
    "larger area": "a larger area",
    "only in play": "nothing at the end",
    "one scoring": "one scoring, and then it goes home",
    "only at the end": "score only at the end",
    "its places": "stand only on what it counts",
    "anywhere": "stand on any field",
    "meeple": "play it with a meeple",
    "own figure": "a figure of its own",
    "figures": "{n} for each player",
    "tiles": "its tiles {of}",
    "rival": "more points for {of}",
}
NO_NUMBER = {  # by step
    "redesign": ("nothing was found", "(no number or simple rule mends it)"),
    "occasion": ("check when it applies", "(no number can help)"),
    "follows": ("keep", "(the other changes mend it)"),
}
FIGURES = {WORTH: "its worth is {} points", TAKEOVER: "it brings {} points for every 100 of the base game's"}
FIGURES[COST] = "always choosing alike costs at least {} points a time"


def described(rules: RuleSet, subject: str) -> str:
    """The whole rule, as a player would read it."""
    thing = Subject(subject)
    return DESCRIBE[thing.kind](rules, thing.id) if thing.kind in DESCRIBE else ""


def cell(run: Run, finding: Finding[Any]) -> tuple[str, str]:
    """The sheet's "3 → 2 points", and what they are for. A rate that moves otherwise than the chief one is named."""
    advice, knob = finding.advice, rate_knob(run.rules, finding.subject)
    step = advice.step if advice else ""
    if advice and step == "rule":
        after = change(run.rules, advice.settings)
        lead = rate_knob(after, finding.subject)
        rate = f"at {amount(lead.key, lead.start)} {paid_for(after, lead.key)}" if lead else ""
        return _idea(run, advice.others[0]), sentences(rate, _besides(advice, 1))
    if step in NO_NUMBER:
        return NO_NUMBER[step]
    stands = not is_flagged(finding.verdict) and finding.verdict != UNDECIDED and step != "more games"
    several_counts = any("_plus" in key or ".plus" in key for key in rates(run.rules, finding.subject))
    if knob is None or (stands and several_counts and step != "change"):
        return "keep" * stands, "(more games may find a rule)" * (step == "more games" and is_flagged(finding.verdict))
    key, now, per = knob.key, knob.start, paid_for(run.rules, knob.key)
    if not (advice and step == "change"):
        if step == "more games" and is_flagged(finding.verdict):
            way = "more" if finding.verdict == TOO_WEAK else "fewer"
            return f"{now} → {way}{' points' * (amount(key, now) != str(now))}", per
        return f"{'keep' if stands else 'now'} {amount(key, now)}", sentences(per, _besides(advice, 0))
    new, (low, high), before = advice.settings[key], advice.spans[key], rates(run.rules, finding.subject)
    others = [
        _moved(run, other, before.get(other), to)
        for other, to in advice.settings.items()
        if (before.get(other), to) != (now, new)
    ]
    more = "; ".join(filter(None, [per, f"{low} to {high} would do" * (low < high), *others]))
    moved = f"{now} → {amount(key, new)}" if new != now else f"keep {amount(key, now)}"
    return moved, sentences(more, _besides(advice, 0))


def _moved(run: Run, key: str, old: int | None, new: int) -> str:
    """A further count has no name but what it pays for."""
    if "plus" in key.rpartition(".")[2]:
        return f"{f'still {new}' if old == new else f'{old} → {new}'} {paid_for(run.rules, key)}"
    return f"{field_name(key)} {f'stay {new}' if old == new else f'{old} → {new}'}"


def _besides(advice: Suggestion | None, advised: int) -> str:
    count = len(advice.others) - advised if advice else 0
    return f"({count} other rule{'s work' if count > 1 else ' works'} too)" * (count > 0)


def _idea(run: Run, rule: OtherRule) -> str:
    of = run.the(rule.detail) if rule.idea == "rival" else rule.detail
    return IDEAS[rule.idea].format(n=rule.number, of=run.name(f"marking:{of}") if "kinds" in rule.idea else of)


def advice(run: Run, finding: Finding[Any]) -> str:
    suggestion = finding.advice
    if suggestion is None:
        return ""
    if suggestion.step == "more games":
        return longer_run(suggestion.games, "a verdict" if finding.verdict == UNDECIDED else "advice")
    if suggestion.step == "follows":
        return "With the advised changes it is in line on new deals."
    if suggestion.step == "occasion":
        rule = described(run.rules, finding.subject)
        return f"More points would change nothing. Check that its occasion and its conditions can be met: “{rule}”"
    others = [_other_rule(run, finding.subject, rule, number) for number, rule in enumerate(suggestion.others, 1)]
    if suggestion.step == "rule":
        which = "this rule does" if len(others) == 1 else "these rules do, and the first is advised"
        return sentences(f"No number mends it, but {which}.", *others)
    numbers = listed(f"{field_name(key)} {value}" for key, value in suggestion.settings.items())
    if suggestion.step == "redesign":
        nearest = (
            f"With {numbers}, the nearest, it is {suggestion.after.verdict}." if numbers and suggestion.after else ""
        )
        return sentences(
            "Nothing was found that mends it: no number, and none of the usual changes to a rule.", nearest
        )
    besides = [f"{'These other rules work' if others[1:] else 'This other rule works'} too.", *others] * bool(others)
    if suggestion.step == "leave":
        return sentences("Leave it as it is.", *besides)
    rule = _whole_rule(run, finding.subject, run.outcome.recommended or suggestion.settings)
    return sentences(f"Try {numbers}. On new deals it is then in line at every table.", rule, *besides)


def _whole_rule(run: Run, subject: str, settings: Mapping[str, Any]) -> str:
    rule = described(change(run.rules, settings), subject)
    return f"The rule would read: “{rule}”" * bool(rule)


def _other_rule(run: Run, subject: str, rule: OtherRule, number: int) -> str:
    role = next(
        (each for each in run.rules.role_ids if subject in (f"option:{each}{w}" for w in ("-stay", "-return"))), ""
    )
    subject = rule.detail if rule.idea == "rival" else f"role:{role}" if role else subject
    spans = []
    for measure, words in FIGURES.items():
        values = [
            abs(row.value)
            for row in rule.figures
            if row.measure == measure and row.value is not None and row.kind != "set"
        ]
        ends = [min(values)] if values and measure == COST else [min(values), max(values)] if values else []
        spans += [words.format(" to ".join(dict.fromkeys(map(rough, ends))))] * bool(ends)
    verdict = "fine" if all(row.verdict == FINE for row in rule.figures) else "fine or borderline"
    told = f"On new deals {listed(spans)}: {verdict} at every table." * bool(spans)
    return sentences(f"({number}) {sentence_case(_idea(run, rule))}.", _whole_rule(run, subject, rule.settings), told)
