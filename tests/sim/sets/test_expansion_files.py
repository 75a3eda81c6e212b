import re

import pytest
from set_files import EXAMPLES, by_id, content, load, refusal

from sim import limits
from sim.errors import InputError
from sim.model import Count, Stage, Team
from sim.sets import load_rules
from sim.sets.entries import TOP_KEYS, keys_of
from sim.sets.source import KINDS

TOWER = '[marking.tower]\non = "field"\n[tile.tower]\nlike = "E with a tower"\n'
END = 'end = {where = "3x3", what = "tiles", points = 1}\n'
CLEAN = f"""name = "Mori"
{TOWER}copies = 2
stand_in = true
[role.guard]
name = "NAME"
stands_on = ["tower"]
[[role.guard.stages]]
when = "surrounded-twice"
where = "5x5"
markings = ["water-tower"]
points = 3
"""


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("păzitor și страж", e) for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        ("strážce města, který hlídá věž", "cp1250"),
        ("сторож и мельник", "cp1251"),
        ("Müller à la française, São João", "cp1252"),
    ],
)
def test_every_usual_encoding_gives_the_same_rules(tmp_path, name, encoding):
    text = CLEAN.replace("NAME", name)
    saved = load(tmp_path, text.replace("\n", "\r\n").encode(encoding))
    assert by_id(saved.roles, "guard").name == name
    assert content(saved) == content(load(tmp_path, text))
    assert any(f"Windows-{encoding[2:]}" in note for note in saved.notes) == encoding.startswith("cp")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("points = 3", "  Points   =\t3.0  "),
        ("points = 3", 'points = " 3 "'),
        ("copies = 2", "copies\u00a0=\u00a02"),
        ("stand_in = true", "Stand-In = TRUE"),
        ("stand_in = true", 'stand_in = "Yes"'),
        ("[role.guard]", "[role.guard]\n\n\n# a remark"),
        ("[[role.guard.stages]]", "[Tile]\n[[role.guard.stages]]"),
        ("role.guard", "ROLE.Guard"),
        ('["tower"]', '" Tower "'),
        ('["water-tower"]', "[“Water tower”]"),
        ('"surrounded-twice"', '"Surrounded twice"'),
        ('"5x5"', '"5×5"'),
        ("[[role.guard.stages]]", "[role.guard.stages]"),
    ],
)
def test_a_file_as_people_type_it_gives_the_same_rules(tmp_path, clean, typed):
    assert load(tmp_path, CLEAN.replace(clean, typed)) == load(tmp_path, CLEAN)


@pytest.mark.parametrize("key", ["морар", "păzitor", "'<script>'", "'=1+1'", "'$x^$'", "'[red]'", "'../x'"])
def test_any_name_can_be_an_id(tmp_path, key):
    name = key.strip("'")
    text = f"""[marking.{key}]\non = "field"\n[tile.{key}]\nlike = "E with {name}"
    [role.{key}]\nstands_on = ["{name}"]\n{END}"""
    rules = load(tmp_path, text, settings={f"role.{name}.end_points": 5, f"tile.{name}.copies": 2})
    assert (by_id(rules.roles, name).end.points, by_id(rules.tiles, name).copies) == (5, 2)


def test_all_mistakes_come_at_once_each_with_its_line(tmp_path):
    text = f"""nmae = "x"
[marking.well]
piots = 1
[tile.a1]
like = "U with a well on the road"
copies = 2.5
[tile.a2]
segments = "city N S, road E W"
[role.r]
stands_on = ["wel"]
{END}[action.a]
effect = "draw"
price = -1
"""
    lines = refusal(tmp_path, text).splitlines()
    assert lines[0] == "6 problems:"
    expected = {
        1: "mean 'name'",
        3: "mean 'points'",
        6: "whole number",
        7: "crosses",
        10: "mean 'well'",
        12: "negative",
    }
    for number, said in expected.items():
        assert any(f"line {number}," in line and said in line for line in lines), (number, lines)


