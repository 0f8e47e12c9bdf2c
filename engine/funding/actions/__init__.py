"""Every action on the funding desk, by its `type`."""

from engine.core.batches.batch import Action, Hold
from engine.funding.actions import financing, liquidity, payments, referrals, relief, substitution

_ACTIONS: tuple[type[Action], ...] = (
    Hold,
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
    payments.RepayFacility,
    payments.MeetMarginCall,
    payments.SettlePayable,
    referrals.Escalate,
    referrals.Decline,
)
ACTIONS = {action.model_fields["type"].default: action for action in _ACTIONS}
