"""`carcasim play`, through the requests that its page makes."""

import json
import os
import random
import re
import socket
from functools import partial
from pathlib import Path
from queue import Queue
from select import select
from types import SimpleNamespace

import pytest

from analysis import files
from carcasim import commands
from carcasim.play import command, saving
from carcasim.play.company import gather
from carcasim.play.resuming import find_table
from carcasim.play.server import STRANGER, application
from carcasim.play.sitting import Sitting
from sim import records
from sim.errors import InputError
from sim.game.move import given_parts
from sim.words import task_names

HOME = "http://127.0.0.1:8720"
KEY = "the-key"
EXAMPLES = Path(__file__).parents[2] / "examples"
RICH = {"team": True, "rules": {"team.allow_debt": "true"}}


class Page:
    """Keeps all that the server has sent."""

    def __init__(self, folder, names=None, seed=1, **given):
        folder.mkdir(exist_ok=True)
        self.sitting = Sitting(gather("games", {"seed": seed, **given}, names), folder)
        self.client = application(self.sitting, 8720, KEY).test_client()
        self.sent = [self.client.get(f"/?key={KEY}", base_url=HOME).text]
        self.headers = {"Origin": HOME}
        self.state = self.client.get(f"/state?key={KEY}", base_url=HOME, headers=self.headers).json
        self.sent.append(json.dumps(self.state))

    def ask(self, deed, **more):
        asked = {"at": self.state["at"]} | more
        answer = self.client.post(
            f"/{deed}?key={KEY}&known={self.state['known']}", base_url=HOME, headers=self.headers, json=asked
        )
        self.state = answer.json
        self.sent.append(answer.text)
        return self.state.get("error")

    def step(self, coin):
        """Each action is as likely as buying none."""
        if self.state["waiting"] != "person":
            assert not self.ask({"computer": "answer", "handover": "handover"}[self.state["waiting"]])
            return
        moves = [offer["move"] for offer in self.state["offers"]]
        action = coin.choice(list(dict.fromkeys(move.get("action") for move in moves)))
        assert not self.ask("move", move=coin.choice([move for move in moves if move.get("action") == action]))

    def play(self, steps):
        coin = random.Random(1)
        for _ in range(steps):
            self.step(coin)
        return self

    def seen(self):
        return [self.state[part] for part in ("waiting", "decider", "left")], self.sitting.game.record()


def differences(folder, game=1):
    return [verdict.difference for verdict in records.verify(saving.record_path(folder, game))]


@pytest.mark.parametrize(
    ("given", "names", "seated"),
    [
        ({}, None, "You, expert"),
        ({"players": "3"}, "Anna", "Anna, expert 2, expert 3"),
        ({"strategies": "greedy,casual"}, None, "You, greedy, casual"),
        ({"strategies": "greedy, Human"}, None, "greedy, You"),
        ({"strategies": "human"}, None, "Player 1, Player 2"),
        ({}, "Anna, Ben", "Anna, Ben"),
        ({"strategies": "greedy"}, "Anna,Ben", "Anna, Ben, greedy"),
        ({"team": True}, None, "You, expert 2, expert 3, expert 4"),
        ({"team": True, "strategies": "human,greedy"}, "Anna", "Anna, greedy 2, Player 3, greedy 4"),
    ],
)
def test_who_sits_where(given, names, seated):
    assert ", ".join(gather("games", given, names).names) == seated


@pytest.mark.parametrize(
    ("given", "names", "message"),
    [
        ({"strategies": "greedy,casual", "players": "2"}, None, "3 players, people included, do not fit on 2 seats"),
        ({"strategies": "human,greedy"}, "Anna,Ben", "--names gives 2 names"),
        ({"strategies": "gredy"}, None, "did you mean 'greedy'"),
        ({"team": True, "strategies": "human,human,human,human,greedy"}, None, "even number of players"),
        ({}, "x" * 61, "longer than 60"),
    ],
)
def test_a_table_that_cannot_be_laid_gets_a_plain_message(given, names, message):
    with pytest.raises(InputError, match=message):
        gather("games", given, names)


def test_every_legal_move_is_offered_and_the_game_goes_on_from_its_folder_after_any_move(tmp_path):
    page, coin = Page(tmp_path, strategies="random", **RICH), random.Random(2)
    for _ in range(14):
        if page.state["waiting"] == "person":
            assert len(page.state["offers"]) == len(page.sitting.game.legal_moves())
        page.step(coin)
        assert differences(tmp_path) == [""]
        again = Page(tmp_path, strategies="random", **RICH)
        assert again.seen() == page.seen()
        assert again.sitting.table.secrets.deck[0] == page.sitting.table.secrets.deck[0]


