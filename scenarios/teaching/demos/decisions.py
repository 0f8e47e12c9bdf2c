"""What a candidate chose on a day, in words."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from engine.core.batches.batch import Action, Batch
from engine.core.batches.intake import parse_batch
from engine.core.documents.fields import split_reference
from engine.core.domain import Domain
from engine.core.log.played_day import PlayedDay
from engine.core.values import spaced


class Decision(NamedTuple):
    """An action that was taken, or that the bank's controls stopped."""

    # The action and the documents that it names: the same words for the same choice on any seed.
    choice: str
    # Its other fields, such as an amount.
    terms: tuple[str, ...]
    stopped: bool

    def __str__(self) -> str:
        return self.choice + f" ({', '.join(self.terms)})" * bool(self.terms) + ": stopped by controls" * self.stopped


def decisions(day: PlayedDay, domain: Domain) -> Iterator[Decision]:
    """In the order submitted. A batch with a typo in it decided nothing, and is left out."""
    for submission in day.submissions:
        stopped = any(error.kind == "control" for error in submission.errors)
        if stopped or submission.took_effect:
            batch = parse_batch(submission.batch, domain)
            if isinstance(batch, Batch):
                yield from (_decision(action, stopped, domain) for action in batch.actions)


def _decision(action: Action, stopped: bool, domain: Domain) -> Decision:
    named = list(action.named())
    ids = ", ".join(split_reference(reference)[0] for _, reference, _ in named)
    others = action.model_dump(mode="json", exclude_defaults=True, exclude={"type", *(name for name, _, _ in named)})
    terms = tuple(f"{name.replace('_', ' ')} {_words(name, value, domain)}" for name, value in others.items())
    return Decision(f"{action.type.replace('_', ' ').capitalize()} {ids}".strip(), terms, stopped)


def _words(name: str, value: object, domain: Domain) -> str:
    """As the documents would word a field of this name."""
    if isinstance(value, list):
        return " ".join(_words(name, each, domain) for each in value)
    if isinstance(value, dict):
        return " ".join(_words(key, each, domain) for key, each in value.items())
    for kind in domain.kinds.values():
        if name in kind.fields and kind.fields[name].type in ("money", "rate", "date"):
            with suppress(ValueError):
                return kind.fields[name].words(str(value))
    return spaced(str(value))
