"""What the action study tells the designer."""

from collections.abc import Iterator, Sequence

import polars as pl

from analysis.outcome import Finding, GameLink
from analysis.stats import FEWEST_DEALS, Estimate, Ledger, certainty, figure, listed, said
from analysis.studies.actions import verdicts, worth
from analysis.studies.actions.gauge import LIST, SHARE_OF_PURCHASES
from analysis.studies.actions.targets import on_sale
from analysis.studies.actions.use import NO_TASK, PRICES
from analysis.studies.checks import Check
from analysis.studies.examples import extreme, typical
from analysis.studies.teams.checks import caveat
from analysis.studies.teams.rows import GAME
from analysis.studies.teams.words import action_names, points, quoted, sentences, task_names
from sim.model import RuleSet
from sim.words import describe_action

TUNE = "Run carcasim tune with the same rules to search for a fair list and confirm it."


def _mended(share: Estimate, *, lower: bool) -> bool:
    """Whether the share has come up to its band, at a lower price, or down to it at a higher."""
    if share.value is None or share.reading.band is None:
        return False
    return share.value >= share.reading.band[0] if lower else share.value <= share.reading.band[1]


class Teller:
    def __init__(self, rules: RuleSet, ledger: Ledger, checks: Sequence[Check], rows: pl.LazyFrame) -> None:
        self.rules, self.ledger, self.checks, self.rows = rules, ledger, checks, rows
        self.names, self.tasks = action_names(rules), task_names(rules)
        self.prices = {action.id: action.price for action in on_sale(rules)}

    def findings(self) -> list[Finding]:
        return [
            verdicts.list_finding(self.ledger, "This price list", self.names, self.checks, TUNE),
            *(self._action(edge) for edge in verdicts.flagged_actions(self.ledger)),
            *self._course(),
        ]

    def _action(self, edge: Estimate) -> Finding:
        evidence = [
            describe_action(self.rules, edge.id),
            verdicts.evidence_on(self.ledger, edge.subject),
            worth.as_sentence(self.ledger.row(edge.subject, "worth")),
            self._purpose(edge.subject),
        ]
        return Finding(
            f"At {points(self.prices[edge.id])}, {self.names[edge.id]} is {edge.verdict}.",
            sentences(evidence),
            certainty(edge),
            self._lead(edge),
            caveat(self.ledger, edge, self.checks),
            "problem",
            self._games(edge.id),
        )

    def _purpose(self, subject: str) -> str:
        rows = [row for row in self.ledger.select("bought_for", at=None) if row.subject == subject and row.value]
        if not rows or rows[0].reading.groups < FEWEST_DEALS:
            return ""
        most = max(rows, key=lambda row: row.reading.value)
        aim = NO_TASK if most.at == NO_TASK else quoted(self.tasks[most.at])
        turn = figure(self.ledger.row(subject, "purchase_turn"))
        return f"It is bought on turn {turn} on average, and most often for {aim}: {said(most)} of purchases."

    def _lead(self, edge: Estimate) -> str:
        """What the demand curve says of the way to go; only the tuner confirms a price."""
        lower = edge.verdict in ("dead", "too dear")
        price = self.prices[edge.id]
        others = sorted((p for p in PRICES if (p < price if lower else p > price)), key=lambda p: abs(p - price))
        if not others:
            return "It costs nothing already, so only another rule can make it more useful." if lower else ""
        shares = {other: self.ledger.row(edge.subject, SHARE_OF_PURCHASES, at=other) for other in others}
        other = next((other for other, share in shares.items() if _mended(share, lower=lower)), others[-1])
        bought = self.ledger.row(edge.subject, "purchases", at=other)
        if bought.value is None:
            return ""
        told = (
            f"At {points(other)}, with the other prices as they are, a team buys it {said(bought, unit=False)} times a "
            "game"
        )
        if shares[other].verdict == edge.verdict:
            return f"{told}, and it is still {edge.verdict}."
        return f"{'Lower' if lower else 'Raise'} its price. {told}."

    def _games(self, action: str) -> tuple[GameLink, ...]:
        count = pl.col("buy_action").list.count_matches(action).cast(pl.Int64)
        bought = pl.when(count > 0).then(count)
        return typical(self.rows, bought, "a typical game with it") + extreme(self.rows, bought, "its keenest buyer")

    def _course(self) -> Iterator[Finding]:
        length, longer = self.ledger.row(GAME, "length"), self.ledger.row(LIST, "length_effect")
        if longer.value is None or length.value is None:
            return
        effects = [row for row in self.ledger.select("fulfilled_effect", at=None) if row.subject == LIST and row.at]
        clear = sorted(
            (row for row in effects if row.reading.sign(len(effects))), key=lambda row: -abs(row.reading.value)
        )
        moved = listed(f"{quoted(self.tasks[row.at])} by {said(row, signed=True)}" for row in clear[:3])
        evidence = [
            f"A game lasts {said(length)}. Against games with no actions on sale, that is {said(longer, signed=True)}.",
            "The share of a team's tasks that are fulfilled in the time of a median game changes by "
            f"{said(self.ledger.row(LIST, 'fulfilled_effect'), signed=True)}.",
            f"Of the tasks as dealt, it changes most for {moved}." if moved else "",
        ]
        how = {1: "make games longer", -1: "make games shorter", 0: "do not clearly change the length of a game"}
        yield Finding(f"The actions {how[longer.sign]}.", sentences(evidence), certainty(longer))
