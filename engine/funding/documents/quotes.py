"""The board: what can be traded, and the curves that price the book."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Literal, get_args

from engine.core.documents import Document, Effect, Fact, Inherited, Ref
from engine.core.documents.attributes import (
    Attribute,
    choice,
    count,
    currency,
    flag,
    lag,
    moment,
    money,
    number,
    odds,
    points,
    rate,
    rates,
    ref,
    text,
)
from engine.core.values import Cents, Json, rate_words, rounded
from engine.core.values.numbers import odds_words
from engine.funding.documents.contracts import MarginTerms, NettingSet, ProtectionTerms, Swap
from engine.funding.documents.parties import Party
from engine.funding.documents.records import Account, Lot
from engine.funding.documents.requests import Classification, Form, Request, fault_in_term
from engine.pricing.haircuts import ASSET_CLASSES

# The actions that take a quote. These are the ones that a mandate can govern.
Trade = Literal[
    "execute_financing",
    "execute_collateral_agreement",
    "execute_offset",
    "buy_protection",
    "allocate_repo",
    "sell_asset",
    "draw_facility",
    "borrow_wholesale",
]
QuoteStatus = Literal["firm", "indicative", "withdrawn", "market_closed", "taken", "ended"]
CurveRole = Literal["ois", "replacement", "provider_cds", "own_borrowing", "issuer", "wholesale"]
Tenor = Literal["overnight", "1w", "1m", "3m"]
TENORS: tuple[Tenor, ...] = get_args(Tenor)
# A bid falls in at most this many steps.
MOST_STEPS = 10

OFFER_CLAUSE = "Its status is {status}, and it lapses at {expires}."


# The chance of a yes, where a paper states none.
USUAL_YES = Fraction(4, 5)


def enquiry_clause(outcome: str, chance: Fraction, days: int) -> str:
    wait = f"{days} business day{'s' * (days != 1)}"
    return f"An enquiry is answered in {wait}, and {outcome} {odds_words(chance)} of the time."


class Quote(Document):
    """Anything on the board that can be traded."""

    taken_with: ClassVar[Trade]

    account: Attribute[Ref[Account]]
    expires = moment("When it lapses.")
    status: Attribute[QuoteStatus] = choice("Only a firm quote can be traded.").default("firm")
    firms = odds("While it is indicative: how often an enquiry makes it firm.").absent_is(Fraction(0))
    answer_days = count("How many business days an enquiry about it takes.").absent_is(1)

    @property
    def may_firm(self) -> bool:
        return self.status == "indicative" and self.firms > 0

    def further_clauses(self) -> Iterator[str]:
        if self.may_firm:
            yield enquiry_clause("makes it firm", self.firms, self.answer_days)
        elif self.status == "indicative":
            yield "It is only an indication, and no enquiry will make it firm."

    def fault(self) -> str | None:
        return None if self.answer_days else "answer_days must be 1 or more"

    @classmethod
    def completed(cls, fields: Json) -> Json:
        is_indicative = fields.get(cls.status.name) == "indicative"
        return dict([cls.firms.to(USUAL_YES)]) | fields if is_indicative else fields

    @classmethod
    def named_as(cls) -> str:
        return cls.kind or "any_quote"


class SettlingQuote(Quote):
    """A quote that raises cash at a stated time, up to a capacity."""

    capacity = money("The most that it raises.")
    settlement = lag("When the cash arrives.")

    @property
    def remaining(self) -> Cents:
        """The capacity that is still unused."""
        return self.capacity

    def capacity_facts(self) -> list[Fact]:
        """The facts that `remaining` rests on."""
        return self.cite(SettlingQuote.capacity)


class CreditLine(SettlingQuote):
    """A quote whose capacity can be taken a part at a time."""

    lender: Attribute[Ref[Party]]
    used = money("How much of the capacity has been taken.").absent_is(0).by_engine()

    @property
    def remaining(self) -> Cents:
        return self.capacity - self.used

    def capacity_facts(self) -> list[Fact]:
        return self.cite(CreditLine.capacity, CreditLine.used)

    def with_used(self, amount: Cents) -> Effect:
        return self.change(CreditLine.used.to(amount))


class ShortTermLine(CreditLine):
    """A repo or a facility: cash for the desk itself, due back in days."""

    rate: Attribute[Fraction]
    term_days: Attribute[int]


class ReliefQuote(Quote):
    """A quote for one contract that cuts exposure to a provider."""

    fee: Attribute[Cents]


class FundingQuote(CreditLine, kind="funding_quote", prefix="Q", section="quotes"):
    """An offer to fund a client's request."""

    taken_with = "execute_financing"

    lender = ref(Party, "Who offers the money.")
    request = ref(Request, "The one request that it is for. Without it, any request may use it.").optional()
    form: Attribute[Form] = choice("Its legal form.")
    classification: Attribute[Classification] = choice("How the borrower would class it.").absent_is("debt")
    currency = currency("The currency that it lends.").default("USD")
    usd_per_unit = number("The exchange rate, for another currency.").optional()
    spread = rate("Its yearly price over OIS.")
    fee = rate("Its fee, as a share of the amount, paid on the trade date.").default(0)
    capacity = money("The most that it lends in all, in its own currency.")
    used = money("How much of that has been taken.").absent_is(0).by_engine()
    settlement = lag("When the money reaches the client.")
    place = text("Where it settles. A day on which that place is closed does not count.").optional()
    years = count("The term of the funding, if it is not the term of the loan.").optional()
    guarantor = ref(Party, "Who would guarantee the loan in full.").optional()
    lot = ref(Lot, "For a sale and swap: the lot that is sold.").optional()
    netting_set = ref(NettingSet, "For a sale and swap: the agreement that the swap comes under.").optional()
    account = ref(Account, "The account that pays the fee, and the principal of a relending.")
    hard_to_replace = flag("For a sale and swap: whether the swap could not easily be replaced.").absent_is(False)

    clauses = (
        "{lender} offers up to {currency} {capacity} by way of {form}, at OIS + {spread}.",
        "The offer is for {request} only.",
        "The borrower would class it as {classification}.",
        "<bank> sells {lot} and takes back its total return under {netting_set}.",
        "The swap {hard_to_replace?would|would not} be hard to replace.",
        "The funding runs for {years} years, whatever the term of the loan.",
        "{guarantor} guarantees the loan in full.",
        "<bank> pays a fee of {fee} of the amount from {account} on the trade date.",
        "The money reaches the client at {settlement}.",
        "It settles in {place}, and counts only the days on which {place} is open.",
        OFFER_CLAUSE,
    )

    def further_clauses(self) -> Iterator[str]:
        yield from super().further_clauses()
        if self.form == "relending":
            yield "The money is <bank>'s own cash, and leaves {account}."

    @property
    def lot_sold(self) -> Ref[Lot] | None:
        return self.lot if self.form == "sale_and_swap" else None

    @property
    def is_borrowing(self) -> bool:
        """Taking it leaves the bank owing the lender."""
        return self.form != "relending" and self.lot_sold is None

    def converted(self, amount: Cents) -> Cents:
        """An amount in its own currency, as the books carry it."""
        return amount if self.usd_per_unit is None else rounded(amount * self.usd_per_unit)

    def is_open_to(self, request: Request) -> bool:
        return self.request is None or self.request == request.id

    def fault(self) -> str | None:
        if self.form == "sale_and_swap" and not (self.lot and self.netting_set):
            return "a sale_and_swap quote needs the lot that is sold and the swap's netting_set"
        return super().fault()


