"""Tasks and actions as the reports name them."""

from collections.abc import Iterable
from typing import Any

from analysis.stats import Estimate
from analysis.studies.seating import counted
from sim.model import RuleSet
from sim.words import describe_task as task_tag


def task_names(rules: RuleSet) -> dict[str, str]:
    """Each task in a few words made from its data. Tasks that read the same are told apart by their ids."""
    words = {task.id: task_tag(rules, task.id) for task in rules.tasks}
    alike = list(words.values())
    return {task: f"{text} ({task})" if alike.count(text) > 1 else text for task, text in words.items()}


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
