"""The app in a real terminal, which sends it a stray byte or a signal, or goes away."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
import time
from contextlib import suppress

import pytest

from scenarios.runs.run import resume
from tests.screens.driving import PATIENCE_S, small_run


class Terminal:
    """The app has a session of its own, so closing this sends it no SIGHUP."""

    def __init__(self, *arguments):
        self.ours, self.theirs = pty.openpty()
        self.modes, self.shown = termios.tcgetattr(self.theirs), bytearray()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        env = os.environ | {"COLUMNS": "80", "LINES": "24", "TERM": "xterm"}
        self.app = subprocess.Popen(
            [sys.executable, "-m", "desk", *arguments], env=env, start_new_session=True, **streams
        )

    def wait_for(self, words):
        deadline = time.monotonic() + PATIENCE_S
        while words not in self.shown:
            if select.select([self.ours], [], [], 0.1)[0]:
                self.shown += os.read(self.ours, 65536)
            else:
                assert self.app.poll() is None and time.monotonic() < deadline, self.shown[-2000:]

    def hang_up(self):
        os.close(self.ours)
        self.ours = -1


@pytest.fixture
def typing_notes(tmp_path):
    path = small_run(path=tmp_path / "run.desk").path
    terminal = Terminal("play", path)
    try:
        terminal.wait_for(b"Has title")
        os.write(terminal.ours, b"n\xffZo\xe9\xc3\xab 7\x80Q")
        terminal.wait_for(b"7Q")
        yield terminal, lambda: resume(path).session.notes()["notes"]
    finally:
        terminal.app.kill()
        terminal.app.wait()
        for end in (terminal.ours, terminal.theirs):
            with suppress(OSError):
                os.close(end)


def test_stray_bytes_are_ignored_and_sigterm_saves_and_restores_the_terminal(typing_notes):
    terminal, notes = typing_notes
    terminal.shown.clear()
    terminal.app.terminate()
    for switched_off in (b"\x1b[?1000l", b"\x1b[?1049l", b"\x1b[?25h"):  # The mouse, the screen, the hidden cursor.
        terminal.wait_for(switched_off)
    assert terminal.app.wait(PATIENCE_S) == 128 + signal.SIGTERM
    assert termios.tcgetattr(terminal.theirs) == terminal.modes
    assert notes() == "Zoë 7Q"


def test_the_app_saves_and_leaves_when_its_terminal_is_lost(typing_notes):
    terminal, notes = typing_notes
    terminal.hang_up()
    assert terminal.app.wait(PATIENCE_S) == 128 + signal.SIGHUP
    assert notes() == "Zoë 7Q"
