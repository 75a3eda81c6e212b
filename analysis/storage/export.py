"""The files that a run leaves for spreadsheets and for the next run: estimates.csv and recommended.toml."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import pandas as pd
import tomlkit

from analysis.files import write_whole
from analysis.spec.experiment import FORMAT, Experiment, merged

ESTIMATES = "estimates.csv"
VERDICTS = "verdicts.csv"
RECOMMENDED = "recommended.toml"
TEXT_COLUMNS = ("subject", "measure", "variant", "at", "unit", "verdict", "reason", "like", "advice")
COUNT_COLUMNS = ("deals", "games_needed", "players")

_FORMULA = r"^(?!-?\d+(?:\.\d+)?$)(?=\s*[=+\-@']|[\t\r])"


class Results(Protocol):
    """An outcome, or the report on one."""

    recommended: Mapping[str, Any] | None
    recommended_study: str

    @property
    def estimates(self) -> pd.DataFrame: ...


def estimates_csv(estimates: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that a spreadsheet would run as a formula gets a leading quote.

    Figures are cut to eight digits: the last bits of a sum depend on how its rows were split into shards.
    """
    table = estimates.copy()
    for name in table.columns:
        if name in TEXT_COLUMNS:
            text = table[name].astype(object).where(table[name].notna(), "").map(str)
            table[name] = text.astype(object).str.replace(_FORMULA, "'", regex=True)
        elif name in COUNT_COLUMNS:
            table[name] = table[name].map(lambda count: "" if pd.isna(count) else f"{count:.0f}")
        else:
            table[name] = table[name].astype(float).round(10) + 0.0
    return table.to_csv(index=False, float_format="%.8g", lineterminator="\n").encode("utf-8-sig")


def read_estimates(data: bytes) -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False, encoding="utf-8-sig")
    for name in table.columns:
        if name in TEXT_COLUMNS:
            table[name] = table[name].str.removeprefix("'")
        else:
            table[name] = pd.to_numeric(table[name]).astype("Int64" if name in ("deals", "players") else float)
    return table


def recommended_toml(experiment: Experiment, outcome: Results) -> str:
    """The experiment with the advised numbers. Its paths are absolute, so it runs wherever it is copied."""
    advised = dict(outcome.recommended or {})
    study = outcome.recommended_study or experiment.study
    left_out = {"folder", "real", "rules", "sweep", "variants", "tune", "other_rules"}
    left_out |= {"games"} if study != experiment.study else set()
    fields = experiment.model_dump(mode="json", exclude=left_out, exclude_defaults=True)
    fields = {"version": FORMAT, **fields, "study": study}
    fields |= {"sets": experiment.anchored(experiment.sets), "strategies": experiment.anchored(experiment.strategies)}
    document = tomlkit.document()
    document.add(
        tomlkit.comment("The experiment with the advised numbers. Play it with: carcasim run recommended.toml")
    )
    document.update(sorted(fields.items(), key=lambda item: isinstance(item[1], dict)))
    rules = tomlkit.table()
    for key, value in merged(experiment.rules, advised).items():
        item = tomlkit.item(list(value) if isinstance(value, tuple) else value)
        rules.add(tomlkit.key(key), item.comment("advised") if key in advised else item)
    document["rules"] = rules
    return tomlkit.dumps(document)


def write_tables(folder: Path, experiment: Experiment, outcome: Results, verdicts: pd.DataFrame) -> None:
    write_whole(folder / ESTIMATES, estimates_csv(outcome.estimates))
    write_whole(folder / VERDICTS, estimates_csv(verdicts))
    if outcome.recommended is not None:
        write_whole(folder / RECOMMENDED, recommended_toml(experiment, outcome).encode())
    else:
        (folder / RECOMMENDED).unlink(missing_ok=True)  # advice that more games have overturned
