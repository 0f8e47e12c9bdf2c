"""An amount may name its currency. One that names another is refused, wherever it is typed."""

import json

import pytest

import desk
from engine.calculator import calculate
from engine.core.values import parse_count, parse_money, parse_rate
from screens.forms.actions import ActionForm
from screens.forms.arithmetic import as_one_number, in_unit
from screens.widgets.field_specs import FormFault
from tests.engine.booking.cases import CREATE
from tests.screens.driving import asynchronous, seated
from tests.support import Table, codes
from tests.worlds import bill, committee, facility, fund, line, request, world

IN_EUROS = ["EUR 5m", "5m eur", "€5m", "5 000 000 €", "€ 5,000,000.00", "5MEUR", "eur5mn"]
DRAW = {"type": "draw_facility", "quote": "Q-1@1"}


@pytest.mark.parametrize(
    ("typed", "currency", "cents"),
    [
        *((each, "EUR", 500_000_000) for each in IN_EUROS),
        ("-£2.5k", "GBP", -250_000),
        ("€ (1,250.50)", "EUR", -125_050),
        ("CHF 1\u2019250\u2019000", "CHF", 125_000_000),
        ("$5 CAD", "CAD", 500),
        ("$5", "AUD", 500),
        ("5mxn", "MXN", 500),
        ("5mmxn", "MXN", 500_000_000),
        ("€1.500m", "EUR", 150_000_000),
    ],
)
def test_an_amount_may_name_its_currency(typed, currency, cents):
    assert parse_money(typed, currency) == cents


@pytest.mark.parametrize(
    ("typed", "currency", "cause"),
    [
        ("USD 5m", "EUR", "in USD, and one in EUR"),
        ("$5m", "EUR", r"in \$, and one in EUR"),
        ("US$5m", "CAD", r"in US\$, and one in CAD"),
        ("€5m", "USD", "in €, and one in USD"),
        ("€1.500", "EUR", "ambiguous"),
        ("(1.500)", "EUR", "ambiguous"),
        ("1.500,00 €", "EUR", "ambiguous"),
        ("EUR 5m USD", None, "not a finite number"),
        ("5 mil", None, "not a finite number"),
        ("EUR 5%", "EUR", "not a finite number"),
    ],
)
def test_another_currency_or_another_reading_is_refused(typed, currency, cause):
    with pytest.raises(ValueError, match=cause):
        parse_money(typed, currency)


@pytest.mark.parametrize(("parse", "typed"), [(parse_rate, "$0.05"), (parse_count, "$5"), (parse_count, "500%")])
def test_money_is_no_rate_and_neither_is_a_count(parse, typed):
    with pytest.raises(ValueError, match=r"amount of money|whole number"):
        parse(typed)


def amount_of(folder, typed, **variables):
    path = world(folder, bill("OB-1", typed, 2), currency="EUR", variables=variables)
    return Table(path).fields("OB-1")["amount"]


@pytest.mark.parametrize("typed", ["EUR 5m", "5m eur", "€5m", "${half * 2}", "${whole}"])
def test_a_euro_case_is_written_in_euros(tmp_path, typed):
    assert amount_of(tmp_path, typed, half="€2.5m", whole="EUR ${half * 2}", other="GBP 1m") == "5000000.00"


@pytest.mark.parametrize(
    ("typed", "variables"),
    [
        ("USD 5m", {}),
        ("${size}", {"size": "USD 5m"}),
        ("${size + 1m}", {"size": "USD 5m"}),
        ("${twice}", {"twice": "${size * 2}", "size": "USD 5m"}),
        ("${size * 2}", {"code": "USD", "size": "${code} 5m"}),
        ("${size}", {"size": {"value": "5m", "from": "USD 4m", "to": "6m", "step": "1m"}}),
    ],
)
def test_a_euro_case_refuses_dollars_however_they_reach_a_field(tmp_path, typed, variables):
    with pytest.raises(desk.DeskError, match="amount: the amount is in USD, and one in EUR is needed"):
        amount_of(tmp_path, typed, **variables)


def test_a_tolerance_is_questioned_in_the_books_currency(tmp_path):
    with pytest.raises(desk.DeskError, match="write 5% or EUR 5"):
        desk.start(world(tmp_path, {"id": "MAN-1", "cost_tolerance": 5}, currency="EUR"))
    with pytest.raises(desk.DeskError, match="too small"):
        desk.start(world(tmp_path, {"id": "MAN-1", "cost_tolerance": "EUR 1"}, currency="EUR"))


def test_pounds_are_not_basis_points(tmp_path):
    path = world(tmp_path, {"id": "MAN-1", "cost_tolerance": "250k GBP"}, currency="GBP")
    assert Table(path).fields("MAN-1")["cost_tolerance"] == "250000"


@pytest.fixture
def euros(tmp_path):
    return Table(world(tmp_path, facility("Q-1", "5%", "EUR 50m"), currency="EUR"))


