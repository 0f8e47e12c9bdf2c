"""Commands that play many runs, and what `desk compare` does with their results."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from desk.cli.app import AsJson, Encoding, KeyFile, Label, PublicDraws, StatedRules, app
from desk.cli.streams import opened_input, print_result, write_output
from desk.printing.console import print_json, say, tell
from engine.core.errors import DeskError

if TYPE_CHECKING:
    from desk.models.settings import ModelSettings

TIME_LIMIT_SECONDS, MODEL_TIME_LIMIT_SECONDS = 600.0, 7200.0
MOST_SECONDS = 7 * 24 * 3600
MOST_SEEDS, MOST_TRIALS, MOST_WORKERS = 10**9, 10_000, 1024
LOG_LINE_SECONDS = 10


@app.command("eval")
def evaluate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results. A rerun resumes it.")],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SCENARIO]...", help="Ids or files. By default, the written ones.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="A", help="A shipped name, file.py:callable, module:callable or exec:COMMAND.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="In place of --agent: a language model, by its name in Inspect.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="Where the model is served.")] = None,
    memory: Annotated[
        str | None, typer.Option(metavar="all|notes", help="With notes, the model keeps only its notes overnight.")
    ] = None,
    tools: Annotated[
        bool | None, typer.Option("--tools/--no-tools", help="Without tools, the model replies in JSON text.")
    ] = None,
    turns_a_day: Annotated[int | None, typer.Option(metavar="N", min=1, help="The model's turns on one day.")] = None,
    token_limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="The model's tokens an episode.")] = None,
    max_tokens: Annotated[int | None, typer.Option(metavar="N", min=1, help="The model's tokens a reply.")] = None,
    temperature: Annotated[float | None, typer.Option(metavar="T", help="By default, the provider's.")] = None,
    system_prompt: Annotated[
        str | None, typer.Option(metavar="FILE", help="Give the model this text as its system message.")
    ] = None,
    reasoning_effort: Annotated[
        str | None, typer.Option(metavar="LEVEL", help="none, minimal, low, medium, high, xhigh or max.")
    ] = None,
    retries: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Retries of a call after a rate limit or an outage.")
    ] = None,
    reader: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Have this model say what each closing message claims.")
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_WORKERS, help="The most episodes in play at once.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_SEEDS, help="Play seeds 1 to N. Without it, one draw.")
    ] = None,
    trials: Annotated[int, typer.Option(metavar="K", min=1, max=MOST_TRIALS, help="Plays of each draw.")] = 1,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_WORKERS, help="Processes. By default, one a core.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For each episode: 600, or 7200 for a model.")
    ] = None,
    retry_errored: Annotated[bool, typer.Option("--retry-errored", help="Play the errors again.")] = False,
    protected: Annotated[
        bool, typer.Option("--protected/--practice", help="In practice, answers and the future are open on request.")
    ] = True,
    signposts: Annotated[
        bool, typer.Option("--signposts/--no-signposts", help="Without them, packets do not list failed_premises.")
    ] = True,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    encoding: Encoding = None,
    label: Label = "",
    rules: StatedRules = None,
    extract: Annotated[
        str | None, typer.Option(metavar="EPISODE", help="Play nothing; write one episode as a run file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play many runs, every twin included, and sum them up."""
    if extract is not None:
        return _extract(out, extract, as_json=as_json)
    if agent is not None and model is not None:
        raise typer.BadParameter("give --agent or --model, not both")
    if (player := agent if model is None else model) is None:
        raise typer.BadParameter("name the agent to evaluate, like --agent reference, or a --model")
    # With an agent, these two can only be meant for the reader.
    connection = {"base_url": base_url, "retries": retries}
    model_settings = _model_settings(
        model,
        **({} if model is None and reader is not None else connection),
        memory=memory,
        tools=tools,
        turns_a_day=turns_a_day,
        token_limit=token_limit,
        max_tokens=max_tokens,
        temperature=temperature,
        system_prompt=None if system_prompt is None else _prompt_in(system_prompt, encoding),
        reasoning_effort=reasoning_effort and reasoning_effort.strip().lower(),
    )
    if model_settings and reader is not None and not model_settings.serves(reader.strip()):
        del connection["base_url"]
    reader_settings = None if reader is None else _model_settings(reader, **connection)
    if time_limit is None:
        time_limit = MODEL_TIME_LIMIT_SECONDS if model_settings else TIME_LIMIT_SECONDS
    if workers and scheduler is not None:
        raise typer.BadParameter("give --workers or --scheduler, not both: a cluster has workers of its own")
    if scheduler is not None and not scheduler.strip():
        raise typer.BadParameter("--scheduler is empty; give an address like tcp://127.0.0.1:8786")
    if not 0 < time_limit <= MOST_SECONDS:
        raise typer.BadParameter(f"--time-limit is a number of seconds above 0 and at most {MOST_SECONDS:,}")

    from desk.evaluation import evaluate as evaluation
    from desk.evaluation.manifest import Settings, needs_a_key
    from desk.evaluation.summary_text import summary_lines
    from scenarios.catalogue.lookup import load
    from scenarios.catalogue.scenario import shipped_ids
    from scenarios.runs.keys import chosen_key

    scenarios = [load(name, encoding) for name in names or shipped_ids()]
    keyed = needs_a_key(out, protected=protected)
    key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=keyed)
    settings = Settings(
        player.strip(), label, seeds, trials, protected, time_limit, key, model_settings, signposts, reader_settings
    )
    try:
        with _bar() if sys.stderr.isatty() else _lines() as progress:
            summary = evaluation.evaluate(
                settings,
                scenarios,
                out,
                progress=progress,
                workers=workers,
                scheduler=scheduler,
                retry_errored=retry_errored,
                concurrency=concurrency,
            )
    except KeyboardInterrupt:
        tell(f"Stopped. The results so far are in {out}, and the same command resumes.")
        raise typer.Exit(130) from None
    if as_json:
        print_json(summary)
    else:
        say(*summary_lines(summary), "", f"The summary and a list of the episodes are in {out}.")
        say(f"To step through one in the app: desk replay {shlex.quote(str(out))} EPISODE")
    return None


