import tomllib

import pytest

from analysis.execution.lab import StoredLab
from analysis.request import Request, draft, read_experiment
from analysis.runs import conclude
from analysis.spec.experiment import whole_number
from analysis.spec.identity import differences, fingerprint
from analysis.studies.names import reserved
from analysis.studies.registry import STUDIES
from analysis.studies.study import Study
from sim.errors import InputError

CLEAN = """study = "games"
sets = ["base", "millers-beekeepers"]
strategies = ["greedy"]
games = 2000

[rules]
role.miller.points = 4

[variants."mai multe mori"]
tile.windmill-U.copies = 3
"""


def drafted(folder, text, encoding="utf-8", **flags):
    path = folder / "mine.toml"
    path.write_bytes(text.encode(encoding))
    return draft(Request(str(path), flags))


@pytest.mark.parametrize("typed", ["1_000_000", "1e6", "1M", "1m", "1,000,000", "1.000.000", "1 000 000", "1000k", 1e6])
def test_a_million_may_be_typed_in_any_usual_way(typed):
    assert whole_number(typed) == 1_000_000


@pytest.mark.parametrize("typed", ["", "many", "2.5", "1,5M", "1.000", "nan", "inf", "1e999", True, [1]])
def test_what_is_no_clear_whole_number_is_refused(typed):
    with pytest.raises(ValueError, match=r"whole number|two ways"):
        whole_number(typed)


def test_nested_keys_become_dotted():
    experiment = read_experiment(tomllib.loads(CLEAN + "players = 3\n[sweep]\nrole.beekeeper.points = [1, 2]"))
    assert experiment.rules == {"role.miller.points": 4}
    assert experiment.sweep == {"role.beekeeper.points": (1, 2)}
    variant = experiment.as_variant("mai multe mori")
    assert variant.rules == {"role.miller.points": 4, "tile.windmill-U.copies": 3}
    assert (experiment.seats, variant.seats) == (2, 3)


@pytest.mark.parametrize(
    ("table", "seats"),
    [
        ({}, 2),
        ({"strategies": "a,b,c"}, 3),
        ({"team": True}, 4),
        ({"study": "tasks"}, 4),
        ({"study": "tournament", "strategies": "a,b,c"}, 2),
        ({"players": 5.0}, 5),
    ],
)
def test_seats_follow_the_study_and_the_strategies(table, seats):
    assert read_experiment(table).seats == seats


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"players": 7}, "2 to 6 players, not 7"),
        ({"games": 0}, "games: must be from 1"),
        ({"seed": -1}, "seed: must be from 0"),
        ({"team": True, "players": 3}, "2, 4 or 6 players, not 3"),
        ({"sweep": {f"tile.{tile}.copies": list(range(1, 8)) for tile in "ABC"}}, "343 combinations"),
        ({"variants": {str(number): 0 for number in range(20_000)}}, "^variants: 20,000 variants are more[^\n]*$"),
        ({"rules": {f"tile.{number}.copies": 1 for number in range(20_000)}}, "more keys than the limit"),
        ({"sets": ["base"] * 20_000}, "20,000 names are more than the limit"),
        ({"study": "tile"}, "did you mean 'tiles'"),
        ({"strategies": "a,b,c", "players": 2}, "3 strategies do not fit on 2 seats"),
        ({"strategies": "a,b,c,d,e,f,g"}, "7 strategies do not fit on 6 seats"),
        ({"role": {"miller": {"points": 4}}}, r"under the heading \[rules\]"),
        ({"team": {"allow_debt": True}}, r"under the heading \[rules\]"),
        ({"sweep": {"role.miller.points": 3}}, "needs a list"),
        ({"variants": {"a": {"player": 3}}}, "did you mean 'players'"),
        ({"version": 2, "novelty": 1}, "^version: format 2 is newer.*carcasim$"),
    ],
)
def test_a_mistake_is_named_with_its_fix(table, message):
    with pytest.raises(InputError, match=message):
        read_experiment(table)


