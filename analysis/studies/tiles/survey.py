"""All the measures of the study under one set-up: the headline's, a variant's, or that of a check on robustness."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from analysis.search.gauge import Setup
from analysis.search.variants import change_of
from analysis.spec.plan import Arm, Lab
from analysis.stats import Ledger, Reading
from analysis.studies.tiles import choices, expansion, markings, roles
from analysis.studies.tiles.bands import Range, Ranges, Settings
from analysis.studies.tiles.draws import STAGES, WHOLE_GAME, DrawValues, Values, draw_values, mean_copy
from analysis.studies.tiles.subjects import (
    judged_roles,
    judged_tiles,
    playable_roles,
    reference_roles,
    tile_groups,
)
from sim.model import RuleSet, Tile
from strategies.lineup import Player

DRAWS, ROLES, CHOICES, TWINS, REMOVALS, SINGLE_TWINS = "draws", "roles", "choices", "twins", "removals", "single twins"
_NOT_COMPARED = ("win_edge", "points_spread", "turns_tied_up", "points_per_turn", "finished")


@dataclass(frozen=True)
class Survey:
    """It is also the gauge for variants and sweeps, which read its draws and roles."""

    settings: Settings
    shares: Mapping[str, float]  # of its games, by part
    needs: Mapping[str, roles.Need] = field(default_factory=dict)
    ranges: Ranges | None = None  # None to measure them under the set-up
    only_roles: Sequence[str] | None = None
    skills: Sequence[Player] = ()  # a strong and a weak player; only the headline has them, and all its details

    def arms(self, setup: Setup, games: float) -> list[Arm]:
        trials = [arm for trial in self._trials(setup, games) for arm in (trial.own, trial.skill) if arm]
        twins = [arm for arm, _, _ in self._twins(setup, games)]
        return [*trials, *self.role_arms(setup, games).values(), *self._choice_arms(setup, games).values(), *twins]

    def free_play(self, setup: Setup, games: float) -> Arm:
        return setup.arm("", round(games * self.shares[DRAWS]), details=("roles", "draws", "story"))

    def role_arms(self, setup: Setup, games: float) -> dict[str, Arm]:
        chosen = [role for role in playable_roles(setup.rules) if self.only_roles is None or role in self.only_roles]
        shares = roles.shared_out(games * self.shares.get(ROLES, 0), chosen, self.needs)
        return {role: roles.barred(setup, role, share) for role, share in shares.items()}

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        values = draw_values(lab, self.free_play(setup, games)).points[WHOLE_GAME]
        tiles, _ = self._tiles(setup.rules, values)
        found, _ = self.roles(lab, setup, games)
        floored = {(f"role:{role}", "take_rate") for role in judged_roles(setup.rules)}
        found = [roles.against_floor(r, self.settings.take_rate) if r.key in floored else r for r in found]
        game = expansion.character(lab, self._trials(setup, games)[0], self.settings.huge_scoring)
        return [r for r in (*found, *(tile for tile in tiles if tile.band), *game) if r.measure not in _NOT_COMPARED]

    def enter(self, lab: Lab, setup: Setup, games: float, ledger: Ledger) -> Ranges:
        """Enter every part's rows under the set-up's name, and give the bands that they were judged by."""
        free_play, name = self.free_play(setup, games), setup.name
        fitted = draw_values(lab, free_play, by_stage=bool(self.skills))
        tiles, tile_range = self._tiles(setup.rules, fitted.points[WHOLE_GAME])
        found, role_range = self.roles(lab, setup, games)
        for row in ledger.add_all([*tiles, *found], variant=name):
            if row.measure == "take_rate":
                ledger.put(replace(row, band_low=self.settings.take_rate))
        _enter_draws(ledger, setup, fitted)
        arms, role_arms = self._choice_arms(setup, games), self.role_arms(setup, games)
        ledger.add_all(choices.read(lab, free_play, arms, role_arms, self.settings), variant=name)
        for arm, twinned, at in self._twins(setup, games):
            ledger.add_all(
                markings.read(lab, setup.rules, fitted.points[WHOLE_GAME], arm, twinned), variant=name, at=at
            )
        self._enter_trials(lab, self._trials(setup, games), ledger)
        return Ranges(tile_range, role_range)

    def _choice_arms(self, setup: Setup, games: float) -> dict[str, Arm]:
        return choices.own_arms(setup, games * self.shares[CHOICES]) if self.shares.get(CHOICES) else {}

    def _twins(self, setup: Setup, games: float) -> Iterator[tuple[Arm, Sequence[Tile], str]]:
        if not self.shares.get(TWINS) or not (tiles := markings.marked_tiles(setup.rules)):
            return
        yield markings.twinned(setup, tiles, games * self.shares[TWINS]), tiles, ""
        for tile in tiles if self.shares.get(SINGLE_TWINS) else ():
            yield (
                markings.twinned(setup, [tile], games * self.shares[SINGLE_TWINS] / len(tiles)),
                [tile],
                markings.ALONE,
            )

    def _trials(self, setup: Setup, games: float) -> list[expansion.Trial]:
        free_play, share = self.free_play(setup, games), games * self.shares.get(REMOVALS, 0)
        if not share:
            return [expansion.Trial(setup.name, free_play, None)]
        return expansion.trials(setup, free_play, share, self.skills, whole_only=not self.skills)

    def _tiles(self, rules: RuleSet, values: Values) -> tuple[list[Reading], Range]:
        judged = {tile.id for tile in judged_tiles(rules)}
        reference = (value for tile, value in values.items() if tile not in judged)
        band = self.ranges.tiles if self.ranges else Range.of(self.settings.draw_value, reference)
        named = {tile: value.named(f"tile:{tile}", "draw_value", "points") for tile, value in values.items()}
        return [band.applied(reading) if tile in judged else reading for tile, reading in named.items()], band

    def roles(self, lab: Lab, setup: Setup, games: float) -> tuple[list[Reading], Range]:
        usage = {reading.key: reading for reading in roles.usage(lab, self.free_play(setup, games))}
        edges = {role: roles.edge(lab, arm, role) for role, arm in self.role_arms(setup, games).items()}
        reference = (edges[role].per_use for role in reference_roles(setup.rules))
        band = self.ranges.roles if self.ranges else Range.of(self.settings.edge_per_use, reference)
        judged, readings = [role for role in judged_roles(setup.rules) if role in edges], []
        for role, edge in edges.items():
            per_use, taken = edge.per_use, usage[f"role:{role}", "take_rate"]
            if role in judged:
                per_use = roles.judged(per_use, taken, band, self.settings.take_rate, len(judged))
            readings += [per_use, edge.points, edge.wins]
        return [*readings, *usage.values()], band

    def _enter_trials(self, lab: Lab, trials: Sequence[expansion.Trial], ledger: Ledger) -> None:
        whole, *parts = (list(expansion.character(lab, trial, self.settings.huge_scoring)) for trial in trials)
        ledger.add_all(whole, variant=trials[0].name)
        for trial, without in zip(trials[1:], parts, strict=True):
            ledger.add_all(without, variant=trial.name)
            ledger.add_all(map(change_of, whole, without), variant=trial.name)


def _enter_draws(ledger: Ledger, setup: Setup, fitted: DrawValues) -> None:
    """The effect on winning, the stages, and the means of groups."""
    rules, name = setup.rules, setup.name
    for tile, value in fitted.wins.items():
        ledger.add(value.named(f"tile:{tile}", "draw_win", "share difference"), variant=name)
    for stage, values in fitted.points.items():
        subjects = {f"group:{group}": mean_copy(rules, tiles, values) for group, tiles in tile_groups(rules).items()}
        if stage in STAGES:
            land = {tile.id for tile in rules.tiles if tile.pile == "land"}
            subjects = {subject: value for subject, value in subjects.items() if value.known}
            subjects |= {f"tile:{tile}": value for tile, value in values.items() if tile in land}
        ledger.add_all((v.named(s, "draw_value", "points") for s, v in subjects.items()), variant=name, at=stage)
