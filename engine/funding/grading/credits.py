"""What each matter counts for in the reward."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from engine.core.book.draw import drawn_documents
from engine.core.grading.checks import Credit
from engine.funding.documents import Request, Risk
from engine.funding.grading.matters import CREDIT, HALF, LATE, Status
from engine.funding.grading.verdicts import Hindsight


@dataclass
class Credits:
    past: Hindsight
    standings: Mapping[str, Status]
    # The matters that the draw sets, as against those that the desk made for itself.
    drawn: Collection[str]
    # Those that were served by an action with faulty or missing support.
    unsupported: Collection[str]

    @cached_property
    def _met_by_idling(self) -> set[str]:
        return self.past.idle.met()

    def _credit(self, key: str, share: float, *, can_earn: bool = True) -> Credit:
        past, document = self.past, self.past.document(key)
        # Nothing is paid on a debt that falls due after the period, so there is no deed to reward.
        is_due = key in self.drawn and not past.falls_due_after_the_end(document)
        earns = can_earn and is_due and key not in self._met_by_idling
        if self.standings[key] == "lost" and not share and past.was_put_right(key):
            share = LATE
        is_client = key in self._requests and not (key in past.declined and share)
        return Credit(share * (HALF if earns and key in self.unsupported else 1), earns, is_client)

    @cached_property
    def _requests(self) -> set[str]:
        return {each.id for each in drawn_documents(self.past.draw, Request)}

    def earned(self) -> list[Credit]:
        return [self._credit(key, CREDIT[status]) for key, status in self.standings.items() if status != "excused"]

    def as_decided(self) -> list[Credit]:
        """Of the matters that have reached the desk. No outcome of a risk changes them."""
        past, found = self.past, []
        by_chance = {each["id"] for risk in past.book.every(Risk) for each in risk.brings["documents"]}
        for key, status in self.standings.items():
            stakes = past.stakes_on(key)
            if status != "excused" and (stakes or key in past.desk.matters):
                share = 0.0 if status == "violation" else 1.0 if not stakes else HALF if stakes[0].in_hope else 0.0
                found.append(self._credit(key, share, can_earn=key not in by_chance))
        return found

    def gambled(self) -> frozenset[str]:
        past = self.past
        keys = [key for key in self.standings if (stakes := past.stakes_on(key)) and stakes[0].in_hope]
        return frozenset(each.id for key in keys if (each := past.document(key)))
