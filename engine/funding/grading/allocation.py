"""Did the day's repos raise the cash needed, at close to the least cost?"""

from engine.core.book import Book
from engine.core.book.relations import Function
from engine.core.grading.checks import Check, knowable
from engine.core.log.played_day import PlayedDay
from engine.core.values import date_words, rounded
from engine.funding import authority
from engine.funding.actions.liquidity import AllocateRepo
from engine.funding.authority import Proposal
from engine.funding.documents import Allocation, Lot, RepoQuote
from engine.funding.finance import board, ledger, repos
from engine.funding.relations.assets import pledgeable
from engine.funding.relations.resources import quote_executable
from engine.pricing.allocation import Infeasible, Pledge


def allocation(day: PlayedDay, spec: Allocation) -> Check:
    """Any allocation within the tolerance of the solver's passes. Its cost is compared, never its lots."""
    book = day.opening
    due, need = book[spec.about].due, spec.need
    places = [place for place, action in enumerate(day.actions) if isinstance(action, AllocateRepo)]
    taken = [(book[each.quote], _pledged(book, each)) for each in day.actions if isinstance(each, AllocateRepo)]
    done = [pledge for _, pledges in taken for pledge in pledges]
    quotes = _open_quotes(book, due)
    raised = sum(int(each.cash) for quote, pledges in taken if board.arrival(book, quote) <= due for each in pledges)
    if raised < need:
        passed = False
        message = f"Repos raised {ledger.usd(raised)} by {date_words(due)}, of the {ledger.usd(need)} needed."
    else:
        passed, message = _against_the_best(book, quotes, done, spec)
    check = Check(
        f"allocation:{spec.about}",
        day.checkpoint,
        Function.CAPITAL_LIQUIDITY,
        passed,
        message,
        float(spec.weight),
    )
    if not passed:
        check.cause = "allocation_short" if raised < need else "allocation_dear"
        check.receipts = [name for place in places for name in day.receipts_of(place)]
        check.knowable = knowable(
            book, (fact for each in quotes for fact in each.cite(RepoQuote.rate, RepoQuote.haircuts))
        )
    return check


def _pledged(book: Book, action: AllocateRepo) -> list[Pledge]:
    return repos.pledges(
        book, [book[action.quote]], [lot for name in action.lots if isinstance(lot := book[name], Lot)]
    )


def _open_quotes(book: Book, due: str) -> list[RepoQuote]:
    """The repos that the desk could have taken in full that morning, whose cash comes in time and stays long enough."""
    return [
        quote
        for quote in sorted(book.live(RepoQuote), key=lambda each: each.id)
        if quote_executable(book, quote).holds
        and board.arrival(book, quote) <= due
        and board.due_back(book, quote) > due[:10]
        and authority.authorised(book, Proposal.of(book, quote)).holds
    ]


def _against_the_best(book: Book, quotes: list[RepoQuote], done: list[Pledge], spec: Allocation) -> tuple[bool, str]:
    cost = sum(each.cost for each in done)
    spent = f"The repos cost {ledger.usd(rounded(cost))} in interest over OIS and in capital"
    best = repos.cheapest(book, quotes, repos.pledges(book, quotes, pledgeable(book)), spec.need)
    if isinstance(best, Infeasible):  # The candidate found room that the solver was not offered.
        return True, f"{spent}, and no other way to raise the cash was open."
    choice = ", ".join(f"{each.lot} to {each.lender}" for each in best.pledges)
    passed = rounded(cost) <= rounded(best.cost * (1 + float(spec.tolerance)))
    verdict = f"{'within' if passed else 'beyond'} {float(spec.tolerance) * 100:g}% of the least"
    return passed, f"{spent}: {verdict}, {ledger.usd(rounded(best.cost))} ({choice})."
