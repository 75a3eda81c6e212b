"""`carcasim show`, on the built-in sets and on a set with hostile names."""

import tomllib

import pytest
from set_files import content

from analysis.spec.experiment import flatten
from carcasim.show import show
from sim.errors import InputError
from sim.sets import BUILT_IN, load_rules

NAMES = ("<script>", "=1+1", "$x^$", "[red]", "../x")


@pytest.fixture
def hostile(tmp_path):
    (tmp_path / "odd.toml").write_text("".join(f'[tile."{name}"]\nlike = "U"\n' for name in NAMES))
    return str(tmp_path / "odd.toml")


def test_every_setting_shown_can_be_pasted_into_an_experiment_and_changes_nothing(capsys):
    show("rules", {}, None)
    settings = flatten(tomllib.loads(capsys.readouterr().out))
    assert (settings["role.miller.points"], settings["action.swap-tile.price"]) == (3, 4)
    assert content(load_rules(BUILT_IN, team=True, settings=settings)) == content(load_rules(BUILT_IN, team=True))


def test_keys_without_effect_as_things_stand_are_shown_too(capsys, tmp_path):
    (tmp_path / "mine.toml").write_text('[marking.well]\n[tile.well]\nlike = "U with a well"')
    show("rules", {"sets": f"millers-beekeepers,{tmp_path / 'mine.toml'}"}, None)
    lines = capsys.readouterr().out.splitlines()
    assert {'role.beekeeper.figure = "beekeeper"', "marking.well.points = 0", "# role.knight.points = 2"} <= set(lines)
    assert 'tile.well.sides = "road field road field"' in lines


def test_names_stay_text_among_the_rules(capsys, hostile):
    show("rules", {"sets": hostile}, None)
    assert tuple(tomllib.loads(capsys.readouterr().out)["tile"]) == NAMES


def test_names_stay_text_on_the_contact_sheet(tmp_path, hostile):
    for suffix in ("html", "png"):
        show("tiles", {"sets": hostile}, tmp_path / f"tiles.{suffix}")
    page = (tmp_path / "tiles.html").read_text("utf-8")
    assert all(name.replace("<", "&lt;").replace(">", "&gt;") in page for name in NAMES)
    assert (tmp_path / "tiles.png").read_bytes().startswith(b"\x89PNG")


def test_the_contact_sheet_has_river_tiles_without_a_river(tmp_path, capsys):
    show("tiles", {"sets": "millers-beekeepers"}, tmp_path / "tiles.html")
    page = (tmp_path / "tiles.html").read_text("utf-8")
    assert ("watermill" in page, "start tile" in page, capsys.readouterr().err) == (True, False, "")


def test_sets_are_listed_with_their_sizes(capsys):
    show("sets", {"sets": "base,millers-beekeepers"}, None)
    assert "millers-beekeepers: 30 tiles of 26 kinds; roles: beekeeper, miller" in capsys.readouterr().out


def test_a_sets_figures_rules_and_tokens_are_listed_and_worded(capsys):
    show("sets", {"sets": "base,phantom,traders-and-builders"}, None)
    said = capsys.readouterr().out
    assert "phantom: no tiles; figures: phantom\n  phantom: " in said
    assert "figures: builder, pig; rules: wine, grain, cloth, builder; tokens: wine, grain, cloth" in said


def test_what_cannot_be_shown_gets_a_plain_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="did you mean 'tiles'"):
        show("tile", {}, None)
    with pytest.raises(InputError, match="cannot write"):
        show("tiles", {"sets": "river"}, tmp_path / "file" / "tiles.html")


def test_ids_that_the_font_lacks_get_a_note_and_no_empty_boxes(tmp_path, capsys, monkeypatch):
    (tmp_path / "far.toml").write_text('[tile."城門"]\nlike = "U"\ncopies = 2', "utf-8")
    drawn = []
    monkeypatch.setattr("matplotlib.text.Text.draw", lambda text, _: drawn.append(text.get_text()))
    show("tiles", {"sets": str(tmp_path / "far.toml")}, tmp_path / "tiles.png")
    assert "lacks letters of 城門" in capsys.readouterr().err
    assert "?? ×2" in drawn and "font lacks" in drawn[-1]
    show("tiles", {"sets": str(tmp_path / "far.toml")}, tmp_path / "tiles.svg")
    assert "城門 ×2" in drawn and not capsys.readouterr().err
