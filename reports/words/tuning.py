"""The findings of a tuning."""

from analysis.outcome import Finding
from analysis.stats import UNDECIDED
from analysis.studies.actions.targets import Targets
from analysis.studies.tune.findings import Facts
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words import actions
from reports.words.common import now_to_try
from reports.words.figures import figure
from reports.words.run import Run, words
from reports.words.settings import changed, paid_for, value_now
from reports.words.sureness import plain_verdict

OBSTACLES = {
    "fixed": "Its number is fixed: free it under [tune] to let the search move it.",
    "abuse": "Only the final list is tried against teams that lean on one action: give it a higher lower bound under "
    "[tune.bounds], and tune again.",
    "zero": "It stands at 0 already, so no number can mend it: change what it does, or take it out.",
    "worthless": "It is not worth even 1 point: change what it does, or let it be free with a lower bound of 0 under "
    "[tune.bounds].",
    "tier": "No tier that has room for it fits it better, and no number of it is searched: change what it asks.",
    "bound": "It stands at its bound: widen that under [tune.bounds], or change the rule itself.",
    "trade-off": "The next whole number would miss this or another target by more.",
}


def _only_prices(run: Run) -> bool:
    return bool(run.has(Targets)) and all(key.endswith(".price") for key in run.outcome.recommended or ())


@words("untuned")
def untuned(finding: Finding, run: Run) -> Statement:
    assert finding.advice
    advice = f"Run it again with --games {finding.advice.games}. The games played so far are kept."
    return Statement("Too few games have been played to advise any numbers.", advice=advice, place="answer")


@words("no better")
def no_better(finding: Finding, run: Run) -> Statement:
    assert finding.advice
    old, games = finding.figures[0], finding.advice.games
    moved = {key: value for key, value in finding.advice.settings.items() if value != value_now(run.rules, key)}
    new = figure(run.row(old.subject, old.measure), unit=False)
    tried = f"The nearest was {listed(changed(run.rules, moved))}: its distance from the targets is {new}."
    return Statement(
        f"{'These games were too few to find' if games else 'The search found no'} numbers that are clearly better, so "
        "leave them as they are.",
        sentences(
            f"The present ones lie {figure(old, unit=False)} from the targets, where 0 meets them all.",
            tried * bool(moved),
        ),
        advice=f"To search further, run it again with --games {games}." * bool(games),
        tone="undecided" if games else "note",
        place="answer",
    )


@words("tuned")
def tuned(finding: Finding, run: Run) -> Statement:
    assert finding.advice
    (new, old, _), thing = finding.figures, "price list" if _only_prices(run) else "set of numbers"
    blamed = [f.subject for f in run.outcome.findings if f.kind == "tuned setting" and f.facts]
    because = f", because of {listed(map(run.the, blamed), most=3)}" * bool(blamed)
    headline = {
        "fair": f"This {thing} meets every target.",
        "unfair": f"No {thing} was found that meets every target{because}. This one comes nearest.",
    }.get(finding.verdict, f"This is the best {thing} found, but the games are too few to call it fair.")
    advice = "The numbers are in recommended.toml. Give that file to carcasim run to study them in full."
    moved = {key: value for key, value in finding.advice.settings.items() if value != value_now(run.rules, key)}
    retrain = f"With --games {finding.advice.games} it is also tried with players who have learned it."
    return Statement(
        headline,
        f"It changes {listed(changed(run.rules, moved)) or 'nothing'}. On new deals its distance from the targets is "
        f"{figure(new, unit=False)}, where 0 meets them all; that of the present one is {figure(old, unit=False)}.",
        advice=advice,
        caveat=retrain * bool(finding.advice.games),
        place="answer",
    )


@words("tuned setting")
def tuned_setting(finding: Finding[str], run: Run) -> Statement:
    subject, chief, settings = finding.subject, finding.figures[0], finding.advice.settings if finding.advice else {}
    new = {key: value for key, value in settings.items() if value != value_now(run.rules, key)}
    is_action, key = subject.startswith("action:"), next(iter(new or settings), "")
    old = run.row(subject, chief.measure, run.facts(Facts).before)
    verdict = actions.plain(finding.verdict) if is_action else plain_verdict(chief)
    verdict = f"still {verdict}" if old.flagged and old.verdict == chief.verdict else verdict
    moved = f"The {run.label(chief)} goes from {figure(old)} to {figure(chief)}."
    numbers = (now_to_try(run, key, finding), paid_for(run.rules, key)) if key else ("", "")
    if subject.startswith("task:"):
        others = changed(run.rules, {other: value for other, value in new.items() if other != key})
        numbers = numbers[0], "; ".join(filter(None, [numbers[1], *others]))
    at = f"At {settings[key]}" if key and not subject.startswith("task:") else "With the new numbers"
    return Statement(
        f"{at}, {run.the(subject)}{':' if finding.verdict == UNDECIDED else ' is'} {verdict}.",
        actions.evidence_on(run, subject) if is_action else moved,
        advice=OBSTACLES.get(finding.facts, ""),
        rows=(Row(run.name(subject), verdict, *numbers, note=actions.use(run, subject) if is_action else ""),),
    )


@words("tasks repriced")
def tasks_repriced(finding: Finding, run: Run) -> Statement:
    turned = [f"{run.the(new.subject)} from {old.verdict} to {new.verdict}" for old, new in finding.facts]
    moved = listed(f"{figure(row, signed=True)} with {run.the(row.subject)}" for row in finding.figures[:4])
    new = f"The new {'prices' if _only_prices(run) else 'numbers'}"
    return Statement(
        f"{new} turn {listed(turned, most=2)}." if turned else f"{new} favour some tasks over others.",
        sentences(f"A team's chance of winning changes by {moved}." * bool(moved)),
        place="game",
    )
