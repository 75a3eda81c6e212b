"""The tier that each task should be in."""

from collections.abc import Sequence

from analysis.search.knobs import Knob
from analysis.stats import FEWEST_DEALS, Reading
from analysis.studies.tasks.gauge import possible_tiers, tier_marks, tiers
from sim.model import RuleSet


def retiered(rules: RuleSet, fulfilled: Sequence[Reading], knobs: Sequence[Knob]) -> dict[str, int]:
    """Each task that is clearly nearer to another tier moves there, the worst placed first.

    A tier keeps more tasks than a deal takes from it, so a move may have to wait for another, or be left out.
    """
    assert rules.team
    marks, by_subject = tier_marks(fulfilled, rules), {reading.subject: reading for reading in fulfilled}
    sizes = {points: len(tier) for points, tier in tiers(rules).items()}
    own = {f"task:{task.id}": task.points for task in rules.tasks}
    settings, moves = {knob.key: own[knob.subject] for knob in knobs}, []
    for knob in knobs:
        reading, now = by_subject.get(knob.subject, Reading()), own[knob.subject]
        allowed = {points: mark for points, mark in marks.items() if knob.low <= points <= knob.high and mark.known}
        if not allowed or reading.groups < FEWEST_DEALS:
            continue
        if now not in possible_tiers(reading, allowed, now, len(fulfilled)):
            away = {points: abs(mark.value - reading.value) for points, mark in marks.items()}
            best = min(allowed, key=away.__getitem__)
            moves.append((away[best] - away[now], knob.key, now, best))
    moves.sort()
    while move := next((each for each in moves if sizes[each[2]] > dealt_from(rules, each[2]) + 1), None):
        moves.remove(move)
        _, key, now, best = move
        settings[key], sizes[now], sizes[best] = best, sizes[now] - 1, sizes[best] + 1
    return settings


def dealt_from(rules: RuleSet, points: int) -> int:
    assert rules.team
    return rules.team.hand.count(points) * (1 + rules.team.one_deck)
