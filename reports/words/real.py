"""Real games beside the simulated ones."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from analysis.outcome import Finding
from analysis.real import rarity
from analysis.real.rarity import PREFIX, RARE, TAIL, WHOLE_GAME, Facts, Placed
from analysis.spec.real import RealGames
from analysis.stats import UNDECIDED
from reports.model import Statement, Table
from reports.text import listed, sentence_case, sentences
from reports.words import figures
from reports.words.run import Run, words
from sim.words import counted

KIND = "real games"
TABLES = "Your games on average", "Your games, figure by figure"
MOST_TOLD = 3
RULE = f"Rare means outside the middle {1 - 2 * TAIL:.0%} of the simulated games."
MOST_NAMED = 40
MEASURES = {
    rarity.SCORE: "score",
    rarity.MARGIN: "winning margin",
    rarity.TASK_POINTS: "task score",
    rarity.LENGTH: "length",
    rarity.PURCHASES: "number of purchases",
    rarity.ALL_PURCHASES: "number of both teams' purchases",
}


def what_was_read(real: RealGames) -> str:
    """How many games, at which tables, and whose."""
    whole = all(game.whole for game in real.games)
    tables = sorted(Counter(game.seats for game in real.games if game.seats).items())
    sizes = listed(f"{count:,} " * (len(tables) > 1) + f"with {seats} players" for seats, count in tables)
    players = dict.fromkeys(player.name for game in real.games for player in game.players)
    teams = dict.fromkeys(team.name for game in real.games for team in game.teams if team.name not in players)
    return sentences(
        f"Read {counted(len(real.games), 'real game' if whole else 'real score')}{f', {sizes}' * bool(sizes)}.",
        f"Players: {listed(players, most=MOST_NAMED)}." * bool(players),
        f"Teams: {listed(teams, most=MOST_NAMED)}." * bool(teams),
    )


@words(KIND)
def real_games(finding: Finding[Facts], run: Run) -> Statement:
    real, placed, means = finding.facts.real, finding.facts.figures, finding.facts.means
    whole = all(game.whole for game in real.games)
    yours = f"your {counted(len(real.games), 'real game' if whole else 'real score')}".replace("your 1 ", "your ")
    judged = {each.row.id for each in placed if each.row.verdict != UNDECIDED}
    unjudged = [game.name for game in real.games if game.name not in judged] * bool(judged)
    too_few = f"Too few games were simulated at the table of game {listed(unjudged, most=MOST_TOLD)}." * bool(unjudged)
    notes = sentences(what_was_read(real), *real.notes, too_few)
    if finding.verdict == UNDECIDED:
        why = "Too few games were simulated" if placed else "This study plays no ordinary games"
        advice = "Run it again with more --games." if placed else "Give them to: carcasim run games"
        return Statement(f"{why} to hold {yours} against.", advice=advice, caveat=notes, place="game")
    rare, odd_means = ([each for each in _rarest_first(rows) if each.row.verdict == RARE] for rows in (placed, means))
    headline = (
        f"In {yours}, {len(rare)} of {counted(len(placed), 'number')} {'is' if len(rare) == 1 else 'are'} rare"
        if rare
        else f"In {yours}, every number is ordinary"
    )
    if rare:
        value = figures.number(rare[0].row.value, places=0)
        headline += f" (luck alone brings up to about {max(1, round(2 * TAIL * len(placed)))})"
        rarest = f" The rarest is {_whose(rare[0])} {_figure(run, rare[0])} of {value} in game {rare[0].row.id}."
    if odd_means:
        first = min(odd_means, key=means.index)
        side = "high" if (first.row.value or 0) > first.usual else "low"
        headline += (
            f", {'and' if rare else 'but'} the average {_figure(run, first)}{_table(run, first)} is unusually {side}"
        )
    told = [f"Game {each.row.id}: {_whose(each)} {_figure(run, each)} {_against(each)}" for each in rare[:MOST_TOLD]]
    told += [f"The average {_figure(run, m)}{_table(run, m)} {_against(m)}" for m in odd_means[:MOST_TOLD]]
    return Statement(
        f"{headline}.{rarest if rare else ''}",
        sentences(*told, "The averages are ordinary." * bool(means and not odd_means)),
        certainty=f"From {figures.games(finding.facts.simulated)}. {RULE}",
        caveat=sentences("Like scores show a like style of play, not like strength.", notes),
        tone="note",
        place="game",
    )


def _rarest_first(placed: Sequence[Placed]) -> list[Placed]:
    return sorted(placed, key=lambda each: (each.tail, -abs((each.row.value or 0) - each.usual)))


def _figure(run: Run, placed: Placed) -> str:
    measure = placed.row.measure.removeprefix(PREFIX)
    own = measure.removeprefix(rarity.TEAM)
    name = MEASURES.get(own) or f"{run.name('source:' + own.removeprefix('points_'))} score"
    return name if own == measure else f"team {name}"


def _table(run: Run, placed: Placed) -> str:
    return f" with {placed.row.players} players" * (len(run.outcome.experiment.tables) > 1)


def _whose(placed: Placed) -> str:
    return "the" if placed.row.at == WHOLE_GAME else f"{placed.row.at}'s"


def _against(placed: Placed) -> str:
    row = placed.row
    places = 0 if row.subject.startswith("real:") else 1
    value, low, high = (figures.number(each, places=places) for each in (row.value, row.band_low, row.band_high))
    return f"of {value} is rare; {low} to {high} is ordinary."


def tables(run: Run) -> list[Table]:
    finding = next((each for each in run.outcome.findings if each.kind == KIND), None)
    if not finding:
        return []

    def table(title: str, caption: str, placed: Sequence[Placed], *, by_game: bool) -> Table:
        rows = [
            ({"Game": each.row.id, "Player": each.row.at} if by_game else {})
            | ({"Players": each.row.players} if _table(run, each) else {})
            | {
                "Figure": sentence_case(_figure(run, each)),
                "Yours": each.row.value,
                "Verdict": each.row.verdict,
                "Simulated": each.usual,
                "Ordinary from": each.row.band_low,
                "Ordinary up to": each.row.band_high,
                "As far out": each.tail,
            }
            for each in placed
        ]
        points = ["Yours", "Simulated", "Ordinary from", "Ordinary up to"]
        data = pd.DataFrame(rows).astype(dict.fromkeys(points, "Int64" if by_game else float) if rows else {})
        in_points = all(each.row.unit == "points" for each in placed)
        units = dict.fromkeys(points * in_points, "points") | {"As far out": "share"}
        return Table(title, f"{caption} {RULE}", data, ("As far out",), units=units)

    means = "Each average over your games, beside averages over as many simulated ones."
    singles = "“Simulated” is the middle one of ours, and “as far out” the share of ours that are as high, or as low."
    return [
        table(TABLES[0], means, finding.facts.means, by_game=False),
        table(TABLES[1], singles, _rarest_first(finding.facts.figures), by_game=True),
    ]
