"""Writing out in full what a batch says in short. The log keeps the full form."""

from engine.core.batches.batch import AS_STATED, Answer, Batch, Premise, RateAnswer
from engine.core.book import Book
from engine.core.book.panels import BASIS_POINTS, Panel
from engine.core.values import MAX_DIGITS, decimal_text, exact


def written_out(batch: Batch, book: Book) -> Batch:
    """Whatever names something that is not there is left as it is, for the check of names to report."""
    answers = tuple(_in_its_unit(each, book) for each in batch.answers)
    conclusions = tuple(
        each.model_copy(update={"premises": tuple(_with_value(premise, book) for premise in each.premises)})
        if any(premise.value == AS_STATED for premise in each.premises)
        else each
        for each in batch.conclusions
    )
    return batch.model_copy(update={"answers": answers, "conclusions": conclusions})


def _in_its_unit(answer: Answer, book: Book) -> Answer:
    """`98bp` and `0.98%` both answer a question in basis points with 98."""
    panel = book.documents.get(answer.panel.partition("@")[0])
    if isinstance(answer, RateAnswer) and answer.value and isinstance(panel, Panel) and panel.unit == BASIS_POINTS:
        points = exact(answer.value) * 10_000
        return answer.model_copy(update={"value": decimal_text(points)}) if abs(points) < 10**MAX_DIGITS else answer
    return answer


def _with_value(premise: Premise, book: Book) -> Premise:
    source = book[premise.source].at(premise.version) if premise.source in book else None
    if premise.value != AS_STATED or source is None or premise.field not in source.fields:
        return premise
    return premise.model_copy(update={"value": source[premise.field]})
