"""The standard, on the shipped precedents and on made-up figures. No game is played."""

from dataclasses import replace

import numpy as np
import pytest

from analysis.request import Request, draft
from analysis.stats import is_flagged, with_error
from analysis.studies.tiles import precedents
from analysis.studies.tiles.contents import rules_of
from analysis.studies.tiles.elements import Element, elements_of
from analysis.studies.tiles.settings import Bands, aims_of, bands_of, idle_settings
from analysis.studies.tiles.standard import TESTS, Standard
from analysis.subject import Subject
from carcasim.show import show
from sim.errors import InputError
from sim.sets import load_rules
from sim.sets.library import OFFICIAL

STANDARD = Standard.of(Bands(), {})
MILLERS = {element.subject: element for element in elements_of(load_rules(["base", "millers-beekeepers"]))}


def figure(value, measure="worth", error=0.01):
    return with_error(value, error, 1000).named("", measure)


def test_every_official_set_has_figures_for_two_to_six_players():
    assert tuple(precedents.read().sets) == OFFICIAL
    assert {tuple(by_seats) for each in precedents.shipped() for by_seats in each.figures.values()} == {(2, 3, 4, 5, 6)}


def test_a_stamp_follows_the_rules_and_the_players(monkeypatch):
    stamps = [precedents.stamp("abbot")]
    monkeypatch.setattr(precedents, "PLAYERS", ("expert", "greedy"))
    stamps.append(precedents.stamp("abbot"))
    monkeypatch.setattr(
        precedents, "rules_of", lambda name: load_rules(["base", name], settings={"figure.abbot.count": 2})
    )
    assert len({*stamps, precedents.stamp("abbot")}) == 3


@pytest.mark.parametrize("seats", range(2, 7))
def test_of_the_official_elements_only_the_extremes_of_each_kind_are_out_of_line_without_their_own_set(seats):
    flagged = set()
    for name in OFFICIAL[1:]:
        elements = elements_of(rules_of(name))
        printed = {each.subject: each for each in precedents.read().sets[name].precedents}
        for element in (each for each in (*elements.wholes(), *elements.tiles) if each.subject in printed):
            for measure in TESTS.keys() & printed[element.subject].figures.keys():
                value, reach = printed[element.subject].figures[measure][seats]
                if is_flagged(STANDARD.banded(element, figure(value, measure, reach / 2), seats).verdict()):
                    flagged.add(element.subject)
    assert "role:prior" in flagged or seats == 2
    assert flagged <= {
        "role:prior",
        "figure:pig",
        "marking:siege",
        "rule:princess",
        *["tile:GA", "tile:GB"] * (seats == 6),
    }


@pytest.mark.parametrize("seats", range(2, 7))
def test_a_precedent_that_is_worth_nothing_does_not_take_the_floor_away(seats):
    offer = Element(Subject("rule:mine"), "rule", "mine", (), optional=(Subject("rule:mine"),))
    assert STANDARD.banded(offer, figure(0.0), seats).band[0] > 0


def test_an_element_is_its_own_precedent_only_once_its_rules_are_changed():
    for settings, nearest in (({}, "figure:big"), ({"figure.abbot.count": 2}, "role:abbot")):
        (abbot,) = elements_of(load_rules(["base", "abbot"], settings=settings)).single
        printed = next(each for each in precedents.shipped() if each.subject == "role:abbot").value("worth", 2)
        assert STANDARD.likeness(abbot, {2: figure(printed)}).subject == nearest


@pytest.mark.parametrize("subject", ["role:miller", "role:beekeeper"])
@pytest.mark.parametrize("error", [0.01, 0.12])
def test_verdicts_follow_the_figure_in_order_and_a_sharp_one_always_has_an_answer(subject, error):
    verdicts = [STANDARD.banded(MILLERS[subject], figure(v, error=error), 4).verdict() for v in np.arange(0, 30, 0.02)]
    changes = [verdict for verdict, before in zip(verdicts, ["", *verdicts], strict=False) if verdict != before]
    assert changes == ["too weak", "borderline", "fine", "borderline", "too strong"]