def test_a_mistake_is_not_blamed_on_what_depends_on_it(tmp_path):
    text = """[terrain.wood]\nform = "aera"\n[tile.a1]\nsides = "wood f f f"\n[tile.a2]\nlike = "a1"
    [task.t]\npoints = 1\nkind = "scored"\nmeasure = "tiles"\nof = "wood"\n"""
    assert refusal(tmp_path, text).endswith(
        "line 2, terrain.wood.form: unknown word 'aera': did you mean 'area'? Choose from area, line, field"
    )


def test_every_line_that_is_no_toml_is_explained(tmp_path):
    lines = refusal(tmp_path, 'name = Mills\n[tile.t]\nlike = "D\ncopies = 1\ncopies = 2\n').splitlines()
    assert 'line 1: text needs quotes: write name = "Mills"' in lines[1]
    assert "line 3" in lines[2]
    assert "line 5: copies is given twice" in lines[3]


@pytest.mark.parametrize("path", [r"C:\Users\ana\tiles.csv", r"new\tiles.csv", r"my\sheet.xlsx", r"..\b\tiles.csv"])
def test_a_backslash_path_is_shown_its_fix(tmp_path, path):
    message = refusal(tmp_path, f'\ntile_sheet = "{path}"')
    assert "line 2" in message
    assert f'"{path.replace(chr(92), "/")}"' in message


def test_a_backslash_path_in_single_quotes_works_everywhere(tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "tiles.csv").write_text("id,like\nextra,U\n", "utf-8")
    assert load(tmp_path, r"tile_sheet = 'new\tiles.csv'").tiles[-1].id == "extra"


def task(keys):
    return f"[task]\nt = {{points = 1, {keys}}}"


def shape(rows):
    return task(f'kind = "scored", measure = "shape", of = "city", shape = {rows}')


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("version = 2", "format version 2"),
        ('study = "tiles"', "is an experiment"),
        ("", "is empty"),
        ('[[tile]]\nlike = "D"', "[tile.my-tile]"),
        ('[tiles.t]\nlike = "D"', "did you mean 'tile'"),
        ('start = "nowhere"\n[tile.t]\nlike = "D"', "unknown tile 'nowhere'"),
        ('name = "a"\nName = "b"', "name is given twice"),
        ("[marking.well]\n[marking.Well]", "two markings have this id"),
        ('[marking.well]\ntile_sheet = "t.csv"', "belongs at the top of the file"),
        ("[role.r]\npoints = 3", "its scoring goes in"),
        ('[tile.D]\nlike = "U"', "the set 'base' has a tile with this id"),
        (f'[marking.m]\n[role.r]\nstands_on = ["m"]\n{END}', "stands on 'm', which is on no tile"),
        ('[role.r]\nend = {where = "field", what = "tiles", points = 1}', "stands on any field"),
        (f'[role.r]\nstands_on = "monastery"\n{END.replace("3x3", "field")}', "lies in none"),
        ('[role.r]\nstands_on = "garden"', "never scores"),
        ('[role.r]\nend = {where = "3x3", what = "tiles"}', "needs points"),
        ('[role.r]\nend = {where = "3x3", what = "markings", points = 1}', "names none"),
        ('[role.r]\nend = {where = "3x3", what = "tiles", markings = "garden", points = 1}', "has no effect"),
        ('[role.r]\nend = {where = "3x3", what = "finished", terrain = "field", points = 1}', "never finished"),
        (f'[role.r]\nfigure = "pig"\n{END}', "unknown figure 'pig'"),
        (f'[role.r]\nspot = "place"\nstands_on = "monastery"\n{END}', "tell it from the monk"),
        (f"[role.knight]\n{END}", "another role is called 'knight'"),
        (f"[role.city]\n{END}", "a terrain has this id"),
        (f"[role.bonus]\n{END}", "points_bonus"),
        (f'[role."road:n"]\n{END}', "cannot hold"),
        (f"[role.a-b]\n{END}[role.a_b]\n{END}", "two roles have this id"),
        ("[figure.giant]\nstrength = 3", "can go nowhere"),
        ("[figure.giant]\nmeeple = true\nstrength = 9", "strength must be from 0 to 8"),
        ("[figure.giant]\nmeeple = true\ncount = 24", "31 figures"),
        ('[terrain.lake]\nform = "area"\nmatches = "road"', "cannot match road"),
        ('[terrain.lake]\nform = "area"\npoints = 2', "cannot be claimed"),
        ('[terrain.lake]\nform = "area"\nflows = true', "only a line flows"),
        ('[terrain.lake]\nform = "area"\ncolour = "url(x)"', "hexadecimal"),
        ('[terrain.moor]\nform = "field"', 'only the terrain "field"'),
        ('[terrain]\none = {form = "line", flows = true}\ntwo = {form = "line", flows = true}', "only one terrain"),
        ("[marking.shield]\npoints = 1001", "from -1000 to 1000"),
        (task('kind = "standing", measure = "points", of = "city"'), 'write kind = "scored"'),
        (task('kind = "scored", measure = "points", of = "miler"'), "unknown subject 'miler'"),
        (task('kind = "scored", measure = "points", of = "field"'), "unknown subject 'field'"),
        (task('kind = "standing", measure = "rings", of = "city"'), "unknown subject 'city'"),
        (task('kind = "scored", measure = "tiles", of = "city", size = 2'), "size has no effect"),
        (shape('["S S", "NE N"]'), "open at side E of row 2, column 1"),
        (shape('["S S", "N N"]'), "not in one piece"),
        (shape('["X", "N"]'), "'X' is no cell"),
        (shape(["S", *["NS"] * 15, "N"]), "from 2 to 16 tiles"),
        ('[action.a]\neffect = "draw"\ntiles = 9', "from 2 to 8"),
        ('[action.a]\neffect = "swap"\ntiles = 5', "no effect on swap"),
        ('[action.a]\neffect = "claim"\nroles = ["pope"]', "unknown role 'pope'"),
        ("[team]\nhand = [3, 3, 3, 3]", "takes 4 of the 3-point tasks, and there are 3"),
        ("[team]\nhand = []", "from 1 to 8 tasks"),
    ],
)
def test_what_has_no_meaning_is_refused(tmp_path, text, said):
    assert said in refusal(tmp_path, text)


