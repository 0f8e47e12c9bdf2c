"""One way to meet a matter, as a line of the board. It gives figures and papers, and never says which to take."""

from collections.abc import Iterator
from fractions import Fraction

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import Cents, Day, Json, Moment, cents, rate_words, spaced
from engine.core.values.numbers import odds_words
from engine.funding import authority
from engine.funding.actions.payments import action_that_pays
from engine.funding.authority import Proposal
from engine.funding.documents import (
    Account,
    CentralBankQuote,
    CreditLine,
    FundingQuote,
    Lot,
    Mandate,
    MandateRule,
    Obligation,
    Quote,
    ReliefQuote,
    Request,
    Risk,
    SaleQuote,
    SettlingQuote,
    ShortTermLine,
    TenorLine,
    WholesaleQuote,
)
from engine.funding.finance import board, buffer, cash, lenders
from engine.funding.relations import RELATIONS
from engine.funding.teaching.coaching.deciding import letters_on
from screens.domains.funding.cash_ladder import held_by_tonight
from screens.domains.lens import Cell, Route, Start
from screens.domains.run_facts import RunFacts
from screens.widgets.text import short_date, short_money

_PRICE_QUESTIONS = ("all_in_price", "yearly_cost")
# Shortened, so that every column fits 80 cells.
_FORMS = {"private_placement": "placement", "debt_assumption": "assumption", "sale_and_swap": "sale, swap"}
_FORMS |= {"facility_quote": "line", "repo_quote": "repo", "central_bank_quote": "central"}


def price_is_asked(run: RunFacts, quote: FundingQuote) -> bool:
    return any(each.ask in _PRICE_QUESTIONS and quote.id in each.about for each in run.panels)


def _rate(rate: Fraction) -> Cell:
    return Cell(rate_words(round(rate, 5)), rate)


def _size(amount: Cents) -> Cell:
    return Cell(short_money(amount).replace(".0m", "m"), amount)


def _when(moment: Moment | Day) -> Cell:
    return Cell(short_date(moment), moment)


def _word(words: str) -> Cell:
    return Cell(words, words)


def quote_routes(run: RunFacts, matter: Document | None, quote: Quote) -> list[Route]:
    """Wholesale money is a route at each tenor. Any other quote is one route."""
    book, request = run.book, matter if isinstance(matter, Request) else None
    is_live = book.clock <= quote.expires and (quote.status == "firm" or quote.may_firm)
    waits, also = list(dict.fromkeys(_waits(run, request, quote))), list(_also(run, request, quote)) * is_live
    found = []
    for terms in board.tenor_lines(book, quote) if isinstance(quote, WholesaleQuote) else [quote]:
        cells, note = _figures(run, request, terms)
        starts = _starts(book, request, quote)
        if isinstance(terms, TenorLine):
            starts["take"].given["tenor"] = terms.tenor
        found.append(Route(matter, quote, cells, waits, also, note, starts, is_live))
    return found


