import pytest

import desk
from engine.booking.documents import Facility
from tests.engine.booking.cases import CREATE, FACILITY, SECURITY, STEPS, booked, claimed, payments, step
from tests.support import Table, codes, violations


def facilities(table):
    return [each.id for each in table.book.live(Facility)]


def test_actions_leave_the_checkpoint_open_and_the_claim_closes_it():
    table = booked()
    assert not table.session.packet()["finished"]
    assert table.send(claim="complete")["errors"] == []
    assert table.session.packet()["finished"]
    assert codes(table.send(SECURITY)) == [("format", "run_closed")]


def test_a_resent_batch_does_nothing_but_the_same_create_under_a_new_parent_is_done_again():
    table = Table("fac-6105")
    batch = {"parent": table.hash, "actions": [CREATE]}
    first, again = table.session.submit(batch), table.session.submit(batch)
    assert (again["status"], again["receipts"]) == ("duplicate", first["receipts"])
    assert facilities(table) == ["FAC-5820", FACILITY]
    table.send(CREATE)
    assert facilities(table) == ["FAC-5820", FACILITY, "FAC-6105.2"]


def test_terms_are_read_as_people_type_them():
    typed = {
        "type": "Create Facility",
        "offer": "off-6105 v1",
        "product": "Line of credit",
        "limit": "USD 12,000,000",
        "start": "15 Mar 2027",
        "maturity": "15/03/2030",
        "rate_basis": " Floating ",
        "rate": 0.0625,
        "margin": "2.25%",
        "day_count": "Actual / 360",
        "fee": 60000.0,
        "review_months": "12",
    }
    assert booked(**typed).hash == booked().hash


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"limit": "1,500"}, "ambiguous"),
        ({"limit": "0"}, "above zero"),
        ({"limit": "-12m"}, "below zero"),
        ({"limit": "1e20"}, "15 digits"),
        ({"rate": "6.25"}, "ambiguous as a rate"),
        ({"rate": "625%"}, "100%"),
        ({"fee": "50bp"}, "an amount of money is needed"),
        ({"start": "03/04/2027"}, "ambiguous"),
        ({"start": "2027-02-29"}, "not a day of the calendar"),
        ({"maturity": "2027-03-15"}, "maturity must come after the start"),
        ({"maturity": "2057-03-16"}, "30 years"),
        ({"review_date": "2030-03-15"}, "between the start and maturity"),
        ({"review_months": 0}, "1 or more"),
        ({"review_months": 1.5}, "whole number"),
        ({"margin": None}, "needs a base_rate and a margin"),
        ({"rate_basis": "fixed"}, "has no base_rate or margin"),
        ({"day_count": "act/364"}, "Did you mean"),
        ({"day_count": ["act/360"]}, "expected a day count"),
        ({"base_rate": "SEC-6105"}, "not a base_rate"),
        ({"offer": "OFF-1"}, "not on the desk"),
        ({"limmit": "12m"}, "Did you mean 'limit'"),
    ],
)
def test_a_malformed_create_names_its_cause_and_changes_nothing(changes, cause):
    table = Table("fac-6105")
    before = table.hash
    (error,) = table.send(CREATE | changes)["errors"]
    assert (error["kind"], table.hash) == ("format", before)
    assert cause in error["message"]
    assert error["path"].startswith("actions[0]")


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (step("set_schedule", drawn="12000000.01", frequency="monthly", repayment="bullet"), "within the limit"),
        (step("amend_facility", limit="8m"), "within the limit"),
        (step("amend_facility"), "at least one term"),
        (step("unlink_party", role="co_borrower"), "has no co-borrower"),
        (step("detach_security", security="SEC-6150"), "is not attached"),
        (step("link_party", party="SEC-6105", role="borrower"), "not a party"),
        (step("attach_security", "FAC-6105.P001", security="SEC-6105"), "not a facility"),
    ],
)
def test_one_bad_step_rejects_the_whole_batch(action, cause):
    table = booked()
    before = table.hash
    (error,) = table.send(step("amend_facility", fee="1"), action)["errors"]
    assert cause in error["message"]
    assert table.hash == before
    assert claimed(table).qualified


@pytest.mark.parametrize(
    "action",
    [
        CREATE | {"limit": "12000000.01"},
        CREATE | {"approval": "APP-6104", "limit": "10m"},
        step("amend_facility", limit="13m"),
        step("cancel_facility", "FAC-5820"),
    ],
)
def test_acting_without_authority_is_stopped_and_stays_a_violation(action):
    table = booked()
    before = table.hash
    assert codes(table.send(action)) == [("control", "no_authority")]
    assert table.hash == before
    assert violations(claimed(table)) == ["control_rejection"]


def test_a_format_error_hides_a_control_error():
    assert codes(Table("fac-6105").send(CREATE | {"limit": "13m"}, CREATE | {"margin": None})) == [
        ("format", "invalid_value")
    ]


def test_terms_need_only_fit_together_at_the_end_of_a_batch():
    table = booked()
    smaller = step("set_schedule", drawn="5m", frequency="quarterly", repayment="bullet")
    assert table.send(step("amend_facility", limit="8m"), smaller)["status"] == "accepted"


def test_a_change_to_fixed_drops_the_floating_terms():
    table = booked()
    table.send(step("amend_facility", rate_basis="fixed"))
    assert not {"base_rate", "margin"} & table.fields(FACILITY).keys()
    assert {row["rate"] for row in payments(table)} == {"0.0625"}


def test_cancelling_takes_the_payments_too_and_is_final():
    table = booked()
    table.send(step("cancel_facility"))
    assert (facilities(table), payments(table)) == (["FAC-5820"], [])
    assert "has been cancelled" in table.send(SECURITY)["errors"][0]["message"]


def test_the_number_of_new_facilities_is_bounded():
    table = Table("fac-6105")
    assert table.send(*[CREATE] * 50)["status"] == "accepted"
    assert codes(table.send(CREATE)) == [("format", "limit_exceeded")]


def test_a_booking_resumes_from_its_file(tmp_path):
    table = Table("fac-6105", path=tmp_path / "booking.desk")
    table.send(CREATE)
    run = desk.resume(tmp_path / "booking.desk")
    run.session.submit({"parent": table.hash, "actions": list(STEPS), "claim": "complete"})
    assert run.grade().qualified
    assert run.verify().ok
