"""An action's name, what it does, and its small print. The price is left to the caller, who often shows several."""

from collections.abc import Iterator

from sim.english import counted, find, listed, names_of, plural, prose, with_article
from sim.model import Action, RuleSet, Team

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
SHIFTING = "Rotating and moving"


def action_name(action: Action) -> str:
    """Its id, unless it has a name. A number in the id of a draw follows the tiles that are drawn."""
    words = action.id.split("-")
    if action.effect == "draw":
        words = [NUMBERS[action.tiles] if word in NUMBERS[2:] else word for word in words]
    return action.name or "-".join(words)


def describe_action(rules: RuleSet, action_id: str) -> str:
    """What a buyer gets."""
    action, team = find("action", rules.actions, action_id), rules.team or Team()
    new = "one of your choice" if team.change_is_chosen else "a random one"
    sentence = {
        "draw": f"instead of drawing one tile, draw {action.tiles} and keep one",
        "swap": "draw another tile in place of the one in your hand",
        "rotate": "turn a tile on the map where it lies",
        "move": "move a tile with a free side and no figure to another place on the map",
        "recall": f"take back one of your meeples{_recalled_from(rules, action)}, for no points",
        "claim": f"put a meeple on any unfinished {_reach(rules, action)} that nobody occupies",
        "join": f"put this turn's meeple on an occupied {_reach(rules, action)} of the tile that you lay",
        "change-task": f"exchange an unfulfilled task for {new} with the same task points",
    }[action.effect]
    times = "once" if action.limit == 1 else f"up to {action.limit} times"
    buyer, unit = "team" if rules.team else "player", currency(rules, action)
    paid = [f"it is paid for in {plural(unit)}"] * bool(action.token)
    limit = [f"a {buyer} may buy it {times} a game"] * bool(action.limit)
    rise = [f"each purchase makes it {counted(action.price_rise, unit)} dearer for that {buyer}"]
    return prose([sentence, *paid, *limit, *rise * bool(action.price_rise)])


def currency(rules: RuleSet, action: Action) -> str:
    return f"{names_of(rules.tokens, [action.token])[0]} token" if action.token else "point"


def describe_offer(rules: RuleSet, action_id: str) -> str:
    """All of it in one text, for a game without a price card."""
    action = find("action", rules.actions, action_id)
    price = counted(action.price, currency(rules, action))
    told = [describe_action(rules, action_id), *action_terms(rules, action_id)]
    return " ".join([f"In your turn you may buy one action. This one costs {price} of your own.", *told])


def action_terms(rules: RuleSet, action_id: str) -> list[str]:
    """What a player must know besides to carry it out."""
    return [prose([term]) for term in _terms(rules, find("action", rules.actions, action_id), rules.team or Team())]


def _terms(rules: RuleSet, action: Action, team: Team) -> Iterator[str]:
    match action.effect:
        case "draw":
            yield "buy it before you draw, with at least 2 tiles left"
            yield "shuffle the others back"
        case "swap":
            yield "draw first, and then shuffle the old tile back"
        case "rotate":
            yield "at least one side must then show another terrain"
            yield "figures turn with the tile"
        case "move":
            yield "a free side has no tile against it"
            yield "you may turn the tile as well"
        case "recall":
            yield "you may use it again in this turn"
        case "claim":
            yield "take it from your supply"
            takes = "then takes no" if team.claim_replaces_meeple else "may still take a"
            yield f"the tile that you lay {takes} figure"
        case "join":
            yield "anyone may be the occupant, you too"
            yield "once you have paid, you must join"
        case "change-task" if team.one_deck:
            yield "draw until you get a task that your team has not had, and shuffle the old one and any others back"
            yield "it is sold only if such tasks outnumber the other team's tasks of those points, fulfilled or not"
        case "change-task":
            yield "it comes from your team's pile, which must not be empty, and the old one leaves the game"
    if action.effect in ("rotate", "move"):
        yield f"keep to the limits under “{SHIFTING}”"
    if action.effect in ("draw", "swap") and any(tile.pile == "river" and tile.copies for tile in rules.tiles):
        yield "it is not sold in a turn that draws a river tile"


def _reach(rules: RuleSet, action: Action) -> str:
    usual = [terrain.id for terrain in rules.terrains if terrain.role and terrain.form != "field"]
    places = [marking for role in rules.roles if role.id in action.roles for marking in role.stands_on]
    return listed(names_of(rules.terrains, action.terrains or usual) + names_of(rules.markings, places), "or")


def _recalled_from(rules: RuleSet, action: Action) -> str:
    if not action.terrains and not action.roles:
        return " from anywhere on the map"
    everywhere = [terrain.id for terrain in rules.terrains if terrain.role]
    terrains = listed(names_of(rules.terrains, action.terrains or everywhere), "or")
    roles = [role.id for role in rules.roles if any(figure.meeple for figure in rules.figures_for(role))]
    held = listed(names_of(rules.roles, action.roles or roles), "or")
    return f" that is on {with_article(terrains)}" + f", or is {with_article(held)}" * bool(held)
