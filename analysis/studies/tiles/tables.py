"""The study's figures in full."""

from collections.abc import Iterator

from analysis.outcome import Table
from analysis.stats import Estimate
from analysis.stats.display import Cell, table
from analysis.studies.games.measures import GAME, sources
from analysis.studies.seating import capital
from analysis.studies.tiles.choices import choices
from analysis.studies.tiles.draws import STAGES
from analysis.studies.tiles.evidence import Evidence
from analysis.studies.tiles.expansion import removals
from analysis.studies.tiles.markings import ALONE
from analysis.studies.tiles.subjects import (
    in_deck,
    judged_roles,
    judged_tiles,
    playable_roles,
    role_name,
    shuffled_tiles,
    tile_name,
)
from sim.words import describe_role

EDGES = {"Edge per use": "edge_per_use", "Edge": "point_edge", "Edge in wins": "win_edge"}
USE = {
    "Taken": "take_rate",
    "Uses a game": "uses",
    "Points per use": "points_per_use",
    "Spread": "points_spread",
    "Turns tied up": "turns_tied_up",
    "Points per turn": "points_per_turn",
    "Finished": "finished",
}
CHARACTER = {
    "Score": (GAME, "score"),
    "Winning margin": (GAME, "winning_margin"),
    "First seat wins": ("seat:0", "win_share"),
    "Lead changes": (GAME, "lead_changes"),
    "Comebacks": (GAME, "comebacks"),
    "Winner's worst deficit": (GAME, "winner_deficit"),
    "Decided by one scoring": (GAME, "decided_by_one_scoring"),
    "Discards": (GAME, "discards"),
    "Stronger wins": (GAME, "stronger_wins"),
}


def tables(evidence: Evidence) -> Iterator[Table]:
    for lay_out in (_roles, _tiles, _choices, _expansion, _checks):
        yield from (found for found in lay_out(evidence) if len(found.data) and len(found.data.columns) > 1)


def _verdict(evidence: Evidence, row: Estimate) -> dict[str, Cell]:
    fails = "; ".join(check.when for check, _ in evidence.robustness.failures(row))
    return {"Verdict": row.verdict, "Games to decide": row.games_needed, "Does not hold": fails}


def _roles(evidence: Evidence) -> Iterator[Table]:
    rules = evidence.rules
    names = {role: role_name(rules, role) for role in playable_roles(rules)}

    def figures(role: str, measures: dict[str, str]) -> dict[str, Cell]:
        return {"Role": names[role], **{heading: evidence.role(role, m) for heading, m in measures.items()}}

    yield table(
        "Roles: edge",
        "What a player loses who may not take the role: in points of margin for each use and in all, and in wins.",
        ({**figures(role, EDGES), **_verdict(evidence, evidence.role(role, "edge_per_use"))} for role in names),
    )
    yield table(
        "Roles: use",
        "Taken: of the turns on which it was on offer, or for a figure of its own, of a player's games. Spread: the "
        "standard deviation of the points per use. Finished: the uses that scored before the end.",
        (figures(role, USE) for role in names),
    )
    rows = ({"Role": name, "Rule": describe_role(rules, role)} for role, name in names.items())
    yield table("Roles: rules", "The roles as they were played.", rows)


def _tiles(evidence: Evidence) -> Iterator[Table]:
    rules = evidence.rules
    yield table(
        "Tiles",
        "What drawing the tile does to the final margin, in points, and to the chance of winning.",
        (
            {
                "Tile": tile_name(tile),
                "Set": tile.set,
                "Copies drawn": in_deck(rules, tile),
                "Draw value": evidence.tile(tile.id),
                "In wins": evidence.tile(tile.id, "draw_win"),
                **_verdict(evidence, evidence.tile(tile.id)),
            }
            for tile in sorted(shuffled_tiles(rules), key=lambda tile: not evidence.tile(tile.id).verdict)
        ),
    )
    yield table(
        "Tiles: stage, marking and shape",
        "The draw value in each third of the game, and split into marking and shape with all marked tiles replaced "
        "by their twins at once. Marking alone: with only this tile replaced.",
        (
            {
                "Tile": tile_name(tile),
                **{stage.capitalize(): evidence.tile(tile.id, at=stage) for stage in STAGES},
                "Marking": evidence.tile(tile.id, "marking_value"),
                "Shape": evidence.tile(tile.id, "shape_value"),
                "Marking alone": evidence.tile(tile.id, "marking_value", ALONE),
            }
            for tile in judged_tiles(rules) or shuffled_tiles(rules)
        ),
    )


def _choices(evidence: Evidence) -> Iterator[Table]:
    row = evidence.ledger.row
    yield table(
        "Choices",
        "How often free players take each option, and the points lost by always taking it. Fine: that is a real loss.",
        (
            {
                "Option": option.words,
                "Chosen": row(option.subject, "chosen"),
                "Cost a game": row(option.subject, "always_cost"),
                "Cost a decision": row(option.subject, "cost_per_choice"),
                **_verdict(evidence, row(option.subject, "cost_per_choice")),
            }
            for choice in choices(evidence.rules)
            for option in choice.options
        ),
    )


def _expansion(evidence: Evidence) -> Iterator[Table]:
    row, huge = evidence.ledger.row, evidence.survey.settings.huge_scoring
    played = ["", *(r.name for r in removals(evidence.rules) if row(GAME, "score", r.name).value is not None)]
    yield table(
        "The game with and without",
        "Comebacks: games won from behind at half time. Decided by one scoring: the winner's largest scoring was "
        f"{huge:g} points or more, and more than the winning margin. Stronger wins: an expert among casual players.",
        ({"Rules": v or "all in play", **{h: row(*key, v) for h, key in CHARACTER.items()}} for v in played),
    )
    yield table(
        "Score by source",
        "A player's mean points in a game.",
        (
            {"Source": name, **{capital(v or "all in play"): row(f"source:{source}", "points", v) for v in played}}
            for source, name in sources(evidence.rules).items()
        ),
    )


def _checks(evidence: Evidence) -> Iterator[Table]:
    rules = evidence.rules
    subjects = [(role_name(rules, role), evidence.role(role, "edge_per_use")) for role in judged_roles(rules)]
    subjects += [(tile_name(tile), evidence.tile(tile.id)) for tile in judged_tiles(rules)]
    rows = (
        {"Role or tile": name, "As asked": row.verdict}
        | {capital(check.setup.name): again.verdict for check, again in evidence.robustness.repeats(row)}
        for name, row in subjects
    )
    if evidence.robustness.checks:
        yield table("Verdicts under other assumptions", "Their figures are in estimates.csv, by variant.", rows)
