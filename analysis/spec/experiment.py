"""An experiment: which study to make, under which rules and with which players."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationError, field_validator, model_validator

from analysis.subject import Subject
from sim.errors import InputError, unknown
from sim.limits import MAX_PLAYERS, MIN_PLAYERS
from sim.model import Part, RuleSet
from sim.sets import load_rules
from sim.sets.values import as_bool, as_key, as_tables

FORMAT = 1
BOX_STUDY, USUAL_BOX = "tiles", (2, 3, 4, 5)
MAX_GAMES = 10**9
MAX_SEED = 2**63 - 1
MAX_VARIANTS = 200
MAX_NAMES = 200  # of sets, or of strategies
MAX_NESTING = 8
MAX_KEYS = 5_000  # in one table of rules


_COUNT = re.compile(r"(-?\d+(?:\.\d+)?(?:e\+?\d{1,2})?)([km]?)")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+|\d{1,3}(\.\d{3}){2,}")


def whole_number(value: object) -> int:
    """Read a count as people type it: 2.0, 1_000_000, 1,000,000, 1e6, 1M or 500k."""
    text = re.sub(r"[\s_']", "", str(value)).lower()
    if _THOUSANDS.fullmatch(text):
        text = re.sub(r"[,.]", "", text)
    if re.fullmatch(r"\d{1,3}\.\d{3}", text):
        raise ValueError(f"{value!r} can be read in two ways: for thousands write {text.replace('.', '')}")
    if found := _COUNT.fullmatch(text[:100]):
        number = Decimal(found[1]) * {"": 1, "k": 1000, "m": 1_000_000}[found[2]]
        if number == int(number):
            return int(number)
    raise ValueError(f"{value!r} is not a whole number")


def _names(value: object) -> tuple[str, ...]:
    """Read a list of names, or one text with commas between them."""
    items = re.split("[,;]", value) if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str | Path) for item in items):
        raise ValueError('must be a list of names in quotes, such as ["a", "b"]')
    names = tuple(str(item).strip() for item in items if str(item).strip())
    if not names:
        raise ValueError("names nothing: give at least one, or leave it out")
    if len(names) > MAX_NAMES:
        raise ValueError(f"{len(names):,} names are more than the limit of {MAX_NAMES}")
    return names


def _subjects(value: object) -> tuple[str, ...]:
    return () if value in ([], ()) else _names(",".join(_names(value)))


def _seats(value: object) -> int | tuple[int, ...]:
    tables = as_tables(value)
    return tables if len(tables) > 1 else tables[0]


def _games(value: object) -> int:
    games = whole_number(value)
    if not 1 <= games <= MAX_GAMES:
        raise ValueError(f"must be from 1 to {MAX_GAMES:,}, not {games:,}")
    return games


def _seed(value: object) -> int:
    seed = whole_number(value)
    if not 0 <= seed <= MAX_SEED:
        raise ValueError(f"must be from 0 to {MAX_SEED}, not {seed}")
    return seed


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError("must be a table: a heading in square brackets, then lines of key = value")
    table = {str(key).strip(): item for key, item in value.items()}
    if len(table) < len(value):
        raise ValueError("holds a key twice, with and without spaces round it")
    return table


def _leaves(table: Mapping[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    if len(path) > MAX_NESTING:
        raise ValueError(f"{'.'.join(path)} is nested too deeply: a key is kind.id.field")
    for key, value in _table(table).items():
        if isinstance(value, Mapping):
            yield from _leaves(value, (*path, key))
        else:
            yield ".".join((*path, key)), value


def flatten(table: Any) -> dict[str, Any]:
    """Turn nested tables into dotted keys: {"role": {"miller": {"points": 4}}} into {"role.miller.points": 4}."""
    flat: dict[str, Any] = {}
    for key, value in _leaves(table):
        if key in flat:
            raise ValueError(f"{key} is given twice")
        flat[key] = value
        if len(flat) > MAX_KEYS:
            raise ValueError(f"holds more keys than the limit of {MAX_KEYS:,}")
    return flat


def merged(settings: Mapping[str, Any], newer: Mapping[str, Any]) -> dict[str, Any]:
    """Rule settings with newer ones on top, however each spells its keys."""
    replaced = {as_key(key) for key in newer}
    return {key: value for key, value in settings.items() if as_key(key) not in replaced} | dict(newer)


def _grid(table: object) -> dict[str, tuple[Any, ...]]:
    grid = flatten(table)
    for key, values in grid.items():
        if not isinstance(values, list | tuple) or not values:
            raise ValueError(f"{key} needs a list of values to try, such as [1, 2, 3]")
    if (points := math.prod(map(len, grid.values()))) > MAX_VARIANTS:
        count = f"{points:,}" if points < 10**12 else "over a trillion"
        raise ValueError(
            f"has {count} combinations, more than the limit of {MAX_VARIANTS}: "
            "give fewer values, or let `carcasim tune` search them"
        )
    return grid


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]
Seats = Annotated[int | tuple[int, ...], BeforeValidator(_seats)]
Settings = Annotated[dict[str, Any], BeforeValidator(flatten)]
Table = Annotated[dict[str, Any], BeforeValidator(_table)]


class Variant(Part):
    """What a variant changes. Its rule keys come on top of the experiment's; all else that it gives replaces."""

    rules: Settings = {}
    sets: Names | None = None
    strategies: Names | None = None
    players: Seats | None = None

    @model_validator(mode="before")
    @classmethod
    def _gather_rules(cls, given: object) -> object:
        """Rule keys stand directly in a variant's table."""
        if isinstance(given, Variant):
            return given
        table = _table(given)
        own = {key.lower(): table.pop(key) for key in list(table) if key.lower() in cls.model_fields}
        for key, value in table.items():
            if "." not in key and not isinstance(value, Mapping):
                raise ValueError(f"{unknown('key', key, cls.model_fields)} (a rule is written kind.id.field = value)")
        return {**own, "rules": {**flatten(own.get("rules", {})), **flatten(table)}}


