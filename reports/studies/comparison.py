"""The charts and the table of an experiment's variants and sweep, in any study."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from analysis.search.findings import Compared
from analysis.search.variants import CHANGE
from reports.model import ASKED, Chart, Curves, Intervals, Table
from reports.studies.display import LINES, ends, intervals
from reports.text import sentence_case
from reports.words.names import measure_name
from reports.words.run import Run
from reports.words.settings import changed, setting_name
from reports.words.sureness import plain_verdict
from reports.words.variants import both_sides

MOST_DRAWN = 6


def notes(run: Run) -> list[str]:
    note = (
        "Variants are played on the same deals and by the same players as the unchanged rules. A change counts only "
        "if it stands out among all the changes measured here."
    )
    return [note] * bool(run.has(Compared))


def charts(run: Run) -> Iterator[Chart]:
    if not (compared := run.has(Compared)):
        return
    grid = compared.grid
    yield from _changes(run, [name for name in compared.changes if name not in grid], compared.moved_by_variants)
    key = next(iter(next(iter(grid.values()), {})), "")
    if all(type(point[key]) in (int, float) for point in grid.values()):
        yield from _curves(run, key, compared.moved_by_sweep)
    else:
        yield from _changes(run, list(grid), compared.moved_by_sweep)


def _changes(run: Run, names: Sequence[str], moved: Mapping[str, Sequence[str]]) -> Iterator[Intervals]:
    deciding = {
        finding.figures[0].measure for finding in run.outcome.findings if finding.kind in ASKED and finding.figures
    }
    for measure in sorted(moved, key=lambda measure: measure not in deciding):
        rows = [run.row(subject, measure + CHANGE, name) for subject in moved[measure] for name in names[:MOST_DRAWN]]
        rows = [row for row in rows if run.in_play(row.subject)]
        unit = next((row.unit for row in rows if row.unit), "")
        yield Intervals(
            f"What do the variants do to the {measure_name(measure)}?",
            f"The change from the unchanged rules. {LINES}",
            intervals((run.label(row), row, {"series": run.name(f"variant:{row.variant}")}) for row in rows),
            "change" if unit.startswith("share") or not unit else f"change in {unit}",
            unit.startswith("share"),
            reference=0.0,
        )


def _curves(run: Run, key: str, moved: Mapping[str, Sequence[str]]) -> Iterator[Curves]:
    grid = run.facts(Compared).grid
    for measure, subjects in moved.items():
        rows = [run.row(s, measure, name) for s in list(filter(run.in_play, subjects))[:MOST_DRAWN] for name in grid]
        data = [
            {
                "panel": run.label(row),
                "series": ", ".join(changed(run.rules, {k: v for k, v in grid[row.variant].items() if k != key})),
                "x": grid[row.variant][key],
                **ends(row),
            }
            for row in rows
            if row.value is not None
        ]
        unit = next((row.unit for row in rows if row.unit), "")
        yield Curves(
            f"How does the {measure_name(measure)} follow the {setting_name(run.rules, key)}?",
            "Shading shows how far luck could have moved each figure.",
            pd.DataFrame(sorted(data, key=lambda point: point["x"])),
            unit,
            unit.startswith("share"),
            setting_name(run.rules, key),
        )


def tables(run: Run) -> Iterator[Table]:
    data = []
    compared = run.has(Compared)
    for name, changes in compared.changes.items() if compared else ():
        for change in (change for change in changes if run.in_play(change.subject)):
            before, after = both_sides(run, change)
            scale = 100 if after.unit.startswith("share") else 1
            numbers = before.value, after.value, change.value, change.low, change.high
            words = run.name(f"variant:{name}"), sentence_case(run.label(change)), "%" if scale > 1 else after.unit
            data.append([*words, *(None if n is None else n * scale for n in numbers), plain_verdict(after)])
    columns = ["Variant", "Measure", "Unit", "Before", "After", "Change", "Change low", "Change high", "Verdict after"]
    caption = "Each variant against the unchanged rules, on the same deals."
    yield Table("Variants and sweep", caption, pd.DataFrame(data, columns=columns))
