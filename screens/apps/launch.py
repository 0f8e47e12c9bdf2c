"""Starting the app, for a person or for an agent."""

import gc
from collections.abc import Callable

from engine.core.session.session import Session
from scenarios.runs.run import Run


def open_app(run: Run | None = None) -> None:
    """Open the home screen, or a run."""
    gc.disable()  # Start-up makes almost no garbage, so collecting it would only delay the first frame.
    from screens.apps.desk_app import DeskApp

    DeskApp(run).run_to_end()


def play_through_app(run: Run, agent: Callable[[Session], object], *, headless: bool = False) -> None:
    """Let an agent play on the desk's screen. Whatever it raises is raised here."""
    from screens.apps.agent_app import WatchingApp

    app = WatchingApp(run, agent)
    app.run_to_end(headless=headless)
    if app.failure:
        raise app.failure
