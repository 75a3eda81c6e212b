"""`carcasim replay`: stored games and record files, as pages and as records."""

import json
import re
import shutil

import polars as pl
import pytest

import carcasim
from analysis.execution.monitor import Monitor
from analysis.runs import reopen
from analysis.spec.plan import Arm
from analysis.storage.store import encode
from carcasim import commands, replays
from reports.replay import options
from sim import records
from sim.errors import InputError, RunError
from sim.sets import load_rules
from strategies import batch, roster
from strategies.lineup import Match

GAMES = 40
COIN = "import secrets\nclass Coin:\n    def choose(self, view):\n        return secrets.choice(view.legal_moves())\n"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    options = {"strategies": ["greedy", "random"], "variants": {"rich": {"terrain.city.points": 5}}, "jobs": 1}
    return carcasim.run("games", games=2 * GAMES, out=tmp_path_factory.mktemp("run"), **options).folder


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played, tmp_path / "run")


@pytest.fixture
def record_of(capsys):
    def record(source, game):
        capsys.readouterr()
        commands.replay(source, None if game is None else str(game), True, None)
        return json.loads(capsys.readouterr().out)

    return record


def stored_scores(folder, game):
    return carcasim.load(folder).games.filter(game=game).collect()["score"].to_list()


def linked(folder):
    return [int(game) for game in re.findall(r'data-game="(\d+)"', (folder / "report.html").read_text("utf-8"))]


def unlinked(folder):
    return next(game for game in range(GAMES) if game not in linked(folder))


def play_otherwise(monkeypatch):
    """As a later version would, whose strategies have changed."""
    monkeypatch.setattr(batch, "play", None)
    monkeypatch.setattr(batch, "ENGINE", batch.ENGINE + 1)
    monkeypatch.setattr("carcasim.replays.VERSION", "99.0")


@pytest.mark.slow
def test_every_seating_and_variant_gives_a_record_that_verifies(folder, record_of, tmp_path):
    games = carcasim.load(folder).games.group_by("variant", "seating").agg(pl.col("game").max()).collect()["game"]
    assert len(games) == 4
    for game in games:
        record = record_of(folder, game)
        assert (record["id"], record["version"], record["final"]) == (str(game), 2, stored_scores(folder, game))
        (tmp_path / "one.jsonl").write_text(json.dumps(record))
        assert [verdict.difference for verdict in records.verify(tmp_path / "one.jsonl")] == [""]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"score": pl.col("score") + 1}, "give other scores"),
        ({"moves": pl.col("moves").shift(2)}, "do not fit"),
        ({"moves": pl.lit(b"\x02")}, "they are in version 2, and this carcasim reads 1"),
    ],
)
def test_a_game_that_comes_out_otherwise_names_the_version_needed(folder, monkeypatch, record_of, change, reason):
    lab = reopen(folder)
    key = next(key for key, arm in lab.manifest.arms.items() if arm.slot == 0)
    shard = lab.store.shards(key)[0]
    rows = pl.read_parquet(shard.path).with_columns(**change)
    shard.path.unlink()
    lab.store.add(key, range(shard.first, shard.stop), encode(rows, lab.store.schema))
    play_otherwise(monkeypatch)
    with pytest.raises(RunError, match=rf"{reason}.*that played it, version {carcasim.__version__} .* 99\.0"):
        record_of(folder, 2)


def test_every_game_outlives_its_strategies(folder, monkeypatch, record_of):
    games = linked(folder)
    before = [record_of(folder, game) for game in (*games, unlinked(folder))]
    play_otherwise(monkeypatch)
    for page in folder.glob("*.html"):
        page.unlink()
    commands.report(folder)
    assert linked(folder) == games != []
    assert all("the players have changed" in (folder / f"game-{game}.html").read_text("utf-8") for game in games)
    assert [record_of(folder, game) for game in (*games, unlinked(folder))] == before


def test_the_games_of_a_plug_in_that_tosses_its_own_coins_replay(tmp_path, record_of):
    (tmp_path / "coin.py").write_text(COIN)
    commands.run(["games"], {"strategies": f"{tmp_path / 'coin.py'}:Coin", "games": 2}, 1, None, tmp_path / "run")
    assert linked(tmp_path / "run")
    assert record_of(tmp_path / "run", 1)["final"] == stored_scores(tmp_path / "run", 1)


