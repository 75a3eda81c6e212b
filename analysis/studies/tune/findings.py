"""What a tuning tells the designer."""

from collections.abc import Iterator

from analysis.outcome import Finding
from analysis.search.gauge import ALL_RULES, written
from analysis.stats import UNDECIDED, Estimate, certainty, listed, said
from analysis.studies.actions import verdicts
from analysis.studies.actions.gauge import EDGE_GAP, SHARE_OF_PURCHASES
from analysis.studies.seating import capital
from analysis.studies.tasks.gauge import VERDICTS
from analysis.studies.teams.checks import caveat
from analysis.studies.teams.words import action_names, points, quoted, sentences, task_names
from analysis.studies.tune.tuning import PLACEHOLDER, REFITS_FROM, Tuning
from sim.sets import change

MOST_TOLD = 4


def findings(tuning: Tuning) -> list[Finding]:
    obstacles = [_action_obstacle(tuning, edge) for edge in verdicts.flagged_actions(tuning.ledger)]
    return [_advice(tuning), *obstacles, *_other_obstacles(tuning), *_before(tuning), *_task_verdicts(tuning)]


def targets(tuning: Tuning, variant: str = "") -> list[Estimate]:
    """The rows that the search aimed at."""
    rows = (row for row in tuning.ledger if row.variant == variant and not row.at and row.reading.band)
    return [row for row in rows if row.measure != "win_share"]


def old_name(tuning: Tuning) -> str:
    if not tuning.prices:
        return "the present numbers"
    return "the placeholder list" if tuning.before == PLACEHOLDER else "the present list"


def _numbers(tuning: Tuning) -> str:
    if not all(key.endswith(".price") for key in tuning.settings):
        return written(tuning.settings)
    names = action_names(tuning.lab.rules)
    return listed(
        f"{name} {tuning.settings[key]}" for a, name in names.items() if (key := f"action.{a}.price") in tuning.settings
    )


def _advice(tuning: Tuning) -> Finding:
    ledger = tuning.ledger
    missed, old, gain = (
        ledger.row(ALL_RULES, m, v) for m, v in (("miss", ""), ("miss", tuning.before), ("miss_change", ""))
    )
    thing = "price list" if tuning.prices else "set of numbers"
    blamed = listed(action_names(tuning.lab.rules)[edge.id] for edge in verdicts.flagged_actions(ledger))
    headline = {
        "fair": f"This {thing} meets every target: {_numbers(tuning)}.",
        UNDECIDED: f"This is the best {thing} found, and no target is clearly missed: {_numbers(tuning)}.",
        "unfair": f"No {thing} was found that meets every target{f', because of {blamed}' if blamed else ''}. "
        f"The nearest is {_numbers(tuning)}.",
    }[missed.verdict]
    evidence = [
        f"On fresh deals its miss, the total distance from the targets, is {said(missed)}, against {said(old)} for "
        f"{old_name(tuning)}.",
        *(
            f"{capital(check.when)} it is {said(ledger.row(ALL_RULES, 'miss', check.name))}"
            f"{verdicts.faults(ledger, action_names(tuning.lab.rules), check.name)}."
            for check in tuning.checks
        ),
    ]
    advice = "The numbers are in recommended.toml. Give that file to carcasim run to study them in full."
    if gain.value is not None and gain.value > 0:
        advice = f"It is no better than {old_name(tuning)}: search longer with a larger --games, or with wider bounds."
    unfitted = f"With --games {REFITS_FROM} or more it is also confirmed under two re-fits of the players."
    doubt = sentences([caveat(ledger, missed, tuning.checks), unfitted * (tuning.lab.games < REFITS_FROM)])
    sure = verdicts.certainty_of_miss(missed)
    return Finding(headline, sentences(evidence), sure, advice, doubt, verdicts.TONES[missed.verdict])


def _why_not(tuning: Tuning, subject: str, wanted: int) -> str:
    """Why the search did not move the subject's setting the way that would raise (1) or lower (-1) its measures."""
    knob = next((knob for knob in tuning.space.knobs if knob.subject == subject), None)
    if knob is None:
        return "Its number is fixed: free it under [tune] to let the search move it."
    value, way = tuning.settings[knob.key], wanted * knob.effect
    if value == 0 and way < 0:
        return "It costs nothing already, so no price can mend it: change what it does, or take it off sale."
    if value == (knob.low if way < 0 else knob.high):
        return f"It stands at its bound of {value}: widen that under [tune.bounds], or change the rule itself."
    return "The search found that the next whole number would miss this or another target by more."


