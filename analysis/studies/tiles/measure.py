"""From a table's rows to the figures of its elements. Precedents and a designer's own are measured by this alike."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from analysis.spec.plan import Arm, Lab
from analysis.stats import COUNT, Reading, Sums, exact, per_deal, summed, total
from analysis.studies.seating import sides
from analysis.studies.tiles import usage
from analysis.studies.tiles.contents import base_sources, in_deck
from analysis.studies.tiles.draws import WHOLE_GAME, DrawValues, draw_values, mean_copy
from analysis.studies.tiles.elements import Element, books_points, tiles_of, unbooked
from analysis.studies.tiles.plan import FREE, Sizes, Table, barring
from analysis.subject import Subject

BASE_LENGTH = 71  # tiles drawn in the base game
SWING = 20.0  # points: about what one different move does to a final margin
WORTH, STAKE, HAPPENS = "worth", "stake", "happens"
TAKEOVER, LUCK, DRAW_VALUE = "takeover", "luck", "draw_value"
MEASURES = (
    WORTH, STAKE, HAPPENS, TAKEOVER, LUCK, DRAW_VALUE, "point_edge", "win_edge", "edge_per_use", "crowding",
    "share_of_score", *usage.MEASURES,
)  # fmt: skip

Figures = dict[str, Reading]  # by measure


def chief_measure(element: Element) -> str:
    """The one that says what it is like."""
    return DRAW_VALUE if element.kind == "tile" else WORTH if element.optional else TAKEOVER if element.parts else LUCK


@dataclass
class Measured:
    """A table's games so far."""

    lab: Lab
    table: Table
    sizes: Sizes
    _figures: dict[Element, Figures] = field(default_factory=dict)

    def arm(self, part: str) -> Arm:
        return self.table.arm(part, self.sizes)

    @cached_property
    def free(self) -> Sums:
        rules = self.table.setup.rules
        columns = {"score": pl.col("score"), "turns": pl.col("turns"), "base": self._base_points()}
        return summed(self.lab.rows(self.arm(FREE)), **columns, **usage.columns(rules))

    @cached_property
    def counted(self) -> list[Subject]:
        return usage.counted(self.table.setup.rules)

    @cached_property
    def draws(self) -> DrawValues:
        return draw_values(self.lab, self.arm(FREE))

    @cached_property
    def _shortened(self) -> Reading:
        """What brings points in these games to those in one as long as the base game."""
        return exact(BASE_LENGTH) / self.free.mean("turns")

    def _base_points(self) -> pl.Expr:
        return pl.sum_horizontal(pl.lit(0), *(f"points_{source}" for source in base_sources(self.table.setup.rules)))

    def of(self, element: Element) -> Figures:
        if element.kind == "tile":
            value = self.draws.points[WHOLE_GAME][element.subject.id]
            return {DRAW_VALUE: value.named(element.subject, DRAW_VALUE, "points")}
        if element not in self._figures:
            readings = [*self._doing_without(element), *self._scoring(element), *self._luck(element)]
            self._figures[element] = {each.measure: replace(each, subject=element.subject) for each in readings}
        return self._figures[element]

    def _doing_without(self, element: Element) -> Iterator[Reading]:
        """Restricted play (Jaffe and others, 2012). A team's members bear the restriction together."""
        if not (part := barring(element)):
            return
        seats = self.table.setup.seats
        parties = sides(self.table.setup.rules, seats)
        used = [usage.uses(part) for part in element.optional if part in self.counted]
        columns = {"uses": pl.sum_horizontal(pl.lit(0), *used), "base": self._base_points()}
        sums = summed(self.lab.rows(self.arm(part)), "entry", score=pl.col("score"), win=pl.col("win"), **columns)
        bound, free = sums.where(pl.col("entry") % parties == 0), sums.where(pl.col("entry") % parties != 0)
        each = replace(free.mean("score") - bound.mean("score"), unseen=SWING / max(sums.deals, 1))
        yield (each * self._shortened).named("", WORTH, "points")
        yield (each * (seats // parties)).named("", "point_edge", "points")
        yield (exact(1 / parties) - bound.mean("win")).named("", "win_edge", "share difference")
        if len(used) == len(element.optional):
            per_use = replace(each / free.mean("uses"), support=free.ratio("uses", "uses").support)
            yield per_use.named("", "edge_per_use", "points")
        if element.kind != "base":
            yield (free.mean("base") / bound.mean("base") - 1).named("", "crowding", "share difference")

    def _scoring(self, element: Element) -> Iterator[Reading]:
        """The points booked to it, and those that the game loses where the rest of it is switched off."""
        rules = self.table.setup.rules
        own = [part for part in element.parts if books_points(rules, part) and part not in unbooked(rules, element)]
        booked = [self.free.mean(f"earned {part}") for part in own]
        points = list(booked)
        if part := self.table.switching_off(element):
            gained, changed = self._against(self.arm(part))
            points.append(gained)
            if element.kind != "set":  # a marking keeps no account, so it is known by the games that it changes
                used = [self.free.mean(f"used {part}") for part in element.parts if part in self.counted]
                yield max(used, key=lambda each: each.value, default=changed).named("", HAPPENS, "share")
        if not points:
            return
        if element.kind == "rule" and len(points) == len(booked) and not element.optional:
            paid = total(booked) * self._shortened
            yield (paid * math.copysign(1, paid.value)).named("", STAKE, "points", limits=COUNT)
        yield (total(points) / self.free.mean("score")).named("", "share_of_score", "share difference")
        yield (total(points) / self.free.mean("base") * 100).named("", TAKEOVER, "points")

    def _against(self, off: Arm) -> tuple[Reading, Reading]:
        """On the same deals: a player's points with it less those without, and the games that it changes at all."""
        on = replace(self.arm(FREE), deals=min(off.deals, self.arm(FREE).deals))
        keys = ["deal", "seating", "seat"]
        with_it, without = (self.lab.rows(arm).select(*keys, "score") for arm in (on, off))
        both = with_it.join(without, on=keys, maintain_order="left")
        gained = pl.col("score") - pl.col("score_right")
        games = per_deal(both, "seating", gained=gained.mean(), changed=(gained != 0).any())
        sums = summed(games, gained=pl.col("gained"), changed=pl.col("changed"))
        return sums.mean("gained"), sums.mean("changed")

    def _luck(self, element: Element) -> Iterator[Reading]:
        """About the standard deviation that the draw of its tiles gives a margin; below 0 if they are bad to draw."""
        rules = self.table.setup.rules
        if not (tiles := tiles_of(rules, element)):
            return
        values, copies = self.draws.points[WHOLE_GAME], sum(in_deck(rules, tile) for tile in tiles)
        if element.kind == "set":  # its good tiles and its bad ones do not cancel
            spread = total(_squared(values[tile.id]) * in_deck(rules, tile) for tile in tiles).root()
        else:
            spread = mean_copy(rules, tiles, values) * math.sqrt(copies)
        yield (spread * self._shortened.root()).named("", LUCK, "points")


def _squared(value: Reading) -> Reading:
    """Less what noise adds to a square."""
    return value * value - (value.error**2 if math.isfinite(value.error) else 0.0)
