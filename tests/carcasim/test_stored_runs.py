"""A run of any version opens in every later one. `store_runs.py` makes the runs in `stored`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from store_runs import RECIPES

import carcasim
from analysis.execution import lab as labs
from analysis.runs import conclude, reopen
from analysis.storage.export import read_estimates
from analysis.studies.registry import STUDIES
from carcasim import commands
from reports.model import Bars, Link, Statement
from reports.stored import read_conclusions, write_conclusions
from reports.studies import report_on
from strategies import batch, roster

RUNS = sorted(Path(__file__).with_name("stored").glob("*.zip"))

every_run = pytest.mark.parametrize("folder", RUNS, ids=lambda path: path.stem, indirect=True)


@pytest.fixture
def folder(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def written(folder):
    return read_estimates((folder / "estimates.csv").read_bytes())


def assert_holds_every_figure(estimates, then):
    """A later version may add columns."""
    assert_frame_equal(estimates[list(then)], then, check_dtype=False)
    assert estimates["players"].notna().any()


@pytest.fixture
def other_strategies(monkeypatch):
    """A version whose players have other weights and costs, and play no game of the run again."""
    player, cost = roster.player, batch.cost
    monkeypatch.setattr(roster, "player", lambda *a, **k: roster.reweigh(player(*a, **k), {"figure_price": 0.123}))
    monkeypatch.setattr(batch, "play", None)
    monkeypatch.setattr(batch, "cost", lambda match: 3 * cost(match))
    monkeypatch.setattr(batch, "ENGINE", batch.ENGINE + 1)


def test_a_run_of_every_kind_is_kept():
    assert {path.name.partition("-")[0] for path in RUNS} == set(STUDIES)


@every_run
def test_it_loads_whole(folder, other_strategies):
    result = carcasim.load(folder)
    assert not result.partial
    assert result.findings
    assert list(result.verdicts)[:3] == ["subject", "players", "verdict"]
    assert_holds_every_figure(result.estimates, written(folder))
    games = result.games.select("game", "deal", "variant", "seat", "strategy", "score", "win").collect()
    arms = json.loads((folder / "manifest.json").read_bytes())["arms"].values()
    assert games["game"].n_unique() == sum(arm["deals"] * arm["seatings"] for arm in arms if not arm["superseded"])


def is_within(then, now):
    """Whether all that was stored is stored again, but for fields that are gone."""
    if isinstance(then, dict):
        return all(is_within(part, now[key]) for key, part in then.items() if key != "card")
    return len(then) == len(now) and all(map(is_within, then, now)) if isinstance(then, list) else then == now


@every_run
def test_its_conclusions_are_written_again_as_they_were(folder):
    path = folder / "conclusions.json"
    then = json.loads(path.read_bytes())
    write_conclusions(folder, read_conclusions(folder))
    now = json.loads(path.read_bytes())
    del then["outcome"]["rules"]  # written without what is a default by now
    assert is_within(then, now)


@pytest.mark.parametrize("folder", RUNS[:1], indirect=True)
def test_conclusions_come_back_with_their_types_and_damaged_ones_not_at_all(folder):
    kept, path = read_conclusions(folder), folder / "conclusions.json"
    parts = {
        "other_tables": {6: {"action.swap-tile.price": 2}},
        "findings": [Statement("\udcff", games=(Link("a game", np.int64(3)),), effects=(("Score", "1 → 2"),))],
    }
    write_conclusions(folder, replace(kept, outcome=replace(kept.outcome, **parts)))
    assert {name: getattr(read_conclusions(folder).outcome, name) for name in parts} == parts
    write_conclusions(folder, replace(kept, outcome=replace(kept.outcome, charts=[Bars("", "", written(folder))])))
    assert [type(chart) for chart in read_conclusions(folder).outcome.charts] == [Bars]
    text = path.read_text()
    for old, new in (('"Bars"', '"Pie"'), ('"findings": [', '"findings": [7, '), ('"title"', '"name"'), ("]", "")):
        path.write_text(text.replace(old, new))
        assert read_conclusions(folder) is None


@pytest.mark.slow
@every_run
def test_its_report_is_whole_and_no_study_is_planned_for_it(folder, other_strategies, monkeypatch, capsys):
    then, kept = written(folder), read_conclusions(folder).outcome
    monkeypatch.setattr(labs.StoredLab, "play", None)
    commands.report(folder)
    assert_holds_every_figure(written(folder), then)
    page = (folder / "report.html").read_text("utf-8")
    assert "This run is partial" not in page + capsys.readouterr().out
    for link in (link for finding in kept.findings for link in finding.games):
        assert f"game-{link.game}.html" in page
        assert (folder / f"game-{link.game}.html").is_file()


@pytest.mark.slow
@pytest.mark.parametrize("kind", RECIPES)
def test_this_version_works_its_own_runs_out_again_from_their_games(tmp_path, kind):
    carcasim.run(kind, **RECIPES[kind], jobs=1, out=tmp_path)
    outcome, again = (
        read_conclusions(tmp_path).outcome,
        report_on(conclude(lab := reopen(tmp_path)), lab.stored_games()),
    )
    assert (again.assumptions, again.findings) == (outcome.assumptions, outcome.findings)
    assert_frame_equal(again.estimates, outcome.estimates)


def test_stored_conclusions_are_whole_and_say_when_games_are_lost(tmp_path, monkeypatch):
    lab = reopen(carcasim.run("games", strategies="random", games=20, jobs=1, out=tmp_path).folder)
    outcome = report_on(conclude(lab), 20)
    kept = read_conclusions(lab.folder).outcome
    assert (kept.findings, kept.rules) == (outcome.findings, outcome.rules)
    for mine, theirs in zip(kept.charts + kept.tables, outcome.charts + outcome.tables, strict=True):
        assert_frame_equal(mine.data, theirs.data.reset_index(drop=True), check_names=False, check_column_type=False)
        assert vars(mine) | {"data": None} == vars(theirs) | {"data": None}
    monkeypatch.setattr(labs.StoredLab, "play", None)
    assert set(carcasim.load(lab.folder).estimates["deals"]) == {20}
    next(lab.folder.glob("games/*")).unlink()
    assert carcasim.load(lab.folder).partial
