"""Facility booking on screen. Its forms need nothing from here, only the right papers beside them."""

from collections.abc import Mapping
from typing import ClassVar

from engine.core.book import Book
from engine.core.documents import Document
from screens.domains.lens import Lens


class BookingLens(Lens):
    ledger_tabs: ClassVar[Mapping[str, tuple[str, ...]]] = {"Facilities": ("facility",), "Payments": ()}
    complete_means = "the whole offer is booked, and nothing else has changed."

    def likeliest(self, action_type: str, candidates: list[Document], book: Book) -> list[Document]:
        """A facility that the person has just created."""
        return [each for each in candidates if each.get("status") == "booked"] or candidates

    def shown_beside(self, named: list[str], book: Book) -> list[str]:
        offers = [book[each].get("offer") for each in named if book[each].kind == "facility"]
        return [*filter(None, offers), *named]
