"""From a candidate's message to a well-formed batch, or to the format errors that stop it."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import ValidationError

from engine.core.batches.batch import AS_STATED, MAX_ACTIONS, Action, Answer, Batch, Conclusion, Premise, TypedAnswer
from engine.core.batches.models import MAX_PROBLEMS, MarkedAmount, Model, Names, keeping_mark, problems
from engine.core.batches.vocabulary import Vocabulary
from engine.core.book import Book
from engine.core.book.panels import Panel
from engine.core.documents.fields import split_reference
from engine.core.errors import Problem, malformed
from engine.core.text.reading import Unreadable, decode, read_message
from engine.core.values import (
    MAX_DIGITS,
    Json,
    canonical,
    check_currency,
    currency_mark,
    currency_of_unit,
    decimal_text,
    exact,
    nearest,
    parse_figure,
    parse_number,
    parse_plain_number,
    parse_word,
    shown,
)


def read_batch(raw: object, vocabulary: Vocabulary) -> Batch | list[Problem]:
    """Check a message's shape, which needs no book."""
    try:
        data = read_message(raw)
    except Unreadable as error:
        return [malformed(error.code, "", str(error))]
    batch = parse_batch(data, vocabulary)
    if isinstance(batch, Batch) or not isinstance(raw, str | bytes):
        return batch
    return [_with_line(problem, raw) for problem in batch]


def parse_batch(data: Any, vocabulary: Vocabulary) -> Batch | list[Problem]:
    listed = data.get("actions") if isinstance(data, dict) else None
    if isinstance(listed, list) and len(listed) > MAX_ACTIONS:
        return [malformed("limit_exceeded", "actions", f"over the limit of {MAX_ACTIONS} actions")]
    try:
        batch = Batch.model_validate(data)
    except ValidationError as error:
        return problems(error, Batch)
    actions = [_parse_action(raw, f"actions[{place}]", vocabulary) for place, raw in enumerate(batch.actions)]
    found = [problem for each in actions if isinstance(each, list) for problem in each]
    return found[:MAX_PROBLEMS] or batch.model_copy(update={"actions": tuple(actions)})


def _parse_action(raw: Any, path: str, vocabulary: Vocabulary) -> Action | list[Problem]:
    raw = {"type": raw} if isinstance(raw, str) else raw
    key = next((key for key in raw if str(key).strip().lower() == "type"), None) if isinstance(raw, dict) else None
    if key is None:
        return [malformed("missing_field", f"{path}.type", 'an action is an object like {"type": "hold"}')]
    try:
        name = parse_word(raw[key], vocabulary.actions)
    except ValueError as error:
        return [malformed("unknown_action", f"{path}.type", f"the action {error}")]
    try:
        return vocabulary.actions[name].model_validate({**raw, key: name})
    except ValidationError as error:
        return problems(error, vocabulary.actions[name], path)


def _with_line(problem: Problem, raw: str | bytes) -> Problem:
    """Point at the line of a misspelt key, for those who edit batches by hand."""
    if problem.code != "unknown_field":
        return problem
    key = problem.path.rpartition(".")[2]
    lines = (decode(raw) if isinstance(raw, bytes) else raw).lower().split("\n")
    marks = (f'"{key}"', f"{key}:")
    number = next((n for n, line in enumerate(lines, 1) if any(mark in line for mark in marks)), None)
    return problem._replace(message=f"line {number}: {problem.message}") if number else problem


def fingerprint(batch: Json) -> str:
    """The same for the same parent and content, however a premise's number was spelt."""

    def plain(premise: Json) -> Json:
        with suppress(ValueError):
            return {**premise, "value": decimal_text(parse_number(premise["value"]))}
        return premise

    conclusions = [
        {**each, "premises": [plain(premise) for premise in each.get("premises", ())]}
        for each in batch.get("conclusions", ())
    ]
    return hashlib.sha256(canonical({**batch, "conclusions": conclusions})).hexdigest()


