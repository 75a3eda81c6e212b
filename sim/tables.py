"""From a rule set to the tables that the compiled code reads. Rows keep the order that they have in the rule set."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import get_args

from pydantic import BaseModel

from sim import model
from sim.core import layout
from sim.core.layout import KEPT_RATE, NONE
from sim.model import RuleSet
from sim.tile_tables import TileCompiler, mask

RULINGS = (
    "pooled_majority", "farm_counts_unfinished", "ring_needs_no_ends",
    "allow_debt", "claim_replaces_meeple", "change_is_chosen",
)  # fmt: skip


def claim_names(rules: RuleSet) -> list[str]:
    """The role that each claim stands for; empty for a terrain that cannot be claimed."""
    return [terrain.role for terrain in rules.terrains] + [role.id for role in rules.roles]


def claim_sources(rules: RuleSet) -> list[str]:
    """The name of each source, the claims first. Several may share one."""
    return [terrain.id for terrain in rules.terrains] + [role.source or role.id for role in rules.roles]


@lru_cache(maxsize=32)
def compile_rules(rules: RuleSet) -> layout.Rules:
    """The tables for a checked rule set. They are shared, and nobody may change them."""
    tables = layout.Rules()
    tables.terrain_count, tables.claim_count = len(rules.terrains), len(rules.terrains) + len(rules.roles)
    tables.kind_count, tables.source_count = len(rules.tiles), len(claim_sources(rules))
    _fill_terrains(tables, rules)
    _fill_figures(tables, rules)
    for index, role in enumerate(rules.roles):
        _fill_role(tables.roles[index], rules, role, tables.meeples)
    compiler = TileCompiler(rules)
    for index, tile in enumerate(rules.tiles):
        compiler.fill(tables.kinds[index], tile)
    _fill_deck(tables, rules)
    if rules.team:
        _fill_team(tables, rules, rules.team)
    return tables


def _key(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little", signed=True)


def _word(part: BaseModel, field: str) -> int:
    """The number of a part's word among those that its field allows."""
    return get_args(type(part).model_fields[field].annotation).index(getattr(part, field))


def _index(parts: Iterable[model.Named], name: str) -> int:
    return next((index for index, part in enumerate(parts) if part.id == name), NONE)


def _mask(parts: Iterable[model.Named], names: Iterable[str]) -> int:
    wanted = set(names)
    return mask(index for index, part in enumerate(parts) if part.id in wanted)


def _fill_terrains(tables: layout.Rules, rules: RuleSet) -> None:
    for index, terrain in enumerate(rules.terrains):
        row = tables.terrains[index]
        row.form, row.counts = _word(terrain, "form"), _index(rules.terrains, terrain.counts)
        row.points, row.end_points = terrain.points, terrain.end_points
        if terrain.form == "field":
            tables.field = index
    for index, marking in enumerate(rules.markings):
        once = (marking.points, marking.end_points) if marking.per == "feature" else (0, 0)
        rates = (KEPT_RATE if rate is None else rate for rate in (marking.rate, marking.end_rate))
        tables.markings[index] = layout.Marking(*once, *rates)


def _fill_figures(tables: layout.Rules, rules: RuleSet) -> None:
    tables.figure_kind_count = len(rules.figures)
    for index, figure in enumerate(rules.figures):
        tables.figures[index] = layout.FigureKind(figure.count, figure.strength, figure.meeple, figure.recall)
        tables.meeples |= figure.meeple << index
        tables.recallable |= figure.recall << index


def _fill_count(row: layout.Count, rules: RuleSet, count: model.Count) -> None:
    row.when = _word(count, "when") if isinstance(count, model.Stage) else NONE
    row.where, row.what = _word(count, "where"), _word(count, "what")
    row.in_block, row.in_ring = count.where in ("3x3", "5x5"), count.where in ("ring", "5x5")
    row.around, row.on_feature = row.in_block or row.in_ring, count.where in ("field", "roads")
    row.counts_features = count.what in ("finished", "unfinished")
    row.terrain, row.markings = _index(rules.terrains, count.terrain), _mask(rules.markings, count.markings)
    row.points = count.points
    row.unfinished_points = count.points if count.unfinished_points is None else count.unfinished_points


