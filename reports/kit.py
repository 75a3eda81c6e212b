"""A team variant to print and play: a page of rules, a price card, and the task cards of both teams."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from reports.art.shapes import Shape, joined, svg
from reports.art.task_shapes import task_shape
from reports.model import Report
from reports.replay.story import TEAMS
from reports.text import listed, sentence_case, sentences
from reports.verdicts.emblems import emblem
from reports.words import names
from reports.words.settings import changed
from sim.action_words import SHIFTING, action_terms
from sim.model import Action, RuleSet, Task
from sim.sets import change
from sim.task_words import task_terms
from sim.team_words import WHEN, dealt, team_rules
from sim.words import action_name, describe_action, describe_task, task_names

TABLES = (2, 4, 6)
MOST_NAMED = 6
Tables = Mapping[int, RuleSet]  # by the number of players, those that were studied first
Aside = tuple[str, str]  # "With 2 players", and what holds then


@dataclass(frozen=True)
class Card:
    name: str
    points: int
    kind: str
    text: str
    terms: Sequence[str]
    picture: Markup
    diagram: str  # the picture's view box, if it shows a shape
    number: str  # within its pile: it breaks ties
    only: str  # the numbers of players that use it, unless all do
    asides: Sequence[Aside]


@dataclass(frozen=True)
class Offer:
    name: str
    text: str
    terms: Sequence[str]
    prices: Sequence[int | None]  # by column; None where it is not sold
    asides: Sequence[Aside]


def contents(report: Report, rules: RuleSet, players: Sequence[int]) -> dict[str, Any]:
    """For kit.html. `rules` are the advised ones, which were studied with these numbers of players."""
    tables = dict.fromkeys(players, rules) | {n: change(rules, keys) for n, keys in report.other_tables.items()}
    tables = dict(sorted(tables.items(), key=lambda table: table[1] != rules))
    one_deck = {bool(each.team and each.team.one_deck) for each in tables.values()} == {True}
    columns, cards = _columns(tables), list(_cards(tables))
    sets = names.set_names(rules.sets, rules)
    untested = [count for count in TABLES if count not in tables]
    return {
        "lead": sentences(
            f"For {_players(tables)} in two teams, with {sets}. The ordinary rules hold, except as follows.",
            f"These numbers were not tested with {_players(untested)}." * bool(untested),
        ),
        "sections": {heading: (said, _rule_asides(tables, heading)) for heading, said in _sections(rules, tables)},
        "others": [(f"With {n} players", sentence_case(s)) for n in tables if (s := _others(rules, report, n))],
        "shifting": SHIFTING,
        "columns": [_players(counts) for counts in columns] if len(columns) > 1 else ["Price"],
        "offers": list(_offers(tables, columns)),
        "players": _players(tables),
        "cards": [(deck, card) for deck in (["Both teams"] if one_deck else TEAMS) for card in cards],
        "when": WHEN,
        "ours": _ours(rules),
        "unsettled": listed(_unsettled(report, rules), most=MOST_NAMED),
    }


def _players(counts: Tables | Sequence[int]) -> str:
    return f"{listed(map(str, sorted(counts)), 'or')} players"


def _asides(usual: Sequence[str], by_table: Mapping[int, Sequence[str]]) -> list[Aside]:
    """The sentences that other tables have in place of the usual ones. Tables that agree share an entry."""
    found: dict[str, list[int]] = {}
    for count, said in by_table.items():
        if new := " ".join(sentence for sentence in said if sentence not in usual):
            found.setdefault(new, []).append(count)
    return [(f"With {_players(counts)}", new) for new, counts in found.items()]


def _sections(rules: RuleSet, tables: Tables) -> Iterator[tuple[str, list[str]]]:
    usual = team_rules(rules)
    for heading in dict.fromkeys(heading for each in (rules, *tables.values()) for heading in team_rules(each)):
        yield heading, usual.get(heading, [])


def _rule_asides(tables: Tables, heading: str) -> list[Aside]:
    said = {count: team_rules(rules).get(heading, []) for count, rules in tables.items()}
    return _asides(next(iter(said.values())), said)


def _others(rules: RuleSet, report: Report, players: int) -> str:
    """What a table changes outside the variant."""
    keys = report.other_tables.get(players, {})
    outside = {key: value for key, value in keys.items() if not key.startswith(("task.", "action.", "team."))}
    return "; ".join(changed(rules, outside))


def _cards(tables: Tables) -> Iterator[Card]:
    """A task that goes to another pile or has another shape at some table gets a second card for it."""
    forms: dict[tuple[str, int, tuple[str, ...]], dict[int, Task]] = {}
    for count, rules in tables.items():
        for task in dealt(rules):
            forms.setdefault((task.id, task.points, task.shape), {})[count] = task
    first = next(iter(tables.values()))
    order = [task.id for task in first.tasks]
    for place, task in sorted(first.disabled_tasks, key=lambda pair: pair[0]):
        order.insert(place, task.id)
    piles, numbers = Counter(points for _, points, _ in forms), Counter[int]()
    for form in sorted(forms, key=lambda form: (-form[1], order.index(form[0]) if form[0] in order else len(order))):
        said = {n: [describe_task(tables[n], form[0]), *task_terms(tables[n], form[0])] for n in forms[form]}
        count, task = next(iter(forms[form].items()))
        rules, diagram = tables[count], task_shape(tables[count], task)
        numbers[task.points] += 1
        yield Card(
            sentence_case(task_names(rules)[task.id]),
            task.points,
            task.kind,
            said[count][0],
            said[count][1:],
            Markup(svg(diagram or emblem(rules, f"task:{task.id}"))),
            _bounds(diagram) if diagram else "",
            f"no. {numbers[task.points]} of {piles[task.points]}",
            f"Only with {_players(list(said))}" * (len(said) < len(tables)),
            _asides(said[count], said),
        )


def _bounds(shapes: Sequence[Shape]) -> str:
    return " ".join(f"{each:.1f}" for each in joined(shape.path for shape in shapes).get_extents().padded(1).bounds)


def _on_sale(rules: RuleSet) -> dict[str, Action]:
    return {action.id: action for action in rules.actions if action.enabled}


def _columns(tables: Tables) -> list[list[int]]:
    """The numbers of players, with those that have the same prices together."""
    found: dict[tuple[tuple[str, int], ...], list[int]] = {}
    for count in sorted(tables):
        found.setdefault(tuple((a.id, a.price) for a in _on_sale(tables[count]).values()), []).append(count)
    return list(found.values())


def _offers(tables: Tables, columns: Sequence[Sequence[int]]) -> Iterator[Offer]:
    sold = {count: _on_sale(rules) for count, rules in tables.items()}
    for name in dict.fromkeys(name for actions in sold.values() for name in actions):
        said = {n: [describe_action(r, name), *action_terms(r, name)] for n, r in tables.items() if name in sold[n]}
        count, (text, *terms) = next(iter(said.items()))
        action = sold[count][name]
        prices = [sold[n][name].price if name in sold[n] else None for n, *_ in columns]
        title = sentence_case(action.name or action_name(action).replace("-", " "))
        yield Offer(title, text, terms, prices, _asides(said[count], said))


def _ours(rules: RuleSet) -> str:
    prices = "prices" if any(action.differs_in("price") for action in rules.actions) else "placeholder prices"
    return (
        f"The {prices}, all changed numbers, changed or added tasks and the shapes on the cards are ours, and not "
        "the authors'. So are the rulings where their text is silent."
    )


def _unsettled(report: Report, rules: RuleSet) -> list[str]:
    """By the names on the cards, since the advice may have changed those of the report."""
    printed = [*(f"task:{task.id}" for task in dealt(rules)), *(f"action:{name}" for name in _on_sale(rules))]
    subjects = {row.subject for finding in report.findings if finding.open for row in finding.rows}
    return [names.name(rules, subject) for subject in printed if subject in subjects]
