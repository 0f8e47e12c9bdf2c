"""The run that a person has on screen: today's packet, the book behind it, and their draft batch."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from engine.core.batches.batch import Action, Batch, Need
from engine.core.batches.intake import check_names, parse_batch
from engine.core.book.receipts import Receipt
from engine.core.documents import Document
from engine.core.errors import DeskError, Problem
from engine.core.log.played_day import PlayedDay
from engine.core.session.packet import SECTIONS
from engine.core.values import Json, date_words
from scenarios.runs.run import Run, play_of
from screens.autosave.saver import Saver
from screens.draft import Draft
from screens.lenses import lens_for
from screens.lenses.base import Ground, Standing
from screens.planner_thread import in_background
from screens.text import weekday

if TYPE_CHECKING:  # Imported late, since the first frame needs neither.
    from scenarios.teaching.lessons.hints import Ladder
    from scenarios.teaching.lessons.lesson import Card, Lesson

# How often what is being typed is written to the run file.
KEEP_EVERY_S = 0.5
MARKS_ASSISTED = "This marks the run as assisted, and its report will say so."


class OpenRun:
    """Set `watching` when an agent plays. The app then saves no draft, and adds nothing to the trace of reads."""

    def __init__(self, run: Run, *, watching: bool = False) -> None:
        self.run, self.session, self.play, self.watching = run, run.session, play_of(run), watching
        self.domain = self.play.domain
        self.lens = lens_for(self.domain)
        self._seen: set[tuple[int, str]] = set()
        # The latest lesson, with the length of the log that it was drawn from; and the turning point last told.
        self._lesson: tuple[int, Future[Lesson]] | None = None
        self._told: tuple[int, str] | None = None
        self._reload()
        # Messages wait here until a screen is there to show them.
        self._warnings: list[str] = []
        self._show_warning: Callable[[str], None] = self._warnings.append
        self._saver = Saver(self.play, self.warn)
        self.draft = Draft(self.checkpoint) if watching else self._saver.load_draft(self.checkpoint)
        if self.finished and self.draft.entries():
            self._carry_over()
            self.save()

    def warn(self, message: str) -> None:
        self._show_warning(message)

    def send_warnings_to(self, show: Callable[[str], None]) -> None:
        self._show_warning = show
        while self._warnings:
            show(self._warnings.pop(0))

    def _reload(self) -> None:
        self.packet = self.session.packet()
        state = self.play.state
        # The book holds no future event, and all that it holds is one `read` away for any candidate.
        self.book = state.book.copy()
        self.receipts: list[Receipt] = list(state.receipts.values())
        self.sections = {name: [self.book[each["id"]] for each in self.packet[name]] for name in SECTIONS}
        self.on_desk = [each for name in SECTIONS if name != "panels" for each in self.sections[name]]
        self._working: Json | None = None
        self._history: list[PlayedDay] | None = None
        self._ladder: Future[Ladder] | None = None
        # How many of today's hints have been seen.
        self.rung = 0
        self.limits: list[Standing] = self.lens.limits(self)
        self.changed: set[str] = {each["source"] for each in self.packet["failed_premises"]}

    @property
    def checkpoint(self) -> int:
        return int(self.packet["checkpoint"])

    @property
    def now(self) -> str:
        return f"{weekday(self.book.clock)} {date_words(self.book.clock)}"

    @property
    def panels(self) -> list[Document]:
        return self.sections["panels"]

    @property
    def practice(self) -> bool:
        return bool(self.packet["mode"] == "practice")

    @property
    def finished(self) -> bool:
        return bool(self.packet["finished"])

    @property
    def claimed(self) -> bool:
        return bool(self.packet["claimed"])

    @property
    def archive(self) -> list[Document]:
        listed = {each.id for each in self.on_desk}
        return [
            each for _, each in sorted(self.book.documents.items()) if each.id not in listed and each.kind != "panel"
        ]

    @property
    def figures_asked(self) -> list[str]:
        """The measures that today's panels ask for, none of which may be on screen."""
        return [each["ask"] for each in self.panels if each["type"] == "number"]

    @property
    def assisted(self) -> bool:
        return self.play.state.assisted

    @property
    def working_withheld(self) -> bool:
        """Whether the working would give an answer away, and the person has not yet chosen to see it."""
        gives_away = any(self.domain.measures[name].withholds for name in self.figures_asked)
        return gives_away and self._working is None

    def open_working(self) -> Json:
        """The working behind today's marks. Reading it while it is withheld marks the run assisted."""
        if self._working is None:
            self._working = self.session.read("working")
        return self._working

    @property
    def history(self) -> list[PlayedDay]:
        """Each day so far, replayed from the log."""
        if self._history is None:
            self._history = list(self.play.days())
        return self._history

    @property
    def retried_day(self) -> int | None:
        """The morning that this run went back to, if it is a retry."""
        origin = self.play.header.forked_from
        return origin.day if origin else None

    @property
    def has_hints(self) -> bool:
        return self.practice and self.lens.plans and not self.finished

    def lesson(self) -> "Future[Lesson]":
        """What the days played teach. It is worked out in the background, once for each state of the log."""
        from scenarios.teaching.lessons.lesson import lesson_of

        length = len(self.play.records)
        if self._lesson is None or self._lesson[0] != length:
            self._lesson = length, in_background(partial(lesson_of, self.play.snapshot()))
        return self._lesson[1]

    def is_new_turning_point(self, card: "Card | None") -> bool:
        """A later day can change the verdict on an earlier one, as when a risk goes wrong."""
        before, self._told = self._told, (card.day, card.verdict) if card else None
        return self._told != before

    def ladder(self) -> "Future[Ladder]":
        """Today's hints. The run is marked assisted only when one is seen."""
        from scenarios.teaching.lessons.hints import ladder_of

        if self._ladder is None:
            self._ladder = in_background(partial(ladder_of, self.play.snapshot()))
        return self._ladder

    def climb_to(self, rung: int) -> None:
        if rung > self.rung:
            self.play.assist("hint")
            self.rung = rung

    def of_kinds(self, kinds: tuple[str, ...]) -> list[Document]:
        return [each for each in self.on_desk if not kinds or each.is_a(*kinds)]

    def note_read(self, document: Document) -> None:
        """Put a document in the trace of what the candidate has seen, once a day."""
        if not self.watching and (key := (self.checkpoint, document.reference)) not in self._seen:
            self._seen.add(key)
            try:
                self.session.read(document.id)
            except DeskError as error:
                self.warn(str(error))

    def parsed(self, action: Json) -> Action | Problem:
        """An action that is well formed today, or why it is not. Nothing here asks whether it is allowed."""
        batch = parse_batch({"parent": "-", "actions": [action]}, self.domain)
        problems = check_names(batch, self.book, self.domain) if isinstance(batch, Batch) else batch
        if isinstance(batch, Batch) and not problems:
            parsed: Action = batch.actions[0]
            return parsed
        return problems[0]._replace(path=problems[0].path.removeprefix("actions[0]").lstrip("."))

    def grounds(self, action: Json) -> list[Ground]:
        """The conclusions that must be sent with an action."""
        parsed = self.parsed(action)
        return [] if isinstance(parsed, Problem) else self.lens.grounds(parsed, self.book)

    @property
    def drafted(self) -> list[Action]:
        return [each for each in map(self.parsed, self.draft.actions) if not isinstance(each, Problem)]

    @property
    def named(self) -> list[str]:
        """The documents that the draft's actions name."""
        return [self.book[reference].id for action in self.drafted for _, reference, _ in action.named()]

    def given(self, ground: Ground) -> Need | None:
        """Which of a ground's relations the draft has a finding on. Given a choice, only `fails` counts."""
        begun = [(need, each["finding"]) for need in ground.options if (each := self.draft.conclusion_on(need))]
        return next((need for need, finding in begun if finding == "fails" or not ground.question), None)

    def covered(self, ground: Ground) -> bool:
        need = self.given(ground)
        return need is not None and self.draft.concludes(need)

    def answered(self, panel: Document) -> bool:
        if panel["type"] == "conclusion":
            return self.draft.concludes(Need.of(panel["ask"], *panel["about"]))
        return self.draft.answer_to(panel.id) is not None

    @property
    def asked(self) -> set[Need]:
        """The relations that today's questions ask about."""
        return {Need.of(each["ask"], *each["about"]) for each in self.panels if each["type"] == "conclusion"}

    def wanted(self, besides: Ground | None = None) -> set[Need]:
        """Every relation that a panel asks or an action in the draft could use."""
        grounds = [ground for each in self.draft.actions for ground in self.grounds(each) if ground != besides]
        return self.asked | {need for ground in grounds for need in ground.options}

    def replace_action(self, place: int, action: Json | None) -> None:
        """Change or remove an action. Conclusions that only it called for go with it."""
        before = self.wanted()
        self.draft.actions[place : place + 1] = [action] if action else []
        for need in before - self.wanted():
            self.draft.drop_conclusion(need)

    def save(self) -> None:
        if not self.watching:
            self._saver.save_draft(self.draft)

    def save_notes(self, base: str, notes: str) -> str | None:
        """Save notes that were edited from `base`. Returns them with any other window's changes, or None if unsaved."""
        try:
            return self._saver.save_notes(base, notes)
        except DeskError as error:
            self.warn(f"Your notes are not saved. {error}")
            return None

    def batch(self, more: Sequence[Json] = ()) -> object:
        return self.draft.batch(self.packet["state_hash"], more)

    def submit(self, more: Sequence[Json] = ()) -> Json:
        """Send the draft, with `more` actions. A rejected draft is kept, and so are answers while the day is open."""
        return self.take_result(self.session.submit(self.batch(more)))

    def send_in_background(self) -> Future[Json]:
        """For the claim, which has the planner play the whole period. Pass its result to `take_result`."""
        return in_background(partial(self.session.submit, self.batch()))

    def take_result(self, result: Json) -> Json:
        self._reload()
        self.draft.claim = None
        day_over = self.finished or self.checkpoint != self.draft.checkpoint
        if day_over and result["status"] == "rejected" and not self.watching:
            self._carry_over()
        elif day_over or self.watching:
            self.draft = Draft(self.checkpoint, guided=self.draft.guided)
        elif result["status"] != "rejected":
            self.draft.actions = []
        self.save()
        return result

    def _carry_over(self) -> None:
        """The day ended without this draft. What can still be sent stays in it, and the rest goes to the notes."""
        old = self.draft
        if self.finished:
            self.draft, unusable = Draft(self.checkpoint), [*old.actions, *old.answers, *old.conclusions]
        else:
            self.draft, unusable = replace(old, checkpoint=self.checkpoint, answers=[], guided=False), old.answers
            self.warn(f"The run had moved on to day {self.checkpoint}. Your draft is kept: check it against today.")
        try:
            self._saver.copy_to_notes(f"Not sent on day {old.checkpoint}", unusable)
        except DeskError as error:
            self.warn(f"What could not be sent is not saved. {error}")
        else:
            if unusable:
                self.warn(f"What could only be sent on day {old.checkpoint} is now in your notes.")
