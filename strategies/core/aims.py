"""The tasks' part in a position's value: each open task's prize by its chance, less the other team's likely ones."""

from sim.core.jit import bits, clear, inline, kernel
from sim.core.layout import BORDERED, CLOSED, FIELD, NONE, OCCUPIED, RINGS, SHAPED, Rules, Task
from sim.core.scoring import TEAM_SEATS, team_strength
from sim.core.state import Game, Hand
from sim.core.tasks import serves, standing_measure
from sim.limits import MAX_HAND, MAX_TERRAINS
from strategies.core.outlook import ON_TRIAL, OURS, Aim, Outlook, Progress, Prospect, Site
from strategies.core.progress import border_step, feature_step, fresh_odds, site_step
from strategies.core.prospects import after

FEARED_TASKS = 63  # any further ones are not guarded against
FURTHEST_GAP = 12
ROLE_TASKS = MAX_TERRAINS


@inline
def _add(total: Progress, part: Progress, sign: float) -> None:
    for place in range(MAX_HAND):
        total.sure[place] += sign * part.sure[place]
        total.hope[place] += sign * part.hope[place]
    total.threat += sign * part.threat


@inline
def _team(out: Outlook) -> int:
    return out.stance.me & 1


@kernel
def _threat(out: Outlook, task: Task, index: int, sure: float, hope: float) -> float:
    one_step = task.scored or task.measure == RINGS
    return out.aims.threats[index] * (sure + out.weights.task.threat_hope * (hope / (1.0 + hope) if one_step else hope))


@kernel
def _feature_progress(
    part: Progress, out: Outlook, game: Game, rules: Rules, prospect: Prospect, foresight: bool
) -> None:
    """A feature serves one task only, so what goes to a dearer one is lost to the next."""
    aims, team, terrain, spare = out.aims, _team(out), prospect.feature.terrain, 1.0
    clear(part)
    for place in bits(aims.about[terrain]):
        task = rules.tasks[aims.open[place].task]
        sure, hope = feature_step(out, game, rules, task, prospect, team, foresight)
        if task.scored or task.measure == RINGS:
            sure, hope = sure * spare, hope * spare / (1.0 + hope * (1.0 - spare))
            spare *= (1.0 - sure) / (1.0 + hope)
        part.sure[place], part.hope[place] = sure, hope
    theirs, finished = prospect.seats & TEAM_SEATS << (1 - team) != 0, prospect.feature.open == 0
    for index in bits(aims.feared[terrain] if prospect.seats or finished else 0):
        task = rules.tasks[index]
        if (finished or task.measure not in (SHAPED, RINGS, CLOSED)) and (theirs or not task.scored):
            sure, hope = feature_step(out, game, rules, task, prospect, 1 - team, foresight)
            part.threat += _threat(out, task, index, sure, hope)


@kernel
def _site_progress(part: Progress, out: Outlook, rules: Rules, site: Site, foresight: bool) -> None:
    aims = out.aims
    clear(part)
    for place in bits(aims.about[ROLE_TASKS]):
        task = rules.tasks[aims.open[place].task]
        part.sure[place], part.hope[place] = site_step(out, rules, task, site, _team(out), foresight)
    for index in bits(aims.feared[ROLE_TASKS]):
        sure, hope = site_step(out, rules, rules.tasks[index], site, 1 - _team(out), foresight)
        part.threat += _threat(out, rules.tasks[index], index, sure, hope)


@kernel
def _set_borders(progress: Progress, out: Outlook, rules: Rules, areas: int) -> None:
    """Two fields may share a city, so this progress is no sum."""
    for place in bits(out.aims.bordering):
        task = rules.tasks[out.aims.open[place].task]
        progress.sure[place], progress.hope[place] = border_step(out, rules, task, areas)


@kernel
def _count_borders(progress: Progress, out: Outlook, rules: Rules, made: int) -> None:
    aims, team, ours, theirs = out.aims, _team(out), 0, 0
    for index in range(out.farm_count):
        farm = after(out, out.farms[index])
        ours |= farm.areas * (team_strength(farm.feature.strength, team) > 0)
        theirs |= farm.areas * (team_strength(farm.feature.strength, 1 - team) > 0)
    for offset in bits(made):
        field = out.prospects[ON_TRIAL + offset]
        ours |= field.areas * (field.form == FIELD and team_strength(field.feature.strength, team) > 0)
    aims.farmed, progress.border_threat = ours, 0.0
    _set_borders(progress, out, rules, ours)
    for index in bits(aims.feared_borders if theirs else 0):
        progress.border_threat += aims.threats[index] * border_step(out, rules, rules.tasks[index], theirs)[0]


@kernel
def aim_chance(out: Outlook, aim: Aim, sure: float, hope: float) -> float:
    gap = int(aim.goal - sure + 0.5)
    if aim.goal - sure < 0.5:
        return out.weights.task.patience if aim.early else 1.0
    odds, chance = aim.odds + max(0.0, hope) / gap, out.weights.task.patience
    for _ in range(min(gap, FURTHEST_GAP)):
        chance *= odds / (1.0 + odds)
    return chance


