"""Commands on a stored run."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import AlwaysJson, AsJson, Encoding, Label, RunFile, app
from desk.cli.streams import opened_input, print_result, write_output
from desk.printing.console import print_json, say, tell
from engine.core.errors import DeskError

# Each format's module has a `render(play) -> str`.
FORMATS = ("jsonl", "csv", "beancount", "html", "chat")


@app.command()
def packet(
    path: RunFile,
    full: Annotated[bool, typer.Option("--full", help="Include every document's text.")] = False,
    changes: Annotated[bool, typer.Option("--changes", help="Leave out what is as it was yesterday.")] = False,
    _: AlwaysJson = True,
) -> None:
    """Print the current packet."""
    from scenarios.runs.run import resume

    print_json(resume(path).session.packet(full=full, changes=changes))


@app.command()
def submit(
    path: RunFile,
    source: Annotated[str, typer.Argument(metavar="FILE|-", help="The batch, as JSON or YAML.")],
    encoding: Encoding = None,
    _: AlwaysJson = True,
) -> None:
    """Submit one batch, and print the result. Exits 1 if it is rejected."""
    from engine.core.text.reading import MIB, Unreadable, decode
    from scenarios.runs.run import resume

    session = resume(path).session
    with opened_input(source) as stream:
        batch = stream.read(MIB + 1)
    try:
        result = session.submit(batch if encoding is None or len(batch) > MIB else decode(batch, encoding))
    except Unreadable as error:
        raise DeskError(f"{source} cannot be read: {error}.") from None
    print_json(result)
    raise typer.Exit(result["status"] == "rejected")


@app.command()
def verify(
    path: Annotated[Path, typer.Argument(metavar="RUN|EXPORT")],
    afresh: Annotated[bool, typer.Option("--afresh", help="Also work out the losses and the benchmark again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Replay the receipts, and check the hash chain and the book's invariants."""
    from desk.files import verify_file

    found = verify_file(path, afresh=afresh)
    if as_json:
        print_json(found.to_dict())
    elif found:
        say(f"{path} verifies: {found.records} records, with the chain, hashes and invariants all sound.")
    else:
        say(f"{path} does not verify:", *(f"  {problem}" for problem in found.problems))
    raise typer.Exit(not found)


@app.command()
def fork(
    path: RunFile,
    day: Annotated[int, typer.Option(metavar="N", help="The checkpoint to start from, counted from 1.")],
    out: Annotated[Path, typer.Option(metavar="RUN2", help="The run file to create.")],
    label: Label = "",
    as_json: AsJson = False,
) -> None:
    """Branch from the start of a day. The branch is marked assisted."""
    from scenarios.runs.run import play_of, resume

    state_hash = play_of(resume(path)).fork(day, out, label).state.state_hash
    told = f"Forked {path} at the start of day {day} into {out}."
    print_result({"run": str(out), "checkpoint": day, "state_hash": state_hash}, [told], as_json=as_json)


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
    qualified: Annotated[bool, typer.Option("--qualified", help="Of an evaluation, only what qualified.")] = False,
) -> None:
    """Export a run. As chat, an evaluation's folder can be exported too."""
    from importlib import import_module

    from desk.printing import progress as printing
    from engine.core.values import parse_word
    from scenarios.runs.run import play_of, resume

    try:
        exporter = import_module(f"desk.exports.{parse_word(format, FORMATS)}")
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--format") from None
    if exporter.__name__.endswith(".chat") and path.is_dir():
        _export_conversations(path, out, qualified_only=qualified)
    elif qualified:
        raise typer.BadParameter("--qualified goes with an evaluation's folder and --format chat")
    else:
        with printing.progress(lambda: f"Exporting {path}"):
            text = exporter.render(play_of(resume(path)))
        write_output([text], out)


def _export_conversations(folder: Path, out: Path | None, *, qualified_only: bool) -> None:
    from desk.evaluation.episodes import episodes, progress
    from desk.exports.chat import render_episode

    counts, written = progress(folder), Counter[bool]()

    def lines() -> Iterator[str]:
        for row, play in episodes(folder, lambda each: not each.error and (each.qualified or not qualified_only)):
            outcome = row.outcome
            if text := render_episode(play, row.episode.name, qualified=outcome.qualified, reward=outcome.reward):
                written[outcome.qualified] += 1
                yield text

    write_output(lines(), out)
    rest = counts["planned"] - counts["missing"] - counts["errored"] - written.total()
    gaps = {
        "missing, which the same `desk eval` command plays": counts["missing"],
        "ended in an error": counts["errored"],
        "did not qualify" if qualified_only else "with no reply in them": rest,
    }
    tell(f"Exported {written.total():,} of {counts['planned']:,} episodes.")
    if left_out := "; ".join(f"{count:,} {why}" for why, count in gaps.items() if count):
        tell(f"Left out: {left_out}.")
    if written[False]:
        tell(f"{written[False]:,} of those exported did not qualify. To train on sound play alone, add --qualified.")
