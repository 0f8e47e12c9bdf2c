"""`fac-6105` as authored, with its offer keyed in from the page."""

from engine.booking.documents import Payment
from tests.support import Table

FACILITY = "FAC-6105"
CREATE = {
    "type": "create_facility",
    "offer": "OFF-6105",
    "approval": "APP-6105",
    "product": "line_of_credit",
    "limit": "12m",
    "start": "2027-03-15",
    "maturity": "2030-03-15",
    "rate_basis": "floating",
    "rate": "6.25%",
    "base_rate": "BR-1",
    "margin": "225bp",
    "day_count": "act/360",
    "fee": "60k",
    "commitment_fee": "35bp",
    "review_date": "2028-03-15",
    "review_months": 12,
}
FIXED = {"rate_basis": "fixed", "base_rate": None, "margin": None, "review_date": None, "review_months": None}


def step(action, facility=FACILITY, **fields):
    return {"type": action, "facility": facility, **fields}


BORROWER = step("link_party", party="PTY-2", role="borrower")
GUARANTOR = step("link_party", party="PTY-1", role="guarantor")
SECURITY = step("attach_security", security="SEC-6105")
SCHEDULE = step("set_schedule", drawn="9m", frequency="quarterly", repayment="bullet")
STEPS = (BORROWER, GUARANTOR, SECURITY, SCHEDULE)


def booked(steps=STEPS, scenario="fac-6105", **changes):
    """The offer on the system, with any terms changed, and no claim yet."""
    table = Table(scenario)
    for actions in ([CREATE | changes], steps):
        assert table.send(*actions)["errors"] == []
    return table


def claimed(table, claim="complete"):
    table.send(claim=claim)
    return table.run.grade()


def payments(table, facility=FACILITY):
    return [each.fields for each in table.book.live(Payment) if each["facility"] == facility]


def failed(report):
    return [each["id"] for each in report.checks if not each["passed"]]
