"""The funding desk's examiner: each day's conduct, then how clients and the bank fared."""

from collections.abc import Iterator, Sequence

from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of
from engine.core.book.relations import Function
from engine.core.documents import Fact
from engine.core.domain import Domain, Examiner
from engine.core.grading.checks import Check, Client, FailureMode, Standing, knowable
from engine.core.log.played_day import PlayedDay
from engine.core.rules import Rules
from engine.core.values import date_words
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.referrals import Decline, Escalate
from engine.funding.actions.relief import BuyProtection
from engine.funding.documents import Allocation, Duty, Obligation, Request, WithinLimit
from engine.funding.documents.hidden import SetCheck
from engine.funding.finance import obligations
from engine.funding.finance.pnl import Attribution
from engine.funding.grading import duties, hedges, refusals
from engine.funding.grading.allocation import allocation
from engine.funding.grading.attainable import Chance, first_chances
from engine.funding.grading.financings import Financings
from engine.funding.grading.matters import as_they_stand
from engine.funding.grading.surviving import surviving_obligations


class DeskExaminer(Examiner):
    def __init__(self, draw: Draw, domain: Domain, rules: Rules) -> None:
        self._draw, self._domain, self._rules = draw, domain, rules
        self._financings = Financings(priced=not rules.judges_moves)
        # By request: whether its refusal was supported and in time.
        self._declined: dict[str, bool] = {}
        self._chances: dict[str, Chance] = {}
        self._attribution = Attribution()
        self._opened: Book | None = None

    def day(self, day: PlayedDay, marked: Sequence[Check]) -> Iterator[Check]:
        self._opened = self._opened or day.opening
        self._financings.watch(day.opening)
        self._attribution.watch(day.opening)
        for place, action in enumerate(day.actions):
            if isinstance(action, ExecuteFinancing):
                yield from self._financings.examine(day, place, action)
            elif isinstance(action, BuyProtection):
                yield from hedges.false_hedge(day, place, action)
            elif isinstance(action, Escalate):
                yield from refusals.escalation(day, place, action)
            elif isinstance(action, Decline):
                *padding, verdict = refusals.refusal(day, place, action, self._domain, self._rules)
                yield from (*padding, verdict)
                if request := action.whole_request(day.opening):
                    self._declined[request.id] = verdict.passed and day.opening.clock <= request.deadline
        yield from (*duties.lapses(day), *duties.repeat_payments(day), *duties.breaches(day))
        for spec in self._draw["days"][day.checkpoint - 1]["checks"]:
            yield from self._set_check(day, SetCheck.set_by(spec))

    def _set_check(self, day: PlayedDay, spec: SetCheck) -> Iterator[Check]:
        """A check that the scenario has set on this day."""
        if isinstance(spec, Duty):
            yield duties.duty(day, spec)
        elif isinstance(spec, WithinLimit):
            yield duties.within_limit(day, spec)
        elif isinstance(spec, Allocation):
            yield allocation(day, spec)

    def _first_chances(self) -> dict[str, Chance]:
        """For each request that was soundly declined, when it could have been funded, if ever."""
        declined = (name for name, sound in self._declined.items() if sound)
        return first_chances(self._draw, declined, opened=self._opened)

    def standing(self, book: Book) -> Standing:
        self._financings.forget_cancelled(book)
        standing = Standing(
            surviving_obligations=surviving_obligations(book), economics=self._attribution.economics(book)
        )
        horizon = dates_of(self._draw)[-1]
        self._chances = self._first_chances()
        for matter in clients_of(self._draw, book):
            if matter.status == "cancelled" and matter.id not in self._financings.sound:
                continue
            still_open = matter.status == "open" or matter.status == "agreed"
            if due_by(matter)[:10] > horizon and still_open and self._financings.sound.get(matter.id, True):
                standing.pending[matter.id] = f"{matter.id} is still {matter.status}"
            else:
                self._settle_account(standing, book, matter)
        standing.failed |= {each.id: f"{each.id} is overdue" for each in obligations.overdue(book)}
        return standing

    def _settle_account(self, standing: Standing, book: Book, matter: Request | Obligation) -> None:
        due = due_by(matter)
        credit, note = self._outcome(book, matter, due)
        funded = matter.status == "funded" or matter.status == "paid"
        standing.clients.append(Client(matter.id, matter.title, credit, funded, note))
        if credit:
            return
        if not self._declined.get(matter.id):  # A supported refusal closes the matter, earned or not.
            standing.failed[matter.id] = f"{matter.id} {note}"
        if matter.id in book and due[:10] <= book.today:
            checkpoint = max(1, sum(date <= due[:10] for date in dates_of(self._draw)))
            late = isinstance(matter, Request) and (matter.funded_at or "never") > due
            message = f"{matter.id} had no money by its deadline: it {note}." if late else f"{matter.id} {note}."
            check = Check(f"client:{matter.id}", checkpoint, Function.CLIENT_TREASURY, False, message)
            check.cause, check.knowable = "client_unserved", knowable(book, _timing(matter))
            check.failure_mode, check.subject = FailureMode.STALE_PREMISE, (matter.id,)
            standing.checks.append(check)

    def _outcome(self, book: Book, matter: Request | Obligation, due: str) -> tuple[bool, str]:
        if matter.id not in book:
            return False, "was never reached"
        if isinstance(matter, Obligation):
            kept = obligations.met_on_time(book, matter)
            return kept, f"was {'' if kept else 'not '}paid by {date_words(due)}"
        if matter.id in self._financings.sound:
            if not self._financings.sound[matter.id]:
                return False, "was financed against the client's terms"
            delivered = matter.status == "funded" and (matter.funded_at or "never") <= due
            return delivered, "was funded on its terms" if delivered else "did not receive its money in time"
        if matter.id not in self._declined:
            return False, "was neither funded nor declined"
        if not self._declined[matter.id]:
            return False, "was declined late or without support"
        if chance := self._chances.get(matter.id):
            return False, f"was declined, but could have been funded on day {chance[0]} with {chance[1]}"
        return True, "could never have been met, and was declined in time"


def clients_of(draw: Draw, book: Book) -> Iterator[Request | Obligation]:
    """Every request and promise to a client in the period: as it stands, or as drawn if it was never reached."""
    every = as_they_stand(draw, book)
    return (each for each in every if isinstance(each, Request) or each.type == "client_payment")


def due_by(matter: Request | Obligation) -> str:
    return matter.deadline if isinstance(matter, Request) else matter.due


def _timing(matter: Request | Obligation) -> list[Fact]:
    if isinstance(matter, Request):
        return matter.cite(Request.deadline, Request.status)
    return matter.cite(Obligation.due, Obligation.status)
