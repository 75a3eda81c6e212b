"""The `tiles` study: are an expansion's tiles and roles in line with the base game, and what would be better?"""

from analysis.studies.study import Study
from analysis.studies.tiles.bands import settings_of
from analysis.studies.tiles.study import run

MEASURES = (
    "draw_value", "draw_win", "marking_value", "shape_value",
    "edge_per_use", "point_edge", "win_edge", "take_rate", "uses", "turns_tied_up", "finished", "points_",
    "chosen", "always_cost", "cost_per_choice",
    "score", "points", "win_share", "winning_margin", "lead_changes", "comebacks", "winner_deficit", "discards",
    "biggest_scoring", "decided_by_one_scoring", "stronger_wins",
)  # fmt: skip

STUDY = Study(
    "What each tile and role is worth, and which numbers would balance them.",
    check=lambda experiment, rules: settings_of(experiment),
    run=run,
    measures=MEASURES,
    most_games=250_000,
    seconds=180,  # with the analysis and the report, two minutes on two cores
    defaults={"sets": ("base", "millers-beekeepers")},
)
