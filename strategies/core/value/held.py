"""The amounts and the setting of a thing that figures hold: a road, city or field, or a role."""

from sim.core.board import cell_at, distance, tile_at
from sim.core.jit import bits, inline, kernel, local
from sim.core.layout import FIELD, NONE, ROADS_FINISHED, SURROUNDED, Rules
from sim.core.places import marks_of_feature, seats_on, set_place_of_figure
from sim.core.regions import turned
from sim.core.roles import end_count, role_index
from sim.core.rule_layout import ALL_BUT_MOVER, COMPLETED, EACH_MARKING, EXTENDED, FEATURE, MOVER, NEXT, SCORED, Rule
from sim.core.rule_state import Place
from sim.core.scoring import holders, is_modified
from sim.core.state import Game, Standing
from sim.core.subjects import announce_buildings, announce_feature, announce_post
from sim.core.worth import cities_fed, modified_worth, modifiers_on, units_of, usual_rate, worth_of
from strategies.core.learned import (
    END,
    EXTENDING,
    FINISH,
    FINISHING,
    HOMECOMING,
    IN_FEATURE,
    LATER,
    STAGE,
    Amounts,
    Setting,
    add,
    settle,
    shape,
)
from strategies.core.table.frontier import ON_TRIAL
from strategies.core.value.board import Board
from strategies.core.value.features import DEAD, Forecast, after
from strategies.core.value.figures import price_at_home
from strategies.core.value.posts import cell_effort
from strategies.core.value.prospects import Prospects, add_calls, add_count, watch_cell
from strategies.core.value.standings import OURS, THEIRS, Stance, chances


@inline
def forecast_of(board: Board, root: int, first: int) -> Forecast:
    """For a root of a table on which the tile on trial has really been laid. `first` is that tile's first segment."""
    return after(board.features, root if root < first else ON_TRIAL + root - first)


@inline
def follows_mover(rule: Rule) -> bool:
    return rule.who in (MOVER, ALL_BUT_MOVER, NEXT)


@inline
def _kinds_for(rule: Rule, can_finish: bool) -> int:
    if rule.when == EXTENDED:
        return 1 << EXTENDING
    if follows_mover(rule):
        return can_finish << FINISHING
    return can_finish << FINISH | (rule.when == SCORED) << END


@inline
def needed_markings(rules: Rules, rule: Rule) -> int:
    """Those of which a feature must have one for a rule to do anything; 0 if there are none such."""
    term = rules.terms[rule.counts.first]
    alone = rule.counts.end == rule.counts.first + 1 and term.what == EACH_MARKING and term.where == FEATURE
    return rule.at_markings or term.markings * alone


@kernel
def _add_modifiers(amounts: Amounts, stance: Stance, game: Game, rules: Rules, root: int, forecast: Forecast) -> None:
    """What the holders would be paid beyond the forecast's formula, and that again for each unit to come."""
    feature, units, is_field = game.features[root], units_of(game, rules, root), forecast.form == FIELD
    plain, room = cities_fed(game, rules, root) if is_field else units, 1.0 * forecast.holes
    amounts.is_sized = True
    if is_field:
        room = (forecast.points - worth_of(rules, feature, plain, False)) / max(
            1, usual_rate(rules, rules.field, False)
        )
    for seat in bits(forecast.seats):
        for kind in bits((not is_field) << FINISH | 1 << END):
            finished, stake = kind == FINISH, stance.stake[1 << seat]
            added, times = modifiers_on(game, rules, root, seat, finished)
            now = modified_worth(rules, feature, units, finished, added, times)
            then = modified_worth(rules, feature, units + 1, finished, added, times)
            now, then = (
                now - worth_of(rules, feature, plain, finished),
                then - worth_of(rules, feature, plain + 1, finished),
            )
            add(amounts, kind, stake * now)
            add(amounts, kind + IN_FEATURE, stake * (then - now) * room)


@kernel
def read_feature(
    prospects: Prospects, amounts: Amounts, stance: Stance, game: Game, rules: Rules, root: int, forecast: Forecast
) -> None:
    """A rule for whoever extends it is as good for all, and left out."""
    figures, special, mover, first, marks = 0, forecast.feature.special, game.now.seat, game.ledger.flow.calls, NONE
    beside = 0
    for index in range(game.count.figures if rules.special_figures | rules.modifying_figures | rules.rule_count else 0):
        is_there = game.root[game.figures[index].segment] == root
        figures, beside = figures | is_there << game.figures[index].kind, beside | game.figures[index].beside * is_there
    is_field, is_endless = forecast.form == FIELD, special & rules.endless_markings != 0
    if special & rules.modifying_markings | rules.field_markings * is_field or is_modified(game, rules, root):
        _add_modifiers(amounts, stance, game, rules, root, forecast)
    if rules.settling >> forecast.feature.terrain & 1:
        amounts.is_sized, stake = True, stance.stake[holders(game, rules, root)] - stance.stake[forecast.seats]
        for kind in bits((not is_field) << FINISH | 1 << END):
            add(amounts, kind, stake * worth_of(rules, forecast.feature, units_of(game, rules, root), kind == FINISH))
    if is_endless and not is_field:
        amounts.of[FINISH] = amounts.of[END]
        add(amounts, FINISH, -stance.open_stake[forecast.seats] * forecast.swing - forecast.ties)
    for index in bits(rules.on[EXTENDED] | rules.on[SCORED] | rules.on[COMPLETED]):
        rule, movers = rules.rules[index], 1 << mover
        kinds, needed = _kinds_for(rule, not (is_field or is_endless)), needed_markings(rules, rule)
        if kinds == 0 or (rule.at_figure and rule.at_figures.kinds & figures == 0):
            continue
        if rule.at_figures.beside & ~beside == rule.at_figures.beside != 0:
            continue
        if rule.has_subject and rule.of.terrains >> forecast.feature.terrain & 1 == 0 and rule.of.markings == 0:
            continue
        marks = marks_of_feature(game, rules, root, True) if needed and marks == NONE else marks
        if follows_mover(rule):
            movers = seats_on(game, rules, root) if rule.at_figure else forecast.seats * (rule.when != EXTENDED)
        for seat in bits(0 if needed and marks & needed == 0 else movers):
            game.now.seat = seat
            announce_feature(game, rules, index, root)
            add_calls(prospects, amounts, stance, game, rules, first, kinds)
    game.now.seat = mover


