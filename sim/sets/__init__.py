"""Turns set files into a checked `RuleSet`."""

from sim.sets.checks import check
from sim.sets.library import BUILT_IN, describe_sets
from sim.sets.loading import load_box, load_rules
from sim.sets.settings import change, settings_of

__all__ = ["BUILT_IN", "change", "check", "describe_sets", "load_box", "load_rules", "settings_of"]
