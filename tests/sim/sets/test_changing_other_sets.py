"""What a set file says about the tiles of others, and ids and keys that could be taken for something else."""

import pytest
from set_files import by_id, content, load, picture, refusal

from analysis.studies.tiles.contents import in_deck
from carcasim.show import show
from sim.sets import change, load_rules
from sim.sets.new import create
from sim.words import describe_marking, describe_role

BASE = load_rules(["base"])
OWN_START = 'start = "square"\n[tile.square]\nlike = "X"\n'
FEUD = '[marking.red]\ncounts_as = "shield"\nnever_joins = "shield"\n[tile.red]\nlike = "N with a red"\n'


def drawn(rules, *tiles):
    return tuple(in_deck(rules, by_id(rules.tiles, tile)) for tile in tiles)


def test_another_start_tile_takes_the_place_of_the_base_games(tmp_path):
    assert drawn(load(tmp_path, OWN_START), "D", "square") == (1, 0)
    assert drawn(load(tmp_path, 'start = "X"'), "D", "X") == (1, 0)
    assert drawn(load(tmp_path, 'start = "D"'), "D", "X") == (1, 1)
    assert drawn(load(tmp_path, OWN_START, others=("base", "river")), "D", "square") == (1, 0)
    assert drawn(load(tmp_path, 'start = "X"', others=("base", "river")), "D", "X") == (1, 1)


def test_the_rule_key_replaces_the_start_tile_and_brings_it_back():
    crossing = change(BASE, {"start": "X"})
    assert drawn(crossing, "D", "X") == (1, 0)
    assert drawn(change(crossing, {"start": "C-water-tower"}), "D", "X", "C-water-tower") == (1, 1, 0)
    assert content(change(crossing, {"start": "D"})) == content(BASE)
    assert drawn(change(BASE, {"set_aside": "", "start": "X"}), "D") == (2,)
    assert change(crossing, {"tile.D.copies": 0}).set_aside == ()


def test_a_table_without_a_layout_changes_or_removes_a_tile_as_its_rule_keys_do(tmp_path):
    rules = load(tmp_path, '[tile]\nx.copies = 0\nB.copies = 6\nN.markings = "2 shields"')
    keys = {"tile.X.copies": 0, "tile.B.copies": 6, "tile.N.markings": "2 shields"}
    assert content(rules) == content(change(BASE, keys))
    assert picture(by_id(rules.tiles, "N"))[0] == "city N W + shield + shield"
    assert "N-garden, N-water-tower" in rules.notes[2]
    assert rules.notes[:2] == (
        "The set 'mine' changes tiles of other sets: B (base), N (base).",
        "The set 'mine' removes tiles of other sets: X (base).",
    )
    assert content(load(tmp_path, "id,copies\nX,3\n", name="s.csv")) == content(change(BASE, {"tile.X.copies": 3}))


def test_a_change_holds_in_any_order_and_two_files_must_agree(tmp_path):
    (tmp_path / "theirs.toml").write_text('[tile.hut]\nlike = "U"\n[tile.X]\ncopies = 2')
    (tmp_path / "first.toml").write_text("tile.hut.copies = 5")
    assert drawn(load_rules(["first.toml", "base", "theirs.toml"], folder=tmp_path), "hut") == (5,)
    assert "'theirs' gives it other values" in refusal(tmp_path, "tile.X.copies = 3", others=("base", "theirs.toml"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("tile.RA.copies = 0", "of 'river', put that set in play"),
        ("tile.C.copies = 0", "such as 'C-water-tower'"),
        ("tile.D.copies = 0", "start tile"),
        ("tile.X.copies = -1", "line 1"),
        ('tile.X.like = "U"', "copies = 0 removes it"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(tmp_path, text, said):
    assert said in refusal(tmp_path, text)


def test_a_copy_of_a_set_keeps_its_changes(tmp_path):
    rules = load(tmp_path, f"{OWN_START}[tile.X]\ncopies = 0")
    create("again", source="mine.toml", folder=tmp_path)
    assert content(load_rules(["base", "again.toml"], folder=tmp_path)) == content(rules)


@pytest.mark.parametrize("points", ["points = 0, ", ""])
def test_a_stage_may_wait_for_some_cells_and_count_others(tmp_path, points):
    stage = f'when = "full", where = "plus", {points}plus = [{{ where = "row", what = "tiles", points = 2 }}]'
    rules = load(tmp_path, f"[role.scout]\nstages = [{{ {stage} }}]")
    assert "has a tile it scores 2 per tile in its row" in describe_role(rules, "scout")


@pytest.mark.parametrize("name", ["a", "the", "2", "shields", "monastery-in"])
def test_no_marking_changes_how_the_built_in_tiles_are_read(tmp_path, name):
    rules = load(tmp_path, f'[marking.{name}]\n[tile.own]\nlike = "N with a shield"\nmarkings = "{name}"')
    assert rules.tiles[:-1] == BASE.tiles
    assert (picture(rules.tiles[-1])[0], rules.tiles[-1].markings) == ("city N W + shield", (name,))


def test_a_marking_that_shuns_what_it_counts_as_is_told_that_it_shuns_itself(tmp_path):
    rules = load(tmp_path, FEUD)
    [note] = rules.notes
    assert "cannot join another red" in note and 'points = 2, end_points = 1, follows_rate = true, on = "city"' in note
    assert "to one with a shield or another red." in describe_marking(rules, "red")
    assert "to one with a red." in describe_marking(rules, "shield")


def test_all_that_a_file_says_is_read_back(tmp_path, capsys):
    more = "[marking.well]\nmax_near = 0\n[terrain.city]\npoints = 3\n[tile]\nX.copies = 0\nB.copies = 6\n"
    team = "[team]\npoints_to_win = 5\n[task.heart]\nenabled = false\n"
    load(tmp_path, f'name = "Feuds"\nplayers = [3, 4]\n{OWN_START}{FEUD}{more}{team}')
    show("sets", {"sets": f"base,{tmp_path / 'mine.toml'}"}, None)
    said = capsys.readouterr().out
    for words in (
        "Name: Feuds",
        "For 3 or 4 players.",
        "The game starts from square. One copy of D leaves the game.",
        "red: It lies in a city. It also counts as a shield.",
        "at most 0 wells in the 3×3 block",
        "square: 1 copy; road road road road",
        "Changes the terrain city of base: points = 3.",
        "Takes the tile X of base out of the game.",
        "Changes the tile B of base: copies = 6.",
        "Takes the task heart out of the game.",
        "points_to_win = 5",
    ):
        assert words in said
