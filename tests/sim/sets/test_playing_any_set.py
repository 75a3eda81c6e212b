"""Whatever loads can be played to its end. With NUMBA_BOUNDSCHECK=1 this also shows that no read is out of bounds."""

import polars as pl
import pytest
from generated_sets import generated_rules
from set_files import EXAMPLES, load

from sim import limits
from sim.sets import change, load_rules
from strategies import batch, roster
from strategies.lineup import Match

STRATEGIES = ("random", "greedy", "expert")


def play(rules, names, deals, seed=1, **options):
    players = tuple(roster.player(name, rules) for name in names)
    return batch.play(
        Match(rules=rules, players=players, details=("roles", "draws", "story"), **options), seed, 0, deals
    )


def assert_books_balance(rules, rows):
    """Every point has a source, every game has its winners, and no tile is drawn that the deck does not hold."""
    assert rows["score"].equals(rows.select(pl.sum_horizontal(pl.col("^points_.*$"))).to_series(), check_names=False)
    games = rows.group_by("deal", "seating").agg(pl.col("win").sum(), drawn=pl.col("draw_tile").list.len().sum())
    winners = rows["seat"].n_unique() / 2 if rules.team else 1
    assert ((games["win"] - winners).abs() < 1e-5).all()
    deck = sum(tile.copies for tile in rules.tiles) - 1 - len(rules.set_aside)
    assert (games["drawn"] <= deck).all() if rules.team else (games["drawn"] == deck).all()


def play_generated(folder, seed, *, large=False):
    team = seed % 2 == 1
    rules = generated_rules(folder, seed, team=team, large=large)
    seats = (2, 4, 6)[seed // 2 % 3] if team else 2 + seed // 2 % 5
    for name, deals in zip(STRATEGIES, (2, 1, 1) if large else (20, 4, 2), strict=True):
        assert_books_balance(rules, play(rules, [name] * seats, deals, seed, play_on=team and seed % 4 == 1))


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.bounds
def test_a_generated_set_plays_to_its_end(tmp_path, seed):
    play_generated(tmp_path, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [8, 5])
def test_a_set_near_every_limit_plays_to_its_end(tmp_path, seed):
    play_generated(tmp_path, seed, large=True)


CROWDED = "city N, city E, city S, city W" + ", field inner" * 6 + ", city inner" * 2
CROSSING = "road N, road E, road S, road W" + ", city inner" * 2 + ", field NNW, field NNE, field ENE, field ESE"
EXTREMES = {
    "nothing fits": 't = {copies = 639, sides = "ffff"}\ns = {sides = "cccc", segments = "city N E S W"}',
    "one tile to lay": 's = {like = "D", copies = 2}',
    "most borders and finished features": f's = {{copies = 640, segments = "{CROWDED}"}}',
    "most segments": f's = {{copies = 640, segments = "{CROSSING}, field SSE, field SSW, field WSW, field WNW"}}',
    "most markings": 's = {copies = 640, like = "G with 23 shields and a monastery"}',
    "one long river": """s = {segments = "river E"}\nt = {copies = 638, segments = "river E W"}
        u = {segments = "river W", last = true}""",
    "a winding river": 's = {segments = "river E"}\nt = {copies = 639, segments = "river S W"}',
}


@pytest.mark.parametrize("team", [False, True], ids=["alone", "in teams"])
@pytest.mark.parametrize("deck", EXTREMES)
def test_an_extreme_deck_plays_to_its_end(tmp_path, deck, team):
    text = f'start = "s"\n[figure.meeple]\ncount = {limits.MAX_FIGURES}\nstrength = {limits.MAX_STRENGTH}\n[tile]\n'
    rules = load(tmp_path, text + EXTREMES[deck], others=(), team=team)
    for name in STRATEGIES:
        assert_books_balance(rules, play(rules, [name] * limits.MAX_PLAYERS, 1))


def example(name, *more, **options):
    return load_rules(["base", *more, f"{name}.toml"], folder=EXAMPLES, **options)


def test_the_expert_takes_the_herald_when_he_pays_and_not_otherwise():
    def uses(points):
        rules = example("herald", settings={"role.herald.points": points, "role.herald.end_points": points // 2})
        rows = play(rules, ["expert"] * 2, 100)
        return rows["uses_herald"].sum() / rows["offers_herald"].sum()

    assert uses(0) < 0.02 < uses(2) < uses(8)


def test_the_expert_earns_more_on_roads_with_wells():
    def on_roads(points):
        rules = example("well", settings={"marking.well.points": points, "marking.well.end_points": points})
        return play(rules, ["expert"] * 2, 150)["points_road"].mean()

    assert on_roads(1) > on_roads(0) + 1


def test_the_expert_claims_and_finishes_forests():
    rows = play(example("forest"), ["expert"] * 2, 100)
    assert rows["finished_woodsman"].mean() > 1
    assert rows["points_forest"].sum() >= 6 * rows["finished_woodsman"].sum() * 0.8


@pytest.mark.slow
def test_the_expert_fulfils_the_millers_task_more_often_when_he_tries():
    rules = example("miller-task", "millers-beekeepers", team=True)
    rules = change(rules, {f"action.{action.id}.enabled": False for action in rules.actions})  # none is exchanged

    def fulfilled(ignores):
        player = roster.player("expert", rules).model_copy(update={"ignores_tasks": ignores})
        match = Match(rules=rules, players=(player,) * 4, play_on=True)
        return batch.play(match, 1, 0, 400)["done_task"].list.contains("miller-9").sum()

    assert fulfilled(False) > fulfilled(True)


def test_the_expert_draws_five_but_only_once_a_game():
    rows = play(example("draw-five", team=True, settings={"action.draw-five.price": 1}), ["expert"] * 2, 60)
    assert rows["buy_action"].list.count_matches("draw-five").max() == 1
