"""The `desk` command. Each module adds its commands, and imports what they need only when they run."""

import os
import sys

from desk.cli import (  # noqa: F401 - importing a module adds its commands
    authoring,
    catalogue,
    evaluating,
    explaining,
    exporting,
    grading,
    playing,
    runs,
    serving,
    teaching,
)
from desk.cli.app import app
from desk.cli.output import tell
from engine.core.errors import DeskError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="desk")
        finally:
            sys.stdout.flush()
    except DeskError as error:
        tell(str(error))
        sys.exit(2)
    except BrokenPipeError:
        # The reader, `head` say, has all it wants. Python must not try to flush again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
