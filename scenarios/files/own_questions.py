"""A question that the author writes and answers: multiple choice, or a figure."""

from engine.core.book.draw import AnswerKey, Drawn
from engine.core.book.panels import Panel
from engine.core.values import BASIS_POINTS, Json, exact
from scenarios.files.reader import EntryReader
from scenarios.files.source import FileEntry

QUESTION_KEYS = ("question", "title", "choices", "answer", "unit", "tolerance", "explanation", "when")
MOST_CHOICES = 9


def own_question(entry: FileEntry, name: str, reader: EntryReader) -> tuple[Drawn, AnswerKey]:
    """The panel that the candidate sees, and the key that stays in the draw."""
    entry.only(*QUESTION_KEYS)
    question, explanation = (_words(entry, key, reader) for key in ("question", "explanation"))
    if ("choices" in entry.values) == ("unit" in entry.values):
        raise entry.mistake("question", "a question has choices or, if its answer is a figure, a unit.")
    fields, value, words = (_choice if "choices" in entry.values else _figure)(entry, question, reader)
    title = _words(entry, "title", reader) if "title" in entry.values else "Question"
    fields = Panel.schema.filled({"type": "question", "ask": "own_question", "weight": "0", **fields})
    key = AnswerKey(value=value, words=words.removesuffix(".") + ".", explanation=explanation)
    return Drawn(id=name, kind=Panel.kind, title=title, fields=fields), key


def _words(entry: FileEntry, key: str, reader: EntryReader) -> str:
    with entry.blaming(key):
        return reader.words(entry.required(key))


def _choice(entry: FileEntry, question: str, reader: EntryReader) -> tuple[Json, str, str]:
    answer = _words(entry, "answer", reader)
    with entry.blaming("choices"):
        raw = entry.values["choices"]
        choices = [reader.words(each) for each in raw] if isinstance(raw, list) else []
        folded = [each.casefold() for each in choices]
        if not 2 <= len(choices) <= MOST_CHOICES or len(set(folded)) < len(choices):
            raise ValueError(f"list from 2 to {MOST_CHOICES} choices, all different")
    if "tolerance" in entry.values:
        raise entry.mistake("tolerance", "a question with choices has no tolerance.")
    # A choice's own words come first, so that the choices may themselves be numbers.
    numbers = {str(n): n for n in range(1, len(choices) + 1)} | {each: n for n, each in enumerate(folded, 1)}
    if (right := numbers.get(answer.casefold())) is None:
        raise entry.mistake("answer", f"answer: give the words of one choice, or its number from 1 to {len(choices)}.")
    listed = " ".join(f"({number}) {each}" for number, each in enumerate(choices, 1))
    fields = {"question": f"{question}{Panel.CHOICES_FOLLOW}{listed}", "choices": choices}
    return fields, str(right), f"({right}) {choices[right - 1]}"


def _figure(entry: FileEntry, question: str, reader: EntryReader) -> tuple[Json, str, str]:
    unit = _words(entry, "unit", reader)
    unit = BASIS_POINTS if unit.lower() in ("bp", "bps", BASIS_POINTS) else unit
    value = reader.figure(entry, "answer", unit)
    within = reader.figure(entry, "tolerance", unit) if "tolerance" in entry.values else "0"
    if exact(within) < 0:
        raise entry.mistake("tolerance", "tolerance cannot be below 0.")
    return {"question": question, "unit": unit, "tolerance": within}, value, f"{float(value):,.15g} {unit}"
