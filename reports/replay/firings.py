"""What rules and tokens have done, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reports.replay import counting
from reports.replay.counting import Explanation
from reports.replay.sums import any_sum, priced
from reports.text import possessive
from sim.act_words import times_the_roll
from sim.count_words import pay_words, things_words
from sim.english import counted, find, listed, name_of
from sim.game import sights
from sim.game.firings import Firing, firings, tokens
from sim.game.position import Position
from sim.model import Rule, RuleSet, Token
from sim.words import describe_rule, describe_token

TURNS = {"extra": "an extra turn", "skip": "a turn is lost", "reverse": "play changes direction"}


class Untold:
    """Of one turn's firings. A rule may pay in one step, and send its figures home in a later one."""

    def __init__(self) -> None:
        self._sent_home: dict[tuple[Firing, int], int] = {}

    def take(self, position: Position) -> Iterator[Firing]:
        seen: Counter[Firing] = Counter()
        for firing in firings(position):
            seen[alike := replace(firing, sent_home=0, captured=0)] += 1
            told = self._sent_home.get((alike, seen[alike]))
            self._sent_home[alike, seen[alike]] = firing.sent_home
            if told is None:
                yield firing
            elif (sent := firing.sent_home - told) > 0:
                yield replace(
                    firing,
                    points=0,
                    gained=0,
                    title="",
                    turn="",
                    paid=0,
                    sent_home=sent,
                    captured=min(firing.captured, sent),
                )


def explain(position: Position, firing: Firing) -> Explanation:
    rules, subject = position.book.rules, f"{firing.kind}:{firing.id}"
    if firing.kind == "token":
        token = find("token", rules.tokens, firing.id)
        most = token.most and firing.count == max(held.get(token.id, 0) for held in tokens(position))
        words = f"{name_of(token)} at the end: {firing.count} held" + ", which nobody beats" * bool(most)
        return Explanation(words, subject, describe_token(rules, token.id))
    rule, things = find("rule", rules.rules, firing.id), counting.listed(position, firing.counted)
    centre = position.tile_at(*firing.cell) if firing.cell and rule.where != "map" else None
    tiles = [*(() if centre is None else (centre,)), *(thing.tile for thing in things)]
    words = f"{name_of(rule)}: {listed(list(_effects(rules, rule, firing, things)), 'and')}"
    things = list(priced(things, rule.terms))
    earned, rates = _earned(rule, firing), sum(thing.points for thing in things)
    times = earned // rates if rule.rolls and rates and not rule.plus else bool(earned)
    things = [thing._replace(points=thing.points * times) for thing in things]
    is_price = firing.points and not earned
    return Explanation(words, subject, describe_rule(rules, rule.id), tiles * (not is_price), things)


def in_brief(rules: RuleSet, firing: Firing) -> str:
    rule = find("rule", rules.rules, firing.id)
    points = [f"{firing.points:+}".replace("-", "−")] * bool(firing.points)
    return f"{name_of(rule)}: {listed([*points, *_effects(rules, rule, replace(firing, points=0, paid=0), ())], 'and')}"


def _earned(rule: Rule, firing: Firing) -> int:
    return firing.points + firing.paid * (not rule.price_token)


def _effects(rules: RuleSet, rule: Rule, firing: Firing, things: Sequence[counting.Thing]) -> Iterator[str]:
    if firing.paid and not rule.price_token:
        yield f"{'pays' if firing.paid > 0 else 'is paid'} {counted(abs(firing.paid), 'point')}"
    if earned := _earned(rule, firing):
        yield (
            pay_words(rules, rule.terms) + times
            if (times := times_the_roll(rule))
            else any_sum(rules, rule.terms, firing.count, earned, things)
        )
    if firing.gained:
        token = name_of(find("token", rules.tokens, firing.token))
        yield f"{'takes' if firing.gained > 0 else 'gives up'} {counted(abs(firing.gained), f'{token} token')}"
    if firing.title:
        record = f", with {things_words(rules, rule, firing.count)}" if rule.record else ""
        yield f"takes the title {name_of(find('token', rules.tokens, firing.title))}{record}"
    if firing.turn:
        yield TURNS[firing.turn]
    if firing.captured:
        yield f"captures {counted(firing.captured, 'figure')}"
    if firing.sent_home > firing.captured:
        yield f"sends {counted(firing.sent_home - firing.captured, 'figure')} home"


def holdings(position: Position, names: Sequence[str]) -> list[str]:
    """For each seat: "2 wine, king, 1 abbey, holds Ann's meeple"."""
    rules = position.book.rules
    titles = {title for rule in rules.rules for title in (rule.record, rule.take)}

    def held(token: Token, number: int) -> str:
        return name_of(token) if token.id in titles else f"{number} {name_of(token)}"

    found = [[held(token, own[token.id]) for token in rules.tokens if token.id in own] for own in tokens(position)]
    for own, tiles in zip(found, sights.held_tiles(position), strict=True):
        own += (counted(number, name_of(find("tile", rules.tiles, tile))) for tile, number in tiles.items())
    for (seat, figure, holder), number in Counter(sights.captives(position)).items():
        kind = name_of(find("figure", rules.figures, figure))
        found[holder].append(f"holds {possessive(names[seat])} {kind if number == 1 else counted(number, kind)}")
    return [", ".join(own) for own in found]