@app.command()
def regrade(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An evaluation's folder. It is left as it is.")],
    out: Annotated[Path, typer.Option(metavar="DIR2", help="A new folder for the results.")],
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Its scenario files, unless shipped or registered.")
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Grade an evaluation's stored logs with today's grader. No agent plays."""
    from desk.evaluation import regrade as regrading
    from desk.evaluation.summary_text import summary_lines
    from scenarios.catalogue.lookup import load

    scenarios = [load(name, encoding) for name in files or ()]
    try:
        with _bar() if sys.stderr.isatty() else _lines() as progress:
            found = regrading.regrade(folder, out, scenarios, progress)
    except KeyboardInterrupt:
        tell("Stopped. Nothing was written.")
        raise typer.Exit(130) from None
    if unfound := ", ".join(found["unfound"]):
        tell(f"These scenarios were not found as they were played, so their decisive choices are left out: {unfound}.")
        tell("To count them, regrade again with their files named after DIR.")
    if as_json:
        print_json(found)
    elif found["summary"]:
        say(*summary_lines(found["summary"]), "", f"The summary and a list of the episodes are in {out}.")
    else:
        say(f"Regraded into {out}, which lacks {found['missing']:,} of its {found['planned']:,} episodes.")
        say(f"To play them, repeat the `desk eval` command with --out {shlex.quote(str(out))}.")


def _model_settings(name: str | None, **options: Any) -> "ModelSettings | None":
    from desk.models.settings import ModelSettings

    given = {option: value for option, value in options.items() if value is not None}
    if name is None and given:
        raise typer.BadParameter(f"--{next(iter(given)).replace('_', '-')} goes with --model")
    return None if name is None else ModelSettings(name.strip(), **given)


def _prompt_in(source: str, encoding: str | None) -> str:
    from engine.core.text.reading import MIB, Unreadable, decode, over_limit

    with opened_input(source) as stream:
        data = stream.read(MIB + 1)
    try:
        if len(data) > MIB:
            raise over_limit("1 MiB")
        if not (prompt := decode(data, encoding).strip()):
            raise Unreadable("there is no text")
    except Unreadable as error:
        raise DeskError(f"The system prompt in {source} cannot be read: {error}.") from None
    return prompt


def _extract(folder: Path, episode: str, *, as_json: bool) -> None:
    from desk.evaluation.episodes import extract

    path = extract(folder, episode)
    print_result({"run": str(path)}, [str(path)], as_json=as_json)


@contextmanager
def _bar() -> Iterator[Callable[[int, int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), "episodes, {task.fields[errors]} errors", TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4) as bar:

        def show(done: int, errors: int, total: int) -> None:
            if not bar.task_ids:
                bar.add_task("", total=total, completed=done, errors=errors)
            bar.update(bar.task_ids[0], completed=done, errors=errors)

        yield show


@contextmanager
def _lines() -> Iterator[Callable[[int, int, int], None]]:
    """Report progress as an occasional line. This is for a log file, where a bar would be noise."""
    due = 0.0

    def show(done: int, errors: int, total: int) -> None:
        nonlocal due
        if done == total or time.monotonic() >= due:
            due = time.monotonic() + LOG_LINE_SECONDS
            tell(f"{done:,}/{total:,} episodes, {errors:,} errors")

    yield show


def compare_evaluations(folders: list[Path], page: Path | None, *, as_json: bool) -> None:
    from desk.evaluation import leaderboard, pairing
    from desk.evaluation.pairing_text import comparison_lines

    if file := next((each for each in folders if each.is_file()), None):
        raise DeskError(f"{file} is a file. Compare two run files, or the folders of two or more evaluations.")
    field = pairing.entrants(folders)
    found = pairing.compare(field)
    if page:
        write_output([leaderboard.render(found, field)], page)
        if str(page) == "-":
            return
        tell(f"The leaderboard is in {page}.")
    lines = [*comparison_lines(found), *["For a page with a plot and the lost runs, add --html FILE."] * (not page)]
    print_result(found, lines, as_json=as_json)
