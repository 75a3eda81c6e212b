import tomllib

import pytest
from set_files import by_id, content, load, picture

from sim.errors import InputError
from sim.model import RuleSet
from sim.sets import BUILT_IN, change, check, load_rules, settings_of
from sim.sets.entries import keys_of
from sim.sets.settings import all_keys
from sim.sets.source import KINDS

RULES = load_rules(BUILT_IN, team=True)


def role(settings, name):
    return by_id(change(RULES, settings).roles, name)


def test_a_roles_points_are_those_of_every_stage_in_play():
    beekeeper = role({"role.beekeeper.points": 5}, "beekeeper")
    assert ([stage.points for stage in beekeeper.stages], beekeeper.end.points) == ([5, 5], 2)
    assert [stage.points for stage in role({"role.beekeeper.stage2_points": 5}, "beekeeper").stages] == [2, 5]


def test_what_a_role_counts_changes_in_play_and_at_the_end():
    miller = role({"role.miller.what": "Finished"}, "miller")
    assert (miller.stages[0].what, miller.end.what) == ("finished", "finished")
    assert role({"role.beekeeper.markings": "meadow"}, "beekeeper").end.markings == ("meadow",)


def test_a_role_set_to_nothing_pays_nothing_on_unfinished_roads_either():
    assert role({"role.local-butcher.end_points": 0}, "local-butcher").end.unfinished_points == 0
    both = {"role.local-butcher.end_unfinished_points": 3, "role.local-butcher.end_points": 0}
    assert role(both, "local-butcher").end.unfinished_points == 3


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("terrain.city.points", "3", 3),
        ("marking.shield.points", 4.0, 4),
        ("marking.inn.rate", "None", "none"),
        ("figure.meeple.count", " 6 ", 6),
        ("tile.windmill-U.copies", "0", 0),
        ("role.beekeeper.inner_pays_once", "TRUE", True),
        ("task.road-10.threshold", "8.0", 8),
        ("task.heart.shape", "s / n", ("S", "N")),
        ("action.swap-tile.price", 0, 0),
        ("action.claim-free.terrains", '["road"]', ("road",)),
        ("team.allow_debt", "yes", True),
        ("team.hand", "[3, 2, 2]", (3, 2, 2)),
    ],
)
def test_a_key_changes_its_value_and_is_recorded(key, typed, value):
    changed = change(RULES, {key.upper(): typed})
    assert changed.settings == ((key, value),)
    assert settings_of(changed).get(key, "none") == value
    assert content(changed) != content(RULES)


def test_aliases_and_nested_tables_name_the_same_number():
    plain = content(change(RULES, {"terrain.city.points": 3}))
    assert content(change(RULES, {"role.knight.points": 3})) == plain
    assert content(change(RULES, {"terrain": {"city": {"points": 3}}})) == plain


def test_giving_every_key_its_own_value_changes_nothing():
    assert change(RULES, settings_of(RULES)) == RULES


def test_the_recorded_settings_rebuild_the_rules():
    rules = RULES
    for key, value in [
        ("role.beekeeper.stage2_points", 7),
        ("role.local-butcher.end_points", 0),
        ("role.beekeeper.points", 1),
        ("role.knight.points", 5),
        ("terrain.city.points", 2),
        ("role.local-butcher.end_points", 3),
        ("role.beekeeper.stage2_points", 4),
    ]:
        rules = change(rules, {key: value})
    assert content(load_rules(BUILT_IN, team=True, settings=dict(rules.settings))) == content(rules)
    assert RuleSet.model_validate_json(rules.model_dump_json()) == rules


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("role.miler.points", 1, "did you mean 'miller'"),
        ("role.miller.pionts", 1, "did you mean 'role.miller.points'"),
        ("rol.miller.points", 1, "did you mean 'role.miller.points'"),
        ("task.road-11.threshold", 1, "unknown task 'road-11'"),
        ("team.alow_debt", True, "did you mean 'team.allow_debt'"),
        ("role.miller.where", "fields", "Choose from 3x3, "),
        ("role.miller.end_only", "perhaps", "true or false"),
        ("group.medow.copies", 3, "did you mean 'meadow'"),
        ("tile.U.sides", "road road", "four terrains"),
        ("speed", 1, "show rules"),
        ("role.miller.points", "many", "expected a whole number"),
        ("role.miller.points", 2.5, "expected a whole number"),
        ("role.miller.points", True, "expected a whole number"),
        ("role.miller.points", "1,000", "expected a whole number"),
        ("role.miller.points", 10**30, "huge"),
        ("role.miller.points", 1001, "to 1000"),
        ("team.allow_debt", "perhaps", "true or false"),
        ("action.swap-tile.price", -1, "action.swap-tile: price cannot be negative"),
        ("task.road-10.points", 0, "from 1"),
        ("team.hand", "4", "cannot be dealt"),
        ("tile.U.copies", 600, "the limit is 640"),
        ("tile.U.copies", -1, "cannot be negative"),
        ("tile.RA.copies", 0, "start tile"),
        ("tile.RA.copies", 2, "one source"),
    ],
)
def test_a_wrong_key_or_value_is_explained(key, value, said):
    with pytest.raises(InputError) as caught:
        change(RULES, {key: value})
    assert said in str(caught.value)


