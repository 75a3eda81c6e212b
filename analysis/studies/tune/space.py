"""What a tuning may search."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.search.knobs import Knob, pay_knobs, price_knob, rate_knob, task_knob, tier_knob
from analysis.search.space import Space, for_advice
from analysis.spec.experiment import Experiment
from analysis.studies.teams.aims import on_sale
from analysis.studies.teams.tasks import dealt_tasks
from analysis.studies.tiles.advice import by_family
from analysis.studies.tiles.contents import own_roles
from sim.model import RuleSet


def _groups(rules: RuleSet) -> dict[str, list[Knob]]:
    dealt = [task for task in rules.tasks if task.id in dealt_tasks(rules)]
    return {
        "prices": [price_knob(action) for action in on_sale(rules)],
        "roles": [knob for role in own_roles(rules) if (knob := rate_knob(rules, f"role:{role}"))],
        "rules": pay_knobs(rules),
        "thresholds": [task_knob(task, rules) for task in dealt],
        "tiers": [tier_knob(task, rules.team.hand) for task in dealt if rules.team],
    }


def space_of(experiment: Experiment, rules: RuleSet) -> Space:
    space = Space.of(experiment, rules, _groups(rules))
    return replace(space, knobs=tuple(by_family(rules, space.knobs)))


def advice_space(experiment: Experiment, rules: RuleSet, groups: Sequence[str]) -> Space:
    """For a study that advises on these groups, or on the part of them that is in focus."""
    knobs, focus = [knob for group in groups for knob in _groups(rules)[group]], experiment.focus
    return Space.within(for_advice(experiment, rules, [knob for knob in knobs if knob.subject in focus or not focus]))
