"""Textual's driver for Linux and macOS, made to survive stray bytes and to leave cleanly when it must."""

import asyncio
import os
import select
import signal
from contextlib import suppress
from typing import IO, Any, cast

from textual.drivers.linux_driver import LinuxDriver

from screens.base_app.typed_keys import TypedKeys

# An app that a signal ended exits with this plus the signal's number, as shells expect.
SIGNALLED = 128
_TICK_S = 0.1


class _Output:
    """Ignores failed writes. Otherwise Textual's writer thread dies with the terminal, and the app waits on it."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self.fileno = file.fileno

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()


class TerminalDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._file = cast(Any, _Output(cast(IO[str], self._file)))

    def start_application_mode(self) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
            asyncio.get_running_loop().add_signal_handler(number, self._leave, number)
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def _leave(self, number: int) -> None:
        """An ordinary exit, so that open forms and notes save themselves and the terminal is restored."""
        self._app.exit(return_code=SIGNALLED + number)

    def run_input_thread(self) -> None:
        """Replaces Textual's loop, which stops at input that it cannot parse and spins once the terminal has gone."""
        keys = TypedKeys()
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], _TICK_S)[0]:
                if not (data := self._read()):
                    if self.input_tty:
                        self._loop.call_soon_threadsafe(self._leave, signal.SIGHUP)
                    return
                for event in keys.read(data):
                    self.process_message(event)
            for event in keys.timed_out():
                self.process_message(event)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
