"""A player's choice beside that of its slow twin."""

from dataclasses import dataclass

from sim.core.layout import PLACING
from sim.game.position import Position, copied
from strategies import minds
from strategies.core.choosing.ranking import EACH_SORT, Ranking
from strategies.core.players import entries
from strategies.lineup import Player


@dataclass(frozen=True)
class Comparison:
    """Gains in points. The first two are the player's own figures."""

    pruned: float  # of the move that it chooses
    unpruned: float  # of the best one, had every placement got a trial
    twin_of_choice: float
    twin_best: float


def compare_with_twin(position: Position, player: Player) -> Comparison | None:
    """For `greedy` or an expert with a tile in hand, purchases and offers in place of a figure aside."""
    if position.now.phase != PLACING:
        return None
    space, foresight = minds.workspace_for(position.tables), player.brain != "greedy"
    mind = minds.mind_of(player, position.book.rules, position.state.players)
    mind.hand, decide = position.hand, entries.expert if foresight else entries.greedy
    if position.book.rules.has_mechanisms:
        decide, position = entries.with_rules, position.copy()
        position.state.limits[position.now.decider].barred_actions = -1
        position.state.limits[position.now.decider].barred_rules |= position.tables.offers

    def ranked(size: int) -> Ranking:
        space.wanted = size - 1
        decide(position.state, position.tables, copied(mind), space)
        return copied(space.choice)

    pruned, unpruned, space.wanted = ranked(1), ranked(EACH_SORT), 0
    entries.from_scratch(position.state, position.tables, mind, space, foresight)
    found = space.scratch.found
    gains = {found.moves[index]: space.scratch.gains[index] for index in range(found.count)}
    return Comparison(pruned.values[0], unpruned.values[0], gains[pruned.moves[0]], space.choice.values[0])
