"""The step machine. `game.now` holds the pending decision, and `apply` takes one legal move."""

from sim.core.board import follow_river, lay_anywhere, lay_tile, relocate
from sim.core.buying import buyable, place_in_hand, price_of
from sim.core.chance import (
    DICE,
    SHUFFLES,
    deal_hands,
    deal_tiles,
    next_face,
    next_task,
    shuffle_back,
    stream_key,
    take_task,
)
from sim.core.decisions import ask, effect_of
from sim.core.drawing import can_draw, held_on_offer, keep_in_hand, pass_on, show_hand, take_held, take_tile
from sim.core.errands import answer, errand_at_hand, show_face, take_spot
from sim.core.flow import (
    add_figure,
    begin_turn,
    follow_drawing,
    follow_laying,
    follow_purchase,
    go_on,
    open_ledger,
    score_all,
    score_apart,
)
from sim.core.jit import apart, clear, inline, kernel
from sim.core.laying import find_places
from sim.core.layout import (
    ADDING,
    CHANGE_TASK,
    CHOOSING,
    CLAIM,
    DISCARDING,
    DRAW_MORE,
    DRAWING,
    JOIN,
    KEEPING,
    MOVE,
    NONE,
    OVER,
    PLACING,
    RECALL,
    ROLLING,
    ROTATE,
    STAYING,
    SWAP,
    Rules,
)
from sim.core.moves import ANSWER, BUY, DECLINE, NO_MOVE, action_of, cell_of, rot_of, subject_of, verb_of, with_subject
from sim.core.roles import asked_post, note_tile, recall, settle_stay
from sim.core.rule_layout import DRAWN
from sim.core.state import DRAWN_GAME, ON_GAME_POINTS, ON_TASK_POINTS, Game, Hand, Secrets, clear_map, side_of
from sim.core.tasks import check_tasks


@kernel
def _seat_players(game: Game, rules: Rules) -> None:
    for index in range(game.players):
        seat = game.seats[index]
        clear(seat)
        seat.score = game.limits[index].start_points
        for kind in range(rules.figure_kind_count):
            seat.home[kind] = rules.figures[kind].count * (~game.limits[index].barred_figures >> kind & 1)
            seat.figures |= (seat.home[kind] > 0) << kind
        for kind in range(rules.held_kind_count):
            seat.held[kind] = rules.held_copies[kind]
        for source in range(rules.source_count):
            clear(game.accounts[index][source])


@kernel
def _forget_teams(game: Game, rules: Rules, kind: int) -> None:
    """Clear what an earlier game noted on the segments that a new tile is about to take."""
    for index in range(rules.kinds[kind].segment_count):
        clear(game.links[game.count.segments + index])


@kernel
def start(game: Game, rules: Rules, secrets: Secrets, key: int) -> None:
    """Set up the deal with this key. The caller has set `players`, `limits` and `play_on`."""
    if rules.teams:
        clear(game.teams)
        deal_hands(secrets, rules, key)
    clear_map(game)
    game.count.figures = game.count.posts = game.count.scorings = game.count.piles = game.count.captives = 0
    _seat_players(game, rules)
    now = game.now
    clear(now)
    clear(game.order)
    open_ledger(game, rules)
    if rules.on_sale:
        clear(game.bought)
    now.tile = now.joins = now.winner = now.source = NONE
    now.left, now.river_left = rules.copy_count, rules.river_count
    for kind in range(rules.kind_count):
        game.unseen[kind] = rules.deck[kind]
    deal_tiles(secrets, rules, key)
    secrets.shuffles.state, secrets.dice, secrets.loaded = stream_key(key, SHUFFLES), stream_key(key, DICE), 0
    now.shown = rules.kinds[rules.start].marks
    _forget_teams(game, rules, rules.start)
    lay_anywhere(game, rules, rules.start, 0, 0, 0)
    follow_river(game, rules, 0)
    now.phase = DRAWING if now.left else OVER


@kernel
def team_score(game: Game, team: int) -> int:
    total = 0
    for seat in range(team, game.players, 2):
        total += game.seats[seat].score
    return total


