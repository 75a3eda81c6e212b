"""The two yardsticks do exactly what they are said to do."""

from collections import Counter
from itertools import islice

import polars as pl
import pytest
from lineups import ACTIONS, BASE, EVERYTHING, MILLERS, for_actions, match_of, player, positions, rows_of, rules_of
from scipy.stats import chisquare

import carcasim
from carcasim import Game
from sim.game.notation import decode
from sim.game.view import position_in
from strategies import players, roster

FREE_FIGURES = {"figure.price": 0.0, "figure.scarcity": 0.0, "figure.last": 0.0}
NO_ACTIONS = for_actions("enabled", False)
UNLIKELY = 1e-4


@pytest.mark.parametrize("last_tile", ["U", "V", "B"], ids=["two-turns", "four-turns", "one-turn"])
def test_random_is_uniform_over_distinct_placements_and_then_over_spots(last_tile):
    game = Game(deck=["E", "W", "N", last_tile], seed=1)
    view = next(islice(positions(game), 3, None)).view()
    legal, strategy = view.legal_moves(), carcasim.strategy("random", seed=1)
    spots = Counter((move.x, move.y, move.rot) for move in legal)
    draws = 40 * len(legal)
    chosen = Counter(strategy.choose(view) for _ in range(draws))
    assert chosen.keys() == set(legal)
    expected = [draws / len(spots) / spots[move.x, move.y, move.rot] for move in legal]
    assert chisquare([chosen[move] for move in legal], expected).pvalue > UNLIKELY


def test_random_tries_one_of_the_actions_on_one_turn_in_four():
    always_possible = ("swap-tile", "draw-three")
    settings = for_actions("price", 0) | for_actions("enabled", False, set(ACTIONS) - set(always_possible))
    rows = rows_of(match_of(rules_of(BASE, True, settings), "random", play_on=True), 300)
    bought, turns = Counter(action for own in rows["buy_action"] for action in own), rows.filter(seat=0)["turns"].sum()
    assert bought.keys() == set(always_possible)
    assert bought.total() / turns == pytest.approx(0.25, abs=0.015)
    assert bought["swap-tile"] / bought.total() == pytest.approx(0.5, abs=0.03)


def lead(projected, ours, theirs):
    return sum(projected[seat] for seat in ours) - len(ours) * sum(projected[seat] for seat in theirs) / len(theirs)


def carefree_move(view, **changes):
    """Greedy's move when tying up a figure costs nothing."""
    position = position_in(view)
    greedy = roster.reweigh(player("greedy", position.book.rules, **changes), FREE_FIGURES)
    return decode(position, players.best_moves(position, greedy, 1)[0][0])


@pytest.mark.parametrize(("sets", "seats"), [(BASE, 2), (BASE, 4), (MILLERS, 2), (EVERYTHING, 3)])
@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
def test_greedy_gains_as_much_on_its_best_opponent_as_any_legal_move(sets, seats, seed):
    views = [game.view() for game in positions(Game(sets, seats, seed), every=3)]
    for view in (view for view in views if view.decision == "place"):
        rivals = {seat: score for seat, score in enumerate(view.projected) if seat != view.seat}
        best = [seat for seat, score in rivals.items() if score == max(rivals.values())]
        leads = {move: lead(view.preview(move).projected, [view.seat], best) for move in view.legal_moves()}
        assert leads[carefree_move(view)] == pytest.approx(max(leads.values())), view
    assert len(views) > 20


def test_greedy_counts_its_team_mates_points_as_its_own():
    no_bonus = {"task.farm-3.bonus": 0, "task.farm-5.bonus": 0, "team.points_to_win": 7}
    sacrifices = 0
    for game in positions(Game(seed=1, team=True, rules=NO_ACTIONS | no_bonus)):
        view = game.view()
        ours, theirs = [view.seat, (view.seat + 2) % 4], [(view.seat + 1) % 4, (view.seat + 3) % 4]
        after = {move: view.preview(move).projected for move in view.legal_moves()}
        chosen = after[carefree_move(view, ignores_tasks=True)]
        assert lead(chosen, ours, theirs) == max(lead(scores, ours, theirs) for scores in after.values())
        selfish = [scores[view.seat] - sum(scores[seat] for seat in theirs) for scores in (chosen, *after.values())]
        sacrifices += selfish[0] < max(selfish)
    assert sacrifices > 0


def test_greedy_takes_a_task_that_is_there():
    greedy, chances = carcasim.strategy("greedy", seed=1), 0
    for seed in range(4):
        for game in positions(Game(seed=seed, team=True, rules=NO_ACTIONS), mover="random"):
            view, team = game.view(), game.seat % 2
            taking = [move for move in view.legal_moves() if view.preview(move).done[team] != view.done[team]]
            assert not taking or greedy.choose(view) in taking, (seed, view, view.tasks)
            chances += bool(taking)
    assert chances >= 5


@pytest.mark.parametrize("name", ["greedy", "expert"])
def test_every_role_is_used(name):
    rules = rules_of(EVERYTHING)
    uses = rows_of(match_of(rules, name, details=("roles",)), 150).select(pl.col("^uses_.*$").sum()).row(0, named=True)
    assert [role for role in rules.role_ids if not uses[f"uses_{role}"]] == []
