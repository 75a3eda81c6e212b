"""From what a user names and types to the manifest of a new run. All is read and checked, and nothing is written."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any, TypeVar

from analysis.real.reading import read_real
from analysis.search import variants
from analysis.spec import questions
from analysis.spec.experiment import MAX_VARIANTS, Experiment, Flawed, Variant, flatten, merged, parse
from analysis.spec.manifest import Manifest
from analysis.studies.names import check_names
from analysis.studies.registry import STUDIES, study_named
from sim.errors import InputError, unknown
from sim.model import RuleSet
from sim.sets import load_rules
from sim.sets.problems import Problems
from sim.sets.values import as_key, as_list
from sim.text import read_toml
from strategies import roster
from strategies.lineup import Match, Player
from strategies.weighting import todays_name

Seated = TypeVar("Seated", Experiment, Variant)
SHIPPED = Path(__file__).with_name("shipped")
TRIES = "tries"  # the one override that is no key of an experiment: it adds to the variants
FOUNDATIONS = {"", "version", "study", "sets", "team"}  # with one of these wrong, further complaints would mislead


@dataclass(frozen=True)
class Request:
    """An experiment file or a name, and the keys that flags or arguments set on top of it."""

    what: str
    overrides: Mapping[str, Any] = field(default_factory=dict)
    objects: Mapping[str, Player] = field(default_factory=dict)  # strategies that no file holds

    @property
    def name(self) -> str:
        return Path(self.what).stem


def shipped() -> dict[str, Path]:
    """The experiments that come with the product, by name."""
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}


def read_experiment(table: Mapping[str, Any], folder: Path = Path()) -> Experiment:
    return parse(table, lambda name: study_named(name).defaults, folder)


def keys_in(what: str) -> set[str]:
    """Those that an experiment's file gives itself."""
    return set(map(as_key, read_toml(path))) if (path := _locate(what)) else set()


def draft(request: Request) -> Manifest:
    """One InputError lists all that is wrong, each with its file and key."""
    path = _locate(request.what)
    written = read_toml(path) if path else {"study": request.what}
    source, folder = (request.what, path.parent) if path else ("", Path())
    if not written:
        raise InputError(f'{source} is empty: an experiment needs at least a line such as study = "games"')
    table = _overridden(written, {key: value for key, value in request.overrides.items() if key != TRIES}, folder)
    problems = Problems()
    manifest = None
    if experiment := _parse(table, folder, problems, source, request.overrides):
        manifest = _resolve(_with_todays_names(experiment), request, problems, source)
    problems.report()
    assert experiment
    assert manifest
    manifest.notes = tuple(_migration_notes(experiment))
    manifest.budget = manifest.experiment.games or study_named(manifest.experiment.study).default_games(manifest)
    manifest.experiment = manifest.experiment.model_copy(update={"folder": _anchor(manifest.experiment)})
    return Manifest.model_validate_json(manifest.model_dump_json())  # as a resumed run will see it


def _locate(what: str) -> Path | None:
    """The experiment's file; None for a study's name."""
    name = what.strip().lower()
    if name in STUDIES:
        return None
    if name in shipped():
        return shipped()[name]
    if Path(what).suffix or os.path.isfile(what):
        return Path(what)
    if os.path.isfile(f"{what}.toml"):
        return Path(f"{what}.toml")
    raise InputError(f"{unknown('experiment', what, [*STUDIES, *shipped()])} (or give a .toml file)")


