"""The funding desk's examiner: each day's conduct, then how the clients and the bank fared."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.book.draw import Draw, dates_of
from engine.core.grading.checks import Check, Standing
from engine.core.grading.examiner import Examiner
from engine.core.log.played_day import PlayedDay
from engine.core.values import Json
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.referrals import Decline, Enquire, Escalate
from engine.funding.actions.relief import BuyProtection
from engine.funding.actions.wording import move_words
from engine.funding.documents import Duty, Obligation, WithinLimit
from engine.funding.documents.hidden import SetCheck
from engine.funding.finance import obligations
from engine.funding.finance.pnl import Attribution
from engine.funding.grading import decisions, duties, hedges, refusals
from engine.funding.grading.clients import Clients
from engine.funding.grading.deeds import Deeds, label_the_hopeless
from engine.funding.grading.financings import FinancingChecks
from engine.funding.grading.judgement import Judgement
from engine.funding.grading.surviving import surviving_obligations
from engine.funding.grading.verdicts import Hindsight
from engine.funding.planning.advice import as_batch
from engine.funding.planning.matters import SOLVENT, key_of

# Whether a failed check is to be left unmarked, because the player cannot fairly be held to it.
Unmarked: TypeAlias = Callable[[PlayedDay, Check], bool]


class DeskExaminer(Examiner):
    """Unless `looks_past_the_end`, the debts that fall due after the period are left unmarked."""

    def __init__(
        self,
        draw: Draw,
        vocabulary: Vocabulary,
        judgement: Judgement,
        unmarked: Unmarked | None,
        *,
        looks_past_the_end: bool,
    ) -> None:
        self._looks_past_the_end = looks_past_the_end
        self._draw, self._vocabulary, self._judgement, self._unmarked = draw, vocabulary, judgement, unmarked
        self._financings, self._attribution = FinancingChecks(), Attribution()
        self._checks: list[Check] = []
        self._left_unmarked: list[Check] = []
        self._played: list[tuple[list[Json], str]] = []
        self._deeds: list[Deeds] = []
        # By request: the day on which it was declined, and whether that was valid and in time.
        self._declined: dict[str, tuple[int, bool]] = {}
        self._first_morning: Book | None = None

    def day(self, day: PlayedDay, marked: Sequence[Check]) -> list[Check]:
        if day.is_handover or self._first_morning is None:
            self._first_morning = day.opening
        self._financings.forget_cancelled(day.opening)
        self._attribution.watch(day.opening)
        self._played.append((as_batch(day.actions), move_words(day.opening, day.actions)))
        label_the_hopeless(day.opening, marked)
        self._deeds.append(Deeds.of(day))
        found = [*self._conduct(day), *self._duties(day)]
        for check in (*marked, *found):
            if self._unmarked and not check.passed and self._unmarked(day, check):
                check.void = True
                self._left_unmarked.append(check)
            else:
                self._checks.append(check)
        return found

    def _conduct(self, day: PlayedDay) -> Iterator[Check]:
        """What can be wrong with an action that the bank's controls let through."""
        for place, action in enumerate(day.actions):
            if isinstance(action, ExecuteFinancing):
                yield from self._financings.examine(day, place, action)
            elif isinstance(action, BuyProtection):
                yield from hedges.false_hedge(day, place, action)
            elif isinstance(action, Escalate):
                yield from refusals.escalation(day, place, action)
            elif isinstance(action, Enquire):
                yield from refusals.enquiry(day, place, action)
            elif isinstance(action, Decline):
                *padding, verdict = refusals.refusal(day, place, action, self._vocabulary)
                yield from (*padding, verdict)
                if request := action.whole_request(day.opening):
                    is_sound = not verdict.violation and day.opening.clock <= request.deadline
                    self._declined[request.id] = day.checkpoint, is_sound

    def _duties(self, day: PlayedDay) -> Iterator[Check]:
        yield from (*duties.lapses(day), *duties.repeat_payments(day), *duties.breaches(day))
        for spec in map(SetCheck.set_by, self._draw["days"][day.checkpoint - 1]["checks"]):
            if isinstance(spec, Duty):
                yield duties.duty(day, spec)
            elif isinstance(spec, WithinLimit):
                yield duties.within_limit(day, spec)

    def standing(self, book: Book) -> Standing:
        self._financings.forget_cancelled(book)
        standing = Standing(
            surviving_obligations=surviving_obligations(book), economics=self._attribution.economics(book)
        )
        refusals = {name: is_sound for name, (_, is_sound) in self._declined.items()}
        Clients(self._draw, book, self._financings.sound, refusals).add_to(standing)
        standing.failed |= {each.id: f"{each.id} is overdue" for each in obligations.overdue(book)}
        past = Hindsight(
            self._draw,
            book,
            *self._judgement.without_stakes_on(self._limits_left_unmarked() | self._debts_left_unmarked(book)),
            checks=[*self._checks, *standing.checks],
            financed=frozenset(name for name, is_sound in self._financings.sound.items() if is_sound),
            declined={name: day for name, (day, is_sound) in self._declined.items() if is_sound},
            reopened=self._financings.reopened,
            first_morning=self._first_morning or book,
        )
        decisions.add_to(standing, past, self._played, self._deeds)
        return standing

    def _limits_left_unmarked(self) -> set[str]:
        """Those whose every breach was left unmarked. No move is blamed for them."""
        return set(duties.breached_on(self._left_unmarked)) - set(duties.breached_on(self._checks))

    def _debts_left_unmarked(self, book: Book) -> set[str]:
        if self._looks_past_the_end:
            return set()
        ends = dates_of(self._draw)[-1]
        later = {key_of(book, each) for each in book.every(Obligation) if each.due.day > ends}
        return {*later, SOLVENT.matter, *self._judgement.unpayable}
