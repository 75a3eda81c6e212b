"""Follows the tutorial and runs the examples as a reader would, with fewer games."""

import csv
import re
import shlex
import subprocess
import sys

import pytest
from set_files import EXAMPLES

from sim.sets import load_rules

PAGE = (EXAMPLES.parent / "docs" / "tutorial.md").read_text("utf-8")


def save_files(folder):
    for name, text in re.findall(r"Save this as `(.+?)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        (folder / name).write_text(text, "utf-8")


def measured(folder):
    with (folder / "estimates.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["value"] and not row["at"]]
    return {(row["subject"], row["measure"], row["variant"]): float(row["value"]) for row in rows}


def serves_a_table(arguments, folder):
    line = [sys.executable, "-m", "carcasim", *arguments, "--no-browser", "--port", "0"]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            return any("http://127.0.0.1:" in said for said in server.stdout)
        finally:
            server.kill()


def test_the_tutorials_expansion_loads(tmp_path):
    save_files(tmp_path)
    rules = load_rules(["base", "markets.toml"], team=True, folder=tmp_path)
    assert (rules.roles[-1].id, rules.tasks[-1].id, len(rules.tiles)) == ("merchant", "good-trade", 60)


@pytest.mark.slow
def test_the_tutorials_commands_give_what_it_promises(tmp_path, command):
    save_files(tmp_path)
    for line in "".join(re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL)).splitlines():
        program, *arguments = shlex.split(line)
        if arguments[0] == "play":
            assert serves_a_table(arguments, tmp_path)
            continue
        done = command(*arguments, *(["--games", "2000", "--jobs", "1"] if arguments[0] == "run" else []), cwd=tmp_path)
        assert (program, done.returncode) == ("carcasim", 0), f"{line}\n{done.stderr}"
    for promised in re.findall(r"`([\w/]+\.(?:png|html|csv))`", PAGE):
        assert (tmp_path / promised).stat().st_size, promised
    first, second, third = (measured(tmp_path / name) for name in ("first", "second", "third"))
    assert ("tile:market-cap", "draw_value", "") in first
    assert ("role:merchant", "edge_per_use", "") in first
    per_use = [second["role:merchant", "points_per_use", variant] for variant in ("", "role.merchant.rates=3")]
    assert per_use[0] < per_use[1]
    assert 0 < third["task:good-trade", "fulfilled", ""] < 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "subject", "measure"),
    [
        ("herald", "role:herald", "points_per_use"),
        ("well", "tile:well-U", "draw_value"),
        ("forest", "role:woodsman", "points_per_use"),
        ("miller-task", "task:miller-9", "fulfilled"),
        ("draw-five", "action:draw-five", "purchases"),
    ],
)
def test_a_study_measures_each_example(tmp_path, command, example, subject, measure):
    line = re.search(r"#\s+carcasim (run .*)", (EXAMPLES / f"{example}.toml").read_text("utf-8"))[1]
    done = command(*line.split(), "--games", "2000", "--jobs", "1", "--out", tmp_path / "run", cwd=EXAMPLES.parent)
    assert done.returncode == 0, done.stderr
    assert measured(tmp_path / "run")[subject, measure, ""] != 0