class CollateralQuote(MarginTerms, ReliefQuote, kind="collateral_quote", prefix="Q", section="quotes"):
    """An offer to put a netting set under margin."""

    taken_with = "execute_collateral_agreement"

    _terms = Inherited(MarginTerms)
    fee = money("What signing costs.").default(0)

    clauses = (*MarginTerms.clauses, "Signing costs {fee}. The first call is made the next morning.", OFFER_CLAUSE)


class OffsetQuote(ReliefQuote, kind="offset_quote", prefix="Q", section="quotes"):
    """An offer of the reverse of a swap on the book."""

    taken_with = "execute_offset"

    provider = ref(Party, "Who offers it.")
    swap = ref(Swap, "The swap that it reverses.")
    notional = money("How much of that swap it reverses.")
    spread = rate("What the bank would receive over OIS.")
    fee = money("What trading it costs.").default(0)
    netting_set = ref(NettingSet, "The agreement that the new swap would come under.")
    account = ref(Account, "The account that pays the fee.")

    clauses = (
        "{provider} offers the reverse of {swap} on {notional}, to the same end date: <bank> pays the "
        "note's total return and receives OIS + {spread}.",
        "It is a new contract under {netting_set}. It cancels nothing, and moves no title.",
        "The fee is {fee}, paid from {account}.",
        OFFER_CLAUSE,
    )


