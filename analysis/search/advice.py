"""Advice: settings found on some deals, and confirmed together on fresh ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.outcome import Checked, Finding, Suggestion
from analysis.search.gauge import Gauge, Readings, Setup, joined, miss, take
from analysis.search.search import Knob, Search, Step
from analysis.search.variants import ADVISED
from analysis.spec.plan import Lab
from analysis.stats import Estimate, Ledger, exact

CONFIRM_STREAM = 101
REFIT_STREAMS = (102, 103)
SEARCH_SHARE = 0.6
REFIT_GAMES = 40_000  # the fewest with which a re-fit of all weights is worth making
REFIT_SHARE = 0.25  # of the games, for each re-fit and its confirmation


@dataclass(frozen=True)
class Advice:
    """`confirmed` holds the fresh measures by variant: "advised", then "advised; re-fit 1" and 2 if they were made."""

    settings: Mapping[str, int]  # only those that differ from the start
    confirmed: Mapping[str, Readings]
    steps: Sequence[Step]

    @property
    def refitted(self) -> bool:
        return len(self.confirmed) > 1

    def enter(self, ledger: Ledger, knobs: Sequence[Knob]) -> None:
        """Rows of the confirming measures, of their miss, and of each advised number (measure "advised")."""
        for variant, readings in self.confirmed.items():
            ledger.add_all([*readings.values(), miss(readings.values())], variant=variant)
        for knob in knobs:
            ledger.add(exact(self.settings.get(knob.key, knob.start)).named(knob.subject, ADVISED), at=knob.key)

    def finding(self, ledger: Ledger, rows: Sequence[Estimate], games_for_refits: int) -> Finding:
        """The advised numbers together. `rows` are their deciding figures on fresh deals."""
        again = [ledger.row(row.subject, row.measure, name) for name in list(self.confirmed)[1:] for row in rows]
        checks = tuple(Checked("refit", row.variant.rpartition(" ")[2], row, not row.flagged) for row in again)
        advice = Suggestion("change", self.settings, games=0 if self.refitted else games_for_refits)
        return Finding("advice", figures=tuple(rows), checks=checks, advice=advice)


def advise(
    lab: Lab,
    knobs: Sequence[Knob],
    gauge: Gauge,
    games: int,
    setup: Setup | None = None,
    *,
    guide: Gauge | None = None,
    screen: Gauge | None = None,
) -> Advice:
    """Spend about `games` on a search and its confirmation. The re-fits are made when the games allow them.

    The search steers by `guide` in place of the gauge, and by `screen`, a cheaper gauge of some of its measures.
    """
    setup = setup or Setup.of(lab)
    refit_games = refit_budget(setup, games)
    games -= len(REFIT_STREAMS) * refit_games
    search = Search(lab, knobs, guide or gauge, setup, screen, rounds=3 if len(knobs) < 3 else 4)
    found = search.run(int(games * SEARCH_SHARE))
    starts = search.settings(tuple(knob.start for knob in knobs))
    advised = replace(setup.changed(ADVISED, found), stream=CONFIRM_STREAM)
    confirmed = {ADVISED: take(lab, gauge, [advised], int(games * (1 - SEARCH_SHARE)))[0]}
    confirmed |= under_refits(lab, gauge, advised, refit_games)
    return Advice({key: value for key, value in found.items() if value != starts[key]}, confirmed, search.steps)


def refit_budget(setup: Setup, games: int) -> int:
    """The games for each re-fit with its confirmation: 0 if there are too few, or no weights to fit."""
    each = int(games * REFIT_SHARE)
    return each if each >= REFIT_GAMES * 1.5 and setup.players[0].brain == "expert" else 0


def games_for_refits() -> int:
    """The fewest games for advice that is confirmed under re-fits."""
    return int(REFIT_GAMES * 1.5 / REFIT_SHARE)


def refitted(lab: Lab, setup: Setup, games: int) -> list[Setup]:
    """The setup with its player fitted anew to its rules, twice and independently, on so many games each."""
    if not games or setup.players[0].brain != "expert":
        return []
    names = {joined(setup.name, f"re-fit {number}"): stream for number, stream in enumerate(REFIT_STREAMS, 1)}
    return [
        setup.played_by(name, lab.refit(name, setup.rules, setup.players[0], games=games, stream=stream))
        for name, stream in names.items()
    ]


def under_refits(lab: Lab, gauge: Gauge, setup: Setup, games: int) -> dict[str, Readings]:
    """Read the gauge under each re-fit. `games` is for one of them with its reading."""
    fitting = min(games * 2 // 3, 4 * REFIT_GAMES)
    setups = refitted(lab, setup, fitting)
    return dict(zip((setup.name for setup in setups), take(lab, gauge, setups, games - fitting), strict=True))
