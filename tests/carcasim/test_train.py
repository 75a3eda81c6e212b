"""`carcasim train`, from its flags to a weights file that a run takes."""

import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from analysis.fitting import learning
from carcasim.cli import app
from sim.errors import InputError
from sim.sets import load_rules
from strategies import roster

TINY = ("--games", "60")


@pytest.fixture
def train(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):  # the command sets them, and they must not outlive it
        monkeypatch.setenv(name, "1")

    def train(*flags, jobs=1):
        return CliRunner().invoke(app, ["train", *map(str, flags), "--jobs", str(jobs)], catch_exceptions=False)

    return train


@pytest.mark.slow
def test_the_command_at_the_head_of_the_file_makes_it_again_on_any_cores(train):
    told = train(*TINY, "--rule", "terrain.road.points=3", "--seed", "5", "--out", "one").output
    assert all(words in told for words in ("Plan: ", "fresh deals", str(Path("one", "expert-fitted.toml"))))
    text = Path("one/expert-fitted.toml").read_text()
    _, _, verb, *flags = shlex.split(text.splitlines()[0])
    assert verb == "train"
    train(*flags, "--out", "two", jobs=2)
    assert Path("two/expert-fitted.toml").read_text() == text
    train(*flags, "--seed", "6", "--out", "three")
    rules = load_rules(["base"])
    fits = [roster.player(f"{folder}/expert-fitted.toml", rules).weights for folder in ("one", "three")]
    assert len({*fits, roster.player("expert", rules).weights}) == 3


@pytest.mark.slow
def test_a_cluster_fits_the_same_weights(train):
    distributed = pytest.importorskip("distributed")
    train(*TINY, "--out", "here")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(host="127.0.0.1", protocol="tcp://", **options) as cluster:
        train(*TINY, "--cluster", cluster.scheduler_address, "--out", "there")
    assert Path("there/expert-fitted.toml").read_bytes() == Path("here/expert-fitted.toml").read_bytes()


@pytest.mark.slow
def test_an_interrupted_fit_resumes_to_the_same_file_and_a_finished_one_plays_nothing(train, monkeypatch):
    train(*TINY, "--out", "whole")
    rounds, move = [], learning._move

    def move_or_stop(stage, *arguments, **options):
        rounds.append(stage.rounds)
        if rounds == [0, 1, 2]:
            raise KeyboardInterrupt
        move(stage, *arguments, **options)

    monkeypatch.setattr(learning, "_move", move_or_stop)
    assert train(*TINY, "--out", "broken").exit_code == 130
    assert not list(Path("broken").glob("*.toml"))
    assert "after round 2 of 4" in train(*TINY, "--out", "broken").output
    assert "fresh deals" in train(*TINY, "--out", "broken").output
    assert rounds == [0, 1, 2, 2, 3]
    assert Path("broken/expert-fitted.toml").read_bytes() == Path("whole/expert-fitted.toml").read_bytes()


@pytest.mark.slow
def test_a_style_keeps_its_character_and_a_fitted_file_can_be_fitted_again_and_played(train, run_study):
    train(*TINY, "--strategy", "farmer", "--out", "mine/first.toml")
    rules = load_rules(["base"])
    first, farmer = (dict(roster.player(name, rules).weights) for name in ("mine/first.toml", "farmer"))
    assert first != farmer
    assert first["farm.claim"] == farmer["farm.claim"]
    train(*TINY, "--strategies", "mine/first.toml", "--out", "again")
    lab, _ = run_study("games", strategies=["again/first-fitted.toml", "greedy"], games=4)
    assert set(lab.store.scan_all().collect()["strategy"]) == {"first-fitted.toml", "greedy"}


@pytest.mark.slow
def test_an_experiment_gives_the_rules_and_the_seats(train):
    Path("mine.toml").write_text('study = "tiles"\nplayers = 3\ngames = 1e6\n[rules]\nrole.miller.points = 9\n')
    assert "33.3% is even" in train("mine.toml", *TINY, "--strategies", "search", "--out", "fit").output
    setup = json.loads(Path("fit/fit.json").read_text())["setup"]
    assert (setup["budget"], setup["rules"]["settings"]) == (60, [["role.miller.points", 9]])
    assert roster.player("fit/search-fitted.toml", load_rules(["base"])).brain == "search"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--strategies", "random"], "random has nothing to fit"),
        (["--strategies", "greedy"], "greedy has nothing to fit"),
        (["--strategies", "bot.py:Bot"], "a plug-in has no weights"),
        (["--strategies", "expert,farmer"], "one strategy at a time"),
        (["--strategies", "exprt"], "did you mean 'expert'"),
        (["--games", "0"], "games"),
        (["--team", "--players", "3"], "two equal teams"),
        (["--out", "notes.toml"], "already there"),
        (["--out", "notes.toml/fit"], "cannot write"),
        (["--out", "run"], "holds a run"),
        (["--out", "damaged"], "is damaged"),
        (["--out", "later"], "upgrade carcasim"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(train, flags, message):
    files = {
        "bot.py": "class Bot:\n    def choose(self, view):\n        return view.legal_moves()[0]\n",
        "notes.toml": "mine = true",
        "run/manifest.json": "{}",
        "damaged/fit.json": '{"format": 1, "set',
        "later/fit.json": '{"format": 99}',
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    with pytest.raises(InputError, match=message):
        train(*TINY, *flags)
    assert {path.as_posix(): path.read_text() for path in Path().rglob("*") if path.is_file()} == files


@pytest.mark.slow
def test_another_fit_or_an_edited_file_is_never_overwritten(train):
    train(*TINY, "--out", "fit")
    for flags, message in [(["--games", "80"], "games is 60 in the folder"), ([*TINY, "--seed", "2"], "seed is 1")]:
        with pytest.raises(InputError, match=message):
            train(*flags, "--out", "fit")
    with Path("fit/expert-fitted.toml").open("a") as file:
        file.write("lean.swap-tile = 1\n")
    with pytest.raises(InputError, match="other contents"):
        train(*TINY, "--out", "fit")
