"""The strategies by name: the built-in ones, weights files and plug-ins."""

from collections.abc import Mapping
from pathlib import Path

from sim.errors import InputError, unknown
from sim.model import RuleSet
from strategies import plugins, weighting
from strategies.lineup import Player
from strategies.options import LEAN, LIKE, ids_of

BUILT_IN = ("random", "greedy", "expert", "search", "builder", "farmer", "blocker", "casual")
AT_RANDOM = "Any legal placement, and then any spot or none."


def describe() -> dict[str, str]:
    return {name: AT_RANDOM if name == "random" else weighting.shipped(name).description for name in BUILT_IN}


def player(name: str, rules: RuleSet, *, folder: Path | None = None) -> Player:
    """A built-in strategy, a weights file `NAME.toml`, or a plug-in `FILE.py:NAME`."""
    if plugins.names_a_plugin(name):
        return plugins.player_from_file(name, folder)
    if name.lower().endswith(".toml"):
        path = (folder or Path()) / name
        name, found = path.name, weighting.read_weights(path)
        _check_leanings(path, found, rules)
    elif (name := name.strip().lower()) == "random":
        return Player(name=name, brain="random")
    elif name in BUILT_IN:
        found = weighting.shipped(name)
    else:
        raise InputError(unknown("strategy", name, BUILT_IN))
    return reweigh(Player(name=name, brain=found.brain), found.for_game(team=bool(rules.team)))


def notes_on(name: str, folder: Path | None = None) -> tuple[str, ...]:
    """What had to be migrated in a weights file that `player` has read."""
    return weighting.read_weights((folder or Path()) / name).notes if name.lower().endswith(".toml") else ()


def _check_leanings(path: Path, found: weighting.WeightsFile, rules: RuleSet) -> None:
    """A liking for something that the game lacks would do nothing, and is most likely misspelt."""
    known = dict.fromkeys(LIKE.values(), ("role", rules.role_ids))
    known |= {LIKE[sort]: (sort, tuple(ids_of(sort, rules))) for sort in ("figure", "rule", "tile")}
    if rules.team or rules.actions:
        known[LEAN] = "action", tuple(action.id for action in rules.actions)
    for name in found.for_game(team=bool(rules.team)):
        for start, (kind, ids) in known.items():
            if name.startswith(start) and name.removeprefix(start) not in ids:
                raise InputError(f"{path}: {name}: {unknown(kind, name.removeprefix(start), ids)}")


def reweigh(player: Player, weights: Mapping[str, float]) -> Player:
    return player.model_copy(update={"weights": tuple(sorted({**dict(player.weights), **weights}.items()))})


def shifted(player: Player, changes: Mapping[str, float]) -> Player:
    own, dials = dict(player.weights), {name: weighting.dial_of(name) for name in changes}
    return reweigh(player, {n: min(max(own.get(n, 0.0) + changes[n], d.low), d.high) for n, d in dials.items()})
