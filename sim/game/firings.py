"""What rules and tokens have done in a turn, in the game's own words."""

from dataclasses import dataclass
from typing import NamedTuple

from sim.core.layout import NONE
from sim.game.position import Position
from sim.tables import other_sources

Cell = tuple[int, int]


class Counted(NamedTuple):
    """A tile; or with more parts a feature by one of its segments, a marking or a figure."""

    cell: Cell
    segment: int | None
    marking: str
    figure: str
    term: int  # of its count: 0, or its place in `plus` from 1


@dataclass(frozen=True, slots=True)
class Firing:
    """What a rule did for one seat, or what a kind of token paid it at the end."""

    kind: str  # "rule" or "token"
    id: str
    seat: int
    cell: Cell | None  # that its counts were centred on
    count: int
    points: int
    token: str  # of which the seat gained `gained`
    gained: int
    title: str  # that passed to the seat
    turn: str  # "extra", "skip" or "reverse"
    sent_home: int
    counted: tuple[Counted, ...]
    captured: int = 0  # of those sent home
    paid: int = 0  # its price, or less than 0 for a ransom received


def noted(position: Position, entry: int) -> tuple[Counted, ...]:
    ledger, rules = position.state.ledger, position.book.rules
    listed = (ledger.found[index] for index in range(ledger.flow.found))
    return tuple(
        Counted(
            position.cell_of_tile(found.tile),
            None if found.segment == NONE else found.segment,
            "" if found.marking == NONE else rules.markings[found.marking].id,
            "" if found.figure == NONE else rules.figures[found.figure].id,
            found.term,
        )
        for found in listed
        if found.entry == entry
    )


def counted(position: Position, scoring: int) -> tuple[Counted, ...]:
    """What a role counted in one of the turn's scorings."""
    return noted(position, -1 - scoring)


def _firing(position: Position, index: int) -> Firing:
    row, rules = position.state.ledger.firings[index], position.book.rules
    source = row.source - position.tables.claim_count
    kind, name = other_sources(rules)[source]
    rule = rules.rules[source] if kind == "rule" else None
    return Firing(
        kind=kind,
        id=name,
        seat=row.seat,
        cell=None if row.tile == NONE else position.cell_of_tile(row.tile),
        count=row.things,
        points=row.points,
        token=rule.gain if rule else "",
        gained=row.gained,
        title=rule.record or rule.take if rule and row.took_title else "",
        turn=rule.turn if rule and row.changed_turns else "",
        sent_home=row.sent_home,
        counted=noted(position, 1 + index),
        captured=row.captured,
        paid=row.paid,
    )


def firings(position: Position) -> list[Firing]:
    """Of this turn, or of the last until the next tile is drawn. Those that changed nothing are left out."""
    count = position.state.ledger.flow.firings
    found = (_firing(position, index) for index in range(count))
    return [each for each in found if each.points or each.gained or each.title or each.turn or each.sent_home]


def tokens(position: Position) -> list[dict[str, int]]:
    """For each seat, those that it has."""
    held, kinds = position.state.ledger.holdings.tokens, position.book.rules.tokens
    return [
        {token.id: held[seat][index] for index, token in enumerate(kinds) if held[seat][index]}
        for seat in range(position.state.players)
    ]
