"""Whatever loads can be played and described, and whatever does not load gets a plain message."""

import re
from contextlib import suppress
from random import Random

import pytest
from generated_sets import generated_rules, write_generated
from set_files import content

from sim.action_words import action_terms
from sim.errors import InputError
from sim.sets import change, load_rules, settings_of
from sim.sets.layouts import other_layouts
from sim.sets.new import create
from sim.task_words import task_terms
from sim.team_words import team_rules
from sim.words import describe_action, describe_role, describe_task, task_names

JUNK = ['""', "-1", "1e99", "nan", "true", "[]", "[[1]]", "{}", "{a = 1}", '"city"', '"with"', '"to , ;"', "2024-01-01"]
JUNK += ['"road N to"', '"field inner borders"', '"0 shields"', '"NN"', '["."]', '"field"', '"²"', "[{}]", '"x-0"']


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_a_generated_set_can_be_copied_described_and_changed(tmp_path, seed):
    sets = write_generated(tmp_path, seed)
    rules = load_rules(sets, team=True, folder=tmp_path)
    create("copy", source=sets[-1], folder=tmp_path)
    assert content(load_rules([*sets[:-1], "copy.toml"], team=True, folder=tmp_path)) == content(rules)
    sentences = [describe_role(rules, name) for name in rules.role_ids]
    sentences += [term for task in rules.tasks for term in task_terms(rules, task.id)]
    sentences += [term for action in rules.actions for term in action_terms(rules, action.id)]
    sentences += [sentence for said in team_rules(rules).values() for sentence in said]
    assert len({task_names(rules)[task.id] for task in rules.tasks}) == len(rules.tasks)
    sentences += [describe_task(rules, task.id) for task in rules.tasks]
    sentences += [describe_action(rules, action.id) for action in rules.actions]
    assert all(sentence.endswith(".") and "  " not in sentence for sentence in sentences)
    assert content(change(rules, settings_of(rules))) == content(rules)
    guessed = rules.model_copy(update={"tiles": tuple(t.model_copy(update={"stand_in": True}) for t in rules.tiles)})
    assert len(other_layouts(guessed, seed, furnished=True).tiles) == len(rules.tiles)


def damaged(text, dice):
    lines = text.splitlines()
    for at in dice.sample(range(len(lines)), 3):
        key, equals, _ = lines[at].partition("=")
        words = re.split(r"\b", lines[at])
        del words[dice.randrange(len(words))]
        lines[at] = dice.choice(["", "".join(words), *[f"{key}= {dice.choice(JUNK)}" if equals else ""] * 4])
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_a_damaged_file_loads_or_gets_a_plain_message(tmp_path, seed):
    sets, dice, refused = write_generated(tmp_path, seed), Random(seed), 0
    text = (tmp_path / sets[-1]).read_text("utf-8")
    for _ in range(25):
        (tmp_path / sets[-1]).write_text(damaged(text, dice), "utf-8")
        refused += 1
        with suppress(InputError):
            load_rules(sets, team=True, folder=tmp_path)
            refused -= 1
    assert refused > 10


def test_a_large_generated_set_is_near_every_limit(tmp_path):
    rules = generated_rules(tmp_path, 0, team=True, large=True)
    assert (len(rules.terrains), len(rules.markings), len(rules.tasks), len(rules.actions)) == (14, 60, 100, 32)
    assert sum(tile.copies for tile in rules.tiles) > 600
