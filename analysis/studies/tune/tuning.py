"""The order of a tuning: search, confirm on fresh deals, and hold what was found against the present rules.

`tasks` and `actions` advise by it too, each on its own settings.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from analysis.audit import stage
from analysis.search import refits
from analysis.search.advice import changes, enter_numbers
from analysis.search.gauge import Gauge, Gauged, Setup, miss
from analysis.search.knobs import Knob, in_order, is_tier
from analysis.search.response import Response
from analysis.search.rounds import FIRST_SHARE, Survey, Surveys, first_round, settle
from analysis.search.search import Found, Search, Settings
from analysis.search.space import Space
from analysis.search.variants import ADVISED, change_of
from analysis.spec.plan import Lab
from analysis.stats import BORDERLINE, FINE, Reading, is_flagged
from analysis.studies import checks
from analysis.studies.checks import Check
from analysis.studies.teams import buyer
from analysis.studies.teams.abuse import AbuseGauge
from analysis.studies.teams.aims import Targets, TaskBands
from analysis.studies.teams.prices import PRICE_MEASURES, TOO_DEAR, DemandGauge, PriceGauge, enter
from analysis.studies.teams.tasks import CASUAL_LUCK, HAND_LUCK, LuckGauge, TaskGauge
from analysis.studies.tiles.advice import ElementGauge
from analysis.studies.tiles.settings import aims_of, bands_of
from analysis.studies.tiles.standard import Standard
from analysis.studies.tune.deck import DECK, Deck, FormGauge
from analysis.studies.tune.forms import cards_of
from analysis.studies.tune.gauges import LengthGauge, OwnDemand, PriceAlone, SkillGauge, Unjudged
from sim.sets import change, settings_of

# Games in a first look, where the budget allows them all.
LOOKS = {
    "games": 16_000, "second skill level": 8_000, "length": 3_000, "skill": 6_000, "edges": 6_000, "abusers": 8_000,
    "elements": 12_000,
}  # fmt: skip
PRICE_TRIAL, RANGE_TRIAL, FEWEST_IN_A_TRIAL, OTHER_TABLE, FITTING = 600, 400, 200, 3_000, 3_000
FIRST_DRAFTS, DRAFTS, FURTHER_DRAFTS = (8, 1_000), (14, 2_000), (4, 3_000)  # how many, and the games of each
MOST_CHECKS, GOOD_ENOUGH = 3, 0.4  # the miss that the fit may expect of a deck which has passed its check
OF_THE_DECK = ("games", "second skill level", "length")
ENOUGH = {"action": 100_000, "task": 200_000, "elements": 200_000}  # games for full looks, with each kind searched
PRESENT_SHARE, LATER_SHARE = 0.25, 0.18  # of a look, for the present rules; of the games, for all that follows a check
TEAM_TABLES, REFITS_FROM = (2, 4, 6), 1_000_000
STRIDE = 1.4  # times a price, from which the end of its range is looked for


@dataclass
class Tuning:
    """In the ledger, the variant `after` is what was found on fresh deals, and `before` the present rules."""

    lab: Lab
    space: Space
    games: int
    after: str
    before: str
    settings: dict[str, Any] = field(default_factory=dict)  # that were found, whether or not they are advised
    better: bool = False  # they clearly miss less than the present ones, or the designer has barred those
    stands: bool = False  # they are advised, or the present ones meet every aim
    present_is_fair: bool = False
    other_tables: dict[int, dict[str, Any]] = field(default_factory=dict)  # what differs there, by players
    checks: list[Check] = field(default_factory=list)
    audits: list[stage.Table] = field(default_factory=list)  # of the players, under what was found

    def __post_init__(self) -> None:
        self.prices = [knob for knob in self.space.knobs if knob.subject.kind == "action"]
        self.of_tasks = [knob for knob in self.space.knobs if knob.subject.kind == "task"]
        self.search, self.found, self.setup = Search(self._bench, self.games), dict[str, Found](), Setup.of(self.lab)
        self.surveying: Callable[[Setup, Collection[str]], Survey] = self._demand
        wanted = {"action": self.prices, "task": self.of_tasks, "elements": self.space.elements}
        self.enough = sum(games for kind, games in ENOUGH.items() if wanted[kind]) or 1
        self.deck: Deck | None = None

    @cached_property
    def bands(self) -> TaskBands:
        """With roles to tune, [bands] is the tile study's."""
        return TaskBands() if self.space.elements else TaskBands.of(self.lab.experiment)

    @cached_property
    def targets(self) -> Targets:
        return Targets.of(self.lab.experiment)

    def run(self, present: Sequence[Reading] = ()) -> None:
        """`present` are the figures of the present rules, where a study has entered them."""
        refitting = self.games // 4 * (self.games >= REFITS_FROM)
        later = min(self.games, self.enough) * LATER_SHARE
        self.search.games -= refitting + later
        self._begin()
        uncorrected, found = self.setup, self._search_and_check()
        self.search.games += later
        present = present or self._present(uncorrected)
        self._conclude(found, present)
        if self.stands:
            self._ranges()
            self._other_tables()
            self._refits(refitting)

    def _size(self, games: int, fewest: int = 0) -> int:
        return max(int(games * min(self.games / self.enough, 1)), fewest)

    def _at(self, settings: Settings, name: str, stream: int) -> Setup:
        return replace(self.setup.changed(name, settings), stream=stream)

    def _bench(self, settings: Settings, subjects: Collection[str], name: str, stream: int) -> Survey:
        return self.surveying(self._at(settings, name, stream), subjects)

    def _run(
        self,
        surveying: Callable[[Setup, Collection[str]], Survey],
        knobs: Sequence[Knob | Response],
        share: float,
        **how: Any,
    ) -> list[Found]:
        """Search some knobs on a share of the games that are left, with all else as it stands."""
        self.surveying, kept = surveying, self.search.games * (1 - share)
        self.search.games -= kept
        found = self.search.run(knobs, **{"held": self.settings, "nearest": True, "ranges": False, **how})
        self.search.games += kept
        return [each for each in found if each.knob.key]

    def _take(self, found: Iterable[Found]) -> None:
        self.found |= {each.knob.key: each for each in found}
        numbers = (each.settings for each in self.found.values())
        self.settings = in_order(self.held, *numbers, self.deck.settings if self.deck else {})

    def _begin(self) -> None:
        """What does not turn on the tasks: the elements' rates, rough prices, and the buyers at those."""
        of_deck = [knob for knob in self.of_tasks if not is_tier(knob.key) and not knob.key.endswith(".threshold")]
        self.held = in_order(self.space.fixed, *(changes(self.lab.rules, knob.at(knob.start)) for knob in of_deck))
        self._take(())
        if others := [knob for knob in self.space.knobs if knob not in (*self.prices, *self.of_tasks)]:
            share = 0.6 * ENOUGH["elements"] / self.enough
            self._take(self._run(lambda setup, _: self._elements.survey(setup), others, share, ranges=True))
        self.present = change(self.lab.rules, self.settings)
        if self.prices:
            self._price()
            fitting, roughly = self._size(FITTING), self._at(self.settings, "search", 0)
            self.setup = replace(self.setup, players=buyer.adapted(self.lab, roughly, fitting))
            self.search.games -= fitting
        if self.of_tasks and self.present.team:
            self.deck = Deck(cards_of(self.present, self.of_tasks, self.space.fixed), self.present.team, self.bands)

    @cached_property
    def _elements(self) -> ElementGauge:
        standard = Standard.of(bands_of(self.lab.experiment), aims_of(self.lab.experiment, self.lab.rules))
        return ElementGauge(self.lab, standard, self.space.elements)

    @property
    def _own_demand(self) -> OwnDemand:
        return OwnDemand(self.targets, {knob.subject: knob.low for knob in self.prices})

    def _demand(self, setup: Setup, subjects: Collection[str]) -> Survey:
        return Gauged(self.lab, self._own_demand, setup, "games", self._size(PRICE_TRIAL, FEWEST_IN_A_TRIAL))

    def _price(self) -> None:
        """From the designer's own prices each time, so that none stays where other tasks had pushed it."""
        self._take(self._run(self._demand, self.prices, 0.1 if self.of_tasks else 0.3))

    def _drafts(self, count: int, size: int, share: float) -> None:
        """Thresholds, tiers, other rules and prices move together."""

        def survey(setup: Setup, subjects: Collection[str]) -> Survey:
            games, skills = self._size(size, FEWEST_IN_A_TRIAL), (setup, self._second_skill(setup))
            parts = [Gauged(self.lab, FormGauge(n), each, each.name, games, (DECK,)) for n, each in enumerate(skills)]
            parts += [Gauged(self.lab, self._own_demand, setup, setup.name, games)] * bool(self.prices)
            return Surveys([*parts, Gauged(self.lab, LengthGauge(self.present), setup, "length", games // 3, (DECK,))])

        if self.deck:
            prices = [replace(knob, start=self.found[knob.key].value) for knob in self.prices]
            found = self._run(survey, [self.deck, *prices], share, most=count, held=self._without_deck())
            self.deck.conclude()
            self._take(found)

    def _without_deck(self) -> Settings:
        return in_order(self.held, *(each.settings for each in self.found.values()))

    def _second_skill(self, setup: Setup) -> Setup:
        check = checks.second_skill(self.lab, setup)
        return replace(check.setup, name=f"{setup.name}; {check.name}")

    def _search_and_check(self) -> list[Reading]:
        """What fails its check is searched further, while there are games for another. The deck is checked first."""
        self._drafts(*FIRST_DRAFTS, 0.15)
        if self.deck and self.prices:
            self._price()
        self._drafts(*DRAFTS, 0.5)
        for number in range(1, MOST_CHECKS + 1):
            parts = self._check(number)
            played: dict[Hashable, int] = {}
            if number == MOST_CHECKS or self.search.games < 2.5 * sum(Surveys(parts).first_round().values()):
                break
            of_the_deck = [part for part in parts if part.part in OF_THE_DECK]
            redrafted = self._redrafted(self._learned(of_the_deck, played, 0.35))
            if not (redrafted or self._repriced(self._settled(parts, played, 0.35))):
                break
        if self._corrected():
            self._price()
            parts, played = self._check(number + 1), {}
        return self._learned(parts, played, 1)

    def _check(self, number: int) -> list[Gauged]:
        return self._parts(self._at(self.settings, f"check {number}", refits.CONFIRM_STREAM - number))

    def _corrected(self) -> bool:
        """Other prices and tasks bring up choices that the audit of the present rules hardly saw."""
        lab, found = self.lab, self._at(self.settings, ADVISED, 0)
        if (self.prices or self.deck) and stage.will_audit(lab) and found.rules != lab.rules:
            self.audits = stage.calibrate(lab, int(stage.SHARE * lab.usual_games), advice=found)
            self.setup = replace(self.setup, players=lab.seated(found.rules, found.players))
        return self.setup.players != found.players

    def _learned(self, parts: Sequence[Gauged], played: dict[Hashable, int], share: float) -> list[Reading]:
        """The deck's fit learns from a check too."""
        again, found = bool(played), self._settled(parts, played, share)
        if self.deck:
            own = {part.part: part for part in parts}
            forms = [replace(own[part], gauge=FormGauge(skill)) for skill, part in enumerate(OF_THE_DECK[:2])]
            self.deck.learn([*found, *(reading for part in forms for reading in part.read(played))], again=again)
        return found

    def _redrafted(self, found: Sequence[Reading]) -> bool:
        """Hand luck is the chief aim, so borderline will not do beyond its line."""
        own, checked = [reading for reading in found if reading.measure not in PRICE_MEASURES], self.settings
        failed = any(is_flagged(r.verdict()) or (r.measure in (HAND_LUCK, CASUAL_LUCK) and r.overshoot) for r in own)
        if self.deck and (failed or self.deck.shortfall > GOOD_ENOUGH):
            self.deck.conclude()
            self._drafts(*FURTHER_DRAFTS, 0.3)
        return self.settings != checked

    def _repriced(self, found: Sequence[Reading]) -> bool:
        failed, checked = [reading for reading in found if is_flagged(reading.verdict())], self.settings
        if any(reading.measure in PRICE_MEASURES for reading in failed):
            self.prices = [self._narrowed(knob, failed) for knob in self.prices]
            self._price()
        return self.settings != checked

    def _narrowed(self, knob: Knob, failed: Sequence[Reading]) -> Knob:
        """Without the price that failed, if it has another."""
        price, own = self.found[knob.key].value, [r.verdict() for r in failed if r.subject in knob.subjects]
        low, high = (knob.low, price - 1) if own and own[0] in TOO_DEAR else (price + 1, knob.high)
        return replace(knob, low=low, high=high, start=min(max(knob.start, low), high)) if own and low <= high else knob

    def _parts(self, setup: Setup, scale: float = 1, *, changed: bool = True) -> list[Gauged]:
        """Every aim that the settings bear on."""
        gauges: list[tuple[str, Gauge, Setup]] = [("elements", self._elements, setup)] if self.space.elements else []
        if self.deck:
            gauges += [("games", TaskGauge(self.bands), setup)]
            luck = LuckGauge(self.bands.casual_hand_luck, CASUAL_LUCK)
            gauges += [("second skill level", luck, self._second_skill(setup))]
            gauges += [("length", LengthGauge(self.present, self.bands), setup)] * changed
            gauges += [("skill", SkillGauge(self.present), setup)] * changed
        elif self.prices:
            gauges += [("games", Unjudged(TaskGauge(self.bands)), setup)]
        if self.prices:
            gauges += [("edges", PriceGauge(self.targets), setup), ("games", DemandGauge(self.targets), setup)]
            gauges += [("abusers", AbuseGauge(self.targets), setup)] * changed
        return [Gauged(self.lab, gauge, at, part, self._size(int(LOOKS[part] * scale))) for part, gauge, at in gauges]

    def _settled(self, parts: Sequence[Gauged], played: dict[Hashable, int], share: float) -> list[Reading]:
        """Play a share of the games that are left, until each target has its answer. `played` is kept up to date."""
        survey, games = Surveys(parts), max(self.search.games, 0) * share
        new = {part: count for part, count in survey.first_round().items() if part not in played}
        before, first = sum(played.values()), first_round(games / FIRST_SHARE, new)
        played |= settle(survey, before + games, played | first, question=lambda target, _: target.key)[0]
        self.search.games -= sum(played.values()) - before
        return list({reading.key: reading for part in parts for reading in part.read(played)}.values())

    def _present(self, setup: Setup) -> list[Reading]:
        setup = replace(setup, name=self.before, stream=refits.CONFIRM_STREAM)
        found = self._settled(self._parts(setup, PRESENT_SHARE, changed=False), {}, 0.4)
        enter(self.lab.ledger, found, self.before)
        return found

    def _conclude(self, found: Sequence[Reading], present: Sequence[Reading]) -> None:
        ledger, rules = self.lab.ledger, self.lab.rules
        enter(ledger, found, self.after)
        ledger.add_all(self.deck.savings() if self.deck else (), variant=self.after)
        in_all = ledger.add(change_of(miss(present), miss(found)), variant=self.after)
        nearer = in_all.sign < 0 or (in_all.sign == 0 and self._nearer_where_searched(found, present))
        own = {key: value for key, value in settings_of(rules).items() if isinstance(value, int)}
        barred = any(not knob.low <= own.get(knob.key, knob.low) <= knob.high for knob in self.space.knobs)
        barred |= bool(changes(rules, self.space.fixed))
        mended = _fair(found) and any(is_flagged(reading.verdict()) for reading in present)
        same, self.present_is_fair = change(rules, self.settings) == rules, _fair(present)
        self.better = not same and (mended or (nearer and not self.present_is_fair) or barred)
        self.stands = self.better or self.present_is_fair or (same and _fair(found))
        for each in self.found.values() if self.better else ():
            enter_numbers(ledger, each, self.settings)

    def _nearer_where_searched(self, found: Sequence[Reading], present: Sequence[Reading]) -> bool:
        """The doubt about all that was left alone must not hide a clear gain."""
        searched = {subject for knob in self.space.knobs for subject in knob.subjects}
        before, after = (miss(each for each in side if each.subject in searched) for side in (present, found))
        return before.known and after.known and after.interval(1)[1] < before.interval(1)[0]

    @property
    def advised(self) -> dict[str, Any]:
        return self.settings if self.better else {}

    @property
    def shown(self) -> str:
        """The variant of the rules that the findings are about."""
        return self.after if self.better or (self.stands and not self.present_is_fair) else self.before

    def _ranges(self) -> None:
        """Each price that is fair moves alone, to either side."""
        prices, ledger = settings_of(change(self.lab.rules, self.advised)), self.lab.ledger
        for place, knob in enumerate(self.prices):
            fair, price = not ledger.row(knob.subject, "win_edge", self.shown).flagged, int(str(prices[knob.key]))
            ends = (self._end(knob, price, way, 0.3 / (len(self.prices) - place)) if fair else price for way in (-1, 1))
            found = Found(knob, price, passed=fair, exhausted=False, span=(next(ends), next(ends)), targets=())
            enter_numbers(ledger, found, found.settings)

    def _end(self, knob: Knob, price: int, way: int, share: float) -> int:
        """The furthest price that passes: each search starts far out, and the next goes on beyond what it found."""

        def survey(setup: Setup, about: Collection[str]) -> Survey:
            games = self._size(RANGE_TRIAL, FEWEST_IN_A_TRIAL)
            return Gauged(self.lab, PriceAlone(self.targets, knob.subject), setup, "games", games, tuple(about))

        while True:
            low, high = (price + 1, knob.high) if way > 0 else (knob.low, price - 1)
            if low > high:
                return price
            knob = replace(knob, low=low, high=high, start=min(max(round(price * STRIDE**way), low), high))
            (found,) = self._run(survey, [knob], share, held=self.advised)
            if not found.passed:
                return price
            knob, price = found.narrowed, found.value

    def _other_tables(self) -> None:
        """The tasks stay as they are printed. The prices are searched again, since a player's points differ."""
        lab, own = self.lab, self.setup
        tables = [seats for seats in TEAM_TABLES if seats != lab.seats and seats in (lab.rules.players or TEAM_TABLES)]
        for place, seats in enumerate(tables if self.prices or self.deck else ()):
            self.setup = replace(own, players=lab.seating("", lab.rules, seats))
            prices = settings_of(change(lab.rules, self.advised))
            knobs = [replace(knob, start=int(str(prices[knob.key]))) for knob in self.prices]
            found = self._run(self._demand, knobs, 0.5 / (len(tables) - place), held=self.advised)
            moved = {key: value for each in found for key, value in each.settings.items() if value != prices[key]}
            setup = self._at(in_order(self.advised, moved), f"{seats} players", refits.CONFIRM_STREAM)
            games = int(min(self._size(OTHER_TABLE), self.search.games / (len(tables) - place)))
            gauges: list[Gauge] = [TaskGauge(self.bands), *[DemandGauge(self.targets)] * bool(self.prices)]
            for gauge in gauges:
                for reading in Gauged(lab, gauge, setup, "games", games).read({"games": games}):
                    row = lab.ledger.table(seats).add(reading, variant=setup.name)
                    lab.ledger.put(replace(row, verdict=row.verdict * row.flagged, games_needed=None))
            self.search.games -= games
            self.other_tables[seats] = moved
        self.setup = own

    def _refits(self, games: int) -> None:
        setup = self._at(self.advised, self.after, refits.CONFIRM_STREAM)
        gauge = self._parts(setup)[0].gauge if self.deck or self.space.elements else PriceGauge(self.targets)
        for number, (name, readings) in enumerate(refits.under_refits(self.lab, gauge, setup, games // 2).items(), 1):
            enter(self.lab.ledger, readings.values(), name)
            self.checks.append(Check(replace(setup, name=name), "refit", str(number)))


def _fair(readings: Iterable[Reading]) -> bool:
    return all(reading.verdict() in ("", FINE, BORDERLINE) for reading in readings)
