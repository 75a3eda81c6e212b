"""Which rules and tokens have no meaning, or can never fire. A fault that is about one key starts with that key."""

from collections.abc import Iterable, Iterator

from sim import limits
from sim.errors import unknown
from sim.model import Rule, RuleSet, Token
from sim.model_parts import ALL, Things
from sim.model_rules import ACTS, WHO
from sim.sets.count_checks import count_faults, figure_names, needs_what, unknown_names
from sim.sets.errand_checks import errand_faults
from sim.sets.guesses import WHO_WORDS
from sim.sets.values import out_of_range

NEVER = "the rule can never fire"
ON_THE_MAP = ("turn-start", "drawn", "turn-end", "end")  # events that concern no one feature


def rule_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    faults = [*_name_faults(rule, rules), *_count_faults(rule, rules), *errand_faults(rule, rules)]
    yield from faults
    yield from _effect_faults(rule, rules)
    if not faults:
        yield from _event_faults(rule, rules)


def _keyed(key: str, faults: Iterable[str]) -> Iterator[str]:
    return (f"{key}: {fault}" for fault in faults)


def _name_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    markings, tokens = [marking.id for marking in rules.markings], [token.id for token in rules.tokens]
    terrains, figures = [terrain.id for terrain in rules.terrains], figure_names(rules)
    pieces = [piece.id for piece in rules.pieces]
    for name in rule.of:
        if name not in (subjects := [*terrains, *rules.role_ids, *markings, ALL]):
            hint = f"{name!r} is a figure or piece: name it under at" if name in (*figures, *pieces) else ""
            yield f"of: {hint or _tile_hint(name, rules) or unknown('terrain, role or marking', name, subjects)}"
    for name in rule.at:
        if name not in (there := [*markings, *figures, *pieces]):
            hint = f"{name!r} is a terrain: name it under of" if name in terrains else ""
            yield f"at: {hint or _tile_hint(name, rules) or unknown('marking, figure, piece or role', name, there)}"
    yield from _keyed("not_at", unknown_names("marking", rule.not_at, markings))
    if rule.who not in (*WHO, *tokens):
        hint = f"unknown word {rule.who!r}: {WHO_WORDS[rule.who]}" if rule.who in WHO_WORDS else ""
        yield f"who: {hint or unknown('word or token', rule.who, [*WHO, *tokens])}"
    for key in ("gain", "record", "take", "price_token"):
        name = getattr(rule, key)
        if name and name not in tokens:
            yield f"{key}: {unknown('token', name, tokens)} (a new one needs its own [token.NAME] table)"


def _tile_hint(name: str, rules: RuleSet) -> str:
    is_tile = any(tile.id.lower() == name for tile in rules.tiles)
    return f"{name!r} is a tile: give it a marking, and name that" if is_tile else ""


def _count_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    own, *added = rule.terms
    yield from count_faults(own, rules)
    yield from () if rule.who == "most" and not rule.most_of else needs_what(own)
    others: list[tuple[str, Things | None]] = [("plus", term) for term in added]
    others += [("only_if", condition) for condition in rule.only_if]
    others += [("most_of", rule.most_of), ("home", rule.home.things if rule.home else None)]
    aimed = "home" if rule.home else "to"
    others += [("to", rule.aim if rule.moved else None), *((aimed, condition) for condition in rule.aim_conditions)]
    for key, count in others:
        yield from _keyed(key, [*count_faults(count, rules), *needs_what(count)] if count else ())
    if any(not count.what for count in (*rule.only_if, rule.most_of) if count):
        yield f"{'most_of' if rule.most_of else 'only_if'}: it counts nothing: add where and what"
    if rule.most_of and (rule.who != "most" or rule.most_of.what in ("tiles", "markings")):
        yield 'most_of: it needs who = "most", and things that a player can have: figures, features or tokens'
    if rule.who == "most" and not rule.where and not rule.most_of:
        yield 'who: "most" means the most followers in where: add where, or a count under most_of'


