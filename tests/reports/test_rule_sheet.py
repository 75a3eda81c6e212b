"""rules.html, read back against recommended.toml."""

import html
import re
import tomllib
from dataclasses import replace

import kit_samples
import pytest

import carcasim
from analysis.request import Request, draft
from carcasim.play.company import gather
from carcasim.show import show
from reports import rule_sheet
from reports.model import Link
from reports.rule_sheet import _marked
from sim.game.game import table_of
from sim.sets import load_rules

SET = """
name = "Towers <b>"
marking.tower = {}
tile.tower = { like = "V with a tower", copies = 1 }
[rule.lookout]
when = "laid"
at = "tower"
where = "3x3"
what = "tiles"
points = 12
plus = [{ where = "plus", what = "tiles", points = 6 }]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towers")
    (folder / "towers.toml").write_text(SET, encoding="utf-8")
    keys = {"sets": ["base", str(folder / "towers.toml")], "players": 2, "strategies": "greedy", "calibrate": False}
    return carcasim.run("tiles", games=6000, jobs=1, out=folder / "run", **keys)


def text(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


@pytest.mark.slow
def test_the_sheet_has_the_numbers_of_recommended_toml_marked_and_the_old_ones_beside_them(run):
    advised = tomllib.loads((run.folder / "recommended.toml").read_text("utf-8"))["rules"]
    numbers = [advised["rule.lookout.points"], advised["rule.lookout.plus1_points"]]
    assert advised == run.recommended and numbers[0] < 6
    page = (run.folder / "rules.html").read_text("utf-8")
    (entry,) = re.findall(r'<li data-subject="rule:lookout">.*?</li>', page, re.DOTALL)
    assert [int(number) for number in re.findall(r"<mark>(.*?)</mark>", entry)] == numbers
    assert [int(number) for number in re.findall(r"(\d+) per tile", text(entry))] == numbers
    assert "Was 12 and 6." in text(entry)
    assert "<h1>Towers &lt;b&gt;</h1>" in page and "× 1" in page


@pytest.mark.slow
def test_the_worked_scoring_adds_up_at_the_advised_rates(run):
    (caption,) = map(text, re.findall(r"<figcaption>.*?</figcaption>", (run.folder / "rules.html").read_text("utf-8")))
    terms = [(int(rate), int(count)) for rate, count in re.findall(r"(\d+) × (\d+) tile", caption)]
    assert [rate for rate, _ in terms] == list(run.recommended.values())
    assert caption.endswith(f" {sum(rate * count for rate, count in terms)} points.")


@pytest.mark.slow
def test_the_sheet_travels_in_the_file_to_send(run):
    assert '"rules.html"' in (run.folder / "report-with-replays.html").read_text("utf-8")


@pytest.mark.slow
def test_run_play_and_show_take_recommended_toml(run, tmp_path):
    file = str(run.folder / "recommended.toml")
    for rules in (draft(Request(file)).rules, gather(file, {}, None).rules):
        assert rules.rules[0].points == run.recommended["rule.lookout.points"]
    show("tiles", {}, tmp_path / "tiles.pdf", "A4", file)
    assert (tmp_path / "tiles.pdf").read_bytes().startswith(b"%PDF")


def test_a_rule_that_changes_by_more_than_numbers_is_given_whole_as_it_was():
    pieces, was = _marked("It scores 2 per tile.", "It scores 2 per tile, counting at most 4.")
    assert [words for words, new in pieces if new] == ["tile, counting at most 4."]
    assert was == "“It scores 2 per tile.”"


@pytest.mark.slow
@pytest.mark.parametrize("role", ["beekeeper", "miller"])
def test_a_worked_scoring_can_be_read_however_far_it_reaches(visit, tmp_path, role):
    sets, games = ["base", "millers-beekeepers"], {}
    for seed in range(4):
        game, player = carcasim.Game(sets=sets, seed=seed), carcasim.strategy("greedy", seed=seed)
        while not game.over:
            game.play(player.choose(game.view()))
        games[Link("", seed, f"role:{role}")] = table_of(game)
    report = replace(kit_samples.asking(load_rules(sets)), findings=[])
    page = visit(rule_sheet.write(report, [2], games, tmp_path))
    pictures = page.eval_on_selector_all(
        "figure > svg", "all => all.map(svg => [svg.viewBox.baseVal.width / 100, 100 * svg.getScreenCTM().a])"
    )
    assert (max(cells for cells, _ in pictures) > rule_sheet.MOST_CELLS) == (role == "miller")
    assert min(pixels for _, pixels in pictures) > 32
