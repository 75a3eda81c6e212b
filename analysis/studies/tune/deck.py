"""The deck of tasks as one knob of the search. Its values are the numbers of its drafts.

A task is fair or not only beside the rest of its tier, and its worth is too faint for one trial to decide. So each
draft gets a short trial, and the next is chosen from all of them together.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from analysis.search.gauge import Setup
from analysis.search.knobs import Knob
from analysis.search.response import Response
from analysis.search.rounds import Target
from analysis.spec.plan import Arm, Lab
from analysis.stats import FEWEST_DEALS, Reading, with_error
from analysis.studies.teams.aims import TaskBands
from analysis.studies.teams.luck import HandFit
from analysis.studies.teams.rows import GAME, TaskRecord
from analysis.studies.teams.tasks import IN_GAME, dealt_tasks
from analysis.studies.tune.choice import Choice
from analysis.studies.tune.fit import SKILLS, Fit, Played
from analysis.studies.tune.forms import OUT, Card, Form
from sim.model import Team

DECK, WORTH, RELATIVE_LENGTH, OWN_LENGTH = "deck:all", "worth", "relative_length", "own_length"
SAVED = ("luck_saved", "casual_luck_saved")  # by skill
BOLD_TRIALS, CAUTION = 18, 0.6  # over so many, doubt comes to count by so much; further trials will remove the rest
NEAR_ENOUGH = 0.1  # a miss, with all the doubt


@dataclass(frozen=True)
class FormGauge:
    """What the fit needs of one skill level. Its measures end in the level's number."""

    skill: int

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return [setup.arm("", games)]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        rows = lab.rows(self.arms(setup, games)[0])
        record, effects = TaskRecord.of(rows), HandFit(rows, dealt_tasks(setup.rules)).effects()
        done = {task: record.fulfilled(task, in_game=True) for task in effects}
        both = {WORTH: effects, IN_GAME: done}.items()
        return [r.named(f"task:{task}", f"{name} {self.skill}") for name, found in both for task, r in found.items()]


@dataclass(frozen=True)
class Drafts(Knob):
    settings: list[dict[str, Any]] = field(default_factory=list, compare=False)

    def at(self, value: int) -> dict[str, Any]:
        return self.settings[value]


class Deck(Response):
    knob: Drafts

    def __init__(self, cards: Sequence[Card], team: Team, bands: TaskBands) -> None:
        super().__init__(Drafts("", 0, 0, 0, about=(DECK,)))
        self.cards, self.team, self.bands = cards, team, bands
        self.drafts, self.trials, self.turns = list[list[Form]](), list[Played](), 0.0
        self.choice: Choice | None = None
        self.settled = False
        self._draft([card.start for card in cards])

    @property
    def settings(self) -> dict[str, Any]:
        return self.knob.settings[-1]

    def best(self) -> int:
        return len(self.drafts) - 1

    def passes(self, value: int, verdicts: Collection[str] = ()) -> bool:
        return self.settled

    def note(self, value: int, targets: Sequence[Target], shared: Collection[Hashable], *, again: bool) -> None:
        """Learn from a trial, and make the next draft, unless this one is good enough beyond doubt."""
        if self.learn([target.reading for target in targets], again=again) and self.choice:
            draft = self.choice.best(CAUTION * min(len(self.trials) / BOLD_TRIALS, 1), len(self.trials))
            self.settled = draft == self.drafts[value] and self.shortfall <= NEAR_ENOUGH
            if not self.settled:
                self._draft(draft)

    def learn(self, readings: Sequence[Reading], *, again: bool = False) -> bool:
        """From games of the last draft, if they are enough. `again` takes the place of the last look at it."""
        found, forms = {r.key: r for r in readings}, [form for form in self.drafts[-1] if form.points != OUT]
        done, worth = ([[found[f"task:{f.task}", f"{m} {s}"] for f in forms] for s in SKILLS] for m in (IN_GAME, WORTH))
        trial = Played(forms, done, worth, found[GAME, RELATIVE_LENGTH])
        if not all(each.known and each.deals >= FEWEST_DEALS for each in (*chain(*done), trial.length)):
            return False
        self.trials[len(self.trials) - again :] = [trial]
        self.turns = self.turns or found[GAME, OWN_LENGTH].value
        self.choice = self._choice()
        return True

    @property
    def shortfall(self) -> float:
        """Of the last draft, by the fit and with all its doubt."""
        return float(self.choice.miss(self.choice.numbered(self.drafts[-1]), 1)[0]) if self.choice else 0.0

    def conclude(self) -> None:
        """Make the last draft one that rests on what is known."""
        if self.choice:
            self._draft(self.choice.best(1, 0))
        self.settled = False

    def savings(self) -> Iterator[Reading]:
        """For each task that is changed, by the fit: how much more often the better hand would win with it undone."""
        draft, deals = self.drafts[-1], sum(trial.worth[0][0].deals for trial in self.trials)
        for place, card in enumerate(self.cards):
            if self.choice and draft[place] != card.start and OUT not in (card.start.points, draft[place].points):
                for measure, draws in zip(SAVED, self.choice.saving(draft, place), strict=True):
                    saved = with_error(draws.mean(), draws.std(), deals)
                    yield saved.named(f"task:{card.task.id}", measure, "share difference")

    def _draft(self, forms: list[Form]) -> None:
        self.drafts.append(forms)
        pairs = zip(self.cards, forms, strict=True)
        self.knob.settings.append({key: value for card, form in pairs for key, value in card.settings(form).items()})

    def _choice(self) -> Choice:
        played = {form for draft in self.drafts for form in draft}
        own = ([form for form in played if form.task == card.task.id] for card in self.cards)
        forms = [
            form
            for card, tried in zip(self.cards, own, strict=True)
            for form in card.forms(tried, self.turns, len(self.trials))
        ]
        fit = Fit({card.task.id: card for card in self.cards}, self.trials, self.turns, self.team)
        return Choice(self.cards, forms, self.drafts[-1], fit.expected(forms), self.team, self.bands)
