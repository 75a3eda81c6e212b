"""Follows a record by the written rules, with their printed numbers, and asserts that it agrees with every check."""

from collections import Counter, namedtuple
from dataclasses import dataclass

from flood_fill import Map, beside, square, terrain_on
from slow_tasks import Team

ITEMS = {"dairyman": ("farmhouse", "cowshed", "donkey-stable"), "butcher": ("farmhouse", "cowshed", "pigsty")}
BUILDINGS = {"miller": "mill", "dairyman": "dairy", "butcher": "slaughterhouse"}
Scored = namedtuple("Scored", "seats feature points")  # a monastery has no feature


@dataclass
class Piece:
    seat: int
    kind: str
    cell: tuple
    spot: str  # a terrain, "monastery", "garden" or a role
    node: tuple | None
    lying: bool = False


class Referee:
    def __init__(self, rules, record):
        self.rules, self.record, self.seats = rules, record, range(record["players"])
        self.tiles = {tile.id: tile for tile in rules.tiles}
        self.map = Map({(0, 0): (self.tiles[rules.start], 0)})
        self.pieces, self.scored, self.last_bend, self.river_end = [], [], 0, ((1, 0), 3)
        self.scores = list(record.get("start_points", [0] * record["players"]))
        self.sources = [Counter() for _ in self.seats]
        self.teams = [Team(self, team, hand) for team, hand in enumerate(record.get("team", {}).get("hands", ()))]
        self.won, self.bought, self.seat = None, None, 0

    def follow(self):
        for number, entry in enumerate(self.record["turns"]):
            assert (entry["player"], self.won) == (self.seat, None)
            if entry.get("discard"):
                assert not self.places(self.tiles[entry["tile"]])
                continue
            if "action" in entry:
                self.buy(entry)
            else:
                self.place(entry, count_shifts=number % 12 == 5)
            assert entry["scores"] == self.scores
        self.finish()

    def at_home(self, kind):
        owned = sum(figure.count for figure in self.rules.figures if figure.id == kind)
        return owned - sum(piece.seat == self.seat and piece.kind == kind for piece in self.pieces)

    def on(self, feature):
        return [piece for piece in self.pieces if piece.node in feature.nodes]

    def theirs(self):
        return [piece for piece in self.pieces if (piece.seat - self.seat) % 2]

    def bend(self, tile, rot):
        """The side that the river leaves a tile by, and which way it turns there."""
        entry = self.river_end[1]
        out = [side for side in range(4) if terrain_on(tile, rot, side) == "river" and side != entry]
        return (out[0], (out[0] - entry + 2) % 4) if out else (None, 0)

    def places(self, tile):
        found = [(cell, rot) for cell in self.map.frontier for rot in range(4) if self.map.fits(tile, cell, rot)]
        if tile.pile != "river":
            return found
        onwards = [(cell, rot) for cell, rot in found if cell == self.river_end[0]]
        return [(cell, rot) for cell, rot in onwards if not 0 != self.bend(tile, rot)[1] == self.last_bend]

    def spots(self, cell):
        tile, meeple = self.map.laid[cell][0], self.at_home("meeple") + self.at_home("big") > 0
        claimable = [node for node in self.map.nodes_on(cell) if self.map.segment(node).terrain != "river"]
        marks = {*tile.markings, *(marking for segment in tile.segments for marking in segment.markings)}
        count = meeple * sum(not self.on(self.map.feature(node)) for node in claimable)
        count += meeple * (("mill" in marks) + 2 * len(marks & {"dairy", "slaughterhouse"}))
        count += "monastery" in marks and (meeple or self.at_home("abbot") > 0)
        count += "garden" in marks and self.at_home("abbot") > 0
        return count + (self.at_home("beekeeper") > 0 and any(s.terrain == "field" for s in tile.segments))

    def place(self, entry, count_shifts):
        tile, cell, rot = self.tiles[entry["tile"]], (entry["x"], entry["y"]), entry["rot"]
        places = self.places(tile)
        assert (cell, rot) in places
        assert entry["cells"] == len({cell for cell, _ in places})
        if self.teams and count_shifts:
            assert (entry["rotatable"], entry["movable"]) == self.count_shiftable()
        if tile.pile == "river":
            out, self.last_bend = self.bend(tile, rot)
            self.river_end = (None, None) if out is None else (beside(cell, out), (out + 2) % 4)
        self.map = self.map.plus(cell, tile, rot)
        if self.bought == "claim-free" and self.rules.team.claim_replaces_meeple:
            assert (entry["spots"], entry["spot"], entry.get("recall_abbot")) == (0, None, None)
        else:
            assert entry["spots"] == self.spots(cell)
        if entry.get("recall_abbot"):
            (abbot,) = (piece for piece in self.pieces if piece.seat == self.seat and piece.kind == "abbot")
            assert not self.is_complete(abbot)
            self.score_role(abbot, in_play=False)
        if entry["spot"] or self.bought == "join-occupied":
            self.put(entry, cell, joins=self.bought == "join-occupied")
        self.score_finished(entry.get("stay", ()))
        self.end_turn(entry)

    def put(self, entry, cell, joins=False):
        spot = entry["spot"]
        kind = entry.get("figure", "beekeeper" if spot == "beekeeper" else "meeple")
        node = self.map.node_named(cell, spot) if ":" in spot else None
        assert self.at_home(kind) > 0
        assert joins == bool(node and self.on(self.map.feature(node)))
        assert not (joins and spot.startswith("field"))
        self.pieces.append(Piece(self.seat, kind, cell, spot.partition(":")[0], node))

    def pay(self, seats, source, points):
        for seat in seats:
            self.scores[seat] += points
            self.sources[seat][source] += points

    def majority(self, pieces):
        strength = Counter(piece.seat for piece in pieces for _ in range(2 if piece.kind == "big" else 1))
        if not (self.teams and self.rules.team.pooled_majority):
            return [seat for seat in strength if strength[seat] == max(strength.values())]
        pooled = [sum(strength[seat] for seat in self.seats[team::2]) for team in (0, 1)]
        return [max(self.seats[team::2], key=strength.__getitem__) for team in (0, 1) if pooled[team] == max(pooled)]

    def score_feature(self, feature):
        seats, points = self.majority(self.on(feature)), self.map.worth(feature)
        self.pay(seats, feature.terrain, points)
        self.scored.append(Scored(seats, feature, points))
        self.pieces = [piece for piece in self.pieces if piece.node not in feature.nodes]

    def building(self, piece, terrain):
        name = BUILDINGS[piece.spot.rpartition("-")[2]]
        nodes = [node for node in self.map.nodes_on(piece.cell) if self.map.segment(node).terrain == terrain]
        return {self.map.feature(node) for node in nodes if self.map.count([node], name)}

    def ring(self, piece):
        return square(piece.cell, 2) - square(piece.cell, 1)

    def is_complete(self, piece):
        if piece.spot.startswith("local"):
            return all(road.finished for road in self.building(piece, "road"))
        return (self.ring(piece) if piece.lying else square(piece.cell, 1)) <= self.map.laid.keys()

    def flowers(self, cells):
        nodes = [node for cell in cells & self.map.laid.keys() for node in self.map.nodes_on(cell)]
        return self.map.count(nodes, "meadow", "garden")

    def along(self, roads):
        nodes = ((node, field) for road in roads for node in road.nodes for field in self.map.nodes_on(node[0]))
        return {field for node, field in nodes if {h // 2 for h in self.map.halves(field)} & {*self.map.sides(node)}}

    def role_points(self, piece, in_play):
        if piece.spot in ("monastery", "garden"):
            return len(square(piece.cell, 1) & self.map.laid.keys())
        if piece.spot == "beekeeper":
            once = next(role.inner_pays_once for role in self.rules.roles if role.id == "beekeeper")
            ring_only = piece.lying and (in_play or once)
            return 2 * self.flowers(self.ring(piece) if ring_only else square(piece.cell, 2))
        (field,) = self.building(piece, "field")
        if piece.spot == "miller":
            return (3 if in_play else 1) * sum(not city.finished for city in self.map.cities_on(field))
        reach, trade = piece.spot.split("-")
        if reach == "regional":
            return self.map.count(field.nodes, *ITEMS[trade])
        roads = self.building(piece, "road")
        twice = self.along(road for road in roads if road.finished)
        return self.map.count([*self.along(roads), *twice], *ITEMS[trade])

    def score_role(self, piece, in_play):
        source = "abbot" if piece.kind == "abbot" else piece.spot
        self.pay([piece.seat], source, self.role_points(piece, in_play))
        self.pieces.remove(piece)
        if in_play and piece.spot == "monastery":
            self.scored.append(Scored([piece.seat], None, 9))

    def score_finished(self, stayers):
        for feature in {self.map.feature(piece.node) for piece in self.pieces if piece.node}:
            if feature.finished:
                self.score_feature(feature)
        for piece in [piece for piece in self.pieces if not piece.node and self.is_complete(piece)]:
            if piece.spot != "beekeeper" or self.ring(piece) <= self.map.laid.keys():
                self.score_role(piece, in_play=True)
                continue
            self.pay([piece.seat], "beekeeper", 2 * self.flowers(square(piece.cell, 1)))
            piece.lying = True
            if piece.seat not in stayers:
                self.pieces.remove(piece)

    def end_turn(self, entry):
        if self.teams:
            own, other = self.teams[self.seat % 2], self.teams[1 - self.seat % 2]
            for team, step in ((own, own.check_scored), (other, other.check_scored), (own, own.check_standing)):
                if self.won is None:
                    step()
                    self.won = team.number if team.points >= 4 else None
            assert entry["done"] == [sorted(team.done) for team in self.teams]
        self.scored, self.bought, self.seat = [], None, (self.seat + 1) % len(self.seats)

    def buy(self, entry):
        action, cell = entry["action"], (entry.get("x"), entry.get("y"))
        assert self.bought is None
        self.bought = action
        self.scores[self.seat] -= self.record["team"]["prices"][action]
        assert self.scores[self.seat] >= 0 or self.rules.team.allow_debt
        if action in ("rotate-tile", "move-tile"):
            origin = tuple(entry.get("from", cell))
            assert self.can_shift(origin, [cell], [entry["rot"]])
            self.map = self.map.minus(origin).plus(cell, self.map.laid[origin][0], entry["rot"])
            self.score_finished(entry.get("stay", ()))
        elif action == "recall-meeple":
            node = self.map.node_named(cell, entry["spot"]) if ":" in entry["spot"] else None
            own = [p for p in self.pieces if (p.seat, p.cell, p.node) == (self.seat, cell, node)]
            self.pieces.remove(next(p for p in own if p.kind in ("meeple", "big") and p.spot in entry["spot"]))
        elif action == "claim-free":
            assert not any(
                (piece.cell, piece.spot) == (cell, "monastery") == (cell, entry["spot"]) for piece in self.pieces
            )
            self.put(entry, cell)
            piece = self.pieces[-1]
            assert piece.spot in ("road", "city", "monastery")
            assert not (self.map.feature(piece.node).finished if piece.node else self.is_complete(piece))
        elif action == "change-task":
            self.teams[self.seat % 2].change(entry["old"], entry["new"])

    def is_locked(self, cell):
        features = [self.map.feature(node) for node in self.map.nodes_on(cell)]
        objects = [feature for feature in features if feature.terrain != "field"]
        near = square(cell, 1) & self.map.laid.keys()
        monasteries = [other for other in near if "monastery" in self.map.laid[other][0].markings]
        return (
            any(feature.finished or feature.terrain == "river" for feature in objects)
            or any(square(monastery, 1) <= self.map.laid.keys() for monastery in monasteries)
            or any(piece.node in feature.nodes for piece in self.theirs() for feature in objects)
            or any(piece.cell in near for piece in self.theirs() if not piece.node)
        )

    def can_shift(self, origin, cells, rots):
        """Whether a tile may go to any of these cells; its own cell stands for a rotation."""
        if self.is_locked(origin):
            return False
        (tile, old), lifted = self.map.laid[origin], self.map.minus(origin)
        if cells == [origin]:
            rots = [r for r in rots if any(terrain_on(tile, r, s) != terrain_on(tile, old, s) for s in range(4))]
        elif len(lifted.needs(origin)) == 4 or any(p.cell == origin for p in self.pieces) or not lifted.is_whole():
            return False
        else:
            cells = [cell for cell in cells if cell != origin and cell in lifted.frontier]
        farmers = [piece.node for piece in self.theirs() if piece.spot == "field"]
        afters = (lifted.plus(cell, tile, rot) for cell in cells for rot in rots if lifted.fits(tile, cell, rot))
        return any(
            all(after.worth(after.feature(node)) >= self.map.worth(self.map.feature(node)) for node in farmers)
            for after in afters
        )

    def count_shiftable(self):
        rotatable = sum(self.can_shift(cell, [cell], range(4)) for cell in self.map.laid)
        return rotatable, sum(self.can_shift(cell, list(self.map.frontier), range(4)) for cell in self.map.laid)

    def finish(self):
        while self.pieces and self.won is None:
            if self.pieces[0].node:
                self.score_feature(self.map.feature(self.pieces[0].node))
            else:
                self.score_role(self.pieces[0], in_play=False)
        assert self.record["final"] == self.scores
        assert [+Counter(points) for points in self.record["final_by_feature"]] == [+own for own in self.sources]
        if self.teams:
            ranks = [(team.points, sum(self.scores[team.number :: 2])) for team in self.teams]
            winner = None if ranks[0] == ranks[1] else ranks.index(max(ranks))
            assert self.record["task_points"] == [team.points for team in self.teams]
            assert self.record["winner"] == (winner if self.won is None else self.won)
