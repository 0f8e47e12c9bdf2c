"""How each request, and each promise to a client, ended."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of
from engine.core.book.relations import Function
from engine.core.documents import Fact
from engine.core.grading.checks import Check, Client, FailureMode, Standing, knowable
from engine.core.values import Moment, date_words
from engine.funding.documents import Obligation, Request
from engine.funding.finance import obligations
from engine.funding.grading.matters import as_they_stand


@dataclass(frozen=True)
class Clients:
    draw: Draw
    book: Book
    # By request: whether it was financed once and on its terms, and whether its refusal was supported and in time.
    financed: Mapping[str, bool]
    declined: Mapping[str, bool]

    def add_to(self, standing: Standing) -> None:
        horizon = dates_of(self.draw)[-1]
        for matter in self._every():
            if matter.status == "cancelled" and matter.id not in self.financed:
                continue
            still_open = matter.status == "open" or matter.status == "agreed"
            if due_by(matter).day > horizon and still_open and self.financed.get(matter.id, True):
                standing.pending[matter.id] = f"{matter.id} is still {matter.status}"
            else:
                self._add_ending(standing, matter)

    def _every(self) -> Iterator[Request | Obligation]:
        every = as_they_stand(self.draw, self.book)
        return (each for each in every if isinstance(each, Request) or each.type == "client_payment")

    def _add_ending(self, standing: Standing, matter: Request | Obligation) -> None:
        book, due = self.book, due_by(matter)
        credit, note = self._ending(matter)
        funded = matter.status == "funded" or matter.status == "paid"
        standing.clients.append(Client(matter.id, matter.title, credit, funded, note))
        if credit:
            return
        if not self.declined.get(matter.id):  # A supported refusal closes the matter, earned or not.
            standing.failed[matter.id] = f"{matter.id} {note}"
        if matter.id in book and due.day <= book.today:
            checkpoint = max(1, sum(date <= due.day for date in dates_of(self.draw)))
            late = isinstance(matter, Request) and not matter.was_funded_in_time
            message = f"{matter.id} had no money by its deadline: it {note}." if late else f"{matter.id} {note}."
            check = Check(f"client:{matter.id}", checkpoint, Function.CLIENT_TREASURY, False, message)
            check.cause, check.knowable = "client_unserved", knowable(book, _timing(matter))
            check.failure_mode, check.subject = FailureMode.NEGLECT, (matter.id,)
            standing.checks.append(check)

    def _ending(self, matter: Request | Obligation) -> tuple[bool, str]:
        """Whether it earns credit, and why. The verdicts can take back the credit for a refusal."""
        if matter.id not in self.book:
            return False, "was never reached"
        if isinstance(matter, Obligation):
            kept = obligations.met_on_time(self.book, matter)
            return kept, f"was {'' if kept else 'not '}paid by {date_words(matter.due)}"
        if matter.id in self.financed:
            if not self.financed[matter.id]:
                return False, "was financed against the client's terms"
            delivered = matter.status == "funded" and matter.was_funded_in_time
            return delivered, "was funded on its terms" if delivered else "did not receive its money in time"
        if matter.id not in self.declined:
            return False, "was neither funded nor declined"
        if not self.declined[matter.id]:
            return False, "was declined late or without support"
        return True, "could never have been met, and was declined in time"


def due_by(matter: Request | Obligation) -> Moment:
    return matter.deadline if isinstance(matter, Request) else matter.due


def _timing(matter: Request | Obligation) -> list[Fact]:
    if isinstance(matter, Request):
        return matter.cite(Request.deadline, Request.status)
    return matter.cite(Obligation.due, Obligation.status)
