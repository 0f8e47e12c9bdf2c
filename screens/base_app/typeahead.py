"""Keys typed faster than screens open still reach the screen that they were meant for."""

import asyncio
from collections import deque

from textual import events
from textual.message_pump import MessagePump

from screens.base_app.app import BaseApp

# A widget that is removed never runs its queued callbacks, so a wait checks this often that it is still there.
_LOOK_AGAIN_S = 0.02


class TypeAheadApp(BaseApp):
    """Textual routes a key when it arrives. This holds each one until the one before has had its effect."""

    def __init__(self) -> None:
        super().__init__()
        self.keys_waiting: deque[events.Key] = deque()
        self._released: events.Key | None = None

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and event is not self._released:
            self.keys_waiting.append(event)
            if len(self.keys_waiting) == 1:
                self.run_worker(self._release_keys(), group="keys")
        else:
            await super().on_event(event)

    async def _release_keys(self) -> None:
        await self.settle()
        while self.keys_waiting:
            self._released = self.keys_waiting[0]
            self.post_message(self._released)
            await self.settle()
            self.keys_waiting.popleft()

    async def settle(self) -> None:
        """Return once messages have bubbled from the focus to the app without changing either."""
        before = None
        while self.is_running and self.screen_stack and before != (before := (self.screen, self.focused)):
            for node in (self, *(self.focused or self.screen).ancestors_with_self):
                await _wait_until_idle(node)


async def _wait_until_idle(node: MessagePump) -> None:
    done = asyncio.get_running_loop().create_future()
    # Textual reads each callback's signature, which is slow for a built-in method, so this passes a lambda.
    if node.call_later(lambda: done.set_result(None)):
        while not done.done() and node.is_running:
            await asyncio.wait([done], timeout=_LOOK_AGAIN_S)