def check_names(batch: Batch, book: Book, vocabulary: Vocabulary) -> list[Problem]:
    """Check that all that a batch names exists today. A future id is one that does not exist."""
    found: list[Problem] = []
    for place, action in enumerate(batch.actions):
        path = f"actions[{place}]"
        bad = [each for name, *rest in action.named() for each in _reference(book, f"{path}.{name}", *rest)]
        if not bad and (misfit := action.misfit(book)):
            bad = [malformed("invalid_value", path, misfit)]
        found += bad or _other_currencies(path, action, partial(action.currency, book))
    for place, answer in enumerate(batch.answers):
        found += _answer(book, f"answers[{place}]", answer)
    for place, conclusion in enumerate(batch.conclusions):
        found += _conclusion(book, f"conclusions[{place}]", conclusion, vocabulary)
        if len(found) > MAX_PROBLEMS:
            break
    for reference in batch.claim.pending if batch.claim else ():
        found += _reference(book, "claim.pending", reference, Names())
    return found[:MAX_PROBLEMS]


def _reference(book: Book, path: str, reference: str, wanted: Names) -> Iterator[Problem]:
    name, version = split_reference(reference)
    if name not in book:
        yield malformed("unknown_id", path, f"{name} is not on the desk.")
        return
    document = book[name]
    if wanted.kinds and not document.is_a(*wanted.kinds):
        yield malformed("wrong_kind", path, f"{name} is a {document.kind}, not a {' or '.join(wanted.kinds)}.")
    elif version is None and wanted.versioned:
        yield malformed("missing_version", path, f"name {name} with the version you read, like {name}@1.")
    elif version is not None and not 1 <= version <= document.version:
        yield malformed("unknown_version", path, f"{name} has no version {version}.")


def _other_currencies(path: str, model: Model, currency: Callable[[], str]) -> Iterator[Problem]:
    for name, value in vars(model).items():
        if isinstance(value, MarkedAmount):
            try:
                check_currency(value.mark, currency())
            except ValueError as error:
                yield malformed("invalid_value", f"{path}.{name}", str(error))


def _answer(book: Book, path: str, answer: Answer) -> Iterator[Problem]:
    if bad := list(_reference(book, f"{path}.panel", answer.panel, Names(("panel",)))):
        yield from bad
        return
    panel = book[answer.panel]
    if panel.closed:
        yield malformed("panel_closed", f"{path}.panel", f"{panel.id} was for an earlier day.")
    elif panel["type"] == "conclusion":
        yield malformed("wrong_kind", f"{path}.panel", f"{panel.id} is answered under conclusions.")
    elif panel["type"] in ("number", "question") and answer.value is None:
        yield malformed("missing_field", f"{path}.value", f"{panel.id} needs a value.")
    elif (choices := panel.get("choices")) and parse_number(answer.value) not in range(1, len(choices) + 1):
        yield malformed("invalid_value", f"{path}.value", f"give the number of a choice, from 1 to {len(choices)}.")
    elif panel["type"] == "entry" and not answer.lines:
        yield malformed("missing_field", f"{path}.lines", f"{panel.id} needs the lines of an entry.")
    elif isinstance(answer, TypedAnswer):
        try:
            parse_figure(answer.typed, panel.get("unit", ""), None)
        except ValueError as error:
            yield malformed("invalid_value", f"{path}.value", str(error))
    yield from _other_currencies(path, answer, lambda: currency_of_unit(panel.get("unit", "")) or book.bank.currency)
    for place, line in enumerate(answer.lines):
        yield from _other_currencies(f"{path}.lines[{place}]", line, lambda: book.bank.currency)
    for reference in answer.sources:
        yield from _reference(book, f"{path}.sources", reference, Names(versioned=True))
    for reference in answer.depends_on:
        yield from _reference(book, f"{path}.depends_on", reference, Names())


def _conclusion(book: Book, path: str, conclusion: Conclusion, vocabulary: Vocabulary) -> Iterator[Problem]:
    relation = vocabulary.relations.get(conclusion.relation)
    if relation is None:
        hint = nearest(conclusion.relation, vocabulary.relations)
        yield malformed(
            "unknown_relation", f"{path}.relation", f"{shown(conclusion.relation)} is not a relation.{hint}"
        )
        return
    bad = [each for name in conclusion.subject for each in _reference(book, f"{path}.subject", name, Names())]
    yield from bad
    if not bad:
        try:
            relation.subjects.bind(book, conclusion.subject)
        except ValueError as error:
            yield malformed("wrong_subject", f"{path}.subject", f"{relation.name}: {error}")
    for place, premise in enumerate(conclusion.premises):
        yield from _premise(book, f"{path}.premises[{place}]", premise, vocabulary)


