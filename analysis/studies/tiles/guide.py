"""What the search for better points steers by. None of it is a result: the advice is confirmed by restricted play.

Restricted play of a seldom-taken role is too noisy to search with, and would draw the search to high rates, where it
is sharper. Its edge per use is guessed instead: of what a use earns, the share that is edge in the base roles.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from analysis.search.gauge import Setup
from analysis.spec.plan import Arm, Lab
from analysis.stats import Ledger, Reading
from analysis.studies.tiles import roles
from analysis.studies.tiles.subjects import has_own_figure, reference_roles
from sim.model import RuleSet

FREE_SHARE = 0.25  # of the games, where some roles are measured by restricted play
HEADROOM = 1.3  # the take rate aimed at, against the floor
LEAST_SHARE = 0.2  # a noisy share near 0 would say that no rate gives an edge


def edge_share(rules: RuleSet, ledger: Ledger) -> float:
    """The part of a base role's points that is edge. The rest is what its meeple and its turn could earn otherwise."""
    shares = []
    for role in reference_roles(rules):
        earned, edge = (ledger.row(f"role:{role}", measure).value for measure in ("points_per_use", "edge_per_use"))
        if earned and edge is not None:
            shares.append(edge / earned)
    return min(max(median(shares), LEAST_SHARE), 1.0) if shares else 1.0


@dataclass(frozen=True)
class Guide:
    """A gauge of every take rate from free play, of the `guessed` roles' edges too, and of the `measured` ones'."""

    target: roles.RoleGauge
    guessed: Sequence[str]
    measured: Sequence[str]
    share: float

    @classmethod
    def of(cls, target: roles.RoleGauge, rules: RuleSet, ledger: Ledger) -> "Guide":
        rare = [role for role in target.roles if roles.seldom(ledger.row(f"role:{role}", "take_rate"), target.floor)]
        return cls(target, rare, [role for role in target.roles if role not in rare], edge_share(rules, ledger))

    @property
    def screen(self) -> "Guide":
        """The part that free play alone shows, which comes cheap: one game tells of every role and seat."""
        return replace(self, measured=())

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        free = int(games * FREE_SHARE) if self.measured else games
        restricted = [roles.barred(setup, role, (games - free) / len(self.measured)) for role in self.measured]
        return [setup.arm("", free, details=("roles",)), *restricted]

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        free, *restricted = self.arms(setup, games)
        edges = [roles.edge(lab, arm, role).aimed_at for role, arm in zip(self.measured, restricted, strict=True)]
        return [*self._from_free_play(lab, free), *map(self.target.band.applied, edges)]

    def _from_free_play(self, lab: Lab, arm: Arm) -> Iterator[Reading]:
        used = {reading.key: reading for reading in roles.usage(lab, arm, self.target.roles)}
        for role in self.target.roles:
            subject = f"role:{role}"
            yield roles.against_floor(used[subject, "take_rate"], HEADROOM * self.target.floor)
            if role in self.guessed:
                share = 1.0 if has_own_figure(arm.match.rules, role) else self.share
                guess = used[subject, "points_per_use"] * share
                yield self.target.band.applied(guess.named(subject, "edge_per_use", "points"))
