"""The run that a person has on screen: today's packet, the book behind it, and their draft batch."""

from collections.abc import Callable, Container, Sequence
from concurrent.futures import Future
from dataclasses import replace

from engine.core.batches.batch import Action, Batch, Need
from engine.core.batches.intake import check_names
from engine.core.book.panels import Panel
from engine.core.book.receipts import Receipt
from engine.core.documents import Document
from engine.core.errors import DeskError, Problem
from engine.core.log.played_day import PlayedDay
from engine.core.log.records import Submission
from engine.core.session.packet import SECTIONS
from engine.core.values import Json, date_words
from scenarios.runs.run import Run, play_of
from screens.domains import lens_for
from screens.domains.lens import Due, Ground, LimitStanding
from screens.open_run.autosave.saver import Saver
from screens.open_run.draft import Draft, as_json, asked_by
from screens.open_run.planner_thread import in_background
from screens.widgets.text import weekday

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
        header = self.play.header
        self.title, self.checkpoints, self.practice = header.draw["title"], header.checkpoints, not header.protected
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
        """Copy what the screens show, so that it stays as it is until this window next submits."""
        packet, state = self.session.packet(), self.play.state
        self.state_hash, self.submissions_left = state.state_hash, state.submissions_left
        self.ending, self.finished, self.claimed = state.finished, state.finished is not None, state.claimed
        # The book holds no future event, and all that it holds is one `read` away for any candidate.
        self.book = state.book.copy()
        self.checkpoint = self.book.checkpoint
        self.receipts: list[Receipt] = list(state.receipts.values())
        # The ids of the receipts that today's packet tells of.
        self.news: set[str] = {each["id"] for each in packet["receipts"]}
        self.sections = {name: [self.book[each["id"]] for each in packet[name]] for name in SECTIONS}
        self.on_desk = [each for name in SECTIONS if name != "panels" for each in self.sections[name]]
        self.panels = [each for each in self.sections["panels"] if isinstance(each, Panel)]
        self._working: Json | None = None
        self._history: list[PlayedDay] | None = None
        self.limits: list[LimitStanding] = self.lens.limits(self)
        # The documents with a superseded term that still bears on an open matter.
        self.changed: set[str] = {each["source"] for each in packet.get("failed_premises", ())}
        last = next((each for each in reversed(self.play.records) if isinstance(each, Submission)), None)
        self._sent_today = last if last and last.checkpoint == self.checkpoint else None

    @property
    def now(self) -> str:
        return f"{weekday(self.book.today)} {date_words(self.book.clock)}"

    @property
    def dues(self) -> list[Due]:
        """The open matters, the most urgent first. A limit that is in breach counts as due tonight."""
        unmet = (each for each in self.limits if each.due or each.breached)
        limits = [Due(each.limit, each.due or self.book.today.close) for each in unmet]
        return sorted([*self.lens.dues(self.book), *limits], key=lambda each: each.at)

    @property
    def is_busy(self) -> bool:
        """Whether the morning has more in it than the panes show well."""
        dues = [] if self.finished else self.dues
        return len(dues) > 2 or sum(each.document.kind != "obligation" for each in dues) > 1

    @property
    def was_stopped(self) -> bool:
        """Whether the bank's controls stopped the last batch that was sent today."""
        return bool(self._sent_today and any(each.kind == "control" for each in self._sent_today.errors))

    def stopped_actions(self) -> dict[int, str]:
        """By place in the draft, why the controls stopped an action that is still in it as it was sent."""
        if not (self._sent_today and self.was_stopped):
            return {}
        sent, drafted = self._sent_today.batch["actions"], [each.to_dict() for each in self.draft.actions]
        # Cash and capital are tested on the whole batch, so any change to it may have mended those.
        standing = (
            each for each in self._sent_today.errors if sent == drafted or each.code not in ("no_cash", "no_capital")
        )
        return {drafted.index(sent[each.place]): each.message for each in standing if sent[each.place] in drafted}

    @property
    def archive(self) -> list[Document]:
        listed = {each.id for each in self.on_desk}
        return [
            each for _, each in sorted(self.book.documents.items()) if each.id not in listed and each.kind != "panel"
        ]

    @property
    def figures_asked(self) -> list[str]:
        """The measures that today's panels ask for, none of which may be on screen."""
        return [each.ask for each in self.panels if each.type == "number"]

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

    def problem_with(self, action: Action) -> Problem | None:
        """Why an action is not well formed today. Nothing here asks whether it is allowed."""
        problems = check_names(Batch.model_construct(parent="-", actions=(action,)), self.book, self.domain)
        return problems[0]._replace(path=problems[0].path.removeprefix("actions[0]").lstrip(".")) if problems else None

    def grounds(self, action: Action) -> list[Ground]:
        """The conclusions that must be sent with an action."""
        return [] if self.problem_with(action) else self.lens.grounds(action, self.book)

    @property
    def drafted(self) -> list[Action]:
        """The draft's actions that are well formed today."""
        return [each for each in self.draft.actions if not self.problem_with(each)]

    @property
    def named(self) -> list[str]:
        """The documents that the draft's actions name."""
        return [self.book[reference].id for action in self.drafted for _, reference, _ in action.named()]

    def given(self, ground: Ground) -> Need | None:
        """The option that the draft has a conclusion on. For a refusal, its finding must be a reason."""
        begun = [(need, each.finding) for need in ground.options if (each := self.draft.conclusion_on(need))]
        return next((need for need, finding in begun if finding in ground.reasons or not ground.reasons), None)

    def uncited(self, need: Need) -> list[str]:
        """The subjects that a yes compares, and from which the draft's conclusion cites nothing."""
        given = self.draft.conclusion_on(need)
        if not given or given.finding != "holds" or need.relation not in self.lens.comparing:
            return []
        return [each for each in need.subject if all(premise.source != each for premise in given.premises)]

    def covered(self, ground: Ground) -> bool:
        need = self.given(ground)
        return need is not None and self.draft.concludes(need) and not self.uncited(need)

    def answered(self, panel: Panel) -> bool:
        if panel.type == "conclusion":
            return self.draft.concludes(asked_by(panel))
        return self.draft.answer_to(panel.id) is not None

    @property
    def asked(self) -> set[Need]:
        """The relations that today's questions ask about."""
        return {asked_by(each) for each in self.panels if each.type == "conclusion"}

    def wanted(self, besides: Container[Ground] = ()) -> set[Need]:
        """Every relation that a panel asks or an action in the draft could use."""
        grounds = [ground for each in self.draft.actions for ground in self.grounds(each) if ground not in besides]
        return self.asked | {need for ground in grounds for need in ground.options}

    def replace_action(self, place: int, action: Action | None) -> None:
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

    def batch(self, more: Sequence[Action] = ()) -> Json:
        return self.draft.batch(self.state_hash, more)

    def submit(self, more: Sequence[Action] = ()) -> Json:
        """Send the draft, with `more` actions. A rejected draft is kept, and so are answers while the day is open."""
        return self.take_result(self.session.submit(self.batch(more)))

    def send_in_background(self, message: object) -> Future[Json]:
        """For what may be a claim, which has the planner play the whole period. Pass its result to `take_result`."""
        snapshot = self.play.snapshot()

        def send() -> Json:
            if self.finished and not self.claimed:
                snapshot.grade()  # The two share a judge, so the planning is over before the run is locked.
            return self.session.submit(message)

        return in_background(send)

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
            self.draft, unusable = Draft(self.checkpoint), replace(old, unfinished={}).entries()
        else:
            self.draft = replace(old, checkpoint=self.checkpoint, answers=[], guided=False)
            unusable = [as_json(each) for each in old.answers]
            self.warn(f"The run had moved on to day {self.checkpoint}. Your draft is kept: check it against today.")
        try:
            self._saver.copy_to_notes(f"Not sent on day {old.checkpoint}", unusable)
        except DeskError as error:
            self.warn(f"What could not be sent is not saved. {error}")
        else:
            if unusable:
                self.warn(f"What could only be sent on day {old.checkpoint} is now in your notes.")
