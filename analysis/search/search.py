"""The one search: choose the smallest change that should work, play it on fresh deals, and learn from that.

Every trial has deals of its own, so the one that passes is also the confirmation. All numbers move at once, each by
its own targets, and one set of games serves them all.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.search.knobs import Knob, in_order
from analysis.search.response import Response
from analysis.search.rounds import FIRST_SHARE, Sizes, Survey, Target, settle

FIRST_STREAM = 100
MOST_TRIALS = 12  # for one set of knobs
TRIAL_SHARE = 0.5  # of the games that are left, for one look at a trial
END_GAMES, END_TRIALS = 4, 2  # for each end of the ranges: times a first round, and how often

Settings = Mapping[str, Any]  # by rule key
# The survey of some subjects under other settings. It is given the trial's name and its stream of deals too.
Bench = Callable[[Settings, Collection[str], str, int], Survey]


@dataclass
class Trial:
    values: Mapping[Knob, int]
    survey: Survey
    sizes: Sizes = field(default_factory=dict)


@dataclass(frozen=True)
class Found:
    """What the search says of one knob."""

    knob: Knob
    value: int  # that passed on fresh deals, or else the nearest of those played
    passed: bool
    exhausted: bool  # every number is ruled out; else one that did not pass only lacked games
    span: tuple[int, int]  # of the numbers that should do as well
    targets: Sequence[Target]  # at the value
    short: int | None = None  # the highest number that was too low
    over: int | None = None  # and the lowest that was too high

    @property
    def settings(self) -> dict[str, Any]:
        return self.knob.at(self.value)

    @property
    def narrowed(self) -> Knob:
        """Its knob for a further search, which starts here and leaves out what was ruled out."""
        low = self.knob.low if self.short is None else max(self.short + 1, self.knob.low)
        high = self.knob.high if self.over is None else min(self.over - 1, self.knob.high)
        return replace(self.knob, start=self.value, low=low, high=high)

    @property
    def spans(self) -> dict[str, tuple[int, int]]:
        """By rule key."""
        first, last = map(self.knob.at, self.span)
        whole = (key for key in first if type(first[key]) is int)
        return {key: (min(first[key], last[key]), max(first[key], last[key])) for key in whole}


@dataclass
class Search:
    bench: Bench
    games: float  # that it may still ask for
    name: str = "trial"
    stream: int = FIRST_STREAM
    trials: int = 0

    def run(
        self,
        knobs: Sequence[Knob | Response],
        now: Sequence[Target] = (),
        held: Settings | None = None,
        *,
        most: int = MOST_TRIALS,
        nearest: bool = False,
        ranges: bool = True,
    ) -> list[Found]:
        """`now` are the targets at the knobs' starts, if they are known. `held` settings are part of every trial.

        A knob that no number suits is left as the rules have it, or with `nearest` at the number that misses least.
        One that chooses its values in its own way comes as its `Response`.
        """
        responses = [each if isinstance(each, Response) else Response(each) for each in knobs]
        trials, held = list[Trial](), held or {}
        self._note(responses, {r.knob: r.knob.start for r in responses if now}, now, again=False)
        while True:
            moving = {response.knob: value for response in responses if (value := response.best()) is not None}
            values = {r.knob: moving[r.knob] if r.knob in moving else r.nearest() for r in responses if nearest}
            values |= moving
            again, active = bool(trials) and trials[-1].values == values, [r for r in responses if r.knob in moving]
            known = any(trial.values == values for trial in trials) or (now and not trials)
            if known and all(r.passes(values[r.knob]) for r in active):
                break
            if not active or (not again and len(trials) == most):
                break
            trial = trials[-1] if again else self._trial(values, held)
            if not self._look(trial, active, self.games * TRIAL_SHARE):
                break
            trials += [trial] * (not again)
        chosen = max(trials[::-1], key=lambda trial: len(_passed(trial, responses)), default=None)
        passed = {r.knob: chosen.values[r.knob] for r in _passed(chosen, responses)} if chosen else {}
        for side in (0, 1) * END_TRIALS if ranges and chosen else ():
            assert chosen
            self._try_end([r for r in responses if r.knob in passed], chosen, side, held)
        if len(responses) == len(passed) == 1:  # an end that was fine may be a smaller change
            passed = {knob: responses[0].nearest_fine(value) for knob, value in passed.items()}
        return [_found(response, passed.get(response.knob), ranged=ranges) for response in responses]

    def _trial(self, values: Mapping[Knob, int], held: Settings) -> Trial:
        self.trials += 1
        settings = in_order(held, *(knob.at(value) for knob, value in values.items()))
        subjects = [subject for knob in values for subject in knob.subjects]
        return Trial(values, self.bench(settings, subjects, f"{self.name} {self.trials}", self.stream + self.trials))

    def _look(self, trial: Trial, active: Sequence[Response], games: float) -> bool:
        """Give a trial so many more games at the most. It ends once any number fails, and one that has passed asks
        for none."""
        before = sum(trial.sizes.values())
        if games < (before / 10 or sum(trial.survey.first_round().values()) * FIRST_SHARE):
            return False
        subjects = {subject for response in active for subject in response.knob.subjects}
        still_open = {s for r in active if not r.passes(trial.values[r.knob]) for s in r.knob.subjects}
        trial.sizes, targets = settle(
            trial.survey,
            before + games,
            trial.sizes,
            question=lambda target, subject: subject in subjects,
            asking=lambda target: not still_open.isdisjoint(target.about),
        )
        self._note(active, trial.values, targets, again=bool(before))
        self.games -= sum(trial.sizes.values()) - before
        return sum(trial.sizes.values()) > before

    @staticmethod
    def _note(
        responses: Sequence[Response], values: Mapping[Knob, int], targets: Sequence[Target], *, again: bool
    ) -> None:
        own = {r.knob: [t for t in targets if set(r.knob.subjects) & set(t.about)] for r in responses}
        for response in (response for response in responses if response.knob in values):
            others = [target.key for knob, found in own.items() if knob != response.knob for target in found]
            response.note(values[response.knob], own[response.knob], others, again=again)

    def _try_end(self, passed: Sequence[Response], chosen: Trial, side: int, held: Settings) -> None:
        """So that a range rests on games."""
        ends = {response.knob: response.span(chosen.values[response.knob])[side] for response in passed}
        if new := [response for response in passed if ends[response.knob] not in response.played]:
            trial = self._trial({**chosen.values, **{response.knob: ends[response.knob] for response in new}}, held)
            self._look(trial, new, min(self.games, END_GAMES * sum(trial.survey.first_round().values())))


def _passed(trial: Trial, responses: Sequence[Response]) -> list[Response]:
    return [r for r in responses if r.knob in trial.values and r.passes(trial.values[r.knob])]


def _found(response: Response, passed: int | None, *, ranged: bool) -> Found:
    value = response.nearest() if passed is None else passed
    span = response.span(value) if ranged and passed is not None else (value, value)
    targets, exhausted = response.played.get(value, ()), passed is None and not response.open_values
    return Found(response.knob, value, passed is not None, exhausted, span, targets, *response.bracket)
