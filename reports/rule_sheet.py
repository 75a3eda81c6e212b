"""The rules as advised, as a player would read them.

An expansion's sheet has its tiles, its rules with changes marked, and real scorings. A team variant's `kit` goes
before that, and stands alone where the base game is played as it is.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from markupsafe import Markup

from analysis.studies.misplay import UNSETTLED
from analysis.studies.tiles.contents import base_rules, base_set, own_roles
from analysis.subject import Subject
from reports import kit, notes, pages
from reports.art.board import Easel
from reports.art.shapes import TILE, svg
from reports.model import Link, Report
from reports.replay.story import Payment, Story
from reports.text import listed, sentence_case
from reports.verdicts.emblems import emblem
from reports.words import names
from reports.words.figures import tables
from reports.words.rates import described
from sim.action_words import SHIFTING
from sim.count_words import any_of
from sim.english import counted, with_article
from sim.game.table import Table
from sim.model import RuleSet
from sim.sets import change
from sim.sets.library import OFFICIAL
from sim.sets.tile_checks import markings_on
from sim.team_words import team_rules
from sim.words import describe_hand

FILE_NAME = "rules.html"
KINDS = ("rule sheet", "kit")  # of the findings that ask for the file; it is called after them
MOST_CELLS = 7  # across a worked scoring
TERMS = {
    "3×3 block": "Its 3×3 block is the figure's tile and the eight around it.",
    "5×5 block": "Its 5×5 block reaches two tiles from it each way.",
    "is full|are full": "An area is full when a tile lies in every place of it.",
    "may then stay": "Its owner chooses whether it stays or goes home; after its last scoring it goes home.",
    "its field": "Its field is the whole field that it stands in, as for a farmer.",
    "its roads": "Its roads are those that lead to it, each in its whole length.",
    "mover": "The mover is the player whose turn it is.",
    "holders": "A feature's holders are the players who have or share its majority.",
}


@dataclass(frozen=True)
class Entry:
    subject: str
    name: str
    picture: Markup
    words: Sequence[tuple[str, bool]]  # its rule in pieces, each with whether it is new
    was: str  # what the changed words replace


def kind_in(report: Report) -> str:
    return next((finding.kind for finding in report.findings if finding.kind in KINDS), KINDS[0])


def write(report: Report, players: Sequence[int], games: Mapping[Link, Table], folder: Path) -> Path:
    """`games` were played under the advised rules."""
    before, rules = report.rules, change(report.rules, report.recommended or {})
    easel, sets = Easel(rules), own_sets(rules)
    entries = list(_entries(before, rules, sets))
    copies = {tile.id: tile.copies or f"each player {tile.held}" for tile in before.tiles}
    tiles = [
        {
            "id": tile.id,
            "art": easel.art(tile.id),
            "copies": tile.copies or f"each player {tile.held}",
            "was": copies.get(tile.id),
            "name": tile.name or tile.id,
        }
        for tile in rules.tiles
        if tile.set in sets and (tile.copies or tile.held)
    ]
    text = " ".join(piece for entry in entries for piece, _ in entry.words)
    marks = {name for tile in rules.tiles if tile.copies for name in markings_on(tile)} & rules.read_markings
    examples = [example for link, table in games.items() if (example := _example(rules, table, link.about, easel))]
    is_kit = kind_in(report) == "kit"
    shifting = [f"{SHIFTING}:", *team_rules(rules)[SHIFTING]] if SHIFTING in text else []
    page = pages.render(
        "rules.html",
        kit=kit.contents(report, rules, players) if is_kit else None,
        title=listed(names.name(rules, f"set:{name}") for name in sets) or "The base game, with changes",
        lead=_lead(rules, sets, players, sum(tile.copies for tile in rules.tiles if tile.set in sets)),
        has_roles=any(entry.subject == f"role:{role.id}" for entry in entries for role in rules.roles),
        terms=[meaning for term, meaning in TERMS.items() if re.search(term, text)] + shifting,
        key=[
            (n, Markup(svg(emblem(rules, f"marking:{m}"))))
            for m in sorted(marks)
            if (n := names.name(rules, f"marking:{m}")) in text
        ],
        entries=entries,
        tiles=tiles,
        examples=examples,
        changed=any(entry.was for entry in entries) if is_kit else bool(report.recommended),
        unmended=[] if is_kit else _unmended(report),
        unsettled=next((finding.headline for finding in report.findings if finding.kind == UNSETTLED), ""),
        stand_ins=notes.stand_ins(rules),
        art=easel.definitions(),
        credit=notes.credit(rules),
    )
    return pages.save(folder / FILE_NAME, page)


def own_sets(rules: RuleSet) -> list[str]:
    """The designer's. An official set has its own rule sheet, unless it is all that was added."""
    tiles, actions = (tile for tile in rules.tiles if tile.copies), () if rules.team else rules.actions
    parts = (*tiles, *rules.roles, *rules.figures, *rules.rules, *rules.tokens, *rules.pieces, *actions)
    added = [name for name in dict.fromkeys(part.set for part in parts) if name not in ("base", base_set(rules))]
    return [name for name in added if name not in OFFICIAL] or added


