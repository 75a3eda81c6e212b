"""The pictures of tiles say what their data says."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from pypdf import PdfReader

from reports import sheet
from reports.art import glyphs
from reports.art.emblems import known_glyph
from reports.art.ground import survey
from reports.art.room import GRID, STEP, Room, distance_to
from reports.art.shapes import svg
from reports.art.tiles import Artist
from reports.canvas import Canvas
from sim.errors import InputError
from sim.model import Marking, Segment, Terrain, Tile
from sim.sets import BUILT_IN, load_rules

RULES = load_rules(["base", "river", "inns-and-cathedrals", "millers-beekeepers"])
FORMS = {terrain.id: terrain.form for terrain in RULES.terrains}
SIDE_MIDDLES = [(50, 3), (97, 50), (50, 97), (3, 50)]


@pytest.fixture(scope="module")
def artist():
    return Artist(RULES)


@pytest.fixture(scope="module")
def rooms():
    return [(tile, Room(tile, survey(tile, FORMS))) for tile in RULES.tiles]


def of_form(tile, form):
    return [index for index, segment in enumerate(tile.segments) if FORMS[segment.terrain] == form]


def pixels(shapes):
    canvas = Canvas(100)
    canvas.y = 100
    canvas.paint(shapes)
    figure = canvas.settle()
    return np.frombuffer(FigureCanvasAgg(figure).print_to_buffer()[0], np.uint8).reshape(100, 100, 4)


def colour_at(image, x, y):
    return "#" + bytes(image[y, x, :3]).hex()


def with_forest():
    segments = (
        Segment(terrain="forest", sides=(0,), markings=("well",)),
        Segment(terrain="field", halves=(2, 3, 4, 5, 6, 7), borders=(0,), markings=("wells", "wells", "odd")),
    )
    return RULES.model_copy(
        update={
            "terrains": (*RULES.terrains, Terrain(id="forest", form="area", colour='"><script>')),
            "markings": (*RULES.markings, Marking(id="well"), Marking(id="wells"), Marking(id="odd", name="$^$")),
            "tiles": (Tile(id="<b>wood</b>", name="Pădure $x^$", segments=segments, stand_in=True),),
        }
    )


def test_fields_are_parted_in_the_picture_as_in_the_data(rooms):
    for tile, room in rooms:
        fields = [room.regions[index] for index in of_form(tile, "field")]
        assert all(field.any() for field in fields), tile.id
        if not tile.markings:  # a building on the tile can part fields too
            assert not any((first & second).any() for first, second in combinations(fields, 2)), tile.id


def test_a_field_reaches_just_the_cities_that_it_borders(rooms):
    for tile, room in rooms:
        for field in of_form(tile, "field"):
            gaps = distance_to(GRID[room.regions[field]])
            touched = {area for area in of_form(tile, "area") if gaps[room.regions[area]].min() <= 3 * STEP}
            assert touched == set(tile.segments[field].borders), tile.id


def test_markings_and_figures_lie_on_their_own_segments(artist, rooms):
    for tile, room in rooms:
        layout = artist.layout(tile.id)
        led_to = {marking for line in of_form(tile, "line") for marking in tile.segments[line].markings}
        for index in of_form(tile, "field") + of_form(tile, "area"):
            own = set(tile.segments[index].markings) - led_to
            places = [layout.spots[index], *(mark.at for mark in layout.marks if mark.marking in own)]
            assert len(places) == 1 + len(own), tile.id
            assert all(room.regions[index][distance_to(place).argmin()] for place in places), tile.id


def test_each_side_shows_its_terrain_in_every_rotation(artist):
    for number, tile in enumerate(RULES.tiles):
        rot = number % 4
        image = pixels([shape.turned(rot) for shape in artist.layout(tile.id).ground])
        terrains = {side: segment.terrain for segment in tile.segments for side in segment.sides}
        for side in range(4):
            x, y = SIDE_MIDDLES[(side + rot) % 4]
            assert colour_at(image, x, y) == artist.colours[terrains.get(side, "field")], (tile.id, side)


def test_a_building_that_roads_lead_to_is_drawn_once(artist):
    assert [mark.marking for mark in artist.layout("dairy-3").marks] == ["dairy"]


def test_only_a_stand_in_has_a_folded_corner(artist):
    assert colour_at(pixels(artist.picture("meadow-E")), 97, 97) == "#ffffff"
    assert colour_at(pixels(artist.picture("E-garden")), 97, 97) == artist.grass


def test_unknown_terrains_and_markings_get_pictures_of_their_own():
    artist = Artist(with_forest())
    assert len(set(artist.colours.values())) == len(artist.colours)
    assert len({svg(artist.glyph(marking)) for marking in ("well", "wells", "odd")}) == 3
    assert len(artist.layout("<b>wood</b>").marks) == 4
    assert "script" not in svg(artist.picture("<b>wood</b>", 1))


def test_initials_differ_and_follow_the_name():
    assert glyphs.assign_initials(["well", "wells", "колодец", "x", "風車", "?"]) == ["We", "Wl", "Ко", "X", "1", "2"]


def test_a_lying_figure_differs_from_an_upright_one():
    upright, lying = (glyphs.figure_glyph(0, meeple=True, large=False, lying=lying) for lying in (False, True))
    assert svg(upright) != svg(lying)


def test_the_contact_sheet_labels_every_tile():
    page = sheet.page(RULES)
    assert all(f"<strong>{tile.id} ×{tile.copies}</strong>" in page for tile in RULES.tiles)
    assert page.count("<br>stand-in</li>") == 27


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("letter", (612, 792))])
@pytest.mark.slow
def test_the_contact_sheet_has_pages_of_paper(tmp_path, paper, size):
    pages = PdfReader(sheet.write(RULES, tmp_path / "tiles.pdf", paper)).pages
    assert len(pages) > 2
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pages} == {size}
    text = " ".join(page.extract_text() for page in pages)
    assert all(f"{tile.id} ×" in text for tile in RULES.tiles if len(tile.id) < 9)


def test_the_contact_sheet_comes_in_the_format_of_its_suffix(tmp_path):
    rules = with_forest()
    assert Image.open(sheet.write(rules, tmp_path / "tiles.PNG")).format == "PNG"
    assert sheet.write(rules, tmp_path / "tiles.pdf").read_bytes().startswith(b"%PDF")
    for name in ("tiles.svg", "tiles.html"):
        text = sheet.write(rules, tmp_path / name).read_text("utf-8")
        assert "&lt;b&gt;wood" in text
        assert "Pădure $x^$" in text
    with pytest.raises(InputError, match=r"\.png"):
        sheet.write(rules, tmp_path / "tiles.doc")


def test_every_built_in_marking_token_and_special_figure_has_a_picture_of_its_own():
    rules = load_rules(BUILT_IN)
    artist = Artist(rules)
    assert all(known_glyph(part.id) for part in (*rules.markings, *rules.tokens))
    assert len({svg(artist.glyph(marking.id)) for marking in rules.markings}) == len(rules.markings)
    assert len({svg(artist.figure(figure)) for figure in ("meeple", "big", "abbot", "builder", "pig", "phantom")}) == 6


def test_a_designers_picture_stands_upright_on_its_tile_in_every_format(tmp_path):
    picture = Image.new("RGB", (40, 40), "#ff0000")
    picture.paste("#0000ff", (0, 20, 40, 40))
    picture.save(tmp_path / "well.png")
    text = 'marking.well.picture = "well.png"\ntile.well = { copies = 2, sides = "FFFF", markings = "well" }'
    (tmp_path / "mine.toml").write_text(text)
    rules = load_rules(["mine.toml"], folder=tmp_path)
    image = pixels(Artist(rules).picture("well", 1))
    assert (colour_at(image, 50, 40), colour_at(image, 50, 60)) == ("#ff0000", "#0000ff")
    assert '<image x="32.0" y="32.0" width="36.0" height="36.0" href="data:image/png;base64,' in sheet.page(rules)
    assert b"/Subtype /Image" in sheet.write(rules, tmp_path / "tiles.pdf").read_bytes()
