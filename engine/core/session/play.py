"""A run's log and all that can be done to it. The public `Run` wraps this, and a candidate gets only a session."""

import os
from collections.abc import Iterator
from numbers import Integral
from pathlib import Path

from engine.core.book.draw import Draw, dates_of, empty_book
from engine.core.domain import Domain
from engine.core.errors import DeskError
from engine.core.grading.checks import Move
from engine.core.grading.examiner import Judge
from engine.core.grading.grader import Examined, examine, report_on
from engine.core.grading.report import Report
from engine.core.log.chain import BrokenChain
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import (
    Assist,
    DayOpened,
    Header,
    Record,
    Retry,
    StoredJudgement,
    Submission,
)
from engine.core.log.replay import replay
from engine.core.log.run_file import FileStore
from engine.core.log.state import State
from engine.core.log.store import DamagedRun, Store
from engine.core.revisions import GRADER
from engine.core.session.review import Review, moves_of, review
from engine.core.session.submission import decide, morning
from engine.core.session.verify import Verification, verify
from engine.core.values import Json, cents

SUBMISSIONS_A_DAY = 25


class Play:
    """The log of one run, and the state that follows from it."""

    def __init__(self, store: Store, domain: Domain) -> None:
        self.store = store
        self.domain = domain
        self.header = store.header
        self._judge: Judge | None = None
        self._state = State(self.header, domain.kinds)

    @classmethod
    def begin(
        cls,
        draw: Draw,
        domain: Domain,
        *,
        path: str | os.PathLike[str] | None = None,
        protected: bool = False,
        label: str = "",
        exposure: str = "",
        submissions_a_day: int | None = SUBMISSIONS_A_DAY,
        signposts: bool = True,
    ) -> "Play":
        header = Header(draw, protected, label, exposure, submissions_a_day, signposts=signposts)
        opening, book = morning(empty_book(draw, domain.kinds), draw, domain)
        play = cls(_new_store([header, *opening], path), domain)
        play._state.absorb([header, *opening], book)
        return play

    @property
    def state(self) -> State:
        """Up to date with the file, which another process may have added to."""
        with self.store.lock:
            self.store.catch_up()
            self._state.absorb(self.store.records)
        return self._state

    @property
    def records(self) -> list[Record]:
        self.store.catch_up()
        return self.store.records

    def submit(self, batch: object) -> Json:
        with self.store.lock:
            if self._state.finished and not self._state.claimed:
                self._judgement(final=False)  # Planning can be slow, so it is done before the file is locked.
            with self.store.appending() as added:
                self._state.absorb(self.store.records)
                ruling = decide(batch, self._state, self.domain)
                if not self._state.claimed:  # The claim seals the log.
                    added += [*ruling.records, *self._stored_with(ruling.records[0])]
            self._state.absorb(self.store.records, ruling.book)
        return ruling.result

    def _stored_with(self, sent: Record) -> list[Record]:
        """The judgement goes into the log with the claim, so that grading again solves nothing."""
        if isinstance(sent, Submission) and sent.is_claim and (found := self._judgement(final=True)):
            return [StoredJudgement(sent.checkpoint, found)]
        return []

    def _judgement(self, *, final: bool) -> Json | None:
        """What the claim stored, if today's grader stored it. Otherwise, what the judge makes of the days played."""
        with self.store.lock:
            records = self.store.records
            if isinstance(stored := records[-1], StoredJudgement) and stored.grader == GRADER:
                return stored.found
            self._judge = self._judge or self.domain.judge(self._state.draw)
            if self._judge is None:
                return None
            self._judge.catch_up(records, self.domain, self._state.book)
            return self._judge.judgement(final=final)

    def _examined(self, *, final: bool) -> Examined:
        with self.store.lock:
            examiner = self.domain.examiner(self.header.draw, self._judgement(final=final))
            return examine(self.store.records, self.domain, examiner, self._state.book)

    def assist(self, what: str) -> None:
        """Mark the run as assisted. Once it is over, looking at the answers helps nobody."""
        with self.store.appending() as added:
            self._state.absorb(self.store.records)
            if not self._state.claimed:
                added.append(Assist(self._state.book.checkpoint, what))

    def days(self) -> Iterator[PlayedDay]:
        return replay(self.records, self.domain)

    def examined(self) -> Examined:
        # A run that ended early is held to the whole period's matters. Otherwise it would pay to withhold the claim.
        return self._examined(final=bool(self.state.finished))

    def grade(self) -> Report:
        with self.store.lock:
            examined = self.examined()
            return report_on(self.store.records, examined)

    def review(self) -> Review:
        moves = self.moves()
        found = review(self.store.records, self.domain, moves)
        if worth := self.buffer_worth(moves):
            found["buffer"] = worth
        return found

    def buffer_worth(self, moves: list[Move]) -> str:
        """It plays the period again for a desk with no buffer, so it waits until the run has finished."""
        state = self.state
        if not (state.finished and (cost := self.grade().cost)):
            return ""
        return self.domain.buffer_worth(state.draw, state.book, moves, cents(cost["paid"]))

    def moves(self) -> list[Move]:
        """The review's verdicts without its witnesses, which take most of its time."""
        state = self.state
        if self.header.protected and not state.claimed:
            raise DeskError("A protected run is reviewed only after its claim.")
        return moves_of(self._examined(final=state.claimed))

    def snapshot(self) -> "Play":
        """A copy in memory, which another thread can judge while this run is played on.

        The two share their judge, so no day is planned twice. Only one of them may be judging at a time.
        """
        with self.store.lock:
            copy = Play(Store(self.records), self.domain)
            copy._judge = self._judge = self._judge or self.domain.judge(self._state.draw)
        return copy

    def hint(self) -> Json:
        """The planner's move for today. It marks the run assisted."""
        state = self.state
        if state.header.protected:
            raise DeskError("A protected run has no hints.")
        if state.finished:
            raise DeskError("This run has finished, so there is no move to make. Review it instead.")
        if (hint := self.domain.hint(state.book, dates_of(state.draw))) is None:
            raise DeskError(f"A {self.domain.name} run has no planner, and so no hints.")
        self.assist("hint")
        return hint

    def verify(self, *, afresh: bool = False) -> Verification:
        """With `afresh`, the stored judgement is also worked out again."""
        try:
            self.store.texts()
        except (BrokenChain, DamagedRun) as error:
            return Verification((str(error),))
        return verify(self.store.records, self.domain, afresh=afresh)

    def fork(
        self, day: int, path: str | os.PathLike[str] | None = None, label: str = "", *, retry: bool = False
    ) -> "Play":
        """Branch from the start of a day. The branch is assisted: its player has seen ahead.

        The header of a `retry` says where it came from.
        """
        records = self.records
        opens = [place for place, record in enumerate(records) if isinstance(record, DayOpened)]
        day = int(day) if isinstance(day, Integral) else day  # NumPy's integers are not ints.
        if not isinstance(day, int) or not 1 <= day <= len(opens):
            raise DeskError(f"This run has reached day {len(opens)}; fork it from a day between 1 and that.")
        header, earlier = (
            self.header._replace(label=label or self.header.label, forked_from=None),
            self.header.forked_from,
        )
        if retry:
            name = self.store.path.name if self.store.path else None
            header = header._replace(forked_from=Retry(name, day, (earlier.first if earlier else None) or name))
        branch = Play(_new_store([header, *records[1 : opens[day - 1] + 1], Assist(day, "fork")], path), self.domain)
        if notes := self.store.aside("notes"):
            branch.store.set_aside("notes", notes)
        return branch


def _new_store(records: list[Record], path: str | os.PathLike[str] | None) -> Store:
    return Store(records) if path is None else FileStore.create(Path(path), records)
