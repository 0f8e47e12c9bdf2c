"""The funding desk's examiner: each day's conduct, then how clients and the bank fared."""

from collections.abc import Callable, Iterator

from engine.core.book import Book
from engine.core.checks import Check, FailureMode, Standing, knowable
from engine.core.day import Day
from engine.core.documents import Document
from engine.core.domain import Domain, Examiner
from engine.core.draw import Draw
from engine.core.relations import Function, cite
from engine.core.values import Json, date_words
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.referrals import Decline, Escalate
from engine.funding.actions.relief import BuyProtection
from engine.funding.day import fixings
from engine.funding.finance import market, obligations
from engine.funding.finance.pnl import Attribution
from engine.funding.grading import duties, hedges, refusals
from engine.funding.grading.allocation import allocation
from engine.funding.grading.attainable import Chance, first_chances
from engine.funding.grading.financings import Financings

# The checks that a scenario can set on a day, by their hidden kind.
SET_CHECKS: dict[str, Callable[[Day, Json], Check]] = {
    "duty": duties.duty,
    "within_limit": duties.within_limit,
    "allocation": allocation,
}


class DeskExaminer(Examiner):
    def __init__(self, draw: Draw, domain: Domain) -> None:
        self._draw, self._domain = draw, domain
        self._financings = Financings()
        # By request: whether its refusal was supported and in time.
        self._declined: dict[str, bool] = {}
        self._chances: dict[str, Chance] = {}
        self._attribution = Attribution()

    def day(self, day: Day) -> Iterator[Check]:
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
                *padding, verdict = refusals.refusal(day, place, action, self._domain)
                yield from (*padding, verdict)
                if request := action.whole_request(day.opening):
                    self._declined[request.id] = verdict.passed and day.opening.clock <= request["deadline"]
        yield from (*duties.lapses(day), *duties.repeat_payments(day), *duties.breaches(day))
        for spec in self._draw["days"][day.checkpoint - 1]["checks"]:
            yield SET_CHECKS[spec["kind"]](day, spec)

    def standing(self, book: Book) -> Standing:
        standing = Standing(surviving_obligations=_surviving(book), economics=self._attribution.economics(book))
        horizon = self._draw["days"][-1]["date"]
        self._chances = first_chances(self._draw, (name for name, sound in self._declined.items() if sound))
        for drawn in (each for script in self._draw["days"] for each in script["documents"]):
            is_promise = drawn["kind"] == "obligation" and drawn["fields"]["type"] == "client_payment"
            if drawn["kind"] != "request" and not is_promise:
                continue
            matter = book.documents.get(drawn["id"]) or Document(
                drawn["id"], drawn["kind"], drawn["title"], drawn["fields"], ""
            )
            due = matter["due" if is_promise else "deadline"]
            if matter["status"] == "cancelled" and matter.id not in self._financings.sound:
                continue
            if (
                due[:10] > horizon
                and matter["status"] in ("open", "agreed")
                and self._financings.sound.get(matter.id, True)
            ):
                standing.pending[matter.id] = f"{matter.id} is still {matter['status']}"
            else:
                self._settle_account(standing, book, matter, due)
        standing.failed |= {each.id: f"{each.id} is overdue" for each in duties.overdue(book)}
        return standing

    def _settle_account(self, standing: Standing, book: Book, matter: Document, due: str) -> None:
        credit, note = self._outcome(book, matter, due)
        funded = matter["status"] in ("funded", "paid")
        standing.clients.append(
            {"id": matter.id, "title": matter.title, "credit": credit, "funded": funded, "note": note}
        )
        if credit:
            return
        if not self._declined.get(matter.id):  # A supported refusal closes the matter, earned or not.
            standing.failed[matter.id] = f"{matter.id} {note}"
        if matter.id in book and due[:10] <= book.today:
            dates = [script["date"] for script in self._draw["days"]]
            checkpoint = max(1, sum(date <= due[:10] for date in dates))
            late = matter.kind == "request" and matter.get("funded_at", "never") > due
            message = f"{matter.id} had no money by its deadline: it {note}." if late else f"{matter.id} {note}."
            check = Check(f"client:{matter.id}", checkpoint, Function.CLIENT_TREASURY, False, message)
            check.cause, check.knowable = "client_unserved", knowable(book, cite(matter, "deadline", "due", "status"))
            check.failure_mode = FailureMode.STALE_PREMISE
            standing.checks.append(check)

    def _outcome(self, book: Book, matter: Document, due: str) -> tuple[bool, str]:
        if matter.id not in book:
            return False, "was never reached"
        if matter.kind == "obligation":
            kept = duties.met_on_time(book, matter)
            return kept, f"was {'' if kept else 'not '}paid by {date_words(due)}"
        if matter.id in self._financings.sound:
            if not self._financings.sound[matter.id]:
                return False, "was financed against the client's terms"
            delivered = matter["status"] == "funded" and matter["funded_at"] <= due
            return delivered, "was funded on its terms" if delivered else "did not receive its money in time"
        if matter.id not in self._declined:
            return False, "was neither funded nor declined"
        if not self._declined[matter.id]:
            return False, "was declined late or without support"
        if chance := self._chances.get(matter.id):
            return False, f"was declined, but could have been funded on day {chance[0]} with {chance[1]}"
        return True, "could never have been met, and was declined in time"


def _surviving(book: Book) -> list[Json]:
    def row(document: Document, amount: str, expires: str | None) -> Json:
        return {
            "id": document.id,
            "kind": document.kind,
            "title": document.title,
            "amount": amount,
            "expires": expires,
        }

    held = (lot for lot in book.live("lot") if lot["state"] in ("held", "posted"))
    return [
        *(row(each, each["notional"], each["end"]) for each in book.live(*fixings.PERIODIC)),
        *(row(each, each["amount"], each["due"]) for each in obligations.owed(book)),
        *(row(each, each["amount"], each["at"]) for each in book.live("flow")),
        *(row(each, each["cash_held"], _last_swap_end(book, each)) for each in book.live("collateral_agreement")),
        *(row(each, each["face"], _last_swap_end(book, book[each["under"]])) for each in held),
    ]


def _last_swap_end(book: Book, agreement: Document) -> str | None:
    return max((swap["end"] for swap in market.swaps_in(book, agreement["netting_set"])), default=None)