def _effect_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(rule, ("amount",), -limits.MAX_POINTS)
    yield from out_of_range(rule, ("limit",), 0)
    is_followed = any(rule.id in other.rule for other in rules.rules)
    if not (
        rule.pays or rule.act or is_followed or rule.differs_in("gain", "record", "take", "turn", "score", "refill")
    ):
        effects = f"points, gain, record, take, turn, score, refill, {', '.join(ACTS)}"
        yield f'it does nothing: give it one of {effects}, or let a rule with when = "after" follow it'
    elif rule.rolls and not (
        rule.pays or rule.gain or rule.record or rule.if_roll or rule.roll_is_distance or is_followed
    ):
        uses = "it multiplies points and gain, or is read by if_roll, steps or reach"
        yield f"{'roll' if rule.roll else 'draw'}: nothing uses the number: {uses}"
    if rule.record and rule.take:
        yield "take: a rule passes on one title: keep record or take"
    if rule.amount != 1 and not rule.gain:
        yield "amount: it is the number of tokens gained, so it needs gain"
    if rule.repeats and rule.turn != "extra":
        yield 'repeats: it needs turn = "extra"'
    if rule.instead_of_figure and not (rule.may and rule.when in ("laid", "extended")):
        yield 'instead_of_figure: it needs may = true, and when = "laid" or "extended"'
    if rule.home and rule.home.how_many != "all":
        yield from _keyed("home", out_of_range(rule.home, ("how_many",), 1, limits.MAX_FIGURES))
    if rule.when == "end" and rule.turn:
        yield "turn: it has no effect once the game has ended"
    if rule.each_part and rule.when != "turn-end":
        yield 'each_part: it needs when = "turn-end"'
    if rule.late and rule.when in ("figure-placed", "turn-start", "drawn", "turn-end", "after", "otherwise"):
        yield f'late: it has no effect with when = "{rule.when}"'


def _event_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    placeless = rule.when in ON_THE_MAP and not rule.of and not rule.at and rule.who != "owner"
    walked = [rule.aim] * bool(rule.walk) + [*rule.aim_conditions]  # these have centres of their own
    local = any(count.where not in ("", "map") for count in rule.counts if count not in walked)
    markings = {marking.id for marking in rules.markings}
    if rule.when == "end" and rule.who in ("mover", "others", "next"):
        yield f'who: {NEVER}, since nobody moves at the end: write "everyone", "holders", "owner", "most" or a token'
    elif placeless and (rule.who == "holders" or (local and rule.when != "turn-end")):
        yield f"when: {NEVER}, since this event has no place: name what it is about under of or at"
    if rule.of and all(reasons := [_never_happens(rule, name, rules) for name in rule.of]):
        yield f"of: {NEVER}: {reasons[0]}"
    if rule.at and set(rule.at) <= rules.printed_as(rule.not_at):
        yield f"not_at: {NEVER}: it rules out all that at asks for"
    if rule.of and set(rule.of) <= rules.printed_as(rule.not_at) - set(rules.role_ids):
        yield f"not_at: {NEVER}: it rules out all that of names"
    on_new_tile = markings.intersection(rule.at) and (rule.who == "owner" or set(rule.at) - markings)
    looks_on_it = rule.what == "figures" and rule.where == "tile" and not rule.plus and set(rule.at) <= markings
    if rule.when == "laid" and not rule.late and (on_new_tile or (looks_on_it and rule.who != "owner")):
        yield f"when: {NEVER}, since a tile has no figure yet as it is laid: add late = true"
    if rule.who not in WHO and not can_be_had(rule.who, rules):
        yield f"who: {NEVER}: no rule gives anybody the token {rule.who}"


def _never_happens(rule: Rule, name: str, rules: RuleSet) -> str:
    for terrain in (terrain for terrain in rules.terrains if name in (terrain.id, terrain.role)):
        if terrain.form == "field" and rule.when == "finished":
            return 'a field is never finished; it is "scored" at the end'
        if not terrain.role and (rule.when in ("scored", "figure-placed") or rule.who in ("holders", "owner")):
            return f"no figure stands on a {name}"
    return ""


def can_be_had(token: str, rules: RuleSet) -> bool:
    given = any(token in (r.record, r.take) or (token == r.gain and r.amount > 0) for r in rules.rules)
    return given or any(each.id == token and (each.start or any(each.starts)) for each in rules.tokens)


def token_faults(token: Token, rules: RuleSet) -> Iterator[str]:
    yield from out_of_range(token, ("most", "points"), -limits.MAX_POINTS)
    yield from out_of_range(token, ("start", "supply"), 0)
    if len(token.starts) >= limits.MAX_PLAYERS or not all(0 <= n <= limits.MAX_POINTS for n in token.starts):
        yield f"start: give up to five numbers from 0 to {limits.MAX_POINTS}, for two players and upwards"
    if len(token.scale) > limits.MAX_SCALE or any(abs(points) > limits.MAX_POINTS for points in token.scale):
        yield f"scale: it has at most {limits.MAX_SCALE} steps, each from -{limits.MAX_POINTS} to {limits.MAX_POINTS}"
    if token.each and not token.scale:
        yield "each: it says how to read a scale; for the same points for each, write points"
    if token.id in WHO:
        yield f"{token.id!r} is a word for who: rename the token"
