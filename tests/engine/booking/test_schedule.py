from datetime import date, timedelta

import pytest
import QuantLib as ql
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.booking.cases import FIXED, SCHEDULE, booked, payments, step
from tests.engine.pricing.quantlib import day, schedule

DAY_COUNTS = {"act/360": ql.Actual360(), "act/365": ql.Actual365Fixed(), "30/360": ql.Thirty360(ql.Thirty360.BondBasis)}
MONTHS = {"monthly": 1, "quarterly": 3, "half_yearly": 6}


def rows(drawn="9m", frequency="monthly", repayment="bullet", **terms):
    table = booked([step("set_schedule", drawn=drawn, frequency=frequency, repayment=repayment)], **FIXED | terms)
    # The grader's own schedule is a second implementation, and verifying sets the two against each other.
    assert table.run.verify().problems == ()
    return payments(table)


def column(found, name):
    return [row[name] for row in found]


def test_the_authored_offer_pays_as_worked_by_hand():
    found = payments(booked([SCHEDULE]))
    assert len(found) == 12
    # 9m x 6.25% x 92/360, and 3m undrawn x 35bp x 92/360.
    assert (found[0]["days"], found[0]["interest"], found[0]["fee"]) == (92, "143750.00", "2683.33")
    # From the review: 4.75% projected + 2.25%. 9m x 7% x 92/360.
    assert column(found, "rate") == ["0.0625"] * 4 + ["0.07"] * 8
    assert (found[4]["start"], found[4]["interest"]) == ("2028-03-15", "161000.00")
    assert column(found, "principal") == ["0.00"] * 11 + ["9000000.00"]


@pytest.mark.parametrize(
    ("start", "maturity", "ends"),
    [
        ("2027-01-31", "2027-05-31", ["2027-02-28", "2027-03-31", "2027-04-30", "2027-05-31"]),
        ("2028-01-31", "2028-04-30", ["2028-02-29", "2028-03-31", "2028-04-30"]),
        ("2027-02-28", "2027-05-28", ["2027-03-28", "2027-04-28", "2027-05-28"]),
        ("2028-02-29", "2028-05-29", ["2028-03-29", "2028-04-29", "2028-05-29"]),
        ("2027-03-15", "2027-05-20", ["2027-04-15", "2027-05-15", "2027-05-20"]),
        ("2027-03-15", "2027-03-16", ["2027-03-16"]),
    ],
)
def test_periods_count_whole_months_from_the_start_which_is_kept(start, maturity, ends):
    found = rows(start=start, maturity=maturity)
    assert column(found, "end") == ends
    assert column(found, "start") == [start, *ends[:-1]]


def test_a_leap_day_start_comes_back_to_the_29th():
    found = rows(start="2028-02-29", maturity="2032-02-29", frequency="half_yearly")
    assert column(found, "end")[1::2] == ["2029-02-28", "2030-02-28", "2031-02-28", "2032-02-29"]
    assert column(found, "end")[2] == "2029-08-29"


@pytest.mark.parametrize(
    ("day_count", "days", "interest"),
    [
        ("act/360", [28, 31], ["42000.00", "46500.00"]),
        ("act/365", [28, 31], ["41424.66", "45863.01"]),
        # Bond basis has no rule for February: 28 February to 31 March is 33 days.
        ("30/360", [28, 33], ["42000.00", "49500.00"]),
    ],
)
def test_day_counts_across_february(day_count, days, interest):
    found = rows(start="2027-01-31", maturity="2027-03-31", rate="6%", day_count=day_count)
    assert (column(found, "days"), column(found, "interest")) == (days, interest)


def test_a_weekend_moves_the_due_date_and_not_the_interest():
    # Saturday 15 May goes on to Monday. Saturday 31 July would leave its month, so it goes back to Friday.
    (may,) = rows(start="2027-04-15", maturity="2027-05-15")
    (july,) = rows(start="2027-07-01", maturity="2027-07-31")
    assert (may["due"], may["days"]) == ("2027-05-17", 30)
    assert (july["due"], july["days"]) == ("2027-07-30", 30)


