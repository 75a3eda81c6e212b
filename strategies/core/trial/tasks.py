"""What a trial gains towards the tasks. Each gain is that of the whole trial."""

from sim.core.jit import bits, inline, kernel, local
from sim.core.layout import FIELD, Rules
from sim.core.state import Game
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.trial.laying import Changes
from strategies.core.value.board import Board
from strategies.core.value.features import Forecast
from strategies.core.value.posts import Post
from strategies.core.value.standings import Stance
from strategies.core.value.tasks import (
    OpenTasks,
    Progress,
    add_progress,
    count_borders,
    feature_progress,
    idle_fields,
    post_progress,
    progress_value,
    set_borders,
)


@kernel
def try_features(tasks: OpenTasks, changes: Changes, board: Board, game: Game, rules: Rules, foresight: bool) -> None:
    """Begin `tasks.tried` from the trial's features."""
    tasks.tried, forecasts = tasks.progress, board.features.forecasts
    for index in range(changes.replaced_count):
        if forecasts[changes.replaced[index]].serves_tasks:
            add_progress(tasks.tried, tasks.of_feature[changes.replaced[index]], -1.0)
    for offset in bits(changes.made & ~(changes.fields if idle_fields(tasks, rules) else 0)):
        part = tasks.of_feature[ON_TRIAL + offset]
        feature_progress(part, tasks, board, game, rules, forecasts[ON_TRIAL + offset], foresight)
        add_progress(tasks.tried, part, 1.0)
    count_borders(tasks.tried, tasks, board, rules, changes.made)


@kernel
def replace_post(tasks: OpenTasks, board: Board, rules: Rules, index: int, post: Post, foresight: bool) -> None:
    part = local(Progress)
    post_progress(part, tasks, board, rules, post, foresight)
    add_progress(tasks.tried, part, 1.0)
    add_progress(tasks.tried, tasks.of_post[index], -1.0)


@inline
def task_gain(tasks: OpenTasks, stance: Stance, rules: Rules) -> float:
    return progress_value(tasks.tried, tasks, stance, rules) - tasks.value if tasks.heeded else 0.0


@kernel
def task_gain_with_figure(
    tasks: OpenTasks, board: Board, game: Game, rules: Rules, index: int, claimed: Forecast, foresight: bool
) -> float:
    """With `claimed` in the place of one of the trial's forecasts."""
    part = local(Progress)
    tasks.option = tasks.tried
    if claimed.form != FIELD or not idle_fields(tasks, rules):
        feature_progress(part, tasks, board, game, rules, claimed, foresight)
        add_progress(tasks.option, part, 1.0)
        add_progress(tasks.option, tasks.of_feature[index], -1.0)
    if claimed.form == FIELD:
        set_borders(tasks.option, tasks, board, rules, board.stance.me & 1, tasks.farmed | claimed.areas)
    return progress_value(tasks.option, tasks, board.stance, rules) - tasks.value


@kernel
def task_gain_with_post(
    tasks: OpenTasks, board: Board, rules: Rules, post: Post, sign: float, foresight: bool
) -> float:
    """With a post added or taken away."""
    if not tasks.heeded:
        return 0.0
    part = local(Progress)
    post_progress(part, tasks, board, rules, post, foresight)
    tasks.option = tasks.tried
    add_progress(tasks.option, part, sign)
    return progress_value(tasks.option, tasks, board.stance, rules) - tasks.value
