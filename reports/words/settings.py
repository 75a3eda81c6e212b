"""Rule keys and their values in words."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from analysis.subject import Subject
from reports.text import listed
from reports.words.names import name, the
from sim.act_words import times_the_roll
from sim.count_words import noun_of
from sim.english import find, names_of
from sim.model import RuleSet
from sim.model_parts import Things
from sim.sets import BUILT_IN, load_rules, settings_of
from sim.words import counted, name_of

FIELDS = {
    "end_points": "points at the end",
    "unfinished_points": "points along an unfinished road",
    "end_unfinished_points": "points at the end along an unfinished road",
    "rates": "points throughout",
    "most": "points for the most",
    "add_rate": "points added to the rate",
    "end_only": "scores only at the end",
    "count": "number per player",
    "inner_pays_once": "pays for its inner block only once",
    "min_tiles": "tiles that must lie on the table",
    "team.hand": "points of the tasks dealt",
    "team.points_to_win": "task points that win",
}
# Each ruling's two readings: with its setting false, and true.
RULINGS = {
    "team.farm_counts_unfinished": ("farm tasks count finished cities only", "farm tasks count unfinished cities too"),
    "team.ring_needs_no_ends": ("a ring may have both ends on one tile", "a ring may have no ends at all"),
    "team.pooled_majority": ("majority is per player", "a team's figures add up"),
    "team.allow_debt": ("buyers may not go below zero", "buyers may go below zero"),
    "team.claim_replaces_meeple": ("a claim comes on top of the turn's meeple", "a claim replaces the turn's meeple"),
    "team.occupy_by_majority": ("any figure occupies a feature", "only the majority occupies a feature"),
    "team.occupy_finished": ("only unfinished features count as occupied", "scored features stay occupied"),
    "team.one_deck": ("each team has its own deck of tasks", "both teams draw from one deck of tasks"),
    "team.change_is_chosen": ("an exchanged task is drawn", "an exchanged task is chosen"),
}


def setting_name(rules: RuleSet, key: str) -> str:
    """ "miller's points", "price of swap-tile"."""
    field = key.rpartition(".")[2]
    words = FIELDS.get(key) or FIELDS.get(field) or field.replace("_", " ").replace("stage", "scoring ")
    if key.startswith("team."):
        return words
    if key.startswith(("tile.", "group.", "action.", "task.")):
        return f"{words} of {the(rules, Subject.of_key(key))}"
    if field == "points" and key.startswith("role.") and _end_pays_apart(rules, Subject.of_key(key)[5:]):
        words = "points in play"
    return f"{name(rules, Subject.of_key(key))} {words}"


def field_name(key: str) -> str:
    """ "points at the end", "points of the second count in play"."""
    field = key.rpartition(".")[2]
    found = re.fullmatch(r"(?:stage(\d)_|(end_))?(?:plus(\d+)_)?(.*)", field)
    assert found
    stage, end, plus, rest = found.groups()
    which = f" of its count {int(plus) + 1}" if plus else ""
    when = " at the end" if end else f" at scoring {stage}" if stage else ""
    return f"{FIELDS.get(rest) or rest.replace('_', ' ')}{which}{when}"


def _end_pays_apart(rules: RuleSet, role_id: str) -> bool:
    """Then a change of its `points` is only part of a change of its rate."""
    return any(role.id == role_id and role.stages and role.end for role in rules.roles)


def value_now(rules: RuleSet, key: str) -> object:
    """None if the rules do not show it."""
    for terrain in rules.terrains:
        key = key.replace(f"role.{terrain.role}.", f"terrain.{terrain.id}.")
    values = _values(rules)
    return values.get(key, values.get(key.replace(".rates", ".points")))


def changed(rules: RuleSet, settings: Mapping[str, object]) -> list[str]:
    """Each of these settings against the rules: "miller points 3 → 4"."""
    return _changes(rules, rules, settings)


def changed_rules(rules: RuleSet) -> list[str]:
    """All that was changed from the sets' own files. Only the built-in sets can still say what it was."""
    built_in = [each for each in rules.sets if each in BUILT_IN]
    plain = load_rules(built_in, team=bool(rules.team)) if rules.settings and built_in == list(rules.sets) else None
    return _changes(rules, plain, dict(rules.settings))


