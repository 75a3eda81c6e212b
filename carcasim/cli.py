"""The command line. Each command imports what it needs only when it runs, so that help comes at once."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from carcasim.shadows import Hidden, check_rooms
from carcasim.stopping import early_exit_fails

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130

app = typer.Typer(
    help="A balance laboratory for Carcassonne designers. Start with: carcasim run tiles",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)

Games = Annotated[str | None, Option(metavar="N", help="The budget of games: 1_000_000, 1e6 or 1M.")]
Sets = Annotated[str | None, Option(metavar="A,B", help="Built-in sets and your own files: base,river,mine.toml.")]
Strategies = Annotated[
    str | None,
    Option(metavar="A,B", help="Who plays, repeated round the table, or the entrants. file.py:name is a plug-in."),
]
Players = Annotated[str | None, Option(metavar="N", help="Seats, from 2 to 6. tiles takes several, as in 2-5 or 2,4.")]
Team = Annotated[bool, Option("--team", help="Play the team variant.")]
Rules = Annotated[
    list[str] | None,
    Option("--rule", metavar="KEY=VALUE", help="Change a rule: role.miller.points=4. May be repeated."),
]
Real = Annotated[
    list[str] | None,
    Option(metavar="FILE", help="Your own games, as records or a sheet of scores, to judge by ours. May be repeated."),
]
Refit = Annotated[bool, Option("--refit", help="Fit the strategies to these rules first.")]
Focus = Annotated[
    list[str] | None,
    Option(metavar="SUBJECT", help="Spend the games on this role, tile, group, task or action. May be repeated."),
]
Tries = Annotated[
    list[str] | None,
    Option("--try", metavar="KEY=VALUE", help="Compare a changed rule; KEY=1,2,3 compares three. May be repeated."),
]
NoCalibrate = Annotated[bool, Option("--no-calibrate", help="Play with the weights as they are given.")]
Seed = Annotated[str | None, Option(metavar="N", help="The same seed gives the same games. [default: 1]")]
Jobs = Annotated[int | None, Option(metavar="N", help="Cores to use. [default: all]")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="The run's folder. [default: runs/NAME-HASH]")]


def _version(wanted: bool) -> None:
    if wanted:
        from sim.version import VERSION

        print(f"carcasim {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    pass


def _pairs(flag: str, texts: Sequence[str] | None) -> list[tuple[str, str]]:
    from sim.errors import InputError

    pairs = [(key.strip(), value.strip()) for key, _, value in (text.partition("=") for text in texts or ())]
    for text, pair in zip(texts or (), pairs, strict=True):
        if not all(pair):
            raise InputError(f"{flag} {text}: write KEY=VALUE with no spaces, as in {flag} role.miller.points=4")
    return pairs


def _given(rule: Sequence[str] | None = None, **flags: Any) -> dict[str, Any]:
    """The keys of an experiment that flags set."""
    flags["rules"] = dict(_pairs("--rule", rule)) or None
    return {key: value for key, value in flags.items() if value is not None and value is not False}


def _asked(focus: list[str] | None, tries: list[str] | None, no_calibrate: bool) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for key, value in _pairs("--try", tries):
        values.setdefault(key, []).append(value)
    return _given(focus=focus or None, tries=values or None) | ({"calibrate": False} if no_calibrate else {})


def _limit_threads(jobs: int | None) -> None:
    """The libraries size their thread pools when they are imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if jobs and 0 < jobs <= (os.cpu_count() or 1):
        os.environ.setdefault("POLARS_MAX_THREADS", str(jobs))


@app.command()
def run(
    experiments: Annotated[
        list[str],
        Argument(metavar="EXPERIMENT...", help="A TOML file, or a study: games, tournament, tiles, tasks, actions."),
    ],
    games: Games = None,
    sets: Sets = None,
    strategies: Strategies = None,
    players: Players = None,
    team: Team = False,
    rule: Rules = None,
    focus: Focus = None,
    tries: Tries = None,
    other_rules: Annotated[bool, Option("--other-rules", help="For tiles: offer other rules too.")] = False,
    real: Real = None,
    refit: Refit = False,
    no_calibrate: NoCalibrate = False,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
) -> None:
    """Play, analyse and write the report. Run it again to resume, or with more --games to add to it."""
    _limit_threads(jobs)
    given = _given(
        rule, games=games, sets=sets, strategies=strategies, players=players, team=team, refit=refit, seed=seed
    )
    from carcasim import commands

    commands.run(
        experiments,
        given | _given(real=real or None, other_rules=other_rules) | _asked(focus, tries, no_calibrate),
        jobs,
        cluster,
        out,
    )


