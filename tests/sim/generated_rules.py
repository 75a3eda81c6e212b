"""Writes random expansions in the words for rules, counts, tokens, figures, pieces, dice and limits."""

import re
from contextlib import contextmanager, suppress
from random import Random

import pytest
import tomlkit

from sim.errors import InputError, LimitReached
from sim.sets import load_rules

ON = {"flag": "city", "well": "road", "herd": "field", "tower": "", "chapel": ""}
MARKINGS = [*ON, "shield", "monastery"]
PATTERNS = ["3x3", "ring", "5x5", "tile", "plus", "diagonals", ["xxx", "x.x", "xxx"], ["..x..", "..x..", ".x..."]]
REGIONS = ["lines", "row", "column", "quadrant", "map", "feature", "feature", "field", "roads", "network"]
WHENS = ["laid", "extended", "figure-placed", "finished", "finished", "scored", "turn-start", "turn-end", "end"]
WHOS = ["mover", "mover", "holders", "owner", "most", "everyone", "others", "next", "title"]
FIGURES = ["meeple", "aide", "captain", "ghost", "knight", "robber", "farmer", "monk", "warden", "all"]
PIECES = ["wolf", "troll", "sprite", "stone", "brick"]
TILES = {
    "flag": ["E with a flag", "N with a flag", "G with 2 flags", "D with a flag and a tower"],
    "well": ["U with a well", "V with a well and a chapel", "J with a well"],
    "herd": ["E with a herd", "U with a herd in the east field"],
    "tower": ["V with a tower", "N with a tower", "L with a tower"],
    "chapel": ["E with a chapel"],
}


