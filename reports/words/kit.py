"""The finding that asks for the team variant's kit."""

from analysis.outcome import Finding
from reports.model import Statement
from reports.words.run import Run, words


@words("kit")
def kit(finding: Finding, run: Run) -> Statement:
    rules = "with all the advice" if run.outcome.recommended else "as it was played"
    same = " recommended.toml holds the same rules: give that to carcasim play." * bool(run.outcome.recommended)
    return Statement(
        f"The kit has the variant {rules}.",
        f"It is rules.html: a page of rules, a price card, and the task cards to cut out.{same}",
    )
