"""Commands that write scenarios in the form that another harness takes."""

from pathlib import Path
from typing import Annotated

import typer

from desk.cli.app import AsJson, Encoding, KeyFile, PublicDraws, StatedRules, app
from desk.cli.streams import print_result
from desk.printing.console import tell

MOST_SEEDS = 10_000

package = typer.Typer(help="Write draws as tasks for another harness.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(package, name="package")


@package.command()
def harbor(
    names: Annotated[list[str], typer.Argument(metavar="SCENARIO...", help="Shipped ids, or scenario files.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the tasks.")],
    seeds: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_SEEDS, help="Draw seeds 1 to N. Without it, one draw.")
    ] = None,
    twins: Annotated[bool, typer.Option("--twins", help="Also write every twin of each draw.")] = False,
    mcp: Annotated[
        bool, typer.Option("--mcp/--no-mcp", help="Harbor refuses an agent without MCP on a task that offers it.")
    ] = True,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    encoding: Encoding = None,
    rules: StatedRules = None,
    as_json: AsJson = False,
) -> None:
    """Write a Harbor task for each draw."""
    from desk.harbor.package import Wanted, write_tasks
    from desk.printing.progress import with_progress
    from scenarios.catalogue.lookup import load
    from scenarios.runs.keys import chosen_key

    draws = [
        Wanted(scenario, seed, twin)
        for scenario in [load(name, encoding) for name in names]
        for seed in (range(1, seeds + 1) if seeds else [None])
        for twin in (None, *(scenario.twins if twins else ()))
    ]
    key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=True)
    tasks = write_tasks(with_progress(draws, "tasks", len(draws)), key, out, mcp=mcp)
    for task in (each for each in tasks if not each["oracle_qualified"]):
        tell(f"The planner does not qualify on {task['name']}, so it may not be fair. Try `desk audit`.")
    told = f"Wrote {len(tasks)} task{'s' * (len(tasks) != 1)} in {out}. They hold the future, so keep them to yourself."
    print_result({"out": str(out), "tasks": tasks}, [told], as_json=as_json)
