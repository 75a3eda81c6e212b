"""The figures beside the verdicts: how things are used, what tiles are worth and when, and the game as a whole."""

from collections.abc import Sequence

from analysis.search.variants import change_of
from analysis.spec.plan import Lab
from analysis.stats import Ledger, Reading
from analysis.studies.tiles import markings, usage, whole_game
from analysis.studies.tiles.contents import tile_groups
from analysis.studies.tiles.draws import STAGES, DrawValues, draw_values, mean_copy
from analysis.studies.tiles.measure import DRAW_VALUE, Measured
from analysis.studies.tiles.plan import FREE
from analysis.studies.tiles.whole_game import AS_LONG
from sim.model import RuleSet

MEASURES = ("draw_win", "marking_value", "shape_value", *whole_game.MEASURES)
GAMES = 6_000  # that the closer look at one table wants
TWINS_SHARE = 0.3  # of those


def enter(ledger: Ledger, measured: Measured, huge: float) -> list[Reading]:
    """What a table's free play tells. Gives the figures of the game as a whole."""
    setup = measured.table.setup
    ledger, game = ledger.table(setup.seats), list(whole_game.character(measured.lab, measured.arm(FREE), None, huge))
    ledger.add_all([*usage.read(measured.free, setup.rules), *game], variant=setup.name)
    _enter_draws(ledger, setup.rules, measured.draws, setup.name)
    return game


def look_closer(lab: Lab, measured: Measured, huge: float, games: float) -> None:
    """At one table: the thirds of the game, each marking against its tile's shape, and a base game as long."""
    setup, free_play = measured.table.setup, measured.arm(FREE)
    ledger, judged = lab.ledger.table(setup.seats), {tile.subject.id for tile in measured.table.elements.tiles}
    marked = [tile for tile in markings.marked_tiles(setup.rules) if tile.id in judged]
    twins = markings.twinned(setup, marked, min(games * TWINS_SHARE, free_play.games)) if marked else None
    whole = not lab.experiment.focus and not setup.rules.team
    arms = whole_game.arms(lab, setup, games - (twins.games if twins else 0)) if whole else {}
    lab.play([*arms.values(), *filter(None, [twins])])
    staged = draw_values(lab, free_play, by_stage=True)
    _enter_draws(ledger, setup.rules, staged, setup.name)
    for stage, readings in markings.read(lab, setup.rules, staged, twins, marked).items() if twins else ():
        ledger.add_all(readings, at=stage)
    if arms:
        _enter_game(ledger, *whole_game.read(lab, free_play, arms, huge))


def _enter_game(ledger: Ledger, own: Sequence[Reading], plain: Sequence[Reading]) -> None:
    """The changes are with the expansion, less the base game as long."""
    ledger.add_all(own)
    ledger.add_all(plain, variant=AS_LONG)
    before = {reading.key: reading for reading in plain}
    ledger.add_all((change_of(before[r.key], r) for r in own if r.key in before), variant=AS_LONG)


def _enter_draws(ledger: Ledger, rules: RuleSet, fitted: DrawValues, name: str) -> None:
    """Rows that have a verdict already are left as they are."""
    for tile, value in fitted.wins.items():
        ledger.add(value.named(f"tile:{tile}", "draw_win", "share difference"), variant=name)
    land = {tile.id for tile in rules.tiles if tile.pile == "land"}
    for stage, values in fitted.points.items():
        subjects = {f"group:{group}": mean_copy(rules, tiles, values) for group, tiles in tile_groups(rules).items()}
        subjects |= {f"tile:{tile}": value for tile, value in values.items() if tile in land or stage not in STAGES}
        for subject, value in subjects.items():
            if (value.known or stage not in STAGES) and not ledger.get(subject, DRAW_VALUE, name, stage):
                ledger.add(value.named(subject, DRAW_VALUE, "points"), variant=name, at=stage)