def refusal(result):
    assert codes(result) == [("format", "invalid_value")]
    return result["errors"][0]["path"], result["errors"][0]["message"].partition(";")[0]


DOLLARS_FOR_EUROS = "the amount is in USD, and one in EUR is needed here"


@pytest.mark.parametrize("typed", IN_EUROS[:3])
def test_a_batch_draws_euros(euros, typed):
    assert refusal(euros.do(DRAW | {"amount": "USD 5m"})) == ("actions[0].amount", DOLLARS_FOR_EUROS)
    assert euros.do(DRAW | {"amount": typed})["status"] == "accepted"
    assert euros.fields("Q-1")["used"] == "5000000.00"
    assert euros.run.verify()


def test_answers_and_premises_are_in_the_books_currency(euros):
    panel = euros.session.packet()["panels"][0]["id"]
    assert refusal(euros.send(answers=[{"panel": panel, "value": "USD 10m"}])) == (
        "answers[0].value",
        DOLLARS_FOR_EUROS,
    )
    assert euros.send(answers=[{"panel": panel, "value": "€10m"}])["status"] == "recorded"
    sound = euros.sound("quote_executable", "Q-1")

    def citing(value):
        premise = {"source": "Q-1@1", "field": "capacity", "value": value}
        return euros.send("hold", conclusions=[sound | {"premises": [*sound["premises"], premise]}])

    assert refusal(citing("USD 50m"))[1] == DOLLARS_FOR_EUROS
    assert citing("€50m")["status"] == "accepted"
    assert not [each for each in euros.run.grade().checks if "quote_executable" in each["id"] and not each["passed"]]


def foreign_world(folder, amended="EUR 45m"):
    papers = [request("REQ-1", "€50m", currency="EUR"), committee()]
    papers += [line("Q-1", 70, "EUR 60m", currency="EUR", usd_per_unit="1.1")]
    return world(folder, *papers, days=[{"day": 2, "amend": [{"id": "Q-1", "capacity": amended}]}])


def test_a_request_and_a_quote_have_their_own_currency(tmp_path):
    table = Table(foreign_world(tmp_path))
    assert refusal(table.do(fund("REQ-1", "Q-1") | {"amount": "USD 50m"}))[1] == DOLLARS_FOR_EUROS
    # An approval is for an amount as the books carry it.
    ask = {"type": "escalate", "rule": "MR-1", "quote": "Q-1", "request": "REQ-1", "amount": "EUR 50m"}
    assert "one in USD" in refusal(table.do(ask))[1]
    assert table.do(fund("REQ-1", "Q-1") | {"amount": "EUR 50m"})["status"] == "accepted"
    with pytest.raises(desk.DeskError, match=DOLLARS_FOR_EUROS):
        desk.start(foreign_world(tmp_path, "USD 45m"))


def test_a_booking_is_in_the_books_currency():
    table = Table("fac-6105")
    assert "in EUR" in refusal(table.send(CREATE | {"limit": "EUR 12m"}))[1]
    assert table.send(CREATE | {"limit": "$12m"})["status"] == "accepted"
    assert table.run.verify()


def test_no_schema_of_a_euro_case_says_dollars(euros):
    for name in ("batch", "packet", "report", "calculator"):
        assert "usd" not in json.dumps(euros.session.read(f"schema:{name}")).lower()


def test_the_calculator_takes_any_one_currency():
    def lcr(held, owed):
        rows = {"assets": [{"category": "level1", "amount": held}]}
        return calculate({"kind": "lcr", "outflows": [{"category": "financial", "amount": owed}]} | rows)

    for held, owed in (("€6m", "EUR 4m"), ("£6m", "4m"), ("$6m", "CAD 4m")):
        assert lcr(held, owed)["lcr"] == 1.5
    error = lcr("€6m", "USD 4m")["error"]
    assert error["path"] == "outflows[0].amount" and "in € and another in USD" in error["message"]


def test_a_sum_in_a_form_keeps_its_currency():
    assert as_one_number("€5m + 2 x 1m eur") == "EUR 7000000"
    assert as_one_number("MXN 5m * 2") == "MXN 10000000"
    assert in_unit("€150m * 70bp", "EUR") == 1_050_000
    with pytest.raises(ValueError, match="in € and another in USD"):
        as_one_number("€5m + USD 1m")
    with pytest.raises(ValueError, match=DOLLARS_FOR_EUROS):
        in_unit("USD 150m * 70bp", "EUR")


@asynchronous
async def test_an_actions_form_takes_euros_and_refuses_dollars(euros):
    async with seated(euros.run) as person:

        def form(amount):
            return ActionForm(person.app.screen.open_run, "draw_facility", {"quote": "Q-1", "amount": amount})

        assert form("€2m + 3m").accepted().amount == "5000000.00"
        for typed in ("USD 5m", "USD 2m + 3m"):
            with pytest.raises(FormFault, match="in USD, and one in EUR"):
                form(typed).accepted()
