"""What the words for a finding can ask of its run, and the table in which they are found."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from analysis.outcome import Facts, Finding, Outcome
from analysis.search import variants
from analysis.stats import Estimate
from analysis.studies.tiles.contents import playable_roles
from analysis.subject import Subject
from reports.model import Statement
from reports.text import listed, quoted
from reports.words import names
from reports.words.figures import tables
from reports.words.settings import changed

Wording = Callable[[Finding, "Run"], Statement]
WORDS: dict[str, Wording] = {}


def words(kind: str) -> Callable[[Wording], Wording]:
    """Mark the function that words the findings of a kind."""

    def enter(wording: Wording) -> Wording:
        WORDS[kind] = wording
        return wording

    return enter


class Run:
    def __init__(self, outcome: Outcome) -> None:
        self.outcome, self.rules = outcome, outcome.rules
        self.row, self.select = outcome.ledger.row, outcome.ledger.select

    def has(self, kind: type[Facts]) -> Facts | None:
        return next((facts for facts in self.outcome.facts if isinstance(facts, kind)), None)

    def facts(self, kind: type[Facts]) -> Facts:
        facts = self.has(kind)
        assert facts is not None
        return facts

    def name(self, subject: str) -> str:
        """A variant that is named by its rule keys is named by what it changes."""
        kind, what = Subject(subject).kind, Subject(subject).id
        if kind == "variant" and what.startswith("players=") and (asked := self.outcome.experiment.variants.get(what)):
            return f"{tables(self.outcome.experiment.as_variant(what).tables)} players" if asked.players else what
        settings = self.settings_of(what) if kind == "variant" and "=" in what else {}
        return "; ".join(changed(self.rules, settings)) or names.name(self.rules, subject)

    def settings_of(self, variant: str) -> Mapping[str, object]:
        return variants.settings(self.outcome.experiment, variant)

    def the(self, subject: str) -> str:
        is_variant = subject.startswith("variant:")
        return f"the variant {quoted(self.name(subject))}" if is_variant else names.the(self.rules, subject)

    def names(self, rows: Iterable[Estimate], most: int = 6) -> str:
        return listed((self.name(row.subject) for row in rows), most=most)

    def label(self, row: Estimate) -> str:
        return names.label(self.rules, row)

    def in_play(self, subject: str) -> bool:
        """False for a role that nobody can take, and for the points that only such roles would score."""
        return subject not in self._absent

    @cached_property
    def _absent(self) -> set[str]:
        playable = playable_roles(self.rules)
        books = {t.role: t.id for t in self.rules.terrains} | {r.id: r.source or r.id for r in self.rules.roles}
        sources = set(books.values()) - {books[role] for role in playable if role in books}
        return {f"role:{role}" for role in books if role not in playable} | {f"source:{each}" for each in sources}
