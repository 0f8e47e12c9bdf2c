"""Commands for trainers."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import AsJson, RunFile, Seed, Twin, app
from desk.cli.playing import needs_terminal
from desk.cli.ranking import compare_evaluations
from desk.printing.console import print_json, say, tell


@app.command()
def demo(
    failure_mode: Annotated[
        str | None,
        typer.Argument(
            metavar="[FAILURE_MODE]",
            help="stale_premise, unknown_as_permission, report_over_decision or false_completion.",
        ),
    ] = None,
    scenario: Annotated[str | None, typer.Option(metavar="S", help="Play this scenario instead.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="A", help="Let this agent play the flawed run.")] = None,
    seed: Seed = None,
    twin: Twin = None,
    as_text: Annotated[bool, typer.Option("--print", help="Write it as text.")] = False,
    as_json: AsJson = False,
) -> None:
    """Step through a failure mode beside a sound run."""
    from desk.teaching import demos

    case, mode = demos.case_of(scenario, agent, seed, twin), demos.mode_of(failure_mode)
    if as_json:
        print_json({"demos": [demos.demo_json(each) for each in demos.played(case, mode)]})
    elif as_text or not (sys.stdin.isatty() and sys.stdout.isatty()):
        if not as_text:
            tell("Stepping through a demo needs a terminal, so here it is as text.")
        say(*demos.all_lines(demos.played(case, mode)))
    else:
        from screens.trainer.demo import DemoScreen
        from screens.trainer.launch import DemosApp, StepperApp

        (StepperApp(DemoScreen(demos.played(case, mode)[0])) if mode or agent else DemosApp(case)).run_to_end()


@app.command()
def replay(
    path: Annotated[Path, typer.Argument(metavar="RUN|DIR", help="A run file, or an evaluation's folder.")],
    episode: Annotated[
        str | None, typer.Argument(metavar="[EPISODE]", help="In an evaluation, a name from its episodes.csv.")
    ] = None,
    turning_point: Annotated[bool, typer.Option("--turning-point", help="Open on the day that went wrong.")] = False,
) -> None:
    """Step through a stored run, or an episode of an evaluation."""
    from desk.teaching.replay_lookup import stored_screen
    from screens.trainer.launch import StepperApp

    screen = stored_screen(path, episode, at_turning_point=turning_point)
    needs_terminal("desk export RUN --format html")
    StepperApp(screen).run_to_end()


@app.command()
def watch(path: RunFile) -> None:
    """Follow a run while it is played elsewhere. Waits for the file to appear."""
    from screens.trainer.launch import StepperApp, watch_screen

    screen = watch_screen(path)
    needs_terminal("desk grade RUN")
    StepperApp(screen).run_to_end()


@app.command()
def compare(
    path: Annotated[Path, typer.Argument(metavar="RUN|DIR", help="A run file, or an evaluation's folder.")],
    other: Annotated[Path, typer.Argument(metavar="RUN2|DIR2", help="The one to set against it.")],
    more: Annotated[list[Path] | None, typer.Argument(metavar="[DIR3]...", help="More evaluations.")] = None,
    page: Annotated[
        Path | None, typer.Option("--html", "--out", metavar="FILE", help="Write the evaluations' leaderboard here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show where two runs part, or rank evaluations on the same draws."""
    if more or page or path.is_dir() or other.is_dir():
        compare_evaluations([path, other, *(more or ())], page, as_json=as_json)
        return

    from desk.teaching import comparison
    from scenarios.demos.story import story_of
    from scenarios.runs.run import play_of, resume

    first, second = (story_of(play_of(resume(each))) for each in (path, other))
    found = comparison.compare((str(path), str(other)), (first, second))
    if as_json:
        print_json(found)
    else:
        say(*comparison.comparison_lines(found))


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of run files, or an evaluation's.")],
    as_json: AsJson = False,
) -> None:
    """Sum up a class's or an evaluation's runs by day, choice and failure mode."""
    from desk.teaching.classroom import read_folder, report_lines

    found = read_folder(folder)
    if as_json:
        print_json(found)
    else:
        say(*report_lines(found))


@app.command()
def web(
    scenario: Annotated[
        str | None, typer.Argument(metavar="[SCENARIO]", help="Start each visitor on a new run of this.")
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=1, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Serve the app to a browser. It has no login."""
    from desk.teaching.web import serve

    serve(scenario, host, port)
