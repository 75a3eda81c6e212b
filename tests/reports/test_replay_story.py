"""What a replay says of each step, held against the game itself."""

import random
import re
from collections import Counter
from itertools import pairwise

import pytest

from reports.art.board import Easel
from reports.replay import options, story
from sim.game import Game, Move, sights
from sim.game.game import table_of

TABLES = {
    "base": {"sets": ["base"]},
    "millers": {"sets": ["base", "river", "millers-beekeepers"], "players": 3},
    "inns": {"sets": ["base", "inns-and-cathedrals", "abbot"], "players": 4},
    "builders": {"sets": ["base", "traders-and-builders", "phantom", "king-and-robber", "besiegers"], "players": 3},
    "towers": {"sets": ["base", "watchtowers", "cult", "german-monasteries", "river-2"]},
    "team": {"sets": ["base", "millers-beekeepers"], "team": True, "rules": {"team.allow_debt": True}},
}
SUM = re.compile(r": (\d+) × (\d+) [^+]*(?:\+ (\d+) for \d.*)?$")


def first_moves(position, count):
    return [(step, -place) for place, step in enumerate(position.legal()[:count])]


def told(game):
    table = table_of(game)
    return story.steps(table, Easel(table.book.rules), options.Judge(first_moves))


def huddled(options, seed):
    """A game of random moves that keep close to the middle, so that roles get surrounded."""
    game, coin = Game(seed=seed, **options), random.Random(seed)
    while not game.over:
        moves = game.legal_moves()
        action = coin.choice(list(dict.fromkeys(move.action for move in moves)))
        alike = [move for move in moves if move.action == action]
        game.play(min(coin.choices(alike, k=6), key=lambda move: max(abs(move.x or 0), abs(move.y or 0))))
    return game


@pytest.fixture(scope="module", params=TABLES)
def games(request):
    played = [huddled(TABLES[request.param], seed) for seed in range(4)]
    return [(game, told(game)) for game in played]


def test_the_points_told_add_up_to_the_scores_at_every_step(games):
    for game, steps in games:
        totals = [0] * len(game.scores)
        for step in steps:
            for payment in step["payments"]:
                totals[payment["seat"]] += payment["points"] or 0
            assert step["scores"] == totals
        assert totals == game.scores


def paid_on_the_board(games):
    payments = (payment for _, steps in games for step in steps for payment in step["payments"])
    return [payment for payment in payments if payment["cells"] and payment["points"] is not None]


def test_every_explanation_gives_its_points(games):
    payments = paid_on_the_board(games)
    assert len(payments) > 20
    for payment in payments:
        if found := SUM.search(payment["text"]):
            assert int(found[1]) * int(found[2]) + int(found[3] or 0) == payment["points"], payment
        else:
            count = int(re.search(r": (\d+) .*, at 2 or 1 each", payment["text"])[1])
            assert count < payment["points"] < 2 * count
        if payment["about"].startswith("role:") and (tiles := re.search(r"× (\d+) tiles?\b", payment["text"])):
            assert len(payment["cells"]) == int(tiles[1]), payment


