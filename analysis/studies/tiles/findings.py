"""The findings of the `tiles` study."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from analysis.outcome import Checked, Finding, GameLink, Suggestion, too_few
from analysis.search import variants
from analysis.search.knobs import rate_knob
from analysis.search.trials import Found
from analysis.search.variants import ADVISED, UNCONFIRMED
from analysis.spec.plan import Lab
from analysis.stats import CHANGE, FINE, UNDECIDED, Estimate, Ledger, by_value, clear, clearly_above, exact, is_flagged
from analysis.studies.examples import extreme, typical
from analysis.studies.games.measures import GAME
from analysis.studies.tiles import choices, usage
from analysis.studies.tiles.contents import tile_groups
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.elements import Elements, books_points
from analysis.studies.tiles.judge import gravity
from analysis.studies.tiles.plan import FREE
from analysis.studies.tiles.standard import Standard
from analysis.studies.tiles.survey import Box
from analysis.studies.tiles.whole_game import AS_LONG, TRAITS
from analysis.subject import Subject
from analysis.verdicts import Verdict
from sim.sets import change

FEW_TILES = 6


@dataclass(frozen=True)
class Facts:
    standard: Standard
    elements: Elements
    idle: Sequence[str]  # settings of the experiment that set nothing


@dataclass(frozen=True)
class Record:
    """A change to the game that is greater than any official set makes."""

    change: Estimate
    holder: str  # the set that comes nearest
    value: float


@dataclass(frozen=True)
class WhatIf:
    """A variant's verdict on a subject, and that under the unchanged rules. Neither, if it moves no verdict."""

    variant: str
    after: Verdict | None = None
    before: Verdict | None = None


@dataclass(frozen=True)
class Evidence:
    lab: Lab
    box: Box
    verdicts: Sequence[Verdict]  # for the whole box, under the rules as asked and under each variant
    options: Sequence[Verdict]
    found: Sequence[Found]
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

    @cached_property
    def advised(self) -> dict[str, Any]:
        settings = {key: value for each in self.found for key, value in each.settings.items()}
        return {key: value for key, value in settings.items() if change(self.lab.rules, {key: value}) != self.lab.rules}

    def sheet(self) -> list[Verdict]:
        """A choice has a row only where it is no real one."""
        asked = [finding.facts.after for finding in self.what_ifs() if finding.facts.after]
        return [*self.own, *(option for option in self.options if option.flagged), *asked]

    def findings(self) -> list[Finding[Any]]:
        if not self.ledger.row(GAME, "score").deals:
            return [too_few()]
        self._enter_advice()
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
        found = next((each for each in self.found if verdict.subject in each.knob.subjects), None)
        if verdict.verdict == UNDECIDED or (found and found.value is None and not found.exhausted):
            return Suggestion("more games", games=self.enough)
        if not found:
            has_number = Subject(verdict.subject).kind != "set" and rate_knob(self.lab.rules, verdict.subject)
            return (
                Suggestion("redesign")
                if verdict.flagged and not has_number and Subject(verdict.subject).kind != "set"
                else None
            )
        after = max(self._after(found), key=gravity, default=None)
        own = {
            key: value for key, value in found.knob.at(found.nearest).items() if Subject.of_key(key) == verdict.subject
        }
        if found.value is None:
            return Suggestion("redesign", own if found.nearest != found.knob.start else {}, after)
        return Suggestion("change", own, after, spans=found.spans)

    def _after(self, found: Found) -> list[Estimate]:
        variant = UNCONFIRMED if found.value is None else ADVISED
        return [self.ledger.table(target.players).add(target.reading, variant=variant) for target in found.targets]

    def _enter_advice(self) -> None:
        """Each advised number is a figure of the run as a whole, with its range as its interval."""
        for found in self.found:
            for key, value in found.settings.items():
                if isinstance(value, int):
                    row = self.lab.ledger.add(exact(value).named(Subject.of_key(key), ADVISED), at=key)
                    self.lab.ledger.put(replace(row, low=found.spans[key][0], high=found.spans[key][1]))

    def _advice(self) -> Iterator[Finding[None]]:
        if self.advised:
            rows = [max(self._after(each), key=gravity) for each in self.found if each.value is not None]
            yield Finding("advice", figures=tuple(rows), advice=Suggestion("change", self.advised))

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
            yield Finding("tiles", alike[0].subject, verdict, figures, checks, games=games, facts=alike)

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
        for choice in choices.choices(self.lab.rules):
            options = [each for each in self.options if each.subject in [option.subject for option in choice]]
            if options := sorted(options, key=lambda each: gravity(each.figure), reverse=True):
                figures = tuple(each.figure for each in options)
                yield Finding("choice", options[0].subject, options[0].verdict, figures, facts=options)

    def _whole_game(self) -> Iterator[Finding[Sequence[Record]]]:
        """The figures are the changes from a base game as long."""
        rows = [row for trait in TRAITS if (row := self.ledger.row(GAME, trait + CHANGE, AS_LONG)).reading.groups > 1]
        if rows := [row for row in rows if row.value is not None]:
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

    def what_ifs(self) -> list[Finding[WhatIf]]:
        """For each variant: the subjects in focus, or else those that it changes or whose verdicts it moves."""
        before, found = {each.subject: each for each in self.verdicts if not each.variant}, []
        for name in dict.fromkeys(table.setup.name for table in self.box.tables if table.setup.name):
            touched = set(map(Subject.of_key, variants.settings(self.lab.experiment, name)))
            told = [
                WhatIf(name, after, old)
                for after in self.verdicts
                if after.variant == name
                for old in [before.get(after.subject)]
                if self.lab.experiment.focus or after.subject in touched or _has_moved(old, after)
            ]
            for each in told or [WhatIf(name)]:
                subject, verdict = (each.after.subject, each.after.verdict) if each.after else (f"variant:{name}", "")
                figures = (each.after.figure,) if each.after else ()
                found.append(Finding("judged variant", subject, verdict, figures, (), facts=each))
        return found


def _has_moved(before: Verdict | None, after: Verdict) -> bool:
    """To or from a borderline verdict is no move."""
    if before is None:
        return Subject(after.subject).kind != "tile" or after.flagged
    return before.verdict != after.verdict and all(each.flagged or each.verdict == FINE for each in (before, after))
