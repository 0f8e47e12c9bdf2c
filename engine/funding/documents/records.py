"""What the bank has and owes."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Literal

from engine.core.documents import Document, Effect, Ref, Setting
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
    points,
    rate,
    ref,
    ref_to,
    refs,
    refs_to,
    share,
    text,
)
from engine.core.values import EARLIEST, Cents, Day, Json, cents, divided, money_text
from engine.funding.documents.parties import Party
from engine.pricing.haircuts import ASSET_CLASSES
from engine.pricing.liquidity import INFLOW_RATES
from engine.pricing.weights import RATINGS

LotState = Literal["free", "split", "pledged", "posted", "held", "offered", "in_transit", "elsewhere"]
ObligationType = Literal[
    "invoice",
    "swap_payment",
    "interest",
    "principal",
    "margin_call",
    "facility",
    "repo",
    "client_payment",
    "withdrawal",
    "drawdown",
    "wholesale",
]
Level = Literal["level1", "level2a", "level2b_rmbs", "level2b", "other"]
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
    lcr = share("The liquidity coverage ratio.").optional().by_engine()
    nsfr = share("The net stable funding ratio.").optional().by_engine()
    survival_days = count("The survival horizon, in calendar days.").optional().by_engine()
    yesterday: Attribute[ByDocument] = data("The result as it stood on the morning before, for a question.").by_engine()
    results: Attribute[Sequence[Mapping[str, str]] | None] = data("The result on the last two mornings.").by_engine()

    clauses = (
        "Statutory equity is {equity}.",
        "The capital requirement is {requirement}, which leaves headroom of {headroom}.",
        "The liquidity coverage ratio is {lcr}.",
        "The net stable funding ratio is {nsfr}.",
        "With markets shut, the bank would last {survival_days} days.",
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
    """A holding of one security."""

    issuer = ref(Party, "Who issued the security.")
    asset_class: Attribute[str] = choice("Its class in the tables of haircuts.", ASSET_CLASSES[1:])
    rating: Attribute[str] = choice("The security's own rating.", RATINGS)
    face = money("Its face value.")
    price = points("Its mark per 100. Without one, it is priced on its issuer's curve.").optional()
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
    level: Attribute[Level | None] = choice(
        "Its level of liquid asset. By default, its class and rating say."
    ).optional()
    held_at: Attribute[Literal["cost", "fair_value"]] = choice("How it is carried.").absent_is("cost")
    pledged = money("Of a split lot: the face value that secures repos in the market.").absent_is(0).by_engine()
    lodged = money("The face value that is with the central bank, whether borrowed against or not.").absent_is(0)

    clauses = (
        "{custodian} confirms {face} face of {asset_class} paper issued by {issuer}, rated {rating}.",
        "It pays {coupon}, quarterly.",
        "It matures on {maturity}.",
        "Its mark is {price} per 100. A mark is not a bid.",
        "Title is with {title_holder}. It {recognised?is|is not} on <bank>'s balance sheet.",
        "It is carried at {carrying}.",
        "The rest of the bank paid for it on {bought}. The desk owes OIS on that sum, even after a sale.",
        "Its state: {state}.",
        "{pledged} face is pledged in the market.",
        "{lodged} face is lodged with the central bank.",
        "It is collateral under {under}.",
        "As a liquid asset it counts as {level}.",
        "It {illiquid?has no|has an} active market.",
    )
    fixed = ("face", "carrying", "recognised", "coupon", "held_at", "lodged")

    def further_clauses(self) -> Iterator[str]:
        if self.has(Lot.bought) and not self.pays_coupons:
            yield "With no coupon dates stated, it is taken to earn that same OIS while it is held."
        if self.held_at == "fair_value":
            yield "It is held at fair value, so each move in its mark goes to equity at once."
        elif self.has(Lot.held_at):
            yield "It is held at cost, so a fall in its mark reaches equity only if it is sold."

    @classmethod
    def completed(cls, fields: Json) -> Json:
        is_lodged = cents(fields.get(cls.lodged.name, "0")) > 0
        return fields | dict([cls.state.to("split")]) if is_lodged and fields.get("state", "free") == "free" else fields

    @property
    def free_face(self) -> Cents:
        """What is with the desk and secures nothing, whoever owns it."""
        return self.face - self.pledged - self.lodged if self.in_hand or self.state == "split" else 0

    def part(self, face: Cents) -> "Lot":
        """So much of it, for working out what that is worth. The result is on no book."""
        if face == self.face:
            return self
        carrying = divided(self.carrying * face, self.face)
        return Lot(self.id, self.title, self.fields | dict([Lot.face.to(face), Lot.carrying.to(carrying)]))

    def with_parts(self, *, pledged: Cents = 0, lodged: Cents = 0) -> Effect:
        """The effect that adds to the face value that is pledged in the market, or lodged."""
        pledged, lodged = self.pledged + pledged, self.lodged + lodged
        parts = {Lot.pledged.name: pledged, Lot.lodged.name: lodged}
        stored = (Setting[Lot](name, money_text(face) if face else None) for name, face in parts.items())
        return self.change(Lot.state.to("split" if pledged or lodged else "free"), *stored)

    @property
    def pays_coupons(self) -> bool:
        return self.has(Lot.coupon) and self.maturity is not None

    @property
    def in_hand(self) -> bool:
        """All of it is with the desk and not pledged, whoever owns it."""
        return self.state == "free" or self.state == "held"

    @property
    def is_collateral(self) -> bool:
        return self.state == "held" or self.state == "posted"

    def fault(self) -> str | None:
        if self.price is None and not self.pays_coupons:
            return "a lot needs a price, or a coupon and maturity to be priced from its issuer's curve"
        if (self.is_collateral or self.state == "offered") and self.under is None:
            return "a lot that is held or posted needs `under`: its collateral agreement"
        if (self.state == "split") != bool(self.lodged or self.pledged) or self.lodged > self.face:
            return (
                "a lot is split only by what is lodged, which is part of the face value of a lot that is otherwise free"
            )
        if self.held_at == "fair_value" and self.has(Lot.carrying):
            return "a lot that is held at fair value is carried at its mark, so leave out `carrying`"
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
    lots = refs(Lot, "The lots pledged for a repo.").absent_is(())
    face = money("For a repo on part of one lot: the face value that is pledged.").optional()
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
        "It is secured on {face} face. Paying part of it releases that share.",
        "It {fixed_term?may not|may} be repaid early.",
        "Missing the cutoff {fatal?is an event of default, and stops the desk|leaves it owed, with interest}.",
        "Once it is overdue, it must be paid within {cure_days} business days.",
        "It was paid at {paid_at}.",
    )
    fixed = ("amount", "type", "under", "lots", "face")

    @property
    def principal(self) -> Cents:
        return self.amount - self.interest

    @property
    def is_divisible(self) -> bool:
        """It may be repaid a part at a time."""
        return self.type == "facility" or self.face is not None

    @cached_property
    def debt(self) -> tuple[str, ...]:
        """Bills for which this is the same are one debt, whatever their numbers."""
        return (self.id,) if self.billed_for is None else (self.payee, self.billed_for.casefold())

    def fault(self) -> str | None:
        if self.type == "margin_call" and self.under is None:
            return "a margin call needs `under`: its collateral agreement"
        if self.type in ("withdrawal", "drawdown") and self.under is None:
            return f"a {self.type} needs `under`: its {'deposit' if self.type == 'withdrawal' else 'commitment'}"
        if (self.lots and self.type != "repo") or (self.face is not None and len(self.lots) != 1):
            return "only a repo has `lots`, and `face` is for a repo on part of one lot"
        return None


class Flow(Document, kind="flow", prefix="FL", section="ledger"):
    """A leg of a trade, or a collection, that is agreed and has yet to settle."""

    settles = moment("When it settles.").stored_as("at")
    account = ref(Account, "The account that it leaves cash in, if any.").optional()
    amount = money("Its size.")
    purpose = text("What it is for.").default("receipt")
    income = flag("Whether it is fee income. Otherwise it collects money that the bank is owed.").absent_is(False)
    inflow: Attribute[str | None] = choice("Its class in the LCR, if not corporate.", list(INFLOW_RATES)).optional()
    about: Attribute[Sequence[str]] = refs_to("The documents behind it.").default([])
    then: Attribute[Sequence[Effect] | None] = data("The effects that its settlement will have.").by_engine()
    status: Attribute[Literal["pending", "settled", "cancelled"]] = choice("Whether it has settled.").default("pending")

    clauses = (
        "{amount} settles at {at} ({purpose}). Until then it cannot be spent.",
        "It is paid into {account}.",
        "In the LCR its class is {inflow}.",
        "It {income?is|is not} income, on the day that it settles.",
    )