class Inventor(Random):
    """With `tame`, nothing depends on the order in which one rule's places are taken, which the format leaves open."""

    tame = True

    def sometimes(self, chance, **keys):
        return keys if self.random() < chance else {}

    def some(self, items, most=2):
        return self.sample(items, self.randint(1, most))

    def scope(self):
        where = self.choice(self.choice([PATTERNS, REGIONS]))
        scope = {"where": where} | self.sometimes(0.2, having=self.some([*MARKINGS, "road", "city"]))
        scope |= self.sometimes(0.15, without=self.some([*MARKINGS, "road"], 1))
        scope |= self.sometimes(
            0.1, quadrant=self.choice(["NE", "SE", "SW", "NW"]), **self.sometimes(0.6, origin="tower")
        )
        return scope | (self.sometimes(0.4, across_gaps=True) if where in ("lines", "row", "column") else {})

    def things(self):
        what = self.choice(["tiles", "tiles", "markings", "finished", "unfinished", "features", "figures", "figures"])
        count = self.scope() | {"what": what} | self.sometimes(0.1, for_every=2) | self.sometimes(0.1, up_to=3)
        whose = self.sometimes(0.4, whose=self.choice(["own", "others"]))
        if self.random() < 0.07:
            return {"what": "tokens", "token": "coin"} | whose
        if what == "markings":
            return count | {"markings": self.some(MARKINGS, 3)}
        if what == "figures":
            return count | whose | self.sometimes(0.4, figures=self.some(FIGURES)) | self.sometimes(0.2, waiting=True)
        if what == "tiles":
            return count | self.sometimes(0.1, surrounded=True)
        return count | whose | {"terrain": "city" if count["where"] == "field" else self.choice(["city", "road"])}

    def points(self):
        return self.choice([1, 1, 2, 3, -1, 0, *[1000, -1000] * (not self.tame)])

    def count(self):
        count = self.things() | {"points": self.points()}
        count |= self.sometimes(0.5 * (count.get("where") == "roads"), unfinished_points=self.points())
        return count | self.sometimes(0.25, plus=[self.choice([{}, self.things()]) | {"points": self.points()}])

    def modifiers(self):
        keys = {
            "add_rate": self.choice([-1, 1, 2]),
            "end_add_rate": 1,
            "factor": self.choice([0.5, 2, 1.5]),
            "end_factor": 3,
        }
        return {key: value for key, value in keys.items() if self.random() < 0.3}

    def marking(self, name):
        if not ON[name]:
            near = {"limit": self.randint(0, 1), "where": self.choice(PATTERNS[::2]), "markings": self.some(MARKINGS)}
            limits = self.sometimes(0.3, max_near=near | self.sometimes(0.5, mutual=True)) | self.sometimes(
                0.1, no_figure=True
            )
            least = {"limit": 2, "where": self.choice(["plus", ["xxx", "...", "..."]]), "having": ["road"]}
            return (
                limits
                | self.sometimes(0.1, min_near=least)
                | self.sometimes(0.5 * (name == "chapel"), counts_as="monastery")
            )
        marking = {"on": ON[name], "per": self.choice(["copy", "feature"])} | self.modifiers()
        marking |= self.sometimes(0.3, never_joins=self.some([name, "shield"], 1)) | self.sometimes(
            0.1, never_finished=True
        )
        return marking | (
            self.sometimes(0.3, field_factor=2) | self.sometimes(0.2, counts_as="shield") if name == "flag" else {}
        )

    def figures(self):
        changes = self.modifiers()
        aide = {"strength": 0, "terrains": self.some(["road", "city", "field"]), "count": self.randint(1, 2)}
        aide |= changes | self.sometimes(0.7, beside_own=True) | self.sometimes(0.5 * bool(changes), only_owner=True)
        strength = self.choice(
            [2, {"where": "feature", "markings": ["shield", "flag"]}, {"where": "plus", "what": "tiles"}]
        )
        captain = {"terrains": ["city", *self.some(["road", "field"], 1)], "strength": strength}
        captain |= (
            self.sometimes(0.3, may_join=True)
            | self.sometimes(0.2, beside_own=True)
            | self.sometimes(0.3, roles=["monk"])
        )
        ghost = (
            {"meeple": True, "second": True}
            | self.sometimes(0.4, **self.modifiers())
            | self.sometimes(0.3, recall=True)
        )
        return {"aide": aide | self.sometimes(0.2, second=True), "captain": captain, "ghost": ghost}

    def role(self):
        stage = self.count() | {"when": self.choice(["surrounded", "roads-finished", "full", "full"])}
        stage |= {"where": self.choice(PATTERNS[4:])} if stage["when"] == "full" else {}
        stages = [stage] * (self.choice([0, 1, 1]) if self.tame else self.randint(0, 3))
        return {"stands_on": self.some(["tower", "chapel"], 1), "stages": stages, "end": self.count()}

    def rule(self):
        rule = {"when": self.choice(WHENS), "who": self.choice(WHOS)} | self.sometimes(0.25, late=True)
        rule |= self.sometimes(0.55, of=self.some(["road", "city", "field", "monk", "warden", *MARKINGS]))
        rule |= self.sometimes(0.45, at=self.some(self.choice([MARKINGS, FIGURES, MARKINGS + FIGURES])))
        rule |= self.sometimes(0.1, not_at=self.some(MARKINGS, 1)) | self.sometimes(0.7, **self.count())
        rule |= self.sometimes(0.2, only_if=self.things() | self.choice([{}, {"at_least": 2}, {"at_most": 1}]))
        rule |= self.sometimes(0.4 * (rule["who"] == "most"), most_of={"where": "map", "what": "figures"})
        in_any_order = not self.tame or (rule["when"] == "laid" and rule["who"] != "owner" and "at" not in rule)
        home = self.scope() | {"whose": self.choice(["own", "others", "anyone"]), "how_many": "all"}
        home |= self.sometimes(0.3, figures=self.some(FIGURES))
        effects = [
            {"points": self.points()},
            {"gain": "gem", "amount": self.choice([1, 2, -1])},
            {"record": "crown"},
            {"turn": self.choice(["extra", "extra", "skip", "reverse"])} | self.sometimes(0.2, repeats=True),
            {"home": home},
        ]
        if in_any_order or rule["who"] == "mover":
            choice = {"home": home | {"how_many": self.choice([1, 2, "all"])}} | self.sometimes(0.6, may=True)
            choice |= self.sometimes(0.3, instead_of_figure=True)
            rule = (
                rule
                if in_any_order or self.random() < 0.7
                else {k: v for k, v in rule.items() if k in ("when", "of", "at")}
            )
            effects += [choice] * 2 * (in_any_order or "what" not in rule)
        if in_any_order:
            effects += [{"take": "title"}, {"gain": "coin"}]
            rule |= self.sometimes(0.2, limit=3) | self.sometimes(0.2, once_a_turn=True)
        return rule | self.choice(effects)


