"""Demand and edge: the measures of a price list that its targets speak of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from analysis.search.gauge import Setup, miss, tolerant
from analysis.spec.budget import split
from analysis.spec.plan import Arm, Lab
from analysis.stats import BORDERLINE, COUNT, FINE, UNDECIDED, Estimate, Ledger, Reading, average, means, summed, total
from analysis.studies.teams.aims import Targets, on_sale
from sim.model import RuleSet
from strategies.lineup import Player

LIST = "prices:all"
SHARE_OF_PURCHASES, EDGE_GAP = "purchase_share", "edge_gap"
PRICE_MEASURES = ("purchases", SHARE_OF_PURCHASES, "win_edge", "mean_edge", EDGE_GAP, "abuse")
DEMAND_SHARE = 0.12  # of a gauge's games; the edges need the rest
PRICE_VERDICTS = ("too dear", "too cheap")
TOO_DEAR = ("dead", "too dear")


def contest(setup: Setup, part: str, games: float, challenger: Player) -> Arm:
    """A team of challengers against one of the setup's first player, with each starting once on every deal."""
    return setup.arm(part, games, players=(challenger, setup.players[0]) * (len(setup.players) // 2))


def challenger_wins(rows: pl.LazyFrame) -> Reading:
    return means(rows.filter(entry=0), win=pl.col("win"))["win"]


def barred(setup: Setup, action: str, **more: Any) -> Player:
    player = setup.players[0]
    update = {"name": f"{player.name} without {action}", "barred_actions": (*player.barred_actions, action), **more}
    return player.model_copy(update=update)


def purchases(rows: pl.LazyFrame, rules: RuleSet) -> dict[str, Reading]:
    """Per team and game."""
    bought = {f"buys {action.id}": pl.col("buy_action").list.count_matches(action.id) for action in on_sale(rules)}
    sums = summed(rows, teams=pl.col("seat") < 2, **bought)
    return {
        action.id: sums.ratio(f"buys {action.id}", "teams").named(
            f"action:{action.id}", "purchases", "a game", limits=COUNT
        )
        for action in on_sale(rules)
    }


def demand(rows: pl.LazyFrame, rules: RuleSet, targets: Targets) -> list[Reading]:
    bought = purchases(rows, rules)
    everything = total(bought.values()).named(
        LIST, "purchases", "a game", limits=COUNT, band=targets.purchases, verdicts=PRICE_VERDICTS,
    )  # fmt: skip
    # Where nothing at all is bought, a share is taken of the fewest purchases that would be fair.
    whole = everything if everything.value else targets.purchases[0] or 1.0
    shares = [
        (count / whole * len(bought)).named(
            count.subject, SHARE_OF_PURCHASES, "times an equal share", limits=COUNT, band=targets.share,
            verdicts=("dead", "dominant"),
        )
        for count in bought.values()
    ]  # fmt: skip
    return [tolerant(everything), *bought.values(), *map(tolerant, shares)]


@dataclass(frozen=True)
class DemandGauge:
    """The cheap half: one arm shows the demand for every action."""

    targets: Targets

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [setup.arm("", games)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        return demand(lab.rows(self.arms(setup, games)[0]), setup.rules, self.targets)


@dataclass(frozen=True)
class PriceGauge:
    """Demand, and for each action the edge of a team that may buy it over one that may not."""

    targets: Targets
    focus: Sequence[str] = ()  # actions that get more games: the others' edges only make the mean

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        actions = on_sale(setup.rules)
        weights = {action.id: len(actions) if action.id in self.focus else 1 for action in actions}
        shares = split(games * (1 - DEMAND_SHARE), weights)
        edges = [contest(setup, f"without {a.id}", shares[a.id], barred(setup, a.id)) for a in actions]
        return [*DemandGauge(self.targets).arms(setup, int(games * DEMAND_SHARE)), *edges]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        arms = self.arms(setup, games)[1:]
        edges = {
            a.id: challenger_wins(lab.rows(arm)) * -1 + 0.5 for a, arm in zip(on_sale(setup.rules), arms, strict=True)
        }
        mean = average(list(edges.values())).named(LIST, "mean_edge", "share difference")
        readings = [*DemandGauge(self.targets).read(lab, setup, int(games * DEMAND_SHARE)), mean]
        for action, edge in edges.items():
            subject = f"action:{action}"
            band = {"band": (-self.targets.edge, self.targets.edge), "verdicts": PRICE_VERDICTS}
            readings.append(edge.named(subject, "win_edge", "share difference"))
            readings.append(tolerant((edge - mean).named(subject, EDGE_GAP, "share difference", **band)))
        return readings


def enter(ledger: Ledger, readings: Iterable[Reading], variant: str = "") -> None:
    """Enter a list's readings, then each action's verdict on its `win_edge` and the list's on its `miss`."""
    listed = list(readings)
    rows = [ledger.add(reading, variant=variant) for reading in listed]
    judge_actions(ledger, variant)
    missed = ledger.add(miss(listed), variant=variant)
    targets = [row for row in rows if row.reading.band]
    measures = {row.measure for row in targets}
    complete = (EDGE_GAP in measures or SHARE_OF_PURCHASES not in measures) and _all_fine(targets)
    verdict = "unfair" if any(row.flagged for row in targets) else "fair" if complete else UNDECIDED
    ledger.put(replace(missed, verdict=verdict, games_needed=_games_needed(targets, verdict)))


def judge_actions(ledger: Ledger, variant: str) -> None:
    """An action that is dead or dominant is called so whatever its edge, and one that can be abused too cheap."""
    mean = ledger.row(LIST, "mean_edge", variant).value or 0.0
    for share in ledger.select(SHARE_OF_PURCHASES, variant=variant):
        gap, abuse = ledger.row(share.subject, EDGE_GAP, variant), ledger.row(share.subject, "abuse", variant)
        parts = [row for row in (share, gap, abuse) if row.verdict]
        complete = bool(gap.verdict) and _all_fine(parts)
        passed = BORDERLINE if any(row.verdict == BORDERLINE for row in parts) else FINE
        verdict = next((row.verdict for row in parts if row.flagged), passed if complete else UNDECIDED)
        edge = ledger.row(share.subject, "win_edge", variant)
        if gap.band_low is not None and gap.band_high is not None:
            edge = replace(edge, band_low=mean + gap.band_low, band_high=mean + gap.band_high)
        deals = edge.deals or share.deals  # demand alone may have been measured
        ledger.put(replace(edge, deals=deals, verdict=verdict, games_needed=_games_needed(parts, verdict)))


def _all_fine(rows: Sequence[Estimate]) -> bool:
    return all(row.verdict in (FINE, BORDERLINE) for row in rows)


def _games_needed(rows: Sequence[Estimate], verdict: str) -> int | None:
    return max((row.games_needed for row in rows if row.games_needed), default=None) if verdict == UNDECIDED else None
