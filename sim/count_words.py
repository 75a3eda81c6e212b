"""Counts in words: "2 per shield in the 3×3 block"."""

from collections.abc import Iterable, Sequence

from sim.english import counted, listed, name_of, names_of, plural, with_article
from sim.model import Named, RuleSet
from sim.model_parts import ALL, FEATURE_WHATS, ROLL, Condition, Count, Scope, Term, Things
from sim.model_rules import FOLLOWER

_PLACES = {
    "3x3": "in the 3×3 block",
    "ring": "on the 16 cells around the block",
    "5x5": "in the 5×5 block",
    "tile": "on the tile",
    "plus": "among the tile and the four beside it",
    "diagonals": "on the four diagonal neighbours",
    "lines": "in its row and column",
    "row": "in its row",
    "column": "in its column",
    "quadrant": "in its quadrant of the map",
    "map": "on the map",
    "feature": "in that feature",
    "field": "in its field",
    "": "",
}
_AROUND = ("xxx", "x.x", "xxx")
_QUADRANTS = {"ne": "north-east", "se": "south-east", "sw": "south-west", "nw": "north-west"}


def any_of(rules: RuleSet, names: Iterable[str]) -> str:
    """Terrains, markings, figures and roles: "road or city"."""
    parts: tuple[Named, ...] = (*rules.terrains, *rules.roles, *rules.figures, *rules.pieces, *rules.markings)
    known = {part.id: name_of(part) for part in parts} | {ALL: "figure", FOLLOWER: FOLLOWER}
    return listed([known.get(name, name.replace("-", " ")) for name in names], "or")


def place_words(rules: RuleSet, scope: Scope, road: str = "road") -> str:
    places = _PLACES | {"roads": f"along its {plural(road)}", "network": f"along its network of {plural(road)}"}
    if isinstance(scope.where, str):
        words = places[scope.where]
    else:
        words = "on the eight tiles around" if scope.where == _AROUND else f"in the pattern {' / '.join(scope.where)}"
        words = _ray(scope) or words
    if scope.where in ("lines", "row", "column"):
        words += ", across any gaps" if scope.across_gaps else ", up to the first gap"
    if scope.reach:
        words += f", {'exactly' if scope.exactly else 'at most'} {_reach(rules, scope.reach)}"
    origin = f"the latest {any_of(rules, scope.origin)}" if scope.origin else "the first tile"
    return words + (f", if it lies {_QUADRANTS[scope.quadrant]} of {origin}" if scope.quadrant else "")


def _ray(scope: Scope) -> str:
    if not scope.way:
        return ""
    x, y = scope.way
    way = "-".join(filter(None, [("north", "", "south")[y + 1], ("west", "", "east")[x + 1]]))
    return f"on the {counted(len(scope.cells), 'cell')} ahead of it ({way} of the unturned tile)"


def _reach(rules: RuleSet, reach: int | str) -> str:
    if isinstance(reach, int):
        return f"{counted(reach, 'cell')} away"
    return "as many cells away as " + (
        "were rolled" if reach == ROLL else f"it has {plural(piece_words(rules, [reach]))}"
    )


def piece_words(rules: RuleSet, names: Iterable[str]) -> str:
    return listed(names_of(rules.pieces, names), "or")


def figure_words(rules: RuleSet, names: Sequence[str]) -> str:
    """Kinds and roles, and the pieces that stand beside them: "knight beside the fairy"."""
    beside = [piece.id for piece in rules.pieces if piece.id in names]
    figures = any_of(rules, [name for name in names if name not in beside]) or FOLLOWER
    return figures + f" beside the {piece_words(rules, beside)}" * bool(beside)


def noun_of(rules: RuleSet, things: Things) -> str:
    if things.what in FEATURE_WHATS:
        terrain = names_of(rules.terrains, [things.terrain or "city"])[0]
        return terrain if things.what == "features" else f"{things.what} {terrain}"
    if things.what == "tokens":
        return f"{names_of(rules.tokens, [things.token])[0]} token"
    nouns = {"tiles": "tile", "markings": any_of(rules, things.markings), "fed": "finished city"}
    return piece_words(rules, things.pieces) or nouns.get(things.what) or figure_words(rules, things.figures)


def _qualities(rules: RuleSet, things: Things) -> str:
    whose = {"own": "their own", "others": "another player"}.get(things.whose, "")
    terrains = {terrain.id for terrain in rules.terrains}
    groups = [[name for name in things.required if (name in terrains) == is_terrain] for is_terrain in (True, False)]
    having = " and ".join(with_article(any_of(rules, group)) for group in groups if group)
    with_word = {"figures": "at a place with", "markings": "on a tile with"}.get(things.what, "with")
    words = [
        whose and (f"with a follower of {whose}" if things.what in FEATURE_WHATS else f"of {whose}"),
        having and f"{with_word} {having}",
        f"{'but' if having else with_word} no {any_of(rules, things.without)}" if things.without else "",
        "(farmers, and roles with no scoring to come, aside)" * things.waiting,
        "whose block is full" * things.surrounded,
    ]
    return " ".join(filter(None, words))


def things_words(rules: RuleSet, things: Things, number: int | None = None, road: str = "road") -> str:
    """ "tile with a road in the 3×3 block"; with a number, "3 tiles with a road in the 3×3 block"."""
    noun = noun_of(rules, things)
    borders = things.where == "field" and things.what in (*FEATURE_WHATS, "fed")
    place = "that its field borders" if borders else place_words(rules, things, road)
    place = "" if things.what == "tokens" else place
    head = noun if number is None and things.for_every == 1 else counted((number or 1) * things.for_every, noun)
    head = counted(0, noun) if number == 0 else head
    if len(things.pieces) > 1 and head.endswith(plural(noun)):
        head = f"{head.split()[0]} {listed([plural(name) for name in names_of(rules.pieces, things.pieces)], 'or')}"
    most = f", counting at most {things.up_to}" * bool(things.up_to and number is None)
    return " ".join(filter(None, [head, _qualities(rules, things), place])) + most


def plural_words(rules: RuleSet, things: Things) -> str:
    return things_words(rules, things, 0).removeprefix("0 ")


def pay_words(rules: RuleSet, terms: Sequence[Term | Count], road: str = "road") -> str:
    parts = []
    for term in (term for term in terms if term.points or term.unfinished_points):
        other = term.unfinished_points not in (None, term.points)
        unfinished = f", or {term.unfinished_points} along an unfinished one" if other else ""
        each = f" per {things_words(rules, term, road=road)}{unfinished}" if term.what else ""
        if (term.what, term.where) == ("tiles", "tile"):
            each = each.replace(" per tile", " for the tile itself").replace(f" {_PLACES['tile']}", "")
        parts.append(f"{term.points}{each}")
    return ", plus ".join(parts) or "nothing"


def condition_words(rules: RuleSet, condition: Condition) -> str:
    least, most = condition.least, condition.at_most
    bound = "at least" if most is None else "exactly" if least == most else f"{least} to" if least else "at most"
    number = least if most is None else most
    if most == 0:
        return f"there is no {things_words(rules, condition)}"
    return f"there {'is' if number == 1 else 'are'} {bound} {things_words(rules, condition, number)}"
