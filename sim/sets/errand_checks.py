"""Which pieces, bags, dice, chains and acts have no meaning or no end. A fault starts with the key that it is about."""

from collections.abc import Iterator

from sim import limits
from sim.errors import unknown
from sim.model import MODIFIERS, Bag, Piece, Rule, RuleSet
from sim.model_parts import ROLL
from sim.model_rules import ACTS, FOLLOWER, Target
from sim.sets.count_checks import modifier_faults, unknown_names
from sim.sets.values import out_of_range

FOLLOWING = ("after", "otherwise")
BEFORE_SCORING = ("turn-start", "drawn", "laid", "extended", "figure-placed")
NEEDS = {  # a key, and those of which it needs one
    "capture": ("home",), "steps": ("walk",), "in_turn": ("walk",), "revisit": ("walk",),
    "to": ("put", "walk", "remove"), "collect": ("pieces",), "score_rate": ("score",),
    "price": ("may",), "price_token": ("price",),
}  # fmt: skip


def piece_faults(piece: Piece, rules: RuleSet) -> Iterator[str]:
    known = [*(terrain.id for terrain in rules.terrains), FOLLOWER]
    for fault in unknown_names("terrain", piece.on, known):
        yield f"on: {fault} (leave on out for a piece that lies on a tile as a whole)"
    yield from modifier_faults(piece)
    if piece.is_beside and (len(piece.on) > 1 or piece.many):
        yield f'on: a piece that stands beside a follower is the only one of its kind, and has just on = "{FOLLOWER}"'
    for key in (*MODIFIERS, "leaves", "bans_finishing"):
        if piece.differs_in(key) and not piece.terrains:
            yield f'{key}: it is for a piece on a feature: add on = ["road", "city"] or the like'
    if piece.id in (*(figure.id for figure in rules.figures), *rules.role_ids, FOLLOWER, ROLL):
        yield "a figure, a role or a word of the format has this id: rename the piece"


def bag_faults(bag: Bag, rules: RuleSet) -> Iterator[str]:
    yield from _face_faults("holds", bag.holds, 1)


def _face_faults(key: str, faces: tuple[int, ...], fewest: int) -> Iterator[str]:
    if not fewest <= len(faces) <= limits.MAX_FACES or any(not 0 <= face <= limits.MAX_POINTS for face in faces):
        yield f"{key}: give from 1 to {limits.MAX_FACES} numbers, each from 0 to {limits.MAX_POINTS}"


def errand_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    for key, others in NEEDS.items():
        if rule.differs_in(key) and not rule.differs_in(*others):
            yield f"{key}: it has no effect without {' or '.join(others)}"
    if len(acts := [key for key in ACTS if getattr(rule, key)]) > 1:
        yield f'{acts[1]}: a rule has one of {", ".join(ACTS)}: let another follow it, with when = "after"'
    yield from out_of_range(rule, ("price",), 0)
    yield from out_of_range(rule, ("score_rate",), -limits.MAX_POINTS)
    yield from _moved_faults(rule, rules)
    if chain := [*_chain_faults(rule, rules)]:
        yield from chain
        return
    yield from _dice_faults(rule, rules)
    yield from _moment_faults(rule, rules)


def _moved_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    pieces, figures = [piece.id for piece in rules.pieces], [*(figure.id for figure in rules.figures), FOLLOWER]
    yield from (f"put: {fault}" for fault in unknown_names("piece or figure", rule.put, [*pieces, *figures]))
    for key in ("walk", "remove"):
        for name in (name for name in getattr(rule, key) if name not in pieces):
            again = 'to move a figure, send it home and put it again by a rule with when = "after"'
            yield f"{key}: {again if name in figures else unknown('piece', name, pieces)}"
    moved, to = rules.pieces_put(rule), rule.to or Target()
    if moved and set(rule.put) & set(figures):
        yield "put: a rule puts either pieces or figures"
    if rule.walk and any(piece.many or piece.is_beside for piece in moved):
        yield "walk: only a piece that is the one of its kind, and stands beside no follower, can walk"
    if isinstance(rule.steps, int) and not 1 <= rule.steps <= limits.MAX_STEPS:
        yield f"steps: a walk must have an end: give it from 1 to {limits.MAX_STEPS} steps"
    if rule.walk and to.where == "tile":
        yield "to: a step leaves the piece's tile, so it has nowhere to go"
    if rule.collect and (rule.may or rule.rolls or rule.plus or rule.for_every > 1 or rule.up_to):
        yield "collect: all the pieces counted are taken: leave may, roll, draw, plus, for_every and up_to out"
    places = [
        *(terrain.id for terrain in rules.terrains),
        *rules.role_ids,
        *(n for r in rules.roles for n in r.stands_on),
    ]
    yield from (f"to: on: {fault}" for fault in unknown_names("terrain or role", to.on, places))
    for piece in moved if to.on or to.corner else ():
        if not piece.terrains or (to.on and set(to.on).isdisjoint(piece.terrains)):
            yield f"to: the rule can never fire: the piece {piece.id} lacks that terrain under its own on"
    if to.differs_in("whose", "figures", "waiting") and not any(piece.is_beside for piece in moved):
        yield "to: whose, figures and waiting are for a piece that stands beside a follower; otherwise write only_if"
    markings = {marking.id for marking in rules.markings}
    at = {piece.id for piece in rules.pieces if not piece.is_beside}.intersection(rule.at) - markings
    if at and (len(at) < len(rule.at) or rule.who == "owner"):
        yield 'at: a piece stands alone here, and has no owner: use only_if for the rest, and who = "holders"'


