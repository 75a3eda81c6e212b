"""The fitter, by itself and as the first stage of a run."""

import json

import pytest
from lineups import MILLERS, player, rules_of

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.fitting import training
from analysis.fitting.training import Confirmation, Trainer
from analysis.runs import reopen
from analysis.spec.manifest import Manifest, read_manifest
from strategies import roster, weighting

FEW = ("farm.claim", "line.claim", "figure.price")


def trainer(rules, seats=2):
    return Trainer(LocalPool(1, Monitor()), Monitor(), rules, seats)


@pytest.mark.parametrize(("team", "seats"), [(False, 2), (False, 3), (True, 4)])
def test_a_fit_resumes_from_any_round_to_the_same_weights(team, seats):
    rules, states = rules_of(team=team), []
    start, options = player("expert", rules), {"games": 60, "seed": 1, "only": FEW}
    whole = trainer(rules, seats).fit(start, **options, remember=lambda state: states.append(json.dumps(state)))
    assert {name for name, _ in set(whole.weights) - set(start.weights)} <= set(FEW)
    assert any(json.loads(states[-1])["place"])
    for state in states:
        assert trainer(rules, seats).fit(start, **options, state=json.loads(state)) == whole


def test_weights_that_prove_worse_are_not_returned(monkeypatch):
    monkeypatch.setattr(Trainer, "_confirm", lambda *_: Confirmation(share=0.4, error=0.01, even=0.5, deals=1000))
    start = player("expert", rules_of())
    assert trainer(rules_of()).fit(start, games=60, seed=1, only=FEW) == start


@pytest.mark.parametrize(
    ("share", "words"), [(0.55, "The gain is confirmed"), (0.51, "No gain is confirmed"), (0.45, "are kept")]
)
def test_the_verdict_follows_the_interval(share, words):
    assert words in Confirmation(share, error=0.01, even=0.5, deals=1000).verdict("expert")


def test_only_weights_that_matter_are_fitted_and_a_style_keeps_its_own():
    def names(name, rules):
        return set(weighting.fitted_names(player(name, rules), rules, 2))

    plain = names("expert", rules_of())
    assert not plain & {"task.prize", "buy.reserve", "count.field", "habit.slip"}
    assert "count.field" in names("expert", rules_of(MILLERS))
    assert {"task.prize", "buy.reserve"} <= names("expert", rules_of(team=True))
    assert plain - names("farmer", rules_of()) == set(weighting.shipped("farmer").own)


@pytest.mark.slow
def test_a_fit_recovers_from_a_planted_bad_weight():
    rules = rules_of()
    good = player("expert", rules)
    right, harm = dict(good.weights)["farm.claim"], 6 * weighting.dial_of("farm.claim").step
    fitter = trainer(rules)
    fitted = fitter.fit(roster.reweigh(good, {"farm.claim": right + harm}), games=60_000, seed=1, only=FEW)
    assert abs(dict(fitted.weights)["farm.claim"] - right) < 0.65 * harm
    assert fitter.confirmation.low > fitter.confirmation.even


def test_refit_is_resumed_and_its_weights_are_stored_with_the_run(run_study, tmp_path, monkeypatch):
    monkeypatch.setattr("analysis.execution.lab.training_games", lambda *_: 100)
    keys = {"strategies": ["expert", "greedy"], "games": 20, "refit": True}
    whole, _ = run_study("games", **keys)
    save = Manifest.save

    def save_and_stop(manifest, folder):
        save(manifest, folder)
        if any(fit.state and fit.state["rounds"] == 2 for fit in manifest.fits.values()):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Manifest, "save", save_and_stop)
        run_study("games", folder=tmp_path, **keys)
    rounds, move = [], training._move
    monkeypatch.setattr(training, "_move", lambda stage, *a, **k: (rounds.append(stage.rounds), move(stage, *a, **k)))
    resumed, _ = run_study("games", folder=tmp_path, **keys)

    assert rounds == [2, 3]
    (fit,) = read_manifest(tmp_path).fits.values()
    assert "fresh deals" in fit.verdict
    assert resumed.players == whole.players == (fit.result, player("greedy", whole.rules))
    assert fit.result != player("expert", whole.rules)
    assert resumed.store.scan_all().collect().equals(whole.store.scan_all().collect())
    stored = reopen(tmp_path)
    stored.refit_players()
    assert (stored.players, stored.partial) == (whole.players, False)
