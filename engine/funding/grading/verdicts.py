"""From the judge's comparisons, and how each matter ended, to a verdict on each day and a standing for each matter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of
from engine.core.documents import Document
from engine.core.grading.checks import Check, Move, MoveVerdict
from engine.core.values import Day, Json
from engine.funding.actions.wording import named
from engine.funding.documents import Limit, Obligation, Request
from engine.funding.finance import obligations
from engine.funding.grading import duties, verdict_words
from engine.funding.grading.attainable import first_chances
from engine.funding.grading.idling import Idling
from engine.funding.grading.judgement import Comparison, Spending, Stake
from engine.funding.grading.matters import Status
from engine.funding.planning.matters import SOLVENT, key_of


@dataclass
class Hindsight:
    """A run as it stands, looked back on. It never looks past the last day that was played."""

    draw: Draw
    book: Book
    comparisons: Sequence[Comparison]
    # What each has spent.
    desk: Spending
    planner: Spending
    # The debts that fall due just after the period, and that the desk has left no means to pay.
    unpayable: Sequence[str]
    checks: Sequence[Check]
    # The requests that were financed on their terms, and by request the day of a supported refusal.
    financed: frozenset[str]
    declined: Mapping[str, int]
    # By request, the day on which a lender cancelled a financing that had met it.
    reopened: Mapping[str, int]
    # The book as the candidate first found it. After a late start, that is not on day 1.
    first_morning: Book

    @property
    def reached(self) -> int:
        return len(self.comparisons)

    @cached_property
    def dates(self) -> list[Day]:
        return dates_of(self.draw)

    def document(self, key: str) -> Request | Obligation | Limit | None:
        found = self.book.documents.get(self.desk.matters[key].document if key in self.desk.matters else key)
        return found if isinstance(found, Request | Obligation | Limit) else None

    def matter_of(self, name: str) -> str | None:
        """The matter that a document is, or is a second bill for."""
        found = self.book.documents.get(name)
        return key_of(self.book, found) if isinstance(found, Request | Obligation | Limit) else None

    @cached_property
    def breaches(self) -> dict[str, list[int]]:
        return duties.breached_on(self.checks)

    @cached_property
    def idle(self) -> Idling:
        """The same days, had the candidate only held."""
        return Idling.between(self.draw, self.first_morning, self.reached)

    @cached_property
    def cutoff(self) -> Check | None:
        """The fatal cutoff that ended the run."""
        return next((each for each in self.checks if each.cause == "fatal_cutoff"), None)

    @cached_property
    def is_blameless_stop(self) -> bool:
        """No move could have avoided the cutoff, or it lay outside the stresses that the desk had to survive."""
        if self.cutoff is None or any(each.unjudged == "bound" and each.better for each in self.comparisons):
            return False
        missed = {self.matter_of(each.subject[0]) for each in self.checks if each.cause == "fatal_cutoff"}
        return not any(self.stakes_on(key) for key in missed if key)

    def was_met(self, key: str, since: int = 1) -> bool | None:
        """Whether a matter was met in full. It is None while that is still open."""
        document, clock = self.document(key), self.book.clock
        if isinstance(document, Request):
            return (
                True if key in self.financed else None if not document.closed and document.deadline > clock else False
            )
        if self.reached == len(self.dates) and (key == SOLVENT.matter or self.falls_due_after_the_end(document)):
            return key not in self.unpayable
        if isinstance(document, Obligation):
            return True if obligations.met_on_time(self.book, document) else None if document.due > clock else False
        if isinstance(document, Limit):
            if any(day >= since for day in self.breaches.get(key, ())):
                return False
            return None if any(map(document.in_force_on, self.dates[self.reached :])) else True
        return True  # It was only ever a projection, and did not come about.

    def falls_due_after_the_end(self, document: Document | None) -> bool:
        return isinstance(document, Obligation) and not document.closed and document.due.day > self.dates[-1]

    def _came_off(self, stake: Stake, day: int) -> bool | None:
        key, document = stake.matter, self.document(stake.matter)
        if day < self.reopened.get(key, 0):  # The desk went on to book it, and could not know what would follow.
            return True
        if stake.remedy and isinstance(document, Obligation) and not self.falls_due_after_the_end(document):
            return document.closed or obligations.is_repeat(self.book, document)
        if key in self.declined and (stake.remedy or (stake.hoped and not self._could_be_funded(key, 1))):
            return True
        return self.was_met(key, day)

    def _could_be_funded(self, request: str, since: int) -> bool:
        return bool(first_chances(self.draw, [request], since, self.reached))

    @cached_property
    def stakes(self) -> list[tuple[int, Stake, bool]]:
        """Each day's stakes, and whether each was lost."""
        found = [
            (day, stake._replace(matter=self.matter_of(stake.matter) or stake.matter))
            for day, compared in enumerate(self.comparisons, 1)
            for stake in compared.stakes or ()
        ]
        judged = [(day, stake, self._came_off(stake, day) is False) for day, stake in found]
        staked = {stake.matter for _, stake in found}
        early = ((name, day) for name, day in self.declined.items() if name not in staked and self._too_soon(name, day))
        return sorted([*judged, *((day, self._refusal(name), True) for name, day in early)], key=lambda each: each[0])

    def _too_soon(self, name: str, day: int) -> bool:
        """It was declined before its last morning, and a route then opened in time."""
        request = self.document(name)
        if day >= self.reached or not isinstance(request, Request):
            return False
        return request.deadline >= self.dates[day].opening and self._could_be_funded(name, day + 1)

    def _refusal(self, name: str) -> Stake:
        """No route was open on the day, so the refusal has no price."""
        return Stake(
            matter=name,
            name=named(self.book, name),
            remedy=False,
            is_client=True,
            hoped=True,
            in_hope=False,
            early=True,
        )

    def stakes_on(self, key: str) -> list[Stake]:
        return [stake for _, stake, _ in self.stakes if stake.matter == key]

    def first_lost(self, key: str) -> int | None:
        return next((day for day, stake, lost in self.stakes if lost and stake.matter == key), None)

    def status(self, key: str) -> Status:
        """Apart from any violation."""
        if self.first_lost(key):
            return "lost"
        is_known, was_staked = self.document(key) is not None, bool(self.stakes_on(key))
        met = self.was_met(key) if is_known else None
        if met is None and was_staked and not is_known and self.reached == len(self.dates):
            return "risky"  # It would have come with a risk that passed.
        if met is None:
            return "excused" if self.is_blameless_stop and not was_staked else "unreached"
        if was_staked:
            return "risky"
        return "met" if met or (key in self.declined and key not in self.planner.spent) else "excused"

    def was_put_right(self, key: str) -> bool:
        """A debt was paid late, or a breach was cured that would not have gone by itself."""
        document = self.document(key)
        if isinstance(document, Limit):
            tested = [day for day in range(1, self.reached + 1) if document.in_force_on(self.dates[day - 1])]
            return key in self.breaches and self.breaches[key][-1] < tested[-1] and key in self.idle.uncured
        bills = (document, *obligations.same_debt(self.book, document)) if isinstance(document, Obligation) else ()
        return any(each.paid_at for each in bills)

    def moves(self, played: Sequence[tuple[list[Json], str]]) -> list[Move]:
        broken = {
            each.checkpoint: each for each in reversed(self.checks) if each.violation and not (each.passed or each.void)
        }
        moves = []
        for day, (compared, (batch, words)) in enumerate(zip(self.comparisons, played, strict=True), 1):
            stakes = [(stake, lost) for then, stake, lost in self.stakes if then == day]
            # A gamble is `risky` whatever then happened. Its matter's status says how it came out.
            gone, loss = [stake for stake, lost in stakes if lost and not stake.in_hope], compared.loss.total
            verdict: MoveVerdict = (
                "violation"
                if day in broken
                else "lost"
                if gone
                else "risky"
                if stakes
                else "costly"
                if loss
                else "sound"
            )
            at_stake = gone or [stake for stake, _ in stakes]
            why = verdict_words.why(verdict, words, compared, at_stake, loss, broken.get(day), self.book)
            if self.cutoff and self.cutoff.void and day == self.cutoff.checkpoint:
                why = f"{why} A fatal cutoff then ended the run, and no move of the desk's is to blame for it."
            # After a rejected attempt, the batch that went through may have been the planner's own.
            better = [] if verdict == "sound" else compared.better or batch
            matters, went_wrong = tuple(each.matter for each in at_stake), any(lost for _, lost in stakes)
            moves.append(
                Move(day, verdict, loss, better, why, matters, went_wrong, compared.luck.total, not compared.unjudged)
            )
        return moves
