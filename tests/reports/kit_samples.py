"""Reports that ask for a kit: the printed variant, a much-changed one, and an odd one."""

from pathlib import Path

import pandas as pd

from reports import rule_sheet
from reports.model import Report, Statement
from sim.sets import load_rules

FLAGS = "pooled_majority farm_counts_unfinished ring_needs_no_ends allow_debt claim_replaces_meeple occupy_by_majority"
PACKAGE = {
    "task.road-10.threshold": 8,
    "task.city-18.threshold": 14,
    "task.city-lead.points": 2,
    "task.city-lead.min_tiles": 20,
    "task.heart.shape": ["S .", "NE W"],
    "task.ring-road.own": True,
    "task.ring-road.min_size": 5,
    "task.farm-5.bonus": 0,
    "task.drops.lead": True,
    "task.two-shields.points": 5,
    "task.two-monks.enabled": False,
    "action.draw-three.tiles": 4,
    "action.swap-tile.price": 5,
    "action.swap-tile.price_rise": 2,
    "action.move-tile.limit": 1,
    "action.change-task.enabled": False,
}
OTHER_TABLES = {
    2: {"action.swap-tile.price": 7, "task.city-8.threshold": 12, "team.points_to_win": 5, "task.monastery.points": 3},
    6: {"action.rotate-tile.enabled": False, "action.move-tile.limit": 2},
}
ODD = f"""
name = "Odd <i>things</i>"
[team]
hand = [4, 2, 2, 1]
points_to_win = 7
{"".join(f"{flag} = true{chr(10)}" for flag in (*FLAGS.split(), "occupy_finished", "one_deck"))}
[task.city-8]
name = "<script>alert(1)</script> {"Wonderfully" * 5}"
[task.city-lead]
points = 4
bonus = -2
[task.snake]
points = 4
kind = "scored"
measure = "shape"
of = "road"
shape = ["E EW SW .", ". . NE W"]
[task.keep]
points = 4
kind = "scored"
measure = "shape"
of = "city"
shape = [". S . .", "E NESW EW SW", ". NE W N"]
min_tiles = 30
bonus = 10
[task]
mill = {{ points = 2, kind = "scored", measure = "points", of = "miller", threshold = 9 }}
millers = {{ points = 1, kind = "standing", measure = "occupied", of = "miller", threshold = 2 }}
long = {{ points = 1, kind = "scored", measure = "tiles", of = "road", threshold = 7 }}
cellar = {{ points = 1, kind = "standing", measure = "tokens", of = "wine", threshold = 2, lead = true }}
crowd = {{ points = 2, kind = "standing", measure = "count", threshold = 9, count = {{ where = "map", what = "figures", whose = "own" }} }}
view = {{ points = 2, kind = "scored", measure = "count", of = "monastery", threshold = 2, count = {{ where = "3x3", what = "markings", markings = ["shield"] }} }}
[action]
leave-city = {{ effect = "recall", terrains = ["city"], roles = ["monk"], price = 0, limit = 3, price_rise = 1 }}
"""  # noqa: E501


def asking(rules, advice=None, other_tables=None):
    findings = [Statement("", kind="kit")]
    return Report("", "", rules, pd.DataFrame(), findings, recommended=advice, other_tables=other_tables or {})


def printed_variant(folder: Path) -> Path:
    return rule_sheet.write(asking(load_rules(["base"], team=True)), [4], {}, folder)


def package(folder: Path) -> Path:
    return rule_sheet.write(asking(load_rules(["base"], team=True), PACKAGE, OTHER_TABLES), [4], {}, folder)


def odd(folder: Path) -> Path:
    (folder / "odd.toml").write_text(ODD, "utf-8")
    sets = ["base", "river", "inns-and-cathedrals", "traders-and-builders", "millers-beekeepers", "odd.toml"]
    report = asking(load_rules(sets, team=True, folder=folder), {"role.miller.points": 2}, {6: {}})
    return rule_sheet.write(report, [4], {}, folder)
