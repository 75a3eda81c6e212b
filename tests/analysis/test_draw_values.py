"""The draw regression on made-up games, in which every tile's worth is known."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from analysis.spec.plan import Arm
from analysis.studies.tiles.contents import in_deck, shuffled_tiles
from analysis.studies.tiles.draws import WHOLE_GAME, draw_values, mean_copy
from sim.sets import load_rules
from strategies.lineup import Match, Player


def made_up(rules, seats, deals, worth, noise=3.0):
    """Every tile pays its drawer 2 points, and `worth(tile id, place in the deck)` more. Seat 0 gets 5 as well."""
    chance = np.random.default_rng(5)
    piles = [("river", False), ("river", True), ("land", False)]
    copies = [
        [index for index, t in enumerate(rules.tiles) if (t.pile, t.last) == pile for _ in range(in_deck(rules, t))]
        for pile in piles
    ]
    decks = np.hstack([chance.permuted(np.tile(pile, (deals, 1)), axis=1) for pile in copies if pile])
    places = np.arange(decks.shape[1])
    pays = np.array([[2 + worth(tile.id, place) for place in places] for tile in rules.tiles])[decks, places]
    scores = np.column_stack([pays[:, seat::seats].sum(axis=1) + 5 * (seat == 0) for seat in range(seats)])
    scores = scores + chance.normal(0, noise, scores.shape)
    frames = [
        pl.DataFrame(
            {
                "deal": range(deals),
                "score": scores[:, seat],
                "win": (scores.argmax(axis=1) == seat).astype(float),
                "draw_tile": pl.Series(decks[:, seat::seats]).arr.to_list(),
                "draw_index": pl.Series(np.tile(places[seat::seats], (deals, 1))).arr.to_list(),
            }
        )
        for seat in range(seats)
    ]
    rows = pl.concat(frames).sort("deal", maintain_order=True).lazy()
    match = Match(rules=rules, players=(Player(name="anyone", brain="random"),) * seats)
    return draw_values(SimpleNamespace(rows=lambda arm: rows), Arm("", match, deals), by_stage=True)


@pytest.mark.parametrize(("seats", "team"), [(2, False), (3, False), (6, False), (4, True)])
@pytest.mark.slow
def test_a_tile_that_pays_ten_more_is_worth_ten_more(seats, team):
    rules = load_rules(["base", "river", "millers-beekeepers"], team=team)
    fitted = made_up(rules, seats, 1500, lambda tile, place: 10 * (tile == "meadow-G"))
    values = fitted.points[WHOLE_GAME]
    assert values.pop("meadow-G").value == pytest.approx(10 - 10 / 101, abs=0.4)
    assert max(abs(value.value) for value in values.values()) < 0.7
    assert team or fitted.wins["meadow-G"].sign() == 1


def test_each_pile_is_held_at_zero_and_fixed_tiles_get_no_value():
    rules = load_rules(["base", "river"])
    values = made_up(rules, 2, 400, lambda tile, place: 7 * tile.startswith("R") + len(tile)).points[WHOLE_GAME]
    assert not {"RA", "RJ"} & values.keys()
    for pile in ("land", "river"):
        tiles = [tile for tile in shuffled_tiles(rules) if tile.pile == pile]
        assert mean_copy(rules, tiles, values).value == pytest.approx(0, abs=1e-9)


def test_a_tile_that_pays_only_early_is_worth_more_only_early():
    points = made_up(load_rules(["base"]), 2, 2000, lambda tile, place: 9 * (tile == "X" and place < 24)).points
    found = [points[stage]["X"].value for stage in ("early", "middle", "late", WHOLE_GAME)]
    assert found == pytest.approx([9, 0, 0, 3], abs=0.8)


def test_intervals_allow_for_the_many_tiles_fitted_to_few_deals():
    rules = load_rules(["base", "millers-beekeepers", "inns-and-cathedrals"])
    points = made_up(rules, 2, 160, lambda tile, place: 0, noise=15).points
    intervals = [value.interval() for values in points.values() for value in values.values()]
    assert 0.9 < np.mean([low < 0 < high for low, high in intervals]) < 0.995


def test_fewer_deals_than_tiles_give_no_values():
    points = made_up(load_rules(["base"]), 2, 20, lambda tile, place: 0).points
    assert not any(value.known for value in points[WHOLE_GAME].values())


def test_extra_turns_do_not_bias_the_values():
    """The leader earns extra turns more often, every tile pays 2, and X pays 6 more."""
    rules, deals, chance = load_rules(["base"]), 1500, np.random.default_rng(3)
    pile = [index for index, tile in enumerate(rules.tiles) for _ in range(in_deck(rules, tile))]
    decks = chance.permuted(np.tile(pile, (deals, 1)), axis=1)
    pays = np.array([2 + 6 * (tile.id == "X") for tile in rules.tiles])[decks]
    skill = chance.uniform(0, 0.3, (deals, 2))
    drawers, mover = np.zeros_like(decks), np.zeros(deals, int)
    for place in range(len(pile)):
        drawers[:, place] = mover
        mover = mover ^ (chance.random(deals) > skill[np.arange(deals), mover])
    rows = pl.DataFrame(
        {"deal": deal, "score": int(pays[deal, own].sum()), "win": 0.5}
        | {"draw_tile": decks[deal, own].tolist(), "draw_index": np.flatnonzero(own).tolist()}
        for deal in range(deals)
        for own in (drawers[deal] == 0, drawers[deal] == 1)
    )
    match = Match(rules=rules, players=(Player(name="anyone", brain="random"),) * 2)
    values = draw_values(SimpleNamespace(rows=lambda arm: rows.lazy()), Arm("", match, deals)).points[WHOLE_GAME]
    planted = values.pop("X")
    assert abs(planted.value - (6 - 6 / 71)) < 3 * planted.error < 1.5
    assert np.mean([low < -6 / 71 < high for low, high in (value.interval() for value in values.values())]) > 0.88
