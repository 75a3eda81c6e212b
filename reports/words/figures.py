"""Estimates in words. Sentences take their figures from these, so each is a row of estimates.csv."""

from collections.abc import Sequence

from analysis.stats import Estimate, scarce
from reports.text import listed

_SUFFIXES = {"share": "%", "share difference": " percentage points", "": ""}


def number(value: float | None, unit: str = "", *, signed: bool = False, places: int | None = None) -> str:
    """A bare number: shares in hundredths, with a decimal, or two where it is small."""
    if value is None:
        return "unknown"
    value *= 100 if unit.startswith("share") else 1
    if places is None:
        places = 0 if abs(value) >= 200 or unit == "Elo" else 2 if 0 < abs(value) < 0.995 else 1
    value = round(value, places) + 0.0  # no negative zero
    return f"{value:{'+' if signed and value else ''},.{places}f}".replace("-", "−")


def figure(row: Estimate, *, signed: bool = False, unit: bool = True) -> str:
    """The value: "4.1 points", "52.3%"."""
    if row.value is None:
        return "an unknown amount"
    whole = row.reading.exact and row.value == int(row.value)
    text = number(row.value, row.unit, signed=signed, places=0 if whole else None)
    return text + (_SUFFIXES.get(row.unit, f" {row.unit}") if unit or row.unit == "share" else "")


def rough(value: float | None, unit: str = "", *, signed: bool = False) -> str:
    """For the verdict sheet: "136", "3.6", "44%"."""
    share = unit.startswith("share")
    size = abs(value or 0) * (100 if share else 1)
    whole = (size >= 9.95 or not size) and not (share and 99.5 <= size < 99.95)
    return number(value, unit, signed=signed, places=0 if whole else 1 if size >= 0.095 or share else 2) + "%" * share


def from_to(before: Estimate, after: Estimate) -> str:
    """Roughly, unless that would hide the difference."""
    ends = [rough(row.value, row.unit) for row in (before, after)]
    return " → ".join(ends if ends[0] != ends[1] else (figure(row, unit=False) for row in (before, after)))


def deciding(row: Estimate) -> tuple[float | None, float | None]:
    """The interval on which its verdict or its test rests, or else its own."""
    return (row.low, row.high) if row.joint_low is None and row.joint_high is None else (row.joint_low, row.joint_high)


def span(row: Estimate) -> str:
    """Where the true figure lies: "between 3.9 and 4.3 points". Empty where the games cannot say."""
    low, high = deciding(row)
    if scarce(row) or low is None or high is None:
        return ""
    signed, percent = low < 0, "%" * (row.unit == "share")
    first, last = (number(end, row.unit, signed=signed) for end in (low, high))
    unit = _SUFFIXES.get(row.unit, f" {row.unit}")
    return f"at {last}{unit}" if first == last else f"between {first}{percent} and {last}{unit}"


def games(count: int) -> str:
    return f"{count / 1e6:,.2g} million games" if 10**6 <= count < 10**8 else f"{count:,} game{'s' * (count != 1)}"


def tables(players: Sequence[int], joiner: str = "and") -> str:
    """ "4", "2 and 4" or "2 to 5"."""
    unbroken = len(players) > 2 and players[-1] - players[0] == len(players) - 1
    return f"{players[0]} to {players[-1]}" if unbroken else listed(map(str, players), joiner)
