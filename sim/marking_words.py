"""Plain sentences about markings."""

from collections.abc import Iterator

from sim.count_words import any_of, things_words
from sim.english import counted, find, listed, name_of, prose, with_article
from sim.model import Marking, RuleSet
from sim.model_parts import Things
from sim.rule_words import modifier_words


def describe_marking(rules: RuleSet, marking_id: str) -> str:
    """Its whole rule: where it lies, what it changes, where its tile may go, and which roles and rules use it."""
    marking = find("marking", rules.markings, marking_id)
    terrain = next((each.on for each in _kinds(rules, marking) if each.on), "")
    on = "on" if any(each.id == terrain and each.form == "line" for each in rules.terrains) else "in"
    place = f"it lies {on} {with_article(any_of(rules, [terrain]))}" if terrain else "it belongs to the whole tile"
    sentences = [*_effects(rules, marking), *_uses(rules, marking)]
    return prose([place, *(sentences or ["it has no effect"])])


def marking_effects(rules: RuleSet, marking_id: str) -> str:
    """What it does by itself; empty if roles, rules and tasks alone give it a meaning."""
    return prose(list(_effects(rules, find("marking", rules.markings, marking_id))))


def _kinds(rules: RuleSet, marking: Marking) -> list[Marking]:
    """Itself, and the marking that it counts as."""
    return [marking, *(other for other in rules.markings if other.id == marking.counts_as)]


def _effects(rules: RuleSet, marking: Marking) -> Iterator[str]:
    kinds = _kinds(rules, marking)
    terrain = next((each.on for each in kinds if each.on), "")
    feature = any_of(rules, [terrain]) if terrain else "feature"
    for kind in kinds:
        if kind is not marking:
            yield f"it also counts as {with_article(name_of(kind))}"
        yield from (*_pay(kind, feature, terrain), *_limits(rules, kind, feature))
    if apart := _kept_apart(rules, marking):
        names = [f"another {name_of(m)}" if m is marking else with_article(name_of(m)) for m in apart]
        yield f"no tile may join its {feature} to one with {listed(names, 'or')}"


def _pay(marking: Marking, feature: str, terrain: str) -> Iterator[str]:
    unit = "finished city" if terrain == "field" else "tile"
    numbers = ((marking.rate, marking.points, "when finished"), (marking.end_rate, marking.end_points, "at the end"))
    if rates := [f"{rate} per {unit} {when}" for rate, _, when in numbers if rate is not None]:
        yield f"its {feature} pays {listed(rates, 'and')}, in place of the usual rate"
    changes = [f"{abs(points)} {'more' if points > 0 else 'less'} {when}" for _, points, when in numbers if points]
    changes += modifier_words(marking, terrain == "field")
    each = ", however many it has" if marking.per == "feature" else f", for each {name_of(marking)}"
    if changes:
        yield f"its {feature} pays {listed(changes, 'and')}{each}"
    if marking.follows_rate and (marking.points or marking.end_points):
        yield f"those points rise and fall with the {feature}'s rate"
    if marking.field_factor != 1:
        yield f"for a field its {feature} counts as {marking.field_factor}{each}"


def _limits(rules: RuleSet, marking: Marking, feature: str) -> Iterator[str]:
    if marking.never_finished:
        yield f"its {feature} is never finished"
    if marking.bans_finishing:
        yield f"no tile may finish its {feature}"
    if marking.no_figure:
        yield "no figure may be put on its tile"
    for near, bound in ((marking.max_near, "must have at most"), (marking.min_near, "is laid only with at least")):
        if near:
            things = things_words(rules, near.things(marking.id), near.limit)
            back = f", and each of those at most {counted(near.limit, name_of(marking))}" * near.mutual
            yield f"it {bound} {things}, not counting its own tile{back}"


def _kept_apart(rules: RuleSet, marking: Marking) -> list[Marking]:
    """A ban binds both sides, and all that counts as either."""
    own = _kinds(rules, marking)
    return [
        other
        for other in rules.markings
        if any(a.id in b.never_joins or b.id in a.never_joins for a in own for b in _kinds(rules, other))
    ]


def _uses(rules: RuleSet, marking: Marking) -> Iterator[str]:
    kinds = _kinds(rules, marking)
    ids = {kind.id for kind in kinds}

    def reads(*counts: Things | None) -> bool:
        return any(ids & {*c.markings, *c.origin, *c.having, *c.without} for c in counts if c)

    if standing := [with_article(name_of(role)) for role in rules.roles if ids & set(role.stands_on)]:
        yield f"{listed(standing, 'or')} may stand on it"
    nears = {m: [near.things(m.id) for near in (m.max_near, m.min_near) if near] for m in rules.markings}
    readers = [
        *(f"the {name_of(r)}" for r in rules.roles if any(reads(count, *count.plus) for count in r.counts)),
        *(f"the {name_of(f)}'s strength" for f in rules.figures if reads(f.counted_strength)),
        *(f"the {name_of(r)} rule" for r in rules.rules if ids & {*r.of, *r.at, *r.not_at} or reads(*r.counts)),
        *(f"who holds {with_article(name_of(t))}" for t in rules.terrains if reads(t.tie_break)),
        *(f"the task {name_of(t)}" for t in rules.tasks if ids & {t.of, *t.markings} or reads(t.count)),
        *(f"where {with_article(name_of(m))} may lie" for m in nears if m not in kinds and reads(*nears[m])),
    ]
    if readers:
        yield f"it matters for {listed(readers, 'and')}"
    if (marking.object and marking.set != "base") or (rules.actions and any(kind.object for kind in kinds)):
        yield "in the team variant, its 3×3 block limits rotations and moves"
