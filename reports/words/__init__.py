"""The words for every kind of finding. Importing a module enters its kinds in `run.WORDS`."""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from analysis.outcome import WITHHELD, Finding, GameLink
from analysis.stats import BORDERLINE, FINE, UNDECIDED
from reports.model import Link, Row, Statement, Tone
from reports.text import sentence_case, sentences
from reports.words import sureness
from reports.words.run import WORDS, Run

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

TONES: dict[str, Tone] = {"": "note", FINE: "fine", "fair": "fine", UNDECIDED: "undecided", WITHHELD: "undecided"}
TONES |= {"higher": "note", "lower": "note", BORDERLINE: "borderline"}
LINKS = {  # by how the game was picked, and maybe by the kind of subject
    "typical": "a typical game",
    "best": "the highest score",
    "best role": "its best scoring",
    "best tile": "its drawer's best game",
    "worst": "its drawer's worst game",
    "quickest": "its quickest fulfilment",
    "keenest": "its keenest buyer",
    "shortest": "the shortest game",
    "comeback": "the greatest comeback",
}


def worded(finding: Finding, run: Run) -> Statement:
    """Its kind's own words, with all that follows from its verdict, figures and checks."""
    own = WORDS[finding.kind](finding, run)
    tone, (level, sure) = own.tone or TONES.get(finding.verdict, "problem"), sureness.sureness(run, finding)
    headline = sentence_case(own.headline)
    if finding.verdict not in (UNDECIDED, WITHHELD) and (doubt := sureness.depends_on(finding)):
        headline = f"{headline.removesuffix('.')}, but that depends on {doubt}."

    def filled(row: Row) -> Row:
        row = replace(row, subject=row.subject or finding.subject, tone=row.tone or tone)
        return row if row.sure else replace(row, sure=sure, sureness=level)

    return replace(
        own,
        headline=headline,
        certainty=own.certainty or sureness.certainty(run, finding),
        advice="" if finding.verdict == WITHHELD else own.advice,
        caveat=sentences(sureness.caveat(run, finding), own.caveat),
        tone=tone,
        games=tuple(map(_link, finding.games)),
        rows=tuple(map(filled, own.rows)),
        kind=finding.kind,
        subject=finding.subject,
        verdict=finding.verdict,
        open=tone == "undecided" or bool(finding.advice and finding.advice.step in ("redesign", "more games")),
    )


def _link(link: GameLink) -> Link:
    label = LINKS.get(f"{link.kind} {link.about.partition(':')[0]}") or LINKS.get(link.kind, link.kind)
    about = "comeback" if link.kind == "comeback" else "" if link.about.startswith("strategy:") else link.about
    return Link(label, link.game, about, link.seat, link.kind == "best")
