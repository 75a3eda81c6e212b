"""A marking with the designer's own picture."""

import base64
import io
import json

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


def test_a_picture_is_a_rule_key_and_rules_without_one_are_stored_as_ever(tmp_path):
    put(tmp_path, "Arms.png", saved())
    rules = load_rules(["base"], settings={"marking.shield.picture": "Arms.png"}, folder=tmp_path)
    assert [marking for marking, _ in rules.pictures] == ["shield"]
    assert "picture" not in json.dumps(change(rules, {"marking.shield.picture": ""}).model_dump(exclude={"settings"}))
