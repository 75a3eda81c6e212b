"""All the measures of the study under one set-up: the headline's, a variant's, or that of a check on robustness."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from analysis.search.gauge import Setup
from analysis.search.variants import change_of
from analysis.spec.budget import split
from analysis.spec.plan import Arm, Lab
from analysis.stats import Ledger, Reading
from analysis.studies.tiles import choices, expansion, markings, mechanisms, roles
from analysis.studies.tiles.bands import Range, Ranges, Settings
from analysis.studies.tiles.draws import STAGES, WHOLE_GAME, DrawValues, Values, draw_values, mean_copy
from analysis.studies.tiles.edges import Edges, free_play
from analysis.studies.tiles.subjects import (
    all_mechanisms,
    judged_mechanisms,
    judged_roles,
    judged_tiles,
    playable_roles,
    reference_roles,
    shuffled_tiles,
    special_figures,
    tile_groups,
)
from sim.model import RuleSet, Tile
from strategies.lineup import Player

DRAWS, ROLES, CHOICES, TWINS, REMOVALS, SINGLE_TWINS = "draws", "roles", "choices", "twins", "removals", "single twins"
FIGURES = "figures"
COMPARED = (
    "edge_per_use",
    "point_edge",
    "points_per_use",
    "uses",
    "take_rate",
    "decides",
    "happens",
)  # between variants
Sizes = Mapping[tuple[str, str], int]  # by the name of the set-up, and role


@dataclass(frozen=True)
class Survey:
    """It is also the gauge for variants and sweeps, which read its draws and roles."""

    edges: Edges
    settings: Settings
    shares: Mapping[str, float]  # of its games, by part
    sizes: Sizes = field(default_factory=dict)  # where given, a role's games in place of an equal share
    ranges: Ranges | None = None  # None to measure them under the set-up
    only_roles: Sequence[str] | None = None
    skills: Sequence[Player] = ()  # a strong and a weak player; only the headline has them, and all its details
    focus: Sequence[str] = ()

    def alone(self) -> "Survey":
        """All of whose games are free play, beside those that `sizes` gives to the roles."""
        return replace(self, shares={DRAWS: 1.0})

    def judged_roles(self, rules: RuleSet) -> list[str]:
        return [r for r in playable_roles(rules) if f"role:{r}" in self.focus] if self.focus else judged_roles(rules)

    def judged_mechanisms(self, rules: RuleSet) -> list[str]:
        return [s for s in all_mechanisms(rules) if s in self.focus] if self.focus else judged_mechanisms(rules)

    def judged_figures(self, rules: RuleSet) -> list[str]:
        return [subject for subject in special_figures(rules) if subject in self.judged_mechanisms(rules)]

    def reference_roles(self, rules: RuleSet) -> list[str]:
        """One in focus is judged against the others, while two are left."""
        others = [role for role in reference_roles(rules) if f"role:{role}" not in self.focus]
        return others if len(others) > 1 else reference_roles(rules)

    def judged_tiles(self, rules: RuleSet) -> list[Tile]:
        chosen = (t for t in shuffled_tiles(rules) if {f"tile:{t.id}", f"group:{t.group}"}.intersection(self.focus))
        return list(chosen) if self.focus else judged_tiles(rules)

    def measured_roles(self, rules: RuleSet) -> list[str]:
        judged = self.judged_roles(rules)
        band = (
            self.reference_roles(rules)
            if (judged or self.judged_figures(rules)) and not self.settings.edge_per_use
            else []
        )
        wanted = [*judged, *band] if self.focus else playable_roles(rules)
        return [r for r in playable_roles(rules) if r in wanted and (self.only_roles is None or r in self.only_roles)]

    def arms(self, setup: Setup, games: float) -> list[Arm]:
        trials = [arm for trial in self._trials(setup, games) for arm in (trial.own, trial.skill) if arm]
        twins = [arm for arm, _, _ in self._twins(setup, games)]
        barred = [*self.role_arms(setup, games).values(), *self._figure_arms(setup, games).values()]
        return [*trials, *barred, *self._choice_arms(setup, games).values(), *twins]

    def free_play(self, setup: Setup, games: float) -> Arm:
        return free_play(setup, games * self.shares[DRAWS])

    def role_arms(self, setup: Setup, games: float) -> dict[str, Arm]:
        sizes: Mapping[str, float] = {role: size for (name, role), size in self.sizes.items() if name == setup.name}
        if not self.sizes:
            sizes = split(games * self.shares.get(ROLES, 0), dict.fromkeys(self.measured_roles(setup.rules), 1))
        return {role: self.edges.arm(setup, role, size, games * self.shares[DRAWS]) for role, size in sizes.items()}

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        values = draw_values(lab, self.free_play(setup, games)).points[WHOLE_GAME]
        tiles, _ = self._tiles(setup.rules, values)
        found, role_range = self.roles(lab, setup, games)
        found += self.mechanisms(lab, setup, games, role_range)
        floored = {(f"role:{role}", "take_rate") for role in self.judged_roles(setup.rules)}
        found = [roles.against_floor(r, self.settings.take_rate) if r.key in floored else r for r in found]
        found = [r for r in found if r.measure in COMPARED and not r.subject.startswith("source:")]
        game = expansion.character(lab, self._trials(setup, games)[0], self.settings.huge_scoring)
        return [*found, *(tile for tile in tiles if tile.band), *game]

    def enter(self, lab: Lab, setup: Setup, games: float, ledger: Ledger) -> Ranges:
        """Enter every part's rows under the set-up's name, and give the bands that they were judged by."""
        free, name = self.free_play(setup, games), setup.name
        fitted = draw_values(lab, free, by_stage=bool(self.skills))
        tiles, tile_range = self._tiles(setup.rules, fitted.points[WHOLE_GAME])
        found, role_range = self.roles(lab, setup, games)
        for row in ledger.add_all([*tiles, *found], variant=name):
            if row.measure == "take_rate":
                ledger.put(replace(row, band_low=self.settings.take_rate))
        ledger.add_all(self.mechanisms(lab, setup, games, role_range), variant=name)
        _enter_draws(ledger, setup, fitted)
        arms, edges = self._choice_arms(setup, games), self._edges(setup, games, found)
        ledger.add_all(choices.read(lab, free, arms, edges, self.settings), variant=name)
        for arm, twinned, at in self._twins(setup, games):
            for stage, readings in markings.read(lab, setup.rules, fitted, arm, twinned, by_stage=not at).items():
                ledger.add_all(readings, variant=name, at=at or stage)
        self._enter_trials(lab, self._trials(setup, games), ledger)
        return Ranges(tile_range, role_range)

    def mechanisms(self, lab: Lab, setup: Setup, games: float, role_range: Range) -> list[Reading]:
        judged = self.judged_mechanisms(setup.rules)
        measured = judged if self.focus else all_mechanisms(setup.rules)
        usage = mechanisms.read(lab, self.free_play(setup, games), measured, judged, self.settings)
        arms = self._figure_arms(setup, games)
        return [*mechanisms.figure_edges(lab, arms, usage, role_range, self.settings.take_rate), *usage]

    def _figure_arms(self, setup: Setup, games: float) -> dict[str, Arm]:
        return mechanisms.figure_arms(setup, self.judged_figures(setup.rules), games * self.shares.get(FIGURES, 0))

    def removals(self, rules: RuleSet) -> list[expansion.Removal]:
        """With a focus: the whole, and the parts in focus."""
        found = expansion.removals(rules)
        asked = {expansion.switched_off(subject) for subject in self.judged_mechanisms(rules)}
        by_group = any(subject.startswith("group:") for subject in self.focus)
        return [r for place, r in enumerate(found) if not place or not self.focus or by_group or r.name in asked]

    def _choice_arms(self, setup: Setup, games: float) -> dict[str, Arm]:
        if not self.shares.get(CHOICES):
            return {}
        often = self.edges.often(setup, games * self.shares[DRAWS])
        return choices.own_arms(setup, games * self.shares[CHOICES], often)

    def _edges(self, setup: Setup, games: float, usage: Sequence[Reading]) -> dict[str, roles.Edge]:
        uses = {reading.subject: reading for reading in usage if reading.measure == "uses"}
        arms = self.role_arms(setup, games)
        return {role: self.edges.read(arm, role, uses[f"role:{role}"]) for role, arm in arms.items()}

    def marked_tiles(self, rules: RuleSet) -> list[Tile]:
        return [tile for tile in markings.marked_tiles(rules) if tile in self.judged_tiles(rules)]

    def _twins(self, setup: Setup, games: float) -> Iterator[tuple[Arm, Sequence[Tile], str]]:
        if not self.shares.get(TWINS) or not (tiles := self.marked_tiles(setup.rules)):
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
        return expansion.trials(
            setup, free_play, share, self.skills, self.removals(setup.rules)[: None if self.skills else 1]
        )

    def _tiles(self, rules: RuleSet, values: Values) -> tuple[list[Reading], Range]:
        judged, added = ({tile.id for tile in tiles} for tiles in (self.judged_tiles(rules), judged_tiles(rules)))
        reference = (value for tile, value in values.items() if tile not in judged | added)
        band = self.ranges.tiles if self.ranges else Range.of(self.settings.draw_value, reference)
        named = {tile: value.named(f"tile:{tile}", "draw_value", "points") for tile, value in values.items()}
        return [band.applied(reading) if tile in judged else reading for tile, reading in named.items()], band

    def roles(self, lab: Lab, setup: Setup, games: float) -> tuple[list[Reading], Range]:
        usage = {reading.key: reading for reading in roles.usage(lab, self.free_play(setup, games))}
        edges = self._edges(setup, games, list(usage.values()))
        reference = (edges[role].per_use for role in self.reference_roles(setup.rules) if role in edges)
        band = self.ranges.roles if self.ranges else Range.of(self.settings.edge_per_use, reference)
        judged, readings = [role for role in self.judged_roles(setup.rules) if role in edges], []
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
