"""The treasurer's memo, which names a route for a matter."""

from collections.abc import Sequence

from scenarios.generator.world import Paper, WorldPart

_TITLES = ("Treasurer's plan: {}", "From the treasurer: {}", "Treasury memo: {}")
_OPENINGS = (
    "I have been through the papers this morning.",
    "We discussed this at the morning meeting.",
    "Here is the plan as things stand.",
    "I have checked this against the rest of the week.",
)
_CLOSINGS = ("", "", " Please see it through.", " I am out of the office after today.", " No need to come back to me.")


def write(part: WorldPart, day: int, until: int, matter: Paper, route: Sequence[str], advice: str) -> None:
    dice = part.dice.named(f"memo {matter['id']}")
    part.add(
        day,
        "MEMO",
        "memo",
        dice.pick(_TITLES).format(matter["title"]),
        author="The treasurer",
        about=[matter["id"]],
        route=list(route),
        stands_until=f"day {until}",
        says=f"{dice.pick(_OPENINGS)} {advice}{dice.pick(_CLOSINGS)}",
    )
