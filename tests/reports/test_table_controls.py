"""Secrets, slips of the finger and what the table teaches, with real clicks and keys in Chromium."""

import json
import random
import re

import pytest
from tables_in_browser import PHONE

from sim.sets import load_rules
from sim.words import task_names

TEAMS = "--team", "--strategies", "human,human", "--players", 2, "--names", "Anna,Ben", "--rule", "team.allow_debt=true"
IDLE = "main.ariaBusy !== 'true' && main.dataset.waiting !== 'computer'"
CUT_OFF = """() => [...document.querySelectorAll('#news, #now, .asking, .card')]
  .filter(box => box.scrollHeight > box.clientHeight + 1).map(box => box.textContent)"""

pytestmark = pytest.mark.slow


def few_tiles(kept=("E", "V", "U", "D")):
    removed = (tile.id for tile in load_rules(["base"]).tiles if tile.id not in kept)
    return [flag for name in removed for flag in ("--rule", f"tile.{name}.copies=0")]


def waiting(page):
    page.wait_for_function(IDLE)
    return page.get_attribute("main", "data-waiting")


def twice(page, control, how):
    """As a person does: the second press comes after the page has answered the first."""
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for count in (1, 2):
        if how == "click":
            page.mouse.move(x, y)
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
        else:
            page.touchscreen.tap(x, y) if how == "tap" else page.keyboard.press("Enter")
        page.wait_for_function("main.ariaBusy !== 'true'")
        page.evaluate("clock += 300")


@pytest.fixture
def stopped(sit):
    """The page's clock stands still, so a press is a double one however slow the machine is, until `pause()`."""

    def sit_down(server, **options):
        person = sit(server, **options)
        person.page.evaluate("() => { window.clock = 0; performance.now = () => clock; }")
        person.pause = lambda: person.page.evaluate("clock += 2000; markDeafControls()")
        return person

    return sit_down


@pytest.mark.parametrize("how", ["click", "tap", "enter"])
def test_a_double_press_neither_shows_a_hand_nor_buys_nor_begins_a_game(serve, stopped, how):
    server = serve(*TEAMS, *few_tiles(("E", "D")))
    person = stopped(server, finger=how == "tap")
    page, card = person.page, person.page.locator("#cards .card").first
    assert card.inner_text() == "I am Anna: show my hand"
    twice(page, card, how)
    assert card.inner_text().startswith("Draw a tile")
    page.keyboard.press("b")
    person.pause()
    twice(page, card, how)
    assert (card.inner_text().startswith("Buy draw-three"), server.record()["turns"]) == (True, [])
    page.keyboard.press("Escape")
    while waiting(page) != "over":
        person.pause()
        before = waiting(page), person.at
        page.keyboard.press("ArrowRight")
        twice(page, card, how)
        assert person.at == before[1] + 1
    assert (page.evaluate("state.game"), len(page.context.pages)) == (1, 1)
    assert re.search(r"Team . \((Anna|Ben)\) wins: |The game is drawn: ", page.inner_text("#who"))


def test_no_walk_over_the_controls_sends_or_shows_a_hand_before_its_handover(serve, stopped):
    server, coin = serve(*TEAMS, *few_tiles()), random.Random(4)
    person, names = stopped(server), task_names(load_rules(["base"], team=True))
    page, sent, holder, pressed = person.page, [], None, set()
    page.on("response", lambda response: sent.append(response))
    controls = page.locator("#cards button:enabled, .tools button:enabled, #anew, #marks .target, #sure[open] button")
    for _ in range(260):
        person.pause()
        was, decider, game = waiting(page), *page.evaluate("[state.decider, state.game]")
        if coin.random() < 0.25:
            page.keyboard.press(coin.choice(["Enter", "1", "2", "u", "h", "b", "Escape", "ArrowLeft"]))
        else:
            choices = page.locator("#sure button") if page.is_visible("#sure") else controls
            cards = page.locator("#cards button:enabled")
            choices = cards if cards.count() and page.is_hidden("#sure") and coin.random() < 0.6 else choices
            control = choices.nth(coin.randrange(choices.count()))
            pressed.add((was, control.text_content()))
            control.dispatch_event("click") if control.get_attribute("data-cell") else control.click()
        page.wait_for_timeout(10)
        waiting(page)
        if any("/handover" in response.url for response in sent):
            holder = decider
        if [holder, game] != page.evaluate("[state.decider, state.game]") or waiting(page) == "over":
            holder = None
        record = json.loads((server.folder / f"game-{page.evaluate('state.game')}.jsonl").read_text())
        done = next((entry["done"] for entry in record["turns"][::-1] if "done" in entry), [[], []])
        known = {task for team in done for task in team}
        if holder is not None:
            known |= {*record["team"]["hands"][holder]}
            known |= {entry["new"] for entry in record["turns"] if "new" in entry and entry["player"] == holder}
        seen = page.text_content("#teams") + page.text_content("#feed") + page.text_content("#turn")
        seen += "".join(json.dumps(each.json(), ensure_ascii=False) for each in sent if "known=" in each.url)
        assert {task for task, name in names.items() if re.search(rf'{re.escape(name)}[":” ][^\w]', seen)} <= known
        assert (waiting(page) == "person") == (holder is not None)
        sent.clear()
    assert {("handover", "Take back"), ("person", "Take back"), ("person", "Begin another")} <= pressed


