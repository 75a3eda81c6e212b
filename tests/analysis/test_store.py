"""Nothing is lost, nothing is mixed in, and a run in steps equals a run at once."""

import errno
import json
import shutil
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab, reopen
from analysis.spec import manifest as manifests
from analysis.spec.plan import Arm, Sampler
from analysis.studies import registry
from analysis.studies.study import Stage
from sim.errors import InputError, RunError
from sim.sets import load_rules
from strategies import batch, roster
from strategies.lineup import Match


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(manifests, "MAX_CHUNK_GAMES", 40)


@contextmanager
def lab_in(folder, jobs=1, **keys):
    wanted = draft(Request("games", {"strategies": "random", "games": 100, **keys}))
    with open_lab(folder, wanted, LocalPool(jobs, Monitor())) as lab:
        yield lab


def plain(lab, deals, variant="", stream=0):
    return Arm(variant, Match(rules=lab.rules, players=lab.players), deals, stream)


def millers(lab, deals, variant="millers"):
    rules = load_rules(["base", "millers-beekeepers"])
    return Arm(variant, Match(rules=rules, players=lab.players, details=("roles", "draws")), deals)


def play(folder, *steps, **keys):
    """Each step is a list of (kind of arm, deals). Returns the games played."""
    with lab_in(folder, **keys) as lab:
        for step in steps:
            lab.play([kind(lab, deals) for kind, deals in step])
    return lab.played


def stored(folder):
    return pl.read_parquet(folder / "games" / "*.parquet")


def shards(folder):
    return sorted((folder / "games").iterdir())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_in_steps_has_the_rows_of_a_run_at_once(tmp_path):
    play(tmp_path / "once", [(millers, 90), (plain, 130)], jobs=2)
    assert play(tmp_path / "steps", [(plain, 50)]) == 50
    assert play(tmp_path / "steps", [(plain, 130)], [(millers, 7)]) == 87
    assert play(tmp_path / "steps", [(plain, 130), (millers, 90)]) == 83
    assert_frame_equal(stored(tmp_path / "steps"), stored(tmp_path / "once"))


def test_game_numbers_count_the_headline_games_and_are_unique(tmp_path):
    play(tmp_path, [(plain, 30), (millers, 30)], strategies="random,greedy")
    games = stored(tmp_path).filter(seat=0)
    assert games.filter(variant="")["game"].to_list() == list(range(60))
    assert games["game"].n_unique() == 120
    assert games["game"].max() < 2**53


def test_an_arm_gets_its_own_columns_and_just_its_deals(tmp_path):
    play(tmp_path, [(plain, 100), (millers, 10)])
    lab = reopen(tmp_path)
    arm = plain(lab, 55)
    rows = lab.rows(arm).collect()
    assert_frame_equal(
        rows.drop("game", "variant", "players"),
        batch.play(arm.match, 1, 0, 55).drop("moves"),
        check_column_order=False,
        check_dtypes=False,
    )
    assert stored(tmp_path).filter(variant="")["points_miller"].null_count() == 200
    assert lab.rows(millers(lab, 10, "never played")).select("uses_miller").collect().is_empty()


def test_another_stream_gives_fresh_deals_and_the_same_stream_the_same(tmp_path):
    with lab_in(tmp_path) as lab:
        lab.play(arms := [plain(lab, 20), plain(lab, 20, "again"), plain(lab, 20, "fresh", stream=1)])
    first, again, fresh = (set(lab.rows(arm).collect()["moves_hash"]) for arm in arms)
    assert first == again
    assert not first & fresh


