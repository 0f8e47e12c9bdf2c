"""The app with an agent playing. Each batch that it sends is shown in the Batch pane, and then submitted."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, cast

from engine.core.batches.batch import Batch
from engine.core.batches.intake import read_batch
from engine.core.session.session import Session
from engine.core.values import Json
from scenarios.runs.run import Run
from screens.base_app.app import BaseApp
from screens.open_run.draft import Draft
from screens.open_run.run import OpenRun
from screens.play.board import Board
from screens.rows.outcome import outcome_rows
from screens.widgets.waiting import ended

# How long a person watching is given to see each batch, and then its result.
_PAUSE_S = 0.5


class AppSession:
    """The session that the agent is given. Only `submit` changes the desk, so only that goes through the screen."""

    def __init__(self, app: "WatchingApp") -> None:
        self._app, session = app, app.open_run.session
        self.packet, self.read, self.notes = session.packet, session.read, session.notes
        self.calculate, self.check = session.calculate, session.check

    def submit(self, batch: Any) -> Json:
        result: Json = self._app.call_from_thread(self._app.hand_in, batch)
        return result


class WatchingApp(BaseApp):
    def __init__(self, run: Run, agent: Callable[[Session], object]) -> None:
        super().__init__()
        self.open_run, self.agent = OpenRun(run, watching=True), agent
        self.board = Board(self.open_run)
        self.failure: BaseException | None = None
        self._turn = asyncio.Lock()

    def on_mount(self) -> None:
        self.call_next(self._begin)

    async def _begin(self) -> None:
        await self.push_screen(self.board)
        # A daemon, so that quitting does not wait for an agent that is still thinking.
        threading.Thread(target=self._let_play, name="agent", daemon=True).start()

    def _let_play(self) -> None:
        failure = None
        try:
            self.agent(cast(Session, AppSession(self)))
        except BaseException as error:
            failure = error
        with suppress(RuntimeError, CancelledError):  # The watcher has quit already, which is no fault of the agent's.
            self.call_from_thread(self._end, failure)

    def _end(self, failure: BaseException | None) -> None:
        self.failure = failure
        self.exit()

    def action_help_quit(self) -> None:
        self.exit()

    async def hand_in(self, message: object) -> Json:
        async with self._turn:
            open_run, board = self.open_run, self.board
            batch, day = read_batch(message, open_run.domain), open_run.checkpoint
            open_run.draft = Draft.of(batch, day) if isinstance(batch, Batch) else Draft(day, unreadable=True)
            board.redraw()
            await self._pause()
            await ended(sending := open_run.send_in_background(message))
            result = open_run.take_result(sending.result())
            board.redraw()
            board.reader.show(outcome_rows(result))
            await self._pause()
            return result

    async def _pause(self) -> None:
        await asyncio.sleep(0 if self.is_headless else _PAUSE_S)
