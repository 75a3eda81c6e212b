"""What each open task adds to the chance of winning, and which tasks the other team may be after."""

from sim.core.jit import bits, clear, kernel
from sim.core.layout import BORDERED, NONE, OCCUPIED, RINGS, Rules
from sim.core.state import Game, Hand, Side
from sim.core.tasks import standing_measure
from strategies.core.value.standings import OURS, Stance
from strategies.core.value.tasks import ROLE_TASKS, OpenTasks

FEARED_TASKS = 63  # any further ones are not guarded against


@kernel
def _worth_of(stance: Stance, rules: Rules, points: int, need: int) -> float:
    """Of some more task points, as a share of a win. Once the game is decided, every point counts alike."""
    if need <= 0:
        return points / rules.points_to_win
    return 1.0 if points >= need else stance.weights.task.step * points / need


@kernel
def _chance_of_subset(tasks: OpenTasks, rules: Rules, subset: int, among: int) -> tuple[float, int]:
    """That of some open tasks just these are fulfilled, and their task points."""
    chance, points = 1.0, 0
    for place in bits(among):
        held, done = tasks.open[place], subset >> place & 1
        chance *= held.chance if done else 1.0 - held.chance
        points += done * rules.tasks[held.task].points
    return chance, points


@kernel
def set_prizes(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules) -> None:
    """A task's prize is what it adds to the chance of enough task points, given the chances of the others."""
    for place in range(tasks.count):
        task, gain = rules.tasks[tasks.open[place].task], 0.0
        for subset in range(1 << tasks.count):
            if subset >> place & 1 == 0:
                chance, points = _chance_of_subset(tasks, rules, subset, ((1 << tasks.count) - 1) ^ 1 << place)
                with_it = _worth_of(stance, rules, points + task.points, tasks.need)
                gain += chance * (with_it - _worth_of(stance, rules, points, tasks.need))
        tasks.open[place].prize = stance.weights.task.prize * gain + task.bonus * (game.players >> 1)


@kernel
def _chance_held(team: Side, rules: Rules, index: int) -> float:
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
def _guess_their_tasks(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules) -> None:
    weights, team = stance.weights.task, ~stance.me & 1
    need = rules.points_to_win - game.teams[team].task_points
    for index in range(min(rules.task_count, FEARED_TASKS)):
        task, held = rules.tasks[index], _chance_held(game.teams[team], rules, index)
        if held == 0:
            continue
        worth = 1.0 if 0 < need <= task.points else task.points / (rules.points_to_win + max(need, 0))
        tasks.threats[index] = weights.threat * weights.prize * held * worth
        if not task.scored and task.measure != RINGS:
            gap = task.threshold - standing_measure(game, rules, task, team)
            weight = weights.threat_count if task.measure == OCCUPIED else weights.threat_gather * (gap > 0)
            tasks.threats[index] *= weight / max(1, gap) ** 2
        if task.measure == BORDERED:
            tasks.feared_borders |= 1 << index
        else:
            tasks.feared[ROLE_TASKS if task.terrain == NONE else task.terrain] |= 1 << index
        tasks.feared_scored |= task.scored << index


@kernel
def open_tasks(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules, hand: Hand, foresight: bool) -> None:
    """List the tasks that the team has yet to fulfil, and those to guard against."""
    weights = stance.weights.task
    tasks.count = tasks.feared_borders = tasks.feared_scored = 0
    tasks.need = rules.points_to_win - game.teams[stance.me & 1].task_points if game.now.winner == NONE else 0
    stance.task_hurry = stance.left * (1.0 / (stance.draws[OURS] + 0.01) + 1.0 / weights.horizon)
    clear(tasks.feared)
    for place in range(hand.size):
        tasks.open[tasks.count].task = hand.tasks[place]
        tasks.count += not hand.done[place]
    if foresight and weights.threat > 0:
        _guess_their_tasks(tasks, stance, game, rules)


@kernel
def race_value(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules) -> float:
    """What makes the tasks' value comparable between positions in which other tasks are fulfilled."""
    team, target, value = stance.me & 1, rules.points_to_win, 0.0
    for subset in range(1 << tasks.count):
        chance, points = _chance_of_subset(tasks, rules, subset, (1 << tasks.count) - 1)
        value += chance * _worth_of(stance, rules, game.teams[team].task_points + points, target)
    value = stance.weights.task.prize * (value - _worth_of(stance, rules, game.teams[1 - team].task_points, target))
    for place in range(tasks.count):
        value -= tasks.open[place].prize * tasks.open[place].chance
    return value
