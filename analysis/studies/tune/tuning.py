"""The order of a tuning: find the targets' bands, search, and confirm what was found on fresh deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from analysis.search import advice
from analysis.search.gauge import ALL_RULES, Gauge, Setup, joined, miss, take
from analysis.search.knobs import Knob, is_tier
from analysis.search.ladder import settings_at
from analysis.search.search import SEARCH_STREAM, Search, Step
from analysis.search.space import Space
from analysis.search.variants import UNCHANGED, change_of
from analysis.spec.budget import split, whole
from analysis.spec.plan import Arm, Lab
from analysis.stats import Ledger, Reading, exact
from analysis.studies import checks
from analysis.studies.actions import abuse, buyer
from analysis.studies.actions.gauge import DemandGauge, PriceGauge, enter
from analysis.studies.actions.targets import Targets
from analysis.studies.checks import Check
from analysis.studies.tasks import gauge as tasks
from analysis.studies.tasks.thresholds import ThresholdGauge, tier_bands
from analysis.studies.teams.rows import TaskRecord, median_last_turn
from analysis.studies.tiles.advice import ElementGauge
from analysis.studies.tiles.settings import aims_of, bands_of
from analysis.studies.tiles.standard import Standard
from analysis.studies.tune import ranges
from analysis.studies.tune.tiers import retiered
from analysis.subject import Subject
from sim.sets import settings_of

PLACEHOLDER = "placeholder"
TASKS = "tasks"
ROUNDS = 5
BANDS, SEARCH, BUYERS, RANGES = "finding the bands", "search", "fitting the buyers", "the range of each setting"
AFTER, BEFORE, ABUSE = "confirmation on fresh deals", "the present numbers on those deals", "abusers"
SKILL, TASK_STUDY, REFITS = "second skill level", "the task study at both lists", "two re-fits of the players"
EDGES, PACKAGE = "the edges at the ends of the ranges", "tiers and thresholds, in turns with the prices"
ROUGH_SHARE, TIERS_SHARE = 0.2, 0.2  # of those games; the thresholds get the rest, in two halves
SHARES = {
    BANDS: 10,
    PACKAGE: 25,
    SEARCH: 40,
    BUYERS: 8,
    RANGES: 4,
    AFTER: 16,
    BEFORE: 5,
    EDGES: 4,
    ABUSE: 8,
    SKILL: 5,
    TASK_STUDY: 10,
    REFITS: 25,
}
REFITS_FROM = 1_000_000

Spans = Mapping[str, Sequence[int]]  # by rule key, the least and the most that are as fair


@dataclass(frozen=True)
class Together:
    """Several gauges as one, with equal games. With only one, its arms keep their names."""

    gauges: Mapping[str, Gauge]

    def _parts(self, setup: Setup, games: int) -> list[tuple[Gauge, Setup, int]]:
        named = len(self.gauges) > 1
        return [
            (gauge, replace(setup, name=joined(setup.name, name * named)), games // len(self.gauges))
            for name, gauge in self.gauges.items()
        ]

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [arm for gauge, own, share in self._parts(setup, games) for arm in gauge.arms(own, share)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        return [reading for gauge, own, share in self._parts(setup, games) for reading in gauge.read(lab, own, share)]


@dataclass
class Tuning:
    """In the ledger the empty variant is the advised numbers on fresh deals, and `before` the rules' own."""

    lab: Lab
    space: Space
    ledger: Ledger
    settings: dict[str, int] = field(default_factory=dict)
    steps: Sequence[Step] = ()
    checks: list[Check] = field(default_factory=list)

    @property
    def prices(self) -> bool:
        return bool(self.space.ids("action"))

    @property
    def confirmed(self) -> bool:
        """False in a run that was stopped during its search."""
        return self.ledger.row(ALL_RULES, "miss").value is not None

    @property
    def before(self) -> str:
        own_prices = any(key.endswith(".price") for key, _ in self.lab.rules.settings)
        shipped = all(action.set == self.lab.rules.actions[0].set for action in self.lab.rules.actions)
        return PLACEHOLDER if self.prices and shipped and not own_prices else UNCHANGED

    @property
    def _in_turns(self) -> bool:
        """Tiers are searched, or tasks together with prices."""
        tiers = any(is_tier(knob.key) for knob in self.space.knobs)
        return tiers or (self.prices and bool(self.space.ids("task")))

    def run(self) -> None:
        games, lab = self._budget(), self.lab
        lab.announce([(part, Setup.of(lab).arm("", 1).match, count) for part, count in games.items() if count])
        fitting = games[BUYERS] // (ROUNDS + 5)
        gauge = self._search_in_turns(games, fitting) if self._in_turns else self._search_at_once(games, fitting)
        before = replace(Setup.of(lab), name=self.before, stream=advice.CONFIRM_STREAM)
        after = before.changed("", self.settings)
        before, after = (replace(setup, players=buyer.adapted(lab, setup, 2 * fitting)) for setup in (before, after))
        self._confirm(gauge, before, after, games)
        if self.prices:
            ranges.trim(lab, after, self.ledger, Targets.of(lab.experiment).edge, games[EDGES])
            self._repeat_task_study(before, after, games[TASK_STUDY] // 2)

    def _budget(self) -> dict[str, int]:
        first = self.lab.players[0]
        buying = self.prices and buyer.has_buyer(first)
        needed = {
            BANDS: bool(self.space.ids("task")),
            PACKAGE: self._in_turns,
            BUYERS: buying,
            ABUSE: buying,
            EDGES: self.prices,
            TASK_STUDY: self.prices,
            REFITS: self.lab.games >= REFITS_FROM and first.brain == "expert",
        }
        return whole(split(self.lab.games, SHARES, [part for part, wanted in needed.items() if not wanted]))

    def _gauges(self, setup: Setup, games: int) -> dict[str, Gauge]:
        gauges: dict[str, Gauge] = {"prices": PriceGauge(Targets.of(self.lab.experiment))} if self.prices else {}
        if task_ids := self.space.ids("task"):
            gauges[TASKS] = self._threshold_gauge(setup, task_ids, games)
        if self.space.elements:
            standard = Standard.of(bands_of(self.lab.experiment), aims_of(self.lab.experiment, self.lab.rules))
            gauges["elements"] = ElementGauge(self.lab, standard, self.space.elements)
        return gauges

    def _task_gauge(self, turn: int) -> tasks.TaskGauge:
        """With roles to tune, [bands] is the tile study's."""
        bands = tasks.TaskBands() if self.space.elements else tasks.TaskBands.of(self.lab.experiment)
        return tasks.TaskGauge(turn, bands.win_share, thrifty=True)

    def _difficulty(self, setup: Setup, part: str, games: float) -> tuple[int, list[Reading]]:
        """The turn of the one scale, and each task's place on it."""
        arm = tasks.without_exchange(setup).arm(part, games, play_on=True)
        self.lab.play([arm])
        rows = self.lab.rows(arm)
        turn = int(self.ledger.add(median_last_turn(rows), variant=setup.name or self.before).value or 0)
        return turn, tasks.scale(TaskRecord.of(rows), setup.rules, turn)

    def _threshold_gauge(self, setup: Setup, task_ids: list[str], games: int) -> ThresholdGauge:
        turn, fulfilled = self._difficulty(setup, "bands of the tiers", games)
        return ThresholdGauge(self._task_gauge(turn), task_ids, tier_bands(tasks.tier_marks(fulfilled, setup.rules)))

    def _search_at_once(self, games: Mapping[str, int], fitting: int) -> Together:
        gauge = Together(self._gauges(Setup.of(self.lab), games[BANDS]))
        self._enter(*self._search(self.space.knobs, gauge, self.space.fixed, games, fitting))
        return gauge

    def _search_in_turns(self, games: Mapping[str, int], fitting: int) -> Together:
        """Rough prices, the tiers at those, the thresholds, the prices in earnest, and the thresholds once more."""
        lab, found, spare = self.lab, dict(self.space.fixed), games[PACKAGE]
        by_tier = [knob for knob in self.space.knobs if is_tier(knob.key)]
        by_step = [knob for knob in self.space.knobs if knob.key.endswith(".threshold")]
        others = [knob for knob in self.space.knobs if knob not in by_tier + by_step]

        def there(name: str) -> Setup:
            return replace(Setup.of(lab).changed(name, found), stream=SEARCH_STREAM)

        if prices := [knob for knob in others if knob.subject.startswith("action:")]:
            demand = DemandGauge(Targets.of(lab.experiment))
            found |= Search(lab, prices, demand, there(""), rounds=ROUNDS).run(int(spare * ROUGH_SHARE))
            others = [replace(knob, start=found.get(knob.key, knob.start)) for knob in others]
        if by_tier:
            _, fulfilled = self._difficulty(there("search"), "tiers", spare * TIERS_SHARE)
            found |= retiered(there("").rules, fulfilled, by_tier)
        gauge = Together(self._gauges(there("search"), games[BANDS]))
        meter, half = gauge.gauges[TASKS], spare * (1 - ROUGH_SHARE - TIERS_SHARE) / 2
        assert isinstance(meter, ThresholdGauge)

        spans: Spans = {}
        if others:
            if by_step:
                found |= settings_at(advice.Measuring(lab, meter).climb(there("first"), by_step, None, half))
            rest = {name: each for name, each in gauge.gauges.items() if name != TASKS} or gauge.gauges
            found, spans = self._search(others, Together(rest), found, games, fitting)
        if by_step:
            count = half if others else 2 * half + games[SEARCH]
            found |= advice.Measuring(lab, meter).nearest(there("last"), by_step, count)
        self._enter(found, spans)
        return gauge

    def _search(
        self, knobs: Sequence[Knob], gauge: Together, held: Mapping[str, int], games: Mapping[str, int], fitting: int
    ) -> tuple[dict[str, int], Spans]:
        lab = self.lab
        screen = DemandGauge(Targets.of(lab.experiment)) if list(gauge.gauges) == ["prices"] else None
        search = Search(
            lab, knobs, gauge, Setup.of(lab).changed("", held), screen,
            lambda setup: buyer.adapted(lab, setup, fitting), ROUNDS,
        )  # fmt: skip
        found = search.run(games[SEARCH])
        search.probe(found, games[RANGES])
        self.steps, ends = search.steps, [[knob.at(end) for end in search.fair_range(found, knob)] for knob in knobs]
        return {**held, **found}, {key: sorted((low[key], high[key])) for low, high in ends for key in low}

    def _enter(self, settings: dict[str, int], spans: Spans) -> None:
        self.settings, present = settings, settings_of(self.lab.rules)
        for key, value in settings.items():
            subject = Subject.of_key(key)
            row = self.ledger.add(exact(value).named(subject, advice.ADVISED), at=key)
            self.ledger.put(replace(row, low=spans.get(key, (value,))[0], high=spans.get(key, (value,))[-1]))
            if isinstance(own := present.get(key), int):
                self.ledger.add(exact(own).named(subject, "setting"), variant=self.before, at=key)

    def _confirm(self, gauge: Gauge, before: Setup, after: Setup, games: Mapping[str, int]) -> None:
        lab = self.lab
        (new,), (old,) = take(lab, gauge, [after], games[AFTER]), take(lab, gauge, [before], games[BEFORE])
        abusers = abuse.measure(lab, after, Targets.of(lab.experiment), games[ABUSE]) if games[ABUSE] else []
        enter(self.ledger, [*new.values(), *abusers])
        enter(self.ledger, old.values(), before.name)
        self.ledger.add(change_of(miss(old.values()), miss(new.values())))
        skill = checks.second_skill(lab, after)
        enter(self.ledger, take(lab, gauge, [skill.setup], games[SKILL])[0].values(), skill.name)
        refitted = advice.under_refits(lab, gauge, after, games[REFITS] // 2)
        self.checks = [skill, *checks.refits([replace(after, name=name) for name in refitted])]
        for name, readings in refitted.items():
            enter(self.ledger, readings.values(), name)

    def _repeat_task_study(self, before: Setup, after: Setup, games: int) -> None:
        """Both lists on one scale: the median game's last turn at the advised one."""
        setups = [replace(setup, name=joined(setup.name, "task study")) for setup in (before, after)]
        arms = [arm for setup in setups for arm in self._task_gauge(0).arms(setup, games)]
        self.lab.play(arms)
        gauge = self._task_gauge(int(self.ledger.add(median_last_turn(self.lab.rows(arms[-1]))).value or 0))
        old, new = take(self.lab, gauge, setups, games)
        for variant, readings in ((before.name, old), ("", new)):
            self.ledger.add_all(
                (r for r in readings.values() if r.band or not self.ledger.get(*r.key, variant)), variant=variant
            )
        self.ledger.add_all(change_of(old[key], share) for key, share in new.items() if share.band)
