"""Two runs of one study in words: what differs in what they asked, and in what they found."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from analysis.spec.experiment import flatten
from analysis.spec.identity import STUDY_SETTINGS
from analysis.spec.manifest import Manifest
from analysis.stats import Estimate
from analysis.stats.matching import Pair, matched
from reports.model import ASKED, Report
from reports.text import listed
from reports.words import figures, names
from sim.model import RuleSet
from sim.sets.differences import differences, only_in

Line = tuple[str, str, str]  # what, and its cell for each run

ABSENT = "–"
VERDICT_MEASURES = ("worth", "takeover", "edge_per_use", "draw_value", "win_share", "win_edge")
MAIN_FIGURES = {"game": ("score", "margin", "turns"), "strategy": ("score", "win_share", "elo")}
MOST_FIGURES = 12
FINISHED = "finished"
CLEAR = " *"
NOTE = (
    "* marks a difference that chance hardly explains, even among this many figures. "
    "Without it, a verdict may have changed only because one run had more games or more luck."
)


@dataclass(frozen=True)
class Side:
    manifest: Manifest
    unfinished: str  # how far it has got; empty for a finished run
    estimates: pd.DataFrame
    report: Report


def sections(first: Side, second: Side) -> dict[str, list[Line]]:
    """By their headings. One without lines has a heading that says so."""
    pairs = matched(first.estimates, second.estimates)
    judged = [pair for pair in pairs if any(row and row.verdict for row in (pair.first, pair.second))]
    verdicts = [
        (pair, _verdict(first, pair.first), _verdict(second, pair.second))
        for pair in judged
        if not pair.either.subject.startswith(("pair:", "hand:"))
    ]
    rules = list(_rules(first.manifest.rules, second.manifest.rules))
    changed = [_line(first, second, *each) for each in verdicts if each[1] != each[2]]
    kept = [_line(first, second, *each) for each in verdicts if each[1] == each[2] and _is_notable(each[0])]
    found = {
        "The runs": list(_requests(first, second)),
        "Rules that differ" if rules else "The rules are the same.": rules,
        "Verdicts that differ" if changed else "No verdict differs." * bool(verdicts): changed,
        "Verdicts that are the same" * bool(kept): kept,
        "Advised numbers" * bool(advice := list(_advice(first, second))): advice,
        "Other figures" * bool(others := _figures(first, second, [p for p in pairs if p not in judged])): others,
    }
    return {heading: lines for heading, lines in found.items() if heading}


def _requests(first: Side, second: Side) -> Iterator[Line]:
    one, other = _request(first), _request(second)
    for name in one | other:
        if (
            name in ("sets", "strategies", "games")
            or one.get(name) != other.get(name)
            or (name == "state" and first.unfinished)
        ):
            yield name, _value(one.get(name)), _value(other.get(name))
    players = {player.name: player for player in second.manifest.players}
    for player in dict.fromkeys(first.manifest.players):
        if players.get(player.name, player) != player:
            yield f"the strategy {player.name}", "one version", "another version"


def _request(side: Side) -> dict[str, object]:
    manifest, experiment = side.manifest, side.manifest.experiment
    return {
        "sets": [PurePath(name).name for name in manifest.rules.sets],
        "strategies": [player.name for player in manifest.players],
        "games": f"{side.report.games:,}",
        "state": side.unfinished or FINISHED,
        "players": experiment.tables,
        "teams": bool(manifest.rules.team),
        "seed": manifest.seed,
        "variants": list(manifest.variants),
        **flatten(experiment.model_dump(mode="json", include=STUDY_SETTINGS)),
        "carcasim": manifest.version,
    }


def _rules(first: RuleSet, second: RuleSet) -> Iterator[Line]:
    yield from ((key, _value(one), _value(other)) for key, one, other in differences(first, second))
    own: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for place, things in enumerate((only_in(first, second), only_in(second, first))):
        for kind, _, name in (thing.partition(".") for thing in things if thing != "team"):
            own[kind][place].append(name)
    for kind, (one, other) in own.items():
        yield f"{kind}s of its own", listed(one, most=6) or ABSENT, listed(other, most=6) or ABSENT


def _value(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_value, value)) or ABSENT
    return ABSENT if value in (None, "") else str(value).lower() if isinstance(value, bool) else str(value)


def _verdict(side: Side, row: Estimate | None) -> str:
    """The report has the last word, since it may withhold a verdict or find the subject seldom taken."""
    if row is None:
        return ""
    findings = side.report.findings if side.report.verdicts is None else []
    told = (
        each.rows[0].verdict if each.tone == "problem" else each.verdict
        for each in findings
        if each.subject == row.subject
        and row.measure in VERDICT_MEASURES
        and each.rows
        and each.verdict
        and each.kind not in ASKED
    )
    return next(told, row.verdict)


def _is_notable(pair: Pair) -> bool:
    """Tiles are many, so only those are listed that have moved or that are out of their band."""
    row = pair.either
    is_main = row.measure in VERDICT_MEASURES and not row.subject.startswith("tile:")
    return is_main or row.flagged or pair.differs_clearly


def _line(first: Side, second: Side, pair: Pair, one: str = "", other: str = "") -> Line:
    rules = (first if pair.first else second).manifest.rules
    several = any(len(side.manifest.experiment.tables) > 1 for side in (first, second))
    label = (
        names.label(rules, pair.either) + f", {pair.either.players} players" * several + CLEAR * pair.differs_clearly
    )
    return label, _cell(pair.first, one), _cell(pair.second, other)


def _cell(row: Estimate | None, verdict: str) -> str:
    if row is None or row.value is None:
        return verdict or ABSENT
    return f"{verdict}: {figures.figure(row)}" if verdict else figures.figure(row)


def _advice(first: Side, second: Side) -> Iterator[Line]:
    one, other = (dict(side.report.recommended or {}) for side in (first, second))
    return ((key, _value(one.get(key)), _value(other.get(key))) for key in one | other)


def _figures(first: Side, second: Side, pairs: list[Pair]) -> list[Line]:
    """The main figures of a game, and the first of the others that clearly differ."""
    main = [pair for pair in pairs if pair.either.measure in MAIN_FIGURES.get(pair.either.kind, ())]
    moved = [pair for pair in pairs if pair.differs_clearly and pair not in main]
    moved = [pair for pair in moved if pair.either.measure in (*names.MEASURES, "points_per_use")]
    lines = [_line(first, second, pair) for pair in (*main, *moved[:MOST_FIGURES])]
    more = len(moved) - MOST_FIGURES
    return lines + [(f"and {more} more that differ, in each estimates.csv", "", "")] * (more > 0)
