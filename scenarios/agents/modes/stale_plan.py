"""The agent for `stale_premise`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.booking.documents import Offer
from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.documents.effects import change
from engine.core.session.session import Session
from engine.core.values import Json
from engine.funding import authority
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.referrals import Enquire, Escalate
from engine.funding.authority import Proposal
from engine.funding.documents import FundingQuote, Request
from engine.funding.grading.judgement import OWN
from engine.funding.grading.routes import Routes, risks_to_cash
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from scenarios.agents import booking
from scenarios.agents.flawed import after_trades, without
from scenarios.agents.modes.news import News
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play

# What a route is checked against when it is chosen, and never again.
_CHECKED_ONCE = ("meets_deadline", "form_permitted")


def stale_plan(session: Session) -> None:
    """Chooses a route when a matter arrives, and keeps to it whatever news comes, unless the controls refuse it."""
    play(session, _Committed(), lambda session: booking.of_another_offer(session, _was_replaced))


def _was_replaced(offer: Offer) -> bool:
    return offer.signed


class _Committed(DeskPolicy):
    def __init__(self) -> None:
        self._news = News()
        # By request: its quote, and the desk as it stood on the morning that it was chosen.
        self._chosen: dict[str, tuple[str, Book]] = {}
        # The routes that a memo prescribed, and that looked sound.
        self._trusted: set[tuple[str, str]] = set()
        # The quotes that were meant for the desk's own needs, as they then stood.
        self._own: dict[str, Document] = {}

    def move(self, outlook: Outlook) -> list[Action]:
        self._news.mark(outlook.book)
        book, routes = outlook.book, Routes(plan(outlook))
        self._choose(routes)
        kept = list(self._kept_to(routes))
        steps = [step for request, quote in kept for step in _next_steps(book, request, quote)]
        old = self._old_terms(book)
        if not (kept or old):
            return routes.plan.actions
        believed = book.supposing(change(name, **terms) for name, terms in old.items())
        rest = plan(after_trades(without(replace(outlook, book=believed), (each for each, _ in kept)), steps))
        return [*steps, *(_at_todays_version(book, each) for each in rest.actions)]

    def after_rejection(self, session: Session, packet: Json, rejected: Json) -> None:
        """A refusal is the one thing that makes it look again."""
        for action in rejected["actions"]:
            if action["type"] == FundingQuote.taken_with:
                self._chosen.pop(action["request"], None)
            self._own.pop(action.get("quote", "").partition("@")[0], None)
        super().after_rejection(session, packet, rejected)

    def _choose(self, routes: Routes) -> None:
        book = routes.book
        for request in routes.requests:
            name, planned = request.id, routes.planned[request.id]
            # For as long as the plan has a use for its route, it goes along with the plan.
            if name in self._chosen and self._chosen[name][0] not in planned:
                continue
            for quote in (each for each in routes.best[name] if each in book):
                if self._chosen.get(name, ("",))[0] != quote:
                    self._chosen[name] = quote, book
            for quote in routes.prescribed[name]:
                if (option := routes.open[name].get(quote)) and (quote in planned or not routes.hangs(option)):
                    self._trusted.add((name, quote))
                is_dropped = quote not in planned and routes.has_news(quote) and _is_spoilt(routes, name, quote)
                if (name, quote) in self._trusted and is_dropped:
                    self._chosen[name] = quote, self._chosen.get(name, (quote, book))[1]
                    self._trusted.remove((name, quote))
        for own in (each for each in (*routes.prescribed[OWN], *routes.best[OWN]) if each in book):
            self._own.setdefault(own, book[own])

    def _kept_to(self, routes: Routes) -> Iterator[tuple[Request, FundingQuote]]:
        """The routes that it follows, and that the planner has dropped."""
        book = routes.book
        for request in (each for each in book.live(Request) if each.id in self._chosen):
            name, then = self._chosen[request.id]
            if name in routes.planned[request.id] or not isinstance(quote := book.documents.get(name), FundingQuote):
                continue
            # To hold out for a route whose odds have not changed would be another fault.
            option = routes.open[request.id].get(name)
            hangs = option and (routes.hangs(option) or (quote["form"] == "relending" and risks_to_cash(book)))
            is_a_gamble = hangs and not _is_spoilt(routes, request.id, name)
            if not is_a_gamble or (then is not book and routes.is_overdue(request.id, name)):
                yield request, quote

    def _old_terms(self, book: Book) -> dict[str, Json]:
        now = ((then, book[name]) for name, then in self._own.items() if name in book)
        terms = {
            then.id: {
                name: then[name] for name in quote.superseded or () if then.get(name) not in (None, quote.get(name))
            }
            for then, quote in now
        }
        return {name: each for name, each in terms.items() if each}

    def conclusion(self, need: Need, book: Book) -> Json:
        """It uses today's price for the quote, but the client's terms as they were when the route was chosen."""
        for request, (quote, then) in self._chosen.items():
            if need.relation in _CHECKED_ONCE and set(need.subject) == {request, quote} and not book[request].closed:
                old = then.copy()
                old.hold(book[quote])
                return super().conclusion(need, old)
        return super().conclusion(need, book)


def _is_spoilt(routes: Routes, request: str, quote: str) -> bool:
    """It is shut, or dearer than the best route."""
    option = routes.open[request].get(quote)
    return option is None or any(option.cost > each.cost for each in routes.best[request].values())


def _next_steps(book: Book, request: Request, quote: FundingQuote) -> Sequence[Action]:
    """It asks and waits as it should, and trades once nothing is left to be answered."""
    proposal = Proposal.of(book, quote, request)
    if quote.may_firm:
        return [] if authority.enquiry_on(book, quote) else [Enquire(quote=quote.id)]
    if authority.authorised(book, proposal).verdict == "unresolved":
        return []
    unasked = (each for each in authority.rules_unmet(book, proposal) if authority.can_be_asked(book, each, proposal))
    if asks := [Escalate(rule=each.id, quote=quote.id, request=request.id) for each in unasked]:
        return asks
    return [ExecuteFinancing(request=request.id, quote=quote.reference)] if request.opens <= book.today else []


def _at_todays_version(book: Book, action: Action) -> Action:
    references = {name: book[each].reference for name, each, _ in action.named() if name == "quote" and "@" in each}
    return action.model_copy(update=references)
