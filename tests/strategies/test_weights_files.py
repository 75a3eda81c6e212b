"""Weights files: what they mean, and what their mistakes are called."""

import pytest
from lineups import match_of, rows_of, rules_of

from sim.errors import InputError
from strategies import roster, weighting
from strategies.traits import traits_of


@pytest.fixture
def read(tmp_path):
    def read(text, *, team=False, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return roster.player("mine.toml", rules_of(team=team), folder=tmp_path)

    return read


def shipped(name, team=False):
    return dict(roster.player(name, rules_of(team=team)).weights)


def test_expert_has_every_weight_and_each_within_its_bounds():
    assert shipped("expert").keys() >= weighting.DIALS.keys()
    assert all(weighting.dial_of(name).low <= value for name, value in shipped("expert").items())


@pytest.mark.parametrize("version", ["", "version = 1", "version = 2"])
@pytest.mark.parametrize("team", [False, True])
def test_a_file_of_any_version_changes_only_what_it_names_in_todays_strategy(read, version, team):
    for line, name in (("", "expert"), ('based_on = "expert-1"', "expert"), ('based_on = "casual-1"', "casual")):
        found = read(f"{version}\n{line}\n[weights]\nfarm.claim = 9", team=team)
        others = {name: value for name, value in shipped(name, team).items() if not name.endswith("farm.claim")}
        assert dict(found.weights) == others | {"farm.claim": 9}


def test_a_weight_moves_with_the_traits_of_the_table_within_its_bounds():
    given = {"farm.claim": 1.0, "per.crowd.farm.claim": -2.0, "farm.trust": 0.5, "per.crowd.farm.trust": -1.0}
    assert weighting.at_table(given, traits_of(rules_of(), 2)) == {"farm.claim": 1, "farm.trust": 0.5}
    assert weighting.at_table(given, traits_of(rules_of(), 4)) == {"farm.claim": -1, "farm.trust": 0}
    assert set(traits_of(rules_of(), 2).values()) == {0}


@pytest.mark.parametrize("brain", weighting.BRAINS)
def test_a_file_that_names_a_brain_starts_from_that_strategy(read, brain):
    found = read(f'version = 2\nbrain = "{brain}"')
    assert (found.brain, dict(found.weights)) == (brain, shipped(brain))


def test_team_weights_hold_in_team_games_only(read):
    text = "[weights]\nfarm.claim = 9\nline.claim = 7\n[team_weights]\nfarm.claim = 5"
    alone, in_teams = dict(read(text).weights), dict(read(text, team=True).weights)
    assert (alone["farm.claim"], in_teams["farm.claim"], in_teams["line.claim"]) == (9, 5, 7)


def test_a_liking_for_an_action_sells_more_of_it(read):
    def swaps(player):
        rows = rows_of(match_of(rules_of(team=True), player), 100)
        return rows["buy_action"].list.count_matches("swap-tile").sum()

    assert swaps(read("[weights]\nlean.swap-tile = 20", team=True)) > swaps("expert")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_windows_saves_it(read, encoding):
    found = read('# für mich\r\nVersion = 1.0\r\n[Weights]\r\nFarm.Claim = "2.5"\r\n', encoding=encoding)
    assert dict(found.weights)["farm.claim"] == 2.5


@pytest.mark.parametrize("name", roster.BUILT_IN[1:])
def test_written_weights_are_read_back_exactly(read, name):
    start = roster.reweigh(roster.player(name, rules_of()), {"farm.claim": 1.2345678, "lean.swap-tile": -1e-7})
    found = read(weighting.weights_text(dict(start.weights), brain=start.brain, comments=["two\nlines\x1b"]))
    assert (found.brain, found.weights) == (start.brain, start.weights)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("[weights]\nfarm.clam = 1", "did you mean 'farm.claim'"),
        ("[wieghts]\nfarm.claim = 1", "did you mean 'weights'"),
        ("farm.claim = 1", "under the heading [weights]"),
        ("weights = 3", "must be a table"),
        ("[weights]\nfarm.claim = 'many'", "farm.claim must be a number"),
        ("[weights]\nfarm.claim = nan", "farm.claim must be a number"),
        ("[weights]\nfarm.claim = true", "farm.claim must be a number"),
        ("[weights]\nhabit.overlook = 2", "from 0 to 1"),
        ("[weights]\nfarm.claim = 1\nFarm.claim = 2", "farm.claim is given twice"),
        ("[weights]\nfarm.claim = 1\n[Weights]\nline.claim = 2", "given twice"),
        ("[weights]\nlean.swap-tiles = 1", "did you mean 'swap-tile'"),
        ("[weights]\nlike.role.farmr = 1", "did you mean 'farmer'"),
        ("[weights]\nper.crowed.farm.claim = 1", "did you mean 'crowd'"),
        ("version = 3", "upgrade"),
        ("version = 'new'", "the file format's version"),
        ("brain = 'serch'", "did you mean 'search'"),
        ("based_on = 'bilder'", "did you mean 'builder'"),
        ("study = 'tiles'", "an experiment or a set"),
        ("[weights\nfarm.claim = 1", "line 1"),
    ],
)
def test_a_mistake_is_named_with_its_file(read, text, message):
    with pytest.raises(InputError, match=r"mine\.toml") as error:
        read(text, team=True)
    assert message in str(error.value)


def test_all_mistakes_are_told_at_once(read):
    with pytest.raises(InputError, match="3 problems"):
        read("colour = 1\n[weights]\nfarm.clam = 1\nhabit.slip = -1")
