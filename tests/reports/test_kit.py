"""The team variant's kit: what a reader can learn from it, and how it prints."""

import html
import io
import re
from dataclasses import replace

import kit_samples
import pytest
from pypdf import PdfReader

import carcasim
from analysis.outcome import Finding
from carcasim import commands, running
from reports import rule_sheet
from reports.model import Row, Statement
from reports.replay import story
from reports.words.names import name
from sim.model import Team
from sim.sets import change, load_rules
from sim.task_words import task_terms
from sim.words import task_names

RULES = load_rules(["base"], team=True)
FLAGS = [key for key, field in Team.model_fields.items() if field.default is False]


def text(markup):
    return " ".join(html.unescape(re.sub(r"<(script|style)>.*?</\1>|<[^>]+>", " ", markup, flags=re.DOTALL)).split())


class Kit:
    def __init__(self, path):
        self.page = path.read_text("utf-8")
        self.cards = [text(each) for each in re.findall(r'<article class="task.*?</article>', self.page, re.DOTALL)]
        self.rules, self.prices = (
            text("".join(re.findall(f'<article id="{part}">.*?</article>', self.page, re.DOTALL)))
            for part in ("team-rules", "prices")
        )

    def card(self, title):
        return next(card for card in self.cards if title in card)


@pytest.fixture
def kit_for(tmp_path):
    return lambda *asked: Kit(rule_sheet.write(kit_samples.asking(RULES, *asked), [4], {}, tmp_path))


def test_the_rules_tell_all_that_a_table_needs(kit_for):
    rules = kit_for().rules
    for fact in (
        "first team to reach 4 task points wins",
        "one 3-point task, one 2-point task and two 1-point tasks",
        "its own deck",
        "one action a turn",
        "may not fall below zero",
        "one scored task or ring task only",
        "road or city that is finished or has a figure of the other team",
        "3×3 block of a monastery",
        "sides must match",
        "stay in one piece",
        "fewer finished cities",
        "When the tiles run out Do the usual final scoring",
        "not tested with 2 or 6 players",
        "Ivan Zvyagin, Daria Doronina and Alexander Astrotenko",
        "not affiliated with the publisher",
        "placeholder prices, all changed numbers",
    ):
        assert fact in rules


def test_each_team_has_its_deck_by_tiers_and_each_card_defines_its_words(kit_for):
    kit, points = kit_for(), [3] * 3 + [2] * 5 + [1] * 5
    heads = [re.match(r"(\d) task points? Team (.)", card).groups() for card in kit.cards]
    assert heads == [(str(worth), team) for team in "AB" for worth in points]
    assert all("Your team must score it" in card for card in kit.cards if "Scored:" in card)
    assert "no ends, or has both ends on one tile" in kit.card("Ring road")
    assert "unfinished city while it has a figure there, majority or not" in kit.card("Lead of 2 cities")
    assert "gains 6 game points" in kit.card("5 cities farmed")
    assert "any direction, and" in kit.card("Heart-shaped city")


@pytest.mark.parametrize("flag", FLAGS)
def test_every_ruling_changes_what_is_printed(kit_for, flag):
    plain, other = kit_for(), kit_for({f"team.{flag}": True})
    assert (plain.rules, plain.prices, plain.cards) != (other.rules, other.prices, other.cards)
    assert len(other.cards) == (13 if flag == "one_deck" else 26)


def test_changed_tasks_and_actions_read_as_they_now_are(tmp_path):
    kit = Kit(kit_samples.package(tmp_path))
    assert "at least 8 points" in kit.cards[0] and "10" not in kit.cards[0]
    assert not re.search("heart|shields|monasteries occupied|change task|three\\.", text(kit.page), re.IGNORECASE)
    assert "Have scored a ring road of 5 or more tiles" in kit.card("Ring road")
    assert "Draw four. Instead of drawing one tile, draw 4" in kit.prices


def test_other_tables_are_told_where_a_player_looks(tmp_path):
    kit = Kit(kit_samples.package(tmp_path))
    assert "With 2 players: The first team to reach 5 task points" in kit.rules and "not tested" not in kit.rules
    assert "With 2 players: Score a finished city worth at least 12 points." in kit.card("City worth 8")
    assert [kit.card(only)[0] for only in ("Only with 2 players", "Only with 4 or 6 players")] == ["3", "2"]
    for row in ("2 players 4 players 6 players", "the old tile back. 7 5 5", "4 4 not sold", "up to 2 times a game"):
        assert row in kit.prices


def test_tables_with_the_same_prices_share_a_column(kit_for):
    kit = kit_for({}, {2: {"action.swap-tile.price": 1, "role.monk.points": 2}, 6: {}})
    assert "Action 2 players 4 or 6 players" in kit.prices
    assert re.search(r"With 2 players: Monk .* 1 → 2", kit.rules)


def test_without_actions_there_is_no_price_card(kit_for):
    kit = kit_for({f"action.{action.id}.enabled": False for action in RULES.actions})
    assert not kit.prices and not re.search("buy|Rotating", kit.rules)


def test_added_sets_bring_their_rule_sheet_and_names_stay_text(tmp_path):
    kit = Kit(kit_samples.odd(tmp_path))
    assert 'data-subject="role:miller"' in kit.page and "<mark>2</mark>" in kit.page
    assert "a big meeple counts as a meeple" in kit.prices and "River tiles stay" in kit.rules
    assert "but not be mirrored" in kit.card("Road in a shape of 5 tiles")
    assert kit.card("<script>alert(1)") and "<script>alert" not in kit.page and "<i>" not in kit.page


