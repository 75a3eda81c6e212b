"""What rules and tokens have done, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reports.replay import counting
from reports.replay.counting import Explanation
from reports.replay.sums import any_sum
from sim.count_words import things_words
from sim.english import counted, find, listed, name_of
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
            seen[alike := replace(firing, sent_home=0)] += 1
            told = self._sent_home.get((alike, seen[alike]))
            self._sent_home[alike, seen[alike]] = firing.sent_home
            if told is None:
                yield firing
            elif firing.sent_home > told:
                yield replace(firing, points=0, gained=0, title="", turn="", sent_home=firing.sent_home - told)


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
    return Explanation(words, subject, describe_rule(rules, rule.id), tiles, things)


def _effects(rules: RuleSet, rule: Rule, firing: Firing, things: Sequence[counting.Thing]) -> Iterator[str]:
    if firing.points:
        yield any_sum(rules, rule.terms, firing.count, firing.points, things)
    if firing.gained:
        token = name_of(find("token", rules.tokens, firing.token))
        yield f"{'takes' if firing.gained > 0 else 'gives up'} {counted(abs(firing.gained), f'{token} token')}"
    if firing.title:
        record = f", with {things_words(rules, rule, firing.count)}" if rule.record else ""
        yield f"takes the title {name_of(find('token', rules.tokens, firing.title))}{record}"
    if firing.turn:
        yield TURNS[firing.turn]
    if firing.sent_home:
        yield f"sends {counted(firing.sent_home, 'figure')} home"


def holdings(position: Position) -> list[str]:
    """For each seat: "2 wine, king"."""
    rules = position.book.rules
    titles = {title for rule in rules.rules for title in (rule.record, rule.take)}

    def held(token: Token, number: int) -> str:
        return name_of(token) if token.id in titles else f"{number} {name_of(token)}"

    return [", ".join(held(t, own[t.id]) for t in rules.tokens if t.id in own) for own in tokens(position)]
