"""What self-play says of a player's weights, as the normal equations of a regression.

At a toss the player has its best move and another. Chance alone picks between them, so the pick's effect on the
result is the other move's true gain. That is regressed on the player's own figure for it, and on how each weight
would change that figure. With sound weights only the first coefficient differs from 0.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.game.breaches import limit_reached
from sim.game.position import blank
from sim.tables import compile_rules
from strategies import batch, minds, warmup, weighting
from strategies.core.batch import tosses as core
from strategies.core.learned import SETTING_COUNT
from strategies.lineup import Match
from strategies.options import compiled, likings_for, options_of
from strategies.traits import traits_of

WINDOW, TEAM_WINDOW = 3.0, 8.0  # points
LATE = 5  # tiles' worth of luck that even the last decision has
GRAIN = 2.0**-10  # every term is a multiple of it, so that the sums are exact in any order and on any CPU
GAMES, GAMES_A_PROBE = 3.0, 0.6  # what a game with its tosses costs
PROBED, FEW_PROBES = 0.2, 8  # the share of tosses, unless the probes are so few


@dataclass(frozen=True)
class Evidence:
    """The first coefficient is that of the player's own figure, less 1. The others are in each weight's steps."""

    square: NDArray[np.float64]
    side: NDArray[np.float64]
    noise: float  # the variance of a row


def cost(names: Sequence[str]) -> float:
    """Of a game that teaches these weights, in plain games."""
    return GAMES + GAMES_A_PROBE * len(_probed(names)) * _probing(names)


def _probing(names: Sequence[str]) -> float:
    return PROBED if len(_probed(names)) >= FEW_PROBES else float(bool(_probed(names)))


def prepare(match: Match, on_compile: Callable[[], None] = lambda: None) -> None:
    warmup.prepare([core.play_tosses, *warmup.entries_of(match.players, match.rules)], on_compile)


def play(match: Match, names: Sequence[str], seed: int, first_deal: int, deals: int) -> Evidence:
    """The first player of the match learns, in each seat that it has."""
    games, tables = batch.new_batch(match, seed, first_deal, deals * match.seatings), compile_rules(match.rules)
    lesson, space = blank(core.Lesson), minds.workspace_for(tables)
    columns, scales = _begin(lesson, match, games.minds[0].weights, names)
    written = np.frombuffer(lesson.rows, np.dtype(core.Toss))  # type: ignore[call-overload]
    played, facts = [], ["left", "gain", "chance", "played", "surprise"]
    for _ in range(games.games):
        rows = written[: core.play_tosses(lesson, games, tables, space)]
        played.append(np.column_stack([*(rows[name] for name in facts), rows["slopes"][:, columns] * scales]))
    if games.breach.limit:
        raise limit_reached(match.rules, games.breach)
    return _evidence(np.concatenate(played), is_race=bool(match.rules.team))


def _evidence(rows: NDArray[np.float64], *, is_race: bool) -> Evidence:
    """A result is the noisier, the more of the game is left. In a race it is large gains that are trusted less."""
    left, gain, chance, played, surprise = rows[:, :5].T
    trust, spread = (
        1 / np.sqrt(1 + (gain / TEAM_WINDOW) ** 2 if is_race else left + LATE),
        np.sqrt(chance * (1 - chance)),
    )
    surprise = _grained(surprise) - _grained(surprise).sum() / max(1, len(rows))
    terms = _grained(np.column_stack([gain, rows[:, 5:]]) * (trust * spread)[:, None])
    effect = _grained(trust * (played - chance) / spread * (surprise - (played - chance) * gain))
    noise = _grained(trust * surprise)
    square, used = np.zeros((terms.shape[1],) * 2), np.flatnonzero(terms.any(axis=0))
    square[np.ix_(used, used)] = (dense := terms[:, used]).T @ dense
    return Evidence(square, terms.T @ effect, float(noise @ noise / max(1, len(rows))) or 1.0)


def _grained(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.round(values / GRAIN) * GRAIN


def _probed(names: Sequence[str]) -> list[str]:
    """The weights of the forecast, whose slopes are found by valuing a move again."""
    return list(dict.fromkeys(own for name in names if (own := weighting.trait_and_weight(name)[1]) in weighting.DIALS))


def _begin(lesson: core.Lesson, match: Match, weights: Any, names: Sequence[str]) -> tuple[list[int], list[float]]:
    """Returns each weight's place among the slopes, and what turns that slope into one for its step."""
    rules, probed = match.rules, _probed(names)
    options = [option for option in options_of(rules) if set(likings_for(option)) & set(names)]
    lesson.learners = sum(1 << place for place, player in enumerate(match.players) if player == match.players[0])
    lesson.window, lesson.option_count, lesson.probe_count = (
        TEAM_WINDOW if rules.team else WINDOW,
        len(options),
        len(probed),
    )
    lesson.has_factors = rules.has_mechanisms and any(name in weighting.FACTORS for name in names)
    lesson.probing, lesson.of_options = _probing(names), bool(options) and not lesson.has_factors
    first, found = 2 * len(options), dict[str, tuple[int, float]]()
    for index, option in enumerate(options):
        lesson.options[index] = compiled(option, rules)
        found |= {name: (2 * index + is_early, 1.0) for is_early, name in enumerate(likings_for(option))}
    for index, name in enumerate(probed):
        dial, value = weighting.DIALS[name], weighting.value_in(weights, name)
        step = dial.step if value + dial.step <= dial.high else -dial.step
        lesson.probes[index] = weights
        weighting.fill(lesson.probes[index], {name: value + step})
        found[name] = first + index, 1 / step
    for name, (kind, setting) in weighting.FACTORS.items():
        found[name] = first + len(probed) + kind * SETTING_COUNT + setting, 1.0
    traits, columns, scales = traits_of(rules, len(match.players)) | {"": 1.0}, [], []
    for name in names:
        trait, own = weighting.trait_and_weight(name)
        column, scale = found.get(own, (0, 0.0))
        columns.append(column)
        scales.append(scale * traits[trait] * weighting.dial_of(name).step)
    return columns, scales
