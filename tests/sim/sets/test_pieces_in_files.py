"""What a file is told about pieces, acts, dice and chains that have no meaning or no end."""

import re

import pytest
from set_files import EXAMPLES, load, refusal

from sim.sets import load_rules
from sim.words import describe_rule

WOLF = '[piece.wolf]\n[rule.wake]\nwhen = "laid"\nput = "wolf"\n'  # four lines
GUIDE = (EXAMPLES.parent / "docs" / "expansions.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("rule", "line", "said"),
    [
        ('when = "laid"\nwalks = "wolf"', 7, "did you mean 'walk'"),
        ('when = "laid"\nmove = "wolf"', 7, 'write put = "ID"'),
        ('when = "laid"\nwalk = "wolfe"', 7, "did you mean 'wolf'"),
        ('when = "laid"\npoints = "d6"', 7, 'roll = "d6"'),
        ('when = "laid"\nwalk = "wolf"\nsteps = "forever"', 8, "a walk must have an end"),
        ('when = "laid"\nwalk = "wolf"\nsteps = 1000', 8, "a walk must have an end"),
        ('when = "after"\nrule = "r"\nwalk = "wolf"', 7, "the chain has no end"),
        ('when = "laid"\nroll = "d6"\npoints = 1\nif_roll = 7', 9, "can never fire"),
        ('when = "laid"\nwalk = "wolf"\nsteps = "roll"', 8, "nothing is rolled"),
        ('when = "laid"\ndraw = "sack"\npoints = 1', 7, "[bag.NAME]"),
        ('when = "turn-start"\nwalk = "wolf"', 7, 'write when = "drawn"'),
        ('when = "laid"\nmay = true\nfree = "ransom"', 8, "can never fire"),
        ('when = "laid"\nput = "wolf"\nroll = "d3"', 8, "nothing uses the number"),
        ('when = "laid"\nprice = 2\npoints = 3', 7, "no effect without may"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, rule, line, said):
    message = refusal(tmp_path, f"{WOLF}[rule.r]\n{rule}\n")
    assert said in message
    assert f"line {line}," in message


def test_a_rule_about_a_piece_that_nothing_puts_is_refused(tmp_path):
    message = refusal(tmp_path, '[piece.wolf]\n[rule.r]\nwhen = "laid"\nwalk = "wolf"')
    assert "line 1, piece.wolf: it never comes onto the map" in message


def test_two_dice_add_up(tmp_path):
    rules = load(tmp_path, '[rule.r]\nwhen = "laid"\nroll = "2d6"\npoints = 1')
    assert (len(rules.rules[0].roll), rules.rules[0].roll.count(7)) == (36, 6)
    assert "rolls two dice of 1 to 6" in describe_rule(rules, "r")


def test_a_neutral_figure_is_pointed_to_pieces(tmp_path):
    assert "line 2, figure.bard.neutral" in (message := refusal(tmp_path, "[figure.bard]\nneutral = true"))
    assert "[piece.ID]" in message


@pytest.mark.parametrize("recipe", re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL), ids=lambda text: text.split()[0])
def test_each_recipe_of_the_guide_is_a_whole_file(tmp_path, recipe):
    rules = load(tmp_path, recipe)
    assert (rules.notes, rules.as_played != load_rules(["base"]).as_played) == ((), True)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("figure.beekeeper.spared_by", "dragon-eats"),
        ("rule.flight.to_on", "road, city, monastery, miller"),
        ("figure.wagon.roles", "monk, miller"),
        ("rule.take-gold.of", "road, city, monastery, miller"),
    ],
)
def test_the_rulings_on_millers_and_beekeepers_are_rule_keys(key, value):
    sets = ["base", "millers-beekeepers", "princess-and-dragon", "abbey-and-mayor", "gold-mines", "flying-machines"]
    usual, changed = (load_rules(sets, settings=settings) for settings in ({}, {key: value}))
    assert (usual.figures, usual.rules) != (changed.figures, changed.rules)
