"""A move packed into one integer.

| verb | further parts |
|---|---|
| DRAW, DISCARD | none |
| KEEP | subject: which of the tiles drawn |
| PLACE | cell, rot, spot, figure; with the spot TAKE_BACK, subject is the post |
| STAY, GO_HOME | none |
| CHOOSE | which of DECLINE, ADD_SECOND and SEND_HOME, and: |
| - a second figure | spot, figure |
| - sending home | subject: the figure, or ALL_FIGURES + the post |
| BUY | action, and by its effect: |
| - rotate | subject: the tile; rot |
| - move | subject: the tile; cell, rot |
| - recall | subject: the figure, or ALL_FIGURES + the post |
| - claim | subject: the tile; spot, figure |
| - change-task | subject: the old task; cell: the new one, where it is chosen |

A cell is a slot of the frontier. A spot is NO_SPOT, SEGMENT_SPOT + a segment, ROLE_SPOT + a role, or TAKE_BACK.
"""

from sim.core.jit import kernel

DRAW, DISCARD, KEEP, PLACE, STAY, GO_HOME, BUY, CHOOSE = range(8)
DECLINE, ADD_SECOND, SEND_HOME = CHOOSE, CHOOSE | 1 << 3, CHOOSE | 2 << 3
NO_SPOT, SEGMENT_SPOT, ROLE_SPOT, TAKE_BACK = 0, 1, 16, 62
NO_MOVE = -1


@kernel
def placement(cell: int, rot: int) -> int:
    return PLACE | with_target(0, cell, rot)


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
    return move | subject << 31


@kernel
def verb_of(move: int) -> int:
    return move & 7


@kernel
def choice_of(move: int) -> int:
    return move & 255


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
    return move >> 28 & 7


@kernel
def subject_of(move: int) -> int:
    return move >> 31 & 1023
