"""A table carries on under the readings that it was begun with, and is not harmed by a move that passes a limit."""

import json

import pytest

from carcasim.play import saving
from carcasim.play.company import gather
from carcasim.play.resuming import find_table
from carcasim.play.sitting import Sitting
from sim import records
from sim.errors import LimitReached

SETS = [
    "base",
    "abbot",
    "phantom",
    "german-monasteries",
    "besiegers",
    "traders-and-builders",
    "king-and-robber",
    "river-2",
]
IDENTITY = "462ca2e0"  # that 0.1.0 gave this table


def company(sets):
    return gather("games", {"sets": sets, "strategies": ["human", "human"], "seed": 1}, None)


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.slow
def test_a_table_of_the_earlier_readings_is_found_and_keeps_them(tmp_path, monkeypatch, named):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / ("mine" if named else f"runs/play-{IDENTITY}")
    out = folder if named else None
    assert find_table(company(SETS), out)[0] == company(SETS)
    folder.mkdir(parents=True)
    saved = {"version": 1, "identity": IDENTITY, "seed": 1, "game": 1, "moves": [{"x": 1, "y": 0, "rot": 0}]}
    (folder / saving.FILE).write_text(json.dumps(saved))
    found, where = find_table(company(SETS), out)
    assert where.resolve() == folder.resolve()
    assert "volcano" not in [rule.id for rule in found.rules.rules]
    assert len(Sitting(found, where).game.record()["turns"]) == 1
    assert not next(records.verify(saving.record_path(where, 1))).difference


def test_a_table_that_was_begun_with_expert_1_goes_on_with_expert(tmp_path):
    saved = {"version": 1, "identity": "ce3e5111", "seed": 1, "game": 3}
    (tmp_path / saving.FILE).write_text(json.dumps(saved))
    found, _ = find_table(gather("games", {"strategies": ["human", "expert-1"], "seed": 1}, None), tmp_path)
    assert (found.names[1], found.identity) == ("expert", saved["identity"])
    assert "expert-1 no longer exists" in found.rules.notes[-1]
    assert Sitting(found, tmp_path).saved.game == 3


@pytest.mark.slow
def test_a_move_that_passes_a_limit_is_refused_and_changes_nothing(tmp_path):
    rules = (f'[rule.nap-{number}]\nwhen = "figure-placed"\nturn = "skip"' for number in range(10))
    (tmp_path / "naps.toml").write_text("\n".join(rules))
    sitting = Sitting(company(["base", str(tmp_path / "naps.toml")]), tmp_path)
    move = next(move for move in sitting.game.legal_moves() if move.spot)
    laid = {"x": move.x, "y": move.y, "rot": move.rot}
    with pytest.raises(LimitReached, match="turns to lose"):
        sitting.play(laid | {"spot": move.spot})
    sitting.play(laid)
    assert len(sitting.saved.moves) == 1
