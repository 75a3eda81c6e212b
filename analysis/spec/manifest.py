"""A run's manifest: all that is needed to play its games again, with no other file."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError

from analysis.files import write_whole
from analysis.spec.experiment import MAX_GAMES, MAX_SEED, Experiment
from analysis.spec.plan import GAMES, ROOMS, Arm
from analysis.spec.real import RealGames
from sim.errors import InputError
from sim.limits import MAX_PLAYERS, MIN_PLAYERS
from sim.model import Part, RuleSet
from sim.sets import check
from sim.version import VERSION
from strategies import batch
from strategies.lineup import Detail, Match, Player

FORMAT = 4
FILE_NAME = "manifest.json"
CHUNK_SECONDS = 0.5
MAX_CHUNK_GAMES = 50_000
SLOTS = 10**6
PART_LISTS = ("terrains", "markings", "tiles", "figures", "roles", "rules", "tokens", "tasks", "actions")


def digest(*parts: object, length: int = 12) -> str:
    """A short name for data, the same on every machine. Defaults are left out, so new fields do not change it."""
    text = json.dumps(parts, sort_keys=True, default=_as_played)
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def _as_played(part: BaseModel) -> dict[str, Any]:
    if isinstance(part, Match):
        part = part.model_copy(update={"rules": part.rules.as_played})
    return (part.as_played if isinstance(part, RuleSet) else part).model_dump(mode="json", exclude_defaults=True)


def chunk_deals(match: Match, games_a_deal: float = 0) -> int:
    """The deals in a chunk, from the match's nominal cost and never from a clock."""
    games = min(MAX_CHUNK_GAMES, CHUNK_SECONDS / batch.cost(match))
    return max(1, int(games / (games_a_deal or match.seatings)))


class StoredMatch(BaseModel):
    rules: dict[str, Any]  # the fields that differ from the run's rules
    lists: dict[str, str] = {}  # the same for lists of parts: places in the run's list, or keys of the `parts`
    players: list[str]  # keys of the manifest's `cast`
    play_on: bool
    details: tuple[Detail, ...]


class StoredArm(BaseModel):
    """Slot 0, the first table's headline, is numbered 0, 1, 2. Others start above them all and end in their slot."""

    variant: str
    stream: int
    seed: int = Field(ge=0, le=MAX_SEED)
    slot: int = Field(ge=0, lt=SLOTS)
    seatings: PositiveInt
    chunk: PositiveInt  # no shard reaches across a multiple of this many deals
    deals: int = Field(ge=0, le=MAX_GAMES)  # the most that the study has asked for
    room: str = GAMES
    sampler: dict[str, Any] = {}  # its fields, for the record
    games_a_deal: float = 0.0  # with a sampler
    superseded: bool = False  # a larger budget gave its name to another match
    match: StoredMatch

    @property
    def numbers(self) -> range:
        """Its games' numbers, by deal and then seating."""
        return range(MAX_GAMES + self.slot, MAX_GAMES * (SLOTS + 1), SLOTS) if self.slot else range(MAX_GAMES)


class Fit(BaseModel):
    name: str
    state: Any = None  # the optimiser's, after its last whole generation
    result: Player | None = None
    verdict: str = ""  # how the result fared on fresh deals


