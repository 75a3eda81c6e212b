"""The deck that should meet the aims with the smallest change, among all that some forms make."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from analysis.search.response import AIM
from analysis.stats import TOLERANCE, Floats
from analysis.studies.teams.aims import TaskBands
from analysis.studies.tune.fit import WORTH, Expected
from analysis.studies.tune.forms import OUT, Card, Form
from sim.model import Team

MARGIN = AIM * TOLERANCE  # of each band, that a choice keeps clear of
CHANGE_COST = 0.04  # of the least change, where a figure that is expected on its line costs 1
LADDER_MARGIN = 0.04
BARRED, SHORT = 1e6, 10.0  # what a deck costs that may not be, and each task that a tier is short of
SPARE_TASKS = 2  # that a tier keeps beyond those dealt, if it had them: else a hand is no secret
HEATS, COOLING = np.array([0, *np.geomspace(0.04, 0.4, 9)]), (*np.geomspace(1, 0.05, 12), 0, 0)
COMPANY = 0.5, 2.0  # the doubt that a task adds to all others, if it changes within its tier and if it leaves it
DRAWS = 100

Decks = NDArray[np.intp]  # a row for each, with the number of every card's form


class Choice:
    """`caution` is how much of its doubt counts against a form: at 0 an untried one is taken at its word.

    What is expected holds beside the tasks that were last `played`, so every step away from those adds to the doubt.
    """

    def __init__(
        self,
        cards: Sequence[Card],
        forms: Sequence[Form],
        played: Sequence[Form],
        expected: Expected,
        team: Team,
        bands: TaskBands,
    ) -> None:
        self.cards, self.forms, self.expected, self.team, self.bands = cards, forms, expected, team, bands
        self.points, self.thresholds = np.array([(form.points, form.threshold) for form in forms]).T
        self.played = self.numbered(played)
        by_task = {card.task.id: card for card in cards}
        self.changes = np.array([by_task[form.task].change(form) for form in forms])
        self.offers = [np.flatnonzero([form.task == card.task.id for form in forms]) for card in cards]
        self.new = np.array([card.task.points == OUT for card in cards])
        pairs = list(combinations(enumerate(cards), 2))
        self.kin = [(a, b) for (a, one), (b, two) in pairs if one.family == two.family]
        self.tied = [
            (a, b, values)
            for (a, one), (b, two) in pairs
            for field, values in (("threshold", self.thresholds), ("points", self.points))
            if field in one.knobs and one.knobs[field] is two.knobs.get(field)
        ]

    def best(self, caution: float, seed: int) -> list[Form]:
        """By annealing, since a tier's tasks must often move together. Chains of different heats run side by side."""
        chance, decks = np.random.default_rng(seed), np.tile(self.played, (len(HEATS), 1))
        for cooled in COOLING:
            for place, offers in enumerate(self.offers):
                tried = np.repeat(decks[:, None], len(offers), axis=1)
                tried[:, :, place] = offers
                costs = self._costs(tried.reshape(-1, decks.shape[1]), caution).reshape(len(HEATS), -1)
                luck = cooled * HEATS[:, None] * chance.gumbel(size=costs.shape)
                decks[:, place] = offers[np.argmin(costs - luck, axis=1)]
        decks = self._with_replacements(decks[np.argmin(self._costs(decks, caution))])
        return [self.forms[number] for number in decks[np.argmin(self._costs(decks, caution))]]

    def _with_replacements(self, deck: Decks) -> Decks:
        """The deck, and each that has a new task in place of an old one. Either step alone would break a tier."""
        dealt, found = self.points[deck], [deck]
        for old, new in product(np.flatnonzero(dealt != OUT), np.flatnonzero(self.new & (dealt == OUT))):
            leaving = [form for form in self.offers[old] if self.points[form] == OUT]
            coming = [form for form in self.offers[new] if self.points[form] == dealt[old]]
            for forms in product(leaving, coming):
                found.append(deck.copy())
                found[-1][[old, new]] = forms
        return np.array(found)

    def numbered(self, forms: Sequence[Form]) -> Decks:
        return np.array([[self.forms.index(form) for form in forms]])

    def _costs(self, decks: Decks, caution: float) -> Floats:
        changes = CHANGE_COST * self.changes[decks].sum(axis=1)
        return np.round(self.miss(decks, caution) + self._faults(decks) + changes, 6)

    def saving(self, deck: Sequence[Form], place: int) -> Floats:
        """By skill, draws from the fit of how much more often the better hand would win with one card as it was."""
        undone = [*deck[:place], self.cards[place].start, *deck[place + 1 :]]
        decks, worth = np.vstack([self.numbered(deck), self.numbered(undone)]), self.expected.worth
        draws = worth + np.random.default_rng(place).normal(size=(DRAWS, *worth.shape)) * np.sqrt(self.expected.doubt)
        return np.hstack([np.diff(self._luck(decks, drawn[:, decks], 0.0)[0]) for drawn in draws])

    def luck(self, decks: Decks, caution: float) -> tuple[Floats, Floats]:
        """By skill, how far above even the better hand should win. And how far from even each task's holders should."""
        moves = (decks != self.played) * np.where(self.points[decks] == self.points[self.played], *COMPANY)
        company = WORTH["beside"][1] ** 2 * moves.sum(axis=1, keepdims=True)
        return self._luck(decks, self.expected.worth[:, decks], caution * (self.expected.doubt[:, decks] + company))

    def _luck(self, decks: Decks, worth: Floats, doubt: Floats | float) -> tuple[Floats, Floats]:
        variance, edges = np.zeros(worth.shape[:2]), np.zeros(decks.shape)
        for points in set(self.team.hand):
            within, dealt = self.points[decks] == points, self.team.hand.count(points)
            size = np.maximum(within.sum(axis=1), 1)
            apart = (worth - ((worth * within).sum(axis=2) / size)[..., None]) * within
            undealt = np.maximum(size - dealt, 0) / np.maximum(size - 1, 1)
            variance += 2 * dealt * undealt * (apart**2 + doubt * within).sum(axis=2) / size
            edges += apart[0] * undealt[:, None]
        return np.sqrt(2 / np.pi * variance), edges

    def miss(self, decks: Decks, caution: float) -> Floats:
        bands, expected, (luck, edges) = self.bands, self.expected, self.luck(decks, caution)
        rooms, done = np.array([[bands.hand_luck], [bands.casual_hand_luck]]) - 0.5, expected.fulfilled[decks]
        (least, most), dealt = bands.fulfilled, self.points[decks] != OUT
        margins = (min(MARGIN * end, (most - least) / 3) for end in (least, 1 - most))
        each = _over(np.abs(edges), bands.win_share, MARGIN * bands.win_share)
        each += _over(-done, -least, next(margins)) + _over(done, most, next(margins))
        miss = _over(luck, rooms, MARGIN * rooms).sum(axis=0) + (each * dealt).sum(axis=1)
        length, means = np.full(len(decks), expected.level), []
        for points, slope in expected.slopes.items():
            within = self.points[decks] == points
            size = np.maximum(within.sum(axis=1), 1)
            length += slope * (expected.ease[decks] * within).sum(axis=1) / size
            means.append((done * within).sum(axis=1) / size)
        miss += _over(np.diff(means, axis=0), -bands.tier_gap, LADDER_MARGIN).sum(axis=0)
        longer, margin = np.exp(length) - 1, MARGIN * bands.length
        return np.asarray(miss + _over(longer, bands.length, margin) + _over(-longer, bands.length, bands.length))

    def _faults(self, decks: Decks) -> Floats:
        """A tier that is short, a new task where none is, ties that are broken, and a dearer task that asks no more."""
        tiers, faults = self.points[decks], np.zeros(len(decks))
        for points in set(self.team.hand):
            size, dealt = (tiers == points).sum(axis=1), self.team.hand.count(points) * (1 + self.team.one_deck)
            least = min(sum(card.task.points == points for card in self.cards), dealt + SPARE_TASKS)
            needless = (size > least) * (tiers == points)[:, self.new].sum(axis=1)
            faults += BARRED * np.maximum(dealt - size, 0) + SHORT * (np.maximum(least - size, 0) + needless)
        for a, b, values in self.tied:
            faults += BARRED * np.abs(values[decks[:, a]] - values[decks[:, b]])
        for a, b in self.kin:
            dearer, more = (np.sign(of[decks[:, a]] - of[decks[:, b]]) for of in (self.points, self.thresholds))
            changed = self.changes[decks[:, a]] + self.changes[decks[:, b]] > 0
            wrong = np.where(dearer == 0, (more == 0) & changed, more != dearer)
            faults += SHORT * (wrong & (tiers[:, a] != OUT) & (tiers[:, b] != OUT))
        return faults


def _over(values: Floats, line: Floats | float, margin: Floats | float) -> Floats:
    """0 up to the margin and 1 on the line. Far beyond it, it grows no faster than the figure does."""
    beyond = np.maximum(values - line + margin, 0) / np.maximum(margin, 1e-3)
    return np.asarray(np.where(beyond < 1, beyond**2, 2 * beyond - 1))
