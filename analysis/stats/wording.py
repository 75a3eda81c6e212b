"""Estimates in words. Sentences take their figures from these, so each is a row of estimates.csv."""

from collections.abc import Iterable, Sequence
from typing import Literal

from analysis.stats.estimate import Estimate
from analysis.stats.reading import FINE, UNDECIDED

_SUFFIXES = {"share": "%", "share difference": " percentage points", "": ""}


def number(value: float | None, unit: str = "", *, signed: bool = False, places: int | None = None) -> str:
    """A bare number: shares in hundredths, with a decimal, or two where it is small."""
    if value is None:
        return "unknown"
    value *= 100 if unit.startswith("share") else 1
    if places is None:
        places = 0 if abs(value) >= 200 or unit == "Elo" else 2 if 0 < abs(value) < 0.995 else 1
    value = round(value, places) + 0.0  # no negative zero
    return f"{value:{'+' if signed and value else ''},.{places}f}"


def figure(estimate: Estimate, *, signed: bool = False, unit: bool = True) -> str:
    """The value: "4.1 points", "52.3%"."""
    if estimate.value is None:
        return "an unknown amount"
    whole = estimate.reading.exact and estimate.value == int(estimate.value)
    text = number(estimate.value, estimate.unit, signed=signed, places=0 if whole else None)
    return text + (_SUFFIXES.get(estimate.unit, f" {estimate.unit}") if unit or estimate.unit == "share" else "")


def said(estimate: Estimate, *, signed: bool = False, unit: bool = True) -> str:
    """The value with its interval: "4.1 points (3.9 to 4.3)", "0.0% (at most 0.3%)". Equal ends are left out."""
    text = figure(estimate, signed=signed, unit=unit)
    if estimate.value is None or estimate.reading.exact:
        return text
    if estimate.low is None or estimate.high is None:
        return f"{text} (too few deals for an interval)"
    percent = "%" if estimate.unit == "share" else ""
    low, high = (number(end, estimate.unit, signed=signed) + percent for end in (estimate.low, estimate.high))
    least, most = estimate.reading.limits
    if low == high:
        return text
    if estimate.value == least:
        return f"{text} (at most {high})"
    if estimate.value == most:
        return f"{text} (at least {low})"
    return f"{text} ({low} to {high})"


def certainty(*estimates: Estimate) -> str:
    """How sure a finding on these rows is: its deals, and the games that would decide what is open."""
    deals = min((estimate.deals for estimate in estimates), default=0)
    text = f"From {deals:,} deal{'' if deals == 1 else 's'}; the brackets are 95% intervals."
    needed = [e.games_needed for e in estimates if e.verdict == UNDECIDED and e.games_needed]
    if not needed:
        return text
    if min(needed) == max(needed):
        return f"{text} A run of about {needed[0]:,} games would probably decide it."
    return f"{text} A run of about {min(needed):,} games would probably decide the first, and {max(needed):,} all."


def tone(estimate: Estimate) -> Literal["problem", "fine", "undecided", "note"]:
    if estimate.verdict == FINE:
        return "fine"
    if estimate.verdict == UNDECIDED:
        return "undecided"
    return "problem" if estimate.verdict else "note"


def listed(items: Iterable[str], joiner: str = "and", most: int = 0) -> str:
    """ "a, b and c"; past `most` items it ends in "and others"."""
    words: Sequence[str] = list(items)
    if most and len(words) > most:
        words = [*words[:most], "others"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)
