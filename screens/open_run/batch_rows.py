"""The draft as rows of text: for the Batch pane and the reader."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from engine.core.batches.batch import Action, Answer, Line, Need, Premise
from engine.core.book.panels import Panel
from engine.core.documents.fields import split_reference
from engine.core.values import cents, spaced
from screens.domains.lens import Due, Ground, LimitStanding
from screens.open_run.draft import asked_by
from screens.open_run.run import OpenRun
from screens.rows.actions import action_words, described, term_rows
from screens.rows.documents import fact_words, name
from screens.rows.receipts import journal_line
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import (
    BAD,
    FACT,
    HEADING,
    MUTED,
    WARNING,
    TextPart,
    counted,
    number_words,
    prose,
    short_date,
    text,
    titled,
)

# A dot and not a tick, because nothing says that an answer is right until the day has closed.
DONE: TextPart = ("● ", FACT)
TO_DO: TextPart = ("○ ", WARNING)


class DraftedAction(NamedTuple):
    """An action, by its place in the draft."""

    place: int


def need_words(need: Need) -> str:
    return f"{titled(need.relation)}: {', '.join(need.subject)}"


def conclusion_row(open_run: OpenRun, need: Need, value: object, indent: str = "") -> Row:
    given = open_run.draft.conclusion_on(need)
    notes: tuple[Content, ...] = ()
    if given and given.finding:
        notes = text((given.finding, FACT)), text((counted(len(given.premises), "fact"), MUTED))
    return Row(text(need_words(need)), value, text(indent, DONE if open_run.draft.concludes(need) else TO_DO), notes)


def ground_row(open_run: OpenRun, ground: Ground) -> Row:
    need = open_run.given(ground) or (None if ground.question else ground.options[0])
    if need is None:
        return Row(text(ground.question), ground, text("  ", TO_DO))
    row = conclusion_row(open_run, need, ground, "  ")
    if open_run.covered(ground) or not open_run.draft.concludes(need):
        return row
    fault = f"cites nothing from {' or '.join(uncited)}" if (uncited := open_run.uncited(need)) else "is no reason"
    return row._replace(mark=text("  ", TO_DO), notes=(text((fault, WARNING)),))


def panel_title(panel: Panel) -> str:
    """A title that is only the name of its measure gets that measure's capitals, as `LCR` does."""
    is_own = panel.type != "number" or panel.title.lower() != spaced(panel.ask)
    return panel.title if is_own else titled(panel.ask)


def panel_row(open_run: OpenRun, panel: Panel) -> Row:
    if panel.type == "conclusion":
        return conclusion_row(open_run, asked_by(panel), panel)
    answer = open_run.draft.answer_to(panel.id)
    given = _answer_words(answer) if answer else ""
    about = f": {', '.join(panel.about)}" if panel.about else ""
    notes = (text((given, FACT)),) if given else ()
    return Row(text(panel_title(panel), about), panel, text(DONE if answer else TO_DO), notes)


def _answer_words(answer: Answer) -> str:
    return counted(len(answer.lines), "line") if answer.value is None else number_words(float(answer.value))


def due_row(open_run: OpenRun, due: Due) -> Row:
    if standing := next((each for each in open_run.limits if each.limit is due.document), None):
        return limit_row(standing)
    late, today = due.at < open_run.book.clock, due.at.day == open_run.book.today
    when = "overdue" if late else f"today {due.at.time}" if today else short_date(due.at.day)
    style = BAD if late or today else MUTED
    mark = text(("! " if late or today else "· ", style))
    line = text((due.document.id, "bold"), (" fatal" * bool(due.document.get("fatal")), BAD), f" {due.document.title}")
    return Row(line, due.document, mark, (text((when, style)),))


def limit_row(standing: LimitStanding) -> Row:
    style = BAD if standing.breached else MUTED
    mark = text(("! " if standing.breached else "· ", style))
    return Row(name(standing.limit), standing.limit, mark, (text((standing.words, style)),))


def draft_rows(open_run: OpenRun) -> list[Row]:
    """Each action with what it must come with, then anything else that will be sent."""
    draft, rows = open_run.draft, []
    if draft.unreadable:
        return [said(("A message that is not a batch", WARNING))]
    for place, action in enumerate(draft.actions):
        rows.append(Row(action_words(action, open_run.domain), DraftedAction(place), text((f"{place + 1} ", MUTED))))
        rows += (ground_row(open_run, ground) for ground in open_run.grounds(action))
    wanted = open_run.wanted()
    rows += (conclusion_row(open_run, each.need, each.need) for each in draft.conclusions if each.need not in wanted)
    if draft.claim:
        rows.append(said(("Claim ", "bold"), draft.claim.status))
    return rows


