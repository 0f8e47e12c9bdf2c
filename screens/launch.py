"""Starting the app, for a person or for an agent."""

import gc
from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.core.errors import DeskError
from engine.core.session import Session
from scenarios.runs.run import Run

if TYPE_CHECKING:
    from screens.base import BaseApp


def open_app(run: Run | None = None) -> None:
    """Open the home screen, or a run."""
    gc.disable()  # Nearly all that starting makes is kept, so looking for garbage would only delay the first frame.
    from screens.app import DeskApp

    _run(DeskApp(run))


def play_through_app(run: Run, agent: Callable[[Session], object], *, headless: bool = False) -> None:
    """Let an agent play on the desk's screen. Whatever it raises is raised here."""
    from screens.play.agent_app import WatchingApp

    app = WatchingApp(run, agent)
    _run(app, headless=headless)
    if app.failure:
        raise app.failure


def _run(app: "BaseApp", *, headless: bool = False) -> None:
    app.run(headless=headless)
    if app.return_code:
        raise DeskError("The app stopped on the error above. The run and its draft are as they were last saved.")
