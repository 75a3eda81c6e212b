"""What 0.1.0 wrote or read, in today's carcasim. `test_stored_runs.py` has its runs' rows, figures and findings."""

import shutil
from pathlib import Path

import pytest

import carcasim
from analysis.request import Request, draft
from carcasim import commands
from sim.errors import InputError, RunError
from sim.sets import load_rules
from sim.text import read_toml
from strategies import roster, weighting

STORED = Path(__file__).with_name("stored")
TRAINED = STORED / "trained-in-teams-0.1.0.toml"  # by `carcasim train --team`


@pytest.fixture
def old_run(tmp_path):
    shutil.unpack_archive(STORED / "games-0.1.0.zip", tmp_path)
    return tmp_path


def test_an_old_run_replays_the_games_that_it_kept_and_names_its_version_for_the_others(old_run):
    kept = {int(path.name.split("-")[1]) for path in (old_run / "records").iterdir()}
    result = carcasim.load(old_run)
    assert len(result.turns(min(kept))) >= 71
    with pytest.raises(RunError, match=r"without its moves: it needs the carcasim that played it, version 0\.1\.0"):
        result.turns(min(set(range(20)) - kept))


def test_an_old_run_is_not_continued(old_run):
    before = {path: path.read_bytes() for path in old_run.rglob("*") if path.is_file()}
    with pytest.raises(InputError, match="it can be read, but takes no more games"):
        carcasim.run("games", games=80, strategies="expert,greedy", out=old_run)
    assert {path: path.read_bytes() for path in old_run.rglob("*") if path.is_file()} == before


def test_an_old_run_that_never_concluded_is_worked_out_from_its_rows(old_run):
    (old_run / "conclusions.json").unlink()
    min((old_run / "games").iterdir()).unlink()
    assert "Only the carcasim that began it can finish it" in repr(carcasim.load(old_run))


def test_a_trained_file_keeps_its_weights_and_those_that_are_gone_are_named():
    written = dict(weighting._flat(read_toml(TRAINED)["weights"]))
    weights = dict(roster.player(str(TRAINED), load_rules(["base"], team=True)).weights)
    kept = {name: value for name, value in written.items() if name not in weighting.RETIRED}
    assert weights == weighting.read_weights(weighting.RULES_FILE).weights | kept
    assert kept != written
    with pytest.warns(UserWarning, match="no longer exists") as notes:
        carcasim.strategy(str(TRAINED))
    for note, name in zip(notes, ("expert-1", "race.watch_counts", "race.watch_shapes"), strict=True):
        assert f"{name} no longer exists" in str(note.message)


def test_a_zero_that_stood_for_a_number_of_version_1_is_passed_over(tmp_path):
    (tmp_path / "mine.toml").write_text("version = 1\n[team_weights]\nshift.cells = 0\nbuy.cells = 3")
    found = weighting.read_weights(tmp_path / "mine.toml")
    assert (found.team_weights["shift.cells"], found.team_weights["buy.cells"]) == (10, 3)
    assert ["version 1" in found.notes[0], "shift.cells can no longer be 0" in found.notes[1]] == [True, True]


def test_an_experiment_that_names_expert_1_seats_expert(tmp_path):
    (tmp_path / "old.toml").write_text(
        'study = "tournament"\nstrategies = ["greedy", "Expert-1"]\n[variants.other]\nstrategies = "random, expert-1"\n'
        '[tournament]\nformat = "gauntlet"\nchallenger = "expert-1"'
    )
    manifest = draft(Request(str(tmp_path / "old.toml")))
    assert manifest.players[1] == roster.player("expert", manifest.rules)
    assert manifest.experiment.variants["other"].strategies == ("random", "expert")
    assert manifest.experiment.tournament["challenger"] == "expert"
    assert "expert-1 no longer exists, so today's expert plays in its place." in manifest.notes


def test_a_run_says_what_was_migrated(tmp_path, capsys):
    commands.run(["games"], {"strategies": f"{TRAINED},expert-1", "games": 2}, 1, None, tmp_path)
    said = " ".join(capsys.readouterr().out.split())
    assert "race.watch_shapes no longer exists" in said
    assert "today's expert plays in its place" in said
