"""A verdict on one subject, as the sheet and verdicts.csv give it."""

from dataclasses import dataclass
from enum import StrEnum

from analysis.stats import BORDERLINE, FINE, Estimate, is_flagged

TOO_WEAK, TOO_STRONG, TOO_SWINGY, NO_CHOICE = "too weak", "too strong", "too swingy", "no real choice"


class Question(StrEnum):
    MATTERS = "does it matter"
    TAKES_OVER = "does it take over"
    LUCK = "does it add luck"
    DECISION = "is there a decision in it"


@dataclass(frozen=True)
class Likeness:
    """The nearest precedent, and how many times its figure the subject's is."""

    subject: str
    name: str
    set: str
    measure: str
    times: float


@dataclass(frozen=True)
class Verdict:
    subject: str
    verdict: str
    players: int | None  # None for the whole box
    variant: str
    reason: Question
    like: Likeness | None
    figure: Estimate  # that decides it. Its subject is the family, where the subject is judged with one
    chief: Estimate  # that says what it is like
    tables: tuple["Verdict", ...] = ()  # of the whole box
    misplayed: tuple[str, ...] = ()  # why it is withheld
    comes_up: bool = True  # else it is weak for want of an occasion, whatever it would pay

    @property
    def flagged(self) -> bool:
        return is_flagged(self.verdict)

    @property
    def stands(self) -> bool:
        """Whether it can be printed as it is."""
        return self.verdict in (FINE, BORDERLINE)

    def at(self, players: int) -> "Verdict":
        return next((table for table in self.tables if table.players == players), self)