class Tinker(Inventor):
    """Adds pieces, acts, dice, chains, held tiles and other majorities."""

    def things(self):
        fed = {"where": "field", "what": "fed"}
        pieces = self.scope() | {"pieces": self.some(PIECES)}
        near = {"where": "map", "what": "tiles", "reach": self.choice([1, 2, "stone"])} | self.sometimes(
            0.5, exactly=True
        )
        return self.choice([super().things()] * 3 + [pieces, pieces, fed, near])

    def target(self):
        to = self.sometimes(0.6, where=self.choice(["tile", "3x3", "5x5", "lines", "map", "feature", "roads"]))
        to |= self.sometimes(0.15, having=self.some([*MARKINGS, "road"])) | self.sometimes(0.15, reach=2)
        return to | self.sometimes(0.3, only_if=self.things() | self.choice([{}, {"at_most": 1}, {"at_most": 0}]))

    def act(self):
        to, figure = self.target(), self.some(["follower", "meeple", "captain", "aide", "shed"], 1)
        place = self.sometimes(0.4, on=self.some(["road", "city", "field", "monk", "warden"]))
        place |= self.sometimes(0.3, occupied=True) | self.sometimes(0.15, corner=True, on=["field", "city"])
        walk = {"steps": self.choice([1, 3]), "to": self.choice([{}, to])} | self.sometimes(0.5, in_turn=True)
        walk |= self.sometimes(0.3, revisit=True) | self.sometimes(0.3, steps="roll", roll=[0, 1, 2])
        home = {"whose": "anyone", "where": self.choice(["tile", "lines", "3x3"]), "how_many": self.choice([1, "all"])}
        return self.choice(
            [
                {"put": self.some(PIECES), "to": to},
                {"put": self.some(PIECES, 1), "to": to | self.sometimes(0.5, finished=True)},
                {"put": figure, "to": to | place},
                {"put": figure, "roll": "d3", "to": {"where": "lines", "reach": "roll", "occupied": True}},
                {"walk": self.some(["wolf", "troll"]), **walk},
                {"remove": self.some(PIECES), "to": to},
                {"home": home | self.sometimes(0.2, figures=["sprite"])} | self.sometimes(0.6, capture=True),
                {"free": self.choice(["ransom", "exchange"])},
                {"score": True} | self.sometimes(0.5, score_rate=2),
                {"roll": "d6", "points": 1} | self.sometimes(0.5, if_roll=[1, 2, 3]),
                {"draw": "sack", "gain": "coin"} | self.sometimes(0.2, refill="sack"),
                {"where": "feature", "pieces": self.some(["stone", "brick"]), "collect": True, "points": 2},
            ]
        )

    def errand(self, earlier):
        """It fires at one place, so the order of places cannot matter."""
        rule = {"when": "laid"} | self.sometimes(0.6, at=self.some(["tower", "well", "flag", "shield", "herd"], 1))
        rule = self.choice([rule] * 3 + [{"when": "drawn", "limit": 4}, {"when": "turn-end", "limit": 4}])
        rule |= self.sometimes(0.25, who=self.choice(["everyone", "next", "others"]))
        if earlier and self.random() < 0.4:
            rule = {"when": self.choice(["after", "after", "otherwise"]), "rule": self.choice(earlier), "limit": 6}
            rule |= self.sometimes(0.3, who=self.choice(["next", "holders", "mover"]))
        price = self.sometimes(0.3, price=1, **self.sometimes(0.5, price_token="gem"))
        may = self.sometimes(
            0.5, may=True, **price, **self.sometimes(0.5 * (rule["when"] == "laid"), instead_of_figure=True)
        )
        return rule | may | self.act()

    def rule(self):
        rule = super().rule() | self.sometimes(0.4, at=self.some(PIECES, 1)) | self.sometimes(0.1, of="all")
        return rule if self.tame else rule | self.sometimes(0.3, **self.act())

    def add_to(self, file):
        troll = {"on": ["road", "city"]} | self.modifiers() | self.sometimes(0.3, bans_finishing=True)
        file["piece"] = {
            "wolf": self.sometimes(0.5, no_figure=True),
            "troll": troll,
            "sprite": {"on": "follower"},
            "stone": {"many": True},
            "brick": {"many": True, "on": ["city", "road"], "add_rate": 1}
            | self.sometimes(0.5 * (not self.tame), leaves=True),
        }
        file["bag"] = {"sack": {"holds": [0, 1, 1, 3]}}
        file["figure"]["shed"] = {"strength": 0} | self.sometimes(0.5, occupies=True) | self.sometimes(0.5, stays=True)
        file["marking"]["well"] |= self.sometimes(0.2, bans_finishing=True)
        file["token"]["gem"] = {"start": [3, 2], "scale": [1, 2], "each": True}
        ways = [{}, {"holders": "sole"}, {"holders": "all"}, {"tie_break": {"where": "3x3", "markings": MARKINGS}}]
        file["terrain"] = {name: self.choice(ways) for name in ("road", "city", "field")}
        file["tile"]["tower-0"] |= self.sometimes(0.5, after="flag")
        file["tile"]["spare"] = {"like": "E", "held": 1} | self.sometimes(0.5, in_hole=True)
        file |= self.sometimes(0.3, hand=2)
        file["rule"] |= {
            f"rule-9{n}": {"when": "laid", "at": self.choice([*ON]), "put": p, "to": {"where": "3x3"}}
            for n, p in enumerate(PIECES)
        }
        file["rule"]["rule-99"] = {"when": "laid", "may": True, "put": "shed", "to": {"where": "tile"}}
        names = [f"rule-{number}" for number in range(100, 116)]
        file["rule"] |= {name: self.errand(names[:index]) for index, name in enumerate(names)}


