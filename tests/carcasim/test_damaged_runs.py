"""A finished report is never replaced by less, and a folder that does not hold together gets a plain message."""

import json
import random
import shutil

import pytest

import carcasim
from analysis.spec.manifest import read_manifest
from carcasim import commands

KEYS = {"strategies": "random", "games": 120, "variants": {"dear": {"terrain.city.points": 3}}, "jobs": 1}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return carcasim.run("games", **KEYS, out=tmp_path_factory.mktemp("finished")).folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


def written(folder):
    return {name: (folder / name).read_bytes() for name in ("estimates.csv", "verdicts.csv", "conclusions.json")}


def spoil_a_shard(folder):
    max((folder / "games").iterdir()).write_bytes(b"")


def lose_the_games(folder):
    shutil.rmtree(folder / "games")


def begin_a_longer_run_and_lose_the_games(folder):
    read_manifest(folder).model_copy(update={"budget": 5000}).save(folder)
    lose_the_games(folder)


@pytest.mark.parametrize("harm", [spoil_a_shard, lose_the_games, begin_a_longer_run_and_lose_the_games])
def test_a_finished_report_outlives_its_games(folder, harm):
    before = written(folder)
    harm(folder)
    commands.report(folder)
    assert written(folder) == before
    assert carcasim.load(folder).partial
    assert "The figures are those that it last concluded" in (folder / "report.html").read_text("utf-8")


def test_a_run_that_an_earlier_version_gave_another_hash_is_resumed(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    earlier = shutil.copytree(finished, tmp_path / "runs" / "games-00000000")
    assert carcasim.run("games", **KEYS).folder == earlier


def places(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield (*path, key)
        if key != "tiles":
            yield from places(child, (*path, key))


@pytest.mark.parametrize("cases", [40, pytest.param(1500, marks=pytest.mark.slow)])
def test_no_edit_of_a_manifest_ends_in_a_traceback(folder, cases):
    path, chance, refused = folder / "manifest.json", random.Random(cases), 0
    text = path.read_text()
    for *way, last in chance.choices(list(places(json.loads(text))), k=cases):
        node = fields = json.loads(text)
        for key in way:
            node = node[key]
        node[last] = chance.choice([None, 0, -1, 10**30, "", "x", [], {}, True])
        if chance.random() < 0.3:
            del node[last]
        path.write_text(json.dumps(fields))
        try:
            assert len(carcasim.load(folder).estimates)
        except carcasim.InputError:
            refused += 1
    assert refused > cases / 4
