"""Abuse: the best that a team fitted to lean on one action achieves against the all-round buyer."""

from dataclasses import replace

from analysis.search.gauge import Setup, joined
from analysis.spec.plan import Lab
from analysis.stats import Reading
from analysis.studies.actions.buyer import FITTING_STREAMS, POINT_VALUE, has_buyer
from analysis.studies.actions.gauge import challenger_wins, contest
from analysis.studies.actions.targets import Targets, studied
from strategies.lineup import Player
from strategies.roster import reweigh

LEANS = (0.3, 0.8, 2.0)  # the extra liking tried, as multiples of the price and 2
LADDER_SHARE = 0.45
REFIT_FROM = 24_000  # games for one action, from which the optimiser goes on from the best of the ladder


def measure(lab: Lab, setup: Setup, targets: Targets, games: int) -> list[Reading]:
    """Fit an abuser of each action on some deals, and play it on others."""
    if not has_buyer(setup.players[0]):
        return []
    each = games // len(studied(lab.experiment, setup.rules))
    refit_games = each // 3 if each >= REFIT_FROM else 0
    each -= refit_games
    abusers = _best_of_ladder(lab, setup, int(each * LADDER_SHARE))
    for action, abuser in abusers.items() if refit_games else ():
        abusers[action] = lab.refit(
            joined(setup.name, abuser.name), setup.rules, abuser, games=refit_games,
            stream=setup.stream + FITTING_STREAMS,
            only=[f"lean.{action}", POINT_VALUE], against=setup.players[0],
        )  # fmt: skip
    arms = {a: contest(setup, f"leaning on {a}", each * (1 - LADDER_SHARE), abuser) for a, abuser in abusers.items()}
    lab.play(list(arms.values()))
    return [
        challenger_wins(lab.rows(arm)).named(
            f"action:{action}", "abuse", "share", band=(0.0, targets.abuse), verdicts=("too dear", "too cheap"),
        )
        for action, arm in arms.items()
    ]  # fmt: skip


def _best_of_ladder(lab: Lab, setup: Setup, games: int) -> dict[str, Player]:
    elsewhere = replace(setup, stream=setup.stream + FITTING_STREAMS)
    ladders = {
        action.id: [
            contest(
                elsewhere, f"fitting: {lean:g} for {action.id}", games / len(LEANS), _leaning(setup, action.id, lean)
            )
            for lean in (round(multiple * (action.price + 2), 1) for multiple in LEANS)
        ]
        for action in studied(lab.experiment, setup.rules)
    }
    lab.play([arm for ladder in ladders.values() for arm in ladder])
    return {
        action: max(ladder, key=lambda arm: _or_nothing(challenger_wins(lab.rows(arm)))).match.players[0]
        for action, ladder in ladders.items()
    }


def _or_nothing(wins: Reading) -> float:
    return wins.value if wins.known else 0.0


def _leaning(setup: Setup, action: str, lean: float) -> Player:
    player = setup.players[0]
    return reweigh(player, {f"lean.{action}": lean}).model_copy(update={"name": f"{player.name} leaning on {action}"})
