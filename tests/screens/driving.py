"""A person at the keyboard, for tests: keys go in as a terminal sends them, and the screen is read back as text."""

import asyncio
import json
from contextlib import asynccontextmanager, nullcontext
from functools import wraps
from pathlib import Path

from textual import events
from textual._context import visible_screen_stack
from textual.keys import _character_to_key
from textual.widgets import Static

from scenarios.runs.run import start
from screens.apps.desk_app import DeskApp
from screens.widgets.rows import Rows

SMALL, LARGE = (80, 24), (160, 50)
PATIENCE_S = 120
SCENARIO = Path(__file__).with_name("small.yaml")


def small_run(day=1, scenario=SCENARIO, **options):
    """The small desk, held until a morning."""
    run = start(scenario, **options)
    for _ in range(day - 1):
        run.session.submit({"parent": run.session.packet()["state_hash"], "actions": ["hold"]})
    return run


def variant(tmp_path, *documents, **swaps):
    case = SCENARIO.read_text().replace("documents:\n", "documents:\n" + "".join(f"  - {each}\n" for each in documents))
    for old, new in swaps.values():
        case = case.replace(old, new)
    (path := tmp_path / "variant.yaml").write_text(case)
    return path


def asynchronous(test):
    @wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class Person:
    def __init__(self, pilot):
        self.pilot, self.app, self.keys = pilot, pilot.app, 0
        # Whether frames are drawn between the keys of one burst, which trebles the time.
        self.watching = False

    @property
    def screen(self):
        return self.app.screen

    @property
    def at(self):
        return type(self.app.screen).__name__

    @property
    def draft(self):
        return self.app.screen_stack[1].open_run.draft

    @property
    def saved(self):
        """The draft as the run file holds it."""
        return json.loads(self.draft.saved())

    async def press(self, *keys):
        """All at once, as fast typing arrives. Returns when the app has dealt with the last."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            name = _character_to_key(character) if character and not character.isalnum() else key
            self.app.post_message(events.Key(name, character))
        self.keys += len(keys)
        with nullcontext() if self.watching else self.app.batch_update():
            await self.app.settle()
            await self.until(lambda: not self.app.keys_waiting)

    async def type(self, words):
        await self.press(*words)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_S):
            while not condition() and self.app.is_running:
                await asyncio.sleep(0.002)
        if self.app._exception:
            raise self.app._exception

    async def move_to(self, wanted, rows=None):
        """Arrow keys, to the first row whose value satisfies `wanted`."""
        rows = rows or self.app.focused
        assert isinstance(rows, Rows)
        places = [place for place, row in enumerate(rows.rows) if row.value is not None]
        target = next(place for place in places if wanted(rows.rows[place].value))
        steps = places.index(target) - places.index(rows.cursor)
        await self.press(*["down" if steps > 0 else "up"] * abs(steps))

    async def click(self, words, *, last=False):
        """On the first place where some words show."""
        lines = list(enumerate((await self.sees()).split("\n")))
        y, line = next(each for each in (lines[::-1] if last else lines) if words in each[1])
        await self.pilot.click(offset=(line.index(words), y))
        await self.press()

    async def choose(self, value):
        await self.move_to(lambda each: each == value, self.screen.list)
        await self.press("enter")

    async def sees(self):
        """What is on the screen, a line to a row."""
        frames = []
        while len(frames) < 3 or len(set(frames[-2:])) > 1:
            await self.pilot.pause(0)
            drawn = asyncio.Event()
            self.screen.call_after_refresh(drawn.set)
            await self.until(drawn.is_set)
            # Textual sets this for its own frames. Without it, a dialog that is due a repaint has nothing behind it.
            visible_screen_stack.set(self.app._background_screens)
            frames.append("\n".join(strip.text.rstrip() for strip in self.screen._compositor.render_strips()))
        return frames[-1]

    async def reads(self):
        """The words in the screen's lists and labels, however they are wrapped or scrolled."""
        await self.press()
        rows = (row for each in self.screen.query(Rows) for row in each.rows[:500])
        lines = [" ".join(part.plain for part in (row.mark, row.text, *row.notes)) for row in rows]
        return " ".join(" ".join([*lines, *(str(each.content) for each in self.screen.query(Static))]).split())


@asynccontextmanager
async def seated(run=None, size=SMALL):
    async with DeskApp(run).run_test(size=size, notifications=True) as pilot:
        person = Person(pilot)
        await person.press()
        yield person
