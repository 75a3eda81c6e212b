from collections import Counter
from pathlib import Path

import pytest
from set_files import by_id, content, load, picture, refusal

from sim.sets import load_rules

WIDER = Path(__file__).parents[4] / "shared" / "jcloisterzone"
wider = pytest.mark.skipif(not WIDER.is_dir(), reason="needs JCloisterZone's own files")

ALL_ROUND = "<field>NL NR EL ER SL SR WL WR</field>"
TILES = f"""<?xml version="1.0" encoding="utf-8"?>
<defs><tiles>
  <tile id="MY/gate"><garden/><dragon/><road inn="true">S</road><city pennants="2" resource="salt">N</city>
    <field city="N">SR WL WR</field><field city="N">EL ER SL</field></tile>
  <tile id="MY/GATE"><monastery/>{ALL_ROUND}</tile>
  <tile id="MY/cross"><road>N S</road><road>E W</road>
    <field>NR EL</field><field>ER SL</field><field>SR WL</field><field>WR NL</field></tile>
  <tile id="MY/spring" group="river-spring"><river>S</river>{ALL_ROUND}</tile>
  <tile id="MY/pond" group="river-lake"><river>N</river>{ALL_ROUND}</tile>
  <tile id="MY/fork"><river>N E S</river><field>NR EL</field><field>ER SL</field><field>SR WL WR NL</field></tile>
</tiles><sets>
  <tile-set id="mine:1"><ref tile="MY/gate" count="3"/><ref tile="MY/GATE" count="1"/><ref tile="MY/cross"/></tile-set>
  <tile-set id="whole"><ref tile="BA/RCr" count="2"/><ref tile="BA/Cc+G" count="1"/><ref tile="BA/LR"/></tile-set>
  <tile-set id="wet/1"><ref tile="MY/spring" count="1"/><ref tile="MY/pond" count="1"/></tile-set>
  <tile-set id="wet/2"><ref tile="MY/spring"/><ref tile="MY/fork"/><ref tile="MY/pond"/></tile-set>
</sets></defs>"""


def deck(folder, choice, others=("base",)):
    (folder / "my.xml").write_text(TILES, "utf-8")
    return load_rules([*others, f"my.xml{choice}"], folder=folder)


def test_the_first_deck_is_taken_and_the_user_is_told_what_was_ignored(tmp_path):
    rules = deck(tmp_path, "")
    assert [(t.id, t.copies) for t in rules.tiles[-3:]] == [("MY/gate", 3), ("MY/GATE", 1), ("MY/cross", 1)]
    assert picture(by_id(rules.tiles, "MY/gate")) == [
        "city N + shield + shield",
        "road S + inn",
        "field ENE ESE SSE > city N",
        "field SSW WSW WNW > city N + garden",
    ]
    assert by_id(rules.markings, "inn").rate == 2
    assert "took the deck 'mine:1' (5 tiles)" in rules.notes[0]
    assert "my.xml#whole" in rules.notes[0]
    assert "dragon (on 3), resource (on 3)" in rules.notes[1]


def test_base_tiles_are_known_and_a_file_plays_without_other_sets(tmp_path):
    rules, base = deck(tmp_path, "#Whole", ()), load_rules(["base"])
    assert list(map(picture, rules.tiles)) == [picture(by_id(base.tiles, name)) for name in ("D", "M-garden", "A")]
    assert (rules.start, rules.role_ids) == ("BA/RCr", base.role_ids)


def test_a_river_deck_brings_its_source_and_lake(tmp_path):
    rules = deck(tmp_path, "#wet/1")
    assert (rules.start, rules.set_aside, rules.tiles[-1].last, rules.tiles[-1].pile) == (
        "MY/spring",
        ("D",),
        True,
        "river",
    )


@pytest.mark.parametrize(
    ("choice", "said"), [("#wet/2", "'MY/fork': it needs a forking river"), ("#x", "it has mine:1")]
)
def test_a_deck_that_cannot_be_played_says_why(tmp_path, choice, said):
    with pytest.raises(ValueError, match=said):
        deck(tmp_path, choice)


def test_the_encoding_that_a_file_really_has_counts(tmp_path):
    assert content(load(tmp_path, TILES.encode("utf-16"), name="my.xml")) == content(deck(tmp_path, ""))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('<!DOCTYPE d [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><defs>&b;</defs>', "entities"),
        ('<!DOCTYPE d [<!ENTITY a SYSTEM "other.xml">]><defs>&a;</defs>', "entities"),
        ("<a>" * 20_000 + "</a>" * 20_000, "nested too deeply"),
        ("<a>" + "<b/>" * 100_000 + "</a>", "too large"),
        ("<defs><tiles>", "not well-formed"),
        ("<html/>", "no JCloisterZone"),
        (TILES.replace("EL ER SL<", "EL ER<"), "'MY/gate': no field covers the half-edge SSE"),
        (TILES.replace('city="N">SR', 'city="E">SR'), "where the tile has none"),
        (TILES.replace(">S</road>", ">South</road>"), "lists 'SOUTH'"),
        (TILES.replace('count="3"', 'count="lots"'), "whole number"),
        (TILES.replace('count="3"', 'count="9999"'), "to 640"),
        (TILES.replace('tile="MY/cross"', 'tile="MY/cros"'), "did you mean 'MY/cross'"),
    ],
    ids=lambda value: repr(value[-20:]),
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, said):
    assert said in refusal(tmp_path, text, name="my.xml")


def shapes(tiles):
    """Copies of each shape, whichever way it is turned, with the markings that JCloisterZone knows."""

    def turned(tile, turns):
        def rim(s):
            return (
                s.terrain,
                sorted((side + turns) % 4 for side in s.sides),
                sorted((h + 2 * turns) % 8 for h in s.halves),
            )

        kept = ("shield", "inn", "cathedral")
        parts = [
            (rim(s), sorted(rim(tile.segments[area]) for area in s.borders), [m for m in s.markings if m in kept])
            for s in tile.segments
        ]
        return repr((sorted(parts), tile.markings, any("garden" in s.markings for s in tile.segments)))

    return Counter(min(turned(tile, turns) for turns in range(4)) for tile in tiles for _ in range(tile.copies))


@wider
@pytest.mark.parametrize(
    ("name", "ours"),
    [
        ("basic.xml#basic:2", "base"),
        ("inns_and_cathedrals.xml#inns-and-cathedrals:2", "inns-and-cathedrals"),
        ("river.xml#river/1:2", "river"),
    ],
)
def test_the_official_decks_have_our_shapes_and_counts(name, ours):
    assert shapes(load_rules([name], folder=WIDER).tiles) == shapes(load_rules([ours]).tiles)


@wider
def test_base_tiles_are_known_exactly_as_their_file_defines_them():
    defined, known = (load_rules([name], folder=WIDER).tiles for name in ("basic.xml", "winter.xml"))
    assert [(tile.id, picture(tile)) for tile in defined] == [(tile.id, picture(tile)) for tile in known[:24]]
