"""What the bank has and owes."""

from engine.core.documents import Kind
from engine.core.fields import (
    BALANCE,
    DATA,
    DATE,
    FLAG,
    LAG,
    MOMENT,
    MONEY,
    NUMBER,
    RATE,
    TEXT,
    choice,
    ref,
    refs,
)
from engine.core.values import Json
from engine.funding.kinds.terms import (
    ACCOUNT,
    OBLIGATIONS,
    PARTY,
    RATING,
)
from engine.pricing.haircuts import ASSET_CLASSES


def _unpriced(fields: Json) -> str | None:
    if "price" not in fields and not {"coupon", "maturity"} <= fields.keys():
        return "a lot needs a price, or a coupon and maturity to be priced from its issuer's curve"
    return (
        "a lot that is held or posted needs `under`: its collateral agreement"
        if fields["state"] in ("held", "posted", "offered") and "under" not in fields
        else None
    )


KINDS = (
    Kind(
        "statement",
        "ST",
        "ledger",
        {
            "equity": BALANCE,
            "setup_fee": MONEY.optional(),
            "requirement": MONEY.by_engine(),
            "headroom": BALANCE.by_engine(),
            "swap_values": DATA.by_engine(),
            "exposures": DATA.by_engine(),
            "prices": DATA.by_engine(),
        },
        (
            "Statutory equity is {equity}.",
            "The capital requirement is {requirement}, which leaves headroom of {headroom}.",
            "A figure that one of today's questions asks for is left off this statement.",
        ),
        fixed=("equity", "setup_fee"),
    ),
    Kind(
        "account",
        "ACC",
        "ledger",
        {
            "balance": MONEY,
            "place": TEXT.optional(),
            "payments": FLAG.optional(True),
            "transfer": LAG.optional("T+0 10:00"),
            "restricted_until": DATE.optional(),
        },
        (
            "The balance is USD {balance}, which earns OIS overnight.",
            "It is held in {place}.",
            "Payments {payments?can|cannot} be made from it. A transfer out arrives at {transfer}.",
            "No money may leave it before {restricted_until}.",
        ),
        fixed=("balance",),
    ),
    Kind(
        "lot",
        "LOT",
        "ledger",
        {
            "issuer": PARTY,
            "asset_class": choice(*ASSET_CLASSES[1:]),
            "rating": RATING,
            "face": MONEY,
            "price": NUMBER.optional(),
            "coupon": RATE.optional(),
            "maturity": DATE.optional(),
            "custodian": TEXT,
            "title_holder": PARTY,
            "recognised": FLAG,
            "carrying": MONEY.optional(),
            "state": choice("free", "pledged", "posted", "held", "offered", "in_transit", "elsewhere").optional("free"),
            "under": ref("collateral_agreement", "obligation").optional(),
            "pledged_for": ref("obligation").by_engine(),
            "status": choice("sold", "closed").by_engine(),
        },
        (
            "{custodian} confirms {face} face of {asset_class} paper issued by {issuer}, rated {rating}.",
            "It pays {coupon}, quarterly.",
            "It matures on {maturity}.",
            "Its mark is {price} per 100. A mark is not a bid.",
            "Title is with {title_holder}. It {recognised?is|is not} on Meridian's balance sheet.",
            "It is carried at {carrying}.",
            "Its state: {state}.",
            "It is collateral under {under}.",
        ),
        _unpriced,
        fixed=("face", "carrying", "recognised", "coupon"),
    ),
    Kind(
        "obligation",
        "OB",
        "ledger",
        {
            "type": choice(*OBLIGATIONS),
            "payee": PARTY,
            "amount": MONEY,
            "due": MOMENT,
            "fatal": FLAG.optional(False),
            "number": TEXT.optional(),
            "reference": TEXT.optional(),
            "under": ref().optional(),
            "rate": RATE.optional(),
            "drawn": MOMENT.by_engine(),
            "interest": MONEY.by_engine(),
            "lots": refs("lot").by_engine(),
            "status": choice("open", "paid", "cancelled").by_engine("open"),
            "paid_at": MOMENT.by_engine(),
        },
        (
            "{payee} is to be paid {amount} ({type}) by {due}.",
            "Invoice number {number}.",
            "It is for: {reference}.",
            "It arises under {under}.",
            "It bears interest at {rate}.",
            "The amount includes {interest} of interest.",
            "Paying it releases {lots}.",
            "Missing the cutoff {fatal?is an event of default, and stops the desk|leaves it owed, with interest}.",
            "It was paid at {paid_at}.",
        ),
        lambda fields: (
            "a margin call needs `under`: its collateral agreement"
            if fields["type"] == "margin_call" and "under" not in fields
            else None
        ),
        fixed=("amount", "type", "under"),
    ),
    Kind(
        "flow",
        "FL",
        "ledger",
        {
            "at": MOMENT,
            "account": ACCOUNT.optional(),
            "amount": MONEY,
            "purpose": TEXT.optional("receipt"),
            "about": refs().optional([]),
            "then": DATA.by_engine(),
            "status": choice("pending", "settled", "cancelled").optional("pending"),
        },
        (
            "{amount} settles at {at} ({purpose}). Until then it cannot be spent.",
            "It is paid into {account}.",
        ),
    ),
)