def _lead(rules: RuleSet, sets: Sequence[str], players: Sequence[int], tiles: int) -> str:
    others = [names.name(rules, f"set:{name}") for name in rules.sets if name in OFFICIAL and name not in sets]
    shuffled = f" Shuffle its {counted(tiles, 'tile')} in with the others." * bool(tiles)
    with_them = f" Play it with {listed(others)}, whose rules all hold." * bool(others)
    waiting = Counter(tile.after for tile in rules.tiles if tile.after and tile.set in sets for _ in range(tile.copies))
    for after, number in waiting.items():
        ids = listed(tile.id for tile in rules.tiles if tile.after == after and tile.set in sets)
        shuffled += f" Keep {number} of them ({ids}) aside until {with_article(any_of(rules, after))} is laid."
    return f"A Carcassonne expansion for {tables(players)} players.{with_them}{shuffled} {describe_hand(rules)}".strip()


def _entries(before: RuleSet, rules: RuleSet, sets: Sequence[str]) -> Iterator[Entry]:
    """All that the sets add, and anything else whose rule is changed."""
    keyed = {Subject.of_key(key) for key, _ in rules.settings}
    subjects = [f"role:{role}" for role in own_roles(rules) if role in base_rules().role_ids]
    kinds = ("figure", "piece", "marking", "rule", "token", "bag", "tile", *["action"] * (not rules.team))
    for kind in ("role", *kinds):
        for part in getattr(rules, f"{kind}s"):
            subject, used = f"{kind}:{part.id}", getattr(part, "enabled", True) and _has_a_rule(rules, kind, part)
            subjects += [subject] * bool(used and (part.set in sets or subject in keyed))
    known = {f"{kind}:{part.id}" for kind in kinds for part in getattr(before, f"{kind}s")}
    for subject in dict.fromkeys(subjects):
        old = described(before, subject) if subject in known or Subject(subject).kind == "role" else ""
        picture = Markup(svg(emblem(rules, subject)))
        name = names.name(rules, subject) + " figure" * (subject.removeprefix("figure:") in rules.role_ids)
        yield Entry(subject, sentence_case(name), picture, *_marked(old, described(rules, subject)))


def _has_a_rule(rules: RuleSet, kind: str, part: Any) -> bool:
    """A marking that is only counted, and a figure that nothing takes, need no words of their own."""
    if kind == "figure":
        return rules.is_put_on_features(part) or bool(part.count and rules.roles_for(part))
    if kind == "tile":
        return bool(part.held or part.in_hole)
    return kind != "marking" or part.differs_in(
        *type(part).model_fields.keys() - {"id", "name", "set", "on", "picture"}
    )


def _marked(old: str, new: str) -> tuple[list[tuple[str, bool]], str]:
    """A few changed numbers are named. Where more has changed, the old rule is given whole."""
    was, now = old.split(), new.split()
    steps = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    pieces = [(" ".join(now[start:end]), step != "equal") for step, _, _, start, end in steps if end > start]
    gone = [" ".join(was[start:end]) for step, start, end, _, _ in steps if step != "equal"]
    if all(words.rstrip(".,").isdigit() for words in gone):
        return pieces, listed(words.rstrip(".,") for words in gone)
    return pieces, f"“{old}”" if old else ""


def _unmended(report: Report) -> list[str]:
    return [f"{row.name} ({row.verdict})" for finding in report.findings if finding.open for row in finding.rows]


def _example(rules: RuleSet, table: Table, subject: str, easel: Easel) -> dict[str, Any] | None:
    """The subject's middling scoring in a game, with the board round it. One in play is better than one at the end."""
    story, name = Story(table, easel), names.name(rules, subject)
    story.follow(table)
    found = [
        (number, payment)
        for number, step in enumerate(story.steps)
        for payment in step["payments"]
        if payment["points"] and payment["cells"] and (payment["about"] == subject or name in payment["text"])
    ]
    small = [each for each in found if max(_frame(each[1])[2:]) <= MOST_CELLS] or found
    ranked = sorted(
        [each for each in small if each[0] < len(story.steps) - 1] or small, key=lambda e: abs(e[1]["points"])
    )
    if not ranked:
        return None
    number, payment = ranked[len(ranked) // 2]
    board = {(tile["x"], tile["y"]): tile for step in story.steps[: number + 1] for tile in step["changes"]}
    cells = {tuple(cell) for cell in payment["cells"]} | {(tint["x"], tint["y"]) for tint in payment["tints"]}
    left, top, width, height = _frame(payment)
    shown = [t for (x, y), t in board.items() if "art" in t and left <= x < left + width and top <= y < top + height]
    return {
        "view": [TILE * length for length in (left, top, width, height)],
        "tiles": [tile | {"pale": (tile["x"], tile["y"]) not in cells} for tile in shown],
        "tints": payment["tints"],
        "figures": story.steps[number]["figures"],
        "pins": payment["pins"],
        "rings": payment["rings"],
        "words": sentence_case(payment["text"]),
        "points": counted(payment["points"], "point"),
    }


def _frame(payment: Payment) -> tuple[int, int, int, int]:
    """Left, top, width and height in cells, of at least 3 each way."""
    xs, ys = zip(*payment["cells"], *((tint["x"], tint["y"]) for tint in payment["tints"]), strict=True)
    width, height = (max(3, max(each) - min(each) + 1) for each in (xs, ys))
    return (min(xs) + max(xs) + 1 - width) // 2, (min(ys) + max(ys) + 1 - height) // 2, width, height