@apart
def finish(game: Game, rules: Rules) -> None:
    """The tiles have run out: do the final scoring."""
    now = game.now
    score_all(game, rules)
    now.phase = OVER
    if rules.teams and now.winner == NONE:
        task_lead = game.teams[0].task_points - game.teams[1].task_points
        lead = task_lead or team_score(game, 0) - team_score(game, 1)
        now.ending = ON_TASK_POINTS if task_lead else ON_GAME_POINTS if lead else DRAWN_GAME
        now.winner = NONE if lead == 0 else 0 if lead > 0 else 1


@inline
def hold(game: Game, rules: Rules, kind: int) -> None:
    """Give the mover a tile to lay, or to discard if it fits nowhere."""
    game.now.tile, fits = kind, find_places(game, rules, kind)
    if rules.on[DRAWN] and fits and not game.now.was_announced:
        if follow_drawing(game, rules):
            return
        fits = find_places(game, rules, kind) if game.count.piles else True
    ask(game, PLACING if fits else DISCARDING, game.now.seat, NONE, False)


@inline
def _next_turn(game: Game, rules: Rules) -> None:
    if pass_on(game, rules):
        game.now.joins = NONE
        ask(game, DRAWING, game.now.seat, NONE, game.now.left == 0)
    else:
        finish(game, rules)


@inline
def _end_turn(game: Game, rules: Rules, secrets: Secrets) -> None:
    now = game.now
    if rules.teams and check_tasks(game, rules, secrets):
        now.phase = OVER
    else:
        _next_turn(game, rules)


@inline
def place(game: Game, rules: Rules, move: int) -> None:
    """Lay the tile in hand, and put the figure."""
    now, tile = game.now, game.count.tiles
    if rules.teams:
        _forget_teams(game, rules, now.tile)
    lay_tile(game, rules, now.tile, cell_of(move), rot_of(move))
    if rules.kinds[now.tile].in_river:
        follow_river(game, rules, tile)
    now.turn, now.shown = now.turn + 1, now.shown | rules.kinds[now.tile].marks
    now.tile, now.has_laid = NONE, True
    note_tile(game, game.tiles[tile].x, game.tiles[tile].y)
    follow_laying(game, rules, move)


@apart
def place_and_score(game: Game, rules: Rules, move: int) -> None:
    """For a look at the table as a placement leaves it: the choices that could come between are passed over."""
    place(game, rules, move)
    score_apart(game, rules, game.count.tiles - 1)


@inline
def _pay_price(game: Game, rules: Rules, index: int) -> None:
    seat, token = game.now.seat, rules.actions[index].token
    price = price_of(game, rules, index, seat)
    if token == NONE:
        game.seats[seat].score -= price
        game.seats[seat].spent += price
    else:
        game.ledger.holdings.tokens[seat][token] -= price
    game.bought[side_of(rules, seat)][index] += 1
    game.now.has_bought = True


@apart
def change_table(game: Game, rules: Rules, move: int) -> None:
    """Carry out a move, but for what needs the secrets. `flow.go_on` then carries the turn on."""
    now, effect, subject, takes = game.now, effect_of(game, rules, move), subject_of(move), verb_of(move) != DECLINE
    if verb_of(move) == BUY:
        _pay_price(game, rules, action_of(move))
    if effect in (ROTATE, MOVE):
        tile, cell = game.tiles[subject], game.cells[cell_of(move)]
        x, y = (cell.x, cell.y) if effect == MOVE else (tile.x, tile.y)
        relocate(game, rules, subject, x, y, rot_of(move))
        follow_purchase(game, rules)
        score_apart(game, rules, subject if effect == MOVE else NONE)
    elif effect == RECALL:
        recall(game, rules, subject)
    elif effect == CLAIM:
        take_spot(game, rules, now.seat, subject, move)
        now.has_claimed = rules.claim_replaces_meeple
    elif effect == JOIN:
        now.joins = action_of(move)
    elif effect == STAYING:
        settle_stay(game, asked_post(game), not takes)
    elif effect == ADDING and takes:
        add_figure(game, rules, move)
    elif effect == CHOOSING:
        answer(game, rules, move)
    elif effect == ROLLING:
        show_face(game, rules, subject)
    if verb_of(move) == BUY:
        follow_purchase(game, rules)


