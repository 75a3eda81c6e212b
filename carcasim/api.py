"""Running experiments and reading their results from Python."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl

from analysis.execution.lab import StoredLab
from analysis.execution.pool import open_pool
from analysis.request import Request
from analysis.runs import reopen
from analysis.storage.export import estimates_csv, read_estimates
from carcasim import replays
from carcasim.console import Progress
from carcasim.running import RUNS, carry_out, folder_in, partial_notice, prepare, report_of
from reports.model import Report, Statement
from sim.errors import InputError
from sim.sets.values import as_int, as_list
from strategies.lineup import Player
from strategies.players import Strategy

TURN_COLUMNS = {
    **dict.fromkeys(("game", "turn", "seat"), "int64"),
    **dict.fromkeys(("strategy", "move", "tile"), "str"),
    **dict.fromkeys(("x", "y", "rot"), "Int64"),
    **dict.fromkeys(("spot", "figure"), "str"),
    **dict.fromkeys(("points", "score"), "int64"),
}


class Result:
    """A run's folder, as `run` and `load` give it. In a notebook it shows its findings and charts."""

    def __init__(self, lab: StoredLab, report: Report | None = None) -> None:
        self._lab, self._known = lab, report

    @property
    def _report(self) -> Report:
        self._known = self._known or report_of(self._lab)
        return self._known

    @property
    def folder(self) -> Path:
        return self._lab.folder

    @property
    def partial(self) -> bool:
        """Whether the run was stopped before all its games were played."""
        return bool(self._report and self._lab.partial)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """A row per figure, as in estimates.csv."""
        return read_estimates(estimates_csv(self._report.estimates))

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """The verdict sheet as data, as in verdicts.csv."""
        return read_estimates(estimates_csv(self._report.sheet_data))

    @property
    def recommended(self) -> dict[str, Any]:
        """The advised changes by rule key, as `rules=` takes them."""
        return dict(self._report.recommended or {})

    @property
    def findings(self) -> list[Statement]:
        """The conclusions, most important first."""
        return list(self._report.findings)

    @property
    def games(self) -> pl.LazyFrame:
        """A row per seat per game, of every variant and with barred players too. For a mean, take `plain_games`."""
        return self._lab.store.scan_all()

    @property
    def plain_games(self) -> pl.LazyFrame:
        """The rows of `games` that were played by the rules and strategies as asked, with nobody barred."""
        manifest = self._lab.manifest
        return self._lab.store.scan_arms(key for n in manifest.experiment.tables for key in manifest.plain_arms(n))

    def turns(self, games: int | Iterable[int]) -> pd.DataFrame:
        """A row per placement, purchase and discard of these games."""
        numbers = games if isinstance(games, Iterable) and not isinstance(games, str) else [games]
        monitor = Progress()
        rows = [row for number in numbers for row in replays.turn_rows(self._lab, number, monitor)]
        return pd.DataFrame(rows, columns=list(TURN_COLUMNS)).astype(TURN_COLUMNS)

    def __repr__(self) -> str:
        report = self._report
        lines = [report.title, partial_notice(self._lab)]
        lines += [f"* {finding.headline}" for finding in report.findings]
        place = (
            f"Report: {self.folder / replays.REPORT}"
            if (self.folder / replays.REPORT).exists()
            else f"Folder: {self.folder}"
        )
        return "\n".join(filter(None, [*lines, place]))

    def _repr_html_(self) -> str:
        from reports.notebook import outcome_html

        return outcome_html(self._report, partial_notice(self._lab))


def run(
    experiment: str | PathLike[str],
    *,
    games: int | float | str | None = None,
    sets: str | Sequence[str | PathLike[str]] | None = None,
    strategies: str | Sequence[Any] | None = None,
    players: int | str | Sequence[int] | None = None,
    team: bool | None = None,
    rules: Mapping[str, object] | None = None,
    focus: str | Sequence[str] | None = None,
    tries: Mapping[str, object] | None = None,
    real: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
    other_rules: bool | None = None,
    refit: bool | None = None,
    calibrate: bool | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    out: str | PathLike[str] | None = None,
    **tables: Mapping[str, object],
) -> Result:
    """Do what `carcasim run` does: play what the folder lacks, analyse it and write the report.

    `experiment` is a study's name or a TOML file, and the arguments override it as the flags do. `strategies` takes
    names and objects with a method `choose(view)`. `tables` are an experiment's others, such as `variants` and `sweep`.
    """
    if not isinstance(experiment, str | PathLike):
        raise InputError(f'the experiment must be a study such as "tiles" or a .toml file, not {experiment!r:.60}')
    names, objects = _cast(strategies)
    given = {"games": games, "sets": sets, "strategies": names, "players": players, "team": team, "rules": rules}
    given |= {"focus": focus, "tries": tries, "refit": refit, "calibrate": calibrate, "seed": seed, **tables}
    given["other_rules"] = other_rules
    given["real"] = fspath(real) if isinstance(real, PathLike) else real
    request = Request(fspath(experiment), {key: value for key, value in given.items() if value is not None}, objects)
    manifest = prepare(request)
    folder = folder_in(RUNS, request.name, manifest) if out is None else _folder(out)
    monitor = Progress()
    with closing(open_pool(_cores(jobs), cluster, monitor)) as pool:
        return Result(*carry_out(manifest, folder.absolute(), pool, monitor))


def load(folder: str | PathLike[str]) -> Result:
    """A stored run, finished or not. Nothing is played and nothing is written."""
    return Result(reopen(_folder(folder).absolute()))


def _folder(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"a run's folder must be a path, not {path!r:.60}")
    return Path(path).expanduser()


def _cores(jobs: object) -> int | None:
    try:
        return None if jobs is None else as_int(jobs)
    except InputError as error:
        raise InputError(f"jobs: {error}") from None


def _cast(strategies: object) -> tuple[list[str] | None, dict[str, Player]]:
    """The strategies' names, and the players made from objects. Objects that differ get names that differ."""
    if strategies is None:
        return None, {}
    given = as_list(strategies) if isinstance(strategies, str | list | tuple) else [strategies]
    given = [each.name if isinstance(each, Strategy) else each for each in given]  # compiled, and seeded by the deal
    taken = {fspath(each) for each in given if isinstance(each, str | PathLike)}
    names: dict[Player, str] = {}
    order = []
    for each in given:
        if isinstance(each, str | PathLike):
            order.append(fspath(each))
            continue
        player = _player(each)
        if player not in names:
            names[player] = _unused(player.name, taken | set(names.values()))
        order.append(names[player])
    return order, {name: player.model_copy(update={"name": name}) for player, name in names.items()}


def _player(strategy: object) -> Player:
    from strategies.plugins import player_for

    return player_for(strategy)


def _unused(wanted: str, taken: set[str]) -> str:
    stem = re.sub(r"[.,;]", "-", wanted).strip()  # a dot would make it a file, and the others a list
    return next(name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))) if name not in taken)
