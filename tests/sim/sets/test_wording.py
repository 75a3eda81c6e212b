import pytest
from set_files import EXAMPLES

from sim.sets import BUILT_IN, change, load_rules
from sim.words import describe_action, describe_role, describe_task

RULES = load_rules(
    [*{*BUILT_IN} - {"tower"}, "herald.toml", "miller-task.toml", "draw-five.toml"], team=True, folder=EXAMPLES
)


@pytest.mark.parametrize(
    ("describe", "name", "settings", "said"),
    [
        (describe_role, "miller", {"role.miller.points": 4}, "scores 4 per unfinished city that its field borders"),
        (describe_role, "miller", {"role.miller.end_points": 0}, "At the end it scores nothing."),
        (
            describe_role,
            "herald",
            {},
            "A meeple on a tower. When its 3×3 block is full it scores 2 per shield in the 5×5",
        ),
        (describe_role, "beekeeper", {}, "It may then stay"),
        (describe_role, "local-butcher", {}, "or 1 along an unfinished one"),
        (describe_role, "farmer", {"terrain.field.end_points": 4}, "4 per finished city"),
        (describe_task, "road-10", {"task.road-10.threshold": 8}, "finished road worth at least 8 points."),
        (describe_task, "city-lead", {}, "at least 2 more cities than the other team, with at least 13 tiles"),
        (describe_task, "farm-5", {"team.farm_counts_unfinished": True}, "beside at least 5 cities. Each"),
        (describe_task, "drops", {"task.drops.own": True}, "scored at least 3 finished cities of exactly 2 tiles."),
        (describe_task, "miller-9", {}, "Score a miller worth at least 9 points."),
        (describe_action, "draw-three", {"action.draw-three.tiles": 4}, "draw 4 and keep one"),
        (describe_action, "draw-five", {}, "once a game"),
        (describe_action, "claim-free", {}, "road, city or monastery"),
    ],
)
def test_sentences_follow_the_data(describe, name, settings, said):
    assert said in describe(change(RULES, settings), name)


def test_everything_built_in_has_a_sentence_of_its_own():
    sentences = [describe_role(RULES, name) for name in RULES.role_ids]
    sentences += [describe_task(RULES, task.id) for task in RULES.tasks]
    sentences += [describe_action(RULES, action.id) for action in RULES.actions]
    assert len(set(sentences)) == 13 + 14 + 9
