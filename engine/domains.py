"""The lines of business that a scenario can be set in, by its `kind`."""

from engine.booking.domain import BOOKING
from engine.core.book import Book
from engine.core.domain import Domain
from engine.core.errors import DeskError
from engine.core.session.packet import rebuild
from engine.core.values import Json, shown
from engine.funding.domain import FUNDING

DOMAINS: dict[str, Domain] = {domain.name: domain for domain in (FUNDING, BOOKING)}


def domain_of(kind: str) -> Domain:
    if kind not in DOMAINS:
        raise DeskError(f"This version of Funding Desk does not know scenarios of kind {shown(kind)}.")
    return DOMAINS[kind]


def book_of(packet: Json) -> Book:
    """The book that a packet shows."""
    return rebuild(packet, domain_of(packet["kind"]))
