"""Strategies in plain Python: from files and as objects."""

import importlib
import json
import random
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from lineups import moves_of
from polars.testing import assert_frame_equal

import carcasim
from analysis.spec.manifest import read_manifest
from sim import records
from sim.errors import InputError, RunError
from sim.sets import load_rules
from strategies import batch, roster
from strategies.lineup import Match
from strategies.plugins import player_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "python_strategy.py"
BASE = load_rules(["base"])
LAST = "class Bot:\n    def choose(self, view):\n        return view.legal_moves()[-1]\n"


def plug_in(folder, source, name="bot.py:Bot"):
    (folder / name.partition(":")[0]).write_text(textwrap.dedent(source), encoding="utf-8")
    return roster.player(name, BASE, folder=folder)


def against_random(player, rules=BASE, seats=2):
    return Match(rules=rules, players=(player, roster.player("random", rules)) * (seats // 2))


def test_the_example_beats_random():
    rows = batch.play(against_random(roster.player(f"{EXAMPLE}:Thrifty", BASE)), 1, 0, 2)
    assert rows.filter(strategy="python_strategy.py:Thrifty")["win"].to_list() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (LAST, "bot.py"),
        (LAST, "random.py:Bot"),
        (LAST + "bot = Bot()\n", "bot.py:bot"),
        ("def last(view):\n    return view.legal_moves()[-1]\n", "my bot.PY:last"),
        ("from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\n" + LAST, "é.py:Bot"),
    ],
)
def test_a_class_an_object_and_a_function_play_alike_whatever_the_file_is_called(tmp_path, source, name):
    usual, other = plug_in(tmp_path, LAST, "usual.py:Bot"), plug_in(tmp_path, source, name)
    for file in tmp_path.iterdir():
        file.unlink()
    assert moves_of(against_random(usual)) == moves_of(against_random(other))
    assert sys.modules["random"] is random


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (LAST, "bot.py:Bott", "bot.py: unknown name 'Bott': did you mean 'Bot'"),
        (LAST + LAST.replace("Bot", "Other"), "bot.py", "bot.py:Bot, bot.py:Other"),
        ("x = 1", "bot.py", "holds no strategy"),
        ("x = 1", "bot.py:x", r"bot.py:x is no strategy.*choose\(view\)"),
        ("class Bot:\n  def chose(self, view): pass", "bot.py:Bot", "is no strategy"),
        ("\nclass Bot\n", "bot.py:Bot", "SyntaxError.*line 2"),
        ("\n\n1 / 0", "bot.py:Bot", r"ZeroDivisionError.*\(bot.py, line 3: 1 / 0\)"),
        ("import sys; sys.exit(0)", "bot.py:Bot", "SystemExit"),
        ("import my_helpers", "bot.py:Bot", "my_helpers.*must be installed"),
        (LAST + "    def __init__(self, depth): pass", "bot.py:Bot", "depth.*no arguments"),
        ("class Bot:\n  def choose(self): pass", "bot.py:Bot", "choose takes just the view"),
    ],
)
def test_a_faulty_file_is_bad_input(tmp_path, source, name, message):
    with pytest.raises(InputError, match=message):
        plug_in(tmp_path, source, name)


FICKLE = """
    import random
    import numpy as np

    shared = np.random.default_rng()

    class Bot:
        of_the_class = np.random.RandomState()

        def __init__(self):
            self.own, self.turns, self.mood = random.Random(), 0, random.random()

        def choose(self, view):
            self.turns += 1
            coins = (random, np.random, shared, self.own, self.of_the_class)
            moves = view.legal_moves()
            return moves[int(self.turns + 1000 * (self.mood + sum(coin.random() for coin in coins))) % len(moves)]

    bot = Bot()
    bot.mood = 0
"""


@pytest.mark.parametrize("name", ["bot.py:Bot", "bot.py:bot"])
def test_a_game_depends_on_no_other_game_and_no_unseeded_generator(tmp_path, name):
    match = against_random(plug_in(tmp_path, FICKLE, name))
    random.seed(5), np.random.seed(5)
    together = batch.play(match, 1, 0, 3)
    assert (random.random(), np.random.random()) == (random.Random(5).random(), np.random.RandomState(5).random())
    assert_frame_equal(together, pl.concat([batch.play(match, 1, deal, 1) for deal in (2, 1, 0)][::-1]))
    assert moves_of(match, 2, 1) == together["moves"][-2]


def test_what_other_threads_draw_makes_no_difference(tmp_path):
    source = """
        import random, sys
        from random import randrange

        def choose(view):
            for _ in range(NOISE):
                sys.modules["random"].random()
            return random.choice(view.legal_moves()[: 1 + randrange(9)])
    """
    quiet, noisy = (plug_in(tmp_path, source.replace("NOISE", noise), "bot.py") for noise in "01")
    assert moves_of(against_random(quiet)) == moves_of(against_random(noisy))


