"""A run's log and all that can be done to it. The public `Run` wraps this, and a candidate gets only a session."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from engine.core.book.book import HASH_VERSION
from engine.core.book.draw import Draw, dates_of, empty_book, rules_of
from engine.core.domain import Domain, Judge
from engine.core.errors import DeskError
from engine.core.grading.checks import Move
from engine.core.grading.grader import grade
from engine.core.grading.report import Report
from engine.core.log.chain import FORMAT_VERSION, BrokenChain
from engine.core.log.played_day import PlayedDay
from engine.core.log.replay import judged, replay
from engine.core.log.state import State
from engine.core.log.store import DamagedRun, FileStore, Store
from engine.core.rules import rules_numbered
from engine.core.session.review import Review, moves_of, review
from engine.core.session.submission import decide, morning
from engine.core.session.verify import Verification, verify
from engine.core.values import Json

SUBMISSIONS_A_DAY = 25
DomainOf = Callable[[str], Domain]


class Play:
    """The log of one run, and the state that follows from it."""

    def __init__(self, store: Store, domain: Domain) -> None:
        self.store = store
        self.domain = domain
        self.rules = rules_numbered(store.records[0]["rules_version"])
        self._judge: Judge | None = None
        self._state = State(store.records[0], domain.kinds)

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
    ) -> "Play":
        header = {
            "record": "header",
            "format": FORMAT_VERSION,
            "rules_version": rules_of(draw).number,
            "hash_version": HASH_VERSION,
            "protected": protected,
            "label": label,
            "exposure": exposure,
            "limits": {"checkpoints": len(draw["days"]), "submissions_a_day": submissions_a_day},
            "draw": draw,
        }
        opening, book = morning(empty_book(draw, domain.kinds), draw, domain)
        play = cls(_new_store([header, *opening], path), domain)
        play._state.absorb([header, *opening], book)
        return play

    @classmethod
    def resume(cls, path: str | os.PathLike[str], domain_of: DomainOf) -> "Play":
        store = FileStore.open(Path(path))
        try:
            play = cls(store, domain_of(store.records[0]["draw"]["kind"]))
            play._state.absorb(store.records)
        except (KeyError, IndexError, TypeError, ValueError, AttributeError):
            raise DamagedRun(f"{path} is damaged: its log cannot be replayed.") from None
        return play

    @property
    def state(self) -> State:
        """Up to date with the file, which another process may have added to."""
        with self.store.lock:
            self.store.catch_up()
            self._state.absorb(self.store.records)
        return self._state

    @property
    def records(self) -> list[Json]:
        self.store.catch_up()
        return self.store.records

    def submit(self, batch: object) -> Json:
        with self.store.lock:
            if self.rules.judges_moves and self._state.finished:
                self._judgement(final=False)  # Planning can be slow, so it is done before the file is locked.
            with self.store.appending() as added:
                self._state.absorb(self.store.records)
                decision = decide(batch, self._state, self.domain)
                if not self._state.claimed:  # The claim seals the log.
                    added += [*decision.records, *self._stored_with(decision.records[0])]
            self._state.absorb(self.store.records, decision.book)
        return decision.result

    def _stored_with(self, submission: Json) -> list[Json]:
        """The judgement goes into the log with the claim, so that grading again solves nothing."""
        claims = submission["status"] == "recorded" and "claim" in submission["batch"]
        judgement = self._judgement(final=True) if claims and self.rules.judges_moves else None
        return [{"record": "judgement", "checkpoint": submission["checkpoint"], **judgement}] if judgement else []

    def _judgement(self, *, final: bool) -> Json | None:
        """What the claim stored or, until then, what the judge makes of the days played."""
        with self.store.lock:
            records = self.store.records
            if records[-1]["record"] == "judgement":
                return records[-1]
            self._judge = self._judge or self.domain.judge(self._state.draw)
            return judged(self._judge, records, self.domain, self._state.book, final=final) if self._judge else None

    def assist(self, what: str) -> None:
        """Mark the run as assisted. Once it is over, looking at the answers helps nobody."""
        with self.store.appending() as added:
            self._state.absorb(self.store.records)
            if not self._state.claimed:
                added.append(_assist(self._state.book.checkpoint, what))

    def days(self) -> Iterator[PlayedDay]:
        return replay(self.records, self.domain)

    def grade(self) -> Report:
        state = self.state
        # A run that ended early is held to the whole period's matters, or it would pay to withhold the claim.
        judgement = self._judgement(final=bool(state.finished)) if self.rules.judges_moves else None
        return grade(self.records, self.domain, judgement, state.book)

    def review(self) -> Review:
        judgement = self._judgement_to_review()
        return review(self.records, self.domain, judgement)

    def moves(self) -> list[Move]:
        """The review's verdicts without its witnesses, which take most of its time."""
        judgement = self._judgement_to_review()
        return moves_of(self.records, self.domain, judgement)

    def _judgement_to_review(self) -> Json | None:
        state = self.state
        if state.header["protected"] and not state.claimed:
            raise DeskError("A protected run is reviewed only after its claim.")
        return self._judgement(final=state.claimed)

    def snapshot(self) -> "Play":
        """A copy in memory, which another thread can judge while this run is played on.

        The two share their judge, so no day is planned twice. Only one of them may be judging at a time.
        """
        with self.store.lock:
            copy = Play(_new_store(list(self.records), None), self.domain)
            copy._judge = self._judge = self._judge or self.domain.judge(self._state.draw)
        return copy

    def hint(self) -> Json:
        """The planner's move for today. It marks the run assisted."""
        state = self.state
        if state.header["protected"]:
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

        The header of a `retry` has `forked_from`: the file and day that it came from, and the first attempt's file.
        """
        records = self.records
        opens = [place for place, record in enumerate(records) if record["record"] == "open"]
        if not isinstance(day, int) or not 1 <= day <= len(opens):
            raise DeskError(f"This run has reached day {len(opens)}; fork it from a day between 1 and that.")
        header = {**records[0], "label": label or records[0]["label"]}
        earlier = header.pop("forked_from", {})
        if retry:
            name = self.store.path.name if self.store.path else None
            header["forked_from"] = {"run": name, "day": day, "first": earlier.get("first") or name}
        branch = Play(_new_store([header, *records[1 : opens[day - 1] + 1], _assist(day, "fork")], path), self.domain)
        if notes := self.store.aside("notes"):
            branch.store.set_aside("notes", notes)
        return branch


def _assist(checkpoint: int, what: str) -> Json:
    return {"record": "assist", "checkpoint": checkpoint, "what": what}


def _new_store(records: list[Json], path: str | os.PathLike[str] | None) -> Store:
    if path is not None:
        return FileStore.create(Path(path), records)
    store = Store()
    store.records += records
    return store
