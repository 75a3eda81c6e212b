"""A run from its request to its report, for the command line and for programs alike."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from analysis.execution.lab import StoredLab
from analysis.execution.monitor import Monitor
from analysis.execution.pool import Pool
from analysis.outcome import Outcome, with_players
from analysis.real.rarity import add_real_games
from analysis.request import Request, draft
from analysis.runs import conclude, open_lab, usual_folder
from analysis.spec.experiment import flatten
from analysis.spec.identity import fingerprint
from analysis.spec.manifest import Manifest
from analysis.stats import Ledger
from analysis.studies.registry import study_named
from carcasim.replays import JUDGE, from_run, write_linked
from reports.model import Report
from reports.stored import FILE_NAME as CONCLUSIONS
from reports.stored import Conclusions, read_conclusions, write_conclusions
from reports.studies import real, report_on
from sim.sets.values import as_bool
from sim.version import VERSION
from strategies import roster, warmup

RUNS = Path("runs")
MOST_LINKS = 40
DEFAULT_EXPERIMENTS = {"tune": "tune", "train": "games"}
VALUE_FLAGS = ("games", "sets", "strategies", "players", "seed", "focus", "real")
OTHER_FLAGS = ("rules", "team", "refit", "other_rules", "study", "tries")


def prepare(request: Request, verb: str = "run") -> Manifest:
    manifest = draft(request)
    if _can_be_typed(request):
        manifest.command = command_of(request, verb)
    return manifest


def command_of(request: Request, verb: str) -> str:
    what = [] if request.what == DEFAULT_EXPERIMENTS.get(verb) else [request.what]
    return shlex.join(["carcasim", verb, *what, *_flags(request)])


def _can_be_typed(request: Request) -> bool:
    """Python can ask for what no flag says, and a report must not then show a command that plays other games."""
    flagged = all(
        key == "calibrate" or (key in (*VALUE_FLAGS, *OTHER_FLAGS) and value is not False)
        for key, value in request.overrides.items()
    )
    return flagged and not request.objects


def _flags(request: Request) -> Iterator[str]:
    for key, value in request.overrides.items():
        if key == "rules":
            for name, setting in flatten(value).items():
                yield from ("--rule", f"{name}={_typed(setting)}")
        elif key == "tries":
            for name, values in flatten(value).items():
                for each in values if isinstance(values, list | tuple) else [values]:
                    yield from ("--try", f"{name}={_typed(each)}")
        elif key == "calibrate":
            yield from ["--no-calibrate"] * (not as_bool(value))
        elif value is True:
            yield f"--{key.replace('_', '-')}"
        elif key in VALUE_FLAGS:
            yield from (f"--{key}", _typed(value))


def _typed(value: object) -> str:
    if isinstance(value, list | tuple | range):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def folder_in(parent: Path, name: str, manifest: Manifest) -> Path:
    """NAME-HASH, with only such characters as every system takes."""
    plain = re.sub(r"[^\w-]+", "-", name).strip("-")[:60]
    return usual_folder(parent / f"{plain or manifest.experiment.study}-{fingerprint(manifest)}", manifest)


def carry_out(manifest: Manifest, folder: Path, pool: Pool, monitor: Monitor) -> tuple[StoredLab, Report]:
    """Play what the folder lacks, and write the estimates and the report."""
    with open_lab(folder, manifest, pool, monitor) as lab, warmup.expecting(cores=pool.workers):
        with warmup.expecting([*study_named(lab.experiment.study).entries(lab), *_for_replays(lab)]):
            report = report_of(lab)
        lab.manifest.save(folder)
        publish(lab, report, monitor)
    return lab, report


def _for_replays(lab: StoredLab) -> list[warmup.AnyEntry]:
    judge = roster.player(JUDGE, lab.rules)
    return [*warmup.entries_of_replays(lab.rules), *warmup.entries_of([judge], lab.rules)]


def report_of(lab: StoredLab) -> Report:
    """A run that plays stores what it concludes, and is read from that. One that never got so far is worked out."""
    kept = None if lab.playing else read_conclusions(lab.folder)
    if kept is None:
        report = replace(report_on(conclude(lab), lab.stored_games()), games=lab.stored_games())
        if lab.playing:
            basis = {key: deals for key, deals in lab.basis.items() if deals > 0}
            write_conclusions(lab.folder, Conclusions(VERSION, lab.manifest.budget, basis, report))
        return report
    lost = any(sum(s.held(key, deals) for s in lab.stores.values()) < deals for key, deals in kept.basis.items())
    lab.partial = lost or kept.budget < lab.manifest.budget
    read = [(arm, kept.basis.get(key, 0)) for key, arm in lab.manifest.arms.items()]
    games = kept.outcome.games or round(sum(deals * (arm.games_a_deal or arm.seatings) for arm, deals in read))
    return replace(kept.outcome, estimates=with_players(kept.outcome.estimates, lab.experiment), games=games)


def with_real_games(lab: StoredLab, report: Report) -> Report:
    """The report with the manifest's real games in place of any that it had. A stored one is stored again."""
    outcome = Outcome.of(lab, Ledger(lab.manifest.budget), [])
    add_real_games(lab, outcome)
    report = real.replaced(report, outcome)
    if kept := read_conclusions(lab.folder):
        write_conclusions(lab.folder, replace(kept, outcome=report))
    return report


def partial_notice(lab: StoredLab) -> str:
    if not lab.partial:
        return ""
    count = sum(len(store.damaged) for store in lab.stores.values())
    damage = "" if not count else " A shard is damaged." if count == 1 else f" {count} shards are damaged."
    earlier = " The figures are those that it last concluded." * (lab.folder / CONCLUSIONS).is_file()
    way = "Only the carcasim that began it can" if lab.manifest.is_closed else "The command that started it will"
    return (
        f"This run is partial: {lab.stored_games():,} games of a budget of {lab.manifest.budget:,} are stored.{damage}"
        f"{earlier} {way} finish it."
    )


def publish(lab: StoredLab, report: Report, monitor: Monitor) -> None:
    from analysis.storage.export import write_tables
    from reports import article, rule_sheet

    write_tables(lab.folder, lab.experiment, report, report.sheet_data)
    linked = dict.fromkeys(link.game for finding in report.findings for link in finding.games)
    warmup.prepare(_for_replays(lab) if linked else [], monitor.compiling)
    links = write_linked(lab, list(linked)[:MOST_LINKS], monitor)
    (lab.folder / rule_sheet.FILE_NAME).unlink(missing_ok=True)  # of advice that more games have overturned
    for finding in (finding for finding in report.findings if finding.kind in rule_sheet.KINDS):
        games = {link: from_run(lab, link.game, monitor).table for link in finding.games if link.game in links}
        rule_sheet.write(report, lab.experiment.tables, games, lab.folder)
    article.write(report, lab.folder, command=lab.manifest.command, partial=partial_notice(lab), links=links)
