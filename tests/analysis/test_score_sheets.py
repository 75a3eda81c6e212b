"""Score sheets as people keep them: each is read rightly, or asked about."""

import zipfile
from functools import cache

import openpyxl
import pytest

from analysis.real.reading import read_real
from sim.errors import InputError
from sim.sets import load_rules

GAMES = [{"Ilse": 91, "Omar": 64}, {"Ilse": 58, "Omar": 107}, {"Ilse": 76, "Omar": 83}]
WIDE = "game,Ilse,Omar/1,91,64/2,58,107/3,76,83"
LONG = "game,player,score/1,Ilse,91/,Omar,64/2,Ilse,58/,Omar,107/3,Ilse,76/,Omar,83"
BOX = (2, 3, 4, 5)


@cache
def rules(team):
    return load_rules(["base"], team=team)


@pytest.fixture
def read(tmp_path):
    def read(text, tables=BOX, team=False):
        (tmp_path / "club.csv").write_text(text.replace("/", "\n"), "utf-8")
        return read_real(["club.csv"], tmp_path, rules(team), tables)

    return read


def scores(real):
    return [{player.name: player.score for player in game.players} for game in real.games]


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        LONG,
        "Ilse,Omar/91,64/58,107/76,83",
        "Our club, spring/Ilse;Omar/91;64/58;107/76;83",
        ",Ilse,Omar/0,91,64/1,58,107/2,76,83",
        "Partida,Ilse,Omar/7,91,64/8,58,107/9,76,83",
        "game,Ilse,Omar/# 1,91,64/#2,58,107/3,76,83",
        "date,Ilse,Omar/2 June,91,64/,58,107/9 June,76,83",
        "game,Ilse's score,Omar's score/1,91,64/2,58,107/3,76,83",
        "Player 1,Score 1,Player 2,Score 2/Ilse,91,Omar,64/Omar,107,Ilse,58/Ilse,76,Omar,83",
        "name,points,name,points/Ilse,91,Omar,64/Omar,107,Ilse,58/Ilse,76,Omar,83",
        "winner,loser,winner score,loser score/Ilse,Omar,91,64/Omar,Ilse,107,58/Omar,Ilse,83,76",
        "player,score,opponent,opponent score/Ilse,91,Omar,64/Ilse,58,Omar,107/Ilse,76,Omar,83",
        "player,game 1,game 2,game 3/Ilse,91,58,76/Omar,64,107,83",
        "game 1,game 2,game 3,player/91,58,76,Ilse/64,107,83,Omar",
        LONG.replace("/,Omar,64", "/\uff11,Omar,64"),
        ",1,2,3/Ilse,91,58,76/Omar,64,107,83",
        ",Ilse,,Omar,/game,score,farms,score,farms/1,91,9,64,12/2,58,0,107,21/3,76,6,83,9",
        "game,,Ilse,Omar/1,roads,9,4/,cities,50,20/,total,91,64/2,roads,8,7/,total,58,107/3,cities,1,2/,total,76,83",
    ],
)
def test_each_layout_gives_the_same_games(read, text):
    real = read(text)
    assert (scores(real), real.notes) == (GAMES, ())


