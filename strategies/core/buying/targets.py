"""Where on the map the most is at stake, and what the unseen tiles would bring there. Buying starts from these."""

from typing import Annotated

from sim.core.board import cell_at, matches
from sim.core.jit import F64, I16, I64, Flag, Record, Row, bits, kernel, mix, popcount
from sim.core.layout import AREA, NONE, OCCUPIED, Kind, Rules
from sim.core.placing import segments_for
from sim.core.state import MAX_CELLS, Game
from sim.limits import MAX_TILES
from strategies.core.choosing.placements import Chooser, take_tile, try_cell
from strategies.core.choosing.ranking import Ranking, propose, start_ranking
from strategies.core.value.position import ValuedPosition
from strategies.core.value.standings import Stance
from strategies.core.value.tasks import ROLE_TASKS, OpenTasks, Progress, hope_in, progress_value

HALF_HOPE = 0.5  # the odds at which half of a task's open prize hangs on one feature
ROLE_CELLS = 2  # tried for a tile that offers a role which a task needs


class Heat(Record):
    """How much is at stake in a hole."""

    amount: F64
    task: I64  # that it is mainly for


class Targets(Record):
    hottest: Ranking  # slots of the frontier by their heat
    wanted_for: I64  # the task that the hottest matters to most
    has_twins: Flag
    twin: Annotated[Row[I16], MAX_TILES]  # per kind: the first with the same segments and roles
    copies: Annotated[Row[I16], MAX_TILES]  # unseen, per such first kind
    gains: Annotated[Row[F64], MAX_TILES]  # beyond a usual move's
    heat: Annotated[Row[Heat], MAX_CELLS]


@kernel
def _task_heat(tasks: OpenTasks, part: Progress, areas: int) -> tuple[float, int]:
    """The open prizes that hang on a feature or role, and the team's task with the most."""
    heat, most, task = part.threat + abs(part.income), 0.0, NONE
    for place in bits(tasks.others & part.places if tasks.heeded else 0):
        held = tasks.open[place]
        heat += (
            abs(held.prize)
            * held.chance
            * (1.0 - held.chance)
            * min(1.0, hope_in(part, place) + (held.prize * part.sure[place] < 0))
        )
    for place in range(tasks.count if tasks.heeded else 0):
        held, hope = tasks.open[place], hope_in(part, place)
        if tasks.bordering >> place & 1 and areas & tasks.farmed:
            hope = HALF_HOPE / max(1.0, held.goal - tasks.progress.sure[place])
        own = held.prize * (1.0 - held.chance) * hope / (hope + HALF_HOPE)
        heat += own
        if own > most:
            most, task = own, held.task
    return heat * tasks.heeded, task


@kernel
def _warm(known: Heat, heat: float, task: int) -> None:
    known.task = task if heat > known.amount else known.task
    known.amount += heat


@kernel
def _warm_blocks(targets: Targets, position: ValuedPosition, game: Game) -> None:
    for index in range(position.posts.count):
        post = position.posts.all[index]
        heat, task = _task_heat(position.tasks, position.tasks.of_post[index], 0)
        heat = heat + position.board.stance.prices.back[post.seat] + abs(post.points - post.end_pay)
        for y in range(post.y - 1, post.y + 2):
            for x in range(post.x - 1, post.x + 2):
                if cell_at(game, x, y) >= 0:
                    _warm(targets.heat[cell_at(game, x, y)], heat / max(1, 9 - post.inner), task)


@kernel
def find_targets(targets: Targets, position: ValuedPosition, game: Game) -> None:
    board, frontier, tasks, links = position.board, position.board.frontier, position.tasks, position.links.all
    for index in range(frontier.slot_count):
        hole, known = frontier.holes[frontier.slots[index]], targets.heat[frontier.slots[index]]
        known.amount, known.task = 0.0, NONE
        for port in bits(hole.counted):
            root = hole.around.roots[port]
            forecast = board.features.forecasts[root]
            heat, task = _task_heat(tasks, tasks.of_feature[root], forecast.areas * (forecast.form == AREA))
            heat += abs(board.stance.stake[forecast.seats] * forecast.swing) + abs(forecast.ties)
            _warm(known, heat / forecast.holes, task)
        for link in bits(hole.links):
            _warm(known, abs(links[link].value / links[link].chance), NONE)
    _warm_blocks(targets, position, game)
    start_ranking(targets.hottest, int(board.stance.weights.shift.cells), 0.0)
    for index in range(frontier.slot_count):
        propose(targets.hottest, frontier.slots[index], targets.heat[frontier.slots[index]].amount)
    targets.wanted_for = targets.heat[targets.hottest.moves[0]].task if targets.hottest.count else NONE


@kernel
def _key_of(kind: Kind) -> int:
    key = mix(kind.roles + kind.in_river) ^ kind.shapes[0].pattern
    for segment in range(kind.segment_count):
        feature = kind.segments[segment]
        key = mix(mix(key ^ kind.shapes[0].ports[segment]) ^ feature.special) ^ (feature.extra << 20) + feature.scaled
    return key


