"""How sure a finding is: from its figures, and from the checks with other players, readings and layouts."""

from collections.abc import Iterable

from analysis.outcome import WITHHELD, Checked, Finding
from analysis.stats import UNDECIDED, Estimate, scarce
from reports.text import listed, sentences
from reports.words import figures
from reports.words.run import Run
from reports.words.settings import reading

TOO_FEW, TOO_CLOSE = "too few games to tell", "too close to call"
MOST_FAILURES = 2
HOPELESS = 2 * 10**7  # games
DEPENDS_ON = {
    "layout": "the stand-in tiles",
    "skill": "skill",
    "reading": "how a rule is read",
    "refit": "the players",
}


def plain_verdict(row: Estimate) -> str:
    """Says why, wherever the verdict is not what the row's interval and band show."""
    reading = row.reading
    if row.verdict == UNDECIDED:
        if reading.tolerance:
            return TOO_FEW
        ends = (*figures.deciding(row), row.band_low, row.band_high)
        low, high, least, most = (end or 0.0 for end in ends)
        return TOO_CLOSE if None not in ends and not scarce(row) and high - low < (most - least) / 2 else TOO_FEW
    if row.verdict == WITHHELD:
        return "no verdict"
    return row.verdict


def when(run: Run, check: Checked) -> str:
    """The end of a sentence: "with casual players"."""
    if check.kind == "reading":
        return reading(run.rules, check.about)
    if check.kind == "layout":
        how = "with more sheds, gardens and shields" if "furnished" in check.about else "laid out otherwise"
        return f"on {'further ' * check.about.startswith('further')}stand-in tiles {how}"
    return {
        "skill": f"with {check.about} players",
        "refit": f"with retrained players ({check.about})",
    }.get(check.kind, f"with {check.about}")


def depends_on(finding: Finding) -> str:
    failed = {check.kind for check in finding.checks or () if check.agrees is False}
    return listed([DEPENDS_ON[kind] for kind in DEPENDS_ON if kind in failed] + sorted(failed - set(DEPENDS_ON)))


def sureness(run: Run, finding: Finding) -> tuple[int, str]:
    """From 0 to 3, and in a few words."""
    if finding.verdict == WITHHELD:
        return 0, "Misplayed"
    if finding.verdict == UNDECIDED:
        needed = _needed(finding.figures)
        return 0, f"Needs {figures.games(needed)}" if needed else "Needs more games"
    if doubt := depends_on(finding):
        return 1, f"Depends on {doubt}"
    checks, stand_ins = finding.checks or (), any(tile.stand_in and tile.copies for tile in run.rules.tiles)
    played = any(check.kind == "layout" or not stand_ins for check in checks)
    settled = finding.checks is None or (played and all(check.agrees for check in checks))
    return (3, "Sure") if settled else (2, "Fairly sure")


def certainty(run: Run, finding: Finding) -> str:
    chief = next((row for row in finding.figures if row.deals), None)
    if chief is None or finding.verdict == WITHHELD:
        return ""
    span, needed = figures.span(chief), finding.verdict == UNDECIDED and _needed(finding.figures)
    what = f"{'change in the ' * chief.measure.endswith('_change')}{run.label(chief)}"
    what += f" with {chief.players} players" * (len(run.outcome.experiment.tables) > 1 and bool(chief.players))
    return sentences(
        f"From {chief.deals:,} deal{'s' * (chief.deals != 1)}{', which is too few to rule out luck' * scarce(chief)}.",
        f"Allowing for luck, the {what} lies {span}." * bool(span),
        f"About {figures.games(needed)} would probably settle it." if needed else "",
    )


def caveat(run: Run, finding: Finding) -> str:
    """Where it fails, holds, and is left open."""
    if finding.verdict in (UNDECIDED, WITHHELD):
        return ""
    by_place: dict[str, list[Checked]] = {}
    for check in finding.checks or ():
        by_place.setdefault(when(run, check), []).append(check)
    failed = {place: c for place, checks in by_place.items() for c in checks[::-1] if c.agrees is False}
    held = [place for place, checks in by_place.items() if all(check.agrees for check in checks)]
    still_open = [place for place in by_place if place not in failed and place not in held]
    places: dict[str, list[str]] = {}
    for place, check in failed.items():
        places.setdefault(_there(run, check, alone=finding.kind != "tiles"), []).append(place)
    told = [f"It does not hold {_places(where, 'or')}: {there}." for there, where in places.items()]
    return sentences(
        *told[:MOST_FAILURES],
        "The tables show more such cases." * (len(told) > MOST_FAILURES),
        f"It holds {_places(held, 'and')}." * bool(held),
        f"Too few games to check it {_places(still_open, 'or')}." * bool(still_open),
    )


def _places(places: list[str], joiner: str) -> str:
    return listed(places if len(places) <= 4 else [*places[:2], f"in {len(places) - 2} other cases"], joiner)


def _there(run: Run, check: Checked, *, alone: bool) -> str:
    row = check.again
    if not row.verdict:
        return f"there it is {figures.figure(row, signed=True)}"
    return f"there {'it' if alone else run.the(row.subject)} is {plain_verdict(row)}"


def _needed(rows: Iterable[Estimate]) -> int:
    """The games that would probably decide them all."""
    needed = max([row.games_needed for row in rows if row.games_needed and not scarce(row)] or [0])
    return needed if needed < HOPELESS else 0
