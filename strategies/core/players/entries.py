"""The built-in players, as the loop calls them. Each is compiled by itself, and only when it is needed."""

from sim.core.buying import buyable
from sim.core.jit import call_by_address, entry, inline
from sim.core.layout import DRAWING, KEEPING, NONE, PLACING, Rules
from sim.core.moves import NO_MOVE
from sim.core.state import Game
from strategies.core.buying.decide import rank_with_purchases
from strategies.core.buying.looking_on import PURCHASES, add_offers, add_purchases, rank_drawn_tiles, rank_held_tiles
from strategies.core.choosing.decisions import rank_moves
from strategies.core.choosing.from_scratch import rank_from_scratch
from strategies.core.choosing.placements import begin_choice
from strategies.core.choosing.playing_out import begin_with_rules, explain
from strategies.core.choosing.ranking import EACH_SORT, Ranking
from strategies.core.choosing.with_rules import rank_answers, rank_with_rules
from strategies.core.mind import Mind
from strategies.core.players.at_random import choose_at_random
from strategies.core.players.search import search_move
from strategies.core.players.workspace import Workspace
from strategies.core.value.position import position_value
from strategies.core.value.prizes import race_value


@inline
def _begin(game: Game, rules: Rules, mind: Mind, space: Workspace, foresight: bool) -> None:
    begin_choice(space.chooser, game, rules, mind, foresight)
    if space.appraising:
        position, tasks = space.chooser.position, space.chooser.position.tasks
        race = race_value(tasks, position.board.stance, game, rules) if tasks.heeded else 0.0
        space.value = position_value(position, game, rules) + race


@inline
def _best(ranking: Ranking, mind: Mind, space: Workspace) -> int:
    space.choice, mind.stream = ranking, ranking.stream
    space.value += ranking.values[0]
    return ranking.moves[0]


@inline
def _one_ply(game: Game, rules: Rules, mind: Mind, space: Workspace, foresight: bool) -> int:
    _begin(game, rules, mind, space, foresight)
    rank_moves(space.chooser, game, rules, 1 + space.wanted, foresight)
    return _best(space.chooser.ranking, mind, space)


@entry
def random(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    return choose_at_random(game, rules, mind, space)


@entry
def greedy(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    return _one_ply(game, rules, mind, space, False)


@entry
def expert(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    return _one_ply(game, rules, mind, space, True)


@entry
def buyer(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    """Expert in a team game, or wherever actions are on sale."""
    _begin(game, rules, mind, space, True)
    rank_with_purchases(space.buyer, space.chooser, game, rules, mind, 1 + space.wanted)
    return _best(space.buyer.choice, mind, space)


@entry
def search(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    return search_move(game, rules, mind, space)


@entry
def from_scratch(game: Game, rules: Rules, mind: Mind, space: Workspace, foresight: bool) -> int:
    """The slow twin of `expert`, or without foresight of `greedy`, with a tile in hand."""
    _begin(game, rules, mind, space, foresight)
    if rules.has_mechanisms:
        begin_with_rules(space.scratch.under_rules.judge, space.chooser.position, game, rules, mind, foresight)
    rank_from_scratch(space.scratch, space.chooser, game, rules, 1 + space.wanted, foresight)
    return _best(space.chooser.ranking, mind, space)


@entry
def with_rules(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    """`expert` or `greedy` under mechanisms. The buyer, who knows nothing of them, is the filter of purchases."""
    chooser, rule_chooser, size, foresight = space.chooser, space.scratch.under_rules, 1 + space.wanted, mind.foresight
    may_buy, first = foresight and rules.on_sale != 0 and buyable(game, rules, rules.on_sale) != 0, NO_MOVE
    if may_buy and not space.explained:
        space.wanted = size - 1 if size == EACH_SORT else min(size + PURCHASES, EACH_SORT - 1) - 1
        first, space.wanted = call_by_address(mind.plain, game, rules, mind, space), size - 1
    _begin(game, rules, mind, space, foresight)
    begin_with_rules(rule_chooser.judge, chooser.position, game, rules, mind, foresight)
    space.value += rule_chooser.judge.learned
    if space.explained:
        explain(rule_chooser.judge, chooser.position, game, rules, space.explained - 1, foresight)
        return NO_MOVE
    if game.now.phase == PLACING:
        rank_with_rules(rule_chooser, chooser, game, rules, size, foresight)
        if rules.offers & ~game.limits[game.now.seat].barred_rules and game.now.joins == NONE:  # else a figure is due
            add_offers(rule_chooser, space.buyer, chooser, game, rules, foresight)
    elif game.now.phase == DRAWING:
        rank_held_tiles(rule_chooser, space.buyer, chooser, game, rules, size, foresight)
    elif game.now.phase == KEEPING:
        rank_drawn_tiles(rule_chooser, space.buyer, chooser, game, rules, size, foresight)
    else:
        rank_answers(rule_chooser, chooser, game, rules, size, foresight)
    if may_buy:
        add_purchases(rule_chooser, space.buyer, chooser, game, rules, space.choice)
        mind.bought_for = mind.bought_for if rule_chooser.best.moves[0] == first else NONE
    return _best(rule_chooser.best, mind, space)
