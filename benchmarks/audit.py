"""Whether `expert` can be believed at any table, after the calibration that a study gives it.

At each table the product's own stage runs as in a default `tiles`. Every role is then barred in restricted play, on
deals that the stage has not seen. Last, teams are audited with every price at 1.
"""

import argparse
import random
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import judge
from tables import USUAL, Table, generated

from analysis.audit import looks, stage
from analysis.audit.calibration import Calibration
from analysis.audit.evidence import OVERLOOK, Evidence
from analysis.execution.lab import StoredLab
from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import open_lab
from analysis.search.gauge import Setup
from analysis.stats import Reading
from analysis.studies.tiles import plan
from analysis.studies.tiles.contents import playable_roles
from analysis.studies.tiles.elements import Elements, elements_of
from analysis.studies.tiles.measure import Measured
from sim.sets import load_rules
from strategies.lineup import Match

NAMED = ("base, 4", "big box, 4", "bees kept by meeples, 2")
LEAST_EDGE, MOST_CALIBRATED, MOST_OVERLOOKED = -0.5, 0.25, 1.0


@contextmanager
def lab_for(study: str, asked: argparse.Namespace, **keys: object) -> Iterator[StoredLab]:
    manifest = draft(Request(study, {"seed": asked.seed, "strategies": asked.strategy, **keys}))
    with (
        tempfile.TemporaryDirectory() as folder,
        open_lab(Path(folder), manifest, LocalPool(asked.jobs, Monitor())) as lab,
    ):
        yield lab


def shown(reading: Reading, scale: float = 1.0) -> str:
    low, high = reading.interval()
    return f"{reading.value * scale:+.2f} ({low * scale:+.2f} to {high * scale:+.2f})"


def at_table(table: Table, asked: argparse.Namespace) -> tuple[bool, bool]:
    """Whether it needed calibration, and whether a role's edge is then too far below zero."""
    with lab_for("tiles", asked, sets=table.sets, players=table.seats, rules=dict(table.settings)) as lab:
        allowance, lab.ledger.games = int(lab.games * stage.SHARE), asked.budget or lab.games
        (audited,) = stage.calibrate(lab, allowance)
        changes, spent = audited.result.changes if audited.result else {}, lab.played
        roles = [f"role:{role}" for role in playable_roles(lab.rules)]
        each = plan.Table(Setup.of(lab), Elements(elements_of(lab.rules, roles).about(roles).single, (), ()))
        sizes = dict.fromkeys(each.matches, asked.games)
        lab.play([each.arm(part, sizes) for part in sizes])
        measured = Measured(lab, each, sizes)
        edges = {role.subject.id: measured.of(role)["point_edge"] for role in each.elements}
    worst = min(edges, key=lambda role: edges[role].value)
    failed = [role for role, edge in edges.items() if edge.interval()[1] < LEAST_EDGE]
    print(table, f"    audit: {spent:,} games, corrected {changes or 'nothing'}", sep="\n")
    for role in dict.fromkeys([*failed, worst]):
        print(f"    {'MISSED' if role in failed else 'lowest'}: {role} {shown(edges[role])}", flush=True)
    return bool(changes), bool(failed)


def overlooked_actions(asked: argparse.Namespace) -> float:
    """The most that any action's overlooked uses are clearly worth, in points of win share a game."""
    actions = [action.id for action in load_rules(["base"], team=True).actions]
    with lab_for("actions", asked, rules={f"action.{action}.price": 1 for action in actions}) as lab:
        work, questions = Calibration(lab, "audit", 10**9, 0), [(f"action:{each}", OVERLOOK) for each in actions]
        known = Evidence(Match(rules=lab.rules, players=lab.players))
        known = work.play(known, looks.first_look(known.match, [option for option, _ in questions]), 0, 0) or known
        known = work.play(known, looks.next_look(known, questions, asked.team_games), 0, 1) or known
    losses = {question[0]: known.on(question).loss() for question in questions}
    for option, loss in losses.items():
        print(f"    {option:<24}overlooked: {shown(loss, 100)} points of win share a game")
    return max(100 * loss.interval(len(losses))[0] for loss in losses.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=30, help="generated ones")
    parser.add_argument("--games", type=int, default=2000, help="of restricted play, for each role at each table")
    parser.add_argument("--budget", type=int, default=0, help="calibrate as for this --games, not for the default")
    parser.add_argument("--team-games", type=int, default=100_000)
    parser.add_argument("--strategy", default="expert")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    parser.add_argument("--jobs", type=int, default=2)
    asked = parser.parse_args()
    print(f"seed {asked.seed}")
    dice, holds = random.Random(asked.seed), []
    if asked.games:
        tables = [*(USUAL[name] for name in NAMED), *(generated(dice) for _ in range(asked.tables))]
        needed, failed = map(sum, zip(*(at_table(table, asked) for table in tables), strict=True))
        holds.append(judge(f"tables with an edge wholly below {LEAST_EDGE}", failed, most=0))
        note = f"{needed} of {len(tables)}"
        holds.append(judge("share that needed calibration", needed / len(tables), most=MOST_CALIBRATED, note=note))
    if asked.team_games:
        worth = overlooked_actions(asked)
        holds.append(judge("overlooked action, low end of the interval", worth, most=MOST_OVERLOOKED))
    sys.exit(not all(holds))


if __name__ == "__main__":
    main()
