"""How a run's games are shared among the parts of the study: in steps, each of which adds costlier parts."""

import math
from collections.abc import Collection

from analysis.spec.budget import split
from analysis.studies.tiles.survey import CHOICES, DRAWS, REMOVALS, ROLES, SINGLE_TWINS, TWINS

SKILL, LAYOUTS, READINGS, ADVICE = "skill", "layouts", "readings", "advice"
MORE_LAYOUTS, TEAM_READINGS = "more layouts", "team readings"

CORE = {DRAWS: 0.45, ROLES: 0.55}
PILOT_GAMES = 6_000
FULL_GAMES = 1_000_000  # a budget at which every part has enough
_STEPS: tuple[tuple[float, dict[str, float]], ...] = (  # the budget at which a step ends, and the weights of its parts
    (PILOT_GAMES, CORE),
    (40_000, {DRAWS: 30, ROLES: 34, CHOICES: 4, TWINS: 8, REMOVALS: 12, SKILL: 12}),
    (
        250_000,
        {DRAWS: 13, ROLES: 14, CHOICES: 3, TWINS: 3, REMOVALS: 6, SKILL: 6, LAYOUTS: 11, READINGS: 2, ADVICE: 42},
    ),
    (
        math.inf,
        {DRAWS: 7, ROLES: 17, CHOICES: 3, TWINS: 2, REMOVALS: 5, SKILL: 7, LAYOUTS: 6, READINGS: 2, ADVICE: 40}
        | {MORE_LAYOUTS: 6, SINGLE_TWINS: 5, TEAM_READINGS: 12},
    ),
)

LABELS = {
    DRAWS: "draw values",
    ROLES: "restricted play of each role",
    CHOICES: "forced choices",
    TWINS: "unmarked twins",
    SINGLE_TWINS: "unmarked twins, one at a time",
    REMOVALS: "without the expansion",
    SKILL: "a second skill level",
    LAYOUTS: "other layouts",
    MORE_LAYOUTS: "further layouts",
    READINGS: "other readings",
    TEAM_READINGS: "other readings of the team rules",
    ADVICE: "advice, if any is needed",
}


def allotted(games: float, parts: Collection[str]) -> dict[str, float]:
    """The games of each of the parts that these rules call for."""
    return split(games, _STEPS, LABELS.keys() - set(parts))


def budget_for(part: str, games: float, parts: Collection[str]) -> int:
    """A round budget that gives a part these games."""
    budgets = (step * 10**power for power in range(4, 11) for step in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8))
    return int(next((budget for budget in budgets if allotted(budget, parts)[part] >= games), 10**10))
