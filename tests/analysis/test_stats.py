"""Intervals and verdicts."""

import math

import numpy as np
import polars as pl
import pytest

from analysis.stats import COUNT, Ledger, means, summed, whole_games
from analysis.stats.sums import by_group, ratio_of


def reading_of(values, seats=1, **naming):
    rows = pl.LazyFrame({"deal": np.repeat(np.arange(len(values)), seats), "x": np.repeat(values, seats).astype(float)})
    return means(rows, x=pl.col("x"))["x"].named("tile:x", "value", **{"unit": "points", **naming})


def noise(deals, centre=0.0, seed=0):
    values = np.random.default_rng(seed).standard_normal(deals)
    return values - values.mean() + centre


def test_a_small_sample_gets_students_interval():
    assert reading_of([1, 2, 3, 4, 5]).interval() == pytest.approx((1.0368, 4.9632), abs=1e-3)


def test_games_of_one_deal_count_once():
    once, fourfold = (reading_of(noise(500), seats) for seats in (1, 4))
    assert fourfold.deals == 500
    assert fourfold.interval() == pytest.approx(once.interval())


def test_luck_cancels_between_readings_of_the_same_deals():
    luck = 20 * noise(2000)
    difference = reading_of(luck + noise(2000, 1.0, seed=1)) - reading_of(luck)
    assert difference.value == pytest.approx(1.0)
    assert difference.error == pytest.approx(1 / math.sqrt(2000), rel=0.15)


def test_a_count_of_zero_has_a_one_sided_interval():
    row = Ledger().add(reading_of(np.zeros(1000), unit="share"))
    assert (row.low, row.high) == (0, pytest.approx(0.003, rel=0.01))
    assert (row.value, row.low, round(row.high, 3)) == (0, 0, 0.003)
    assert reading_of(np.zeros(100), limits=COUNT).interval() == (0, pytest.approx(0.03, rel=0.01))


@pytest.mark.parametrize("share", [0.02, 0.5])
def test_intervals_of_shares_cover_the_truth(share):
    chance = np.random.default_rng(1)
    columns = {f"run {run}": chance.random(300) < share for run in range(400)}
    found = means(pl.LazyFrame({"deal": range(300), **columns}), **{name: pl.col(name) for name in columns})
    intervals = [reading.named("", "", "share").interval() for reading in found.values()]
    assert 0.92 <= np.mean([low <= share <= high for low, high in intervals]) <= 0.99


def test_a_ratio_knows_how_few_deals_it_rests_on():
    rows = pl.LazyFrame({"deal": range(1000), "uses": [1] * 3 + [0] * 997, "earned": [8, 9, 10] + [0] * 997})
    per_use = summed(rows, uses=pl.col("uses"), earned=pl.col("earned")).ratio("earned", "uses")
    assert per_use.interval() == pytest.approx((6.516, 11.484), abs=1e-2)
    assert per_use.named("", "", band=(0, 100)).verdict() == "undecided"


@pytest.mark.parametrize(
    ("centre", "verdict"), [(0, "fine"), (0.97, "undecided"), (1.03, "undecided"), (2, "too strong"), (-2, "too weak")]
)
def test_a_verdict_needs_the_whole_interval_on_one_side(centre, verdict):
    assert reading_of(noise(1000, centre), band=(-1, 1)).verdict() == verdict


def test_many_subjects_and_an_uncertain_band_each_make_a_verdict_harder():
    values = noise(1000, 1.08)
    assert reading_of(values, band=(-1, 1)).verdict() == "too strong"
    assert reading_of(values, band=(-1, 1)).verdict(among=50) == "undecided"
    assert reading_of(values, band=(-1, 1), band_errors=(0, 0.05)).verdict() == "undecided"


def test_the_games_needed_would_decide_it():
    row = Ledger(games=1000).add(reading_of(noise(1000, 0.93), band=(-1, 1)), among=20)
    assert row.verdict == "undecided"
    assert row.games_needed < 4000
    assert reading_of(noise(row.games_needed, 0.93), band=(-1, 1)).verdict(among=20) == "fine"


@pytest.mark.parametrize("values", [[], [50], [50, 50], [50, 51], [0, 0]])
def test_next_to_no_deals_give_no_verdict_and_no_nan(values):
    ledger = Ledger(games=2)
    reading = reading_of(values, band=(-1, 1))
    rows = [ledger.add(reading), ledger.add((reading / reading).named("a:b", "ratio", band=(2, 3)))]
    assert {row.verdict for row in rows} == {"undecided"}
    text = ledger.frame().to_csv().lower()
    assert "nan" not in text
    assert "inf" not in text


def test_no_spread_is_no_certainty():
    low, high = reading_of(np.full(100, 7)).interval()
    assert low < 7 < high


def test_batches_hold_whole_games():
    pieces = list(whole_games(pl.LazyFrame({"seat": [0, 1, 2] * 11}), seats=3, size=10))
    assert [piece["seat"].to_list() for piece in pieces] == [[0, 1, 2] * games for games in (3, 3, 3, 2)]


def test_an_unknown_measure_is_an_error_and_a_known_one_without_a_row_is_blank():
    ledger = Ledger(measures={"score", "points_"})
    for measure in ("score", "score_change", "points_city"):
        assert ledger.row("game:all", measure).value is None
    for ask in (lambda: ledger.row("game:all", "scores"), lambda: ledger.select("scores")):
        with pytest.raises(LookupError, match="no measure 'scores'"):
            ask()
    with pytest.raises(LookupError):
        ledger.add(reading_of(noise(40)).named("game:all", "scores"))


def test_a_verdict_is_where_the_joint_interval_lies_even_in_a_measured_band():
    for centre in np.linspace(-1.5, 1.5, 31):
        row = Ledger().add(reading_of(noise(400, centre), band=(-1, 1), band_errors=(0.05, 0.2)), among=5)
        assert (row.verdict == "fine") == (row.joint_low >= -1 and row.joint_high <= 1)
        assert row.flagged == (row.joint_low > 1 or row.joint_high < -1)


@pytest.mark.parametrize(
    ("wins", "losses", "wilson"), [(2, 3, (0.1176, 0.7693)), (0, 5, (0, 0.4345)), (5, 0, (0.5655, 1))]
)
def test_a_share_of_a_few_deals_gets_wilsons_interval(wins, losses, wilson):
    for seats in (1, 4):
        share = reading_of([1] * wins + [0] * losses, seats, unit="share")
        assert share.interval() == pytest.approx(wilson, abs=1e-4)


def test_unseen_deals_move_a_share_only_as_far_as_it_has_room():
    assert reading_of(np.full(100, 0.5), unit="share").interval() == pytest.approx((0.485, 0.515), abs=1e-4)
    assert reading_of(np.full(100, 0.9), unit="share").interval() == pytest.approx((0.873, 0.903), abs=1e-4)
    assert reading_of([1] + [0] * 999, unit="share").interval()[0] == 0


@pytest.mark.parametrize("deals", [5, 12, 50])
def test_intervals_of_shares_on_few_deals_are_not_too_wide(deals):
    chance = np.random.default_rng(deals)
    truths = chance.uniform(0.15, 0.85, 1500)
    played = by_group(range(deals), np.ones(deals))
    found = (ratio_of(by_group(range(deals), chance.random(deals) < truth), played, deals) for truth in truths)
    intervals = np.array([reading.named("", "", "share").interval() for reading in found])
    assert 0.93 <= np.mean((intervals[:, 0] <= truths) & (truths <= intervals[:, 1])) <= 0.975
