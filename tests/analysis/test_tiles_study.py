"""The `tiles` study: its budget, its subjects, and its behaviour on any table and with next to no games."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

import carcasim
from analysis.request import Request, draft
from analysis.runs import conclude, reopen
from analysis.search.gauge import Setup
from analysis.search.knobs import rate_knob
from analysis.spec.manifest import Manifest
from analysis.studies.tiles import STUDY
from analysis.studies.tiles.elements import elements_of
from analysis.studies.tiles.plan import Table
from analysis.studies.tiles.whole_game import as_long
from reports.studies import report_on
from sim.sets import BUILT_IN, load_rules
from sim.sets.layouts import other_layouts
from strategies import batch
from strategies.lineup import Match

MILLERS = ["base", "millers-beekeepers"]


def sentences(outcome):
    return [text for f in report_on(outcome).findings for text in (f.headline, f.evidence, f.caveat) if text]


@pytest.mark.parametrize("keys", [{"team": True}, {"sets": ["base"], "players": 4}, {"players": 5}], ids=str)
def test_the_default_budget_follows_the_cost_of_a_game(keys):
    manifest = draft(Request("tiles", keys))
    seconds = manifest.budget * batch.cost(Match(rules=manifest.rules, players=manifest.players))
    assert seconds < 1.1 * STUDY.seconds
    assert seconds > 0.9 * STUDY.seconds or manifest.budget == STUDY.most_games


def test_a_table_with_every_set_gets_a_tenth_of_the_games():
    every = [name for name in BUILT_IN if name != "river"]
    assert draft(Request("tiles", {"sets": every})).budget < draft(Request("tiles", {})).budget / 10


@pytest.mark.slow
def test_a_box_is_stored_and_reported_by_table(tmp_path):
    result = carcasim.run("tiles", games=1200, strategies="random", players="2,4", jobs=1, out=tmp_path)
    free = result.games.filter(variant="").group_by("players").agg(seats=pl.col("seat").n_unique()).collect()
    assert sorted(free.rows()) == [(2, 2), (4, 4)]
    assert result.games.select(pl.struct("game", "seat").is_unique().all()).collect().item()
    scores = result.estimates.query("subject == 'game:all' and measure == 'score' and variant == ''")
    assert scores["players"].tolist() == [2, 4]
    miller = result.verdicts.query("subject == 'role:miller'")
    assert miller["players"].fillna(0).tolist() == [0, 2, 4]
    assert list(result.verdicts)[:6] == ["subject", "players", "verdict", "reason", "like", "advice"]
    assert carcasim.load(tmp_path).verdicts.equals(result.verdicts)
    assert (tmp_path / "verdicts.csv").read_text("utf-8-sig").count("\n") == len(result.verdicts) + 1


def test_the_base_game_is_lengthened_in_its_own_proportions():
    base = load_rules(["base"])
    longer = as_long(Setup("", load_rules(MILLERS), ())).rules
    assert sum(tile.copies for tile in longer.tiles) == 102
    for old, new in zip(base.tiles, longer.tiles, strict=True):
        assert new.copies == pytest.approx(old.copies * 102 / 72, abs=1)
    for shapes in ("AB", "CDEFGHI", "UV"):
        old, new = (sum(tile.copies for tile in rules.tiles if tile.id[0] in shapes) for rules in (base, longer))
        assert new == pytest.approx(old * 102 / 72, abs=1)


def test_a_manifest_keeps_each_changed_tile_and_role_once():
    manifest = draft(Request("tiles", {}))
    setup = Setup("", manifest.rules, manifest.players)
    before = len(manifest.model_dump_json(indent=1, exclude={"cast"}))
    setups = [setup.changed(str(points), {"role.miller.points": points}) for points in range(4, 14)]
    setups.append(replace(setup, name="layouts", rules=other_layouts(setup.rules, 1)))
    tables = [Table(changed, elements_of(changed.rules)) for changed in setups]
    arms = [table.arm(part, {part: 10}) for table in tables for part in table.matches]
    keys = [manifest.enter(arm) for arm in arms]
    assert len(manifest.model_dump_json(indent=1, exclude={"cast"})) - before < 1500 * len(arms)
    assert len(manifest.cast) == len(tables[0].matches)
    again = Manifest.model_validate_json(manifest.model_dump_json())
    assert [again.unpack(again.arms[key].match) for key in keys] == [arm.match for arm in arms]


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"games": 1},
        {"games": 45},
        {"games": 120, "players": 5, "sets": ["base", "river", "inns-and-cathedrals", "abbot"]},
        {"games": 150, "team": True, "strategies": ["greedy", "random"]},
        {"games": 50, "sweep": {"role.miller.points": [2, 4]}, "variants": {"plain": {"sets": ["base"]}}},
    ],
    ids=str,
)
def test_too_few_games_call_nothing_out_of_line(run_study, keys):
    lab, outcome = run_study("tiles", **{"strategies": ["greedy"], **keys})
    assert lab.stored_games() <= max(keys["games"], len(lab.experiment.tables))
    assert set(outcome.estimates["verdict"]) - {"fine"} == {"", "undecided"}
    assert not re.search(r"\b(nan|inf|None)\b", " ".join(sentences(outcome)))
    headline = outcome.estimates.query("variant == '' and at == ''")
    for role in (each for each in elements_of(lab.rules).single if each.subject.kind == "role"):
        assert {"points_per_use", "point_edge", "worth"} <= set(
            headline[headline["subject"] == role.subject]["measure"]
        )
    assert "draw_value" in set(headline[headline["subject"] == "tile:U"]["measure"])


@pytest.mark.slow
def test_a_longer_run_adds_to_a_shorter_one_and_the_report_needs_no_play(run_study, tmp_path):
    run_study("tiles", games=2000, strategies=["random"], folder=tmp_path)
    lab, outcome = run_study("tiles", games=6800, strategies=["random"], folder=tmp_path)
    assert 5000 < lab.stored_games() < 7500
    assert lab.played < lab.stored_games() - 1500
    again = conclude(reopen(tmp_path))
    assert again.estimates.equals(outcome.estimates)
    assert report_on(again).findings == report_on(outcome).findings


@pytest.mark.slow
def test_rules_that_move_pieces_are_judged_with_those_that_pay_and_have_numbers_to_move(run_study, tmp_path):
    (tmp_path / "mine.toml").write_text("""
        piece.banner = { on = "city", add_rate = 2 }
        rule.banner = { when = "laid", put = "banner", only_if = { where = "map", what = "tiles", at_most = 8 } }
        rule.leave = { when = "drawn", may = true, price = 2, home = {} }
    """)
    sets = ["base", str(Path(__file__).parents[2] / "examples" / "bard.toml"), str(tmp_path / "mine.toml")]
    lab, outcome = run_study("tiles", sets=sets, players=2, strategies=["greedy"], games=300, calibrate=False)
    assert {"rule:call", "rule:song", "rule:banner", "rule:leave"} <= {each.subject for each in outcome.verdicts}
    keys = [rate_knob(lab.rules, f"rule:{name}").key for name in ("song", "banner", "leave")]
    assert keys == ["rule.song.points", "piece.banner.add_rate", "rule.leave.price"]
