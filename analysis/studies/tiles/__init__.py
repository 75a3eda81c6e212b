"""The `tiles` study: are an expansion's tiles and roles in line with the base game, and what would be better?"""

from analysis.search.space import for_advice
from analysis.spec.experiment import Experiment
from analysis.studies.study import Study
from analysis.studies.tiles.bands import settings_of
from analysis.studies.tiles.study import run
from analysis.studies.tiles.subjects import all_mechanisms, playable_roles, shuffled_tiles
from sim.errors import InputError
from sim.model import RuleSet

MEASURES = (
    "draw_value", "draw_win", "marking_value", "shape_value",
    "edge_per_use", "point_edge", "win_edge", "take_rate", "uses", "turns_tied_up", "finished", "points_",
    "decides", "happens", "share_of_score",
    "chosen", "always_cost", "cost_per_choice",
    "score", "points", "win_share", "winning_margin", "lead_changes", "comebacks", "winner_deficit", "discards",
    "biggest_scoring", "decided_by_one_scoring", "stronger_wins",
)  # fmt: skip
NOT_JUDGED = {
    "role": "nobody can take it",
    "rule": "it is switched off",
    "token": "it pays nothing by itself: name the rule that pays for it",
    "figure": "nobody has it, or it has no rules of its own: name its role",
}


def check(experiment: Experiment, rules: RuleSet) -> None:
    settings_of(experiment)
    for_advice(experiment, rules, [])
    tiles = shuffled_tiles(rules)
    judged = [
        *all_mechanisms(rules),
        *(f"role:{role}" for role in playable_roles(rules)),
        *(f"tile:{t.id}" for t in tiles),
    ]
    for subject in set(experiment.focus) - {*judged, *(f"group:{tile.group}" for tile in tiles)}:
        why = NOT_JUDGED.get(subject.partition(":")[0], "chance does not decide who draws it")
        raise InputError(f"focus: {subject} cannot be judged under these rules, since {why}")


STUDY = Study(
    "What each tile and role is worth, and which numbers would balance them.",
    check=check,
    run=run,
    measures=MEASURES,
    most_games=250_000,
    seconds=210,
    subjects=("role", "tile", "group", "figure", "token", "rule"),
    defaults={"sets": ("base", "millers-beekeepers")},
)