@pytest.mark.parametrize(
    ("text", "named"),
    [
        *((f"{WIDE}/{label},225,254", "row 5") for label in ("", "Razem", "Grand total", "4", "6", "2031 so far")),
        (f"{WIDE}/,225,254/,75,84.7/Rekord,91,107/Siege,1,2", "row 5, row 6, row 7, row 8"),
        (f"{WIDE}/,=SUM(B2:B4),=SUM(C2:C4)", "row 5"),
        (f"{WIDE}/# void,3,4/See you in May", "row 5"),
        ("game,Ilse,Omar/Razem,225,254/1,91,64/2,58,107/3,76,83", "row 2"),
        ("game,Ilse,Omar/1,91,64/2,58,107/May,149,171/3,76,83/All,225,254", "row 4, row 6"),
        ("Ilse,Omar/91,64/58,107/76,83/225,254", "row 5"),
        (f"{LONG}/,,479", "row 8"),
        (f"{LONG}/,Razem,479", "row 8"),
        (f"{LONG}/Razem,,479", "row 8"),
        (f"{LONG}/Razem,Ilse,225/,Omar,254", "row 8, row 9"),
        (f"{LONG}/,Ilse,225/,Omar,254", "row 8, row 9"),
        (f"{LONG}/Average,Ilse,75/,Omar,84.67", "row 8, row 9"),
        (LONG.replace("64", "64/,oba,155").replace("107", "107/,oba,165") + "/,oba,159", "row 4, row 7, row 10"),
        ("player,1,2,3,Razem/Ilse,91,58,76,225/Omar,64,107,83,254/Total,155,165,159,479", "column 5"),
        ("player,game 1,game 2,game 3,game 4/Ilse,91,58,76/Omar,64,107,83", "column 5"),
        ("game,Ilse,Omar,Total/1,91,64,155/2,58,107,165/3,76,83,159", "'Total'"),
        ("game,Ilse,Omar,Razem,Vorsprung/1,91,64,155,27/2,58,107,165,49/3,76,83,159,7", "'Vorsprung'"),
        (
            "game,Ilse,Omar,Time (min),Pub/1,91,64,50,Swan/2,58,107,65,/3,76,83,45,Bell",
            "'Time (min)', the column 'Pub'",
        ),
        ("game,Ilse,Omar,# crisps/1,91,64,50/2,58,107,65/3,76,83,45", "'# crisps'"),
        ("date,name,score/2 May,Ilse,91/,Omar,64/,Ilse,58/,Omar,107/9 May,Ilse,76/,Omar,83", "come again"),
    ],
)
def test_what_is_no_game_or_no_player_is_left_out_and_named(read, text, named):
    real = read(text)
    assert scores(real) == GAMES
    assert named in " ".join(real.notes)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Ilse,Omar/91,64/58,106/76,82/75,84", "row 5: is this a game. It has the average"),
        (",Ilse,Omar/Game 1,91,64/Game 2,59,106/Year 2031,75,85", "row 4: is this a game"),
        (f"{WIDE}/,149,170", "row 5: is this a game"),
        (f"{WIDE}/Handicap,60,70", "row 5: is this a game"),
        (f"{LONG}/3,Ilse,70", "is Ilse twice in the game '3'"),
        (f"{LONG}/,,70", "row 8: whose score"),
        ("game,player,score/1,Ilse,91/1,Omar,64/1,oba,155", "is 'oba' a player"),
        ("game,Ilse,Omar,crisps/1,91,64,50/2,58,107,65", "is 'crisps' a player"),
        ("game,Ilse,Omar,Stars/1,91,64,4/2,58,107,5", "is 'Stars' a player"),
        ("game,Razem,Ilse,Omar/1,155,91,64/2,165,58,107", "is 'Razem' a player"),
        ("game,Ilse,Ilse/1,91,64", "two columns give the score"),
        (f"{WIDE}/game,Omar,Zoe/4,60,70", "row 5: a second header"),
        ("player,score/Ilse,91/Omar,64", "how many played"),
        ("game,Ilse & Omar,Zoe & Kit/1,91,64", "give --team"),
    ],
)
def test_a_sheet_with_two_readings_is_asked_about(read, text, question):
    with pytest.raises(InputError, match=question):
        read(text)


def test_odd_players_and_chance_agreements_stay(read):
    real = read("game,Max,Ann Field,Zoe score/1,90,60,4/2,70,80,6/3,80,70,5/4,66,71,")
    assert [game.seats for game in real.games] == [3, 3, 3, 2]
    assert scores(real)[2] == {"Max": 80, "Ann Field": 70, "Zoe": 5}
    assert scores(read(f"{LONG}/3,Max,83"))[2] == {"Ilse": 76, "Omar": 83, "Max": 83}


@pytest.mark.parametrize(
    "text",
    [
        "game,Red,Blue,Red task points,Blue task points,Red purchases,Blue purchases,turns/1,61,48,4,2,3,0,55",
        "game,team,score,task points,purchases,length/1,Red,61,4,3,55/,Blue,48,2,0,",
        "team 1,score 1,task points 1,buys 1,team 2,score 2,task points 2,buys 2,turns/Red,61,4,3,Blue,48,2,0,55",
        "game,team,name,score,task points,buys,turns/1,Red,A,30,4,1,55/,,B,31,,2,/,Blue,C,8,2,0,55/,Blue,D,40,2,0,",
    ],
)
def test_teams_have_task_points_purchases_and_a_length(read, text):
    (game,) = read(text, (4,), team=True).games
    teams = [(team.name, team.score, team.task_points, team.purchases) for team in game.teams]
    assert (teams, game.turns, game.seats) == ([("Red", 61, 4, 3), ("Blue", 48, 2, 0)], 55, 4)


def test_small_scores_of_teams_may_be_task_points(read):
    with pytest.raises(InputError, match="game points or task points"):
        read("game,Team A,Team B/1,4,2/2,3,5", (4,), team=True)
    (game,) = read("game,Team A task points,Team B task points/1,4,2", (4,), team=True).games
    assert [(team.score, team.task_points) for team in game.teams] == [(None, 4), (None, 2)]


def test_a_formula_that_shows_blank_is_an_empty_cell(tmp_path):
    book = openpyxl.Workbook()
    for row in (["game", "Ilse", "Omar"], [1, 91, 64], [None, '=IF(A3="","",1)']):
        book.active.append(row)
    book.create_sheet("About").append(["kept by", "Ilse"])
    book.save(tmp_path / "typed.xlsx")
    with zipfile.ZipFile(tmp_path / "typed.xlsx") as typed, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as saved:
        for name in typed.namelist():
            saved.writestr(name, typed.read(name).replace(b'<c r="B3"', b'<c r="B3" t="str"'))
    real = read_real(["saved.xlsx"], tmp_path, rules(False), BOX)
    assert (scores(real), real.notes) == (GAMES[:1], ())
    with pytest.raises(InputError, match="row 3"):
        read_real(["typed.xlsx"], tmp_path, rules(False), BOX)
