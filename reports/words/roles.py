"""The findings on roles, and on the choices that they offer."""

from analysis.outcome import WITHHELD, Finding
from analysis.search.advice import ADVISED
from analysis.stats import FINE, UNDECIDED, Estimate, scarce
from analysis.studies.tiles.choices import NO_CHOICE
from analysis.studies.tiles.roles import TOO_STRONG, TOO_WEAK
from analysis.studies.tiles.subjects import has_own_figure, reference_roles
from reports.model import Row, Statement
from reports.text import listed, sentence_case, sentences
from reports.words.common import longer_run, now_to_try
from reports.words.figures import figure, number, rough
from reports.words.run import Run, words
from reports.words.settings import amount, paid_for, value_now
from reports.words.sureness import plain_verdict
from sim.sets import change
from sim.words import describe_role


def usual_roles(run: Run) -> str:
    """Those that set the range that counts as fine."""
    return listed(run.name(f"role:{role}") for role in run.facts.get("reference") or reference_roles(run.rules))


@words("role")
def role(finding: Finding, run: Run) -> Statement:
    subject, seldom = finding.subject, finding.facts.get("seldom", False)
    gain, the, key = finding.figures[bool(seldom)], run.the(subject), _rate_key(run, finding)
    if finding.verdict == WITHHELD:
        row = Row(run.name(subject), "no verdict", note="these players do not use it well enough to judge it")
        return Statement(f"No verdict on {the}: these players misplay it.", rows=(row,))
    verdict = "seldom taken" if seldom else plain_verdict(gain)
    way = {TOO_STRONG: "lower", TOO_WEAK: "higher"}.get(finding.verdict, "")
    varied = any(each.kind == "what if" and each.subject == subject for each in run.outcome.findings)
    way *= not varied  # the variants' rows say what helps
    note = _how_often(run, subject, roughly=True) if seldom else gain_briefly(gain)
    numbers = (now_to_try(run, key, finding, way), paid_for(run.rules, key)) if key else ("", "")
    earned = run.row(subject, "points_per_use")
    use = f"It is taken {_how_often(run, subject)}" + f", and scores {figure(earned)} a time" * (
        earned.value is not None
    )
    floor = f"Under {number(finding.figures[0].band_low, 'share', places=0)}% counts as seldom."
    own_figure = finding.verdict == TOO_STRONG and _own_figure(run, subject)
    return Statement(
        f"{the}: {verdict}." if finding.verdict == UNDECIDED else f"{the} is {verdict}.",
        sentences(
            f"{use}." * bool(run.row(subject, "take_rate").value is not None),
            floor if seldom else gain_in_full(run, gain),
        ),
        advice=_advice(run, finding, key),
        caveat="It has a figure of its own, so it costs no meeple." * own_figure,
        rows=(Row(run.name(subject) + " as it is now" * varied, verdict, *numbers, note=note),),
    )


def _rate_key(run: Run, finding: Finding) -> str:
    """The number that the advice changes, or else the subject's first rate."""
    if finding.advice and finding.advice.settings:
        return next(iter(finding.advice.settings))
    keys = (f"{finding.subject.replace(':', '.', 1)}.{field}" for field in ("points", "end_points"))
    return next((key for key in keys if value_now(run.rules, key) is not None), "")


def _own_figure(run: Run, subject: str) -> bool:
    return subject.startswith("role:") and has_own_figure(run.rules, subject.removeprefix("role:"))


def _how_often(run: Run, subject: str, variant: str = "", *, roughly: bool = False) -> str:
    taken = run.row(subject, "take_rate", variant)
    share = rough(taken.value, "share") if roughly else figure(taken)
    return f"in {share} of games" if _own_figure(run, subject) else f"on {share} of the turns that offer it"


def gain_in_full(run: Run, row: Estimate) -> str:
    if scarce(row):
        return ""
    so_far = " so far" * (row.verdict == UNDECIDED)
    told = f"Against a player who must do without it, each use gains {figure(row)}{so_far}."
    if row.band_low is None:
        return told
    own = run.facts["settings"].edge_per_use
    usual = "The experiment asks for" if own else f"{sentence_case(usual_roles(run))} gain"
    return f"{told} {usual} {number(row.band_low)} to {number(row.band_high)}."