@kernel
def read_role(
    prospects: Prospects, amounts: Amounts, stance: Stance, game: Game, rules: Rules, post: Standing, is_paid: bool
) -> None:
    """The forecast has the counts of a plain role, paid or not, and nothing of one in the general words."""
    role, place, stake = rules.roles[role_index(rules, post)], local(Place), stance.stake[1 << post.seat]
    mover, first, was_called = game.now.seat, game.ledger.flow.calls, post.called
    set_place_of_figure(place, game, rules, post)
    if not (is_paid or role.has_terms):
        add_count(prospects, amounts, game, rules, role.end.terms, place, post.seat, 1 << END | 1 << FINISH, -stake)
    if is_paid and role.has_terms:
        add_count(prospects, amounts, game, rules, end_count(role, post.stage).terms, place, post.seat, 1 << END, stake)
        for stage in range(post.stage, role.stage_count):
            kinds = 1 << (STAGE if stage == post.stage else LATER)
            add_count(prospects, amounts, game, rules, role.stages[stage].terms, place, post.seat, kinds, stake)
        add(amounts, HOMECOMING, stake * price_at_home(stance, rules, post.seat, post.kind))
    post.called, game.now.seat = True, post.seat  # so that it is among the holders whom a scoring pays
    for index in bits(rules.on[SCORED] | rules.on[COMPLETED]):
        rule = rules.rules[index]
        if rule.of.markings | rule.of_roles:
            announce_buildings(game, rules, index, post.tile)
            announce_post(game, rules, index, post)
            add_calls(prospects, amounts, stance, game, rules, first, _kinds_for(rule, post.stage < role.stage_count))
    post.called, game.now.seat = was_called, mover


@inline
def _effort_at(prospects: Prospects, board: Board, game: Game, rules: Rules, x: int, y: int) -> float:
    """Of a cell that must be filled. One beyond the frontier takes two tiles."""
    slot = cell_at(game, x, y)
    watch_cell(prospects, game, x, y, True)
    return cell_effort(board, rules, game.cells[max(slot, 0)].pattern * (slot >= 0)) * (1 + (slot < 0))


@kernel
def settle_role(
    setting: Setting, prospects: Prospects, board: Board, game: Game, rules: Rules, post: Standing, first: int
) -> bool:
    """By the stage that it waits for. Says whether that needs no cell but those beside it."""
    index, tile, stance = role_index(rules, post), game.tiles[post.tile], board.stance
    role, effort, gaps, reach = rules.roles[index], 0.0, 0, 0
    settle(setting, stance.time, 0.0, 0.0)
    if post.stage >= role.stage_count or not prospects.foresight:
        return True
    stage = role.stages[post.stage]
    term, side = rules.terms[stage.terms.first], 3 if stage.when == SURROUNDED else 5
    for road in bits(rules.kinds[tile.kind].role_roads[index] if stage.when == ROADS_FINISHED else 0):
        forecast = forecast_of(board, game.root[tile.first + road], first)
        effort, gaps = effort + forecast.effort, gaps + forecast.holes
    for cell in range(term.cell_count if stage.waits_for_cells else side * side * (stage.when != ROADS_FINISHED)):
        dx, dy = cell % side - (side >> 1), cell // side - (side >> 1)
        if stage.waits_for_cells:
            dx, dy = turned(term.cells[cell].x, term.cells[cell].y, tile.rot)
        if tile_at(game, tile.x + dx, tile.y + dy) < 0:
            effort, gaps = effort + _effort_at(prospects, board, game, rules, tile.x + dx, tile.y + dy), gaps + 1
            reach = max(reach, distance(dx, dy))
    if effort < DEAD and gaps <= game.now.left:
        chance, soon = chances(stance, effort, OURS if stance.friends >> post.seat & 1 else THEIRS)
        settle(setting, stance.time, chance, soon)
    shape(setting, gaps == 1, gaps / (gaps + 1.0), 0.0, False)
    return reach <= 1 and stage.when != ROADS_FINISHED
