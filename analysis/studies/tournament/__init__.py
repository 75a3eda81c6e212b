"""The `tournament` study: rank strategies by round robin, gauntlet or head-to-head."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from analysis.outcome import Outcome
from analysis.search import variants
from analysis.search.findings import add_comparison
from analysis.search.gauge import Setup
from analysis.spec.plan import Arm, Lab
from analysis.stats import UNDECIDED, Ledger
from analysis.studies.study import Study
from analysis.studies.tournament import sequential
from analysis.studies.tournament.findings import findings
from analysis.studies.tournament.measures import Standings, Tournament, against, named
from analysis.studies.tournament.ratings import nash_mixture
from analysis.studies.tournament.settings import settings_of
from strategies.batch import cost
from strategies.lineup import Match

SLOW_GAME = 0.01  # seconds: such tables get their own line of the plan, which keeps its time honest


def run(lab: Lab) -> Outcome:
    settings = settings_of(lab.experiment)
    setup, gauge, ledger = Setup.of(lab), Tournament(lab.experiment, settings), lab.ledger
    for_variants = variants.budget(lab)
    games = lab.games - for_variants
    lab.announce(_plan(list(gauge.tables(setup, games).values()), for_variants))

    stops_early = settings.format == "head-to-head" and settings.sequential
    if stops_early:
        games = _play_until_decided(lab, gauge, setup, games)
    lab.play(gauge.arms(setup, games))
    standings = gauge.standings(lab, setup, games)
    _enter(ledger, standings, complete=settings.format != "gauntlet")
    if stops_early:
        first = ledger.row(f"strategy:{standings.names[0]}", "win_share")
        ledger.put(replace(first, verdict=sequential.decision(first.reading, settings.margin)))
    comparison = variants.compare(lab, gauge, ledger)

    found = findings(lab, ledger, standings, gauge.tables(setup, games))
    return add_comparison(Outcome.of(lab, ledger, found, settings), comparison)


def _plan(pairs: Sequence[Sequence[Arm]], for_variants: int) -> list[tuple[str, Match, int]]:
    """A line for each entrant, with the games of the pairs in which it is named first."""
    parts = []
    meetings = [(arms[0].match, sum(arm.games for arm in arms)) for arms in pairs]
    for name in dict.fromkeys(match.players[0].name for match, _ in meetings):
        own = sorted((met for met in meetings if met[0].players[0].name == name), key=lambda met: cost(met[0]))
        for _, alike in groupby(own, key=lambda met: cost(met[0]) > SLOW_GAME):
            matches, games = zip(*alike, strict=True)
            label = f"{name} against {', '.join(match.players[1].name for match in matches)}"
            parts.append((label, matches[len(matches) // 2], sum(games)))
    return parts + [("variants and sweep", meetings[0][0], for_variants)] * bool(for_variants)


def _play_until_decided(lab: Lab, gauge: Tournament, setup: Setup, budget: int) -> int:
    """Gives the games that it took."""
    per_deal = sum(arm.match.seatings for arm in gauge.arms(setup, budget))
    for deals in sequential.looks(max(budget // per_deal, 1)):
        lab.play(gauge.arms(setup, deals * per_deal))
        (meeting,) = gauge.standings(lab, setup, deals * per_deal).meetings.values()
        if sequential.decision(meeting.share, gauge.settings.margin) != UNDECIDED:
            break
    return deals * per_deal


def _enter(ledger: Ledger, standings: Standings, *, complete: bool) -> None:
    names = standings.names
    ledger.add_all(standings.readings())
    for (first, second), result in standings.results.items():
        ledger.add_all(named(result, names[first]), variant=against(names[second]))
    if complete and len(names) > 2:
        for name, (weight, low, high) in zip(names, nash_mixture(len(names), standings.meetings), strict=True):
            row = ledger.add(weight.named(f"strategy:{name}", "nash_weight", "share"))
            ledger.put(replace(row, low=low, high=high) if weight.known else row)


STUDY = Study(
    "Rank strategies against each other.",
    check=lambda experiment, rules: settings_of(experiment),
    run=run,
    measures=("elo", "win_share", "win_edge", "score", "margin", "nash_weight"),
    most_games=84_000,
    seconds=90,
    defaults={"strategies": ("random", "greedy", "expert", "builder", "farmer", "blocker", "casual")},
)
