"""How a role's edge is measured: by forks where it is seldom used, and else by restricted play.

Barring a role that comes up in one game of twenty wastes nineteen. Forks go on from the decisions that took it. But a
fork is no ban where the role comes up often, or has a figure of its own that could just be put down a turn later.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from analysis.search.gauge import Gauge, Readings, Setup
from analysis.spec.forks import Forks
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading, summed
from analysis.studies.forked import fork_arm, gains
from analysis.studies.seating import sides
from analysis.studies.tiles import roles
from analysis.studies.tiles.bands import Range
from analysis.studies.tiles.roles import SWING, Edge
from analysis.studies.tiles.subjects import has_own_figure, judged_roles, playable_roles, staying_roles
from strategies.forks import can_be_forked

SELDOM = 0.4  # uses by a player in a game
PILOT_GAMES, FEWEST_PILOT_GAMES = 400, 100
FREE_SHARE = 0.2  # of a gauge's games
USE = "use"  # the part of a meter that is free play


def free_play(setup: Setup, games: float) -> Arm:
    return setup.arm("", round(games), details=("roles", "draws", "story"))


@dataclass
class Edges:
    """Chooses the method under each setup by its first games of free play, which it has the lab play."""

    lab: Lab
    _often: dict[Setup, dict[str, float]] = field(default_factory=dict)
    _read: dict[Arm, Edge] = field(default_factory=dict)

    def often(self, setup: Setup, free_games: float) -> Mapping[str, float]:
        """The options to fork, with the times that each comes up in a game."""
        if setup not in self._often:
            self._often[setup] = self._pilot(free_play(setup, min(free_games, PILOT_GAMES)))
        return self._often[setup]

    def _pilot(self, arm: Arm) -> dict[str, float]:
        rules, seats = arm.match.rules, len(arm.match.players)
        if arm.games < FEWEST_PILOT_GAMES or not can_be_forked(arm.match.players[0]):
            return {}
        self.lab.play([arm])
        counts = {f"role:{role}": f"uses_{role}" for role in judged_roles(rules) if not has_own_figure(rules, role)}
        counts |= {f"stay:{role}": f"choices_{role}" for role in staying_roles(rules)}
        sums = summed(self.lab.rows(arm), **{option: pl.col(column) for option, column in counts.items()})
        each = {option: sums.mean(option).value for option in counts if sums.deals}
        seldom = {option: mean for option, mean in each.items() if mean < SELDOM or option.startswith("stay:")}
        return {option: max(mean * seats, 1 / arm.games) for option, mean in seldom.items()}

    def arm(self, setup: Setup, role: str, games: float, free_games: float) -> Arm:
        if often := self.often(setup, free_games).get(f"role:{role}"):
            return fork_arm(setup, Forks.of(f"role:{role}", often), games)
        return roles.barred(setup, role, games)

    def read(self, arm: Arm, role: str, uses: Reading) -> Edge:
        """`uses` are a player's in a game of free play."""
        if arm not in self._read:
            self._read[arm] = self._forked(arm, role) if arm.sampler else self._restricted(arm, role)
        edge, seats = self._read[arm], len(arm.match.players)
        if not arm.sampler:
            return edge
        if not uses.value:
            nothing = replace(uses * 1.0, unseen=SWING / max(uses.deals, 1))
            return Edge.of(role, nothing, uses * 1.0, edge.per_use)
        often = uses * (seats // sides(arm.match.rules, seats))
        return Edge.of(role, edge.points * often, edge.wins * often, edge.per_use)

    def _forked(self, arm: Arm, role: str) -> Edge:
        """All for one use."""
        margin, win = gains(self.lab, arm, margin=pl.col("margin"), win=pl.col("win")).values()
        return Edge.of(role, margin, win, replace(margin, unseen=margin.unseen * SWING))

    def _restricted(self, arm: Arm, role: str) -> Edge:
        cost = roles.handicap(self.lab, arm, uses=pl.col(f"uses_{role}"))
        return Edge.of(role, cost.points, cost.wins, cost.per("uses"))


@dataclass(frozen=True)
class RoleGauge:
    """What advice and tuning aim at: some roles' edges per use in a fixed band, and their take rates over the floor.

    A search steers by what the players think a seldom-taken role gains, which is sharp. Fresh forks then test it.
    """

    edges: Edges
    roles: Sequence[str]
    band: Range
    floor: float
    part: str = ""  # USE or a role, to measure nothing else
    searching: bool = False

    def parts(self, subjects: Collection[str], *, searching: bool) -> dict[str, Gauge]:
        chosen = [role for role in self.roles if f"role:{role}" in subjects]
        return {part: replace(self, roles=chosen, part=part, searching=searching) for part in (USE, *chosen)}

    def judged(self, readings: Readings) -> Readings:
        edges = (reading for reading in readings.values() if reading.measure == "edge_per_use")
        found = (roles.judged(edge, readings[edge.subject, "take_rate"], self.band, self.floor, 1) for edge in edges)
        return readings | {reading.key: reading for reading in found}

    def _arms(self, setup: Setup, games: float) -> dict[str, Arm]:
        sizes = (
            {self.part: games} if self.part else dict.fromkeys(self.roles, games * (1 - FREE_SHARE) / len(self.roles))
        )
        sizes = sizes if self.part else {USE: games * FREE_SHARE, **sizes}
        pilot = sizes.get(USE, games)  # every part starts with as many games
        return {
            part: free_play(setup, size) if part == USE else self._edge_arm(setup, part, size, pilot)
            for part, size in sizes.items()
        }

    def _edge_arm(self, setup: Setup, role: str, games: float, pilot: float) -> Arm:
        if self.searching and (often := self.edges.often(setup, pilot).get(f"role:{role}")):
            return fork_arm(setup, Forks.of(f"role:{role}", often, once=True), games)
        return self.edges.arm(setup, role, games, pilot)

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return list(self._arms(setup, games).values())

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        readings, playable = [], playable_roles(setup.rules)
        for part, arm in self._arms(setup, games).items():
            if part == USE:
                used = roles.usage(lab, arm, [role for role in self.roles if role in playable])
                readings += [roles.against_floor(r, self.floor) for r in used if r.measure == "take_rate"]
            elif self.searching and arm.sampler:
                (thought,) = gains(lab, arm, gap=pl.col("gap")).values()
                readings.append(self.band.applied(thought.named(f"role:{part}", "edge_per_use", "points")))
            else:
                readings.append(self.band.applied(self.edges.read(arm, part, Reading()).per_use))
        return readings if self.part else list(self.judged({r.key: r for r in readings}).values())
