"""Which tasks the other team may hold, and what it would cost if they were fulfilled."""

from sim.core.jit import bits, clear, inline, kernel, lowest
from sim.core.layout import BORDERED, CHANGE_TASK, CLOSED, NONE, OCCUPIED, RINGS, SHAPED, Rules, Task
from sim.core.state import Game, Side
from sim.core.tasks import standing_measure
from strategies.core.value.standings import Stance
from strategies.core.value.task_steps import for_sort
from strategies.core.value.tasks import MAX_FOLLOWED, ROLE_TASKS, OpenTask, OpenTasks, followed

FEARED_TASKS = 63  # any further ones are not guarded against


@inline
def is_counting(task: Task) -> bool:
    """It takes several steps, and any feature of the right kind is one."""
    return task.measure in (OCCUPIED, BORDERED, CLOSED)


@inline
def has_room(tasks: OpenTasks) -> bool:
    return followed(tasks) != (1 << MAX_FOLLOWED) - 1


@kernel
def follow(tasks: OpenTasks, task: int, team: int) -> OpenTask:
    """Keep track of the chance of a task that is none of the team's."""
    place = lowest(~followed(tasks))
    tasks.others |= 1 << place
    held = tasks.open[place]
    clear(held)
    held.task, held.team, held.pace, held.trust = task, team, 1.0, 1.0
    return held


@kernel
def _chance_dealt(team: Side, rules: Rules, index: int) -> float:
    """That a team has a task open, going by the tasks that it has shown."""
    places, tasks, points, is_shown = 0, 0, rules.tasks[index].points, False
    for place in range(rules.hand_size):
        places += rules.hand[place] == points
    for other in range(rules.task_count):
        tasks += rules.tasks[other].points == points
    for other in range(team.done_count):
        alike = rules.tasks[team.done[other]].points == points
        places, tasks, is_shown = places - alike, tasks - alike, is_shown or team.done[other] == index
    return 0.0 if is_shown or places <= 0 else places / tasks


@kernel
def _exchanges(stance: Stance, game: Game, rules: Rules, team: int) -> float:
    """The weighted sum of those that a team has made, and of one that its next mover could pay for."""
    weights, total = stance.weights.race, 0.0
    for index in bits(rules.on_sale):
        if rules.actions[index].effect == CHANGE_TASK:
            can_pay = game.seats[(stance.me + 1) % game.players].score >= rules.actions[index].price
            total += weights.exchanged * game.bought[team][index] + weights.can_exchange * can_pay
    return total


@kernel
def _after_exchanges(dealt: float, rules: Rules, task: Task, exchanges: float) -> float:
    """Teams give away scored tasks and keep standing ones, and see to the dearest first."""
    odds = exchanges * task.points / rules.points_to_win
    return dealt / (1.0 + odds) if task.scored else dealt + (1.0 - dealt) * odds / (1.0 + odds)


@kernel
def _has_farmer(game: Game, rules: Rules, team: int) -> bool:
    found = False
    for index in range(game.count.figures):
        found |= game.figures[index].claim == rules.field and game.figures[index].seat & 1 == team
    return found


@kernel
def _follow_theirs(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules, index: int) -> None:
    """A team that meets a standing task and has not shown it does not hold it."""
    weights, task, team = stance.weights, rules.tasks[index], ~stance.me & 1
    if task.measure == BORDERED and not _has_farmer(game, rules, team):
        return
    if game.count.tiles < task.min_tiles or standing_measure(game, rules, task, team) < task.threshold:
        held = follow(tasks, index, team)
        held.prize = -tasks.threats[index] / (1.0 + weights.race.early * max(0, task.min_tiles - game.count.tiles - 2))
        held.pace = weights.race.their_hold if task.measure == OCCUPIED else weights.race.their_gather
        held.trust = weights.race.their_hope


@kernel
def _fear(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules, index: int) -> None:
    """Let each step towards a task cost the same."""
    weights, task, bit = stance.weights.task, rules.tasks[index], 1 << index
    if not task.scored and task.measure != RINGS:
        gap = task.threshold - standing_measure(game, rules, task, ~stance.me & 1)
        weight = weights.threat_count if task.measure == OCCUPIED else weights.threat_gather * (gap > 0)
        tasks.threats[index] *= weight / max(1, gap) ** 2
    if task.measure == BORDERED:
        tasks.feared_borders |= bit
    else:
        tasks.feared[ROLE_TASKS if task.terrain == NONE else task.terrain] |= bit
    tasks.feared_scored |= bit * task.scored
    tasks.feared_finished |= bit * (task.measure in (SHAPED, RINGS, CLOSED))
    tasks.feared_early |= bit * (task.measure in (SHAPED, RINGS))


@kernel
def guess_their_tasks(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules) -> None:
    weights, team = stance.weights, ~stance.me & 1
    need, exchanges = rules.points_to_win - game.teams[team].task_points, _exchanges(stance, game, rules, team)
    for index in range(min(rules.task_count, FEARED_TASKS)):
        task, dealt = rules.tasks[index], _chance_dealt(game.teams[team], rules, index)
        if dealt == 0:
            continue
        held = _after_exchanges(dealt, rules, task, exchanges)
        worth = task.points / (rules.points_to_win + max(need, 0))
        worth = 1.0 + weights.race.their_win if 0 < need <= task.points else worth
        tasks.threats[index] = weights.task.threat * weights.task.prize * held * worth
        tasks.threats[index] *= for_sort(weights.fear, rules, task)
        if is_counting(task) and has_room(tasks):
            _follow_theirs(tasks, stance, game, rules, index)
        else:
            _fear(tasks, stance, game, rules, index)