@kernel
def _count_twins(targets: Targets, game: Game, rules: Rules) -> None:
    for kind in range(0 if targets.has_twins else rules.kind_count):
        first = 0
        while _key_of(rules.kinds[first]) != _key_of(rules.kinds[kind]):
            first += 1
        targets.twin[kind] = first
    targets.has_twins = True
    for kind in range(rules.kind_count):
        targets.copies[kind], targets.gains[kind] = 0, 0.0
        targets.copies[targets.twin[kind]] += game.unseen[kind]


@kernel
def rotations_for(kind: Kind, pattern: int) -> int:
    rotations = 0
    for rot in range(kind.rotations):
        rotations |= matches(pattern, kind.shapes[rot]) << rot
    return rotations


@kernel
def _try_anywhere(chooser: Chooser, game: Game, rules: Rules, kind: Kind) -> None:
    """In the first few cells that have more than one neighbour."""
    frontier, tried = chooser.position.board.frontier, 0
    for index in range(frontier.slot_count):
        cell = game.cells[frontier.slots[index]]
        rotations = rotations_for(kind, cell.pattern) if tried < ROLE_CELLS and popcount(cell.sides) > 1 else 0
        if rotations:
            try_cell(chooser, game, rules, frontier.slots[index], rotations & -rotations, True)
            tried += 1


@kernel
def usual_gain(tasks: OpenTasks, stance: Stance) -> float:
    """From the best move with a tile that is nothing special."""
    doubtful = 0.0
    for place in range(tasks.count * tasks.heeded):
        held = tasks.open[place]
        doubtful += held.prize * held.chance * (1.0 - held.chance)
    return stance.weights.buy.usual_move * stance.time + stance.weights.buy.usual_share * doubtful


@kernel
def _gain_from_occupying(tasks: OpenTasks, stance: Stance, rules: Rules, terrain: int) -> float:
    """Of one more feature of a terrain, towards the tasks that count those."""
    tasks.option = tasks.progress
    for place in bits(tasks.about[terrain]):
        task = rules.tasks[tasks.open[place].task]
        if task.measure == OCCUPIED:
            tasks.option.sure[place] += 1.0 if tasks.open[place].team == stance.me & 1 else -1.0 * task.lead
            tasks.option.places |= 1 << place
    return progress_value(tasks.option, tasks, stance, rules) - tasks.value if tasks.option.places else 0.0


@kernel
def _judge_new_features(targets: Targets, tasks: OpenTasks, stance: Stance, rules: Rules) -> None:
    """A tile can begin a feature almost anywhere."""
    for terrain in range(rules.terrain_count):
        gain = stance.weights.buy.occupying * _gain_from_occupying(tasks, stance, rules, terrain)
        for index in range(rules.kind_count if gain > 0 else 0):
            if (
                targets.copies[index]
                and not rules.kinds[index].in_river
                and segments_for(rules.kinds[index], 1 << terrain)
            ):
                targets.gains[index] = max(targets.gains[index], gain)


@kernel
def judge_unseen(targets: Targets, chooser: Chooser, game: Game, rules: Rules, least_heat: float) -> None:
    """What each unseen tile would gain in the hottest cells, or in a role that a task needs."""
    tasks, offer, hottest = chooser.position.tasks, chooser.picker.offer, targets.hottest
    stance = chooser.position.board.stance
    hot, wanted_roles, usual, cells = 0, 0, usual_gain(tasks, stance), int(stance.weights.buy.cells)
    _count_twins(targets, game, rules)
    for place in range(min(hottest.count, cells)):
        hot += hottest.values[place] > least_heat
    for place in bits(tasks.about[ROLE_TASKS] & ~tasks.others if tasks.heeded else 0):
        wanted_roles |= rules.tasks[tasks.open[place].task].roles
    for index in range(rules.kind_count):
        kind = rules.kinds[index]
        if targets.copies[index] == 0 or kind.in_river or not (hot or kind.roles & wanted_roles):
            continue
        take_tile(chooser, game, rules, index, NONE)
        offer.segments, offer.roles = offer.segments & ~kind.fields, offer.roles & wanted_roles
        start_ranking(chooser.ranking, 1, 0.0)
        for place in range(hot):
            rotations = rotations_for(kind, game.cells[hottest.moves[place]].pattern)
            if rotations:
                try_cell(chooser, game, rules, hottest.moves[place], rotations, True)
        if offer.roles:
            _try_anywhere(chooser, game, rules, kind)
        targets.gains[index] = max(0.0, chooser.ranking.values[0] - usual)
    if tasks.heeded and stance.prices.meeples:
        _judge_new_features(targets, tasks, stance, rules)


@kernel
def _chance_of_none(wanted: int, left: int, drawn: int) -> float:
    chance = 1.0
    for taken in range(drawn):
        chance *= max(0, left - wanted - taken) / (left - taken)
    return chance


@kernel
def best_of(targets: Targets, game: Game, rules: Rules, drawn: int) -> float:
    """The mean gain of the best of so many tiles from the deck, beyond a usual move's."""
    total, left, gains, copies = 0.0, game.now.left, targets.gains, targets.copies
    for kind in range(rules.kind_count):
        if gains[kind] > 0:
            better = 0
            for other in range(rules.kind_count):
                better += copies[other] * (gains[other] > gains[kind] or (gains[other] == gains[kind] and other < kind))
            chance = _chance_of_none(better, left, drawn) - _chance_of_none(better + copies[kind], left, drawn)
            total += gains[kind] * chance
    return total
