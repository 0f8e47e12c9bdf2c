"""Every action on the funding desk, by its `type`."""

from engine.core.batches.batch import Action, Hold
from engine.funding.actions import financing, liquidity, payments, referrals, relief, substitution, treasury
from engine.funding.actions.action import DeskAction

# mypy refuses a class here until it states its own words, cost and cash.
_ACTIONS: tuple[type[DeskAction], ...] = (
    financing.ExecuteFinancing,
    relief.ExecuteCollateralAgreement,
    substitution.SubstituteCollateral,
    relief.ExecuteOffset,
    relief.ConsolidateNetting,
    relief.BuyProtection,
    liquidity.AllocateRepo,
    liquidity.SellAsset,
    liquidity.TransferCash,
    liquidity.DrawFacility,
    treasury.BorrowWholesale,
    treasury.LodgeCollateral,
    payments.RepayFacility,
    payments.MeetMarginCall,
    payments.SettlePayable,
    referrals.Escalate,
    referrals.Enquire,
    referrals.Decline,
)
ACTIONS: dict[str, type[Action]] = {"hold": Hold, **{each.model_fields["type"].default: each for each in _ACTIONS}}
