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
        ('when = "finished"\nof = "field"\npoints = 1', "line 6, rule.r.of: the rule can never fire: a field"),
        ('when = "end"\npoints = 1', "can never fire, since nobody moves at the end"),
        ('when = "end"\nwho = "holders"\npoints = 1', "can never fire, since this event has no place"),
        ('when = "laid"\nat = "tower"\nwho = "owner"\npoints = 1', "can never fire, .* add late = true"),
        ('when = "laid"\nat = "volcano"\npoints = 1', "can never fire: no tile has 'volcano'"),
        ('when = "finished"\nof = "city"\nat = "tower"\npoints = 1', "no tile has both 'tower' and 'city'"),
        ('when = "turn-start"\nhome = {}', "nobody chooses or rolls before the draw"),
        ('when = "scored"\nof = "field"\npoints = 1', 'never fire: a field is scored only at the end, .* "holders"'),
        ('when = "finished"\nat = "monk"\npoints = 1', "line 6, rule.r.at: .* city or road, where no monk stands"),
        ('when = "finished"\nof = "road"\nat = "knight"\npoints = 1', "a road, where no knight stands"),
        ('when = "finished"\nof = "tower"\nwho = "holders"\npoints = 1', "never fire: no figure stands on a tower"),
        ('when = "laid"\nat = "tower"\nwho = "owner"\nlate = true\npoints = 1', 'write when = "figure-placed"'),
        ('when = "laid"\nof = "monastery"\nwho = "holders"\npoints = 1', "never fire: .* add late = true"),
        ('when = "finished"\nof = "shield"\nnot_at = "shield"\npoints = 1', "rules out all that of names"),
        ('when = "finished"\nlate = true\nwhere = "feature"\nfigures = "knight"\npoints = 1', "gone home by then"),
        ('when = "laid"\nonly_if = { where = "plus", what = "tiles", at_least = 6 }\npoints = 1', "has 5 cells"),
        ('when = "laid"\nonly_if = { where = "map", markings = "volcano" }\npoints = 1', "no tile has 'volcano'"),
        ('when = "laid"\nwhere = "map"\nfigures = "pig"\npoints = 1', "line 7, rule.r.figures: unknown figure"),
        ('when = "laid"\nwhat = "tokens"\npoints = 1', "counts tokens but names none"),
        ('when = "laid"\nof = "U"\npoints = 1', "is a tile: give it a marking"),
        ('when = "laid"\nwho = "opponents"\npoints = 1', 'line 6, rule.r.who: .* write "others"'),
        ('when = ["laid", "finished"]\npoints = 1', "write a rule for each"),
        ('when = "surrounded"\npoints = 1', 'write "finished", and name the building under of'),
        ('when = "laid"\nhome = true', "say which figures go"),
        ('when = "laid"\nhome = { count = 2 }', "write how_many"),
        ('when = "finished"\nadd_rate = 2', "a marking or a figure changes what a feature pays"),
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
        ("[marking.x]\nwhen_finished = 3", '"finished", and name the marking under of'),
        ('[role.x]\ntoken = "wine"', r"\[token.ID\]"),
        ('[figure.x]\ncount = 1\nterrains = "cty"', "line 3, figure.x.terrains: unknown terrain"),
        ('[role.x]\n[[role.x.stages]]\nwhen = "full"\npoints = 1', "line 2, role.x.stages.1: "),
        ("[figure.dragon]\nneutral = true", "that nobody owns is a"),
        ("[token.gold]\nmost = 5", "nobody can get it"),
        ('[marking.x]\ncounts_as = "x"', "counts as another marking itself"),
        ('[marking.x]\non = "city"\nfactor = "twice"', "expected a number such as 2 or 0.5"),
    ],
)
def test_a_guess_points_to_the_right_key(tmp_path, text, said):
    with pytest.raises(InputError, match=said):
        load(tmp_path, text)


def test_a_building_under_at_is_told_from_one_under_of(tmp_path):
    rule = '[rule.r]\nwhen = "finished"\nat = "{}"\npoints = 1\n'
    with pytest.raises(InputError, match='for its 3×3 block write of = "hall"'):
        load(tmp_path, rule.format("hall") + '[marking.hall]\n[tile.hall]\nlike = "B with a hall"')
    assert 'write of = "monastery" in place of at' in load(tmp_path, rule.format("monastery")).notes[0]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('when = "scored"\nof = "shield"', "When a city with a shield is scored, the mover scores 3. It does not hold"),
        ('when = "finished"\nof = "knight"', "When a city is finished"),
        ('when = "laid"\nwhere = "tile"\nwhat = "tiles"\nquadrant = "ne"', "3 for the tile itself, if it lies north"),
    ],
)
def test_a_rule_is_worded_as_it_is_played(tmp_path, keys, said):
    assert said in describe_rule(load(tmp_path, f"[rule.r]\npoints = 3\n{keys}"), "r")


def test_a_plain_count_of_tiles_still_ignores_its_terrain_and_says_so(tmp_path):
    role = '[role.guard]\nstands_on = ["tower"]\nend = {{ where = "{}", what = "tiles", terrain = "road", points = 1 }}'
    plain, general = (load(tmp_path, TOWER + role.format(where)) for where in ("3x3", "plus"))
    assert (by_id(plain.roles, "guard").end.required, plain.has_mechanisms) == ((), False)
    assert 'having = ["road"]' in plain.notes[0]
    assert by_id(general.roles, "guard").end.required == ("road",)


def test_a_dump_holds_the_mechanisms():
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
        (describe_marking, "siege", "For a field its city counts as 2, however many it has."),
        (describe_role, "hermit", "1 per tile with a city on the four diagonal neighbours, plus 4."),
    ],
)
def test_the_sentences_follow_from_the_data(describe, name, said):
    assert said in describe(TRADERS, name)


def test_a_task_may_count_tokens(tmp_path):
    task = '[task.cellar]\npoints = 1\nkind = "standing"\nmeasure = "tokens"\nof = "wine"\nthreshold = 2'
    rules = load(tmp_path, task, others=("base", "traders-and-builders"), team=True)
    assert describe_task(rules, "cellar") == "Hold at least 2 wine tokens."
