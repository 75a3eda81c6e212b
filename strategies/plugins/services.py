"""The heavy parts of a compiled plug-in's view. They are compiled once and called by address, so that a plug-in
itself compiles in seconds. They take the rules' records only, since their cache knows nothing of `strategies.core`.
"""

from sim.core.jit import entry, local
from sim.core.layout import CHANGE_TASK, DRAW_MORE, FIELD, NONE, SWAP, Rules
from sim.core.listing import Moves, list_moves
from sim.core.moves import BUY, DRAW, action_of, verb_of
from sim.core.roles import end_region, role_index, role_worth
from sim.core.scoring import cities_fed, majority, worth
from sim.core.state import OVER, Game, Hand, Secrets, copy_game
from sim.core.steps import apply, change_table


@entry
def count_moves(found: Moves, game: Game, rules: Rules, hand: Hand, spare: Game) -> int:
    list_moves(found, game, rules, hand, spare)
    return found.count


@entry
def try_move(after: Game, game: Game, rules: Rules, hand: Hand, heeds_tasks: bool, move: int) -> int:
    """Make a legal move on a copy. Whatever it would draw stays unknown, and so do the other team's tasks."""
    copy_game(after, game, rules)
    effect = rules.actions[action_of(move)].effect if verb_of(move) == BUY else NONE
    if effect in (DRAW_MORE, SWAP, CHANGE_TASK):
        change_table(after, rules, move)
        after.now.tile = NONE if effect == SWAP else after.now.tile
    elif move != DRAW:
        secrets = local(Secrets)
        if heeds_tasks:
            secrets.hands[game.now.decider & 1] = hand
        apply(after, rules, secrets, move)
    return 0


@entry
def projected_score(game: Game, rules: Rules, seat: int) -> int:
    """What `finish` would make of a seat's score, with the table left as it is."""
    total = game.seats[seat].score
    if game.now.phase == OVER:
        return total
    for index in range(game.count.figures):
        root = game.root[game.figures[index].segment]
        pays = game.figures[index].seat == seat
        for earlier in range(index if pays else 0):
            pays &= game.figures[earlier].seat != seat or game.root[game.figures[earlier].segment] != root
        feature = game.features[root]
        if pays and majority(game, rules, feature.strength) >> seat & 1:
            length = feature.tiles
            if rules.terrains[feature.terrain].form == FIELD:
                feature.tiles = cities_fed(game, rules, root)
            total += worth(rules, feature, feature.open == 0)
            feature.tiles = length
    for index in range(game.count.posts):
        post = game.posts[index]
        if post.seat == seat:
            role = rules.roles[role_index(rules, post)]
            total += role_worth(game, rules, post, role.end, end_region(role, post.stage))[1]
    return total


ENTRIES = (count_moves, try_move, projected_score)
