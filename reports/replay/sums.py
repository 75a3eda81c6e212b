"""A count's points as a sum: "3 × 4 unfinished cities"."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from reports.replay.counting import Thing
from sim.count_words import pay_words, things_words
from sim.english import listed, names_of, plural
from sim.model import Count, RuleSet
from sim.model_parts import Term


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def priced(things: Iterable[Thing], terms: Sequence[Term | Count]) -> Iterator[Thing]:
    """Where several count as one, the last of them has the points. Those beyond a cap have none."""
    seen = Counter[int]()
    for thing in things:
        term, seen[thing.term] = terms[thing.term], seen[thing.term] + 1
        units, rest = divmod(seen[thing.term], term.for_every)
        yield thing._replace(points=term.points * (not rest and units <= (term.up_to or units)))


def plain_sum(rules: RuleSet, counts: Sequence[Count], number: int, points: int) -> str:
    """For a role's counts in the plain words. Where they were counted is left to the board."""
    nouns: list[str] = []
    for count in counts:
        if count.what == "markings":
            nouns += names_of(rules.markings, count.markings)
        else:
            terrain = "" if count.what == "tiles" else names_of(rules.terrains, [count.terrain])[0]
            nouns.append(f"{count.what} {terrain}" if terrain else "tile")
    things = f"{number} {listed([noun if number == 1 else plural(noun) for noun in nouns], 'or')}"
    rates = [rate for count in counts for rate in (count.points, count.unfinished_points) if rate is not None]
    if even := [rate for rate in rates if rate * number == points]:
        return f"{signed(even[0])} × {things}"
    return f"{things}, at {' or '.join(map(signed, dict.fromkeys(rates)))} each"


def any_sum(
    rules: RuleSet, terms: Sequence[Term | Count], number: int, points: int, things: Sequence[Thing] = ()
) -> str:
    """Where the `things` do not add up to the points, as under a cap, only the rates are told."""
    first, *others = terms
    if not others and first.what and first.points * number == points:
        return f"{signed(first.points)} × {things_words(rules, first, number)}"
    found = Counter(thing.term for thing in things)
    paid = [(term, found[index] if term.what else 1) for index, term in enumerate(terms) if term.points]
    if things and sum(term.points * count for term, count in paid) == points:
        return " + ".join(
            signed(t.points) + (f" × {things_words(rules, t, n)}" if t.what else "") for t, n in paid if n
        )
    return pay_words(rules, terms)
