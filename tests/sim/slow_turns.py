"""Follows a game under any mechanisms, by the order of a turn in docs/expansions.md, and checks each choice offered."""

import math
from collections import Counter, deque, namedtuple
from fractions import Fraction

from flood_fill import beside, square, terrain_on
from slow_counts import Piece, Place, place_of
from slow_events import Events

Decision = namedtuple("Decision", "kind seat offered move")


class Follower(Events):
    def __init__(self, rules, record, decisions):
        super().__init__(rules, record["players"])
        self.record, self.decisions, self.ended = record, deque(decisions), False
        self.kinds = {kind.id: kind for kind in rules.figures}

    def follow(self):
        starting = True
        for number, entry in enumerate(self.record["turns"], 1):
            assert entry["player"] == self.mover, number
            if starting and not self.in_extra:
                self.fired, self.ended = set(), False
                self.fire(["turn-start"], self.everywhere)
                self.send_home(used_figure=False)
            tile, starting = self.tiles[entry["tile"]], "discard" not in entry
            if number % 6 == 0 or not starting:
                assert len({cell for cell, _ in self.places(tile)}) == entry.get("cells", 0), number
            if starting:
                self.take_turn(tile)
                assert entry["scores"] == self.scores, number
                if number < len(self.record["turns"]):
                    self.pass_turn()
        self.finish()

    def decided(self, kind, seat):
        decision = self.decisions.popleft()
        assert decision[:2] == (kind, seat)
        return decision

    def places(self, tile):
        found = [(cell, rot) for cell in self.map.frontier for rot in range(4) if self.map.fits(tile, cell, rot)]
        return [(cell, rot) for cell, rot in found if self.keeps_to_limits(tile, cell, rot)]

    def keeps_to_limits(self, tile, cell, rot):
        before, self.map = self.map, self.map.plus(cell, tile, rot)
        kept = (
            (tile.pile != "river" or self.has_room(tile, cell, rot))
            and self.is_spaced(cell)
            and not self.joins_foes(before, cell)
        )
        self.map = before
        return kept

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

    def at_home(self, kind):
        return kind.count - sum(piece.seat == self.mover and piece.kind is kind for piece in self.pieces)

    def building_for(self, role, cell):
        printed = [name for name in self.markings if any(name == m for m, _ in self.items(cell))]
        return next((name for place in role.stands_on for name in printed if place in self.also([name])), "")

    def options(self, cell, kinds):
        """Each node or role of the new tile with each kind of figure that may take it."""
        if any(self.markings[name].no_figure for name in self.marks(cell)):
            return set()
        found, kinds = set(), [kind for kind in kinds if self.at_home(kind)]
        for node in self.map.nodes_on(cell):
            feature = self.map.feature(node)
            seats = {piece.seat for piece in self.followers(feature)}
            for kind in kinds:
                suits = (
                    feature.terrain in kind.terrains if kind.terrains else kind.meeple and feature.terrain != "river"
                )
                if kind.strength or kind.counted_strength:
                    welcome = self.mover in seats if kind.beside_own else kind.may_join or not seats
                else:
                    welcome = not self.is_finished(feature) and (self.mover in seats or not kind.beside_own)
                found |= {(node, kind.id)} if suits and welcome else set()
        for role in self.rules.roles:
            building, for_meeples = self.building_for(role, cell), self.kinds[role.figure].meeple
            taken = any(
                p.role and p.cell == cell and (p.role == role or p.building == building != "") for p in self.pieces
            )
            if not taken and (building if role.stands_on else "field" in self.shown(cell)):
                suits = [
                    k
                    for k in kinds
                    if role.id in k.roles
                    or k.id in role.other_figures
                    or (k.meeple and not k.terrains if for_meeples else k.id == role.figure)
                ]
                found |= {(role.id, kind.id) for kind in suits}
        return found

    def meant(self, move, cell):
        if ":" in move.spot:
            return self.map.node_named(cell, move.spot), move.figure or "meeple"
        role = {"monastery": "abbot" if move.figure == "abbot" else "monk", "garden": "abbot"}.get(move.spot, move.spot)
        usual = next(each.figure for each in self.rules.roles if each.id == role)
        return role, move.figure or ("meeple" if self.kinds[usual].meeple else usual)

    def put(self, move, cell):
        spot, kind = self.meant(move, cell)
        role = next((role for role in self.rules.roles if role.id == spot), None)
        piece = Piece(
            self.mover,
            self.kinds[kind],
            cell,
            None if role else spot,
            role,
            self.building_for(role, cell) if role else "",
        )
        self.pieces.append(piece)
        self.fire(["figure-placed"], lambda rule: self.on_figure(rule, piece))
        return piece

    def take_turn(self, tile):
        _, _, offered, move = self.decided("place", self.mover)
        cell = move.x, move.y
        assert self.map.fits(tile, cell, move.rot)
        assert self.keeps_to_limits(tile, cell, move.rot)
        self.map = self.map.plus(cell, tile, move.rot)
        here = [m for m in offered if (m.x, m.y, m.rot) == (move.x, move.y, move.rot)]
        assert {self.meant(m, cell) for m in here if m.spot} == self.options(cell, self.rules.figures)
        recallable = [
            p for p in self.pieces if p.role and p.seat == self.mover and p.kind.recall and not self.is_complete(p)
        ]
        assert sum(m.recall_abbot for m in here) == len(recallable)
        self.fire(["laid", "extended"], lambda rule: [] if rule.late else self.on_laying(rule, cell))
        if move.recall_abbot or move.spot:
            first = self.recall(*recallable) if move.recall_abbot else self.put(move, cell)
            kinds = [k for k in self.rules.figures if k.second and (k.after_recall or not move.recall_abbot)]
            if seconds := self.options(cell, [kind for kind in kinds if kind is not first.kind]):
                _, _, offered, second = self.decided("second", self.mover)
                assert {self.meant(m, cell) for m in offered if not m.decline} == seconds
                if not second.decline:
                    self.put(second, cell)
        self.fire(["laid", "extended"], lambda rule: self.on_laying(rule, cell) if rule.late else [])
        self.send_home(used_figure=bool(move.spot or move.recall_abbot))
        self.score(cell, set(filter(self.is_finished, map(self.map.feature, self.map.nodes_on(cell)))))
        self.fire_late()
        self.send_home(used_figure=True)
        ends = self.mover not in self.owed and not self.ended
        self.ended |= ends
        self.fire(["turn-end"], lambda rule: self.everywhere(rule) if ends or rule.each_part else [])
        self.send_home(used_figure=True)

    def recall(self, piece):
        def find(rule):
            subjects = [place_of(piece)] * (piece.role.id in self.named(rule)[2])
            subjects += [Place(piece.cell, (), piece.building)] * bool(
                self.named(rule)[1] & {*self.also([piece.building])}
            )
            return [call for subject in subjects for call in self.calls(rule, subject)]

        self.recalled = piece
        self.fire(["scored"], find, defer_late=True)
        self.pay_role(piece, piece.role.end, finished=False)
        self.pieces.remove(piece)
        self.fire_late()
        return piece

    def send_home(self, used_figure):
        while self.sendings:
            first = self.sendings[0]
            rule, seat = first.rule, first.seat
            places = [each.place for each in self.sendings if each[:2] == first[:2]]
            self.sendings = [each for each in self.sendings if each[:2] != first[:2]]
            if (rule.instead_of_figure and used_figure) or (rule.may and self.is_spent(rule, seat)):
                continue
            called = {piece for place in places for piece in self.pieces_found(rule.home.things, place, seat)}
            left, sent = len(self.pieces) if rule.home.how_many == "all" else rule.home.how_many, 0
            while left and (called := called & {*self.pieces}):
                going = self.chosen(seat, called, rule.may) if rule.may or len(called) > left else called
                if going and rule.may and not sent:
                    self.take_effect(rule, seat, first.things, first.points)
                    used_figure |= rule.instead_of_figure
                self.pieces = [piece for piece in self.pieces if piece not in going]
                self.pieces = [piece for piece in self.pieces if not self.is_deserted(piece)]
                left, sent = left - len(going) if going else 0, sent + 1

    def is_deserted(self, piece):
        if not piece.node or not piece.kind.beside_own or piece in self.followers(self.map.feature(piece.node)):
            return False
        return all(other.seat != piece.seat for other in self.followers(self.map.feature(piece.node)))

    def chosen(self, seat, called, may):
        _, _, offered, move = self.decided("take-home", seat)
        named = {(piece.node or piece.role.id, piece.kind.id, piece.cell): piece for piece in called}
        assert {(*self.meant(m, (m.x, m.y)), (m.x, m.y)) for m in offered if not m.decline} == named.keys()
        assert any(m.decline for m in offered) == may
        return set() if move.decline else {named[*self.meant(move, (move.x, move.y)), (move.x, move.y)]}

    def once_or_each(self, feature):
        return [
            m
            for name, copies in Counter(self.carried(feature)).items()
            for m in [self.markings[name]] * (copies if self.markings[name].per == "copy" else 1)
        ]

    def worth(self, feature, seat):
        end, markings = "" if self.is_finished(feature) else "end_", self.once_or_each(feature)
        units, usual = len(feature.cells), getattr(self.terrains[feature.terrain], f"{end}points")
        if feature.terrain == "field":
            cities = [city for city in self.map.cities_on(feature) if self.is_finished(city)]
            units = sum(math.prod(m.field_factor for m in self.once_or_each(city)) for city in cities)
        parts = markings + [p.kind for p in self.on(feature) if p.seat == seat or not p.kind.only_owner]
        rate = max((getattr(m, f"{end}rate") for m in markings if getattr(m, f"{end}rate") is not None), default=usual)
        rate += sum(getattr(part, f"{end}add_rate") for part in parts)
        flat, scaled = (sum(getattr(m, f"{end}points") for m in markings if m.follows_rate == f) for f in (False, True))
        return math.ceil(
            (rate * units + flat + scaled * rate // usual) * math.prod(factor(part, end) for part in parts)
        )

    def score_features(self, features):
        """Strengths are all taken before any figure goes home."""
        for feature, holders in [(feature, self.holders(feature)) for feature in features]:
            for seat in holders:
                self.pay(seat, feature.terrain, self.worth(feature, seat))
            self.pieces = [piece for piece in self.pieces if piece.node not in feature.nodes]

    def pay_role(self, piece, count, finished):
        things, points = self.add_up((count, *count.plus), place_of(piece), piece.seat) if count else (0, 0)
        points += things * (piece.kind.add_rate if finished else piece.kind.end_add_rate)
        self.pay(piece.seat, piece.role.source or piece.role.id, math.ceil(points * factor(piece.kind, not finished)))

    def score(self, cell, finished):
        full = [other for other in square(cell, 1) if other in self.map.laid and self.is_surrounded(other)]
        posts = [piece for piece in self.pieces if piece.role and self.is_complete(piece)]
        self.fire(
            ["finished", "scored"],
            lambda rule: [c for s in self.subjects(rule, finished, full, posts) for c in self.calls(rule, s)],
            defer_late=True,
        )
        for piece in posts:
            while self.is_complete(piece):
                self.pay_role(piece, piece.role.stages[piece.stage], finished=True)
                piece.stage += 1
        self.score_features(finished)
        waiting = [piece for piece in posts if piece.stage < len(piece.role.stages)]
        assert len(waiting) < 2, "the order in which several are asked is the engine's own"
        staying = [piece for piece in waiting if self.decided("stay", piece.seat).move.stay]
        self.pieces = [piece for piece in self.pieces if piece not in posts or piece in staying]

    def finish(self):
        self.at_end, self.fired = True, set()
        self.fire(["scored"], self.everywhere, defer_late=True)
        self.fire(["end"], self.everywhere, defer_late=True)
        for piece in (piece for piece in self.pieces if piece.role):
            self.pay_role(piece, piece.role.end, finished=False)
        self.score_features({self.map.feature(piece.node) for piece in self.pieces if piece.node})
        self.pieces = []
        self.fire_late()
        for token in self.rules.tokens:
            held = [tokens[token.id] for tokens in self.tokens]
            for seat in (seat for seat in self.seats if held[seat]):
                steps = token.scale[: held[seat]] or (0,)
                self.pay(
                    seat,
                    token.id,
                    (token.points or 0) * held[seat] + steps[-1] + (token.most or 0) * (held[seat] == max(held)),
                )
        assert not self.decisions
        assert [{k: v for k, v in own.items() if v} for own in self.sources] == [
            {k: v for k, v in own.items() if v} for own in self.record["final_by_feature"]
        ]
        assert [+Counter(held) for held in self.tokens] == self.record.get("tokens", [{}] * len(self.seats))
        assert self.record["final"] == self.scores


def factor(part, at_end):
    return Fraction(str(part.end_factor if at_end and part.end_factor is not None else part.factor))
