"""`--focus` and `--try`, as people type them."""

from dataclasses import replace

import pytest

from analysis.request import Request, draft
from analysis.spec import questions
from analysis.spec.experiment import Experiment
from analysis.spec.identity import fingerprint
from carcasim.cli import _asked
from carcasim.running import prepare
from sim.errors import InputError
from sim.sets import load_rules

MILLERS = load_rules(["base", "millers-beekeepers"], team=True)
KINDS = ("role", "tile", "group")


@pytest.mark.parametrize(
    ("typed", "subjects"),
    [
        ("beekeeper", ("role:beekeeper",)),
        (["Role:Beekeeper", "role.beekeeper"], ("role:beekeeper",)),
        (["local butcher, meadow"], ("group:meadow", "role:local-butcher")),
        ("meadow-d", ("tile:meadow-D",)),
    ],
)
def test_a_subject_may_be_named_with_or_without_its_kind(typed, subjects):
    assert questions.focused(Experiment(focus=typed), MILLERS, KINDS) == subjects


@pytest.mark.parametrize(
    ("typed", "kinds", "message"),
    [
        ("beekeper", KINDS, "did you mean 'beekeeper'"),
        ("swap-tile", KINDS, "run the actions study for swap-tile"),
        ("monk", (), "no subjects to choose among"),
    ],
)
def test_a_wrong_subject_is_refused_with_its_fix(typed, kinds, message):
    with pytest.raises(InputError, match=message):
        questions.focused(Experiment(focus=typed), MILLERS, kinds)


@pytest.mark.parametrize(
    ("key", "typed", "values"),
    [
        ("role.miller.points", ["1, 3", "3", 4], ["1", "3", "4"]),
        ("role.miller.stands_on", "mill,dairy", ["mill,dairy"]),
        ("role.miller.stands_on", "[mill,dairy],[meadow]", ["mill,dairy", "meadow"]),
    ],
)
def test_each_value_tried_is_a_variant(key, typed, values):
    assert list(questions.tried({key: typed}, MILLERS)) == [f"{key}={value}" for value in values]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("1,x", "--try terrain.city.points=x"),
        (",", "give a value"),
        (",".join(map(str, range(20_000))), "limit of 200"),
    ],
    ids=["word", "none", "many"],
)
def test_a_wrong_value_is_refused_before_any_game(value, message):
    with pytest.raises(InputError, match=message):
        draft(Request("games", {"tries": {"terrain.city.points": value}}))


def test_the_flags_make_another_run_and_come_back_in_its_command():
    request = Request("games", _asked(None, ["terrain.city.points=1,3", "terrain.road.points=2"], True))
    manifest = prepare(request)
    assert [match.lists.keys() for match in manifest.variants.values()] == [{"terrains"}] * 3
    assert manifest.command.endswith("--try terrain.city.points=1,3 --try terrain.road.points=2 --no-calibrate")
    others = (replace(request, overrides=keys) for keys in ({}, {"calibrate": False}))
    assert len({fingerprint(manifest), *(fingerprint(draft(other)) for other in others)}) == 3
