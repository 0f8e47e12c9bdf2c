"""The contracts on the book."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from engine.core.documents import Document, Inherited, Ref
from engine.core.documents.attributes import (
    Attribute,
    balance,
    choice,
    choices,
    count,
    data,
    date,
    flag,
    lag,
    money,
    points,
    rate,
    ref,
    ref_to,
    share,
    text,
    time,
)
from engine.core.values import LATEST, Cents
from engine.funding.documents.parties import Party
from engine.funding.documents.records import Account, Lot
from engine.pricing.haircuts import ASSET_CLASSES

Product = Literal["total_return_swap", "credit_default_swap", "interest_rate_swap", "repo"]
CoveredRisk = Literal["default", "note_price", "funding_spread"]

USUAL_CUTOFF = "15:00"
USUAL_NOTICE = 2
_PERIOD_CLAUSE = "The current quarter runs from {period_start} to {period_end}, with OIS set at {reset_rate}."
_PASSING_CLAUSE = "On {passes_on} it passes to the banking book, at the value that the desk carries it at."


class NettingSet(Document, kind="netting_set", prefix="NS"):
    """A master agreement with one counterparty."""

    counterparty = ref(Party, "The other party to the agreement.")
    place = text("Where its trades are booked.")
    products: Attribute[Sequence[Product]] = choices("The products that it covers.").default("total_return_swap")
    merged_into: Attribute["Ref[NettingSet] | None"] = ref_to("Where its trades have moved.", "netting_set").by_engine()
    passes_on = date("The day on which it leaves the desk for the banking book, with its swaps.").absent_is(LATEST)
    status: Attribute[Literal["ended"] | None] = choice("Set once it has left the desk.").by_engine()

    clauses = (
        "Master agreement with {counterparty}, booked in {place}, for: {products}.",
        "Trades under it net against each other, and against nothing else.",
        "Its trades have been moved under {merged_into}.",
        "On {passes_on} it passes to the banking book with its swaps and its annex, at their value less the reserve. "
        "That waits for as long as it has collateral, an unpaid amount or the financing of a sale.",
    )


class Contract(Document):
    """A contract that settles once a quarter."""

    notional: Attribute[Cents]
    start = date("The day on which it begins to accrue.")
    end = date("Its last day.")
    account = ref(Account, "The account that it pays into.")
    period_start = date("The first day of the current quarter.").by_engine()
    period_end = date("The last day of the current quarter.").by_engine()
    status: Attribute[Literal["ended", "cancelled"] | None] = choice("Set once it is over.").by_engine()

    @property
    def other_party(self) -> Ref[Party]:
        raise NotImplementedError

    @property
    def notice(self) -> int:
        """How many business days ahead each payment is fixed."""
        return USUAL_NOTICE

    def fault(self) -> str | None:
        return "end must come after start" if self.end <= self.start else None


class FloatingContract(Contract):
    """A contract that pays OIS plus a spread."""

    notional = money("The amount that interest is worked out on.")
    spread = rate("What is paid over OIS.")
    reset_rate = rate("OIS as it was set for the current quarter.").derived()


class Swap(FloatingContract, kind="swap", prefix="SW"):
    """A total return swap on one lot."""

    provider = ref(Party, "The other side of the swap.")
    lot = ref(Lot, "The note whose return is swapped.")
    direction: Attribute[Literal["receives", "pays"]] = choice("The bank's side of the note's return.").default(
        "receives"
    )
    face = money("The face value whose return is swapped.").derived()
    _floating = Inherited(FloatingContract)
    reset_price = points("The price from which the current quarter's return runs.").derived()
    netting_set = ref(NettingSet, "The master agreement that it comes under.")
    notice_days = count("How many business days ahead each payment is fixed.").default(2)
    cutoff = time("When each payment is due.").default("14:00")
    fatal = flag("Whether missing a payment is a default that ends the run.").default(True)
    financing = balance("What is owed on the sale of a note that stays on the balance sheet.").optional().by_engine()
    hard_to_replace = flag("Whether it could not easily be replaced if the provider failed.").absent_is(False)
    struck: Attribute[Sequence[str] | None] = data(
        "OIS and the replacement spread from which a fall in its locked spread is measured."
    ).by_engine()

    clauses = (
        "Total return swap with {provider} under {netting_set}, from {start} to {end}.",
        "<bank> {direction} the coupons and price moves, up or down, on {face} face of {lot}, against "
        "OIS + {spread} on {notional}.",
        _PERIOD_CLAUSE,
        "The price return runs from {reset_price}.",
        "One net payment settles each quarter. It is fixed {notice_days} business days ahead and is due at "
        "{cutoff}; missing it {fatal?is an event of default|leaves it owed, with interest}.",
        "It {hard_to_replace?would|would not} be hard to replace.",
    )
    fixed = ("notional", "face", "spread", "reset_rate", "reset_price", "start", "end", "lot", "direction")

    @property
    def other_party(self) -> Ref[Party]:
        return self.provider

    @property
    def notice(self) -> int:
        return self.notice_days

    @property
    def sign(self) -> int:
        """1 if the bank receives the note's return, and -1 if it pays it."""
        return 1 if self.direction == "receives" else -1


