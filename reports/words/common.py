"""Findings that several studies make."""

from analysis.outcome import HIGHER, LOWER, Finding
from analysis.stats import BORDERLINE, FINE, UNDECIDED, by_value
from analysis.studies.games.findings import SMALL
from reports.model import Statement
from reports.text import listed, sentence_case, sentences
from reports.words.figures import figure, rough
from reports.words.run import Run, words
from reports.words.settings import amount, value_now
from reports.words.sureness import plain_verdict

MORE_GAMES = "Run it again with more --games. The games played so far are kept."


def now_to_try(run: Run, key: str, finding: Finding, way: str = "") -> str:
    """The sheet's "3 → 2 points" for the number under a key. `way` stands in for a number that is due but unknown."""
    now, advice = value_now(run.rules, key), finding.advice
    if now is None:
        return ""
    if advice and advice.step == "change" and advice.settings.get(key, now) != now:
        return f"{now} → {amount(key, advice.settings[key])}"
    if advice and advice.step == "redesign":
        return f"another rule in place of {amount(key, now)}"
    if finding.verdict == FINE or (advice and advice.step == "leave"):
        return f"keep {amount(key, now)}"
    if advice and advice.step == "change":
        return f"stays at {amount(key, now)}"
    if way and amount(key, now) != str(now):
        return f"{now} → {'fewer' if way in ('lower', 'less') else 'more'} points"
    return f"{amount(key, now)} → {way}" if way else f"now {amount(key, now)}"


def longer_run(games: int, wanted: str = "a number to try") -> str:
    return f"To get {wanted}, run it again with --games {games} or more."


@words("too few games")
def too_few_games(finding: Finding, run: Run) -> Statement:
    seen = listed((f"the {run.label(row)} is {figure(row)}" for row in by_value(finding.figures)), most=4)
    return Statement("Too few games to tell anything yet.", f"So far {seen}." * bool(seen), advice=MORE_GAMES)


@words("advice")
def advised_numbers(finding: Finding, run: Run) -> Statement:
    by_verdict: dict[str, list[str]] = {}
    for row in finding.figures:
        by_verdict.setdefault(plain_verdict(row), []).append(run.the(row.subject))
    after = [f"{sentence_case(verdict)}: {listed(names, most=6)}." for verdict, names in by_verdict.items()]
    return Statement(
        "The numbers to try were played together on new deals.",
        sentences(*after),
        advice="They are in recommended.toml: run it to see all that they change.",
        tone="fine" if set(by_verdict) <= {FINE, BORDERLINE} else "note",
    )


@words("first seat")
def first_seat(finding: Finding[bool], run: Run) -> Statement:
    share = finding.figures[0]
    headline = {
        HIGHER: "Going first helps.",
        LOWER: "Going first hurts.",
        SMALL: "Going first matters little.",
        UNDECIDED: "This run cannot tell whether going first helps.",
    }[finding.verdict]
    open_question = finding.verdict == UNDECIDED
    return Statement(
        headline,
        sentences(
            f"The {'team' if run.rules.team else 'player'} that begins wins {figure(share)} of the games.",
            "A much stronger player wins from any seat, so only games between equals show it."
            * (open_question and not finding.facts),
        ),
        tone="undecided" if open_question else "note",
        place="" if open_question else "game",
        effects=(("First seat wins", rough(share.value, share.unit)),),
    )


@words("length")
def length(finding: Finding, run: Run) -> Statement:
    turns, *endings = finding.figures
    how = "; ".join(f"{figure(row)} {run.name(row.subject)}" for row in by_value(endings) if row.value)
    effects = (("Turns in a game", rough(turns.value)),)
    return Statement(f"A game lasts {figure(turns)}.", f"How games end: {how}.", place="game", effects=effects)
