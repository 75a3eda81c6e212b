"""From a rule set to the tables that the compiled code reads. Rows keep the order that they have in the rule set."""

from collections import Counter
from functools import lru_cache

from sim import model
from sim.core import layout
from sim.core.jit import bits
from sim.core.laying import things_on
from sim.core.layout import KEPT_RATE, NONE, UNCOUNTED_FOLLOWER
from sim.core.places import has_any
from sim.core.rule_layout import EACH_MARKING
from sim.errand_tables import fill_errands
from sim.model import MODIFIERS, RuleSet
from sim.model_parts import PLAIN_WHATS, PLAIN_WHERES
from sim.rule_tables import RuleCompiler, index_in, key_of, markings_mask, mask_of, modifier, word
from sim.task_tables import fill_measure
from sim.tile_tables import TileCompiler, foes_of, mask

RULINGS = (
    "pooled_majority", "farm_counts_unfinished", "ring_needs_no_ends",
    "allow_debt", "claim_replaces_meeple", "change_is_chosen",
    "occupy_by_majority", "occupy_finished",
)  # fmt: skip
NOTHING = model.Count(where="3x3", what="markings", points=0)
PILES_IN_A_KEY = 8


def claim_names(rules: RuleSet) -> list[str]:
    """The role that each claim stands for; empty for a terrain that cannot be claimed."""
    return [terrain.role for terrain in rules.terrains] + [role.id for role in rules.roles]


def claim_sources(rules: RuleSet) -> list[str]:
    """The name of each source, the claims first. Several may share one, and one that never pays has none."""
    names = [terrain.id for terrain in rules.terrains] + [role.source or role.id for role in rules.roles]
    names += [(rule.source or rule.id) * rule.pays for rule in rules.rules]
    names += [token.id * token.pays for token in rules.tokens]
    return names + [""] * len(rules.figures) * rules.has_mechanisms


def other_sources(rules: RuleSet) -> list[tuple[str, str]]:
    """The kind and the id of each source after the claims."""
    kinds: dict[str, tuple[model.Named, ...]] = {"rule": rules.rules, "token": rules.tokens, "figure": rules.figures}
    return [(kind, part.id) for kind, parts in kinds.items() for part in parts if rules.has_mechanisms]


@lru_cache(maxsize=32)
def compile_rules(rules: RuleSet) -> layout.Rules:
    """The tables for a checked rule set. They are shared, and nobody may change them."""
    tables = layout.Rules()
    tables.terrain_count, tables.claim_count = len(rules.terrains), len(rules.terrains) + len(rules.roles)
    tables.kind_count, tables.source_count = len(rules.tiles), len(claim_sources(rules))
    tables.has_mechanisms, counts = rules.has_mechanisms, RuleCompiler(tables, rules)
    _fill_terrains(tables, rules)
    _fill_markings(tables, rules)
    _fill_figures(tables, counts)
    for index, role in enumerate(rules.roles):
        _fill_role(tables.roles[index], counts, role)
    counts.fill()
    fill_errands(counts)
    _fill_holders(counts)
    compiler = TileCompiler(rules)
    for index, tile in enumerate(rules.tiles):
        compiler.fill(tables.kinds[index], tile)
        _fill_limits(tables, tables.kinds[index])
    _fill_deck(tables, rules)
    _fill_actions(tables, rules)
    if rules.team:
        _fill_team(tables, counts, rules.team)
    return tables


def _fill_terrains(tables: layout.Rules, rules: RuleSet) -> None:
    for index, terrain in enumerate(rules.terrains):
        row = tables.terrains[index]
        row.form, row.counts = word(terrain, "form"), index_in(rules.terrains, terrain.counts)
        row.points, row.end_points = terrain.points, terrain.end_points
        tables.claimed_terrains |= bool(terrain.role) << index
        if terrain.form == "field":
            tables.field = index


def _fill_holders(counts: RuleCompiler) -> None:
    for index, terrain in enumerate(counts.rules.terrains):
        row = counts.tables.terrains[index]
        row.holders, row.tie_break = word(terrain, "holders"), counts.span(filter(None, [terrain.tie_break]))
        counts.tables.settling |= terrain.differs_in("holders", "tie_break") << index


def _fill_markings(tables: layout.Rules, rules: RuleSet) -> None:
    for index, marking in enumerate(rules.markings):
        once = (marking.points, marking.end_points) if marking.per == "feature" else (0, 0)
        rates = (KEPT_RATE if rate is None else rate for rate in (marking.rate, marking.end_rate))
        tables.markings[index] = layout.Marking(*once, *rates, marking.field_factor, marking.per == "copy")
        row = tables.markings[index]
        row.modifier, row.printed_as = modifier(marking), markings_mask(rules, [marking.id])
        row.never_joins = mask_of(rules.markings, foes_of(rules, marking))
        tables.modifying_markings |= marking.differs_in(*MODIFIERS) << index
        tables.field_markings |= (marking.field_factor != 1) << index
        tables.endless_markings |= marking.never_finished << index
        tables.banning_markings |= marking.bans_finishing << index
        tables.has_foes |= bool(marking.never_joins)


