"""The 13 tasks as they are written, for the slow referee. Features are matched to tasks by trying every way."""

from itertools import permutations

POINTS = {"road-10": 3, "city-lead": 3, "city-18": 3}
POINTS |= dict.fromkeys(["monastery", "two-shields", "heart", "farm-5", "ring-road"], 2)
POINTS |= dict.fromkeys(["road-5", "city-8", "farm-3", "drops", "two-monks"], 1)
BONUS = {"farm-5": 6, "farm-3": 3}


class Team:
    def __init__(self, referee, number, hand):
        self.referee, self.number, self.rulings = referee, number, referee.rules.team
        self.hand, self.held, self.done, self.used = set(hand), set(hand), [], set()
        self.cities_scored = 0

    @property
    def points(self):
        return sum(POINTS[task] for task in self.done)

    @property
    def open(self):
        return [task for task in POINTS if task in self.hand and task not in self.done]

    def change(self, old, new):
        assert old in self.open and new not in self.held and POINTS[old] == POINTS[new]
        self.hand ^= {old, new}
        self.held.add(new)

    def is_ring(self, feature):
        board = self.referee.map
        if not (feature and feature.terrain == "road" and feature.finished):
            return False
        ends = {node[0] for node in feature.nodes if len(board.sides(node)) == 1}
        return len(ends) <= (0 if self.rulings.ring_needs_no_ends else 1)

    def is_heart(self, city):
        """Four pieces in a 2×2 block, of which two are caps, can only be the heart."""
        spans = [len({cell[axis] for cell in city.cells}) for axis in (0, 1)]
        sides = sorted(len(self.referee.map.sides(node)) for node in city.nodes)
        return spans == [2, 2] and len(city.cells) == 4 and sides == [1, 1, 2, 2]

    def serves(self, scored, task):
        feature = scored.feature
        if feature is None:
            return task == "monastery"
        if task == "road-5" and "ring-road" in self.open and self.is_ring(feature):
            return False
        if task in ("road-10", "road-5", "city-18", "city-8"):
            return task.startswith(feature.terrain) and scored.points >= int(task[5:])
        if task == "two-shields":
            return self.referee.map.count(feature.nodes, "shield") >= 2
        return task == "heart" and feature.terrain == "city" and self.is_heart(feature)

    def check_scored(self):
        own = [scored for scored in self.referee.scored if any(seat % 2 == self.number for seat in scored.seats)]
        self.cities_scored += sum(bool(scored.feature) and scored.feature.terrain == "city" for scored in own)
        if not own:
            return
        ways = []
        for order in permutations(own + [None] * len(self.open), len(self.open)):
            pairs = zip(self.open, order, strict=True)
            ways.append({task: scored.feature for task, scored in pairs if scored and self.serves(scored, task)})
        best = max(ways, key=self.merit)
        self.done += best
        self.used |= set(best.values())

    def merit(self, way):
        rings = sum(map(self.is_ring, way.values()))
        return sum(POINTS[task] for task in way), [task in way for task in self.open], -rings

    def features(self, spot, team):
        pieces = [piece for piece in self.referee.pieces if piece.spot == spot and piece.seat % 2 == team]
        return {self.referee.map.feature(piece.node) if piece.node else piece.cell for piece in pieces}

    def cities_occupied(self):
        cities, referee = self.features("city", self.number), self.referee
        if self.rulings.occupy_by_majority:
            cities = [c for c in cities if any(seat % 2 == self.number for seat in referee.majority(referee.on(c)))]
        return len(cities) + self.cities_scored * self.rulings.occupy_finished

    def stands(self, task):
        board = self.referee.map
        if task == "city-lead":
            lead = self.cities_occupied() - self.referee.teams[1 - self.number].cities_occupied()
            return lead >= 2 and len(board.laid) >= 13
        if task in BONUS:
            cities = {city for field in self.features("field", self.number) for city in board.cities_on(field)}
            return sum(city.finished or self.rulings.farm_counts_unfinished for city in cities) >= int(task[5:])
        if task == "ring-road":
            return any(map(self.is_ring, board.features("road") - self.used))
        if task == "drops":
            return sum(city.finished and len(city.cells) == 2 for city in board.features("city")) >= 3
        return task == "two-monks" and len(self.features("monastery", self.number)) >= 2

    def check_standing(self):
        for task in filter(self.stands, self.open):
            self.done.append(task)
            for seat in self.referee.seats[self.number :: 2]:
                self.referee.scores[seat] += BONUS.get(task, 0)
