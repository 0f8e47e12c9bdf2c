"""Taking a place in the queue of an approver whose answers are capped. It is a choice for today like any other."""

from collections.abc import Iterable
from functools import partial

from engine.core.batches.batch import Action
from engine.core.values import Cents, Day
from engine.funding.planning.options.option import Awaited, Option, Release, once

# One answer serves as many trades as wait for it.
_ANY_NUMBER = 1000


def asks_for(today: Day, options: Iterable[Option]) -> list[Option]:
    """One for each question and each morning on which these options could have it answered."""
    queued = {each.name: each for option in options for each in option.awaits}
    return [
        Option(
            f"ask {awaited.places.name} {name}",
            today,
            0,
            partial(_asking, awaited),
            uses={awaited.places: 1, once(f"question {awaited.question.key}"): 1},
            frees=[Release(awaited.answer.name, today, _ANY_NUMBER)],
        )
        for name, awaited in sorted(queued.items())
        if awaited.places
    ]


def _asking(awaited: Awaited, amount: Cents) -> list[Action]:
    return [awaited.question.ask] if awaited.question.ask else []
