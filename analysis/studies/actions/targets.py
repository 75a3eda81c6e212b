"""What a fair price list is."""

from analysis.spec.experiment import Experiment
from analysis.spec.settings import Range, Share, read_table
from sim.errors import InputError
from sim.model import Action, Part, RuleSet
from sim.sets.problems import Problems


class Targets(Part):
    purchases: Range = (2.0, 6.0)  # of all actions, per team and game
    share: Range = (0.4, 2.0)  # of purchases, as a multiple of an equal share
    edge: Share = 0.03  # of win share, either side of the mean edge
    abuse: Share = 0.55  # the most that a team may win by leaning on one action

    @classmethod
    def of(cls, experiment: Experiment) -> "Targets":
        return read_table(cls, experiment.targets, "targets")


def on_sale(rules: RuleSet) -> list[Action]:
    return [action for action in rules.actions if action.enabled]


def studied(experiment: Experiment, rules: RuleSet) -> list[Action]:
    """Those in focus, or all that are on sale."""
    focus = experiment.in_focus("action")
    return [action for action in on_sale(rules) if action.id in focus or not focus]


def check_targets(experiment: Experiment, rules: RuleSet) -> None:
    """Refuse targets that no price list could meet."""
    targets, actions, problems = Targets.of(experiment), on_sale(rules), Problems()
    if not actions:
        raise InputError("no action is on sale in these rules: set action.ID.enabled = true for at least one")
    for key, (low, high) in (("purchases", targets.purchases), ("share", targets.share)):
        if low < 0 or low == high:
            problems.add(f"[targets] {key}", "needs two different numbers, neither below 0")
    if not targets.share[0] < 1 < targets.share[1]:
        problems.add("[targets] share", "must have 1 inside it, since the actions' shares average one equal share")
    if targets.abuse <= 0.5:
        problems.add("[targets] abuse", "must be above 0.5, which a team wins by not leaning on anything")
    turns = (sum(tile.copies for tile in rules.tiles) + 1) // 2
    most = min(turns, sum(action.limit or turns for action in actions))
    if targets.purchases[0] > most:
        problems.add(
            "[targets] purchases", f"asks for {targets.purchases[0]:g}, but a team can buy at most {most} a game"
        )
    least = targets.purchases[0] * targets.share[0] / len(actions)
    for action in actions:
        if 0 < action.limit < least:
            problems.add(
                "[targets]", f"purchases and share ask for {least:g} of {action.id}, but its limit is {action.limit}"
            )
    problems.report()