class ProtectionQuote(ProtectionTerms, ReliefQuote, kind="protection_quote", prefix="Q", section="quotes"):
    """An offer of a credit default swap."""

    taken_with = "buy_protection"

    _terms = Inherited(ProtectionTerms)
    years = count("How long the cover lasts.")
    fee = money("What trading it costs.").default(0)
    account = ref(Account, "The account that pays the fee.")

    clauses = (
        "{seller} sells {notional} of protection for {years} years, margined daily.",
        "It pays on one risk only: {risk}, of {reference_entity} and of no other entity.",
        "The premium is {premium} a year, paid quarterly. The fee is {fee}, paid from {account}.",
        OFFER_CLAUSE,
    )

    def fault(self) -> str | None:
        return fault_in_term(self.years) or super().fault()


class RepoQuote(ShortTermLine, kind="repo_quote", prefix="Q", section="quotes"):
    """An offer of cash against lots."""

    taken_with = "allocate_repo"

    lender = ref(Party, "Who lends the cash.")
    rate = rate("The whole rate, ACT/360.")
    haircuts = rates("By asset class, what it takes off market value. It takes no other class.", ASSET_CLASSES)
    capacity = money("The most that it lends in all.")
    issuer_limit = money("The most that it lends on any one issuer's paper.").optional()
    used = money("How much is outstanding.").absent_is(0).by_engine()
    settlement = lag("When the cash arrives.")
    term_days = count("How many business days later the cash is due back.")
    fixed_term = flag("Whether it must run its whole term. Otherwise it may be ended early.").absent_is(False)
    parts = flag("Whether it takes any part of a lot. Otherwise it takes whole lots only.").absent_is(False)
    account = ref(Account, "Where the cash arrives.")

    clauses: ClassVar[tuple[str, ...]] = (
        "{lender} lends up to {capacity} at {rate}, ACT/360.",
        "It takes these assets only, at these haircuts: {haircuts}. It takes none of the borrower's own paper.",
        "At most {issuer_limit} may be raised on any one issuer's paper.",
        "Cash reaches {account} at {settlement}, and is due back {term_days} business days later.",
        "It {fixed_term?may not|may} be ended early.",
        OFFER_CLAUSE,
    )

    def further_clauses(self) -> Iterator[str]:
        yield "It takes any part of a lot, and a part may be repaid." if self.parts else "It takes whole lots only."
        yield from super().further_clauses()


