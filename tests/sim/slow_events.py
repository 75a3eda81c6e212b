"""The rules on events of docs/expansions.md, read from a rule set's data: the slow twin of `events` and `effects`."""

import math
from collections import Counter, namedtuple

from flood_fill import square
from slow_counts import Place, Table, place_of

Call = namedtuple("Call", "rule seats place")
Sending = namedtuple("Sending", "rule seat place things points")


class Events(Table):
    def __init__(self, rules, players):
        super().__init__(rules, players)
        self.scores, self.sources, self.times = [0] * players, [Counter() for _ in self.seats], Counter()
        self.mover, self.step, self.in_extra, self.turning, self.at_end = 0, 1, False, False, False
        self.owed, self.skips, self.records, self.fired = set(), Counter(), {}, set()
        self.late, self.sendings, self.recalled = [], [], None

    def pay(self, seat, source, points):
        self.scores[seat] += points
        self.sources[seat][source] += points

    def holders(self, feature):
        strength = Counter()
        for piece in self.on(feature):
            counted = piece.kind.counted_strength
            strength[piece.seat] += piece.kind.strength + (
                self.things(counted, place_of(piece), piece.seat) if counted else 0
            )
        return {seat for seat in strength if strength[seat] == max(strength.values()) > 0}

    def is_complete(self, piece):
        if piece.stage >= len(piece.role.stages):
            return False
        stage = piece.role.stages[piece.stage]
        if stage.when == "roads-finished":
            return all(self.is_finished(self.map.feature(node)) for node in self.nodes_of(place_of(piece), "road"))
        where = {"full": stage.where, "surrounded": "3x3"}.get(stage.when, "ring" if piece.stage else "5x5")
        return self.cells_of(where, piece.cell) <= self.map.laid.keys()

    def at(self, subject):
        features = {self.map.feature(node) for node in subject.nodes}
        posts = [piece for piece in self.pieces if piece.role and piece.cell == subject.cell]
        posts = [p for p in posts if (p.role == subject.role if subject.role else p.building == subject.building != "")]
        return [piece for feature in features for piece in self.on(feature)] + posts

    def holders_at(self, rule, subject):
        paid = rule.when in ("finished", "scored") and not self.at_end
        posts = [p for p in self.at(subject) if p.role and (not paid or p is self.recalled or self.is_complete(p))]
        return {piece.seat for piece in posts}.union(*(self.holders(self.map.feature(node)) for node in subject.nodes))

    def split_at(self, rule):
        return {name for name in rule.at if name in self.markings}, [n for n in rule.at if n not in self.markings]

    def call(self, rule, place, subject, owner=None):
        movers = {
            "mover": {self.mover},
            "others": {*self.seats} - {self.mover},
            "next": {(self.mover + self.step) % len(self.seats)},
        }
        if rule.who in movers:
            seats = set() if self.at_end else movers[rule.who]
        else:
            seats = (
                {owner}
                if rule.who == "owner"
                else self.holders_at(rule, subject)
                if rule.who == "holders"
                else {*self.seats}
            )
        return [Call(rule, seats, place)] * bool(seats)

    def call_at_piece(self, rule, piece, subject):
        figures = self.split_at(rule)[1]
        _, buildings, roles = self.named(rule)
        roles |= {
            role.id
            for role in self.rules.roles
            for name in self.markings
            if {*self.also([name])} & buildings and {*self.also([name])} & {*role.stands_on}
        }
        if not self.is_named(piece, figures, roles) or (figures and rule.who == "mover" and piece.seat != self.mover):
            return []
        return self.call(rule, place_of(piece), subject, piece.seat)

    def calls(self, rule, subject):
        markings, figures = self.split_at(rule)
        if subject.building or subject.role or rule.when == "laid":
            there = {subject.cell: self.marks(subject.cell)}
            places = [subject] if not markings or markings & there[subject.cell] else []
        else:
            feature = self.map.feature(subject.nodes[0])
            there = {cell: self.marks_there(feature, cell) for cell in self.map.laid if cell in feature.cells}
            marked = [
                Place(cell, tuple(n for n in feature.nodes if n[0] == cell)) for cell in there if markings & there[cell]
            ]
            places = marked if markings else [subject]
        if any(marks & {*rule.not_at} for marks in there.values()):
            return []
        if not figures and rule.who != "owner":
            return [call for place in places for call in self.call(rule, place, subject)]
        pieces = [p for place in places for p in self.at(subject) if p.cell == place.cell or not markings]
        return [call for piece in pieces for call in self.call_at_piece(rule, piece, subject)]

    def named(self, rule):
        """The terrains, markings and roles under `of`."""
        roles = {role.id for role in self.rules.roles} & {*rule.of}
        terrains = {terrain.id for terrain in self.rules.terrains if {terrain.id, terrain.role} & {*rule.of}}
        return terrains, ({*rule.of} - (set() if rule.when == "laid" else roles)) & self.markings.keys(), roles

    def concerns(self, rule, feature):
        if not rule.of:
            return feature.terrain in ("road", "city") or (feature.terrain == "field" and rule.when == "scored")
        terrains, markings, _ = self.named(rule)
        return feature.terrain in terrains or (feature.terrain != "field" and bool(markings & {*self.carried(feature)}))

    def subjects(self, rule, features, cells, posts):
        _, markings, roles = self.named(rule)
        order = {cell: index for index, cell in enumerate(self.map.laid)}
        for feature in features:
            if self.concerns(rule, feature) and (rule.when != "scored" or self.followers(feature)):
                node = max(feature.nodes, key=lambda node: (order[node[0]], node[1]))
                yield Place(node[0], (node,))
        for cell in cells:
            buildings = {m for m, node in self.items(cell) if not node or self.map.segment(node).terrain == "field"}
            for place in (Place(cell, (), name) for name in buildings if markings & {*self.also([name])}):
                if rule.when != "scored" or self.holders_at(rule, place):
                    yield place
        yield from (place_of(piece) for piece in posts if piece.role.id in roles)

    def tile_place(self, rule, cell):
        terrains, markings, _ = self.named(rule)
        nodes, markings = self.map.nodes_on(cell), markings or self.split_at(rule)[0]
        items = [(name, node) for name, node in self.items(cell) if markings & {*self.also([name])}]
        own = [node for node in nodes if self.map.segment(node).terrain in terrains]
        own = own or [node for _, node in items if node and self.map.segment(node).terrain != "field"]
        if items and not own:
            return Place(cell, (), items[-1][0])
        return Place(cell, tuple(own or [n for n in nodes if self.map.segment(n).terrain in ("road", "city")]))

    def everywhere(self, rule):
        markings, figures = self.split_at(rule)
        if rule.of or rule.when == "scored":
            posts = [piece for piece in self.pieces if piece.role]
            subjects = self.subjects(rule, self.map.features(*self.terrains), self.map.laid, posts)
            return [call for subject in subjects for call in self.calls(rule, subject)]
        marks = {cell: self.marks(cell) for cell in self.map.laid}
        cells = [
            cell for cell in marks if (not markings or markings & marks[cell]) and not marks[cell] & {*rule.not_at}
        ]
        if figures or rule.who == "owner":
            return [c for p in self.pieces if p.cell in cells for c in self.call_at_piece(rule, p, place_of(p))]
        places = [self.tile_place(rule, cell) for cell in (cells if markings else list(marks)[-1:])]
        return [call for place in places for call in self.call(rule, place, place)]

    def on_laying(self, rule, cell):
        if rule.when == "laid":
            terrains, markings, _ = self.named(rule)
            return (
                self.calls(rule, self.tile_place(rule, cell))
                if not rule.of or (terrains | markings) & self.shown(cell)
                else []
            )
        features = {feature for feature in map(self.map.feature, self.map.nodes_on(cell)) if len(feature.cells) > 1}
        around = square(cell, 1) - {cell} & self.map.laid.keys()
        subjects = self.subjects(rule, features, around, [p for p in self.pieces if p.role and p.cell in around])
        return [call for subject in subjects for call in self.calls(rule, subject)]

    def on_figure(self, rule, piece):
        feature, markings = piece.node and self.map.feature(piece.node), self.split_at(rule)[0]
        marks = self.marks_there(feature, piece.cell) if feature else self.marks(piece.cell)
        _, buildings, roles = self.named(rule)
        in_role = not feature and (piece.role.id in roles or buildings & {*self.also(filter(None, [piece.building]))})
        concerned = not rule.of or in_role or (feature and self.concerns(rule, feature))
        there = (not markings or markings & marks) and not marks & {*rule.not_at}
        return self.call_at_piece(rule, piece, place_of(piece)) if concerned and there else []

    def fire(self, whens, find, defer_late=False):
        """All the calls are found before any is carried out."""
        calls = [call for rule in self.rules.rules if rule.enabled and rule.when in whens for call in find(rule)]
        self.late += [call for call in calls if defer_late and call.rule.late]
        self.carry_out(call for call in calls if not (defer_late and call.rule.late))

    def fire_late(self):
        calls, self.late = self.late, []
        self.carry_out(sorted(calls, key=lambda call: self.rules.rules.index(call.rule)))

    def is_spent(self, rule, seat):
        return (rule.once_a_turn and (rule.id, seat) in self.fired) or 0 < rule.limit <= self.times[rule.id, seat]

    def carry_out(self, calls):
        for rule, seats, place in calls:
            if rule.who == "most":
                own = [self.things(rule.contest, place, seat) for seat in self.seats]
                seats = {seat for seat in self.seats if own[seat] == max(own) > 0}
            elif rule.who in self.tokens[0]:
                seats = {seat for seat in self.seats if self.tokens[seat][rule.who]}
            for seat in sorted(seats, key=lambda seat: (seat - self.mover) % len(self.seats)):
                found = [(self.things(condition, place, seat), condition) for condition in rule.only_if]
                holds = all(c.least <= n <= (n if c.at_most is None else c.at_most) for n, c in found)
                things, points = self.add_up(rule.terms, place, seat)
                if holds and things and not self.is_spent(rule, seat):
                    self.sendings += [Sending(rule, seat, place, things, points)] * bool(rule.home)
                    if not rule.may:
                        self.take_effect(rule, seat, things, points)

    def take_effect(self, rule, seat, things, points):
        self.pay(seat, rule.source or rule.id, points)
        self.times[rule.id, seat] += 1
        self.fired.add((rule.id, seat))
        tokens = {token.id: token for token in self.rules.tokens if token.enabled}
        if rule.gain in tokens:
            room = (tokens[rule.gain].supply or math.inf) - sum(held[rule.gain] for held in self.tokens)
            self.tokens[seat][rule.gain] = max(
                0, self.tokens[seat][rule.gain] + min(things * rule.amount, max(0, room))
            )
        best, now = self.records.get(rule.record, (0, None)), (len(self.map.laid), self.at_end)
        if rule.record in tokens and (things, now) == best:
            self.tokens[seat][rule.record] = 1
        elif rule.take in tokens or (rule.record in tokens and things > best[0]):
            self.records[rule.record] = things, now
            for other in self.seats:
                self.tokens[other][rule.record or rule.take] = int(other == seat)
        if rule.turn == "extra" and (rule.repeats or seat != self.mover or not self.in_extra):
            self.owed.add(seat)
        self.skips[seat] += rule.turn == "skip"
        self.turning |= rule.turn == "reverse"

    def pass_turn(self):
        self.in_extra = self.mover in self.owed
        if self.in_extra:
            self.owed.remove(self.mover)
            return
        self.step, self.turning = -self.step if self.turning else self.step, False
        self.mover = (self.mover + self.step) % len(self.seats)
        while self.skips[self.mover]:
            self.skips[self.mover] -= 1
            self.mover = (self.mover + self.step) % len(self.seats)