@kernel
def progress_value(out: Outlook, rules: Rules, progress: Progress) -> float:
    aims, value, points = out.aims, -progress.threat - progress.border_threat, 0
    for place in range(aims.count):
        aim = aims.open[place]
        chance = aim_chance(out, aim, progress.sure[place], progress.hope[place])
        value += aim.prize * chance
        points += rules.tasks[aim.task].points * (chance == 1.0)
    return value + out.weights.task.prize * (0 < aims.need <= points)


@kernel
def begin_progress(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    """Work out `aims.tried` from the trial's features."""
    aims, trial = out.aims, out.trial
    aims.tried = aims.progress
    for index in range(trial.replaced_count):
        _add(aims.tried, aims.of_prospect[trial.replaced[index]], -1.0)
    for offset in bits(trial.made):
        part = aims.of_prospect[ON_TRIAL + offset]
        _feature_progress(part, out, game, rules, out.prospects[ON_TRIAL + offset], foresight)
        _add(aims.tried, part, 1.0)
    _count_borders(aims.tried, out, rules, trial.made)


@kernel
def add_site_progress(out: Outlook, rules: Rules, site: Site, index: int, foresight: bool) -> None:
    aims = out.aims
    _site_progress(aims.part, out, rules, site, foresight)
    _add(aims.tried, aims.part, 1.0)
    _add(aims.tried, aims.of_site[index], -1.0)


@kernel
def task_gain(out: Outlook, rules: Rules) -> float:
    """From the trial as it stands."""
    return progress_value(out, rules, out.aims.tried) - out.aims.value


@kernel
def task_gain_with_figure(out: Outlook, game: Game, rules: Rules, index: int, foresight: bool) -> float:
    """From the trial, with `trial.claimed` in the place of one of its records."""
    aims, claimed = out.aims, out.trial.claimed
    _feature_progress(aims.option, out, game, rules, claimed, foresight)
    _add(aims.option, aims.tried, 1.0)
    _add(aims.option, aims.of_prospect[index], -1.0)
    aims.option.border_threat = aims.tried.border_threat
    if claimed.form == FIELD:
        _set_borders(aims.option, out, rules, aims.farmed | claimed.areas)
    return progress_value(out, rules, aims.option) - aims.value


@kernel
def task_gain_with_site(out: Outlook, rules: Rules, site: Site, sign: float, foresight: bool) -> float:
    """From the trial, with a site added or taken away."""
    aims = out.aims
    _site_progress(aims.part, out, rules, site, foresight)
    aims.option = aims.tried
    _add(aims.option, aims.part, sign)
    return progress_value(out, rules, aims.option) - aims.value


@kernel
def _served_in_this_turn(game: Game, rules: Rules, task: Task, team: int) -> bool:
    """By what a purchase has finished: that is gone from the table, but counts when the turn ends."""
    served = False
    for index in range(game.count.scorings if game.now.has_bought and game.now.has_drawn else 0):
        scoring = game.scorings[index]
        served |= scoring.finished and scoring.seats & TEAM_SEATS << team != 0 and serves(game, rules, task, scoring)
    return served


@kernel
def measure_aims(out: Outlook, game: Game, rules: Rules, foresight: bool) -> None:
    """The progress on the table towards the tasks in `aims.open`, and their chances."""
    aims, team = out.aims, _team(out)
    clear(aims.about)
    clear(aims.progress)
    aims.bordering = 0
    for place in range(aims.count):
        task = rules.tasks[aims.open[place].task]
        aims.about[ROLE_TASKS if task.terrain == NONE else task.terrain] |= (task.measure != BORDERED) << place
        aims.bordering |= (task.measure == BORDERED) << place
    for index in range(out.root_count + out.farm_count):
        root = out.roots[index] if index < out.root_count else out.farms[index - out.root_count]
        _feature_progress(aims.of_prospect[root], out, game, rules, out.prospects[root], foresight)
        if out.prospects[root].feature.open == 0:
            clear(aims.of_prospect[root])
        _add(aims.progress, aims.of_prospect[root], 1.0)
    for index in range(out.site_count):
        _site_progress(aims.of_site[index], out, rules, out.sites[index], foresight)
        _add(aims.progress, aims.of_site[index], 1.0)
    _count_borders(aims.progress, out, rules, 0)
    for place in range(aims.count):
        aim, sure = aims.open[place], aims.progress.sure[place]
        task = rules.tasks[aim.task]
        aim.early, aim.odds = game.count.tiles + 1 < task.min_tiles, fresh_odds(out, rules, task) if foresight else 0.0
        if task.scored:
            aim.goal = 1.0 - _served_in_this_turn(game, rules, task, team)
        else:
            aim.goal = task.threshold + aim.early + sure - standing_measure(game, rules, task, team)
        aim.chance = aim_chance(out, aim, sure, aims.progress.hope[place])


@kernel
def value_aims(out: Outlook, game: Game, rules: Rules) -> None:
    aims = out.aims
    for index in bits(aims.feared_scored if game.now.has_bought else 0):
        aims.progress.threat += aims.threats[index] * _served_in_this_turn(
            game, rules, rules.tasks[index], 1 - _team(out)
        )
    aims.value = progress_value(out, rules, aims.progress)
    out.total += aims.value


@kernel
def _worth_of(out: Outlook, rules: Rules, points: int, need: int) -> float:
    """Of some more task points, as a share of a win. Once the game is decided, every point counts alike."""
    if need <= 0:
        return points / rules.points_to_win
    return 1.0 if points >= need else out.weights.task.step * points / need


@kernel
def _chance_of_subset(out: Outlook, rules: Rules, subset: int, among: int) -> tuple[float, int]:
    """That of some open tasks just these are fulfilled, and their task points."""
    chance, points = 1.0, 0
    for place in bits(among):
        aim, done = out.aims.open[place], subset >> place & 1
        chance *= aim.chance if done else 1.0 - aim.chance
        points += done * rules.tasks[aim.task].points
    return chance, points


@kernel
def _set_prizes(out: Outlook, game: Game, rules: Rules) -> None:
    """A task's prize is what it adds to the chance of enough task points, given the chances of the others."""
    aims = out.aims
    for place in range(aims.count):
        task, gain = rules.tasks[aims.open[place].task], 0.0
        for subset in range(1 << aims.count):
            if subset >> place & 1 == 0:
                chance, points = _chance_of_subset(out, rules, subset, ((1 << aims.count) - 1) ^ 1 << place)
                with_it = _worth_of(out, rules, points + task.points, aims.need)
                gain += chance * (with_it - _worth_of(out, rules, points, aims.need))
        aims.open[place].prize = out.weights.task.prize * gain + task.bonus * (game.players >> 1)


@kernel
def _is_shown(game: Game, team: int, task: int) -> bool:
    shown = False
    for index in range(game.teams[team].done_count):
        shown |= game.teams[team].done[index] == task
    return shown


@kernel
def _chance_held(game: Game, rules: Rules, team: int, index: int) -> float:
    """That the other team has a task open, going by the tasks that it has shown."""
    places = tasks = 0
    for place in range(rules.hand_size):
        places += rules.hand[place] == rules.tasks[index].points
    for other in range(rules.task_count):
        tasks += rules.tasks[other].points == rules.tasks[index].points
    for other in range(game.teams[team].done_count):
        shown = rules.tasks[game.teams[team].done[other]].points == rules.tasks[index].points
        places, tasks = places - shown, tasks - shown
    return 0.0 if _is_shown(game, team, index) or places <= 0 else places / tasks


@kernel
def _guess_their_tasks(out: Outlook, game: Game, rules: Rules) -> None:
    aims, weights, team = out.aims, out.weights.task, 1 - _team(out)
    need = rules.points_to_win - game.teams[team].task_points
    for index in range(min(rules.task_count, FEARED_TASKS)):
        task = rules.tasks[index]
        held = _chance_held(game, rules, team, index)
        if held == 0:
            continue
        worth = 1.0 if 0 < need <= task.points else task.points / (rules.points_to_win + max(need, 0))
        aims.threats[index] = weights.threat * weights.prize * held * worth
        if not task.scored and task.measure != RINGS:
            gap = task.threshold - standing_measure(game, rules, task, team)
            weight = weights.threat_count if task.measure == OCCUPIED else weights.threat_gather * (gap > 0)
            aims.threats[index] *= weight / max(1, gap) ** 2
        if task.measure == BORDERED:
            aims.feared_borders |= 1 << index
        else:
            aims.feared[ROLE_TASKS if task.terrain == NONE else task.terrain] |= 1 << index
        aims.feared_scored |= task.scored << index


@kernel
def take_aim(out: Outlook, game: Game, rules: Rules, hand: Hand, foresight: bool) -> None:
    """After a survey: set the tasks' prizes, and add their value to the position's."""
    aims, draws = out.aims, out.stance.draws[OURS]
    aims.count = aims.feared_borders = aims.feared_scored = 0
    aims.need = rules.points_to_win - game.teams[_team(out)].task_points if game.now.winner == NONE else 0
    aims.hurry = out.stance.left * (1.0 / (draws + 0.01) + 1.0 / out.weights.task.horizon)
    clear(aims.feared)
    for place in range(hand.size):
        aims.open[aims.count].task = hand.tasks[place]
        aims.count += not hand.done[place]
    if foresight and out.weights.task.threat > 0:
        _guess_their_tasks(out, game, rules)
    measure_aims(out, game, rules, foresight)
    _set_prizes(out, game, rules)
    value_aims(out, game, rules)


@kernel
def race_value(out: Outlook, game: Game, rules: Rules) -> float:
    """What makes `aims.value` comparable between positions in which other tasks are fulfilled."""
    aims, team, target, value = out.aims, _team(out), rules.points_to_win, 0.0
    for subset in range(1 << aims.count):
        chance, points = _chance_of_subset(out, rules, subset, (1 << aims.count) - 1)
        value += chance * _worth_of(out, rules, game.teams[team].task_points + points, target)
    value = out.weights.task.prize * (value - _worth_of(out, rules, game.teams[1 - team].task_points, target))
    for place in range(aims.count):
        value -= aims.open[place].prize * aims.open[place].chance
    return value
