"""Whole hands: the best and the worst, pairs that help or hurt, and how much the deal decides."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb, prod

import polars as pl

from analysis.stats import COUNT, SHARE, Ledger, Reading, average
from analysis.studies.teams.luck import HandFit
from analysis.studies.teams.rows import GAME, TaskRecord, count_deals, team_rows, win_share, win_totals
from analysis.studies.teams.tasks import dealt_tasks, tiers
from sim.model import RuleSet

MOST_HANDS = 1000  # with more, each is dealt too seldom to be measured alone
MOST_PAIRS = 1000
TYPICAL_INTERPLAY = 0.02  # how far a hand's win share is expected to lie from the sum of its tasks'
PAIR_VERDICTS = ("hurt each other", "help each other")
BEST, WORST = "hand:best", "hand:worst"

Hand = tuple[str, ...]


@dataclass(frozen=True)
class Hands:
    shares: Mapping[Hand, Reading]  # empty where there are too many hands
    pairs: Mapping[str, Hand]  # by subject
    best: Hand = ()
    worst: Hand = ()


def count_hands(rules: RuleSet) -> int:
    assert rules.team
    return prod(comb(len(tier), rules.team.hand.count(points)) for points, tier in tiers(rules).items())


def subject_of(kind: str, tasks: Hand) -> str:
    return f"{kind}:{'+'.join(tasks)}"


def measure(ledger: Ledger, rows: pl.LazyFrame, other_rows: pl.LazyFrame, rules: RuleSet, pair_band: float) -> Hands:
    """Which hand is better is chosen on `other_rows`, of other deals, so that luck in choosing is not measured."""
    effects = {task: effect.value for task, effect in HandFit(other_rows, dealt_tasks(rules)).effects().items()}
    ledger.add_all(_pairs(rows, TaskRecord.of(rows), rules, pair_band))
    pairs = {subject_of("pair", (one, two)): (one, two) for one, two, _ in _possible_pairs(rules)}
    if count_hands(rules) > MOST_HANDS:
        return Hands({}, pairs)
    shares, elsewhere = _hand_shares(rows, rules), _hand_shares(other_rows, rules)
    ledger.add_all(shares.values())
    ledger.add_all(_spread(list(shares.values())))
    if len(shares) < 2:
        return Hands(shares, pairs)
    ranked = sorted(shares, key=lambda hand: _expected(hand, elsewhere, effects))
    if shares[ranked[-1]].value < shares[ranked[0]].value:  # these deals do not bear the ranking out
        return Hands(shares, pairs)
    for subject, hand in ((BEST, ranked[-1]), (WORST, ranked[0])):
        ledger.add(replace(shares[hand], subject=subject))
    return Hands(shares, pairs, ranked[-1], ranked[0])


def _hand_shares(rows: pl.LazyFrame, rules: RuleSet) -> dict[Hand, Reading]:
    order, deals = dealt_tasks(rules), count_deals(rows)
    places = pl.col("hand").list.eval(pl.element().replace_strict(order, range(len(order)), return_dtype=pl.Int16))
    keyed = team_rows(rows).select("deal", "win", key=places.list.sort().cast(pl.List(pl.String)).list.join(" "))
    parts = win_totals(keyed, "key").partition_by("key", as_dict=True)
    by_places = {tuple(map(int, str(key).split())): part for (key,), part in parts.items()}
    hands = {tuple(order[place] for place in key): by_places[key] for key in sorted(by_places)}
    return {
        hand: win_share(part, deals).named(subject_of("hand", hand), "win_share", "share")
        for hand, part in hands.items()
    }


def _expected(hand: Hand, measured: Mapping[Hand, Reading], effects: Mapping[str, float]) -> float:
    """The sum of the hand's tasks, moved towards its own record as far as that can be trusted."""
    summed, own = 0.5 + sum(effects[task] for task in hand), measured.get(hand, Reading())
    if not own.known:
        return summed
    trust = TYPICAL_INTERPLAY**2 / (TYPICAL_INTERPLAY**2 + max(own.error, own.unseen) ** 2)
    return summed + trust * (own.value - summed)


def _spread(shares: list[Reading]) -> list[Reading]:
    """The hands' standard deviation without what chance adds, and the share of the result's variance due to both."""
    squares = [(share - 0.5) * (share - 0.5) - share.error**2 for share in shares if share.groups > 1]
    variance = replace(average(squares), unseen=0.0)
    variance = replace(variance, value=max(variance.value, 0.0)) if variance.known else variance
    return [
        variance.root().named(GAME, "hand_spread", "share difference", limits=COUNT),
        (variance * 2 / 0.25).named(GAME, "decided_by_hands", "share", limits=SHARE),
    ]


def _pairs(rows: pl.LazyFrame, record: TaskRecord, rules: RuleSet, band: float) -> Iterator[Reading]:
    """A pair's win share less what its two tasks add up to."""
    pairs = list(_possible_pairs(rules))
    if len(pairs) > MOST_PAIRS:
        return
    both = team_rows(rows).select("deal", "win", first="hand", second="hand").explode("first").explode("second")
    totals = win_totals(both.filter(pl.col("first") < pl.col("second")), "first", "second")
    parts = totals.partition_by("first", "second", as_dict=True)
    alone = {task: record.win_share(task) - 0.5 for task in dealt_tasks(rules)}
    for first, second, factor in pairs:
        together = win_share(parts.get((min(first, second), max(first, second)), totals.clear()), record.deals)
        extra = together - 0.5 - (alone[first] + alone[second]) * factor
        subject = subject_of("pair", (first, second))
        yield extra.named(subject, "interplay", "share difference", band=(-band, band), verdicts=PAIR_VERDICTS)


def _possible_pairs(rules: RuleSet) -> Iterator[tuple[str, str, float]]:
    """With the factor that turns two tasks' edges into the pair's: above 1 in one tier, dealt without replacement."""
    assert rules.team
    by_tier, points = tiers(rules), {task.id: task.points for task in rules.tasks}
    for first, second in combinations(dealt_tasks(rules), 2):
        size = len(by_tier[points[first]])
        if points[first] != points[second]:
            yield first, second, 1.0
        elif rules.team.hand.count(points[first]) > 1 and size > 2:
            yield first, second, (size - 1) / (size - 2)
