"""Commands that play many runs."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import AsJson, Edition, KeyFile, Label, app
from desk.printing.console import print_json, say, tell

TIME_LIMIT_SECONDS = 600.0
MOST_SECONDS = 7 * 24 * 3600
MOST_SEEDS, MOST_TRIALS, MOST_WORKERS = 10**9, 10_000, 1024
LOG_LINE_SECONDS = 10


@app.command("eval")
def evaluate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results. A rerun resumes it.")],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SCENARIO]...", help="Ids or files. By default, all that ship.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="A", help="A shipped name, file.py:callable, module:callable or exec:COMMAND.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_SEEDS, help="Play seeds 1 to N. Without it, as authored.")
    ] = None,
    trials: Annotated[int, typer.Option(metavar="K", min=1, max=MOST_TRIALS, help="Plays of each draw.")] = 1,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_WORKERS, help="Processes. By default, one a core.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For each episode.")] = TIME_LIMIT_SECONDS,
    retry_errored: Annotated[bool, typer.Option("--retry-errored", help="Play the errors again.")] = False,
    protected: Annotated[
        bool, typer.Option("--protected/--practice", help="In practice, answers and the future are open on request.")
    ] = True,
    key_file: KeyFile = None,
    label: Label = "",
    rules: Edition = None,
    extract: Annotated[
        str | None, typer.Option(metavar="EPISODE", help="Play nothing; write one episode as a run file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play many runs, every twin included, and sum them up."""
    if extract is not None:
        return _extract(out, extract, as_json=as_json)
    if agent is None:
        raise typer.BadParameter("name the agent to evaluate, like --agent reference")
    if workers and scheduler is not None:
        raise typer.BadParameter("give --workers or --scheduler, not both: a cluster has workers of its own")
    if scheduler is not None and not scheduler.strip():
        raise typer.BadParameter("--scheduler is empty; give an address like tcp://127.0.0.1:8786")
    if not 0 < time_limit <= MOST_SECONDS:
        raise typer.BadParameter(f"--time-limit is a number of seconds above 0 and at most {MOST_SECONDS:,}")

    from desk.evaluation import evaluate as evaluation
    from desk.evaluation.manifest import Settings, under_frozen_rules
    from desk.evaluation.summary_text import summary_lines
    from desk.printing.rules import later_rules_lines
    from scenarios.catalogue.lookup import load
    from scenarios.catalogue.scenario import shipped_ids
    from scenarios.runs.run import read_key

    key = read_key(key_file) if key_file else None
    settings = Settings(agent.strip(), label, seeds, trials, protected, time_limit, key)
    scenarios = [load(name).under(rules) for name in names or shipped_ids()]
    if rules is None:
        scenarios = under_frozen_rules(out, scenarios)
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
            )
    except KeyboardInterrupt:
        tell(f"Stopped. The results so far are in {out}, and the same command resumes.")
        raise typer.Exit(130) from None
    if as_json:
        print_json(summary)
    else:
        say(*summary_lines(summary), "", f"The summary and a list of the episodes are in {out}.")
        say(f"To step through one in the app: desk replay {shlex.quote(str(out))} EPISODE")
        say(*later_rules_lines(scenarios, rules))
    return None


def _extract(folder: Path, episode: str, *, as_json: bool) -> None:
    from desk.evaluation.episodes import extract

    path = extract(folder, episode)
    if as_json:
        print_json({"run": str(path)})
    else:
        say(str(path))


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
