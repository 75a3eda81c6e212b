"""Which tasks are followed in a decision, and what each adds to the chance of winning."""

from sim.core.buying import can_replace, price_of
from sim.core.jit import bits, clear, kernel
from sim.core.layout import CHANGE_TASK, NONE, Rules
from sim.core.state import Game, Hand
from strategies.core.value.savings import USUAL_SCORING, begin_savings, haste, replacements
from strategies.core.value.standings import OURS, Stance
from strategies.core.value.task_steps import for_sort
from strategies.core.value.tasks import OpenTask, OpenTasks
from strategies.core.value.threats import follow, guess_their_tasks, has_room, is_counting

EVEN_OUTLOOK, LEAST_OUTLOOK = 0.5, 0.1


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
def _outlook(tasks: OpenTasks, stance: Stance, rules: Rules, fulfilled: int, need: int) -> float:
    """What the open tasks should come to, with some task points in hand, as a share of a win."""
    value = 0.0
    for subset in range(1 << tasks.count):
        chance, points = _chance_of_subset(tasks, rules, subset, (1 << tasks.count) - 1)
        value += chance * _worth_of(stance, rules, fulfilled + points, need)
    return value


@kernel
def _price_replacement(new: OpenTask, tasks: OpenTasks, stance: Stance, rules: Rules) -> None:
    """By the open task that it would best replace."""
    for place in range(tasks.count):
        old = tasks.open[place]
        if rules.tasks[old.task].points == rules.tasks[new.task].points:
            stake = old.stake * (1.0 - old.chance) * (1.0 - old.chance)
            new.prize = max(new.prize, stance.weights.race.prepare * new.reach * stake)


@kernel
def set_prizes(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules) -> None:
    """A task's stake is what it adds to the chance of enough task points, given the chances of the others."""
    weights, win = stance.weights, stance.weights.task.prize
    if tasks.need > 0:
        outlook = (_outlook(tasks, stance, rules, 0, tasks.need) + LEAST_OUTLOOK) / EVEN_OUTLOOK
        win /= max(LEAST_OUTLOOK, 1.0 + weights.race.behind * (outlook - 1.0))
    for place in range(tasks.count):
        held, gain = tasks.open[place], 0.0
        task = rules.tasks[held.task]
        for subset in range(1 << tasks.count):
            if subset >> place & 1 == 0:
                chance, points = _chance_of_subset(tasks, rules, subset, ((1 << tasks.count) - 1) ^ 1 << place)
                with_it = _worth_of(stance, rules, points + task.points, tasks.need)
                gain += chance * (with_it - _worth_of(stance, rules, points, tasks.need))
        held.stake = win * gain + task.bonus * (game.players >> 1)
        held.prize = held.stake * for_sort(weights.drive, rules, task)
    for place in bits(tasks.others):
        if tasks.open[place].reach:
            _price_replacement(tasks.open[place], tasks, stance, rules)


@kernel
def _reach_of(rules: Rules, hand: Hand, new: int) -> float:
    """The chance that an exchange of an open task would bring this one."""
    for place in range(hand.size):
        if not hand.done[place] and can_replace(rules, hand, hand.tasks[place], new):
            return 1.0 if rules.change_is_chosen else 1.0 / replacements(rules, hand, hand.tasks[place])
    return 0.0


@kernel
def _follow_replacements(tasks: OpenTasks, game: Game, rules: Rules, hand: Hand) -> None:
    """Steps towards a counting task are worth something before an exchange has brought it."""
    seat, ease = game.now.decider, 0.0
    for index in bits(rules.on_sale & ~game.limits[seat].barred_actions):
        if rules.actions[index].effect == CHANGE_TASK:
            lacking = max(0, price_of(game, rules, index, seat) - game.seats[seat].score) * (not rules.allow_debt)
            ease = max(ease, USUAL_SCORING / (USUAL_SCORING + lacking))
    for new in range(rules.task_count if ease else 0):
        reach = _reach_of(rules, hand, new) if is_counting(rules.tasks[new]) else 0.0
        if reach and has_room(tasks):
            follow(tasks, new, seat & 1).reach = reach * ease


@kernel
def open_tasks(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules, hand: Hand, foresight: bool) -> None:
    """List the tasks that the team has yet to fulfil, those to guard against, and those that it may get."""
    weights, team = stance.weights, stance.me & 1
    tasks.count = tasks.others = tasks.feared_borders = tasks.feared_scored = 0
    tasks.feared_finished = tasks.feared_early = 0
    tasks.need = rules.points_to_win - game.teams[team].task_points if game.now.winner == NONE else 0
    horizon = weights.task.horizon / haste(weights.horizon, game, rules)
    stance.task_hurry = stance.left * (1.0 / (stance.draws[OURS] + 0.01) + 1.0 / horizon)
    clear(tasks.feared)
    for place in range(hand.size):
        held = tasks.open[tasks.count]
        held.task, held.team, held.pace, held.trust = hand.tasks[place], team, 1.0, 1.0
        tasks.count += not hand.done[place]
    begin_savings(tasks.savings, stance, game, rules, hand, foresight)
    if foresight and weights.task.threat > 0:
        guess_their_tasks(tasks, stance, game, rules)
    if foresight:
        _follow_replacements(tasks, game, rules, hand)


@kernel
def race_value(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules) -> float:
    """What makes the tasks' value comparable between positions in which other tasks are fulfilled."""
    team, target = stance.me & 1, rules.points_to_win
    value = _outlook(tasks, stance, rules, game.teams[team].task_points, target)
    value = stance.weights.task.prize * (value - _worth_of(stance, rules, game.teams[1 - team].task_points, target))
    for place in range(tasks.count):
        value -= tasks.open[place].prize * tasks.open[place].chance
    return value
