"""What the letters on the desk will change."""

from engine.core.book import Book
from engine.core.documents import Effect
from engine.core.documents.effects import amend
from engine.core.values import Day
from engine.funding.documents import Letter


def due_by(book: Book, day: Day) -> list[Letter]:
    """In the order in which they are applied, so that the last on any term stands."""
    due = (each for each in book.live(Letter) if each.effective <= day)
    return sorted(due, key=lambda each: (each.effective, each.issued, each.id))


def effects_of(book: Book, letter: Letter) -> list[Effect]:
    """A letter about a quote that has ended changes nothing."""
    subject, ended = book[letter.subject], letter.change(Letter.status.to("ended"))
    return [ended] if subject.closed else [amend(subject.id, dict(letter.terms())), ended]
