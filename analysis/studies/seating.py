"""Who plays against whom."""

from sim.model import RuleSet


def sides(rules: RuleSet, seats: int) -> int:
    """The parties that can win. Seat s belongs to side s % sides."""
    return 2 if rules.team else seats
