"""The public Python API."""

from pathlib import Path

import polars as pl
import pytest
from pandas.testing import assert_frame_equal

import carcasim
from analysis.execution.jobs import columns
from analysis.storage.export import read_estimates
from sim.sets import load_rules
from strategies.lineup import Match, Player

SMALL = {"games": 40, "jobs": 1}


class Picks:
    def __init__(self, place):
        self.place = place

    def choose(self, view):
        return view.legal_moves()[self.place]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return carcasim.run("games", strategies=["greedy", "random"], seed=3, out=tmp_path_factory.mktemp("run"), **SMALL)


def test_the_public_names_are_few_and_all_there():
    assert carcasim.__all__ == ["Game", "InputError", "Move", "Result", "RunError", "load", "run", "strategy"]
    assert all(callable(getattr(carcasim, name)) for name in carcasim.__all__)


def test_a_result_holds_what_its_folder_holds(result):
    assert_frame_equal(result.estimates, read_estimates((result.folder / "estimates.csv").read_bytes()))
    assert result.games.collect().equals(pl.read_parquet(result.folder / "games" / "*.parquet").drop("moves"))
    assert result.games.select(pl.col("game").n_unique()).collect().item() == 40
    assert result.findings[0].headline in (result.folder / "report.md").read_text("utf-8")
    assert not result.partial


def test_load_gives_the_same_and_writes_nothing(result):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in result.folder.rglob("*")}

    before, loaded = stamps(), carcasim.load(str(result.folder))
    assert_frame_equal(loaded.estimates, result.estimates)
    assert loaded.findings == result.findings
    assert_frame_equal(loaded.turns(17), result.turns([17]))
    assert stamps() == before


def test_turns_has_a_row_per_tile_with_the_seats_strategy(result):
    turns = result.turns(result.games.select("game").unique().sort("game").collect()["game"].to_numpy()[17:19])
    assert turns.groupby("game").size().to_dict() == {17: 71, 18: 71}
    seated = result.games.filter(pl.col("game").is_in([17, 18])).select("game", "seat", "strategy").collect()
    assert set(turns[["game", "seat", "strategy"]].itertuples(index=False, name=None)) == set(seated.rows())
    placed = turns.query("game == 17 and move == 'place'")
    assert list(placed["turn"]) == list(range(1, len(placed) + 1))
    assert not placed.duplicated(["x", "y"]).any()
    assert list(result.turns([]).columns) == list(turns.columns)


def test_rules_reach_the_games_and_the_default_folder_is_under_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = {"terrain.road.points": 0, "terrain.road.end_points": 0}
    result = carcasim.run("games", strategies="random", rules=rules, **SMALL)
    assert result.folder.parent == tmp_path / "runs"
    monkeypatch.chdir(tmp_path.parent)
    totals = result.games.select(pl.col("points_road", "points_city").sum()).collect().row(0)
    assert totals[0] == 0 < totals[1]
    assert "--rule terrain.road.points=0" in (result.folder / "report.md").read_text("utf-8")


def test_objects_that_differ_play_under_names_that_differ(tmp_path):
    result = carcasim.run("games", strategies=[Picks(0), Picks(-1), "random"], games=3, jobs=1, out=tmp_path)
    scores = dict(result.games.group_by("strategy").agg(pl.col("score").sum()).collect().rows())
    assert scores.keys() == {"Picks", "Picks-2", "random"}
    assert scores["Picks"] == 0 < scores["Picks-2"]  # the first legal move puts no figure
    assert "carcasim run" not in (tmp_path / "report.md").read_text("utf-8")


@pytest.mark.slow
def test_a_report_shows_no_command_that_would_play_other_games(tmp_path):
    variants = {"rich": {"terrain.city.points": 4}}
    result = carcasim.run("games", strategies="random", variants=variants, out=tmp_path, **SMALL)
    assert "rich" in set(result.estimates["variant"])
    assert "carcasim run games" not in (tmp_path / "report.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"strategies": ["gredy"]}, "did you mean 'greedy'"),
        ({"strategies": [7]}, "is no strategy"),
        ({"strategies": []}, "names nothing"),
        ({"game": 10}, "did you mean 'games'"),
        ({"games": 0}, "games: must be from 1"),
        ({"players": 7}, "2 to 6 players"),
        ({"rules": {"role.monk.pints": 1}}, "did you mean"),
        ({"rules": ["role.monk.points=1"]}, "rules: must be a table"),
        ({"jobs": "many"}, "jobs: expected a whole number"),
        ({"out": 3}, "must be a path"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(carcasim.InputError, match=message):
        carcasim.run("games", **arguments)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_is_no_run_and_an_unknown_game_are_refused(result, tmp_path):
    with pytest.raises(carcasim.InputError, match="is not a run"):
        carcasim.load(tmp_path)
    with pytest.raises(carcasim.InputError, match=r"no game 40\. Its games are numbered from 0 to 39"):
        result.turns([39, 40])


def test_a_result_shows_its_findings_and_charts(result):
    page = result._repr_html_()
    assert all(finding.headline in page and finding.headline in repr(result) for finding in result.findings)
    assert page.count("data:image/png") == len(list((result.folder / "charts").iterdir())) > 0


def test_a_game_and_its_samples_show_the_board():
    game = carcasim.Game(sets=["base"], players=2, seed=1, deck=["U"])
    game.play(carcasim.Move(x=1, y=0, rot=1, spot="road:W"))
    for shown in (game, game.view().sample(1)):
        assert "The board, with 2 tiles and 1 figure." in shown._repr_html_()
    player = carcasim.strategy("greedy", seed=1)
    while not game.over:
        game.play(player.choose(game.view()))
    assert f"with {max(game.scores)} points" in game._repr_html_()


@pytest.mark.parametrize(("study", "parts"), [("games", {""}), ("tournament", {"random v random (2)"})])
@pytest.mark.slow
def test_the_plain_games_are_those_of_no_variant(tmp_path, study, parts):
    variants = {"rich": {"terrain.city.points": 9}}
    result = carcasim.run(study, strategies="random,random", variants=variants, out=tmp_path, **SMALL)
    games, plain = result.games.collect(), result.plain_games.collect()
    assert plain.equals(games.filter(pl.col("variant").is_in(parts)))
    assert 0 < plain.height < games.height


def test_every_column_of_the_stored_games_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "games.md").read_text("utf-8")
    rules = load_rules(["base", "millers-beekeepers", "traders-and-builders"], team=True)
    match = Match(rules=rules, players=(Player(name="a", brain="random"),) * 2, details=("roles", "draws", "story"))
    for name in columns(match):
        stem = name.partition("_")[0]
        assert any(f"`{form}`" in manual for form in (name, f"{stem}_NAME", f"{stem}_SOURCE")), name
