"""Commands that offer a session to another program."""

import os
import signal
import sys

from desk.cli.app import RunFile, app
from desk.printing.console import tell


@app.command()
def serve(path: RunFile) -> None:
    """Offer a run over the line protocol, on stdin and stdout."""
    from desk.protocol import lines
    from engine.core.text.streams import CHUNK_BYTES
    from scenarios.runs.run import resume

    session = resume(path).session
    if sys.stdin.isatty():
        tell('Type one request a line, like {"op": "packet"}. Ctrl+D ends.')
    lines.serve(session, iter(lambda: os.read(sys.stdin.fileno(), CHUNK_BYTES), b""), sys.stdout.buffer)


@app.command()
def mcp(path: RunFile) -> None:
    """Offer a run as an MCP server, on stdin and stdout."""
    from scenarios.runs.run import resume

    session = resume(path).session
    from desk.mcp import serve

    if sys.stdin.isatty():
        tell("Waiting for an MCP client on stdin. An MCP host starts this command itself. Ctrl+C ends.")
    # The SDK would wait for one more line before it stopped. A kill is safe: each submission is one transaction.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(session)
