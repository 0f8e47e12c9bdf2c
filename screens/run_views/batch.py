"""The draft as rows of text: for the Batch pane, the reader, and the summary before it is sent."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from engine.core.batches.batch import Need
from engine.core.book.panels import Panel
from engine.core.documents import Document
from engine.core.documents.fields import Field
from engine.core.domain import Domain
from engine.core.values import Json, cents, spaced
from screens.draft import need_of
from screens.lenses.base import Due, Ground, Standing
from screens.open_run import OpenRun
from screens.text import (
    BAD,
    FACT,
    HEADING,
    MUTED,
    WARNING,
    Part,
    counted,
    number_words,
    prose,
    short_date,
    text,
    titled,
)
from screens.views.documents import fact_words, name
from screens.views.receipts import journal_line
from screens.widgets.rows import BLANK, Row, aside, said, section

# Not a tick: nothing says that it is right until the day has closed.
DONE: Part = ("● ", FACT)
TO_DO: Part = ("○ ", WARNING)


class Placed(NamedTuple):
    """An action, by its place in the draft."""

    place: int


def need_words(need: Need) -> str:
    return f"{titled(need.relation)}: {', '.join(need.subject)}"


def action_words(action: Json, domain: Domain) -> Content:
    given = [term_words(field, value, domain) for field, value in action.items() if field != "type"]
    return text((titled(action["type"]), "bold"), " ", ", ".join(given))


def term_words(field: str, value: object, domain: Domain) -> str:
    """An action's field, written as documents write a field of that name."""
    if isinstance(value, list):
        return " and ".join(term_words(field, each, domain) for each in value)
    spec = next((kind.fields[field] for kind in domain.kinds.values() if field in kind.fields), Field("text"))
    if spec.type in ("money", "rate", "date"):
        return spec.words(value)
    return spaced(str(value).partition("@")[0])


def term_rows(action: Json, domain: Domain) -> list[Row]:
    terms = {field: term_words(field, value, domain) for field, value in action.items() if field != "type"}
    return [said((f"{titled(field)}: ", MUTED), (words, FACT), mark="  ") for field, words in terms.items()]


def conclusion_row(open_run: OpenRun, need: Need, value: object, indent: str = "") -> Row:
    given = open_run.draft.conclusion_on(need)
    finding = given["finding"] if given else None
    notes = (
        (text((finding, FACT)), text((counted(len(given.get("premises", ())), "fact"), MUTED)))
        if given and finding
        else ()
    )
    return Row(text(need_words(need)), value, text(indent, DONE if open_run.draft.concludes(need) else TO_DO), notes)


def ground_row(open_run: OpenRun, ground: Ground) -> Row:
    need = open_run.given(ground) or (None if ground.question else ground.options[0])
    if need is None:
        return Row(text(ground.question), ground, text("  ", TO_DO))
    return conclusion_row(open_run, need, ground, "  ")


def panel_row(open_run: OpenRun, panel: Document) -> Row:
    if panel["type"] == "conclusion":
        return conclusion_row(open_run, Need.of(panel["ask"], *panel["about"]), panel)
    answer = open_run.draft.answer_to(panel.id)
    given = _answer_words(answer) if answer else ""
    about = f": {', '.join(panel['about'])}" if panel["about"] else ""
    notes = (text((given, FACT)),) if given else ()
    return Row(text(panel.title, about), panel, text(DONE if answer else TO_DO), notes)


def _answer_words(answer: Json) -> str:
    return number_words(float(answer["value"])) if "value" in answer else counted(len(answer.get("lines", ())), "line")


def due_row(open_run: OpenRun, due: Due) -> Row:
    late, today = due.at < open_run.book.clock, due.at[:10] == open_run.book.today
    when = "overdue" if late else f"today {due.at[11:]}" if today else short_date(due.at[:10])
    style = BAD if late or today else MUTED
    mark = text(("! " if late or today else "· ", style))
    line = text((due.document.id, "bold"), (" fatal" * bool(due.document.get("fatal")), BAD), f" {due.document.title}")
    return Row(line, due.document, mark, (text((when, style)),))


def limit_row(standing: Standing) -> Row:
    style = BAD if standing.breached else MUTED
    mark = text(("! " if standing.breached else "· ", style))
    return Row(name(standing.limit), standing.limit, mark, (text((standing.words, style)),))


def tray_rows(open_run: OpenRun) -> list[Row]:
    """Each action with what it must come with, then anything else that will be sent."""
    draft, rows = open_run.draft, []
    if draft.unreadable:
        return [said(("A message that is not a batch", WARNING))]
    for place, action in enumerate(draft.actions):
        rows.append(Row(action_words(action, open_run.domain), Placed(place), text((f"{place + 1} ", MUTED))))
        rows += (ground_row(open_run, ground) for ground in open_run.grounds(action))
    wanted = open_run.wanted()
    rows += (conclusion_row(open_run, need, need) for need in map(need_of, draft.conclusions) if need not in wanted)
    if draft.claim:
        rows.append(said(("Claim ", "bold"), draft.claim["status"]))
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
    facts = [said(premise_words(open_run, each), mark="· ") for each in given.get("premises", ())]
    return [*rows, said("Your finding: ", (given["finding"] or "none yet", FACT)), *facts]


