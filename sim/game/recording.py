"""Writes a game as a record, by playing its log again."""

from collections.abc import Iterator
from typing import Any

from sim.core.layout import CHOOSING, DISCARDING, DRAWING, KEEPING, NONE, PLACING, ROLLING, STAYING
from sim.core.moves import DECLINE
from sim.core.roles import asked_post
from sim.errors import InputError
from sim.game import checks
from sim.game.answers import rule_answered
from sim.game.choice_entries import choice_entry, has_own_entries, last_round_entry
from sim.game.kinds import FOLLOWING, KINDS
from sim.game.move import given_parts
from sim.game.notation import decode
from sim.game.position import Position
from sim.game.rulebook import Rulebook, open_rulebook
from sim.game.table import Logged, Table
from sim.sets import BUILT_IN
from sim.version import VERSION

FORMAT = 2
Entry = dict[str, Any]


def entries(table: Table) -> Iterator[tuple[Table, list[Logged]]]:
    """For each draw, placement, purchase and discard: the table before it, and its steps for the caller to repeat."""
    if table.log is None:
        raise InputError("a sample of a game with secrets has no record, because its past would show them")
    again, waiting = table.from_the_start(), list(reversed(table.log))
    while waiting:
        steps = [waiting.pop()]
        while waiting and waiting[-1].effect in FOLLOWING:
            steps.append(waiting.pop())
        yield again, steps


def write(table: Table) -> dict[str, Any]:
    turns: list[Entry] = []
    drawn: Entry = {}
    for again, steps in entries(table):
        written = _entries(again, steps)
        if steps[0].effect == DRAWING:
            drawn = {"drawn": [table.book.tiles[kind] for kind in steps[0].drawn]} if table.book.rules.hand > 1 else {}
        elif written:
            written[0], drawn = written[0] | drawn, {}
        turns += written
    record = _heading(table) | {"turns": turns}
    if table.position.over:
        return record | checks.results(table.position)
    if table.now.phase in FOLLOWING - {KEEPING, STAYING} and table.now.has_laid | table.now.has_bought:
        latest = reversed(table.log or [])
        return record | {"choices_made": next(n for n, s in enumerate(latest) if s.effect not in FOLLOWING)}
    in_hand = table.position.tile_in_hand if table.now.phase in (PLACING, CHOOSING) else None
    return record | ({"in_hand": in_hand} | drawn if in_hand else {})


def _heading(table: Table) -> dict[str, Any]:
    rules, seating = table.book.rules, table.seating
    start_points = [limits.start_points for limits in seating.limits]
    heading = {
        "version": FORMAT,
        "source": f"carcasim {VERSION}",
        "sets": list(rules.sets),
        "players": len(start_points),
    }
    extras = {
        "names": list(seating.names),
        "rules": {key: list(value) if isinstance(value, tuple) else value for key, value in rules.settings},
        "rule_set": None if _is_built_in(table.book) else rules.model_dump(mode="json", exclude_defaults=True),
        "start_points": start_points if any(start_points) else None,
        "team": rules.team and _team(table),
    }
    return heading | {key: value for key, value in extras.items() if value}


def _team(table: Table) -> dict[str, Any]:
    rules = table.book.rules
    return {
        "hands": [[rules.tasks[task].id for task in hand] for hand in table.dealt],
        "prices": {action.id: action.price for action in rules.actions if action.enabled},
    } | ({"play_on": True} if table.seating.play_on else {})


def _is_built_in(book: Rulebook) -> bool:
    """Whether the names of the sets and the settings are enough to make these rules again, on any machine."""
    rules = book.rules
    if rules.pictures or not all(name in BUILT_IN for name in rules.sets):
        return False
    try:
        named = open_rulebook(rules.sets, bool(rules.team), dict(rules.settings)).rules
    except InputError:
        return False
    return named.model_copy(update={"settings": rules.settings, "notes": rules.notes}) == rules


