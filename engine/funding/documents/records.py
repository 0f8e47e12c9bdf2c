"""What the bank has and owes."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal

from engine.core.documents import Document, Effect, Ref
from engine.core.documents.attributes import (
    Attribute,
    balance,
    choice,
    count,
    data,
    date,
    flag,
    lag,
    moment,
    money,
    number,
    rate,
    ref,
    ref_to,
    refs,
    refs_to,
    text,
)
from engine.core.values import EARLIEST, Cents, Day, Json
from engine.funding.documents.parties import Party
from engine.pricing.haircuts import ASSET_CLASSES
from engine.pricing.weights import RATINGS

LotState = Literal["free", "pledged", "posted", "held", "offered", "in_transit", "elsewhere"]
ObligationType = Literal[
    "invoice", "swap_payment", "interest", "principal", "margin_call", "facility", "repo", "client_payment"
]
ByDocument = Mapping[str, str] | None


class Statement(Document, kind="statement", prefix="ST", section="ledger"):
    """The morning's equity, capital and marks."""

    equity = balance("Statutory equity.")
    setup_fee = money("A fee that the bank pays as the books open.").absent_is(0)
    requirement = money("The capital requirement.").optional().by_engine()
    headroom = balance("Equity less the requirement.").optional().by_engine()
    swap_values: Attribute[ByDocument] = data("Each swap's value.").by_engine()
    exposures: Attribute[ByDocument] = data("Each netting set's exposure at default.").by_engine()
    prices: Attribute[ByDocument] = data("The price of each lot that has no mark of its own.").by_engine()
    yesterday: Attribute[ByDocument] = data("The result as it stood on the morning before, for a question.").by_engine()
    results: Attribute[Sequence[Mapping[str, str]] | None] = data("The result on the last two mornings.").by_engine()

    clauses = (
        "Statutory equity is {equity}.",
        "The capital requirement is {requirement}, which leaves headroom of {headroom}.",
        "A figure that one of today's questions asks for is left off this statement.",
    )
    fixed = ("equity", "setup_fee")

    def entry(self) -> Json:
        """The running results are for the working. A packet shows `yesterday` when a question needs it."""
        if not self.has(Statement.results):
            return super().entry()
        fields = {name: value for name, value in self.fields.items() if name != Statement.results.name}
        return Statement(self.id, self.title, fields, version=self.version).entry()


class Account(Document, kind="account", prefix="ACC", section="ledger"):
    """A cash account."""

    balance = money("The cash in it now.")
    place = text("Where it is held.").optional()
    payments = flag("Whether payments can be made from it. If not, cash must be transferred out first.").default(True)
    transfer = lag("When a transfer out of it arrives.").default("T+0 10:00")
    restricted_until = date("The first day on which money may leave it again.").absent_is(EARLIEST)

    clauses = (
        "The balance is <currency> {balance}, which earns OIS overnight.",
        "It is held in {place}.",
        "Payments {payments?can|cannot} be made from it. A transfer out arrives at {transfer}.",
        "No money may leave it before {restricted_until}.",
    )
    fixed = ("balance",)

    def can_release_on(self, day: Day) -> bool:
        """Money may leave it, if only by a transfer."""
        return self.restricted_until <= day

    def can_pay_on(self, day: Day) -> bool:
        return self.payments and self.can_release_on(day)


class Lot(Document, kind="lot", prefix="LOT", section="ledger"):
    """A holding of one security, which is always sold or pledged whole."""

    issuer = ref(Party, "Who issued the security.")
    asset_class: Attribute[str] = choice("Its class in the tables of haircuts.", ASSET_CLASSES[1:])
    rating: Attribute[str] = choice("The security's own rating.", RATINGS)
    face = money("Its face value.")
    price = number("Its mark per 100. Without one, it is priced on its issuer's curve.").optional()
    coupon = rate("Its yearly coupon, paid quarterly.").absent_is(Fraction(0))
    maturity = date("When it is redeemed.").optional()
    custodian = text("Who holds it in custody.")
    title_holder = ref(Party, "Who owns it.")
    recognised = flag("Whether it is on the bank's balance sheet, which is a separate matter from title.")
    carrying = money("Its value on the balance sheet.").absent_is(0)
    state: Attribute[LotState] = choice("Where it is. We post our own lots, and hold other people's.").default("free")
    under: Attribute[str | None] = ref_to(
        "The agreement that it secures.", "collateral_agreement", "obligation"
    ).optional()
    pledged_for: Attribute["Ref[Obligation] | None"] = ref_to("The repo that it secures.", "obligation").by_engine()
    status: Attribute[Literal["sold", "closed"] | None] = choice("Why it has left the desk.").by_engine()
    bought = date("The day on which it came on the books, if that was after they opened.").by_engine()
    illiquid = flag("Whether it lacks an active market.").absent_is(False)

    clauses = (
        "{custodian} confirms {face} face of {asset_class} paper issued by {issuer}, rated {rating}.",
        "It pays {coupon}, quarterly.",
        "It matures on {maturity}.",
        "Its mark is {price} per 100. A mark is not a bid.",
        "Title is with {title_holder}. It {recognised?is|is not} on <bank>'s balance sheet.",
        "It is carried at {carrying}.",
        "The rest of the bank paid for it on {bought}. The desk owes OIS on that sum, even after a sale.",
        "Its state: {state}.",
        "It is collateral under {under}.",
        "It {illiquid?has no|has an} active market.",
    )
    fixed = ("face", "carrying", "recognised", "coupon")

    def further_clauses(self) -> Iterator[str]:
        if self.has(Lot.bought) and not self.pays_coupons:
            yield "With no coupon dates stated, it is taken to earn that same OIS while it is held."

    @property
    def pays_coupons(self) -> bool:
        return self.has(Lot.coupon) and self.maturity is not None

    @property
    def in_hand(self) -> bool:
        """It is with the desk and not pledged, whoever owns it."""
        return self.state == "free" or self.state == "held"

    @property
    def is_collateral(self) -> bool:
        return self.state == "held" or self.state == "posted"

    def fault(self) -> str | None:
        if self.price is None and not self.pays_coupons:
            return "a lot needs a price, or a coupon and maturity to be priced from its issuer's curve"
        if (self.is_collateral or self.state == "offered") and self.under is None:
            return "a lot that is held or posted needs `under`: its collateral agreement"
        return None


