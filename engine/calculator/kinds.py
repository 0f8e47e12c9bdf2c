"""Each kind of calculation, by the name that a request gives it."""

from engine.calculator import book, collateral, dated, derivatives, liquidity, settlement
from engine.calculator.fields import Calculation

KINDS: dict[str, type[Calculation]] = {
    "locked_spread_value": book.LockedSpreadValue,
    "note_price": book.NotePrice,
    "credit_reserve": book.CreditReserve,
    "margin_call": book.MarginCall,
    "simple_interest": dated.SimpleInterest,
    "settlement": settlement.Settlement,
    "saccr": derivatives.Saccr,
    "replacement_cost": derivatives.ReplacementCost,
    "ba_cva": derivatives.BaCva,
    "risk_weight": collateral.RiskWeight,
    "haircut": collateral.Haircut,
    "repo_exposure": collateral.RepoExposure,
    "netted_repo_exposure": collateral.NettedRepoExposure,
    "maturity_mismatch": collateral.MaturityMismatch,
    "lcr": liquidity.Lcr,
    "nsfr": liquidity.Nsfr,
    "discount_factor": dated.DiscountFactor,
    "spread_annuity": dated.SpreadAnnuity,
    "bond_price": dated.BondPrice,
    "cds": dated.Cds,
    "hazard_from_spread": dated.HazardFromSpread,
}
