"""Commands that offer runs to other programs."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from desk.cli.app import AlwaysJson, Encoding, KeyFile, PublicDraws, RunFile, StatedRules, app
from desk.cli.teaching import Host, PublicUrl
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


@app.command("host")
def host_runs(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the runs and the token here, not in your data folder.")
    ] = None,
    host: Host = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 keeps the folder's last port, or takes a free one.")
    ] = 0,
    public_url: PublicUrl = None,
    max_runs: Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="How many may be in play.")] = 256,
    idle_minutes: Annotated[
        float, typer.Option(metavar="N", help="Close a run after this long without a request. It can still be graded.")
    ] = 120,
    protected: Annotated[
        bool, typer.Option("--protected/--practice", help="In practice, answers and the future are open on request.")
    ] = True,
    key_file: KeyFile = None,
    public_draws: PublicDraws = False,
    encoding: Encoding = None,
    rules: StatedRules = None,
    _: AlwaysJson = True,
) -> None:
    """Serve many runs over HTTP, each at a secret URL."""
    from desk.extras import needs_extra
    from engine.core.text.reading import encoding_named
    from scenarios.catalogue.home import home_folder
    from scenarios.runs.keys import chosen_key

    if not idle_minutes > 0:
        raise typer.BadParameter("it must be above 0", param_hint="--idle-minutes")
    encoding_named(encoding)
    with needs_extra("mcp"):
        from desk.hosting.runs import Terms
        from desk.hosting.server import serve

    key = chosen_key(key_file, public_draws=public_draws, keyed_by_default=protected)
    terms = Terms(protected, key, encoding, max_runs, 60 * idle_minutes)
    serve(out or home_folder() / "hosted", terms, host, port, public_url)


def _session(path: Path, *, practice: bool) -> "Session":
    from desk.protocol.unaided import UnaidedSession
    from scenarios.runs.run import play_of, resume

    run = resume(path)
    if practice and play_of(run).header.protected:
        raise DeskError(f"{path} is a protected run, and --practice cannot open it. Start one without --protected.")
    return run.session if practice else UnaidedSession(play_of(run))
