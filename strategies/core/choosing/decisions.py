"""Each kind of decision, one move ahead: where to lay the tile, stay or go home, and which tile to keep."""

from typing import Annotated

from sim.core.jit import F64, Record, Row, inline, kernel, local
from sim.core.laying import find_places
from sim.core.layout import KEEPING, NONE, PLACING, STAYING, Rules
from sim.core.moves import ANSWER, DECLINE, with_subject
from sim.core.roles import asked_post
from sim.core.state import Game
from sim.limits import MAX_DRAWN
from strategies.core.choosing.placements import Chooser, rank_placements
from strategies.core.choosing.ranking import EACH_SORT, Ranking, propose, start_ranking
from strategies.core.value.board import Board
from strategies.core.value.figures import figure_price
from strategies.core.value.likings import liking_for_staying
from strategies.core.value.posts import Post, read_post
from strategies.core.value.roles import value_post


class Gains(Record):
    of_tile: Annotated[Row[F64], MAX_DRAWN]


@kernel
def _rank_staying(ranking: Ranking, board: Board, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    figure, post, stance = game.posts[asked_post(game)], local(Post), board.stance
    meeple = rules.figures[figure.kind].meeple
    price = stance.prices.back[figure.seat] if meeple else figure_price(stance, rules, figure.kind)
    read_post(post, board, game, rules, figure, foresight)
    value_post(post, board, game, rules, price, foresight)
    start_ranking(ranking, size, stance.weights.habit.slip)
    propose(ranking, ANSWER, price)
    propose(ranking, DECLINE, post.value + liking_for_staying(stance, figure.claim))


@kernel
def _rank_keeping(chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    """A tile that fits nowhere is replaced by any other."""
    gains = local(Gains)
    for index in range(game.now.drawn_count):
        kind = game.now.drawn[index]
        fits = find_places(game, rules, kind)
        gains.of_tile[index] = rank_placements(chooser, game, rules, kind, NONE, 1, foresight) if fits else 0.0
    start_ranking(chooser.ranking, min(size, EACH_SORT - 1), 0.0)
    for index in range(game.now.drawn_count):
        propose(chooser.ranking, with_subject(ANSWER, index), gains.of_tile[index])


@inline
def rank_moves(chooser: Chooser, game: Game, rules: Rules, size: int, foresight: bool) -> None:
    """The decision at hand, purchases aside."""
    phase = game.now.phase
    if phase == PLACING:
        rank_placements(chooser, game, rules, game.now.tile, NONE, size, foresight)
    elif phase == STAYING:
        _rank_staying(chooser.ranking, chooser.position.board, game, rules, size, foresight)
    elif phase == KEEPING:
        _rank_keeping(chooser, game, rules, size, foresight)
    else:
        start_ranking(chooser.ranking, size, 0.0)
        propose(chooser.ranking, ANSWER, 0.0)
