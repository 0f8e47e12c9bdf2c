"""About how many tokens an evaluation of a model will bill, worked out before any is spent."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from typing import Any, NamedTuple, cast

from desk.models.settings import ModelSettings
from desk.protocol.briefing import GuideOnce
from desk.protocol.lines import as_text
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS
from desk.protocol.tools import strict_parameters
from engine.core.session.session import Session
from engine.core.values import Json
from scenarios.agents import agent

# By GPT-2's tokenizer, on the desk's own JSON.
CHARACTERS_A_TOKEN = 2.8
# Planning a long world takes a minute, so its first days stand for the rest.
DAYS_PLAYED = 15


class Estimate(NamedTuple):
    """In tokens, for one episode."""

    billed: int
    context: int


class _DaySizes(NamedTuple):
    """In characters."""

    whole_packet: int
    changes: int
    batch: int
    result: int


class _Enough(Exception):
    pass


class _Measured:
    """A session that notes the size of what a model would be shown, and would send, on each day."""

    def __init__(self, session: Session) -> None:
        self._session, self._view = session, GuideOnce(session)
        self.days: list[_DaySizes] = []

    def submit(self, batch: Json) -> Json:
        if "claim" in batch or len(self.days) == DAYS_PLAYED:
            raise _Enough
        shown = self._session.packet(), self._view.packet()
        result = self._view.submit(batch)
        self.days.append(_DaySizes(*(len(as_text(each)) for each in (*shown, batch, result))))
        return result

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)


def estimate(session: Session, settings: ModelSettings) -> Estimate:
    """For the shortest sound episode: one packet and one batch a day, then the claim. It uses up the session."""
    measured = _Measured(session)
    with suppress(_Enough):
        agent("reference")(cast(Session, measured))
    played = measured.days
    later = islice(cycle(played[1:] or played), session.packet()["checkpoints"] - len(played))
    claim = _DaySizes(len(as_text(session.packet())), 0, 0, 0)
    calls = [round(size / CHARACTERS_A_TOKEN) for size in _calls([*played, *later, claim], settings)]
    # The limit is checked between calls, so one more can start just under it.
    most = settings.token_limit + max(calls) if settings.token_limit else sum(calls)
    return Estimate(min(sum(calls), most), max(calls))


def _calls(days: list[_DaySizes], settings: ModelSettings) -> Iterator[int]:
    """The characters of each call, in and out. A provider bills the whole history each time."""
    told = (
        len(each.help) + len(as_text(strict_parameters(name))) * settings.tools for name, each in OPERATIONS.items()
    )
    history = opening = len(settings.system_prompt or "") + len(INSTRUCTIONS) + sum(told)
    for day in days:
        if settings.memory == "notes":
            yield opening + day.whole_packet + day.batch
            continue
        if settings.tools:
            yield history  # The call that asks for the packet.
        history += day.changes + day.batch
        yield history
        history += day.result