def test_team_keys_need_teams():
    with pytest.raises(InputError, match="add --team"):
        load_rules(["base"], settings={"action.swap-tile.price": 2})


@pytest.mark.parametrize("update", [{"sides": (4,)}, {"sides": (0, 0)}, {"halves": (1,)}, {"terrain": "lava"}])
def test_rules_made_by_hand_are_checked_too(update):
    tile = RULES.tiles[0]
    broken = tile.model_copy(update={"segments": (tile.segments[0].model_copy(update=update), *tile.segments[1:])})
    with pytest.raises(InputError, match=r"tile\.A: "):
        check(RULES.model_copy(update={"tiles": (broken, *RULES.tiles[1:])}))


def test_every_key_of_a_file_is_a_rule_key():
    listed = {(thing, key.field) for thing, key in all_keys(RULES)}
    for kind, model in KINDS.items():
        for part in getattr(RULES, f"{kind}s"):
            assert {(f"{kind}.{part.id}", field) for field in keys_of(model)} <= listed


@pytest.mark.slow
def test_each_key_takes_the_value_that_it_shows():
    shown = ("role.miller", "role.monk", "role.knight", "group.meadow", "task.heart", "tile.dairy-2", "marking.inn", "")
    for thing, key in all_keys(RULES):
        if thing in shown:
            assert change(RULES, {f"{thing}.{key.field}".lstrip("."): key.read()}) == RULES


@pytest.mark.parametrize(
    "text",
    [
        'start = "U"',
        "task.road-10.enabled = false",
        "task.heart = { enabled = false, bonus = 2 }",
        'terrain.city.colour = "#102030"',
        'terrain.road.role = "thief"',
        'marking.garden = { name = "Park", end_points = 1 }',
        'role.monk = { lying = true, source = "cloister", spot = "role" }',
        'role.monk.end = { where = "5x5", what = "tiles", points = 2 }',
        'role.monk.stages = [{ when = "surrounded", where = "ring", what = "tiles", points = 2 }]',
    ],
)
def test_a_line_means_the_same_as_a_rule_key_and_in_a_set_file(tmp_path, text):
    by_key = load_rules(["base"], team=True, settings=tomllib.loads(text))
    assert content(by_key) == content(load(tmp_path, text, team=True))
    assert by_key != load_rules(["base"], team=True) and by_key.settings
    assert load_rules(["base"], team=True, settings=dict(by_key.settings)) == by_key
    assert RuleSet.model_validate_json(by_key.model_dump_json()) == by_key


def test_a_task_that_a_file_takes_out_comes_back_in_its_place(tmp_path):
    without = load(tmp_path, "task.city-18.enabled = false\ntask.heart.enabled = false", team=True)
    assert len(without.tasks) == len(RULES.tasks) - 2
    assert change(without, {"task.heart.enabled": True, "task.city-18.enabled": "yes"}).tasks == RULES.tasks


@pytest.mark.parametrize(
    ("settings", "face"),
    [
        ({"markings": "inn"}, ["road N S + inn", "field NNW SSW WSW WNW", "field NNE ENE ESE SSE"]),
        ({"like": "B"}, ["field NNW NNE ENE ESE SSE SSW WSW WNW", "monastery"]),
        (
            {"sides": "CFCF", "segments": "city N S"},
            ["city N S", "field ENE ESE > city N S", "field WSW WNW > city N S"],
        ),
        ({"north": "field"}, ["road S", "field NNW NNE ENE ESE SSE SSW WSW WNW"]),
    ],
)
def test_a_tiles_face_has_keys_too(settings, face):
    assert picture(by_id(load_rules(["base"], settings={"tile": {"U": settings}}).tiles, "U")) == face


@pytest.mark.parametrize("size", [0, 3, 10, 16, 33])
def test_a_group_is_resized_in_proportion(size):
    tiles = zip(RULES.tiles, change(RULES, {"group.meadow.copies": size}).tiles, strict=True)
    pairs = [(old.copies, new.copies) for old, new in tiles if old.group == "meadow"]
    assert sum(new for _, new in pairs) == size
    assert all(abs(new - old * size / 16) < 1 for old, new in pairs)


def test_all_of_a_roles_rates_move_together():
    butcher, miller = role({"role.local-butcher.rates": 6}, "local-butcher"), role({"role.miller.rates": 1}, "miller")
    assert (butcher.stages[0].points, butcher.end.points, butcher.end.unfinished_points) == (6, 6, 3)
    assert (miller.stages[0].points, miller.end.points) == (1, 1)


def test_a_role_can_score_only_at_the_end():
    beekeeper = role({"role.beekeeper.end_only": True, "role.beekeeper.end.points": 3}, "beekeeper")
    assert (beekeeper.stages, beekeeper.end.points) == ((), 3)
