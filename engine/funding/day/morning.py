"""Opening a day: accruals, the scenario's events, settlements, answers, margin, and the statement."""

from engine.core.book import Blotter, Book
from engine.core.calendar import days_between
from engine.core.documents import Document
from engine.core.draw import Draw, Drawn, Script, changes_to, delivered, start_morning
from engine.core.receipts import Effect, change
from engine.core.values import Cents, Json, cents, decimal_text, money_text, rounded
from engine.funding import authority
from engine.funding.day import fixings
from engine.funding.finance import accruals, capital, collateral, flows, holdings, ledger, market, obligations, reserves
from engine.funding.kinds import KINDS
from engine.funding.questions.measures import MEASURES


def open_day(blotter: Blotter, draw: Draw) -> None:
    yesterday = blotter.book.today
    script = draw["days"][blotter.checkpoint - 1]
    start_morning(blotter, script)
    if yesterday:
        _accrue(blotter, yesterday)
        holdings.collect(blotter, yesterday)
    announce(blotter, script)
    fixings.fix_periods(blotter)
    for flow in flows.due_by(blotter.book, blotter.clock):
        flows.settle(blotter, flow)
    authority.answer(blotter, draw["responses"])
    collateral.call_margin(blotter)
    sets = capital.exposures(blotter.book)
    _adjust_reserve(blotter, sets)
    _write_statement(blotter, sets)


def announce(blotter: Blotter, script: Script) -> None:
    """Deliver a day's documents, amendments and notices."""
    book = blotter.book
    if blotter.checkpoint == 1:
        _open_books(blotter, script["documents"])
    elif arrivals := script["documents"]:
        names = ", ".join(each["id"] for each in arrivals if each["kind"] != "party") or "a new party"
        blotter.write(
            "arrived",
            f"New on the desk: {names}.",
            _booked(book, arrivals),
            [each["id"] for each in arrivals],
        )
    for amendment in script["amendments"]:
        document = book[amendment["id"]]
        if effect := changes_to(document, amendment):
            specs = KINDS[document.kind].fields
            terms = ", ".join(
                f"{name} is now {'gone' if value is None else specs[name].words(value)}"
                for name, value in effect["fields"].items()
            )
            blotter.write("amended", f"{document.id} {document.title}: {terms}.", [effect], [document.id])
    for notice in script["notices"]:
        blotter.write("notice", notice)


def _open_books(blotter: Blotter, documents: list[Drawn]) -> None:
    """The rest of the bank is whatever makes the stated equity balance the desk's positions."""
    effects = _booked(blotter.book, documents, opening=True)
    trial = blotter.book.supposing(effects)
    reserve = reserves.total(trial)
    stated = trial.only("statement").money("equity")
    rest = -trial.balances.get(ledger.OTHER_LIABILITIES, 0)
    balancing = stated + reserve - rest
    effects.append(
        ledger.entry(
            (ledger.CREDIT_RESERVE, -reserve),
            (ledger.OPENING_EQUITY, -stated),
            (ledger.OTHER_LIABILITIES, rest),
            (ledger.OTHER_ASSETS if balancing > 0 else ledger.OTHER_LIABILITIES, balancing),
        )
    )
    postings = [line for effect in effects for line in effect.get("lines", ())]
    one_entry = ledger.entry(*((account, cents(amount)) for account, amount in postings))
    blotter.write(
        "opening",
        "Opening documents and ledgers.",
        [*(each for each in effects if each["op"] != "post"), one_entry],
    )
    if fee := trial.only("statement").money("setup_fee"):
        account = max(trial.live("account"), key=lambda each: (flows.can_pay(trial, each), each.money("balance")))
        paid = min(fee, account.money("balance"))  # What the desk lacks, the rest of the bank advances.
        posting = ledger.entry(
            (ledger.FEES, fee), (ledger.CASH + account.id, -paid), (ledger.OTHER_LIABILITIES, paid - fee)
        )
        ledger.record(blotter, "fee", f"Setup fee of {ledger.usd(fee)} paid.", [posting])


def _booked(book: Book, arrivals: list[Drawn], *, opening: bool = False) -> list[Effect]:
    """Each document, completed with what follows from the market, and its place on the balance sheet."""
    trial = book.supposing(map(delivered, arrivals))
    effects: list[Effect] = []
    for drawn in arrivals:
        document = trial[drawn["id"]]
        document.fields = {**document.fields, **_derived(trial, document)}
        effects.append(delivered({**drawn, "fields": document.fields}))
    for drawn in arrivals:
        document = trial[drawn["id"]]
        if document.kind == "obligation":
            effects += obligations.booking(document, opening=opening)
        elif lines := _positions(trial, document):
            effects.append(ledger.entry(*lines, (ledger.OTHER_LIABILITIES, -sum(amount for _, amount in lines))))
    return effects


