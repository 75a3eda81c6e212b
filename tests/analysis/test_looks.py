"""A set's name and pictures are for readers: they reach the report, and are no part of a run's identity."""

from PIL import Image

from analysis.request import Request, draft
from analysis.runs import resumed
from analysis.spec.identity import fingerprint
from analysis.spec.plan import Arm
from reports.words.names import name, set_names
from strategies.lineup import Match

WELL = '[marking.well]\n{}\n[tile.well]\nlike = "U with a well"'


def drafted(folder, text, rules=""):
    (folder / "mine.toml").write_text(text)
    experiment = f'study = "games"\nsets = ["base", "mine.toml"]\nstrategies = ["random"]\n[rules]\n{rules}'
    (folder / "run.toml").write_text(experiment)
    return draft(Request(str(folder / "run.toml")))


def known_by(manifest):
    return fingerprint(manifest), manifest.key(Arm("", Match(rules=manifest.rules, players=manifest.players), 1))


def test_a_run_goes_on_under_a_new_name_and_with_new_pictures(tmp_path):
    Image.new("RGB", (9, 9), "red").save(tmp_path / "a.png")
    plain = drafted(tmp_path, WELL.format(""))
    pretty = drafted(
        tmp_path, 'name = "Wells"\n' + WELL.format('picture = "a.png"'), 'marking.shield.picture = "a.png"'
    )
    assert known_by(pretty) == known_by(plain) != known_by(drafted(tmp_path, WELL.format("no_figure = true")))
    plain.save(tmp_path)
    assert resumed(tmp_path, pretty).rules == pretty.rules


def test_a_set_goes_by_the_name_in_its_file(tmp_path):
    rules = drafted(tmp_path, 'name = "Deep Wells"\n' + WELL.format("")).rules
    assert (name(rules, "set:mine"), set_names(rules.sets, rules)) == ("Deep Wells", "the base game and Deep Wells")
