"""What every page says of its rules: stand-ins, changed settings and credits."""

import re

from reports.text import listed
from sim.model import RuleSet

MAX_NAMED = 40
UNAFFILIATED = (
    "Carcassonne is a game by Klaus-Jürgen Wrede, published by Hans im Glück. carcasim is not affiliated with the"
    " publisher or endorsed by it, and the tile pictures are our own."
)
GLOSSARY = {
    "Deal": "One shuffle of the tiles, and of the tasks in a team game. Whatever is compared plays the same deals.",
    "Seating": "One order of the players round the table. Playing each deal in every seating evens out its luck.",
    "95% interval": "The range that holds the true figure 19 times in 20. Four times the games make it half as wide.",
    "Band": "The range that counts as fine. A figure is undecided until its whole interval lies inside or outside.",
    "Win share": "The share of games won, with a tie split among those who tied.",
    "Elo": "A scale of playing strength, on which 100 more means winning 64 games in 100.",
    "Nash mixture": "The odds with which to pick among the strategies so that none of them beats you on average.",
    "Tier": "All the tasks that pay the same number of task points.",
    "Threshold": "The number that a task asks for, such as the worth of its road.",
    "Dead": "Said of an action with too small a share of all purchases.",
    "Dominant": "Said of an action with too large a share of all purchases.",
    "Band width": "The unit of a miss: how far each figure lies outside its band, over that band's width, added up.",
    "Margin": "A player's final score less that of the others.",
}


def glossary(words: str) -> dict[str, str]:
    """The terms that these words use."""
    return {term: meaning for term, meaning in GLOSSARY.items() if re.search(rf"\b{term.split()[-1]}s?\b", words, re.I)}


def stand_ins(rules: RuleSet) -> str:
    """A warning for the top of a page, or nothing."""
    tiles = [tile for tile in rules.tiles if tile.stand_in and tile.copies]
    if not tiles:
        return ""
    sets = listed(sorted({tile.set for tile in tiles if tile.set}))
    return (
        f"Stand-in layouts: {sum(tile.copies for tile in tiles)} of the tiles{f' (from {sets})' if sets else ''} have"
        " roads, cities and fields that were made up, not copied from the real tiles. Real results may differ."
    )


def assumptions(rules: RuleSet) -> list[str]:
    notes = list(rules.notes)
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
