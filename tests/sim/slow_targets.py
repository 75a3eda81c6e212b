"""Where figures and pieces may go, from a rule set's data: the slow twin of `figures` and `targets`."""

from collections import namedtuple

from flood_fill import beside
from slow_counts import Place, Standing, place_of
from slow_events import Events

from sim.model_rules import Target as To

CORNERS = ["corner:NE", "corner:SE", "corner:SW", "corner:NW"]
# `spot` is a node or a role's id. `figure` and `piece` are ids of kinds, and `thing` is one that is on the map.
Target = namedtuple("Target", "rule place spot corner figure piece thing held_by", defaults=(None,) * 7)
Captive = namedtuple("Captive", "seat kind holder")


class Targets(Events):
    def __init__(self, rules, players):
        super().__init__(rules, players)
        self.kinds, self.roles = ({part.id: part for part in parts} for parts in (rules.figures, rules.roles))
        self.captives, self.has_laid = [], False

    def at_home(self, seat, kind):
        return kind.count - sum(each.seat == seat and each.kind is kind for each in (*self.standing, *self.captives))

    def building_for(self, role, cell):
        printed = [name for name in self.markings if any(name == m for m, _ in self.items(cell))]
        return next((name for place in role.stands_on for name in printed if place in self.also([name])), "")

    def new_figure(self, seat, cell, spot, kind):
        role = self.roles.get(spot)
        return Standing(
            seat, self.kinds[kind], cell, None if role else spot, role, self.building_for(role, cell) if role else ""
        )

    def welcomes(self, feature, seat, kind, occupied_too):
        own = seat in {figure.seat for figure in self.followers(feature)}
        if kind.strength or kind.counted_strength:
            return own if kind.beside_own else kind.may_join or occupied_too or not self.is_occupied(feature)
        return not self.is_finished(feature) and (own or not kind.beside_own)

    def takes(self, role, kind):
        usual = kind.meeple and not kind.terrains if self.kinds[role.figure].meeple else kind.id == role.figure
        return usual or role.id in kind.roles or kind.id in role.other_figures

    def spots(self, seat, cell, kinds, occupied_too=False):
        """Each node or role of a tile with each kind of figure that may take it, if a rule put it there."""
        is_new = self.has_laid and cell == next(reversed(self.map.laid))
        bars = [
            *(self.markings[m] for m in self.marks(cell) if is_new),
            *(p.kind for p in self.pieces if p.cell == cell),
        ]
        found, kinds = set(), [k for k in kinds if self.at_home(seat, k) and not any(bar.no_figure for bar in bars)]
        for node in self.map.nodes_on(cell):
            feature = self.map.feature(node)
            for kind in kinds if self.terrains[feature.terrain].role else ():
                anywhere = kind.meeple or not any(self.takes(role, kind) for role in self.rules.roles)
                suits = feature.terrain in kind.terrains if kind.terrains else anywhere
                found |= {(node, kind.id)} if suits and self.welcomes(feature, seat, kind, occupied_too) else set()
        for role in self.rules.roles:
            building, posts = self.building_for(role, cell), [f for f in self.standing if f.role and f.cell == cell]
            taken = not occupied_too and any(f.role == role or f.building == building != "" for f in posts)
            if not taken and (building if role.stands_on else "field" in self.shown(cell)):
                found |= {(role.id, kind.id) for kind in kinds if self.takes(role, kind)}
        return found

    def options(self, cell, kinds):
        """The same for the mover and the new tile, with no rule."""
        return {
            (spot, kind)
            for spot, kind in self.spots(self.mover, cell, kinds)
            if (
                not self.roles[spot].by_rule
                if spot in self.roles
                else self.kinds[kind].terrains or self.kinds[kind].meeple
            )
        }

    def node_at(self, cell, half):
        for node in self.map.nodes_on(cell):
            is_area = self.terrains[self.map.segment(node).terrain].form == "area"
            if half in self.map.halves(node) or (is_area and half // 2 in self.map.sides(node)):
                return node
        raise AssertionError

    def corners(self, node):
        for corner in range(4):
            cell, is_whole = node[0], self.node_at(node[0], 2 * corner + 1) == node
            for turn in ((corner + step) % 4 for step in range(4)):
                pair = {self.node_at(cell, (2 * turn + h) % 8) for h in (1, 2)} if cell in self.map.laid else ()
                is_whole &= len(pair) == 1 and self.map.segment(*pair).terrain == self.map.segment(node).terrain
                cell = beside(cell, turn)
            yield from [CORNERS[corner]] * is_whole

    def on_node(self, rule, node, **thing):
        to, feature = rule.to or To(), self.map.feature(node)
        named = not to.on or {feature.terrain, self.terrains[feature.terrain].role} & {*to.on}
        if named and (to.finished or not self.is_finished(feature)):
            for corner in self.corners(node) if to.corner else [None]:
                yield Target(rule, Place(node[0], (node,)), node, corner, **thing)

    def unspared(self, errand):
        rule = errand.rule
        for figure in self.figures_found(rule.aim, errand.place, errand.seat):
            if rule.id not in figure.kind.spared_by and not (rule.home and figure.kind.stays):
                yield Target(rule, place_of(figure), figure.node or figure.role.id, None, figure.kind.id, None, figure)

    def for_piece(self, errand, kind):
        rule, old = errand.rule, next((p for p in self.pieces if p.kind is kind and not kind.many), None)
        if kind.on == ("follower",):
            yield from (t._replace(piece=kind.id) for t in self.unspared(errand) if kind.id not in t.thing.beside)
        elif old or not rule.walk:
            centre = Place(old.cell, (old.node,) * bool(old.node)) if rule.walk else errand.place
            cells, _, own = self.region(rule.aim, centre)
            cells -= {old.cell} if old and (rule.walk or not kind.on) else set()
            for cell in cells - (set() if rule.revisit else errand.trail):
                if self.has_tile(rule.aim, cell):
                    yield from [Target(rule, Place(cell), piece=kind.id)] * (not kind.on)
                    for node in own & {*self.map.nodes_on(cell)} - {old and old.node}:
                        if self.map.segment(node).terrain in kind.on:
                            yield from self.on_node(rule, node, piece=kind.id)

    def kinds_put(self, errand):
        rule, kinds = errand.rule, [kind for kind in self.rules.figures if errand.kind in ("", kind.id)]
        kinds = [
            k for k in kinds if k.id in rule.put or ("follower" in rule.put and (k.strength or k.counted_strength))
        ]
        return [kind for kind in kinds if rule.id not in kind.spared_by and self.at_home(errand.seat, kind)]

    def for_figures(self, errand):
        rule, to = errand.rule, errand.rule.to or To()
        cells, _, own = self.region(rule.aim, errand.place)
        for cell in (cell for cell in cells if self.has_tile(rule.aim, cell)):
            for spot, kind in self.spots(errand.seat, cell, self.kinds_put(errand), to.occupied):
                figure = self.new_figure(errand.seat, cell, spot, kind)
                if figure.node in own:
                    yield from self.on_node(rule, spot, figure=kind)
                elif figure.role and (cell, None) in own and (to.finished or not self.is_complete(figure)):
                    named = {spot, *figure.role.stands_on} & {*to.on} if to.on else not figure.role.by_rule
                    yield from [Target(rule, place_of(figure), spot, figure=kind)] * bool(named)

    def unconditional(self, errand):
        rule = errand.rule
        if rule.home:
            yield from self.unspared(errand)
        elif rule.remove or rule.collect:
            for pile in self.pieces_found(rule.aim, errand.place):
                node = pile.node if pile.kind.many else None
                yield Target(rule, Place(pile.cell, (node,) * bool(node)), node, piece=pile.kind.id, thing=pile)
        elif rule.free:
            mine = {captive.seat for captive in self.captives if captive.holder == errand.seat}
            for seat, kind, holder in self.captives:
                if seat == errand.seat and (holder in mine or rule.free == "ransom"):
                    yield Target(rule, figure=kind.id, held_by=holder)
        elif pieces := [kind for kind in self.rules.pieces if kind.id in rule.moved]:
            yield from (t for kind in pieces if errand.kind in ("", kind.id) for t in self.for_piece(errand, kind))
        else:
            yield from self.for_figures(errand)

    def targets(self, errand):
        """Before a roll, only a kind of figure is named."""
        rule, self.roll = errand.rule, errand.roll
        if not rule.act or ((rule.roll or rule.draw) and not errand.begun):
            puts_figure = rule.put and not self.kinds_of_piece.keys() & {*rule.put}
            return {Target(rule, figure=kind.id) for kind in self.kinds_put(errand)} if puts_figure else {Target(rule)}
        return {t for t in self.unconditional(errand) if self.holds(rule.aim_conditions, t.place, errand.seat)}
