"""Commands that create a run: for a person in the app, for a script, or for an agent."""

import gc
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desk.cli.app import (
    AsJson,
    Encoding,
    KeyFile,
    Label,
    Protected,
    PublicDraws,
    ScenarioName,
    Seed,
    StatedRules,
    Twin,
    app,
)
from desk.cli.streams import print_result
from desk.printing.console import say, tell
from desk.version import __version__
from engine.core.errors import DeskError

if TYPE_CHECKING:
    from scenarios.runs.run import Run

_JUDGING = "Judging the days played"
Out = Annotated[Path | None, typer.Option(metavar="RUN", help="Keep the run in this new file.")]


def needs_terminal(instead: str = "desk run practice --agent reference") -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise DeskError(f"The app needs a terminal. Without one, try `{instead}`.")


@app.callback(invoke_without_command=True)
def home(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    rules: StatedRules = None,
) -> None:
    if version:
        say(f"desk {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from screens.apps.launch import open_app

        needs_terminal()
        open_app()


@app.command()
def play(
    target: Annotated[str, typer.Argument(metavar="SCENARIO|RUN", help="A scenario to start, or a run to resume.")],
    out: Out = None,
    seed: Seed = None,
    twin: Twin = None,
    protected: Protected = False,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    label: Label = "",
    encoding: Encoding = None,
    rules: StatedRules = None,
) -> None:
    """Open the app on a new run, or on a saved one."""
    if sys.stdout.isatty():
        gc.disable()  # As `open_app` does, but before the engine is loaded. The first frame turns it on again.
    from desk.files import is_run_file
    from scenarios.runs.run import resume

    if is_run_file(Path(target)):
        if out or seed is not None or twin or protected or key_file or public_draws or label:
            raise typer.BadParameter("a saved run keeps its own seed, twin, mode and label")
        run = resume(target)
        needs_terminal()
    else:
        from scenarios.catalogue.lookup import load
        from scenarios.runs.keys import chosen_key
        from scenarios.runs.saved import start_for_person

        scenario = load(target, encoding)
        needs_terminal()
        key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=protected)
        run = start_for_person(scenario, path=out, seed=seed, twin=twin, protected=protected, key=key, label=label)
    from screens.apps.launch import open_app

    open_app(run)


@app.command()
def start(
    scenario: ScenarioName,
    out: Annotated[Path, typer.Option(metavar="RUN", help="The run file to create. It is never overwritten.")],
    seed: Seed = None,
    twin: Twin = None,
    protected: Protected = False,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    label: Label = "",
    encoding: Encoding = None,
    rules: StatedRules = None,
    as_json: AsJson = False,
) -> None:
    """Create a run."""
    from scenarios.catalogue.lookup import load
    from scenarios.runs.keys import chosen_key
    from scenarios.runs.run import begin

    loaded = load(scenario, encoding)
    key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=protected)
    run = begin(loaded, path=out, seed=seed, twin=twin, protected=protected, key=key, label=label)
    packet = run.session.packet()
    started = {"run": str(out), **{name: packet[name] for name in ("state_hash", "checkpoint", "checkpoints")}}
    quoted = shlex.quote(str(out))
    told = f"Started {packet['title']} in {out}. Next: desk packet {quoted}, or desk play {quoted}"
    print_result(started, [told], as_json=as_json)


@app.command()
def run(
    scenario: ScenarioName,
    agent: Annotated[
        str, typer.Option(metavar="A", help="A shipped name, file.py:callable, module:callable or exec:COMMAND.")
    ],
    out: Out = None,
    ui: Annotated[bool, typer.Option("--ui", help="Play through the real app; headless without a terminal.")] = False,
    seed: Seed = None,
    twin: Twin = None,
    protected: Protected = False,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    label: Label = "",
    encoding: Encoding = None,
    rules: StatedRules = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop the agent after this long. For exec:, 600 by default.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Let an agent play, and print the report. Exits 1 if the agent fails."""
    from desk.agents import AgentError, isolation, load_agent, prints_to_stderr
    from desk.printing.progress import progress
    from desk.printing.report import report_lines
    from scenarios.catalogue.lookup import load
    from scenarios.runs.keys import chosen_key
    from scenarios.runs.run import begin

    headless, failed = as_json or not sys.stdout.isatty(), False
    with prints_to_stderr():
        player = load_agent(agent, time_limit=time_limit)
        with progress(lambda: f"Drawing {scenario}"):
            played = begin(
                load(scenario, encoding),
                path=out,
                seed=seed,
                twin=twin,
                protected=protected,
                key=chosen_key(key_file, public_draws=public_draws, keyed_by_default=protected),
                label=label or agent,
                isolation=isolation(agent),
            )
        try:
            if ui:
                from screens.apps.launch import play_through_app

                play_through_app(played, player, headless=headless)
            else:
                with progress(lambda: _stage(played)):
                    player(played.session)
        except AgentError as error:
            failed = error.code != "exited"  # Leaving early is the agent's own choice.
            tell(f"{error} The report covers what it had played.")
    with progress(lambda: _JUDGING):
        report = played.grade()
    print_result(report.to_dict(), report_lines(report), as_json=as_json)
    raise typer.Exit(failed)


def _stage(played: "Run") -> str:
    """How far the run has got. It reads the log, because the state is locked while the judge works."""
    from engine.core.log.records import DayOpened, Finish
    from scenarios.runs.run import play_of

    play = play_of(played)
    latest = next(each for each in reversed(play.store.records) if isinstance(each, DayOpened | Finish))
    return _JUDGING if isinstance(latest, Finish) else f"Day {latest.checkpoint:,} of {play.header.checkpoints:,}"
