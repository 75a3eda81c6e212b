"""Weights by name, and the files that hold them."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any, get_args, get_type_hints

import tomlkit

from sim.errors import InputError, unknown
from sim.model import RuleSet
from sim.sets.problems import Problems
from sim.sets.values import as_int
from sim.text import read_toml
from strategies.core import learned
from strategies.core.dials import Dial
from strategies.core.weights import Weights
from strategies.lineup import Player
from strategies.options import LEAN, LIKE, likings_for
from strategies.traits import TRAITS

FORMAT = 2
SHIPPED = Path(__file__).with_name("weights")
ROOTS = PLAIN_FILE, TEAM_FILE, RULES_FILE = [SHIPPED / f"expert{part}.toml" for part in ("", "-teams", "-rules")]
BRAINS = ("greedy", "expert", "search")
WITH_ID = (LEAN, *LIKE.values())
PER = "per."  # followed by a trait of the table and a weight's name: what that weight gains for each unit of it
RETIRED = ("race.watch_shapes", "race.watch_counts")
ZERO_IS_RETIRED = ("buy.cells", "shift.cells", "shift.finals")  # where 0 stood for a number of version 1
LEARNED = "learned."
LEAN_DIAL, FACTOR_DIAL, CORRECTION_DIAL = Dial(8.0, -1000.0), Dial(0.5, -1000.0), Dial(0.2, -1000.0)
KEYS = ("version", "description", "brain", "based_on", "weights", "team_weights")


def _dials(record: Any, prefix: str = "") -> Iterator[tuple[str, Dial]]:
    for name, hint in get_type_hints(record, include_extras=True).items():
        if get_args(hint) and not name.startswith("_"):
            yield prefix + name, get_args(hint)[-1]
        elif not name.startswith("_"):
            yield from _dials(hint, f"{prefix}{name}.")


DIALS = dict(_dials(Weights))
FACTORS = {  # of the learned function, each with its place
    f"{LEARNED}{kind}.{setting}": (row, column)
    for row, kind in enumerate(learned.KINDS)
    for column, setting in enumerate(learned.SETTINGS)
}


def trait_and_weight(name: str) -> tuple[str, str]:
    """The trait is empty for a weight that holds at every table."""
    trait, _, weight = name.removeprefix(PER).partition(".")
    return (trait, weight) if name.startswith(PER) else ("", name)


def dial_of(name: str) -> Dial:
    if name.startswith(WITH_ID):
        return LEAN_DIAL
    if name.startswith(LEARNED):
        if name not in FACTORS:
            raise InputError(unknown("weight", name, FACTORS))
        return FACTOR_DIAL if FACTORS[name][0] < learned.OUTLET else CORRECTION_DIAL
    if name.startswith(PER):
        trait, weight = trait_and_weight(name)
        if trait not in TRAITS:
            raise InputError(f"{name}: {unknown('trait', trait, TRAITS)}")
        if weight not in DIALS:
            raise InputError(f"{name}: {unknown('weight', weight, DIALS)}")
        return Dial(DIALS[weight].step, -1000.0)
    if name not in DIALS:
        raise InputError(unknown("weight", name, DIALS))
    return DIALS[name]


def fitted_names(player: Player, rules: RuleSet) -> list[str]:
    """The weights that make a difference under these rules. What makes a shipped style is left as it is."""
    counts = [count for role in rules.roles for count in (*role.stages, *filter(None, [role.end]))]
    on_sale = rules.team and any(action.enabled for action in rules.actions)
    unused = {
        **dict.fromkeys(("task.", "race.", "horizon.", "drive.", "fear."), not rules.team),
        **dict.fromkeys(("glance.", "rival.daring", "rival.crowd", "rival.focus"), True),  # no toss tells of these
        **dict.fromkeys(("point_value", "buy.", "savings.", "spend.", "keep."), not on_sale),
        "count.": all(count.what == "tiles" for count in counts) and all(figure.meeple for figure in rules.figures),
        "role.ring_turn": all(stage.when != "surrounded-twice" for role in rules.roles for stage in role.stages),
        "figure.strength": all(figure.strength == 1 for figure in rules.figures),
        "take_count.": all(count.what == "tiles" for count in counts),
    }
    style = shipped(player.name).own if player.name in shipped_names() and player.name != "expert" else ()
    skipped = tuple(start for start, is_unused in unused.items() if is_unused)
    names = [name for name, dial in DIALS.items() if dial.step and not name.startswith(skipped)]
    return [name for name in (*names, *learned_names(rules, ())) if name not in style]


def learned_names(rules: RuleSet, options: Iterable[str]) -> list[str]:
    """The likings for some options, and under mechanisms the factors of the learned function."""
    return [*(name for option in options for name in likings_for(option)), *(FACTORS if rules.has_mechanisms else ())]


def at_table(weights: Mapping[str, float], traits: Mapping[str, float]) -> dict[str, float]:
    """The weights as they are played at a table with these traits."""
    found = {name: value for name, value in weights.items() if not name.startswith(PER)}
    for name, value in sorted(weights.items()):
        if name.startswith(PER):
            trait, weight = trait_and_weight(name)
            found[weight] = found.get(weight, 0.0) + value * traits[trait]
    return found | {name: min(max(found[name], DIALS[name].low), DIALS[name].high) for name in found.keys() & DIALS}


def value_in(record: Weights, name: str) -> float:
    return float(attrgetter(name)(record))


def fill(record: Weights, weights: Mapping[str, float]) -> None:
    for name, value in weights.items():
        if name in DIALS:
            group, _, field = name.rpartition(".")
            setattr(getattr(record, group) if group else record, field, value)


@dataclass(frozen=True)
class WeightsFile:
    """With all that it is based on worked in."""

    brain: Any
    description: str
    weights: Mapping[str, float]
    team_weights: Mapping[str, float]
    own: Collection[str] = ()  # the weights that the file itself sets
    notes: tuple[str, ...] = ()  # on what was migrated

    def for_game(self, *, team: bool) -> dict[str, float]:
        return dict(self.team_weights if team else self.weights)


@cache
def shipped_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in SHIPPED.glob("*.toml") if path not in (TEAM_FILE, RULES_FILE)))


@cache
def shipped(name: str) -> WeightsFile:
    found = read_weights(SHIPPED / f"{name}.toml")
    if name == "expert":  # its weights for tasks and purchases are fitted in teams
        team, rules = read_weights(TEAM_FILE).team_weights, read_weights(RULES_FILE).weights
        return replace(found, weights={**team, **found.weights, **rules}, team_weights={**team, **rules})
    return found


def read_weights(path: Path) -> WeightsFile:
    """All of a file's mistakes are reported at once."""
    problems = Problems()
    table = _top_keys(path, problems)
    notes = list(_rebase(path, table))
    named = str(table.get("brain", "")).strip().lower()
    usual = named if named in BRAINS and SHIPPED not in path.parents else "expert"  # search needs its budget
    based_on = str(table.get("based_on", usual)).strip().lower()
    if based_on not in shipped_names():
        problems.add(f"{path}: based_on", unknown("strategy", based_on, shipped_names()))
    base = WeightsFile("expert", "", {}, {}) if path in ROOTS or problems else shipped(based_on)
    brain = str(table.get("brain", base.brain)).strip().lower()
    if brain not in BRAINS:
        problems.add(f"{path}: brain", unknown("brain", brain, BRAINS))
    own, team = (_checked(table.get(key, {}), f"{path}: {key}", problems, notes) for key in ("weights", "team_weights"))
    problems.report()
    description = str(table.get("description", ""))
    return WeightsFile(
        brain, description, _over(base.weights, own), _over(base.team_weights, own | team), {*own, *team}, tuple(notes)
    )