def test_an_official_set_alone_is_told_too_and_the_base_game_is_not(tmp_path, kit_for):
    assert "data-subject" not in kit_for({"action.swap-tile.price": 2}).page
    report = kit_samples.asking(load_rules(["base", "inns-and-cathedrals"], team=True), {"marking.inn.rate": 3})
    kit = Kit(rule_sheet.write(report, [4], {}, tmp_path))
    assert "The last part of this kit" in kit.rules and re.search('"marking:inn".*?<mark>3', kit.page, re.DOTALL)


def test_tasks_about_rules_have_names_and_words(tmp_path):
    task = '[task.{0}]\npoints = 1\nkind = "standing"\nmeasure = "{0}"\nof = "toll"\nthreshold = 3\n'
    rule = '[rule.toll]\nwhen = "laid"\nat = "monastery"\npoints = 1\n'
    (tmp_path / "mine.toml").write_text(rule + task.format("times") + task.format("points"), "utf-8")
    report = kit_samples.asking(load_rules(["base", "mine.toml"], team=True, folder=tmp_path))
    kit = Kit(rule_sheet.write(report, [4], {}, tmp_path))
    assert "work for your team at least 3 times" in kit.card("3 uses of the toll rule")
    assert "in the whole game" in kit.card("3 points from the toll rule")


def test_what_is_unsettled_goes_by_its_name_on_the_cards(tmp_path):
    report = kit_samples.asking(RULES, {"task.road-10.threshold": 8})
    report.findings.append(Statement("", rows=(Row("road worth 10", "too hard", subject="task:road-10"),), open=True))
    assert "in line: road worth 8." in text(rule_sheet.write(report, [4], {}, tmp_path).read_text("utf-8"))


@pytest.mark.parametrize(
    ("shape", "is_heart"),
    [(["SE W", "NE W"], True), ([". E WS", ". E WN"], True), (["SE SW", "NE NW"], False), (["S", "N"], False)],
)
def test_only_a_heart_is_called_one(shape, is_heart):
    assert ("heart" in task_names(change(RULES, {"task.heart.shape": shape}))["heart"]) == is_heart


def test_a_designers_name_goes_when_the_task_asks_for_something_else(tmp_path):
    (tmp_path / "mine.toml").write_text('[task.road-10]\nname = "Ten miles"', "utf-8")
    rules = load_rules(["base", "mine.toml"], team=True, folder=tmp_path)
    assert task_names(change(rules, {"task.road-10.points": 2}))["road-10"] == "Ten miles"
    assert task_names(change(rules, {"task.road-10.threshold": 8}))["road-10"] == "road worth 8"
    twins = task_names(change(rules, {"task.road-10.threshold": 5, "task.road-10.points": 1}))
    assert twins["road-10"] != twins["road-5"] and "10" not in twins["road-10"]


def test_the_table_replays_and_reports_say_what_the_cards_say(kit_for):
    rules, kit = change(RULES, {"task.road-10.threshold": 8}), kit_for({"task.road-10.threshold": 8})
    for told in story.tasks(rules, range(len(rules.tasks))).values():
        assert told["name"] == name(rules, f"task:{told['id']}") and task_terms(rules, told["id"])
        assert any("{name} {text} {terms}".format_map(told).lower() in card.lower() for card in kit.cards)


@pytest.mark.slow
def test_a_run_whose_study_asks_for_the_kit_writes_links_and_names_it(tmp_path, monkeypatch, capsys):
    keys, conclude = {"team": True, "strategies": "random", "jobs": 1, "out": tmp_path}, running.conclude
    with monkeypatch.context() as patch:
        asks = lambda lab: replace(found := conclude(lab), findings=[*found.findings, Finding("kit")])  # noqa: E731
        patch.setattr(running, "conclude", asks)
        carcasim.run("games", games=20, **keys)
    commands.report(tmp_path)
    assert len(Kit(tmp_path / "rules.html").cards) == 26
    assert '"./rules.html#">The kit to print<' in (tmp_path / "report.html").read_text("utf-8")
    assert '"rules.html"' in (tmp_path / "report-with-replays.html").read_text("utf-8")
    assert "Kit to print: " in capsys.readouterr().out
    carcasim.run("games", games=40, **keys)
    assert not (tmp_path / "rules.html").exists()


SPILLING = """cards => cards.filter((card) => {
  const box = card.getBoundingClientRect();
  return [...card.querySelectorAll(":not(svg *)")].map((part) => part.getBoundingClientRect()).some(
    (part) => part.bottom > box.bottom - 10 || part.right > box.right - 10);
}).map((card) => card.innerText)"""


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(
    ("sample", "cards"), [("printed_variant", [9, 9, 8]), ("package", [9, 9, 6]), ("odd", [9, 9, 1])]
)
def test_it_prints_whole_with_the_rules_on_one_page(visit, tmp_path, paper, sample, cards):
    page = visit(getattr(kit_samples, sample)(tmp_path))
    page.emulate_media(media="print")
    assert page.eval_on_selector_all(".task", SPILLING) == []
    assert (
        len(set(page.eval_on_selector_all(".task", "all => all.map(c => `${c.offsetWidth} ${c.offsetHeight}`)"))) == 1
    )
    rules, prices, *rest = (sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format=paper))).pages)
    assert "The goal" in rules and "Astrotenko" in rules and "Price card" in prices
    counts = [len(re.findall(r"no\. \d+ of \d+", sheet)) for sheet in rest]
    assert counts[:3] == cards and (len(counts) == 3) == (sample != "odd")


@pytest.mark.slow
def test_it_fits_a_phone(visit, tmp_path):
    assert visit(kit_samples.package(tmp_path), 390).evaluate("document.documentElement.scrollWidth") == 390
