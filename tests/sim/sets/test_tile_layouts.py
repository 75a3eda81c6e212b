import pytest
from set_files import by_id, load, picture, refusal


def tile(folder, keys):
    return by_id(load(folder, f"[tile.t]\n{keys}").tiles, "t")


@pytest.mark.parametrize(
    "keys",
    [
        '''like = "the base game's D with a meadow in the south field"''',
        'like = "d"\nmarkings = ["Meadow in field S"]',
        'like = "base D"\nmarkings = "meadow S"',
        'like = "meadow-D"',
        'sides = "city road field road"\nmarkings = "a meadow in the southern field"',
        'sides = "CRFR"\nmarkings = "meadow in the south east field"',
        'north = "City"\neast = "road"\nwest = "road"\nmarkings = "meadow at the bottom"',
        'segments = ["road from west to east", "city north"]\nmarkings = "meadow in the SSW field"',
        'segments = "city N; road EW; field S ESE WSW with a meadow; field NE NW"',
    ],
)
def test_one_tile_can_be_said_in_many_ways(tmp_path, keys):
    expected = ["city N", "road E W", "field ENE WNW > city N", "field ESE SSE SSW WSW + meadow"]
    assert picture(tile(tmp_path, keys)) == expected


@pytest.mark.parametrize(
    ("keys", "same_as"),
    [
        ('sides = "city road road road"', "L"),
        ('sides = "road road road road"', "X"),
        ('sides = "field field road field"\nmarkings = "monastery"', "A"),
        ('sides = "city city road city"\nsegments = "city N E W"', "T"),
        ('sides = "field city field city"\nsegments = "city E, city W"', "H"),
        ('like = "J with a farmhouse in the south-east field"', "J-farmhouse"),
        ('segments = "road S to the monastery"', "A"),
        ('like = "C with a water tower"', "C-water-tower"),
    ],
)
def test_sides_alone_give_the_usual_reading(tmp_path, keys, same_as):
    rules = load(tmp_path, f"[tile.t]\n{keys}")
    assert picture(by_id(rules.tiles, "t")) == picture(by_id(rules.tiles, same_as))


def test_a_road_splits_the_field_only_if_it_runs_to_the_city(tmp_path):
    to_city = tile(tmp_path, 'segments = "city N, road S to the city"\nmarkings = "monastery"')
    to_monastery = tile(tmp_path, 'segments = "city N, road S to the monastery"\nmarkings = "monastery"')
    assert picture(to_city)[2:4] == ["field ENE ESE SSE > city N", "field SSW WSW WNW > city N"]
    assert picture(to_monastery)[2] == "field ENE ESE SSE SSW WSW WNW > city N"


def test_a_bridge_lets_roads_cross_and_markings_can_be_counted(tmp_path):
    assert len(tile(tmp_path, 'segments = "road N S on a bridge, road E W"').segments) == 6
    assert picture(tile(tmp_path, 'like = "G with two shields"'))[0] == "city E W + shield + shield"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('sides = "city field city field"', "'city N S' or 'city N, city S'"),
        ('sides = "city field road field"\nmarkings = "monastery"', "'road S to city N' or 'road S to monastery'"),
        ('like = "U with a meadow"', "could be 'field NNW SSW WSW WNW' or 'field NNE ENE ESE SSE'"),
        ('like = "U with a meadow in the north field"', "name one"),
        ('like = "U with a shield"', "the tile has no city"),
        ('like = "U with a medow in the east field"', "did you mean 'meadow'"),
        ('like = "U"\nsides = "ffff"', "two layouts"),
        ('like = "nothing-of-the-kind"', "unknown tile"),
        ("copies = 2", "needs its layout"),
        ('sides = "city road"', "four terrains"),
        ('sides = "citty road field road"', "did you mean 'city'"),
        ('sides = "city road field road"\nsegments = "road N S"', "side N is city, but"),
        ('segments = "city N, road N S"', "side N is taken twice"),
        ('segments = "city N S, road E W"', "city N S crosses road E W"),
        ('segments = "road N S, road E W"', "on a bridge"),
        ('segments = "road N S, field N E S W"', "road N S crosses field"),
        ('segments = "city N, field E S"', "no field covers the half-edge WSW WNW"),
        ('segments = "field N E S, field S W"', "two fields cover the half-edge SSE SSW"),
        ('segments = "city N, field N E S W"', "a field covers NNW NNE"),
        ('segments = "city N, road E W, field NE NW, field S SE SW borders N"', "cannot touch: road E W lies between"),
        ('segments = "city N, road E W, field NE NW borders E, field S SE SW"', "only areas"),
        (f'segments = "city N{", city inner" * 3}"', "at most 2 areas that touch no side"),
        (f'segments = "city N, city E, city S, city W{", field inner" * 10}"', "36 borders"),
        (f'segments = "city N{", field inner" * 13}"', "at most 14 segments"),
        ('segments = "road inner"', "touches no side"),
        ('like = "B"\nmarkings = "shield on the tile"', "lies on none"),
        ('like = "E with 24 shields and a garden"', "25 markings: the limit is 24"),
    ],
)
def test_a_tile_that_is_unclear_or_cannot_exist_is_named(tmp_path, keys, said):
    message = refusal(tmp_path, f"\n[tile.odd]\n{keys}")
    assert "mine.toml, line" in message
    assert "tile.odd" in message
    assert said in message


def test_tiles_cannot_be_like_each_other_in_a_circle(tmp_path):
    assert "circle" in refusal(tmp_path, '[tile]\none = {like = "two"}\ntwo = {like = "one"}')


def test_a_tile_may_be_like_one_further_down(tmp_path):
    rules = load(tmp_path, '[tile]\none = {like = "two with a shield"}\ntwo = {like = "E"}')
    assert picture(by_id(rules.tiles, "one"))[0] == "city N + shield"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('segments = "river N"', "last = true"),
        ('like = "U"\npile = "river"', "river pile"),
        ('segments = "river N S"\npile = "land"', "river pile"),
    ],
)
def test_the_river_runs_from_one_source_to_its_lake(tmp_path, keys, said):
    assert said in refusal(tmp_path, f"[tile.t]\n{keys}", others=("base", "river"))


def test_river_tiles_without_a_river_are_left_out_with_a_note(tmp_path):
    rules = load(tmp_path, '[tile.ford]\nsegments = "river N S"')
    assert "ford" not in [tile.id for tile in rules.tiles]
    assert "no river is in play: ford" in rules.notes[0]
