"""Refuses rules that have no meaning, or that the compiled records have no room for."""

from sim.model import RuleSet


def check(rules: RuleSet) -> None:
    """Raise `InputError` with every fault of these rules."""
