"""From the win shares of pairs to ratings, cycles and the Nash mixture."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from analysis.stats import GROUPS, Floats, Reading
from analysis.studies.tournament.settings import Pair

ELO = 400 / math.log(10)  # per unit of log odds
PRIOR_GAMES = 1.0  # each pair is credited with one drawn game, which keeps the ratings finite
LOPSIDED = 0.02  # an entrant with a smaller or larger win share in all is no part of the scale's zero
RESAMPLES = 200


@dataclass(frozen=True)
class Meeting:
    share: Reading  # of the games, won by the first of the pair
    games: int


def ratings(entrants: int, meetings: Mapping[Pair, Meeting]) -> list[Reading]:
    """Bradley-Terry strengths on the Elo scale. Errors follow from those of the shares, so they are over deals."""
    if not all(meeting.share.known for meeting in meetings.values()):
        return [Reading()] * entrants
    design = np.array([np.eye(entrants)[first] - np.eye(entrants)[second] for first, second in meetings])
    shares = [meeting.share for meeting in meetings.values()]
    games = np.array([meeting.games for meeting in meetings.values()], dtype=float)
    values = np.array([share.value for share in shares])
    centred = ELO * (np.eye(entrants) - _anchor(design, values))
    strengths = _fit(design, values, games)
    slopes = centred @ np.linalg.pinv(_information(design, strengths, games)) @ (design.T * games)
    errors = slopes @ np.array([share.errors for share in shares])
    # A clean sweep has no spread to go by. The fit at the far end of its one-sided interval says how little is known.
    steps = np.array([share.unseen for share in shares])
    cautious = np.clip(values, np.minimum(3 * steps, 0.5), np.maximum(1 - 3 * steps, 0.5))
    unseen = np.abs(centred @ (_fit(design, cautious, games) - strengths)) / 3
    unseen += (np.abs(slopes) * steps * (cautious == values)).max(axis=1)
    deals = min(share.deals for share in shares)
    return [Reading(float(v), e, deals, float(u)) for v, e, u in zip(centred @ strengths, errors, unseen, strict=True)]


def _anchor(design: Floats, shares: Floats) -> Floats:
    """The weights of the mean that is the scale's zero."""
    overall = 0.5 + design.T @ (shares - 0.5) / np.abs(design).sum(axis=0)
    chosen = np.abs(overall - 0.5) < 0.5 - LOPSIDED
    weights = chosen.astype(float) if chosen.sum() > 1 else np.ones(len(overall))
    return np.asarray(weights / weights.sum())


def _fit(design: Floats, shares: Floats, games: Floats) -> Floats:
    from scipy.optimize import minimize
    from scipy.special import expit

    wins, played = shares * games + PRIOR_GAMES / 2, games + PRIOR_GAMES

    def surprise(strengths: Floats) -> tuple[float, Floats]:
        gaps, level = design @ strengths, strengths.sum()
        value = played @ np.logaddexp(0, gaps) - wins @ gaps + level**2 / 2
        return float(value), design.T @ (played * expit(gaps) - wins) + level

    def curvature(strengths: Floats) -> Floats:
        return _information(design, strengths, games) + 1

    return np.asarray(minimize(surprise, np.zeros(design.shape[1]), jac=True, hess=curvature, method="trust-exact").x)


def _information(design: Floats, strengths: Floats, games: Floats) -> Floats:
    spread = 0.25 / np.cosh(design @ strengths / 2) ** 2
    return np.asarray((design.T * (games + PRIOR_GAMES) * spread) @ design)


def cycles(entrants: int, meetings: Mapping[Pair, Meeting]) -> list[tuple[int, int, int]]:
    """Triples in which each clearly beats the next, and the last the first."""
    signs = {pair: (meeting.share - 0.5).sign(among=len(meetings)) for pair, meeting in meetings.items()}
    beats = {pair[::sign] for pair, sign in signs.items() if sign}
    triples = permutations(range(entrants), 3)
    return [(a, b, c) for a, b, c in triples if a < min(b, c) and {(a, b), (b, c), (c, a)} <= beats]


def nash_mixture(entrants: int, meetings: Mapping[Pair, Meeting]) -> list[tuple[Reading, float, float]]:
    """How often to choose each entrant so that none beats the mixture, with the ends of a 95% interval.

    The mixture jumps when a close pair changes sides, so its interval comes from resampling the groups of deals.
    """
    shares = [meeting.share for meeting in meetings.values()]
    if not all(math.isfinite(share.error) for share in shares):
        return [(Reading(), 0.0, 1.0)] * entrants
    values, chance = np.array([share.value for share in shares]), np.random.default_rng(0)
    luck = chance.standard_normal((RESAMPLES, GROUPS)) @ np.array([share.errors for share in shares]).T
    luck += chance.standard_normal(luck.shape) * np.array([share.unseen for share in shares])
    best, *others = (_equilibrium(entrants, list(meetings), values + shift) for shift in (0, *luck))
    lows, highs = np.quantile(others, [0.025, 0.975], axis=0)
    unknown = Reading(deals=min(share.deals for share in shares))
    return [
        (replace(unknown, value=float(value)), float(min(low, value)), float(max(high, value)))
        for value, low, high in zip(best, lows, highs, strict=True)
    ]


def _equilibrium(entrants: int, pairs: Sequence[Pair], shares: Floats) -> Floats:
    from scipy.optimize import linprog

    gains = np.zeros((entrants, entrants))
    gains[tuple(np.transpose(pairs))] = shares - 0.5
    gains -= gains.T.copy()
    unbeaten = (gains >= 0).all(axis=1)
    if unbeaten.any():
        return np.asarray(unbeaten / unbeaten.sum())
    found = linprog(np.zeros(entrants), A_ub=gains, b_ub=np.zeros(entrants), A_eq=np.ones((1, entrants)), b_eq=[1])
    return np.asarray(np.clip(found.x, 0, 1).round(9) + 0.0)
