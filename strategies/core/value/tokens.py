"""The amounts of tokens, titles and turns, and so what a rule's effects come to."""

from math import sqrt
from typing import Annotated

from sim.core.effects import holding_worth, token_worth
from sim.core.jit import F64, I64, Record, Row, inline, kernel, local
from sim.core.layout import NONE, Rules
from sim.core.rule_layout import EXTRA_TURN, SKIP_TURN, Rule
from sim.core.state import Game
from sim.limits import MAX_TOKENS
from strategies.core.learned import TITLE, TOKEN_LEAD, TOKENS_NOW, Function, Setting, factor, settle, weigh
from strategies.core.value.standings import Stance

USUAL_SIZE = 4  # tiles: of a feature, and of a count that is no pattern


class Tokens(Record):
    turn: F64  # the points that an extra turn is worth
    titles: I64  # as bits
    to_come: Annotated[Row[F64], MAX_TOKENS]  # for all players together
    holder_pay: Annotated[Row[F64], MAX_TOKENS]  # from the rules that pay whoever has any at the end


@inline
def holders_of(game: Game, token: int) -> int:
    seats = 0
    for seat in range(game.players):
        seats |= (game.ledger.holdings.tokens[seat][token] > 0) << seat
    return seats


@kernel
def _with_doubt(tokens: Tokens, stance: Stance, game: Game, rules: Rules, token: int) -> float:
    """Everybody's holdings. A lead counts for less, the more tokens are yet to come."""
    held, row, total = game.ledger.holdings.tokens, rules.tokens[token], 0.0
    for seat in range(game.players):
        best = 0
        for other in range(game.players):
            best = best if other == seat else max(best, held[other][token])
        lead = held[seat][token] - best
        most = 0.5 + 0.5 * lead / sqrt(1.0 + tokens.to_come[token] + lead * lead)
        total += stance.stake[1 << seat] * (holding_worth(row, held[seat][token]) + row.most * most)
    return total


@inline
def _title_pay(tokens: Tokens, rules: Rules, token: int) -> float:
    return tokens.holder_pay[token] + rules.tokens[token].most + holding_worth(rules.tokens[token], 1)


@inline
def _settle_title(setting: Setting, stance: Stance, record: int) -> None:
    """The higher a record, the likelier it is to stand."""
    firmness = record * record / (record * record + 1.0 * USUAL_SIZE * USUAL_SIZE)
    settle(setting, stance.time, firmness, 0.0)


@kernel
def value_of_tokens(tokens: Tokens, function: Function, stance: Stance, game: Game, rules: Rules) -> float:
    setting, total = local(Setting), 0.0
    for token in range(rules.token_count):
        stake = stance.stake[holders_of(game, token)]
        if tokens.titles >> token & 1:
            _settle_title(setting, stance, game.ledger.holdings.records[token])
            total += weigh(function, TITLE, stake * _title_pay(tokens, rules, token), setting)
            continue
        now = stake * tokens.holder_pay[token]
        for seat in range(game.players):
            now += stance.stake[1 << seat] * token_worth(game, rules, token, seat)
        settle(setting, stance.time, 1.0 / (1.0 + tokens.to_come[token]), 0.0)
        total += weigh(function, TOKENS_NOW, now, setting)
        total += weigh(function, TOKEN_LEAD, _with_doubt(tokens, stance, game, rules, token), setting)
    return total


@kernel
def effects_worth(
    tokens: Tokens, function: Function, stance: Stance, game: Game, rules: Rules, rule: Rule, seat: int, things: int
) -> float:
    """To the decider, if a rule finds some things for a seat: all but its points and the figures that it sends home."""
    stake, holdings, setting = stance.stake[1 << seat], game.ledger.holdings, local(Setting)
    worth = stake * tokens.turn * ((rule.turn == EXTRA_TURN) - (rule.turn == SKIP_TURN))
    if rule.gain != NONE:
        held = holdings.tokens[seat][rule.gain]
        worth -= _with_doubt(tokens, stance, game, rules, rule.gain)
        holdings.tokens[seat][rule.gain] = max(0, min(held + things * rule.amount, rules.tokens[rule.gain].supply))
        worth += _with_doubt(tokens, stance, game, rules, rule.gain)
        holdings.tokens[seat][rule.gain] = held
    title = rule.record if rule.record != NONE and things > holdings.records[rule.record] else rule.take
    if title != NONE:
        _settle_title(setting, stance, things * (title == rule.record))
        won = (stake - stance.stake[holders_of(game, title)]) * _title_pay(tokens, rules, title)
        worth += won * factor(function, TITLE, setting)
    return worth
