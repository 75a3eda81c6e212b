"""The findings on rules, tokens and special figures."""

from analysis.outcome import WITHHELD, Finding
from analysis.search.knobs import pay_knob, subject_of
from analysis.stats import FINE, UNDECIDED, Estimate, scarce
from analysis.studies.games.measures import GAME
from analysis.studies.tiles.expansion import switched_off
from analysis.studies.tiles.roles import TOO_STRONG, TOO_WEAK
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words.common import longer_run, now_to_try
from reports.words.figures import figure, number, rough
from reports.words.roles import gain_briefly, gain_in_full
from reports.words.run import Run, words
from reports.words.settings import value_now
from reports.words.sureness import plain_verdict
from sim.count_words import noun_of
from sim.english import counted, find
from sim.model import RuleSet
from sim.rule_words import describe_figure, describe_rule, describe_token

EFFECTS = {"score": "a player's score", "winning_margin": "the winning margin"}


def described(rules: RuleSet, subject: str) -> str:
    kind, _, name = subject.partition(":")
    return {"rule": describe_rule, "token": describe_token, "figure": describe_figure}[kind](rules, name)


def _withheld(finding: Finding, run: Run) -> Statement:
    row = Row(run.name(finding.subject), "no verdict", note="these players do not play well enough to judge it")
    return Statement(f"No verdict on {run.the(finding.subject)}: these players misplay the game.", rows=(row,))


@words("figure")
def special_figure(finding: Finding, run: Run) -> Statement:
    if finding.verdict == WITHHELD:
        return _withheld(finding, run)
    subject, gain = finding.subject, finding.figures[0]
    taken, uses = run.row(subject, "take_rate"), run.row(subject, "uses")
    verdict = plain_verdict(gain)
    note = f"used in {rough(taken.value, 'share')} of games" if gain.reading.ruled == TOO_WEAK else gain_briefly(gain)
    use = f"A player uses it in {figure(taken)} of games, {figure(uses, unit=False)} times in the mean."
    return Statement(
        f"{run.the(subject)}{':' if finding.verdict == UNDECIDED else ' is'} {verdict}.",
        sentences(use * (taken.value is not None), gain_in_full(run, gain)),
        caveat="It comes on top of the meeples, and all players have it." * (finding.verdict == TOO_STRONG),
        rows=(Row(run.name(subject), verdict, note=note),),
    )


@words("rule")
def rule(finding: Finding, run: Run) -> Statement:
    if finding.verdict == WITHHELD:
        return _withheld(finding, run)
    subject, chief = finding.subject, finding.figures[0]
    pays, the = chief.measure == "decides", run.the(subject)
    verdict = {TOO_WEAK: "hardly matters" if pays else "seldom happens"}.get(finding.verdict) or plain_verdict(chief)
    link = {TOO_WEAK: "", UNDECIDED: ":"}.get(finding.verdict, " is")
    note = f"{'decides' if pays else 'happens in'} {rough(chief.value, 'share')} of games"
    note += f"; up to {rough(chief.band_high, 'share')} is normal" * (pays and chief.band_high is not None)
    knob, way = pay_knob(run.rules, subject), {TOO_STRONG: "less", TOO_WEAK: "more"}.get(finding.verdict, "")
    numbers = (now_to_try(run, knob.key, finding, way), _paid_for(run.rules, knob.key)) if knob else ("", "")
    return Statement(
        f"{the}{link} {verdict}.",
        sentences(*([] if scarce(chief) else [_use(run, subject), _weight(run, chief), _without(run, subject)])),
        advice=_advice(run, finding, knob.key) if knob else "",
        rows=(Row(run.name(subject), verdict, *numbers, note=note * (not scarce(chief))),),
    )


def _paid_for(rules: RuleSet, key: str) -> str:
    if key.startswith("token."):
        return "for having the most" if key.endswith(".most") else "for each one held"
    rule = find("rule", rules.rules, subject_of(key).removeprefix("rule:"))
    term = next(term for term in rule.terms if term.points or term.unfinished_points)
    if not term.what:
        return "each time"
    return f"per {noun_of(rules, term) if term.for_every == 1 else counted(term.for_every, noun_of(rules, term))}"


def _use(run: Run, subject: str) -> str:
    each = run.row(subject, "points_per_use")
    verb, unit = ("pays somebody", "a player") if subject.startswith("token:") else ("comes up", "a time")
    pay = f", at {figure(each)} {unit}" * (each.value is not None)
    return f"It {verb} in {figure(run.row(subject, 'happens'))} of games{pay}."


def _weight(run: Run, row: Estimate) -> str:
    if row.measure != "decides":
        return ""
    changes = "the lead in game points would change" if run.rules.team else "the winner would be another"
    told = f"Without its points {changes} in {figure(row)} of games."
    if row.band_high is None:
        return told
    own = run.facts["settings"].decides
    most = "The experiment allows" if own else "The weightiest source of the base game decides"
    return f"{told} {most} {number(row.band_high, 'share')}%."


def _without(run: Run, subject: str) -> str:
    rows = {name: run.row(GAME, f"{measure}_change", switched_off(subject)) for measure, name in EFFECTS.items()}
    moved = [f"{name} by {figure(row, signed=True)}" for name, row in rows.items() if row.reading.sign(len(rows))]
    return f"Switching it off changes {listed(moved)}." if moved else ""


def _advice(run: Run, finding: Finding, key: str) -> str:
    advice = finding.advice
    if advice is None:
        return ""
    if advice.step == "more games":
        return longer_run(advice.games)
    if advice.step == "redesign":
        return "No other number was found to mend it. Try changing when it pays, or what it counts."
    after = advice.after
    how = after and ("fine" if after.verdict == FINE else plain_verdict(after))
    then = f"With all the numbers to try, it decides {figure(after)} of games: {how}." if after and after.deals else ""
    if advice.step == "leave":
        return sentences("Leave it as it is.", then)
    return sentences(f"Try {advice.settings[key]} {_paid_for(run.rules, key)}, not {value_now(run.rules, key)}.", then)