@app.command()
def tune(
    experiment: Annotated[str, Argument(metavar="[EXPERIMENT]", help="A TOML file with targets and bounds.")] = "tune",
    games: Games = None,
    sets: Sets = None,
    strategies: Strategies = None,
    players: Players = None,
    team: Team = False,
    rule: Rules = None,
    focus: Focus = None,
    refit: Refit = False,
    no_calibrate: NoCalibrate = False,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
) -> None:
    """Search for fair action prices, or for other whole-number settings."""
    _limit_threads(jobs)
    given = _given(
        rule, games=games, sets=sets, strategies=strategies, players=players, team=team, refit=refit, seed=seed
    )
    from carcasim import commands

    commands.run([experiment], {**given, **_asked(focus, None, no_calibrate), "study": "tune"}, jobs, cluster, out)


@app.command()
def train(
    experiment: Annotated[str, Argument(metavar="[EXPERIMENT]", help="A TOML file that gives the rules.")] = "games",
    games: Games = None,
    sets: Sets = None,
    strategies: Annotated[
        str | None, Option("--strategies", "--strategy", metavar="NAME", help="Where to start. [default: expert]")
    ] = None,
    players: Players = None,
    team: Team = False,
    rule: Rules = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The fit's folder, or a .toml file for the weights. [default: runs/train-HASH]"),
    ] = None,
) -> None:
    """Fit a strategy to a rule set.

    The fit is confirmed on fresh deals and written as a weights file, which --strategies takes.
    """
    _limit_threads(jobs)
    given = _given(rule, games=games, sets=sets, strategies=strategies, players=players, team=team, seed=seed)
    from carcasim import commands

    commands.train(experiment, given, jobs, cluster, out)


@app.command()
def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, finished or not.")], real: Real = None
) -> None:
    """Write a stored run's report again."""
    _limit_threads(None)
    from carcasim import commands

    commands.report(folder, real or ())


@app.command()
def runs(
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="The folder that holds them. [default: runs]")
    ] = None,
) -> None:
    """List stored runs: what each asked, its size and its first answer."""
    _limit_threads(1)
    from carcasim import stored_runs

    stored_runs.runs(folder)


@app.command()
def compare(
    first: Annotated[Path, Argument(metavar="A", help="A run's folder.")],
    second: Annotated[Path, Argument(metavar="B", help="Another run of the same study.")],
) -> None:
    """Two runs side by side: what differs in their rules, and in their verdicts."""
    _limit_threads(1)
    from carcasim import stored_runs

    stored_runs.compare(first, second)


@app.command()
def replay(
    source: Annotated[Path, Argument(metavar="DIR", help="A run's or a table's folder, or a file of game records.")],
    game: Annotated[
        str | None, Argument(metavar="GAME", help="The game's number; in a file, its id or its place from 1.")
    ] = None,
    record: Annotated[bool, Option("--record", help="Print the game as a line of JSON instead.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the page here instead.")] = None,
) -> None:
    """Write one game as a page to step through."""
    from carcasim import commands

    commands.replay(source, game, record, out)