def reading(rules: RuleSet, key: str) -> str:
    """The other reading of a rule than that in play."""
    if key in RULINGS:
        return f"if {RULINGS[key][not value_now(rules, key)]}"
    if key.endswith(".inner_pays_once"):
        pays = "again at the end" if value_now(rules, key) else "only once"
        return f"if {the(rules, Subject.of_key(key))}'s inner block pays {pays}"
    whose = setting_name(rules, key) if key.startswith("team.") else f"{the(rules, Subject.of_key(key))}'s rule"
    return f"under the other reading of {whose}"


def amount(key: str, value: object) -> str:
    in_points = key.endswith(("points", ".rates", ".price", ".most", "rate"))
    unit = "task point" if key.startswith("task.") else "point"
    return counted(value, unit) if in_points and isinstance(value, int) else _value(value)


def paid_for(rules: RuleSet, key: str) -> str:
    """What the number under a key is: "per unfinished city"."""
    kind, what = Subject.of_key(key).kind, Subject.of_key(key).id
    field = key.rpartition(".")[2]
    if kind == "token":
        return "for having the most" if field == "most" else "for each one held"
    if kind == "rule" and field.endswith("points"):
        rule = find("rule", rules.rules, what)
        return _per(rules, _term(rule.terms, field)) + times_the_roll(rule)
    if kind == "piece":
        return f"more per tile{', at the end' * field.startswith('end_')}"
    if kind == "rule" and field == "price":
        return "as its price"
    if kind in ("marking", "figure"):
        return {"points": "for each", "rate": "per tile", "end_points": "each, at the end"}.get(field) or field_name(
            key
        )
    if kind != "role" or not field.endswith(("points", "rates")):
        return setting_name(rules, key)
    names = {thing.id: name_of(thing) for thing in (*rules.markings, *rules.terrains)}
    if terrain := next((terrain for terrain in rules.terrains if terrain.role == what), None):
        return f"per finished {names[terrain.counts]}" if terrain.form == "field" else "per tile"
    role = next(role for role in rules.roles if role.id == what)
    stage = int(found[1]) - 1 if (found := re.match(r"stage(\d)", field)) else 0
    count = role.stages[stage] if role.stages and not field.startswith("end_") else role.end
    return _per(rules, _term((count, *count.plus), field)) if count else "per thing counted"


def _term(terms: Sequence[Things], field: str) -> Things:
    return terms[int(found[1]) if (found := re.search(r"plus(\d+)_", field)) else 0]


def _per(rules: RuleSet, things: Things) -> str:
    if not things.what:
        return "each time"
    if things.what == "markings" and things.for_every == 1:
        return f"per {listed(names_of(rules.markings, things.markings), 'or', most=2)}"
    return (
        f"per {noun_of(rules, things) if things.for_every == 1 else counted(things.for_every, noun_of(rules, things))}"
    )


@lru_cache(maxsize=8)
def _values(rules: RuleSet) -> dict[str, object]:
    return settings_of(rules)


def _changes(rules: RuleSet, before: RuleSet | None, settings: Mapping[str, object]) -> list[str]:
    """Several prices share one entry, and so do several numbers of tiles."""
    told = {key: _change(rules, key, before and value_now(before, key), value) for key, value in settings.items()}
    for each, together in (("price of ", "prices of"), ("copies of the tile ", "copies of")):
        alike = [key for key, words in told.items() if words.startswith(each)]
        if len(alike) > 1:
            told[alike[0]] = f"{together} {', '.join([told.pop(key).removeprefix(each) for key in alike])}"
    return list(told.values())


def _change(rules: RuleSet, key: str, old: object, new: object) -> str:
    if key in RULINGS and isinstance(new, bool):
        return RULINGS[key][new]
    thing, field = name(rules, Subject.of_key(key)), key.rpartition(".")[2]
    if field == "enabled":
        return f"{thing} switched {'on' if new else 'off'}"
    if field == "add":
        return f"a new task, {thing}"
    if field == "figure":
        return f"{thing} played with the {name(rules, f'figure:{new}')}"
    if field == "own_figure":
        return f"{thing} played with {'a figure of its own' if new else 'a meeple'}"
    if field == "stages":
        return f"{thing} with other scorings in play"
    if field == "end_only" and new:
        return f"{thing} scores only at the end"
    if old is None or old == new or isinstance(new, bool):
        return f"{setting_name(rules, key)}: {_value(new)}"
    what = setting_name(rules, key)
    return f"{what}{':' * what[-1].isdigit()} {_value(old)} → {_value(new)}"


def _value(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(_value, value)) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
