"""The flows sheet: what is agreed to come in or go out on a stated day."""

from engine.core.values import Cents, Day, date_words, parse_time
from scenarios.importing.bank import words
from scenarios.importing.bank.balance_sheet import BalanceSheet, party_in
from scenarios.importing.bank.lines import Debt, Names, OnCall, Receipt
from scenarios.importing.sheets.rows import Context, Row, read_rows, signs_in
from scenarios.importing.sheets.tables import Table

RECEIPTS_AT, PAYMENTS_AT = "10:00", "14:00"
_INFLOWS = {"mortgages": "retail", "loans": "corporate", "loans_to_banks": "financial"}


def check_call(row: Row, source: OnCall, amount: Cents, day: Day, books: BalanceSheet) -> None:
    if source.matures and day < source.matures:
        raise row.mistake(
            "on", f"this deposit is fixed until {date_words(source.matures)}, and cannot be withdrawn sooner"
        )
    if amount > source.amount:
        raise row.mistake(
            "amount", f"this is more than the {books.settings.bank.money(source.amount)} in {source.row.spot}"
        )


def read_flows(table: Table | None, books: BalanceSheet, context: Context) -> list[Receipt]:
    """Payments join the books' debts."""
    receipts: list[Receipt] = []
    sources = {"withdrawal": Names(books.deposits, "deposit"), "drawdown": Names(books.commitments, "committed line")}
    loans = Names((each for each in books.positions if each.is_asset), "loan book")
    are_signed = -1 in signs_in(table, "amount", context)

    def read(row: Row) -> None:
        name, amount, due = row.text("name"), row.signed_amount("amount"), books.settings.due(row, "date")
        kind = row.word("type", words.FLOW_TYPES) if "type" in row else "payment" if amount < 0 else "receipt"
        at = row.parsed("time", lambda entry: parse_time(str(entry.cell))) if "time" in row else None
        if not amount:
            row.note("amount", "this flow is nil, and is left out")
        elif kind in ("receipt", "repayment", "income"):
            if amount < 0:
                raise row.mistake("amount", f"a {kind} comes in, so its amount cannot be below nil")
            repays = loans.find(row, "on") if kind == "repayment" and "on" in row else None
            usual = _INFLOWS.get(repays.category if repays else "", "corporate")
            inflow = row.word("class", words.INFLOW_CLASSES) if "class" in row else usual
            receipts.append(Receipt(name, row, amount, due, at or RECEIPTS_AT, inflow, kind == "income", repays))
        elif kind in sources:
            check_call(row, source := sources[kind].find(row, "on"), abs(amount), due, books)
            books.debts.append(Debt(name, row, abs(amount), kind, source.client, due, at or PAYMENTS_AT, under=source))
        elif kind == "interest" and amount > 0 and are_signed:
            advice = "Give interest that is paid below nil, and interest that is received as income"
            raise row.mistake("amount", f"interest goes out, but here what goes out is below nil. {advice}")
        else:
            kind, payee = "invoice" if kind == "payment" else kind, party_in(row, "corporate")
            books.debts.append(Debt(name, row, abs(amount), kind, payee, due, at or PAYMENTS_AT))

    read_rows(table, context, read)
    context.findings.stop_if_wrong()
    return receipts


def maturing(books: BalanceSheet, receipts: list[Receipt]) -> list[Receipt]:
    """A loan that matures while the LCR could count it is repaid, unless the flows sheet lists its repayments."""
    listed, calendar = {each.repays for each in receipts}, books.settings.timeline.calendar
    return [
        Receipt(
            f"Repayment: {each.name}", each.row, each.amount, due, RECEIPTS_AT, _INFLOWS[each.category], repays=each
        )
        for each in books.positions
        if each.category in _INFLOWS and each.amount and each not in listed and each.matures
        if (due := calendar.add(each.matures, 0)) <= books.settings.last_counted
    ]