class Manifest(BaseModel):
    format: int = FORMAT
    version: str = VERSION
    engine: int = batch.ENGINE
    command: str = ""
    seed: int = Field(ge=0, le=MAX_SEED)
    budget: int = Field(0, ge=0, le=MAX_GAMES)
    finished_budget: NonNegativeInt = 0  # the largest budget that was played to the end and reported
    calibrates: bool = False  # a run from before calibration is read without it
    notes: tuple[str, ...] = ()  # on strategies of an earlier version, which today's have replaced
    experiment: Experiment
    rules: RuleSet
    players: tuple[Player, ...]
    variants: dict[str, StoredMatch] = {}
    roster: dict[str, Player] = {}  # further strategies that the study asked for
    fits: dict[str, Fit] = {}
    cast: dict[str, Player] = {}
    parts: dict[str, str] = {}  # as JSON: the tiles, roles and so on that some match has and the run's rules lack
    arms: dict[str, StoredArm] = {}
    real: RealGames = RealGames()

    @property
    def finished(self) -> bool:
        return self.finished_budget >= self.budget

    @property
    def is_closed(self) -> bool:
        """Its games are another engine's, so it is read and takes no more."""
        return self.engine != batch.ENGINE

    def plain_arms(self, seats: int) -> dict[str, StoredArm]:
        """A table's games by the run's own rules and players, with nothing barred: its headline, if that is such."""
        names = {player.name for player in self.players}
        names |= {f"{name} ({n})" for name in names for n in range(2, len(self.players) + 1)}  # a tournament's twins

        def is_free(player: Player) -> bool:
            bare = Player(name=player.name, brain=player.brain, weights=player.weights, plugin=player.plugin)
            return player.name in names and player == bare

        plain = {
            key: arm
            for key, arm in self.arms.items()
            if arm.room == GAMES
            and not (arm.superseded or arm.match.rules or arm.match.lists or arm.match.play_on)
            and arm.variant.partition("; ")[0] not in self.variants
            and len(arm.match.players) == seats
            and all(is_free(self.cast[player]) for player in arm.match.players)
        }
        return {key: arm for key, arm in plain.items() if not arm.variant} or plain

    def stream_seed(self, stream: int) -> int:
        return int(digest(self.seed, stream, length=15), 16) if stream else self.seed

    def key(self, arm: Arm) -> str:
        """Covers all that decides the arm's rows, so that a shard of any other games is never taken for its own."""
        sampled = (type(arm.sampler).__name__, arm.sampler.model_dump(mode="json")) if arm.sampler else ()
        return digest(self.engine, self.stream_seed(arm.stream), arm.variant, arm.match, *sampled)

    def enter(self, arm: Arm) -> str:
        """Note that the study wants this arm's deals, and return its key."""
        if arm.games > MAX_GAMES:
            raise InputError(f"{arm.games:,} games of one match are more than the limit of {MAX_GAMES:,}")
        key = self.key(arm)
        if key not in self.arms:
            headline = not (arm.variant or arm.sampler) and len(arm.match.players) == self.experiment.seats
            self.arms[key] = StoredArm(
                variant=arm.variant,
                stream=arm.stream,
                seed=self.stream_seed(arm.stream),
                slot=0 if headline else self._free_slot(key),
                seatings=arm.match.seatings,
                chunk=chunk_deals(arm.match, arm.games_a_deal),
                deals=0,
                room=arm.room,
                sampler=arm.sampler.model_dump(mode="json") if arm.sampler else {},
                games_a_deal=arm.games_a_deal if arm.sampler else 0.0,
                match=self.pack(arm.match),
            )
        self.arms[key].deals = max(self.arms[key].deals, arm.deals)
        return key

    def _free_slot(self, key: str) -> int:
        """Drawn from the key, so that game numbers do not depend on the order in which arms were added."""
        taken = {0} | {arm.slot for arm in self.arms.values()}
        slot = int(key, 16) % SLOTS
        while slot in taken:
            slot = (slot + 1) % SLOTS
        return slot

    def pack(self, match: Match) -> StoredMatch:
        """Keep only what is new in a match: a tuner asks for hundreds that differ in a few prices."""
        changed = {name for name, value in match.rules if value != getattr(self.rules, name)}
        keys = [digest(player) for player in match.players]
        self.cast.update(zip(keys, match.players, strict=True))
        lists = {name: self._listed(name, getattr(match.rules, name)) for name in PART_LISTS if name in changed}
        rules = match.rules.model_dump(mode="json", include=changed - lists.keys())
        return StoredMatch(rules=rules, lists=lists, players=keys, play_on=match.play_on, details=match.details)

    def _listed(self, name: str, parts: Sequence[Part]) -> str:
        places = {part: str(place) for place, part in enumerate(getattr(self.rules, name))}
        new = {part: f"{name}-{digest(part)}" for part in parts if part not in places}
        self.parts.update((key, part.model_dump_json(exclude_defaults=True)) for part, key in new.items())
        return " ".join(places.get(part) or new[part] for part in parts)

    def _unlisted(self, name: str, keys: str) -> list[object]:
        own = getattr(self.rules, name)
        return [own[int(key)] if key.isdigit() else json.loads(self.parts[key]) for key in keys.split()]

    def unpack(self, stored: StoredMatch) -> Match:
        lists = {name: self._unlisted(name, keys) for name, keys in stored.lists.items()}
        rules = RuleSet.model_validate({**dict(self.rules), **stored.rules, **lists})
        players = tuple(self.cast[key] for key in stored.players)
        return Match(rules=rules, players=players, play_on=stored.play_on, details=stored.details)

    def check(self) -> None:
        """Raise ValueError where its parts do not fit together."""
        experiment = self.experiment
        check(self.rules)
        _require(self.budget > 0, "the budget is 0")
        _require(self.seed == experiment.seed, "it holds two seeds")
        _require(bool(self.rules.team) == experiment.team, "the rules and the experiment disagree about teams")
        _require(self.variants.keys() == experiment.variants.keys(), "its variants are not the experiment's")
        _require(len(self.players) == experiment.entries, "its players are not the experiment's")
        for name, stored in self.variants.items():
            match = self._readable(stored, f"the variant {name!r}")
            check(match.rules)
            entries = experiment.as_variant(name).entries
            _require(len(match.players) == entries, f"the variant {name!r} has other players than the experiment's")
        for key, arm in self.arms.items():
            match = self._readable(arm.match, f"the arm {key}")
            _require(MIN_PLAYERS <= len(match.players) <= MAX_PLAYERS, f"the arm {key} has no table of players")
            _require(arm.seatings == match.seatings, f"the arm {key} has other seatings than its players")
            _require(arm.room in ROOMS, f"the arm {key} is in no known folder")

    def _readable(self, stored: StoredMatch, name: str) -> Match:
        try:
            return self.unpack(stored)
        except (LookupError, AttributeError, ValueError):
            raise ValueError(f"{name} names a player or a rule that is not there") from None

    def save(self, folder: Path) -> None:
        self.format = FORMAT
        write_whole(folder / FILE_NAME, self.model_dump_json().encode(), sync=True)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE_NAME
    if not path.is_file():
        reason = f"it holds no {FILE_NAME}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a run: {reason}. Give the folder that `carcasim run` printed")
    damaged = f"{path} is damaged, or is not carcasim's"
    advice = "Restore it from a copy, or run the experiment in another folder"
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] <= FORMAT:
            manifest = Manifest.model_validate(fields)
            manifest.check()
            return manifest
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{damaged} (at {where}). {advice}") from None
    except (InputError, OSError, ValueError, LookupError, TypeError, StopIteration, RecursionError) as error:
        reason, _, _ = str(error).partition("\n")
        raise InputError(f"{damaged} ({reason}). {advice}") from None
    raise InputError(
        f"{folder} was written by carcasim {fields.get('version', '')} in run format {fields['format']}, "
        f"and this version ({VERSION}) reads up to {FORMAT}: upgrade carcasim"
    )
