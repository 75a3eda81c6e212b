"""The tasks' part in a position's value: each open task's prize by its chance, less the other team's likely ones."""

from typing import Annotated

from sim.core.jit import F64, I64, Flag, Record, Row, bits, clear, inline, kernel
from sim.core.layout import BORDERED, FIELD, NONE, PLACING, RINGS, Rules, Task
from sim.core.scoring import TEAM_SEATS, team_strength
from sim.core.state import Game
from sim.core.tasks import serves, standing_measure
from sim.limits import MAX_HAND, MAX_TASKS, MAX_TERRAINS
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.value.board import Board
from strategies.core.value.features import FORECASTS, Forecast, after
from strategies.core.value.posts import MAX_POSTS, Post, Posts
from strategies.core.value.savings import Savings, count_savings, feature_income, post_income
from strategies.core.value.standings import Stance
from strategies.core.value.task_steps import border_step, feature_step, fresh_odds, post_step

FURTHEST_GAP = 12
ROUNDING = 1e-6
ROLE_TASKS = MAX_TERRAINS
MAX_FOLLOWED = MAX_HAND + 4  # the team's open tasks, then some that it may get or that the other team may hold


class Progress(Record):
    """Towards each task that is followed: steps made, and the odds of more. Features and roles add up to it."""

    sure: Annotated[Row[F64], MAX_FOLLOWED]
    hope: Annotated[Row[F64], MAX_FOLLOWED]
    places: I64  # as bits. Of a feature or role: the only tasks that it has steps for. Of a sum: those changed
    income: F64  # what the game points that it brings could buy
    threat: F64  # the loss from what the other team may be after
    border_threat: F64  # and from the cities on its fields


class OpenTask(Record):
    task: I64
    team: I64
    goal: F64  # in steps
    odds: F64  # of a step, with nothing on the table to build on
    pace: F64  # multiplies those odds
    trust: F64  # and those from the table
    stake: F64  # what it adds to the chance of winning, in points
    prize: F64  # and how hard it is pursued; below zero for a task of the other team
    reach: F64  # of one that the team does not hold: the chance that an exchange would bring it
    chance: F64
    early: Flag  # too few tiles lie on the table for it


class OpenTasks(Record):
    heeded: Flag
    value: F64
    count: I64
    others: I64  # the places after the team's own tasks that are in use, as bits
    need: I64  # task points
    savings: Savings
    open: Annotated[Row[OpenTask], MAX_FOLLOWED]
    threats: Annotated[Row[F64], MAX_TASKS]  # what each step of a task is worth to the other team
    about: Annotated[Row[I64], MAX_TERRAINS + 1]  # the open tasks by terrain, and last for roles, as bits
    bordering: I64  # those that count areas on fields
    feared: Annotated[Row[I64], MAX_TERRAINS + 1]  # the same for the tasks that the other team may hold
    feared_borders: I64
    feared_scored: I64
    feared_finished: I64  # those that only a finished feature counts for
    feared_early: I64  # and of these, the ones that a begun one does after all
    farmed: I64  # the areas on the team's fields
    progress: Progress
    tried: Progress  # with the trial
    option: Progress  # and with a figure more or less
    of_post: Annotated[Row[Progress], MAX_POSTS]
    of_feature: Annotated[Row[Progress], FORECASTS]


@inline
def add_progress(total: Progress, part: Progress, sign: float) -> None:
    for place in bits(part.places):
        total.sure[place] += sign * part.sure[place]
        total.hope[place] += sign * part.hope[place]
    total.places |= part.places
    total.threat += sign * part.threat
    total.income += sign * part.income


@inline
def followed(tasks: OpenTasks) -> int:
    return (1 << tasks.count) - 1 | tasks.others


@inline
def _begin_part(part: Progress) -> None:
    part.places, part.threat, part.income = 0, 0.0, 0.0


@inline
def hope_in(part: Progress, place: int) -> float:
    return max(0.0, part.hope[place]) if part.places >> place & 1 else 0.0


@inline
def idle_fields(tasks: OpenTasks, rules: Rules) -> bool:
    """Whether no task counts the fields themselves."""
    return tasks.about[rules.field] | tasks.feared[rules.field] == 0


@inline
def _note_step(part: Progress, place: int, sure: float, hope: float) -> None:
    part.sure[place], part.hope[place] = sure, hope
    part.places |= ((sure != 0) | (hope != 0)) << place


