"""Games played by clicking, tapping and typing, in Chromium."""

import json
import random
import re
import threading
from http.client import HTTPException
from itertools import pairwise

import pytest
from tables_in_browser import PHONE

from carcasim.play import command
from sim.sets import load_rules
from sim.words import task_names

MARKUP = '<img src=x onerror="alert(1)"></script>Мельник'

pytestmark = pytest.mark.slow


def test_a_whole_game_of_millers_and_beekeepers_with_a_finger(serve, sit):
    server = serve("--sets", "base,millers-beekeepers")
    person = sit(server, finger=True)
    while not person.over:
        person.move(liking=re.compile("Beekeeper|Miller"))
    record, page = server.record(), person.page
    assert record["final"] == person.scores()
    assert "beekeeper" in {entry.get("spot") for entry in record["turns"] if entry["player"] == 0}
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.locator("#feed button", has_text="knight's").first.tap()
    assert page.locator("#pins .pin").count() > 0
    assert "The majority scores 2 per tile" in page.inner_text("#news")
    news, rule = (page.locator(part).bounding_box() for part in ("#news", "#news .quiet"))
    assert rule["y"] + rule["height"] <= min(news["y"] + news["height"], PHONE["height"]) + 1
    with page.expect_popup() as replay:
        page.get_by_text("Watch the replay").tap()
    assert replay.value.inner_text("h1") == "Game 1"


def test_a_whole_game_of_traders_and_builders_with_the_phantom(serve, sit):
    server = serve("--sets", "base,traders-and-builders,phantom", "--rule", "figure.builder.count=3", "--seed", 2)
    person, prompts = sit(server), set()
    while not person.over:
        prompts.add(prompt := person.page.inner_text("#prompt").partition(".")[0])
        wanted = "phantom" if "second" in prompt else "Builder|Pig"
        person.move(liking=re.compile(wanted), shunning=re.compile("Farmer|phantom"), beside_own=True)
    record = server.record()
    own = [entry for entry in record["turns"] if entry["player"] == 0]
    assert record["final"] == person.scores()
    assert "builder" in {entry.get("figure") for entry in own}
    assert any("second" in entry for entry in own)
    assert (0, 0) in pairwise(entry["player"] for entry in record["turns"])
    assert {"An extra turn", "You may add a second figure"} <= prompts
    for seat, held in zip(person.page.locator("#seats > li").all_inner_texts(), record["tokens"], strict=True):
        assert all(f"{count} {token}" in seat for token, count in held.items())
    assert any(record["tokens"])


def test_a_whole_game_in_teams_with_purchases_and_nothing_hidden_sent(serve, sit):
    rules = "--rule", "team.allow_debt=true", "--rule", "team.points_to_win=6"  # a game can end in three rounds at 4
    server = serve("--team", *rules, "--strategies", "human,expert,expert,expert")
    person, sent = sit(server), []
    person.page.on("response", lambda response: sent.append(response.text()))
    person.sit_down(server.address)
    while not person.over:
        person.move(buy=True)
    record = server.record()
    bought = {entry["action"] for entry in record["turns"] if entry["player"] == 0 and "action" in entry}
    assert (len(bought) >= 3, record["final"]) == (True, person.scores())
    for team, points in zip("AB", record["task_points"], strict=True):
        assert f"Team {team} {points}/6" in person.page.inner_text("#seats")
    assert "buyers may go below zero" in person.page.text_content(".rest")
    held = [
        {*hand, *(entry["new"] for entry in record["turns"] if "new" in entry and entry["player"] % 2 == team)}
        for team, hand in enumerate(record["team"]["hands"])
    ]
    done = next(entry["done"] for entry in reversed(record["turns"]) if "done" in entry)
    secret = held[1] - held[0] - set(done[1]) - {"monastery"}  # which is a tile's marking too
    assert secret
    everything, names = "".join(sent), task_names(load_rules(["base"], team=True))
    assert all(names[task] in everything for task in held[0])
    assert not [task for task in secret if task in everything or names[task] in everything]