def test_a_figure_is_undecided_only_while_it_may_be_wrong_by_more_than_the_tolerance():
    line = replace(figure(10.0), band=(-np.inf, 10.0), tolerance=0.15, grain=0.25)
    cases = [(10, 1.0), (10, 0.5), (7, 2.0), (7, 2.5), (12, 1.0), (12, 1.5)]
    readings = [replace(line, value=value, errors=figure(0, error=error).errors) for value, error in cases]
    assert [each.verdict() for each in readings] == [
        "undecided", "borderline", "fine", "undecided", "too strong", "undecided",
    ]  # fmt: skip
    for each in (readings[0], readings[3], readings[5]):
        assert replace(each, errors=each.errors / each.shortfall() ** 0.5).verdict() != "undecided"


def test_an_aim_puts_the_lines_round_one_precedent():
    manifest = draft(Request("tiles", {"aims": {"Miller": "the Monk"}}))
    aimed = Standard.of(Bands(), aims_of(manifest.experiment, manifest.rules))
    monk = aimed.aims["role:miller"].value("worth", 2)
    verdicts = [aimed.banded(MILLERS["role:miller"], figure(monk * times), 2).verdict() for times in (0.5, 1, 2)]
    assert verdicts == ["too weak", "fine", "too strong"]
    assert aimed.likeness(MILLERS["role:miller"], {2: figure(monk * 2)}).subject == "role:monk"
    assert STANDARD.banded(MILLERS["role:miller"], figure(monk * 2), 2).verdict() == "fine"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"aims": {"miller": "munk"}}, r"\[aims\] miller: unknown precedent 'munk': did you mean 'monk'"),
        ({"aims": {"millar": "monk"}}, "did you mean 'miller'"),
        ({"aims": {"miller": 3}}, "expected a precedent in quotes"),
        ({"aims": {"miller": "inn"}}, "is not measured as this is"),
        ({"players": "5-2"}, "smaller number first: 2-5"),
        ({"players": "2-7"}, "2 to 6 players, not 7"),
        ({"players": "many"}, "as in 2-5 or 2,4"),
        ({"players": []}, "as in 2-5 or 2,4"),
        ({"players": "2-4", "team": True}, "2, 4 or 6 players, not 3"),
        ({"players": "2-4", "study": "games"}, "plays one table"),
        ({"bands": {"draw_valeu": [-2, 3]}}, "did you mean 'draw_value'"),
        ({"bands": {"draw_value": [4, 1]}}, "smaller number first"),
        ({"sets": ["base"], "focus": ["figure:meeple"]}, "no rules of its own"),
    ],
    ids=str,
)
def test_a_bad_request_gets_a_plain_message(keys, message):
    with pytest.raises(InputError, match=message):
        draft(Request("tiles", keys))


def test_bands_that_set_nothing_load_and_are_named():
    keys = {"bands": {"edge_per_use": [1, 4], "Take Rate": 0.1, "choice_cost": 1}, "targets": {"edge": 0.1}}
    experiment = draft(Request("tiles", keys)).experiment
    assert bands_of(experiment).choice_cost == 1
    assert idle_settings(experiment) == ["[bands] edge_per_use", "[bands] Take Rate", "[targets] edge"]


@pytest.mark.parametrize(
    ("study", "keys", "stated", "tables"),
    [
        ("tiles", {}, None, (2, 3, 4, 5)),
        ("tiles", {"players": "4,2"}, None, (2, 4)),
        ("tiles", {"players": [2, 4]}, '"3-6"', (2, 4)),
        ("tiles", {"team": True}, None, (4,)),
        ("tiles", {"strategies": "expert,greedy,random"}, None, (3, 4, 5)),
        ("tiles", {}, "[2, 4]", (2, 4)),
        ("tiles", {}, '"3-6"', (3, 4, 5, 6)),
        ("games", {}, '"3-6"', (3,)),
        ("games", {}, None, (2,)),
    ],
    ids=str,
)
def test_the_box_is_as_asked_or_as_the_set_says(tmp_path, study, keys, stated, tables):
    (tmp_path / "mine.toml").write_text(f"version = 1\n{f'players = {stated}' * bool(stated)}", "utf-8")
    assert draft(Request(study, {"sets": ["base", str(tmp_path / "mine.toml")], **keys})).experiment.tables == tables


def test_the_precedents_are_listed_by_number_of_players(capsys):
    show("precedents", {"players": "2,4"}, None)
    lines = capsys.readouterr().out.splitlines()
    abbot = next(each for each in precedents.shipped() if each.subject == "role:abbot")
    row = next(line for line in lines if line.strip().startswith("abbot"))
    assert [cell for cell in row.split() if cell[0].isdigit()] == [f"{abbot.value('worth', n):.1f}" for n in (2, 4)]
