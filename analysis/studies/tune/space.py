"""What a tuning may search."""

from dataclasses import replace

from analysis.search.knobs import pay_knobs, price_knob, rate_knob, threshold_knob, tier_knob
from analysis.search.space import Space
from analysis.spec.experiment import Experiment
from analysis.studies.actions.targets import on_sale
from analysis.studies.tasks.gauge import dealt_tasks
from analysis.studies.tasks.thresholds import adjustable
from analysis.studies.tiles.advice import by_family
from analysis.studies.tiles.contents import own_roles
from sim.model import RuleSet


def space_of(experiment: Experiment, rules: RuleSet) -> Space:
    groups = {
        "prices": [price_knob(action) for action in on_sale(rules)],
        "roles": [knob for role in own_roles(rules) if (knob := rate_knob(rules, f"role:{role}"))],
        "rules": pay_knobs(rules),
        "thresholds": [knob for task in adjustable(rules) if (knob := threshold_knob(task))],
        "tiers": [tier_knob(t, rules.team.hand) for t in rules.tasks if rules.team and t.id in dealt_tasks(rules)],
    }
    space = Space.of(experiment, rules, groups)
    return replace(space, knobs=tuple(by_family(rules, space.knobs)))