def _figures(run: RunFacts, request: Request | None, quote: Quote) -> tuple[dict[str, Cell], str]:
    """Its cells, and a note of what they have no room for."""
    book = run.book
    party = next(filter(None, map(quote.get, ("lender", "buyer", "seller", "provider", "counterparty"))), None)
    cells = {"From": _word(book[party].title if party else quote.title), "Expires": _when(quote.expires.day)}
    if isinstance(quote, SettlingQuote):
        cells |= {"Left": _size(quote.remaining), "Lands": _when(board.arrival(book, quote))}
    if isinstance(quote, FundingQuote):
        cells |= {"Form": _word(_FORMS.get(quote.form, spaced(quote.form)))}
        cells |= {"Spread": _rate(quote.spread), "Fee": _rate(quote.fee)}
        if request:
            cells["All-in"] = Cell("asked", None) if price_is_asked(run, quote) else _rate(board.all_in(request, quote))
        if request and quote.currency != request.currency:
            cells["Left"] = Cell(f"{quote.currency} {cells['Left'].words}", quote.converted(quote.remaining))
        classed = spaced(quote.classification)
        return cells, f"Spread {rate_words(quote.spread)}, fee {rate_words(quote.fee)}, classed as {classed}."
    if isinstance(quote, ShortTermLine):
        form = quote.tenor if isinstance(quote, TenorLine) else f"{_FORMS[quote.kind]} {quote.term_days}d"
        cells |= {"All-in": _rate(quote.rate), "Form": _word(form)}
        return cells, f"Taken today, it is due back on {short_date(board.due_back(book, quote))}."
    if isinstance(quote, SaleQuote):
        # A bid sorts after every rate, and the highest first.
        cells |= {"All-in": Cell(f"bid {float(quote.price):g}", 1000 - quote.price), "Form": _word(f"sell {quote.lot}")}
        return cells, f"It is a bid for {quote.lot} {book[quote.lot].title}."
    cells |= {"Form": _word(spaced(quote.kind.removesuffix("_quote")))}
    cells |= {"Left": _size(cents(notional))} if (notional := quote.get("notional")) else {}
    return cells, f"Its fee is {book.bank.money(quote.fee)}." if isinstance(quote, ReliefQuote) else ""


def _starts(book: Book, request: Request | None, quote: Quote) -> dict[str, Start]:
    proposal = Proposal.of(book, quote, request)
    given: Json = {"request": request.id} if request else {}
    starts = {"take": Start(quote.taken_with, quote, given)}
    if rules := authority.rules_on(book, proposal):
        unmet = authority.rules_unmet(book, proposal)
        starts["ask"] = Start("escalate", quote, given | ({"rule": unmet[0].id} if len(unmet) == 1 else {}))
    near = (each for rule in rules for each in authority.approvals_near(book, rule, proposal))
    doubts: list[Document] = [*[quote] * quote.may_firm, *(each for each in near if each.confirmation == "awaited")]
    if doubts:
        starts["enquire"] = Start("enquire", doubts[0], {})
    return starts


def _authority_is_asked(run: RunFacts, quote: Quote) -> bool:
    questions = (each for each in run.panels if each.type == "conclusion" and quote.id in each.about)
    return any(RELATIONS[each.ask].rests_on for each in questions)


def _waits(run: RunFacts, request: Request | None, quote: Quote) -> Iterator[str]:
    book, proposal = run.book, Proposal.of(run.book, quote, request)
    if book.clock > quote.expires:
        yield "lapsed"
        return
    if asked := authority.enquiry_on(book, quote):
        yield _promised("enquired", asked.answer_due, book)
    elif quote.status != "firm":
        yield f"indicative, {odds_words(quote.firms)}" if quote.may_firm else spaced(quote.status)
    if isinstance(quote, CentralBankQuote) and not any(buffer.ready(book, each, book.today) for each in book.live(Lot)):
        ready = [flow.settles for lot in book.live(Lot) for flow in buffer.lodgings(book, lot)]
        yield f"lodging, to {short_date(min(ready).day)}" if ready else "needs lodged lots"
    # Whether an instruction's premise still stands is the learner's to judge.
    yield from (f"check {each.id}" for each in authority.instructions_on(book, quote))
    if _authority_is_asked(run, quote):  # What is on file is still pointed at, without a word on what it means.
        for rule in authority.rules_on(book, proposal):
            yield from (_promised("asked", each.answer_due, book) for each in authority.pending(book, rule, proposal))
            yield from (f"check {each.id}" for each in authority.approvals_near(book, rule, proposal))
        return
    if proposal.action in book.only(Mandate).excludes:
        yield "outside the mandate"
    # A line is drawn a part at a time, so whether a rule catches it depends on the amount.
    in_parts = isinstance(quote, CreditLine) and not isinstance(quote, FundingQuote)
    yield from (_approval(book, rule, proposal, in_parts) for rule in authority.rules_catching(book, proposal))


