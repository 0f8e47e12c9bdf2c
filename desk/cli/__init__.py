"""The `desk` command. Each module adds its commands, and imports what they need only when they run."""

import os
import sys
from pathlib import Path

from desk.cli import (  # noqa: F401 - importing a module adds its commands
    authoring,
    catalogue,
    evaluating,
    explaining,
    grading,
    packaging,
    playing,
    reviewing,
    runs,
    serving,
    teaching,
)
from desk.cli.app import app
from desk.garbage import collect_garbage_less_often
from desk.printing.console import tell
from engine.core.errors import DeskError


def main() -> None:
    collect_garbage_less_often()
    _mend_streams()
    status: str | int | None = 0
    try:
        try:
            app(prog_name="desk")
        except SystemExit as ended:
            # Typer reports a closed pipe as a failure. The reader, `head` say, merely has all it wants.
            status = 0 if isinstance(ended.__context__, BrokenPipeError) else ended.code
        finally:
            sys.stdout.flush()
    except DeskError as error:
        tell(str(error))
        status = 2
    except OSError as error:
        if error.filename is None:  # Python must not try to flush again on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if not isinstance(error, BrokenPipeError):
            tell(f"{error.filename or 'The output'} cannot be used: {error.strerror or error}.")
            status = 2
    sys.exit(status)


def _mend_streams() -> None:
    """A closed stream reads as empty, and text that the terminal cannot encode is spelt out."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 - it lasts as long as the process
        elif mode == "w" and hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
