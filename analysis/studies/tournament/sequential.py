"""When a head-to-head may stop: two of Wald's sequential tests, one for each entrant (Sobel and Wald, 1949)."""

import math
from collections.abc import Iterator

from analysis.stats import FEWEST_DEALS, UNDECIDED, Reading

STRONGER, WEAKER, LEVEL = "stronger", "weaker", "level"
FALSE_WINNER = 0.025  # the chance, for each of two equal entrants, of being called stronger
MISSED_WINNER = 0.05  # the chance of calling them level although one leads by the margin
GROWTH = 1.4


def looks(deals: int) -> Iterator[int]:
    """The numbers of deals after which the test is made. They do not depend on the budget, but for the last."""
    look = FEWEST_DEALS + 10
    while look < deals:
        yield look
        look = int(look * GROWTH)
    yield deals


def decision(share: Reading, margin: float) -> str:
    """What the win share so far says of the first entrant, where a lead of `margin` over a half matters."""
    if share.groups < FEWEST_DEALS or not share.known:
        return UNDECIDED
    variance = max(share.error, share.unseen) ** 2
    evidence = margin * (abs(share.value - 0.5) - margin / 2) / variance  # the log likelihood ratio, for the leader
    if evidence >= math.log((1 - MISSED_WINNER) / FALSE_WINNER):
        return STRONGER if share.value > 0.5 else WEAKER
    return LEVEL if evidence <= math.log(MISSED_WINNER / (1 - FALSE_WINNER)) else UNDECIDED
