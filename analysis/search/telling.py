"""A comparison in words, charts and tables."""

from collections.abc import Collection, Iterator

import pandas as pd

from analysis.outcome import Curves, Finding, Intervals, Outcome, Table
from analysis.search.gauge import ALL_RULES, miss
from analysis.search.variants import CHANGE, UNCHANGED, Comparison
from analysis.stats import FEWEST_DEALS, FINE, UNDECIDED, Estimate, Ledger, Reading, certainty, figure, listed, said

MOST_TOLD = 3  # changes in one finding
MOST_DRAWN = 12  # subjects in one chart

Change = tuple[Reading, Estimate]
Key = tuple[str, str]


def tell(outcome: Outcome, comparison: Comparison, ledger: Ledger) -> None:
    """Put the comparison at the head of a study's outcome: it is what the experiment asked."""
    if not comparison.variants:
        return
    named = [name for name in comparison.variants if name not in comparison.grid]
    findings = [_variant_finding(comparison, ledger, name) for name in named]
    if comparison.grid:
        findings.append(_sweep_finding(comparison, ledger))
    outcome.findings[:0] = findings
    outcome.charts[:0] = [*_change_charts(comparison, ledger, named), *_sweep_charts(comparison, ledger)]
    outcome.tables.insert(0, _table(comparison, ledger))
    outcome.assumptions.append(
        "Variants are played on the same deals and with the same weights as the unchanged rules. A change is called "
        "clear only if it would be among all the changes measured here."
    )


def _changes(comparison: Comparison, ledger: Ledger, name: str) -> list[Change]:
    rows = ((m, ledger.get(m.subject, m.measure + CHANGE, name)) for m in comparison.variants[name].values())
    return [(reading, row) for reading, row in rows if row and row.value is not None]


def _strength(row: Estimate, among: int) -> float:
    """The change in half-widths of its simultaneous interval: clear above 1."""
    low, high = row.reading.interval(among)
    if row.reading.groups < FEWEST_DEALS or low == high:
        return 0.0
    return abs(low + high) / (high - low)


def _clear(comparison: Comparison, ledger: Ledger, name: str) -> list[Change]:
    """The clear changes: those of targets first, then the clearest."""
    among = sum(map(len, comparison.variants.values()))
    clear = [(m, row) for m, row in _changes(comparison, ledger, name) if _strength(row, among) > 1]
    return sorted(clear, key=lambda pair: (pair[0].band is None, -_strength(pair[1], among)))


def _moved(ledger: Ledger, change: Change, name: str) -> str:
    reading, row = change
    before, after = ledger.row(*reading.key, UNCHANGED), ledger.row(*reading.key, name)
    verdict = f", and is now {after.verdict}" if after.verdict not in (before.verdict, UNDECIDED) else ""
    label = reading.label[:1].upper() + reading.label[1:]
    return f"{label} went from {figure(before)} to {figure(after)}, a change of {said(row, signed=True)}{verdict}."


def _way(comparison: Comparison, name: str, moved: Collection[Key]) -> int:
    """-1 if the targets that clearly moved came nearer to their bands, 1 if they went further, else 0.

    The total over all targets can hide this, since one seldom-used subject may be too noisy for any total.
    """
    before, after = (miss(found[key] for key in moved) for found in (comparison.baseline, comparison.variants[name]))
    return (after - before).sign()


def _variant_finding(comparison: Comparison, ledger: Ledger, name: str) -> Finding:
    clear = _clear(comparison, ledger, name)
    closer = ledger.row(ALL_RULES, "miss" + CHANGE, name)
    sentences = [_moved(ledger, change, name) for change in clear[:MOST_TOLD]]
    if closer.sign:
        sentences.append(f"The total distance from the bands changes by {said(closer, signed=True)}.")
    way = closer.sign or _way(comparison, name, [reading.key for reading, _ in clear if reading.band])
    sure = certainty(*(row for _, row in clear[:MOST_TOLD] or _changes(comparison, ledger, name)))
    if not clear:
        headline = f"The variant “{name}” makes no difference that this run can show."
        return Finding(headline, " ".join(sentences), sure, "More games would show a smaller one.", tone="undecided")
    if way < 0:
        return Finding(f"The variant “{name}” helps.", " ".join(sentences), sure, tone="fine")
    if way > 0:
        return Finding(f"The variant “{name}” makes the balance worse.", " ".join(sentences), sure, tone="problem")
    changed = listed((reading.label for reading, _ in clear), most=MOST_TOLD)
    return Finding(f"The variant “{name}” changes {changed}.", " ".join(sentences), sure)


