"""What the team variant should feel like: the [bands] of its tasks and the [targets] of its prices."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator

from analysis.spec.experiment import Experiment
from analysis.spec.settings import Range, Share, as_number, read_table
from sim.errors import InputError
from sim.model import Action, Part, RuleSet
from sim.sets.problems import Problems


class TaskBands(Part):
    hand_luck: Share = 0.53  # the most that the better hand may win
    casual_hand_luck: Share = 0.55  # and at the second skill level
    win_share: Share = 0.04  # of a task's holders, either side of even
    fulfilled: Range = (0.15, 0.85)  # by its holders, before the game ends
    tier_gap: Annotated[float, BeforeValidator(as_number)] = 0.0  # how much more often a cheaper tier is fulfilled
    length: Share = 0.15  # either side of the length with the present tasks
    pair: Share = 0.02  # either side of what two tasks add up to

    @classmethod
    def of(cls, experiment: Experiment) -> "TaskBands":
        return read_table(cls, experiment.bands, "bands")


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


def need_teams(experiment: Experiment) -> None:
    if not experiment.team:
        raise InputError(f"the {experiment.study} study is of the team variant: leave out team = false")
    if experiment.aims:
        raise InputError(
            "[aims] names precedents for tiles: aims for tasks go under [bands], for prices under [targets]"
        )


def check_bands(experiment: Experiment, rules: RuleSet) -> None:
    """Refuse aims that no deck of tasks could meet."""
    problems = Problems()
    for key, message in _band_faults(TaskBands.of(experiment), rules):
        problems.add(f"[bands] {key}", message)
    problems.report()


def _band_faults(bands: TaskBands, rules: RuleSet) -> Iterator[tuple[str, str]]:
    assert rules.team
    (least, most), hand, goal = bands.fulfilled, rules.team.hand, rules.team.points_to_win
    for key in ("hand_luck", "casual_hand_luck"):
        if getattr(bands, key) <= 0.5:
            yield key, "must be above 0.5, which the better hand wins when the deal decides nothing"
    if bands.win_share >= 0.5:
        yield "win_share", "is how far from even a task's holders may win: for 46% to 54% write 0.04"
    if not 0 <= least < most <= 1:
        yield "fulfilled", "needs two different shares from 0 to 1, such as [0.15, 0.85]"
        return
    steps = len(set(hand)) - 1
    if bands.tier_gap * steps >= most - least:
        yield "tier_gap", f"{steps + 1} tiers cannot lie {bands.tier_gap:g} apart and all within fulfilled's band"
    ladder = sum(points * (least + max(bands.tier_gap, 0) * len({p for p in hand if p > points})) for points in hand)
    if goal <= sum(hand) and 2 * ladder > sum(hand) + goal - 1:
        yield (
            "fulfilled",
            f"asks each team for {ladder:.1f} task points a game, but a game ends when one of them has {goal}, so they "
            f"cannot average over {(sum(hand) + goal - 1) / 2:g}: lower its first number, or raise team.points_to_win",
        )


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
