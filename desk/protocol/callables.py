"""An agent that is a Python callable in this process."""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from desk.protocol.errors import AgentError, timed_out
from desk.protocol.operations import OPERATIONS
from engine.core.session.session import Session

IN_PROCESS = "in process: trusted, because it could reach the run and the key"


@dataclass(frozen=True)
class InProcess:
    """Turns whatever goes wrong in the callable into an `AgentError`."""

    play: Callable[[Session], object]
    time_limit_s: float | None

    def __call__(self, session: Session) -> None:
        if self.time_limit_s is None:
            self._play(session)
        else:
            self._play_against_the_clock(session, self.time_limit_s)

    def _play(self, session: Session) -> None:
        try:
            if isinstance(outcome := self.play(session), Coroutine):
                import asyncio

                asyncio.run(outcome)
        except SystemExit as error:
            if error.code:
                raise AgentError("crashed", f"The agent exited with {error.code!r}.") from error
        except (KeyboardInterrupt, _TimeUp):
            raise
        except BaseException as error:
            raise AgentError("crashed", f"The agent crashed: {described(error)}") from error

    def _play_against_the_clock(self, session: Session, limit_s: float) -> None:
        """Play with a time limit. It uses a thread, because an alarm signal reaches only the main thread."""
        loan = _Loan(session)
        failures: list[BaseException] = []

        def play() -> None:
            try:
                self._play(cast(Session, loan))
            except BaseException as error:
                failures.append(error)

        thread = threading.Thread(target=play, name="agent", daemon=True)
        thread.start()
        try:
            thread.join(min(limit_s, threading.TIMEOUT_MAX))
        finally:
            if late := thread.is_alive():
                loan.recall()
                _interrupt(thread)
        if late and not session.packet()["claimed"]:
            raise timed_out(limit_s)
        if failures and not late:
            raise failures[0]


class _TimeUp(BaseException):
    """Raised inside a late agent. `except Exception` does not catch it."""


class _Loan:
    """A session that the host can withdraw from a late agent, between operations, so the run is never half changed."""

    def __init__(self, session: Session) -> None:
        self._lock = threading.Lock()
        self._recalled = False
        for name in OPERATIONS:
            setattr(self, name, self._lent(getattr(session, name)))

    def _lent(self, operation: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            with self._lock:
                if self._recalled:
                    raise _TimeUp
                return operation(*arguments, **named)

        return call

    def recall(self) -> None:
        self._recalled = True
        with self._lock:  # Waits for the operation under way.
            pass


def _interrupt(thread: threading.Thread) -> None:
    """Ends a busy loop at once. A thread blocked in a call ends when that call returns."""
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_TimeUp))


def described(error: BaseException) -> str:
    """The exception on one line, with the place that raised it."""
    what = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:500]
    frames = [each for each in traceback.extract_tb(error.__traceback__)[1:] if "importlib" not in each.filename]
    return f"{what} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else what


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Keep stdout for results: prints go to stderr, those of child processes and C libraries too.

    It changes the whole process, so it belongs around a command's work and not inside a worker thread.
    """
    stdout = sys.stdout
    stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        with suppress(OSError, ValueError):
            stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
