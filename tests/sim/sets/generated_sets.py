"""Writes random expansions that use every word of the format, with odd and extreme numbers."""

from random import Random

import tomlkit

from sim import limits
from sim.errors import InputError
from sim.sets import load_rules
from sim.sets.library import RESERVED
from sim.sets.parts import Parts
from sim.sets.problems import Problems
from sim.sets.sources import read_sources
from sim.sets.writing import describe_face

SHAPES = (["S", "N"], ["S S", "NE NW"], ["ES SW", "NE NW"], ["S .", "NE W"], ["E " + "EW " * 14 + "W"])
EFFECTS = ("draw", "swap", "rotate", "move", "recall", "claim", "join", "change-task")


class Inventor(Random):
    def some(self, items, most):
        return self.sample(list(items), self.randint(0, min(most, len(items))))

    def points(self, low=-limits.MAX_POINTS):
        return self.choice([0, 1, 1, 2, 3, 5, max(low, -2), low, limits.MAX_POINTS])

    def flags(self, *names):
        return dict.fromkeys(self.some(names, len(names)), True)

    def terrain(self, name):
        form = self.choice(["area", "line"])
        claimed = {"role": f"on-{name}", "points": self.points(), "end_points": self.points()}
        matches = {"matches": {"area": "city", "line": "road"}[form]}
        return {"form": form} | (claimed if self.random() < 0.8 else {}) | (matches if self.random() < 0.3 else {})

    def marking(self):
        paid = {key: self.points() for key in self.some(["points", "end_points", "rate", "end_rate"], 3)}
        return paid | self.flags("follows_rate", "object") | {"per": self.choice(["copy", "feature"])}

    def tile(self, forms, painter):
        """Sides joined at random, tried again until such a tile can exist."""
        while True:
            sides = self.choices([*forms, "field", "field", "city", "road"], k=4)
            if self.random() < 0.05:
                sides[0] = sides[self.randint(1, 3)] = "river"
            joined = {}
            for letter, terrain in zip("NESW", sides, strict=True):
                joined.setdefault((terrain, terrain == "river" or self.random() < 0.7), []).append(letter)
            segments = [f"{terrain} {' '.join(at)}" for (terrain, _), at in joined.items() if terrain != "field"]
            segments = [phrase + (" on a bridge" if self.random() < 0.1 else "") for phrase in segments]
            segments += [phrase for phrase in ("field inner", "city inner") if self.random() < 0.05]
            try:
                face = painter.face(sides, ", ".join(segments), "")
            except InputError:
                continue
            return describe_face(self.decorated(face, painter), painter)

    def decorated(self, face, painter):
        segments = list(face.segments)
        for _ in range(self.choice([0, 1, 2, 3, limits.MAX_ITEMS - 2])):
            index = self.randrange(len(segments))
            name = self.choice([name for name in painter.markings if name.startswith("m-")])
            markings = tuple(sorted([*segments[index].markings, name]))
            segments[index] = segments[index].model_copy(update={"markings": markings})
        return type(face)(tuple(segments), tuple(sorted(self.some(["monastery", "statue"], 1))))

    def count(self, forms, markings, has_field):
        where = self.choice(["3x3", "ring", "5x5", "roads", *["field"] * has_field])
        what = self.choice(["tiles", "markings", "finished", "unfinished"])
        count = {"where": where, "what": what, "points": self.points()}
        if what == "markings":
            count["markings"] = [self.choice(markings), *self.some(markings, 3)]
        elif what != "tiles":
            count["terrain"] = self.choice([name for name in forms if forms[name] == "area" or where != "field"])
        return count | ({"unfinished_points": self.points()} if where == "roads" and self.random() < 0.5 else {})

    def role(self, forms, markings, figure):
        stands_on = self.choice([[], ["hut"], ["hut"], ["hut", "garden"], ["statue", "monastery", "m-0"]])
        counts = [
            self.count(forms, markings, "hut" in stands_on) for _ in range(self.randint(1, limits.MAX_STAGES + 1))
        ]
        end = {"end": counts.pop()} if len(counts) > limits.MAX_STAGES or self.random() < 0.7 else {}
        whens = ["surrounded", "surrounded-twice", "roads-finished"]
        role = {
            "figure": figure,
            "stands_on": stands_on,
            "roads": self.choice([t for t in forms if forms[t] == "line"]),
        }
        role["stages"] = [count | {"when": self.choice(whens)} for count in counts]
        return role | end | (self.flags("inner_pays_once") if len(counts) > 1 else {})

    def task(self, forms, claimable, markings, roles):
        measure = self.choice(["points", "tiles", "markings", "shape", "occupied", "bordered", "finished", "rings"])
        scored = measure in ("points", "tiles", "markings", "shape")
        of = {
            "points": [*claimable, *roles, "monastery"],
            "occupied": [*claimable, *roles, "monastery", "field"],
            "bordered": [name for name in forms if forms[name] == "area"],
            "rings": [name for name in forms if forms[name] == "line"],
            "finished": list(forms),
        }.get(measure, claimable)
        more = {
            "markings": {"markings": [self.choice(markings)]},
            "shape": {"shape": self.choice(SHAPES)},
            "finished": {"size": self.randint(0, 3)} | self.flags("own"),
        }.get(measure, {})
        numbers = {"points": self.randint(1, 3), "threshold": self.points(0), "bonus": self.points()}
        more |= {} if scored or measure == "rings" else self.flags("lead")
        task = {"kind": "scored" if scored else "standing", "measure": measure, "of": self.choice(of)}
        return task | numbers | more | {"min_tiles": self.choice([0, 0, 10])}

    def action(self, claimable, roles):
        effect = self.choice(EFFECTS)
        action = {"effect": effect, "price": self.choice([0, 0, 1, 4, limits.MAX_POINTS]), "limit": self.randint(0, 2)}
        if effect == "draw":
            action["tiles"] = self.randint(2, limits.MAX_DRAWN)
        if effect in ("recall", "claim", "join"):
            action["terrains"] = self.some([*claimable, "field"], 3)
        if effect in ("recall", "claim"):
            action["roles"] = self.some(
                ["monk", *(r for r in roles if roles[r]["figure"] == "meeple" and roles[r]["stands_on"])], 3
            )
        return action

    def team(self):
        rulings = ("pooled_majority", "farm_counts_unfinished", "ring_needs_no_ends", "allow_debt")
        hand = self.choice([[1], [3, 2, 1, 1], [3, 3, 2, 2, 2, 1, 1, 1]])
        numbers = {"hand": hand, "points_to_win": self.choice([1, 4, 4, limits.MAX_POINTS])}
        return numbers | self.flags(*rulings, "claim_replaces_meeple", "change_is_chosen")


