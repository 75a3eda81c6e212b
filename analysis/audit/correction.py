"""New likings for an option, from its forks: the player should be indifferent where its two moves do equally well."""

from collections.abc import Iterable

import numpy as np

from analysis.audit.evidence import OVERLOOK, OVERUSE, Evidence
from strategies import forks, weighting
from strategies.lineup import Player
from strategies.roster import reweigh
from strategies.traits import traits_of

SPREADS = 3.0, 6.0, 0.25  # expected beforehand: of a liking's error, of its early part, and of the gap's scale
LEAST_SCALE = 0.5
FEWEST_FORKS = 30
LATE = 5  # tiles' worth of luck that even the last decision has
GRAIN = 0.25  # points
MOST = 1000.0  # that a weights file takes


def errors_in(evidence: Evidence, option: str) -> dict[str, float]:
    """What each of the option's likings lacks, in points.

    The advantage of taking it is regressed on the player's own gap, and on how early it is. The fit is drawn
    towards "the gap is right", so that few or noisy forks change little.
    """
    taken, declined = evidence.on((option, OVERUSE)), evidence.on((option, OVERLOOK))
    gap, left = np.r_[taken.gap, declined.gap], np.r_[taken.left, declined.left].astype(float)
    if len(gap) < FEWEST_FORKS:
        return {}
    sort, _, name = option.partition(":")
    surprise = np.r_[-taken.gain, declined.gain] / evidence.scale.point - gap
    early = left / (left + _span(evidence)) if sort == "role" else 0 * left
    terms, luck = np.c_[np.ones(len(gap)), early, gap], left + LATE
    variance = luck * max(float(np.mean(surprise**2 / luck)), 1e-3) + gap**2
    spreads = np.array(SPREADS) * [*[evidence.scale.window / 5] * 2, 1]
    weighed = terms.T / variance
    always, at_first, scale = np.linalg.solve(weighed @ terms + np.diag(spreads**-2.0), weighed @ surprise)
    lacking = {forks.liking_for(option): always, weighting.LIKE["early"] + name: at_first}
    rounded = {key: round(value / max(1 + scale, LEAST_SCALE) / GRAIN) * GRAIN for key, value in lacking.items()}
    return {key: value for key, value in rounded.items() if value}


def _span(evidence: Evidence) -> float:
    match = evidence.match
    weights = weighting.at_table(dict(match.players[0].weights), traits_of(match.rules, len(match.players)))
    return max(weights.get("rival.span", 1.0), 1.0)


def corrected(evidence: Evidence, options: Iterable[str]) -> Player:
    changes = {key: value for option in options for key, value in errors_in(evidence, option).items()}
    return shifted(evidence.match.players[0], changes)


def shifted(player: Player, changes: dict[str, float]) -> Player:
    own = dict(player.weights)
    return reweigh(player, {key: min(max(own.get(key, 0.0) + by, -MOST), MOST) for key, by in changes.items()})


def changes_between(before: Player, after: Player) -> dict[str, float]:
    own = dict(before.weights)
    return {key: round(value - own.get(key, 0.0), 6) for key, value in after.weights if value != own.get(key, 0.0)}
