"""The step machine. `game.now` says who decides what, and `apply` takes one legal move."""

from sim.core import refusals
from sim.core.board import follow_river, lay_anywhere, lay_tile, relocate
from sim.core.buying import buyable, place_in_hand, price_of, purchase_refusal
from sim.core.chance import SHUFFLES, deal_hands, deal_tiles, next_task, shuffle_back, stream_key, take_task
from sim.core.flow import (
    add_figure,
    after_final_scoring,
    before_final_scoring,
    begin_turn,
    follow_laying,
    follow_purchase,
    go_on,
    open_ledger,
    score_with_rules,
    take_spot,
)
from sim.core.jit import clear, inline, kernel, seldom
from sim.core.laying import find_places
from sim.core.layout import CHANGE_TASK, CLAIM, DRAW_MORE, JOIN, MOVE, NONE, RECALL, ROTATE, SWAP, Rules
from sim.core.moves import (
    ADD_SECOND,
    BUY,
    CHOOSE,
    DECLINE,
    DISCARD,
    DRAW,
    GO_HOME,
    KEEP,
    NO_MOVE,
    NO_SPOT,
    PLACE,
    SEND_HOME,
    STAY,
    action_of,
    cell_of,
    choice_of,
    rot_of,
    spot_of,
    subject_of,
    verb_of,
)
from sim.core.placing import placement_refusal, second_refusal
from sim.core.roles import asked_post, note_tile, score_as_it_stands, score_posts, settle_stay, take_post
from sim.core.scoring import account_of, score_closed, score_feature, take_figure
from sim.core.sending import is_called, send_one, stop_sending
from sim.core.state import (
    ADDING,
    ALL_FIGURES,
    DISCARDING,
    DRAWING,
    DRAWN_GAME,
    KEEPING,
    ON_GAME_POINTS,
    ON_TASK_POINTS,
    OVER,
    PLACING,
    SENDING,
    STAYING,
    Game,
    Hand,
    Secrets,
    clear_map,
)
from sim.core.tasks import check_tasks
from sim.core.turns import pass_turn


@kernel
def _seat_players(game: Game, rules: Rules) -> None:
    for index in range(game.players):
        seat = game.seats[index]
        clear(seat)
        seat.score = game.limits[index].start_points
        for kind in range(rules.figure_kind_count):
            seat.home[kind] = rules.figures[kind].count * (~game.limits[index].barred_figures >> kind & 1)
            seat.figures |= (seat.home[kind] > 0) << kind
        for source in range(rules.source_count):
            clear(account_of(game, rules, index, source))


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
    game.count.figures = game.count.posts = game.count.scorings = 0
    _seat_players(game, rules)
    now = game.now
    clear(now)
    clear(game.order)
    if rules.has_mechanisms:
        open_ledger(game, rules)
    now.tile = now.joins = now.winner = NONE
    now.left, now.river_left = rules.copy_count, rules.river_count
    for kind in range(rules.kind_count):
        game.unseen[kind] = rules.deck[kind]
    deal_tiles(secrets, rules, key)
    secrets.shuffles.state = stream_key(key, SHUFFLES)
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


@kernel
def finish(game: Game, rules: Rules) -> None:
    """The tiles have run out: do the final scoring."""
    now = game.now
    if rules.has_mechanisms:
        before_final_scoring(game, rules)
    while game.count.figures:
        score_feature(game, rules, game.root[game.figures[game.count.figures - 1].segment])
    while game.count.posts:
        score_as_it_stands(game, rules, game.count.posts - 1)
    if rules.has_mechanisms:
        after_final_scoring(game, rules)
    now.phase = OVER
    if rules.teams and now.winner == NONE:
        task_lead = game.teams[0].task_points - game.teams[1].task_points
        lead = task_lead or team_score(game, 0) - team_score(game, 1)
        now.ending = ON_TASK_POINTS if task_lead else ON_GAME_POINTS if lead else DRAWN_GAME
        now.winner = NONE if lead == 0 else 0 if lead > 0 else 1


@inline
def _take_tile(game: Game, rules: Rules, secrets: Secrets) -> int:
    now = game.now
    now.left -= 1
    kind = secrets.deck[now.left]
    game.unseen[kind] -= 1
    now.has_drawn = True
    now.drew_river |= rules.kinds[kind].in_river
    now.river_left -= rules.kinds[kind].in_river
    return kind


