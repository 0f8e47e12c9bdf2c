"""Could a request ever have been met? A property of the draw: nothing the candidate did counts."""

from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.draw import Draw, empty_book, start_morning
from engine.core.values import Cents
from engine.funding import authority, capital, deals
from engine.funding.authority import Proposal
from engine.funding.grading.financings import compliant
from engine.funding.morning import announce
from engine.funding.relations.resources import capital_needed, quote_executable


def first_chance(draw: Draw, request_id: str) -> tuple[int, str] | None:
    """The first day and quote on which a desk that asks for every approval at once could have traded."""
    blotter = Blotter(empty_book(draw))
    book, asked = blotter.book, set[tuple[str, str]]()
    for blotter.checkpoint, script in enumerate(draw["days"], 1):
        start_morning(blotter, script)
        announce(blotter, script)
        authority.answer(blotter, draw["responses"])
        if request_id not in book:
            continue
        request = book[request_id]
        if request.closed or (
            request["deadline"] < book.clock and not _amended_later(draw, blotter.checkpoint, request_id)
        ):
            break
        for quote in deals.routes(book, request):
            proposal = Proposal.of(book, quote, request)
            if (
                compliant(book, request, quote)
                and authority.authorised(book, proposal).holds
                and capital_needed(book, request, quote) <= _most_headroom(book)
            ):
                return blotter.checkpoint, quote.id
            for rule in authority.rules_catching(book, proposal):
                if "approver" in rule.fields and (rule.id, quote.id) not in asked:
                    asked.add((rule.id, quote.id))
                    authority.ask(blotter, rule, proposal)
    return None


def _amended_later(draw: Draw, checkpoint: int, request_id: str) -> bool:
    return any(each["id"] == request_id for script in draw["days"][checkpoint:] for each in script["amendments"])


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
