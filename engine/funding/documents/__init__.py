"""Every kind of document on the funding desk."""

from engine.core.book.panels import Panel
from engine.core.documents.document import kinds_of
from engine.funding.documents.balance_sheet import Commitment, Deposit, OnCall, Position
from engine.funding.documents.contracts import (
    CollateralAgreement,
    ContingentSecurity,
    Contract,
    Debt,
    FloatingContract,
    Loan,
    MarginTerms,
    NettingSet,
    Protection,
    ProtectionTerms,
    Swap,
    TermContract,
)
from engine.funding.documents.conventions import Conventions, RuleExtract
from engine.funding.documents.hidden import Duty, Response, WithinLimit
from engine.funding.documents.letters import Closure, Letter
from engine.funding.documents.mandate import Approval, Escalation, LenderLimit, Limit, Mandate, MandateRule
from engine.funding.documents.money_markets import CentralBankQuote, TenorLine, WholesaleQuote
from engine.funding.documents.opinions import (
    AccountingOpinion,
    ClassificationLetter,
    Memo,
    NettingOpinion,
    ReusePermission,
)
from engine.funding.documents.parties import Party
from engine.funding.documents.quotes import (
    CollateralQuote,
    CreditLine,
    Curve,
    FacilityQuote,
    FundingQuote,
    OffsetQuote,
    ProtectionQuote,
    Quote,
    ReliefQuote,
    RepoQuote,
    SaleQuote,
    SettlingQuote,
    ShortTermLine,
)
from engine.funding.documents.records import Account, Flow, Lot, Obligation, Statement
from engine.funding.documents.requests import Request
from engine.funding.documents.risks import Enquiry, Risk, Stress

# In the order that a packet lists them.
KINDS = kinds_of(
    *(Request, FundingQuote, CollateralQuote, OffsetQuote, ProtectionQuote, RepoQuote, SaleQuote, FacilityQuote),
    *(WholesaleQuote, CentralBankQuote, Curve),
    *(Mandate, MandateRule, Limit, LenderLimit, Escalation, Approval, Enquiry, Stress),
    *(Swap, Loan, Debt, Protection, NettingSet, CollateralAgreement),
    *(NettingOpinion, AccountingOpinion, ClassificationLetter, ReusePermission, ContingentSecurity, Memo),
    *(Letter, Closure, Risk),
    *(Party, Conventions, RuleExtract, Statement, Account, Lot, Deposit, Commitment, Position, Obligation, Flow, Panel),
)
HIDDEN_KINDS = kinds_of(Response, Duty, WithinLimit)

__all__ = [
    "HIDDEN_KINDS",
    "KINDS",
    "Account",
    "AccountingOpinion",
    "Approval",
    "CentralBankQuote",
    "ClassificationLetter",
    "Closure",
    "CollateralAgreement",
    "CollateralQuote",
    "Commitment",
    "ContingentSecurity",
    "Contract",
    "Conventions",
    "CreditLine",
    "Curve",
    "Debt",
    "Deposit",
    "Duty",
    "Enquiry",
    "Escalation",
    "FacilityQuote",
    "FloatingContract",
    "Flow",
    "FundingQuote",
    "LenderLimit",
    "Letter",
    "Limit",
    "Loan",
    "Lot",
    "Mandate",
    "MandateRule",
    "MarginTerms",
    "Memo",
    "NettingOpinion",
    "NettingSet",
    "Obligation",
    "OffsetQuote",
    "OnCall",
    "Party",
    "Position",
    "Protection",
    "ProtectionQuote",
    "ProtectionTerms",
    "Quote",
    "ReliefQuote",
    "RepoQuote",
    "Request",
    "Response",
    "ReusePermission",
    "Risk",
    "RuleExtract",
    "SaleQuote",
    "SettlingQuote",
    "ShortTermLine",
    "Statement",
    "Stress",
    "Swap",
    "TenorLine",
    "TermContract",
    "WholesaleQuote",
    "WithinLimit",
]
