"""A run with a focus, and variants judged at their own tables."""

import pytest

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab
from analysis.studies.tiles import study as tiles_study
from reports.studies import report_on
from sim.errors import InputError

QUICK = {"strategies": "greedy", "calibrate": False, "focus": "beekeeper"}


@pytest.mark.slow
def test_what_ifs_get_a_row_each_and_the_games_go_to_their_subject(run_study):
    lab, outcome = run_study("tiles", games=1500, players=2, tries={"role.beekeeper.rates": "12,0"}, **QUICK)
    rich, poor = report_on(outcome).rows[:2]
    assert (rich.verdict, poor.verdict) == ("too strong", "too weak")
    before, after = (float(end.removesuffix("%")) for end in rich.change.split(" → "))
    assert after > 3 * before
    assert not any("miller" in arm.variant for arm in lab.wanted.values())


@pytest.mark.slow
def test_a_table_has_the_same_games_and_verdict_however_it_is_asked_for(run_study):
    found = []
    for keys in ({"players": 4}, {"players": "2-5"}, {"players": 2, "variants": {"four": {"players": 4}}}):
        verdicts = run_study("tiles", **QUICK, **keys)[1].verdicts
        (table,) = (t for v in verdicts for t in v.tables if (t.subject, t.players) == ("role:beekeeper", 4))
        found.append((table.verdict, table.figure.value, table.figure.band_high))
    assert found[0] == found[1] == found[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "subject"),
    [("tiles", "group:windmill"), ("tiles", "role:monk"), ("tasks", "task:city-18"), ("actions", "action:swap-tile")],
)
def test_a_focus_leaves_other_subjects_out(run_study, study, subject):
    lab, outcome = run_study(study, games=250, strategies="greedy", focus=subject)
    named = {finding.subject for finding in outcome.findings} - {"", "rules:all"}
    assert named and all(each == subject or each.startswith("tile:windmill") for each in named)
    assert report_on(outcome).rows
    assert lab.played <= 250


@pytest.mark.slow
def test_a_team_with_no_other_task_fulfils_a_hard_one_more_often(run_study):
    _, outcome = run_study("tasks", games=4000, focus="city-18", calibrate=False)
    usual, alone = (outcome.ledger.row("task:city-18", "fulfilled", each) for each in ("", "as the only task"))
    assert alone.low > usual.high
    assert any("A team with no other task" in finding.evidence for finding in report_on(outcome).findings)


@pytest.mark.slow
def test_a_what_if_gives_each_whole_rule_says_what_stayed_and_leaves_out_the_rest(run_study):
    _, outcome = run_study("tiles", games=900, players=2, tries={"role.beekeeper.points": "1"}, **QUICK)
    report = report_on(outcome)
    told = " ".join(f"{each.headline} {each.evidence} {each.advice}" for each in report.findings)
    assert "At the end it scores 2 per meadow" in told and "at the end stay 2" in report.rows[0].detail
    assert "miller" not in told and outcome.recommended is None
    assert [table.title for table in report.tables if table.title in ("How each is used", "Choices")] == []


def test_the_players_can_be_tried():
    manifest = draft(Request("tiles", {"players": 2, "tries": {"players": "3,5"}}))
    assert [len(match.players) for match in map(manifest.unpack, manifest.variants.values())] == [3, 5]


@pytest.mark.parametrize(
    ("study", "keys", "message"),
    [
        ("tiles", {"tries": {"players": "9"}}, "2 to 6"),
        ("tasks", {"tries": {"players": "3"}}, "two equal teams"),
        ("games", {"tries": {"players": "2-4"}}, "one table"),
    ],
)
def test_players_that_cannot_be_tried_are_refused(study, keys, message):
    with pytest.raises(InputError, match=message):
        draft(Request(study, keys))


@pytest.mark.slow
def test_a_what_if_about_several_subjects_opens_with_what_goes_out_of_line(run_study):
    variants = {"poor": {"role.beekeeper.rates": 1}, "rich": {"role.beekeeper.rates": 30}}
    keys = QUICK | {"focus": ["beekeeper", "miller"], "variants": variants}
    answer = report_on(run_study("tiles", games=1500, players=2, **keys)[1]).answer
    assert "“rich”" in answer and "beekeeper is too strong" in answer


@pytest.mark.slow
def test_a_what_if_that_uses_its_budget_keeps_games_for_verdicts_that_open_again(run_study, monkeypatch):
    settle, spare = tiles_study.settle, []

    def watched(survey, games, first):
        spare.append(games - sum(first.values()))
        return settle(survey, games, first)

    monkeypatch.setattr(tiles_study, "settle", watched)
    run_study("tiles", games=6000, players=2, tries={"role.beekeeper.rates": "12"}, **QUICK)
    assert 300 < spare[-1] < 3000


@pytest.mark.slow
def test_the_time_announced_allows_for_variants_that_are_slower_to_play(tmp_path):
    class Planned(Exception):
        pass

    class Listener(Monitor):
        def plan(self, parts, seconds, workers):
            raise Planned(seconds / sum(games for _, games in parts))

    def seconds_a_game(*added):
        variants = {name: {"sets": ["base", "millers-beekeepers", name]} for name in added}
        manifest = draft(Request("tiles", {"games": 6000, "players": 2, "variants": variants, **QUICK}))
        folder, listener = tmp_path / str(len(added)), Listener()
        with pytest.raises(Planned) as told, open_lab(folder, manifest, LocalPool(1, listener), listener) as lab:
            conclude(lab)
        return told.value.args[0]

    assert seconds_a_game("tower", "princess-and-dragon") > 1.5 * seconds_a_game()
