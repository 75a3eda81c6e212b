"""Ratings, cycles, the Nash mixture and the sequential test, on made-up results."""

from itertools import combinations

import numpy as np
import pytest

from analysis.stats import by_group, ratio_of
from analysis.studies.tournament.ratings import Meeting, cycles, nash_mixture, ratings
from analysis.studies.tournament.sequential import decision, looks


def share_of(wins):
    deals = np.arange(len(wins))
    return ratio_of(by_group(deals, wins), by_group(deals, np.ones(len(wins))), len(wins))


def played(chances, games, seed=0):
    chance = np.random.default_rng(seed)
    return {pair: Meeting(share_of(chance.random(games) < share), games) for pair, share in chances.items()}


def elo_chances(strengths, pairs=None):
    pairs = pairs or combinations(range(len(strengths)), 2)
    return {(a, b): 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400)) for a, b in pairs}


@pytest.mark.parametrize("pairs", [None, [(0, 1), (0, 2), (0, 3)]], ids=["round robin", "gauntlet"])
def test_ratings_recover_planted_strengths(pairs):
    strengths = [200, 50, -30, -220]
    runs = [ratings(4, played(elo_chances(strengths, pairs), 600, seed)) for seed in range(60)]
    assert np.mean([[rating.value for rating in run] for run in runs], axis=0) == pytest.approx(strengths, abs=5)
    intervals = [(*rating.interval(), truth) for run in runs for rating, truth in zip(run, strengths, strict=True)]
    assert 0.9 <= np.mean([low <= truth <= high for low, high, truth in intervals]) <= 0.99


def test_ratings_stay_finite_when_one_entrant_wins_every_game():
    sweeper, second, third = ratings(3, played({(0, 1): 1, (0, 2): 1, (1, 2): 0.64}, 2000))
    low, high = sweeper.interval()
    assert 500 < low < sweeper.value - 100 < high < 3000
    assert (second.value, third.value) == pytest.approx((50, -50), abs=12)
    assert second.interval()[1] < 75


def test_rock_paper_scissors_is_a_cycle_and_is_mixed():
    meetings = played({(0, 1): 0.6, (1, 2): 0.7, (0, 2): 0.4, (0, 3): 0.9, (1, 3): 0.9, (2, 3): 0.9}, 20_000)
    assert cycles(4, meetings) == [(0, 1, 2)]
    for (weight, low, high), truth in zip(nash_mixture(4, meetings), (0.5, 0.25, 0.25, 0), strict=True):
        assert weight.value == pytest.approx(truth, abs=0.03)
        assert low <= weight.value <= high < low + 0.1


def test_a_circle_that_may_be_luck_is_no_cycle():
    assert not any(cycles(3, played(elo_chances([0, 0, 0]), 200, seed)) for seed in range(30))


def test_an_unbeaten_entrant_is_the_whole_mixture():
    assert [weight.value for weight, _, _ in nash_mixture(3, played(elo_chances([0, 200, 100]), 2000))] == [0, 1, 0]


def stopped(share, seed):
    wins = np.random.default_rng(seed).random(20_000) < share
    verdicts = ((decision(share_of(wins[:deals]), margin=0.05), deals) for deals in looks(len(wins)))
    return next((verdict, deals) for verdict, deals in verdicts if verdict != "undecided")


@pytest.mark.parametrize(("share", "verdict"), [(0.5, "level"), (0.55, "stronger"), (0.45, "weaker")])
def test_the_sequential_test_keeps_its_error_rates(share, verdict):
    assert np.mean([stopped(share, seed)[0] == verdict for seed in range(200)]) >= 0.93


def test_a_clear_winner_stops_the_match_early():
    assert stopped(1.0, 0) == ("stronger", 40)
    assert stopped(0.75, 0)[1] < 200