def test_taking_back_returns_to_the_persons_last_decision_with_the_same_tile(tmp_path):
    page = Page(tmp_path).play(4)
    before = page.seen()
    page.play(2)
    assert (page.ask("undo"), page.seen()) == (None, before)
    assert [page.ask("undo") for _ in range(3)] == [None, None, "There is no move to take back."]
    assert len(Page(tmp_path).state["tiles"]) == 1


def test_a_hint_is_among_the_offers_and_changes_nothing(tmp_path):
    page = Page(tmp_path).play(4)
    before = page.seen()
    page.ask("hint")
    offered, hints = [offer["move"] for offer in page.state["offers"]], page.state["hints"]
    assert (len(hints), hints[0]["value"], page.seen()) == (3, "+0.0", before)
    assert all(hint["move"] in offered for hint in hints)


@pytest.mark.parametrize(
    ("deed", "asked", "message"),
    [
        ("move", {"move": {"x": 9, "y": 9, "rot": 0}}, "That move is illegal: .*(touch|beside)"),
        ("move", {"move": {"x": "1", "y": 0}}, "x must be a whole number"),
        ("move", {"move": {"fly": True}}, "a move has only the parts"),
        ("move", {"move": None}, "a move has only the parts"),
        ("move", {"at": 0, "move": {}}, "has moved on"),
        ("undo", {"at": 0}, "has moved on"),
        ("answer", {}, "The next move belongs to You"),
    ],
)
def test_an_illegal_or_stale_move_gets_a_plain_message_and_changes_nothing(tmp_path, deed, asked, message):
    page = Page(tmp_path).play(2)
    before = page.seen(), (tmp_path / saving.FILE).read_bytes()
    assert re.search(message, page.ask(deed, **asked))
    assert (page.seen(), (tmp_path / saving.FILE).read_bytes()) == before


def test_only_its_own_page_can_play(tmp_path):
    page = Page(tmp_path)
    asked = {"at": page.state["at"], "move": page.state["offers"][0]["move"]}
    for other in ({"Host": "example.org:8720"}, {"Origin": "http://example.org"}, {"Origin": "null"}):
        assert page.client.post(f"/move?key={KEY}", base_url=HOME, headers=other, json=asked).status_code == 403
    for key in ("", "?key=", "?key=é", f"?key={KEY[:-1]}"):
        answers = [page.client.get(f"/{path}{key}", base_url=HOME) for path in ("", "state", "replay", "other")]
        answers += [page.client.post(f"/{deed}{key}", base_url=HOME, json=asked) for deed in ("move", "undo")]
        assert {(answer.status_code, answer.text) for answer in answers} == {(403, STRANGER)}
    assert page.client.get(f"/replay?key={KEY}", base_url=HOME).status_code == 409
    assert (page.sitting.saved.moves, page.ask("move", **asked)) == ((), None)


def test_what_is_sent_is_the_same_whatever_is_hidden(tmp_path):
    """The deck is turned round and the other team gets other tasks."""
    plain, changed = (Page(tmp_path / name, team=True, strategies="greedy") for name in "ab")
    table = changed.sitting.table
    deck = [table.secrets.deck[place] for place in range(table.now.left)]
    for place, kind in enumerate(reversed(deck)):
        table.secrets.deck[place] = kind
    own, theirs = table.dealt
    tasks = table.book.rules.tasks
    others = [
        next(i for i, t in enumerate(tasks) if t.points == tasks[old].points and i not in theirs) for old in theirs[:2]
    ]
    for each in (table, changed.sitting._story.table):
        each.give_hands([own, (*others, *theirs[2:])])
    changed.sitting._story.steps[0]["hands"] = changed.sitting._story._hands()
    assert (plain.ask("hint"), changed.ask("hint")) == (None, None)
    assert plain.sent[-1] == changed.sent[-1]
    assert plain.sent[0] == changed.sent[0]


def test_people_on_both_teams_see_only_the_tasks_of_whoever_has_the_screen(tmp_path):
    page = Page(tmp_path, strategies="human", **RICH)
    table, tasks = page.sitting.table, page.sitting.company.rules.tasks

    def named():
        sent, names = page.sent[-1], task_names(page.sitting.company.rules)
        return {task for task, name in names.items() if name in sent or re.search(rf'"id": ?"{task}"', sent)}

    for team in (0, 1, 0, 1):
        assert (page.state["waiting"], page.state["offers"], named()) == ("handover", [], set())
        assert "hand the screen to" in page.ask("hint")
        page.ask("handover")
        page.ask("move", move={"draw": True})
        old = tasks[table.hands()[team][-1]].id
        assert page.ask("move", move={"action": "change-task", "old": old}) is None
        assert named() == {task.id for index, task in enumerate(tasks) if table.secrets.hands[team].held[index]}
        page.ask("move", move=page.state["offers"][0]["move"])


