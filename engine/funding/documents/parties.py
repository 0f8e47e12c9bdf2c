"""The parties that other documents name."""

from typing import Literal

from engine.core.documents import Document
from engine.core.documents.attributes import Attribute, choice, text
from engine.pricing.cva import SECTORS
from engine.pricing.weights import RATINGS


class Party(Document, kind="party", prefix="PTY"):
    """A legal entity: the bank itself, a client, a lender or an issuer."""

    type: Attribute[Literal["bank", "corporate", "sovereign", "retail_group"]] = choice(
        "Which table of risk weights applies to it."
    )
    rating: Attribute[str] = choice("Its credit rating.", RATINGS)
    sector: Attribute[str | None] = choice("Its sector for CVA capital, if its type does not say.", SECTORS).optional()
    group = text("The group of companies that it belongs to.").optional()

    clauses = ("A {type}, rated {rating}.", "Sector: {sector}.", "A separate legal entity within the {group} group.")

    def is_related_to(self, other: "Party") -> bool:
        """It is the same company, or in the same group."""
        return self.id == other.id or (self.group is not None and self.group == other.group)