class TermContract(FloatingContract):
    """Money that is lent or borrowed for a term of years."""

    passes_on = date("The day on which it leaves the desk for the banking book.").absent_is(LATEST)


class Loan(TermContract, kind="loan", prefix="LN"):
    """Money that the bank has lent."""

    borrower = ref(Party, "Who owes it.")
    guarantor = ref(Party, "Who guarantees it in full.").optional()

    clauses = (
        "<bank> lends {notional} to {borrower} from {start} to {end}, at OIS + {spread}.",
        "{guarantor} guarantees it in full.",
        "Interest, and the principal at the end, are paid into {account}.",
        _PERIOD_CLAUSE,
        f"{_PASSING_CLAUSE} That is paid into {{account}}, less any debt that passes with it.",
    )
    fixed = ("notional", "spread", "reset_rate", "start", "end")

    @property
    def other_party(self) -> Ref[Party]:
        return self.borrower

    @property
    def notice(self) -> int:
        return 0


class Debt(TermContract, kind="debt", prefix="DBT"):
    """Money that the bank has borrowed for a term of years."""

    lender = ref(Party, "Who is owed it.")

    clauses = (
        "<bank> owes {lender} {notional} from {start} to {end}, at OIS + {spread}, paid quarterly.",
        _PERIOD_CLAUSE,
        f"{_PASSING_CLAUSE} <bank> still owes it, so it counts toward any lender limit until it is repaid.",
    )
    fixed = ("notional", "spread", "reset_rate", "start", "end")

    @property
    def other_party(self) -> Ref[Party]:
        return self.lender


class ProtectionTerms(Document):
    """What protection and a quote for it both state."""

    seller = ref(Party, "Who sells the protection.")
    reference_entity = ref(Party, "The one company that it pays on.")
    risk: Attribute[CoveredRisk] = choice("The one risk that it pays on.").default("default")
    notional = money("The most that it covers.")
    premium = rate("What it costs a year.")


class Protection(ProtectionTerms, Contract, kind="protection", prefix="CDS"):
    """A credit default swap that the bank has bought."""

    clauses = (
        "{seller} protects {notional} against one risk: {risk}, of {reference_entity}.",
        "The premium is {premium} a year. Cover runs from {start} and ends on {end}, whatever it was bought for.",
    )
    fixed = ("notional", "premium", "start", "end")

    @property
    def other_party(self) -> Ref[Party]:
        return self.seller


class MarginTerms(Document):
    """What a collateral agreement and a quote for one both state. The terms are the same for both sides."""

    counterparty = ref(Party, "The other party to the agreement.")
    netting_set = ref(NettingSet, "The trades that it secures.")
    threshold = money("How much may be owed with no collateral.")
    minimum_transfer = money("The smallest transfer that is made.")
    rounding = money("The multiple that transfers are rounded to.").default("10000")
    eligible: Attribute[Sequence[str]] = choices("The assets that may be posted.", ASSET_CLASSES).default("cash")
    haircut = share("What is taken off the market value of securities.").default("2%")
    reuse = flag("Whether the holder may sell or pledge the securities that it receives.").default(False)
    delivery = lag("When the counterparty's transfers arrive.").default("T+0 12:00")
    calls_due = lag("When a call on the bank is due.").default("T+1 12:00")
    fatal = flag("Whether missing a call is a default that ends the run.").default(False)
    account = ref(Account, "The account that cash collateral moves through.")

    clauses: ClassVar[tuple[str, ...]] = (
        "<bank> and {counterparty} each collateralise what they owe under {netting_set} above a threshold of "
        "{threshold}. Transfers under {minimum_transfer} are not made; others are rounded to {rounding}.",
        "A return of all that <bank> has posted is not rounded. Its lots come back whole, once all of one is spare.",
        "Eligible collateral: {eligible}. Securities count at market value less {haircut}.",
        "The holder {reuse?may|may not} sell or pledge securities that it receives.",
        "The counterparty delivers at {delivery}, to {account}. A call on <bank> is due at {calls_due}; missing it "
        "{fatal?is an event of default|leaves it owed, with interest}.",
    )


class CollateralAgreement(MarginTerms, kind="collateral_agreement", prefix="CSA"):
    """A credit support annex, which puts one netting set under daily margin."""

    _terms = Inherited(MarginTerms)
    cash_held = balance("The cash collateral that the bank holds. It is negative if the bank has posted.").default(0)
    status: Attribute[Literal["ended"] | None] = choice("Set once it has left the desk.").by_engine()

    clauses = (
        *MarginTerms.clauses,
        "<bank> holds {cash_held} in cash, which earns the poster OIS (negative: posted).",
    )
    fixed = ("cash_held",)


class ContingentSecurity(Document, kind="contingent_security", prefix="SEC"):
    """A promise to issue securities. It is never an asset itself: once they are issued, they arrive as a lot."""

    issuer = ref(Party, "Who has promised.")
    face = money("The face value promised.")
    trigger = text("What would make them be issued.")
    issued = flag("Whether they have been issued.").default(False)
    under = ref(CollateralAgreement, "The agreement that they would be delivered under.").optional()

    clauses = (
        "{issuer} undertakes to issue {face} of securities if this happens: {trigger}.",
        "They would be delivered under {under}.",
        "They {issued?have been|have not been} issued.",
    )
