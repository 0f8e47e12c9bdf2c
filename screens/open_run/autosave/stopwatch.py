"""Counting the time that a person spends on each day of a run, for their trainer."""

import secrets
import time
from collections import defaultdict
from contextlib import suppress

from engine.core.errors import DeskError
from engine.core.log.store import Store
from scenarios.runs.time_spent import ASIDE, TimeSpent

# A longer gap between two keys counts as this long: the person has probably left the desk.
LONGEST_PAUSE_S = 300
SAVE_EVERY_S = 5


class Stopwatch:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._last, self._last_active = time.monotonic(), 0.0
        self._unsaved: defaultdict[int, float] = defaultdict(float)

    def note_activity(self, day: int) -> None:
        now = time.monotonic()
        self._unsaved[day] += min(now - self._last, LONGEST_PAUSE_S)
        self._last, self._last_active = now, time.time()

    def save(self) -> None:
        """Adds to what is stored, so another window's time is kept. After a failure, the next call tries again."""
        if self._unsaved:
            with suppress(DeskError):
                self._store.revise_aside(ASIDE, self._added_to)
                self._unsaved.clear()

    def _added_to(self, stored: str) -> str:
        spent = TimeSpent.read(stored)
        spent.mark, spent.last_active = spent.mark or secrets.token_hex(8), round(self._last_active, 1)
        for day, seconds in self._unsaved.items():
            spent.seconds[day] = round(spent.seconds.get(day, 0) + seconds, 2)
        return spent.model_dump_json()