@app.command()
def play(
    experiment: Annotated[str, Argument(metavar="[EXPERIMENT]", help="A TOML file that gives the rules.")] = "games",
    sets: Sets = None,
    strategies: Annotated[
        str | None, Option(metavar="A,B", help="Who plays; human is a person. [default: human,expert]")
    ] = None,
    names: Annotated[str | None, Option(metavar="A,B", help="The people's names.")] = None,
    players: Players = None,
    team: Team = False,
    rule: Rules = None,
    seed: Annotated[str | None, Option(metavar="N", help="The same seed gives the same deals. [default: any]")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where games are saved. [default: runs/play-HASH]")] = None,
    port: Annotated[int | None, Option(metavar="N", min=0, max=65535, help="[default: 8720, or a free one]")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
    unused: Annotated[
        list[str] | None, Option("--games", "--jobs", "--cluster", "--focus", "--real", hidden=True)
    ] = None,
    uncalibrated: Annotated[bool, Option("--no-calibrate", hidden=True)] = False,
    tried: Annotated[list[str] | None, Option("--try", hidden=True)] = None,
    refit: Annotated[bool, Option("--refit", hidden=True)] = False,
) -> None:
    """Play any rules yourself, in the browser. Run it again to carry on."""
    _limit_threads(1)
    from sim.errors import InputError

    if tried or refit:
        fit = "fit a strategy with carcasim train, and give its file to --strategies"
        raise InputError("--try: a table has one set of rules, so use --rule" if tried else f"--refit: {fit}")
    given = _given(rule, sets=sets, strategies=strategies, players=players, team=team, seed=seed)
    from carcasim.play import command

    command.play(experiment, given, names, out, port, not no_browser)


@app.command()
def verify(files: Annotated[list[Path], Argument(metavar="FILE...", help="Game records, one a line.")]) -> None:
    """Replay game records; name the first difference in each game."""
    _limit_threads(1)
    from carcasim import verifying

    raise typer.Exit(DONE if verifying.verify(files) else FAILED)


@app.command()
def show(
    what: Annotated[str, Argument(metavar="WHAT", help="sets, tiles, rules, precedents, strategies or experiments.")],
    experiment: Annotated[
        str, Argument(metavar="[EXPERIMENT]", help="A TOML file that gives the rules, as recommended.toml does.")
    ] = "",
    sets: Sets = None,
    team: Team = False,
    rule: Rules = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="For tiles: a .png, .pdf, .svg or .html file. [default: tiles.png]")
    ] = None,
    to_print: Annotated[
        bool, Option("--print", help="For tiles: a print-and-play PDF, with every copy at 45 mm and cut marks.")
    ] = False,
    paper: Annotated[
        str | None,
        Option(metavar="A4|Letter", help="The paper of a PDF. Without --out it implies --print. [default: A4]"),
    ] = None,
    players: Annotated[str | None, Option(metavar="N", help="For precedents: the tables. [default: 2-6]")] = None,
) -> None:
    """List the sets, rules, precedents or strategies, or draw the tiles."""
    from carcasim.show import show

    given = _given(rule, sets=sets, team=team, players=players)
    show(what, given, out, paper or ("A4" if to_print else None), experiment, to_cut=to_print or not out)


@app.command()
def new(
    name: Annotated[str, Argument(metavar="NAME", help="The expansion's name.")],
    source: Annotated[str | None, Option("--from", metavar="SET", help="Copy this set, to edit it.")] = None,
) -> None:
    """Write a commented expansion and experiment to start from."""
    from carcasim.console import say
    from sim.sets.new import create

    created = create(name, source=source)
    for path in created.files:
        say(f"Wrote {path}")
    say(created.advice)


@app.command()
def bench(
    games: Games = None,
    sets: Sets = None,
    strategies: Annotated[
        str | None, Option(metavar="A,B", help="Each plays against itself. [default: random,greedy,expert]")
    ] = None,
    players: Players = None,
    team: Team = False,
    rule: Rules = None,
    seed: Seed = None,
) -> None:
    """Games per CPU second, and a signature of the results."""
    _limit_threads(1)
    from carcasim.bench import bench

    bench(_given(rule, games=games, sets=sets, strategies=strategies, players=players, team=team, seed=seed))


def main() -> None:
    """Turn every error that a user can cause into one plain message and an exit status."""
    try:
        check_rooms()
    except Hidden as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    from carcasim.console import say
    from sim.errors import InputError, RunError

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # the default spends a fifth of a short run searching the libraries for garbage
    try:
        with early_exit_fails(FAILED):
            app(prog_name="carcasim")
    except (InputError, RunError, OSError) as error:
        say(f"error: {error}", error=True)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()
