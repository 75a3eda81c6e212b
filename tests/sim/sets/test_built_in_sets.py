import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from set_files import by_id, content, picture

from sim.errors import InputError
from sim.sets import BUILT_IN, describe_sets, load_box, load_rules
from sim.sets.library import RESERVED, SHEDS_UNKNOWN
from sim.sets.tile_checks import markings_on

TABLES = Path(__file__).parents[4] / "shared" / "tiles"
EVERYTHING = load_rules(RESERVED, team=True)


def test_each_set_has_its_number_of_tiles():
    copies = Counter(tile.set for tile in EVERYTHING.tiles for _ in range(tile.copies))
    assert copies == {"base": 72, "river": 12, "inns-and-cathedrals": 18, "millers-beekeepers": 31}


def test_the_base_game_has_its_shields_monasteries_and_gardens():
    markings = Counter(m for tile in load_rules(["base"]).tiles for m in markings_on(tile) * tile.copies)
    assert (markings["shield"], markings["monastery"], markings["garden"]) == (10, 6, 8)


def test_millers_and_beekeepers_has_the_authors_counts_and_only_stand_ins():
    tiles = [tile for tile in EVERYTHING.tiles if tile.set == "millers-beekeepers"]
    groups = Counter(tile.group for tile in tiles for _ in range(tile.copies))
    assert groups == {"meadow": 16, "windmill": 6, "dairy": 4, "slaughterhouse": 4, "watermill": 1}
    assert [tile for tile in EVERYTHING.tiles if tile.stand_in] == tiles


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("A", ["road S", "field NNW NNE ENE ESE SSE SSW WSW WNW", "monastery"]),
        ("D", ["city N", "road E W", "field ENE WNW > city N", "field ESE SSE SSW WSW"]),
        ("T", ["city N E W", "road S", "field SSE > city N E W", "field SSW > city N E W"]),
        ("RC", ["city N", "city S", "river E W", "field ENE WNW > city N", "field ESE WSW > city S"]),
        ("RF", ["road S", "river E W", "field NNW NNE ENE WNW", "field ESE SSE", "field SSW WSW", "monastery"]),
        ("IO", ["city N", "city E", "city W", "field SSE SSW > city N > city E > city W + farmhouse"]),
        ("dairy-city", ["city N", "road S + dairy", "field ENE ESE SSE SSW WSW WNW > city N + dairy"]),
    ],
)
def test_fields_and_borders_are_those_of_the_cardboard(name, expected):
    assert picture(by_id(EVERYTHING.tiles, name)) == expected


@pytest.mark.skipif(not TABLES.is_dir(), reason="needs the wider checks' tile tables")
def test_every_tile_equals_its_line_in_the_tile_tables():
    lines = [line.split() for table in TABLES.glob("*.txt") for line in table.read_text("utf-8").splitlines()]
    lines = [line for line in lines if line[0] != "#"]
    assert len(lines) == len(EVERYTHING.tiles)
    for name, copies, *segments in lines:
        tile = by_id(EVERYTHING.tiles, name)
        written = ["m" for _ in tile.markings] + list(map(in_table_notation, tile.segments))
        if tile.set in SHEDS_UNKNOWN:  # their tables show no gardens
            written = [segment.replace("+garden", "") for segment in written]
        assert (tile.copies, sorted(written)) == (int(copies), sorted(segments)), name


def in_table_notation(segment):
    letter = "C" if "shield" in segment.markings else {"river": "w"}.get(segment.terrain, segment.terrain[0])
    borders = ":" + "".join(map(str, segment.borders)) if segment.borders else ""
    markings = "".join(f"+{marking}" for marking in segment.markings if marking != "shield")
    return letter + "".join(map(str, segment.sides or segment.halves)) + borders + markings


def test_the_source_replaces_the_start_tile_and_the_lake_comes_last():
    rules = load_rules(["base", "river"])
    assert (rules.start, rules.set_aside) == ("RA", ("D",))
    assert [tile.id for tile in rules.tiles if tile.last] == ["RJ"]


def test_the_watermill_needs_the_river():
    dry = load_rules(["base", "millers-beekeepers"])
    assert "watermill" not in [tile.id for tile in dry.tiles]
    assert (dry.start, dry.notes, [terrain.id for terrain in dry.terrains]) == ("D", (), ["road", "city", "field"])
    assert by_id(EVERYTHING.tiles, "watermill").pile == "river"


def test_the_order_and_case_of_set_names_do_not_matter():
    assert content(load_rules([name.upper() for name in reversed(RESERVED)], team=True)) == content(EVERYTHING)


def test_tasks_and_actions_come_with_teams_only():
    assert Counter(task.points for task in EVERYTHING.tasks) == {3: 3, 2: 5, 1: 5}
    assert len({action.effect for action in EVERYTHING.actions}) == 8
    alone = load_rules(["base"])
    assert (alone.team, alone.tasks, alone.actions) == (None, (), ())


@pytest.mark.parametrize(
    ("sets", "said"),
    [
        (["bsae"], "did you mean 'base'"),
        (["base", "millers"], "did you mean 'millers-beekeepers'"),
        (["base", "team"], "--team"),
        (["base", "base"], "named twice"),
        (["abbot"], "the deck is empty"),
        (["base", "nowhere.toml"], "no such file"),
        (["base", "tiles.pdf"], "ends in .toml"),
        ([], "name from 1"),
    ],
)
def test_a_wrong_list_of_sets_is_explained(sets, said):
    with pytest.raises(InputError, match=said):
        load_rules(sets)


def test_every_set_is_described():
    assert list(describe_sets()) == list(BUILT_IN)
    assert all(describe_sets().values())


def test_loading_imports_nothing_heavy():
    script = "import sys, sim.sets as s; s.load_rules(s.BUILT_IN, team=True); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sim.sets.loading" in modules
    assert not {"numba", "numpy", "pandas", "polars", "openpyxl"}.intersection(modules)


def test_a_box_holds_every_tile_of_its_set_and_no_start_that_the_set_does_not_name():
    box = load_box(["millers-beekeepers"], settings={"tile.windmill-U.copies": 2})
    assert (sum(tile.copies for tile in box.tiles), box.tiles[-1].id) == (32, "watermill")
    assert "river" in [terrain.id for terrain in box.terrains]
    assert (box.start, box.notes, load_box(["base"]).start) == ("", (), "D")