def test_people_who_hold_tiles_see_only_their_own(tmp_path):
    page = Page(tmp_path, strategies="human", players="3", sets=["base", str(EXAMPLES / "hand-of-three.toml")])
    for seat in (0, 1, 2, 0):
        assert (page.state["waiting"], page.state["decider"], page.state["offers"]) == ("handover", seat, [])
        page.play(3)


def test_tasks_say_how_near_they_are_and_actions_why_they_cannot_be_bought(tmp_path):
    page = Page(tmp_path, team=True, strategies="greedy")
    assert {action["refusal"] for action in page.state["actions"]} == {"you cannot pay for it"}
    game, said = page.sitting.game, set()
    while page.state["waiting"] != "over":
        page.play(1)
        for task, _ in (each for each in page.state["teams"][0]["tasks"] if not each[1]):
            said.add(task["progress"])
            if found := re.fullmatch(
                r"your best (road|city) has (\d+) of \d+ points, and is unfinished", task["progress"]
            ):
                held = [f for f in game.view().features if f.terrain == found[1] and {0, 2} & {*f.majority}]
                assert game.over or int(found[2]) == max(f.points for f in held) * (1 + (found[1] == "city"))
    assert sum("your best" in words for words in said) > 1
    assert re.match(
        r"Team (A \(You and greedy 3|B \(greedy 2 and greedy 4)\) wins: (it was the first|the tiles ran)",
        page.state["result"],
    )


@pytest.mark.slow
def test_a_card_warns_of_a_lost_turn(tmp_path):
    (tmp_path / "mine.toml").write_text('[rule.toll]\nwhen = "figure-placed"\nof = "field"\nturn = "skip"')
    offers = Page(tmp_path, sets=["base", str(tmp_path / "mine.toml")]).state["offers"]
    assert {("Farmer" in each["label"], "toll: a turn is lost" in each["sets_off"]) for each in offers} == {
        (True, True),
        (False, False),
    }


@pytest.mark.slow
def test_a_card_without_a_figure_shows_its_points_although_an_offer_comes_first(tmp_path):
    (tmp_path / "mine.toml").write_text(
        '[rule]\nrest = { when = "laid", may = true, instead_of_figure = true, points = 1 }\n'
        'tax = { when = "turn-end", points = -2 }'
    )
    offers = Page(tmp_path, sets=["base", str(tmp_path / "mine.toml")]).state["offers"]
    assert {tuple(each["sets_off"]) for each in offers if each["label"] == "No figure"} == {("tax: −2", "then: rest")}


def test_a_new_table_says_what_it_leaves_behind_and_that_it_has_deals_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text('study = "games"\nseed = 7')
    company, folder = find_table(gather("mine.toml", {}, None), None)
    assert company.rules.notes == (
        "The seed in the file is for runs. This table has deals of its own; --seed 7 fixes them.",
    )
    folder.mkdir(parents=True)
    sitting = Sitting(company, folder)
    sitting.play(given_parts(sitting.game.legal_moves()[0]))
    assert find_table(gather("games", {}, None), None)[0].rules.notes == ()
    (note,) = find_table(gather("games", {"rules": {"terrain.road.points": 2}}, None), None)[0].rules.notes
    assert f"unfinished game in {folder} " in note


def test_replay_takes_a_tables_folder_and_a_games_number(tmp_path):
    page = Page(tmp_path, names="Anna").play(3)
    page.ask("new")
    commands.replay(tmp_path, "1", False, None)
    assert "Anna chose to lay" in next(tmp_path.glob("*.html")).read_text("utf-8")
    for game, said in ((None, "give a game's number"), ("3", "holds no game '3'. Its games are 1, 2")):
        with pytest.raises(InputError, match=said):
            commands.replay(tmp_path, game, False, None)
    answers = [page.client.get(f"/replay?key={KEY}&game={game}", base_url=HOME) for game in ("1", "2", "02", "x")]
    assert [answer.status_code for answer in answers] == [200, 409, 409, 409]


