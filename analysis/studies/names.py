"""The names that studies give to games and estimates of their own, which no variant may have.

A name is parts joined by "; ", and only its first part counts: whatever a study puts after a name is free.
The tests' `run_study` fails on a first part that is missing here.
"""

import re
from collections.abc import Callable

from analysis.search import variants
from analysis.spec.experiment import Experiment
from sim.errors import InputError
from sim.model import RuleSet

# ID stands for the id of any role, figure, marking, rule, token or action.
_JUDGING = (
    r"casual|expert|(other|furnished|further|further furnished) layouts|(audit|forks) of .+"
    r"|search|(trial|re-fit) \d+|(no|without) ID(\W.*)?"
)
_TILES = r"base game as long|expert against casual|unmarked twins|choices|rule sheet|other rule \d+ for .+"
_TEAMS = (
    r"played on|by accident|as the only task.*|check \d+|\d players|the present tasks|no actions"
    r"|ID (at -?\d+|withdrawn)|(leaning on|fitting:) .+"
)
_OWN = {
    "tournament": (r"against .+|.+ v .+",),
    "tiles": (_JUDGING, _TILES),
    "tasks": (_JUDGING, _TEAMS),
    "actions": (_JUDGING, _TEAMS),
    "tune": (".+",),  # it takes no variants
}


def reserved(study: str, rules: RuleSet) -> Callable[[str], object]:
    """Tells whether a first part is the study's own."""
    held = [tile for tile in rules.tiles if tile.held]
    parts = (*rules.figures, *rules.markings, *rules.rules, *rules.tokens, *rules.actions, *held)
    ids = "|".join(map(re.escape, (*rules.role_ids, *(part.id for part in parts))))
    return re.compile("|".join((*variants.RESERVED, *_OWN.get(study, ()))).replace("ID", f"({ids})")).fullmatch


def check_names(experiment: Experiment, rules: RuleSet) -> None:
    is_own, asked = reserved(experiment.study, rules), variants.names(experiment)
    for name in experiment.variants:
        first, more, _ = name.partition("; ")
        if is_own(first) or (more and any(name.startswith(f"{other}; ") for other in asked)):
            raise InputError(
                f"variants.{name}: the {experiment.study} study gives this name to games or estimates of its own. "
                f'Choose another, such as "my {name.replace("; ", ", ").replace(" v ", " versus ")}"'
            )
