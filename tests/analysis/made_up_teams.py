"""A lab whose team games are drawn from a model, so that the truth of every measure is known."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from analysis.request import read_experiment
from analysis.studies.registry import study_named
from sim.sets import load_rules
from strategies.lineup import Match, Player

TURNS = 60
ALL_ROUNDER = Player(name="expert", brain="expert", weights=(("point_value", 1.0),))


@dataclass
class Model:
    """A team wins with an even chance, plus what its tasks and actions are worth, less what the other team's are."""

    task_edge: dict = field(default_factory=dict)
    pair_edge: dict = field(default_factory=dict)
    fair_price: dict = field(default_factory=dict)  # where an action is bought half a time a game
    steepness: float = 0.7  # of demand, per point of price
    edge_per_purchase: float = 0.06
    edge_per_point: float = 0.005  # of a starting point for each player
    chance: Callable | None = None  # of a task, that it is fulfilled in a game. Its holders then win by that too

    def edge(self, task):
        return self.task_edge.get(task.id, 0.0) + (0.1 * task.points * self.chance(task) if self.chance else 0)

    def demand(self, action):
        if not action.enabled:
            return 0.0
        return min(8.0, 0.5 * np.exp(self.steepness * (self.fair_price.get(action.id, 4) - action.price)))

    def strength(self, rules, player):
        buying = sum(self.demand(action) for action in rules.actions if action.id not in player.barred_actions)
        skill = -0.15 * (player.name == "casual")
        return self.edge_per_purchase * buying + self.edge_per_point * player.start_points + skill


class MadeUpLab:
    """Every arm of a stream has the same hands and luck on each deal. A team's rows are its first seat's alone."""

    playing, calibrates = True, False
    seats = 2

    def __init__(self, model, study, **keys):
        self.model, self.experiment = model, read_experiment({"study": study, "players": 2, **keys})
        self.rules = load_rules(["base"], team=True, settings=self.experiment.rules)
        self.players, self.games = (ALL_ROUNDER,) * 2, self.experiment.games
        self.variants = {
            name: Match(rules=self.experiment.load_rules(name), players=self.players)
            for name in self.experiment.variants
        }
        self.asked, self.made, self.ledger = {}, {}, study_named(study).ledger(self.games)

    @property
    def played(self):
        return sum(self.asked.values())

    def player(self, name, seats=None):
        return ALL_ROUNDER.model_copy(update={"name": name})

    def seated(self, rules, players):
        return players

    def seating(self, variant, rules, seats):
        return (ALL_ROUNDER,) * seats

    def announce(self, parts):
        pass

    def refit(self, name, rules, start, *, games, **_):
        self.asked[name] = games
        return start

    def play(self, arms):
        for arm in arms:
            key = (arm.variant, arm.stream, arm.match)
            self.asked[key] = max(self.asked.get(key, 0), arm.games)

    def held(self, arm):
        return arm.deals

    def rows(self, arm):
        assert self.asked.get((arm.variant, arm.stream, arm.match), 0) >= arm.games, f"{arm.variant} was not played"
        if arm.sampler:
            return pl.LazyFrame({"deal": np.arange(arm.deals), "weight": 1.0, "win": self.model.edge_per_purchase})
        if arm not in self.made:
            games = [self._game(arm, seating) for seating in range(arm.match.seatings)]
            self.made[arm] = pl.concat([seat for game in games for seat in game]).sort("deal", "seating", "seat")
        return self.made[arm].lazy()

    def _chance(self, arm, *purpose):
        return np.random.default_rng([self.experiment.seed, arm.stream, zlib.crc32(repr(purpose).encode())])

    def _hands(self, arm, team):
        tasks, hand = arm.match.rules.tasks, arm.match.rules.team.hand
        order = self._chance(arm, "hand", team).random((arm.deals, len(tasks)))
        tiers = [np.where([task.points == points for task in tasks], order, 2) for points in dict.fromkeys(hand)]
        return np.hstack(
            [np.argsort(t, axis=1)[:, : hand.count(p)] for t, p in zip(tiers, dict.fromkeys(hand), strict=True)]
        )

    def _hand_edge(self, rules, hands):
        ids, edge = (
            [task.id for task in rules.tasks],
            np.array(list(map(self.model.edge, rules.tasks)))[hands].sum(axis=1),
        )
        for pair, extra in self.model.pair_edge.items():
            edge += extra * np.all([(hands == ids.index(task)).any(axis=1) for task in pair], axis=0)
        return edge

    def _game(self, arm, seating):
        rules = arm.match.rules
        hands = [self._hands(arm, team) for team in (0, 1)]
        players = [arm.match.players[(seat + seating) % 2] for seat in (0, 1)]
        first, second = (self._hand_edge(rules, hands[s]) + self.model.strength(rules, players[s]) for s in (0, 1))
        # Players who differ in what they do play another game from the same deal.
        luck = self._chance(arm, "luck", seating if self._differ(rules, players) else 0)
        won = luck.random(arm.deals) < 0.5 + first - second
        return [self._seat(arm, seating, seat, hands[seat], won ^ bool(seat)) for seat in (0, 1)]

    def _differ(self, rules, players):
        return abs(self.model.strength(rules, players[0]) - self.model.strength(rules, players[1])) > 1e-6

    def _seat(self, arm, seating, seat, hands, won):
        """A task is fulfilled on turn 20 by its chance, and on turn 50 by a quarter more of its holders."""
        rules, deals = arm.match.rules, np.arange(arm.deals)
        counts = np.column_stack(
            [self._chance(arm, a.id, a.price, seat).poisson(self.model.demand(a), arm.deals) for a in rules.actions]
        )
        buyer, action = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(rules.actions))
        buys = pl.DataFrame({"deal": buyer, "buy_action": pl.Series([a.id for a in rules.actions]).gather(action)})
        luck = self._chance(arm, "tasks", seat).random(hands.shape).ravel()
        chance = self.model.chance or (lambda task: 0.6 - 0.1 * task.points)
        luck -= np.array([chance(task) for task in rules.tasks])[hands].ravel()
        held = pl.DataFrame(
            {"deal": deals.repeat(hands.shape[1]), "hand": pl.Series([t.id for t in rules.tasks]).gather(hands.ravel())}
        ).with_columns(done_turn=np.select([luck < 0, luck < 0.25], [20, 50], 0))
        done = pl.col("done_turn").is_between(1, TURNS if arm.match.play_on else 40)
        tasks = held.group_by("deal", maintain_order=True).agg(
            "hand", done_task=pl.col("hand").filter(done), done_turn=pl.col("done_turn").filter(done)
        )
        bought = buys.with_columns(buy_turn=10, buy_task=pl.lit("")).group_by("deal").agg(pl.all())
        return tasks.join(bought, on="deal", how="left", maintain_order="left").with_columns(
            pl.col("buy_action", "buy_turn", "buy_task").fill_null([]),
            game=deals * 2 + seating, seating=seating, seat=seat, entry=(seat + seating) % 2, win=won.astype(float),
            decided_turn=40, turns=TURNS if arm.match.play_on else 40, ending=pl.lit("tasks"),
        )  # fmt: skip
