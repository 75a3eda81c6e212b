"""What a designer asks from the command line: the subjects of `--focus`, and the variants of `--try`."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

from analysis.spec.experiment import MAX_VARIANTS, Experiment, Variant, flatten
from analysis.subject import Subject
from sim.errors import InputError, unknown
from sim.model import RuleSet
from sim.sets import change, settings_of
from sim.sets.values import as_id, as_key, as_tables

_ITEM = re.compile(r"\[([^\]]*)\]|([^,\s][^,]*)")


def subjects(rules: RuleSet) -> dict[str, Sequence[str]]:
    """The ids of each kind, in the order in which a bare name is looked up."""
    tiles = [tile for tile in rules.tiles if tile.copies or tile.held]
    return {
        "role": rules.role_ids,
        "figure": [figure.id for figure in rules.figures],
        "token": [token.id for token in rules.tokens if token.pays],
        "rule": [rule.id for rule in rules.rules],
        "task": [task.id for task in rules.tasks],
        "action": [action.id for action in rules.actions if action.enabled],
        "group": list(dict.fromkeys(tile.group for tile in tiles if tile.group)),
        "marking": [marking.id for marking in rules.markings if marking.changes_pay],
        "tile": [tile.id for tile in tiles],
    }


def focused(experiment: Experiment, rules: RuleSet, kinds: Collection[str]) -> tuple[str, ...]:
    """The experiment's focus as `kind:id`. `kinds` are those that its study judges."""
    if experiment.focus and not kinds:
        raise InputError(f"focus: the {experiment.study} study has no subjects to choose among: leave it out")
    by_kind = sorted(subjects(rules).items(), key=lambda pair: pair[0] not in kinds)
    known = [f"{kind}:{name}" for kind, names in by_kind for name in names]
    found = []
    for written in experiment.focus:
        own = [subject for subject in known if Subject(subject).kind in kinds]
        try:
            found.append(find(written, known, "subject", own))
        except InputError as error:
            raise InputError(f"focus: {error}") from None
        if (kind := Subject(found[-1]).kind) not in kinds:
            study = {"task": "tasks", "action": "actions"}.get(kind, "tiles")
            raise InputError(
                f"focus: the {experiment.study} study judges no {kind}: run the {study} study for {written}"
            )
    return tuple(sorted(set(found)))


def find(written: str, known: Sequence[str], what: str, hints: Sequence[str] = ()) -> str:
    """The first of the known subjects that is meant by `miller`, `role:miller` or `role.miller`."""
    kind, _, name = written.replace(".", ":", 1).rpartition(":")
    alike = [s for s in map(Subject, known) if s.startswith(kind.strip().lower()) and as_id(s.id) == as_id(name)]
    if not alike:
        raise InputError(unknown(what, written, [s if kind else Subject(s).id for s in hints or known]))
    return str(next((subject for subject in alike if subject.id == name.strip()), alike[0]))


def tried(tries: object, rules: RuleSet) -> dict[str, Variant]:
    """A variant for each value of each key. Commas part the values, except in brackets or where a key takes a list."""
    try:
        given = flatten(tries)
    except ValueError as error:
        raise InputError(f"--try {error}") from None
    variants = {}
    for key, texts in given.items():
        texts = texts if isinstance(texts, list | tuple) else [texts]
        for value in chain.from_iterable(_values(key, text, rules) for text in texts):
            seats = as_key(key) == "players"
            variants[written({key: value})] = (
                Variant(players=as_tables(value)) if seats else Variant(rules={key: value})
            )
            if len(variants) > MAX_VARIANTS:
                raise InputError(f"--try gives more variants than the limit of {MAX_VARIANTS}")
    return variants


def _values(key: str, text: object, rules: RuleSet) -> list[Any]:
    if not isinstance(text, str):
        return [text]
    values = [(listed or plain).strip() for listed, plain in _ITEM.findall(text)]
    if not values:
        raise InputError(f"--try {key}={text}: give a value, or several with commas between them")
    return [text] if "[" not in text and len(values) > 1 and _takes_a_list(key, text, rules) else values


def _takes_a_list(key: str, text: str, rules: RuleSet) -> bool:
    try:
        changed = change(rules, {key: text})
    except InputError:
        return False
    return isinstance(changed.settings[-1][1] if changed != rules else settings_of(rules).get(key), tuple)


def written(settings: Mapping[str, Any]) -> str:
    """Settings as `--rule` takes them."""
    return ", ".join(f"{key}={str(v).lower() if isinstance(v, bool) else v}" for key, v in settings.items())
