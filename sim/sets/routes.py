"""Reaches one field deep in a rule set, and reads and writes its value as a set file does."""

import re
from typing import Any

from sim.model import Part
from sim.sets.entries import read_values
from sim.sets.problems import Problems
from sim.sets.writing import toml_value
from sim.toml_text import parse_toml

Route = tuple[str | int, ...]  # from the rule set to one field: ("roles", 2, "end", "points")


def get(part: Any, route: Route) -> Any:
    for step in route:
        part = part[step] if isinstance(step, int) else getattr(part, step)
    return part


def put(part: Any, route: Route, value: object) -> Any:
    if not route:
        return value
    step = route[0]
    inner = put(get(part, (step,)), route[1:], value)
    return (*part[:step], inner, *part[step + 1 :]) if isinstance(step, int) else part.model_copy(update={step: inner})


def read_field(model: type[Part], field: str, value: object) -> Any:
    """A field's value. `none` empties it, and a table may come as text, as it does on a command line."""
    empty = model.model_fields[field].default if field in model.model_fields else ""
    if empty in (None, ()) and str(value).strip().lower() == "none":
        return empty
    if isinstance(value, str) and re.match(r"\s*\[?\s*\{", value) and empty != "":
        value = parse_toml(f"{field} = {value}", "the value")[field]
    problems = Problems()
    values = read_values(model, {field: value}, lambda *keys: ".".join(map(_step, keys[1:])), problems)
    problems.report()
    return values[field]


def _step(key: str | int) -> str:
    return str(key + 1) if isinstance(key, int) else key


def written(value: object) -> object:
    """A value in the form in which settings are recorded and shown, and which `read_field` reads back."""
    holds_tables = isinstance(value, Part) or (isinstance(value, tuple) and any(isinstance(v, Part) for v in value))
    return "none" if value is None else _inline(value) if holds_tables else value


def _inline(value: object) -> str:
    if isinstance(value, Part):
        given = (key for key, field in type(value).model_fields.items() if getattr(value, key) != field.default)
        return "{ " + ", ".join(f"{key} = {_inline(getattr(value, key))}" for key in given) + " }"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, tuple) else toml_value(value)