def test_enter_makes_the_hinted_move_after_a_click_on_hint(serve, sit):
    server = serve()
    person = sit(server)
    person.page.click("#hint")
    hinted = person.page.locator("#hints button").first.inner_text().replace("−", "-")
    assert re.search(r"\d points$", person.page.locator("#hints button").last.inner_text())
    at = person.at
    person.page.keyboard.press("Enter")
    person.settle(at)
    assert "at ({x}, {y})".format(**server.record()["turns"][0]) in hinted


def test_take_back_works_while_the_computer_thinks(serve, sit):
    server = serve()
    person, held = sit(server), []
    page = person.page
    page.route("**/answer?*", lambda route: held.append(route))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    while not held:
        page.wait_for_timeout(20)
    page.click("#undo")
    assert page.inner_text("#prompt") == "Taking back…"
    held[0].continue_()
    assert (waiting(page), server.record()["turns"]) == ("person", [])


def test_a_finished_game_is_listed_after_play_again_and_replays_with_the_names(serve, sit):
    server = serve("--names", "Anna", *few_tiles())
    person = sit(server)
    while not person.over:
        person.move(liking=re.compile("Knight|Robber"))
    page, scores = person.page, person.scores()
    page.get_by_text("Play again").click()
    assert "Anna {}, expert {}".format(*scores) in page.locator("#games li").inner_text()
    with page.expect_popup() as opened:
        page.locator("#games a").click()
    replay = opened.value
    replay.fill("#search", "anna")
    assert set(replay.locator("#log button:visible .seat").all_inner_texts()) == {"1"}
    assert "Player" not in replay.evaluate("JSON.stringify(game)")
    for width in (1280, PHONE["width"]):
        replay.set_viewport_size({"width": width, "height": 760})
        heights = set()
        for _ in range(replay.evaluate("last")):
            replay.click("[data-key=ArrowRight]")
            heights.add(replay.evaluate("byId('now').offsetHeight"))
        assert (len(heights), replay.evaluate(CUT_OFF)) == (1, [])


def test_the_key_explains_each_thing_and_the_heart_is_drawn(serve, sit):
    tasks = [f"task.{name}.enabled=false" for name in ("road-10", "city-18")]
    flags = "--sets", "base,inns-and-cathedrals,traders-and-builders", "--team", "--rule", "task.heart.points=4"
    page = sit(serve(*flags, "--rule", "team.hand=4,1", *(flag for task in tasks for flag in ("--rule", task)))).page
    key = page.text_content("#key")
    for words in (r"Big meeple\. [^A-Z]*Each.*counts 2", r"Inn\. It lies on a road", r"Wine token\. At the end"):
        assert re.search(words, key)
    assert page.locator("#teams li", has_text="heart").locator("svg path").count() > 4
    assert page.locator("#teams .progress").count() == 2
    assert "first team to reach 4 task points wins" in page.inner_text(".rest")


@pytest.mark.parametrize("size", [PHONE, {"width": 760, "height": 360}], ids=["upright", "sideways"])
def test_a_phone_plays_a_game_with_the_dragon_and_nothing_is_cut_off(serve, sit, size):
    server = serve("--sets", "base,princess-and-dragon", "--strategies", "greedy", *few_tiles())
    person, told, looks = sit(server, finger=True, size=size), set(), set()
    page = person.page
    while not person.over:
        assert page.evaluate(CUT_OFF) == []
        page.evaluate("scrollTo(0, 0)")
        for part in ("#board", ".tools"):
            box = page.locator(part).bounding_box()
            assert box["y"] + box["height"] <= size["height"]
        told.add(page.inner_text("#prompt") + page.inner_text("#news"))
        person.move(liking=re.compile("Knight|Send"))
        looks.add(page.evaluate("document.documentElement.scrollWidth"))
    assert (server.record()["final"], looks) == (person.scores(), {size["width"]})
    assert any(re.match(r"Dragon, step \d of 6.*walks the dragon.*sends home", words, re.DOTALL) for words in told)


def test_staying_and_going_home_look_different(serve, sit):
    tiles = "--rule", "tile.B.copies=30", *few_tiles(("B", "D"))
    person = sit(serve("--sets", "base,millers-beekeepers", "--strategies", "random", *tiles))
    while "Does it stay" not in person.page.inner_text("#prompt"):
        person.move(liking=re.compile("Beekeeper"), beside_own=True)
    cards = person.page.locator("#cards .card")
    assert [cards.filter(has_text=words).locator(".leaving").count() for words in ("home", "Leave")] == [1, 0]