class Experiment(Part):
    """`analysis.request` fills in the study's defaults."""

    version: Annotated[int, BeforeValidator(whole_number)] = FORMAT
    study: str = "games"
    sets: Names = ("base",)
    strategies: Names = ("expert",)
    games: Annotated[int, BeforeValidator(_games)] | None = None  # None for the study's default
    players: Seats | None = None  # see `seats`
    team: Annotated[bool, BeforeValidator(as_bool)] = False
    seed: Annotated[int, BeforeValidator(_seed)] = 1
    refit: Annotated[bool, BeforeValidator(as_bool)] = False
    calibrate: Annotated[bool, BeforeValidator(as_bool)] = True
    other_rules: Annotated[bool, BeforeValidator(as_bool)] = False  # offer them even where a number works
    focus: Annotated[tuple[str, ...], BeforeValidator(_subjects)] = ()  # as `kind:id`, once the rules are read
    rules: Settings = {}
    variants: dict[str, Variant] = {}
    real: Annotated[tuple[str, ...], BeforeValidator(lambda files: _names(files) if files else ())] = ()
    sweep: Annotated[dict[str, tuple[Any, ...]], BeforeValidator(_grid)] = {}
    bands: Table = {}
    aims: Table = {}
    targets: Table = {}
    tune: Table = {}
    tournament: Table = {}
    folder: Path = Path()  # what paths are relative to; no key of the file

    @field_validator("version")
    @classmethod
    def _not_newer(cls, version: int) -> int:
        if version > FORMAT:
            raise ValueError(f"format {version} is newer than this carcasim reads ({FORMAT}): upgrade carcasim")
        return version

    @field_validator("variants", mode="before")
    @classmethod
    def _named_variants(cls, given: object) -> dict[str, Any]:
        variants = _table(given)
        if "" in variants:
            raise ValueError("a variant needs a name, as in [variants.more-mills]")
        if len(variants) > MAX_VARIANTS:
            raise ValueError(f"{len(variants):,} variants are more than the limit of {MAX_VARIANTS}")
        return variants

    @model_validator(mode="after")
    def _players_fit_the_table(self) -> "Experiment":
        for name in ("", *self.variants):
            if problem := self.as_variant(name).seating_problem():
                raise ValueError(f"variants.{name}: {problem}" if name else problem)
        return self

    def seating_problem(self) -> str:
        if len(self.tables) > 1 and self.study != BOX_STUDY:
            return f"players: the {self.study} study plays one table, so give one number; {BOX_STUDY} takes several"
        if odd := [seats for seats in self.tables if self.team and seats % 2]:
            return f"two equal teams need 2, 4 or 6 players, not {odd[0]}"
        if self.study == "tournament" or len(self.strategies) <= min(self.seats, MAX_PLAYERS):
            return ""
        seats = min(self.seats, MAX_PLAYERS)
        return f"{len(self.strategies)} strategies do not fit on {seats} seats: name fewer, or run a tournament"

    @property
    def tables(self) -> tuple[int, ...]:
        """The numbers of players that it is played with."""
        return self.players if isinstance(self.players, tuple) else (self.seats,)

    @property
    def seats(self) -> int:
        """Of its first table: as given; else 4 in teams, 2 in a tournament, and otherwise one per strategy."""
        if self.players:
            return self.players if isinstance(self.players, int) else self.players[0]
        if self.team:
            return 4
        return MIN_PLAYERS if self.study == "tournament" else max(MIN_PLAYERS, len(self.strategies))

    @property
    def entries(self) -> int:
        """The players that a run stores: one for each seat, or a tournament's entrants."""
        return len(self.strategies) if self.study == "tournament" else self.seats

    def boxed(self, rules: RuleSet) -> "Experiment":
        """With the tables that the sets are for, where it names none. Only one study takes more than the first."""
        if self.players or (self.study != BOX_STUDY and not rules.players):
            return self
        usual = (self.seats,) if self.team and (not rules.players or self.seats in rules.players) else USUAL_BOX
        casts = [self.strategies, *(each.strategies or () for each in self.variants.values() if not each.players)]
        seated = 0 if self.study == "tournament" else max(map(len, casts))
        offered = usual if len(usual) == 1 else rules.players or usual
        box = [seats for seats in offered if seats >= seated and not (self.team and seats % 2)]
        return self.model_copy(update={"players": _seats(box[: None if self.study == BOX_STUDY else 1] or self.seats)})

    def in_focus(self, kind: str) -> list[str]:
        return [subject.id for subject in map(Subject, self.focus) if subject.kind == kind]

    def as_variant(self, name: str) -> "Experiment":
        """This experiment with one variant's changes made. The empty name changes nothing."""
        if not name:
            return self
        variant = self.variants[name]
        changes = {**variant.model_dump(exclude_none=True), "rules": merged(self.rules, variant.rules)}
        return self.model_copy(update={**changes, "variants": {}, "sweep": {}})

    def anchored(self, names: Iterable[str]) -> list[str]:
        """Sets or strategies, those in files named by their whole paths. Only a file's name has a dot."""
        return [(self.folder / name).as_posix() if "." in name else name for name in names]

    def load_rules(self, variant: str = "") -> RuleSet:
        """Read the rules from the set files. A running study takes them from its lab, which needs no files."""
        chosen = self.as_variant(variant)
        return load_rules(chosen.sets, team=chosen.team, settings=chosen.rules, folder=chosen.folder)


