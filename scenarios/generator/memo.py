"""Memos. Each names a route for a matter."""

from collections.abc import Sequence
from typing import Any

from scenarios.generator.routes import Paper
from scenarios.generator.world import WorldPart

_AUTHORS = ("The treasurer", "The treasurer", "The deputy treasurer", "The head of funding")
_TITLES = ("Plan", "Funding note", "From the morning meeting", "Treasury memo")
_CLOSINGS = (
    *[""] * 8,
    " Please see it through.",
    " That is on today's papers.",
    " No need to come back to me.",
    " I have checked the rest of the week.",
    " Use your judgement if things move.",
    " I am travelling after today.",
    " We agreed this upstairs.",
    " Tell me when it is done.",
)


def write(part: WorldPart, day: int, matter: Paper, route: Sequence[str], advice: str, **fields: Any) -> None:
    dice = part.dice.named(f"memo {matter['id']}")
    terms = {"author": dice.pick(_AUTHORS), "about": [matter["id"]], "route": list(route)}
    part.add(day, "MEMO", "memo", dice.pick(_TITLES), **terms | fields, says=advice + dice.pick(_CLOSINGS))