def _sweep_finding(comparison: Comparison, ledger: Ledger) -> Finding:
    clear = {name: _clear(comparison, ledger, name) for name in comparison.grid}
    keys = listed(next(iter(comparison.grid.values())))
    sure = certainty(*(row for name in comparison.grid for _, row in _changes(comparison, ledger, name)))
    if not any(clear.values()):
        return Finding(f"The sweep of {keys} makes no difference that this run can show.", "", sure, tone="undecided")
    targets = {reading.key for changes in clear.values() for reading, _ in changes if reading.band}
    if not targets:
        widest = max(clear, key=lambda name: max((_strength(row, 1) for _, row in clear[name]), default=0))
        evidence = " ".join(_moved(ledger, change, widest) for change in clear[widest][:MOST_TOLD])
        return Finding(f"Of the sweep, {widest} changes the game most clearly.", evidence, sure)

    def distance(name: str) -> float:
        return round(sum(ledger.row(*key, name).reading.overshoot for key in sorted(targets)), 9)

    best = min(clear, key=distance)
    if distance(UNCHANGED) < distance(best):
        evidence = " ".join([f"The nearest is {best}.", *(_moved(ledger, c, best) for c in clear[best][:MOST_TOLD])])
        return Finding(
            f"No point of the sweep of {keys} is as near to the bands as the unchanged rules.", evidence, sure
        )
    fine = [name for name in clear if all(ledger.row(*key, name).verdict == FINE for key in targets)]
    evidence = " ".join(_moved(ledger, change, best) for change in clear[best][:MOST_TOLD])
    if fine:
        evidence += f" All that the sweep moves is fine at {listed(fine, 'and at', most=6)}."
    advice = "The best of many looks better than it is: run it as a variant with another --seed, or use carcasim tune."
    return Finding(f"Of the sweep, {best} comes nearest to the bands.", evidence.strip(), sure, advice)


def _most_moved(comparison: Comparison, ledger: Ledger, names: list[str]) -> dict[str, list[Reading]]:
    """For up to three measures, targets first, the subjects that the variants clearly move; or else the likeliest."""
    changes = [change for name in names for change in _clear(comparison, ledger, name)]
    changes = changes or [change for name in names for change in _changes(comparison, ledger, name)]
    changes.sort(key=lambda pair: (pair[0].band is None, -_strength(pair[1], 1)))
    by_measure: dict[str, dict[str, Reading]] = {}
    for reading, _ in changes:
        by_measure.setdefault(reading.measure, {}).setdefault(reading.subject, reading)
    return {measure: list(found.values())[:MOST_DRAWN] for measure, found in list(by_measure.items())[:MOST_TOLD]}


def _ends(row: Estimate) -> dict[str, float | None]:
    return {"value": row.value, "low": row.low, "high": row.high}


def _change_charts(comparison: Comparison, ledger: Ledger, names: list[str]) -> Iterator[Intervals]:
    for measure, subjects in _most_moved(comparison, ledger, names).items():
        rows = [(m, name, ledger.row(m.subject, measure + CHANGE, name)) for m in subjects for name in names[:6]]
        data = [{"label": m.label, "series": name, **_ends(row)} for m, name, row in rows if row.value is not None]
        unit = subjects[0].unit
        yield Intervals(
            f"What do the variants do to {measure.replace('_', ' ')}?",
            "Each point is the change from the unchanged rules on the same deals, with its 95% interval.",
            pd.DataFrame(data),
            axis="change" if unit.startswith("share") or not unit else f"change in {unit}",
            percent=unit.startswith("share"),
            reference=0.0,
        )


def _sweep_charts(comparison: Comparison, ledger: Ledger) -> Iterator[Curves | Intervals]:
    points = comparison.grid
    key = next(iter(next(iter(points.values()), {})), "")
    if not all(type(point[key]) in (int, float) for point in points.values()):
        yield from _change_charts(comparison, ledger, list(points))
        return
    for measure, subjects in _most_moved(comparison, ledger, list(points)).items():
        data = [
            {"panel": m.label, "series": name.partition(", ")[2] or "measured", "x": point[key], **_ends(row)}
            for m in subjects[:6]
            for name, point in points.items()
            if (row := ledger.row(*m.key, name)).value is not None
        ]
        unit = subjects[0].unit
        yield Curves(
            f"What does {key} do to {measure.replace('_', ' ')}?",
            "Each line follows one measure through the sweep, with its 95% interval. All points share their deals.",
            pd.DataFrame(data).sort_values("x", kind="stable"),
            axis=unit,
            percent=unit.startswith("share"),
            x_axis=key,
        )


def _table(comparison: Comparison, ledger: Ledger) -> Table:
    data = []
    for name, measures in comparison.variants.items():
        for reading in measures.values():
            scale = 100 if reading.unit.startswith("share") else 1
            before, after = ledger.row(*reading.key, UNCHANGED), ledger.row(*reading.key, name)
            change = ledger.row(reading.subject, reading.measure + CHANGE, name)
            numbers = (before.value, after.value, change.value, change.low, change.high)
            scaled = [None if number is None else number * scale for number in numbers]
            data.append([name, reading.label, "%" if scale > 1 else reading.unit, *scaled, after.verdict])
    columns = ["Variant", "Measure", "Unit", "Before", "After", "Change", "Change low", "Change high", "Verdict after"]
    caption = "Each variant against the unchanged rules, on the same deals."
    return Table("Variants and sweep", caption, pd.DataFrame(data, columns=columns))