def _chain_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    by_id = {other.id: other for other in rules.rules}
    if rule.when not in FOLLOWING:
        yield from ['rule: it needs when = "after" or "otherwise"'] * bool(rule.rule)
        yield from ['who: "same" is for a rule with when = "after" or "otherwise"'] * (rule.who == "same")
        return
    if not rule.rule:
        yield 'when: name the rule that it follows, as in rule = "ID"'
    yield from (f"rule: {fault}" for fault in unknown_names("rule", rule.rule, by_id))
    for key in ("of", "at", "not_at"):
        yield from [f"{key}: it has the place of the rule that it follows: write only_if"] * bool(getattr(rule, key))
    yield from ['who: write "same" or "holders" in a rule that follows another'] * (rule.who == "owner")
    if rule.id in (earlier.id for earlier in rules_before(rule, rules)):
        yield "rule: the chain has no end: this rule would follow itself"
    for earlier in (by_id[name] for name in rule.rule if name in by_id and rule.when == "otherwise"):
        if not (earlier.may or earlier.act or (earlier.rolls and earlier.if_roll)):
            yield f"rule: the rule can never fire: {earlier.id} has no may and no target, so it never does otherwise"


def rules_before(rule: Rule, rules: RuleSet) -> list[Rule]:
    """All that it follows, directly or not."""
    found = [other for other in rules.rules if other.id in rule.rule]
    for later in found:
        found += [other for other in rules.rules if other.id in later.rule and other not in found]
    return found


def _dice_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    for key in ("draw", "refill"):
        named = filter(None, [getattr(rule, key)])
        for fault in unknown_names("bag", named, (bag.id for bag in rules.bags)):
            yield f"{key}: {fault} (a new one needs its own [bag.NAME] table)"
    yield from (fault for key in ("roll", "if_roll") for fault in _face_faults(key, getattr(rule, key), 0))
    if rule.roll and rule.draw:
        yield "draw: a rule has either roll or draw"
    rolling = [rule] if rule.rolls else [earlier for earlier in rules_before(rule, rules) if earlier.rolls]
    uses = {"if_roll": rule.if_roll, "steps": rule.steps == ROLL, "reach": any(c.reach == ROLL for c in rule.counts)}
    for key in (key for key, is_used in uses.items() if is_used and not rolling):
        yield f"{key}: nothing is rolled: give this rule, or one that it follows, a roll or a draw"
    faces = {face for each in rolling for face in rules.faces_of(each)}
    if faces and rule.if_roll and faces.isdisjoint(rule.if_roll):
        yield f"if_roll: the rule can never fire: only {', '.join(map(str, sorted(faces)))} can come up"


def _moment_faults(rule: Rule, rules: RuleSet) -> Iterator[str]:
    moments = {each.when for each in (rule, *rules_before(rule, rules))} - set(FOLLOWING)
    key = rule.act or ("roll" if rule.roll else "draw" if rule.draw else "may" * rule.may)
    if key and "end" in moments:
        yield f"{key}: it has no effect once the game has ended"
    elif "scored" in moments and (rule.rolls or rule.collect):
        yield f'{key}: nobody rolls or takes in the final scoring: write when = "finished"'
    elif "turn-start" in moments and (rule.asks or rule.rolls):
        yield f'{key}: nobody chooses or rolls before the draw: write when = "drawn"'
    if rule.score and not moments <= set(BEFORE_SCORING):
        yield f"score: it must come before the turn's scoring, so when is one of {', '.join(BEFORE_SCORING)}"
