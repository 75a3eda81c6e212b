import re

import pytest
from set_files import by_id, content, load, picture

from sim.errors import InputError
from sim.sets import BUILT_IN, change, load_rules
from sim.sets.new import create
from sim.text import read_text, read_toml


def test_a_new_expansion_works_as_it_stands(tmp_path):
    created = create("orchards", folder=tmp_path)
    assert [path.name for path in created.files] == ["orchards.toml", "orchards-tiles.csv", "orchards-experiment.toml"]
    rules = load_rules(read_toml(created.files[-1])["sets"], team=True, folder=tmp_path)
    assert (rules.roles[-1].id, rules.tasks[-1].id, rules.notes) == ("picker", "harvest", ())
    assert sum(tile.copies for tile in rules.tiles) == 82


@pytest.mark.parametrize("source", [None, "millers-beekeepers"])
def test_every_commented_table_works_once_its_signs_are_taken_away(tmp_path, source):
    files = create("mine", source=source, folder=tmp_path).files
    for path in (files[0], files[-1]):
        path.write_text(re.sub(r"(?m)^# (?=\[|[\w.-]+ = )", "", read_text(path)), "utf-8")
    experiment = read_toml(files[-1])
    rules = load_rules(experiment["sets"], team=True, folder=tmp_path, settings=experiment["rules"])
    assert len(rules.settings) == 1
    assert all(len(change(rules, variant).settings) == 2 for variant in experiment["variants"].values())
    assert source or (rules.actions[-1].id, rules.figures[-1].id) == ("draw-four", "giant")


@pytest.mark.parametrize("source", BUILT_IN)
def test_a_copy_plays_exactly_as_its_original(tmp_path, source):
    create("copy", source=source, folder=tmp_path)
    others = [name for name in ("base", "river") if not source.startswith(name)]
    copied, original = (load_rules([*others, name], folder=tmp_path) for name in ("copy.toml", source))
    for ours, theirs in zip(content(copied)[0], content(original)[0], strict=True):
        assert sorted(ours, key=repr) == sorted(theirs, key=repr)
    assert content(copied)[1:] == content(original)[1:]


def test_the_team_variant_can_be_copied(tmp_path):
    create("tasks", source="team", folder=tmp_path)
    copied = load_rules(["base", "tasks.toml"], team=True, folder=tmp_path)
    assert content(copied) == content(load_rules(["base"], team=True))


def test_a_real_tile_replaces_its_stand_in(tmp_path):
    sheet = create("real", source="millers-beekeepers", folder=tmp_path).files[1]
    row = "meadow-E,,2,,road,field,road,field,,meadow in the west field,meadow,no,,"
    sheet.write_text(re.sub("(?m)^meadow-E,.*", row, read_text(sheet)), "utf-8")
    tiles = load_rules(["base", "real.toml"], folder=tmp_path).tiles
    assert picture(by_id(tiles, "meadow-E"))[1] == "field NNW SSW WSW WNW + meadow"
    assert (by_id(tiles, "meadow-E").stand_in, by_id(tiles, "meadow-D").stand_in) == (False, True)


@pytest.mark.parametrize(
    ("name", "stem"),
    [("../x", "x"), ("<script>", "script"), ('a"b\\c$d', "a-b-c-d"), ("Мельницы 2", "Мельницы-2"), ("CON", "my-CON")],
)
def test_a_name_never_becomes_a_path(tmp_path, name, stem):
    created = create(name, folder=tmp_path)
    assert sorted(created.files) == sorted(tmp_path.iterdir())
    assert read_toml(tmp_path / f"{stem}.toml")["name"] == name
    assert load_rules(read_toml(created.files[-1])["sets"], folder=tmp_path).tiles[-1].set == stem


def test_a_name_never_becomes_a_formula(tmp_path):
    original = load(tmp_path, '[tile."=1+1"]\nname = "@home"\nlike = "U"')
    sheet = create("copy", source="mine.toml", folder=tmp_path).files[1]
    assert read_text(sheet).splitlines()[1].startswith("'=1+1,'@home,")
    assert content(load_rules(["base", "copy.toml"], folder=tmp_path)) == content(original)


def test_nothing_is_overwritten_and_nothing_is_left_half_done(tmp_path):
    (tmp_path / "x-experiment.toml").write_text("mine", "utf-8")
    with pytest.raises(InputError, match="exists already"):
        create("x", folder=tmp_path)
    with pytest.raises(InputError, match="did you mean 'river'"):
        create("y", source="rivr", folder=tmp_path)
    assert [(path.name, path.read_text("utf-8")) for path in tmp_path.iterdir()] == [("x-experiment.toml", "mine")]