def test_a_name_given_to_another_match_sets_the_old_games_aside_until_they_are_wanted(tmp_path):
    def base(lab, deals):
        return plain(lab, deals, "millers")

    play(tmp_path, [(millers, 20)])
    before = stored(tmp_path)
    assert play(tmp_path, [(base, 30)]) == 30
    assert stored(tmp_path).height == 60
    assert play(tmp_path, [(millers, 20)]) == 0
    assert_frame_equal(stored(tmp_path), before)


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    "harm",
    [
        flip_a_bit,
        Path.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-20]),
        lambda path: shutil.copy(min(path.parent.iterdir()), path),
    ],
)
def test_a_damaged_shard_is_noticed_and_played_again(tmp_path, harm):
    play(tmp_path, [(plain, 100)])
    whole = stored(tmp_path)
    harm(shards(tmp_path)[1])
    lab = reopen(tmp_path)
    lab.play([plain(lab, 100)])
    assert lab.partial
    assert lab.rows(plain(lab, 100)).collect().height == 120
    assert play(tmp_path, [(plain, 100)]) == 40
    assert_frame_equal(stored(tmp_path), whole)


def test_a_shard_of_another_run_is_never_mixed_in(tmp_path):
    play(tmp_path / "ours", [(plain, 40)])
    play(tmp_path / "theirs", [(plain, 80)], seed=2)
    stranger = Path(shutil.copy(shards(tmp_path / "theirs")[1], tmp_path / "ours" / "games"))
    assert play(tmp_path / "ours", [(plain, 80)]) == 40
    assert not set(stored(tmp_path / "ours")["moves_hash"]) & set(stored(tmp_path / "theirs")["moves_hash"])
    assert (tmp_path / "ours" / "set-aside" / stranger.name).exists()


def test_deals_that_two_shards_hold_count_once(tmp_path):
    play(tmp_path / "whole", [(plain, 120)])
    whole = stored(tmp_path / "whole")
    play(tmp_path / "steps", [(plain, 50)], [(plain, 90)])
    for shard in shards(tmp_path / "steps"):
        shutil.copy(shard, tmp_path / "whole" / "games")
    play(tmp_path / "whole", [(plain, 120)])
    assert_frame_equal(stored(tmp_path / "whole"), whole)


def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path, monkeypatch):
    rename = Path.replace

    def two_shards_fit(source, target):
        if target.suffix == ".parquet" and len(shards(tmp_path / "run")) > 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(source, target)

    with monkeypatch.context() as disk:
        disk.setattr(Path, "replace", two_shards_fit)
        with pytest.raises(RunError, match=r"No space left on device.*are kept"):
            play(tmp_path / "run", [(plain, 200)], jobs=2)
    assert play(tmp_path / "run", [(plain, 200)]) == 120
    play(tmp_path / "unbroken", [(plain, 200)])
    assert_frame_equal(stored(tmp_path / "run"), stored(tmp_path / "unbroken"))


def test_two_runs_cannot_write_to_one_folder(tmp_path):
    with lab_in(tmp_path), pytest.raises(InputError, match="another carcasim is writing"):
        play(tmp_path, [(plain, 10)])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"seed": 2}, "seed is 1 in the folder and 2 now"),
        ({"rules": {"terrain.city.points": 3}}, "terrain.city.points is 2 in the folder and 3 now"),
        ({"strategies": "greedy"}, "strategies is random,random in the folder and greedy,greedy now"),
        ({"sets": "base,river"}, "sets is base in the folder and base,river now"),
    ],
)
def test_another_experiment_is_refused_with_what_differs(tmp_path, keys, message):
    play(tmp_path, [(plain, 10)])
    before = contents(tmp_path)
    with pytest.raises(InputError, match=message):
        play(tmp_path, [(plain, 20)], **keys)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"engine": -1}, "with engine -1, .* takes no more games"),
        ({"format": 99}, "upgrade carcasim"),
        ({"rules": 3}, r"damaged.*\(at rules\)"),
        ({"players": []}, "damaged.*its players are not the experiment's"),
        ({"cast": {}}, "damaged.*names a player or a rule that is not there"),
        ({"seed": 5}, "damaged.*two seeds"),
    ],
)
def test_a_manifest_of_another_version_is_refused(tmp_path, change, message):
    play(tmp_path, [(plain, 10)])
    path = tmp_path / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(InputError, match=message):
        play(tmp_path, [(plain, 20)])


