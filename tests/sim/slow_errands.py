"""Carries out the rules that wait for a choice, a roll or a target: the slow twin of `errands`."""

import math
from collections import deque
from dataclasses import replace

from slow_counts import Piece
from slow_targets import CORNERS, Captive, Targets


class Errands(Targets):
    def __init__(self, rules, players, decisions, rolls):
        super().__init__(rules, players)
        self.decisions, self.rolls = deque(decisions), deque(rolls)
        self.used_figure, self.first_kind = False, None  # of what a rule put in the place of the turn's figure

    def decided(self, kinds, seat):
        decision = self.decisions.popleft()
        assert (decision.kind in kinds, decision.seat, decision.scores) == (True, seat, self.scores), decision
        return decision

    def meant(self, move, cell):
        if ":" in move.spot:
            return self.map.node_named(cell, move.spot), move.figure or "meeple"
        role = {"monastery": "abbot" if move.figure == "abbot" else "monk", "garden": "abbot"}.get(move.spot, move.spot)
        usual = self.roles[role].figure
        return role, move.figure or ("meeple" if self.kinds[usual].meeple else usual)

    def names(self, move, target):
        cell, corner = None if move.x is None else (move.x, move.y), move.spot if move.spot in CORNERS else None
        if (cell, corner, move.held_by) != (target.place and target.place.cell, target.corner, target.held_by):
            return False
        spot, figure = self.meant(move, cell) if move.spot and not corner else (None, move.figure or "meeple")
        owner = getattr(target.thing, "seat", move.owner)
        said = [(move.rule, target.rule.id), (move.piece, target.piece), (move.owner, owner), (target.figure, figure)]
        return (corner or spot == target.spot) and all(one in (None, other) for one, other in said)

    def chosen(self, seat, targets, may):
        _, _, offered, move, _ = self.decided(["take-home", "choice"], seat)
        by_cell = {}
        for target in targets:
            by_cell.setdefault(target.place.cell if target.place else (None, None), []).append(target)
        named = {
            each: [t for t in by_cell.get((each.x, each.y), []) if self.names(each, t)]
            for each in offered
            if not each.decline
        }
        assert [each for each in named if not named[each]] == []
        assert targets == {target for found in named.values() for target in found}
        assert any(each.decline for each in offered) == may
        return None if move.decline else named[move][0]

    def put(self, seat, cell, spot, kind):
        figure = self.new_figure(seat, cell, spot, kind)
        self.standing.append(figure)
        self.fire(["figure-placed"], lambda rule: self.on_figure(rule, figure))
        return figure

    def add_second(self, first, after_recall):
        cell = next(reversed(self.map.laid))
        kinds = [k for k in self.rules.figures if k.second and k.id != first and (k.after_recall or not after_recall)]
        if seconds := self.options(cell, kinds):
            _, _, offered, move, _ = self.decided(["second"], self.mover)
            assert {self.meant(each, cell) for each in offered if not each.decline} == seconds
            if not move.decline:
                self.put(self.mover, cell, *self.meant(move, cell))

    def run_errands(self, deeper_than=-1):
        while True:
            if self.first_kind is not None and not any(errand.depth for errand in self.errands):
                first, self.first_kind = self.first_kind, None
                self.add_second(first, after_recall=False)
            if not (waiting := [errand for errand in self.errands if errand.depth > deeper_than]):
                return
            first = max(waiting, key=lambda errand: errand.depth)
            alike = (
                [first] if first.rule.home else [e for e in waiting if (e.rule, e.depth) == (first.rule, first.depth)]
            )
            self.run(min(alike, key=lambda errand: (errand.seat - self.mover) % len(self.seats)))

    def together(self, errand):
        """A rule sends figures home, and shares pieces out, at all its places at once."""
        rule = errand.rule
        return [
            e
            for e in self.errands
            if e is errand or (e.rule is rule and (rule.collect or (rule.home and e.seat == errand.seat)))
        ]

    def is_open(self, errand):
        rule, seat = errand.rule, errand.seat
        means = self.tokens[seat][rule.price_token] if rule.price_token else self.scores[seat]
        return not (
            self.is_spent(rule, seat) or (rule.instead_of_figure and self.used_figure) or 0 < rule.price > means
        )

    def close(self, errands):
        calls = []
        for errand in (errand for errand in errands if errand in self.errands):
            rule, parts = errand.rule, self.together(errand)
            self.errands = [each for each in self.errands if each not in parts]
            calls += [] if errand.done else self.followers_of("otherwise", errand, errand.seat, errand.place)
            if rule.instead_of_figure and errand.begun and not rule.home:
                self.first_kind = errand.kind
        return calls

    def run(self, errand):
        rule, self.roll, target = errand.rule, errand.roll, None
        if not (rule.home or rule.collect or self.holds(rule.only_if, errand.place, errand.seat)):
            self.errands.remove(errand)
            return
        if rule.may:
            rivals = [e for e in self.errands if e.seat == errand.seat and e.rule.instead_of_figure and not e.begun]
            rivals = dict.fromkeys([errand, *rivals * rule.instead_of_figure]) if self.is_open(errand) else [errand]
            offers = {t for e in rivals if self.is_open(e) for part in self.together(e) for t in self.targets(part)}
            target = self.chosen(errand.seat, offers, may=True) if offers else None
            if not target:
                self.carry_out(self.close(rivals))
                return
            depth, errand = errand.depth, next(each for each in rivals if each.rule is target.rule)
            errand.depth = depth
            self.accept(errand, target)
        self.carry_through(errand, target)

    def accept(self, errand, target):
        rule, seat = errand.rule, errand.seat
        self.used_figure |= rule.instead_of_figure
        for payer, sign in [(seat, -1), *[(target.held_by, 1)] * (target.held_by is not None)]:
            if rule.price_token:
                self.tokens[payer][rule.price_token] += sign * rule.price
            else:
                self.pay(payer, rule.source or rule.id, sign * rule.price)
        if not (rule.roll or rule.draw):
            self.take_effect(rule, seat, errand.place, errand.things, errand.points)

    def rolled(self, errand):
        """Whether the number lets the rule go on."""
        rule, errand.roll = errand.rule, self.rolls.popleft()
        if rule.draw:
            full = next(bag.holds for bag in self.rules.bags if bag.id == rule.draw)
            self.bags[rule.draw] = self.bags.get(rule.draw) or list(full)
            self.bags[rule.draw].remove(errand.roll)
        assert rule.draw or errand.roll in rule.roll
        counts = errand.roll in (rule.if_roll or [errand.roll])
        times = 1 if "roll" in (rule.steps, rule.aim and rule.aim.reach) else errand.roll
        if counts and times:
            self.take_effect(rule, errand.seat, errand.place, errand.things * times, errand.points * times)
        return counts

    def carry_through(self, errand, target):
        rule, parts = errand.rule, self.together(errand)
        left, errand.depth = math.inf if rule.collect else rule.steps, errand.depth + 1
        if rule.home:
            left = math.inf if rule.home.how_many == "all" else rule.home.how_many
        for part in parts:
            part.begun = True
        if rule.roll or rule.draw:
            errand.kind, target = (target and target.figure) or "", None
            left = 0 if not self.rolled(errand) else errand.roll if left == "roll" else left
        calls = []
        while errand.done < left:
            self.carry_out(calls)
            self.run_errands(errand.depth)
            going, calls = [target] if target else self.next_targets(errand, left - errand.done), []
            for each in going:
                calls += self.act(errand, each)
            self.standing = [figure for figure in self.standing if not (rule.home and self.is_deserted(figure))]
            target, left = None, left if going and not errand.is_last else 0
        self.carry_out(calls + self.close([errand]))

    def next_targets(self, errand, left):
        """Those that the rule acts on now, whether somebody chooses or not."""
        rule, parts = errand.rule, self.together(errand)
        if rule.collect:
            return self.next_share(errand, parts)
        targets = {target for part in parts for target in self.targets(part)}
        may = bool(rule.may and rule.home and not (rule.roll or rule.draw))
        is_fixed = not (rule.put or rule.walk) or (rule.to and rule.to.where == "tile")
        if not targets or (not may and is_fixed and len(targets) <= (left if rule.home else 1)):
            errand.is_last = not rule.walk
            return self.in_order_home(targets) if rule.home else list(targets)
        return list(filter(None, [self.chosen(errand.seat, targets, may)]))

    def in_order_home(self, targets):
        """The rules leave it open, but those that follow can feel it. The engine mostly takes the newest first."""
        places = {figure: (bool(figure.role), place) for place, figure in enumerate(self.standing)}
        return sorted(targets, key=lambda target: places[target.thing], reverse=True)

    def next_share(self, errand, parts):
        errand.claims = errand.claims or [replace(part) for part in parts]
        for _ in self.seats:
            if targets := {t for part in errand.claims if part.seat == errand.seat for t in self.targets(part)}:
                is_contested = len({part.seat for part in errand.claims}) > 1
                oldest = min(targets, key=lambda target: self.pieces.index(target.thing))
                return [self.chosen(errand.seat, targets, may=False) if is_contested else oldest]
            errand.seat = self.after(errand.seat)
        return []

    def act(self, errand, target):
        """Returns the calls of the rules that follow."""
        rule, seat = errand.rule, errand.seat
        if rule.home:
            self.standing.remove(figure := target.thing)
            self.captives += [Captive(figure.seat, figure.kind, seat)] * (rule.capture and figure.seat != seat)
        elif rule.free:
            self.captives.reverse()
            self.captives.remove(Captive(seat, self.kinds[target.figure], target.held_by))
            if rule.free == "exchange":
                self.captives.remove(next(c for c in self.captives if (c.seat, c.holder) == (target.held_by, seat)))
            self.captives.reverse()
        elif rule.remove or rule.collect:
            self.lift(target.thing)
        elif target.piece:
            self.move_piece(errand, target)
        elif rule.put:
            self.put(seat, target.place.cell, target.spot, target.figure)
        if rule.collect:
            self.take_effect(rule, seat, target.place, 1, rule.points or 0)
        errand.done, errand.kind = errand.done + 1, target.piece or (target.figure if rule.put else "")
        errand.seat = self.after(seat) if rule.in_turn or rule.collect else seat
        return self.followers_of("after", errand, seat, target.place or errand.place)

    def lift(self, piece):
        self.pieces.remove(piece)
        for figure in self.standing:
            figure.beside -= {piece.kind.id}

    def move_piece(self, errand, target):
        kind = self.kinds_of_piece[target.piece]
        for old in [piece for piece in self.pieces if piece.kind is kind and not kind.many]:
            errand.trail |= {old.cell} if errand.rule.walk else set()
            self.lift(old)
        self.pieces.append(Piece(kind, target.place.cell, None if target.thing else target.spot))
        if target.thing:
            target.thing.beside |= {kind.id}

    def is_deserted(self, figure):
        if not figure.node or not figure.kind.beside_own or figure in self.followers(self.map.feature(figure.node)):
            return False
        return all(other.seat != figure.seat for other in self.followers(self.map.feature(figure.node)))