def test_a_plug_in_takes_every_kind_of_decision_and_keeps_to_what_a_study_forbids():
    class Wary:
        def choose(self, view):
            assert view.tasks == []
            return random.choice(view.legal_moves())

    rules = load_rules(["base", "millers-beekeepers"], team=True)
    limits = {"ignores_tasks": True, "barred_roles": ("farmer",), "start_points": 50}
    match = against_random(player_for(Wary()).model_copy(update=limits), rules, seats=4)
    rows = batch.play(match.model_copy(update={"details": ("roles",), "play_on": True}), 1, 0, 1)
    own = rows.filter(strategy="Wary")
    assert own["uses_farmer"].sum() == 0 < rows["uses_farmer"].sum()
    assert own["buy_action"].list.len().sum() > 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("return {}['x']", r"KeyError: 'x' \(bot.py, line 5: return \{\}\['x'\]\)"),
        ("raise SystemExit", "SystemExit"),
        ("return carcasim.Move(x=50, y=0)", r"it chose Move\(x=50, y=0\), which is illegal: the cell is not"),
        ("return None", "it chose None, which is illegal"),
    ],
)
def test_a_failure_names_the_game_and_leaves_it_as_a_record(tmp_path, run_study, fault, message):
    source = f"""import carcasim\nclass Bot:
        def choose(self, view):
            if view.seat and len(view.board) > 9:
                {fault}
            return view.legal_moves()[0]
    """
    plug_in(tmp_path, source)
    with pytest.raises(RunError, match=f"bot.py:Bot failed in game 1, turn 10, seat 1: {message}"):
        run_study("games", strategies=[f"{tmp_path / 'bot.py'}:Bot", "random"], games=4, folder=tmp_path / "run")
    path = tmp_path / "run" / "failed-game.jsonl"
    game = records.replay(next(records.read(path)))
    assert (len(game.view().board), game.seat, game.tile) == (10, 1, json.loads(path.read_bytes())["in_hand"])


def test_edited_code_is_never_mixed_in_and_a_moved_file_is_no_edit(tmp_path, run_study):
    def run(folder, source, games):
        (tmp_path / folder).mkdir()
        plug_in(tmp_path / folder, source)
        return run_study("games", strategies=f"{tmp_path / folder}/bot.py:Bot", games=games, folder=tmp_path / "run")

    run("first", LAST, 1)
    assert run("moved", LAST, 3)[0].played == 2
    with pytest.raises(InputError, match=r"bot\.py:Bot\.plug-in code has changed"):
        run("edited", LAST.replace("-1", "0"), 4)


def test_two_versions_under_one_name_are_told_apart(tmp_path, run_study, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, source in (("old", LAST), ("new", LAST.replace("-1", "0"))):
        Path(folder).mkdir()
        plug_in(Path(folder), source)
    lab, _ = run_study("games", strategies="old/bot.py:Bot,new/bot.py:Bot", games=2)
    assert set(lab.store.scan_all().collect()["strategy"]) == {"old/bot.py:Bot", "new/bot.py:Bot"}


@pytest.mark.slow
def test_an_object_is_packed_alike_in_every_session():
    program = LAST + "from strategies.plugins import player_for\nprint(player_for(Bot()).plugin.pickled)"
    first, second = (subprocess.check_output([sys.executable, "-c", program]) for _ in range(2))
    assert first == second


def test_an_object_carries_the_code_of_its_own_module_and_is_left_as_it_was(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text("PLACE = -1\n" + LAST.replace("-1", "PLACE"))
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("my_bots")
    method, last = module.Bot.choose, player_for(module.Bot())
    module.PLACE = 0
    first = player_for(module.Bot())
    del sys.modules["my_bots"]
    assert module.Bot.choose is method
    assert moves_of(against_random(first)) != moves_of(against_random(last))


def test_a_built_in_strategy_given_as_an_object_is_no_plug_in(tmp_path):
    carcasim.run("games", strategies=[carcasim.strategy("random")], games=2, jobs=1, out=tmp_path)
    assert [player.brain for player in read_manifest(tmp_path).players] == ["random", "random"]


def test_an_object_that_cannot_play_or_travel_is_bad_input():
    class Locked:
        lock = threading.Lock()

        def choose(self, view):
            return view.legal_moves()[0]

    with pytest.raises(InputError, match="Locked cannot be copied"):
        player_for(Locked())
    with pytest.raises(InputError, match="int is no strategy"):
        player_for(3)
