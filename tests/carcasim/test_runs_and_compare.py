"""`carcasim runs` and `carcasim compare`, on runs that the first release stored."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import carcasim
from analysis.stats.matching import matched
from analysis.storage.export import estimates_csv, read_estimates
from carcasim.stored_runs import compare, runs
from sim.errors import InputError
from sim.model import RuleSet
from sim.sets import change, load_rules
from sim.sets.differences import differences, only_in

STORED = sorted(Path(__file__).with_name("stored").glob("*-0.1.0.zip"))


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for archive in STORED:
        shutil.unpack_archive(archive, folder / archive.name.partition("-")[0])
    return folder


@pytest.fixture
def richer(shelf, tmp_path):
    """The run of the tiles, as if with a rich miller."""
    folder = shutil.copytree(shelf / "tiles", tmp_path / "richer")
    manifest = json.loads((folder / "manifest.json").read_bytes())
    rules = change(RuleSet.model_validate(manifest["rules"]), {"role.miller.points": 9, "tile.U.name": "[red]\u202f=1"})
    (folder / "manifest.json").write_text(json.dumps(manifest | {"rules": rules.model_dump(mode="json")}))
    table = read_estimates((folder / "estimates.csv").read_bytes())
    miller = (table.subject == "role:miller") & (table.measure == "edge_per_use") & (table.variant == "")
    table.loc[miller, ["value", "low", "high", "verdict", "deals"]] = 500, 490, 510, "too strong", 900
    (folder / "estimates.csv").write_bytes(estimates_csv(table))
    return folder


def rows(capsys):
    return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]


def test_each_run_is_listed_with_what_it_asked_its_size_and_its_answer(shelf, capsys):
    runs(shelf)
    lines = rows(capsys)
    assert sum(line.startswith("Answer:") for line in lines) == len(STORED)
    assert any(line.startswith("Asked: tiles with base and millers-beekeepers; 2 seats, greedy") for line in lines)
    assert "Answer: This run leaves every added tile undecided." in lines
    assert any(line.startswith("Size: 36 games") for line in lines)


def test_a_damaged_run_does_not_hide_the_others(richer, tmp_path, capsys):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "manifest.json").write_text("{")
    runs(tmp_path)
    said = capsys.readouterr().out
    assert "is damaged" in said and "role.miller.points = 9" in said


def test_no_runs_is_said_plainly(tmp_path, capsys):
    runs(tmp_path)
    assert "There are no runs" in capsys.readouterr().out
    with pytest.raises(InputError, match="no folder"):
        runs(tmp_path / "other")


def test_a_comparison_gives_the_rules_and_the_verdicts_that_differ(shelf, richer, capsys):
    compare(shelf / "tiles", richer)
    lines = rows(capsys)
    rules, verdicts = lines.index("Rules that differ A B"), lines.index("Verdicts that differ A B")
    assert lines[rules + 1 : verdicts - 1] == ["role.miller.points 3 9", "tile.U.name – [red] =1"]
    assert lines[verdicts + 1].startswith("gain per use of the miller undecided")
    assert lines[verdicts + 1].endswith("too strong: 500 points") and not lines[verdicts + 2]


@pytest.mark.parametrize("study", [archive.name.partition("-")[0] for archive in STORED])
def test_a_run_does_not_differ_from_itself(shelf, study, capsys):
    compare(shelf / study, shelf / study)
    lines = rows(capsys)
    assert "The rules are the same." in lines and not any(" * " in line or "that differ" in line for line in lines)


def test_what_cannot_be_compared_gets_a_plain_message(shelf, richer):
    with pytest.raises(InputError, match="Different studies"):
        compare(shelf / "tiles", shelf / "tasks")
    with pytest.raises(InputError, match="is not a run"):
        compare(shelf / "tiles", shelf)
    (richer / "estimates.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="carcasim report"):
        compare(shelf / "tiles", richer)


def test_among_many_figures_only_a_real_difference_is_clear():
    def table(seed, shift):
        value = np.random.default_rng(seed).normal(size=500) + np.eye(500)[7] * shift
        figures = {"value": value, "low": value - 1.96, "high": value + 1.96, "deals": 100}
        return pd.DataFrame(
            {"subject": range(500), "measure": "score", "variant": "", "at": "", "players": 2, **figures}
        )

    assert [pair.either.subject for pair in matched(table(1, 0), table(2, 10)) if pair.differs_clearly] == [7]


def test_rules_differ_by_their_plainest_keys():
    rules = load_rules(["base", "millers-beekeepers"])
    settings = {
        "terrain.city.points": 3,
        "role.beekeeper.stage2_points": 5,
        "tile.U.markings": "garden in the east field",
    }
    assert {key: after for key, _, after in differences(rules, change(rules, settings))} == settings
    assert only_in(load_rules(["base", "abbot"]), rules) == ["figure.abbot", "role.abbot"]


def test_an_unfinished_run_shows_its_figures_under_the_games_that_they_rest_on(tmp_path, capsys, monkeypatch):
    first = carcasim.run("games", strategies="random", games=40, jobs=1, out=tmp_path / "first").folder
    longer = shutil.copytree(first, tmp_path / "longer")

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("carcasim.running.report_on", stop)
        carcasim.run("games", strategies="random", games=100, jobs=1, out=longer)
    state = "unfinished, with 100 games of a budget of 100 stored"
    compare(first, longer)
    assert {"games 40 40", f"state finished {state}"} <= set(rows(capsys))
    runs(longer)
    said = " ".join(rows(capsys))
    assert "Size: 40 games" in said and state in said
    (longer / "conclusions.json").unlink()
    compare(first, longer)
    assert "games 40 100" in rows(capsys)