def test_the_last_instalment_takes_the_odd_cents():
    found = rows("100", maturity="2027-06-15", repayment="equal_principal")
    assert column(found, "principal") == ["33.33", "33.33", "33.34"]
    assert column(found, "balance") == ["100.00", "66.67", "33.34"]


@pytest.mark.parametrize(("drawn", "interest"), [("1", "0.00"), ("3", "0.02"), ("5", "0.02"), ("7", "0.04")])
def test_half_a_cent_rounds_to_even(drawn, interest):
    # A month at 6% on 30/360 is half a cent a dollar.
    assert rows(drawn, maturity="2027-04-15", rate="6%", day_count="30/360")[0]["interest"] == interest


@pytest.mark.parametrize(("product", "second_fee"), [("line_of_credit", "2250.00"), ("term_loan", "900.00")])
def test_only_a_line_of_credit_can_draw_again_what_it_repays(product, second_fee):
    # 3m undrawn, then 7.5m on the line, at 36bp for a twelfth of a year.
    terms = {"maturity": "2027-05-15", "day_count": "30/360", "commitment_fee": "36bp"}
    assert column(rows(product=product, repayment="equal_principal", **terms), "fee") == ["900.00", second_fee]


def test_a_negative_rate_gives_negative_interest():
    assert rows(maturity="2027-04-15", rate="-50bp", day_count="30/360")[0]["interest"] == "-3750.00"


def test_a_review_inside_a_period_takes_effect_from_the_next():
    found = payments(booked([SCHEDULE], review_date="2027-06-16"))
    assert column(found, "rate")[:3] == ["0.0625", "0.0625", "0.07"]


def test_a_floating_rate_with_no_review_never_resets():
    assert set(column(payments(booked([SCHEDULE], review_date=None)), "rate")) == {"0.0625"}


def test_payments_follow_an_amendment_both_ways():
    table = booked([SCHEDULE])
    before = payments(table)
    table.send(step("amend_facility", maturity="2028-09-15"))
    assert column(payments(table), "principal") == ["0.00"] * 5 + ["9000000.00"]
    table.send(step("amend_facility", maturity="2030-03-15"))
    assert payments(table) == before
    assert table.run.verify().ok


MONTH_ENDS = st.builds(
    lambda year, month, back: date(year, month, 1) - timedelta(back),
    st.integers(2027, 2032),
    st.integers(1, 12),
    st.integers(1, 3),
)


@settings(max_examples=150)
@given(
    start=MONTH_ENDS | st.dates(date(2027, 1, 1), date(2032, 12, 31)),
    length=st.integers(1, 1900),
    frequency=st.sampled_from(list(MONTHS)),
    day_count=st.sampled_from(list(DAY_COUNTS)),
    drawn=st.integers(1, 12_000_000),
    rate_bp=st.integers(-100, 2000),
)
def test_dates_and_interest_agree_with_quantlib(start, length, frequency, day_count, drawn, rate_bp):
    maturity = start + timedelta(length)
    found = rows(drawn, frequency, start=str(start), maturity=str(maturity), day_count=day_count, rate=f"{rate_bp}bp")
    periods = schedule(start, maturity, MONTHS[frequency])
    leg = [*map(ql.as_coupon, ql.FixedRateLeg(periods, DAY_COUNTS[day_count], [drawn], [rate_bp / 1e4]))]
    assert found[0]["start"] == day(start).ISO()
    for row, coupon in zip(found, leg, strict=True):
        assert (row["end"], row["days"]) == (coupon.accrualEndDate().ISO(), coupon.accrualDays())
        assert row["due"] == ql.WeekendsOnly().adjust(coupon.accrualEndDate(), ql.ModifiedFollowing).ISO()
        assert float(row["interest"]) == pytest.approx(coupon.amount(), abs=0.00501, rel=0)
