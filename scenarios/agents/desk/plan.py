"""One day's batch as it is put together."""

from collections.abc import Iterable

from engine.core.batch import Action, Hold, Need
from engine.core.book import Blotter, Book
from engine.core.documents import Document
from engine.core.values import Cents, money_text
from engine.funding import authority
from engine.funding.actions.referrals import Escalate
from engine.funding.authority import Proposal
from engine.funding.documents import Request
from engine.funding.domain import FUNDING


class Plan:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.actions: list[Action] = []
        self.needs: dict[Need, None] = {}
        # Fees and principal that today's trades will take from the desk's own cash.
        self.spending: Cents = 0

    def add(self, action: Action, *needs: Need) -> None:
        self.actions.append(action)
        self.needs |= dict.fromkeys((*action.needs(self.book), *needs))

    def secure_authority(self, quote: Document, request: Request | None = None, amount: Cents = 0) -> bool:
        """Whether a deal is authorised today. If it is not, ask, unless that has been done or is no use."""
        book = self.book
        proposal = Proposal.of(book, quote, request, amount)
        if authority.authorised(book, proposal).holds:
            return True
        for rule in authority.rules_catching(book, proposal):
            settled = authority.approved(book, rule, proposal).holds or authority.adverse_answers(book, rule, proposal)
            if "approver" in rule.fields and not settled and not authority.pending(book, rule, proposal):
                size = money_text(amount) if amount else None
                ask = Escalate(rule=rule.id, quote=quote.id, request=request.id if request else None, amount=size)
                if not any(
                    isinstance(each, Escalate)
                    and (each.rule, each.quote, each.request) == (ask.rule, ask.quote, ask.request)
                    for each in self.actions
                ):
                    self.add(ask)
        return False

    def rehearse(self, extra: Iterable[Action] = ()) -> Blotter | None:
        """The day as it would run, worked out from the packet; None if the bank's controls would stop it."""
        blotter = Blotter(self.book)
        return None if FUNDING.execute(blotter, [*self.actions, *extra] or [Hold()]) else blotter