def test_a_file_may_change_the_common_rules_and_the_team_variant(tmp_path):
    text = """[terrain.city]\npoints = 3\n[figure.meeple]\ncount = 5\n[task.road-10]\nthreshold = 8
    [task.heart]\nenabled = false\n[action.claim-free]\neffect = "claim"\nprice = 2\n[team]\nallow_debt = true"""
    rules = load(tmp_path, text, team=True)
    city, meeple, claim = by_id(rules.terrains, "city"), rules.figures[0], by_id(rules.actions, "claim-free")
    assert (city.points, city.role, meeple.count, meeple.meeple) == (3, "knight", 5, True)
    assert (rules.tasks[0].threshold, len(rules.tasks), claim.price, claim.roles) == (8, 12, 2, ("monk",))
    assert rules.team.allow_debt
    assert by_id(load_rules(["base"]).terrains, "city").points == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TOWER.replace('"field"', '"field"\npoints = 2'), "pays only by end_points"),
        ('[tile.t]\nlike = "E with a mill"', "No rule in play reads mill: the set 'millers-beekeepers'"),
        ('[role.r]\nend = {where = "3x3", markings = "meadow", points = 1}', "no tile in play has any"),
        ('[task.t]\npoints = 5\nkind = "scored"\nmeasure = "tiles"\nof = "city"', "never dealt"),
    ],
)
def test_a_rule_that_can_have_no_effect_gets_a_note(tmp_path, text, said):
    (note,) = load(tmp_path, text, team=True).notes
    assert said in note


def test_two_sets_may_not_contradict_each_other(tmp_path):
    message = refusal(tmp_path, "[marking.inn]\nrate = 5", others=("base", "inns-and-cathedrals"))
    assert "the set 'inns-and-cathedrals' gives it other values for rate" in message


def test_a_file_may_lean_on_a_set_named_after_it():
    names = ["miller-task.toml", "millers-beekeepers", "base"]
    one, other = (load_rules(order, team=True, folder=EXAMPLES) for order in (names, names[::-1]))
    assert content(one) == content(other)
    assert one.tasks[-1].of == "miller"


