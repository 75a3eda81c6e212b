"""What all the trials together say of each form of a task: how often it is fulfilled, and what it is worth to a hand.

One trial shows a task's worth only roughly, but every trial shows that of all tasks, and most stay as they were.
Fulfilment is measured far more sharply, so the worth of a form that was never played follows from that.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

import numpy as np

from analysis.search.regression import Features, Key, less, mean_of, predict
from analysis.stats import Floats, Reading
from analysis.studies.tune.forms import OUT, Card, Form
from sim.model import Team

SKILLS = (0, 1)  # the experiment's players, and the second skill level
# What is expected before any game, as a mean and a standard deviation; the games soon overrule it. `otherwise` is how
# far the second skill level departs from each, in its deviations.
EASE = {  # the log-odds of fulfilment
    "task": (-0.5, 2.0), "points": (0.6, 0.3), "tier": (0.0, 0.4), "number": (-3.5, 1.5), "bend": (0.0, 0.6),
    "threshold": (0.0, 0.25), "rule": (-0.9, 1.0), "bonus": (0.3, 0.3), "form": (0.0, 0.1), "trial": (0.0, 0.15),
    "otherwise": (0.0, 0.25),
}  # fmt: skip
WORTH = {  # in win share
    "stake": (0.45, 0.07), "tier stake": (0.0, 0.07), "task stake": (0.0, 0.08), "task": (0.0, 0.015),
    "tier": (0.0, 0.007), "threshold": (0.0, 0.004), "rule": (0.0, 0.02), "bonus": (0.05, 0.03), "form": (0.0, 0.007),
    "pair": (0.0, 0.025), "beside": (0.0, 0.004), "otherwise": (0.0, 0.75),
}  # fmt: skip
LENGTH = {"level": (0.0, 1.0), "ease": (-0.5, 0.3)}  # its logarithm
NOISE_OF_EASE, NOISE_OF_WORTH, NOISE_OF_LENGTH = 0.04, 0.003, 0.025  # as from the prices


@dataclass(frozen=True)
class Played:
    forms: Sequence[Form]  # that were dealt
    fulfilled: Sequence[Sequence[Reading]]  # by skill and form
    worth: Sequence[Sequence[Reading]]
    length: Reading  # against that with the present tasks


@dataclass(frozen=True)
class Expected:
    """Of each of some forms."""

    ease: Floats  # its fulfilment in a game of the usual length
    fulfilled: Floats  # and in one like the last trial's
    worth: Floats  # by skill, against the tasks that its tier had in the last trial
    doubt: Floats  # the variance of that
    level: float  # the logarithm of a game's length is this,
    slopes: Mapping[int, float]  # and each tier's mean ease by its slope


@dataclass(frozen=True)
class Fit:
    cards: Mapping[str, Card]
    trials: Sequence[Played]
    turns: float  # of a game with the present tasks
    team: Team

    def expected(self, forms: Sequence[Form]) -> Expected:
        """`forms` include all that were played."""
        asked, last = [(form, skill) for skill in SKILLS for form in forms], len(self.trials) - 1
        odds, doubt = self._ease([*(self._ease_features(*each) for each in asked), {("trial", last, 0): 1.0}])
        ease = 1 / (1 + np.exp(-odds[:-1]))
        features = {each: self._worth_features(*each, share) for each, share in zip(asked, ease, strict=True)}
        worth, variance = self._worth(features)
        stakes = np.array([form.points for form, _ in asked]) / self.team.points_to_win * WORTH["stake"][0]
        usual = np.median([each for form, each in zip(forms, doubt, strict=False) if form in self.trials[-1].forms])
        variance += (stakes * ease * (1 - ease)) ** 2 * np.maximum(doubt[:-1] - usual, 0)
        fulfilled = 1 / (1 + np.exp(-odds[: len(forms)] - odds[-1]))
        level, slopes = self._length(dict(zip(forms, ease, strict=False)))
        return Expected(ease[: len(forms)], fulfilled, worth.reshape(2, -1), variance.reshape(2, -1), level, slopes)

    def _ease(self, asked: Sequence[Features]) -> tuple[Floats, Floats]:
        seen, values, errors = [], [], []
        for number, trial in enumerate(self.trials):
            for skill in SKILLS:
                for form, done in zip(trial.forms, trial.fulfilled[skill], strict=True):
                    yes, no = done.value * done.trials + 0.5, (1 - done.value) * done.trials + 0.5
                    seen.append({**self._ease_features(form, skill), ("trial", number, skill): 1.0})
                    values.append(math.log(yes / no))
                    errors.append(math.sqrt(1 / yes + 1 / no + NOISE_OF_EASE**2))
        return predict(lambda key: _prior(EASE, key), seen, values, errors, asked)

    def _worth(self, features: Mapping[tuple[Form, int], Features]) -> tuple[Floats, Floats]:
        def among(trial: Played, asked: Iterable[tuple[Form, int]]) -> list[Features]:
            """Beside the trial's other tasks, and against the mean of its tier there."""

            def row(form: Form, skill: int) -> Features:
                found = dict(features[form, skill])
                for other in (other for other in trial.forms if other.task != form.task):
                    alike = other.points == form.points
                    together = (self.team.hand.count(other.points) - alike) / max(sizes[other.points] - alike, 1)
                    found["pair", *sorted((form.task, other.task))] = together
                    found["beside", form.task, other] = 1.0
                return found

            sizes = Counter(form.points for form in trial.forms)
            tiers = product({form.points for form in trial.forms}, SKILLS)
            means = {(p, s): mean_of([row(form, s) for form in trial.forms if form.points == p]) for p, s in tiers}
            return [less(row(form, skill), means.get((form.points, skill), {})) for form, skill in asked]

        seen = [row for t in self.trials for row in among(t, ((form, s) for s in SKILLS for form in t.forms))]
        readings = [reading for trial in self.trials for skill in SKILLS for reading in trial.worth[skill]]
        values, errors = [r.value for r in readings], [math.hypot(r.error, NOISE_OF_WORTH) for r in readings]
        return predict(lambda key: _prior(WORTH, key), seen, values, errors, among(self.trials[-1], features))

    def _length(self, ease: Mapping[Form, float]) -> tuple[float, dict[int, float]]:
        tiers = sorted({form.points for form in self.trials[-1].forms})
        seen: list[Features] = [
            {("level",): 1.0, **{("ease", p): fmean(ease[f] for f in t.forms if f.points == p) for p in tiers}}
            for t in self.trials
        ]
        values = [math.log(trial.length.value) for trial in self.trials]
        errors = NOISE_OF_LENGTH * np.arange(len(seen), 0, -1) ** 0.5  # a straight line fits best near the latest
        found, _ = predict(lambda key: LENGTH[str(key[0])], seen, values, errors, [{key: 1.0} for key in seen[0]])
        return found[0], dict(zip(tiers, found[1:].tolist(), strict=True))

    def _shared(self, form: Form) -> dict[Key, float]:
        task = form.task
        found: dict[Key, float] = {("task", task): 1.0, ("tier", task, form.points): 1.0, ("form", form): 1.0}
        found["threshold", task, form.threshold] = 1.0
        moved = self.cards[task].moved_by(form, self.turns)
        found[("bonus", task) if form.rule == "bonus" else ("rule", task, form.rule)] = moved
        return found

    def _ease_features(self, form: Form, skill: int) -> Features:
        own = self.cards[form.task].start
        times = math.log(max(form.threshold, 1) / max(own.threshold, 1))
        more: Features = {("number", form.task): times, ("bend", form.task): times**2}
        return _at_skill({**self._shared(form), **more, ("points",): form.points - (own.points or 2)}, skill)

    def _worth_features(self, form: Form, skill: int, ease: float) -> Features:
        stake = (ease - 0.4) * form.points / self.team.points_to_win
        stakes: Features = {("stake",): stake, ("tier stake", form.points): stake, ("task stake", form.task): stake}
        return _at_skill({**self._shared(form), **stakes}, skill) if form.points != OUT else {}


def _at_skill(features: Features, skill: int) -> Features:
    return {**features, **{("otherwise", *key): amount for key, amount in features.items() if skill}}


def _prior(priors: Mapping[str, tuple[float, float]], key: Key) -> tuple[float, float]:
    return (0.0, priors["otherwise"][1] * priors[str(key[1])][1]) if key[0] == "otherwise" else priors[str(key[0])]
