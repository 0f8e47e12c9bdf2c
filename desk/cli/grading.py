"""Commands that judge a run."""

from desk.cli.app import AsJson, RunFile, app
from desk.cli.output import print_json, say


@app.command()
def grade(path: RunFile, as_json: AsJson = False) -> None:
    """Grade a run from its log, changing nothing."""
    from desk.reporting import report_lines
    from scenarios.run import resume

    report = resume(path).grade()
    if as_json:
        print_json(report.to_dict())
    else:
        say(*report_lines(report))
