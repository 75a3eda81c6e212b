"""Finds a table's folder, and with it the readings of the rules under which its game was begun."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from carcasim.play import saving, shelf
from carcasim.play.company import Company
from carcasim.running import RUNS
from sim.errors import InputError
from sim.sets.readings import as_read_earlier

NOTE = "This table keeps the readings of the rules that it was begun with. For the printed rules, give another --out."
LEFT = (
    "This is a new table. The unfinished game in {} has other rules, players or another seed. "
    "The command and the files that began it carry it on."
)


def find_table(company: Company, out: Path | None) -> tuple[Company, Path]:
    def folder_of(company: Company) -> Path:
        return out or RUNS / f"play-{company.identity}"

    for known in _versions_of(company):
        with suppress(InputError):  # it is told later what is wrong with it
            if (folder_of(known) / saving.FILE).exists():
                saving.load(folder_of(known), known.identity, known.seed)
                return known, folder_of(known)
    if not out and (left := shelf.left_behind(RUNS)):
        company = replace(
            company, rules=company.rules.model_copy(update={"notes": (*company.rules.notes, LEFT.format(left))})
        )
    return company, folder_of(company)


def _versions_of(company: Company) -> Iterator[Company]:
    """The table itself, and as earlier versions knew it: under other readings, or with `expert-1` in some seats."""
    readings = [company.rules]
    with suppress(InputError):  # there was no such table
        rules = as_read_earlier(company.rules)
        readings += [rules.model_copy(update={"notes": (*rules.notes, NOTE)})] * (rules != company.rules)
    seats = [
        (one, one.model_copy(update={"name": "expert-1"})) if one and one.name == "expert" else (one,)
        for one in company.players
    ]
    return (replace(company, rules=rules, players=players) for rules in readings for players in product(*seats))
