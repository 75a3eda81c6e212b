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
        return read_real([name], tmp_path, load_rules(["base"]), [2])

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
    assert real.notes[1:] == ("In scores.csv, row 3, the sources add up to 10 and not to 11.",)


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
        ("game,Anna,Ben,Carl\n1,1,2,4\n", "game 1 had 3 players, and this run has 2"),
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_stored_run_takes_real_games_and_keeps_them_without_their_file(plain, tmp_path, capsys):
    folder = shutil.copytree(plain.folder, tmp_path / "run")
    commands.report(folder, [str(planted(plain, tmp_path / "scores.csv"))])
    assert re.search(r"The rarest is (Ben's score|the winning margin) of \d+ in game 2", capsys.readouterr().out)
    (tmp_path / "scores.csv").unlink()
    assert verdicts(carcasim.load(folder))["real:2", "real_score", "Ben"] == "rare"


@pytest.mark.slow
def test_the_terminal_says_what_was_read_and_a_run_without_the_flag_keeps_it(plain, tmp_path, capsys):
    folder, sheet = shutil.copytree(plain.folder, tmp_path / "run"), tmp_path / "scores.csv"
    sheet.write_text("game,Anna,Ben,minutes\n1,95,80,40\n2,70,101,55\n,165,181,95\n")
    given = {"strategies": "greedy", "games": 200}
    commands.run(["games"], given | {"real": [str(sheet)]}, 1, None, folder)
    sheet.unlink()
    commands.run(["games"], given, 1, None, folder)
    commands.report(folder)
    said = capsys.readouterr().out
    for words in ("Read 2 real games, with 2 players. Players: Anna and Ben.", "the column 'minutes'", "row 4 (a sum"):
        assert said.count(words) == 3
    assert ("real:2", "real_score", "Ben") in verdicts(carcasim.load(folder))


@pytest.mark.slow
def test_each_game_is_held_against_the_plain_games_of_its_own_table(tmp_path):
    (tmp_path / "scores.csv").write_text("game,Anna,Ben,Carl,Dan\n1,20,25,,\n2,20,31,17,\n3,20,12,28,16\n")
    options = {"strategies": "random", "players": [2, 4], "games": 1500, "calibrate": False, "jobs": 1}
    result = carcasim.run("tiles", real=tmp_path / "scores.csv", out=tmp_path / "run", **options)
    games, plain = result.games.collect(), result.plain_games.collect()
    assert plain.equals(games.filter(variant="")) and plain.height < games.height
    rows = result.estimates.query("measure == 'real_score' and `at` == 'Anna'")
    assert list(zip(rows.subject, rows.players, strict=True)) == [("real:1", 2), ("real:3", 4)]
    for row in rows.itertuples():
        own = plain.filter(players=row.players)["score"].sort()
        assert row.band_high == own[-int(rarity.TAIL * (len(own) + 1))]
    assert "game 2 had 3 players, and this run has 2 or 4" in (result.folder / "report.md").read_text("utf-8")


@pytest.mark.slow
def test_teams_are_compared_by_task_points_length_and_purchases(tmp_path):
    sheet, record = tmp_path / "teams.csv", recorded(5, players=4, team=True)
    sheet.write_text("game,team,score,task points,purchases,turns\n1,Red,30,2,90,3\n1,Blue,25,1,0,\n")
    (tmp_path / "game.jsonl").write_text(json.dumps(record | {"id": "kept"}))
    options = {"strategies": "random", "team": True, "games": 100, "jobs": 1}
    result = carcasim.run("games", real=[sheet, tmp_path / "game.jsonl"], out=tmp_path / "run", **options)
    found = {key[1:]: verdict for key, verdict in verdicts(result).items() if "teams.csv" in key[0]}
    assert {measure for measure, _ in found} == {"real_team_score", "real_task_points", "real_purchases", "real_length"}
    assert (found["real_purchases", "Red"], found["real_length", "all"]) == ("rare", "rare")
    kept = result.estimates.query("subject.str.startswith('real:kept')").groupby("measure")["value"].agg(list)
    bought = [entry["player"] % 2 for entry in record["turns"] if "action" in entry]
    assert (kept["real_task_points"], kept["real_purchases"]) == (
        record["task_points"],
        [bought.count(0), bought.count(1)],
    )
