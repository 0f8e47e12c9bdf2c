"""Commands that judge a run, and the grader itself."""

from typing import Annotated

import typer

from desk.cli.app import AsJson, RunFile, app
from desk.cli.output import print_json, say


@app.command()
def grade(
    path: RunFile,
    grader: Annotated[
        str, typer.Option(metavar="G", help="The real one, or a weak one for teaching: checklist or fields-only.")
    ] = "real",
    as_json: AsJson = False,
) -> None:
    """Grade a run from its log, changing nothing."""
    from desk.reporting import report_lines
    from engine.core.values import nearest, shown
    from scenarios.run import play_of, resume
    from scenarios.weak_graders import WEAK_GRADERS

    names, grader = ["real", *WEAK_GRADERS], grader.strip().lower().replace("_", "-")
    if grader not in names:
        hint = nearest(grader, names) or f" The graders are: {', '.join(names)}."
        raise typer.BadParameter(f"there is no grader named {shown(grader)}.{hint}")
    run = resume(path)
    if grader == "real":
        report = run.grade()
        data, lines = report.to_dict(), list(report_lines(report))
    else:
        data = WEAK_GRADERS[grader](play_of(run))
        lines = [f"WEAK GRADER {grader}: score {data['score']:.1f}", data["warning"]]
        lines += [f"  Failed: {each['id']}" for each in data["checks"] if not each["passed"]]
    if as_json:
        print_json(data)
    else:
        say(*lines)
