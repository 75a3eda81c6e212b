"""What the final scoring would pay, with the table left as it is."""

from sim.core.jit import kernel
from sim.core.layout import OVER, Rules
from sim.core.roles import end_count, is_paid, role_index, role_worth
from sim.core.scoring import holders
from sim.core.state import Game
from sim.core.worth import worth_to


@kernel
def projected_score(game: Game, rules: Rules, seat: int) -> int:
    """For features and roles. Only `finish`, on a copy, knows what rules and tokens would add."""
    total = game.seats[seat].score
    if game.now.phase == OVER:
        return total
    for index in range(game.count.figures):
        root = game.root[game.figures[index].segment]
        pays = game.figures[index].seat == seat
        for earlier in range(index if pays else 0):
            pays &= game.figures[earlier].seat != seat or game.root[game.figures[earlier].segment] != root
        if pays and holders(game, rules, root) >> seat & 1:
            total += worth_to(game, rules, root, seat, 0)
    for index in range(game.count.posts):
        post = game.posts[index]
        if post.seat == seat and is_paid(game, rules, index):
            total += role_worth(game, rules, post, end_count(rules.roles[role_index(rules, post)], post.stage))[1]
    return total
