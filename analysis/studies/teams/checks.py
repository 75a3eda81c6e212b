"""Whether a finding holds for other players, other readings of the rules and other layouts of the stand-in tiles."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from analysis.outcome import Table
from analysis.search.gauge import Setup, written
from analysis.spec.plan import Lab
from analysis.stats import UNDECIDED, Estimate, Ledger
from analysis.studies.robustness import Check, Robustness
from sim.model import RuleSet
from sim.sets.layouts import other_layouts

# Each ruling's two readings: with its setting false, and true.
RULINGS = {
    "farm_counts_unfinished": ("if farm tasks count finished cities only", "if farm tasks count unfinished cities too"),
    "ring_needs_no_ends": ("if a ring may have both ends on one tile", "if a ring may have no ends at all"),
    "pooled_majority": ("if majority is per player", "if a team's figures add up"),
    "allow_debt": ("if buyers may not go below zero", "if buyers may go below zero"),
    "claim_replaces_meeple": ("if a claim comes on top of the turn's meeple", "if a claim replaces the turn's meeple"),
    "change_is_chosen": ("if an exchanged task is drawn", "if an exchanged task is chosen"),
}


def second_skill(lab: Lab, setup: Setup) -> Check:
    name = "expert" if all(player.name == "casual" for player in lab.players) else "casual"
    return Check(setup.played_by(name, lab.player(name)), f"with {name} players")


def rulings_in_play(rules: RuleSet) -> list[str]:
    """Those that some task or action of these rules could feel."""
    measures = {task.measure for task in rules.tasks}
    effects = {action.effect for action in rules.actions if action.enabled}
    felt = {
        "farm_counts_unfinished": "bordered" in measures,
        "ring_needs_no_ends": "rings" in measures,
        "pooled_majority": True,
        "allow_debt": bool(effects),
        "claim_replaces_meeple": "claim" in effects,
        "change_is_chosen": "change-task" in effects,
    }
    return [ruling for ruling in RULINGS if felt[ruling]]


def other_reading(setup: Setup, ruling: str) -> Check:
    other = not getattr(setup.rules.team, ruling)
    settings = {f"team.{ruling}": other}
    return Check(setup.changed(written(settings), settings), RULINGS[ruling][other])


def layout_checks(setup: Setup) -> list[Check]:
    if not any(tile.stand_in and tile.copies for tile in setup.rules.tiles):
        return []
    plain, furnished = other_layouts(setup.rules, 1), other_layouts(setup.rules, 2, furnished=True)
    return [
        Check(replace(setup, name="other layouts", rules=plain), "with other layouts of the stand-in tiles"),
        Check(replace(setup, name="furnished layouts", rules=furnished), "with stand-ins furnished like base tiles"),
    ]


def caveat(ledger: Ledger, row: Estimate, checks: Sequence[Check]) -> str:
    return Robustness(ledger, checks).caveat({"it": row})


def checks_table(ledger: Ledger, rows: Sequence[Estimate], names: Sequence[str], checks: Sequence[Check]) -> Table:
    data = []
    for row, name in zip(rows, names, strict=True):
        others = {c.when.capitalize(): ledger.row(row.subject, row.measure, c.name).verdict or None for c in checks}
        differs = any(verdict not in (None, UNDECIDED, row.verdict) for verdict in others.values())
        settled = UNDECIDED not in (row.verdict, *others.values())
        holds = "no" if differs and row.verdict != UNDECIDED else "yes" if settled else "not settled"
        data.append({"Subject": name, "Verdict": row.verdict, "Holds throughout": holds, **others})
    caption = "Each verdict again, with other players, other readings of the rules and other layouts of any stand-ins."
    return Table("Do the verdicts hold?", caption, pd.DataFrame(data))
