"""The findings on what an expansion adds: roles, figures, markings, rules, tokens, whole sets, and their choices."""

from collections.abc import Sequence

from analysis.outcome import Finding
from analysis.stats import BORDERLINE, FINE, UNDECIDED, WITHHELD, Estimate, scarce
from analysis.studies.tiles.contents import has_own_figure
from analysis.studies.tiles.findings import Facts
from analysis.studies.tiles.measure import DRAW_VALUE, HAPPENS, LUCK, STAKE, TAKEOVER, WORTH
from analysis.studies.tiles.standard import ABOUT
from analysis.subject import Subject
from analysis.verdicts import NO_CHOICE, TOO_WEAK, Likeness, Verdict
from reports.model import Row, Statement
from reports.text import listed, sentences
from reports.words import rates
from reports.words.figures import figure, number, rough, tables
from reports.words.names import precedent_name, set_name
from reports.words.run import Run, words
from reports.words.sureness import TOO_FEW

FRACTIONS = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth", 20: "a twentieth"}
QUALITIES = {WORTH: "strong", TAKEOVER: "weighty", STAKE: "weighty", LUCK: "swingy", DRAW_VALUE: "swingy"}


def plain(verdict: str) -> str:
    return {UNDECIDED: TOO_FEW, WITHHELD: "no verdict"}.get(verdict, verdict)


def like(likeness: Likeness | None) -> str:
    """ "about as strong as the abbot", "1.8 times as strong as the big meeple"."""
    if likeness is None or likeness.measure not in QUALITIES:
        return ""
    kind, times = Subject(likeness.subject).kind, likeness.times
    other = {"set": likeness.name}
    if likeness.subject == f"tile:{likeness.name}":  # one that players hold has a name of its own
        other["tile"] = f"the tile {likeness.name} of {set_name(likeness.set)}"
    as_it = f"as {QUALITIES[likeness.measure]} as {other.get(kind) or 'the ' + precedent_name(likeness.name)}"
    if times > ABOUT:
        return f"{number(times, places=int(times < 9.95))} times {as_it}"
    if times >= 1 / ABOUT:
        return f"about {as_it}"
    if times * max(FRACTIONS) * ABOUT < 1:
        return f"nowhere near {as_it}"
    return f"{'two thirds' if times > 0.58 else FRACTIONS[min(FRACTIONS, key=lambda n: abs(n * times - 1))]} {as_it}"


def beside(run: Run, row: Estimate, measure: str) -> Estimate:
    """Another figure of the same subject at the same table."""
    return run.outcome.ledger.table(row.players).row(row.subject, measure, row.variant)


def _fact(run: Run, row: Estimate) -> str:
    """The figure that decides, in a few words."""
    if row.measure == HAPPENS:
        return f"it comes up in {rough(row.value, 'share')} of games" if row.value else "it never came up"
    if row.measure in (WORTH, STAKE) and beside(run, row, "uses").value == 0:
        return "nobody takes it" if row.measure == WORTH else "it never came up"
    share, edge = beside(run, row, "share_of_score").value, beside(run, row, "point_edge")
    worth = f"under {rough(max(edge.high or 0, 0.1))}" if row.verdict == TOO_WEAK else rough(edge.value)
    return {
        WORTH: f"worth {worth} points a game",
        STAKE: f"pays {rough(abs(share or 0), 'share')} of all points",
        TAKEOVER: f"{'costs' if (share or 0) < 0 else 'brings'} {rough(abs(share or 0), 'share')} of all points",
        LUCK: f"the draw of its tiles swings {rough(abs(row.value or 0))} points",
        DRAW_VALUE: f"drawing it is worth {rough(row.value, signed=True)} points",
    }[row.measure]


def note(run: Run, verdict: Verdict) -> str:
    """What it is like, why it is out of line, and where the number of players changes that."""
    if verdict.verdict == WITHHELD:
        causes = listed("it" if cause == verdict.subject else run.the(cause) for cause in verdict.misplayed)
        return f"the players misplay {causes}"
    if verdict.verdict == UNDECIDED:
        return ""
    by_verdict: dict[str, list[int]] = {}
    for table in verdict.tables:
        by_verdict.setdefault(table.verdict, []).append(table.players or 0)
    here = by_verdict.pop(verdict.verdict)
    together = _together(run, verdict)
    elsewhere = [f"{plain(other)} with {tables(seats)}" for other, seats in by_verdict.items()]
    if verdict.flagged:
        at = f" with {verdict.figure.players} players" * (len(verdict.tables) > 1)
        why = ", ".join(filter(None, [_fact(run, verdict.figure) + at, like(verdict.like) * verdict.comes_up]))
        return "; ".join([together + why, *elsewhere])
    near = f"{_near(verdict.figure)}{f' with {tables(here)} players' * bool(elsewhere)}" * (
        verdict.verdict == BORDERLINE
    )
    return "; ".join(filter(None, [like(verdict.like) and together + like(verdict.like), near]))


def _together(run: Run, verdict: Verdict) -> str:
    """What follows is true of its family."""
    families = {each.subject: each.parts for each in run.facts(Facts).elements.families}
    others = [part for part in families.get(Subject(verdict.figure.subject), ()) if part != verdict.subject]
    if verdict.figure.kind != "family":
        return ""
    return f"with {run.the(others[0]) if len(others) == 1 else f'{len(others)} like it' if others else 'its like'}, "


