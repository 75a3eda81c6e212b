"""Whether another task would be easier than one of the team's."""

from typing import Annotated

from sim.core.buying import can_replace
from sim.core.jit import F64, I64, Record, Row, bits, kernel, local
from sim.core.layout import NONE, Rules
from sim.core.moves import action_of, purchase, subject_of, with_target
from sim.core.state import Game, Hand
from strategies.core.buying.buyer import value_of
from strategies.core.choosing.placements import Chooser, begin_choice, rank_placements
from strategies.core.choosing.ranking import WORST
from strategies.core.mind import Mind
from strategies.core.value.position import ValuedPosition
from strategies.core.value.standings import Stance
from strategies.core.value.task_steps import for_sort
from strategies.core.value.tasks import MAX_FOLLOWED, ROLE_TASKS, OpenTask, OpenTasks, measure_tasks

USUAL_CHANCE = 0.6  # that no new task is expected to beat


class SavedTasks(Record):
    open: Annotated[Row[OpenTask], MAX_FOLLOWED]
    feared: Annotated[Row[I64], ROLE_TASKS + 1]


class Outcomes(Record):
    """Of an exchange, over the tasks that it may bring."""

    count: I64
    total: F64
    best: F64
    best_task: I64


@kernel
def _note(outcomes: Outcomes, task: int, value: float) -> None:
    if outcomes.count == 0 or value > outcomes.best:
        outcomes.best, outcomes.best_task = value, task
    outcomes.total, outcomes.count = outcomes.total + value, outcomes.count + 1


@kernel
def _expected(outcomes: Outcomes, stance: Stance, rules: Rules) -> tuple[float, int]:
    """With the task to ask for, where it may be chosen. A poor task can be exchanged again."""
    if outcomes.count == 0:
        return WORST, 0
    if rules.change_is_chosen:
        return outcomes.best, outcomes.best_task
    mean = outcomes.total / outcomes.count
    return mean + stance.weights.buy.again * (outcomes.best - mean) / max(1, outcomes.count - 1), 0


@kernel
def _appeal(held: OpenTask, stance: Stance, rules: Rules) -> float:
    """A task's chance, as it counts in an exchange."""
    keep = for_sort(stance.weights.keep, rules, rules.tasks[held.task]) - 1.0
    return held.chance + keep * (1.0 - held.chance)


@kernel
def _appeal_of_another(position: ValuedPosition, game: Game, rules: Rules, hand: Hand, old: int) -> tuple[float, int]:
    tasks, outcomes = position.tasks, local(Outcomes)
    for new in range(rules.task_count):
        if can_replace(rules, hand, old, new):
            tasks.count, tasks.open[0].task = 1, new
            measure_tasks(tasks, position.board, position.posts, game, rules, True)
            _note(outcomes, new, _appeal(tasks.open[0], position.board.stance, rules))
    return _expected(outcomes, position.board.stance, rules)


@kernel
def screen_exchanges(
    position: ValuedPosition, game: Game, rules: Rules, hand: Hand, action: int, cost: float, slack: float
) -> tuple[int, float]:
    """The best exchange of a task that falls short by less than `slack`, and its gain beyond the cost.

    The tasks must be measured again after it.
    """
    tasks, stance, saved, move, surplus = position.tasks, position.board.stance, local(SavedTasks), NONE, -slack
    count, others, saving, trust = tasks.count, tasks.others, tasks.savings.counted, 1.0 + stance.weights.buy.new_task
    for index in range(count):
        saved.open[index] = tasks.open[index]
    for terrain in range(ROLE_TASKS + 1):
        saved.feared[terrain], tasks.feared[terrain] = tasks.feared[terrain], 0
    tasks.others, tasks.savings.counted = 0, False
    for index in range(count):
        old = saved.open[index]
        if trust * old.stake * (USUAL_CHANCE - old.chance) > cost - slack:
            appeal, new = _appeal_of_another(position, game, rules, hand, old.task)
            gain = trust * old.stake * (appeal - _appeal(old, stance, rules)) - cost
            if gain > surplus:
                move, surplus = with_target(purchase(action, old.task), new, 0), gain
    tasks.count, tasks.others, tasks.savings.counted = count, others, saving
    tasks.open[0] = saved.open[0]
    for terrain in range(ROLE_TASKS + 1):
        tasks.feared[terrain] = saved.feared[terrain]
    return move, surplus


@kernel
def _wins_now(tasks: OpenTasks, rules: Rules) -> bool:
    points = 0
    for place in range(tasks.count):
        points += rules.tasks[tasks.open[place].task].points * (tasks.open[place].chance == 1.0)
    return 0 < tasks.need <= points


@kernel
def weigh_exchange(chooser: Chooser, game: Game, rules: Rules, mind: Mind, move: int) -> tuple[int, float]:
    """An exchange and its gain, with the best placement for each task that it may bring."""
    position, tasks, stance = chooser.position, chooser.position.tasks, chooser.position.board.stance
    begin_choice(chooser, game, rules, mind, True)
    old, place, outcomes = subject_of(move), 0, local(Outcomes)
    while tasks.open[place].task != old:
        place += 1
    held, others, had_won = tasks.open[place], tasks.others, _wins_now(tasks, rules)
    before = _appeal(held, stance, rules)
    for other in bits(others):
        if tasks.open[other].reach and can_replace(rules, mind.hand, old, tasks.open[other].task):
            tasks.others ^= 1 << other
    for new in range(rules.task_count):
        if can_replace(rules, mind.hand, old, new):
            held.task, held.prize = new, held.stake * for_sort(stance.weights.drive, rules, rules.tasks[new])
            value_of(position, game, rules)
            gain = (1.0 + stance.weights.buy.new_task) * held.stake * (_appeal(held, stance, rules) - before)
            gain += stance.weights.task.prize * (1.0 * _wins_now(tasks, rules) - had_won)
            _note(outcomes, new, gain + rank_placements(chooser, game, rules, game.now.tile, NONE, 1, True))
    gain, new = _expected(outcomes, stance, rules)
    return with_target(purchase(action_of(move), old), new, 0), gain