def _premise(book: Book, path: str, premise: Premise, vocabulary: Vocabulary) -> Iterator[Problem]:
    reference = f"{split_reference(premise.source)[0]}@{premise.version}"
    if bad := list(_reference(book, f"{path}.source", reference, Names())):
        yield from bad
        return
    fields = vocabulary.kinds[book[reference].kind].fields
    if premise.field not in fields:
        message = f"{premise.source} has no field {shown(premise.field)}.{nearest(premise.field, fields)}"
        yield malformed("unknown_field", f"{path}.field", message)
        return
    if premise.value == AS_STATED:
        message = (
            f"{premise.source} does not state {premise.field} at version {premise.version}, so it cannot be cited."
        )
        yield malformed("missing_field", f"{path}.value", message)
        return
    if premise.value == _stated(premise, book):  # A floor of 110% is stated as 1.1, which would be ambiguous if typed.
        return
    try:
        fields[premise.field].parse(premise.value, _currency_of(premise, book))
    except ValueError as error:
        yield malformed("invalid_value", f"{path}.value", str(error))


def written_out(batch: Batch, book: Book) -> Batch:
    """In full, what a batch says in short. The log keeps the full form.

    Whatever names something that is not there is left as it is, for the check of names to report.
    """
    answers = tuple(_in_its_unit(each, book) for each in batch.answers)
    conclusions = tuple(
        each.model_copy(update={"premises": tuple(_with_value(premise, book) for premise in each.premises)})
        if any(_is_short(premise, book) for premise in each.premises)
        else each
        for each in batch.conclusions
    )
    return batch.model_copy(update={"answers": answers, "conclusions": conclusions})


def _in_its_unit(answer: Answer, book: Book) -> Answer:
    """`98bp` and `0.98%` both answer a question in basis points with 98."""
    panel = book.documents.get(answer.panel.partition("@")[0])
    if isinstance(answer, TypedAnswer) and isinstance(panel, Panel):
        with suppress(ValueError):
            figure = parse_figure(answer.typed, panel.get("unit", ""), None)
            if abs(figure) < 10**MAX_DIGITS:
                return answer.model_copy(update={"value": keeping_mark(decimal_text(figure), answer.typed)})
    return answer


def _stated(premise: Premise, book: Book) -> Any:
    """The field that a premise cites, as that version has it. It is None if there is no such thing."""
    source = book[premise.source].at(premise.version) if premise.source in book else None
    return source.get(premise.field) if source else None


def _is_respelt(premise: Premise, book: Book) -> bool:
    """It gives a stated rate of over 100% as a bare number, though not in the packet's own spelling."""
    spec = book[premise.source].schema.fields.get(premise.field) if premise.source in book else None
    if spec is None or spec.type != "rate" or (stated := _stated(premise, book)) is None or exact(stated) <= 1:
        return False
    with suppress(ValueError):
        return parse_plain_number(premise.value) == exact(stated)
    return False


def _is_short(premise: Premise, book: Book) -> bool:
    return premise.value == AS_STATED or bool(currency_mark(premise.value)) or _is_respelt(premise, book)


def _with_value(premise: Premise, book: Book) -> Premise:
    source = book[premise.source].at(premise.version) if premise.source in book else None
    if source is None:
        return premise
    if (premise.value == AS_STATED and premise.field in source.fields) or _is_respelt(premise, book):
        return premise.model_copy(update={"value": source[premise.field]})
    spec = source.schema.fields.get(premise.field)
    if spec and spec.takes_amounts and currency_mark(premise.value):
        with suppress(ValueError):
            return premise.model_copy(update={"value": spec.parse(premise.value, _currency_of(premise, book))})
    return premise


def _currency_of(premise: Premise, book: Book) -> str:
    source = book[premise.source]
    currency: str = (source.at(premise.version) or source).get("currency", book.bank.currency)
    return currency
