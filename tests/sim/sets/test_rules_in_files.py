"""Rules, tokens and counts as files give them: their messages, their keys and their sentences."""

import pytest
from set_files import EXAMPLES, by_id, load

from sim.errors import InputError
from sim.sets import change, load_rules
from sim.words import describe_figure, describe_marking, describe_role, describe_rule, describe_task, describe_token

TOWER = '[marking.tower]\n[tile.tower]\nlike = "U with a tower"\n'
TRADERS = load_rules(["base", "traders-and-builders", "besiegers", "hut.toml"], folder=EXAMPLES)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('when = "placed"\npoints = 1', 'line 5, rule.r.when: unknown word .placed.: write "laid"'),
        ('when = "laid"\nat = "towr"\npoints = 1', "line 6, rule.r.at: .* did you mean 'tower'"),
        ('when = "laid"\nat = "road"\npoints = 1', "is a terrain: name it under of"),
        ('when = "laid"\ngain = "wine"', r"line 6, rule.r.gain: unknown token 'wine'"),
        ('when = "laid"\ntoken = "wine"', 'write gain = "wine"'),
        ('when = "laid"\naward = "king"', 'write record = "ID"'),
        ('when = "laid"\nfollower = "big"\npoints = 1', "under at"),
        ('when = "laid"', "it does nothing"),
        ('when = "laid"\nwhere = "3x3"\npoints = 1', "where to count but not what"),
        ('when = "laid"\nwhere = ["xx", "xx"]\nwhat = "tiles"\npoints = 1', "odd number of rows"),
        ('when = "laid"\npoints = 1\nmay = true', "only sending figures home can be a choice"),
        ('when = "finished"\nof = "field"\npoints = 1', "line 6, rule.r.of: the rule can never fire: a field"),
        ('when = "end"\npoints = 1', "can never fire, since nobody moves at the end"),
        ('when = "end"\nwho = "holders"\npoints = 1', "can never fire, since this event has no place"),
        ('when = "laid"\nat = "tower"\nwho = "owner"\npoints = 1', "can never fire, .* add late = true"),
        ('when = "laid"\nat = "volcano"\npoints = 1', "can never fire: no tile has 'volcano'"),
        ('when = "finished"\nof = "city"\nat = "tower"\npoints = 1', "no tile has both 'tower' and 'city'"),
        ('when = "turn-start"\nhome = {}', "nobody chooses before the draw"),
    ],
)
def test_a_wrong_rule_is_explained_with_its_line(tmp_path, keys, said):
    with pytest.raises(InputError, match=said):
        load(tmp_path, f"{TOWER}[rule.r]\n{keys}")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[marking.x]\nwhen_placed = 3", r'\[rule.ID\] with when = "laid"'),
        ('[marking.x]\ntoken = "wine"', r"\[token.ID\]"),
        ("[award.longest]\npoints = 10", r"an award is a \[token.ID\]"),
        ("[follower.giant]\ncount = 1", r"\[figure.ID\]"),
        ("[figure.dragon]\nneutral = true", "cannot be expressed"),
        ("[token.gold]\nmost = 5", "nobody can get it"),
        ('[marking.x]\ncounts_as = "x"', "counts as another marking itself"),
        ('[marking.x]\non = "city"\nfactor = "twice"', "expected a number such as 2 or 0.5"),
    ],
)
def test_a_guess_points_to_the_right_key(tmp_path, text, said):
    with pytest.raises(InputError, match=said):
        load(tmp_path, text)


def test_a_plain_count_of_tiles_still_ignores_its_terrain_and_says_so(tmp_path):
    role = '[role.guard]\nstands_on = ["tower"]\nend = {{ where = "{}", what = "tiles", terrain = "road", points = 1 }}'
    plain, general = (load(tmp_path, TOWER + role.format(where)) for where in ("3x3", "plus"))
    assert (by_id(plain.roles, "guard").end.required, plain.has_mechanisms) == ((), False)
    assert 'having = ["road"]' in plain.notes[0]
    assert by_id(general.roles, "guard").end.required == ("road",)


def test_a_dump_has_only_the_mechanisms_that_are_used():
    plain = load_rules(["base", "abbot"]).model_dump()
    assert not {"rules", "tokens"} & plain.keys()
    assert list(plain["figures"][0]) == ["id", "name", "set", "count", "strength", "meeple", "recall"]
    assert type(TRADERS).model_validate_json(TRADERS.model_dump_json()) == TRADERS


def test_a_file_may_have_the_name_and_the_ids_of_an_official_set(tmp_path):
    (tmp_path / "cult.toml").write_text('[marking.shrine]\non = "city"\n[tile.sa]\nlike = "E with a shrine"')
    rules = load_rules(["base", "cult.toml"], folder=tmp_path)
    assert (rules.tiles[-1].id, rules.tiles[-1].set, by_id(rules.markings, "shrine").max_near) == ("sa", "cult", None)


def test_rules_tokens_and_tables_within_them_have_keys():
    keys = {"token.wine.most": 5, "rule.escape.home_how_many": "all", "role.hermit.stage1_plus1_points": 9}
    rules = change(TRADERS, keys | {"marking.siege.factor": "1/2", "rule.builder.enabled": False})
    assert (by_id(rules.tokens, "wine").most, by_id(rules.rules, "escape").home.how_many) == (5, "all")
    assert (by_id(rules.roles, "hermit").stages[0].plus[0].points, by_id(rules.markings, "siege").factor) == (9, 0.5)
    assert describe_rule(rules, "builder").endswith("It is switched off.")


@pytest.mark.parametrize(
    ("describe", "name", "said"),
    [
        (describe_rule, "wine", "When a city is finished, the mover gains 1 wine token per wine in that feature."),
        (describe_token, "wine", "At the end whoever has the most, alone or in a tie, scores 10."),
        (describe_figure, "pig", "Its feature pays its owner 1 more per finished city at the end."),
        (describe_marking, "siege", "For a field its city counts as 2."),
        (describe_role, "hermit", "1 per tile with a city on the four diagonal neighbours, plus 4."),
    ],
)
def test_the_sentences_follow_from_the_data(describe, name, said):
    assert said in describe(TRADERS, name)


def test_a_task_may_count_tokens(tmp_path):
    task = '[task.cellar]\npoints = 1\nkind = "standing"\nmeasure = "tokens"\nof = "wine"\nthreshold = 2'
    rules = load(tmp_path, task, others=("base", "traders-and-builders"), team=True)
    assert describe_task(rules, "cellar") == "Hold at least 2 wine tokens."