def _fill_role(row: layout.Role, rules: RuleSet, role: model.Role, meeples: int) -> None:
    own = _mask(rules.figures, [role.figure])
    row.figures = meeples if own & meeples else own
    row.stage_count, row.inner_pays_once = len(role.stages), role.inner_pays_once
    end = role.end or model.Count(where="3x3", what="markings", points=0)
    _fill_count(row.end, rules, end)
    for index, stage in enumerate(role.stages):
        _fill_count(row.stages[index], rules, stage)
        region = {"where": stage.where} if role.inner_pays_once else {}
        if index:
            _fill_count(row.later_ends[index - 1], rules, end.model_copy(update=region))
    first, block_tiles = row.stages[0], (layout.BLOCK, layout.TILES, row.end.points)
    alike = all((count.where, count.what, count.points) == block_tiles for count in (first, row.end))
    row.counts_block = alike and row.stage_count == 1
    row.like_monk = row.counts_block and first.when == layout.SURROUNDED


def _fill_deck(tables: layout.Rules, rules: RuleSet) -> None:
    taken_out = Counter([rules.start, *rules.set_aside])
    dealt: Counter[str] = Counter()
    tables.start = _index(rules.tiles, rules.start)
    for index, tile in enumerate(rules.tiles):
        name = tile.dealt_as or tile.id
        tables.deck[index] = max(tile.copies - taken_out[tile.id], 0)
        tables.river_count += tables.deck[index] if tile.pile == "river" else 0
        for _ in range(tables.deck[index]):
            pile = 2 * (tile.pile == "land") + tile.last
            tables.copies[tables.copy_count] = layout.Copy(_key(f"{name} {dealt[name]}"), index, pile)
            tables.copy_count += 1
            dealt[name] += 1


def _fill_team(tables: layout.Rules, rules: RuleSet, team: model.Team) -> None:
    tables.teams, tables.task_count = True, len(rules.tasks)
    tables.hand_size, tables.points_to_win = len(team.hand), team.points_to_win
    for place, points in enumerate(team.hand):
        tables.hand[place] = points
    for ruling in RULINGS:
        setattr(tables, ruling, getattr(team, ruling))
    for index, task in enumerate(rules.tasks):
        _fill_task(tables.tasks[index], rules, task)
    for index, action in enumerate(rules.actions):
        claims = _action_claims(rules, action)
        tables.actions[index] = layout.Action(_word(action, "effect"), action.tiles, action.price, action.limit, claims)
        tables.on_sale |= action.enabled << index
        tables.draw_actions |= (action.enabled and action.effect == "draw") << index


def _action_claims(rules: RuleSet, action: model.Action) -> int:
    recalls = action.effect == "recall"
    terrains = action.terrains or [terrain.id for terrain in rules.terrains if recalls or terrain.form != "field"]
    roles = action.roles or [role.id for role in rules.roles if recalls]
    return _mask(rules.terrains, terrains) | _mask(rules.roles, roles) << len(rules.terrains)


def _fill_task(row: layout.Task, rules: RuleSet, task: model.Task) -> None:
    row.key, row.measure, row.scored = _key(task.id), _word(task, "measure"), task.kind == "scored"
    row.points, row.bonus, row.threshold = task.points, task.bonus, task.threshold
    row.size, row.min_tiles, row.own, row.lead = task.size, task.min_tiles, task.own, task.lead
    row.markings = _mask(rules.markings, task.markings)
    row.terrain, row.place = _index(rules.terrains, task.of), NONE
    if row.terrain == NONE:
        row.roles = _mask(rules.roles, [task.of])
    if row.terrain == NONE and not row.roles:
        row.place = _index(rules.markings, task.of)
        row.roles = _mask(rules.roles, [role.id for role in rules.roles if task.of in role.stands_on])
    cells = [
        (x, y, mask("NESW".index(side) for side in sides))
        for y, line in enumerate(task.shape)
        for x, sides in enumerate(line.upper().split())
        if sides != "."
    ]
    row.cell_count = len(cells)
    for direction in range(4):
        for index, cell in enumerate(cells):
            row.cells[direction][index] = layout.ShapeCell(*cell)
        cells = [(-y, x, (sides << 1 | sides >> 3) & 15) for x, y, sides in cells]
