"""Reading a saved draft. The screens trust a draft's shape, so all of it is checked here."""

import json
import re
from typing import Any

from engine.core.batches.batch import Answer, Conclusion
from engine.core.batches.intake import parse_batch
from engine.core.book import Book
from engine.core.documents.fields import parse_reference, split_reference
from engine.core.domain import Domain
from engine.core.values import Json, cents, money_text
from screens.draft import SAVED_FIELDS, Draft


def read_draft(saved: str, book: Book, domain: Domain) -> Draft | None:
    """None unless it is a draft that the app could have written for this run."""
    try:
        data = json.loads(saved)
        draft = Draft(**data)
        sound = (
            data.keys() <= set(SAVED_FIELDS)
            and type(draft.checkpoint) is int
            and 1 <= draft.checkpoint <= book.checkpoint
            and isinstance(draft.guided, bool)
            and all(isinstance(each, list) for each in (draft.actions, draft.answers, draft.conclusions))
            and all(_is_answer(each, book) for each in draft.answers)
            and all(_is_conclusion(each, book, domain) for each in draft.conclusions)
            and all(isinstance(each, dict) for each in draft.unfinished.values())
        )
        draft.actions = [_canonical(each, book, domain) for each in draft.actions]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None
    return draft if sound else None


def _on_desk(references: Any, book: Book) -> bool:
    return isinstance(references, list) and all(
        parse_reference(each) == each and split_reference(each)[0] in book for each in references
    )


def _canonical(action: Json, book: Book, domain: Domain) -> Json:
    batch = parse_batch({"parent": "-", "actions": [action]}, domain)
    if isinstance(batch, list) or not _on_desk([each for _, each, _ in batch.actions[0].named()], book):
        raise ValueError("not an action on this desk")
    canonical: Json = batch.to_dict()["actions"][0]
    return canonical


def _is_answer(answer: Json, book: Book) -> bool:
    """The form takes any number, so one past the limits is left for the session to refuse."""
    lines = answer.get("lines", [])
    named = (answer.get("sources", []), answer.get("depends_on", []))
    Answer.model_validate({**answer, "value": None})
    return (
        isinstance(lines, list)
        and answer.keys() <= Answer.model_fields.keys()
        and all(_on_desk(each, book) for each in ([answer["panel"]], *named))
        and (bool(lines) or _is_number(answer["value"]))
        and all(map(_is_line, lines))
    )


def _is_line(line: Json) -> bool:
    amount = line["debit" if "debit" in line else "credit"]
    return len(line) == 2 and isinstance(line["account"], str) and money_text(cents(amount)) == amount


def _is_number(text: str) -> bool:
    return re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) is not None


def _is_conclusion(conclusion: Json, book: Book, domain: Domain) -> bool:
    premises = conclusion.get("premises", [])
    return (
        conclusion.keys() <= Conclusion.model_fields.keys()
        and conclusion["relation"] in domain.relations
        and conclusion["finding"] in (None, "holds", "fails", "unresolved")
        and _on_desk(conclusion["subject"], book)
        and isinstance(premises, list)
        and all(_is_premise(each, book, domain) for each in premises)
    )


def _is_premise(premise: Json, book: Book, domain: Domain) -> bool:
    return (
        premise.keys() == {"source", "version", "field", "value"}
        and _on_desk([premise["source"]], book)
        and type(premise["version"]) is int
        and premise["field"] in domain.kinds[book[premise["source"]].kind].fields
    )
