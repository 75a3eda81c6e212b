"""The findings on actions and their prices."""

from analysis.outcome import HIGHER, LOWER, WITHHELD, Finding
from analysis.stats import UNDECIDED, Estimate, by_value, is_flagged, scarce
from analysis.studies.actions.use import NO_TASK
from analysis.studies.teams.aims import Targets
from analysis.studies.teams.prices import LIST, TOO_DEAR
from analysis.studies.teams.rows import GAME
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words.common import longer_run, now_to_try
from reports.words.figures import figure, number, rough
from reports.words.run import Run, words
from reports.words.settings import amount, value_now
from reports.words.sureness import TOO_FEW
from reports.words.teams import OBSTACLES, PLAIN, rules_of
from sim.words import describe_action

VERDICTS = {**PLAIN, UNDECIDED: TOO_FEW, WITHHELD: "no verdict"}


def plain(verdict: str) -> str:
    return VERDICTS.get(verdict, verdict)


def fair(targets: Targets) -> str:
    whose = "carcasim's defaults" if targets == Targets() else "the experiment's own"
    return (
        f"A price list is fair when a team buys {targets.purchases[0]:g} to {targets.purchases[1]:g} actions a game, "
        f"each action has {targets.share[0]:g} to {targets.share[1]:g} times an equal share of the purchases, none "
        f"adds over {100 * targets.edge:g} percentage points more or less to a team's wins than the mean, and no team "
        f"that leans on one action wins over {100 * targets.abuse:g}%. These targets are {whose}; [targets] in an "
        "experiment file changes them."
    )


def faults(run: Run) -> str:
    """What is wrong with a price list."""
    by_verdict: dict[str, list[str]] = {}
    for edge in (edge for edge in run.select("win_edge", kind="action") if edge.flagged):
        by_verdict.setdefault(plain(edge.verdict), []).append(run.name(edge.subject))
    bought = run.row(LIST, "purchases")
    wrong = [f"teams buy too {'few' if bought.verdict == 'too dear' else 'many'} actions"] * bought.flagged
    return "; ".join(wrong + [f"{listed(n)} {'is' if len(n) == 1 else 'are'} {v}" for v, n in by_verdict.items()])


@words("price list")
def price_list(finding: Finding, run: Run) -> Statement:
    bought, (low, high) = finding.figures[0], run.facts(Targets).purchases
    amiss = f" (too {'few' if bought.verdict == 'too dear' else 'many'})" * bought.flagged
    headline = {"fair": "This price list is fair.", "unfair": "This price list is not fair."}
    return Statement(
        headline.get(finding.verdict, "Too few games to tell whether this price list is fair."),
        sentences(
            f"A team buys {figure(bought, unit=False)} actions a game, where {low:g} to {high:g} is the aim.",
            f"What is wrong: {faults(run)}." * bool(faults(run)),
        ),
        place="answer",
        effects=((f"Purchases by a team in a game{amiss}", rough(bought.value)),) * (not scarce(bought)),
    )


@words("action")
def action(finding: Finding[str], run: Run) -> Statement:
    subject, variant, advice = finding.subject, finding.figures[0].variant, finding.advice
    key, verdict = f"action.{finding.figures[0].id}.price", plain(finding.verdict)
    at, decided = value_now(rules_of(run, variant), key), finding.verdict not in (UNDECIDED, WITHHELD)
    way = "lower" if finding.verdict in TOO_DEAR else "higher" * is_flagged(finding.verdict)
    low, high = advice.spans.get(key, (0, 0)) if advice else (0, 0)
    span = f"{low:g} to {high:g} would do as well" * (low < high)
    if finding.facts == "worthless":
        span, verdict = "not worth 1 point", "not worth 1 point" if at == 1 else verdict
    told = longer_run(advice.games) if advice and advice.step == "more games" else ""
    if advice and key in advice.settings:
        told = f"Charge {amount(key, advice.settings[key])}{f'; {span}' * bool(span)}."
    row = Row(
        run.name(subject),
        verdict,
        now_to_try(run, key, finding, way),
        f"({span})" * bool(span),
        use(run, subject, variant),
    )
    return Statement(
        f"At {amount(key, at)}, {run.name(subject)}{' is' if decided else ':'} {verdict}.",
        sentences(describe_action(run.rules, subject[7:]), evidence_on(run, subject, variant), _purpose(run, subject)),
        advice=sentences(told, OBSTACLES.get(finding.facts, "")),
        rows=(row,),
    )


def use(run: Run, subject: str, variant: str) -> str:
    """An action is bought too often by its share, however seldom teams buy anything."""
    bought, every = (run.row(each, "purchases", variant) for each in (subject, LIST))
    if bought.value is None or scarce(bought):
        return ""
    if run.row(subject, "purchase_share", variant).verdict == "dominant" and every.value:
        return f"{rough(bought.value / every.value, 'share')} of all purchases"
    if bought.value < 0.005:
        return "next to no team buys it"
    often = f"{rough(bought.value)} times a game" if bought.value > 0.4 else f"once in {1 / bought.value:.0f} games"
    return f"a team buys it {often}"


def evidence_on(run: Run, subject: str, variant: str) -> str:
    bought, edge, abuse = (run.row(subject, measure, variant) for measure in ("purchases", "win_edge", "abuse"))
    mean = figure(run.row(LIST, "mean_edge", variant), signed=True, unit=False)
    return sentences(
        f"A team buys it {figure(bought, unit=False)} times a game." * (bought.value is not None),
        f"Being allowed to changes its chance of winning by {figure(edge, signed=True)}; the mean of all actions is "
        f"{mean}." * (not scarce(edge)),
        f"A team that leans on it wins {figure(abuse)} of games." * abuse.flagged,
    )


def _purpose(run: Run, subject: str) -> str:
    rows = (row for row in run.outcome.ledger if (row.subject, row.measure) == (subject, "bought_for"))
    most = by_value(row for row in rows if not scarce(row))[:1]
    aims = [NO_TASK if row.at == NO_TASK else run.the(f"task:{row.at}") for row in most]
    return f"It is most often bought for {aims[0]}." if aims else ""


def worth(row: Estimate) -> str:
    """The game points that make up for doing without an action."""
    if row.value is None:
        return row.verdict
    if row.value == 0 and row.high is not None:
        return f"at most {number(row.high)}" if row.high else "0"
    span = f"at least {number(row.low)}" if row.high is None else f"{number(row.low)} to {number(row.high)}"
    return f"{number(row.value)} ({span})"


@words("course")
def course(finding: Finding, run: Run) -> Statement:
    (longer, *moved), decided = finding.figures, finding.verdict != UNDECIDED
    tasks = listed(f"{run.the(f'task:{row.at}')} by {figure(row, signed=True)}" for row in moved[:3])
    way = "more" if finding.verdict == HIGHER else "fewer"
    headline = {HIGHER: "The actions make games longer.", LOWER: "The actions make games shorter."}
    return Statement(
        headline.get(finding.verdict, "Too few games to tell whether the actions change the length of a game."),
        sentences(
            f"A game lasts {figure(run.row(GAME, 'length'))}.",
            f"Against games with no actions, that is {figure(longer, signed=True)}{' so far' * (not decided)}.",
            f"They change the chance of fulfilling {tasks}." * bool(tasks),
        ),
        tone="note" if decided else "undecided",
        place="game" if decided else "",
        effects=((f"Turns {way} than with no actions", rough(abs(longer.value or 0))),) * decided,
    )
