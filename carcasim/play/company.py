"""Who sits down, and to which rules: from the flags of `carcasim play`."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from analysis.request import Request, draft, keys_in
from reports.replay.story import YOU
from reports.text import one_line
from sim.errors import InputError
from sim.game.rulebook import rulebook_of
from sim.limits import MAX_PLAYERS
from sim.model import RuleSet
from sim.sets.values import as_list
from strategies.lineup import Player

HUMAN = "human"
ALSO_HUMAN = ("person", "me", "you")
LONGEST_NAME = 60
UNUSED_SEED = "The seed in the file is for runs. This table has deals of its own; --seed {} fixes them."


@dataclass(frozen=True)
class Company:
    rules: RuleSet
    players: tuple[Player | None, ...]  # by seat; None for a person
    names: tuple[str, ...]
    seed: int | None  # None for a fresh one

    @property
    def identity(self) -> str:
        """Of all that a saved game must share with this table. People may change their names."""
        seats = [player and player.name for player in self.players]
        rules = self.rules.as_played.model_dump_json(exclude={"notes"}, exclude_defaults=True)
        return hashlib.sha256(f"{rules} {seats} {self.seed}".encode()).hexdigest()[:8]


def gather(what: str, given: Mapping[str, Any], names: str | None) -> Company:
    """Without a `human` among the strategies, a person takes the first seat and the strategies the others."""
    listed = [str(name) for name in as_list(given["strategies"])] if "strategies" in given else []
    is_person = [name.strip().lower() in (HUMAN, *ALSO_HUMAN) for name in listed]
    computers = [name for name, person in zip(listed, is_person, strict=True) if not person]
    keys = {key: value for key, value in given.items() if key != "strategies"}
    manifest = draft(Request(what, keys | ({"strategies": computers} if computers else {})))
    experiment, people = manifest.experiment, [one_line(name) for name in (names or "").split(",") if name.strip()]
    strategies = iter(manifest.players[: len(experiment.strategies)])
    seated = [None if person else next(strategies) for person in is_person] if any(is_person) else []
    first: list[Player | None] = [] if seated else [None] * max(1, len(people))
    seated = seated or list(strategies)
    wanted = len(first) + (len(seated) if listed else len(first) < 2)
    usual = max(wanted, 4 if experiment.team else 2)
    fitting = [seats for seats in experiment.tables if seats >= wanted] or experiment.tables
    seats = fitting[0] if experiment.players else usual
    if wanted > min(seats, MAX_PLAYERS):
        raise InputError(
            f"{wanted} players, people included, do not fit on {min(seats, MAX_PLAYERS)} seats: name fewer"
            + ", or give more --players" * (wanted <= MAX_PLAYERS)
        )
    rulebook_of(manifest.rules).check_players(seats)
    players = (*first, *islice(cycle(seated), seats - len(first)))
    seed = experiment.seed if "seed" in given else None
    unused = [UNUSED_SEED.format(experiment.seed)] * (seed is None and "seed" in keys_in(what))
    rules = manifest.rules.model_copy(update={"notes": (*manifest.rules.notes, *manifest.notes, *unused)})
    return Company(rules, players, _names(players, people), seed)


def _names(players: Sequence[Player | None], given: Sequence[str]) -> tuple[str, ...]:
    """Two of one name get their seats' numbers."""
    people = [seat for seat, player in enumerate(players) if not player]
    if len(given) > len(people):
        raise InputError(
            f"--names gives {len(given)} names, but --strategies has {HUMAN} on {len(people)} of the seats"
        )
    if long := [name for name in given if len(name) > LONGEST_NAME]:
        raise InputError(f"--names: {long[0][:20]}... is longer than {LONGEST_NAME} characters")
    own = dict(zip(people, given, strict=False))
    names = [
        player.name if player else own.get(seat, YOU if len(people) == 1 else f"Player {seat + 1}")
        for seat, player in enumerate(players)
    ]
    counts = Counter(names)
    return tuple(f"{name} {seat + 1}" if counts[name] > 1 else name for seat, name in enumerate(names))
