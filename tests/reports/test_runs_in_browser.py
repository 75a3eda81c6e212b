"""Each kind of report, and the replays that it links to, from real runs and in Chromium."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from page_checks import printed, unfolded

import carcasim
from carcasim import commands

PHONE = 390
MARKUP = '<img src=x onerror="alert(1)"></script><script>alert(2)</script> Мельник'
RUNS = {
    "games": {"strategies": ["greedy", "random"], "games": 80},
    "tournament": {"strategies": ["greedy", "random", "casual"], "games": 180},
    "tiles": {"strategies": ["greedy"], "games": 600},
    "tasks": {"strategies": ["greedy"], "games": 400},
    "actions": {"strategies": ["greedy"], "games": 600},
    "tune": {"strategies": ["greedy"], "games": 2000, "tune": {"bounds": [1, 3]}},
}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=RUNS)
def result(request, tmp_path_factory):
    return carcasim.run(request.param, jobs=1, out=tmp_path_factory.mktemp(request.param), **RUNS[request.param])


@pytest.fixture(scope="module")
def team_run(browser, tmp_path_factory):
    """Every name that a user can give is markup."""
    folder = tmp_path_factory.mktemp("team")
    name = f"name = {json.dumps(MARKUP)}"
    (folder / "mine.toml").write_text(
        f"[terrain.city]\n{name}\n[role.monk]\n{name}\n[task.city-18]\n{name}\n[action.swap-tile]\n{name}\n", "utf-8"
    )
    options = {"sets": ["base", folder / "mine.toml"], "rules": {"team.allow_debt": True}, "strategies": "random"}
    variants = {MARKUP: {"terrain.road.points": 2}}
    return carcasim.run("games", team=True, games=40, variants=variants, jobs=1, out=folder / "run", **options)


def scores(page):
    return [int(text) for text in page.locator(".score").all_inner_texts()]


def stored(result, game):
    return result.games.filter(game=game).collect()["score"].to_list()


def test_every_figure_in_a_finding_is_in_the_estimates_file(result):
    table = pd.read_csv(result.folder / "estimates.csv", encoding="utf-8-sig")
    scale = np.where(table["unit"].fillna("").str.startswith("share"), 100, 1)
    known = table[["value", "low", "high", "band_low", "band_high"]].abs().mul(scale, axis=0).stack().dropna()
    figures = list(re.finditer(r"\d+\.(\d+)", " ".join(f"{f.headline} {f.evidence}" for f in result.findings)))
    assert figures
    for figure in figures:
        assert (known - float(figure[0])).abs().min() <= 0.5001 / 10 ** len(figure[1]), figure[0]


def test_a_report_loads_alone_with_its_findings_and_charts(result, visit):
    for width in (1280, PHONE):
        page = visit(result.folder / "report.html", width)
        assert page.locator(".finding h3").all_text_contents() == [finding.headline for finding in result.findings]
        drawn = page.eval_on_selector_all("figure img", "all => all.map(img => img.naturalWidth > 0 && img.alt != '')")
        assert drawn == [True] * len(list((result.folder / "charts").iterdir())) != []
        assert page.evaluate("document.documentElement.scrollWidth") == width
    assert (result.folder / "report.html").stat().st_size < 5_000_000


def test_a_report_opens_with_a_short_sheet_in_plain_words(result, visit):
    page = visit(result.folder / "report.html")
    sheet = page.locator("#sheet")
    assert sheet.bounding_box()["y"] + sheet.bounding_box()["height"] <= 800
    assert len(page.inner_text("body").split()) < 1200
    words = re.sub(r"\b[2-4] to [4-6]\b(?!\.\d)", "", sheet.inner_text())  # numbers of players
    assert not re.findall(r"\b(?:edge|band|interval|deals?|furnished|draw value|miss)\b|\d to [−+]?\d", words)
    assert not re.findall(r"\w\.[\w-]+\.\w", " ".join(page.locator("h1, h2, h3, th").all_text_contents()))


def test_no_type_in_print_is_under_seven_points(result, visit):
    assert min(size for page in printed(visit(result.folder / "report.html")) for _, size in page) >= 7


def test_the_file_to_send_keeps_its_replays(result, visit, tmp_path):
    page = unfolded(visit(Path(shutil.copy(result.folder / "report-with-replays.html", tmp_path))))
    for link in [link for finding in result.findings for link in finding.games][:1]:
        with page.context.expect_page() as opened:
            page.locator('.finding a[href^="?page="]').first.click()
        opened.value.locator("#slider").wait_for()
        opened.value.keyboard.press("End")
        opened.value.wait_for_url("**#step-*")
        opened.value.reload()
        opened.value.locator("#slider").wait_for()
        assert opened.value.locator("h1").inner_text() == f"Game {link.game}"
        assert scores(opened.value) == stored(result, link.game)


def test_a_name_opens_its_evidence_a_second_time(result, visit):
    page = visit(result.folder / "report.html")
    name = page.locator('#sheet a[href^="#finding"]').first
    evidence = page.locator(name.get_attribute("href"))
    for _ in range(2):
        name.click()
        assert evidence.evaluate("details => details.open")
        evidence.locator("summary").first.click()


@pytest.mark.parametrize("result", ["tiles"], indirect=True)
def test_the_table_of_tiles_has_pictures_and_can_show_the_added_ones_alone(result, visit):
    table = unfolded(visit(result.folder / "report.html")).locator(".table", has_text="against an average tile")
    rows = table.locator("tbody tr:visible")
    assert rows.count() == table.locator("tbody svg use").count()
    assert any(name.startswith("U") for name in rows.all_inner_texts())
    table.get_by_label("Show only the added tiles").check()
    assert {name.split("-")[0] for name in rows.all_inner_texts()} == {"meadow", "windmill", "dairy", "slaughterhouse"}


def test_every_table_sorts(result, visit):
    page = unfolded(visit(result.folder / "report.html"))
    tables = page.locator("table:has(th.number)").all()
    assert tables
    for table in tables:
        heading = table.locator("th.number").first
        cells = table.locator(f"td:nth-child({heading.evaluate('th => th.cellIndex') + 1})[data-order]")
        for descending in (False, True):
            heading.locator("button").click()
            values = cells.evaluate_all("all => all.map(cell => Number(cell.dataset.order))")
            assert values == sorted(values, reverse=descending)


def test_links_lead_to_their_games_which_end_on_the_stored_scores(result, visit):
    page = visit(result.folder / "report.html")
    games = [link.game for finding in result.findings for link in finding.games]
    assert page.locator(".finding a").count() == len(games)
    for place, game in list(enumerate(games))[:6]:
        page.locator(".finding a").nth(place).evaluate("link => link.click()")
        page.wait_for_url(f"**/game-{game}.html#*")
        assert page.locator("h1").inner_text() == f"Game {game}"
        page.keyboard.press("End")
        assert scores(page) == stored(result, game)
        page.get_by_text("Back to the report").click()
        page.wait_for_url("**/report.html")


@pytest.fixture
def replay(team_run, visit):
    commands.replay(team_run.folder, "3", False, None)
    return visit(team_run.folder / "game-3.html")


def test_keys_buttons_slider_and_address_step_through_a_game(replay, team_run):
    slider, tiles = replay.locator("#slider"), replay.locator("#tiles use")
    assert (scores(replay), tiles.count()) == ([0] * 4, 1)
    for key, step in (("ArrowLeft", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("Home", 0)):
        replay.keyboard.press(key)
        assert slider.input_value() == str(step)
    slider.fill(slider.get_attribute("max"))
    placed = team_run.turns(3).query("move == 'place'")
    assert (scores(replay), tiles.count()) == (stored(team_run, 3), 1 + len(placed))
    replay.get_by_role("button", name="Start").click()
    replay.get_by_role("button", name="Next").click()
    assert replay.locator("#heading").text_content() == "Turn 1"
    replay.goto(replay.url.partition("#")[0] + "#step-9")
    replay.wait_for_function("document.getElementById('slider').value === '9'")


def test_the_list_of_points_filters_and_leads_to_its_step(replay):
    replay.locator("#search").fill("purchase: move-tile")
    entries = replay.locator("#log button:visible")
    assert 0 < entries.count() < replay.locator("#log button").count()
    entries.first.click()
    assert re.search(r"buy move-tile: .* from .* to ", replay.locator("#words").inner_text())
    assert "−4" in replay.locator("#chosen").inner_text()
    assert [replay.locator(f"#tasks-{team} li").count() for team in (0, 1)] == [4, 4]


def test_pointing_at_an_option_shows_it_on_the_board(replay):
    option = replay.locator("#options button", has_text="lay ").first
    for _ in range(10):
        replay.keyboard.press("ArrowRight")
        if option.count():
            break
    x, y = map(int, re.search(r"\((-?\d+), (-?\d+)\)", option.inner_text().replace("−", "-")).groups())
    option.hover()
    mark = replay.locator("#marks .option")
    assert (mark.get_attribute("x"), mark.get_attribute("y")) == (str(100 * x), str(100 * y))


def test_users_text_stays_text_on_a_phone_too(team_run, visit):
    game = team_run.games.filter(variant=MARKUP).collect()["game"][0]
    commands.replay(team_run.folder, str(game), False, None)
    for name in ("report.html", f"game-{game}.html"):
        page = visit(team_run.folder / name, PHONE)
        assert MARKUP in page.locator("main").text_content()
        assert page.locator("img[onerror]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    page.get_by_role("button", name="Next").evaluate("next => { while (slider.value !== slider.max) next.click(); }")
    assert scores(page) == stored(team_run, game)
    assert MARKUP in page.locator("header").inner_text()