def test_the_keyboard_alone_plays_takes_back_and_asks_for_a_hint(serve, sit):
    server = serve()
    person = sit(server)

    def keys(*names):
        at = person.at
        for name in names:
            person.page.keyboard.press(name)
        person.settle(at)
        return server.record()["turns"]

    first = keys("ArrowRight", "r", "2")
    assert (len(first), first[0]["spot"] is not None) == (2, True)
    assert keys("ArrowDown", "ArrowDown", "Enter")[2]["spot"] is None
    assert keys("u") == first
    person.page.keyboard.press("h")
    hinted = person.page.locator("#hints button").first.inner_text().replace("−", "-")
    played = keys("Enter")[2]
    assert f"at ({played['x']}, {played['y']})" in hinted


def test_the_file_that_the_browser_is_given_leads_to_the_table(serve, browser, monkeypatch):
    server, page = serve("--strategies", "random"), browser.new_page()
    monkeypatch.setattr(command.webbrowser, "open", lambda _: None)
    with command._opened(server.address, server.folder):
        page.goto((server.folder / command.DOOR).as_uri())
        page.locator('main[data-waiting="person"]').wait_for()
    page.close()


def test_the_page_carries_on_after_a_reload_and_after_kill_9(serve, sit):
    server = serve()
    person = sit(server)
    for _ in range(2):
        person.move()
        before = server.record(), person.page.inner_text("#feed"), person.scores()
        person.sit_down(server.address)
        server.kill()
        person.page.locator("#hint").click()
        assert "The game is saved" in person.page.locator("#trouble:visible").inner_text()
        server = serve(port=server.port)
        with person.page.expect_response(lambda response: response.status == 403):  # its key is the old one
            person.page.locator("#hint").click()
        person.sit_down(server.address)
        assert (server.record(), person.page.inner_text("#feed"), person.scores()) == before
    assert len(server.record()["turns"]) == 4


def test_a_kill_in_the_middle_of_play_loses_no_move_that_was_answered(serve):
    answered, coin = 1, random.Random(1)
    for _ in range(4):
        server = serve("--sets", "base,inns-and-cathedrals,millers-beekeepers")
        state = server.ask("state")
        assert answered <= len(state["tiles"]) <= answered + 1
        assert len(state["tiles"]) == 1 + sum("x" in entry for entry in server.record()["turns"])
        killer, first = threading.Timer(coin.uniform(0, 0.05), server.process.kill), len(state["tiles"])
        with pytest.raises((OSError, HTTPException)):
            while True:
                answered = len(state["tiles"])
                if answered == first + 2:
                    killer.start()
                move = {"move": state["offers"][0]["move"]} if state["offers"] else {}
                state = server.ask("move" if move else "answer", at=state["at"], **move)
        server.kill()
    assert answered > 8


def test_a_second_tab_that_lags_behind_is_told_so(serve, sit):
    server = serve()
    first, second = sit(server), sit(server)
    first.move()
    second.move()
    assert "has moved on" in second.page.inner_text("#trouble")
    assert (len(server.record()["turns"]), second.page.locator("#tiles use").count()) == (2, 3)


def test_users_names_stay_text(serve, sit, tmp_path):
    name = f"name = {json.dumps(MARKUP)}"
    parts = ("terrain.city", "role.monk", "figure.meeple", "marking.shield", "task.city-18", "action.swap-tile")
    (tmp_path / "mine.toml").write_text("".join(f"[{part}]\n{name}\n" for part in parts), "utf-8")
    flags = "--sets", f"base,{tmp_path / 'mine.toml'}", "--team", "--rule", "team.allow_debt=true"
    person = sit(serve(*flags, "--strategies", "human,human", "--players", 2, "--names", f"{MARKUP},Ben"), finger=True)
    for _ in range(8):
        person.move()
    page = person.page
    if page.is_disabled("#buy"):
        person.move()
    page.tap("#buy")
    assert all(MARKUP in page.text_content(part) for part in ("#seats", "#feed", "#cards", "#key"))
    assert page.locator("img[onerror]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