def _action_obstacle(tuning: Tuning, edge: Estimate) -> Finding:
    ledger, name = tuning.ledger, action_names(tuning.lab.rules)[edge.id]
    price = next(a.price for a in change(tuning.lab.rules, tuning.settings).actions if a.id == edge.id)
    advice = _why_not(tuning, edge.subject, 1 if edge.verdict in ("dead", "too dear") else -1)
    if not any(ledger.row(edge.subject, measure).flagged for measure in (SHARE_OF_PURCHASES, EDGE_GAP)):
        advice = (
            "Abusers are fitted for the final list alone: give it a higher lower bound under [tune.bounds], and tune "
            "again."
        )
    headline = f"At {points(price)}, {name} is still {edge.verdict}."
    doubt = caveat(ledger, edge, tuning.checks)
    return Finding(headline, verdicts.evidence_on(ledger, edge.subject), certainty(edge), advice, doubt, "problem")


def _other_obstacles(tuning: Tuning) -> Iterator[Finding]:
    rows = [row for row in targets(tuning) if row.flagged and not row.subject.startswith("action:")]
    for row in sorted(rows, key=lambda row: -row.reading.overshoot):
        below = row.verdict == row.reading.verdicts[0]
        own = any(knob.subject == row.subject for knob in tuning.space.knobs)
        yield Finding(
            f"{capital(row.reading.label)} is still {'below' if below else 'above'} its band.",
            f"It is {said(row)}.",
            certainty(row),
            _why_not(tuning, row.subject, 1 if below else -1) if own else "",
            caveat(tuning.ledger, row, tuning.checks),
            "problem",
        )


def _before(tuning: Tuning) -> Iterator[Finding]:
    if tuning.prices:
        yield verdicts.list_finding(
            tuning.ledger, capital(old_name(tuning)), action_names(tuning.lab.rules), variant=tuning.before
        )
        return
    wrong = [row for row in targets(tuning, tuning.before) if row.flagged]
    told = [
        f"{capital(row.reading.label)} goes from {said(row)} to {said(tuning.ledger.row(row.subject, row.measure))}."
        for row in sorted(wrong, key=lambda row: -row.reading.overshoot)[:MOST_TOLD]
    ]
    if told:
        yield Finding("The present numbers miss their targets.", sentences(told), certainty(*wrong))


def _task_verdicts(tuning: Tuning) -> Iterator[Finding]:
    ledger, names = tuning.ledger, task_names(tuning.lab.rules)
    rows = [row for row in ledger.select("win_share", kind="task") if row.verdict and row.value is not None]
    pairs = [(ledger.row(row.subject, row.measure, tuning.before), row) for row in rows]
    decided = [(old, new) for old, new in pairs if len({old.verdict, new.verdict} - {UNDECIDED}) == 2]
    told = [
        f"The task {quoted(names[new.id])} goes from {old.verdict}, with a win share of {said(old)}, to {new.verdict}, "
        f"with {said(new)}."
        for old, new in decided[:MOST_TOLD]
    ]
    changes = ledger.select("win_share_change", kind="task")
    moved = sorted((row for row in changes if row.reading.sign(len(changes))), key=lambda row: -abs(row.reading.value))
    how = listed(f"{said(row, signed=True)} with {quoted(names[row.id])}" for row in moved[:MOST_TOLD])
    told.append(f"A team's win share changes by {how}." if moved else "No task's win share clearly changes.")
    for verdict in VERDICTS:
        if wrong := [quoted(names[row.id]) for row in rows if row.verdict == verdict]:
            told.append(f"{capital(verdict)} at the new prices: {listed(wrong)}.")
    if rows:
        which = listed(quoted(names[new.id]) for _, new in decided)
        headline = (
            f"The new prices change the verdict on {which}."
            if decided
            else "The new prices overturn no task's verdict."
        )
        yield Finding(headline, sentences(told), certainty(*changes))
