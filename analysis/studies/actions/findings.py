"""The findings of the `actions` study. The tuner's use some of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from analysis.outcome import Finding, Suggestion, by_sign, too_few
from analysis.search.gauge import ALL_RULES
from analysis.stats import FINE, UNDECIDED, Estimate, Ledger, clear
from analysis.studies.actions.gauge import EDGE_GAP, LIST, SHARE_OF_PURCHASES
from analysis.studies.actions.targets import on_sale
from analysis.studies.actions.use import PRICES
from analysis.studies.examples import extreme, typical
from analysis.studies.robustness import Robustness
from sim.model import RuleSet

TOO_DEAR = ("dead", "too dear")


@dataclass(frozen=True)
class Facts:
    thorough: bool  # edges were measured under every check


def findings(rules: RuleSet, robustness: Robustness, rows: pl.LazyFrame) -> Iterator[Finding]:
    ledger, prices = robustness.ledger, {action.id: action.price for action in on_sale(rules)}
    yield price_list(robustness)
    for finding in actions(robustness):
        if finding.verdict in (FINE, UNDECIDED):
            yield finding
            continue
        action = finding.figures[0].id
        count = pl.col("buy_action").list.count_matches(action).cast(pl.Int64)
        bought = pl.when(count > 0).then(count)
        games = typical(rows, bought, finding.subject) + extreme(rows, bought, "keenest", finding.subject)
        yield replace(finding, advice=_other_price(ledger, finding, prices[action]), games=games)
    if (longer := ledger.row(LIST, "length_effect")).value is not None:
        effects = [row for row in ledger.select("fulfilled_effect", at=None) if row.subject == LIST and row.at]
        moved = sorted(clear(ledger, effects), key=lambda row: -abs(row.reading.value))
        yield Finding("course", LIST, by_sign(longer.sign), (longer, *moved))


def price_list(robustness: Robustness, variant: str = "") -> Finding:
    missed, bought = (robustness.ledger.row(*key, variant) for key in ((ALL_RULES, "miss"), (LIST, "purchases")))
    if bought.value is None:
        return too_few()
    return Finding("price list", LIST, missed.verdict, (bought, missed), robustness.of(missed))


def actions(robustness: Robustness) -> list[Finding]:
    """One for each action, the furthest from the targets first. Its first figure is the one that decides."""
    ledger = robustness.ledger

    def parts(edge: Estimate) -> list[Estimate]:
        rows = [ledger.row(edge.subject, measure) for measure in (SHARE_OF_PURCHASES, EDGE_GAP, "abuse")]
        return sorted((row for row in rows if row.verdict), key=lambda row: row.verdict != edge.verdict)

    def order(edge: Estimate) -> tuple[int, float]:
        return {FINE: 1, UNDECIDED: 2}.get(edge.verdict, 0), -sum(row.reading.overshoot for row in parts(edge))

    edges = sorted((edge for edge in ledger.select("win_edge", kind="action") if edge.verdict), key=order)
    return [Finding("action", e.subject, e.verdict, (*parts(e), e), robustness.of(e)) for e in edges]


def _other_price(ledger: Ledger, finding: Finding, price: int) -> Suggestion | None:
    """The nearest price at which demand comes to its band. It shows the way to go; only the tuner confirms a price."""
    lower, key = finding.verdict in TOO_DEAR, f"action.{finding.figures[0].id}.price"
    others = sorted((p for p in PRICES if (p < price if lower else p > price)), key=lambda p: abs(p - price))
    if lower and not others:
        return Suggestion("redesign")
    shares = [ledger.row(finding.subject, SHARE_OF_PURCHASES, at=other) for other in others]
    for other, share in zip(others, shares, strict=True):
        band = share.reading.band
        if share.value is not None and band and (share.value >= band[0] if lower else share.value <= band[1]):
            return Suggestion("change", {key: other}, share)
    if shares and shares[-1].verdict == finding.verdict:
        return Suggestion("redesign", {key: others[-1]}, shares[-1])
    return None
