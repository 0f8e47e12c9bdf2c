"""Textual's driver for Linux and macOS, made to survive stray bytes and to leave cleanly when it must."""

import asyncio
import codecs
import os
import select
import signal
from contextlib import suppress
from typing import IO, Any, cast

from textual._xterm_parser import XTermParser  # Textual has no public key parser.
from textual.drivers.linux_driver import LinuxDriver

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
        """Replaces Textual's loop, which stops at a byte that is not UTF-8 and spins once the terminal has gone."""
        parser, decoder = XTermParser(), codecs.getincrementaldecoder("utf-8")("ignore")
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], _TICK_S)[0]:
                if not (data := self._read()):
                    if self.input_tty:
                        self._loop.call_soon_threadsafe(self._leave, signal.SIGHUP)
                    return
                if typed := decoder.decode(data):
                    for event in parser.feed(typed):
                        self.process_message(event)
            for event in parser.tick():
                self.process_message(event)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
