"""Waiting for work on another thread, while the app goes on taking keys."""

import asyncio
from concurrent.futures import Future
from typing import Any, TypeVar

from textual.app import ComposeResult

from screens.widgets.dialog import Dialog, ask
from screens.widgets.rows import Rows, said

T = TypeVar("T")


async def ended(future: Future[Any]) -> None:
    """Return once the work has ended, well or badly. Giving up the wait leaves it running."""
    if not future.done():
        await asyncio.wait([asyncio.wrap_future(future)])


class Waiting(Dialog[bool]):
    def __init__(self, words: str, future: Future[Any], *, can_leave: bool) -> None:
        super().__init__("One moment", classes="-small")
        self.words, self.future, self.can_leave = words, future, can_leave

    def body(self) -> ComposeResult:
        yield Rows([said(self.words)], wrap=True)

    def on_mount(self) -> None:
        self.run_worker(self._close_when_done())

    async def _close_when_done(self) -> None:
        await ended(self.future)
        self.on_screen_resume()

    def on_screen_resume(self) -> None:
        """The work may have ended while help was open on top."""
        if self.future.done():
            self.finish(True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "leave" or self.can_leave


async def waited(words: str, future: Future[T], *, can_leave: bool = True) -> T | None:
    """The work's result, or None if the person would not wait. Only a worker can call this."""
    if future.done() or await ask(Waiting(words, future, can_leave=can_leave)):
        return future.result()
    return None
