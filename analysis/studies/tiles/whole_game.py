"""What kind of game an expansion makes, beside a base game with as many tiles.

More tiles alone give higher scores and wider margins, so the comparison has as many: the base tiles, in more copies.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from analysis.search.gauge import Setup, joined
from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, Reading, per_deal, summed
from analysis.studies.games.measures import GAME, first_seat_edge, source_points, sources
from analysis.studies.seating import sides
from analysis.studies.tiles.contents import base_rules, length
from sim.model import RuleSet

AS_LONG = "base game as long"  # the variant
SKILL = "expert against casual"
HUGE_SCORING = 20.0
TRAITS = ("score", "winning_margin", "stronger_wins", "lead_changes", "decided_by_one_scoring")  # that precedents hold
MEASURES = (*TRAITS, "win_share", "comebacks", "winner_deficit", "discards", "biggest_scoring")


def as_long(setup: Setup) -> Setup:
    """The tiles that are added are taken at even steps through the base game's, so each shape keeps its share."""
    base = base_rules()
    deck, more = [tile.id for tile in base.tiles for _ in range(tile.copies)], length(setup.rules) - length(base)
    added = Counter(deck[int((step + 0.5) * len(deck) / more)] for step in range(more))
    tiles = tuple(tile.model_copy(update={"copies": tile.copies + added[tile.id]}) for tile in base.tiles)
    return replace(setup, name=joined(setup.name, AS_LONG), rules=base.model_copy(update={"tiles": tiles}))


def is_comparable(rules: RuleSet) -> bool:
    """Team games end on tasks."""
    return not rules.team and length(rules) >= length(base_rules()) and rules.sets != ("base",)


def arms(lab: Lab, setup: Setup, games: float) -> dict[str, Arm]:
    """Those that it needs beside free play."""
    strong, weak = (lab.player(name, setup.seats) for name in ("expert", "casual"))
    players = tuple(weak if seat % sides(setup.rules, setup.seats) else strong for seat in range(setup.seats))
    if not is_comparable(setup.rules):
        return {SKILL: setup.arm(SKILL, games, players=players)}
    plain = as_long(setup)
    return {
        SKILL: setup.arm(SKILL, games * 0.4, players=players),
        AS_LONG: plain.arm("", games * 0.2, details=("story",)),
        joined(AS_LONG, SKILL): plain.arm(SKILL, games * 0.4, players=players),
    }


def read(lab: Lab, free_play: Arm, more: Mapping[str, Arm], huge: float) -> tuple[list[Reading], list[Reading]]:
    """With the expansion, and in the base game as long."""
    own = list(character(lab, free_play, more.get(SKILL), huge))
    return own, list(character(lab, more[AS_LONG], more[joined(AS_LONG, SKILL)], huge)) if AS_LONG in more else []


def character(lab: Lab, arm: Arm, skill: Arm | None, huge: float) -> Iterator[Reading]:
    rules, seats, rows = arm.match.rules, len(arm.match.players), lab.rows(arm)
    names = ("score", "win", "lead_changes", "discards", "biggest_scoring", *(f"points_{s}" for s in sources(rules)))
    win = pl.col("win")
    behind, deficit = win * (pl.col("half_margin") < 0), win * pl.col("worst_deficit")
    sums = summed(rows, "seat", behind=behind, deficit=deficit, **{name: pl.col(name) for name in names})
    yield sums.mean("score").named(GAME, "score", "points")
    yield from source_points(sums, rules)
    yield sums.where(seat=0).mean("win").named("seat:0", "win_share", "share")
    yield first_seat_edge(sums, rules, seats)
    yield sums.mean("lead_changes").named(GAME, "lead_changes")
    yield sums.ratio("behind", "win").named(GAME, "comebacks", "share")
    yield sums.ratio("deficit", "win").named(GAME, "winner_deficit", "points")
    yield sums.mean("biggest_scoring").named(GAME, "biggest_scoring", "points")
    yield sums.mean("discards").named(GAME, "discards", "tiles", limits=COUNT)
    if not rules.team:
        yield from _margins(rows, huge)
    if skill:
        strong = summed(lab.rows(skill), "entry", win=win).where(entry=0).mean("win")
        yield strong.named(GAME, "stronger_wins", "share")


def _margins(rows: pl.LazyFrame, huge: float) -> Iterator[Reading]:
    score, won = pl.col("score"), pl.col("win") > 0
    games = per_deal(
        rows.with_columns(losing=pl.when(~won).then(score), biggest=pl.when(won).then(pl.col("biggest_scoring"))),
        "seating",
        best=score.max(),
        second=pl.col("losing").max(),
        winners=won.sum(),
        biggest=pl.col("biggest").max(),
    )
    margin = pl.when(pl.col("winners") == 1).then(pl.col("best") - pl.col("second")).otherwise(0)
    sums = summed(
        games, margin=margin, decided=(margin > 0) & (pl.col("biggest") >= pl.max_horizontal(huge, margin + 1))
    )
    yield sums.mean("margin").named(GAME, "winning_margin", "points")
    yield sums.mean("decided").named(GAME, "decided_by_one_scoring", "share")