def test_tasks_of_a_file_are_unused_without_teams():
    assert content(load_rules(["base", "draw-five.toml"], folder=EXAMPLES)) == content(load_rules(["base"]))


def test_the_stated_sizes_load_together(tmp_path):
    text = "[terrain]\n" + "".join(f't{n} = {{form = "area", role = "k{n}", points = 1}}\n' for n in range(8))
    text += "[marking]\n" + "".join(f'm{n} = {{on = "field"}}\n' for n in range(32))
    text += "[role]\n" + "".join(f'r{n} = {{stands_on = "m{n}", {END.strip()}}}\n' for n in range(32))
    text += "[tile]\n" + "".join(f'x{n} = {{sides = "t{n % 8} f f f", markings = "m{n % 32}"}}\n' for n in range(500))
    scored = 'kind = "scored", measure = "points", of = "city"'
    text += "[task]\n" + "".join(f"t{n} = {{points = 1, {scored}}}\n" for n in range(64))
    text += "[action]\n" + "".join(f'a{n} = {{effect = "swap"}}\n' for n in range(16))
    rules = load(tmp_path, text, team=True)
    assert (len(rules.roles), len(rules.tasks), sum(tile.copies for tile in rules.tiles)) == (33, 77, 572)


@pytest.mark.parametrize(
    ("table", "keys", "most"),
    [
        ("terrain", 'form = "area"', limits.MAX_TERRAINS),
        ("marking", "", limits.MAX_MARKINGS),
        ("figure", "meeple = true", limits.MAX_FIGURE_KINDS),
        ("role", END.strip(), limits.MAX_ROLES),
        ("tile", 'like = "U"', limits.MAX_TILES),
        ("task", 'points = 1, kind = "scored", measure = "tiles", of = "city"', limits.MAX_TASKS),
        ("action", 'effect = "swap"', limits.MAX_ACTIONS),
    ],
)
@pytest.mark.parametrize("beyond", [0, 1], ids=["with the built-in ones", "alone"])
def test_more_than_the_limit_is_refused(tmp_path, table, keys, most, beyond):
    text = f"[{table}]\n" + "".join(f"x{n} = {{{keys}}}\n" for n in range(most + beyond))
    assert f"the limit is {most}" in refusal(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#" * 600_000, "too large"),
        ("name = " + "[" * 100_000, "nested too deeply"),
        ("name = " + "{a=" * 100_000, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "nested too deeply"),
        ("version = " + "9" * 100_000, "far too long"),
        (f'[tile.t]\nlike = "{"D " * 100_000}"', "too long"),
        ("[tile]\nt0.like = 'U'\n" + "".join(f"t{n + 1}.like = 't{n} with 24 inns'\n" for n in range(500)), "is 24"),
        ("".join(f"k{n} = 1\n" for n in range(5000)), "more than 40 problems"),
        ('name = "a\\u001b[31m"', "control character"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "text"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_huge_or_deep_input_is_refused_briefly(tmp_path, text, said):
    message = refusal(tmp_path, text)
    assert said in message
    assert len(message) < 15_000


def test_a_folder_is_no_set(tmp_path):
    (tmp_path / "x.toml").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        load_rules(["x.toml"], folder=tmp_path)


def test_the_reference_lists_every_key_word_and_limit():
    page = (EXAMPLES.parent / "docs" / "reference.md").read_text("utf-8")
    quoted = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    models = (*KINDS.values(), Stage, Count, Team)
    words = {
        word for model in models for f in model.model_fields.values() for word in getattr(f.annotation, "__args__", ())
    }
    keys = {key for model in models for key in keys_of(model)}
    assert {*TOP_KEYS, *keys, *(word for word in words if isinstance(word, str) and word)} - quoted == set()
    stated = set(re.findall(r"\d+", page.partition("\n## Limits\n")[2].partition("\n## ")[0].replace(",", "")))
    assert {str(value) for name, value in vars(limits).items() if name.startswith("MAX_")} - stated == set()


def test_a_file_copied_with_its_code_fence_is_told_so(tmp_path):
    assert "line 1: ``` only marks off" in refusal(tmp_path, '```toml\n[tile.a]\nlike = "U"\n```\n')
