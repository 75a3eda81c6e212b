"""Subjects and measures as readers know them."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PureWindowsPath

from analysis.search.variants import CHANGE
from analysis.stats import Estimate
from analysis.subject import Subject
from reports.text import listed, quoted
from sim.model import Action, Named, RuleSet
from sim.sets.library import BUILT_IN, built_in
from sim.words import action_name, counted, name_of, task_names

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
FIXED = {
    "ending:tasks": "when a team has enough task points",
    "ending:task-points": "on task points, when the tiles run out",
    "ending:game-points": "on game points, when the tiles run out",
    "ending:draw": "in a draw",
    "source:bonus": "task bonuses",
    "source:spent": "purchases",
    "team:0": "team that starts",
    "prices:all": "actions together",
    "rules:all": "rules",
}
# A measure's words. The subject follows them after "of", or stands where they have a {}.
MEASURES = {
    "edge_per_use": "gain per use",
    "point_edge": "gain in a game",
    "win_edge": "gain in wins",
    "edge_gap": "gain in wins of {}, against the other actions",
    "mean_edge": "mean gain in wins",
    "tier_gap": "gap in difficulty between {}",
    "worth": "worth",
    "stake": "pay",
    "happens": "share of games in which {} comes up",
    "takeover": "weight of {} against the base game's points",
    "luck": "luck of drawing the tiles for {}",
    "crowding": "effect of {} on the base game's points",
    "share_of_score": "share of {} in the score",
    "take_rate": "rate at which {} is taken",
    "draw_value": "worth of drawing {}",
    "purchase_share": "share of {} in the purchases",
    "abuse": "win share of a team that leans on {}",
    "fulfilled": "chance of fulfilling {}",
    "points": "points from {}",
    "share": "share of games that end {}",
    "share_of_games": "share of games that end {}",
    "elo": "rating",
    "miss": "distance from the targets",
    "turns": "length of a game",
    "length": "length of a game",
    "comebacks": "share of games won from behind",
    "winner_deficit": "winner's worst deficit",
    "decided_by_one_scoring": "share of games that one big scoring decides",
    "stronger_wins": "win share of the better player",
    "discards": "number of tiles that fit nowhere",
    "lead_changes": "number of lead changes",
    "uses": "number of uses",
    "hand_luck": "win share of the better hand",
    "casual_hand_luck": "win share of the better hand among casual players",
    "fulfilled_in_game": "share of its holders who fulfil {}",
    "relative_length": "length of a game, against that with the present tasks",
    "skill_kept": "lead of expert over casual players, against that with the present tasks",
    "length_effect": "change in the length of a game",
    "marking_value": "worth of the marking on {}",
    "cost_per_choice": "cost of always {}",
    "purchases": "number of purchases",
}


def name(rules: RuleSet, subject: str) -> str:
    """Without an article: "miller", "meadow tiles", "first seat"."""
    kind, what = Subject(subject).kind, Subject(subject).id
    if known := FIXED.get(subject) or _names(rules).get(subject):
        return known
    if kind in ("hand", "pair"):
        return " + ".join(name(rules, f"task:{task}") for task in what.split("+"))
    if kind == "option":
        role, _, option = what.rpartition("-") if what not in rules.role_ids else (what, "", "")
        return {"stay": "letting {} stay", "return": "taking {} home", "": "taking {}"}[option].format(
            the(rules, f"role:{role}")
        )
    if kind == "family":
        return listed(part.replace("-", " ") for part in what.split("+"))
    if kind == "set":
        return set_name(what, rules)
    if kind == "tiers":
        return f"tasks of {listed(what.split('+'))} points"
    if kind == "tier":
        return f"tasks of {what} points"
    if kind == "seat":
        return f"{ORDINALS[int(what)]} seat"
    return f"{what} tiles" if kind == "group" else what.replace("-", " ") if kind in ("role", "source") else what


def the(rules: RuleSet, subject: str) -> str:
    """As it stands in a sentence: "the miller", "the task “ring road”", "swap-tile"."""
    kind, words = Subject(subject).kind, name(rules, subject)
    if kind == "task":
        return f"the task {quoted(words)}"
    if kind in ("rule", "token"):
        return f"the {words} {kind}"
    if kind == "tile":
        return f"the tile {words}"
    return (
        words if kind in ("action", "strategy", "source", "option", "ending", "hand", "pair", "set") else f"the {words}"
    )


def label(rules: RuleSet, row: Estimate) -> str:
    """What a row measures, or measures the change of: "gain per use of the miller"."""
    measure = row.measure.removesuffix(CHANGE)
    if row.subject in ("game:all", "rules:all", "prices:all"):
        return "mean score" if measure == "score" else measure_name(measure)
    words = MEASURES.get(measure) or measure_name(measure)
    return (words if "{}" in words else words + " of {}").replace("{}", the(rules, row.subject))


def measure_name(measure: str) -> str:
    """Without a subject."""
    words = MEASURES.get(measure, measure.replace("points_", "points from ", not measure.startswith("points_per")))
    return words.replace("_", " ").replace(" of {}", "").replace("from {}", "by source").replace("{}", "each")


def set_name(set_id: str, rules: RuleSet | None = None) -> str:
    """A file of these rules goes by the name that it gives itself, or else by its own, without any folders."""
    if rules and (title := dict(rules.titles).get(set_id)):
        return title
    if set_id in BUILT_IN:
        return "the base game" if set_id == "base" else built_in(set_id).name
    return PureWindowsPath(set_id).name if set_id.lower().endswith((".toml", ".xml")) else set_id


def precedent_name(name: str) -> str:
    """ "wine, grain and cloth"; or "5 towers", where each of a family's names ends so."""
    parts = name.split(" + ")
    ends = {part.rpartition(" ")[2] for part in parts}
    return counted(len(parts), ends.pop()) if len(parts) > 2 and len(ends) == 1 else listed(parts)


def set_names(sets: Iterable[str], rules: RuleSet) -> str:
    return listed(set_name(each, rules) for each in sets)


@lru_cache(maxsize=8)
def _names(rules: RuleSet) -> dict[str, str]:
    """The name of everything in the rules. Those of a kind that read the same, tasks aside, get their ids too."""
    found: dict[str, str] = {}
    for field, things in rules:
        if isinstance(things, tuple) and all(isinstance(thing, Named) for thing in things):
            words = {thing.id: _own_name(field, thing) for thing in things}
            alike = Counter(words.values())
            found |= {f"{field[:-1]}:{k}": f"{v} ({k})" if alike[v] > 1 else v for k, v in words.items()}
    return found | {f"task:{task}": words for task, words in task_names(rules).items()}


def _own_name(field: str, thing: Named) -> str:
    if isinstance(thing, Action):
        return action_name(thing)
    return thing.name or thing.id if field == "tiles" else name_of(thing)