def _fill_figures(tables: layout.Rules, counts: RuleCompiler) -> None:
    rules = counts.rules
    tables.figure_kind_count = len(rules.figures)
    tables.followers = mask(index for index, figure in enumerate(rules.figures) if not figure.is_helper)
    tables.helpers = mask(index for index, figure in enumerate(rules.figures) if figure.is_helper)
    spare_strength = 255 - sum(figure.count * figure.strength for figure in rules.figures)
    counted = sum(figure.count for figure in rules.figures if figure.counted_strength)
    for index, figure in enumerate(rules.figures):
        row = tables.figures[index]
        row.count, row.strength, row.meeple, row.recall = figure.count, figure.strength, figure.meeple, figure.recall
        row.beside_own, row.may_join, row.only_owner = figure.beside_own, figure.may_join, figure.only_owner
        row.terrains, row.modifier = mask_of(rules.terrains, figure.terrains) or -figure.meeple, modifier(figure)
        row.stays, row.presence = figure.stays, UNCOUNTED_FOLLOWER * figure.occupies
        row.is_placeless = not (row.terrains or rules.roles_for(figure))
        if figure.counted_strength:
            row.counted, row.presence = counts.span([figure.counted_strength]), UNCOUNTED_FOLLOWER
            row.most_counted = min(spare_strength // max(counted, 1), 127)
            tables.counted_figures |= 1 << index
        tables.meeples |= (figure.meeple and not figure.is_special) << index
        tables.special_figures |= figure.is_special << index
        tables.modifying_figures |= figure.differs_in(*MODIFIERS) << index
        tables.seconds |= figure.second << index
        tables.seconds_after_recall |= (figure.second and figure.after_recall) << index
        tables.recallable |= figure.recall << index


def _fill_count(row: layout.Count, counts: RuleCompiler, whole: model.Count) -> None:
    rules, count = counts.rules, whole if whole.is_plain else NOTHING
    row.terms = counts.span([whole, *whole.plus])
    row.when = NONE
    if isinstance(whole, model.Stage):
        row.waits_for_cells = whole.when == "full"
        row.when = layout.SURROUNDED if row.waits_for_cells else word(whole, "when")
    row.where, row.what = PLAIN_WHERES.index(str(count.where)), PLAIN_WHATS.index(count.what)
    row.in_block, row.in_ring = count.where in ("3x3", "5x5"), count.where in ("ring", "5x5")
    row.around, row.on_feature = row.in_block or row.in_ring, count.where in ("field", "roads")
    row.counts_features = count.what in ("finished", "unfinished")
    row.terrain, row.markings = index_in(rules.terrains, count.terrain), markings_mask(rules, count.markings)
    row.points = count.points
    row.unfinished_points = count.points if count.unfinished_points is None else count.unfinished_points


def _fill_role(row: layout.Role, counts: RuleCompiler, role: model.Role) -> None:
    row.figures = mask_of(counts.rules.figures, (figure.id for figure in counts.rules.figures_for(role)))
    rivals = (other for other in counts.rules.roles if set(other.stands_on) == set(role.stands_on))
    row.rivals = mask_of(
        counts.rules.figures, {figure.id for each in rivals for figure in counts.rules.figures_for(each)}
    )
    row.stage_count, row.inner_pays_once = len(role.stages), role.inner_pays_once
    counts.tables.has_later_stages |= len(role.stages) > 1
    row.has_terms, end = not all(count.is_plain for count in role.counts), role.end or NOTHING
    _fill_count(row.end, counts, end)
    for index, stage in enumerate(role.stages):
        _fill_count(row.stages[index], counts, stage)
        if index and role.inner_pays_once and role.end:
            _fill_count(row.later_ends[index - 1], counts, end.model_copy(update={"where": stage.where}))
        elif index:
            row.later_ends[index - 1] = row.end
    first, block_tiles = row.stages[0], (layout.BLOCK, layout.TILES, row.end.points)
    alike = all((count.where, count.what, count.points) == block_tiles for count in (first, row.end))
    row.counts_block = alike and row.stage_count == 1 and not row.has_terms
    row.like_monk = row.counts_block and first.when == layout.SURROUNDED


def _fill_limits(tables: layout.Rules, kind: layout.Kind) -> None:
    """A bound from above on some markings holds wherever none of those that it speaks of is within its reach."""
    limits = [(limit := tables.near_limits[n], tables.terms[limit.term]) for n in range(tables.near_limit_count)]
    for index, (limit, term) in enumerate(limits):
        is_under = kind.marks & limit.markings and not has_any(limit.without, kind.terrains, kind.marks)
        kind.under_limits |= bool(is_under) << index
        kind.counted_by_limits |= bool(things_on(kind, term)) << index
    own = [limits[index][1] for index in bits(kind.under_limits | kind.counted_by_limits)]
    called = (tables.rules[n].at_markings | tables.rules[n].not_at for n in range(tables.rule_count))
    kind.is_marked = any(kind.marks & marks for marks in (*called, *(a.markings | b.markings for a, b in limits)))
    is_bound = kind.needs_room or kind.needs_hole or tables.has_foes or tables.banning_markings | tables.banning_pieces
    kind.is_limited = bool(own or is_bound or kind.shapes[0].wild)
    if not (is_bound or any(term.at_least or term.what != EACH_MARKING for term in own)):
        cells = (term.cells[n] for term in own for n in range(term.cell_count))
        kind.limit_reach = max((max(abs(cell.x), abs(cell.y)) for cell in cells), default=0)


def _fill_deck(tables: layout.Rules, rules: RuleSet) -> None:
    taken_out = Counter([rules.start, *rules.set_aside])
    dealt: Counter[str] = Counter()
    tables.start = index_in(rules.tiles, rules.start)
    piles = {rank: pile for pile, rank in enumerate(sorted({tile.rank for tile in rules.tiles}))}
    tables.pile_count, tables.pile_bits = len(piles), ((len(piles) - 1) // PILES_IN_A_KEY).bit_length()
    tables.tiles_in_hand = rules.hand * (rules.hand > 1)
    for index, tile in enumerate(rules.tiles):
        name, kind = tile.dealt_as or tile.id, tables.kinds[index]
        kind.pile, kind.waits_for = piles[tile.rank], markings_mask(rules, tile.after)
        tables.has_waiting_tiles |= bool(tile.after)
        if tile.held:
            tables.held_kinds[tables.held_kind_count], tables.held_copies[tables.held_kind_count] = index, tile.held
            tables.held_kind_count += 1
        tables.deck[index] = max(tile.copies - taken_out[tile.id], 0)
        tables.river_count += tables.deck[index] if tile.pile == "river" else 0
        for _ in range(tables.deck[index]):
            tables.copies[tables.copy_count] = layout.Copy(key_of(f"{name} {dealt[name]}"), index, piles[tile.rank])
            tables.copy_count += 1
            dealt[name] += 1


def _fill_team(tables: layout.Rules, counts: RuleCompiler, team: model.Team) -> None:
    rules = counts.rules
    tables.teams, tables.task_count = True, len(rules.tasks)
    tables.hand_size, tables.points_to_win = len(team.hand), team.points_to_win
    for place, points in enumerate(team.hand):
        tables.hand[place] = points
    for ruling in (*RULINGS, "one_deck"):
        setattr(tables, ruling, getattr(team, ruling))
    for index, task in enumerate(rules.tasks):
        _fill_task(tables.tasks[index], rules, task)
        fill_measure(counts, index, team)


def _fill_actions(tables: layout.Rules, rules: RuleSet) -> None:
    tables.has_actions = bool(rules.actions)
    for index, action in enumerate(rules.actions):
        claims, token = _action_claims(rules, action), index_in(rules.tokens, action.token)
        numbers = action.tiles, action.price, action.limit, claims, action.price_rise, token
        tables.actions[index] = layout.Action(word(action, "effect"), *numbers)
        tables.on_sale |= action.enabled << index
        tables.draw_actions |= (action.enabled and action.effect == "draw") << index


def _action_claims(rules: RuleSet, action: model.Action) -> int:
    recalls = action.effect == "recall"
    terrains = action.terrains or [terrain.id for terrain in rules.terrains if recalls or terrain.form != "field"]
    roles = action.roles or [role.id for role in rules.roles if recalls]
    return mask_of(rules.terrains, terrains) | mask_of(rules.roles, roles) << len(rules.terrains)


def _fill_task(row: layout.Task, rules: RuleSet, task: model.Task) -> None:
    row.key, row.measure, row.scored = key_of(task.id), word(task, "measure"), task.kind == "scored"
    row.points, row.bonus, row.threshold = task.points, task.bonus, 1 if task.shape else task.threshold
    row.size, row.min_tiles, row.own, row.lead = task.size, task.min_tiles, task.own, task.lead
    row.min_size = task.min_size
    row.markings = markings_mask(rules, task.markings)
    row.terrain, row.place = index_in(rules.terrains, task.of), NONE
    if row.terrain == NONE:
        row.roles = mask_of(rules.roles, [task.of])
    if row.terrain == NONE and not row.roles:
        row.place = index_in(rules.markings, task.of)
        row.roles = mask_of(rules.roles, [role.id for role in rules.roles if task.of in role.stands_on])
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
