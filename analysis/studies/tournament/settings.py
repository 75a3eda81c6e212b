"""The [tournament] table, and the pairings that follow from it."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Annotated

from pydantic import BeforeValidator, Field

from analysis.spec.experiment import Experiment
from analysis.spec.settings import Share, read_table
from sim.errors import InputError, unknown
from sim.model import Part
from sim.sets.values import as_bool, as_choice, as_text
from strategies.lineup import Player

FORMATS = ("round-robin", "gauntlet", "head-to-head")
MAX_ENTRANTS = 24

Pair = tuple[int, int]


class Settings(Part):
    format: Annotated[str, BeforeValidator(lambda value: as_choice(value, FORMATS))] = FORMATS[0]
    challenger: Annotated[str, BeforeValidator(as_text)] = ""  # who runs the gauntlet; by default the first entrant
    sequential: Annotated[bool, BeforeValidator(as_bool)] = True  # a head-to-head stops once it is decided
    margin: Annotated[Share, Field(lt=0.5)] = 0.02  # the smallest distance from an even win share that matters


def settings_of(experiment: Experiment) -> Settings:
    settings = read_table(Settings, experiment.tournament, "tournament")
    for name in ("", *experiment.variants):
        if problem := _problem(settings, experiment.as_variant(name).strategies):
            raise InputError(f"variants.{name}: {problem}" if name else problem)
    return settings


def _problem(settings: Settings, entrants: Sequence[str]) -> str:
    if not 2 <= len(entrants) <= MAX_ENTRANTS:
        return f"a tournament takes 2 to {MAX_ENTRANTS} entrants, not {len(entrants)}: try --strategies greedy,expert"
    if settings.format == "head-to-head" and len(entrants) != 2:
        return f"a head-to-head takes 2 entrants, not {len(entrants)}: name two with --strategies"
    if settings.challenger and settings.format != "gauntlet":
        return '[tournament] challenger belongs to a gauntlet: add format = "gauntlet"'
    if settings.challenger and _place(settings.challenger, entrants) is None:
        return f"[tournament] challenger: {unknown('entrant', settings.challenger, entrants)}"
    return ""


def _place(name: str, entrants: Sequence[str]) -> int | None:
    return next((place for place, other in enumerate(entrants) if other.lower() == name.strip().lower()), None)


def pairs(settings: Settings, entrants: Sequence[str]) -> list[Pair]:
    """Who meets whom, by their places among the entrants as the experiment names them."""
    if settings.format != "gauntlet":
        return list(combinations(range(len(entrants)), 2))
    challenger = _place(settings.challenger, entrants) or 0
    return [(challenger, other) for other in range(len(entrants)) if other != challenger]


def told_apart(players: Sequence[Player]) -> list[Player]:
    """The entrants, with a number after a name that comes again."""
    seen: Counter[str] = Counter()
    entrants = []
    for player in players:
        seen[player.name] += 1
        name = player.name if seen[player.name] == 1 else f"{player.name} ({seen[player.name]})"
        entrants.append(player.model_copy(update={"name": name}))
    return entrants
