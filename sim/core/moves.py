"""A move packed into one integer: a verb, and the parts that name its target, as `decisions` lists them.

A move answers the pending decision, declines it, or buys an action. A cell is a slot of the frontier. A spot is
NO_SPOT, SEGMENT_SPOT + a segment, ROLE_SPOT + a role, or TAKE_BACK.
"""

from sim.core.jit import kernel

ANSWER, DECLINE, BUY = range(3)
NO_SPOT, SEGMENT_SPOT, ROLE_SPOT, TAKE_BACK = 0, 1, 16, 62
NO_MOVE = -1


@kernel
def placement(cell: int, rot: int) -> int:
    return with_target(ANSWER, cell, rot)


@kernel
def purchase(action: int, subject: int) -> int:
    return with_subject(BUY | action << 3, subject)


@kernel
def with_target(move: int, cell: int, rot: int) -> int:
    return move | cell << 8 | rot << 20


@kernel
def with_figure(move: int, spot: int, figure: int) -> int:
    return move | spot << 22 | figure << 28


@kernel
def with_subject(move: int, subject: int) -> int:
    return move | subject << 32


@kernel
def verb_of(move: int) -> int:
    return move & 7


@kernel
def action_of(move: int) -> int:
    return move >> 3 & 31


@kernel
def cell_of(move: int) -> int:
    return move >> 8 & 4095


@kernel
def rot_of(move: int) -> int:
    return move >> 20 & 3


@kernel
def spot_of(move: int) -> int:
    return move >> 22 & 63


@kernel
def figure_of(move: int) -> int:
    return move >> 28 & 15


@kernel
def subject_of(move: int) -> int:
    return move >> 32 & 1023


@kernel
def by_rule(rule: int, target: int, kind: int, subject: int) -> int:
    """An answer to an errand. It says itself what sort of target it has, in the place of a cell."""
    return with_subject(with_figure(with_target(ANSWER, target, 0), NO_SPOT, kind), subject) | rule << 42


@kernel
def rule_of(move: int) -> int:
    return move >> 42 & 63
