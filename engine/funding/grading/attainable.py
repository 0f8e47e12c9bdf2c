"""Could a request ever have been met? A property of the draw: nothing the candidate did counts."""

from collections.abc import Iterable

from engine.core.book import Blotter, Book
from engine.core.calendar import OPENS
from engine.core.documents import Document
from engine.core.draw import Draw, changes_to, delivered, empty_book
from engine.funding import authority
from engine.funding.authority import Proposal
from engine.funding.day import morning
from engine.funding.finance import capital, deals
from engine.funding.finance.collateral import is_ours
from engine.funding.grading.financings import compliant, ours_to_use
from engine.funding.relations.resources import capital_needed, quote_executable

Chance = tuple[int, str]
RELIEF = ("collateral_quote", "offset_quote", "protection_quote")


def first_chances(draw: Draw, request_ids: Iterable[str]) -> dict[str, Chance]:
    """By request, the first day and quote on which a desk that asks for every approval at once could have traded.

    Most refusals turn on terms and authority alone, so the books are kept only for requests that pass on those.
    """
    return _Accountant(draw).watch(_Bystander(draw).watch(request_ids))


class _Bystander:
    """Reads each morning's papers, asks for every approval, and takes nothing."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw
        self.blotter = Blotter(empty_book(draw))
        self.asked: set[tuple[str, ...]] = set()

    def watch(self, request_ids: Iterable[str]) -> dict[str, Chance]:
        awaited, chances, book, days = set(request_ids), dict[str, Chance](), self.blotter.book, self.draw["days"]
        last_amended = {each["id"]: day for day, script in enumerate(days, 1) for each in script["amendments"]}
        while awaited and (day := self.blotter.checkpoint + 1) <= len(days):
            self.blotter.checkpoint = day
            self.open_day()
            for name in sorted(awaited & book.documents.keys()):
                request = book[name]
                if request.closed or (request["deadline"] < book.clock and last_amended.get(name, 0) <= day):
                    awaited.remove(name)
                elif quote := self._open_route(book, request):
                    awaited.remove(name)
                    chances[name] = day, quote.id
        return chances

    def open_day(self) -> None:
        script = self.draw["days"][self.blotter.checkpoint - 1]
        self.blotter.clock = f"{script['date']}T{OPENS}"
        self.blotter.write("arrived", "", [delivered(each) for each in script["documents"]])
        for amendment in script["amendments"]:
            if effect := changes_to(self.blotter.book[amendment["id"]], amendment):
                self.blotter.write("amended", "", [effect])
        authority.answer(self.blotter, self.draw["responses"])

    def can_afford(self, book: Book, request: Document, quote: Document) -> bool:
        return True

    def _open_route(self, book: Book, request: Document) -> Document | None:
        for quote in deals.routes(book, request):
            proposal = Proposal.of(book, quote, request)
            if (
                compliant(book, request, quote)
                and ours_to_use(book, quote)
                and authority.authorised(book, proposal).holds
                and self.can_afford(book, request, quote)
            ):
                return quote
            for rule in authority.rules_catching(book, proposal):
                if "approver" in rule.fields and (question := (rule.id, quote.id, request.id)) not in self.asked:
                    self.asked.add(question)
                    authority.ask(self.blotter, rule, proposal)
        return None


class _Accountant(_Bystander):
    """Keeps the books too, and remembers every way of freeing capital that has been on offer so far."""

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.bid_for: set[str] = set()
        self.relief_offered = False

    def open_day(self) -> None:
        morning.open_day(self.blotter, self.draw)
        book = self.blotter.book
        firm = [each for each in book.live("sale_quote", *RELIEF) if quote_executable(book, each).holds]
        self.bid_for |= {each["lot"] for each in firm if each.kind == "sale_quote"}
        self.relief_offered |= any(each.kind in RELIEF for each in firm)
        self.relief_offered |= bool(book.live("netting_opinion", "collateral_agreement"))

    def can_afford(self, book: Book, request: Document, quote: Document) -> bool:
        """Against an upper bound, so that a refusal never earns credit for capital that could have been freed."""
        lots = (book[name] for name in sorted(self.bid_for))
        freeable = [capital.lot_line(book, lot) for lot in lots if lot.get("recognised") and is_ours(book, lot)]
        if self.relief_offered:
            freeable += [line for line in capital.lines(book) if line.kind in ("default", "cva")]
        return capital_needed(book, request, quote) <= max(0, capital.headroom(book) + capital.total(freeable))
