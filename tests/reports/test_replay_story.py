"""What a replay says of each step, held against the game itself."""

import math
import random
import re
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import pytest

from reports.art.board import Easel
from reports.art.tiles import artist_for
from reports.replay import options, story
from reports.replay.sides import side_of
from sim.game import Game, Move, sights
from sim.game.game import table_of
from sim.game.sights import Laid
from sim.sets import BUILT_IN, load_rules

TABLES = {
    "base": {"sets": ["base"]},
    "millers": {"sets": ["base", "river", "millers-beekeepers"], "players": 3},
    "inns": {"sets": ["base", "inns-and-cathedrals", "abbot"], "players": 4},
    "builders": {"sets": ["base", "traders-and-builders", "phantom", "king-and-robber", "besiegers"], "players": 3},
    "towers": {"sets": ["base", "watchtowers", "cult", "german-monasteries", "river-2"]},
    "team": {"sets": ["base", "millers-beekeepers"], "team": True, "rules": {"team.allow_debt": True}},
}
NOT_SETS = ("study", "[task", "[action")
EXAMPLES = [
    str(path)
    for path in sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))
    if not any(word in path.read_text("utf-8") for word in NOT_SETS)
]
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


@pytest.mark.slow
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
    return [p for p in payments if p["cells"] and p["points"] is not None and not p["about"].startswith("task:")]


@pytest.mark.slow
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


@pytest.mark.slow
def test_each_thing_paid_for_has_one_mark(games):
    for payment in (each for each in paid_on_the_board(games) if each["points"] and "counts as" not in each["text"]):
        numbers = re.findall(r"(?:: (?:\d+ × )?|\+ \d+ for )(\d+) ", payment["text"])
        assert len({pin[:2] for pin in payment["pins"]}) == sum(map(int, numbers)), payment
        assert {(x // 100, y // 100) for x, y, _ in payment["pins"]} <= set(payment["cells"]), payment


@pytest.mark.slow
@pytest.mark.parametrize("name", [*BUILT_IN[1:], *EXAMPLES], ids=lambda name: Path(name).stem)
def test_the_marks_of_every_scoring_add_up_to_its_points_and_keep_off_the_figures(name):
    sets = ["base", name]
    game = huddled({"sets": sets, "players": 3}, 1)
    steps, rules = told(game), table_of(game).book.rules
    paid = [(step, payment) for step in steps for payment in step["payments"] if payment["cells"]]
    assert [
        sum(p["points"] or 0 for s in steps for p in s["payments"] if p["seat"] == n) for n in range(3)
    ] == game.scores
    assert len(paid) > 8
    for step, payment in paid:
        assert sum(points for *_, points in payment["pins"]) == (payment["points"] or 0), payment
        figures = [(each["x"], each["y"]) for each in step["figures"] if "'s " in each["name"]]
        assert all(math.dist(pin[:2], figure) > 20 for pin in payment["pins"] for figure in figures), payment
        role = next((role for role in rules.roles if payment["about"] == f"role:{role.id}"), None)
        terms = [term for count in (role.counts if role else ()) for term in (count, *count.plus)]
        rates = {rate for term in terms for rate in (term.points, term.unfinished_points)}
        assert not role or {points for *_, points in payment["pins"]} <= rates, payment


def test_a_majority_says_who_outnumbered_whom():
    game = Game(["base", "inns-and-cathedrals"], deck=["E", "B", "B", "U", "V", "E", "G"])
    game.play(Move(x=0, y=1, rot=1, spot="city:E", figure="big"))
    for x, y in ((0, 2), (1, 2), (1, 3), (2, 2)):
        game.play(Move(x=x, y=y, rot=int(y == 3) + 3 * (x == 2)))
    game.play(Move(x=2, y=1, rot=3, spot="city:W"))
    game.play(Move(x=1, y=1, rot=0))
    assert [(each["seat"], each["text"], each["points"]) for each in told(game)[-1]["payments"]] == [
        (0, "knight's city: 2 × 3 tiles (the majority, with 2 against Player 2's 1)", 6),
        (1, "knight's city: nothing (outnumbered, with 1 against Player 1's 2)", None),
    ]


def test_the_words_for_a_spot_say_where_its_figure_is_drawn():
    rules = load_rules(BUILT_IN)
    artist, checked = artist_for(rules), 0
    for tile, rot in product(rules.tiles[::3], range(4)):
        sides = [(part.terrain, side_of(rules, Laid(tile.id, rot), n)) for n, part in enumerate(tile.segments)]
        assert len(set(sides)) == len(sides)
        for number, (_, side) in enumerate(sides):
            x, y = artist.spot(tile.id, rot, number)
            holds = {"left": x < 50, "right": x > 50, "top": y < 50, "bottom": y > 50}
            assert all(holds[word] for word in holds if word in side)
            checked += bool(side)
    assert checked > 300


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


@pytest.mark.slow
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
            "escape": sum(text.startswith("escape: sends 1 figure home") for text in texts(steps)),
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


@pytest.mark.slow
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
        assert len({text for text in texts if "is fulfilled by" in text}) == sum(map(len, done))
        assert all(p["cells"] for step in steps for p in step["payments"] if "is fulfilled by" in p["text"])
        assert [hand["points"] for hand in steps[-1]["hands"]] == record["task_points"]
        bought, fulfilled = bought | set(actions), fulfilled + sum(map(len, done))
    assert len(bought) == 8
    assert fulfilled


def test_a_city_is_explained_with_its_shield_and_its_knight_goes_home():
    game = Game(deck=["F", "E", "U"])
    game.play(Move(x=0, y=-1, rot=1, spot="city:S"))
    game.play(Move(x=0, y=-2, rot=2))
    _, first, second = told(game)
    assert first["text"] == "Player 1 chose to lay F at (0, −1), turned right, with a knight."
    (paid,) = second["payments"]
    assert (paid["seat"], paid["text"], paid["points"]) == (0, "knight's city: 2 × 3 tiles + 2 for 1 shield", 8)
    assert (paid["cells"], len(paid["tints"]), len(paid["rings"])) == ([(0, -2), (0, -1), (0, 0)], 3, 1)
    assert [points for *_, points in paid["pins"]] == [2, 2, 2, 2]
    assert paid["rule"].startswith("The majority scores 2 per tile when it is finished")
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
