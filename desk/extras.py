"""Optional parts of the project, and what to say when one is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.core.errors import DeskError


class MissingExtra(DeskError, ImportError):
    """A command reports it like any other `DeskError`, and a library can catch it as a failed import."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Put this around the imports that an extra provides."""
    try:
        yield
    except ImportError as error:
        raise MissingExtra(
            f'This needs the {extra} extra ({error}). In a clone of Funding Desk, run: pip install ".[{extra}]"'
        ) from None