@kernel
def _threat(stance: Stance, task: Task, sure: float, hope: float) -> float:
    if task.scored or task.measure == RINGS:
        hope /= 1.0 + hope
        hope *= 1.0 + stance.weights.race.near * (2.0 * hope - 1.0)
    return sure + stance.weights.task.threat_hope * hope


@inline
def _feared_in(tasks: OpenTasks, forecast: Forecast, team: int) -> int:
    """The tasks that the other team may hold, and may want a feature for."""
    feared = -1 if forecast.feature.open == 0 else ~tasks.feared_finished if forecast.seats else 0
    feared |= tasks.feared_early if forecast.feature.tiles > 1 else 0
    feared &= -1 if forecast.seats & TEAM_SEATS << team else ~tasks.feared_scored
    return feared & tasks.feared[forecast.feature.terrain]


@kernel
def feature_progress(
    part: Progress, tasks: OpenTasks, board: Board, game: Game, rules: Rules, forecast: Forecast, foresight: bool
) -> None:
    """A feature serves one task only, so what goes to a dearer one is lost to the next."""
    team, terrain, spare = board.stance.me & 1, forecast.feature.terrain, 1.0
    _begin_part(part)
    if tasks.savings.counted and forecast.form != FIELD:
        part.income = feature_income(tasks.savings, board.stance, game, rules, forecast)
    for place in bits(tasks.about[terrain]):
        task = rules.tasks[tasks.open[place].task]
        sure, hope = feature_step(board, game, rules, task, forecast, tasks.open[place].team, foresight)
        if task.scored or task.measure == RINGS:
            sure, hope = sure * spare, hope * spare / (1.0 + hope * (1.0 - spare))
            spare *= (1.0 - sure) / (1.0 + hope)
        _note_step(part, place, sure, hope)
    for index in bits(_feared_in(tasks, forecast, 1 - team)):
        sure, hope = feature_step(board, game, rules, rules.tasks[index], forecast, 1 - team, foresight)
        part.threat += tasks.threats[index] * _threat(board.stance, rules.tasks[index], sure, hope)


@kernel
def post_progress(part: Progress, tasks: OpenTasks, board: Board, rules: Rules, post: Post, foresight: bool) -> None:
    team = board.stance.me & 1
    _begin_part(part)
    if tasks.savings.counted:
        part.income = post_income(tasks.savings, board.stance, rules, post)
    for place in bits(tasks.about[ROLE_TASKS]):
        held = tasks.open[place]
        sure, hope = post_step(board, rules, rules.tasks[held.task], post, held.team, foresight)
        _note_step(part, place, sure, hope)
    for index in bits(tasks.feared[ROLE_TASKS]):
        sure, hope = post_step(board, rules, rules.tasks[index], post, 1 - team, foresight)
        part.threat += tasks.threats[index] * _threat(board.stance, rules.tasks[index], sure, hope)


@kernel
def set_borders(progress: Progress, tasks: OpenTasks, board: Board, rules: Rules, team: int, areas: int) -> None:
    """Two fields may share a city, so this progress is no sum."""
    for place in bits(tasks.bordering):
        if tasks.open[place].team == team:
            sure, hope = border_step(board, rules, rules.tasks[tasks.open[place].task], areas)
            progress.places |= ((sure != progress.sure[place]) | (hope != progress.hope[place])) << place
            progress.sure[place], progress.hope[place] = sure, hope


@kernel
def count_borders(progress: Progress, tasks: OpenTasks, board: Board, rules: Rules, made: int) -> None:
    """`made` has a bit for each forecast of the trial."""
    features, team, ours, theirs = board.features, board.stance.me & 1, 0, 0
    for index in range(features.farm_count):
        farm = after(features, features.farms[index])
        ours |= farm.areas * (team_strength(farm.feature.strength, team) > 0)
        theirs |= farm.areas * (team_strength(farm.feature.strength, 1 - team) > 0)
    for offset in bits(made):
        field = features.forecasts[ON_TRIAL + offset]
        ours |= field.areas * (field.form == FIELD and team_strength(field.feature.strength, team) > 0)
    tasks.farmed, progress.border_threat = ours, 0.0
    if features.farm_count or ours:
        set_borders(progress, tasks, board, rules, team, ours)
        set_borders(progress, tasks, board, rules, 1 - team, theirs)
    for index in bits(tasks.feared_borders if theirs else 0):
        progress.border_threat += tasks.threats[index] * border_step(board, rules, rules.tasks[index], theirs)[0]


