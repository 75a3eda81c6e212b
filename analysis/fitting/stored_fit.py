"""A fit in a folder of its own, saved after every round so that it can be resumed."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from analysis.execution.monitor import Monitor
from analysis.execution.pool import Pool
from analysis.files import write_whole
from analysis.fitting.confirming import Confirmation
from analysis.fitting.learning import Learner, fit_seed
from analysis.spec.experiment import Experiment
from analysis.spec.identity import differences, fingerprint
from analysis.spec.manifest import FILE_NAME as RUN_FILE_NAME
from analysis.spec.manifest import Manifest, digest
from sim.errors import InputError
from sim.model import RuleSet
from strategies.lineup import Player

FORMAT = 1
FILE_NAME = "fit.json"


class StoredFit(BaseModel):
    format: int = FORMAT
    setup: Manifest  # of a run that seats the starting player alone
    state: Any = None  # the learner's, after its last whole round
    result: Player | None = None
    confirmation: Confirmation | None = None

    @classmethod
    def new(cls, rules: RuleSet, start: Player, *, seats: int, games: int, seed: int) -> "StoredFit":
        experiment = Experiment(players=seats)
        return cls(setup=Manifest(seed=seed, budget=games, experiment=experiment, rules=rules, players=(start,)))

    @property
    def start(self) -> Player:
        return self.setup.players[0]

    @property
    def key(self) -> str:
        """Covers all that decides the weights. Unlike a run's, it includes the budget."""
        return digest(fingerprint(self.setup), self.setup.budget, length=8)

    def resumed(self, folder: Path) -> "StoredFit":
        """The fit to go on with in this folder. Refuses a folder that holds another, or a run."""
        advice = "Leave out --out, or choose another folder"
        if os.path.exists(folder / RUN_FILE_NAME):
            raise InputError(f"{folder} holds a run of games. {advice}")
        if not os.path.exists(folder / FILE_NAME):
            return self
        stored = _read(folder / FILE_NAME)
        there, here = stored.setup.budget, self.setup.budget
        budgets = f"games is {there:,} in the folder and {here:,} now" if there != here else ""
        if found := differences(stored.setup, self.setup) or budgets:
            raise InputError(f"{folder} holds another fit: {found}. {advice}")
        return stored

    def finish(self, folder: Path, pool: Pool, monitor: Monitor) -> tuple[Player, Confirmation]:
        """Play whatever is still to be played. The caller holds the folder's lock."""
        if self.result and self.confirmation:
            return self.result, self.confirmation

        def remember(state: object) -> None:
            self.state = state
            write_whole(folder / FILE_NAME, self.model_dump_json(indent=1).encode(), sync=True)

        setup = self.setup
        learner = Learner(pool, monitor, (setup.rules, setup.experiment.seats))
        learner.announce(self.start, setup.budget, self.state)
        remember(self.state)
        seed = fit_seed(setup.seed, 0)
        self.result = learner.train(self.start, games=setup.budget, seed=seed, state=self.state, remember=remember)
        self.confirmation = learner.confirmation
        assert self.confirmation
        remember(None)
        return self.result, self.confirmation


def _read(path: Path) -> StoredFit:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] <= FORMAT:
            return StoredFit.model_validate(fields)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{path} is damaged, or is not carcasim's. Delete it to start the fit again, or choose another --out"
        ) from None
    raise InputError(f"{path} is in format {fields['format']}, and this carcasim reads {FORMAT}: upgrade carcasim")
