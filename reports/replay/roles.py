"""Why a role paid what it did."""

from collections.abc import Iterator

from reports.replay import counting
from reports.replay.counting import Explanation, Thing
from reports.replay.sums import any_sum, plain_sum, priced
from sim.core.jit import bits
from sim.core.layout import NONE
from sim.core.state import STAY_NEVER, Scoring, Standing
from sim.game import firings
from sim.game.position import Position
from sim.model import MODIFIERS, Count, Role
from sim.model_parts import Term
from sim.words import describe_figure, describe_role, name_of

ORDINALS = ("first", "second", "third", "fourth")


def explain(before: Position, position: Position, number: int) -> Explanation:
    """One of the turn's scorings. The positions are those just before and after the step that scored."""
    rules, scoring = position.book.rules, position.state.scorings[number]
    index = scoring.claim - position.tables.terrain_count
    role = rules.roles[index]
    counts = _counts_paid(before, position, scoring, role)
    plain = [count for count in counts if count.is_plain]
    regions = [counting.role_region(position, index, scoring.tile, str(count.where)) for count in plain]
    own: list[Count | Term] = [counts[0], *counts[0].plus] if len(counts) == 1 else []
    noted = counting.listed(position, firings.counted(position, number))
    things = [thing for thing in noted if not own or own[thing.term].points or own[thing.term].unfinished_points]
    applying = len(role.stages) if scoring.stage == NONE else scoring.stage
    words, rule = name_of(role), describe_role(rules, role.id, first=applying)
    if not counts:
        words += ": nothing, since it was not completed"
    else:
        words += _occasion(position, scoring, len(role.stages), len(counts))
        terms: list[Count | Term] = [*counts, *(term for count in counts for term in count.plus)]
        numbers = scoring.count, scoring.points
        told = things if own else []  # the things of several stages cannot be told apart
        words += f": {plain_sum(rules, plain, *numbers) if plain == counts else any_sum(rules, terms, *numbers, told)}"
    post = _post(before, scoring)
    figure = rules.figures[post.kind] if post else None
    if figure and figure.differs_in(*MODIFIERS):
        words, rule = f"{words}, as changed by the {name_of(figure)}", f"{rule} {describe_figure(rules, figure.id)}"
    tiles = [scoring.tile, *(tile for region in regions for tile in region), *(thing.tile for thing in things)]
    places = " ".join(name_of(marking) for marking in rules.markings if marking.id in role.stands_on)
    paid = list(_priced(position, scoring, things, counts)) if counts else []
    return Explanation(words, f"role:{role.id}", rule, tiles, paid, also=places)


def _priced(position: Position, scoring: Scoring, things: list[Thing], counts: list[Count]) -> Iterator[Thing]:
    """Of several stages, a thing goes with the first that looks there. Along roads, it has its road's rate."""
    role = scoring.claim - position.tables.terrain_count
    for number, count in enumerate(counts):
        is_last = number == len(counts) - 1 or not count.is_plain
        region = {} if is_last else counting.role_region(position, role, scoring.tile, str(count.where))
        own = [thing for thing in things if is_last or thing.tile in region]
        terms: list[Count | Term] = [count, *count.plus]
        things = [thing for thing in things if thing not in own]
        for thing in priced((thing for thing in own if thing.term < len(terms)), terms):
            term = terms[thing.term]
            if term.where == "roads" and term.unfinished_points is not None:
                done = counting.role_region(position, role, scoring.tile, "roads", finished=True).get(thing.tile, ())
                is_done = thing.segment in done or bool(done and thing.segment == NONE)
                yield thing if is_done else thing._replace(points=term.unfinished_points)
            else:
                yield thing


def _occasion(position: Position, scoring: Scoring, stages: int, paid: int) -> str:
    if scoring.stage == NONE:
        return " at the end" if position.over else ", taken home"
    if paid > 1:
        return f", {paid} scorings at once"
    return f", {ORDINALS[scoring.stage]} scoring" if 1 < stages <= len(ORDINALS) else ""


def _counts_paid(before: Position, position: Position, scoring: Scoring, role: Role) -> list[Count]:
    """All the stages that were complete are paid as one scoring. A figure that is still there waits for the next."""
    if scoring.stage == NONE:
        stayed = (post := _post(before, scoring)) and role.inner_pays_once and post.stage
        where = {"where": role.stages[stayed].where} if stayed else {}
        return [role.end.model_copy(update=where)] if role.end else []
    waiting = _post(position, scoring)
    sent_home = position.state.limits[next(bits(scoring.seats))].stay == STAY_NEVER
    stop = waiting.stage if waiting else scoring.stage + 1 if sent_home else len(role.stages)
    return list(role.stages[scoring.stage : stop])


def _post(position: Position, scoring: Scoring) -> Standing | None:
    posts = (position.state.posts[index] for index in range(position.state.count.posts))
    wanted = scoring.tile, next(bits(scoring.seats)), scoring.claim
    return next((post for post in posts if (post.tile, post.seat, post.claim) == wanted), None)
