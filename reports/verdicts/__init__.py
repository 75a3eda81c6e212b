"""The verdict sheet with which every form of a report opens: what was tested, a row for each subject, and the game."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reports import notes
from reports.model import ASKED, Report, Row
from reports.text import listed, sentence_case, sentences
from reports.words.settings import changed_rules

MOST_WITH_PRICES = 22  # rows that a page can hold, so that a price which stays keeps its own
MOST_ROWS = 18  # beyond these, rows that need no change share a line
ROOMY_ROWS = 10  # up to here a row has two lines
MOST_REMARKS = 8


@dataclass(frozen=True)
class Line:
    row: Row
    finding: int  # the place of its evidence, from 1
    shared: bool = False  # by several subjects, which its note names


@dataclass(frozen=True)
class Sheet:
    question: str
    tested: str
    changes: str
    warnings: Sequence[str]
    answer: str
    columns: Sequence[str]
    lines: Sequence[Line]
    effects_heading: str
    effects: Sequence[tuple[str, str]]
    remarks: Sequence[str]
    footnotes: Sequence[str]

    @property
    def roomy(self) -> bool:
        return len(self.lines) + len(self.warnings) <= ROOMY_ROWS


def sheet_of(report: Report, partial: str = "") -> Sheet:
    """`partial` says what the run lacks. A report that was stored without a sheet shows its first headlines."""
    findings, whole = report.findings, bool(report.question)
    changes = report.changes if whole else changed_rules(report.rules)
    lines = [Line(row, place) for place, finding in enumerate(findings, 1) for row in finding.rows]
    about_the_game = [finding for finding in findings if finding.place == "game" and not finding.effects]
    remarks = [finding.remark for finding in findings if finding.remark]
    remarks += [finding.headline for finding in (about_the_game if whole else findings[1:])]
    varied = any(finding.kind in ASKED for finding in findings)
    answer = report.answer or (findings[0].headline if findings else "Too few games to tell anything yet.")
    return Sheet(
        report.question or report.title,
        report.lead.removesuffix("."),
        f"Changed rules: {'; '.join(changes)}."
        if changes
        else f"No rule was changed{' outside the variants' * varied}.",
        [*filter(None, [partial]), *(sentences(f.headline, f.advice) for f in findings if f.place == "warning")],
        answer,
        report.columns,
        _fitted(lines),
        report.effects_heading if whole else "Further findings",
        [effect for finding in findings if finding.place for effect in finding.effects],
        [remark for remark in remarks if remark != answer][:MOST_REMARKS],
        list(filter(None, [report.next_step, notes.stand_ins(report.rules), notes.unknown_sheds(report.rules)])),
    )


def _fitted(lines: list[Line]) -> list[Line]:
    """In a long list the subjects that are fine share a line, and then those that are undecided."""
    changed = [line for line in lines if "→" in line.row.change]
    with_prices = [line for line in lines if line in changed or line.row.subject.startswith("action:")]
    alone = with_prices if len(with_prices) <= MOST_WITH_PRICES else changed
    for tone, verdict, sure in (("fine", "fine", ""), ("undecided", "not settled", "Needs more games")):
        alike = [line for line in lines if line.row.tone == tone and line not in alone]
        if len(lines) > MOST_ROWS and len(alike) > 1:
            least_sure = min((line.row for line in alike), key=lambda row: row.sureness)
            names = listed(line.row.name for line in alike)
            row = Row(f"{len(alike)} more", verdict, note=names, tone=least_sure.tone, sure=sure or least_sure.sure)
            lines = [line for line in lines if line not in alike] + [
                Line(replace(row, sureness=least_sure.sureness), alike[0].finding, shared=True)
            ]
    return lines


def shown_name(row: Row) -> str:
    """Names that users type keep their case."""
    typed = row.subject.startswith(("action:", "strategy:", "tile:", "variant:"))
    return row.name if (typed or row.detail) and not row.name.startswith("all ") else sentence_case(row.name)
