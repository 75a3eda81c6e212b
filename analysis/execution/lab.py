"""The laboratory that studies work in: it plays what their arms lack, and hands back stored rows."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path

import polars as pl

from analysis.execution.jobs import Job, SampleJob, ShardJob, columns
from analysis.execution.monitor import Monitor
from analysis.execution.pool import Pool
from analysis.files import write_whole
from analysis.fitting.learning import Learner, can_be_fitted, fit_seed, training_games
from analysis.spec.manifest import Fit, Manifest, digest
from analysis.spec.plan import GAMES, ROOMS, Arm
from analysis.stats import Ledger
from analysis.storage.store import Store, conform, united
from sim.errors import InputError, RunError
from sim.model import RuleSet
from strategies import batch, roster
from strategies.lineup import Match, Player
from strategies.plugins import PluginFailure
from strategies.rows import MOVES

FAILED_GAME = "failed-game.jsonl"


class StoredLab:
    """A `Lab` on a run's folder. Without a pool it plays nothing and writes nothing."""

    def __init__(self, folder: Path, manifest: Manifest, pool: Pool | None = None, monitor: Monitor | None = None):
        self.folder = folder
        self.manifest = manifest
        self.stores = {room: Store(folder, manifest, room) for room in ROOMS}
        self.store = self.stores[GAMES]
        self.experiment = manifest.experiment
        self.rules = manifest.rules
        self.players = manifest.players
        self.seats = manifest.experiment.seats
        self.games = self.usual_games = manifest.budget
        self.ledger = Ledger(manifest.budget)
        self.variants: Mapping[str, Match] = {name: manifest.unpack(match) for name, match in manifest.variants.items()}
        self.calibrates = manifest.calibrates
        self.playing = pool is not None
        self.played = 0  # games, since it was opened
        self.partial = False  # the study has asked for something that a lab without a pool could not give
        self.basis: dict[str, int] = {}  # the deals that the study has asked to read, by arm
        self.wanted: dict[str, Arm] = {}  # the most that it has asked to have played
        self._pool = pool
        self._monitor = monitor or Monitor()
        self._engine_checked = False
        self._fitted: dict[str, int] = {}  # the games of each fit that the study has asked for
        self._reseated: list[tuple[RuleSet, int | None, Mapping[Player, Player]]] = []
        if not pool and not self.store.schema:  # no shard is there to tell the columns
            self.store.schema = united([columns(Match(rules=self.rules, players=self.players))])

    def player(self, name: str, seats: int | None = None) -> Player:
        if name not in self.manifest.roster:
            self.manifest.roster[name] = roster.player(name, self.rules)
        return self.seated(self.rules, (self.manifest.roster[name],) * (seats or self.seats))[0]

    def seating(self, variant: str, rules: RuleSet, seats: int) -> tuple[Player, ...]:
        own = self.manifest.variants.get(variant)
        players = [self.manifest.cast[key] for key in own.players] if own else self.manifest.players
        named = len(self.experiment.as_variant(variant if own else "").strategies)
        return self.seated(rules, tuple(islice(cycle(players[:named]), seats)))

    def announce(self, parts: Sequence[tuple[str, Match, int]]) -> None:
        if not self._pool:
            return
        self.store.widen(columns(match) for _, match, _ in parts)
        planned = sum(games for _, _, games in parts)
        left = max(0.0, 1 - self.stored_games() / max(planned, 1))
        seconds = left * sum(batch.cost(match) * games for _, match, games in parts)
        self._monitor.plan([(label, games) for label, _, games in parts], seconds, self._pool.workers)

    def note(self, text: str) -> None:
        self._monitor.note(text)

    def stored_games(self) -> int:
        arms = ((key, arm) for key, arm in self.manifest.arms.items() if not arm.superseded)
        return round(sum(self.stores[a.room].held(key, a.deals) * (a.games_a_deal or a.seatings) for key, a in arms))

    def held(self, arm: Arm) -> int:
        return self.stores[arm.room].held(self.manifest.key(arm), arm.deals)

    def play(self, arms: Sequence[Arm]) -> None:
        key_of = self.manifest.enter if self._pool else self.manifest.key
        wanted = {key_of(arm): arm for arm in sorted(arms, key=lambda arm: arm.deals) if arm.deals > 0}
        self.wanted |= {key: arm for key, arm in wanted.items() if arm.deals >= self.wanted.get(key, arm).deals}
        if not self._pool:
            self.partial |= any(self.stores[arm.room].held(key, arm.deals) < arm.deals for key, arm in wanted.items())
            return
        self._supersede(wanted)
        for room, store in self.stores.items():
            store.widen(columns(arm.match, arm.sampler) for arm in wanted.values() if arm.room == room)
        jobs = self._jobs(wanted)
        if not jobs:
            return
        self._check_engine(self._pool, wanted)
        self.manifest.save(self.folder)
        games = sum(job.games for job in jobs)
        try:
            with self._monitor.playing("Playing", games) as advance, closing(self._pool.run(jobs)) as results:
                for place, data in results:
                    self.stores[wanted[jobs[place].key].room].add(jobs[place].key, jobs[place].deals, data)
                    self.played += jobs[place].games
                    advance(jobs[place].games)
        except PluginFailure as failure:
            raise self._explained(failure) from failure.__cause__

    def _explained(self, failure: PluginFailure) -> RunError:
        """Keep the game that a plug-in failed in, so that it can be looked at without running the plug-in again."""
        game = failure.game
        path = self.folder / FAILED_GAME
        write_whole(path, f"{json.dumps({'id': str(game)} | failure.record)}\n".encode())
        shown = f'"{path}"' if re.search(r"[^\w./:-]", str(path)) else path
        return RunError(
            f"the strategy {failure.name} failed in game {game}, {failure.reason}\n"
            f"To see the game up to there: carcasim replay {shown}"
        )

    def _supersede(self, wanted: Mapping[str, Arm]) -> None:
        """A variant's name means one match at a table. Games stored under it for another are kept, but set aside."""
        names = {(arm.room, arm.variant, len(arm.match.players)) for arm in wanted.values()}
        for key, arm in self.manifest.arms.items():
            if (arm.room, arm.variant, len(arm.match.players)) in names:
                self.stores[arm.room].shelve(key, superseded=key not in self.wanted)

    def _jobs(self, wanted: Mapping[str, Arm]) -> list[ShardJob]:
        """All arms advance in step, so that a partial run has the same share of each."""
        jobs = [job for key, arm in wanted.items() for job in self._arm_jobs(key, arm)]
        return sorted(jobs, key=lambda job: job.deals.start / wanted[job.key].deals)

    def _arm_jobs(self, key: str, arm: Arm) -> Iterator[ShardJob]:
        stored, store = self.manifest.arms[key], self.stores[arm.room]
        for deals in store.missing(key, arm.deals):
            fields = arm.match, stored.seed, deals, key, arm.variant, stored.numbers, store.schema
            yield SampleJob(*fields, arm.sampler) if arm.sampler else ShardJob(*fields)

    def _check_engine(self, pool: Pool, wanted: Mapping[str, Arm]) -> None:
        """Before adding to stored games, play one of their deals again: it must give the same moves."""
        held = [key for key, arm in wanted.items() if self.store.shards(key) and _built_in(arm.match)]
        if self._engine_checked or not held:
            return
        self._engine_checked = True
        key = held[0]
        deal = self.store.shards(key)[0].first
        ((_, again),) = pool.run([Job(wanted[key].match, self.manifest.arms[key].seed, range(deal, deal + 1))])
        before = self.store.scan(key, deal + 1).select("moves_hash").collect()
        if again["moves_hash"].to_list() != before["moves_hash"].to_list():
            raise InputError(
                f"{self.folder} holds games of an engine that plays differently (carcasim {self.manifest.version}): "
                f"deal {deal} does not come out as stored. Choose another folder with --out"
            )

    def rows(self, arm: Arm) -> pl.LazyFrame:
        key = self.manifest.key(arm)
        self.basis[key] = max(self.basis.get(key, 0), arm.deals)
        rows = conform(self.stores[arm.room].scan(key, arm.deals), united([columns(arm.match, arm.sampler)]))
        return rows.drop(MOVES, strict=False)

    @contextmanager
    def stage(self, share: float) -> Iterator[None]:
        """Takes what a stage before the study asks for off the budget, up to a share. The rest comes on top."""
        before = self._asked_for()
        yield
        self.games -= min(int(self.manifest.budget * share), self._asked_for() - before)

    def _asked_for(self) -> int:
        return sum(arm.games for arm in self.wanted.values()) + sum(self._fitted.values())

    def reseat(self, rules: RuleSet, players: Mapping[Player, Player], seats: int | None = None) -> None:
        self._reseated.append((rules, seats, players))
        self.players = self.seated(self.rules, self.players)
        self.variants = {
            name: match.model_copy(update={"players": self.seated(match.rules, match.players)})
            for name, match in self.variants.items()
        }

    def seated(self, rules: RuleSet, players: tuple[Player, ...]) -> tuple[Player, ...]:
        for where, seats, replaced in self._reseated:
            if seats in (None, len(players)) and where in (self.rules, rules):
                players = tuple(replaced.get(player, player) for player in players)
        return players

    def refit(
        self,
        name: str,
        rules: RuleSet,
        start: Player,
        *,
        games: int,
        stream: int,
        only: Sequence[str] = (),
        against: Player | None = None,
        seats: int = 0,
        aloud: bool = False,
    ) -> Player:
        """`aloud` tells the user the fit's plan and how its result fared."""
        key = digest(name, rules, start, games, stream, list(only), against, seats)
        fit, self._fitted[key] = self.manifest.fits.get(key, Fit(name=name)), games
        if fit.result or not self._pool:
            self.partial |= not (fit.result or self.manifest.finished)
            return fit.result or start
        self.manifest.fits[key] = fit

        def remember(state: object) -> None:
            fit.state = state
            self.manifest.save(self.folder)

        learner = Learner(self._pool, self._monitor, (rules, seats or self.seats))
        seed = fit_seed(self.manifest.seed, stream)
        if aloud:
            learner.announce(start, games, fit.state)
        if only:
            fit.result = learner.mend(start, only, games, seed, against=against, state=fit.state, remember=remember)
        else:
            fit.result = learner.train(start, games=games, seed=seed, state=fit.state, remember=remember)
        if aloud and learner.confirmation:
            fit.verdict = learner.confirmation.verdict(name)
            self._monitor.note(fit.verdict)
        remember(None)
        return fit.result

    def refit_players(self) -> None:
        """The stage that `refit = true` puts first. Variants share its weights, so that they differ in rules alone."""
        seated = [*self.players, *(player for match in self.variants.values() for player in match.players)]
        refitted = {}
        for player in dict.fromkeys(filter(can_be_fitted, seated)):
            games = training_games(self.rules, player, self.seats)
            refitted[player] = self.refit(player.name, self.rules, player, games=games, stream=0, aloud=True)
        if not refitted:
            self._monitor.note("None of these strategies has weights to fit, so they play as they are.")
        self.reseat(self.rules, refitted)


def _built_in(match: Match) -> bool:
    """A plug-in may toss its own coins, and then never plays a deal the same way twice."""
    return not any(player.plugin for player in match.players)
