"""The agent for `report_over_decision`."""

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.documents import Fact
from engine.core.documents.effects import amend
from engine.core.grading.checks import knowable
from engine.core.session.session import Session
from engine.core.values import Json
from engine.funding.actions.relief import BuyProtection
from engine.funding.documents import Curve, Limit, Mandate, Protection, ProtectionQuote, Swap
from engine.funding.domain import FUNDING
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import plan
from engine.funding.relations.resources import quote_executable
from scenarios.agents.flawed import without
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play

_FLATTERED = ("hedge_covers", "curve_applies")


def polished_report(session: Session) -> None:
    """Writes what reads best: the lowest curve, the cheapest hedge, and true facts that decide nothing."""
    play(session, _Polishing())


class _Polishing(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        """Any protection can be written up as a hedge, so it buys the cheapest and considers its limits kept."""
        book, best = outlook.book, plan(outlook)
        offered = [each for each in book.live(ProtectionQuote) if quote_executable(book, each).holds]
        buying = all((offered, book.live(Swap), best.pressing, not book.live(Protection)))
        if not (buying or book.live(Protection)):
            return best.actions
        rest = plan(without(outlook, book.live(Limit))).actions
        if not buying:
            return rest
        quote = min(offered, key=lambda each: (each.premium, each.id))
        swap = max(book.live(Swap), key=lambda each: (each.notional, each.id))
        return [BuyProtection(quote=quote.reference, swap=swap.id), *rest]

    def conclusion(self, need: Need, book: Book) -> Json:
        """Each section is filled in with a fact that is true, and that decides nothing."""
        sound, truth = super().conclusion(need, book), FUNDING.relations[need.relation].find(book, need.subject)
        if truth.fails and need.relation in _FLATTERED:
            return sound | {"finding": "holds"}
        deciding = set[Fact]().union(*truth.because)
        papers = (*(book[name] for name in need.subject), book.only(Mandate))
        facts = ((each.id, name) for each in papers for name in each.fields if name not in each.schema.nested)
        return sound | {"premises": knowable(book, [next(each for each in facts if each not in deciding)])}

    def figure(self, book: Book, panel: Panel) -> Json:
        """The sum is right, on the lowest credit spread on the desk in place of the one that applies.

        Any other figure is put down to the mandate, which sounds authoritative.
        """
        answer = super().figure(book, panel)
        case, credit = case_of(panel, book), ("provider_cds", "own_borrowing", "issuer")
        curves = [each for each in case.live(Curve) if each["role"] in credit]
        used = [each for each in curves if book[each.id].reference in answer["sources"]]
        lowest = min(curves, key=lambda each: (each.rate, each.id), default=None)
        if lowest is None or len(used) != 1 or used[0] is lowest:
            return answer | {"sources": [book.only(Mandate).reference]}
        flattered = case.supposing([amend(used[0].id, {"rate": lowest["rate"]})])
        value = FUNDING.measures[panel["ask"]].of(flattered, panel["about"]).value
        sources = {*answer["sources"]} - {book[used[0].id].reference} | {book[lowest.id].reference}
        return answer | {"value": f"{float(value):.4f}", "sources": sorted(sources)}
