"""The bank's own business, which the desk funds and does not trade: deposits, committed lines and other positions."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from engine.core.documents import Document
from engine.core.documents.attributes import Attribute, choice, date, money, odds, rate, ref, share
from engine.core.values import EARLIEST, Cents, Json, exact, odds_words
from engine.funding.documents.parties import Party
from engine.pricing.liquidity import OUTFLOW_RATES

DepositClass = Literal[
    "retail_stable",
    "retail_less_stable",
    "operational",
    "operational_insured",
    "corporate",
    "corporate_insured",
    "financial",
]
CommitmentClass = Literal[
    "facility_retail",
    "credit_facility_corporate",
    "liquidity_facility_corporate",
    "facility_bank",
    "credit_facility_financial",
    "liquidity_facility_financial",
    "facility_other",
]
PositionClass = Literal["mortgages", "loans", "loans_to_banks", "other_assets", "bonds_issued", "other_liabilities"]


class OnCall(Document):
    """Money that clients may call for. What they do call for is an obligation under it."""

    run_off: Attribute[Fraction]

    @classmethod
    def completed(cls, fields: Json) -> Json:
        usual = OUTFLOW_RATES.get(fields.get("class", ""))
        return fields if usual is None else dict([cls.run_off.to(exact(str(usual)))]) | fields

    @property
    def at_call(self) -> Cents:
        """The most that can be called for."""
        raise NotImplementedError


class Deposit(OnCall, kind="deposit", prefix="DEP", section="ledger"):
    """What the bank owes one depositor, or one group of them."""

    depositor = ref(Party, "Whose money it is.")
    category: Attribute[DepositClass] = choice("Its class in the liquidity rules.").stored_as("class")
    balance = money("What is owed, with any withdrawal that has yet to be paid.")
    run_off = odds("The share that the LCR expects to leave in thirty days. By default, its class's.").derived()
    rate = rate("The whole rate that it earns, ACT/360.").absent_is(Fraction(0))
    matures = date("The day on which its term ends. Without it, it is on demand.").absent_is(EARLIEST)

    clauses = (
        "{depositor} has {balance} on deposit, in the class {class}.",
        "It is fixed until {matures}, and stays on demand after that unless it is withdrawn.",
        "It earns {rate}, ACT/360. The interest accrues, and the rest of the bank pays it.",
        "The LCR expects {run_off} of it to leave in thirty days. That is a rule's figure, and no forecast.",
        "A withdrawal is a debt. The balance falls when that is paid.",
    )
    fixed = ("balance", "matures")

    @property
    def at_call(self) -> Cents:
        return self.balance


class Commitment(OnCall, kind="commitment", prefix="COM", section="ledger"):
    """A line that the bank has promised to a client."""

    client = ref(Party, "Who may draw on it.")
    category: Attribute[CommitmentClass] = choice("Its class in the liquidity rules.").stored_as("class")
    undrawn = money("What is left to draw, with any drawdown that has yet to be paid.")
    drawn = money("What has been paid out since the books opened.").absent_is(0).by_engine()
    run_off = odds("The share that the LCR expects to be drawn in thirty days. By default, its class's.").derived()

    clauses = (
        "{client} may draw {undrawn} more on a committed line, in the class {class}.",
        "It has drawn {drawn}, which earns OIS and is not due back in this period.",
        "The LCR expects {run_off} of the rest to be drawn in thirty days. That is a rule's figure, and no forecast.",
        "A drawdown is a debt. Capital is held on all that is drawn, and on 40% of the rest.",
    )
    fixed = ("undrawn",)

    @property
    def at_call(self) -> Cents:
        return self.undrawn


class Treatment(NamedTuple):
    """How a class of position is counted."""

    is_asset: bool
    # Its category in the NSFR, and its usual risk weight (CRE20).
    stable: str
    weight: Fraction = Fraction(0)


TREATMENTS: Mapping[PositionClass, Treatment] = {
    "mortgages": Treatment(True, "loan_low_risk", Fraction(35, 100)),
    "loans": Treatment(True, "loan", Fraction(1)),
    "loans_to_banks": Treatment(True, "loan_financial", Fraction(30, 100)),
    "other_assets": Treatment(True, "other", Fraction(1)),
    "bonds_issued": Treatment(False, "financial"),
    "other_liabilities": Treatment(False, "other"),
}


class Position(Document, kind="position", prefix="POS", section="ledger"):
    """A part of the balance sheet that the desk cannot trade, such as the mortgage book."""

    category: Attribute[PositionClass] = choice("What it is.").stored_as("class")
    amount = money("What it is carried at.")
    rate = rate("The whole rate that it earns or costs, ACT/360.").absent_is(Fraction(0))
    matures = date("When it ends, for the NSFR. Without it, in more than a year.").optional()
    risk_weight = share("For an asset, its risk weight. By default, its class's.").optional()

    clauses = (
        "The bank carries {amount} of {class}. The desk cannot sell or pledge it.",
        "It accrues at {rate}, ACT/360.",
        "It runs to {matures}. Only what is listed as a flow or a debt moves cash.",
    )
    fixed = ("amount", "class")

    @property
    def treatment(self) -> Treatment:
        return TREATMENTS[self.category]

    @property
    def weight(self) -> Fraction:
        return self.treatment.weight if self.risk_weight is None else self.risk_weight

    def further_clauses(self) -> Iterator[str]:
        if self.treatment.is_asset:
            yield f"Its risk weight is {odds_words(self.weight)}."

    def fault(self) -> str | None:
        if self.risk_weight is not None and not (self.treatment.is_asset and self.risk_weight >= 0):
            return "only an asset has a risk_weight, and it is 0% or more"
        return None