def _over(base: Mapping[str, float], own: Mapping[str, float]) -> dict[str, float]:
    """A weight that a file sets holds at every table, unless the file itself lets it move."""
    stopped = {f"{PER}{trait}.{name}" for trait in TRAITS for name in own}
    return {name: value for name, value in base.items() if name not in stopped} | dict(own)


def todays_name(name: str) -> str:
    """Version 1 of each strategy once shipped beside it, as `expert-1`."""
    plain = name.strip().lower().removesuffix("-1")
    return plain if name.strip().endswith("-1") and plain in shipped_names() else name


def _rebase(path: Path, table: dict[str, Any]) -> Iterator[str]:
    """Put a file of an earlier carcasim on today's strategies, and say so."""
    written = str(table.get("based_on", ""))
    if (based_on := todays_name(written)) != written:
        table["based_on"] = based_on
        yield f"{path}: {written} no longer exists, so it is based on today's {based_on}."
    if _version(path, table) == 1:
        yield f"{path} is of version 1, but the weights that it leaves out are today's."


def _top_keys(path: Path, problems: Problems) -> dict[str, Any]:
    written = read_toml(path)
    table = {key.strip().lower(): value for key, value in written.items()}
    if not table:
        raise InputError(f"{path} is empty: a weights file has a heading [weights], then lines such as farm.claim = 2")
    if table.keys() & {"study", "sets", "tile", "role"} and not table.keys() & {"weights", "team_weights", "brain"}:
        raise InputError(f"{path} has no heading [weights]: is it an experiment or a set, and not a strategy?")
    if len(table) < len(written):
        problems.add(str(path), "a key or heading is given twice, in two spellings")
    groups = {name.partition(".")[0] for name in (*DIALS, *WITH_ID, PER, LEARNED)}
    for key in (key for key in table if key not in KEYS):
        misplaced = key.partition(".")[0] in groups
        problems.add(
            str(path), f"{key}: weights go under the heading [weights]" if misplaced else unknown("key", key, KEYS)
        )
    return table


