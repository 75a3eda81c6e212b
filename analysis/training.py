"""Fitting a strategy's weights on a pool's workers, and confirming the result on fresh deals."""

from sim.model import RuleSet
from strategies.lineup import Player


def can_be_fitted(player: Player) -> bool:
    raise NotImplementedError


def training_games(rules: RuleSet, player: Player, seats: int) -> int:
    raise NotImplementedError


class Trainer:
    pass
