"""What a lens may know about the run on screen."""

from typing import Protocol

from engine.core.batch import Action
from engine.core.book import Book
from engine.core.day import Day
from engine.core.documents import Document
from engine.core.values import Json


class RunFacts(Protocol):
    """`OpenRun` supplies these, and explains each. A lens never sees the session."""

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

    @property
    def drafted(self) -> list[Action]: ...

    @property
    def history(self) -> list[Day]: ...
