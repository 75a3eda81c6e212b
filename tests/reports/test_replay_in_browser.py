"""Choosing scorings in a replay, in Chromium."""

import json

import pytest

import carcasim
from carcasim import commands
from reports.replay.links import fragment

PHONE = 390
STATE = """() => ({
  step: slider.value,
  current: [...document.querySelectorAll('#log [aria-current=true]')].map(each => entries.indexOf(each)),
  told: document.querySelector('#chosen .words').textContent,
  pins: [...document.querySelectorAll('#pins .pin')].length,
  unplayed: document.querySelectorAll('#marks .option').length,
})"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def path(browser, tmp_path_factory):
    game, player = carcasim.Game(["base", "millers-beekeepers"], seed=3), carcasim.strategy("expert", seed=1)
    while not game.over:
        game.play(player.choose(game.view()))
    record = tmp_path_factory.mktemp("replay") / "game.jsonl"
    record.write_text(json.dumps(game.record()))
    commands.replay(record, None, False, record.with_suffix(".html"))
    return record.with_suffix(".html")


def payments(page):
    return page.evaluate("game.steps.flatMap((each, step) => each.payments.map(payment => ({...payment, step})))")


def follow(page, address):
    page.goto(page.url.partition("#")[0] + address)
    page.locator("#look").wait_for()
    return page.locator("#look").inner_text()


@pytest.mark.parametrize("width", [1280, PHONE])
def test_each_entry_clicked_selects_that_scoring_and_stays_under_the_pointer(path, visit, width):
    page = visit(path, width)
    assert len(payments(page)) > 20
    for number, payment in enumerate(payments(page)):
        entry = page.locator("#log button").nth(number)
        box = entry.evaluate("entry => (entry.scrollIntoView({block: 'nearest'}), entry.getBoundingClientRect())")
        page.mouse.click(box["x"] + 90, box["y"] + 10)
        page.mouse.move(box["x"] + 92, box["y"] + 11)
        wanted = {"step": str(payment["step"]), "current": [number], "told": payment["text"], "unplayed": 0}
        assert page.evaluate(STATE) == wanted | {"pins": len(payment["pins"])}
        assert entry.bounding_box()["y"] == pytest.approx(box["y"], abs=0.5)


def test_zoom_frames_a_final_scoring_and_the_address_keeps_it(path, visit):
    page = visit(path)
    number, payment = min(
        ((n, each) for n, each in enumerate(payments(page)) if each["step"] == payments(page)[-1]["step"]),
        key=lambda pair: len(pair[1]["cells"]) + len(pair[1]["tints"]),
    )
    page.locator("#log button").nth(number).click()
    whole = page.evaluate("board.view.span")
    page.get_by_role("button", name="Zoom").click()
    left, top, width, height = (float(n) / 100 for n in page.get_attribute("#board", "viewBox").split())
    assert width < whole / 1.5
    assert all(left <= x <= left + width - 1 and top <= y <= top + height - 1 for x, y in payment["cells"])
    page.wait_for_url(f"**#step-{payment['step']}-*")
    page.reload()
    assert page.evaluate(STATE)["current"] == [number]
    assert payment["rule"] in page.locator("#chosen").inner_text()


def test_roles_and_places_find_their_scorings(path, visit):
    page = visit(path)
    for word, role in (("Farmer", "farmer"), ("knights", "knight"), ("monastery", "monk")):
        page.locator("#search").fill(word)
        wanted = [each["text"] for each in payments(page) if each["about"] == f"role:{role}"]
        assert page.locator("#log button:visible .words").all_text_contents() == wanted != []


def test_a_link_opens_at_the_step_that_it_means_and_says_what_to_look_at(path, visit):
    page = visit(path)
    best = max((p for p in payments(page) if (p["about"], p["seat"]) == ("role:knight", 1)), key=lambda p: p["points"])
    assert "the highest of" in follow(page, fragment("role:knight", 1, best=True))
    assert (page.input_value("#slider"), page.inner_text("#chosen .words")) == (str(best["step"]), best["text"])
    page.keyboard.press("Home")
    assert page.locator("#look").is_hidden()
    assert "draws the tile here" in follow(page, fragment("tile:windmill-U"))
    assert "lay windmill-U at" in page.inner_text("#words")
    for about, words in (("comeback", "points behind"), ("role:dragon", "did not come up"), ("", "how the game ended")):
        page.keyboard.press("Home")
        assert words in follow(page, fragment(about))
    assert page.input_value("#slider") == page.get_attribute("#slider", "max")
