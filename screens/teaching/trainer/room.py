"""A class, live: a line for each learner, beside how the room has split."""

import asyncio
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static

from engine.core.errors import DeskError
from scenarios.teaching.classes import controls
from scenarios.teaching.classes.register import Register, Standing
from scenarios.teaching.classes.room import (
    QUIET_AFTER_S,
    STUCK_AFTER_REJECTIONS,
    STUCK_AFTER_S,
    Room,
    Seat,
    minutes,
    splits,
)
from scenarios.teaching.demos.watching import Follower
from screens.teaching.trainer.replay import ReplayScreen
from screens.teaching.trainer.time_limit import TimeLimit
from screens.widgets.dialog import Confirm, Page, ask
from screens.widgets.key_bar import KeyBar, key_for
from screens.widgets.rows import BLANK, Row, Rows, aside, said, section
from screens.widgets.text import BAD, FACT, GOOD, HEADING, MUTED, WARNING, TextPart, counted, text

POLL_SECONDS = 1.0
BAR_CELLS = 10
MOST_NAMES = 8


class RoomScreen(Screen[None]):
    HELP = (
        f"Each learner's day, and how the room chose on its first attempts. ! marks someone who may be stuck: "
        f"{STUCK_AFTER_REJECTIONS} batches rejected today, {minutes(QUIET_AFTER_S)} without a key, or "
        f"{minutes(STUCK_AFTER_S)} on one day. Nothing here changes a run. In an exam, verdicts and choices stay off "
        "the screen until you release it."
    )
    DEFAULT_CSS = """
    RoomScreen {
        & #totals { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }
        & .pane { width: 1fr; height: 1fr; padding: 0 0 0 1; }
        &.-wide #stage { layout: horizontal; }
        &.-wide #learners { min-width: 74; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open run", id="open-learner", tooltip="Follow this learner's run, day by day"),
        Binding("n", "names", "Hide names", id="hide-names", tooltip="Numbers in place of names, for the projector"),
        Binding("l", "link", "Link", id="learner-link", tooltip="This learner's private link, to give back to them"),
        Binding("r", "release", "Release", id="release", tooltip="End the exam, and open its marks and debriefs"),
        Binding("j", "joining", "Joining", id="joining", tooltip="Turn newcomers away, or let them join again"),
        Binding("m", "time_limit", "Minutes", id="time-limit", tooltip="How long each learner has, from joining"),
        Binding("x,delete", "remove", "Remove", id="remove-learner", tooltip="Take a stray entry out of the class"),
        Binding("tab", "app.focus_next", "Pane", key_display="Tab", id="next-pane", tooltip="Scroll the other pane"),
        Binding("escape,q", "leave", "Leave", id="leave"),
    ]

    def __init__(self, room: Room, *, hide_names: bool = False) -> None:
        super().__init__()
        self.room, self.hiding, self.trouble = room, hide_names, ""
        self.seats, self._reading = room.seats(), asyncio.Lock()
        self.totals = Static(id="totals")
        self.views = {"learners": Rows(id="learners", classes="pane"), "split": Rows(wrap=True, classes="pane")}

    def compose(self) -> ComposeResult:
        yield self.totals
        yield Container(*self.views.values(), id="stage")
        yield KeyBar()

    def on_mount(self) -> None:
        self.views["learners"].border_title = "Learners"
        self.show()
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self._read()

    async def _read(self) -> None:
        async with self._reading:
            try:
                self.seats, self.trouble = await asyncio.to_thread(self.room.seats), ""
            except DeskError as error:
                self.trouble = str(error)
        self.show()
        self.refresh_bindings()

    def name_of(self, seat: Seat) -> str:
        if self.hiding:
            return f"Learner {seat.number}"
        shared = sum(each.name == seat.name for each in self.seats) > 1
        return seat.name + f" ({seat.number})" * shared

    def show(self) -> None:
        now, register = time.time(), self.room.register
        stuck = sum(bool(seat.stuck(now)) for seat in self.seats)
        done = sum(seat.now.claimed for seat in self.seats if seat.now)
        counts = f"  {counted(len(self.seats), 'learner')}  {done} done  "
        self.totals.update(
            text((self.trouble, BAD))
            if self.trouble
            else text(
                (self.room.folder.absolute().name, HEADING),
                counts,
                (f"{stuck} stuck", WARNING if stuck else MUTED),
                (_notice(register), FACT),
                ("  Names are hidden" * self.hiding, MUTED),
            )
        )
        rows = [self._learner(seat, now) for seat in self.seats]
        self.views["learners"].show(rows or [aside("Nobody has joined yet.")], keep_place=True)
        if register and register.withholds_marks:
            title, rows = "The exam", self._exam(register)
        else:
            title, rows = "How the room split", list(self._split()) or [aside("Nobody has ended a day yet.")]
        self.views["split"].border_title = title
        self.views["split"].show(rows, keep_place=True)

    def _exam(self, register: Register) -> list[Row]:
        keys = {
            "joining": "closes joining." if register.joining else "opens joining.",
            "time-limit": "sets the time limit.",
            "remove-learner": "removes the entry under the cursor.",
            "release": "ends the exam, and opens its marks and debriefs.",
        }
        offers = [said((key_for(self, name), HEADING), f" {words}") for name, words in keys.items()]
        return [said(register.state_words), BLANK, *offers]

    def _learner(self, seat: Seat, now: float) -> Row:
        run, state = seat.now, _state(seat, now)
        day = f"day {run.day}/{run.days}" if run else ""
        last = _time_left(seat, now) or _retries(seat.retries)
        notes = text(f"{day:<9}"), text((f"{state[0]:<20}", state[1])), text((f"{last:<12}", MUTED))
        alarm = seat.trouble or seat.stuck(now)
        return Row(text(self.name_of(seat)), seat.number, text(("! " if alarm else "  ", WARNING)), notes)

    def _split(self) -> Iterator[Row]:
        for day, choices in splits(self.seats).items():
            total = sum(len(seats) for _, seats in choices)
            rows = []
            for choice, seats in choices:
                named = not self.hiding and len(choices) > 1 and len(seats) <= MOST_NAMES
                who: TextPart = (f"  {', '.join(map(self.name_of, seats))}", MUTED) if named else ""
                bar = "█" * max(1, round(BAR_CELLS * len(seats) / total))
                rows.append(said(choice, who, mark=text((f"{len(seats):>3} ", FACT), f"{bar:<{BAR_CELLS}} ")))
            yield from section(f"Day {day}: {total} of {len(self.seats)} decided", rows)

    @property
    def seat(self) -> Seat | None:
        return next((each for each in self.seats if each.number == self.views["learners"].value), None)

    def on_rows_clicked(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if (seat := self.seat) and seat.now:
            is_collected = seat.standing is Standing.RELEASED
            follower = Follower(seat.path, abandoned=is_collected, withheld=self.room.withholds_marks)
            self.app.push_screen(ReplayScreen(None, follower, alias=self.name_of(seat) if self.hiding else None))
        elif seat and seat.trouble:
            why = seat.trouble.replace(str(seat.path), "The run") if self.hiding else seat.trouble
            self.app.push_screen(Page(self.name_of(seat), [said(why)], classes="-small"))

    def action_names(self) -> None:
        self.hiding = not self.hiding
        self.show()

    def action_link(self) -> None:
        if (seat := self.seat) is None:
            return
        if self.hiding or seat.link is None:
            why = "Links stay off the screen while names are hidden." if seat.link else "Hand-ins have no links."
            self.notify(why)
            return
        rows = [said((seat.link, FACT)), BLANK, aside("Whoever has this link can play the run, so give it in private.")]
        self.app.push_screen(Page(self.name_of(seat), rows))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        register = self.room.register
        allowed = {
            "release": self.room.withholds_marks,
            "time_limit": self.room.withholds_marks,
            "joining": bool(register and not register.released),
            "remove": bool(register),
        }
        return allowed.get(action, True)

    @work
    async def action_release(self) -> None:
        playing = sum(not seat.now.claimed for seat in self.seats if seat.now)
        unfinished = f" {counted(playing, 'unfinished paper')} will be marked as sent so far." * bool(playing)
        question = f"Every learner will see their mark and the answers.{unfinished} This cannot be undone."
        if await ask(Confirm("End the exam?", question)):
            await self._change(controls.release)

    @work
    async def action_joining(self) -> None:
        if register := self.room.register:
            await self._change(partial(controls.set_joining, is_open=not register.joining))

    @work
    async def action_time_limit(self) -> None:
        if (register := self.room.register) and (limit := await ask(TimeLimit(register.minutes))) is not None:
            await self._change(partial(controls.set_time_limit, minutes=limit))

    @work
    async def action_remove(self) -> None:
        if (seat := self.seat) is None:
            return
        question = (
            "Their link will stop working, and the report will leave them out. "
            f"`desk links DIR --restore {seat.number}` brings them back."
        )
        if await ask(Confirm(f"Remove {self.name_of(seat)}?", question)):
            await self._change(partial(controls.set_removed, number=seat.number, is_removed=True))

    async def _change(self, change: Callable[[Path], object]) -> None:
        try:
            await asyncio.to_thread(change, self.room.folder)
        except DeskError as error:
            self.app.push_screen(Page("That could not be done", [said(str(error))], classes="-small"))
        await self._read()

    def action_leave(self) -> None:
        if self.is_active:
            self.dismiss()


def _notice(register: Register | None) -> str:
    if register is None or register.joining:
        return ""
    return "  Released" if register.released else "  Joining is closed"


def _state(seat: Seat, now: float) -> tuple[str, str]:
    if (run := seat.now) is None or seat.trouble:
        return ("cannot be read", BAD) if seat.trouble else ("", MUTED)
    if run.qualified is not None:
        return ("✓ qualified", GOOD) if run.qualified else ("✗ not qualified", BAD)
    if run.claimed:
        return "handed in", FACT
    if seat.standing is not Standing.OPEN:
        return ("✗ left unfinished", BAD) if seat.standing is Standing.RELEASED else ("time is up", WARNING)
    if why := run.stuck(now):
        return why, WARNING
    begun = run.last_active or run.choices or run.day > 1
    return "has yet to claim" if run.finished else "playing" if begun else "not started", MUTED


def _time_left(seat: Seat, now: float) -> str:
    if seat.ends_at and seat.standing is Standing.OPEN and seat.now and not seat.now.claimed:
        return f"{minutes(max(0, seat.ends_at - now))} left"
    return ""


def _retries(count: int) -> str:
    return "1 retry" if count == 1 else f"{count} retries" if count else ""
