"""What makes two runs the same run: it names the default folder, and says why another cannot be resumed."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from analysis.spec.experiment import Experiment
from analysis.spec.manifest import PART_LISTS, Manifest, digest
from sim.model import RuleSet
from strategies.lineup import Player

STUDY_SETTINGS = {"study", "refit", "sweep", "bands", "targets", "tune", "tournament"}
QUESTIONS = {"focus", "calibrate", "aims", "other_rules"}
SHOWN = 4
LONGEST_VALUE = 70


def fingerprint(manifest: Manifest) -> str:
    return digest(_identity(manifest), length=8)


def differences(stored: Manifest, wanted: Manifest) -> str:
    """Word what differs between a folder's run and the one asked for; empty if nothing does."""
    there, here = _identity(stored), _identity(wanted)
    for name in there["strategy"].keys() ^ here["strategy"].keys():  # the list of strategies says as much
        there["strategy"].pop(name, None)
        here["strategy"].pop(name, None)
    found = list(_differences(there, here, ()))
    more = [f"and {len(found) - SHOWN} more"] if len(found) > SHOWN else []
    return "; ".join(found[:SHOWN] + more)


def _identity(manifest: Manifest) -> dict[str, Any]:
    """All that decides the games: the contents of files and not their places, and not the budget."""
    variants = {name: manifest.unpack(stored) for name, stored in manifest.variants.items()}
    return {
        "engine version": manifest.engine,
        **manifest.experiment.model_dump(mode="json", include=STUDY_SETTINGS | QUESTIONS),
        "seed": manifest.seed,
        "players": _seats(manifest.experiment),
        **_table(manifest.rules, manifest.players),
        "variant": {name: _table(match.rules, match.players) for name, match in variants.items()},
        **{
            f"players of {name}": list(variant.players)
            for name, variant in manifest.experiment.variants.items()
            if isinstance(variant.players, tuple)
        },
    }


def _seats(experiment: Experiment) -> int | list[int]:
    return list(experiment.tables) if len(experiment.tables) > 1 else experiment.seats


def _table(rules: RuleSet, players: tuple[Player, ...]) -> dict[str, Any]:
    fields = rules.as_played.model_dump(mode="json", exclude={"notes", "settings", "disabled_tasks"})
    parts = {kind: fields.pop(kind) for kind in PART_LISTS}
    return {
        "strategies": [player.name for player in players],
        **fields,
        "sets": [PurePath(name).name for name in rules.sets],
        "strategy": {player.name: _player(player) for player in players},
        **{kind.removesuffix("s"): {part["id"]: part for part in parts[kind]} for kind in parts},
        **{f"order of {kind}": [part["id"] for part in parts[kind]] for kind in parts},
    }


def _player(player: Player) -> dict[str, Any]:
    code = digest(player.plugin.model_dump(exclude={"file_name"})) if player.plugin else ""
    return {**player.model_dump(mode="json", exclude={"plugin"}), "weights": dict(player.weights), "plug-in code": code}


def _differences(there: Any, here: Any, path: tuple[str, ...]) -> Iterator[str]:
    name = ".".join(path)
    if there == here:
        return
    if isinstance(there, dict) and isinstance(here, dict):
        for key in {**there, **here}:
            yield from _differences(there.get(key), here.get(key), (*path, key))
    elif _tables_alike(there, here):
        for number, pair in enumerate(zip(there, here, strict=True), 1):
            yield from _differences(*pair, (*path, str(number)))
    elif there is None or here is None:
        yield f"{name} is only {'in this command' if there is None else 'in the folder'}"
    elif name.endswith("plug-in code") or max(len(str(there)), len(str(here))) > LONGEST_VALUE:
        yield f"{name} has changed"
    else:
        yield f"{name} is {_shown(there)} in the folder and {_shown(here)} now"


def _tables_alike(there: Any, here: Any) -> bool:
    lists = isinstance(there, list) and isinstance(here, list)
    return lists and len(there) == len(here) and all(isinstance(item, dict) for item in there + here)


def _shown(value: Any) -> str:
    return (",".join(map(str, value)) if isinstance(value, list) else str(value)) or "empty"
