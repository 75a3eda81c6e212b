"""What tokens, titles and extra turns should come to, and so what a rule's effects are worth."""

from math import sqrt
from typing import Annotated

from sim.core.effects import holding_worth, token_worth
from sim.core.jit import F64, I64, Record, Row, bits, inline, kernel
from sim.core.layout import NONE, Rules
from sim.core.rule_layout import EACH_MARKING, EXTRA_TURN, SKIP_TURN, Rule
from sim.core.state import Game
from sim.core.worth import usual_rate
from sim.limits import MAX_PLAYERS, MAX_TOKENS
from strategies.core.table.unseen import markings_left
from strategies.core.value.board import Board
from strategies.core.value.standings import Stance

TURN_IN_RATES = 1.65  # the margin that one more tile brings, against the highest rate of a terrain
GREEDY_TURN = 0.4  # the part of that which a player without foresight sees
MARKINGS_COLLECTED = 0.6  # of those in the deck that give a token
SPREAD = 1.4  # of the difference between two players' tokens, against the root of what each will get
FINISHED_PER_TILE, USUAL_RECORD = 0.15, 1.6  # a count passes r about (USUAL_RECORD / r) ** 1.5 of the time
EARLY_TURNS = 10.0  # added to the turns played, wherever a rate so far is carried on


class Tokens(Record):
    turn: F64  # the points that an extra turn is worth
    titles: I64  # as bits
    records: I64
    to_come: Annotated[Row[F64], MAX_TOKENS]  # for each player; of a title without a record, the times it will pass
    title_pay: Annotated[Row[F64], MAX_TOKENS]  # from the rules that pay its holder at the end
    had: Annotated[Row[Annotated[Row[F64], MAX_TOKENS]], MAX_PLAYERS]  # the chance of ending with any


@kernel
def expect_tokens(tokens: Tokens, board: Board, game: Game, rules: Rules, foresight: bool) -> None:
    """Once for a decision: what the rest of the game should bring, whatever the move."""
    rates, left = 0, game.now.left * foresight
    for terrain in range(rules.terrain_count):
        rates = max(rates, usual_rate(rules, terrain, True))
    tokens.turn = TURN_IN_RATES * rates * (game.now.left > 0) * (1.0 if foresight else GREEDY_TURN)
    tokens.titles = tokens.records = 0
    for token in range(rules.token_count):
        tokens.to_come[token] = 0.0
    for index in range(rules.rule_count):
        rule, term = rules.rules[index], rules.terms[rules.rules[index].counts.first]
        tokens.titles |= (rule.record != NONE) << (rule.record & 63) | (rule.take != NONE) << (rule.take & 63)
        tokens.records |= (rule.record != NONE) << (rule.record & 63)
        if rule.take != NONE:
            tokens.to_come[rule.take] += FINISHED_PER_TILE * left
        if rule.gain != NONE and rule.amount > 0 and left:
            if term.what == EACH_MARKING:
                ahead = MARKINGS_COLLECTED * markings_left(board.unseen, term.markings) + board.stance.time
            else:
                ahead = (1.0 + _held_by_all(game, rule.gain) / rule.amount) * left / (game.now.turn + EARLY_TURNS)
            tokens.to_come[rule.gain] += ahead * rule.amount / game.players


@inline
def _held_by_all(game: Game, token: int) -> int:
    total = 0
    for seat in range(game.players):
        total += game.ledger.holdings.tokens[seat][token]
    return total


@inline
def _chance_above(lead: float, spread: float) -> float:
    return 0.5 + 0.5 * lead / sqrt(spread * spread + lead * lead)


@kernel
def _chance_to_keep(tokens: Tokens, game: Game, token: int, record: int, foresight: bool) -> float:
    threat = tokens.to_come[token]
    if foresight and tokens.records >> token & 1:
        share = USUAL_RECORD / max(USUAL_RECORD, 1.0 * record)
        threat += FINISHED_PER_TILE * game.now.left * share * sqrt(share)
    return 1.0 / (1.0 + threat * (1.0 + 0.5 * threat))


@kernel
def _collected_worth(tokens: Tokens, game: Game, rules: Rules, token: int, seat: int) -> float:
    held, to_come, row = game.ledger.holdings.tokens, tokens.to_come[token], rules.tokens[token]
    own = held[seat][token]
    tokens.had[seat][token] = 1.0 if own else to_come / (1.0 + to_come)
    if to_come == 0:
        return 1.0 * token_worth(game, rules, token, seat)
    whole, most = int(own + to_come), tokens.had[seat][token]
    low, high = holding_worth(row, whole), holding_worth(row, whole + 1)
    for other in range(game.players if row.most else 0):
        most *= 1.0 if other == seat else _chance_above(own - held[other][token] + 0.5, SPREAD * sqrt(2.0 * to_come))
    return low + (high - low) * (own + to_come - whole) + row.most * most


@kernel
def value_of_tokens(tokens: Tokens, stance: Stance, game: Game, rules: Rules, foresight: bool) -> float:
    """A title that is lost is as likely to end with any player."""
    total, holdings = 0.0, game.ledger.holdings
    for token in range(rules.token_count):
        is_title, kept = tokens.titles >> token & 1 != 0, 0.0
        if is_title:
            kept = _chance_to_keep(tokens, game, token, holdings.records[token], foresight)
        for seat in range(game.players):
            if is_title:
                tokens.had[seat][token] = kept * (holdings.tokens[seat][token] > 0) + (1.0 - kept) / game.players
                points = tokens.had[seat][token] * (rules.tokens[token].most + holding_worth(rules.tokens[token], 1))
            else:
                points = _collected_worth(tokens, game, rules, token, seat)
            total += stance.stake[1 << seat] * points
    return total


@kernel
def value_of_turns(tokens: Tokens, stance: Stance, game: Game) -> float:
    """Those that are owed or lost."""
    order, total = game.order, 0.0
    for seat in bits(order.owed | order.skipping):
        total += stance.stake[1 << seat] * ((order.owed >> seat & 1) - min(order.skips[seat], stance.turns[seat]))
    return total * tokens.turn


@kernel
def _title_gain(tokens: Tokens, game: Game, rules: Rules, token: int, seat: int, record: int) -> float:
    pay = tokens.title_pay[token] + rules.tokens[token].most + holding_worth(rules.tokens[token], 1)
    kept = _chance_to_keep(tokens, game, token, record, True)
    return pay * max(0.0, kept + (1.0 - kept) / game.players - tokens.had[seat][token])


@kernel
def effects_worth(tokens: Tokens, game: Game, rules: Rules, rule: Rule, seat: int, things: float) -> float:
    """To the seat, in points: all but a rule's own points and the figures that it sends home."""
    worth = min(1.0, things) * tokens.turn * ((rule.turn == EXTRA_TURN) - (rule.turn == SKIP_TURN))
    if rule.gain != NONE:
        row, to_come = rules.tokens[rule.gain], tokens.to_come[rule.gain]
        then = int(game.ledger.holdings.tokens[seat][rule.gain] + to_come)
        each = holding_worth(row, then + 1) - holding_worth(row, then) + row.most / (2.0 + 2.0 * SPREAD * sqrt(to_come))
        worth += each * things * rule.amount
    if rule.record != NONE and things > game.ledger.holdings.records[rule.record]:
        worth += _title_gain(tokens, game, rules, rule.record, seat, int(things))
    if rule.take != NONE:
        worth += min(1.0, things) * _title_gain(tokens, game, rules, rule.take, seat, 0)
    return worth
