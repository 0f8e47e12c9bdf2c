"""An agent that is another program, speaking the line protocol on its stdin and stdout."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE

from desk.printing.console import tell
from desk.protocol.errors import AgentError, timed_out
from desk.protocol.lines import as_text, reply_to
from engine.core.session.session import Session
from engine.core.text.reading import MIB
from engine.core.text.streams import CHUNK_BYTES, LineSplitter

# Counted from the last accepted batch, so that a long scenario needs no larger allowance.
MAX_REQUESTS = 5000
MAX_BAD_LINES = 1000
MAX_OUTPUT_BYTES = 64 * MIB

MAX_UNREAD_BYTES = 16 * MIB
STDERR_SHOWN_BYTES = 64 * 1024
# How long a program may stay once it has nothing more to say: its claim is in, or its stdout is shut.
LINGER_S = 5.0
TICK_S = 0.05


@dataclass(frozen=True)
class Program:
    """Each call starts the command afresh, and leaves none of its processes behind."""

    argv: tuple[str, ...]
    time_limit_s: float

    def __call__(self, session: Session) -> None:
        with _running(self.argv) as process, selectors.DefaultSelector() as selector:
            talk = _Conversation(session, process, selector)
            try:
                talk.hold(self.time_limit_s)
            except AgentError as error:
                if not session.packet()["claimed"]:  # After the claim, nothing that it does matters.
                    raise AgentError(error.code, f"{error}{talk.last_words()}") from None


@contextmanager
def _running(argv: tuple[str, ...]) -> Iterator[subprocess.Popen[bytes]]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FUNDING_DESK_")}
    try:
        process = subprocess.Popen(argv, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, start_new_session=True)
    except OSError as error:
        raise AgentError("crashed", f"{argv[0]} cannot be started: {error.strerror}.") from None
    with process:
        try:
            with _killed_if_we_die(process.pid):
                yield process
        finally:
            _end_group(process)


@contextmanager
def _killed_if_we_die(group: int) -> Iterator[None]:
    """A killed host cannot tidy up, so a watcher does it when the pipe from us closes."""
    watch = ("/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(group))
    with subprocess.Popen(watch, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True) as watcher:
        try:
            yield
        finally:
            watcher.kill()


def _end_group(process: subprocess.Popen[bytes]) -> None:
    """Send SIGTERM before SIGKILL, so that a wrapper such as a container client can pass the signal on."""
    with suppress(ProcessLookupError, PermissionError):
        try:
            os.killpg(process.pid, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class _Conversation:
    """No read or write here blocks, so the program can hold us only until its time limit."""

    def __init__(self, session: Session, process: subprocess.Popen[bytes], selector: selectors.BaseSelector) -> None:
        assert process.stdin and process.stdout and process.stderr
        self.session, self.process, self.selector = session, process, selector
        self.stdin, self.stdout = process.stdin.fileno(), process.stdout.fileno()
        os.set_blocking(self.stdin, False)
        selector.register(self.stdout, selectors.EVENT_READ, self._take_requests)
        selector.register(process.stderr.fileno(), selectors.EVENT_READ, self._take_stderr)
        self.splitter = LineSplitter()
        self.unread = bytearray()
        self.requests = self.bad_lines = self.output_bytes = self.stderr_bytes = 0
        self.stderr_tail = b""
        self.quiet_since = time.monotonic()

    def hold(self, limit_s: float) -> None:
        deadline = time.monotonic() + limit_s
        while True:
            status = self.process.poll()  # Before the pipes, so that what it wrote last is still answered.
            ready = self.selector.select(TICK_S if status is None and self.selector.get_map() else 0)
            for key, _ in ready:
                key.data(key.fd)
            if status is not None and all(key.fd == self.stdin for key, _ in ready):
                return self._left(status)
            if time.monotonic() > deadline:
                raise timed_out(limit_s)
            if not self.selector.get_map():
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(TICK_S)
            if time.monotonic() > self.quiet_since + LINGER_S:
                if self.stdout not in self.selector.get_map() or self.session.packet()["claimed"]:
                    return self._left(0)
                self.quiet_since = time.monotonic()

    def _left(self, status: int) -> None:
        if status:
            how = f"exited with status {status}" if status > 0 else f"was killed by signal {-status}"
            raise AgentError("crashed", f"The agent {how}.")
        if not (packet := self.session.packet())["finished"]:
            day = f"day {packet['checkpoint']} of {packet['checkpoints']}"
            raise AgentError("exited", f"The agent left on {day}, before the run finished.")

    def _read(self, pipe: int) -> bytes:
        chunk = os.read(pipe, CHUNK_BYTES)
        if not chunk:
            self.selector.unregister(pipe)
        self.output_bytes += len(chunk)
        if self.output_bytes > MAX_OUTPUT_BYTES:
            raise _flood(f"wrote over {MAX_OUTPUT_BYTES // MIB} MiB")
        return chunk

    def _take_requests(self, pipe: int) -> None:
        for line in self.splitter.feed(self._read(pipe)):
            reply = reply_to(self.session, line)
            self.requests += 1
            self.bad_lines += not reply["ok"]
            if reply["ok"] and reply["result"].get("status") == "accepted" and self._moved(reply["result"]):
                self.requests = self.bad_lines = self.output_bytes = 0
            if self.bad_lines > MAX_BAD_LINES:
                raise _flood(f"sent over {MAX_BAD_LINES:,} bad lines")
            if self.requests > MAX_REQUESTS:
                raise _flood(f"sent over {MAX_REQUESTS:,} requests")
            self.unread += f"{as_text(reply)}\n".encode()
            self._send(self.stdin)
        self.quiet_since = time.monotonic()

    @staticmethod
    def _moved(result: dict[str, object]) -> bool:
        """Whether a reply is to a real submission. The status cannot tell: a dry run says `accepted` too."""
        return "checked" not in result

    def _send(self, pipe: int) -> None:
        try:
            del self.unread[: os.write(pipe, self.unread)]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # It wants no replies, but its requests still count.
            self.unread.clear()
        if len(self.unread) > MAX_UNREAD_BYTES:
            raise AgentError("flood", f"The agent left over {MAX_UNREAD_BYTES // MIB} MiB of replies unread.")
        if self.unread and pipe not in self.selector.get_map():
            self.selector.register(pipe, selectors.EVENT_WRITE, self._send)
        elif not self.unread and pipe in self.selector.get_map():
            self.selector.unregister(pipe)

    def _take_stderr(self, pipe: int) -> None:
        chunk = self._read(pipe)
        if shown := chunk[: max(0, STDERR_SHOWN_BYTES - self.stderr_bytes)]:
            tell(shown.decode(errors="replace").removesuffix("\n"))
        self.stderr_bytes += len(chunk)
        self.stderr_tail = (self.stderr_tail + chunk)[-300:]

    def last_words(self) -> str:
        lines = self.stderr_tail.decode(errors="replace").strip().splitlines()
        return f" Its stderr ended: {lines[-1].strip()}" if lines else ""


def _flood(what: str) -> AgentError:
    return AgentError("flood", f"The agent {what} with no batch accepted, and was stopped.")