@inline
def hold(game: Game, rules: Rules, kind: int) -> None:
    """Give the mover a tile to lay, or to discard if it fits nowhere."""
    game.now.tile, game.now.decider = kind, game.now.seat
    game.now.phase = PLACING if find_places(game, rules, kind) else DISCARDING


@inline
def _end_turn(game: Game, rules: Rules, secrets: Secrets) -> None:
    now = game.now
    if rules.teams and check_tasks(game, rules, secrets):
        now.phase = OVER
    elif now.left == 0:
        finish(game, rules)
    else:
        pass_turn(game)
        now.has_drawn = now.drew_river = now.has_bought = now.has_laid = now.has_claimed = False
        now.phase, now.joins = DRAWING, NONE


@inline
def _carry_on(game: Game, rules: Rules, secrets: Secrets) -> None:
    """After a scoring: ask about each figure that may stay, and then go on with the turn or end it."""
    if rules.has_mechanisms and go_on(game, rules):
        return
    asked = asked_post(game)
    if asked != NONE:
        game.now.phase, game.now.decider = STAYING, game.posts[asked].seat
    elif game.now.has_laid:
        _end_turn(game, rules, secrets)
    else:
        hold(game, rules, game.now.tile)


@inline
def place(game: Game, rules: Rules, move: int) -> None:
    """Lay the tile in hand, put the figure, and score. Under mechanisms the scoring is left to `flow.go_on`."""
    now, tile = game.now, game.count.tiles
    if rules.teams:
        _forget_teams(game, rules, now.tile)
    lay_tile(game, rules, now.tile, cell_of(move), rot_of(move))
    if rules.kinds[now.tile].in_river:
        follow_river(game, rules, tile)
    now.turn += 1
    now.tile, now.has_laid = NONE, True
    note_tile(game, game.tiles[tile].x, game.tiles[tile].y)
    if rules.has_mechanisms:
        follow_laying(game, rules, move)
        return
    if spot_of(move) != NO_SPOT:
        take_spot(game, rules, tile, move)
    score_closed(game, rules)
    score_posts(game, rules)


@kernel
def change_table(game: Game, rules: Rules, move: int) -> None:
    """Pay for an action, and carry it out if its effect needs no secrets."""
    now, index, subject = game.now, action_of(move), subject_of(move)
    action, price = rules.actions[index], price_of(game, rules, index, now.seat)
    game.seats[now.seat].score -= price
    game.seats[now.seat].spent += price
    game.teams[now.seat & 1].bought[index] += 1
    now.has_bought = True
    if action.effect == ROTATE or action.effect == MOVE:
        tile, cell = game.tiles[subject], game.cells[cell_of(move)]
        x, y = (cell.x, cell.y) if action.effect == MOVE else (tile.x, tile.y)
        relocate(game, rules, subject, x, y, rot_of(move))
        if rules.has_mechanisms:
            follow_purchase(game, rules)
            score_with_rules(game, rules, subject if action.effect == MOVE else NONE)
        else:
            score_closed(game, rules)
            score_posts(game, rules)
    elif action.effect == RECALL and subject >= ALL_FIGURES:
        take_post(game, subject - ALL_FIGURES)
    elif action.effect == RECALL:
        take_figure(game, rules, subject, 0.0, False)
    elif action.effect == CLAIM:
        take_spot(game, rules, subject, move)
        now.has_claimed = rules.claim_replaces_meeple
    elif action.effect == JOIN:
        now.joins = index
    if rules.has_mechanisms:
        follow_purchase(game, rules)


@kernel
def exchange_task(hand: Hand, rules: Rules, old: int, new: int) -> None:
    for index in range(place_in_hand(hand, old), hand.size - 1):
        hand.tasks[index], hand.done[index] = hand.tasks[index + 1], hand.done[index + 1]
    hand.size -= 1
    take_task(hand, rules, new)


