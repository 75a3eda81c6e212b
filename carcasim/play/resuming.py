"""Finds a table's folder, and with it the readings of the rules under which its game was begun."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from carcasim.play import saving
from carcasim.play.company import Company
from carcasim.running import RUNS
from sim.errors import InputError
from sim.sets.readings import as_read_earlier

NOTE = "This table keeps the readings of the rules that it was begun with. For the printed rules, give another --out."


def find_table(company: Company, out: Path | None) -> tuple[Company, Path]:
    def folder_of(company: Company) -> Path:
        return out or RUNS / f"play-{company.identity}"

    with suppress(InputError):  # there is no such table, or it is told later what is wrong with it
        rules = as_read_earlier(company.rules)
        earlier = replace(company, rules=rules.model_copy(update={"notes": (*rules.notes, NOTE)}))
        if earlier.identity != company.identity and (folder_of(earlier) / saving.FILE).exists():
            saving.load(folder_of(earlier), earlier.identity, earlier.seed)
            return earlier, folder_of(earlier)
    return company, folder_of(company)
