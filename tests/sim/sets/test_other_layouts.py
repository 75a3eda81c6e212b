from collections import Counter

import pytest
from set_files import by_id, picture

from sim.sets import load_rules
from sim.sets.layouts import FURNISHINGS, furnish, other_layouts, twin, with_twins
from sim.sets.tile_checks import markings_on

RULES = load_rules(["base", "river", "inns-and-cathedrals", "millers-beekeepers"])


def test_a_twin_loses_only_its_expansions_marking_and_keeps_its_place_in_deals():
    plain = twin(RULES, "IL")
    assert picture(plain)[:2] == ["city N W + shield", "road E S"]
    assert (plain.id, plain.dealt_as) == ("IL-twin", "IL")
    assert picture(twin(RULES, "F")) == picture(by_id(RULES.tiles, "G"))


def test_twins_replace_only_the_named_tiles():
    changed = [tile for tile in with_twins(RULES, ["meadow-D"]).tiles if tile not in RULES.tiles]
    assert [(tile.id, tile.copies, picture(tile)) for tile in changed] == [
        ("meadow-D", 2, picture(by_id(RULES.tiles, "D")))
    ]


@pytest.mark.parametrize("seed", range(5))
def test_other_layouts_keep_ids_copies_and_markings(seed):
    pairs = list(zip(RULES.tiles, other_layouts(RULES, seed).tiles, strict=True))
    for old, new in pairs:
        assert (old.id, old.copies, old.pile, set(markings_on(old))) == (
            new.id,
            new.copies,
            new.pile,
            set(markings_on(new)),
        )
        assert old.stand_in or old == new
        if old.group in ("dairy", "slaughterhouse"):
            assert {segment.terrain for segment in new.segments if segment.markings} == {"road", "field"}
    assert sum(old != new for old, new in pairs) > 18


def test_the_seed_decides_the_layouts():
    assert other_layouts(RULES, 1, furnished=True) == other_layouts(RULES, 1, furnished=True)
    assert other_layouts(RULES, 1) != other_layouts(RULES, 2)


@pytest.mark.parametrize("seed", range(3))
def test_furnished_stand_ins_have_the_base_games_density(seed):
    def count(rules, name):
        return Counter(m for tile in rules.tiles if tile.set == name for m in markings_on(tile) * tile.copies)

    base = count(RULES, "base")
    for rules in (furnish(RULES, seed), other_layouts(RULES, seed, furnished=True)):
        added = count(rules, "millers-beekeepers")
        assert {m: added[m] for m in FURNISHINGS} == {m: round(base[m] * 30 / 72) for m in FURNISHINGS}