def test_all_of_a_files_mistakes_come_at_once(tmp_path):
    text = CLEAN.replace("games =", "gmes =").replace("greedy", "gredy").replace("miller.points", "miler.points")
    with pytest.raises(InputError) as caught:
        drafted(tmp_path, text)
    for hint in ("mine.toml", "did you mean 'games'", "did you mean 'greedy'", "miler"):
        assert hint in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_is_the_same_experiment(tmp_path, encoding):
    untidy = CLEAN.replace("study", "Study").replace('"games"', '" Games"').replace("2000", "2000.0")
    untidy = untidy.replace("[rules]", "[Rules]").replace("points = 4", "Points = 4.0").replace("\n", " \r\n")
    clean, saved = drafted(tmp_path, CLEAN), drafted(tmp_path, untidy, encoding)
    assert (differences(clean, saved), saved.budget) == ("", 2000)


def test_flags_override_the_file_and_keep_its_other_rules(tmp_path):
    manifest = drafted(tmp_path, CLEAN, games="1k", rules={"role.beekeeper.points": "3"}, strategies="random")
    assert manifest.budget == 1000
    assert [player.name for player in manifest.players] == ["random", "random"]
    assert dict(manifest.rules.settings) == {"role.miller.points": 4, "role.beekeeper.points": 3}


def test_the_hash_covers_what_decides_the_games_and_not_their_number(tmp_path):
    def hashed(**flags):
        return fingerprint(drafted(tmp_path, CLEAN, **flags))

    changes = [{"seed": 2}, {"players": 3}, {"strategies": "random"}, {"rules": {"role.miller.points": 5}}]
    assert hashed() == hashed(games=5)
    assert len({hashed(), *(hashed(**flags) for flags in changes)}) == 5


@pytest.mark.parametrize("study", ["tasks", "actions"])
def test_a_study_of_teams_needs_teams(study):
    with pytest.raises(InputError, match="team variant"):
        draft(Request(study, {"team": False}))


def test_a_long_sweep_is_counted_before_any_of_it_is_applied(monkeypatch):
    monkeypatch.setattr("analysis.search.variants.change", None)
    with pytest.raises(InputError, match="20,000 combinations, more than the limit of 200"):
        draft(Request("games", {"sweep": {"terrain.city.points": list(range(20_000))}}))


@pytest.mark.parametrize(
    ("study", "name"),
    [
        ("games", "unchanged rules"),
        ("tiles", "no miller"),
        ("tiles", "trial 3"),
        ("tiles", "audit of expert 1.1.0"),
        ("tasks", "casual"),
        ("actions", "draw-three at 4"),
        ("tournament", "against greedy"),
        ("games", "rich; more"),
    ],
)
def test_a_variant_may_not_take_a_name_of_the_studys_own(study, name):
    variants = {each: {"terrain.city.points": 9} for each in ("rich", name)}
    with pytest.raises(InputError, match=f"variants.{name}: the {study} study gives this name"):
        draft(Request(study, {"variants": variants}))


@pytest.mark.parametrize(("study", "name"), [("games", "casual"), ("tiles", "no river"), ("tiles", "option 2")])
def test_a_name_is_free_where_the_study_does_not_use_it_and_no_study_is_run_to_tell(study, name, monkeypatch):
    monkeypatch.setattr(Study, "conduct", None)
    assert draft(Request(study, {"variants": {name: {"strategies": "casual"}}})).variants.keys() == {name}


@pytest.mark.slow
@pytest.mark.parametrize("study", [study for study in STUDIES if study != "tune"])
def test_the_names_in_the_plan_of_a_long_run_are_reserved(study, tmp_path):
    lab = StoredLab(tmp_path, draft(Request(study, {"games": 2_000_000})))
    conclude(lab)
    names = {each.variant.partition("; ")[0] for each in (*lab.wanted.values(), *lab.ledger)} - {""}
    is_own = reserved(study, lab.rules)
    assert {name for name in names if "=" not in name.split()[0] and not is_own(name)} == set()


def test_a_slow_player_gets_a_smaller_default_budget_in_every_study():
    for study in STUDIES:
        usual, slow = (draft(Request(study, {"strategies": f"greedy,{name}"})).budget for name in ("expert", "search"))
        assert slow < usual / 10
