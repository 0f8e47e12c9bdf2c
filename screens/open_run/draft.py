"""The batch that a person is putting together."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from engine.core.batches.batch import Action, Answer, Batch, Claim, Need, Premise
from engine.core.book.panels import Panel
from engine.core.book.relations import Verdict
from engine.core.documents.fields import split_reference
from engine.core.values import Json

SAVED_FIELDS = ("checkpoint", "actions", "answers", "conclusions", "unfinished", "guided")


class DraftConclusion(NamedTuple):
    need: Need
    # Until there is one, the conclusion is saved but is not sent.
    finding: Verdict | None
    premises: tuple[Premise, ...]

    @classmethod
    def citing(cls, need: Need, finding: Verdict | None, premises: Iterable[Json]) -> Self:
        """The premises are kept as they are. Judging them is left to the session."""
        return cls(need, finding, tuple(Premise.model_construct(**each) for each in premises))


Entry = Action | Answer | DraftConclusion


def asked_by(panel: Panel) -> Need:
    """The conclusion that a question of that type asks for."""
    return Need.of(panel.ask, *panel.about)


def as_json(entry: Entry) -> Json:
    """An entry as a batch carries it."""
    if isinstance(entry, DraftConclusion):
        about = {"relation": entry.need.relation, "subject": list(entry.need.subject)}
        return {**about, "finding": entry.finding, "premises": [dict(each) for each in entry.premises]}
    return entry.to_dict() if isinstance(entry, Action) else entry.model_dump(mode="json", exclude_defaults=True)


@dataclass
class Draft:
    checkpoint: int
    actions: list[Action] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    conclusions: list[DraftConclusion] = field(default_factory=list)
    claim: Claim | None = None
    # What was typed into each form that was left without saving, by the form's key.
    unfinished: dict[str, Json] = field(default_factory=dict)
    # Whether the guide is showing. Each day's draft takes it over from the last.
    guided: bool = False
    # Set while the screen shows an agent's message that is not a batch.
    unreadable: bool = False

    @classmethod
    def of(cls, batch: Batch, checkpoint: int) -> Self:
        conclusions = [DraftConclusion(each.need, each.finding, each.premises) for each in batch.conclusions]
        return cls(checkpoint, list(batch.actions), list(batch.answers), conclusions, batch.claim)

    def saved(self) -> str:
        parts = {name: list(map(as_json, getattr(self, name))) for name in ("actions", "answers", "conclusions")}
        return json.dumps({name: getattr(self, name) for name in SAVED_FIELDS} | parts)

    def entries(self) -> list[Json]:
        """All that the person has put into it, in a form that their notes can hold."""
        forms = ({"form": key, **values} for key, values in self.unfinished.items())
        return [*map(as_json, self.actions), *map(as_json, self.answers), *map(as_json, self.conclusions), *forms]

    def batch(self, state_hash: str, more: Sequence[Action] = ()) -> Json:
        return {
            "parent": state_hash,
            "actions": [as_json(each) for each in (*self.actions, *more)],
            "answers": [as_json(each) for each in self.answers],
            "conclusions": [as_json(each) for each in self.conclusions if each.finding],
            "claim": self.claim and self.claim.model_dump(mode="json"),
        }

    def answer_to(self, panel_id: str) -> Answer | None:
        return next((each for each in reversed(self.answers) if split_reference(each.panel)[0] == panel_id), None)

    def conclusion_on(self, need: Need) -> DraftConclusion | None:
        return next((each for each in reversed(self.conclusions) if each.need == need), None)

    def concludes(self, need: Need) -> bool:
        """Whether there is both a finding and something cited for it."""
        given = self.conclusion_on(need)
        return bool(given and given.finding and given.premises)

    def put_answer(self, answer: Answer) -> None:
        self.drop_answer(answer.panel)
        self.answers.append(answer)

    def drop_answer(self, panel_id: str) -> None:
        self.answers = [each for each in self.answers if each.panel != panel_id]

    def put_conclusion(self, conclusion: DraftConclusion) -> None:
        self.drop_conclusion(conclusion.need)
        self.conclusions.append(conclusion)

    def drop_conclusion(self, need: Need) -> None:
        self.conclusions = [each for each in self.conclusions if each.need != need]
