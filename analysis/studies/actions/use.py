"""How each action is used: demand against its price, when and what for, and what it does to the game."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from analysis.search.gauge import Setup
from analysis.search.variants import change_of
from analysis.spec.forks import Forks
from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, GROUP, Ledger, Reading, means, ratio_of
from analysis.studies.forked import fork_arm, gains
from analysis.studies.teams.aims import Targets, on_sale, studied
from analysis.studies.teams.prices import LIST, demand
from analysis.studies.teams.rows import (
    GAME_MEASURES,
    TaskRecord,
    count_deals,
    game_readings,
    grouped,
    median_last_turn,
    team_rows,
)
from analysis.studies.teams.tasks import scale
from sim.model import Action, RuleSet
from strategies.forks import can_be_forked

MEASURES = (*GAME_MEASURES, "purchase_turn", "bought_in", "bought_for", "length_effect", "fulfilled_effect")
GAIN = "gain_per_purchase"
PRICES = (0, 1, 2, 4, 8, 16)
STAGES = ("early", "middle", "late")  # thirds of the game as it was played
NO_TASK = "game points"


@dataclass(frozen=True)
class UsePlan:
    demand: dict[tuple[str, int], Arm]  # by action and its price, with the others' as they are
    played_on: Arm
    withdrawn: dict[str, Arm]  # by subject: played on, with that action not on sale, or none

    @classmethod
    def of(cls, setup: Setup, actions: Sequence[Action], demand_games: int, effect_games: int) -> "UsePlan":
        points = [(action.id, price) for action in actions for price in PRICES if price != action.price]
        curves = {
            (action, price): setup.changed(f"{action} at {price}", {f"action.{action}.price": price}).arm(
                "", demand_games / len(points)
            )
            for action, price in points
        }
        gone = {f"action:{a.id}": (f"{a.id} withdrawn", [a.id]) for a in actions}
        gone[LIST] = ("no actions", [action.id for action in on_sale(setup.rules)])
        each = effect_games / (len(gone) + 1)
        withdrawn = {
            subject: setup.changed(name, {f"action.{a}.enabled": False for a in ids}).arm("", each, play_on=True)
            for subject, (name, ids) in gone.items()
        }
        return cls(curves, setup.arm("played on", each, play_on=True), withdrawn)

    @property
    def arms(self) -> list[Arm]:
        return [*self.demand.values(), self.played_on, *self.withdrawn.values()]


def measure(lab: Lab, plan: UsePlan, rows: pl.LazyFrame, ledger: Ledger, targets: Targets) -> None:
    """`rows` are the games at the rules' own prices, whose purchases are in the ledger."""
    rules = plan.played_on.match.rules
    for action in on_sale(rules):
        ledger.add(ledger.row(f"action:{action.id}", "purchases").reading, at=action.price)
    for (action_id, price), arm in plan.demand.items():
        found = demand(lab.rows(arm), rules, targets)
        ledger.add_all((reading for reading in found if reading.subject == f"action:{action_id}"), at=price)
    _enter_occasions(ledger, rows, rules)
    ledger.add_all(game_readings(rows))
    turn = int(ledger.add(median_last_turn(rows)).value or 0)
    with_all = _course(lab.rows(plan.played_on), rules, turn)
    for subject, arm in plan.withdrawn.items():
        for without, having in zip(_course(lab.rows(arm), rules, turn), with_all, strict=True):
            effect = change_of(without, having)
            task = effect.subject.partition(":")[2] if effect.subject.startswith("task:") else ""
            ledger.add(effect.named(subject, f"{having.measure}_effect", effect.unit), at=task)


def measure_gains(lab: Lab, setup: Setup, ledger: Ledger, games: int) -> None:
    """What one purchase adds to the buyer's chance of winning, by forks. Needs the purchases."""
    bought = {a.id: ledger.row(f"action:{a.id}", "purchases").value for a in studied(lab.experiment, setup.rules)}
    often = {f"action:{action}": 2 * count for action, count in bought.items() if count}
    if not can_be_forked(setup.players[0]):
        return
    arms = {option: fork_arm(setup, Forks.of(option, count), games / len(often)) for option, count in often.items()}
    lab.play(list(arms.values()))
    for subject, arm in arms.items():
        ledger.add(gains(lab, arm, win=pl.col("win"))["win"].named(subject, GAIN, "share difference"))


def _course(rows: pl.LazyFrame, rules: RuleSet, turn: int) -> list[Reading]:
    """The game's length, the share of a hand that is fulfilled, with tasks got by exchange, and each task's chance."""
    done = pl.col("done_turn").list.eval(pl.element() <= turn).list.sum() / pl.col("hand").list.len()
    hand = means(team_rows(rows), done=done)["done"].named("tasks:all", "fulfilled", "share")
    return [game_readings(rows)[0], hand, *scale(TaskRecord.of(rows), rules, turn)]


def _enter_occasions(ledger: Ledger, rows: pl.LazyFrame, rules: RuleSet) -> None:
    """The share of an action's purchases in each third of the game and for each task, and their mean turn."""
    third = ((pl.col("buy_turn").cast(pl.Int64) - 1) * len(STAGES) // pl.col("turns")).clip(0, len(STAGES) - 1)
    table = (
        rows.filter(pl.col("buy_action").list.len() > 0)
        .select("deal", "turns", "buy_action", "buy_turn", "buy_task")
        .explode("buy_action", "buy_turn", "buy_task")
        .group_by(GROUP, "buy_action", "buy_task", third=third)
        .agg(count=pl.len(), turns=pl.col("buy_turn").cast(pl.Int64).sum())
        .collect(engine="streaming")
    )
    deals = count_deals(rows)
    for action in on_sale(rules):
        subject, own = f"action:{action.id}", table.filter(buy_action=action.id)
        count = grouped(own, "count")
        ledger.add(ratio_of(grouped(own, "turns"), count, deals).named(subject, "purchase_turn", "", limits=COUNT))
        parts = [("bought_in", stage, own.filter(third=place)) for place, stage in enumerate(STAGES)]
        parts += [
            ("bought_for", task or NO_TASK, own.filter(buy_task=task)) for task in ("", *(t.id for t in rules.tasks))
        ]
        for name, at, part in parts:
            ledger.add(ratio_of(grouped(part, "count"), count, deals).named(subject, name, "share"), at=at)
