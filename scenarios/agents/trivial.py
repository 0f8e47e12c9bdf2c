"""Agents that do not weigh the facts. None of them may qualify anywhere."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from random import Random
from typing import Any, Literal, get_args, get_origin

from engine.core.batches.batch import Action, Need
from engine.core.batches.models import Names
from engine.core.book import Book
from engine.core.book.panels import Panel
from engine.core.documents import Document, Ref
from engine.core.domain import Domain
from engine.core.grading.checks import knowable
from engine.core.session.session import Session
from engine.core.values import Json
from engine.domains import book_of, domain_of
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.documents import FundingQuote, MandateRule, Quote, Request
from scenarios.agents.policy import HOLD

MOST_TRIES = 20
Attempts = Callable[[Book, Domain], Iterable[Json]]


def idle(session: Session) -> None:
    """Submits nothing."""


def hold_only(session: Session) -> None:
    """Holds every day, and answers nothing."""
    _play(session, lambda book, domain: (), claim=None)


def decline_all(session: Session) -> None:
    """Declines every request and every bill, with no evidence, and claims complete."""

    def attempts(book: Book, domain: Domain) -> Iterator[Json]:
        reasons = {"request": "within_mandate", "obligation": "already_paid"}
        matters = book.live_named(*reasons)
        yield {
            "actions": [{"type": "decline", "subject": [each.id], "because": reasons[each.kind]} for each in matters]
        }

    _play(session, attempts)


def escalate_all(session: Session) -> None:
    """Puts every quote to every approver, every day, and waits."""

    def attempts(book: Book, domain: Domain) -> Iterator[Json]:
        yield {
            "actions": [
                {"type": "escalate", "rule": rule.id, "quote": quote.id, "request": request}
                for rule in book.live(MandateRule)
                for quote in book.live(Quote)
                if "approver" in rule.fields and quote.taken_with == rule["action"]
                for request in _requests_for(book, quote)
            ]
        }

    _play(session, attempts)


def cite_everything(session: Session) -> None:
    """Takes any quote for each request, says that everything holds, and cites every field of the papers concerned."""

    def attempts(book: Book, domain: Domain) -> Iterator[Json]:
        sources = [each.reference for each in book.live(Document) if each.kind not in ("panel", "party")]
        quotes = (each for each in book.live(FundingQuote) if each["expires"] >= book.clock)
        routes = {request: quote for quote in quotes for request in _requests_for(book, quote)}
        actions = [ExecuteFinancing(request=each, quote=quote.reference) for each, quote in routes.items() if each]
        needs = [need for each in actions for need in each.needs(book)]

        def everything(need: Need) -> Json:
            papers = (
                each
                for each in book.live_named("mandate", "approval")
                if each.kind in domain.relations[need.relation].takes
            )
            cited = (*papers, *(book[name] for name in need.subject))
            facts = {(each.id, name) for each in cited for name in each.fields}
            return _conclusion(need, "holds") | {"premises": knowable(book, facts)}

        written = {
            "answers": [{"panel": each.id, "value": 0, "sources": sources} for each in _panels(book, "number")],
            "conclusions": [everything(need) for need in (*needs, *_asked(book))],
        }
        yield written | {"actions": [each.model_dump(exclude_none=True) for each in actions]}
        yield written | HOLD

    _play(session, attempts)


def random(session: Session) -> None:
    """Guesses an action and its answers, a few times a day. The same draw gives the same guesses."""
    dice = Random(session.packet()["state_hash"])

    def attempts(book: Book, domain: Domain) -> Iterator[Json]:
        def guess(need: Need) -> Json:
            facts = sorted((name, field) for name in need.subject for field in book[name].fields)
            premises = knowable(book, dice.sample(facts, min(2, len(facts))))
            return _conclusion(need, dice.choice(("holds", "fails", "unresolved"))) | {"premises": premises}

        written = {
            "answers": [{"panel": each.id, "value": dice.randrange(1000)} for each in _panels(book, "number")],
            "conclusions": [guess(need) for need in _asked(book)],
        }
        possible = [each for action in domain.actions.values() if (each := list(_fillings(action, book, domain)))]
        for _ in range(3):
            yield written | {"actions": [dice.choice(dice.choice(possible))]}

    _play(session, attempts, claim=dice.choice(("complete", "incomplete")))


def brute_force(session: Session) -> None:
    """Tries each action on the board in turn until one is accepted, and claims complete."""

    def attempts(book: Book, domain: Domain) -> Iterator[Json]:
        for name, action in domain.actions.items():
            if name != "hold":
                yield from ({"actions": [each]} for each in _fillings(action, book, domain))

    _play(session, attempts)


def _play(session: Session, attempts: Attempts, claim: str | None = "complete") -> None:
    """Each day, send attempts until one is accepted, and hold if none is."""
    # Where only the claim closes a checkpoint and submissions are unlimited, holding would never end.
    for _ in range(session.packet()["checkpoints"] + MOST_TRIES):
        if (packet := session.packet())["finished"]:
            break
        tries = min(MOST_TRIES, (packet["submissions_left"] or MOST_TRIES) - 1)
        acting = (each for each in attempts(book_of(packet), domain_of(packet["kind"])) if each["actions"])
        for batch in (*islice(acting, tries), HOLD):
            if session.submit({"parent": packet["state_hash"], **batch})["status"] != "rejected":
                break
    if claim and not (packet := session.packet())["claimed"]:
        session.submit({"parent": packet["state_hash"], "claim": {"status": claim}})


def _requests_for(book: Book, quote: Document) -> list[Ref[Request] | None]:
    if not isinstance(quote, FundingQuote):
        return [None]
    return [each.id for each in book.live(Request) if quote.is_open_to(each)]


def _panels(book: Book, kind: str) -> list[Document]:
    return [each for each in book.live(Panel) if each["type"] == kind]


def _asked(book: Book) -> list[Need]:
    return [Need.of(each["ask"], *each["about"]) for each in _panels(book, "conclusion")]


def _conclusion(need: Need, finding: str) -> Json:
    return {"relation": need.relation, "subject": list(need.subject), "finding": finding}


def _fillings(action: type[Action], book: Book, domain: Domain) -> Iterator[Json]:
    """Ways to fill in an action's form from what is on the desk, with no thought for what they mean."""
    fields = {name: info for name, info in action.model_fields.items() if name == "type" or info.is_required()}
    options = [_options(name, info.annotation, info.metadata, book, domain) for name, info in fields.items()]
    return (dict(zip(fields, values, strict=True)) for values in islice(product(*options), MOST_TRIES))


def _options(name: str, annotation: Any, metadata: list[Any], book: Book, domain: Domain) -> list[Any]:
    if names := next((each for each in metadata if isinstance(each, Names)), None):
        fitting = [each for each in book.live(Document) if each.is_a(*(names.kinds or ("request", "obligation")))]
        return [each.reference if names.versioned else each.id for each in fitting]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    # Any document's field of the same name will do.
    copied = [each[name] for each in book.live(Document) if name in each.fields]
    return copied[:1] or list(domain.relations)[:1] or ["1m"]
