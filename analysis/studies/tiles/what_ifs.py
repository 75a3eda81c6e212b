"""What each variant does to the verdicts, and which variant to take or what to try next."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.outcome import Finding
from analysis.search import variants
from analysis.search.knobs import rates
from analysis.spec.plan import Lab
from analysis.stats import FINE
from analysis.studies.tiles.survey import Box
from analysis.subject import Subject
from analysis.verdicts import Verdict
from sim.model import RuleSet

KIND = "judged variant"


@dataclass(frozen=True)
class WhatIf:
    """A variant's verdict on a subject, and that under the unchanged rules. Neither, if it moves no verdict."""

    variant: str
    rules: RuleSet
    after: Verdict | None = None
    before: Verdict | None = None
    stayed: Mapping[str, int] | None = None  # the subject's rates that it leaves, where it changes others

    @property
    def spoils(self) -> bool:
        return bool(self.after and self.after.flagged and not (self.before and self.before.flagged))


@dataclass(frozen=True)
class Best:
    """Of the variants on one subject: the one that is furthest inside every line, if any is in line."""

    best: WhatIf | None
    in_line: int
    tried: Sequence[WhatIf]


def findings(lab: Lab, box: Box, verdicts: Sequence[Verdict]) -> list[Finding[Any]]:
    """For each variant: the subjects in focus, or else those that it changes or whose verdicts it moves."""
    told = list(_what_ifs(lab, box, verdicts))
    found: list[Finding[Any]] = [
        Finding(KIND, each.after.subject, each.after.verdict, (each.after.figure,), (), facts=each)
        if each.after
        else Finding(KIND, f"variant:{each.variant}", checks=(), facts=each)
        for each in told
    ]
    ruled = [each for each in told if each.after and each.rules != lab.rules]
    for subject in dict.fromkeys(each.after.subject for each in ruled if each.after):
        own = [each for each in ruled if each.after and each.after.subject == subject]
        in_line = [each for each in own if each.after and each.after.stands]
        best = max(in_line, key=_room, default=None)
        found.append(Finding("best variant", subject, facts=Best(best, len(in_line), own)))
    return found


def _what_ifs(lab: Lab, box: Box, verdicts: Sequence[Verdict]) -> Iterator[WhatIf]:
    before = {each.subject: each for each in verdicts if not each.variant}
    for name, rules in {table.setup.name: table.setup.rules for table in box.tables if table.setup.name}.items():
        touched = set(map(Subject.of_key, variants.settings(lab.experiment, name)))
        told = [
            WhatIf(name, rules, after, before.get(after.subject), _stayed(lab.rules, rules, after.subject))
            for after in verdicts
            if after.variant == name
            if lab.experiment.focus or after.subject in touched or _has_moved(before.get(after.subject), after)
        ]
        yield from told or [WhatIf(name, rules)]


def _stayed(before: RuleSet, after: RuleSet, subject: str) -> dict[str, int]:
    old, new = ({key: rate for key, rate in rates(rules, subject).items() if rate} for rules in (before, after))
    return {key: rate for key, rate in new.items() if old.get(key) == rate} if old != new else {}


def _has_moved(before: Verdict | None, after: Verdict) -> bool:
    """To or from a borderline verdict is no move."""
    if before is None:
        return Subject(after.subject).kind != "tile" or after.flagged
    return before.verdict != after.verdict and all(each.flagged or each.verdict == FINE for each in (before, after))


def _room(what_if: WhatIf) -> tuple[bool, float]:
    """Fine before borderline; then how many times its chief figure could move, at its tightest table."""
    assert what_if.after
    readings = [table.chief.reading for table in what_if.after.tables]
    ends = (
        (abs(end), abs(r.value)) for r in readings for end in r.band or () if math.isfinite(end) and end * r.value > 0
    )
    return what_if.after.verdict == FINE, min((abs(math.log(end / value)) for end, value in ends), default=0.0)
