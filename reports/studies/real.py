"""Real games in a report that was made without them, or with others."""

from dataclasses import replace

import pandas as pd

from analysis.outcome import Outcome
from analysis.real.rarity import PREFIX
from reports.model import Report
from reports.words import real, worded
from reports.words.run import Run


def replaced(report: Report, outcome: Outcome) -> Report:
    """`outcome` holds nothing but the real games."""
    run = Run(outcome)
    findings = [finding for finding in report.findings if finding.kind != real.KIND]
    findings[1:1] = [worded(finding, run) for finding in outcome.findings]
    tables = [table for table in report.tables if table.title not in real.TABLES]
    tables += [table for table in real.tables(run) if len(table.data)]
    own = report.estimates[~report.estimates["measure"].str.startswith(PREFIX)]
    return replace(
        report, findings=findings, tables=tables, estimates=pd.concat([own, outcome.estimates], ignore_index=True)
    )
