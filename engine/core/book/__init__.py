"""The book, the receipts that change it, the draw that feeds it, and the questions that can be asked of it."""

from engine.core.book.blotter import Blotter
from engine.core.book.book import Book

__all__ = ["Blotter", "Book"]
