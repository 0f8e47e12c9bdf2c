"""`desk explain`, which shows how today's marks and capital were worked out."""

from desk.cli.app import AsJson, RunFile, app
from desk.cli.streams import print_result
from desk.printing.console import tell
from engine.core.errors import DeskError


@app.command()
def explain(path: RunFile, as_json: AsJson = False) -> None:
    """Show the working behind today's marks and capital.

    Practice runs only. If the working answers one of today's questions, the run is marked assisted.
    """
    from desk.printing.explanation import working_lines
    from engine.funding.finance.pnl import MANAGEMENT
    from scenarios.runs.run import play_of, resume

    run = resume(path)
    state = play_of(run).state
    if state.header.protected:
        raise DeskError(f"{path} is a protected run, and the working is for practice runs only.")
    was_assisted = state.assisted
    if not (working := run.session.read("working")):
        raise DeskError(f"{path} is a {state.draw['kind']} run, which has no marks or capital to explain.")
    report = run.grade()
    working["pnl"]["management"] = {name: report.economics[name] for name in MANAGEMENT}
    if report.assisted and not was_assisted:
        tell("This working answers one of today's questions, so the run is now marked assisted.")
    print_result(working, working_lines(working), as_json=as_json)
