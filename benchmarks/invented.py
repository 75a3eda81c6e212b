"""Random expansions of the size that people design: one idea each, in the format's words for rules and roles."""

import random
from typing import Any

import tomlkit

Parts = dict[str, Any]
LIKE = {"city": "E N G D M", "road": "U V J K D", "field": "E", "": "V N L E U"}
AROUND = ("3x3", "3x3", "5x5", "plus", "diagonals", "lines", "row", ["xxx", "x.x", "xxx"])
PATTERNS = ("plus", "diagonals", ["xxx", ".x.", "..."], ["x...x", ".x.x.", "..x..", ".x.x.", "x...x"], ["xxxxx"])


class Inventor(random.Random):
    def count(self, *places: Any) -> Parts:
        what = self.choice([
            {"what": "tiles"}, {"what": "tiles"}, {"what": "tiles", "terrain": self.choice(["road", "city"])},
            {"markings": [self.choice(["shield", "sign"])]}, {"what": "figures"},
        ])  # fmt: skip
        return what | {"where": self.choice(places), "points": self.randint(1, 3) if "markings" in what else 1}

    def effect(self, *places: Any) -> Parts:
        others = [{"turn": "extra"}, {"turn": "skip"}, {"gain": "coin"}, {"points": self.choice([-3, 2, 4])}]
        return self.count(*places) if self.random() < 0.6 else self.choice(others)

    def role(self) -> Parts:
        more = self.choice([{"points": self.randint(2, 8)}, self.count(*AROUND), self.count("3x3") | {"points": 2}])
        stage = self.count(*PATTERNS) | {"when": "full", "plus": [more]}
        stage = self.choice([stage] * 3 + [self.count("lines", "field", "5x5") | {"when": "surrounded", "up_to": 20}])
        later = self.count("5x5") | {"when": "surrounded-twice"}
        stages = self.choice([[], [stage], [stage], [stage], [stage], [stage, later]])
        role = {"stages": stages, "end": self.count(*AROUND) | {"up_to": 20}}
        if self.random() < 0.25:
            return {"role": {"warden": role | {"figure": "warden"}}, "figure": {"warden": {"count": 1}}}
        return {"role": {"warden": role | {"stands_on": ["sign"]}}}

    def figure(self) -> Parts:
        terrains = self.choice([["city"], ["road"], ["city", "road"]])
        helper = {"strength": 0, "terrains": terrains, "beside_own": True}
        changes = self.choice([{"add_rate": 1}, {"factor": 2}, {"add_rate": 2, "end_add_rate": 1}])
        counted = {"where": "feature", **self.choice([{"markings": ["shield"]}, {"what": "tiles", "for_every": 2}])}
        kinds = [helper | changes, {"terrains": terrains, "strength": counted}, {"terrains": terrains} | changes]
        paid = {"when": self.choice(["finished", "extended"]), "at": "aide", "who": "owner", "points": 2}
        return self.choice(
            [{"figure": {"aide": self.choice(kinds)}}, {"figure": {"aide": helper}, "rule": {"r": paid}}]
        )

    def rule(self, on: str) -> Parts:
        home = {"whose": self.choice(["own", "others", "anyone"]), "where": self.choice(["3x3", "feature", "row"])}
        scored = {"when": self.choice(["finished", "scored"]), "of": on or "monastery", "who": "holders"}
        rules = [
            {"when": "laid", "at": "sign"} | self.effect(*AROUND),
            {"when": "laid", "at": "sign", "home": home} | self.choice([{"may": True}, {}]),
            scored | {"where": "feature", "markings": ["sign"], "points": self.randint(2, 4)},
            scored | {"at": "sign"} | self.effect("feature", "3x3"),
            {"when": "finished", "of": "monastery", "who": "holders"} | self.count("3x3", "lines"),
            {"when": "finished", "of": on or "city", "where": "feature", "markings": ["sign"], "gain": "coin"},
            {"when": "finished", "of": on or "city", "where": "feature", "what": "tiles", "record": "coin"},
            {"when": "end", "at": "sign", "who": "owner"} | self.count(*AROUND),
            {"when": "turn-start", "at": "sign", "who": "owner", "points": 1},
        ]  # fmt: skip
        rule = self.choice(rules)
        token = self.choice([{"most": 10}, {"points": 2}, {"scale": [1, 3, 6, 10]}])
        return {"rule": {"r": rule}} | ({"token": {"coin": token}} if "coin" in rule.values() else {})

    def expansion(self) -> str:
        """It need not load: not every rule can fire with every marking."""
        on = self.choice(list(LIKE))
        changes = self.choice([{"add_rate": 1}, {"add_rate": -1}, {"factor": 2}, {"end_add_rate": 1}])
        parts = self.choices([self.rule(on), self.role(), self.figure(), {}], [5, 5, 2, 1])[0]
        marking = ({"on": on} if on else {}) | (changes | {"per": "feature"} if on and not parts else {})
        copies, likes = self.randint(5, 14), LIKE[on].split()
        tiles = {f"sign-{like}": {"copies": -(-copies // len(likes)), "like": f"{like} with a sign"} for like in likes}
        return tomlkit.dumps({"version": 1, "marking": {"sign": marking}, "tile": tiles} | parts)