def meaning(open_run: OpenRun, relation: str) -> Content:
    """A relation as a question, followed by the test that decides it."""
    return text((open_run.lens.question(relation), HEADING), (f" {open_run.lens.test(relation)}", MUTED))


def conclusion_rows(open_run: OpenRun, need: Need) -> list[Row]:
    """What a relation means, and what the draft says on it."""
    given, known = open_run.draft.conclusion_on(need), need.relation in open_run.domain.relations
    rows = [said((need_words(need), "bold")), said(meaning(open_run, need.relation) if known else ""), BLANK]
    if not given:
        return [*rows, aside("No finding yet.")]
    facts = [said(premise_words(open_run, each), mark="· ") for each in given.premises]
    return [*rows, said("Your finding: ", (given.finding or "none yet", FACT)), *facts]


def premise_words(open_run: OpenRun, premise: Premise) -> Content:
    """A cited fact, or only its document if that has no such field."""
    source, field = premise.source, premise.field
    document = open_run.book.documents.get(source)
    cited = document.at(premise.version) if document else None
    if cited is None or field not in cited.fields:
        return name(cited) if cited else text(source)
    words = fact_words(cited, field, cited[field], open_run.book, open_run.domain)
    return text((source, "bold"), f" {spaced(field)}: ", (words, FACT))


def question_rows(open_run: OpenRun, panel: Panel) -> list[Row]:
    """A panel as a question, with its case and what it is about."""
    if panel.type == "question":
        return own_question_rows(panel)
    rows = [said(meaning(open_run, panel.ask) if panel.type == "conclusion" else prose(panel.question))]
    if panel.type == "number":
        if plain := open_run.lens.figure_question(panel.ask):
            rows = [said((plain, HEADING)), said((f"Exactly: {prose(panel['question'])}", MUTED))]
        rows.append(said("Answer in ", (panel.unit, FACT), f", to within {float(panel.tolerance):,g}."))
    if panel.case != "the book" or panel.suppose:
        rows.append(said(("What if: ", WARNING), panel.case))
    for source, fields in (panel.suppose or {}).items():
        for field, value in fields.items():
            words = fact_words(open_run.book[source], field, value, open_run.book, open_run.domain)
            rows.append(said(f"Suppose {source} {spaced(field)} is ", (words, FACT), mark="· "))
    return rows


def own_question_rows(panel: Panel) -> list[Row]:
    """The author's words, as written."""
    rows = [said(panel.question.partition(Panel.CHOICES_FOLLOW)[0])]
    if panel.choices:
        return rows + [said(each, mark=f"{number} ") for number, each in enumerate(panel.choices, 1)]
    return [*rows, said("Answer in ", (panel.unit, FACT), f", to within {float(panel.tolerance):,g}.")]


def panel_rows(open_run: OpenRun, panel: Panel) -> list[Row]:
    about = [said(name(open_run.book[each]), mark="· ") for each in panel.about]
    rows = [said((panel_title(panel), "bold")), BLANK, *question_rows(open_run, panel), BLANK, *section("About", about)]
    if panel.type == "conclusion":
        return rows + conclusion_rows(open_run, asked_by(panel))[3:]
    answer = open_run.draft.answer_to(panel.id)
    return rows + (section("Your answer", list(_answer_rows(answer))) if answer else [aside("No answer yet.")])


def _answer_rows(answer: Answer) -> Iterator[Row]:
    if answer.value is not None:
        yield said((_answer_words(answer), FACT), f" from {_ids(answer.sources)}" if answer.sources else "")
    if answer.depends_on:
        yield said(f"It assumes {_ids(answer.depends_on)}.")
    yield from map(entry_row, answer.lines)


def _ids(references: tuple[str, ...]) -> str:
    return ", ".join(split_reference(each)[0] for each in references)


def entry_row(line: Line) -> Row:
    return journal_line(line.account, cents(line.debit or "0.00") - cents(line.credit or "0.00"))


def action_rows(open_run: OpenRun, action: Action) -> list[Row]:
    fields = term_rows(action, open_run.domain)
    grounds = [ground_row(open_run, each)._replace(value=None) for each in open_run.grounds(action)]
    about = said(described(type(action)))
    return [said((titled(action.type), "bold")), about, BLANK, *fields, BLANK, *section("It comes with", grounds)]