def test_a_new_game_keeps_the_old_record_and_deals_anew(tmp_path):
    page = Page(tmp_path).play(3)
    old, deck = saving.record_path(tmp_path, 1).read_bytes(), list(page.sitting.table.secrets.deck[:71])
    assert page.ask("new") is None
    assert (page.state["game"], len(page.state["tiles"]), differences(tmp_path, 2)) == (2, 1, [""])
    assert deck != list(page.sitting.table.secrets.deck[:71])
    (tmp_path / saving.FILE).unlink()
    assert (Page(tmp_path).state["game"], saving.record_path(tmp_path, 1).read_bytes()) == (3, old)


@pytest.mark.parametrize("deed", ["move", "undo", "new"])
@pytest.mark.parametrize("failing", [".json", ".jsonl"])
def test_a_move_that_cannot_be_saved_leaves_no_trace(tmp_path, monkeypatch, deed, failing):
    page, rename = Page(tmp_path, strategies="human", team=True).play(3), files._rename
    before = page.seen(), {path: path.read_bytes() for path in tmp_path.iterdir()}

    def full(source, target):
        if target.suffix == failing:
            raise OSError(28, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(files, "_rename", full)
    assert "No space left" in page.ask(deed, move=page.state["offers"][0]["move"])
    assert (page.seen(), {path: path.read_bytes() for path in tmp_path.iterdir()}) == before


def test_other_accounts_get_neither_the_key_nor_the_files_and_a_large_request_is_not_read(
    tmp_path, monkeypatch, capsys
):
    folder, opened, create = tmp_path / "table", Queue(), command.create_server

    def visit(server):
        address = re.search(r"http://\S+:(\d+)/\?key=(\S+)", capsys.readouterr().out)
        assert opened.get(timeout=60) == (folder / command.DOOR).as_uri()
        assert address[0] in (folder / command.DOOR).read_text()
        if os.name == "posix":
            shared = [path.name for path in (folder, *folder.glob("[!.]*")) if path.stat().st_mode & 0o077]
            assert (shared, len(list(folder.glob("[!.]*")))) == ([], 3)
        with socket.create_connection(("127.0.0.1", int(address[1])), timeout=60) as visitor:
            visitor.sendall(b"POST /move HTTP/1.1\r\nContent-Length: 20000\r\n\r\n")
            while not select([visitor], [], [], 0)[0]:
                server.asyncore.loop(timeout=0.05, map=server._map, count=1)
            assert visitor.recv(12) == b"HTTP/1.1 413"
        server.task_dispatcher.shutdown()
        server.asyncore.close_all(server._map)

    def visited(*arguments, **options):
        return SimpleNamespace(run=partial(visit, create(*arguments, **options)))

    monkeypatch.setattr(command.webbrowser, "open", opened.put)
    monkeypatch.setattr(command, "create_server", visited)
    with pytest.raises(KeyboardInterrupt):
        command.play("games", {"strategies": "random"}, None, folder, 0, True)
    assert not (folder / command.DOOR).exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:40], "is damaged"),
        (lambda text: text.replace('"version":1', '"version":2'), "upgrade"),
        (lambda text: text.replace('"identity":"', '"identity":"x'), "other rules, players or seed"),
        (lambda text: text.replace('"x":', '"x":9,"y":9,"rot":0},{"x":').replace(":-", ":"), "cannot be made"),
    ],
)
def test_a_folder_that_cannot_be_carried_on_is_left_as_it_is(tmp_path, change, message):
    Page(tmp_path).play(1)
    path = tmp_path / saving.FILE
    path.write_text(changed := change(path.read_text()))
    with pytest.raises(InputError, match=message):
        Page(tmp_path)
    assert path.read_text() == changed


def test_a_port_in_use_gets_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match=r"port \d+ is in use"):
        command.play("games", {}, None, tmp_path / "table", taken.getsockname()[1], False)
    assert not (tmp_path / "table").exists()


@pytest.mark.parametrize("name", ["python_strategy.py", pytest.param("compiled_strategy.py", marks=pytest.mark.slow)])
def test_a_plug_in_is_an_opponent(tmp_path, name):
    assert len(Page(tmp_path, strategies=str(EXAMPLES / name)).play(6).state["tiles"]) == 7


def test_a_plug_in_that_fails_is_named_and_the_game_is_kept(tmp_path):
    (tmp_path / "bad.py").write_text("def choose(view):\n    return 1 / 0\n")
    page = Page(tmp_path, strategies=str(tmp_path / "bad.py")).play(1)
    assert "bad.py:choose failed: ZeroDivisionError" in page.ask("answer")
    assert (page.ask("undo"), page.state["waiting"]) == (None, "person")
