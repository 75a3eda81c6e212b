"""Whether another task would be easier than one of the team's."""

from typing import Annotated

from sim.core.buying import can_replace
from sim.core.jit import Record, Row, kernel, local
from sim.core.layout import NONE, Rules
from sim.core.moves import purchase, with_target
from sim.core.state import Game, Hand
from sim.limits import MAX_HAND
from strategies.core.value.position import ValuedPosition
from strategies.core.value.tasks import OpenTask, measure_tasks

USUAL_CHANCE = 0.6  # that no new task is expected to beat


class SavedTasks(Record):
    open: Annotated[Row[OpenTask], MAX_HAND]


@kernel
def _chance_of_another(position: ValuedPosition, game: Game, rules: Rules, hand: Hand, old: int) -> tuple[float, int]:
    """Of the task that would replace one, and which that is if it may be chosen."""
    tasks, total, count, best, chosen = position.tasks, 0.0, 0, -1.0, 0
    for new in range(rules.task_count):
        if can_replace(rules, hand, old, new):
            tasks.count, tasks.open[0].task = 1, new
            measure_tasks(tasks, position.board, position.posts, game, rules, True)
            total, count = total + tasks.open[0].chance, count + 1
            if tasks.open[0].chance > best:
                best, chosen = tasks.open[0].chance, new
    return (best, chosen) if rules.change_is_chosen or count == 0 else (total / count, 0)


@kernel
def screen_exchanges(
    position: ValuedPosition, game: Game, rules: Rules, hand: Hand, action: int, cost: float
) -> tuple[int, float]:
    """The best exchange of a task, and its gain beyond the cost. The tasks must be measured again after it."""
    tasks, saved, count, move, surplus = position.tasks, local(SavedTasks), position.tasks.count, NONE, 0.0
    for index in range(count):
        saved.open[index] = tasks.open[index]
    for index in range(count):
        old = saved.open[index]
        if old.prize * (USUAL_CHANCE - old.chance) > cost:
            chance, new = _chance_of_another(position, game, rules, hand, old.task)
            gain = old.prize * (chance - old.chance) - cost
            if gain > surplus:
                move, surplus = with_target(purchase(action, old.task), new, 0), gain
    tasks.count, tasks.open[0] = count, saved.open[0]
    return move, surplus