class SaleQuote(SettlingQuote, kind="sale_quote", prefix="Q", section="quotes"):
    """A bid for one lot."""

    taken_with = "sell_asset"

    buyer = ref(Party, "Who bids.")
    lot = ref(Lot, "The lot that it bids for.")
    price = points("The bid, per 100 of face value.")
    capacity = money("The largest face value that it takes.")
    parts = flag("Whether it takes any part of the lot. Otherwise it takes the whole lot only.").absent_is(False)
    step = money("With parts: the face value that it takes at each price.").optional()
    falls = points("With a step: how much lower, per 100, it bids for each step than for the one before.").optional()
    used = money("How much face value it has taken.").absent_is(0).by_engine()
    settlement = lag("When the cash arrives.")
    account = ref(Account, "Where the cash arrives.")

    clauses = (
        "{buyer} bids {price} per 100 for {lot}, in a size of up to {capacity} face.",
        "That is for the first {step} face. Each further {step} fetches {falls} per 100 less than the one before.",
        "It has taken {used} face, and the bid does not recover.",
        "Cash reaches {account} at {settlement}, against title.",
        OFFER_CLAUSE,
    )

    def further_clauses(self) -> Iterator[str]:
        yield "It takes any part of the lot, in one sale a day." if self.parts else "It takes the whole lot only."
        yield from super().further_clauses()

    @property
    def remaining(self) -> Cents:
        return self.capacity - self.used

    def capacity_facts(self) -> list[Fact]:
        return self.cite(SaleQuote.capacity, SaleQuote.used)

    def steps(self, face: Cents) -> Iterator[tuple[Cents, Fraction]]:
        """The next `face` that is sold, in parts that each fetch one price."""
        start, end = self.used, self.used + face
        while start < end:
            fallen = min(start // self.step, MOST_STEPS - 1) if self.step else 0
            until = min(end, (fallen + 1) * self.step) if self.step and fallen < MOST_STEPS - 1 else end
            yield until - start, max(Fraction(0), self.price - fallen * (self.falls or 0))
            start = until

    def fault(self) -> str | None:
        if (self.step is None) != (self.falls is None) or (self.step is not None and not self.parts):
            return "a bid that falls with size needs step and falls, and `parts: yes`"
        if self.step is not None and (self.capacity > MOST_STEPS * self.step or (self.falls or 0) < 0):
            return f"falls must be 0 or more, and the capacity at most {MOST_STEPS} steps"
        return super().fault()


class FacilityQuote(ShortTermLine, kind="facility_quote", prefix="Q", section="quotes"):
    """An unsecured line that the desk can draw on."""

    taken_with = "draw_facility"

    lender = ref(Party, "Who lends the cash.")
    rate = rate("The whole rate, ACT/360.")
    capacity = money("The most that may be outstanding.")
    used = money("How much is outstanding.").absent_is(0).by_engine()
    settlement = lag("When a drawing arrives.")
    term_days = count("How many business days later a drawing is due back.")
    account = ref(Account, "Where a drawing arrives.")

    clauses = (
        "{lender} lends up to {capacity} in all, unsecured, at {rate}, ACT/360.",
        "A drawing reaches {account} at {settlement}. It is due back {term_days} business days later, and "
        "may be repaid sooner.",
        "{used} is drawn.",
        OFFER_CLAUSE,
    )


class Curve(Document, kind="curve", prefix="CV", section="quotes"):
    """A market rate with one job. It is flat, but for the wholesale curve."""

    role: Attribute[CurveRole] = choice("What it prices.")
    party = ref(Party, "Whose curve it is.").optional()
    rate = rate("Its level. OIS is a whole rate, and every other curve is a spread.").absent_is(Fraction(0))
    tenors = rates("For the wholesale curve: by tenor, the spread over OIS.", TENORS).optional()

    clauses = (
        "The {role} curve is flat at {rate}. OIS compounds quarterly; every other curve is a spread.",
        "It is the curve of {party}.",
    )

    @cached_property
    def level(self) -> float:
        """The rate as the pricing functions take it."""
        return float(self.rate)

    def further_clauses(self) -> Iterator[str]:
        if spreads := self.tenors:
            each = ", ".join(f"{tenor} {rate_words(spreads[tenor])}" for tenor in TENORS if tenor in spreads)
            yield f"Wholesale money costs this much over OIS: {each}."

    def fault(self) -> str | None:
        if self.role == "wholesale":
            if self.has(Curve.rate) or not self.tenors:
                return "a wholesale curve needs tenors, such as {overnight: 10bp, 3m: 60bp}, and no rate"
            is_meant = all(abs(each) < Fraction(1, 4) for each in self.tenors.values())
            return None if is_meant else "each of the tenors is a spread under 25%: write it like 60bp or 0.6%"
        if self.tenors is not None or not self.has(Curve.rate):
            return "this curve needs a rate. Only a curve with the role wholesale has tenors"
        return None if self.rate > Fraction(-1, 2) else "a curve's rate must be above -50%"