def _near(row: Estimate) -> str:
    band, value = row.reading.band or (0, 0), row.reading.value
    return f"nearly {row.reading.verdicts[abs(value - band[1]) < abs(value - band[0])]}"


@words("element")
def element(finding: Finding[Verdict], run: Run) -> Statement:
    verdict, subject = finding.facts, Subject(finding.subject)
    name = "the whole set" if subject.kind == "set" and len(run.facts(Facts).elements.sets) == 1 else run.name(subject)
    the = f"{run.name(subject)} as a whole" if subject.kind == "set" else run.the(subject)
    own = [each.players or 0 for each in verdict.tables if each.verdict == verdict.verdict]
    where = f" with {tables(own, 'or')} players" * (len(own) < len(verdict.tables))
    link = ":" if verdict.verdict in (UNDECIDED, WITHHELD) else " is"
    varied = any(each.kind == "judged variant" and each.subject == subject for each in run.outcome.findings)
    return Statement(
        f"{the}{link} {plain(verdict.verdict)}{where}.",
        evidence(run, verdict),
        advice=rates.advice(run, finding),
        rows=(
            Row(name + " as it is now" * varied, plain(verdict.verdict), *rates.cell(run, finding), note(run, verdict)),
        ),
    )


def evidence(run: Run, verdict: Verdict) -> str:
    """At the table that speaks for the box."""
    row, subject = verdict.figure, Subject(verdict.subject)
    if scarce(row):
        return ""
    edge, wins, share, luck, crowding = (
        beside(run, row, measure) for measure in ("point_edge", "win_edge", "share_of_score", LUCK, "crowding")
    )
    it = "them" if row.kind == "family" else "it"
    crowded = f"{rough(abs(crowding.value or 0), 'share')} {'more' if crowding.sign > 0 else 'less'}"
    return sentences(
        f"The {run.name(row.subject)} are judged together, as parts of one effect." * (row.kind == "family"),
        f"With {row.players} players:" * (len(verdict.tables) > 1),
        f"A player who must do without {it} loses {figure(edge)} a game, and {figure(wins)} of wins."
        * (edge.value is not None),
        f"One who may use {it} scores {crowded} from roads, cities, fields and monasteries." * abs(crowding.sign),
        f"The share of all points that is due to {it} is {number(share.value, 'share')}%." * (share.value is not None),
        f"The draw of the tiles for {it} usually moves a lead by {number(abs(luck.value or 0))} points."
        * bool(luck.sign),
        _use(run, subject, row.players),
        _lines(run, row),
        *(f"With {each.players} it is {like(each.like)}." for each in _changes_of_likeness(verdict)),
    )


def _changes_of_likeness(verdict: Verdict) -> list[Verdict]:
    told = {like(each.like): each for each in verdict.tables[::-1] if like(each.like)}
    return sorted(told.values(), key=lambda each: each.players or 0) if len(told) > 1 else []


def _use(run: Run, subject: Subject, players: int | None) -> str:
    taken, each = (run.outcome.ledger.table(players).row(subject, m) for m in ("take_rate", "points_per_use"))
    if taken.value is None:
        return ""
    offered = subject.kind == "role" and not has_own_figure(run.rules, subject.id)
    how = "It is taken on {} of the turns that offer it" if offered else "A player meets it in {} of games"
    return how.format(figure(taken)) + f", and it scores {figure(each)} a time" * (each.value is not None) + "."


def _lines(run: Run, row: Estimate) -> str:
    ends = [
        number(end, row.unit) + "%" * (row.unit == "share") for end in (row.band_low, row.band_high) if end is not None
    ]
    allowed = (
        f"from {ends[0]} to {ends[1]}"
        if len(ends) == 2
        else f"{'from' if row.band_high is None else 'up to'} {ends[0]}"
    )
    return f"The {run.label(row)} is {figure(row, unit=False)}, and the precedents allow {allowed}."


@words("choice")
def choice(finding: Finding[Sequence[Verdict]], run: Run) -> Statement:
    chief = finding.facts[0]
    which, first = listed(sorted(run.name(each.subject) for each in finding.facts), "or"), run.name(chief.subject)
    there = " with the numbers to try" * bool(chief.figure.variant)
    costs = (
        f"Always {run.name(row.subject)} costs {figure(row)} a time." for row in finding.figures if not scarce(row)
    )
    headline = {
        NO_CHOICE: f"Always {first} is good enough{there}, so it is no real choice.",
        FINE: f"{which} is a real choice{there}.",
        BORDERLINE: f"{which} is barely a choice{there}.",
    }.get(finding.verdict, f"Too few games to tell whether {which} is a real choice.")
    row = Row(first, NO_CHOICE, *rates.cell(run, finding), note="doing so every time loses next to nothing")
    return Statement(headline, sentences(*costs), advice=rates.advice(run, finding), rows=(row,) * chief.flagged)


@words("rule sheet")
def rule_sheet(finding: Finding, run: Run) -> Statement:
    rules = "with all the advice" if run.outcome.recommended else "as it is"
    return Statement(
        f"The rule sheet has the expansion {rules}.",
        "It is rules.html, and recommended.toml holds the same rules: give that to carcasim play, or to carcasim show "
        "tiles --print. The sheet's worked scorings are from these games.",
    )
