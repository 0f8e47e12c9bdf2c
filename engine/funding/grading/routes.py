"""One morning's plan, read route by route. A route is a quote, for one request or for the desk's own needs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.core.book import Book
from engine.core.documents import Document
from engine.core.values import EARLIEST, Cents, Day
from engine.funding.documents import (
    Approval,
    Closure,
    Escalation,
    FundingQuote,
    Letter,
    Lot,
    Memo,
    Quote,
    Request,
    Risk,
)
from engine.funding.documents.risks import Enquiry
from engine.funding.grading.judgement import OWN
from engine.funding.planning import links
from engine.funding.planning.options.option import Option
from engine.funding.planning.plan import Plan


class Routes:
    """One morning's plan and papers, sorted by route."""

    def __init__(self, today: Plan) -> None:
        self.plan, self.book = today, today.outlook.book
        book = self.book
        self.requests = [each.document for each in today.matters if isinstance(each.document, Request)]
        self._clients = {each.key for each in today.possible_matters if each.is_request}
        # By request, or under `OWN`: the cheapest way to use each quote, and the options that the plan may take.
        self.open = self._by_route(today.options)
        self.planned = self._by_route(each for course in today.courses for each in course.taken)
        self.best = self._by_route(today.hoped)
        questions: list[Escalation | Enquiry] = [*book.live(Escalation), *book.live(Enquiry)]
        self._asked = [_named_by(book, each.mentions()) for each in questions]
        self._overdue = [
            names for each, names in zip(questions, self._asked, strict=True) if each.answer_due <= book.today
        ]
        self._at_risk = {name for risk in book.live(Risk) for name in risk.about}
        # By quote, party or place, the day on which the latest letter or closure came.
        notices: list[Letter | Closure] = [*book.live(Letter), *book.live(Closure)]
        self._announced = {
            each.subject if isinstance(each, Letter) else each.place: each.dated
            for each in sorted(notices, key=lambda each: each.dated)
        }
        self._approvals = defaultdict[str, list[Approval]](list)
        for approval in book.live(Approval):
            for name in approval.subject:
                self._approvals[name].append(approval)
        self.prescribed = defaultdict[str, list[str]](list)
        for memo in book.live(Memo):
            for quote in (each for name in memo.route if isinstance(each := book[name], Quote)):
                for matter in memo.about if isinstance(quote, FundingQuote) else (OWN,):
                    self.prescribed[matter].append(quote.id)

    def _by_route(self, options: Iterable[Option]) -> dict[str, dict[str, Option]]:
        found = defaultdict[str, dict[str, Option]](dict)
        for option in options:
            for quote in option.quotes:
                routes = found[option.matter if option.matter and option.matter in self._clients else OWN]
                if (known := routes.get(quote.id)) is None or _rank(option) < _rank(known):
                    routes[quote.id] = option
        return found

    def cheapest(self, request: str) -> Option | None:
        return min(self.open[request].values(), key=_rank, default=None)

    def has_news(self, quote: str, *others: str, since: Day = EARLIEST) -> bool:
        """It, its lender, its lot or its approval has been amended, or a letter or a closure bears on it."""
        if (found := self.book.documents.get(quote)) is None:
            return False
        names = [quote, *others, *filter(None, [found.get("lender"), found.get("lot")])]
        papers = [*(self.book[each] for each in names), *self._approvals[quote]]
        announced = (self._announced[each] for each in (*names, found.get("place")) if each in self._announced)
        return any(day >= since for day in announced) or any(_was_amended(each, since) for each in papers)

    def hangs(self, option: Option) -> bool:
        """It needs an answer, or a risk could change it or must bring it."""
        return bool(option.awaits) or any(
            each.id not in self.book or not self._at_risk.isdisjoint((each.id, each.get("lender")))
            for each in option.quotes
        )

    def is_asked(self, *names: str) -> bool:
        """A question on the route is unanswered. The last name is its quote."""
        return _is_among(names, self._asked)

    def is_overdue(self, *names: str) -> bool:
        return _is_among(names, self._overdue)


def risks_to_cash(book: Book) -> list[Risk]:
    """The open risks that bear on the desk's own needs, the next to be known first."""
    risks = (each for each in book.live(Risk) if links.TREASURY in links.bearing_of(book, each, ()))
    return sorted(risks, key=lambda each: (each.known_on, each.id))


def _was_amended(paper: Document, since: Day) -> bool:
    """A lot is marked to market all the time, which is no news of a route."""
    marked = Lot.price.name if isinstance(paper, Lot) else None
    return any(day >= since and name != marked for name, (_, day) in (paper.superseded or {}).items())


def _is_among(route: Sequence[str], questions: Iterable[set[str]]) -> bool:
    """An enquiry about a quote names no request."""
    return any(each.issuperset(route) or each == {route[-1]} for each in questions)


def _rank(option: Option) -> tuple[Cents, bool, Day]:
    return option.cost, option.hoped, option.day


def _named_by(book: Book, names: Iterable[str]) -> set[str]:
    """An enquiry about an approval is about that approval's deal."""
    papers = [book[each] for each in names]
    return {name for each in papers for name in (each.subject if isinstance(each, Approval) else (each.id,))}
