"""Advice held against players who have been fitted to it, in a long run."""

from analysis.search.gauge import Gauge, Readings, Setup, joined, take
from analysis.spec.plan import Lab

CONFIRM_STREAM = 90
REFIT_STREAMS = (91, 92)
MOST_REFIT_GAMES = 160_000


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
    fitting = min(games * 2 // 3, MOST_REFIT_GAMES)
    setups = refitted(lab, setup, fitting)
    return dict(zip((setup.name for setup in setups), take(lab, gauge, setups, games - fitting), strict=True))
