"""What every page says of its rules: stand-ins, changed settings and credits."""

import re
from pathlib import PurePath

from reports.text import listed
from sim.model import RuleSet, Tile
from sim.sets.library import SHEDS, SHEDS_UNKNOWN
from sim.sets.tile_checks import markings_on

MAX_NAMED = 40
UNAFFILIATED = (
    "Carcassonne is a game by Klaus-Jürgen Wrede, published by Hans im Glück. carcasim is not affiliated with the"
    " publisher or endorsed by it, and the tile pictures are our own."
)
GLOSSARY = {
    "Deal": "One shuffle of the tiles, and of the tasks in a team game. Whatever is compared plays the same deals.",
    "Seating": "One order of the players round the table. Playing each deal in every seating evens out its luck.",
    "Luck": "What another run might change. Its range holds the true figure at least 19 times in 20, and four times "
    "the games make it half as wide. Where many things are judged at once it is wider, so that it holds for them all.",
    "95% interval": "The range that holds the true figure 19 times in 20, for that figure alone.",
    "Gain": "How much further ahead a player ends than one who must do without the thing.",
    "Worth": "The points that a player loses who must do without the thing, in a game as long as the base game.",
    "Precedent": "An element of an official set, measured in the same way and with as many players.",
    "Borderline": "So near a line that either side will do. More games would not change that.",
    "Band": "The range that counts as fine.",
    "Win share": "The share of games won, with a tie split among those who tied.",
    "Percentage point": "The step from 50% to 51%.",
    "Elo": "A scale of playing strength, on which 100 more means winning 64 games in 100.",
    "Nash mixture": "The odds with which to pick among the strategies so that none of them beats you on average.",
    "Tier": "All the tasks that pay the same number of task points.",
    "Threshold": "The number that a task asks for, such as the worth of its road.",
    "Distance from the targets": "How far each figure lies outside its range, over that range's width, added up.",
    "Margin": "A player's final score less that of the others.",
}


def glossary(words: str) -> dict[str, str]:
    """The terms that these words use."""
    return {term: meaning for term, meaning in GLOSSARY.items() if re.search(rf"\b{term}s?\b", words, re.I)}


def stand_ins(rules: RuleSet) -> str:
    """A warning for the verdict sheet, or nothing."""
    tiles = [tile for tile in rules.tiles if tile.stand_in and tile.copies]
    if not tiles:
        return ""
    return (
        f"Stand-in layouts: {sum(tile.copies for tile in tiles)} of the tiles have"
        " made-up roads, cities and fields. The real ones may play differently."
    )


def unknown_sheds(rules: RuleSet) -> str:
    """A warning for the verdict sheet where sheds or farmhouses count, and some tiles may have more than we know."""
    tiles = _without_known_sheds(rules) if rules.read_markings.intersection(SHEDS) else []
    if not tiles:
        return ""
    return (
        f"Unknown sheds and farmhouses: these rules count them, but {sum(tile.copies for tile in tiles)} of the tiles"
        f" ({listed(dict.fromkeys(tile.set for tile in tiles))}) are played without any, since we do not know theirs."
        " The real ones may pay more."
    )


def _without_known_sheds(rules: RuleSet) -> list[Tile]:
    """A JCloisterZone file shows none either. A tile that has been given one is taken to be known."""
    files = [PurePath(name.partition("#")[0]) for name in rules.sets]
    sets = {name for name in SHEDS_UNKNOWN if name in rules.sets} | {
        f.stem for f in files if f.suffix.lower() == ".xml"
    }
    return [tile for tile in rules.tiles if tile.set in sets and tile.copies and {*SHEDS}.isdisjoint(markings_on(tile))]


def assumptions(rules: RuleSet) -> list[str]:
    notes = [*rules.notes, *filter(None, [unknown_sheds(rules)])]
    names = [tile.name or tile.id for tile in rules.tiles if tile.stand_in and tile.copies]
    if names:
        more = [f"{len(names) - MAX_NAMED} more"] if len(names) > MAX_NAMED else []
        notes.append(f"The tiles with stand-in layouts: {listed(names[:MAX_NAMED] + more)}.")
    if rules.settings:
        changed = ", ".join(f"{key} = {_setting(value)}" for key, value in rules.settings)
        notes.append(f"Settings changed from the sets' own: {changed}.")
    return notes


def credit(rules: RuleSet) -> str:
    sentences = []
    if "millers-beekeepers" in rules.sets or {"miller", "beekeeper"} <= set(rules.role_ids):
        sentences.append("Millers and Beekeepers is a fan expansion by NGC 54.")
    if rules.team:
        sentences.append(
            "The team variant, Cooperative Carcassonne, is by Ivan Zvyagin, Daria Doronina and Alexander Astrotenko."
        )
    return " ".join([*sentences, UNAFFILIATED])


def _setting(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_setting, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)
