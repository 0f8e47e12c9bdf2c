"""A class, live: a line for each learner, beside how the room has split."""

import asyncio
import time
from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static

from engine.core.errors import DeskError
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
from screens.widgets.dialog import Page
from screens.widgets.key_bar import KeyBar
from screens.widgets.rows import BLANK, Row, Rows, aside, said, section
from screens.widgets.text import BAD, FACT, GOOD, HEADING, MUTED, WARNING, TextPart, counted, text

POLL_SECONDS = 1.0
BAR_CELLS = 10
MOST_NAMES = 8


class RoomScreen(Screen[None]):
    HELP = (
        f"Each learner's day, and how the room chose on its first attempts. ! marks someone who may be stuck: "
        f"{STUCK_AFTER_REJECTIONS} batches rejected today, {minutes(QUIET_AFTER_S)} without a key, or "
        f"{minutes(STUCK_AFTER_S)} on one day. Nothing here changes a run."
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
        Binding("tab", "app.focus_next", "Pane", key_display="Tab", id="next-pane", tooltip="Scroll the other pane"),
        Binding("escape,q", "leave", "Leave", id="leave"),
    ]

    def __init__(self, room: Room, *, hide_names: bool = False) -> None:
        super().__init__()
        self.room, self.hiding, self.trouble = room, hide_names, ""
        self.seats = room.seats()
        self.totals = Static(id="totals")
        self.views = {"learners": Rows(id="learners", classes="pane"), "split": Rows(wrap=True, classes="pane")}

    def compose(self) -> ComposeResult:
        yield self.totals
        yield Container(*self.views.values(), id="stage")
        yield KeyBar()

    def on_mount(self) -> None:
        self.views["learners"].border_title = "Learners"
        self.views["split"].border_title = "How the room split"
        self.show()
        self.run_worker(self._follow())

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                self.seats, self.trouble = await asyncio.to_thread(self.room.seats), ""
            except DeskError as error:
                self.trouble = str(error)
            self.show()

    def name_of(self, seat: Seat) -> str:
        if self.hiding:
            return f"Learner {seat.number}"
        shared = sum(each.name == seat.name for each in self.seats) > 1
        return seat.name + f" ({seat.number})" * shared

    def show(self) -> None:
        now, runs = time.time(), [seat.now for seat in self.seats if seat.now]
        stuck, done = sum(bool(each.stuck(now)) for each in runs), sum(each.qualified is not None for each in runs)
        counts = f"  {counted(len(self.seats), 'learner')}  {done} done  "
        self.totals.update(
            text((self.trouble, BAD))
            if self.trouble
            else text(
                (self.room.folder.absolute().name, HEADING),
                counts,
                (f"{stuck} stuck", WARNING if stuck else MUTED),
                ("  Names are hidden" * self.hiding, MUTED),
            )
        )
        rows = [self._learner(seat, now) for seat in self.seats]
        self.views["learners"].show(rows or [aside("Nobody has joined yet.")], keep_place=True)
        self.views["split"].show(list(self._split()) or [aside("Nobody has ended a day yet.")], keep_place=True)

    def _learner(self, seat: Seat, now: float) -> Row:
        run, state = seat.now, _state(seat, now)
        day = f"day {run.day}/{run.days}" if run else ""
        notes = text(f"{day:<9}"), text((f"{state[0]:<20}", state[1])), text((_retries(seat.retries), MUTED))
        alarm = seat.trouble or (run and run.stuck(now))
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
            follower = Follower(seat.path)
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

    def action_leave(self) -> None:
        if self.is_active:
            self.dismiss()


def _state(seat: Seat, now: float) -> tuple[str, str]:
    if (run := seat.now) is None or seat.trouble:
        return ("cannot be read", BAD) if seat.trouble else ("", MUTED)
    if run.qualified is not None:
        return ("✓ qualified", GOOD) if run.qualified else ("✗ not qualified", BAD)
    if why := run.stuck(now):
        return why, WARNING
    begun = run.last_active or run.choices
    return "has yet to claim" if run.finished else "playing" if begun else "not started", MUTED


def _retries(count: int) -> str:
    return f"{'1 retry' if count == 1 else f'{count} retries' if count else '':<9}"
