"""The batch that a person is putting together, as plain data that can be saved and sent."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.core.batches.batch import Batch, Need
from engine.core.batches.intake import read_batch
from engine.core.domain import Domain
from engine.core.values import Json

SAVED_FIELDS = ("checkpoint", "actions", "answers", "conclusions", "unfinished", "guided")


def need_of(conclusion: Json) -> Need:
    return Need.of(conclusion["relation"], *conclusion["subject"])


@dataclass
class Draft:
    checkpoint: int
    actions: list[Json] = field(default_factory=list)
    answers: list[Json] = field(default_factory=list)
    # A conclusion that has no finding yet is saved, but is not sent.
    conclusions: list[Json] = field(default_factory=list)
    claim: Json | None = None
    # What was typed into each form that was left without saving, by the form's key.
    unfinished: dict[str, Json] = field(default_factory=dict)
    # Whether the guide is showing. Each day's draft takes it over from the last.
    guided: bool = False
    # For agents only: the parent that one named, and a message that is no batch, kept for the session to refuse.
    parent: str | None = None
    unreadable: tuple[object] | None = None

    @classmethod
    def handed_in(cls, message: object, checkpoint: int, domain: Domain) -> "Draft":
        """An agent's message as a draft, so that the screen can show it like a person's."""
        batch = read_batch(message, domain)
        if isinstance(batch, Batch) and isinstance(read_batch(parts := batch.to_dict(), domain), Batch):
            return cls(checkpoint, **parts)
        return cls(checkpoint, unreadable=(message,))

    def saved(self) -> str:
        return json.dumps({name: getattr(self, name) for name in SAVED_FIELDS})

    def entries(self) -> list[Json]:
        """All that the person has put into it."""
        forms = ({"form": key, **values} for key, values in self.unfinished.items())
        return [*self.actions, *self.answers, *self.conclusions, *forms]

    def batch(self, state_hash: str, more: Sequence[Json] = ()) -> object:
        if self.unreadable:
            return self.unreadable[0]
        return {
            "parent": self.parent or state_hash,
            "actions": [*self.actions, *more],
            "answers": self.answers,
            "conclusions": [each for each in self.conclusions if each["finding"]],
            "claim": self.claim,
        }

    def answer_to(self, panel_id: str) -> Json | None:
        return next((each for each in reversed(self.answers) if each["panel"].partition("@")[0] == panel_id), None)

    def conclusion_on(self, need: Need) -> Json | None:
        return next((each for each in reversed(self.conclusions) if need_of(each) == need), None)

    def concludes(self, need: Need) -> bool:
        """Whether there is both a finding and something cited for it."""
        given = self.conclusion_on(need)
        return bool(given and given["finding"] and given.get("premises"))

    def put_answer(self, answer: Json) -> None:
        self.drop_answer(answer["panel"])
        self.answers.append(answer)

    def drop_answer(self, panel_id: str) -> None:
        self.answers = [each for each in self.answers if each["panel"] != panel_id]

    def put_conclusion(self, conclusion: Json) -> None:
        self.drop_conclusion(need_of(conclusion))
        self.conclusions.append(conclusion)

    def drop_conclusion(self, need: Need) -> None:
        self.conclusions = [each for each in self.conclusions if need_of(each) != need]
