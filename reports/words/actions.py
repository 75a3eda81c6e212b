"""The findings on actions and their prices."""

from analysis.outcome import HIGHER, LOWER, WITHHELD, Finding
from analysis.search.gauge import ALL_RULES
from analysis.stats import FINE, UNDECIDED, Estimate, by_value, scarce
from analysis.studies.actions.findings import TOO_DEAR
from analysis.studies.actions.gauge import LIST
from analysis.studies.actions.targets import Targets
from analysis.studies.actions.use import NO_TASK
from analysis.studies.teams.rows import GAME
from analysis.studies.tune.findings import Facts
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words.common import now_to_try
from reports.words.figures import figure, number, rough
from reports.words.run import Run, words
from reports.words.settings import value_now
from reports.words.sureness import TOO_FEW
from sim.words import counted, describe_action

VERDICTS = {"dead": "hardly ever bought", "dominant": "bought too often", UNDECIDED: TOO_FEW, WITHHELD: "no verdict"}


def plain(verdict: str) -> str:
    return VERDICTS.get(verdict, verdict)


def faults(run: Run, variant: str = "") -> str:
    """What is wrong with a price list."""
    by_verdict: dict[str, list[str]] = {}
    for edge in (edge for edge in run.select("win_edge", kind="action", variant=variant) if edge.flagged):
        by_verdict.setdefault(plain(edge.verdict), []).append(run.name(edge.subject))
    bought = run.row(LIST, "purchases", variant)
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
        advice="To search for a fair list, use carcasim tune with the same rules." * (finding.verdict == "unfair"),
        place="answer",
        effects=((f"Purchases by a team in a game{amiss}", rough(bought.value)),) * (not scarce(bought)),
    )


@words("action")
def action(finding: Finding, run: Run) -> Statement:
    subject, advice, key = finding.subject, finding.advice, f"action.{finding.subject[7:]}.price"
    at, verdict = f"At {counted(int(str(value_now(run.rules, key))), 'point')}", plain(finding.verdict)
    decided = finding.verdict not in (UNDECIDED, WITHHELD)
    way = "" if finding.verdict == FINE or not decided else "lower" if finding.verdict in TOO_DEAR else "higher"
    row = Row(run.name(subject), verdict, now_to_try(run, key, finding, way), "per purchase", use(run, subject))
    told = ""
    if advice and advice.settings:
        price = advice.settings[key]
        bought = figure(run.row(subject, "purchases", at=price), unit=False)
        told = f"At {counted(price, 'point')}, with the other prices as they are, a team buys it {bought} times a game"
        told += "." if advice.step == "change" else f", and it is still {verdict}. Try changing what it does."
    elif advice and advice.step == "redesign":
        told = "It costs nothing already, so only another rule can make it more useful."
    return Statement(
        f"{at}, {run.name(subject)} is {verdict}." if decided else f"{at}, {run.name(subject)}: {verdict}.",
        sentences(describe_action(run.rules, subject[7:]), evidence_on(run, subject), _purpose(run, subject)),
        advice=told,
        rows=(row,),
    )


def use(run: Run, subject: str) -> str:
    """An action is bought too often by its share, however seldom teams buy anything."""
    bought, every = (run.row(each, "purchases") for each in (subject, LIST))
    if bought.value is None or scarce(bought):
        return ""
    if run.row(subject, "purchase_share").verdict == "dominant" and every.value:
        return f"{rough(bought.value / every.value, 'share')} of all purchases"
    if bought.value < 0.005:
        return "next to no team buys it"
    often = f"{rough(bought.value)} times a game" if bought.value > 0.4 else f"once in {1 / bought.value:.0f} games"
    return f"a team buys it {often}"


def evidence_on(run: Run, subject: str) -> str:
    bought, edge, abuse = (run.row(subject, measure) for measure in ("purchases", "win_edge", "abuse"))
    mean = figure(run.row(LIST, "mean_edge"), signed=True, unit=False)
    return sentences(
        f"A team buys it {figure(bought, unit=False)} times a game." * (bought.value is not None),
        f"Being allowed to changes its chance of winning by {figure(edge, signed=True)}; the mean of all actions is "
        f"{mean}." * (not scarce(edge)),
        f"A team that leans on it wins {figure(abuse)} of games." * abuse.flagged,
    )


def _purpose(run: Run, subject: str) -> str:
    most = by_value(row for row in run.select("bought_for", at=None) if row.subject == subject and not scarce(row))[:1]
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


@words("old list")
def old_list(finding: Finding, run: Run) -> Statement:
    before = run.facts(Facts).before
    how = {"fair": "were fair", "unfair": "were not fair"}.get(run.row(ALL_RULES, "miss", before).verdict)
    return Statement(
        f"The old prices {how}." if how else "Too few games to tell whether the old prices were fair.",
        f"At those prices {faults(run, before)}." * bool(faults(run, before)),
        tone="note" if how else "undecided",
        effects=(
            (
                "Purchases by a team in a game",
                " → ".join(rough(run.row(LIST, "purchases", v).value) for v in (before, "")),
            ),
        ),
        place="game",
    )
