"""Commands for trainers."""

from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import AsJson, RunFile, app
from desk.cli.output import print_json, say


@app.command()
def compare(
    path: RunFile,
    other: Annotated[Path, typer.Argument(metavar="RUN2", help="The run to set against it.")],
    as_json: AsJson = False,
) -> None:
    """Show where two runs part, and what followed."""
    from desk.teaching import comparing
    from scenarios.demos.story import story_of
    from scenarios.run import play_of, resume

    first, second = (story_of(play_of(resume(each))) for each in (path, other))
    found = comparing.compare((str(path), str(other)), (first, second))
    if as_json:
        print_json(found)
    else:
        say(*comparing.comparison_lines(found))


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
