"""How near a team is to a task, and what fulfilled one."""

from collections.abc import Iterator

from sim.core.layout import BORDERED, NONE, OCCUPIED, RINGS, Task
from sim.core.roles import end_count, role_worth
from sim.core.scoring import TEAM_SEATS, holders
from sim.core.state import Scoring
from sim.core.tasks import counted_at, is_about_role, serves, standing_count, standing_measure
from sim.core.worth import modified_worth, modifiers_on, units_of
from sim.game import sights
from sim.game.firings import Counted, noted
from sim.game.position import Position


def measure(position: Position, task: int, team: int) -> int | None:
    """What must reach the threshold. For a scored task it is that of the team's best candidate, if there is any."""
    twin, row = position.copy(), position.tables.tasks[task]
    if row.scored:
        return max(_candidates(twin, row, team), default=None)
    return int(standing_measure(twin.state, twin.tables, row, team))


def _candidates(position: Position, task: Task, team: int) -> Iterator[int]:
    """Each feature that the team holds and each figure in a role, if it were finished as it stands."""
    state, tables = position.state, position.tables
    for figure in (state.figures[index] for index in range(state.count.figures)):
        root = state.root[figure.segment]
        if figure.seat % 2 == team and figure.claim == task.terrain and holders(state, tables, root) >> figure.seat & 1:
            scoring = Scoring(seats=1 << figure.seat, claim=figure.claim, segment=root)
            changes, units = modifiers_on(state, tables, root, figure.seat, True), units_of(state, tables, root)
            worth = modified_worth(tables, state.features[root], units, True, *changes)
            yield int(counted_at(state, tables, task, scoring) if task.terms.end else worth)
    for post in (state.posts[index] for index in range(state.count.posts)):
        role = tables.roles[index := post.claim - tables.terrain_count]
        if post.seat % 2 == team and is_about_role(state, tables, task, index, post.tile):
            scoring = Scoring(seats=1 << post.seat, claim=post.claim, tile=post.tile)
            count = role.stages[post.stage] if post.stage < role.stage_count else end_count(role, post.stage)
            worth = role_worth(state, tables, post, count)[1]
            yield int(counted_at(state, tables, task, scoring) if task.terms.end else worth)


def serving(position: Position, task: int, team: int) -> list[int]:
    """The numbers of the turn's scorings that meet a scored task."""
    state, tables, row = position.copy().state, position.tables, position.tables.tasks[task]
    scorings = ((number, state.scorings[number]) for number in range(state.count.scorings))
    own = ((n, each) for n, each in scorings if each.finished and each.seats & TEAM_SEATS << team)
    return [number for number, scoring in own if serves(state, tables, row, scoring)]


def counted(before: Position, position: Position, task: int, team: int) -> tuple[Counted, ...]:
    """What a standing task has just counted. It has used up its rings by now, so they are freed again."""
    twin, row = position.copy(), position.tables.tasks[task]
    state = twin.state
    if row.measure == BORDERED or (row.measure == OCCUPIED and row.roles):
        return tuple(_farmed(twin, row, team) if row.measure == BORDERED else _posts(twin, row, team))
    for segment in range(state.count.segments if row.measure == RINGS else 0):
        state.links[segment].used_by = before.state.links[segment].used_by * (segment < before.state.count.segments)
    state.ledger.flow.found, state.ledger.flow.entry = 0, NONE
    standing_count(state, twin.tables, row, team)
    return noted(twin, NONE)


def _posts(position: Position, task: Task, team: int) -> Iterator[Counted]:
    state, tables = position.state, position.tables
    for post in (state.posts[index] for index in range(state.count.posts)):
        if post.seat % 2 == team and is_about_role(state, tables, task, post.claim - tables.terrain_count, post.tile):
            yield Counted(position.cell_of_tile(post.tile), None, "", position.book.rules.figures[post.kind].id, 0)


def _farmed(position: Position, task: Task, team: int) -> Iterator[Counted]:
    state, tables, rules = position.state, position.tables, position.book.rules
    figures = (state.figures[index] for index in range(state.count.figures))
    fields = {state.root[f.segment] for f in figures if f.seat % 2 == team and f.claim == tables.field}
    for segment in (segment for root in fields for segment in sights.segments_of(position, root)):
        tile = state.tiles[state.links[segment].tile]
        for index in rules.tiles[tile.kind].segments[segment - tile.first].borders:
            area = state.features[state.root[tile.first + index]]
            if area.terrain == task.terrain and (area.open == 0 or (rules.team and rules.team.farm_counts_unfinished)):
                yield Counted((tile.x, tile.y), index, "", "", 0)
