"""Lists from which a person picks a document, or a figure in one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from engine.core.documents import Document
from engine.core.values import Json, spaced
from screens.open_run.run import OpenRun
from screens.rows.documents import document_row, document_rows, grouped, words_of
from screens.widgets.chooser import Chooser
from screens.widgets.rows import BLANK, Row, aside
from screens.widgets.text import FACT, text

_FIGURES = ("money", "balance", "rate", "number", "count")
# Among papers that are equally near: the rules, then the mandate, and parties last.
_LATER = {"mandate_rule": -2, "mandate": -1, "party": 1}


class TakenFigure(NamedTuple):
    """A number as it would be typed, with the documents that it came from."""

    typed: str
    sources: tuple[str, ...] = ()


def nearest_first(open_run: OpenRun, documents: Iterable[Document], in_view: Sequence[str]) -> list[Document]:
    """The documents in view, then those that name them or that they name, then the standing rules, then the rest."""
    near = _near(open_run, in_view)
    return sorted(
        documents,
        key=lambda each: (each.id not in in_view, not near(each), _LATER.get(each.kind, 0)),
    )


def _near(open_run: OpenRun, in_view: Sequence[str]) -> Callable[[Document], bool]:
    named = {*in_view, *(each for name in in_view for each in open_run.book[name].mentions())}
    return lambda document: document.id in named or not set(in_view).isdisjoint(document.mentions())


def id_rows(open_run: OpenRun, documents: Iterable[Document], in_view: Sequence[str] = ()) -> list[Row]:
    """A row for each document, whose value is the document's id. Those of the matter in hand come first."""
    book, domain, near, listed = open_run.book, open_run.domain, _near(open_run, in_view), list(documents)
    first = nearest_first(open_run, (each for each in listed if each.kind != "party" and near(each)), in_view)
    rows = [aside("This matter")] * bool(first)
    rows += (document_row(each, book, domain, changed=each.id in open_run.changed) for each in first)
    rows += grouped((each for each in listed if each not in first), book, domain, open_run.changed)
    return [row._replace(value=row.value and row.value.id) for row in rows]


def in_full(open_run: OpenRun, *names: str) -> list[Row]:
    documents = (open_run.book[name] for name in dict.fromkeys(names))
    return [row for each in documents for row in (*document_rows(each, open_run.book, open_run.domain), BLANK)]


def search(open_run: OpenRun, title: str, in_view: Sequence[str] = ()) -> Chooser:
    """A dialog that finds any document, archived or not, by a word in it. It closes with the id."""
    texts: dict[str, str] = {}

    def whole(name: str) -> str:
        if name not in texts:
            texts[name] = words_of(in_full(open_run, name))
        return texts[name]

    rows = id_rows(open_run, [*open_run.on_desk, *open_run.archive], in_view)
    return Chooser(title, rows, lambda name: in_full(open_run, name), words_of=whole)


def figures(open_run: OpenRun, first: Iterable[str] = ()) -> Chooser:
    """A dialog of every number on the desk, with the documents in `first` at the top. It closes with the one taken."""
    documents = dict.fromkeys([*(open_run.book[name] for name in first), *open_run.on_desk])
    rows = [
        Row(text((each.id, "bold"), f" {label}"), TakenFigure(typed, (each.id,)), notes=(text((typed, FACT)),))
        for each in documents
        for label, typed in _figures_in(each, open_run)
    ]
    return Chooser("Take a figure", rows, lambda figure: in_full(open_run, *figure.sources))


def _figures_in(document: Document, open_run: OpenRun) -> Iterator[tuple[str, str]]:
    specs = open_run.domain.kinds[document.kind].fields
    for field, value in document.fields.items():
        if specs[field].type in _FIGURES:
            yield spaced(field), specs[field].words(value)
        elif isinstance(value, dict):
            yield from _entries(field, value)
    yield from open_run.lens.terms_left(document, open_run.book)


def _entries(field: str, table: Json) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if str(value).removeprefix("-").replace(".", "", 1).isdecimal():
            yield (
                f"{spaced(field)}, {spaced(key)}",
                f"{Decimal(value):,f}" if abs(Decimal(value)) >= 10**6 else str(value),
            )
