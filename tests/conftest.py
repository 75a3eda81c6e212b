"""Fixtures that all rooms share."""

import os
import random
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Before the whole suite, compile once what every worker would else compile for itself.

    The quick tests do without the learner and the players for mechanisms, which would add a minute.
    """
    if session.config.args_source == pytest.Config.ArgsSource.TESTPATHS and not hasattr(session.config, "workerinput"):
        from strategies import warmup
        from strategies.core.batch import forks, loop, tosses
        from strategies.core.players.entries import buyer, expert, greedy, random, search, with_rules

        heavy = [] if "not slow" in session.config.option.markexpr else [with_rules, tosses.play_tosses]
        players = buyer, expert, greedy, random, search
        warmup.prepare([loop.play_batch, forks.play_forks, *players, *heavy, *warmup.STEPS])


def pytest_runtest_setup(item):
    """A game that is given no seed gets the same one whenever its test runs."""
    from sim.game import seeds

    seeds.secrets = SimpleNamespace(randbits=random.Random(item.name).getrandbits)


@pytest.fixture(scope="session")
def run_study(tmp_path_factory):
    """`lab, outcome = run_study("tiles", games=2000, rules={...})` plays a study and writes no report.

    The keywords are an experiment's keys. With `folder=` it resumes or extends the run there.
    """
    from analysis.execution.monitor import Monitor
    from analysis.execution.pool import LocalPool
    from analysis.request import Request, draft
    from analysis.runs import conclude, open_lab
    from analysis.studies.names import reserved

    def run(what, *, folder=None, jobs=1, **keys):
        manifest = draft(Request(str(what), keys))
        with open_lab(folder or tmp_path_factory.mktemp("run"), manifest, LocalPool(jobs, Monitor())) as lab:
            outcome = conclude(lab)
        names = {each.variant.partition("; ")[0] for each in (*lab.wanted.values(), *lab.ledger)}
        is_own = reserved(lab.experiment.study, lab.rules)
        free = {name for name in names - {"", *lab.variants} if "=" not in name.split()[0] and not is_own(name)}
        assert not free, "a variant could take these names: add them to analysis/studies/names.py"
        return lab, outcome

    return run


@pytest.fixture(scope="session")
def command():
    """`command("run", "games", cwd=folder)` runs carcasim in a process of its own, and returns it finished."""

    def run(*arguments, cwd=None, env=None):
        return subprocess.run(
            [sys.executable, "-m", "carcasim", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )

    return run
