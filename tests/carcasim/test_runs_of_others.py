"""The code in a run's folder is never run."""

import json
import pickle
import shutil

import pytest

import carcasim
from carcasim import commands, stored_runs
from sim.errors import InputError
from strategies import lineup
from strategies.plugins import loading

BOT = "print('bot.py runs')\nclass Bot:\n    def choose(self, view):\n        return view.legal_moves()[0]\n"
NEVER = "never runs the code that a run's folder holds"
KEYS = {"games": 12, "jobs": 1}

pytestmark = pytest.mark.slow


class Last:
    def choose(self, view):
        return view.legal_moves()[-1]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "bot.py").write_text(BOT)
    carcasim.run("games", strategies=[home / "bot.py", Last()], out=home / "run", **KEYS)
    return home


@pytest.fixture
def folder(played, tmp_path, monkeypatch):
    """As a process sees it that has not played it."""
    monkeypatch.setattr(lineup, "_TRUSTED", set())
    loading.load.cache_clear()
    loading._module.cache_clear()
    return shutil.copytree(played / "run", tmp_path / "run")


@pytest.fixture
def no_code(monkeypatch):
    for name in ("_module", "unpack"):
        monkeypatch.setattr(loading, name, lambda *_: pytest.fail("code of the folder's was run"))


def test_the_linked_games_need_no_plug_in(folder, no_code):
    pages = sorted(folder.glob("game-*.html"))
    for page in pages:
        page.unlink()
    commands.report(folder)
    assert sorted(folder.glob("game-*.html")) == pages != []
    assert len(carcasim.load(folder).turns(int(pages[0].stem.removeprefix("game-")))) >= 71


def test_nothing_that_reads_a_run_runs_its_code(folder, no_code):
    (folder / "conclusions.json").unlink()
    commands.report(folder)
    stored_runs.runs(folder.parent)
    stored_runs.compare(folder, folder)
    assert len(carcasim.load(folder).estimates)
    commands.replay(folder, "0", True, None)
    assert set(carcasim.load(folder).turns(range(12))["strategy"]) == {"bot.py:Bot", "Last"}


def test_resuming_never_runs_the_folders_copy(folder, played, capsys):
    manifest = json.loads((folder / "manifest.json").read_text())
    for player in (*manifest["cast"].values(), manifest["players"][0]):
        player["plugin"]["source"] += "print('the copy runs')\n"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="plug-in code has changed"):
        carcasim.run("games", strategies=[played / "bot.py", Last()], out=folder, **KEYS)
    with pytest.raises(InputError, match=NEVER):
        loading.load(lineup.Plugin(**manifest["players"][0]["plugin"]))
    assert "the copy runs" not in capsys.readouterr().out


def test_a_worker_trusts_what_its_coordinator_does(monkeypatch):
    sent = pickle.dumps([lineup.Plugin(source="own").trusted(), lineup.Plugin(source="stored")])
    monkeypatch.setattr(lineup, "_TRUSTED", set())
    assert [plugin.is_trusted for plugin in pickle.loads(sent)] == [True, False]