KEYS = tuple(key for key in Experiment.model_fields if key != "folder")


class Flawed(InputError):
    """An experiment with mistakes, each under its top key, or under "" where keys do not fit together."""

    def __init__(self, problems: list[tuple[str, str]]) -> None:
        super().__init__("\n".join(message for _, message in problems))
        self.problems = problems


def parse(table: Mapping[str, Any], defaults: Callable[[str], Mapping[str, object]], folder: Path) -> Experiment:
    """Check an experiment's keys and values, in any letter case. One error lists all that is wrong.

    `defaults` gives those of a study, and refuses an unknown one.
    """
    given: dict[str, Any] = {}
    problems = []
    for written, value in table.items():
        key = as_key(written)
        if key in given:
            problems.append((key, f"{key} is given twice"))
        elif key in KEYS:
            given[key] = value
        else:
            problems.append((key, _misplaced(written, value)))
    given["study"] = str(given.get("study", "games")).strip().lower()
    try:
        given = {**defaults(given["study"]), **given}
    except InputError as error:
        problems.append(("study", f"study: {error}"))
    try:
        experiment = Experiment.model_validate({**given, "folder": folder})
    except ValidationError as error:
        found = [(str(problem["loc"][0]) if problem["loc"] else "", _word(problem)) for problem in error.errors()]
        problems = [problem for problem in found if problem[0] == "version"] or problems + found
    if problems:
        raise Flawed(problems)
    return experiment


def _misplaced(key: str, value: object) -> str:
    kind = key.strip().lower().partition(".")[0]
    if kind in ("role", "tile", "task", "action", "terrain", "marking", "figure"):
        return f"{key}: rule settings go under the heading [rules]"
    if kind in ("terrains", "markings", "tiles", "figures", "roles", "tasks", "actions") and not isinstance(value, str):
        return f"{key}: this belongs in an expansion, which is played with --sets base,FILE"
    return unknown("key", key, KEYS)


def _word(problem: Mapping[str, Any]) -> str:
    key = ".".join(str(step) for step in problem["loc"])
    if key == "team" and isinstance(problem["input"], Mapping):
        return "team: must be true or false; rulings such as team.allow_debt go under the heading [rules]"
    message = str(problem["msg"]).removeprefix("Value error, ")
    return f"{key}: {message}" if key else message
