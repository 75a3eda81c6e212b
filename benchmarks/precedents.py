"""Which shipped precedents are stale; with --measure, measure those again and write them.

    python benchmarks/precedents.py [--measure] [--all] [--uncapped] [SET ...]

Without --measure it ends with status 1 if any is stale. A slow set gets fewer games, unless it is --uncapped. Give that
to the set of the weakest figure (the pig's, today), since its interval sets the line of `too weak`.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from analysis.execution.monitor import Monitor
from analysis.execution.pool import LocalPool
from analysis.request import Request, draft
from analysis.runs import open_lab
from analysis.search.gauge import Setup
from analysis.search.rounds import in_rounds, to_reach
from analysis.spec.experiment import Experiment
from analysis.spec.manifest import Manifest
from analysis.spec.plan import Lab
from analysis.stats import CHANGE, Reading
from analysis.studies.tiles import precedents, whole_game
from analysis.studies.tiles.contents import base_roles, rules_of
from analysis.studies.tiles.elements import Element, Elements, elements_of, part_of
from analysis.studies.tiles.measure import DRAW_VALUE, LUCK, STAKE, TAKEOVER, WORTH, Measured
from analysis.studies.tiles.plan import FREE, Table, barring
from analysis.studies.tiles.precedents import Precedent, Printed
from sim.english import name_of
from sim.limits import MIN_PLAYERS
from sim.model import Rule, RuleSet
from sim.sets.library import OFFICIAL, built_in
from strategies import batch, roster

EXPERIMENT = draft(Request(str(Path(__file__).parents[1] / "examples" / "official-set.toml"))).experiment
SEED = EXPERIMENT.seed
KEPT = (WORTH, STAKE, TAKEOVER, LUCK, DRAW_VALUE, "point_edge", "win_edge", "share_of_score")
FREE_SECONDS, FREE_GAMES = 8, (2_400, 8_000)  # nominal CPU time for a table's free play, and its least and most games
OTHER_GAMES, SKILL_SHARE, MOST_GAMES = 1_200, 0.5, 24_000
MOST_SECONDS = 45  # nominal, for all of a table's games, which leaves a slow set wider intervals
PRECISION, FINEST = 0.08, 0.2  # of a worth: as a share of it, or else in points


def measure(name: str, *, capped: bool) -> Printed:
    rules, found = rules_of(name), dict[str, Precedent]()
    players = (roster.player("expert", rules),) * MIN_PLAYERS
    manifest = Manifest(seed=SEED, budget=1, experiment=Experiment(seed=SEED), rules=rules, players=players)
    printed = [*(f"role:{role}" for role in base_roles(rules)), *(f"tile:{tile.id}" for tile in rules.tiles)]
    elements = elements_of(rules, printed if name == "base" else ())
    wholes = Elements(tuple(each for each in elements.wholes() if each.set == name), (), elements.sets, elements.tiles)
    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder), manifest, LocalPool(None, Monitor())) as lab:
        for seats in EXPERIMENT.tables:
            table = Table(Setup("", rules, players[:1] * seats), wholes)
            for element, reading in _readings(lab, table, capped=capped):
                entry = found.setdefault(element.subject, _precedent(rules, element))
                low, high = reading.interval()
                figure = round(reading.value, 3), round((high - low) / 2, 3)
                entry.figures.setdefault(reading.measure, {})[seats] = figure
        return Printed(stamp=precedents.stamp(name), games=lab.stored_games(), precedents=list(found.values()))


def _readings(lab: Lab, table: Table, *, capped: bool) -> Iterator[tuple[Element, Reading]]:
    def look(sizes: dict[str, int]) -> dict[str, float]:
        lab.play([table.arm(part, sizes) for part in sizes])
        worths = {barring(e): Measured(lab, table, sizes).of(e)[WORTH] for e in table.elements if barring(e)}
        return {part: to_reach(worth, max(PRECISION * worth.value, FINEST)) for part, worth in worths.items()}

    cost = batch.cost(table.matches[FREE])
    free = int(min(max(FREE_SECONDS / cost, FREE_GAMES[0]), FREE_GAMES[1]))
    first = dict.fromkeys(table.matches, OTHER_GAMES) | {FREE: free}
    most = min(MOST_GAMES, int(MOST_SECONDS / cost)) if capped else MOST_GAMES
    measured = Measured(lab, table, in_rounds(max(most, sum(first.values())), first, look))
    for element in table.elements:
        yield from ((element, reading) for reading in measured.of(element).values() if reading.measure in KEPT)
    for whole in table.elements.sets:
        arms = whole_game.arms(lab, table.setup, free * SKILL_SHARE)
        lab.play(list(arms.values()))
        own, plain = whole_game.read(lab, measured.arm(FREE), arms, whole_game.HUGE_SCORING)
        before = {reading.key: reading for reading in plain}
        for reading in (reading for reading in own if reading.measure in whole_game.TRAITS):
            yield whole, (reading - before[reading.key]).named(whole.subject, reading.measure + CHANGE)


def _precedent(rules: RuleSet, element: Element) -> Precedent:
    if element.kind in ("set", "tile"):
        name = built_in(element.set).name if element.kind == "set" else element.subject.id
    else:
        parts = [part_of(rules, part) for part in element.parts] if element.kind != "base" else []
        pieces = [piece for part in parts if isinstance(part, Rule) for piece in rules.pieces_put(part)]
        named = dict.fromkeys(parts[0] if piece.many else piece for piece in pieces) or parts
        name = " + ".join(map(name_of, named)) or element.subject.id
    return Precedent(subject=element.subject, kind=element.kind, set=element.set, name=name, parts=element.parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="by default the stale ones")
    parser.add_argument("--measure", action="store_true")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--uncapped", action="store_true")
    given, stored = parser.parse_args(), precedents.read()
    stale = precedents.stale(stored)
    print(f"stale: {', '.join(stale) or 'none'}")
    if not given.measure:
        return int(bool(stale))
    for name in OFFICIAL if given.all else given.sets or stale:
        began = time.monotonic()
        stored.sets[name] = measure(name, capped=not given.uncapped)
        stored.sets = {each: stored.sets[each] for each in OFFICIAL if each in stored.sets}
        precedents.FILE.write_text(stored.model_dump_json().replace('{"subject"', '\n{"subject"') + "\n", "utf-8")
        print(f"{name}: {stored.sets[name].games:,} games in {time.monotonic() - began:.0f} s", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
