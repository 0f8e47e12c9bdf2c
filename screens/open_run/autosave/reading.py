"""Reading a saved draft. The screens trust a draft's shape, so all of it is checked here."""

import json
import re
from collections.abc import Iterable

from engine.core.batches.batch import Action, Answer, Conclusion, Need, Premise
from engine.core.batches.intake import parse_batch
from engine.core.book import Book
from engine.core.documents.fields import parse_reference, split_reference
from engine.core.domain import Domain
from engine.core.values import Json
from screens.open_run.draft import SAVED_FIELDS, Draft, DraftConclusion


def read_draft(saved: str, book: Book, domain: Domain) -> Draft | None:
    """None unless it is a draft that the app could have written for this run."""
    try:
        data = json.loads(saved)
        draft = Draft(**data)
        _require(
            data.keys() <= set(SAVED_FIELDS)
            and type(draft.checkpoint) is int
            and 1 <= draft.checkpoint <= book.checkpoint
            and isinstance(draft.guided, bool)
            and all(isinstance(each, list) for each in (draft.actions, draft.answers, draft.conclusions))
            and all(isinstance(each, dict) for each in draft.unfinished.values())
        )
        draft.actions = [_action(each, book, domain) for each in data.get("actions", ())]
        draft.answers = [_answer(each, book) for each in data.get("answers", ())]
        draft.conclusions = [_conclusion(each, book, domain) for each in data.get("conclusions", ())]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None
    return draft


def _require(sound: object) -> None:
    if not sound:
        raise ValueError("not a draft for this run")


def _on_desk(references: Iterable[str], book: Book) -> bool:
    return all(parse_reference(each) == each and split_reference(each)[0] in book for each in references)


def _action(saved: Json, book: Book, domain: Domain) -> Action:
    batch = parse_batch({"parent": "-", "actions": [saved]}, domain)
    if isinstance(batch, list):
        raise ValueError(batch[0].message)
    action: Action = batch.actions[0]
    _require(_on_desk((each for _, each, _ in action.named()), book))
    return action


def _answer(saved: Json, book: Book) -> Answer:
    """The form takes any number, so one past the limits is left for the session to refuse."""
    answer = Answer.model_validate({**saved, "value": None})
    _require(_on_desk((answer.panel, *answer.sources, *answer.depends_on), book))
    if answer.lines:
        return answer
    _require(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", saved["value"]))
    return answer.model_copy(update={"value": saved["value"]})


def _conclusion(saved: Json, book: Book, domain: Domain) -> DraftConclusion:
    premises = saved.get("premises", [])
    _require(
        saved.keys() <= Conclusion.model_fields.keys()
        and saved["relation"] in domain.relations
        and saved["finding"] in (None, "holds", "fails", "unresolved")
        and isinstance(saved["subject"], list)
        and _on_desk(saved["subject"], book)
        and isinstance(premises, list)
        and all(_is_premise(each, book, domain) for each in premises)
    )
    return DraftConclusion.citing(Need.of(saved["relation"], *saved["subject"]), saved["finding"], premises)


def _is_premise(premise: Json, book: Book, domain: Domain) -> bool:
    return (
        premise.keys() == Premise.model_fields.keys()
        and _on_desk([premise["source"]], book)
        and type(premise["version"]) is int
        and premise["field"] in domain.kinds[book[premise["source"]].kind].fields
    )
