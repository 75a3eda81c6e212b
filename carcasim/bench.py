"""`carcasim bench`: the engine's speed, and a signature that changes only when its games do."""

import hashlib
import time
from collections.abc import Mapping
from typing import Any

from analysis.request import Request, draft
from analysis.spec.manifest import chunk_deals
from carcasim.console import Terminal, say
from carcasim.stopping import killed_by_ctrl_c
from sim.sets.values import as_list
from strategies import batch, warmup
from strategies.lineup import Match

GAMES = {"random": 50_000, "greedy": 5_000, "expert": 2_000}
OTHER_SECONDS = 2


def bench(given: Mapping[str, Any]) -> None:
    names = [str(name) for name in as_list(given.get("strategies", list(GAMES)))]
    drafts = [draft(Request("games", {**given, "strategies": [name]})) for name in names or [""]]
    entries = [entry for manifest in drafts for entry in warmup.entries_of(manifest.players, manifest.rules)]
    signature = hashlib.sha256()
    width = max(map(len, ["strategy", *names]))
    say(f"{'strategy':<{width}}  {'games':>10}  {'games per CPU second':>20}  {'mean score':>10}  signature")
    for name, manifest in zip(names, drafts, strict=True):
        match = Match(rules=manifest.rules, players=manifest.players)
        games = manifest.experiment.games or GAMES.get(name) or max(2, int(OTHER_SECONDS / batch.cost(match)))
        with warmup.expecting(entries):
            batch.prepare(match, Terminal().compiling)
        with killed_by_ctrl_c():
            rate, score, own = _measure(match, manifest.seed, games)
        signature.update(own.encode())
        say(f"{name:<{width}}  {games:>10,}  {rate:>20,.{0 if rate >= 100 else 2}f}  {score:>10.2f}  {own}")
    say(f"signature {signature.hexdigest()[:12]}")


def _measure(match: Match, seed: int, games: int) -> tuple[float, float, str]:
    """Play on one core, and store nothing. The signature covers every move and every score."""
    batch.play(match, seed, 0, 1)
    signature = hashlib.sha256()
    seconds = points = 0.0
    for first in range(0, games, chunk := chunk_deals(match)):
        began = time.process_time()
        rows = batch.play(match, seed, first, min(chunk, games - first))
        seconds += time.process_time() - began
        points += float(rows["score"].sum())
        signature.update(rows.select("moves_hash", "score").to_numpy().astype("<i8").tobytes("C"))
    return games / max(seconds, 1e-6), points / games / len(match.players), signature.hexdigest()[:12]
