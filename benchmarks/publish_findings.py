"""Write docs/findings.md from the experiments in examples/: python benchmarks/publish_findings.py

Runs are kept under runs/ and resumed, so only the games that they lack are played. From nothing, it takes about
forty minutes on two cores.
"""

import textwrap
from pathlib import Path
from typing import NamedTuple

import carcasim

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 120
OPENING = """# Findings

What carcasim finds about its two built-in designs. `python benchmarks/publish_findings.py` writes this page from the
experiments named below. Their reports have more findings, and the charts, tables and replays. Brackets hold 95%
intervals, and [measures](measures.md) explains the terms.
"""
CLOSING = """## What this rests on

- **Stand-in tiles.** The numbers of Millers and Beekeepers tiles are the author's, but their layouts are ours. A
  finding that failed on the other layouts that were tried says so. Before changing the printed game,
  [enter the real tiles](expansions.md#replacing-stand-in-tiles).
- **Rulings.** Where the authors are silent we play by [our rulings](team-variant.md), and the heart is our reading. A
  finding that failed under another reading says so.
- **Prices.** The authors' price list is lost. The tasks were measured at the placeholder of 4 for each action, and the
  advised list is ours, not theirs.
- **Computer players.** They count every tile that is left, and do not talk, bargain or bluff. A finding that failed
  with `casual` players says so.
"""


class Question(NamedTuple):
    title: str
    experiment: str
    shown: int  # findings


QUESTIONS = (
    Question("Is Millers and Beekeepers balanced?", "millers-balance.toml", 7),
    Question("Which tasks sit in the wrong tier?", "task-tiers.toml", 6),
    Question("What should the actions cost?", "action-prices.toml", 3),
    Question("How strong are the players?", "players.toml", 1),
)


def section(question: Question) -> str:
    path = ROOT / "examples" / question.experiment
    result = carcasim.run(path)
    games = result.games.select("game").unique().count().collect().item()
    verb = "tune" if 'study = "tune"' in path.read_text(encoding="utf-8") else "run"
    lines = [f"## {question.title}", "", f"`carcasim {verb} examples/{path.name}` stored {games:,} games.", ""]
    for finding in result.findings[: question.shown]:
        parts = filter(None, (f"**{finding.headline}**", finding.evidence, finding.advice, finding.caveat))
        lines.append(
            textwrap.fill(" ".join(parts), WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
        )
    return "\n".join(lines) + "\n"


def main() -> None:
    page = "\n".join([OPENING, *map(section, QUESTIONS), CLOSING])
    (ROOT / "docs" / "findings.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