def premise_words(open_run: OpenRun, premise: Json) -> Content:
    """A cited fact, or only its document if it names no field."""
    source, field = premise["source"], premise.get("field")
    document = open_run.book.documents.get(source)
    cited = document.at(premise["version"]) if document else None
    if cited is None or field not in cited.fields:
        return name(cited) if cited else text(source)
    words = fact_words(cited, str(field), cited[str(field)], open_run.book, open_run.domain)
    return text((source, "bold"), f" {spaced(str(field))}: ", (words, FACT))


def question_rows(open_run: OpenRun, panel: Document) -> list[Row]:
    """A panel as a question, with its case and what it is about."""
    if panel["type"] == "question":
        return own_question_rows(panel)
    rows = [said(meaning(open_run, panel["ask"]) if panel["type"] == "conclusion" else prose(panel["question"]))]
    if panel["type"] == "number":
        if plain := open_run.lens.figure_question(panel["ask"]):
            rows = [said((plain, HEADING)), said((f"Exactly: {prose(panel['question'])}", MUTED))]
        rows.append(said("Answer in ", (panel["unit"], FACT), f", to within {float(panel['tolerance']):,g}."))
    if panel["case"] != "the book" or panel.get("suppose"):
        rows.append(said(("What if: ", WARNING), panel["case"]))
    for source, fields in panel.get("suppose", {}).items():
        for field, value in fields.items():
            words = fact_words(open_run.book[source], field, value, open_run.book, open_run.domain)
            rows.append(said(f"Suppose {source} {spaced(field)} is ", (words, FACT), mark="· "))
    return rows


def own_question_rows(panel: Document) -> list[Row]:
    """The author's words, as written."""
    rows = [said(panel["question"].partition(Panel.CHOICES_FOLLOW)[0])]
    if "choices" in panel.fields:
        return rows + [said(each, mark=f"{number} ") for number, each in enumerate(panel["choices"], 1)]
    return [*rows, said("Answer in ", (panel["unit"], FACT), f", to within {float(panel['tolerance']):,g}.")]


def panel_rows(open_run: OpenRun, panel: Document) -> list[Row]:
    about = [said(name(open_run.book[each]), mark="· ") for each in panel["about"]]
    rows = [said((panel.title, "bold")), BLANK, *question_rows(open_run, panel), BLANK, *section("About", about)]
    if panel["type"] == "conclusion":
        return rows + conclusion_rows(open_run, Need.of(panel["ask"], *panel["about"]))[3:]
    answer = open_run.draft.answer_to(panel.id)
    return rows + (section("Your answer", list(_answer_rows(answer))) if answer else [aside("No answer yet.")])


def _answer_rows(answer: Json) -> Iterator[Row]:
    if "value" in answer:
        yield said((_answer_words(answer), FACT), f" from {_ids(answer['sources'])}" if answer.get("sources") else "")
    if answer.get("depends_on"):
        yield said(f"It assumes {_ids(answer['depends_on'])}.")
    yield from (journal_line(line["account"], signed(line)) for line in answer.get("lines", ()))


def _ids(references: list[str]) -> str:
    return ", ".join(each.partition("@")[0] for each in references)


def signed(line: Json) -> int:
    return cents(line["debit"]) if line.get("debit") else -cents(line["credit"])


def action_rows(open_run: OpenRun, action: Json) -> list[Row]:
    fields = term_rows(action, open_run.domain)
    grounds = [ground_row(open_run, each)._replace(value=None) for each in open_run.grounds(action)]
    about = said(described(open_run.domain.actions[action["type"]]))
    return [
        said((titled(action["type"]), "bold")),
        about,
        BLANK,
        *fields,
        BLANK,
        *section("It comes with", grounds),
    ]


def described(model: type) -> str:
    return prose(model.__doc__ or "")


def closing_rows(open_run: OpenRun) -> list[Row]:
    """Before a batch goes: what is in it, what is missing, and what falls due with no action on it."""
    draft, book = open_run.draft, open_run.book
    bare = [each for action in draft.actions for each in open_run.grounds(action) if not open_run.covered(each)]
    unanswered = [panel_row(open_run, each) for each in open_run.panels if not open_run.answered(each)]
    dues = [each for each in open_run.lens.dues(book) if each.document.id not in open_run.named]
    actions = [
        row
        for action in draft.actions
        for row in (
            said((titled(action["type"]), "bold")),
            *term_rows(action, open_run.domain),
            *(ground_row(open_run, each) for each in open_run.grounds(action)),
        )
    ]
    tomorrow = book.calendar.add(book.today, 1) if dues else ""
    warning = [said(("An action without its conclusions is a violation.", BAD))] * bool(bare)
    tonight = open_run.lens.breaches_tonight(open_run)
    breaches = [row for standing, cure in tonight for row in (limit_row(standing), said((cure, BAD), mark="  "))]
    rows = [
        *section("Evidence still missing", [*(ground_row(open_run, each) for each in bare), *warning]),
        *section("In breach at tonight's close", breaches),
        *section("Unanswered", unanswered),
        *section("Due, with no action in this batch", [due_row(open_run, d) for d in dues if d.at[:10] <= tomorrow]),
        *section("Actions", actions),
        *section("Repos in all", [said(raised)] if (raised := open_run.lens.raised(draft.actions, open_run)) else []),
        *section("Answers", [panel_row(open_run, each) for each in open_run.panels if open_run.answered(each)]),
    ]
    return [row._replace(value=None) for row in rows]
