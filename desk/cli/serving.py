"""Commands that offer a session to another program."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desk.cli.app import Encoding, RunFile, app
from desk.printing.console import tell
from engine.core.errors import DeskError

if TYPE_CHECKING:
    from engine.core.session.session import Session

Practice = Annotated[bool, typer.Option("--practice", help="Open a practice run's future and hints to the agent.")]


@app.command()
def serve(path: RunFile, practice: Practice = False, encoding: Encoding = None) -> None:
    """Offer a run over the line protocol, on stdin and stdout."""
    from desk.protocol import lines
    from engine.core.text.streams import CHUNK_BYTES

    session = _session(path, practice=practice)
    if sys.stdin.isatty():
        tell('Type one request a line, like {"op": "packet"}. Ctrl+D ends.')
    lines.serve(session, iter(lambda: os.read(sys.stdin.fileno(), CHUNK_BYTES), b""), sys.stdout.buffer, encoding)


@app.command()
def mcp(path: RunFile, practice: Practice = False) -> None:
    """Offer a run as an MCP server, on stdin and stdout."""

    session = _session(path, practice=practice)
    from desk.mcp import serve

    if sys.stdin.isatty():
        tell("Waiting for an MCP client on stdin. An MCP host starts this command itself. Ctrl+C ends.")
    # The SDK would wait for one more line before it stopped. A kill is safe: each submission is one transaction.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(session)


def _session(path: Path, *, practice: bool) -> "Session":
    from desk.protocol.unaided import UnaidedSession
    from scenarios.runs.run import play_of, resume

    run = resume(path)
    if practice and play_of(run).header.protected:
        raise DeskError(f"{path} is a protected run, and --practice cannot open it. Start one without --protected.")
    return run.session if practice else UnaidedSession(play_of(run))
