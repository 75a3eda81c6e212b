"""The findings on the team variant as a whole, and what its tasks and actions share."""

from analysis.outcome import WITHHELD, Finding
from analysis.stats import BORDERLINE, FINE, UNDECIDED, Estimate, scarce
from analysis.studies.teams.aims import TaskBands
from analysis.studies.teams.prices import LIST
from analysis.studies.teams.rows import GAME
from analysis.studies.teams.tasks import CASUAL_LUCK, HAND_LUCK, IN_GAME, tiers
from analysis.studies.tune.deck import OWN_LENGTH
from analysis.studies.tune.findings import Facts
from analysis.studies.tune.gauges import SKILL
from reports.model import Statement
from reports.text import listed, sentences
from reports.words import names
from reports.words.figures import figure, from_to, rough
from reports.words.run import Run, words
from reports.words.settings import changed
from sim.model import RuleSet

PLAIN = {"dead": "hardly ever bought", "dominant": "bought too often"}
OBSTACLES = {
    "fixed": "Its number is fixed: free it under [tune] to let the search move it.",
    "zero": "It stands at 0 already, so no number can mend it: change what it does, or take it out.",
    "worthless": "It is not worth even 1 point: change what it does, or let it be free with a lower bound of 0 under "
    "[tune.bounds].",
    "tier": "No tier that has room for it fits it better, and no number of it is searched: change what it asks.",
    "no form": "No number, tier or other rule that was open to it does better: change what it asks.",
    "bound": "It stands at its bound: widen that under [tune.bounds], or change the rule itself.",
    "trade-off": "The next whole number would miss this or another target by more.",
}


def rules_of(run: Run, variant: str) -> RuleSet:
    facts = run.has(Facts)
    return facts.rules if facts and variant == facts.after else run.rules


def both(run: Run, subject: str, measure: str) -> list[Estimate]:
    """A figure under the present rules, and then with the advice, as far as each was measured."""
    facts = run.has(Facts)
    variants = [facts.before, facts.after] if facts else [""]
    return [
        row for variant in variants if variant is not None and not scarce(row := run.row(subject, measure, variant))
    ]


def moving(rows: list[Estimate], *, briefly: bool = False) -> str:
    """ "60.1% → 52.2%", or one figure alone."""
    if briefly and rows:
        return from_to(*rows) if len(rows) > 1 else rough(rows[0].value, rows[0].unit)
    return " → ".join(figure(row, unit=False) for row in rows)


def aims(bands: TaskBands) -> str:
    least, most = (f"{100 * end:g}%" for end in bands.fulfilled)
    whose = "carcasim's defaults" if bands == TaskBands() else "the experiment's own"
    return (
        f"Tasks are fair when the team with the better hand wins at most {100 * bands.hand_luck:g}% of games "
        f"({100 * bands.casual_hand_luck:g}% among casual players), each task's holders win within "
        f"{100 * bands.win_share:g} percentage points of half, {least} to {most} of them fulfil it, and dearer tiers "
        f"are fulfilled less often. Changed tasks must keep a game's length to within {100 * bands.length:g}%, and "
        f"the lead of expert over casual players. These aims are {whose}; [bands] in an experiment file changes them."
    )


@words("hand luck")
def hand_luck(finding: Finding, run: Run) -> Statement:
    (luck,), rows, casual = finding.figures, both(run, GAME, HAND_LUCK), both(run, GAME, CASUAL_LUCK)
    line = rough(luck.band_high, "share")
    judged = {FINE: f", which is within the aim of {line}", BORDERLINE: f", about the aim of {line}", "": ""}
    judged |= {UNDECIDED: ", but these games are too few to judge that"}
    advised = f" With the advice it wins {figure(rows[-1])}." if len(rows) > 1 and rows[0] == luck else ""
    return Statement(
        f"The team with the better hand wins {figure(luck)} of games"
        f"{judged.get(finding.verdict, f', where the aim is at most {line}')}.{advised}",
        sentences(
            "At 50% the deal of the tasks would decide nothing. The hands were ranked on other deals than these.",
            f"Among casual players it wins {moving(casual)}." * bool(casual),
        ),
        tone=None if finding.verdict else "note",
        place="game" if run.outcome.experiment.study == "tune" else "answer",
        effects=(
            ("Better hand wins", moving(rows, briefly=True)),
            *[("Among casual players", moving(casual, briefly=True))] * bool(casual),
        ),
    )


@words("ladder")
def ladder(finding: Finding, run: Run) -> Statement:
    variant = finding.figures[0].variant
    means = {points: run.row(f"tier:{points}", IN_GAME, variant) for points in tiers(rules_of(run, variant))}
    steps = listed(f"{figure(row)} of the {points}-point tasks" for points, row in means.items())
    headline = {
        FINE: "Dearer tasks are harder",
        BORDERLINE: "Two tiers are about as hard as each other",
        UNDECIDED: "Too few games to tell whether dearer tasks are harder",
        WITHHELD: "No verdict on the tiers",
    }.get(finding.verdict, f"The {run.name(finding.figures[0].subject)} are in the wrong order of difficulty")
    shares = " / ".join(rough(row.value, "share") for row in means.values())
    return Statement(
        f"{headline}.",
        f"Before the game ends, teams fulfil {steps} that they hold.",
        place="game",
        effects=((f"Fulfilled, at {' / '.join(map(str, means))} points", shares),),
    )


@words("team game")
def team_game(finding: Finding, run: Run) -> Statement:
    variant = finding.figures[0].variant
    turns, bought = both(run, GAME, "length"), both(run, LIST, "purchases")
    usual = run.row(GAME, OWN_LENGTH, variant)
    skill = [row for measure in (f"own_{SKILL}", SKILL) if not scarce(row := run.row(GAME, measure, variant))]
    effects = {"Turns in a game": turns, "Purchases by a team": bought, "Expert team beats casual": skill}
    return Statement(
        f"A game lasts {figure(finding.figures[0])}.",
        sentences(
            f"With the present tasks at these prices it lasts {figure(usual)}." * (not scarce(usual)),
            f"A team buys {moving(bought)} actions a game." * bool(bought),
            f"An expert team beats a casual one in {moving(skill)} of games." * bool(skill),
        ),
        place="game",
        effects=tuple((label, moving(rows, briefly=True)) for label, rows in effects.items() if rows),
    )


@words("other table")
def other_table(finding: Finding[int], run: Run) -> Statement:
    assert finding.advice
    seats, rules = finding.facts, run.facts(Facts).rules
    there = run.outcome.ledger.table(seats)
    luck, turns, bought = (
        there.row(*key, f"{seats} players") for key in ((GAME, HAND_LUCK), (GAME, "length"), (LIST, "purchases"))
    )
    change = listed(changed(rules, finding.advice.settings))
    odd = {
        row.subject: f"{names.the(rules, row.subject)} is {PLAIN.get(row.verdict, row.verdict)}"
        for row in finding.figures
    }
    figures = sentences(
        f"The better hand wins {figure(luck)} of games, which last {figure(turns)}." * (not scarce(luck)),
        f"A team buys {figure(bought, unit=False)} actions." * (not scarce(bought)),
    )
    return Statement(
        f"With {seats} players, {f'change the {change}' if change else 'play with the same numbers'}.",
        sentences(figures, f"At that table {listed(odd.values(), most=5)}." * bool(odd)),
        place="game",
        effects=((f"Better hand wins, {seats} players", rough(luck.value, "share")),) * (not scarce(luck)),
        remark=f"With {seats} players: {change or 'the same prices'}." * (not scarce(bought)),
    )
