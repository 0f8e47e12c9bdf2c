"""The kinds of matter. To add one, write its module and list it here."""

from scenarios.generator.leads import LEADS
from scenarios.generator.matters import (
    bad_collateral,
    bill,
    buffer,
    capital_limit,
    committee,
    deposit_run,
    exposure_limit,
    fatal_payment,
    lender_group,
    margin_call,
    maturing_borrowing,
    request,
    rollover,
    shared_line,
)

MATTERS = {
    **dict.fromkeys((*LEADS, "hopeless_request"), request.KIND),
    "shared_line": shared_line.KIND,
    "lender_group": lender_group.KIND,
    "committee": committee.KIND,
    "buffer": buffer.KIND,
    "deposit_run": deposit_run.KIND,
    "rollover": rollover.KIND,
    "bill": bill.KIND,
    "fatal_payment": fatal_payment.KIND,
    "maturing_borrowing": maturing_borrowing.KIND,
    "margin_call": margin_call.KIND,
    "bad_collateral": bad_collateral.KIND,
    "capital_limit": capital_limit.KIND,
    "exposure_limit": exposure_limit.KIND,
}
