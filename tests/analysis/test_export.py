import csv
import io
import math

import pandas as pd

from analysis.request import Request, draft
from analysis.stats import Ledger
from analysis.storage.export import estimates_csv, read_estimates, write_tables
from reports.model import Report

NAMES = ["=1+1", "+x", "-2+3", "@sum", "'quoted", " =x", 'Мельник, "mare"', "NA", ""]


def estimates():
    rows = [("role:a", "edge", name, "-3", -1.5, -math.inf, None, "points", 0, 1, 12_345_678_901, "") for name in NAMES]
    return pd.DataFrame(rows, columns=Ledger().frame().columns[:12])


def test_a_spreadsheet_finds_no_formula_and_numbers_stay_numbers():
    rows = list(csv.DictReader(io.StringIO(estimates_csv(estimates()).decode("utf-8-sig"))))
    assert [row["variant"] for row in rows[:4]] == ["'=1+1", "'+x", "'-2+3", "'@sum"]
    assert {(row["at"], row["value"], row["high"], row["deals"]) for row in rows} == {("-3", "-1.5", "", "12345678901")}


def test_estimates_are_read_back_as_they_were():
    table = read_estimates(estimates_csv(estimates()))
    assert table["variant"].tolist() == NAMES
    assert table["low"].tolist() == [-math.inf] * len(NAMES)
    assert table["high"].isna().all()


def test_recommended_runs_from_any_folder_with_the_advice_on_top(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text("class Bot:\n    def choose(self, view):\n        return view.legal_moves()[0]\n")
    rules = {"Role.Miller.Points": 2, "role.beekeeper.points": 3}
    manifest = draft(Request("games", {"sets": "base,millers-beekeepers", "strategies": "bot.py:Bot", "rules": rules}))
    advice = {"role.miller.points": 5}
    (tmp_path / "run").mkdir()
    report = Report("", "", manifest.rules, estimates(), recommended=advice)
    write_tables(tmp_path / "run", manifest.experiment, report, report.sheet_data)
    monkeypatch.chdir(tmp_path / "run")
    advised = draft(Request("recommended.toml"))
    assert dict(advised.rules.settings) == {"role.miller.points": 5, "role.beekeeper.points": 3}
    assert advised.players[0].plugin.source == manifest.players[0].plugin.source
