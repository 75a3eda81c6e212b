"""Where on the map the most is at stake, and what the unseen tiles would bring there. Buying starts from these."""

from typing import Annotated

from sim.core.board import cell_at, matches
from sim.core.jit import F64, I16, I64, Record, Row, bits, kernel, mix, popcount
from sim.core.layout import AREA, NONE, Kind, Rules
from sim.core.state import Game
from sim.limits import MAX_TILES
from strategies.core.aims import ROLE_TASKS
from strategies.core.choosing import offer_figures, try_cell
from strategies.core.outlook import Outlook, Progress, Ranking
from strategies.core.ranking import propose, start_ranking

HOT_CELLS = 10
DRAW_CELLS = 2  # of them, for judging the unseen tiles
HALF_HOPE = 0.5  # the odds at which half of a task's open prize hangs on one feature
ROLE_CELLS = 2  # tried for a tile that offers a role which a task needs


class Needs(Record):
    """Where the most is at stake, and what each unseen tile would gain there."""

    hottest: Ranking  # slots of the frontier by their heat
    wanted_for: I64  # the task that the hottest matters to most
    has_looks: I64
    looks_like: Annotated[Row[I16], MAX_TILES]  # per kind: the first with the same segments and roles
    copies: Annotated[Row[I16], MAX_TILES]  # unseen, per such look
    gains: Annotated[Row[F64], MAX_TILES]  # beyond a usual move's


@kernel
def _task_heat(out: Outlook, part: Progress, areas: int) -> tuple[float, int]:
    """The open prizes that hang on a feature or role, and the task with the most."""
    aims, heat, most, task = out.aims, part.threat, 0.0, NONE
    for place in range(aims.count if out.has_aims else 0):
        aim, hope = aims.open[place], part.hope[place]
        if aims.bordering >> place & 1 and areas & aims.farmed:
            hope = HALF_HOPE / max(1.0, aim.goal - aims.progress.sure[place])
        own = aim.prize * (1.0 - aim.chance) * hope / (hope + HALF_HOPE)
        heat += own
        if own > most:
            most, task = own, aim.task
    return heat * out.has_aims, task


@kernel
def _warm(out: Outlook, slot: int, heat: float, task: int) -> None:
    known = out.heat[slot]
    known.aim = task if heat > known.amount else known.aim
    known.amount += heat


@kernel
def _warm_blocks(out: Outlook, game: Game) -> None:
    for index in range(out.site_count):
        site = out.sites[index]
        heat, task = _task_heat(out, out.aims.of_site[index], 0)
        heat = (heat + out.stance.back[site.seat] + abs(site.points - site.end_pay)) / max(1, 9 - site.inner)
        for y in range(site.y - 1, site.y + 2):
            for x in range(site.x - 1, site.x + 2):
                if cell_at(game, x, y) >= 0:
                    _warm(out, cell_at(game, x, y), heat, task)


@kernel
def find_needs(needs: Needs, out: Outlook, game: Game) -> None:
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            slot = 64 * word + bit
            hole = out.holes[slot]
            out.heat[slot].amount, out.heat[slot].aim = 0.0, NONE
            for port in bits(hole.counted):
                root = hole.around.roots[port]
                prospect = out.prospects[root]
                heat, task = _task_heat(out, out.aims.of_prospect[root], prospect.areas * (prospect.form == AREA))
                heat += abs(out.stance.stake[prospect.seats] * prospect.swing) + abs(prospect.ties)
                _warm(out, slot, heat / prospect.holes, task)
            for link in bits(hole.links):
                _warm(out, slot, abs(out.links[link].value / out.links[link].chance), NONE)
    _warm_blocks(out, game)
    start_ranking(needs.hottest, HOT_CELLS, 0.0)
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            propose(needs.hottest, 64 * word + bit, out.heat[64 * word + bit].amount)
    needs.wanted_for = out.heat[needs.hottest.moves[0]].aim if needs.hottest.count else NONE


@kernel
def _look_of(kind: Kind) -> int:
    look = mix(kind.roles + kind.in_river) ^ kind.shapes[0].pattern
    for segment in range(kind.segment_count):
        feature = kind.segments[segment]
        look = mix(mix(look ^ kind.shapes[0].ports[segment]) ^ feature.special) ^ (feature.extra << 20) + feature.scaled
    return look


