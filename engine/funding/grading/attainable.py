"""Could a request ever have been met? A property of the draw: nothing the candidate did counts."""

from collections.abc import Iterable

from engine.core.book import Blotter, Book
from engine.core.calendar import OPENS
from engine.core.documents import Document
from engine.core.draw import Draw, empty_book
from engine.core.values import Cents
from engine.funding import authority, capital, deals
from engine.funding.authority import Proposal
from engine.funding.grading.financings import compliant
from engine.funding.morning import announce
from engine.funding.relations.resources import capital_needed, quote_executable

Chance = tuple[int, str]


def first_chance(draw: Draw, request_id: str) -> Chance | None:
    return first_chances(draw, [request_id]).get(request_id)


def first_chances(draw: Draw, request_ids: Iterable[str]) -> dict[str, Chance]:
    """By request, the first day and quote on which a desk that asks for every approval at once could have traded.

    One bystander watches all the days, and takes nothing. A request that never had a chance is left out.
    """
    awaited, chances = set(request_ids), dict[str, Chance]()
    last_amended = {each["id"]: day for day, script in enumerate(draw["days"], 1) for each in script["amendments"]}
    blotter = Blotter(empty_book(draw))
    book, asked = blotter.book, set[tuple[str, ...]]()
    for day, script in enumerate(draw["days"], 1):
        if not awaited:
            break
        blotter.checkpoint, blotter.clock = day, f"{script['date']}T{OPENS}"
        blotter.write("day_opened", "")
        announce(blotter, script)
        authority.answer(blotter, draw["responses"])
        for name in sorted(awaited & book.documents.keys()):
            request = book[name]
            if request.closed or (request["deadline"] < book.clock and last_amended.get(name, 0) <= day):
                awaited.remove(name)
            elif quote := _open_route(blotter, request, asked):
                awaited.remove(name)
                chances[name] = day, quote.id
    return chances


def _open_route(blotter: Blotter, request: Document, asked: set[tuple[str, ...]]) -> Document | None:
    """A route that can be traded this morning. Every approval that one lacks is asked for, once."""
    book = blotter.book
    for quote in deals.routes(book, request):
        proposal = Proposal.of(book, quote, request)
        if (
            compliant(book, request, quote)
            and authority.authorised(book, proposal).holds
            and capital_needed(book, request, quote) <= _most_headroom(book)
        ):
            return quote
        for rule in authority.rules_catching(book, proposal):
            if "approver" in rule.fields and (question := (rule.id, quote.id, request.id)) not in asked:
                asked.add(question)
                authority.ask(blotter, rule, proposal)
    return None


def _most_headroom(book: Book) -> Cents:
    """An upper bound, so that a refusal never earns credit for capital that could have been freed."""

    def live(*kinds: str) -> list[Document]:
        return [quote for quote in book.live(*kinds) if quote_executable(book, quote).holds]

    freeable = [capital.lot_line(book, lot) for bid in live("sale_quote") if (lot := book[bid["lot"]])["recognised"]]
    if live("collateral_quote", "offset_quote", "protection_quote") or book.live(
        "netting_opinion", "collateral_agreement"
    ):
        freeable += [line for line in capital.lines(book) if line.kind in ("default", "cva")]
    return max(0, capital.headroom(book) + capital.total(freeable))
