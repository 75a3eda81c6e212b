"""Plain sentences about what rules do to their targets, about dice, and about the pieces that they move."""

from collections.abc import Iterator
from itertools import product
from math import isqrt

from sim.count_words import any_of, condition_words, figure_words, place_words, things_words
from sim.english import counted, find, listed, name_of, names_of, plural, with_article
from sim.model import Bag, Piece, Rule, RuleSet
from sim.model_parts import ROLL
from sim.model_rules import Target


def dice_words(rules: RuleSet, rule: Rule) -> str:
    """ "roll a die of 1 to 6", to follow "may"; empty for a rule without one."""
    if rule.draw:
        return f"draw from the {names_of(rules.bags, [rule.draw])[0]} bag"
    faces = sorted(rule.roll)
    is_run = bool(faces[1:]) and faces == list(range(faces[0], faces[-1] + 1))
    sides = isqrt(len(faces))
    if sides > 1 and faces == sorted(map(sum, product(range(1, sides + 1), repeat=2))):
        return f"roll two dice of 1 to {sides}"
    return "roll a die of " * bool(faces) + (f"{faces[0]} to {faces[-1]}" if is_run else ", ".join(map(str, faces)))


def times_the_roll(rule: Rule) -> str:
    """What follows a rule's pay, where its number multiplies that."""
    return f", times the number {'drawn' if rule.draw else 'rolled'}" * (rule.rolls and not rule.roll_is_distance)


def price_words(rules: RuleSet, rule: Rule) -> str:
    unit = f"{names_of(rules.tokens, [rule.price_token])[0]} token" if rule.price_token else "point"
    return f"pay {counted(rule.price, unit)}{' to a captor' * bool(rule.free)}" * bool(rule.price)


def act_words(rules: RuleSet, rule: Rule) -> str:
    """ "put the fairy beside a follower of their own", to follow "may"; empty for a rule without an act."""
    conditions = " and ".join(condition_words(rules, each) for each in rule.aim_conditions)
    where = conditions and f", where {conditions}"
    if rule.home:
        number = rule.home.how_many
        figures = things_words(rules, rule.home.things, None if number == "all" else number)
        figures = f"every {figures}" if number == "all" else figures
        spared = [
            name_of(f) for f in rules.figures if rule.id in f.spared_by or (f.stays and "all" in rule.home.figures)
        ]
        but = f" (but no {listed(spared, 'or')})" * bool(spared)
        return f"capture {figures}{but}{where}" if rule.capture else f"send home, unpaid, {figures}{but}{where}"
    if rule.free:
        held = " from a player of whom they hold one, which goes home too" * (rule.free == "exchange")
        return f"take back a captured figure of their own{held}"
    if rule.collect:
        names = [plural(name_of(p)) if p.many else name_of(p) for p in rules.pieces if p.id in rule.pieces]
        return f"take the {listed(names, 'and')} {place_words(rules, rule)}"
    return _moving(rules, rule) + where if rule.moved else ""


def _moving(rules: RuleSet, rule: Rule) -> str:
    assert rule.aim
    pieces = rules.pieces_put(rule)
    thing = listed([with_article(name_of(p)) if p.many else f"the {name_of(p)}" for p in pieces], "or")
    if rule.remove:
        place = "" if rule.aim.where == "map" else f", if it is {place_words(rules, rule.aim)}"
        return f"take {thing} off the map{place}"
    if rule.walk:
        steps = "as many steps as were rolled" if rule.steps == ROLL else counted(int(rule.steps), "step")
        return f"walk {thing} {steps}, each {_target(rules, rule, pieces).replace('on', 'to', 1)}"
    if not pieces:
        spared = [name_of(figure) for figure in rules.figures if rule.id in figure.spared_by]
        thing = f"{with_article(any_of(rules, rule.put))} of theirs" + f" (but no {listed(spared, 'or')})" * bool(
            spared
        )
    return f"put {thing} {_target(rules, rule, pieces)}"


def _target(rules: RuleSet, rule: Rule, pieces: tuple[Piece, ...]) -> str:
    assert rule.aim
    to, aim = rule.to or Target(), rule.aim
    if any(piece.is_beside for piece in pieces):
        return f"beside {with_article(things_words(rules, aim))}"
    place = "next to it" if rule.walk and aim.where == "plus" and not aim.reach else place_words(rules, aim)
    shown = f" with {with_article(any_of(rules, aim.having))}" * bool(aim.having)
    shown += f" without {with_article(any_of(rules, aim.without))}" * bool(aim.without)
    ground = to.on or tuple(name for piece in pieces for name in piece.terrains)
    if pieces and not ground:
        return "on that tile" + shown if aim.where == "tile" else f"on a tile{shown} {_among(place)}"
    needs_free = not to.occupied and any(not figure.is_helper for figure in rules.figures_put(rule))
    states = ["unfinished"] * (not to.finished and ground != ("field",)) + ["unoccupied"] * needs_free
    roles = [role for role in rules.roles if role.id in ground and role.stands_on]
    names = any_of(
        rules, [*(name for name in ground if all(name != r.id for r in roles)), *(r.stands_on[0] for r in roles)]
    )
    noun = " ".join(
        [", ".join(states[-1:] if any(not r.stages for r in roles) else states), names or "feature"]
    ).strip()
    corner = ", at a corner where four tiles meet in it" * to.corner + ", occupied or not" * (
        to.occupied and not pieces
    )
    return f"on {with_article(noun)}{(shown and not roles and f' of a tile{shown}') or ''} {place}{corner}"


def _among(place: str) -> str:
    return place.replace("on the ", "among the ", 1) if " tiles " in place else place


def act_notes(rules: RuleSet, rule: Rule) -> Iterator[str]:
    if rule.walk and rule.steps != 1:
        yield from ["that player chooses the first step, and then each player one in turn"] * rule.in_turn
        again = "may enter a tile again" if rule.revisit else "enters no tile twice"
        yield f"it {again}, and stops in a dead end"
    yield from ["their own figure just goes home"] * (
        rule.capture and rule.home is not None and rule.home.whose != "others"
    )
    yield from ["several players take one each in turn, from the mover on"] * (
        rule.collect and rule.who not in ("mover", "same", "next")
    )
    if rule.rolls and not rule.roll_is_distance and (rule.pays or rule.gain):
        yield f"that is multiplied by the number {'drawn' if rule.draw else 'rolled'}"
    if rule.rolls and rule.if_roll:
        yield f"nothing happens unless the number is {rolled(rule)}"


def rolled(rule: Rule) -> str:
    return listed([str(number) for number in rule.if_roll], "or")


def piece_notes(rules: RuleSet, piece: Piece) -> Iterator[str]:
    yield f"it belongs to nobody, and there {'is any number' if piece.many else 'is one'}"
    if piece.is_beside:
        yield f"it stands beside {with_article(figure_words(rules, ()))}, and stays on the tile when that leaves"
    else:
        yield f"it stands on {with_article(any_of(rules, piece.on) or 'tile')}"
    yield from ["once it stands on a tile, no figure may be put there"] * piece.no_figure
    yield from ["no tile may finish its feature"] * piece.bans_finishing
    yield from ["it leaves the map when its feature is finished"] * piece.leaves


def describe_bag(rules: RuleSet, bag_id: str) -> str:
    bag: Bag = find("bag", rules.bags, bag_id)
    held = listed([f"{bag.holds.count(number)} of {number}" for number in sorted(set(bag.holds))], "and")
    return f"It holds {held}. What is drawn stays out until a rule refills the bag, or it is empty."
