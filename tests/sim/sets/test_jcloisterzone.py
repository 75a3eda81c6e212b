import re
from collections import Counter
from pathlib import Path

import pytest
from set_files import by_id, content, load, picture, refusal

import carcasim
from sim.sets import load_rules
from sim.sets.new import create
from sim.sets.tile_checks import markings_on

WIDER = Path(__file__).parents[4] / "shared" / "jcloisterzone"
wider = pytest.mark.skipif(not WIDER.is_dir(), reason="needs JCloisterZone's own files")

ALL_ROUND = "<field>NL NR EL ER SL SR WL WR</field>"
TILES = f"""<?xml version="1.0" encoding="utf-8"?>
<defs><tiles>
  <tile id="MY/gate"><garden/><wolf/><road inn="true">S</road><city pennants="2" resource="salt">N</city>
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
    assert "resource (on 3), wolf (on 3)" in rules.notes[1]


def test_a_marking_of_a_big_box_brings_its_pieces_and_rules(tmp_path):
    (tmp_path / "my.xml").write_text(TILES.replace("<wolf/>", "<dragon/>").replace("<monastery/>", "<volcano/>"))
    rules = load_rules(["base", "my.xml"], folder=tmp_path)
    assert ([piece.id for piece in rules.pieces], by_id(rules.tiles, "MY/gate").after) == (
        ["dragon", "fairy"],
        ("volcano",),
    )
    assert {"eruption", "dragon", "dragon-eats"} <= {rule.id for rule in rules.rules}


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


@pytest.mark.parametrize(("choice", "said"), [("#x", "it has mine:1")])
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

        kept = ("shield", "inn", "cathedral", "wine", "grain", "cloth", "pig-herd")
        parts = [
            (rim(s), sorted(rim(tile.segments[area]) for area in s.borders), [m for m in s.markings if m in kept])
            for s in tile.segments
        ]
        return repr((sorted(parts), "monastery" in tile.markings, any("garden" in s.markings for s in tile.segments)))

    return Counter(min(turned(tile, turns) for turns in range(4)) for tile in tiles for _ in range(tile.copies))


@wider
@pytest.mark.parametrize(
    ("name", "ours"),
    [
        ("basic.xml#basic:2", "base"),
        ("inns_and_cathedrals.xml#inns-and-cathedrals:2", "inns-and-cathedrals"),
        ("river.xml#river/1:2", "river"),
        ("river.xml#river/2:2", "river-2"),
        ("traders_and_builders.xml#traders-and-builders:2", "traders-and-builders"),
        ("king_and_robber.xml#king-and-robber:2", "king-and-robber"),
    ],
)
def test_the_official_decks_have_our_shapes_and_counts(name, ours):
    assert shapes(load_rules([name], folder=WIDER).tiles) == shapes(load_rules([ours]).tiles)


@wider
def test_base_tiles_are_known_exactly_as_their_file_defines_them():
    defined, known = (load_rules([name], folder=WIDER).tiles for name in ("basic.xml", "winter.xml"))
    assert [(tile.id, picture(tile)) for tile in defined] == [(tile.id, picture(tile)) for tile in known[:24]]


def xml(tiles, deck=None, wrap="<tiles>{}</tiles>"):
    """A file of tiles t/1, t/2 and so on, with one of each in its deck unless a deck is given."""
    defined = "".join(f'<tile id="t/{number}"{tile}</tile>' for number, tile in enumerate(tiles, 1))
    deck = "".join(f'<ref tile="t/{number + 1}"/>' for number in range(len(tiles))) if deck is None else deck
    return f'<defs>{wrap.format(defined)}<sets><tile-set id="d">{deck}</tile-set></sets></defs>'


def fields(*halves, city=""):
    return "".join(f'<field city="{city}">{each}</field>' for each in halves)


PLAIN = f">{ALL_ROUND}"
ODD_TILES = {
    "road over city": "><road>N S</road><city>E W</city>" + fields("NL", "NR", "SL", "SR", city="E"),
    "city over city": "><city>N S</city><city>E W</city>" + fields("I", "II", "III", city="N W"),
    "city under city to a far field": "><city>S</city><city>E W</city>" + fields("NL NR", "I", city="S E"),
    "field under road": "><road>N S</road>" + fields("NL NR", "EL ER SL SR WL WR"),
    "field over field": ">" + fields("NL NR SL SR", "EL ER WL WR"),
    "two fields on a side": "><city>W</city>" + fields("NL NR EL", "ER SL SR", city="W"),
    "two inner cities": "><city>I</city><city>II</city>" + fields("NL NR EL ER SL SR WL WR", city="II"),
}


@pytest.mark.parametrize("name", ODD_TILES)
def test_any_segment_may_cross_any_other_and_the_tile_can_be_copied(tmp_path, name):
    tile = load(tmp_path, xml([ODD_TILES[name]]), name="my.xml").tiles[-1]
    assert len(tile.segments) == ODD_TILES[name].count("</")
    if name != "two inner cities":  # a sheet has no words to tell them apart
        create("copy", source="my.xml", folder=tmp_path)
        assert load_rules(["base", "copy.toml"], folder=tmp_path).tiles[-1].segments == tile.segments


@pytest.mark.parametrize("wrap", ["{}", "<tiles><group><more>{}</more></group></tiles>"])
def test_tiles_are_found_at_any_depth(tmp_path, wrap):
    assert load(tmp_path, xml([PLAIN], wrap=wrap), name="my.xml").tiles[-1].id == "t/1"


def test_a_base_tile_with_two_fields_has_its_garden_in_the_larger(tmp_path):
    rules = load(tmp_path, xml([], '<ref tile="BA/RrG"/><ref tile="BA/RFrG"/>'), name="my.xml")
    assert [[len(s.halves) for s in tile.segments if s.markings] for tile in rules.tiles[-2:]] == [[6], [4]]


@pytest.mark.parametrize(
    ("removed", "gone"), [("BA/L", 4), ("BA/Rr", 8), ("BA/RrG", 1), ("BA/Cc+", 1), ("BA/RCr", 4), ("XX/other", 0)]
)
def test_a_deck_removes_tiles_of_other_sets_and_says_so(tmp_path, removed, gone):
    rules = load(tmp_path, xml([PLAIN], f'<remove tile="{removed}"/><ref tile="t/1"/>'), name="my.xml")
    assert sum(tile.copies for tile in rules.tiles) == 73 - gone
    assert any(removed in note and (f"takes {gone} out" if gone else "not in play") in note for note in rules.notes)


def test_tiles_of_a_supply_are_not_drawn_and_max_caps_the_copies(tmp_path):
    refs = '<ref tile="t/1" supply="true"/><ref tile="t/2"/><ref tile="t/3" count="3"/>'
    rules = load(tmp_path, xml(["><abbey/>", f' supply="true"{PLAIN}', f' max="2"{PLAIN}'], refs), name="my.xml")
    assert [(tile.id, tile.copies) for tile in rules.tiles if tile.set == "my"] == [("t/3", 2)]
    assert "left out t/1, t/2" in rules.notes[1]


def test_whatever_is_ignored_is_named(tmp_path):
    tile = f' lamp="yes"><monastery bell="1"/><road>I</road><road>S<well/></road>{ALL_ROUND}'
    text = xml([tile], '<requires/><ref tile="t/1" back="red"/>', "<author/>{}")
    notes = " ".join(load(tmp_path, text, name="my.xml").notes)
    assert "a road that touches no side (on 1), bell (on 1), lamp (on 1), well (on 1)" in notes
    assert "author, back, requires" in notes


@pytest.mark.parametrize(
    ("word", "tile"),
    [
        ("tunnel", f'><road tunnel="true">N</road>{ALL_ROUND}'),
        ("ferry", f"><ferry/><road>N</road>{ALL_ROUND}"),
        ("multi-edge", '><city>S</city><city multi-edge="S">E</city><field>NL NR WL WR</field>'),
    ],
)
def test_what_changes_the_joining_has_a_warning_of_its_own(tmp_path, word, tile):
    _, warning = load(tmp_path, xml([tile]), name="my.xml").notes
    assert f"warning: '{word}' is ignored on t/1" in warning and "will finish too early" in warning


def test_a_files_source_replaces_that_of_the_built_in_river(tmp_path):
    rules = deck(tmp_path, "#wet/1", ("base", "river"))
    assert (rules.start, "RA" in [tile.id for tile in rules.tiles]) == ("MY/spring", False)
    assert "leaves out RA" in rules.notes[-1]


def test_a_start_of_several_tiles_gets_one_sentence(tmp_path):
    said = refusal(tmp_path, xml([">" + fields("WL WR NL NR"), ">" + fields("NL NR EL ER"), ">"]), name="my.xml")
    assert "start of several tiles" in said and "\n" not in said


def rules_of(rules):
    parts = (*rules.markings, *rules.roles, *rules.rules, *rules.tokens)
    return {(type(part).__name__, part.id): part.model_dump(exclude={"set"}) for part in parts}


CAP = "N</city>" + fields("EL ER SL SR WL WR", city="N")


@pytest.mark.parametrize(
    ("tile", "marking", "built_in", "brought"),
    [
        (f'><city resource="Wine">{CAP}', "wine", "traders-and-builders", "Marking wine, Rule wine, Token wine"),
        (f'><city besieged="yes">{CAP}', "siege", "besiegers", "Marking siege, Rule escape"),
        (PLAIN.replace("<field>", '<field pig-herd="true">'), "pig-herd", "river-2", "Marking pig-herd"),
        (
            f'><monastery shrine="yes"/>{ALL_ROUND}',
            "shrine",
            "cult",
            "Marking shrine, Rule monastery-wins, Rule shrine-wins",
        ),
        (
            f'><monastery special="yes"/>{ALL_ROUND}',
            "special-monastery",
            "german-monasteries",
            "Marking special-monastery, Role prior",
        ),
        (
            f'><watchtower bonus="2/coat-of-arms"/><city>{CAP}',
            "tower-shields",
            "watchtowers",
            "Marking tower-shields, Rule tower-shields",
        ),
    ],
)
def test_a_tile_brings_the_rules_of_what_it_shows(tmp_path, tile, marking, built_in, brought):
    rules = load(tmp_path, xml([tile, tile]), name="my.xml")
    added = {key: part for key, part in rules_of(rules).items() if key not in rules_of(load_rules(["base"]))}
    assert markings_on(rules.tiles[-1]) == [marking] and not any("ignored" in note for note in rules.notes)
    assert ", ".join(map(" ".join, sorted(added))) == brought
    assert added.items() <= rules_of(load_rules(["base", built_in])).items()
    assert load_rules(["my.xml"], folder=tmp_path) and load_rules(["base", built_in, "my.xml"], folder=tmp_path)


def test_a_tower_pays_the_points_that_its_file_gives(tmp_path):
    towers = [f'><watchtower bonus="{bonus}"/><city>{CAP}' for bonus in ("1/road", "4/road", "1/sheep")]
    rules = load(tmp_path, xml(towers), name="my.xml")
    assert [(rule.at, rule.points) for rule in rules.rules] == [(("tower-roads",), 1), (("tower-roads-4",), 4)]
    assert "watchtower (on 1)" in rules.notes[1]


def test_a_fork_is_drawn_first_and_two_decks_may_share_their_source(tmp_path):
    (tmp_path / "my.xml").write_text(TILES.replace('"MY/fork">', '"MY/fork" group="river-fork">'), "utf-8")
    (tmp_path / "more.xml").write_text(TILES.replace("MY/pond", "MY/lake"), "utf-8")
    rules = load_rules(["base", "my.xml#wet/2", "more.xml#wet/1"], folder=tmp_path)
    river = sorted((tile for tile in rules.tiles if tile.pile == "river"), key=lambda tile: tile.rank)
    assert [tile.id for tile in river] == ["MY/fork", "MY/spring", "MY/pond", "MY/lake"]


def test_a_note_says_what_only_the_built_in_set_has(tmp_path):
    text = xml([PLAIN]).replace('id="d"', 'id="traders-and-builders:1"')
    assert "brings the builder or the pig" in load(tmp_path, text, name="my.xml").notes[-1]


def official_decks():
    files = sorted(WIDER.glob("*.xml"))
    return [f"{file.name}#{name}" for file in files for name in re.findall('set id="(.*?)"', file.read_text("utf-8"))]


@wider
@pytest.mark.slow
@pytest.mark.parametrize("name", official_decks())
def test_every_official_deck_is_played_to_the_end(name):
    game = carcasim.Game(sets=["base", str(WIDER / name)], seed=1)
    player = carcasim.strategy("expert", seed=1)
    while not game.over:
        game.play(player.choose(game.view()))
    assert min(game.scores) > 30