@kernel
def exchange_task(hand: Hand, rules: Rules, old: int, new: int) -> None:
    for index in range(place_in_hand(hand, old), hand.size - 1):
        hand.tasks[index], hand.done[index] = hand.tasks[index + 1], hand.done[index + 1]
    hand.size -= 1
    take_task(hand, rules, new)


@apart
def _change_with_secrets(game: Game, rules: Rules, secrets: Secrets, move: int) -> None:
    now, effect, subject = game.now, effect_of(game, rules, move), subject_of(move)
    if effect == ROLLING:
        move = with_subject(ANSWER, next_face(game, secrets, rules.rules[errand_at_hand(game, rules).rule]))
    change_table(game, rules, move)
    if effect == DRAW_MORE:
        now.drawn_count = min(rules.actions[action_of(move)].tiles, now.left)
        for index in range(now.drawn_count):
            now.drawn[index] = take_tile(game, rules, secrets)
        ask(game, KEEPING, now.seat, NONE, False)
    elif effect == KEEPING:
        for index in range(now.drawn_count):
            if index != subject and rules.tiles_in_hand:
                keep_in_hand(game, secrets, now.drawn[index])
            elif index != subject:
                shuffle_back(game, secrets, now.drawn[index])
        now.tile, now.drawn_count = now.drawn[subject], 0
    elif effect == SWAP:
        old = now.tile
        now.tile = take_tile(game, rules, secrets)
        shuffle_back(game, secrets, old)
    elif effect == CHANGE_TASK:
        team = now.seat & 1
        new = cell_of(move) if rules.change_is_chosen else next_task(secrets, rules, team, rules.tasks[subject].points)
        exchange_task(secrets.hands[team], rules, subject, new)


@inline
def _draw(game: Game, rules: Rules, secrets: Secrets, move: int) -> int:
    """The tile to lay; NONE if there are several to choose from."""
    now = game.now
    if subject_of(move):
        return take_held(game, rules, subject_of(move) - 1)
    if rules.tiles_in_hand == 0:
        return take_tile(game, rules, secrets)
    show_hand(game, rules, secrets)
    ask(game, KEEPING, now.seat, NONE, False)
    now.drawn_count *= now.drawn_count > 1
    return NONE if now.drawn_count else now.drawn[0]


@kernel
def apply(game: Game, rules: Rules, secrets: Secrets, move: int) -> None:
    """Take one step. The move must be legal. Afterwards `game.breach` says whether it has passed a limit."""
    now, effect = game.now, effect_of(game, rules, move)
    game.breach.limit = 0
    if now.phase == DRAWING and not now.has_drawn:
        begin_turn(game, rules)
    if effect == DRAWING and move != DECLINE:
        now.tile = _draw(game, rules, secrets, move)
        if now.tile != NONE:
            hold(game, rules, now.tile)
        return
    if effect in (DRAWING, DISCARDING):
        now.tile, now.phase, now.discards = NONE, DRAWING, now.discards + (effect == DISCARDING)
        if not can_draw(game):
            _next_turn(game, rules)
        return
    if effect == PLACING:
        place(game, rules, move)
    else:
        _change_with_secrets(game, rules, secrets, move)
    if effect == DRAW_MORE or go_on(game, rules):
        return
    if now.has_laid:
        _end_turn(game, rules, secrets)
    else:
        hold(game, rules, now.tile)


@inline
def forced_move(game: Game, rules: Rules) -> int:
    """The next step where nobody has a choice, else NO_MOVE."""
    if game.now.phase == DRAWING:
        may_buy = rules.draw_actions != 0 and buyable(game, rules, rules.draw_actions) != 0
        return NO_MOVE if may_buy or (rules.held_kind_count and held_on_offer(game, rules)) else ANSWER
    return ANSWER if game.now.phase in (DISCARDING, ROLLING) else NO_MOVE
