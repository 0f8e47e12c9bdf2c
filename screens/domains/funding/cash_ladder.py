"""Cash by account and hour, against the cutoffs, with the drafted batch in it.

The batch is added up from its own terms. It is not put through the bank's controls, which would be a dry run.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.book.draw import delivered
from engine.core.documents import Document
from engine.core.documents.effects import amend
from engine.core.values import Cents, Day, Json, Moment, days_between, money_words, rate_words
from engine.funding.actions.action import DeskAction
from engine.funding.actions.liquidity import AllocateRepo, SellAsset
from engine.funding.actions.payments import Discharge
from engine.funding.actions.referrals import Decline
from engine.funding.documents import (
    Account,
    CreditLine,
    Flow,
    Obligation,
    RepoQuote,
    Risk,
    SaleQuote,
    ShortTermLine,
    TenorLine,
)
from engine.funding.finance import board, cash, obligations
from engine.funding.teaching.coaching.unresolved import unresolved
from screens.domains.funding.pictures import cash_is_asked
from screens.domains.run_facts import RunFacts
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import BAD, FACT, GOOD, MUTED, WARNING, short_date, short_money, text

_ROUNDED_TO = 10_000_00


class Step(NamedTuple):
    at: str
    words: str
    # None for a bill that no action in the batch pays yet.
    account: str | None
    # None where the figure may not be shown.
    amount: Cents | None
    drafted: bool = False


class Shortfall(NamedTuple):
    """A day on which a ladder goes below zero: when it first does, and how far it goes."""

    at: Moment
    amount: Cents
    cause: str

    def words(self, book: Book) -> str:
        when = f"today at {self.at.time}" if self.at.day == book.today else f"on {short_date(self.at)}"
        return f"{short_money(self.amount)} short {when}"


def _paying(book: Book) -> set[str]:
    return {each.id for each in cash.paying_accounts(book, book.today)}


def _pooled(book: Book, steps: Iterable[Step]) -> list[Step]:
    paying = _paying(book)
    return [each for each in steps if each.account is None or each.account in paying]


def _short(run: RunFacts, opening: Cents, steps: Iterable[Step]) -> list[Shortfall]:
    """As far as the ladder shows its totals, and no further."""
    days: dict[Day, Shortfall] = {}
    left = opening
    for step in () if cash_is_asked(run) else steps:
        if step.amount is None:
            break
        if (left := left + step.amount) < 0 and step.amount < 0:
            at = max(Moment(step.at), run.book.clock)
            first = days.setdefault(at.day, Shortfall(at, -left, step.words))
            days[at.day] = first._replace(amount=max(first.amount, -left))
    return list(days.values())


def shortfalls(run: RunFacts, *, drafted: bool = True) -> list[Shortfall]:
    """Of all the accounts that can pay, the soonest first."""
    steps = _steps(run) if drafted else _in_order(run, _booked(run.book, {}))
    return _short(run, cash.usable_cash(run.book), _pooled(run.book, steps))


def standing_words(run: RunFacts) -> str:
    if cash_is_asked(run) or any(each.amount is None for each in _steps(run)):
        return "its totals are left off today"
    short = shortfalls(run)
    return short[0].words(run.book) if short else "enough for every bill" + ", with your batch" * bool(run.drafted)


def warnings(run: RunFacts) -> list[Row]:
    """Each place where the ladder says `short`: today and next after it, on one account, and if a risk happens."""
    book, steps, short = run.book, _steps(run), shortfalls(run)
    today = [each for each in short if each.at.day == book.today]
    found = [("Cash is", each) for each in short[: len(today) + 1]]
    for account in accounts if len(accounts := book.live(Account)) > 1 else ():
        own = _short(run, account.balance, (each for each in steps if each.account == account.id))
        found += ((f"{account.id} {account.title} is", each) for each in own[:1] if each not in today)
    for risk in book.live(Risk):
        then = _short(run, cash.usable_cash(book), _in_order(run, [*_pooled(book, steps), *_brought(book, risk)[0]]))
        found += [(f"If {risk.id} happens, cash is", each) for each in then if each not in short][:1]
    rows = []
    for what, each in found:
        mark = ("! ", BAD) if each.at.day == book.today else ("· ", WARNING)
        rows.append(said(f"{what} ", (each.words(book), mark[1]), f": {each.cause}.", mark=mark))
    if steps and (cash_is_asked(run) or any(each.amount is None for each in steps)):
        rows.append(aside("Some of the ladder's totals are left off today, so check the cash yourself."))
    return rows


def held_by_tonight(book: Book, account: Account) -> Cents:
    return account.balance + sum(each.amount for each in cash.arriving(book, account, book.today.close))


def raised(actions: Sequence[Action], run: RunFacts) -> str:
    """What the repos and sales among some actions would bring in."""
    secured = (each for each in actions if isinstance(each, AllocateRepo | SellAsset))
    amounts = [step.amount for each in secured for step in _drafted(run, each)]
    if not amounts or not run.practice:
        return ""
    if None in amounts:
        return "The cash raised is left off, because a question asks about one of these lots."
    total = run.book.bank.money(sum(filter(None, amounts)))
    return f"Leaving aside title and limits, the lots raise {total} after any haircut."


def amount_to_raise(run: RunFacts, source: Document) -> tuple[Json, str]:
    """What the ladder is first short of, as far as a line or an account can give it."""
    has = source.remaining if isinstance(source, CreditLine) else 0
    has = held_by_tonight(run.book, source) if isinstance(source, Account) else has
    if not (short := shortfalls(run)) or has <= 0 or source.id in _paying(run.book):
        return {}, ""
    amount = min(has, -(-short[0].amount // _ROUNDED_TO) * _ROUNDED_TO)
    return {"amount": money_words(amount)}, f"The cash ladder is {short[0].words(run.book)}."


def cash_ladder(run: RunFacts, width: int) -> list[Row]:
    book, steps = run.book, _steps(run)
    paying, pooled = _paying(book), _pooled(book, steps)
    rows = [aside("» marks your batch. Each bill counts at its cutoff, unless you decline it.")]
    if cash_is_asked(run) or any(each.amount is None for each in steps):
        rows.append(aside("Some figures are left off, because a question asks for one or the run is protected."))
    rows += [BLANK, *section("All the accounts that can pay", _rungs(run, cash.usable_cash(book), pooled, width))]
    for risk, _, odds, day, *_ in unresolved(book):
        if isinstance(risk, Risk):
            title = f"If {risk.id} happens ({odds}, known {short_date(day)}): {risk.title}"
            rows += section(title, _if_it_happens(run, risk, pooled, width))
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
        if isinstance(action, Discharge):
            paid[run.book[action.obligation].id] += action.paid(run.book)
        elif isinstance(action, Decline) and isinstance(bill := run.book[action.subject[-1]], Obligation):
            paid[bill.id] += bill.amount * (len(action.subject) == 1)  # The learner's word is taken for it.
    drafted = [step for action in actions for step in _drafted(run, action)]
    return _in_order(run, [*drafted, *_booked(run.book, paid)])


def _booked(book: Book, paid: Mapping[str, Cents]) -> Iterator[Step]:
    """The flows, and what will be left of each bill at its cutoff after what the batch has `paid` on it."""
    for flow in (each for each in book.live(Flow) if each.account):
        yield Step(flow.settles, f"{flow.id} {flow.title}", flow.account, flow.amount)
    for bill in book.live(Obligation):
        if (left := bill.amount - paid.get(bill.id, 0)) > 0:
            if bill.rate:
                days = max(0, days_between(max(book.clock, bill.drawn or book.clock).day, bill.due.day))
                left += obligations.simple_interest(min(left, bill.principal), bill.rate, days)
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


def _brought(book: Book, risk: Risk) -> tuple[list[Step], list[str]]:
    """The steps that a risk would add or take away, and the ids of whatever else it would change."""
    brings = risk.brings
    after = book.supposing(map(delivered, brings["documents"]))
    changed = [each for each in brings["amendments"] if _is_open_on(after, each["id"], risk.known_on)]
    after = after.supposing(amend(each["id"], each["fields"]) for each in changed)
    change = Counter[Step]()
    for each, sign in ((after, 1), (book, -1)):
        for step in _pooled(book, _booked(each, {})):
            change[step._replace(amount=None)] += sign * (step.amount or 0)
    others = [each["id"] for each in changed if not isinstance(after[each["id"]], Flow | Obligation)]
    others += (each["about"] for each in brings["deals"])
    return [step._replace(amount=amount) for step, amount in change.items() if amount], others


def _if_it_happens(run: RunFacts, risk: Risk, pooled: Sequence[Step], width: int) -> list[Row]:
    """A risk's own steps, and the lowest point after them. Each risk is taken alone."""
    book, (own, others) = run.book, _brought(run.book, risk)
    steps = _in_order(run, [*pooled, *own])
    rungs = _rungs(run, cash.usable_cash(book), steps, width)[1:]
    places = [place for place, each in enumerate(steps) if any(each is step for step in own)]
    if places and not cash_is_asked(run) and all(each.amount is not None for each in steps):
        totals = list(accumulate(each.amount or 0 for each in steps))
        places.append(min(range(places[0], len(steps)), key=totals.__getitem__))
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
    offered: list[ShortTermLine | SaleQuote] = [*board.short_term_lines(run.book), *run.book.live(SaleQuote)]
    quotes = [each for each in offered if each.status == "firm" and each.expires >= run.book.clock]
    return [
        said(
            text((each.id, "bold"), f" {each.tenor}" if isinstance(each, TenorLine) else "", f" {each.title}").truncate(
                width - 42, ellipsis=True, pad=True
            ),
            f" up to {short_money(each.remaining):>6}",
            f" at {rate_words(each.rate)}" if isinstance(each, ShortTermLine) else f" bid {float(each.price):g}",
            mark=(f"{short_date(board.arrival(run.book, each)):>12} ", MUTED),
        )
        for each in sorted(quotes, key=lambda each: (board.arrival(run.book, each), each.id))
    ]
