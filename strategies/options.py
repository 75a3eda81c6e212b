"""The things that a player may take or decline, by name, and the weights that add points to taking each."""

from collections.abc import Sequence
from typing import Any

from sim.model import RuleSet
from sim.tables import claim_names
from strategies.core.batch import options

SORTS = {"role": options.ROLE, "figure": options.FIGURE, "stay": options.STAYING_ON, "action": options.ACTION}
LEAN = "lean."  # followed by an action's id
LIKE = {"role": "like.role.", "early": "like.early.", "stay": "like.stay.", "figure": "like.figure."}  # and an id


def options_of(rules: RuleSet) -> list[str]:
    """Each role, each meeple or second figure for a role that a player could choose, each stay and each action."""
    shared = [figure.id for figure in rules.figures if figure.count and (figure.meeple or figure.terrains)]
    return [
        *(f"role:{name}" for name in claim_names(rules) if name),
        *(f"figure:{name}" for name in shared[1:]),
        *(f"stay:{role.id}" for role in rules.roles if len(role.stages) > 1),
        *(f"action:{action.id}" for action in rules.actions if action.enabled),
    ]


def likings_for(option: str) -> list[str]:
    """A role has a second one, which counts by how much of the game is left."""
    sort, _, name = option.partition(":")
    return [(LEAN if sort == "action" else LIKE[sort]) + name, *[LIKE["early"] + name] * (sort == "role")]


def compiled(option: str, rules: RuleSet) -> options.Option:
    sort, _, name = option.partition(":")
    parts: Sequence[Any] = rules.figures if sort == "figure" else rules.actions
    ids = claim_names(rules) if sort in ("role", "stay") else [part.id for part in parts]
    return options.Option(SORTS[sort], ids.index(name))
