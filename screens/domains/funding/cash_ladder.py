"""Cash by account and hour, against the cutoffs, with the drafted batch in it.

The batch is added up from its own terms. It is not put through the bank's controls, which would be a dry run.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from engine.core.book import Book
from engine.core.book.draw import delivered
from engine.core.documents.effects import amend
from engine.core.values import Cents, Day, rate_words
from engine.funding.actions.action import DeskAction
from engine.funding.documents import Account, Flow, Obligation, RepoQuote, Risk, SaleQuote, ShortTermLine
from engine.funding.finance import board, cash
from engine.funding.teaching.coaching.unresolved import unresolved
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
    for risk, _, odds, day, *_ in unresolved(book):
        if isinstance(risk, Risk):
            title = f"If {risk.id} happens ({odds}, known {short_date(day)}): {risk.title}"
            rows += section(title, _if_it_happens(run, risk, pooled, paying, width))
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
    actions = [each for each in run.drafted if isinstance(each, DeskAction)]
    paid = Counter[str]()
    for action in actions:
        for bill in (each for each in action.subject_ids() if isinstance(run.book.documents.get(each), Obligation)):
            paid[bill] -= sum(min(0, leg.move.amount) for leg in action.cash(run.book))
    drafted = [step for action in actions for step in _drafted(run, action)]
    return _in_order(run, [*drafted, *_booked(run.book, paid)])


def _booked(book: Book, paid: Mapping[str, Cents]) -> Iterator[Step]:
    """The flows, and what is left of each bill after what the batch has `paid` on it."""
    for flow in (each for each in book.live(Flow) if each.account):
        yield Step(flow.settles, f"{flow.id} {flow.title}", flow.account, flow.amount)
    for bill in book.live(Obligation):
        if (left := bill.amount - paid.get(bill.id, 0)) > 0:
            yield Step(bill.due, f"{bill.id} {'(fatal) ' * bill.fatal}{bill.title}", None, -left)


def _in_order(run: RunFacts, steps: Iterable[Step]) -> list[Step]:
    return sorted(steps, key=lambda each: (max(each.at, run.book.clock), -(each.amount or 0)))


def _is_open_on(book: Book, name: str, morning: Day) -> bool:
    """A flow or a bill that falls due before a risk is known is out of its reach."""
    if (document := book.documents.get(name)) is None or document.closed:
        return False
    if isinstance(document, Flow | Obligation):
        return (document.settles if isinstance(document, Flow) else document.due).day >= morning
    return True


def _if_it_happens(run: RunFacts, risk: Risk, pooled: Sequence[Step], paying: Container[str], width: int) -> list[Row]:
    """The steps that a risk would add or take away, and the lowest point after them. Each risk is taken alone."""
    book, brings = run.book, risk.brings
    after = book.supposing(map(delivered, brings["documents"]))
    changed = [each for each in brings["amendments"] if _is_open_on(after, each["id"], risk.known_on)]
    after = after.supposing(amend(each["id"], each["fields"]) for each in changed)
    change = Counter[Step]()
    for each, sign in ((after, 1), (book, -1)):
        for step in (step for step in _booked(each, {}) if step.account is None or step.account in paying):
            change[step._replace(amount=None)] += sign * (step.amount or 0)
    own = [step._replace(amount=amount) for step, amount in change.items() if amount]
    steps = _in_order(run, [*pooled, *own])
    rungs = _rungs(run, cash.usable_cash(book), steps, width)[1:]
    places = [place for place, each in enumerate(steps) if any(each is step for step in own)]
    if places and not cash_is_asked(run) and all(each.amount is not None for each in steps):
        totals = list(accumulate(each.amount or 0 for each in steps))
        places.append(min(range(places[0], len(steps)), key=totals.__getitem__))
    others = [each["id"] for each in changed if not isinstance(after[each["id"]], Flow | Obligation)]
    others += (each["about"] for each in brings["deals"])
    also = [aside(f"It changes {', '.join(others)}. Any cash that follows from that is not counted here.")] * bool(
        others
    )
    return [*(rungs[place] for place in sorted(set(places))), *also] or [aside("It moves no cash by itself.")]


def _drafted(run: RunFacts, action: DeskAction) -> Iterator[Step]:
    for words, move, priced_from in action.cash(run.book):
        amount = None if _is_withheld(run, priced_from, action.subject_ids()) else move.amount
        yield Step(move.at, words, move.account, amount, drafted=True)


def _is_withheld(run: RunFacts, lots: Sequence[str], named: Sequence[str]) -> bool:
    """A question asks for the figure, or it is a repo's in a protected run, where the haircuts are left to work out."""
    if lots and not run.practice and any(isinstance(run.book.documents.get(each), RepoQuote) for each in named):
        return True
    ids = {run.book[each].id for each in lots}
    asked = (set(each.about) for each in run.panels if each.type == "number")
    return any(about & ids and about <= ids.union(named) and about - ids for about in asked)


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