@kernel
def _chance_of(held: OpenTask, stance: Stance, sure: float, hope: float) -> float:
    gap, patience = int(held.goal - sure + 0.5), stance.weights.task.patience
    if held.goal - sure < 0.5:
        return patience if held.early else 1.0
    odds, chance = held.odds + held.trust * max(0.0, hope) / gap, patience
    if hope < -ROUNDING:
        odds /= 1.0 - held.trust * hope
    step = odds / (1.0 + odds)
    for _ in range(min(gap, FURTHEST_GAP)):
        chance *= step
    return chance


@inline
def _chance_with(progress: Progress, tasks: OpenTasks, stance: Stance, place: int) -> float:
    held, changed = tasks.open[place], progress.places >> place & 1
    return _chance_of(held, stance, progress.sure[place], progress.hope[place]) if changed else held.chance


@kernel
def progress_value(progress: Progress, tasks: OpenTasks, stance: Stance, rules: Rules) -> float:
    value, points = progress.income - progress.threat - progress.border_threat, 0
    for place in range(tasks.count):
        held, chance = tasks.open[place], _chance_with(progress, tasks, stance, place)
        value += held.prize * chance
        points += rules.tasks[held.task].points * (chance == 1.0)
    for place in bits(tasks.others):
        value += tasks.open[place].prize * _chance_with(progress, tasks, stance, place)
    return value + stance.weights.task.prize * (0 < tasks.need <= points)


@inline
def _scorings_unchecked(game: Game) -> bool:
    """Whether this turn may have finished something that is gone from the table, but counts when the turn ends."""
    now = game.now
    return now.has_bought or (now.has_laid and now.phase == PLACING)


@kernel
def _served_in_this_turn(game: Game, rules: Rules, task: Task, team: int) -> bool:
    served = False
    for index in range(game.count.scorings if _scorings_unchecked(game) and game.now.has_drawn else 0):
        scoring = game.scorings[index]
        served |= scoring.finished and scoring.seats & TEAM_SEATS << team != 0 and serves(game, rules, task, scoring)
    return served


@kernel
def measure_tasks(tasks: OpenTasks, board: Board, posts: Posts, game: Game, rules: Rules, foresight: bool) -> None:
    """The progress on the table towards the open tasks, and their chances."""
    features, team = board.features, board.stance.me & 1
    clear(tasks.about)
    clear(tasks.progress)
    tasks.bordering, tasks.progress.income = 0, count_savings(tasks.savings, board.stance, game, rules)
    for place in bits(followed(tasks)):
        task = rules.tasks[tasks.open[place].task]
        tasks.about[ROLE_TASKS if task.terrain == NONE else task.terrain] |= (task.measure != BORDERED) << place
        tasks.bordering |= (task.measure == BORDERED) << place
    for index in range(features.root_count + features.farm_count):
        root = features.roots[index] if index < features.root_count else features.farms[index - features.root_count]
        forecast, part = features.forecasts[root], tasks.of_feature[root]
        feature_progress(part, tasks, board, game, rules, forecast, foresight)
        forecast.serves_tasks = forecast.feature.open != 0
        if forecast.serves_tasks:
            add_progress(tasks.progress, part, 1.0)
    for index in range(posts.count):
        post_progress(tasks.of_post[index], tasks, board, rules, posts.all[index], foresight)
        add_progress(tasks.progress, tasks.of_post[index], 1.0)
    count_borders(tasks.progress, tasks, board, rules, 0)
    tasks.progress.places = 0
    for place in bits(followed(tasks)):
        held, sure = tasks.open[place], tasks.progress.sure[place]
        task = rules.tasks[held.task]
        held.early = game.count.tiles + 1 + (held.team != team) < task.min_tiles
        held.odds = held.pace * fresh_odds(board, rules, task) if foresight else 0.0
        if task.scored:
            held.goal = 1.0 - _served_in_this_turn(game, rules, task, team)
        else:
            held.goal = task.threshold + held.early + sure - standing_measure(game, rules, task, held.team)
        held.chance = _chance_of(held, board.stance, sure, tasks.progress.hope[place])


@kernel
def value_of_tasks(tasks: OpenTasks, stance: Stance, game: Game, rules: Rules) -> float:
    for index in bits(tasks.feared_scored if _scorings_unchecked(game) else 0):
        served = _served_in_this_turn(game, rules, rules.tasks[index], ~stance.me & 1)
        tasks.progress.threat += tasks.threats[index] * served
    return progress_value(tasks.progress, tasks, stance, rules)
