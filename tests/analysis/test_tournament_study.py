"""Tournaments on real games: formats, tables of every size, and bad settings."""

import pytest

from reports.studies import report_on
from sim.errors import InputError


def headline(outcome, measure):
    rows = outcome.estimates.query("measure == @measure and variant == '' and subject.str.startswith('strategy')")
    return rows.set_index(rows["subject"].str.removeprefix("strategy:"))


@pytest.mark.parametrize(("players", "team"), [(2, False), (3, False), (6, False), (4, True)])
def test_equals_get_a_half_at_any_table_and_the_stronger_ranks_first(run_study, players, team):
    entrants = ["random", "greedy", "random"]
    _, outcome = run_study("tournament", games=600, strategies=entrants, players=players, team=team)
    assert headline(outcome, "elo")["value"].idxmax() == "greedy"
    assert headline(outcome, "nash_weight")["value"].to_dict() == {"random": 0, "greedy": 1, "random (2)": 0}
    shares = outcome.estimates.query("measure == 'win_share'").set_index(["subject", "variant"])["value"]
    assert shares["strategy:random", "against random (2)"] == pytest.approx(0.5)
    assert shares["strategy:greedy", "against random"] + shares["strategy:random", "against greedy"] == pytest.approx(1)
    assert report_on(outcome).findings[0].headline == "The strongest entrant is greedy."


def test_a_clean_sweep_of_a_few_deals_names_no_strongest(run_study):
    _, outcome = run_study("tournament", games=60, strategies=["random", "greedy", "random"])
    assert report_on(outcome).findings[0].headline == "Too few games to tell anything yet."


def test_a_gauntlet_plays_only_its_challenger(run_study):
    settings = {"Format": "Gauntlet", "challenger": "greedy"}
    lab, outcome = run_study("tournament", games=40, strategies=["random", "greedy", "casual"], tournament=settings)
    assert set(lab.store.scan_all().collect()["variant"]) == {"greedy v random", "greedy v casual"}
    assert "did not meet" in " ".join(report_on(outcome).assumptions)


@pytest.mark.parametrize(("sequential", "games", "verdict"), [(True, 80, "weaker"), (False, 400, "")])
def test_a_head_to_head_stops_once_it_is_decided(run_study, sequential, games, verdict):
    settings = {"format": "head-to-head", "sequential": sequential}
    lab, outcome = run_study("tournament", games=400, strategies=["random", "greedy"], tournament=settings)
    assert lab.stored_games() == games
    assert headline(outcome, "win_share")["verdict"]["random"] == verdict
    assert report_on(outcome).findings[0].headline == "The strategy greedy beats random."


def test_a_sweep_compares_the_ratings(run_study):
    sweep = {"figure.meeple.count": [1]}
    _, outcome = run_study("tournament", games=300, strategies=["random", "greedy"], sweep=sweep)
    changes = outcome.estimates.query("variant == 'figure.meeple.count=1'").set_index(["subject", "measure"])
    assert changes["high"]["strategy:greedy", "margin_change"] < 0


@pytest.mark.parametrize(
    ("entrants", "settings", "message"),
    [
        (["greedy"], {}, "2 to 24 entrants"),
        (["greedy", "random", "expert"], {"format": "head-to-head"}, "takes 2 entrants"),
        (["greedy", "random"], {"format": "gauntlt"}, "did you mean 'gauntlet'"),
        (["greedy", "random"], {"fromat": "gauntlet"}, "did you mean 'format'"),
        (["greedy", "random"], {"format": "gauntlet", "challenger": "gredy"}, "did you mean 'greedy'"),
        (["greedy", "random"], {"margin": 0.7}, "margin: must be less than 0.5"),
    ],
)
def test_bad_settings_are_refused_plainly(run_study, entrants, settings, message):
    with pytest.raises(InputError, match=message):
        run_study("tournament", strategies=entrants, tournament=settings)
