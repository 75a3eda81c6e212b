"""A game that passes a limit is not scored. It fails with the cause, however it is played."""

import json

import pytest

from sim.errors import LimitReached
from sim.game import Game, Move
from sim.records import verify
from sim.sets import load_rules
from strategies import batch, forks, roster
from strategies.lineup import Match

GOLD = '[token.gold]\nstart = 1000\n[rule.mine]\nwhen = "turn-start"\ngain = "gold"\namount = 1000\n'
PER_GOLD = 'what = "tokens", token = "gold", whose = "own"'
INTEREST = GOLD + f'[rule]\ninterest = {{ when = "turn-end", {PER_GOLD}, points = 1000 }}'
MARKED = '[marking.star]\non = "city"\n{}\n[tile.starry]\nlike = "E with {} stars"'
CAP = Move(0, -1, 2, "city:S")


def sets_with(folder, text):
    (folder / "vast.toml").write_text(text)
    return ["base", str(folder / "vast.toml")]


def play_out(game, *moves):
    for move in moves:
        game.play(move)
    while not game.over:
        game.play(game.legal_moves()[0])


def rules_for_each(count, keys):
    return "[rule]\n" + "\n".join(f"each-{number} = {{ {keys} }}" for number in range(count))


@pytest.mark.parametrize(
    ("text", "first", "said"),
    [
        (INTEREST, (), "the rule interest pays or costs one player more than 10,000,000"),
        (INTEREST.replace("points = 1000", "points = -1000"), (), "the rule interest pays or costs"),
        (GOLD.replace("start = 1000", "points = 1000"), (), "the token gold pays or costs"),
        (GOLD + f"[role.banker]\nend = {{ {PER_GOLD}, points = 1000 }}", ("B", Move(0, 1, 0, "banker")), "role banker"),
        (GOLD + f'[rule]\nbreed = {{ when = "laid", {PER_GOLD}, gain = "gold" }}', (), "10,000,000 of the token gold"),
        (rules_for_each(10, 'when = "laid", who = "next", turn = "skip"'), (), "more than 9 turns to lose"),
        (
            rules_for_each(48, 'when = "end", of = ["road", "city", "field"], who = "everyone", points = 1')
            + '\n[tile.cross]\nlike = "X"\ncopies = 60',
            (),
            "more than 4,096 places",
        ),
        (MARKED.format("factor = 3", 4), ("starry", CAP), "terrain city multiply to more than 64"),
        (MARKED.format("add_rate = 500", 2), ("starry", CAP), "with every add_rate, is beyond 1,000"),
        (MARKED.format("field_factor = 9", 2), ("starry", Move(0, -1, 2, "field:NNW")), "counts as more than 64"),
        (
            GOLD + f"[figure.tycoon]\nmeeple = true\nstrength = {{ {PER_GOLD} }}",
            ("E", Move(0, -1, 2, "city:S", "tycoon")),
            "the figure tycoon has a counted strength above 127",
        ),
    ],
    ids=["rule", "cost", "token", "role", "tokens", "skips", "calls", "factor", "rate", "field", "strength"],
)
def test_a_game_stops_at_a_limit_and_names_it(tmp_path, text, first, said):
    game = Game(sets_with(tmp_path, text), seed=1, deck=first[:1])
    with pytest.raises(LimitReached, match=said):
        play_out(game, *first[1:])
    with pytest.raises(LimitReached, match=said):
        game.record()


def test_a_game_may_come_right_up_to_a_limit(tmp_path):
    game = Game(sets_with(tmp_path, MARKED.format("factor = 4", 3)), deck=["starry"])
    game.play(CAP)
    assert game.scores == [4 * 64, 0]


def test_verify_names_the_turn_and_the_limit(tmp_path):
    turn = {"player": 0, "tile": "starry", "x": 0, "y": -1, "rot": 2, "spot": "city:S", "scores": [4 * 64, 0]}
    record = {"sets": sets_with(tmp_path, MARKED.format("factor = 3", 4)), "players": 2, "turns": [turn]}
    (tmp_path / "game.jsonl").write_text(json.dumps(record))
    (verdict,) = verify(tmp_path / "game.jsonl")
    assert verdict.difference.startswith("turn 1 ") and "more than 64" in verdict.difference


def match(folder, text, name):
    rules = load_rules(sets_with(folder, text))
    return Match(rules=rules, players=(roster.player(name, rules),) * 2, details=("roles",))


def test_a_batch_fails(tmp_path):
    with pytest.raises(LimitReached, match="the rule interest"):
        batch.play(match(tmp_path, INTEREST, "random"), 1, 0, 2)


@pytest.mark.slow
def test_forked_games_fail(tmp_path):
    with pytest.raises(LimitReached, match="the rule interest"):
        forks.play(match(tmp_path, INTEREST, "greedy"), forks.Plan(wishes=()), 1, 0, 1)


def test_large_sums_of_squares_are_not_cut(tmp_path):
    text = f'[token.gold]\nstart = 1000\n[rule]\nprize = {{ when = "end", who = "everyone", {PER_GOLD}, points = 900 }}'
    assert set(batch.play(match(tmp_path, text, "random"), 1, 0, 1)["earned2_rule:prize"]) == {900_000.0**2}
