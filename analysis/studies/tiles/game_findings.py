"""What the report says of the game as a whole: with and without the expansion, and what is left to check."""

from collections.abc import Iterator, Mapping

import polars as pl

from analysis.outcome import Finding
from analysis.search.variants import CHANGE
from analysis.stats import Estimate, certainty, figure, listed, said
from analysis.studies.examples import extreme, typical
from analysis.studies.games.measures import GAME
from analysis.studies.robustness import by_sign
from analysis.studies.seating import capital
from analysis.studies.tiles.evidence import Evidence
from analysis.studies.tiles.expansion import Removal, removals

TRAITS = {
    (GAME, "score"): "scores",
    (GAME, "stronger_wins"): "the weight of skill",
    ("seat:0", "win_share"): "the first seat's wins",
    (GAME, "lead_changes"): "lead changes",
    (GAME, "comebacks"): "comebacks",
    (GAME, "decided_by_one_scoring"): "games decided by one scoring",
    (GAME, "discards"): "discards",
}
MOST_PARTS = 6


def changes(evidence: Evidence, removal: Removal) -> dict[tuple[str, str], Estimate]:
    rows = {key: evidence.ledger.row(key[0], key[1] + CHANGE, removal.name) for key in TRAITS}
    return {key: row for key, row in rows.items() if row.value is not None}


def _clear(rows: Mapping[tuple[str, str], Estimate], among: int) -> dict[tuple[str, str], Estimate]:
    return {key: row for key, row in rows.items() if row.reading.sign(among)}


def _with_and_without(evidence: Evidence, key: tuple[str, str], removal: Removal) -> str:
    whole, without = evidence.ledger.row(*key), evidence.ledger.row(*key, removal.name)
    return f"{whole.reading.label} is {said(whole)} against {said(without, unit=False)}"


def expansion_effects(evidence: Evidence) -> Iterator[Finding]:
    found = [removal for removal in removals(evidence.rules) if changes(evidence, removal)]
    if found:
        yield _whole(evidence, found[0])
    if found[1:]:
        yield from _parts(evidence, found[1:])


def _whole(evidence: Evidence, removal: Removal) -> Finding:
    rows = changes(evidence, removal)
    clear, sure = _clear(rows, len(rows)), certainty(*rows.values())
    told = "; ".join(_with_and_without(evidence, key, removal) for key in (clear or list(rows)[:1]))
    text = f"With it and without, {told}."
    if same := [TRAITS[key] for key in rows if key not in clear]:
        text += f" No clear change in {listed(same, 'or')}."
    if not clear:
        return Finding(f"This run shows no effect of {removal.words} on the game.", text, sure, tone="undecided")
    moves = {verb: [TRAITS[k] for k, r in clear.items() if r.sign == s] for verb, s in (("raises", -1), ("lowers", 1))}
    effect = ", and ".join(f"{verb} {listed(traits)}" for verb, traits in moves.items() if traits)
    caveat = evidence.robustness.caveat(
        {f"the change in {TRAITS[key]} without it": row for key, row in clear.items()}, by_sign
    )
    games = (
        *typical(evidence.rows, pl.col("score"), "a typical game"),
        *extreme(evidence.rows, pl.col("win") * pl.col("worst_deficit"), "the greatest comeback"),
    )
    return Finding(f"Adding {removal.words} {effect}.", text, sure, caveat=caveat, games=games)


def _parts(evidence: Evidence, parts: list[Removal]) -> Iterator[Finding]:
    among = len(parts) * len(TRAITS)
    clear = [(removal, rows) for removal in parts if (rows := _clear(changes(evidence, removal), among))]
    if not clear:
        return
    clear.sort(key=lambda pair: -abs(changes(evidence, pair[0])[GAME, "score"].value or 0))
    text = " ".join(
        f"{capital(removal.name)}, "
        + listed(f"{row.reading.label} changes by {figure(row, signed=True)}" for row in rows.values())
        + "."
        for removal, rows in clear[:MOST_PARTS]
    )
    sure = certainty(*(row for _, rows in clear for row in rows.values()))
    caveat = "Fewer tiles also make a shorter game, which lowers scores by itself."
    yield Finding(f"Of its parts, leaving out {clear[0][0].words} moves scores most.", text, sure, caveat=caveat)


def left_out(evidence: Evidence) -> Iterator[Finding]:
    if evidence.unplayed:
        yield Finding(
            "A longer run would check more.",
            f"Not played here: {'; '.join(evidence.unplayed)}.",
            advice=f"Run the same command with --games {evidence.games_for_all}. The games played so far are kept.",
        )
