"""The things that a player may take or decline, by name, and the weights that add points to taking each."""

from sim.model import RuleSet
from sim.tables import claim_names
from strategies.core.batch import options

SORTS = {"role": options.ROLE, "figure": options.FIGURE, "stay": options.STAYING_ON, "action": options.ACTION}
SORTS |= {"rule": options.RULE, "tile": options.TILE}
LEAN = "lean."  # followed by an action's id
LIKE = {sort: f"like.{sort}." for sort in ("role", "early", "stay", "figure", "rule", "tile")}  # and an id


def options_of(rules: RuleSet) -> list[str]:
    """Each role, each figure beside the meeple that a player could choose, and each stay, offer and held tile."""
    shared = [figure.id for figure in rules.figures if figure.count and (figure.meeple or figure.terrains)]
    by_rule = [role.id for role in rules.roles if role.by_rule]
    return [
        *(f"role:{name}" for name in claim_names(rules) if name and name not in by_rule),
        *(f"figure:{name}" for name in shared[1:]),
        *(f"stay:{role.id}" for role in rules.roles if len(role.stages) > 1),
        *(f"action:{action.id}" for action in rules.actions if action.enabled),
        *(f"rule:{rule.id}" for rule in rules.rules if rule.enabled and rule.may),
        *(f"tile:{name}" for name in ids_of("tile", rules)),
    ]


def likings_for(option: str) -> list[str]:
    """A role has a second one, which counts by how much of the game is left."""
    sort, _, name = option.partition(":")
    return [(LEAN if sort == "action" else LIKE[sort]) + name, *[LIKE["early"] + name] * (sort == "role")]


def ids_of(sort: str, rules: RuleSet) -> list[str]:
    """In the order in which the compiled code numbers them."""
    if sort in ("role", "early", "stay"):
        return claim_names(rules)
    return [part.id for part in getattr(rules, f"{sort}s") if sort != "tile" or part.held]


def compiled(option: str, rules: RuleSet) -> options.Option:
    sort, _, name = option.partition(":")
    return options.Option(SORTS[sort], ids_of(sort, rules).index(name))
