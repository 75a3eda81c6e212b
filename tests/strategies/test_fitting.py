"""The learner: its estimator on made-up tosses, its rounds, and its place before a run."""

import json

import numpy as np
import pytest
from lineups import MILLERS, match_of, player, rules_of

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.fitting import learning
from analysis.fitting.confirming import Confirmation
from analysis.fitting.learning import Learner, Progress
from analysis.runs import reopen
from analysis.spec.manifest import Manifest, read_manifest
from strategies import roster, tosses, weighting

FEW = ("farm.claim", "line.claim", "figure.price")
FARMER = ("like.role.farmer", "like.early.farmer")


def learner(rules, seats=2):
    return Learner(LocalPool(1, Monitor()), Monitor(), (rules, seats))


def made_up(seed, lacking, rows=200_000):
    """Tosses of a player whose liking lacks so many points, and of whose other gains 0.8 comes true."""
    dice, step = np.random.default_rng(seed), weighting.dial_of(FARMER[0]).step
    left, gain, takes = dice.integers(71, size=rows), -dice.exponential(2, rows), dice.integers(-1, 2, rows)
    chance = 0.5 / (1 + (gain / 3) ** 2)
    played = dice.random(rows) < chance
    surprise = played * 0.8 * (gain + lacking * takes) + dice.normal(3, 2 * np.sqrt(left + 5))
    return tosses._evidence(np.column_stack([left, gain, chance, played, surprise, step * takes]), is_race=False)


@pytest.mark.parametrize("lacking", [0, -3])
def test_a_planted_error_is_found_at_its_size_and_with_an_honest_error(lacking):
    misses = []
    for seed in range(20):
        progress = Progress(0, 1.0, {FARMER[0]: 0.0}, {})
        learning._move(progress, [made_up(seed, lacking, 50_000)])
        misses.append((progress.values[FARMER[0]] - lacking) / progress.errors[FARMER[0]])
    assert abs(np.mean(misses)) < 0.7
    assert 0.6 < np.std(misses) < 1.5


def test_evidence_is_the_same_in_any_order_of_the_sums():
    rows = np.random.default_rng(1).uniform(0.1, 0.9, (5000, 9))
    one, other = (tosses._evidence(each, is_race=False) for each in (rows, rows[::-1]))
    assert (one.square.tolist(), one.side.tolist(), one.noise) == (
        other.square.tolist(),
        other.side.tolist(),
        other.noise,
    )


@pytest.mark.parametrize(
    ("sets", "teaches", "idle"),
    [
        (("base",), ("farm.claim", "like.role.monk"), ("task.prize", "learned.turn.always", "per.crowd.farm.claim")),
        (("base", "watchtowers"), ("learned.finish.likely",), ("learned.title.always", "learned.stage.likely")),
    ],
)
@pytest.mark.slow
def test_a_weight_has_slopes_only_where_it_bears_on_a_move(sets, teaches, idle):
    found = tosses.play(match_of(rules_of(sets), "expert"), (*teaches, *idle), 1, 0, 6)
    assert (np.diag(found.square)[1:] > 0).tolist() == [True] * len(teaches) + [False] * len(idle)


@pytest.mark.slow
def test_the_slopes_of_the_forecast_are_the_same_whether_or_not_the_function_is_learned_too():
    match = match_of(rules_of(("base", "watchtowers")), "expert")
    alone, both = (tosses.play(match, (*FEW, *more), 1, 0, 2) for more in ((), ("learned.finish.likely",)))
    assert alone.square.tolist() == both.square[:-1, :-1].tolist()


@pytest.mark.parametrize(("team", "seats"), [(False, 2), (False, 3), (True, 4)])
@pytest.mark.slow
def test_a_fit_resumes_from_any_round_to_the_same_weights(team, seats):
    rules, states = rules_of(team=team), []
    start = player("expert", rules)
    whole = learner(rules, seats).learn(start, FEW, 60, 1, remember=lambda state: states.append(json.dumps(state)))
    assert whole.values != {name: dict(start.weights)[name] for name in FEW}
    for state in states:
        assert learner(rules, seats).learn(start, FEW, 60, 1, state=json.loads(state)) == whole


@pytest.mark.bounds
def test_a_few_games_mend_nothing():
    start = player("expert", rules_of())
    assert learner(rules_of()).mend(start, FARMER, 100, 1) == start


@pytest.mark.slow
def test_weights_that_prove_worse_are_not_returned(monkeypatch):
    monkeypatch.setattr(learning, "confirm", lambda *_: Confirmation(share=0.4, error=0.01, even=0.5, deals=1000))
    start = player("expert", rules_of())
    assert learner(rules_of()).train(start, games=60, seed=1, remember=lambda state: None) == start


@pytest.mark.parametrize(
    ("share", "words"), [(0.55, "The gain is confirmed"), (0.51, "No gain is confirmed"), (0.45, "are kept")]
)
def test_the_verdict_follows_the_interval(share, words):
    assert words in Confirmation(share, error=0.01, even=0.5, deals=1000).verdict("expert")


def test_only_weights_that_matter_are_fitted_and_a_style_keeps_its_own():
    def names(name, rules):
        return set(weighting.fitted_names(player(name, rules), rules))

    plain = names("expert", rules_of())
    assert not plain & {"task.prize", "buy.reserve", "count.field", "habit.slip", "learned.turn.always"}
    assert "count.field" in names("expert", rules_of(MILLERS))
    assert {"task.prize", "buy.reserve"} <= names("expert", rules_of(team=True))
    assert "learned.turn.always" in names("expert", rules_of(("base", "river-2")))
    assert plain - names("farmer", rules_of()) == set(weighting.shipped("farmer").own)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sets", "name", "harm", "games"),
    [(("base",), "farm.claim", 5.0, 40_000), (("base", "german-monasteries"), "learned.end.always", -1.0, 6_000)],
)
def test_a_fit_recovers_from_a_planted_bad_weight(sets, name, harm, games):
    rules = rules_of(sets)
    good = player("expert", rules)
    right = dict(good.weights)[name]
    mended = learner(rules).mend(roster.reweigh(good, {name: right + harm}), [name], games, 1)
    assert abs(dict(mended.weights)[name] - right) < 0.65 * abs(harm)


@pytest.mark.slow
def test_a_team_that_swaps_its_tile_far_too_readily_learns_not_to():
    rules = rules_of(team=True)
    keen = roster.reweigh(player("expert", rules), {"lean.swap-tile": 25.0})
    assert dict(learner(rules, 4).mend(keen, ["lean.swap-tile"], 12_000, 1).weights)["lean.swap-tile"] < 22


@pytest.mark.slow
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
    rounds, move = [], learning._move
    monkeypatch.setattr(
        learning, "_move", lambda progress, found: (rounds.append(progress.rounds), move(progress, found))
    )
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
