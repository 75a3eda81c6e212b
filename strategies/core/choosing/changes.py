"""What an answer gains where the map stays as it was: only the figures that came or left are forecast again."""

from sim.core.jit import bits, kernel, local
from sim.core.layout import FIELD, Rules
from sim.core.places import kind_of, named_figure
from sim.core.state import ALL_FIGURES, Game, Standing
from sim.core.undo import FIGURE, PIECE, Changes
from strategies.core.value.board import Board, listed
from strategies.core.value.features import Forecast, feature_value
from strategies.core.value.fields import field_value
from strategies.core.value.figures import figure_price, price_at_home
from strategies.core.value.likings import liking_for_feature, liking_for_post
from strategies.core.value.position import ValuedPosition
from strategies.core.value.posts import Post, read_post
from strategies.core.value.roles import value_post
from strategies.core.value.standings import value_of_scores
from strategies.core.value.things import OF_POSTS, Things, Touched, as_held, touch_feature, value_of_things


@kernel
def _gain_on_feature(things: Things, board: Board, table: Game, rules: Rules, root: int, foresight: bool) -> float:
    """Leaves it in `things.held` as it now is."""
    before = listed(board, table, rules, root)
    held = as_held(things, board, table, rules, before, root)
    if held.form == FIELD:
        return field_value(held, board.stance, held.points, foresight) * (held.seats != 0) - before.value
    return feature_value(held, board.stance, foresight) - before.value


@kernel
def _for_coming(held: Forecast, board: Board, table: Game, rules: Rules, figure: Standing, foresight: bool) -> float:
    """The liking for a new figure, what it costs beyond the next to come home, and the value of one in a role."""
    stance, post = board.stance, local(Post)
    price = figure_price(stance, rules, figure.kind)
    dearer = price - price_at_home(stance, rules, figure.seat, figure.kind)
    if figure.segment == 0:
        read_post(post, board, table, rules, figure, foresight)
        value_post(post, board, table, rules, price, foresight)
        return post.value - dearer + foresight * liking_for_post(post, board, rules)
    if rules.followers >> figure.kind & 1 == 0:
        return foresight * stance.likings.figure[figure.kind]
    return foresight * liking_for_feature(held, stance, rules, figure.kind) - dearer * (1.0 - held.soon)


@kernel
def gain_from_changes(
    things: Things, changes: Changes, position: ValuedPosition, game: Game, table: Game, rules: Rules
) -> float:
    """From the game that was last evaluated to a table, but with the learned value of that in place of its gain."""
    board, touched, foresight = position.board, local(Touched), things.supplies.prospects.foresight
    stance = board.stance
    gain = value_of_scores(stance, table) - value_of_scores(stance, game)
    for seat in range(game.players):
        for kind in bits(game.seats[seat].figures | table.seats[seat].figures):
            more = table.seats[seat].home[kind] - game.seats[seat].home[kind]
            gain += stance.stake[1 << seat] * more * price_at_home(stance, rules, seat, kind) if more else 0.0
    touched.first, touched.supplies, things.stamp = table.count.segments, True, things.stamp + 1
    for index in range(changes.count):
        change = changes.all[index]
        if change.kind == PIECE:
            touched.watchers |= OF_POSTS
            for segment in range(kind_of(table, rules, change.subject).segment_count):
                touch_feature(touched, things, table.root[table.tiles[change.subject].first + segment])
        if change.kind != FIGURE:
            continue
        figure = named_figure(table if change.amount > 0 else game, change.figure)
        root = table.root[figure.segment]
        if figure.segment:
            on_feature = _gain_on_feature(things, board, table, rules, root, foresight)
            gain, things.seen[root] = gain + on_feature * (things.seen[root] != things.stamp), things.stamp
            touch_feature(touched, things, root)
        else:
            touched.watchers |= OF_POSTS
            is_seen = change.amount < 0 and change.figure - ALL_FIGURES < position.posts.count
            gain -= position.posts.all[change.figure - ALL_FIGURES].value if is_seen else 0.0
        if change.amount > 0 and figure.seat == stance.me:
            gain += _for_coming(things.held, board, table, rules, figure, foresight)
    return gain + value_of_things(things, position, table, rules, touched)
