"""The tables at which entrants meet, and what their games say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import NamedTuple

import polars as pl

from analysis.search.gauge import Setup
from analysis.spec.experiment import Experiment
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading, Sums, average, ratio_of, summed
from analysis.studies.games.measures import first_seat_edge
from analysis.studies.tournament.ratings import Meeting, ratings
from analysis.studies.tournament.settings import Pair, Settings, pairs, told_apart


class Result(NamedTuple):
    """A pair's games, as one of the two saw them."""

    share: Reading
    score: Reading
    margin: Reading


@dataclass(frozen=True)
class Standings:
    names: Sequence[str]
    results: dict[Pair, Result]  # both ways round
    meetings: dict[Pair, Meeting]
    seats: list[Reading]

    def readings(self) -> Iterator[Reading]:
        for place, (name, rating) in enumerate(zip(self.names, ratings(len(self.names), self.meetings), strict=True)):
            own = [result for (first, _), result in self.results.items() if first == place]
            overall = Result(*map(average, zip(*own, strict=True)))
            yield rating.named(f"strategy:{name}", "elo", "Elo")
            yield from named(overall, name)
        yield from self.seats


def against(name: str) -> str:
    """The variant of an entrant's figures against this one."""
    return f"against {name}"


def named(result: Result, name: str) -> Iterator[Reading]:
    subject = f"strategy:{name}"
    yield result.share.named(subject, "win_share", "share")
    yield result.score.named(subject, "score", "points")
    yield result.margin.named(subject, "margin", "points")


@dataclass(frozen=True)
class Tournament:
    """The gauge of the study. A pair sits alternately; at an odd table each has the extra seat in turn."""

    experiment: Experiment
    settings: Settings

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [arm for tables in self.tables(setup, games).values() for arm in tables]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        return list(self.standings(lab, setup, games).readings())

    def tables(self, setup: Setup, games: int) -> dict[Pair, list[Arm]]:
        experiment = self.experiment.as_variant(setup.name if setup.name in self.experiment.variants else "")
        entrants, meeting = told_apart(setup.players), pairs(self.settings, experiment.strategies)
        odd = experiment.seats % 2
        each = games / len(meeting) / (1 + odd)

        def table(first: int, second: int) -> Arm:
            players = tuple(islice(cycle((entrants[first], entrants[second])), experiment.seats))
            arm = setup.arm(f"{players[0].name} v {players[1].name}", each, players=players)
            return replace(arm, deals=max(arm.deals, 1))

        return {(a, b): [table(a, b), table(b, a)] if odd else [table(a, b)] for a, b in meeting}

    def standings(self, lab: Lab, setup: Setup, games: int) -> Standings:
        results, meetings, played = {}, {}, []
        for (first, second), arms in self.tables(setup, games).items():
            sums = [summed(lab.rows(arm), "seat", "entry", score=pl.col("score"), win=pl.col("win")) for arm in arms]
            results[first, second], results[second, first] = _result(sums, 0), _result(sums, 1)
            count = sum(table.deals for table in sums) * arms[0].match.seatings
            meetings[first, second] = Meeting(results[first, second].share, count)
            played += sums
        together = Sums(pl.concat([table.table for table in played]), min(table.deals for table in played))
        seats = list(_seats(together, setup, len(arms[0].match.players)))
        return Standings([player.name for player in told_apart(setup.players)], results, meetings, seats)


def _result(tables: Sequence[Sums], side: int) -> Result:
    """The first of a pair has the even entries at its first table, and the odd ones at its second."""
    shares, scores, margins = [], [], []
    for number, sums in enumerate(tables):
        mine = pl.col("entry") % 2 == (side + number) % 2
        own, others = sums.where(mine), sums.where(~mine)
        shares.append(ratio_of(own.total("win"), sums.total("win"), sums.deals))
        scores.append(own.mean("score"))
        margins.append(own.mean("score") - others.mean("score"))
    return Result(average(shares), average(scores), average(margins))


def _seats(sums: Sums, setup: Setup, seats: int) -> Iterator[Reading]:
    for seat in range(seats):
        own, subject = sums.where(seat=seat), f"seat:{seat}"
        yield own.mean("win").named(subject, "win_share", "share")
        yield own.mean("score").named(subject, "score", "points")
    yield first_seat_edge(sums, setup.rules, seats)