def write_generated(folder, seed, *, large=False):
    """Write `generated.toml`, and return the sets to play it with. A large one comes near every limit."""
    dice = Inventor(seed)

    def many(prefix, few, most):
        return [f"{prefix}-{n}" for n in range(most if large else dice.randint(1, few))]

    terrains = {name: dice.terrain(name) for name in many("t", 3, limits.MAX_TERRAINS - 4)}
    markings = {name: dice.marking() for name in many("m", 4, limits.MAX_MARKINGS - 17)}
    file = {"terrain": terrains, "marking": markings | {"hut": {"on": "field"}, "statue": dice.flags("object")}}
    path = folder / "generated.toml"
    path.write_text(tomlkit.dumps(file), "utf-8")
    painter = Parts(read_sources([path.name], folder, Problems()), False, Problems()).painter()

    forms = {"road": "line", "city": "area"} | {name: terrain["form"] for name, terrain in terrains.items()}
    claimable = ["road", "city", *(name for name in terrains if "role" in terrains[name])]
    counted = [*file["marking"], "shield", "monastery"]
    file["tile"] = {
        n: dice.tile(forms, painter) | {"copies": 5 if large else dice.randint(0, 4)} for n in many("x", 12, 100)
    }
    file["tile"]["hut"] = {
        "copies": 3,
        "like": "L with a hut in the north field and a hut on the east road and a statue",
    }
    figures = {name: {"count": dice.randint(0, 3), "strength": dice.randint(1, 8)} for name in many("f", 2, 4)}
    file["figure"] = {name: figure | dice.flags("meeple", "recall") for name, figure in figures.items()}
    holders = [*figures, *["meeple"] * (19 if large else dice.randint(0, 3))]
    file["role"] = {f"r-{n}": dice.role(forms, counted, figure) for n, figure in enumerate(holders)}
    file["task"] = {n: dice.task(forms, claimable, counted, file["role"]) for n in many("g", 20, limits.MAX_TASKS - 13)}
    file["action"] = {name: dice.action(claimable, file["role"]) for name in many("a", 6, limits.MAX_ACTIONS - 8)}
    file["team"] = dice.team()
    path.write_text(tomlkit.dumps(file), "utf-8")
    return [*(RESERVED if large else dice.some(RESERVED, len(RESERVED))), path.name]


def generated_rules(folder, seed, *, team, large=False):
    return load_rules(write_generated(folder, seed, large=large), team=team, folder=folder)