def gain_briefly(row: Estimate) -> str:
    if row.value is None or row.band_low is None or row.verdict == UNDECIDED:
        return ""
    limit = {
        TOO_STRONG: f"; over {rough(row.band_high)} is too much",
        TOO_WEAK: f"; under {rough(row.band_low)} is too little",
    }
    return f"gains {rough(row.value)} points a use{limit.get(row.verdict, '')}"


def _advice(run: Run, finding: Finding, key: str) -> str:
    advice = finding.advice
    if advice is None:
        return ""
    if advice.step == "more games":
        return longer_run(advice.games)
    rate = f"{amount(key, advice.settings[key])} {paid_for(run.rules, key)}" if advice.settings else ""
    if advice.step == "redesign":
        best = (
            f"At {rate}, the best rate found, it is still {plain_verdict(advice.after)}."
            if rate and advice.after
            else ""
        )
        return f"{best or 'No other rate was found to mend it.'} Try changing what it counts."
    after = ""
    if advice.after and advice.after.value is not None:
        how = "fine" if advice.after.verdict == FINE else plain_verdict(advice.after)
        taken = f" is taken {_how_often(run, finding.subject, ADVISED)} and" * finding.facts.get("seldom", False)
        after = f"With all the numbers to try, it{taken} gains {figure(advice.after)} a use: {how}."
        after = sentences(after, _leeway(advice.after, run.row(finding.subject, advice.after.measure)))
    if advice.step == "leave":
        return sentences("Leave it as it is.", after)
    rule = ""
    if finding.subject.startswith("role:"):
        rule = f"The rule would read: “{describe_role(change(run.rules, advice.settings), finding.subject[5:])}”"
    return sentences(f"Try {rate}, not {value_now(run.rules, key)}.", after, rule)


def _leeway(after: Estimate, now: Estimate) -> str:
    """Says so where a rate was confirmed in a wider band than the role was judged in."""
    if after.band_high is not None and now.band_high is not None and after.band_high > now.band_high:
        return f"The rate can go no lower, so up to {number(after.band_high)} passes here."
    if after.band_low is not None and now.band_low is not None and after.band_low < now.band_low:
        return f"The rate can go no higher, so down to {number(after.band_low)} passes here."
    return ""


@words("standard")
def standard(finding: Finding, run: Run) -> Statement:
    def row(gain: Estimate) -> Row:
        key = _rate_key(run, Finding("role", gain.subject))
        numbers = (f"now {amount(key, value_now(run.rules, key))}", paid_for(run.rules, key)) if key else ("", "")
        note = f"gains about {rough(gain.value)} points a use"
        return Row(run.name(gain.subject), "sets the standard", *numbers, note, gain.subject, sure="Not judged")

    gains = listed(f"{figure(gain)} for {run.the(gain.subject)}" for gain in finding.figures)
    return Statement(
        "These roles and tiles set the standard, and get no verdict.",
        f"Against a player who must do without it, each use gains {gains}.",
        advice="To have an expansion judged, add it with --sets. To have a role judged, name it with --focus.",
        rows=tuple(map(row, finding.figures)),
        place="answer",
    )


@words("choice")
def choice(finding: Finding, run: Run) -> Statement:
    options = sorted(run.name(row.subject) for row in finding.figures)
    which, first = listed(options, "or"), run.name(finding.subject)
    costs = (
        f"Always {run.name(row.subject)} costs {figure(row)} a time; free players do so in "
        f"{figure(run.row(row.subject, 'chosen'))} of cases."
        for row in finding.figures
    )
    headline = {
        NO_CHOICE: f"Always {first} is good enough, so it is no real choice.",
        FINE: f"{which} is a real choice.",
    }.get(finding.verdict, f"Too few games to tell whether {which} is a real choice.")
    row = Row(first, "no real choice", note="doing so every time loses next to nothing")
    return Statement(headline, sentences(*costs), rows=(row,) * (finding.verdict == NO_CHOICE))