@kernel
def _buy(game: Game, rules: Rules, secrets: Secrets, move: int) -> None:
    now, action = game.now, rules.actions[action_of(move)]
    change_table(game, rules, move)
    if action.effect == DRAW_MORE:
        now.drawn_count = min(action.tiles, now.left)
        for index in range(now.drawn_count):
            now.drawn[index] = _take_tile(game, rules, secrets)
        now.phase = KEEPING
    elif action.effect == SWAP:
        old = now.tile
        now.tile = _take_tile(game, rules, secrets)
        shuffle_back(game, secrets, old)
    elif action.effect == CHANGE_TASK:
        team, old = now.seat & 1, subject_of(move)
        new = cell_of(move) if rules.change_is_chosen else next_task(secrets, rules, team, rules.tasks[old].points)
        exchange_task(secrets.hands[team], rules, old, new)


@kernel
def _keep(game: Game, secrets: Secrets, kept: int) -> None:
    now = game.now
    for index in range(now.drawn_count):
        if index != kept:
            shuffle_back(game, secrets, now.drawn[index])
    now.tile, now.drawn_count = now.drawn[kept], 0


@seldom
def choose(game: Game, rules: Rules, move: int) -> None:
    if choice_of(move) == ADD_SECOND:
        add_figure(game, rules, move)
    elif choice_of(move) == SEND_HOME:
        send_one(game, rules, subject_of(move))
    else:
        stop_sending(game)


@kernel
def apply(game: Game, rules: Rules, secrets: Secrets, move: int) -> None:
    """Take one step. The move must be legal. Afterwards `game.breach` says whether it has passed a limit."""
    now, verb = game.now, verb_of(move)
    game.breach.limit = 0
    if now.phase == DRAWING and not now.has_drawn:
        game.count.scorings = 0
        if rules.has_mechanisms:
            begin_turn(game, rules)
    if verb == DRAW:
        hold(game, rules, _take_tile(game, rules, secrets))
        return
    if verb == PLACE:
        place(game, rules, move)
    elif verb == DISCARD:
        now.tile, now.phase = NONE, DRAWING
        now.discards += 1
        if now.left == 0:
            finish(game, rules)
        return
    elif verb == BUY:
        _buy(game, rules, secrets, move)
        if now.phase == KEEPING:
            return
    elif verb == KEEP:
        _keep(game, secrets, subject_of(move))
    elif verb == CHOOSE:
        choose(game, rules, move)
    else:
        settle_stay(game, asked_post(game), verb == STAY)
    _carry_on(game, rules, secrets)


@inline
def forced_move(game: Game, rules: Rules) -> int:
    """The next step where nobody has a choice, else NO_MOVE."""
    if game.now.phase == DRAWING:
        return NO_MOVE if rules.draw_actions and buyable(game, rules, rules.draw_actions) else DRAW
    return DISCARD if game.now.phase == DISCARDING else NO_MOVE


@kernel
def _choice_refusal(game: Game, rules: Rules, move: int) -> int:
    phase, choice = game.now.phase, choice_of(move)
    if phase == ADDING and choice in (DECLINE, ADD_SECOND):
        return refusals.LEGAL if choice == DECLINE else second_refusal(game, rules, move)
    if phase == SENDING and choice == DECLINE:
        return refusals.LEGAL if rules.rules[game.ledger.flow.asking.rule].may else refusals.MUST_SEND
    if phase == SENDING and choice == SEND_HOME:
        return refusals.LEGAL if is_called(game, subject_of(move)) else refusals.NOT_CALLED
    return refusals.WRONG_STEP


@kernel
def refusal(game: Game, rules: Rules, hand: Hand, spare: Game, move: int) -> int:
    """Why a move is not legal, as a key of `refusals.REASONS`; 0 if it is. `hand` is the deciding seat's."""
    phase, verb = game.now.phase, verb_of(move)
    if phase == OVER:
        return refusals.GAME_OVER
    if verb == BUY:
        return purchase_refusal(game, rules, hand, spare, move)
    if verb == CHOOSE:
        return _choice_refusal(game, rules, move)
    if verb == PLACE and phase == PLACING:
        return placement_refusal(game, rules, move)
    if verb == KEEP and phase == KEEPING:
        return refusals.LEGAL if subject_of(move) < game.now.drawn_count else refusals.NO_SUCH_THING
    if verb in (STAY, GO_HOME):
        return refusals.LEGAL if phase == STAYING else refusals.WRONG_STEP
    in_step = (verb == DRAW and phase == DRAWING) or (verb == DISCARD and phase == DISCARDING)
    return refusals.LEGAL if in_step else refusals.WRONG_STEP