def test_a_file_gives_a_game_by_id_or_place_and_its_page_stays_beside_it(folder, record_of, tmp_path):
    first, second = record_of(folder, 0) | {"id": "../a:b"}, record_of(folder, 1) | {"id": "1"}
    path = tmp_path / "mine.jsonl"
    path.write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n")
    assert [record_of(path, name) for name in ("../a:b", "1", "2")] == [first, second, second]
    commands.replay(path, "../a:b", False, None)
    assert [page.name for page in tmp_path.glob("*.html")] == ["mine-a-b.html"]
    for name, message in ((None, "holds 2 games: name one"), ("3", "holds no game '3'")):
        with pytest.raises(InputError, match=message):
            record_of(path, name)


def test_a_record_that_stops_early_is_shown_as_far_as_it_goes(tmp_path):
    game = carcasim.Game(deck=["U"])
    game.play(carcasim.Move(x=1, y=0, rot=1))
    (tmp_path / "short.json").write_text(json.dumps(game.record(), indent=1))
    commands.replay(tmp_path / "short.json", None, False, tmp_path / "page.html")
    assert "The record stops before the end" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("source", "game", "out", "message"),
    [
        ("run", "9999", None, "holds no game 9999. Its games are numbered from 0 to"),
        ("run", "-1", None, "holds no game -1"),
        ("run", "first", None, "'first' is no game's number"),
        ("run", None, None, "give the game's number"),
        ("run/games", "1", None, "is not a run: it holds no manifest.json"),
        ("gone", "1", None, "is not a run: there is no such folder"),
        ("gone.jsonl", "1", None, "there is no file"),
        ("run/report.html", "1", None, "is no file of game records"),
        ("run", "1", "run/manifest.json", "must end in .html"),
        ("run", "1", "gone/page.html", "cannot write"),
    ],
)
def test_bad_input_gets_a_plain_message(folder, source, game, out, message):
    with pytest.raises(InputError, match=re.escape(message)):
        commands.replay(folder.parent / source, game, False, out and folder.parent / out)


@pytest.mark.slow
def test_the_command_prints_one_line_of_json_and_ends_with_2_on_bad_input(folder, command):
    done = command("replay", folder, 5, "--record", env={"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, json.loads(done.stdout)["final"]) == (0, stored_scores(folder, 5))
    for refused in (command("replay", folder, 9999), command("report", folder / "games")):
        assert (refused.returncode, refused.stdout, len(refused.stderr.splitlines())) == (2, "", 1)


@pytest.mark.parametrize("stay", ["always", "never", "free"])
@pytest.mark.slow
def test_a_replay_keeps_a_studys_restrictions(stay, run_study, monkeypatch):
    lab, _ = run_study("games", sets=["base", "millers-beekeepers"], strategies="random", games=2)
    bound = lab.players[0].model_copy(update={"stay": stay, "barred_roles": ("farmer",), "start_points": 7})
    arm = Arm("bound", Match(rules=lab.rules, players=(bound, lab.players[1]), details=("roles",)), 300)
    lab.play([arm])
    game = lab.rows(arm).filter(pl.col("choices_beekeeper") > 0, entry=0).collect()["game"][0]

    def stored_and_told():
        page = lab.folder / replays.write_linked(lab, [game], Monitor())[game]
        points = re.findall(r'data-step="\d+">(.*)', page.read_text("utf-8"))
        return replays.from_run(lab, game, Monitor()).record(), points

    record, points = stored_and_told()
    assert any("beekeeper, first scoring" in line for line in points)
    play_otherwise(monkeypatch)
    assert stored_and_told() == (record, points)


def test_a_page_gives_greedy_its_own_values_by_which_its_move_is_best(folder):
    commands.replay(folder, "0", False, None)
    page = (folder / "game-0.html").read_text("utf-8")
    steps = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["steps"]

    def played_the_best(seat):
        offers = [step["options"] for step in steps if step["seat"] == seat and step["options"]]
        offers = [offer for offer in offers if offer[0]["value"] != offer[-1]["value"]]  # a wide tie may hide the move
        return [any(each["chosen"] and each["value"] == offer[0]["value"] for each in offer) for offer in offers]

    assert len(played_the_best(0)) > 10
    assert all(played_the_best(0))
    assert not all(played_the_best(1))
    said = [{step["values"] for step in steps if step["seat"] == seat and step["options"]} for seat in (0, 1)]
    assert said == [
        {options.OWN},
        {"These are not values that the mover saw: random gives none, so they are expert's."},
    ]


@pytest.mark.parametrize(("name", "reason"), [("casual", "misjudges"), ("search", "playing the best moves out")])
def test_a_player_that_goes_by_more_than_its_values_is_said_to(name, reason):
    rules = load_rules(["base"])
    assert reason in replays._borrowed(roster.player(name, rules))
    assert replays._borrowed(roster.player("farmer", rules)) == ""
