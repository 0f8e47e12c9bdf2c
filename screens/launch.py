"""The two ways in: a person's, and an agent's."""

import gc
from collections.abc import Callable

from engine.core.errors import DeskError
from engine.core.session import Session
from scenarios.run import Run
from screens.base import BaseApp


def open_app(run: Run | None = None) -> None:
    """Open the home screen, or a run."""
    from screens.app import DeskApp

    gc.freeze()  # What has been loaded lasts as long as the app does, and scanning it would delay frames.
    _run(DeskApp(run))


def play_through_app(run: Run, agent: Callable[[Session], object], *, headless: bool = False) -> None:
    """Let an agent play on the desk's screen. Whatever it raises is raised here."""
    from screens.play.watched import WatchingApp

    app = WatchingApp(run, agent)
    _run(app, headless=headless)
    if app.failure:
        raise app.failure


def _run(app: BaseApp, *, headless: bool = False) -> None:
    app.run(headless=headless)
    if app.return_code:
        raise DeskError("The app stopped on the error above. The run and its draft are as they were last saved.")
