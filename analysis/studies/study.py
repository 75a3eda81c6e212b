"""The parts that every study has."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from analysis.audit.stage import SHARE as STAGE_SHARE
from analysis.execution.lab import StoredLab
from analysis.outcome import Outcome
from analysis.spec.budget import affordable
from analysis.spec.experiment import Experiment
from analysis.spec.manifest import Manifest
from analysis.spec.plan import Lab
from analysis.stats import Ledger
from sim.model import RuleSet
from strategies import warmup
from strategies.core.batch.forks import play_forks
from strategies.core.batch.loop import play_batch
from strategies.core.batch.tosses import play_tosses
from strategies.forks import can_be_forked

FOCUS_SHARE = 0.4  # of the default budget, for a run with a focus
SHARED_MEASURES = ("miss", "advised", "real_")

Review = Callable[[Outcome], Outcome]


@dataclass(frozen=True)
class Stage:
    """Work before a study's own games. It may replace players with `lab.reseat`, and then review the outcome."""

    run: Callable[[Lab, int], Review | None]  # given the most games that it may ask for, whatever the run's budget
    measures: Collection[str] = ()
    forks: Callable[[Lab], bool] = lambda lab: False  # whether it will fork games in this run


@dataclass(frozen=True)
class Study:
    question: str  # for `carcasim show experiments`
    check: Callable[[Experiment, RuleSet], object]  # reads its settings, and refuses wrong ones
    run: Callable[[Lab], Outcome]  # asks for games, and turns their rows into estimates and findings
    measures: Collection[str]  # all that its estimates may have
    most_games: int  # its default budget,
    seconds: float  # unless these nominal CPU seconds buy fewer games
    defaults: Mapping[str, object] = field(default_factory=dict)  # of an experiment's keys
    subjects: Collection[str] = ()  # the kinds that it can focus on
    stages: Sequence[Stage] = ()
    forks: Callable[[Lab], bool] = lambda lab: False  # whether it is likely to, if the first player can be forked

    def entries(self, lab: Lab) -> list[warmup.AnyEntry]:
        """The machine code that a run's games are known to need before the first is played."""
        found: list[warmup.AnyEntry] = [play_batch, *warmup.entries_of(lab.players, lab.rules)]
        for match in lab.variants.values():
            found += warmup.entries_of(match.players, match.rules)
        forks = (self.forks(lab) and can_be_forked(lab.players[0])) or any(stage.forks(lab) for stage in self.stages)
        learns = lab.experiment.refit or (forks and bool(lab.rules.team))
        return [*found, *[play_forks] * forks, *[play_tosses] * learns]

    def default_games(self, manifest: Manifest) -> int:
        share = FOCUS_SHARE if manifest.experiment.focus else 1
        return self._affordable(manifest, share)

    def _affordable(self, manifest: Manifest, share: float = 1) -> int:
        table = manifest.rules, manifest.players, manifest.experiment.tables
        return affordable(self.seconds * share, *table, int(self.most_games * share))

    def ledger(self, games: int) -> Ledger:
        return Ledger(games, {*SHARED_MEASURES, *self.measures, *(m for stage in self.stages for m in stage.measures)})

    def conduct(self, lab: StoredLab) -> Outcome:
        """In a lab that plays, to the study's end; in any other, on the games that there are."""
        lab.games, lab.ledger = lab.manifest.budget, self.ledger(lab.manifest.budget)
        lab.usual_games = self.default_games(lab.manifest)
        if lab.experiment.refit:
            lab.refit_players()
        games = int(self._affordable(lab.manifest) * STAGE_SHARE)
        with lab.stage(STAGE_SHARE):
            reviews = [stage.run(lab, games // len(self.stages)) for stage in self.stages]
        outcome = self.run(lab)
        for review in filter(None, reviews):
            outcome = review(outcome)
        return outcome
