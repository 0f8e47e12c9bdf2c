"""Cash by account and hour, against the cutoffs, with the drafted batch in it.

The batch is added up from its own terms. It is not put through the bank's controls, which would be a dry run.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.values import Cents, cents, rate_words, rounded
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility, SellAsset, TransferCash
from engine.funding.actions.payments import Discharge, RepayFacility
from engine.funding.actions.relief import TakeQuote
from engine.funding.documents import Account, Flow, Lot, Obligation, SaleQuote, ShortTermLine
from engine.funding.finance import board, cash
from screens.domains.funding.pictures import cash_is_asked
from screens.domains.run_facts import RunFacts
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import BAD, FACT, GOOD, MUTED, WARNING, short_date, short_money, text


class Step(NamedTuple):
    at: str
    words: str
    # None for a bill that no action in the batch pays yet.
    account: str | None
    # None where the figure may not be shown.
    amount: Cents | None
    drafted: bool = False


def cash_ladder(run: RunFacts, width: int) -> list[Row]:
    book, steps = run.book, _steps(run)
    paying = {each.id for each in cash.paying_accounts(book, book.today)}
    pooled = [each for each in steps if each.account is None or each.account in paying]
    rows = [aside("» marks your batch. Every bill counts at its cutoff, in the batch or not.")]
    if cash_is_asked(run) or any(each.amount is None for each in steps):
        rows.append(aside("Some figures are left off, because a question asks for one or the run is protected."))
    rows += [BLANK, *section("All the accounts that can pay", _rungs(run, cash.usable_cash(book), pooled, width))]
    for account in accounts if len(accounts := book.live(Account)) > 1 else ():
        own = [each for each in steps if each.account == account.id]
        title = f"{account.id} {account.title}" + " (cannot pay today)" * (account.id not in paying)
        rows += section(title, _rungs(run, account.balance, own, width))
    return rows + section("If you raised cash today", _sources(run, width))


def _rungs(run: RunFacts, opening: Cents, steps: Sequence[Step], width: int) -> list[Row]:
    totals = accumulate((each.amount or 0 for each in steps), initial=opening)
    rows, known = [], not cash_is_asked(run)
    for step, left in zip([Step("", "This morning", None, 0), *steps], totals, strict=True):
        known &= step.amount is not None
        when = "now" if not step.at else "overdue" if step.at < run.book.clock else short_date(step.at)
        change = "?" if step.amount is None else f"{'+' * (step.amount > 0)}{short_money(step.amount)}"
        figures = text(
            (f"{change if step.at else '':>9}", GOOD if (step.amount or 0) > 0 else WARNING),
            (f"{short_money(left) if known else '':>9}", BAD if left < 0 else FACT),
            (" short" if known and left < 0 else " " * 6, BAD),
        )
        words = text(("» " * step.drafted, FACT), step.words).truncate(width - 39, ellipsis=True)
        rows.append(Row(words, mark=text((f"{when:>12} ", MUTED)), notes=(figures,)))
    return rows


def _steps(run: RunFacts) -> list[Step]:
    book = run.book
    steps = [step._replace(drafted=True) for action in run.drafted for step in _drafted(run, action)]
    steps += (
        Step(each.settles, f"{each.id} {each.title}", each.account, each.amount)
        for each in book.live(Flow)
        if each.account
    )
    paid = {each.obligation: _paid(run, each) for each in run.drafted if isinstance(each, Discharge)}
    for bill in book.live(Obligation):
        if left := bill.amount - paid.get(bill.id, 0):
            steps.append(Step(bill.due, f"{bill.id} {'(fatal) ' * bill.fatal}{bill.title}", None, -left))
    return sorted(steps, key=lambda each: (max(each.at, book.clock), -(each.amount or 0)))


def _paid(run: RunFacts, action: Discharge) -> Cents:
    owed: Cents = run.book[action.obligation].amount
    return min(owed, cents(action.amount)) if isinstance(action, RepayFacility) and action.amount else owed


def _drafted(run: RunFacts, action: Action) -> Iterator[Step]:
    book = run.book
    match action:
        case DrawFacility():
            line = book[action.quote]
            yield Step(board.arrival(book, line), f"Draw on {line.id}", line.account, cents(action.amount))
        case AllocateRepo():
            repo = book[action.quote]
            told = run.practice and not any(_is_asked(run, lot, repo.id) for lot in action.lots)
            lots = [lot for name in action.lots if isinstance(lot := book[name], Lot)]
            raised = sum(board.repo_cash(book, lot, repo) or 0 for lot in lots)
            yield Step(board.arrival(book, repo), f"Repo on {repo.id}", repo.account, raised if told else None)
        case SellAsset() if isinstance(lot := book[action.lot], Lot):
            bid = book[action.quote]
            proceeds = None if _is_asked(run, lot.id, bid.id) else board.sale_cash(lot, bid)
            yield Step(board.arrival(book, bid), f"Sell {lot.id}", bid.account, proceeds)
        case TransferCash():
            source, amount = book[action.account], cents(action.amount)
            yield Step(book.clock, f"Transfer to {action.to}", source.id, -amount)
            yield Step(
                book.calendar.settles(book.today, source.transfer), f"Transfer from {source.id}", action.to, amount
            )
        case Discharge() if account := getattr(action, "account", None):
            bill = book[action.obligation]
            cutoff = max(book.clock, min(bill.due, book.today.close))
            yield Step(cutoff, f"Pay {bill.id} {'(fatal) ' * bill.fatal}{bill.title}", account, -_paid(run, action))
        case ExecuteFinancing():
            quote = book[action.quote]
            principal = quote.in_usd(action.size(book[action.request]))
            if own := rounded(principal * quote.fee) + principal * (quote.form == "relending"):
                yield Step(book.clock, f"Paid out on {quote.id}", quote.account, -own)
        case TakeQuote() if (relief := book[action.quote]).fee:
            yield Step(book.clock, f"Fee on {relief.id}", relief.account, -relief.fee)


def _is_asked(run: RunFacts, lot: str, quote: str) -> bool:
    return any(each["type"] == "number" and set(each["about"]) == {lot, quote} for each in run.panels)


def _sources(run: RunFacts, width: int) -> list[Row]:
    """When each quote's cash would land."""
    offered: list[ShortTermLine | SaleQuote] = [*run.book.live(ShortTermLine), *run.book.live(SaleQuote)]
    quotes = [each for each in offered if each.status == "firm" and each.expires >= run.book.clock]
    return [
        said(
            text((each.id, "bold"), f" {each.title}").truncate(width - 42, ellipsis=True, pad=True),
            f" up to {short_money(each.remaining):>6}",
            f" at {rate_words(each.rate)}" if isinstance(each, ShortTermLine) else f" bid {float(each.price):g}",
            mark=(f"{short_date(board.arrival(run.book, each)):>12} ", MUTED),
        )
        for each in sorted(quotes, key=lambda each: (board.arrival(run.book, each), each.id))
    ]
