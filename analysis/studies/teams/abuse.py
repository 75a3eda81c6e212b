"""Abuse: the best that a team fitted to lean on one action achieves against the all-round buyer."""

from dataclasses import dataclass, replace

from analysis.search.gauge import Setup, around, joined
from analysis.spec.plan import Arm, Lab
from analysis.stats import Reading
from analysis.studies.teams.aims import Targets, studied
from analysis.studies.teams.buyer import FITTING_STREAMS, POINT_VALUE, has_buyer
from analysis.studies.teams.prices import PRICE_VERDICTS, challenger_wins, contest
from strategies.lineup import Player
from strategies.roster import shifted

LEANS = (0.3, 0.8, 2.0)  # the extra liking tried, as multiples of the price and 2
LADDER_SHARE = 0.45
REFIT_FROM = 24_000  # games for one action, from which the optimiser goes on from the best of the ladder


@dataclass(frozen=True)
class AbuseGauge:
    """Its games depend on each other, so it plays them as it reads."""

    targets: Targets

    def arms(self, setup: Setup, games: int) -> list[Arm]:
        return []

    def read(self, lab: Lab, setup: Setup, games: int) -> list[Reading]:
        return measure(lab, setup, self.targets, games)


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
    names = {action: f"leaning on {action} by {dict(p.weights)[f'lean.{action}']:g}" for action, p in abusers.items()}
    arms = {a: contest(setup, names[a], each * (1 - LADDER_SHARE), abuser) for a, abuser in abusers.items()}
    lab.play(list(arms.values()))
    line = {"band": (0.0, targets.abuse), "verdicts": PRICE_VERDICTS}
    wins = {f"action:{action}": challenger_wins(lab.rows(arm)) for action, arm in arms.items()}
    return [around(share.named(subject, "abuse", "share", **line), 0.5) for subject, share in wins.items()]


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
    return shifted(player, {f"lean.{action}": lean}).model_copy(update={"name": f"{player.name} leaning on {action}"})
