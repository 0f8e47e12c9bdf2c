"""Commands that ask the planner: how each day went, and what to do today."""

from desk.cli.app import AsJson, RunFile, app
from desk.printing.console import print_json, say, tell


@app.command()
def review(path: RunFile, as_json: AsJson = False) -> None:
    """Judge each day's move: the better move, the sum that decides it, and what was luck.

    A protected run can be reviewed only after its claim.
    """
    from desk.printing.review import review_lines
    from scenarios.runs.run import play_of, resume

    run = resume(path)
    found = run.review()
    if as_json:
        print_json(found.to_dict())
    else:
        say(*review_lines(found, play_of(run)))


@app.command()
def hint(path: RunFile, as_json: AsJson = False) -> None:
    """Show the planner's move for today. Practice runs only; it marks the run assisted."""
    from desk.printing.review import hint_lines
    from scenarios.runs.run import play_of, resume

    play = play_of(resume(path))
    was_assisted, found = play.state.assisted, play.hint()
    if as_json:
        print_json(found)
    else:
        say(*hint_lines(found))
    if not was_assisted:
        tell("The run is now marked assisted.")
