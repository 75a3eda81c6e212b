"""The changes that a designer would try where no number works. They follow from the format, and from no one set."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.search.knobs import Knob, in_order, rates
from analysis.search.search import Settings
from analysis.subject import Subject
from sim.errors import InputError
from sim.limits import MAX_FIGURES
from sim.model import Count, Role, Rule, RuleSet, Tile
from sim.model_parts import Things
from sim.sets import change, shortcuts
from sim.sets.routes import written
from sim.sets.tile_checks import markings_on

# The simplest first: what keeps the rule as it is and adds a few words, before what changes the things in the box.
IDEAS = (
    "pays once", "in play alone", "at the end alone", "cap", "limit", "every two", "once a feature", "bonus",
    "at the end too", "fewer kinds", "more kinds", "one count fewer", "smaller area", "larger area", "only in play",
    "one scoring", "only at the end", "its places", "anywhere", "meeple", "own figure", "figures", "tiles", "rival",
)  # fmt: skip
SMALLER = {"map": "5x5", "network": "feature", "lines": "plus", "field": "3x3", "5x5": "3x3", "3x3": "plus"}
LARGER = {"tile": "plus", "plus": "3x3", "diagonals": "3x3", "3x3": "5x5", "feature": "network"}
FIRST_CAP, MOST_CAP, FIRST_BONUS, MOST_BONUS, MOST_KINDS = 4, 30, 3, 20, 2

RateKnob = Callable[[RuleSet], Knob | None]  # the subjects' rates under some rules, as the designer has bounded them


@dataclass(frozen=True)
class Draft:
    """Some subjects under the rules that a change starts from."""

    rules: RuleSet
    subjects: Sequence[Subject]
    rate_knob: RateKnob
    tiles: Sequence[Tile] = ()  # that bring them, and are the designer's own
    start: Settings | None = None  # what was set to come to these rules

    def at(self, settings: Settings) -> "Draft":
        return replace(self, rules=change(self.rules, settings), start=settings)

    @property
    def roles(self) -> list[tuple[Subject, Role]]:
        return [(s, role) for s in self.subjects for role in self.rules.roles if s == f"role:{role.id}"]

    @property
    def own_rules(self) -> list[tuple[Subject, Rule]]:
        return [(s, rule) for s in self.subjects for rule in self.rules.rules if s == f"rule:{rule.id}"]

    @property
    def counts(self) -> dict[str, Any]:
        """Each count that can have further terms, by how its keys begin."""
        found: dict[str, Any] = {subject.key(""): rule for subject, rule in self.own_rules if rule.pays}
        for subject, role in self.roles:
            found |= {subject.key(f"stage{number}_"): stage for number, stage in enumerate(role.stages, 1)}
            found |= {subject.key("end_"): role.end} if role.end else {}
        return found

    @property
    def terms(self) -> dict[str, Things]:
        """All that is counted and paid for."""
        found = dict(self.counts)
        found |= {f"{k}plus{n}_": term for k, count in self.counts.items() for n, term in enumerate(count.plus, 1)}
        return {start: term for start, term in found.items() if term.what and term.points}

    def rule(self, idea: str, settings: Settings, detail: str = "", knob: Knob | None = None) -> Iterator[Knob]:
        """The change with the number to search for it: its own, or else the rates. None if it is no other game."""
        try:
            after = change(self.rules, in_order(settings, knob.at(knob.start) if knob else {}))
        except InputError:
            return
        if after != self.rules:
            knob = knob or self.rate_knob(after) or Knob("", 0, 0, 0, effect=1)
            given = tuple(in_order(self.start or {}, settings).items())
            yield replace(knob, given=given, about=tuple(self.subjects), idea=(idea, detail))

    def number(
        self, idea: str, keys: Sequence[str], start: int, bounds: tuple[int, int], **more: Any
    ) -> Iterator[Knob]:
        """The change that is one number under all these keys."""
        if keys:
            knob = Knob(keys[0], start, *bounds, tuple((key, 1.0) for key in keys[1:]), effect=1)
            yield from self.rule(idea, more.get("settings", {}), knob=knob)


def candidates(draft: Draft, weak: Settings | None, strong: Settings | None) -> list[Knob]:
    """`weak` are the highest rates that were too weak, and `strong` the lowest that were too strong, if any were."""
    found = [*(_weaker(draft.at(strong)) if strong is not None else ())]
    found += _stronger(draft.at(weak)) if weak is not None else ()
    found += _between(draft, weak, strong) if weak and strong else ()
    return _simplest_first(found)


def for_staying(draft: Draft) -> list[Knob]:
    """Where staying or going home is no real choice: make staying dearer or better, or take the choice away."""
    found: list[Knob] = []
    for subject, role in draft.roles:
        found += draft.rule("pays once", {subject.key("inner_pays_once"): not role.inner_pays_once})
        found += draft.rule("only in play", {subject.key("end"): "none"})
        found += _one_scoring(draft)
        found += draft.rule("only at the end", {subject.key("end_only"): True})
    return _simplest_first(found)


def for_rivals(draft: Draft, needless: Subject) -> list[Knob]:
    """Where one of some roles is never worth taking: let it pay more, a step at a time."""
    own, found = {key: rate for key, rate in rates(draft.rules, needless).items() if rate > 0}, list[Knob]()
    for more in ({key: rate + 1 for key, rate in own.items()}, {key: 2 * rate + 1 for key, rate in own.items()}):
        found += draft.rule("rival", more, needless, Knob("", 0, 0, 0, effect=1))
    return found


def _simplest_first(knobs: Sequence[Knob]) -> list[Knob]:
    return sorted(dict.fromkeys(knobs), key=lambda knob: IDEAS.index(knob.idea[0]))


def _between(draft: Draft, weak: Settings, strong: Settings) -> Iterator[Knob]:
    """Half a step: the rates in play take it, or those at the end."""
    for idea, at_the_end in (("in play alone", False), ("at the end alone", True)):
        mixed = {
            key: (strong if key.rpartition(".")[2].startswith("end_") == at_the_end else weak)[key] for key in weak
        }
        if mixed not in (weak, strong):
            yield from draft.rule(idea, mixed, knob=Knob("", 0, 0, 0, effect=1))


def _weaker(draft: Draft) -> Iterator[Knob]:
    terms, roles = draft.terms, draft.roles
    yield from draft.number("cap", [f"{start}up_to" for start in terms], FIRST_CAP, (2, MOST_CAP))
    yield from draft.number("limit", [subject.key("limit") for subject, _ in draft.own_rules], 2, (1, MOST_CAP))
    yield from draft.rule("every two", {f"{start}for_every": 2 * term.for_every for start, term in terms.items()})
    yield from draft.rule("once a feature", {s.key("per"): "feature" for s in draft.subjects if s.kind == "marking"})
    for marking in list(dict.fromkeys(name for term in terms.values() for name in term.markings))[::-1][:MOST_KINDS]:
        fewer = {start: tuple(name for name in term.markings if name != marking) for start, term in terms.items()}
        yield from draft.rule(
            "fewer kinds", {f"{start}markings": rest for start, rest in fewer.items() if rest}, marking
        )
    last = [[start for start in terms if start == own or start.startswith(f"{own}plus")] for own in draft.counts]
    yield from draft.rule("one count fewer", {f"{starts[-1]}points": 0 for starts in last if len(starts) > 1})
    yield from _area(draft, "smaller area", SMALLER)
    yield from draft.rule("only in play", {s.key("end"): "none" for s, role in roles if role.stages})
    yield from _one_scoring(draft)
    yield from draft.rule("only at the end", {s.key("end_only"): True for s, role in roles if role.end})
    counted = tuple(dict.fromkeys(name for term in terms.values() for name in term.markings))
    yield from draft.rule("its places", {s.key("stands_on"): counted for s, role in roles if not role.stands_on})
    yield from draft.rule("meeple", {subject.key("own_figure"): False for subject, _ in roles})
    yield from _supply(draft, 0.5)


def _stronger(draft: Draft) -> Iterator[Knob]:
    terms, roles, counts = draft.terms, draft.roles, draft.counts
    flat = {f"{start}plus": _with_flat_term(count) for start, count in counts.items()}
    keys = [f"{start}plus{len(count.plus) + 1}_points" for start, count in counts.items()]
    yield from draft.number("bonus", keys, FIRST_BONUS, (1, MOST_BONUS), settings=flat)
    ends = {s.key("end"): written(_as_count(role.stages[0])) for s, role in roles if role.stages and not role.end}
    yield from draft.rule("at the end too", ends)
    for marking in _further_markings(draft)[:MOST_KINDS]:
        more = {f"{start}markings": (*term.markings, marking) for start, term in terms.items() if term.markings}
        yield from draft.rule("more kinds", more, marking)
    yield from _area(draft, "larger area", LARGER)
    yield from draft.rule("anywhere", {subject.key("stands_on"): () for subject, _ in roles})
    yield from draft.rule("own figure", {subject.key("own_figure"): True for subject, _ in roles})
    yield from _supply(draft, 2)


def _with_flat_term(count: Any) -> str:
    return f"[{', '.join([*(str(written(term)) for term in count.plus), '{ points = 1 }'])}]"


def _as_count(stage: Count) -> Count:
    return Count(**{field: getattr(stage, field) for field in Count.model_fields})


def _area(draft: Draft, idea: str, steps: Mapping[str, str]) -> Iterator[Knob]:
    """A pattern that the format has no word for steps as the square that holds it."""
    named = {
        s: f"{len(t.where)}x{len(t.where)}" if isinstance(t.where, tuple) else t.where for s, t in draft.terms.items()
    }
    yield from draft.rule(idea, {f"{start}where": steps[where] for start, where in named.items() if where in steps})


def _one_scoring(draft: Draft) -> Iterator[Knob]:
    settings: dict[str, Any] = {}
    for subject, role in ((subject, role) for subject, role in draft.roles if len(role.stages) > 1):
        settings |= {subject.key("inner_pays_once"): False, subject.key("stages"): written(role.stages[:1])}
        settings |= {subject.key("end_where"): role.stages[0].where} if role.end else {}
    yield from draft.rule("one scoring", settings)


def _further_markings(draft: Draft) -> list[str]:
    """Those that lie where the counted ones do, the most common first."""
    counted = {name for term in draft.terms.values() for name in term.markings}
    places = {marking.on for marking in draft.rules.markings if marking.id in counted}
    printed = Counter(name for tile in draft.rules.tiles for name in markings_on(tile) * tile.copies)
    alike = [marking.id for marking in draft.rules.markings if marking.on in places and marking.id not in counted]
    return sorted((name for name in alike if printed[name]), key=lambda name: -printed[name])


def _supply(draft: Draft, times: float) -> Iterator[Knob]:
    """More or fewer of its figures, and of its tiles."""
    own = {role.figure for _, role in draft.roles if shortcuts.has_own_figure(draft.rules, role)}
    figures = [f for f in draft.rules.figures if f.id in own or f"figure:{f.id}" in draft.subjects]
    start = max(1, round(max((figure.count for figure in figures), default=0) * times))
    yield from draft.number(
        "figures", [f"figure.{figure.id}.count" for figure in figures], start, (1, MAX_FIGURES // 6)
    )
    copies = [tile.id for tile in draft.tiles for _ in range(tile.copies)]
    if times < 1:
        kept = Counter(copies[::2])
        wanted = {tile.id: kept[tile.id] for tile in draft.tiles}
    else:
        wanted = {tile.id: round(tile.copies * times) for tile in draft.tiles}
    settings = {f"tile.{name}.copies": count for name, count in wanted.items()}
    yield from draft.rule("tiles", settings, f"{len(copies)} → {sum(wanted.values())}")