def _entries(table: Table, steps: list[Logged]) -> list[Entry]:
    """That of the first step, unless it is a draw, and then those of the choices and rolls that follow it."""
    position, (first, *rest) = table.position, steps
    stays_before, entry = _stays(position), _opening(table, first)
    written, choices = [entry] if entry else [], []
    table.repeat(first)
    for logged in rest:
        if logged.effect == KEEPING:
            entry["tile"] = decode(position, logged.step).keep
        elif logged.effect == STAYING:
            choices.append((asked_figure(position), logged.step == DECLINE))
        elif logged.effect == ROLLING or (logged.effect == CHOOSING and has_own_entries(position.book.rules)):
            _add_choice(written, position, logged)
        elif logged.step != DECLINE:
            _note_answer(entry, position, logged.step)
        table.repeat(logged)
    if table.now.phase == KEEPING:  # an entry names the tile kept, and there is none yet
        return []
    stayed = [seat for seat, count in enumerate(_stays(position)) if count > stays_before[seat]]
    if stayed:
        entry["stay"] = _stay_list(stayed, choices)
    if written and first.effect != DISCARDING and table.now.phase not in FOLLOWING:
        after = checks.after_entry(table, placed=first.effect == PLACING)
        written[-1]["scores"] = after.pop("scores")
        entry |= after
    return written


def _add_choice(written: list[Entry], position: Position, logged: Logged) -> None:
    if new := choice_entry(position, logged):
        for earlier in written[-1:]:
            earlier["scores"] = position.scores
        written.append(new)


def _note_answer(entry: Entry, position: Position, step: int) -> None:
    """One answer stands alone, and several in a list. Rule and player are named if they are in doubt."""
    key, asking = KINDS[position.now.phase].key, [rule for rule in position.book.rules.rules if rule.asks]
    parts = given_parts(decode(position, step))
    if parts.pop("take_home", False):
        key = "take_home"
        parts |= {"rule": rule_answered(position, step).id} if len(asking) > 1 else {}
        parts |= {"player": position.now.decider} if any(rule.who != "mover" for rule in asking) else {}
    parts.pop("second", None)
    earlier = entry.get(key, [])
    entry[key] = [*(earlier if isinstance(earlier, list) else [earlier]), parts] if earlier else parts


def _opening(table: Table, logged: Logged) -> Entry:
    position, book = table.position, table.book
    entry: Entry = {"player": table.now.seat, "tile": position.tile_in_hand}
    if logged.effect == DRAWING:
        return last_round_entry(position) if logged.step == DECLINE else {}
    if logged.effect == DISCARDING:
        return entry | {"discard": True}
    move = decode(position, logged.step)
    entry |= {name: value for name, value in given_parts(move).items() if name != "origin"}
    if move.origin:
        entry["from"] = list(move.origin)
    if logged.effect == PLACING:
        return entry | {"spot": move.spot} | checks.before_placement(position, logged.step)
    if logged.new_task != NONE:
        entry["new"] = book.rules.tasks[logged.new_task].id
    if entry["tile"] is None:
        entry["drawn"] = [book.tiles[kind] for kind in logged.drawn]
    return {"player": table.now.seat, "action": move.action} | entry


def _stays(position: Position) -> list[int]:
    """How often each seat has stayed, by choice or because a study forces it to."""
    accounts, roles = position.state.accounts, range(position.tables.terrain_count, position.tables.claim_count)
    return [sum(accounts[seat][claim].stays for claim in roles) for seat in range(position.state.players)]


def asked_figure(position: Position) -> dict[str, Any]:
    """The figure whose owner must say whether it stays."""
    post = position.state.posts[asked_post(position.state)]
    x, y = position.cell_of_tile(post.tile)
    return {"player": post.seat, "x": x, "y": y, "role": position.book.claims[post.claim]}


def _stay_list(stayed: list[int], choices: list[tuple[dict[str, Any], bool]]) -> list[Any]:
    """A player's number, or else the figures one by one where some of that player's went home."""
    split = {figure["player"] for figure, stays in choices if not stays}
    single = [figure for figure, stays in choices if stays and figure["player"] in split]
    return [*(seat for seat in stayed if seat not in split), *single]
