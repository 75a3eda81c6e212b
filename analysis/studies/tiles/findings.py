"""The findings of the `tiles` study."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from analysis.outcome import Checked, Finding, GameLink, Suggestion, too_few
from analysis.search.advice import Advice
from analysis.search.knobs import in_order
from analysis.search.variants import ADVISED
from analysis.spec.plan import Lab
from analysis.stats import (
    CHANGE,
    FEWEST_DEALS,
    FINE,
    UNDECIDED,
    Estimate,
    Ledger,
    by_value,
    clear,
    clearly_above,
    is_flagged,
)
from analysis.studies.examples import extreme, typical
from analysis.studies.games.measures import GAME
from analysis.studies.tiles import choices, usage, what_ifs
from analysis.studies.tiles.contents import tile_groups
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.elements import Elements, books_points
from analysis.studies.tiles.judge import gravity
from analysis.studies.tiles.plan import FREE, Table
from analysis.studies.tiles.standard import Standard
from analysis.studies.tiles.survey import Box
from analysis.studies.tiles.whole_game import AS_LONG, TRAITS
from analysis.subject import Subject
from analysis.verdicts import Verdict
from sim.sets import change

FEW_TILES = 6
EXAMPLE_GAMES, MOST_EXAMPLES = 20, 3


@dataclass(frozen=True)
class Facts:
    standard: Standard
    elements: Elements
    idle: Sequence[str]  # settings of the experiment that set nothing
    what_if: bool = False  # it asks about some subjects under some variants, and nothing else


@dataclass(frozen=True)
class Record:
    """A change to the game that is greater than any official set makes."""

    change: Estimate
    holder: str  # the set that comes nearest
    value: float


@dataclass(frozen=True)
class Evidence:
    lab: Lab
    box: Box
    verdicts: Sequence[Verdict]  # for the whole box, under the rules as asked and under each variant
    options: Sequence[Verdict]
    advice: Advice
    checked: Mapping[str, tuple[Checked, ...]]
    enough: int  # a budget that would leave nothing open

    @cached_property
    def ledger(self) -> Ledger:
        return self.lab.ledger.table(self.lab.seats)

    @cached_property
    def own(self) -> list[Verdict]:
        """The gravest first. A set of one element has a row only where that does not say it all."""
        elements, own = self.box.tables[0].elements, {each.subject: each for each in self.verdicts if not each.variant}
        for whole in elements.sets:
            flagged = [each for each in own.values() if each.flagged and each.subject in (whole.subject, *whole.parts)]
            alone = [each.subject for each in flagged] == [whole.subject]
            if sum(each.set == whole.set for each in elements.wholes()) < 2 and not alone:
                own.pop(whole.subject, None)
        return sorted(own.values(), key=lambda each: gravity(each.figure), reverse=True)

    def sheet(self, variants: Sequence[Finding[Any]]) -> list[Verdict]:
        """With the verdicts of the findings on variants. A choice has a row only where it is no real one."""
        asked = [each.facts.after for each in variants if each.kind == what_ifs.KIND and each.facts.after]
        return [*self.own, *(option for option in self.options if option.flagged), *asked]

    def findings(self) -> list[Finding[Any]]:
        if not self.ledger.row(GAME, "score").deals:
            return [too_few()]
        self.advice.enter(self.lab.ledger)
        elements = [self._element(each) for each in self.own if Subject(each.subject).kind != "tile"]
        judged: list[Finding[Any]] = [*elements, *self._tiles(), *self._choices()]
        judged.sort(key=lambda finding: (not is_flagged(finding.verdict), finding.verdict == FINE))
        return [*judged, *self._advice(), *self._best_tiles(), *self._whole_game(), *self._markings(), *self._timing()]

    def _rows(self, seats: int | None) -> pl.LazyFrame:
        table = next(each for each in self.box.tables if each.setup.seats == seats and not each.setup.name)
        return self.lab.rows(self.box.measured(table).arm(FREE))

    def _element(self, verdict: Verdict) -> Finding[Verdict]:
        subject, games = Subject(verdict.subject), tuple[GameLink, ...]()
        if subject in usage.counted(self.lab.rules) and verdict.verdict != UNDECIDED:
            rows, used = self._rows(verdict.figure.players), pl.when(usage.uses(subject) > 0)
            shown = usage.earned(subject) if books_points(self.lab.rules, subject) else usage.uses(subject)
            games = typical(rows, used.then(shown), subject)
            games += extreme(rows, used.then(f"best_{subject.id}"), "best", subject) if subject.kind == "role" else ()
        checks = self.checked.get(subject, ())
        return Finding(
            "element", subject, verdict.verdict, (verdict.figure,), checks, self._suggestion(verdict), games, verdict
        )

    def _suggestion(self, verdict: Verdict) -> Suggestion | None:
        if verdict.verdict == UNDECIDED:
            return Suggestion("more games", games=self.enough)
        if not verdict.comes_up:
            return Suggestion("occasion")
        if verdict.flagged and Subject(verdict.subject).kind in ("tile", "set"):
            return self.advice.for_whole(verdict.subject, self.enough)
        found = self.advice.suggestion(self.lab.ledger, verdict.subject, self.enough)
        return replace(found, step="follows") if found and found.step == "leave" and verdict.flagged else found

    def _advice(self) -> Iterator[Finding[None]]:
        if self.advice.settings:
            gravest = (max(each.targets, key=lambda t: t.verdict != FINE) for each in self.advice.taken)
            rows = [self.ledger.table(t.players).row(*t.reading.key, ADVISED) for t in gravest]
            yield Finding("advice", figures=tuple(rows), advice=Suggestion("change", self.advice.settings))

    def _tiles(self) -> Iterator[Finding[Sequence[Verdict]]]:
        """One finding for all the tiles that share a verdict."""
        tiles = [each for each in self.own if Subject(each.subject).kind == "tile"]
        for verdict in dict.fromkeys(each.verdict for each in tiles):
            alike = sorted(
                (each for each in tiles if each.verdict == verdict), key=lambda each: -abs(each.figure.value or 0)
            )
            games = self._drawn(alike[0].figure) if verdict != UNDECIDED else ()
            checks = tuple(check for each in alike for check in self.checked.get(each.subject, ()))
            figures = tuple(each.figure for each in alike)
            advice = self._suggestion(alike[0]) if alike[0].flagged else None
            yield Finding("tiles", alike[0].subject, verdict, figures, checks, advice, games, alike)

    def _best_tiles(self) -> Iterator[Finding[None]]:
        ranked = by_value(self.ledger.select("draw_value", kind="tile"))
        wanted = ranked and not self.box.tables[0].elements.tiles and not self.lab.experiment.focus
        if wanted and clearly_above(ranked[0], ranked[-1], len(ranked) ** 2):
            yield Finding("best tiles", ranked[0].subject, "", (ranked[0], ranked[-1]), games=self._drawn(ranked[0]))

    def _drawn(self, row: Estimate) -> tuple[GameLink, ...]:
        place, rows = [tile.id for tile in self.lab.rules.tiles].index(row.id), self._rows(row.players)
        score = pl.when(pl.col("draw_tile").list.contains(place)).then(pl.col("score").cast(pl.Int32))
        way, kind = (1, "best") if (row.value or 0) >= 0 else (-1, "worst")
        return typical(rows, score, row.subject) + extreme(rows, score * way, kind, row.subject)

    def _choices(self) -> Iterator[Finding[Sequence[Verdict]]]:
        for choice in choices.choices(
            change(self.lab.rules, in_order(*(f.settings for f in self.advice.numbers if f.passed)))
        ):
            options = [each for each in self.options if each.subject in [option.subject for option in choice]]
            if options := sorted(options, key=lambda each: gravity(each.figure), reverse=True):
                figures = tuple(each.figure for each in options)
                advice = self._suggestion(options[0]) if options[0].flagged else None
                yield Finding("choice", options[0].subject, options[0].verdict, figures, advice=advice, facts=options)

    def _whole_game(self) -> Iterator[Finding[Sequence[Record]]]:
        """The figures are the changes from a base game as long. Too few deals tell nothing."""
        rows = [self.ledger.row(GAME, trait + CHANGE, AS_LONG) for trait in TRAITS]
        if rows := [row for row in rows if row.value is not None and row.reading.deals >= FEWEST_DEALS]:
            comeback = extreme(self._rows(self.lab.seats), pl.col("win") * pl.col("worst_deficit"), "comeback")
            yield Finding(
                "whole game", GAME, figures=tuple(rows), games=comeback, facts=[*filter(None, map(self._record, rows))]
            )

    def _record(self, change: Estimate) -> Record | None:
        """The official set that moves a trait furthest the same way, if this clearly moves it further."""
        way, others = change.sign, [each for each in self.box.standard.printed if each.set not in self.lab.rules.sets]
        moves = [(way * moved, each.name) for each in others if (moved := each.value(change.measure, self.lab.seats))]
        most, name = max(moves, default=(0.0, ""))
        beyond = way and name and (change.reading * way - most).sign(len(TRAITS)) > 0
        return Record(change, name, way * most) if beyond else None

    def _groups(self, measure: str, at: str = "") -> list[Estimate]:
        """By group; but by tile for a set whose few tiles name no groups."""
        subjects: list[str] = []
        for group, tiles in tile_groups(self.lab.rules).items():
            alone = len(tiles) == 1 or (len(tiles) <= FEW_TILES and not tiles[0].group)
            subjects += [f"tile:{tile.id}" for tile in tiles] if alone else [f"group:{group}"]
        return by_value(self.ledger.row(subject, measure, at=at) for subject in subjects)

    def _markings(self) -> Iterator[Finding[None]]:
        if found := sorted(clear(self.ledger, self._groups("marking_value")), key=lambda row: -abs(row.reading.value)):
            yield Finding("markings", found[0].subject, "", tuple(found))

    def _timing(self) -> Iterator[Finding[None]]:
        """When a marking is worth most. The figures are in pairs: the better third of the game, and the worse."""
        early, figures = self._groups("marking_value", STAGES[0]), list[Estimate]()
        for first in early:
            last = self.ledger.row(first.subject, first.measure, at=STAGES[-1])
            if sign := (first.reading - last.reading).sign(len(early)):
                figures += [first, last][::sign]
        if figures:
            yield Finding("timing", figures=tuple(figures))


def rule_sheet(lab: Lab, table: Table, settings: Mapping[str, Any]) -> Finding[None]:
    """A few games under exactly the advised rules, and one to show each element, the changed ones first."""
    arm = table.setup.changed("", settings).arm("rule sheet", EXAMPLE_GAMES, details=("roles",))
    lab.play([arm])
    rules, changed, links = arm.match.rules, set(map(Subject.of_key, settings)), list[GameLink]()
    wholes = sorted(table.elements.wholes(), key=lambda each: changed.isdisjoint(each.parts))
    for part in (each.parts[0] for each in wholes[:MOST_EXAMPLES]):
        points = usage.earned(part) if part in usage.counted(rules) and books_points(rules, part) else pl.col("score")
        links += typical(lab.rows(arm), pl.when(points != 0).then(points), part)
    return Finding("rule sheet", games=tuple(links))
