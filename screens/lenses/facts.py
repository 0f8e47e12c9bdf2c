"""What a lens may know about the run on screen."""

from collections.abc import Iterator
from typing import Protocol

from engine.core.book import Book
from engine.core.day import Day
from engine.core.documents import Document
from engine.core.values import Json


class RunFacts(Protocol):
    """`OpenRun` supplies these, and explains each. A lens sees neither the draft nor the session."""

    book: Book

    @property
    def checkpoint(self) -> int: ...

    @property
    def practice(self) -> bool: ...

    @property
    def panels(self) -> list[Document]: ...

    @property
    def figures_asked(self) -> list[str]: ...

    @property
    def working_withheld(self) -> bool: ...

    def open_working(self) -> Json: ...

    def days(self) -> Iterator[Day]: ...
