"""The rules on events of docs/reference.md, read from a rule set's data: the slow twin of `events` and `effects`."""

import math
from collections import Counter, namedtuple
from dataclasses import dataclass

from flood_fill import square
from slow_counts import Place, Table, place_of

from sim.model_parts import Things

Call = namedtuple("Call", "rule seats place depth roll", defaults=(0, 0))


@dataclass(eq=False)
class Errand:
    """A rule that has fired for a seat, and waits for a choice, a roll or a target."""

    rule: object
    seat: int
    place: Place
    things: int
    points: int
    depth: int  # the deepest comes first
    roll: int
    begun: bool = False
    kind: str = ""  # of figure or piece, once chosen
    done: int = 0
    trail: frozenset = frozenset()  # the cells that a walk has left
    is_last: bool = False  # nothing is looked for after this step
    claims: tuple = ()  # to share pieces out: its parts as they were at first


class Events(Table):
    def __init__(self, rules, players):
        super().__init__(rules, players)
        self.scores, self.sources, self.times = [0] * players, [Counter() for _ in self.seats], Counter()
        self.mover, self.step, self.in_extra, self.turning, self.at_end = 0, 1, False, False, False
        self.owed, self.skips, self.records, self.fired = set(), Counter(), {}, set()
        self.late, self.errands, self.recalled, self.bags = [], [], None, {}

    def pay(self, seat, source, points):
        self.scores[seat] += points
        self.sources[seat][source] += points

    def holders(self, feature):
        strength = Counter()
        for figure in self.on(feature):
            counted = figure.kind.counted_strength
            strength[figure.seat] += figure.kind.strength + (
                self.things(counted, place_of(figure), figure.seat) if counted else 0
            )
        terrain, strong = self.terrains[feature.terrain], {seat for seat in strength if strength[seat]}
        tied = [f for f in self.followers(feature) if strength[f.seat] == max(strength.values()) > 0]
        ranks = {f: self.things(terrain.tie_break, place_of(f), f.seat) if terrain.tie_break else 0 for f in tied}
        best = {figure.seat for figure in tied if ranks[figure] == max(ranks.values())}
        return {"all": strong, "most": best, "sole": best if len(best) == 1 else set()}[terrain.holders]

    def is_paid(self, figure):
        """Of the figures that share a building, one of each player with the majority is."""
        posts = [f for f in self.standing if f.role and f.cell == figure.cell]
        posts = [f for f in posts if f.role == figure.role or f.building == figure.building != ""]
        strength = Counter(f.seat for f in posts for _ in range(f.kind.strength or 1))
        return strength[figure.seat] == max(strength.values()) and figure is next(
            f for f in posts if f.seat == figure.seat
        )

    def is_occupied(self, feature):
        return bool(self.followers(feature)) or any(figure.kind.occupies for figure in self.on(feature))

    def is_complete(self, figure):
        if figure.stage >= len(figure.role.stages):
            return False
        stage = figure.role.stages[figure.stage]
        if stage.when == "roads-finished":
            return all(self.is_finished(self.map.feature(node)) for node in self.nodes_of(place_of(figure), "road"))
        where = {"full": stage.where, "surrounded": "3x3"}.get(stage.when, "ring" if figure.stage else "5x5")
        return self.cells_of(where, figure.cell) <= self.map.laid.keys()

    def at(self, subject):
        features = {self.map.feature(node) for node in subject.nodes}
        posts = [figure for figure in self.standing if figure.role and figure.cell == subject.cell]
        posts = [p for p in posts if (p.role == subject.role if subject.role else p.building == subject.building != "")]
        return [figure for feature in features for figure in self.on(feature)] + posts

    def holders_at(self, rule, subject):
        paid = rule.when in ("finished", "scored") and not self.at_end
        posts = [p for p in self.at(subject) if p.role and (not paid or p is self.recalled or self.is_complete(p))]
        return {f.seat for f in posts if self.is_paid(f)}.union(
            *(self.holders(self.map.feature(node)) for node in subject.nodes)
        )

    def split_at(self, rule):
        """The markings, and the figures and roles."""
        markings = {*rule.at} & self.markings.keys()
        return markings, {*rule.at} - markings - self.pieces_at(rule)

    def pieces_at(self, rule):
        pieces = {piece.id for piece in self.rules.pieces if piece.on != ("follower",)}
        return pieces & {*rule.at} - self.markings.keys()

    def calls_at_pieces(self, rule, subject):
        things = Things(where="feature", what="pieces", pieces=tuple(self.pieces_at(rule)))
        own, calls = self.region(things, subject)[2], []
        for pile in dict.fromkeys(self.pieces_found(things, subject)):
            nodes = [pile.node] if pile.node else [node for node in self.map.nodes_on(pile.cell) if node in own]
            calls += self.call(rule, Place(pile.cell, tuple(nodes)), subject)
        return calls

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

    def call_at_figure(self, rule, figure, subject):
        figures = self.split_at(rule)[1]
        _, buildings, roles = self.named(rule)
        roles |= {
            role.id
            for role in self.rules.roles
            for name in self.markings
            if {*self.also([name])} & buildings and {*self.also([name])} & {*role.stands_on}
        }
        if not self.is_named(figure, figures, roles) or (figures and rule.who == "mover" and figure.seat != self.mover):
            return []
        return self.call(rule, place_of(figure), subject, figure.seat)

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
        if self.pieces_at(rule):
            return self.calls_at_pieces(rule, subject)
        if not figures and rule.who != "owner":
            return [call for place in places for call in self.call(rule, place, subject)]
        standing = [p for place in places for p in self.at(subject) if p.cell == place.cell or not markings]
        return [call for figure in standing for call in self.call_at_figure(rule, figure, subject)]

    def named(self, rule):
        """The terrains, markings and roles under `of`."""
        if "all" in rule.of:
            return {t.id for t in self.rules.terrains if t.role}, set(), {r.id for r in self.rules.roles if r.counts}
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
            if self.concerns(rule, feature) and (rule.when != "scored" or self.is_occupied(feature)):
                node = max(feature.nodes, key=lambda node: (order[node[0]], node[1]))
                yield Place(node[0], (node,))
        for cell in cells:
            buildings = {m for m, node in self.items(cell) if not node or self.map.segment(node).terrain == "field"}
            for place in (Place(cell, (), name) for name in buildings if markings & {*self.also([name])}):
                if rule.when != "scored" or self.holders_at(rule, place):
                    yield place
        yield from (place_of(figure) for figure in posts if figure.role.id in roles)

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
            posts = [figure for figure in self.standing if figure.role]
            subjects = self.subjects(rule, self.map.features(*self.terrains), self.map.laid, posts)
            return [call for subject in subjects for call in self.calls(rule, subject)]
        marks = {cell: self.marks(cell) for cell in self.map.laid}
        cells = [
            cell for cell in marks if (not markings or markings & marks[cell]) and not marks[cell] & {*rule.not_at}
        ]
        if figures or rule.who == "owner":
            return [c for p in self.standing if p.cell in cells for c in self.call_at_figure(rule, p, place_of(p))]
        places = [self.tile_place(rule, cell) for cell in (cells if markings else list(marks)[-1:])]
        if self.pieces_at(rule):
            piles = [p for p in dict.fromkeys(self.pieces) if p.kind.id in self.pieces_at(rule) and p.cell in cells]
            places = [Place(pile.cell, (pile.node,) * bool(pile.node)) for pile in piles]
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
        subjects = self.subjects(rule, features, around, [p for p in self.standing if p.role and p.cell in around])
        return [call for subject in subjects for call in self.calls(rule, subject)]

    def on_figure(self, rule, figure):
        feature, markings = figure.node and self.map.feature(figure.node), self.split_at(rule)[0]
        marks = self.marks_there(feature, figure.cell) if feature else self.marks(figure.cell)
        _, buildings, roles = self.named(rule)
        in_role = not feature and (figure.role.id in roles or buildings & {*self.also(filter(None, [figure.building]))})
        concerned = not rule.of or in_role or (feature and self.concerns(rule, feature))
        there = (not markings or markings & marks) and not marks & {*rule.not_at}
        if not (concerned and there):
            return []
        place = place_of(figure)
        return self.calls_at_pieces(rule, place) if self.pieces_at(rule) else self.call_at_figure(rule, figure, place)

    def fire(self, whens, find, defer_late=False):
        """All the calls are found before any is carried out."""
        calls = [call for rule in self.rules.rules if rule.enabled and rule.when in whens for call in find(rule)]
        self.late += [call for call in calls if defer_late and call.rule.late]
        self.carry_out(call for call in calls if not (defer_late and call.rule.late))

    def fire_late(self):
        calls, self.late = self.late, []
        self.carry_out(calls)

    def is_spent(self, rule, seat):
        return (rule.once_a_turn and (rule.id, seat) in self.fired) or 0 < rule.limit <= self.times[rule.id, seat]

    def holds(self, conditions, place, seat):
        found = [(self.things(condition, place, seat), condition) for condition in conditions]
        return all(c.least <= n <= (n if c.at_most is None else c.at_most) for n, c in found)

    def followers_of(self, when, earlier, seat, place):
        """The calls of the rules that follow a call or an errand."""
        everyone, calls = {*self.seats}, []
        near = {"same": {seat}, "mover": {self.mover}, "next": {self.after(seat)}, "others": everyone - {seat}}
        for rule in self.rules.rules:
            is_rolled = rule.roll or rule.draw or earlier.roll in (rule.if_roll or [earlier.roll])
            if rule.enabled and rule.when == when and earlier.rule.id in rule.rule and is_rolled:
                seats = self.holders_at(rule, place) if rule.who == "holders" else near.get(rule.who, everyone)
                calls += [Call(rule, seats, place, earlier.depth + 1, earlier.roll)] * bool(seats)
        return calls

    def after(self, seat):
        return (seat + self.step) % len(self.seats)

    def carry_out(self, calls):
        """In the order of the rules, and then those that follow them."""
        following = []
        for call in sorted(calls, key=lambda call: self.rules.rules.index(call.rule)):
            rule, seats, place, depth, self.roll = call
            if rule.who == "most":
                own = [self.things(rule.contest, place, seat) for seat in self.seats]
                seats = {seat for seat in self.seats if own[seat] == max(own) > 0}
            elif rule.who in self.tokens[0]:
                seats = {seat for seat in self.seats if self.tokens[seat][rule.who]}
            for seat in sorted(seats, key=lambda seat: (seat - self.mover) % len(self.seats)):
                things, points = self.add_up(rule.terms, place, seat)
                if not things or self.is_spent(rule, seat) or not self.holds(rule.only_if, place, seat):
                    continue
                waits = rule.may or rule.roll or rule.draw or rule.collect
                if not waits:
                    self.take_effect(rule, seat, place, things, points)
                if waits or rule.act:
                    self.errands.append(Errand(rule, seat, place, things, points, depth, self.roll))
                else:
                    following += self.followers_of("after", call, seat, place)
        if following:
            self.carry_out(following)

    def take_effect(self, rule, seat, place, things, points):
        self.pay(seat, rule.source or rule.id, points)
        self.bags.pop(rule.refill, None)
        for figure in self.at(place) if rule.score else ():
            if not (figure.due or figure.kind.stays):
                figure.due = True
                if figure.node and rule.score_rate is not None:
                    figure.added = rule.score_rate - self.terrains[self.map.segment(figure.node).terrain].end_points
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
