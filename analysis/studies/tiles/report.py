"""The study's outcome: its findings in order of importance, and what they rest on."""

from collections.abc import Iterator

from analysis.outcome import Finding, Outcome
from analysis.stats import listed
from analysis.studies.games.measures import GAME
from analysis.studies.seating import counted, table_in_words
from analysis.studies.tiles import advice_findings, choice_findings, game_findings, role_findings, tile_findings
from analysis.studies.tiles.charts import charts
from analysis.studies.tiles.evidence import Evidence
from analysis.studies.tiles.subjects import base_set, in_deck, shuffled_tiles, tile_name
from analysis.studies.tiles.tables import tables

_FINDINGS = (
    role_findings.flagged_roles,
    tile_findings.flagged_tiles,
    advice_findings.advised_numbers,
    role_findings.misplayed_roles,
    tile_findings.other_tiles,
    role_findings.other_roles,
)
_LESSER_FINDINGS = (  # among these, what is undecided comes last
    game_findings.expansion_effects,
    choice_findings.real_choices,
    tile_findings.marking_or_shape,
    tile_findings.timing,
)


def outcome(evidence: Evidence) -> Outcome:
    rules, deals = evidence.rules, evidence.ledger.row(GAME, "score").deals
    lead = (
        f"Games of {listed(rules.sets)} between {table_in_words(rules, evidence.lab.players)}: "
        f"{counted(deals, 'deal')} played freely, and more with one thing changed at a time."
    )
    findings = list(_findings(evidence)) if deals else []
    return Outcome(
        "Tile and role balance",
        lead,
        rules,
        evidence.ledger.frame(),
        findings or [Finding("Too few games are stored to say anything yet.", tone="undecided")],
        list(charts(evidence)),
        list(tables(evidence)),
        list(_assumptions(evidence)),
        dict(evidence.advice.settings) if evidence.advice and evidence.advice.settings else None,
    )


def _findings(evidence: Evidence) -> Iterator[Finding]:
    yield from (finding for find in _FINDINGS for finding in find(evidence))
    lesser = (finding for find in _LESSER_FINDINGS for finding in find(evidence))
    yield from sorted(lesser, key=lambda finding: (finding.tone != "problem", finding.tone == "undecided"))
    yield from game_findings.left_out(evidence)


def _assumptions(evidence: Evidence) -> Iterator[str]:
    rules, players = evidence.rules, evidence.lab.players
    yield (
        "A tile or role is fine when it lies inside its band, too strong or too weak when outside, and else undecided. "
        "Verdicts use wider intervals than those shown, which hold for all tiles or all roles at once, and allow for "
        "the error of the band's own ends."
    )
    if base_set(rules) != "base":
        yield f"The tiles of {base_set(rules)} are taken as the base game, since it is the largest set."
    shuffled = {tile.id for tile in shuffled_tiles(rules)}
    if fixed := [tile_name(tile) for tile in rules.tiles if in_deck(rules, tile) and tile.id not in shuffled]:
        yield f"No draw value is given for {listed(fixed)}: chance does not decide who draws it."
    if len({player.name for player in players}) > 1:
        yield f"Restricted play seats {players[0].name}, the first strategy, against itself."
    if rules.team:
        yield (
            "In team games a margin is in game points, which only break ties: look at the figures in wins too. A tile "
            "counts for the team that the deal's first order gives it to, even if the game ends before it is drawn."
        )
    if any(check.setup.rules.tiles != rules.tiles for check in evidence.robustness.checks):
        yield (
            "Other layouts put the markings of the stand-in tiles on other shapes and fields. Furnished layouts give "
            "them shields, gardens, farmhouses and sheds as often as base tiles have them. Both are judged by the "
            "bands of the rules as asked."
        )