def test_an_engine_that_plays_differently_under_the_same_number_is_caught(tmp_path, monkeypatch):
    play(tmp_path, [(plain, 10)])
    honest = batch.play
    monkeypatch.setattr(batch, "play", lambda match, seed, *deals: honest(match, seed + 1, *deals))
    with pytest.raises(InputError, match="plays differently"):
        play(tmp_path, [(plain, 20)])


def test_a_smaller_budget_does_not_shrink_a_finished_run(tmp_path):
    play(tmp_path, [(plain, 100)], games=100)
    with lab_in(tmp_path, games=10) as lab:
        assert lab.games == 100


def test_a_folder_of_other_files_with_our_names_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match=r"holds report\.html"):
        play(tmp_path, [(plain, 10)])
    assert contents(tmp_path) == {tmp_path / "report.html": b"mine"}


def test_a_folder_may_have_any_name(tmp_path):
    folder = tmp_path / "Мельники [v2]" / "seat=9"
    play(folder, [(plain, 50)])
    assert reopen(folder).store.scan_all().collect()["seat"].max() == 1


def test_a_run_stopped_before_its_first_shard_has_columns_and_no_rows(tmp_path):
    play(tmp_path, [(plain, 10)])
    shards(tmp_path)[0].unlink()
    lab = reopen(tmp_path)
    assert lab.rows(plain(lab, 10)).collect().height == 0
    assert lab.store.scan_all().select("game", "score").collect().height == 0
    assert conclude(lab).estimates["value"].isna().all()
    assert lab.partial


def test_other_weights_are_never_mixed_in(tmp_path, monkeypatch):
    shipped = roster.player

    def weighing(value):
        monkeypatch.setattr(roster, "player", lambda *a, **k: roster.reweigh(shipped(*a, **k), {"figure_price": value}))

    weighing(1.5)
    play(tmp_path, [(plain, 10)], strategies="greedy")
    weighing(2.5)
    with pytest.raises(InputError, match=r"greedy\.weights\.figure_price is 1\.5 in the folder and 2\.5 now"):
        play(tmp_path, [(plain, 20)], strategies="greedy")


class HighScores(Sampler):
    least: int

    def games(self, match):
        return 0.5

    def columns(self, match):
        return {"deal": pl.Int64(), "high": pl.Int64()}

    def rows(self, match, seed, deals):
        rows = batch.play(match, seed, deals.start, len(deals))
        return rows.filter(pl.col("score") >= self.least).select("deal", high="score")


def sampled(lab, deals):
    return replace(plain(lab, deals), sampler=HighScores(least=25))


def test_other_rows_than_games_are_stored_apart_and_resumed(tmp_path):
    assert play(tmp_path, [(plain, 100), (sampled, 60)]) == 130
    assert play(tmp_path, [(plain, 100), (sampled, 100)]) == 20
    flip_a_bit(min((tmp_path / "forks").iterdir()))
    assert play(tmp_path, [(sampled, 100)]) == 30
    lab, games = reopen(tmp_path), stored(tmp_path)
    assert "high" not in games.columns
    high = games.filter(pl.col("score") >= 25)["score"].to_list()
    assert high
    assert lab.rows(sampled(lab, 100)).collect()["high"].to_list() == high
    assert lab.stored_games() == 150


def test_a_stage_takes_its_games_from_the_budget_and_its_players_play_the_study(tmp_path, monkeypatch):
    fitted = []

    def stage(lab, games):
        fitted.append(games)
        lab.play([plain(lab, 10, "trial", stream=1)])
        lab.reseat(lab.rules, {lab.players[0]: lab.players[0].model_copy(update={"name": "better"})})

    study = registry.study_named("games")
    monkeypatch.setattr("analysis.studies.games.STUDY", replace(study, stages=[Stage(stage)]))
    with lab_in(tmp_path) as lab:
        first = conclude(lab).estimates
    assert stored(tmp_path).filter(variant="", strategy="better")["game"].n_unique() == 90
    assert conclude(reopen(tmp_path)).estimates.equals(first)
    assert set(fitted) == {study.default_games(lab.manifest) // 5}