def _version(path: Path, table: Mapping[str, Any]) -> int:
    try:
        version = as_int(table.get("version", FORMAT))
    except InputError as error:
        raise InputError(f"{path}: version: {error}; this is the file format's version, {FORMAT}") from None
    if version > FORMAT:
        raise InputError(f"{path} is in format version {version}, and this carcasim reads {FORMAT}: upgrade it")
    return max(version, 1)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        name = prefix + (key.strip() if prefix in WITH_ID else key.strip().lower())
        yield from _flat(value, f"{name}.") if isinstance(value, Mapping) else [(name, value)]


def _checked(table: object, where: str, problems: Problems, notes: list[str]) -> dict[str, float]:
    if not isinstance(table, Mapping):
        problems.add(where, "must be a table, with lines such as farm.claim = 2")
        return {}
    weights: dict[str, float] = {}
    for name, value in _flat(table):
        if name in weights:
            problems.add(where, f"{name} is given twice")
        if name.endswith(RETIRED):
            notes.append(f"{where}: {name} no longer exists, and is passed over.")
            continue
        if name in ZERO_IS_RETIRED and value == 0:
            notes.append(f"{where}: {name} can no longer be 0, and is passed over.")
            continue
        with problems.at(where):
            weights[name] = _number(name, value)
    return weights


def _number(name: str, value: Any) -> float:
    dial = dial_of(name)
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not dial.low <= number <= dial.high:
        raise InputError(f"{name} must be a number from {dial.low:g} to {dial.high:g}, not {value!r:.60}")
    return number


def _key(name: str) -> str:
    """An id may hold dots and spaces."""
    start = next((start for start in WITH_ID if name.startswith(start)), None)
    return start + tomlkit.key(name.removeprefix(start)).as_string() if start else name


def weights_text(weights: Mapping[str, float], *, brain: str, comments: list[str]) -> str:
    """A weights file that holds every weight, so that a later fit of `expert` does not change it."""
    head = "".join(f"# {''.join(c if c.isprintable() else ' ' for c in line)}\n" for line in comments)
    lines = [f"{_key(name)} = {value:.15g}" for name, value in weights.items()]
    return f'{head}version = {FORMAT}\nbrain = "{brain}"\nbased_on = "expert"\n\n[weights]\n' + "\n".join(lines) + "\n"