def _overridden(written: Mapping[str, Any], overrides: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    table = {key: value for key, value in written.items() if as_key(key) not in overrides} | dict(overrides)
    for key in overrides.keys() & {"sets", "strategies", "real"}:
        table[key] = [_seen_from(folder, str(name)) for name in as_list(overrides[key])]
    rules = [value for key, value in written.items() if as_key(key) == "rules"]
    if rules and "rules" in overrides:
        try:
            table["rules"] = merged(flatten(rules[0]), flatten(overrides["rules"]))
        except ValueError:
            table["rules"] = rules[0]  # for `read_experiment` to complain of
    return table


def _seen_from(folder: Path, name: str) -> str:
    """A flag's path starts at the working folder, and the experiment's paths at its file."""
    if "." not in name or folder == Path():
        return name
    try:
        return os.path.relpath(name, folder.resolve())
    except ValueError:  # on another drive
        return os.path.abspath(name)


def _anchor(experiment: Experiment) -> Path:
    names_files = any("." in name for name in (*experiment.sets, *experiment.strategies))
    return experiment.folder.resolve() if names_files else Path()


def _parse(
    table: Mapping[str, Any], folder: Path, problems: Problems, source: str, overrides: Mapping[str, Any]
) -> Experiment | None:
    """The experiment, or what is sound of it, so that its other mistakes are found too."""
    try:
        return read_experiment(table, folder)
    except Flawed as flawed:
        for key, message in flawed.problems:
            problems.add("" if key in overrides else source, message)
        wrong = {key for key, _ in flawed.problems}
    if wrong & FOUNDATIONS:
        return None
    return _parse({k: v for k, v in table.items() if as_key(k) not in wrong}, folder, problems, source, overrides)


def _with_todays_names(experiment: Experiment) -> Experiment:
    def renamed(part: Seated) -> Seated:
        return part.model_copy(update={"strategies": part.strategies and tuple(map(todays_name, part.strategies))})

    variants = {name: renamed(variant) for name, variant in experiment.variants.items()}
    tournament = {
        key: todays_name(value) if isinstance(value, str) else value for key, value in experiment.tournament.items()
    }
    return renamed(experiment).model_copy(update={"variants": variants, "tournament": tournament})


def _migration_notes(experiment: Experiment) -> Iterator[str]:
    of_variants = (name for variant in experiment.variants.values() for name in variant.strategies or ())
    for name in dict.fromkeys([*experiment.strategies, *of_variants]):
        if todays_name(name) != name:
            yield f"{name} no longer exists, so today's {todays_name(name)} plays in its place."
        yield from roster.notes_on(name, experiment.folder)


def _resolve(experiment: Experiment, request: Request, problems: Problems, source: str) -> Manifest | None:
    """Read the sets and strategies, and let the study check its own settings."""

    def where(*keys: str) -> str:
        flagged = [f"--{key.replace('rules', 'rule')}" for key in keys if key in request.overrides]
        return " with ".join([source, *flagged]) if source else ""

    rules, filed = None, experiment.variants
    with problems.at(where("sets", "rules")):
        rules = experiment.load_rules()
        experiment = experiment.boxed(rules)
    players = _players(experiment, rules or load_rules(["base"]), request, problems, where("strategies"))
    if not rules:
        return None
    with problems.at(""):
        focus = questions.focused(experiment, rules, study_named(experiment.study).subjects)
        asked = experiment.variants | questions.tried(request.overrides.get(TRIES, {}), rules)
        trying = experiment.model_copy(update={"focus": focus, "variants": asked})
        for name in (name for name in asked if name not in filed):
            if problem := trying.as_variant(name).seating_problem():
                raise InputError(f"--try {name}: {problem}")
        experiment = trying
        if len(asked) > MAX_VARIANTS:
            raise InputError(f"{len(asked)} variants are more than the limit of {MAX_VARIANTS}")
    manifest = Manifest(seed=experiment.seed, experiment=experiment, rules=rules, players=players)
    manifest.calibrates = experiment.calibrate
    with problems.at(where("real")):
        manifest.real = read_real(experiment.real, experiment.folder, rules, experiment.tables)
    prefix = f"{source}: " if source else ""
    for name, variant in experiment.variants.items():
        with problems.at(place := f"{prefix}variants.{name}" if name in filed else f"--try {name}"):
            changed = experiment.load_rules(name)
            if players or variant.strategies:
                seated = _players(experiment.as_variant(name), changed, request, problems, place)
                manifest.variants[name] = manifest.pack(Match(rules=changed, players=seated))
    if not problems:
        with problems.at(source):
            study_named(experiment.study).check(experiment, rules)
            variants.check(experiment, rules)
            check_names(experiment, rules)
    return manifest


def _players(
    experiment: Experiment, rules: RuleSet, request: Request, problems: Problems, where: str
) -> tuple[Player, ...]:
    """One per seat, repeated round the table; in a tournament, the entrants. None at all if any is unknown."""
    named = []
    for name in experiment.strategies:
        with problems.at(where):
            named.append(request.objects.get(name) or roster.player(name, rules, folder=experiment.folder))
    if len(named) < len(experiment.strategies):
        return ()
    clashing = {one.name for one in named for other in named if one.name == other.name and one != other}
    named = [  # such as old/bot.py:Bot and new/bot.py:Bot
        player.model_copy(update={"name": written}) if player.name in clashing else player
        for written, player in zip(experiment.strategies, named, strict=True)
    ]
    return tuple(islice(cycle(named), experiment.entries))