@kernel
def _count_looks(needs: Needs, game: Game, rules: Rules) -> None:
    for kind in range(0 if needs.has_looks else rules.kind_count):
        first = 0
        while _look_of(rules.kinds[first]) != _look_of(rules.kinds[kind]):
            first += 1
        needs.looks_like[kind] = first
    needs.has_looks = True
    for kind in range(rules.kind_count):
        needs.copies[kind], needs.gains[kind] = 0, 0.0
        needs.copies[needs.looks_like[kind]] += game.unseen[kind]


@kernel
def rotations_for(kind: Kind, pattern: int) -> int:
    rotations = 0
    for rot in range(kind.rotations):
        rotations |= matches(pattern, kind.shapes[rot]) << rot
    return rotations


@kernel
def _try_anywhere(out: Outlook, game: Game, rules: Rules, kind: Kind) -> None:
    """In the first few cells that have more than one neighbour."""
    tried = 0
    for word in range(game.count.words):
        for bit in bits(game.frontier[word].live):
            cell = game.cells[64 * word + bit]
            rotations = rotations_for(kind, cell.pattern) if tried < ROLE_CELLS and popcount(cell.sides) > 1 else 0
            if rotations:
                try_cell(out, game, rules, 64 * word + bit, rotations & -rotations, True)
                tried += 1


@kernel
def usual_gain(out: Outlook) -> float:
    """From the best move with a tile that is nothing special."""
    doubtful = 0.0
    for place in range(out.aims.count * out.has_aims):
        aim = out.aims.open[place]
        doubtful += aim.prize * aim.chance * (1.0 - aim.chance)
    return out.weights.buy.usual_move * out.stance.time + out.weights.buy.usual_share * doubtful


@kernel
def judge_unseen(needs: Needs, out: Outlook, game: Game, rules: Rules, least_heat: float) -> None:
    """What each unseen tile would gain in the hottest cells, or in a role that a task needs."""
    _count_looks(needs, game, rules)
    hot, wanted_roles, usual = 0, 0, usual_gain(out)
    for place in range(min(needs.hottest.count, DRAW_CELLS)):
        hot += needs.hottest.values[place] > least_heat
    for place in bits(out.aims.about[ROLE_TASKS] if out.has_aims else 0):
        wanted_roles |= rules.tasks[out.aims.open[place].task].roles
    for index in range(rules.kind_count):
        kind = rules.kinds[index]
        if needs.copies[index] == 0 or kind.in_river or not (hot or kind.roles & wanted_roles):
            continue
        offer_figures(out, game, rules, index, NONE)
        out.offer.segments, out.offer.roles = 0, out.offer.roles & wanted_roles
        start_ranking(out.ranking, 1, 0.0)
        for place in range(hot):
            slot = needs.hottest.moves[place]
            if rotations_for(kind, game.cells[slot].pattern):
                try_cell(out, game, rules, slot, rotations_for(kind, game.cells[slot].pattern), True)
        if out.offer.roles:
            _try_anywhere(out, game, rules, kind)
        needs.gains[index] = max(0.0, out.ranking.values[0] - usual)


@kernel
def _chance_of_none(wanted: int, left: int, drawn: int) -> float:
    chance = 1.0
    for taken in range(drawn):
        chance *= max(0, left - wanted - taken) / (left - taken)
    return chance


@kernel
def best_of(needs: Needs, game: Game, rules: Rules, drawn: int) -> float:
    """The mean gain of the best of so many tiles from the deck, beyond a usual move's."""
    total, left = 0.0, game.now.left
    for kind in range(rules.kind_count):
        if needs.gains[kind] > 0:
            better = 0
            for other in range(rules.kind_count):
                ahead = needs.gains[other] > needs.gains[kind] or (
                    needs.gains[other] == needs.gains[kind] and other < kind
                )
                better += needs.copies[other] * ahead
            chance = _chance_of_none(better, left, drawn) - _chance_of_none(better + needs.copies[kind], left, drawn)
            total += needs.gains[kind] * chance
    return total