def _derived(book: Book, document: Document) -> Json:
    derived: Json = {}
    if document.kind in fixings.PERIODIC:
        derived = accruals.period_on(document["start"], document["end"], book.today)
        if document.kind != "protection":
            derived["reset_rate"] = decimal_text(market.rate_of(book, "ois"))
    if document.kind == "swap":
        lot = book[document["lot"]]
        derived |= {"face": document["notional"], "reset_price": market.price_text(market.price(book, lot))}
        if lot["recognised"] and market.sign(document) > 0 and not collateral.is_ours(book, lot):
            derived["financing"] = document["notional"]
    elif document.kind == "lot" and document["recognised"]:
        at_mark = "price" in document.fields
        derived["carrying"] = money_text(market.market_value(book, document)) if at_mark else document["face"]
    return {name: value for name, value in derived.items() if name not in document.fields}


def _positions(book: Book, document: Document) -> list[tuple[str, Cents]]:
    if document.kind == "account":
        return [(ledger.CASH + document.id, document.money("balance"))]
    if document.kind == "collateral_agreement":
        return [(ledger.CASH_COLLATERAL + document.id, -document.money("cash_held"))]
    if document.kind == "lot" and document["recognised"]:
        coupon = holdings.accrued(book, document, book.today)
        return [(ledger.SECURITIES, document.money("carrying")), (ledger.ACCRUED_COUPON + document.id, coupon)]
    if document.kind not in fixings.PERIODIC:
        return []
    carry = accruals.carry_to(book, document, book.today)
    principal = {
        "loan": (ledger.LOANS, document.money("notional")),
        "debt": (ledger.BORROWINGS, -document.money("notional")),
    }.get(document.kind, (ledger.SALE_FINANCING, -document.money("financing")))
    return [principal, (ledger.ACCRUED_INCOME, carry.income), (ledger.ACCRUED_INTEREST, -carry.expense)]


def _accrue(blotter: Blotter, yesterday: str) -> None:
    book = blotter.book
    days, overnight = days_between(yesterday, book.today), market.rate_of(book, "ois")
    lines = accruals.accrual_lines(book, book.live(*fixings.PERIODIC), yesterday, book.today)
    lines += holdings.accrual_lines(book, yesterday)
    for account in book.live("account"):
        earned = obligations.simple_interest(account.money("balance"), overnight, days)
        lines += [(ledger.CASH + account.id, earned), (ledger.CARRY_INCOME, -earned)]
    for agreement in book.live("collateral_agreement"):
        due = obligations.simple_interest(agreement.money("cash_held"), overnight, days)
        lines += [(ledger.CARRY_EXPENSE, due), (ledger.CASH_COLLATERAL + agreement.id, -due)]
    grown = []
    for owed in obligations.owed(book):
        if interest := obligations.interest_since(book, owed, yesterday):
            lines += [(ledger.CARRY_EXPENSE, interest), (ledger.ACCRUED_INTEREST, -interest)]
            totals = {name: money_text(owed.money(name) + interest) for name in ("amount", "interest")}
            grown.append(change(owed.id, **totals))
    ledger.record(
        blotter,
        "accrual",
        f"Interest accrued for {days} day{'s' * (days != 1)}.",
        [ledger.entry(*lines), *grown],
    )


def _adjust_reserve(blotter: Blotter, sets: list[capital.SetExposure]) -> None:
    needed = reserves.total(blotter.book, sets)
    if top_up := needed + blotter.book.balances.get(ledger.CREDIT_RESERVE, 0):
        posting = ledger.move(top_up, debit=ledger.RESERVES, credit=ledger.CREDIT_RESERVE)
        blotter.write(
            "reserve",
            f"Credit reserve {'raised' if top_up > 0 else 'released'} by {ledger.usd(abs(top_up))}.",
            [posting],
        )


def _write_statement(blotter: Blotter, sets: list[capital.SetExposure]) -> None:
    book = blotter.book
    equity, requirement = ledger.equity(book), capital.total(capital.lines(book, sets))
    figures: Json = {
        "equity": money_text(equity),
        "requirement": money_text(requirement),
        "headroom": money_text(equity - requirement),
        "swap_values": {
            swap.id: money_text(rounded(value * 100))
            for each in sets
            for swap, value in zip(each.swaps, each.values, strict=True)
        },
        "exposures": {each.netting_set.id: money_text(rounded(each.ead * 100)) for each in sets},
        "prices": {
            lot.id: market.price_text(market.price(book, lot)) for lot in book.live("lot") if "price" not in lot.fields
        },
    }
    for panel in book.live("panel"):
        if panel["type"] == "number":
            figures |= dict.fromkeys(name for name in MEASURES[panel["ask"]].withholds if name in figures)
    blotter.write("statement", "Marks and capital restated.", [change(book.only("statement").id, **figures)])