class Obligation(Document, kind="obligation", prefix="OB", section="ledger"):
    """One amount that the bank has to pay by a stated time."""

    type: Attribute[ObligationType] = choice("What sort of debt it is, which decides the action that pays it.")
    payee = ref(Party, "Who is to be paid.")
    amount = money("What is owed now, interest included.")
    due = moment("The cutoff for paying it.")
    fatal = flag("Whether missing the cutoff is a default that ends the run.").default(False)
    cure_days = count("The business days for which it may stay overdue. Without it, until the period ends.").optional()
    number = text("The invoice number. A bill that is sent again has a new one.").optional()
    billed_for = (
        text("What it is for. Bills from one payee for the same thing are one debt.").optional().stored_as("reference")
    )
    under: Attribute[str | None] = ref_to("The contract or quote that it arises from.").optional()
    rate = rate("The rate of a borrowing. Other debts bear interest only once they are late.").optional()
    drawn = moment("When the cash of a borrowing arrives.").optional().by_engine()
    fixed_term = flag("Whether a repo was agreed to run its whole term.").absent_is(False).by_engine()
    interest = balance("The part of the amount that is interest.").absent_is(0).by_engine()
    lots = refs(Lot, "The lots pledged for a repo.").absent_is(()).by_engine()
    status: Attribute[Literal["open", "paid", "cancelled"]] = (
        choice("Whether it is still owed.").default("open").by_engine()
    )
    paid_at = moment("When it was paid in full.").optional().by_engine()

    clauses = (
        "{payee} is to be paid {amount} ({type}) by {due}.",
        "Invoice number {number}.",
        "It is for: {reference}.",
        "It arises under {under}.",
        "It bears interest at {rate}.",
        "The amount includes {interest} of interest.",
        "Paying it releases {lots}.",
        "It {fixed_term?may not|may} be repaid early.",
        "Missing the cutoff {fatal?is an event of default, and stops the desk|leaves it owed, with interest}.",
        "Once it is overdue, it must be paid within {cure_days} business days.",
        "It was paid at {paid_at}.",
    )
    fixed = ("amount", "type", "under")

    @property
    def principal(self) -> Cents:
        return self.amount - self.interest

    @cached_property
    def debt(self) -> tuple[str, ...]:
        """Bills for which this is the same are one debt, whatever their numbers."""
        return (self.id,) if self.billed_for is None else (self.payee, self.billed_for.casefold())

    def fault(self) -> str | None:
        if self.type == "margin_call" and self.under is None:
            return "a margin call needs `under`: its collateral agreement"
        return None


class Flow(Document, kind="flow", prefix="FL", section="ledger"):
    """A leg of a trade, or a collection, that is agreed and has yet to settle."""

    settles = moment("When it settles.").stored_as("at")
    account = ref(Account, "The account that it leaves cash in, if any.").optional()
    amount = money("Its size.")
    purpose = text("What it is for.").default("receipt")
    income = flag("Whether it is fee income. Otherwise it collects money that the bank is owed.").absent_is(False)
    about: Attribute[Sequence[str]] = refs_to("The documents behind it.").default([])
    then: Attribute[Sequence[Effect] | None] = data("The effects that its settlement will have.").by_engine()
    status: Attribute[Literal["pending", "settled", "cancelled"]] = choice("Whether it has settled.").default("pending")

    clauses = (
        "{amount} settles at {at} ({purpose}). Until then it cannot be spent.",
        "It is paid into {account}.",
        "It {income?is|is not} income, on the day that it settles.",
    )
