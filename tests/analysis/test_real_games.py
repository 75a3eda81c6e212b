"""The designer's own games beside the simulated ones."""

import json
import re
import shutil

import numpy as np
import openpyxl
import pytest

import carcasim
from analysis.real import rarity
from analysis.real.reading import read_real
from carcasim import commands
from sim.errors import InputError
from sim.sets import load_rules

BY_PLAYER = "game,player,score,city\n1,Anna,95,40\n1,Ben,80,\n2,Anna,70,22\n2,Ben,101,51\n"
SCORES = [[("Anna", 95), ("Ben", 80)], [("Anna", 70), ("Ben", 101)]]
RUN = {"strategies": "greedy", "games": 200, "jobs": 1}


@pytest.fixture
def read(tmp_path):
    def read(text, name="scores.csv", encoding="utf-8"):
        if text is not None:
            (tmp_path / name).write_bytes(text.encode(encoding))
        return read_real([name], tmp_path, load_rules(["base"]), 2)

    return read


def scores(real):
    return [[(player.name, player.score) for player in game.players] for game in real.games]


def recorded(seed, moves=None, **options):
    game, player = carcasim.Game(seed=seed, **options), carcasim.strategy("greedy", seed=seed)
    while not game.over and moves != 0:
        game.play(player.choose(game.view()))
        moves = moves and moves - 1
    return game.record()


@pytest.mark.parametrize(
    "text",
    [
        BY_PLAYER,
        "Game night;2026\r\n\r\nGame ; Name ; Total ; Knights ; Notes\r\n1;Anna;95,0;40;won\r\n;Ben;80;-\r\n;;;\r\n"
        "2;Anna;70;22\r\n;Ben;101;51\r\nAverage;;86,5\r\n",
        "Date\tPlayer\tPoints\n3 May\tAnna\t95\n4 May\tAnna\t70\n3 May\tBen\t80\n4 May\tBen\t101\n",
        "#,Anna,Carl,Ben,winner\n1,95,,80,Anna\n# a remark\n2,70,,101,Ben\nTotal,165,,181\n",
    ],
)
def test_a_sheet_is_read_as_people_save_it(read, text):
    assert scores(read(text)) == scores(read(text, encoding="utf-16")) == SCORES


def test_a_workbook_gives_the_same(read, tmp_path):
    book = openpyxl.Workbook()
    for line in BY_PLAYER.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(tmp_path / "scores.xlsx")
    assert read(None, "scores.xlsx") == read(BY_PLAYER)


def test_sources_are_kept_as_far_as_they_were_noted_and_give_a_missing_score(read):
    assert [player.points for player in read(BY_PLAYER).games[0].players] == [{"city": 40}, {}]
    real = read("player,roads,cities,cloisters,farms,score\nAnna,10,40,9,21,\nBen,1,2,3,4,11\n")
    assert (scores(real), real.games[0].whole) == ([[("Anna", 80)], [("Ben", 11)]], False)
    assert real.notes == ("In scores.csv, row 3, the sources add up to 10 and not to 11.",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no header row"),
        ("game,player,score\n", "has no scores under its header"),
        ("game,player,scroe\n1,Anna,95\n", "row 1: unknown column 'scroe': did you mean 'score'"),
        ("game,player,score,miller\n1,Anna,95,3\n", "need its set in --sets"),
        ("game,player,score,total\n1,Anna,95,95\n", "two columns give the score"),
        ("game,player,score\n1,Anna,9S\n1,Ben,80\n", "row 2, score: expected a whole number, not '9S'"),
        ("game,player,score\n1,Anna,\n1,Ben,80\n", "row 2: Anna has no score"),
        ("game,player,score\n1,Anna,Maria,95\n", "row 2: '95' stands under no heading"),
        ("game,Anna,Ben\n1,1000000,2\n", "more than the limit"),
        ("game,Anna,Ben,Carl\n1,1,2,3\n", "game 1 had 3 players, and this run has 2"),
    ],
)
def test_a_mistake_is_named_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_records_are_scored_by_the_rules_and_those_of_other_tables_are_left_out(read):
    whole = recorded(1)
    games = [
        {**whole, "final": None},
        recorded(2, moves=3),
        recorded(3, players=3),
        recorded(4, sets=["base", "river"]),
    ]
    real = read("\n".join(map(json.dumps, games)), "games.jsonl")
    assert [(player.score, player.points) for player in real.games[0].players] == list(
        zip(whole["final"], whole["final_by_feature"], strict=True)
    )
    assert (len(real.games), len(real.notes)) == (1, 3)
    with pytest.raises(InputError, match="the record has final"):
        read(json.dumps(whole | {"final": [1, 2]}), "games.jsonl")


def test_about_one_figure_in_twenty_of_the_simulated_kind_is_called_rare():
    coin = np.random.default_rng(1)
    among = np.sort(coin.gamma(2, 10, 4000))
    for games, pool in ((1, among), (6, rarity.means_of(among, 6, 4000))):
        verdicts = [
            rarity.place("", "", "", coin.gamma(2, 10, games).mean(), pool, 4000).row.verdict for _ in range(3000)
        ]
        assert 0.035 < verdicts.count("rare") / 3000 < 0.065
    assert rarity.place("", "", "", 999, among[:20], 20).row.verdict == "undecided"
    assert rarity.place("", "", "", 0, np.r_[np.zeros(50), np.ones(950)], 1000).row.verdict == "ordinary"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return carcasim.run("games", out=tmp_path_factory.mktemp("plain"), **RUN)


def planted(plain, path):
    """Two games at the simulated median, but for one score."""
    usual = int(plain.games.collect()["score"].median())
    path.write_text(f"game,<b>Anna</b>,Ben\n1,{usual},{usual - 9}\n2,{usual},{4 * usual}\n")
    return path


def verdicts(result):
    rows = result.estimates.query("subject.str.startswith('real:')")
    return {(row.subject, row.measure, row.at): row.verdict for row in rows.itertuples()}


def test_a_planted_odd_score_is_called_rare_and_the_run_is_the_same_run(plain, tmp_path):
    folder = shutil.copytree(plain.folder, tmp_path / "run")
    result = carcasim.run("games", out=folder, real=planted(plain, tmp_path / "scores.csv"), **RUN)
    found = verdicts(result)
    assert [key for key in found if found[key] != "ordinary"] == [
        ("real:2", "real_score", "Ben"),
        ("real:2", "real_margin", "all"),
    ]
    assert len(found) == 6
    assert sorted(p.name for p in (folder / "games").iterdir()) == sorted(
        p.name for p in (plain.folder / "games").iterdir()
    )
    page = (folder / "report.html").read_text("utf-8")
    assert "2 of 6 numbers are rare (luck alone brings up to about 1), and the average score is unusually high." in page
    assert "&lt;b&gt;Anna" in page
    assert "<b>Anna" not in page


def test_a_stored_run_takes_real_games_and_keeps_them_without_their_file(plain, tmp_path, capsys):
    folder = shutil.copytree(plain.folder, tmp_path / "run")
    commands.report(folder, [str(planted(plain, tmp_path / "scores.csv"))])
    assert re.search(r"The rarest is (Ben's score|the winning margin) of \d+ in game 2", capsys.readouterr().out)
    (tmp_path / "scores.csv").unlink()
    assert verdicts(carcasim.load(folder))["real:2", "real_score", "Ben"] == "rare"
