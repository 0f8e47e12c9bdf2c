"""News that bears on a route without being written on it."""

from collections.abc import Iterator
from typing import Any, Literal

from engine.core.documents import Document, Setting
from engine.core.documents.attributes import Attribute, choice, date, lag, money, rate, ref, text
from engine.funding.documents.parties import Party
from engine.funding.documents.quotes import FundingQuote
from engine.pricing.weights import RATINGS


class Letter(Document, kind="letter", prefix="LTR"):
    """Notice that a funding quote's terms, or a party's group or rating, will change on a stated morning."""

    quote = ref(FundingQuote, "The quote whose terms will change.").optional()
    party = ref(Party, "The party whose group or rating will change.").optional()
    effective = date("The morning on which it takes effect.")
    issued = date("The date on the letter. Of two that take effect together, the later one stands.")
    spread = rate("The quote's new spread.").optional()
    capacity = money("The quote's new capacity.").optional()
    settlement = lag("The quote's new settlement.").optional()
    group = text("The party's new group.").optional()
    rating: Attribute[str | None] = choice("The party's new rating.", RATINGS).optional()
    status: Attribute[Literal["pending", "ended"]] = (
        choice("It has ended once it has taken effect.").default("pending").by_engine()
    )

    clauses = (
        "Dated {issued}. It takes effect on the morning of {effective}. A trade agreed before then keeps its terms.",
        "The spread on {quote} becomes OIS + {spread}.",
        "The capacity of {quote} becomes {capacity}.",
        "Money under {quote} will reach the client at {settlement}.",
        "{party} joins the {group} group.",
        "{party} will be rated {rating}.",
        "Of two letters on one term that take effect together, the one with the later date stands.",
    )

    @property
    def subject(self) -> str:
        return self.quote or self.party or ""

    def terms(self) -> Iterator[Setting[Any]]:
        if self.spread is not None:
            yield FundingQuote.spread.to(self.spread)
        if self.capacity is not None:
            yield FundingQuote.capacity.to(self.capacity)
        if self.settlement is not None:
            yield FundingQuote.settlement.to(self.settlement)
        if self.group is not None:
            yield Party.group.to(self.group)
        if self.rating is not None:
            yield Party.rating.to(self.rating)

    def fault(self) -> str | None:
        on_quote = any(each is not None for each in (self.spread, self.capacity, self.settlement))
        on_party = self.group is not None or self.rating is not None
        if (on_quote, on_party) != (bool(self.quote), bool(self.party)) or on_quote == on_party:
            return "give a quote with its new spread, capacity or settlement, or a party with its new group or rating"
        return None


class Closure(Document, kind="closure", prefix="CLO"):
    """A day on which nothing settles in one place."""

    place = text("The place, as the quotes name it.")
    closed_on = date("The day on which it is closed.")

    clauses = (
        "{place} is closed on {closed_on}. A funding quote that settles there does not count that day.",
        "A quote may still be taken on {closed_on}. It then lands on the next open day if it is T+0 or T+1, and on the "
        "second open day if it is T+2. Taken on the business day before, T+1 lands on the next open day too.",
        "A trade that was agreed before this notice keeps its date.",
    )
