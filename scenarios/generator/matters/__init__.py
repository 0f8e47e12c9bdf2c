"""The kinds of matter. To add one, write its module and list it here."""

from scenarios.generator.matters import (
    bad_collateral,
    bill,
    capital_limit,
    committee,
    exposure_limit,
    fatal_payment,
    hopeless_request,
    lender_group,
    margin_call,
    maturing_borrowing,
    request,
    shared_line,
)

MATTERS = {
    "request": request.KIND,
    "hopeless_request": hopeless_request.KIND,
    "shared_line": shared_line.KIND,
    "lender_group": lender_group.KIND,
    "committee": committee.KIND,
    "bill": bill.KIND,
    "fatal_payment": fatal_payment.KIND,
    "maturing_borrowing": maturing_borrowing.KIND,
    "margin_call": margin_call.KIND,
    "bad_collateral": bad_collateral.KIND,
    "capital_limit": capital_limit.KIND,
    "exposure_limit": exposure_limit.KIND,
}
