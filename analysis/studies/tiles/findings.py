"""The findings of the `tiles` study."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from analysis.outcome import Finding, GameLink, Suggestion, too_few
from analysis.search.advice import ADVISED, Advice
from analysis.search.knobs import pay_knob, role_knob
from analysis.search.variants import CHANGE
from analysis.stats import FINE, UNDECIDED, Estimate, Ledger, by_value, clear, clearly_above, scarce
from analysis.studies.examples import extreme, typical
from analysis.studies.games.measures import GAME
from analysis.studies.robustness import Robustness, its_sign
from analysis.studies.tiles import yardstick
from analysis.studies.tiles.choices import NO_CHOICE, choices
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.expansion import removals
from analysis.studies.tiles.mechanisms import chief_measure
from analysis.studies.tiles.roles import TOO_STRONG, TOO_WEAK
from analysis.studies.tiles.subjects import judged_tiles, tile_groups
from analysis.studies.tiles.survey import Survey
from sim.model import RuleSet

TRAITS = (
    (GAME, "score"),
    (GAME, "winning_margin"),
    (GAME, "stronger_wins"),
    ("seat:0", "win_share"),
    (GAME, "lead_changes"),
    (GAME, "comebacks"),
    (GAME, "decided_by_one_scoring"),
    (GAME, "discards"),
)
FEW_TILES = 6


@dataclass(frozen=True)
class Evidence:
    survey: Survey
    rules: RuleSet
    ledger: Ledger
    rows: pl.LazyFrame  # of free play
    robustness: Robustness
    advice: Advice | None
    games_for_advice: int  # budgets for the whole run
    games_for_refits: int  # 0 where the players have no weights to fit

    def findings(self) -> list[Finding]:
        """What needs a change comes first, and what is undecided last."""
        if not self.ledger.row(GAME, "score").deals:
            return [too_few()]
        judged = [*self._roles(), *self._mechanisms(), *self._tiles(), *self._choices()]
        judged.sort(key=lambda finding: {FINE: 1, UNDECIDED: 2}.get(finding.verdict, 0))
        rest = [
            *self._standard(judged),
            *self._advised(),
            *self._best_tiles(),
            *self._expansion(),
            *yardstick.findings(self.ledger),
        ]
        rest += [*self._markings(), *self._timing()]
        return [*judged, *rest] or [too_few(self.ledger.row(GAME, "score"))]

    def _role(self, role: str, measure: str = "edge_per_use", variant: str = "") -> Estimate:
        return self.ledger.row(f"role:{role}", measure, variant)

    def _roles(self) -> Iterator[Finding]:
        """The furthest out of line first: by the points a game that they are off."""

        def points_off(row: Estimate) -> float:
            return 0.0 if row.reading.ruled else row.reading.overshoot * (self._role(row.id, "uses").value or 0)

        for row in sorted(map(self._role, self.survey.judged_roles(self.rules)), key=points_off, reverse=True):
            seldom, used = row.reading.ruled == TOO_WEAK, pl.when(pl.col(f"uses_{row.id}") > 0)
            games = typical(self.rows, used.then(pl.col(f"earned_{row.id}")), row.subject)
            games += extreme(self.rows, used.then(pl.col(f"best_{row.id}")), "best", row.subject)
            yield Finding(
                "role",
                row.subject,
                row.verdict,
                (self._role(row.id, "take_rate"), row) if seldom else (row,),
                self.robustness.of(row),
                self._suggestion(row),
                games if row.verdict != UNDECIDED else (),
                {"seldom": seldom},
            )

    def _mechanisms(self) -> Iterator[Finding]:
        for subject in self.survey.judged_mechanisms(self.rules):
            row, is_figure = self.ledger.row(subject, chief_measure(self.rules, subject)), subject.startswith("figure:")
            shown = pl.col(f"{'earned' if row.measure == 'decides' else 'uses'}_{subject}")
            games = typical(self.rows, pl.when(shown != 0).then(shown), subject) if row.verdict != UNDECIDED else ()
            advice = None if is_figure else self._suggestion(row)
            checks, verdict = self.robustness.of(row), row.verdict or UNDECIDED
            yield Finding("figure" if is_figure else "rule", subject, verdict, (row,), checks, advice, games)

    def _standard(self, judged: Sequence[Finding]) -> Iterator[Finding]:
        """Where nothing is judged, the roles that would set the band."""
        rows = [row for row in by_value(self.ledger.select("edge_per_use")) if not scarce(row)]
        if rows and not judged:
            yield Finding("standard", figures=tuple(rows))

    def _suggestion(self, row: Estimate) -> Suggestion | None:
        if self.advice:
            return self.advice.suggestion(self.ledger, row, row.measure)
        knob = role_knob(self.rules, row.id) if row.subject.startswith("role:") else pay_knob(self.rules, row.subject)
        wanted = row.flagged and self.games_for_advice and knob
        return Suggestion("more games", games=self.games_for_advice) if wanted else None

    def _advised(self) -> Iterator[Finding]:
        rows = [row for m in ("edge_per_use", "decides") for row in by_value(self.ledger.select(m, variant=ADVISED))]
        if self.advice and self.advice.settings and rows:
            yield self.advice.finding(self.ledger, rows, self.games_for_refits)

    def _tiles(self) -> Iterator[Finding]:
        """One finding for all the tiles that share a verdict, the most extreme first."""
        rows = [self.ledger.row(f"tile:{tile.id}", "draw_value") for tile in self.survey.judged_tiles(self.rules)]
        for verdict, way in ((TOO_STRONG, 1), (TOO_WEAK, -1), (FINE, 1), (UNDECIDED, 1)):
            if found := sorted((r for r in rows if r.verdict == verdict), key=lambda r: -way * (r.value or 0)):
                games = self._drawn(found[0], way) if verdict != UNDECIDED else ()
                checks = self.robustness.of(*found)
                yield Finding("tiles", found[0].subject, verdict, tuple(found), checks, games=games)

    def _best_tiles(self) -> Iterator[Finding]:
        ranked = (
            []
            if judged_tiles(self.rules) or self.survey.focus
            else by_value(self.ledger.select("draw_value", kind="tile"))
        )
        if ranked and clearly_above(ranked[0], ranked[-1], len(ranked) ** 2):
            yield Finding("best tiles", ranked[0].subject, "", (ranked[0], ranked[-1]), games=self._drawn(ranked[0], 1))

    def _drawn(self, row: Estimate, way: int) -> tuple[GameLink, ...]:
        place = [tile.id for tile in self.rules.tiles].index(row.id)
        score = pl.when(pl.col("draw_tile").list.contains(place)).then(pl.col("score").cast(pl.Int32))
        kind = "best" if way > 0 else "worst"
        return typical(self.rows, score, row.subject) + extreme(self.rows, score * way, kind, row.subject)

    def _choices(self) -> Iterator[Finding]:
        for choice in choices(self.rules):
            rows = [self.ledger.row(option.subject, "cost_per_choice") for option in choice.options]
            if any(row.value is None for row in rows):
                continue
            enough = [row for row in rows if row.verdict == NO_CHOICE]
            verdict = NO_CHOICE if enough else FINE if all(row.verdict == FINE for row in rows) else UNDECIDED
            figures = *enough, *(row for row in rows if row not in enough)
            yield Finding("choice", figures[0].subject, verdict, figures, self.robustness.of(*(enough or rows)))

    def _expansion(self) -> Iterator[Finding]:
        """The figures are what taking the tiles out changes: first all of them, then the part that matters most."""
        changes = [by_value(self._changes(removal.name)) for removal in removals(self.rules)]
        whole, *parts = changes or [[]]
        if whole:
            moved = sorted(clear(self.ledger, whole), key=_place_among_traits)
            games = extreme(self.rows, pl.col("win") * pl.col("worst_deficit"), "comeback") if moved else ()
            figures = tuple(moved or sorted(whole, key=_place_among_traits)[:1])
            checks = self.robustness.of(*moved, claim=its_sign)
            yield Finding("expansion", GAME, "" if moved else UNDECIDED, figures, checks, games=games)
        if moved := clear(self.ledger, [row for part in parts for row in part]):
            moved.sort(key=lambda row: (_place_among_traits(row), -abs(row.reading.value)))
            yield Finding("parts", GAME, figures=tuple(moved))

    def _changes(self, variant: str) -> Iterator[Estimate]:
        return (self.ledger.row(subject, measure + CHANGE, variant) for subject, measure in TRAITS)

    def _groups(self, measure: str, at: str = "") -> list[Estimate]:
        """By group; but by tile for a set whose few tiles name no groups."""
        subjects: list[str] = []
        for group, tiles in tile_groups(self.rules).items():
            alone = len(tiles) == 1 or (len(tiles) <= FEW_TILES and not tiles[0].group)
            subjects += [f"tile:{tile.id}" for tile in tiles] if alone else [f"group:{group}"]
        return by_value(self.ledger.row(subject, measure, at=at) for subject in subjects)

    def _markings(self) -> Iterator[Finding]:
        if found := sorted(clear(self.ledger, self._groups("marking_value")), key=lambda row: -abs(row.reading.value)):
            yield Finding("markings", found[0].subject, "", tuple(found), self.robustness.of(*found, claim=its_sign))

    def _timing(self) -> Iterator[Finding]:
        """When a marking is worth most; its shape would be as good then without it. The figures are in pairs: the
        better third of the game, and the worse."""
        early, figures = self._groups("marking_value", STAGES[0]), list[Estimate]()
        for first in early:
            last = self.ledger.row(first.subject, first.measure, at=STAGES[-1])
            if sign := (first.reading - last.reading).sign(len(early)):
                figures += [first, last][::sign]
        if figures:
            yield Finding("timing", figures=tuple(figures))


def _place_among_traits(row: Estimate) -> int:
    return TRAITS.index((row.subject, row.measure.removesuffix(CHANGE)))


def unplayed(parts: Sequence[str], games: int) -> list[Finding]:
    """The parts of the study that the budget did not reach, and the budget that would."""
    return [Finding("unplayed", advice=Suggestion("more games", games=games), facts={"parts": parts})] * bool(parts)
