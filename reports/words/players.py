"""The findings of plain games and of tournaments."""

from dataclasses import replace

from analysis.outcome import Finding
from analysis.stats import UNDECIDED, by_value
from analysis.studies.games.findings import AHEAD
from analysis.studies.tournament.findings import Duel
from analysis.studies.tournament.measures import against
from analysis.studies.tournament.sequential import LEVEL
from analysis.studies.tournament.settings import Settings
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words.common import MORE_GAMES
from reports.words.figures import figure, number, rough
from reports.words.run import Run, words


def _row(run: Run, subject: str, verdict: str, *, sure: bool) -> Row:
    share, score = run.row(subject, "win_share"), run.row(subject, "score")
    per = f"of its games won; it scores about {rough(score.value)}"
    row = Row(run.name(subject), verdict, rough(share.value, "share"), per)
    if sure:
        return replace(row, subject=subject, tone="note", sure="Sure", sureness=3)
    return replace(row, subject=subject, tone="undecided", sure="Needs more games")


@words("winner")
def winner(finding: Finding, run: Run) -> Statement:
    (best, second, *_), ahead = finding.figures, finding.verdict == AHEAD
    verdicts = ["wins most often", *["wins less often"] * len(finding.figures)] if ahead else []
    return Statement(
        f"The strategy {best.id} wins most often." if ahead else f"This run cannot tell {best.id} from {second.id}.",
        f"From one seat, {listed(f'{row.id} wins {figure(row)}' for row in finding.figures)} of the games.",
        tone="note" if ahead else "undecided",
        rows=tuple(
            _row(run, row.subject, verdicts[place] if ahead else "too close to call", sure=ahead)
            for place, row in enumerate(finding.figures)
        ),
    )


@words("scores")
def scores(finding: Finding, run: Run) -> Statement:
    score, parts = finding.figures[0], [row for row in by_value(run.select("points", kind="source")) if row.value]
    return Statement(
        f"A player scores {figure(score)} on average.",
        f"By source: {listed(f'{run.name(row.subject)} {figure(row, unit=False)}' for row in parts)}." * bool(parts),
        place="game",
        effects=(
            ("Mean score", rough(score.value)),
            *((f"Points from {run.name(row.subject)}", rough(row.value)) for row in parts[:4]),
        ),
    )


@words("most and least")
def most_and_least(finding: Finding, run: Run) -> Statement:
    most, least = finding.figures
    ends = run.the(most.subject), run.the(least.subject)
    if most.measure == "purchases":
        evidence = (
            f"A team buys the first {figure(most, unit=False)} times a game, the other {figure(least, unit=False)}."
        )
        return Statement("Teams buy {} more often than {}.".format(*ends), evidence)
    return Statement(
        "Teams fulfil {} more often than {}.".format(*ends),
        f"Those that are dealt them do so in {figure(most)} and {figure(least)} of their games.",
        caveat="A game that ends early cuts tasks short. To measure how hard they are, use: carcasim run tasks",
    )


@words("duel")
def duel(finding: Finding[Duel], run: Run) -> Statement:
    (share, margin), rival = finding.figures, finding.facts.rival
    headline, verdicts = {
        AHEAD: (f"The strategy {share.id} beats {rival}.", ("stronger", "weaker")),
        LEVEL: (f"The strategies {share.id} and {rival} are about level.", ("about level",) * 2),
        UNDECIDED: (f"This run cannot tell {share.id} from {rival}.", ("too close to call",) * 2),
    }[finding.verdict]
    decided, pair = finding.verdict != UNDECIDED, zip((share.id, rival), verdicts, strict=True)
    lead = number(run.facts(Settings).margin, "share", places=0)
    stopped = {
        AHEAD: "The games stopped once that was clear, which flatters it a little. Set sequential = false to play all.",
        LEVEL: f"A lead of {lead} percentage points over an even share would have shown.",
    }
    return Statement(
        headline,
        f"It wins {figure(share)} of their games, and its score differs by {figure(margin, signed=True)}.",
        advice=MORE_GAMES * (not decided),
        caveat=stopped.get(finding.verdict, "") * finding.facts.sequential,
        tone="note" if decided else "undecided",
        rows=tuple(_row(run, f"strategy:{name}", verdict, sure=decided) for name, verdict in pair),
    )


@words("ranking")
def ranking(finding: Finding[list[bool]], run: Run) -> Statement:
    rated, apart = finding.figures, finding.facts
    (best, second), rows = rated[:2], []
    for place, row in enumerate(rated):
        close = [rated[n + (n == place)].id for n in (place - 1, place) if 0 <= n < len(apart) and not apart[n]]
        verdict = f"too close to {listed(close)} to call" if close else f"place {place + 1}" if place else "strongest"
        rows.append(_row(run, row.subject, verdict, sure=not close))
    between = run.row(best.subject, "win_share", against(second.id))
    return Statement(
        f"The strongest entrant is {best.id}."
        if apart[0]
        else f"The entrants {best.id} and {second.id} lead, and this run cannot tell them apart.",
        sentences(
            f"The ratings are {listed(f'{row.id} {figure(row, unit=False)}' for row in rated)}.",
            f"Against {second.id}, {best.id} wins {figure(between)}." * (between.value is not None),
        ),
        advice=MORE_GAMES * (not apart[0]),
        tone="note" if apart[0] else "undecided",
        rows=tuple(rows),
    )


@words("circle")
def circle(finding: Finding, run: Run) -> Statement:
    return Statement(
        f"The entrants {run.names(finding.figures)} beat each other in a circle.",
        f"In their games {listed(f'{row.id} wins {figure(row)} {row.variant}' for row in finding.figures)}.",
        caveat="One rating each cannot describe a circle: see who beats whom.",
        place="game",
    )
