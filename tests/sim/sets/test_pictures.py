"""A marking with the designer's own picture."""

import base64
import io

import pytest
from PIL import Image
from set_files import load, refusal

from sim.errors import InputError
from sim.model import RuleSet
from sim.sets import change, check, load_rules
from sim.sets.pictures import pixels_of

SET = '[marking.well]\non = "field"\npicture = "{}"\n[tile.well]\nlike = "E with a well"\n'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 20 10">{}</svg>'
RED = '<rect width="20" height="10" fill="red"/>'


def saved(kind="PNG", size=(600, 300), mode="RGB", colour="red"):
    Image.new(mode, size, colour).save(file := io.BytesIO(), kind)
    return file.getvalue()


def put(folder, name, data):
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return SET.format(name)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.png", saved()),
        ("a.JPG", saved("JPEG")),
        ("really-a-gif.png", saved("GIF") + b"<script>alert(1)</script>"),
        ("a.svg", SVG.format("20mm", "10mm", RED)),
        ("wide.svg", SVG.format(200_000, 100_000, RED)),
        ("script.svg", SVG.format(20, 10, f'<script>alert(1)</script><g onload="alert(1)">{RED}</g>')),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_only_the_pixels_of_a_picture_are_kept(tmp_path, name, data):
    [(marking, kept)] = load(tmp_path, put(tmp_path, name, data)).pictures
    picture = pixels_of(kept)
    assert (marking, picture.size) == ("well", (256, 128))
    assert picture.getpixel((100, 60)) == pytest.approx((255, 0, 0, 255), abs=3)
    assert b"alert" not in base64.b64decode(kept)


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("a.png", b"", "no picture"),
        ("a.png", b"<html><script>alert(1)</script></html>", "no picture"),
        ("a.png", saved()[:200], "no picture"),
        ("a.eps", saved("EPS", (8, 8)), "no picture"),
        ("a.png", saved(size=(6000, 6000), mode="1"), "too large"),
        ("a.png", bytes(10_000_001), "too large"),
        ("a.png", saved(mode="RGBA", colour=(0, 0, 0, 0)), "shows nothing"),
        ("a.svg", "<html/>", "no picture"),
        ("a.svg", "<svg", "not well-formed"),
        ("a.svg", '<!DOCTYPE s [<!ENTITY a "aa">]><svg>&a;</svg>', "entities"),
        ("a.svg", SVG.format(20, 10, '<image href="other.png"/>'), "another file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_picture_gets_a_plain_message_with_its_line(tmp_path, name, data, said):
    message = refusal(tmp_path, put(tmp_path, name, data))
    assert "line 3, marking.well.picture" in message and said in message


def test_a_missing_picture_is_named_with_the_nearest(tmp_path):
    put(tmp_path, "Well.png", saved())
    assert "wel.png: no such file; did you mean 'Well.png'?" in refusal(tmp_path, SET.format("wel.png"))


def test_rules_keep_their_picture_without_its_file_and_a_damaged_one_is_refused(tmp_path):
    rules = load(tmp_path, put(tmp_path, "a.png", saved()))
    (tmp_path / "a.png").unlink()
    stored = RuleSet.model_validate_json(rules.model_dump_json())
    assert change(stored, {"marking.well.end_points": 1, "marking.well.picture": "a.png"}).pictures == rules.pictures
    with pytest.raises(InputError, match="stored picture"):
        check(stored.model_copy(update={"pictures": (("well", '"><script>'),)}))


def test_a_picture_is_a_rule_key_and_can_be_taken_away(tmp_path):
    put(tmp_path, "Arms.png", saved())
    rules = load_rules(["base"], settings={"marking.shield.picture": "Arms.png"}, folder=tmp_path)
    assert [marking for marking, _ in rules.pictures] == ["shield"]
    assert change(rules, {"marking.shield.picture": ""}).pictures == ()


def kept(folder, name, data):
    return pixels_of(load(folder, put(folder, name, data)).pictures[0][1])


def test_a_picture_comes_only_from_the_sets_folder_or_below(tmp_path):
    (box := tmp_path / "box").mkdir()
    (box / "art").mkdir()
    put(tmp_path, "private.png", saved())
    (box / "link.png").symlink_to(tmp_path / "private.png")
    (box / "up").symlink_to(tmp_path)
    assert load(box, put(box, "art/own.png", saved())).pictures
    for name in ("../private.png", (tmp_path / "private.png").as_posix(), "link.png", "up/private.png"):
        assert "leads out of the folder" in refusal(box, SET.format(name))
        with pytest.raises(InputError, match="leads out of the folder"):
            load_rules(["base"], settings={"marking.shield.picture": name}, folder=box)
    for link in ("../private.png", "#/../../private.png", "data:image/../../../private.png"):
        assert "another file" in refusal(box, put(box, "a.svg", SVG.format(20, 10, f'<image href="{link}"/>')))


def test_a_drawing_that_takes_too_long_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.sets.svg.MAX_SECONDS", 0.5)
    slow = f'<filter id="wide"><feMorphology radius="8"/></filter><g filter="url(#wide)">{RED}</g>'
    assert "seconds to draw" in refusal(tmp_path, put(tmp_path, "a.svg", SVG.format(20, 10, slow)))


def test_sixteen_bit_greys_keep_their_shades(tmp_path):
    assert kept(tmp_path, "a.png", saved(mode="I;16", colour=100 * 257)).getpixel((9, 9)) == (100, 100, 100, 255)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "koi8-r"])
@pytest.mark.parametrize("font", ["sans-serif", "No Such Font"])
def test_letters_are_drawn_in_the_encoding_that_the_file_declares(tmp_path, encoding, font):
    drawing = SVG.format(20, 10, f'<text y="9" font-size="9" font-family="{font}">ЖЖ</text>')
    picture = kept(tmp_path, "a.svg", f'<?xml version="1.0" encoding="{encoding}"?>{drawing}'.encode(encoding))
    assert picture.width == 256 > 2 * picture.height


@pytest.mark.parametrize("page", ['viewBox="0 0 900 700"', 'width="30cm" height="20cm"'])
@pytest.mark.parametrize(
    "shape",
    ['rect fill="red"', f'image href="data:image/png;base64,{base64.b64encode(saved()).decode()}"'],
    ids=["drawn", "embedded"],
)
def test_a_small_drawing_on_a_large_page_is_kept_at_full_size(tmp_path, page, shape):
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" {page}><{shape} x="500" y="90" width="8" height="4"/></svg>'
    picture = kept(tmp_path, "a.svg", drawing)
    assert picture.size == pytest.approx((256, 128), abs=2)
    assert picture.getpixel((100, 60)) == pytest.approx((255, 0, 0, 255), abs=3)
