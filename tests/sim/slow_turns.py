"""Follows a game under any mechanisms, by the order of a turn in docs/reference.md, and checks each choice offered."""

import math
from collections import Counter, deque, namedtuple
from fractions import Fraction

from flood_fill import beside, square, terrain_on
from slow_counts import Place, place_of
from slow_errands import Errands

Decision = namedtuple("Decision", "kind seat offered move scores")


class Follower(Errands):
    def __init__(self, rules, record, decisions):
        super().__init__(rules, record["players"], decisions, [e["roll"] for e in record["turns"] if "roll" in e])
        self.record, self.ended = record, False
        self.entries = deque(entry for entry in record["turns"] if "tile" in entry)
        drawn = (name for entry in self.entries for name in entry.get("drawn", [entry["tile"]]))
        self.deck = deque(self.tiles[name] for name in drawn if not self.tiles[name].held)
        self.hands = [[] for _ in self.seats]
        self.held = [Counter({tile.id: tile.held for tile in rules.tiles if tile.held}) for _ in self.seats]

    def follow(self):
        self.turn()
        while self.deck or any(self.hands):
            self.pass_turn()
            if self.deck or self.hands[self.mover]:
                self.turn()
        for _ in self.seats:
            self.mover, self.in_extra, self.owed = self.after(self.mover), False, set()
            if self.held_on_offer():
                self.turn()
        self.finish()

    def held_on_offer(self):
        is_river = self.deck and self.deck[0].pile == "river"
        return {name for name in +self.held[self.mover] if not is_river and self.places(self.tiles[name])}

    def draw(self):
        hand = self.hands[self.mover]
        while self.deck and len(hand) < (1 if self.deck[0].pile == "river" else self.rules.hand):
            hand.append(self.deck.popleft())
            shown = set().union(*map(self.marks, self.map.laid))
            may_come = [tile for tile in (hand[-1], *self.deck) if not tile.after or shown & {*tile.after}]
            assert may_come[:1] in ([], hand[-1:])
        tile = hand[0]
        if len({tile.id for tile in hand}) > 1 or (hand[1:] and self.decisions[0].kind == "keep"):
            _, _, offered, move, _ = self.decided(["keep"], self.mover)
            assert {each.keep for each in offered} == {tile.id for tile in hand}
            tile = self.tiles[move.keep]
        hand.remove(tile)
        return tile

    def turn(self):
        move, self.has_laid = None, False
        if held := self.held_on_offer():
            _, _, offered, move, _ = self.decided(["draw"], self.mover)
            assert {each.held for each in offered if each.held} == held
            self.held[self.mover][move.held] -= 1
        if not self.in_extra:
            self.fired, self.ended = set(), False
            self.fire(["turn-start"], self.everywhere)
            self.run_errands()
        if move and move.decline:
            return
        while (move and move.held) or self.deck or self.hands[self.mover]:
            tile, entry = self.tiles[move.held] if move and move.held else self.draw(), self.entries.popleft()
            assert (entry["player"], entry["tile"]) == (self.mover, tile.id)
            if "discard" in entry:
                assert not self.places(tile)
                continue
            self.fire(["drawn"], self.everywhere)
            self.run_errands()
            if len(self.entries) % 6 == 0:
                assert len({cell for cell, _ in self.places(tile)}) == entry["cells"]
            self.take_turn(tile)
            return

    def fits(self, tile, cell, rot):
        needs = self.map.frontier.get(cell, {})
        pairs = [(terrain_on(tile, rot, side), terrain) for side, terrain in needs.items()]
        alike = all(
            one == other or "all" in (self.terrains[one].matches, self.terrains[other].matches) for one, other in pairs
        )
        return bool(needs) and alike and (len(needs) == 4 or not tile.in_hole)

    def places(self, tile):
        found = [(cell, rot) for cell in self.map.frontier for rot in range(4) if self.fits(tile, cell, rot)]
        return [(cell, rot) for cell, rot in found if self.keeps_to_limits(tile, cell, rot)]

    def keeps_to_limits(self, tile, cell, rot):
        before, self.map = self.map, self.map.plus(cell, tile, rot)
        kept = (
            (tile.pile != "river" or self.has_room(tile, cell, rot))
            and self.is_spaced(cell)
            and not self.joins_foes(before, cell)
            and not self.finishes_banned(before, cell)
        )
        self.map = before
        return kept

    def finishes_banned(self, before, cell):
        if not any(part.bans_finishing for part in (*self.rules.markings, *self.rules.pieces)):
            return False
        for feature in self.finished_by(before, cell):
            parts = [*(self.markings[m] for m in self.carried(feature)), *(p.kind for p in self.pieces_on(feature))]
            if any(part.bans_finishing for part in parts):
                return True
        return False

    def finished_by(self, before, cell):
        near = [
            node
            for side in range(4)
            if beside(cell, side) in before.laid
            for node in before.nodes_on(beside(cell, side))
        ]
        nodes = [*self.map.nodes_on(cell), *(node for node in near if not before.feature(node).finished)]
        return set(filter(self.is_finished, map(self.map.feature, nodes)))

    def has_room(self, tile, cell, rot):
        ends = [side for side in range(4) if terrain_on(tile, rot, side) == "river"]
        unjoined = [side for side in ends if beside(cell, side) not in self.map.laid]
        ahead = [at for side in unjoined for at in (beside(cell, side), beside(beside(cell, side), side))]
        sides = [side for side in unjoined for _ in range(2)]
        room = {
            *ahead,
            *(beside(at, (side + turn) % 4) for at, side in zip(ahead, sides, strict=True) for turn in (1, 3)),
        }
        return len(unjoined) < len(ends) and not room & self.map.laid.keys()

    def things_near(self, things, cell):
        cells = [
            c
            for c in self.cells_of(things.where, cell) - {cell}
            if c in self.map.laid and self.passes(things, self.shown(c))
        ]
        copies = {c: sum(bool({*self.also([m])} & {*things.markings}) for m, _ in self.items(c)) for c in cells}
        return +Counter(copies) if things.markings else Counter(cells)

    def is_spaced(self, new):
        for marking in self.rules.markings:
            most, least = marking.max_near, marking.min_near
            if (
                least
                and marking.id in self.marks(new)
                and self.things_near(least.things(marking.id), new).total() < least.limit
            ):
                return False
            for cell in self.map.laid if most else ():
                things = most.things(marking.id)
                bound = [things] * (marking.id in self.marks(cell))
                if most.mutual and self.marks(cell) & {*most.markings} and not self.shown(cell) & {*most.without}:
                    bound.append(type(things)(where=most.where, what="markings", markings=(marking.id,)))
                for near in (self.things_near(each, cell) for each in bound):
                    if near.total() > most.limit and (cell == new or new in near):
                        return False
        return True

    def joins_foes(self, before, cell):
        if not any(marking.never_joins for marking in self.rules.markings):
            return False
        for feature in map(self.map.feature, self.map.nodes_on(cell)):
            parts = {frozenset([n]) if n[0] == cell else before.feature(n).nodes for n in feature.nodes}
            marks = [set(self.carried(type(feature)(feature.terrain, part, False))) for part in parts]
            foes = [{foe for name in own for foe in self.markings[name].never_joins} for own in marks]
            if any(
                foes[one] & marks[other] for one in range(len(marks)) for other in range(len(marks)) if one != other
            ):
                return True
        return False

    def take_turn(self, tile):
        _, _, offered, move, _ = self.decided(["place"], self.mover)
        before, cell = self.map, (move.x, move.y)
        assert self.fits(tile, cell, move.rot)
        assert self.keeps_to_limits(tile, cell, move.rot)
        self.map, self.has_laid = self.map.plus(cell, tile, move.rot), True
        self.used_figure = bool(move.spot or move.recall_abbot)
        here = [m for m in offered if (m.x, m.y, m.rot) == (move.x, move.y, move.rot)]
        assert {self.meant(m, cell) for m in here if m.spot} == self.options(cell, self.rules.figures)
        recallable = [
            p for p in self.standing if p.role and p.seat == self.mover and p.kind.recall and not self.is_complete(p)
        ]
        assert sum(m.recall_abbot for m in here) == len(recallable)
        self.fire(["laid", "extended"], lambda rule: [] if rule.late else self.on_laying(rule, cell))
        if move.recall_abbot or move.spot:
            first = (
                self.recall(*recallable) if move.recall_abbot else self.put(self.mover, cell, *self.meant(move, cell))
            )
            self.add_second(first.kind.id, move.recall_abbot)
        self.fire(["laid", "extended"], lambda rule: self.on_laying(rule, cell) if rule.late else [])
        self.run_errands()
        self.score(cell, self.finished_by(before, cell))
        self.fire_late()
        self.run_errands()
        ends = self.mover not in self.owed and not self.ended
        self.ended |= ends
        self.fire(["turn-end"], lambda rule: self.everywhere(rule) if ends or rule.each_part else [])
        self.run_errands()

    def on_recall(self, rule, figure):
        _, markings, roles = self.named(rule)
        subjects = [place_of(figure)] * (figure.role.id in roles)
        subjects += [Place(figure.cell, (), figure.building)] * bool(
            markings & {*self.also(filter(None, [figure.building]))}
        )
        self.recalled = figure
        return [call for subject in subjects for call in self.calls(rule, subject)]

    def recall(self, figure):
        self.fire(["scored"], lambda rule: self.on_recall(rule, figure), defer_late=True)
        self.pay_role(figure, figure.role.end, finished=False)
        self.standing.remove(figure)
        self.fire_late()
        return figure

    def worth(self, feature, seat, added):
        end, markings = "" if self.is_finished(feature) else "end_", self.once_or_each(feature)
        units, usual = len(feature.cells), getattr(self.terrains[feature.terrain], f"{end}points")
        if feature.terrain == "field":
            units = self.cities_fed(feature)
        parts = markings + [p.kind for p in self.on(feature) if p.seat == seat or not p.kind.only_owner]
        rate = max((getattr(m, f"{end}rate") for m in markings if getattr(m, f"{end}rate") is not None), default=usual)
        parts += [piece.kind for piece in self.pieces_on(feature)]
        rate += added + sum(getattr(part, f"{end}add_rate") for part in parts)
        flat, scaled = (sum(getattr(m, f"{end}points") for m in markings if m.follows_rate == f) for f in (False, True))
        return math.ceil(
            (rate * units + flat + scaled * rate // usual) * math.prod(factor(part, end) for part in parts)
        )

    def score_features(self, features):
        """Strengths are all taken before any figure goes home."""
        for feature, holders in [(feature, self.holders(feature)) for feature in features]:
            due = [figure for figure in self.on(feature) if figure.due and not self.is_finished(feature)]
            for seat in holders:
                self.pay(seat, feature.terrain, self.worth(feature, seat, due[0].added if due else 0))
            self.standing = [f for f in self.standing if f.node not in feature.nodes or f.kind.stays]

    def pay_role(self, figure, count, finished):
        if not self.is_paid(figure):
            return
        things, points = self.add_up((count, *count.plus), place_of(figure), figure.seat) if count else (0, 0)
        points += things * (figure.kind.add_rate if finished else figure.kind.end_add_rate)
        self.pay(
            figure.seat, figure.role.source or figure.role.id, math.ceil(points * factor(figure.kind, not finished))
        )

    def score(self, cell, finished):
        full = [other for other in square(cell, 1) if other in self.map.laid and self.is_surrounded(other)]
        posts = [figure for figure in self.standing if figure.role and self.is_complete(figure)]
        due = {self.map.feature(figure.node) for figure in self.standing if figure.due and figure.node} - finished
        due_posts = [figure for figure in self.standing if figure.due and figure.role and figure not in posts]

        def find(rule):
            subjects = [
                *self.subjects(rule, finished, full, posts),
                *self.subjects(rule, due if rule.when == "scored" else (), [], []),
            ]
            calls = [call for subject in subjects for call in self.calls(rule, subject)]
            return calls + [call for post in due_posts if rule.when == "scored" for call in self.on_recall(rule, post)]

        self.fire(["finished", "scored"], find, defer_late=True)
        for figure in posts:
            while self.is_complete(figure):
                self.pay_role(figure, figure.role.stages[figure.stage], finished=True)
                figure.stage += 1
        self.score_features(finished)
        self.pieces = [p for p in self.pieces if not (p.kind.leaves and self.map.feature(p.node) in finished)]
        waiting = [figure for figure in posts if figure.stage < len(figure.role.stages) and self.is_paid(figure)]
        self.standing = [figure for figure in self.standing if figure not in posts or figure in waiting]
        for figure in due_posts:
            self.pay_role(figure, figure.role.end, finished=False)
        self.standing = [figure for figure in self.standing if figure not in due_posts]
        self.score_features(due)
        assert len(waiting) < 2, "the order in which several are asked is the engine's own"
        staying = [figure for figure in waiting if self.decided(["stay"], figure.seat).move.stay]
        self.standing = [figure for figure in self.standing if figure not in posts or figure in staying]

    def finish(self):
        self.at_end, self.fired = True, set()
        self.fire(["scored"], self.everywhere, defer_late=True)
        self.fire(["end"], self.everywhere, defer_late=True)
        for figure in (figure for figure in self.standing if figure.role):
            self.pay_role(figure, figure.role.end, finished=False)
        self.score_features({self.map.feature(figure.node) for figure in self.standing if figure.node})
        self.standing = []
        self.fire_late()
        for token in self.rules.tokens:
            held = [tokens[token.id] for tokens in self.tokens]
            for seat in (seat for seat in self.seats if held[seat]):
                steps = token.scale[: held[seat]] or (0,)
                self.pay(
                    seat,
                    token.id,
                    (token.points or 0) * held[seat]
                    + steps[-1] * (held[seat] if token.each else 1)
                    + (token.most or 0) * (held[seat] == max(held)),
                )
        assert not self.decisions
        assert not self.rolls
        assert [{k: v for k, v in own.items() if v} for own in self.sources] == [
            {k: v for k, v in own.items() if v} for own in self.record["final_by_feature"]
        ]
        assert [+Counter(held) for held in self.tokens] == self.record.get("tokens", [{}] * len(self.seats))
        assert self.record["final"] == self.scores


def factor(part, at_end):
    return Fraction(str(part.end_factor if at_end and part.end_factor is not None else part.factor))
