"""The search for numbers: choose the smallest change that should work, play it on fresh deals, and learn from that.

Every trial has deals of its own, so the one that passes is also the confirmation. All numbers move at once, each by
its own targets, and one set of games serves them all.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from analysis.search.knobs import Knob
from analysis.search.response import Response
from analysis.search.rounds import FIRST_SHARE, Sizes, Survey, Target, settle

FIRST_STREAM = 100
MOST_TRIALS = 12
TRIAL_SHARE = 0.5  # of the games that are left, for one look at a trial
END_GAMES = 3  # times a first round, for the ends of the ranges

Settings = Mapping[str, Any]  # by rule key
# The survey of some subjects under other settings. It is given the trial's name and its stream of deals too.
Bench = Callable[[Settings, Collection[str], str, int], Survey]


@dataclass
class Trial:
    values: Mapping[Knob, int]
    survey: Survey
    sizes: Sizes = field(default_factory=dict)
    targets: Sequence[Target] = ()


@dataclass(frozen=True)
class Found:
    """What the search says of one knob."""

    knob: Knob
    value: int | None  # that passed on fresh deals
    span: tuple[int, int] | None  # of the numbers that should do as well
    exhausted: bool  # every number is ruled out; else one without a value only lacked games
    nearest: int  # of those played
    targets: Sequence[Target]  # at the value, or else at the nearest

    @property
    def settings(self) -> dict[str, Any]:
        return {} if self.value is None else self.knob.at(self.value)

    @property
    def spans(self) -> dict[str, tuple[int, int]]:
        """By rule key."""
        first, last = (self.knob.at(end) for end in self.span) if self.span else ({}, {})
        return {key: (min(first[key], last[key]), max(first[key], last[key])) for key in first}


@dataclass
class Search:
    bench: Bench
    games: float  # that it may still ask for
    trials: list[Trial] = field(default_factory=list)

    def run(self, knobs: Sequence[Knob], now: Sequence[Target], held: Settings | None = None) -> list[Found]:
        """`now` are the targets at the knobs' starts, if they are known. `held` settings are part of every trial."""
        responses, own, held = [Response(knob) for knob in knobs], list[Trial](), held or {}
        for response in responses if now else ():
            response.note(response.knob.start, now)
        for _ in range(2 * MOST_TRIALS):
            values = {r.knob: value for r in responses if (value := r.best()) is not None}
            again = bool(own) and own[-1].values == values
            if not values or (again and all(r.verdicts[values[r.knob]] for r in responses if r.knob in values)):
                break
            if not again and len(own) == MOST_TRIALS:
                break
            trial = own[-1] if again else self._trial(values, held)
            if not self._look(trial, responses, self.games * TRIAL_SHARE):
                break
            own += [trial] * (not again)
        chosen = max(own[::-1], key=lambda trial: len(_passed(trial, responses)), default=None)
        if chosen:
            self._try_ends(chosen, _passed(chosen, responses), held)
        return [self._found(response, chosen, own) for response in responses]

    def _trial(self, values: Mapping[Knob, int], held: Settings) -> Trial:
        number, settings = len(self.trials) + 1, {**held, **_settings(values)}
        subjects = [subject for knob in values for subject in knob.subjects]
        self.trials.append(Trial(values, self.bench(settings, subjects, f"trial {number}", FIRST_STREAM + number)))
        return self.trials[-1]

    def _look(self, trial: Trial, responses: Sequence[Response], games: float) -> bool:
        """Give a trial so many more games at the most. A number that has passed before asks for none."""
        before = sum(trial.sizes.values())
        if games < (before / 10 or sum(trial.survey.first_round().values()) * FIRST_SHARE):
            return False
        taking = [response for response in responses if response.knob in trial.values]
        still_open = {s for r in taking if not r.verdicts.get(trial.values[r.knob]) for s in r.knob.subjects}
        trial.sizes, trial.targets = settle(
            trial.survey,
            before + games,
            trial.sizes,
            question=lambda target, subject: subject,
            asking=lambda target: not still_open.isdisjoint(target.about),
        )
        for response in taking:
            response.note(trial.values[response.knob], trial.targets, again=bool(before))
        self.games -= sum(trial.sizes.values()) - before
        return sum(trial.sizes.values()) > before

    def _try_ends(self, chosen: Trial, passed: Sequence[Response], held: Settings) -> None:
        """A look at each end of the ranges, so that they rest on games."""
        for side in (0, 1):
            ends = {r.knob: r.span(chosen.values[r.knob])[side] for r in passed}
            if values := {r.knob: ends[r.knob] for r in passed if ends[r.knob] not in r.verdicts}:
                others = _settings({knob: value for knob, value in chosen.values.items() if knob not in values})
                trial = self._trial(values, {**held, **others})
                self._look(trial, passed, min(self.games, END_GAMES * sum(trial.survey.first_round().values())))

    def _found(self, response: Response, chosen: Trial | None, trials: Sequence[Trial]) -> Found:
        knob, exhausted = response.knob, not response.open_values
        value = chosen.values[knob] if chosen and _passed(chosen, [response]) else None
        nearest = value if value is not None else response.nearest() if response.verdicts else knob.start
        shown = chosen if value is not None else next((t for t in trials[::-1] if t.values.get(knob) == nearest), None)
        targets = [target for target in shown.targets if set(knob.subjects) & set(target.about)] if shown else []
        return Found(knob, value, None if value is None else response.span(value), exhausted, nearest, targets)


def _settings(values: Mapping[Knob, int]) -> dict[str, Any]:
    return {key: at for knob, value in values.items() for key, at in knob.at(value).items()}


def _passed(trial: Trial, responses: Sequence[Response]) -> list[Response]:
    return [r for r in responses if r.knob in trial.values and r.verdicts.get(trial.values[r.knob])]
