"""The built-in players, as the loop calls them. Each is compiled by itself, and only when it is needed."""

from sim.core.jit import call_by_address, entry, inline
from sim.core.layout import Rules
from sim.core.listing import add_choices
from sim.core.state import ADDING, SENDING, Game
from strategies.core.buying.decide import rank_with_purchases
from strategies.core.choosing.decisions import rank_moves
from strategies.core.choosing.from_scratch import rank_from_scratch
from strategies.core.choosing.placements import begin_choice
from strategies.core.choosing.ranking import Ranking, propose, start_ranking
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
    """Expert in a team game."""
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
    rank_from_scratch(space.scratch, space.chooser, game, rules, 1 + space.wanted, foresight)
    return _best(space.chooser.ranking, mind, space)


@inline
def _with_rules(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    if game.now.phase not in (ADDING, SENDING):
        return call_by_address(mind.plain, game, rules, mind, space)
    space.found.count = 0
    add_choices(space.found, game, rules)
    space.chooser.ranking.stream = mind.stream
    start_ranking(space.chooser.ranking, 1, 0.0)
    propose(space.chooser.ranking, space.found.moves[0], 0.0)
    return _best(space.chooser.ranking, mind, space)


@entry
def with_rules(game: Game, rules: Rules, mind: Mind, space: Workspace) -> int:
    return _with_rules(game, rules, mind, space)
