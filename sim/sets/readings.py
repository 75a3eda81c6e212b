"""Where records of version 1, and the tables saved with them, depart from the printed rules, as rule keys."""

from collections.abc import Collection
from typing import NamedTuple

from sim.model import RuleSet
from sim.sets.settings import change


class Reading(NamedTuple):
    key: str
    value: object
    set: str = ""  # it holds only for this set's part; any other of that id is a designer's own


EARLIER = (
    Reading("tile.TH.markings", "wine", "traders-and-builders"),
    Reading("tile.TK.markings", "cloth", "traders-and-builders"),
    Reading("tile.KB.markings", "", "king-and-robber"),
    Reading("tile.R2G.markings", "", "river-2"),
    Reading("marking.volcano.no_figure", False, "river-2"),
    Reading("rule.volcano.enabled", False, "river-2"),
    Reading("figure.phantom.after_recall", False),
    Reading("role.prior.other_figures", "none"),
    Reading("rule.escape.each_part", False),
)


def earlier_readings(rules: RuleSet, given: Collection[str] = ()) -> dict[str, object]:
    """The keys that concern these rules, but for those that have been set or are `given`."""
    found, taken = {}, {*given, *dict(rules.settings)}
    for reading in EARLIER:
        kind, name, _ = reading.key.split(".")
        in_play = any(part.id == name and reading.set in ("", part.set) for part in getattr(rules, f"{kind}s"))
        if in_play and taken.isdisjoint([reading.key, f"{kind}.{name}.like"]):
            found[reading.key] = reading.value
    on_land = any(tile.id == rules.start and tile.pile == "land" for tile in rules.tiles)
    if rules.set_aside and on_land and "set_aside" not in taken:  # a replaced start tile went into the pile
        found["set_aside"] = ()
    return found


def as_read_earlier(rules: RuleSet) -> RuleSet:
    """The same with no trace of the keys, so that they have the identity which they had then."""
    readings = earlier_readings(rules)
    earlier = change(rules, readings) if readings else rules
    kept = tuple(rule for rule in earlier.rules if f"rule.{rule.id}.enabled" not in readings)
    return earlier.model_copy(update={"rules": kept, "settings": rules.settings})