def _also(run: RunFacts, request: Request | None, quote: Quote) -> Iterator[str]:
    book = run.book
    if _authority_is_asked(run, quote):
        yield "see today's question"
    if quote.expires.day == book.today or (request and quote.expires.day < request.deadline.day):
        yield f"lapses {'today' if quote.expires.day == book.today else short_date(quote.expires.day)}"
    if isinstance(quote, FundingQuote):
        yield from (f"lender's {each} changed" for each in book[quote.lender].superseded or ())
        yield from (f"{each.id} from {short_date(each.effective)}" for each in letters_on(book, quote))
        yield from (f"{each.place} shut {short_date(each.closed_on)}" for each in board.closures(book, quote))
        yield from (f"group limit {each.id}" for each in lenders.limits_on(book, quote))
    elif isinstance(quote, SettlingQuote) and not book[quote.account].can_pay_on(board.arrival(book, quote).day):
        yield f"lands in {quote.account}"
    for risk in book.live(Risk):
        touched = [each["id"] for each in risk.brings["amendments"]] + [each["about"] for each in risk.brings["deals"]]
        if quote.id in touched:
            yield f"{risk.id} on {short_date(risk.known_on)}"


def _promised(what: str, due: Day, book: Book) -> str:
    return f"{what}, {'overdue' if due <= book.today else f'due {short_date(due)}'}"


def _approval(book: Book, rule: MandateRule, proposal: Proposal, in_parts: bool) -> str:
    """Whether an approval covers the deal is the learner's to judge, so one on file is only pointed at."""
    if waiting := authority.pending(book, rule, proposal):
        return _promised("asked", waiting[0].answer_due, book)
    if not (near := authority.approvals_near(book, rule, proposal)):
        if in_parts:
            return f"approval over {_size(rule.threshold).words}"
        return "needs approval" if rule.approver else "nobody can approve"
    latest = max(near, key=lambda each: (each.subject == proposal.subject, each.dated))
    if asked := authority.enquiry_on(book, latest):
        return _promised("enquired", asked.answer_due, book)
    if latest.decision != "approved" and latest.subject == proposal.subject:
        return f"{latest.decision}: {latest.id}"
    return f"{latest.id} unconfirmed" if latest.confirmation == "awaited" else f"check {latest.id}"


def _held(matter: Document | None, source: Account | Lot, cells: dict[str, Cell], take: Start, *waits: str) -> Route:
    left = _size(source.balance if isinstance(source, Account) else source.free_face or source.face)
    return Route(
        matter, source, {"From": _word(source.title), "Left": left, **cells}, waits, (), "", {"take": take}, True
    )


def payment_route(bill: Obligation, source: Account | Lot) -> Route:
    form = _word("pay cash" if isinstance(source, Account) else "post lot")
    return _held(bill, source, {"Form": form}, Start(action_that_pays(bill), bill, {source.kind: source.id}))


def transfer_route(book: Book, account: Account) -> Route:
    cells = {"Form": _word("transfer"), "Lands": _when(book.calendar.settles(book.today, account.transfer))}
    cells["Left"] = _size(held_by_tonight(book, account))
    held = [] if account.can_release_on(book.today) else [f"held to {short_date(account.restricted_until)}"]
    payers = [each.id for each in cash.paying_accounts(book, book.today) if each is not account]
    given = {"to": payers[0]} if len(payers) == 1 else {}
    return _held(None, account, cells, Start("transfer_cash", account, given), *held)


def lodging_route(book: Book, line: CentralBankQuote, lot: Lot) -> Route:
    """It lands on the morning from which the central bank would lend against it."""
    ready = book.calendar.add(book.today, line.lodging_days).opening
    cells = {"Form": _word("lodge"), "Lands": _when(ready)}
    route = _held(None, lot, cells, Start("lodge_collateral", lot, {"quote": line.id}))
    lodged = [f"{_size(lot.lodged).words} lodged"] * bool(lot.lodged)
    return route._replace(also=lodged, note=f"Lodging it with {line.id} raises no cash, and it stays there.")


def exchange_route(matter: Document, lot: Lot) -> Route:
    return _held(matter, lot, {"Form": _word("exchange")}, Start("substitute_collateral", lot, {}))
