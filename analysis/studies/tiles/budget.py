"""How a run's games are shared among the parts of the study: in steps, each of which adds costlier parts."""

import math
from collections.abc import Collection

from analysis.spec.budget import split
from analysis.studies.tiles.survey import CHOICES, DRAWS, FIGURES, REMOVALS, ROLES, SINGLE_TWINS, TWINS

SKILL, LAYOUTS, READINGS, ADVICE, YARDSTICK = "skill", "layouts", "readings", "advice", "yardstick"
MORE_LAYOUTS, TEAM_READINGS = "more layouts", "team readings"

CORE = {DRAWS: 0.45, ROLES: 0.55}
PILOT_GAMES = 6_000
FULL_GAMES = 1_000_000  # a budget at which every part has enough
_STEPS: tuple[tuple[float, dict[str, float]], ...] = (  # the budget at which a step ends, and the weights of its parts
    (PILOT_GAMES, CORE | {FIGURES: 0.2}),
    (40_000, {DRAWS: 30, ROLES: 40, CHOICES: 3, TWINS: 6, REMOVALS: 8, YARDSTICK: 6, SKILL: 7, FIGURES: 14}),
    (
        250_000,
        {DRAWS: 7, ROLES: 43, CHOICES: 1, TWINS: 1.5, REMOVALS: 3, YARDSTICK: 3, SKILL: 3, LAYOUTS: 5, READINGS: 0.5}
        | {ADVICE: 33, FIGURES: 8},
    ),
    (
        math.inf,
        {DRAWS: 9, ROLES: 13, CHOICES: 2, TWINS: 2, REMOVALS: 5, YARDSTICK: 3, SKILL: 7, LAYOUTS: 6, READINGS: 2}
        | {ADVICE: 40, MORE_LAYOUTS: 6, SINGLE_TWINS: 5, TEAM_READINGS: 12, FIGURES: 4},
    ),
)
_ON_ROLES: tuple[tuple[float, dict[str, float]], ...] = (  # with a focus on roles alone
    (PILOT_GAMES, {DRAWS: 20, ROLES: 80}),
    (math.inf, {DRAWS: 4, ROLES: 40, CHOICES: 3, SKILL: 7, LAYOUTS: 8, READINGS: 3, ADVICE: 35}),
)
LABELS = {
    DRAWS: "draw values",
    ROLES: "the edge of each role",
    FIGURES: "the edge of each special figure",
    CHOICES: "forced choices",
    TWINS: "unmarked twins",
    SINGLE_TWINS: "unmarked twins, one at a time",
    REMOVALS: "without the expansion",
    YARDSTICK: "official expansions, to compare with",
    SKILL: "a second skill level",
    LAYOUTS: "other layouts",
    MORE_LAYOUTS: "further layouts",
    READINGS: "other readings",
    TEAM_READINGS: "other readings of the team rules",
    ADVICE: "advice, if any is needed",
}


def allotted(games: float, parts: Collection[str], on_roles: bool = False) -> dict[str, float]:
    """The games of each of the parts that these rules call for."""
    return split(games, _ON_ROLES if on_roles else _STEPS, LABELS.keys() - set(parts))


def budget_for(part: str, games: float, parts: Collection[str], on_roles: bool) -> int:
    """A round budget that gives a part these games."""
    budgets = (step * 10**power for power in range(4, 11) for step in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8))
    return int(next((budget for budget in budgets if allotted(budget, parts, on_roles)[part] >= games), 10**10))
