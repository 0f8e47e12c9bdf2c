"""Where a treasury borrows: the wholesale market, and the central bank."""

from collections.abc import Iterator
from fractions import Fraction
from typing import ClassVar

from engine.core.documents import Inherited
from engine.core.documents.attributes import Attribute, choice, count, flag, lag, money, rate, ref
from engine.funding.documents.parties import Party
from engine.funding.documents.quotes import OFFER_CLAUSE, TENORS, CreditLine, Curve, RepoQuote, ShortTermLine, Tenor
from engine.funding.documents.records import Account


class WholesaleQuote(CreditLine, kind="wholesale_quote", prefix="Q", section="quotes"):
    """Unsecured money from the market, at each tenor of a curve."""

    taken_with = "borrow_wholesale"

    lender = ref(Party, "Who lends, or who stands for the market.")
    curve = ref(Curve, "The curve that gives its tenors, and the spread over OIS of each.")
    capacity = money("The most that it lends in one day, over all tenors.")
    used = money("How much has been taken today.").absent_is(0).by_engine()
    settlement = lag("When the cash arrives.")
    account = ref(Account, "Where the cash arrives.")

    clauses = (
        "{lender} lends up to {capacity} a day, unsecured, at OIS plus the spread that {curve} gives for the tenor.",
        "Cash reaches {account} at {settlement}. The rate is ACT/360, and is fixed for the term.",
        "A borrowing cannot be repaid early, and nobody has promised to renew it. To roll it, borrow again.",
        OFFER_CLAUSE,
    )


class TenorLine(WholesaleQuote, ShortTermLine):
    """A wholesale quote at one tenor, with that day's whole rate. It is worked out, and is on no book."""

    tenor: Attribute[Tenor] = choice("How long the money runs.", TENORS)
    rate = rate("The whole rate, ACT/360.")


class CentralBankQuote(RepoQuote, kind="central_bank_quote", prefix="Q", section="quotes"):
    """The central bank's line. It is a repo that takes only what was lodged beforehand."""

    _terms = Inherited(RepoQuote)
    parts = flag("It always takes part of a lot.").absent_is(True).by_engine()
    lodging_days = count("How many business days after it is lodged a lot can be borrowed against.")
    lodging_fee = rate("What lodging costs, once, as a share of the face value.").absent_is(Fraction(0))

    clauses: ClassVar[tuple[str, ...]] = (
        "{lender} lends up to {capacity} at {rate}, ACT/360, against any part of what has been lodged with it.",
        "A lot can be borrowed against from the morning {lodging_days} business days after it is lodged.",
        "Lodging costs {lodging_fee} of the face value, paid that day from {account}.",
        "What is lodged stays there for the period, and cannot be sold or pledged elsewhere.",
        *RepoQuote.clauses[1:],
    )

    def further_clauses(self) -> Iterator[str]:
        yield from super(RepoQuote, self).further_clauses()

    def is_a(self, *kinds: str) -> bool:
        return RepoQuote.kind in kinds or super().is_a(*kinds)

    def fault(self) -> str | None:
        if not self.lodging_days or self.lodging_fee < 0:
            return "lodging_days must be 1 or more, and lodging_fee 0% or more"
        return super().fault()
