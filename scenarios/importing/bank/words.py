"""The words that a cell can choose from, with the other names that people give them."""

from typing import get_args

from engine.funding.documents.balance_sheet import CommitmentClass, DepositClass
from scenarios.importing.sheets.layout import spellings

POSITION_TYPES = spellings(
    "cash: reserves",
    "security: securities, bond, bonds",
    "mortgages: mortgage",
    "loans: loan",
    "loans_to_banks: loan to bank, interbank",
    "other_assets: other asset, other",
    "committed_line: committed lines, commitment",
)
# Banks' paper is corporate paper to a lender, but its issuer is weighted as a bank.
ASSET_CLASSES = spellings(
    "sovereign: government",
    "corporate: bank, covered",
    "securitisation: securitization, rmbs, mbs, abs",
    *("main_index_equity", "other_equity", "gold"),
)
LEVELS = spellings(
    "level1: 1, l1",
    "level2a: 2a, l2a",
    "level2b_rmbs: 2b rmbs",
    "level2b: 2b, l2b",
    "other: none, non-hqla, not liquid",
)
HELD_AT = spellings("cost: amortised cost, amortized cost, ac, htm", "fair_value: fv, fvoci, fvtpl, afs")
DEPOSIT_CLASSES = spellings(
    *get_args(DepositClass), "retail_stable: stable retail", "retail_less_stable: less stable retail"
)
COMMITMENT_CLASSES = spellings(
    *get_args(CommitmentClass),
    *("facility_retail: retail", "credit_facility_corporate: corporate"),
    *("facility_bank: bank", "credit_facility_financial: financial"),
)
FUNDING_TYPES = spellings(
    "wholesale: commercial paper, cp, certificate of deposit, cd, interbank",
    "repo",
    "central_bank",
    "bond: bonds, bonds issued, bond issued",
    "other_liabilities: other liability, other",
)
PARTY_TYPES = spellings("bank: financial", "corporate: company", "sovereign: government")
QUOTE_TYPES = spellings("wholesale", "repo", "central_bank", "facility: standby", "bid: sale")
TENORS = spellings(
    "overnight: on, 1d", "1w: 1 week, one week, week", "1m: 1 month, one month, month", "3m: 3 months, three months"
)
FLOW_TYPES = spellings(
    *("receipt: inflow, in", "repayment", "income: fee income"),
    *("payment: outflow, out, invoice", "interest: coupon", "withdrawal", "drawdown"),
)
INFLOW_CLASSES = spellings("retail", "corporate", "financial", "securities", "derivatives", "operational")
EFFECTS = spellings(
    *("withdrawal: withdrawals", "drawdown: drawdowns", "payment: margin call", "fails"),
    *("shuts: shut, closes", "cap: capacity", "reprices: reprice", "haircut: haircuts", "price: prices"),
)
YES_OR_NO = spellings("yes: true, y", "no: false, n", "by_odds")
