"""Tasks and actions as the reports name them."""

from collections.abc import Iterable
from typing import Any

from analysis.stats import Estimate, listed
from sim.model import RuleSet, Task
from sim.words import counted, name_of, plural


def task_names(rules: RuleSet) -> dict[str, str]:
    """Each task in a few words made from its data. Tasks that read the same are told apart by their ids."""
    words = {task.id: _tag(rules, task) for task in rules.tasks}
    alike = list(words.values())
    return {task: f"{text} ({task})" if alike.count(text) > 1 else text for task, text in words.items()}


def _tag(rules: RuleSet, task: Task) -> str:
    """Short enough for a chart's label. `sim.words.describe_task` says it in full."""
    names = {thing.id: name_of(thing) for thing in (*rules.markings, *rules.roles, *rules.terrains)}
    thing, count = names[task.of], task.threshold
    if task.kind == "scored":
        marks = listed((names[mark] if count == 1 else plural(names[mark]) for mark in task.markings), "or")
        cells = sum(cell != "." for row in task.shape for cell in row.split())
        return {
            "points": f"{thing} worth {count}" if count > 0 else f"scored {thing}",
            "tiles": f"{thing} of {counted(count, 'tile')}",
            "markings": f"{thing} with {count} {marks}",
            "shape": f"{thing} in a {cells}-tile shape",
        }[task.measure]
    size = f" of {counted(task.size, 'tile')}" if task.size else ""
    noun, rest = {
        "occupied": (thing, " held"),
        "bordered": (thing, " farmed"),
        "finished": (thing, f"{size} scored" if task.own or task.lead else size or " finished"),
        "rings": (f"ring {thing}", ""),
    }[task.measure]
    if task.lead:
        return f"lead of {counted(count, noun)}{rest}"
    return f"{noun if count == 1 else counted(count, noun)}{rest}"


def action_names(rules: RuleSet) -> dict[str, str]:
    return {action.id: action.name or action.id for action in rules.actions}


def quoted(text: str) -> str:
    return f"“{text}”"


def points(count: float) -> str:
    return counted(int(count), "point")


def sentences(parts: Iterable[str]) -> str:
    return " ".join(part for part in parts if part)


def ends(row: Estimate) -> dict[str, Any]:
    """A row's columns in a chart."""
    return {"value": row.value, "low": row.low, "high": row.high}