def write_rules(folder, seed, *, tame=True, pieces=False, others=("base",)):
    """Write `ruled.toml` from parts that load, and return the sets to play it with."""
    dice, sets = Inventor(seed), [*others, "ruled.toml"]
    dice.tame = tame
    file = {
        "marking": {name: {"on": on} if on else {} for name, on in ON.items()},
        "figure": dice.figures(),
        "role": {"warden": {"stands_on": ["tower"], "end": {"points": 1}}},
        "token": {
            "coin": {"points": 1, "supply": 12},
            "gem": {"most": 5, "start": 2, "scale": [1, 3, 6]},
            "crown": {"most": 7},
        },
        "rule": {
            "coin": {"when": "laid", "at": "well", "gain": "coin"},
            "crown": {"when": "finished", "of": "road", "where": "feature", "what": "tiles", "record": "crown"},
            "title": {"when": "laid", "of": "tower", "take": "title"},
        },
        "tile": {f"{name}-{n}": {"like": like, "copies": 2} for name in TILES for n, like in enumerate(TILES[name])},
    }
    file["token"]["title"] = {}
    file["tile"]["chapel-0"]["order"] = dice.randint(-1, 1)

    file["marking"] = {name: dice.marking(name) for name in ON}
    file["role"]["warden"] = next(
        role for role in iter(dice.role, None) if _loads(folder, sets, file | {"role": {"warden": role}})
    )
    if pieces:
        dice = Tinker(seed)
        dice.tame = tame
        dice.add_to(file)
    file["rule"] |= {f"rule-{number}": dice.rule() for number in range(14 if tame else 22 if pieces else 40)}
    while faulty := _faulty_rules(folder, sets, file):
        file["rule"] = {name: rule for name, rule in file["rule"].items() if name not in faulty}
    return sets


@contextmanager
def within_limits():
    """Random rules may well pass a limit, and such a game has no result to check."""
    try:
        yield
    except LimitReached as error:
        pytest.skip(str(error))


def _loads(folder, sets, file):
    (folder / sets[-1]).write_text(tomlkit.dumps(file), "utf-8")
    with suppress(InputError):
        return load_rules(sets, folder=folder)
    return None


def _faulty_rules(folder, sets, file):
    (folder / sets[-1]).write_text(tomlkit.dumps(file), "utf-8")
    try:
        load_rules(sets, folder=folder)
    except InputError as error:
        return set(re.findall(r"rule\.(rule-\d+)", str(error))) or pytest.fail(str(error))
    return set()
