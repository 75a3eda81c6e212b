"""Advice: the smallest change that works on some deals, kept only if fresh ones confirm it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from analysis.outcome import Checked, Finding, Suggestion
from analysis.search.gauge import Gauge, Readings, Setup, joined, miss, take
from analysis.search.knobs import Knob
from analysis.search.ladder import (
    Climb,
    Probe,
    Probed,
    climb,
    excess,
    fits,
    leeways,
    nearest,
    settings_at,
    with_leeway,
    with_margin,
)
from analysis.search.rounds import first_round, in_rounds, to_decide
from analysis.search.search import SEARCH_STREAM
from analysis.search.variants import ADVISED, UNCONFIRMED
from analysis.spec.plan import Lab
from analysis.spec.questions import written
from analysis.stats import FINE, Estimate, Ledger, exact
from analysis.subject import Subject
from sim.sets import change

CONFIRM_STREAM = 101
REFIT_STREAMS = (102, 103)
RETRY_STREAMS = (104, 105)
SEARCH_SHARE = 0.5  # of the games, at the most
PROBE_SHARE = 0.25  # of those that are left of it, for one set of numbers
ATTEMPT_SHARES = (0.6, 0.8, 1.0)  # of the games that are left, for each attempt to confirm
FIRST_GAMES = 1_000  # for each part of a measurement
REFIT_GAMES = 40_000  # the fewest with which a re-fit of all weights is worth making
REFIT_SHARE = 0.25  # of the games, for each re-fit and its confirmation


class Meter(Protocol):
    """The measures that advice aims at, in parts that can each be given more games."""

    def parts(self, subjects: Collection[str], *, searching: bool) -> Mapping[str, Gauge]:
        """Each target is in one of them. A search may steer by cheaper measures."""

    def judged(self, readings: Readings) -> Readings:
        """The readings of all parts, with the verdicts that rest on several."""


@dataclass(frozen=True)
class Advice:
    """`confirmed` holds the fresh measures by variant: "advised", then "advised; re-fit 1" and 2 if they were made."""

    settings: Mapping[str, int]  # only those that were confirmed, and differ from the rules' own
    confirmed: Mapping[str, Readings]
    tried: Mapping[str, int]  # those that were found, and not confirmed
    unconfirmed: Readings
    games: int  # that it took

    @property
    def refitted(self) -> bool:
        return len(self.confirmed) > 1

    def enter(self, ledger: Ledger, knobs: Sequence[Knob]) -> None:
        """Rows of the confirming measures, of their miss, and of each advised number (measure "advised").

        Advice needs every one of its measures in band, so no interval is widened for their number.
        """
        for variant, readings in {**self.confirmed, UNCONFIRMED: self.unconfirmed}.items():
            for reading in [*readings.values(), miss(readings.values())] * bool(readings):
                ledger.add(reading, variant=variant)
        for knob in (member for each in knobs for member in each.members):
            if knob.key not in self.tried:
                ledger.add(exact(self.settings.get(knob.key, knob.start)).named(knob.subject, ADVISED), at=knob.key)

    def suggestion(self, ledger: Ledger, row: Estimate, measure: str) -> Suggestion | None:
        """For the subject of a row. `measure` is the one that decides on fresh deals."""
        own, tried = (
            {k: v for k, v in s.items() if Subject.of_key(k) == row.subject} for s in (self.settings, self.tried)
        )
        after, unconfirmed = (ledger.row(row.subject, measure, variant) for variant in (ADVISED, UNCONFIRMED))
        if own or (after.verdict == FINE and self.settings):
            return Suggestion("change" if own else "leave", own, after)
        more_games = Suggestion("more games", games=3 * ledger.games)
        if tried and not excess(self.unconfirmed, row.subject, clear=True):
            return more_games
        if not row.flagged:  # it was only moved along with another
            return None
        if tried or excess(self.confirmed[ADVISED], row.subject, clear=True):
            return Suggestion("redesign", tried, unconfirmed if tried else after)
        return more_games if after.deals else None

    def finding(self, ledger: Ledger, rows: Sequence[Estimate], games_for_refits: int) -> Finding:
        """The advised numbers together. `rows` are their deciding figures on fresh deals."""
        again = [ledger.row(row.subject, row.measure, name) for name in list(self.confirmed)[1:] for row in rows]
        checks = tuple(Checked("refit", row.variant.rpartition(" ")[2], row, not row.flagged) for row in again)
        advice = Suggestion("change", self.settings, games=0 if self.refitted else games_for_refits)
        return Finding("advice", figures=tuple(rows), checks=checks, advice=advice)


@dataclass
class Measuring:
    lab: Lab
    meter: Meter
    spent: int = 0
    leeways: Mapping[str, int] = field(default_factory=dict)
    sizes: dict[Setup, dict[str, int]] = field(default_factory=dict)

    def at(
        self, setup: Setup, subjects: Collection[str], games: float, *, searching: bool, known: Collection[object] = ()
    ) -> Readings:
        """In rounds, until each subject is known to be in its bands or out of one.

        A set-up that was measured before gets `games` more. Measures whose keys are `known` ask for no further round.
        """
        parts, found = self.meter.parts(subjects, searching=searching), Readings()

        def look(sizes: Mapping[str, int]) -> dict[str, float]:
            self.lab.play([arm for name, gauge in parts.items() for arm in gauge.arms(setup, sizes[name])])
            read = {name: gauge.read(self.lab, setup, sizes[name]) for name, gauge in parts.items()}
            found.update((reading.key, reading) for readings in read.values() for reading in readings)
            aims = {key: with_margin(r) for key, r in found.items()} if searching else self._with_leeway(found)
            still_open = {subject for subject in subjects if not excess(aims, subject, clear=True)}
            wanted = {key for key in found if key[0] in still_open and key not in known}
            return {name: to_decide(aims[r.key] for r in read[name] if r.key in wanted) for name in parts}

        before = self.sizes.get(setup, {})
        first = before or first_round(games, dict.fromkeys(parts, FIRST_GAMES))
        self.sizes[setup] = in_rounds(games + sum(before.values()), first, look)
        self.spent += sum(self.sizes[setup].values()) - sum(before.values())
        return found if searching else self._with_leeway(self.meter.judged(found))

    def _with_leeway(self, readings: Readings) -> Readings:
        return {key: with_leeway(reading, self.leeways.get(reading.subject, 0)) for key, reading in readings.items()}

    def climb(self, setup: Setup, knobs: Sequence[Knob], now: Readings | None, games: float) -> list[Climb]:
        """The smallest change from a setup. `now` are its measures, if they are known."""
        return self._climb(knobs, now, self._probe(setup, knobs, games, []))

    def nearest(self, setup: Setup, knobs: Sequence[Knob], games: float) -> Mapping[str, int]:
        """As `climb`, where the numbers will stand even if they fit no band: no step is kept that does not help."""
        seen: list[Probed] = []
        probe = self._probe(setup, knobs, games, seen)
        self._climb(knobs, None, probe)
        return nearest(knobs, seen, probe)

    def _climb(self, knobs: Sequence[Knob], now: Readings | None, probe: Probe) -> list[Climb]:
        subjects = [subject for knob in knobs for subject in knob.subjects]
        return climb(knobs, now or probe(settings_at(list(map(Climb.of, knobs))), subjects), probe)

    def _probe(self, setup: Setup, knobs: Sequence[Knob], games: float, seen: list[Probed]) -> Probe:
        """It measures each set of numbers once, and adds it to `seen`."""
        most = self.spent + games

        def probe(settings: Mapping[str, int], subjects: Collection[str]) -> Readings:
            if all(settings != numbers for numbers, _ in seen):
                numbers = written({knob.key: settings[knob.key] for each in knobs for knob in each.members})
                there = replace(setup.changed(joined(setup.name, f"search {numbers}"), settings), stream=SEARCH_STREAM)
                seen.append((settings, self.at(there, subjects, (most - self.spent) * PROBE_SHARE, searching=True)))
            return next(readings for numbers, readings in seen if numbers == settings)

        return probe


def advise(lab: Lab, knobs: Sequence[Knob], meter: Meter, now: Readings, games: int) -> Advice:
    """Spend at most `games`. `now` are the measures at the rules' own numbers. Re-fits are made if the games allow."""
    setup, measuring = Setup.of(lab), Measuring(lab, meter)
    refit_games = refit_budget(setup, games)
    games -= len(REFIT_STREAMS) * refit_games
    advice = _confirm(measuring, measuring.climb(setup, knobs, now, games * SEARCH_SHARE), games)
    if not (advice.settings and refit_games):
        return advice
    confirmed, subjects = dict(advice.confirmed), {subject for subject, _ in advice.confirmed[ADVISED]}
    fitting, advised = min(refit_games * 2 // 3, 4 * REFIT_GAMES), setup.changed(ADVISED, advice.settings)
    for again in refitted(lab, replace(advised, stream=CONFIRM_STREAM), fitting):
        confirmed[again.name] = measuring.at(again, subjects, refit_games - fitting, searching=False)
    return replace(advice, confirmed=confirmed, games=measuring.spent + len(REFIT_STREAMS) * fitting)


def _confirm(measuring: Measuring, climbs: list[Climb], games: int) -> Advice:
    """Play the numbers together on fresh deals. One that misses is amended once, and is then given up.

    Each set of numbers has deals of its own. A number that one set confirmed keeps its figures, unless a later set
    confirms it afresh or clearly refutes it, so the games that are left go to the others.
    """
    setup, streams = Setup.of(measuring.lab), iter((CONFIRM_STREAM, *RETRY_STREAMS))
    tried, unconfirmed, held = dict[str, int](), Readings(), Readings()

    def changes(chosen: Sequence[Climb]) -> dict[str, int]:
        return {k: v for k, v in settings_at(chosen).items() if change(setup.rules, {k: v}) != setup.rules}

    def fresh(attempt: int) -> Setup:
        name = joined(ADVISED, f"attempt {attempt + 1}" * bool(attempt))
        return replace(setup.changed(name, changes(climbs)), stream=next(streams))

    there = fresh(0)
    for attempt, share in enumerate(ATTEMPT_SHARES):
        measuring.leeways = leeways(climbs)
        subjects = [subject for each in climbs for subject in each.knob.subjects]
        readings = measuring.at(there, subjects, (games - measuring.spent) * share, searching=False, known=held)
        for each in climbs:
            if _confirms(held, each.knob) and not (_confirms(readings, each.knob) or each.asked(readings, clear=True)):
                readings |= _own(held, [each])
        failed = [each for each in climbs if changes([each]) and not _confirms(readings, each.knob)]
        held = _own(readings, [each for each in climbs if each not in failed and _confirms(readings, each.knob)])
        if failed and not attempt:
            if [each for each in failed if each.amend(readings)]:
                there = fresh(1)
                continue
            if not any(each.asked(readings, clear=True) for each in failed):
                continue
        tried |= changes(failed)
        unconfirmed |= _own(readings, failed)
        climbs = [each for each in climbs if each not in failed]
        if not (failed and changes(climbs)) or share == 1:
            break
        there = fresh(attempt + 1)
    kept = {key: reading for key, reading in readings.items() if key not in unconfirmed}
    return Advice(changes(climbs), {ADVISED: kept}, tried, unconfirmed, measuring.spent)


def _own(readings: Readings, climbs: Sequence[Climb]) -> Readings:
    return {key: reading for key, reading in readings.items() if any(key[0] in each.knob.subjects for each in climbs)}


def _confirms(readings: Readings, knob: Knob) -> bool:
    targets = [reading for reading in readings.values() if reading.band and reading.subject in knob.subjects]
    return bool(targets) and all(map(fits, targets))


def refit_budget(setup: Setup, games: int) -> int:
    """The games for each re-fit with its confirmation: 0 if there are too few, or no weights to fit."""
    each = int(games * REFIT_SHARE)
    return each if each >= REFIT_GAMES * 1.5 and setup.players[0].brain == "expert" else 0


def games_for_refits() -> int:
    """The fewest games for advice that is confirmed under re-fits."""
    return int(REFIT_GAMES * 1.5 / REFIT_SHARE)


def refitted(lab: Lab, setup: Setup, games: int) -> list[Setup]:
    """The setup with its player fitted anew to its rules, twice and independently, on so many games each."""
    if not games or setup.players[0].brain != "expert":
        return []
    names = {joined(setup.name, f"re-fit {number}"): stream for number, stream in enumerate(REFIT_STREAMS, 1)}
    return [
        setup.played_by(name, lab.refit(name, setup.rules, setup.players[0], games=games, stream=stream))
        for name, stream in names.items()
    ]


def under_refits(lab: Lab, gauge: Gauge, setup: Setup, games: int) -> dict[str, Readings]:
    """Read the gauge under each re-fit. `games` is for one of them with its reading."""
    fitting = min(games * 2 // 3, 4 * REFIT_GAMES)
    setups = refitted(lab, setup, fitting)
    return dict(zip((setup.name for setup in setups), take(lab, gauge, setups, games - fitting), strict=True))
