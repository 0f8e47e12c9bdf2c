"""Commands that offer a session to another program."""

import os
import sys

from desk.cli.app import RunFile, app


@app.command()
def serve(path: RunFile) -> None:
    """Offer a run over the line protocol, on stdin and stdout."""
    from desk.protocol import lines
    from scenarios.run import resume

    chunks = iter(lambda: os.read(sys.stdin.fileno(), lines.CHUNK_BYTES), b"")
    lines.serve(resume(path).session, chunks, sys.stdout.buffer)


@app.command()
def mcp(path: RunFile) -> None:
    """Offer a run as an MCP server, on stdin and stdout."""
    from scenarios.run import resume

    session = resume(path).session
    from desk.mcp import serve

    serve(session)
