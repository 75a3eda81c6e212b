"""What an expansion does to the game, beside what official ones do at the same table.

More tiles alone make a longer game, with higher scores and wider margins. So each expansion is compared with the base
game at its own length: the same base tiles, with more copies.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from analysis.outcome import HIGHER, LOWER, Finding
from analysis.search.gauge import Setup
from analysis.search.variants import change_of
from analysis.spec.plan import Arm, Lab
from analysis.stats import CHANGE, FINE, UNDECIDED, Ledger, by_value, clear, scarce
from analysis.studies.games.measures import GAME
from analysis.studies.tiles import expansion
from analysis.studies.tiles.expansion import Trial
from analysis.studies.tiles.subjects import base_set
from sim.model import RuleSet
from sim.sets import BUILT_IN, load_rules
from strategies import roster

OFFICIAL = ("inns-and-cathedrals", "traders-and-builders", "river")
TRAITS = ("winning_margin", "score", "lead_changes", "comebacks", "decided_by_one_scoring")
OURS = "set:ours"
AS_LONG = "base game as long"  # the `at` of its figures
OWN_WEIGHT = 2  # the games for the base game as long as the expansion studied, against each other table's


def official_sets(rules: RuleSet) -> list[str]:
    """Those to compare with: none in team games, which end on tasks, or where no tile is added to the base game."""
    added = any(tile.copies and tile.set != "base" for tile in rules.tiles)
    comparable = added and not rules.team and base_set(rules) == "base" and expansion.removals(rules)
    return [name for name in OFFICIAL if name in BUILT_IN] if comparable else []


def lengthened(rules: RuleSet, like: RuleSet) -> RuleSet:
    """With as many tiles as the other rules play. Those added are taken at even steps through its own.

    Like shapes are listed together, so each keeps its share, however many marked kinds it is split into.
    """
    deck, more = [tile.id for tile in rules.tiles for _ in range(tile.copies)], _length(like) - _length(rules)
    added = Counter(deck[int((step + 0.5) * len(deck) / more)] for step in range(more))
    longer = tuple(tile.model_copy(update={"copies": tile.copies + added[tile.id]}) for tile in rules.tiles)
    return rules.model_copy(update={"tiles": longer})


def _length(rules: RuleSet) -> int:
    return sum(tile.copies for tile in rules.tiles) - len(rules.set_aside)


@dataclass(frozen=True)
class Yardstick:
    tables: dict[str, tuple[Arm, Arm]]  # by subject: with the expansion, and the base game as long

    @classmethod
    def of(cls, lab: Lab, free_play: Arm, games: float) -> "Yardstick":
        names, setup = official_sets(lab.rules), Setup.of(lab)
        if not (names and games):
            return cls({})
        each, without = games / (2 * len(names) + OWN_WEIGHT), expansion.removals(lab.rules)[0]
        plain = expansion.under(setup, without)

        def arm(name: str, table: Setup, count: float) -> Arm:
            return replace(table, name=name).arm("", count, details=("story",))

        def official(rules: RuleSet) -> Setup:
            players = (lab.player(p.name, rules) if p.name in roster.BUILT_IN else p for p in lab.players)
            return Setup("", rules, tuple(players))

        as_long = replace(plain, rules=lengthened(plain.rules, lab.rules))
        tables = {OURS: (free_play, arm(AS_LONG, as_long, OWN_WEIGHT * each))}
        for name in names:
            rules = load_rules(["base", name])
            longer = official(lengthened(load_rules(["base"]), rules))
            tables[f"set:{name}"] = (
                arm(f"base and {name}", official(rules), each),
                arm(f"{AS_LONG} as {name}", longer, each),
            )
        return cls(tables)

    def enter(self, lab: Lab, huge: float) -> None:
        lab.play([arm for pair in self.tables.values() for arm in pair])
        for subject, pair in self.tables.items():
            own, plain = ({r.key: r for r in expansion.character(lab, Trial("", arm, None), huge)} for arm in pair)
            for trait in TRAITS:
                with_it, as_long = (replace(found[GAME, trait], subject=subject) for found in (own, plain))
                lab.ledger.add(with_it)
                lab.ledger.add(as_long, at=AS_LONG)
                lab.ledger.add(change_of(as_long, with_it))


def findings(ledger: Ledger) -> Iterator[Finding]:
    """On the first trait that the expansion clearly moves more than any official one does, or else on the margin.

    The figures are its change and then theirs, from the largest.
    """
    ours = [ledger.row(OURS, trait + CHANGE) for trait in TRAITS]
    found = []
    for own in (row for row in ours if not scarce(row)):
        others = [row for row in by_value(ledger.select(own.measure, kind="set")) if row.subject != OURS]
        signs = {(own.reading - other.reading).sign(len(TRAITS)) for other in others}
        verdict = {frozenset({1}): HIGHER, frozenset({-1}): LOWER}.get(frozenset(signs), UNDECIDED)
        moved = bool(clear(ledger, [own], len(TRAITS))) and own.sign in signs
        found.append((FINE if signs >= {1, -1} else verdict if moved else UNDECIDED, own, others))
    if found:
        verdict, own, others = next((each for each in found if each[0] in (HIGHER, LOWER)), found[0])
        yield Finding("yardstick", OURS, verdict, (own, *others))
