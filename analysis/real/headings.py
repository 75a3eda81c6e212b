"""What the words on a score sheet mean."""

import re
import unicodedata

from sim.model import RuleSet
from sim.sets.rows import SUM_WORDS
from sim.words import name_of, plural

LONGEST_NAME = 60
GAME, DATE, SERIAL, PLAYER, TEAM, SCORE, NOTES = "game", "date", "number", "player", "team", "score", "notes"
TASK_POINTS, TASKS, PURCHASES, TURNS = "task points", "tasks", "purchases", "turns"
POINTS = "points "  # before a source's id
LABELS = (DATE, GAME, SERIAL)  # they say which game it is
WINNER, LOSER, OPPONENT = "winner", "loser", "opponent"

_WORDS = {
    GAME: "game games game_id game_no game_nr game_number game_# match round table session spiel partie joc игра "
    "партия",
    SERIAL: "id no nr # n°",
    DATE: "date day when evening datum data дата",
    PLAYER: "player name who player_name spieler jucător jucator nume игрок имя",
    TEAM: "team side team_name echipa echipă команда",
    SCORE: "score scores total final final_score points pts total_points total_score game_points result punkte scor "
    "puncte очки счёт счет",
    TASK_POINTS: "task_points task_point task_pts task_score taskpoints tp",
    TASKS: "tasks tasks_done",
    PURCHASES: "purchases buys bought actions actions_bought",
    TURNS: "turns length game_length last_turn tiles_laid tiles_placed tiles_played length_turns length_in_turns",
}
_SUMMARIES = (
    *SUM_WORDS, "sums", "subtotal", "overall", "mean", "average", "averages", "avg", "median", "maximum", "minimum",
    "best", "worst", "highest", "lowest", "wins", "count", "stdev", "std", "σ", "ø", "⌀", "summe", "gesamt",
    "durchschnitt", "mittelwert", "moyenne", "medie", "среднее", "сумма",
)  # fmt: skip
_ASIDES = (
    "notes note comment comments remark remarks winner winners winning won win place rank position seat colour color "
    "players minutes mins duration time hours seconds tiles year month week season margin difference diff gap lead "
    "spread rating elo location venue expansion expansions sets started starter first start end ending age fun rounds "
    "moves left number combined minuten dauer minute durata минуты время"
)
ASIDES = {*_ASIDES.split(), *_SUMMARIES} - {"total"}  # a heading with such a word is not a player's name
OTHER_SOURCE_NAMES = {"farm": "field", "cloister": "monastery", "town": "city"}
NOT_NOTED = ("-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "x")

_WORD = re.compile(r"[^\s_:()\[\]\d-]+|\d+")
_NUMBER = re.compile(r"[+−-]?\d{1,18}(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")


def number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(cell) else None


def is_noted(cell: str) -> bool:
    return bool(cell) and cell.lower() not in NOT_NOTED


def folded(text: str) -> str:
    """The same for two ways to type one word."""
    return unicodedata.normalize("NFKC", text).lower()


def key_of(text: str) -> str:
    return "_".join(_WORD.findall(folded(text[:LONGEST_NAME]).strip("*. ")))


def owner_key(owner: str) -> str:
    """`Player 1`, `P1` and `1` are the same one, and so are `Anna` and `Anna's`."""
    return re.sub(r"^(player|team|seat)_|^[pt]_(?=\d)|['’]s$", "", key_of(owner))


def names_a_summary(text: str) -> bool:
    return any(word.strip(".") in _SUMMARIES for word in key_of(text).split("_"))


def members(team: str) -> int:
    """How many players a name such as `Anna & Ben` stands for."""
    return len(re.split(r"(?<=\w)(?:\s*[&+/,]\s*|\s(?:and|und|și|и)\s)(?=\w)", team))


class Headings:
    def __init__(self, rules: RuleSet) -> None:
        self.fields = _sources(rules) | {word: field for field, words in _WORDS.items() for word in words.split()}

    def meaning(self, heading: str) -> tuple[str, str]:
        """What a column holds, and whose it is: `Anna cities`, `score 2`. Neither, for a heading that may be a name."""
        heading = heading[:LONGEST_NAME]
        if field := self.fields.get(key_of(heading)):
            return field, ""
        if heading.startswith("#") or ASIDES.intersection(key_of(heading).split("_")):
            return NOTES, ""
        return self.owned(heading)

    def owned(self, heading: str) -> tuple[str, str]:
        words = list(_WORD.finditer(heading))
        for size in range(len(words) - 1, 0, -1):
            for said, rest in ((words[-size:], words[:-size]), (words[:size], words[size:])):
                field = self.fields.get(key_of(" ".join(word[0] for word in said)), "")
                if field and field not in (*LABELS, TURNS):
                    return field, heading[rest[0].start() : rest[-1].end()]
        return "", ""

    def names_a_game(self, heading: str) -> bool:
        """As `3`, `Game 3` and `3 May` do, above a column."""
        words = key_of(heading).split("_")
        begins = words[0][:1].isdigit() or words[0] == "g" or self.fields.get(words[0]) in LABELS
        return begins and any(char.isdigit() for char in heading) and not self.owned(heading)[0]

    def known(self, cells: list[str]) -> int:
        """How much a row looks like a header. Two names will do, and the only numbers are those of games."""
        filled = [cell for cell in cells if is_noted(cell)]
        numbers = [number for cell in filled if (number := number_in(cell)) is not None]
        counting = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
        if len(filled) < 2 or filled[0].startswith(("# ", "```")) or (numbers and not counting):
            return 0
        fields = [self.meaning(cell)[0] for cell in filled]
        found = sum(field not in ("", NOTES) for field in fields)
        if numbers and not (fields[0] in (PLAYER, TEAM, *LABELS) or not cells[0]):
            return 0
        return 2 * found + min(2, len(filled) - found)


def _sources(rules: RuleSet) -> dict[str, str]:
    """A source goes by its own name and by its figure's, in the plural too: city, knights, points_city."""
    names = OTHER_SOURCE_NAMES | {name_of(terrain): terrain.id for terrain in rules.terrains}
    names |= {terrain.role: terrain.id for terrain in rules.terrains if terrain.role}
    names |= {name: role.source or role.id for role in rules.roles for name in (role.id, name_of(role))}
    names |= {source: source for source in rules.sources}
    return {
        key_of(form): POINTS + source
        for name, source in names.items()
        if source in rules.sources
        for form in (name, plural(name), f"points {name}", f"{name} points")
    }
