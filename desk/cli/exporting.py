"""Commands that write a run out."""

from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import RunFile, app
from desk.cli.streams import write_output

# Each format's module has a `render(play) -> str`.
FORMATS = ("jsonl", "csv", "beancount", "html", "chat")


@app.command()
def export(
    path: RunFile,
    format: Annotated[
        str,
        typer.Option(
            metavar="|".join(FORMATS),
            help="The log; the journal; the journal for Beancount; a debrief; conversations for fine-tuning.",
        ),
    ] = "jsonl",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here instead of to stdout.")] = None,
) -> None:
    """Export a run. As chat, an evaluation's folder can be exported too."""
    from importlib import import_module

    from engine.core.values import parse_word
    from scenarios.runs.run import play_of, resume

    try:
        exporter = import_module(f"desk.exports.{parse_word(format, FORMATS)}")
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--format") from None
    if exporter.__name__.endswith(".chat") and path.is_dir():
        from desk.evaluation.episodes import episodes

        write_output((exporter.render(play) for _, play in episodes(path, errored_too=False)), out)
    else:
        write_output([exporter.render(play_of(resume(path)))], out)
