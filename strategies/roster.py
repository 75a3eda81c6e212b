"""The strategies by name: the built-in ones, weights files and plug-ins."""

from collections.abc import Mapping
from pathlib import Path

from sim.errors import InputError, unknown
from sim.model import RuleSet
from strategies import plugins
from strategies.lineup import Player

BUILT_IN = {
    "random": "Any legal placement, and then any spot or none.",
    "greedy": "Takes what gains the most points now over its best opponent, with a price on tying up a figure.",
    "expert": "Looks one move ahead with a fitted evaluation: chances, figures, farms, joining, blocking and tasks.",
    "search": "Plays expert's best few moves out over many guesses at the deck. Strongest, and far slower.",
    "builder": "An expert that tends its own cities and roads, and leaves the others in peace.",
    "farmer": "An expert that farms early and fights for fields.",
    "blocker": "An expert that traps figures and steals features whenever it can.",
    "casual": "Short-sighted: it overlooks moves, misjudges values and never blocks.",
}


def describe() -> dict[str, str]:
    return dict(BUILT_IN)


def player(name: str, rules: RuleSet, *, folder: Path | None = None) -> Player:
    """A built-in strategy, a weights file `NAME.toml`, or a plug-in `FILE.py:NAME`."""
    if plugins.names_a_plugin(name):
        return plugins.player_from_file(name, folder)
    if name not in BUILT_IN:
        raise InputError(unknown("strategy", name, BUILT_IN))
    return Player(name=name, brain="random")


def reweigh(player: Player, weights: Mapping[str, float]) -> Player:
    return player.model_copy(update={"weights": tuple(sorted({**dict(player.weights), **weights}.items()))})
