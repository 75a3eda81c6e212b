"""Who outnumbered whom on a road, city or field."""

from collections.abc import Collection, Sequence

from reports.text import listed, possessive
from sim.core.state import Scoring
from sim.game.position import Position

TEAMS = ("Team A", "Team B")


def contest(position: Position, scoring: Scoring, paid: Collection[int], names: Sequence[str]) -> dict[int, str]:
    """A remark for each seat that had any strength there, unless it was alone."""
    own = {seat: n for seat in range(len(names)) if (n := scoring.strength >> 8 * seat & 255)}
    if position.book.rules.terrains[scoring.claim].holders == "all" or len(own) < 2:
        return {}
    pooled = position.tables.pooled_majority
    side = {seat: TEAMS[seat % 2] if pooled else names[seat] for seat in own}
    strength = {side[seat]: sum(own[other] for other in own if side[other] == side[seat]) for seat in own}
    winners = list(dict.fromkeys(side[seat] for seat in own if seat in paid))

    def against(sides: Sequence[str]) -> str:
        return listed([f"{possessive(each)} {strength[each]}" for each in sides])

    def remark(seat: int) -> str:
        mine, others = strength[side[seat]], [each for each in strength if each != side[seat]]
        if seat in paid:
            verb = "a tie for the majority" if len(winners) > 1 else "the majority"
            return f"{verb}, with {mine} against {against(others)}" * bool(others)
        if side[seat] in winners:
            return "a team-mate is paid for it"
        lost = "outnumbered" if any(strength[each] > mine for each in others) else "the tie is lost"
        return f"{lost}, with {mine} against {against(winners or others)}"

    return {seat: remark(seat) for seat in own}
