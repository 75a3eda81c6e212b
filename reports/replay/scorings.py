"""Why a scoring paid what it did, and what it counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from reports.replay import counting
from reports.replay.counting import Thing
from sim.core.jit import bits
from sim.core.layout import NONE
from sim.core.state import STAY_NEVER, Scoring, Standing
from sim.game.position import Position
from sim.model import Count, Role, RuleSet
from sim.words import counted, describe_role, name_of, plural

ORDINALS = ("first", "second", "third", "fourth")


@dataclass(frozen=True)
class Explanation:
    words: str  # "miller: 3 × 4 unfinished cities"
    subject: str  # "role:miller"
    rule: str
    tiles: Sequence[int] = ()  # where it looked
    things: Sequence[Thing] = ()  # what it counted
    extras: Sequence[Thing] = ()  # markings that added to a feature's points or set its rate
    also: str = ""  # other words that a reader may look for it by


def explain(before: Position, position: Position, scoring: Scoring) -> Explanation:
    """The positions are those just before and after the step that scored."""
    if scoring.claim < position.tables.terrain_count:
        return _feature(position, scoring)
    return _role(before, position, scoring)


def _feature(position: Position, scoring: Scoring) -> Explanation:
    rules = position.book.rules
    terrain = rules.terrains[scoring.claim]
    is_field, finished = terrain.form == "field", bool(scoring.finished)
    region = counting.feature_region(position, scoring.segment)
    segments = ((rules.tiles[position.state.tiles[tile].kind].segments, own) for tile, own in region.items())
    found = Counter(name for printed, own in segments for segment in own for name in printed[segment].markings)
    markings = {marking: found[marking.id] for marking in rules.markings if found[marking.id]}
    rates = {m: rate for m in markings if (rate := m.rate if finished else m.end_rate) is not None}
    setter = max(rates, key=rates.__getitem__, default=None)
    rate = rates[setter] if setter else terrain.points if finished else terrain.end_points
    thing = f"finished {_terrain(rules, terrain.counts)}" if is_field else "tile"
    words = f"{terrain.role.replace('-', ' ')}'s {'unfinished ' * (not finished and not is_field)}{name_of(terrain)}"
    words += f" with {counted(markings[setter], name_of(setter))}" if setter else ""
    words += f": {_signed(rate)} × {counted(scoring.count, thing)}"
    paying = [m for m in markings if (m.points if finished else m.end_points)]
    if rest := scoring.points - rate * scoring.count:
        names = " and ".join(counted(markings[m], name_of(m)) for m in paying)
        words += f" {'+' if rest > 0 else '−'} {abs(rest)} for {names}"
    if is_field:
        things = counting.features(position, region, terrain.counts, finished=True)
    else:
        things = [Thing(tile, min(own), feature=scoring.segment) for tile, own in region.items()]
    extras = list(counting.markings(position, region, [m.id for m in (*paying, *rates)]))
    return Explanation(words, f"role:{terrain.role}", describe_role(rules, terrain.role), [*region], things, extras)


def _role(before: Position, position: Position, scoring: Scoring) -> Explanation:
    rules, index = position.book.rules, scoring.claim - position.tables.terrain_count
    role = rules.roles[index]
    counts = _counts_paid(before, position, scoring, role)
    regions = [counting.role_region(position, index, scoring.tile, str(count.where)) for count in counts]
    things = [counting.counted(position, region, count) for region, count in zip(regions, counts, strict=True)]
    occasion = _occasion(position, scoring, len(role.stages), len(counts)) if counts else ""
    return Explanation(
        f"{name_of(role)}{occasion}: {_sum(rules, counts, scoring)}",
        f"role:{role.id}",
        describe_role(rules, role.id),
        [scoring.tile, *(tile for region in regions for tile in region)],
        [thing for found in things for thing in found],
        also=" ".join(name_of(marking) for marking in rules.markings if marking.id in role.stands_on),
    )


def _sum(rules: RuleSet, counts: list[Count], scoring: Scoring) -> str:
    if not counts:
        return "nothing, since it was not completed"
    rates = [count.points for count in counts]
    rates += [count.unfinished_points for count in counts if count.unfinished_points is not None]
    things = _things(rules, counts, scoring.count)
    if even := [rate for rate in rates if rate * scoring.count == scoring.points]:
        return f"{_signed(even[0])} × {things}"
    return f"{things}, at {' or '.join(map(_signed, dict.fromkeys(rates)))} each"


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


def _things(rules: RuleSet, counts: list[Count], number: int) -> str:
    markings = {marking.id: name_of(marking) for marking in rules.markings}
    nouns: list[str] = []
    for count in counts:
        if count.what == "markings":
            nouns += [markings[marking] for marking in count.markings]
        else:
            nouns.append("tile" if count.what == "tiles" else f"{count.what} {_terrain(rules, count.terrain)}")
    *others, last = dict.fromkeys(noun if number == 1 else plural(noun) for noun in nouns)
    return f"{number} {', '.join(others)} or {last}" if others else f"{number} {last}"


def _terrain(rules: RuleSet, terrain: str) -> str:
    return next(name_of(each) for each in rules.terrains if each.id == terrain)


def _signed(number: int) -> str:
    return str(number).replace("-", "−")