def test_each_thing_counted_has_one_mark(games):
    for payment in (each for each in paid_on_the_board(games) if "counts as" not in each["text"]):
        number = re.search(r": (?:\d+ × )?(\d+) ", payment["text"])[1]
        assert len(set(payment["pins"])) == int(number), payment
        assert {(x // 100, y // 100) for x, y in payment["pins"]} <= set(payment["cells"]), payment


def test_a_figure_whose_block_pays_once_is_marked_on_its_ring_alone_at_the_end():
    options = {"sets": ["base", "millers-beekeepers"], "rules": {"role.beekeeper.inner_pays_once": True}}
    games = (huddled(options, seed) for seed in range(30))
    game = next(g for g in games if any(f.lying for f in sights.figures(table_of(g).in_play) if f.role == "beekeeper"))
    stayed = next(f for f in sights.figures(table_of(game).in_play) if f.lying and f.role == "beekeeper")
    (paid,) = (p for p in told(game)[-1]["payments"] if (p["about"], p["seat"]) == ("role:beekeeper", stayed.seat))
    assert {max(abs(x - stayed.x), abs(y - stayed.y)) for x, y in paid["cells"]} == {0, 2}
    assert 2 * len(paid["pins"]) == paid["points"]


def texts(steps):
    return [payment["text"] for step in steps for payment in step["payments"]]


def test_goods_titles_extra_turns_second_figures_and_escapes_are_all_told():
    seen = Counter()
    for seed in range(30):
        game = huddled(TABLES["builders"], seed)
        record, steps = game.record(), told(game)
        placed = [entry for entry in record["turns"] if "x" in entry]
        for seat, held in enumerate(record["tokens"]):
            own = " ".join(p["text"] for step in steps for p in step["payments"] if p["seat"] == seat)
            assert sum(map(int, re.findall(r"takes (\d+) wine", own))) == held.get("wine", 0)
            assert ("king" in steps[-1]["tokens"][seat]) == ("king" in held) <= ("takes the title king" in own)
        found = {
            "extra": sum(one["player"] == other["player"] for one, other in pairwise(placed)),
            "second": sum("second" in entry for entry in placed),
            "escape": sum("take_home" in entry for entry in placed),
        }
        assert found == {
            "extra": sum("extra" in step["heading"] and "chose to lay" in step["text"] for step in steps),
            "second": sum(bool(re.search(r"chose to add an? ", step["text"])) for step in steps),
            "escape": texts(steps).count("escape: sends 1 figure home"),
        }
        seen.update(found, pig=sum("with 1 pig: 4 ×" in text for text in texts(steps)))
        if all(seen.values()):
            break
    assert all(seen.values()), seen


@pytest.mark.parametrize(
    ("added", "words"),
    [
        ("[marking.shield]\nfactor = 1.5", "knight's city with 1 shield: (2 × 3 tiles + 2 for 1 shield) × 1.5"),
        ('[rule.toll]\nwhen = "turn-start"\npoints = -1', "toll: "),
    ],
)
def test_a_factor_and_a_rule_at_the_start_of_a_turn_are_told(tmp_path, added, words):
    (tmp_path / "mine.toml").write_text(added)
    game = Game(["base", str(tmp_path / "mine.toml")], deck=["F", "E"])
    game.play(Move(x=0, y=-1, rot=1, spot="city:S"))
    game.play(Move(x=0, y=-2, rot=2))
    steps = told(game)
    assert any(text.startswith(words) for text in texts(steps))
    assert [sum(p["points"] for s in steps for p in s["payments"] if p["seat"] == n) for n in (0, 1)] == game.scores


def test_the_changes_add_up_to_the_last_board(games):
    for game, steps in games:
        shown = {(change["x"], change["y"]): change for step in steps for change in step["changes"]}
        names = {cell: change["name"].split(" at ")[0] for cell, change in shown.items() if "art" in change}
        assert names == {cell: laid.tile for cell, laid in sights.board(table_of(game).position).items()}


@pytest.mark.slow
def test_every_purchase_and_fulfilled_task_is_told():
    bought, fulfilled = set(), 0
    for seed in range(6):
        game = huddled(TABLES["team"], seed)
        record, steps = game.record(), told(game)
        texts = [payment["text"] for step in steps for payment in step["payments"]]
        actions = [entry["action"] for entry in record["turns"] if "action" in entry]
        assert [text.removeprefix("purchase: ") for text in texts if text.startswith("purchase")] == actions
        done = sights.done_tasks(table_of(game).position)
        assert len({text for text in texts if "fulfils" in text}) == sum(map(len, done))
        assert [hand["points"] for hand in steps[-1]["hands"]] == record["task_points"]
        bought, fulfilled = bought | set(actions), fulfilled + sum(map(len, done))
    assert len(bought) == 8
    assert fulfilled


def test_a_city_is_explained_with_its_shield_and_its_knight_goes_home():
    game = Game(deck=["F", "E"])
    game.play(Move(x=0, y=-1, rot=1, spot="city:S"))
    game.play(Move(x=0, y=-2, rot=2))
    _, first, second = told(game)
    assert first["text"] == "Player 1 chose to lay F at (0, −1), turned right, with a knight (top)."
    (paid,) = second["payments"]
    assert (paid["seat"], paid["text"], paid["points"]) == (0, "knight's city: 2 × 3 tiles + 2 for 1 shield", 8)
    assert (paid["cells"], len(paid["tints"]), len(paid["rings"])) == ([(0, -2), (0, -1), (0, 0)], 3, 1)
    assert paid["rule"].startswith("A meeple on a city.")
    assert [[figure.get("gone") for figure in step["figures"]] for step in (first, second)] == [[None], [True]]


def test_a_farmer_lies_and_a_robber_stands():
    pictures = []
    for spot in ("road:W", "field:NNW"):
        game = Game(deck=["U"])
        game.play(Move(x=1, y=0, rot=1, spot=spot))
        easel = Easel(table_of(game).book.rules)
        (figure,) = story.steps(table_of(game), easel, options.Judge(first_moves))[-1]["figures"]
        pictures.append(re.search(rf'<g id="{figure["art"]}">(.*?)</g>', easel.definitions())[1])
    assert pictures[0] != pictures[1]


@pytest.mark.parametrize(
    ("rank", "values"), [(1, ["+0.0", "−1.0", "−2.0", "−3.0"]), (6, ["+0.0", "−1.0", "−2.0", "−3.0", "−6.0"])]
)
def test_the_move_played_is_marked_among_or_below_the_options(rank, values):
    game = Game(deck=["U"])
    game.play(game.legal_moves()[rank])
    step = told(game)[-1]
    assert [option["value"] for option in step["options"]] == values
    assert [option["value"] for option in step["options"] if option["chosen"]] == [f"−{rank}.0"]
    assert step["values"] == options.PASSED_OVER
