"""The order of a tuning: place the tiers, search all numbers together, and hold them against the present ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.search import refits
from analysis.search.advice import changes, enter_numbers
from analysis.search.gauge import ALL_RULES, Gauge, Setup, joined, miss, take
from analysis.search.knobs import is_tier
from analysis.search.rounds import Survey, Surveys
from analysis.search.search import FIRST_STREAM, MOST_TRIALS, Found, Search, Settings
from analysis.search.space import Space
from analysis.search.variants import ADVISED, UNCHANGED, change_of
from analysis.spec.budget import split, whole
from analysis.spec.plan import Arm, Lab
from analysis.stats import Ledger, Reading, exact
from analysis.studies import checks
from analysis.studies.actions import abuse, buyer
from analysis.studies.actions.gauge import PriceGauge, enter
from analysis.studies.actions.targets import Targets
from analysis.studies.checks import Check
from analysis.studies.tasks import gauge as tasks
from analysis.studies.tasks.thresholds import ThresholdGauge, tier_bands
from analysis.studies.teams.rows import TaskRecord, median_last_turn
from analysis.studies.tiles.advice import ElementGauge
from analysis.studies.tiles.settings import aims_of, bands_of
from analysis.studies.tiles.standard import Standard
from analysis.studies.tune.prices import Demand, price_survey
from analysis.studies.tune.tiers import retiered
from analysis.subject import Subject
from sim.sets import settings_of

PLACEHOLDER = "placeholder"
TASKS = "tasks"
BANDS, SEARCH, BUYERS = "finding the bands", "search", "fitting the buyers"
ROUGH, TIERS = "rough prices, to measure the tasks at", "the tiers"
AFTER, BEFORE, ABUSE = "the numbers found, on fresh deals", "the present numbers on those deals", "abusers"
SKILL, TASK_STUDY, REFITS = "second skill level", "the task study at both lists", "two re-fits of the players"
SHARES = {
    ROUGH: 4, TIERS: 4, BANDS: 4, SEARCH: 50, BUYERS: 8, AFTER: 16, BEFORE: 5, ABUSE: 8, SKILL: 5, TASK_STUDY: 10,
    REFITS: 25,
}  # fmt: skip
FITS = MOST_TRIALS + 8  # of the buyers: one for each trial, and a double one for each of the two lists
REFITS_FROM = 1_000_000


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
    settings: dict[str, Any] = field(default_factory=dict)
    found: Sequence[Found] = ()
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
    def better(self) -> bool:
        """Whether what was found clearly misses less than the present numbers, or the designer has barred those."""
        own = {key: value for key, value in settings_of(self.lab.rules).items() if isinstance(value, int)}
        barred = any(not k.low <= own.get(k.key, k.low) <= k.high for k in self.space.knobs if not is_tier(k.key))
        barred |= bool(changes(self.lab.rules, self.space.fixed))
        return barred or self.ledger.row(ALL_RULES, "miss_change").sign < 0

    def run(self) -> None:
        games, lab = self._budget(), self.lab
        lab.announce([(part, Setup.of(lab).arm("", 1).match, count) for part, count in games.items() if count])
        gauge, fitting = self._search(games), games[BUYERS] // FITS
        before = replace(Setup.of(lab), name=self.before, stream=refits.CONFIRM_STREAM)
        after = before.changed("", self.settings)
        before, after = (replace(setup, players=buyer.adapted(lab, setup, 2 * fitting)) for setup in (before, after))
        self._confirm(gauge, before, after, games)
        if self.prices:
            self._repeat_task_study(before, after, games[TASK_STUDY] // 2)

    def _budget(self) -> dict[str, int]:
        first, tasked = self.lab.players[0], bool(self.space.ids("task"))
        buying = self.prices and buyer.has_buyer(first)
        needed = {
            ROUGH: self.prices and tasked,
            TIERS: any(is_tier(knob.key) for knob in self.space.knobs),
            BANDS: tasked,
            BUYERS: buying,
            ABUSE: buying,
            TASK_STUDY: self.prices,
            REFITS: self.lab.games >= REFITS_FROM and first.brain == "expert",
        }
        return whole(split(self.lab.games, SHARES, [part for part, wanted in needed.items() if not wanted]))

    def _search(self, games: Mapping[str, int]) -> Together:
        """Tasks are harder at dear prices, so their tiers and bands are found at rough ones."""
        lab, held = self.lab, dict(self.space.fixed)
        knobs = [knob for knob in self.space.knobs if not is_tier(knob.key)]

        def there(settings: Settings, name: str, stream: int = FIRST_STREAM) -> Setup:
            return replace(Setup.of(lab).changed(name, settings), stream=stream)

        def demand(settings: Settings, subjects: Collection[str], name: str, stream: int) -> Survey:
            return Demand(lab, there(settings, name, stream), Targets.of(lab.experiment))

        prices = [knob for knob in knobs if knob.subject.kind == "action"] if games[ROUGH] else []
        rough = Search(demand, games[ROUGH], "search at rough prices", 2 * FIRST_STREAM)
        starts = {each.knob: each.value for each in rough.run(prices, held=held, nearest=True, ranges=False)}
        knobs = [replace(knob, start=starts.get(knob, knob.start)) for knob in knobs]
        roughly = {key: at for knob, value in starts.items() for key, at in knob.at(value).items()}
        if games[TIERS]:
            setup = there(held | roughly, "search")
            tiers = [knob for knob in self.space.knobs if is_tier(knob.key)]
            held |= retiered(setup.rules, self._difficulty(setup, "tiers", games[TIERS])[1], tiers)
        gauges, players = self._gauges(there(held | roughly, "search"), games[BANDS]), lab.players

        def bench(settings: Settings, subjects: Collection[str], name: str, stream: int) -> Survey:
            nonlocal players
            setup = replace(there(settings, name, stream), players=players)
            players = buyer.adapted(lab, setup, games[BUYERS] // FITS)
            return self._survey(gauges, replace(setup, players=players), {Subject(each).kind for each in subjects})

        self.found = Search(bench, games[SEARCH]).run(knobs, held=held, nearest=True)
        self._enter(held)
        return Together(gauges)

    def _gauges(self, setup: Setup, games: int) -> dict[str, Any]:
        gauges: dict[str, Gauge] = {"prices": PriceGauge(Targets.of(self.lab.experiment))} if self.prices else {}
        if task_ids := self.space.ids("task"):
            gauges[TASKS] = self._threshold_gauge(setup, task_ids, games)
        if self.space.elements:
            standard = Standard.of(bands_of(self.lab.experiment), aims_of(self.lab.experiment, self.lab.rules))
            gauges["elements"] = ElementGauge(self.lab, standard, self.space.elements)
        return gauges

    def _survey(self, gauges: Mapping[str, Any], setup: Setup, kinds: Collection[str]) -> Survey:
        own = {name: replace(setup, name=joined(setup.name, name)) for name in gauges}
        surveys = [price_survey(self.lab, own["prices"], gauges["prices"])] if "action" in kinds else []
        surveys += [gauges[TASKS].survey(self.lab, own[TASKS])] if "task" in kinds else []
        return Surveys(surveys + ([gauges["elements"].survey(own["elements"])] if "elements" in gauges else []))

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

    def _enter(self, held: Settings) -> None:
        self.settings = {**held, **{key: value for each in self.found for key, value in each.settings.items()}}
        for key, value in held.items():
            self.ledger.add(exact(value).named(Subject.of_key(key), ADVISED), at=key)
        for found in self.found:
            enter_numbers(self.ledger, found, self.settings)
        for key, own in settings_of(self.lab.rules).items():
            if key in self.settings and isinstance(own, int):
                self.ledger.add(exact(own).named(Subject.of_key(key), "setting"), variant=self.before, at=key)

    def _confirm(self, gauge: Gauge, before: Setup, after: Setup, games: Mapping[str, int]) -> None:
        lab = self.lab
        (new,), (old,) = take(lab, gauge, [after], games[AFTER]), take(lab, gauge, [before], games[BEFORE])
        abusers = abuse.measure(lab, after, Targets.of(lab.experiment), games[ABUSE]) if games[ABUSE] else []
        enter(self.ledger, [*new.values(), *abusers])
        enter(self.ledger, old.values(), before.name)
        self.ledger.add(change_of(miss(old.values()), miss(new.values())))
        skill = checks.second_skill(lab, after)
        enter(self.ledger, take(lab, gauge, [skill.setup], games[SKILL])[0].values(), skill.name)
        refitted = refits.under_refits(lab, gauge, after, games[REFITS] // 2)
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
