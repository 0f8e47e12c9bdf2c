"""Pointing at documents and at the figures in them."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from engine.core.documents import Document
from engine.core.values import Json, spaced
from screens.sitting import Sitting
from screens.text import FACT, text
from screens.views.documents import document_rows, grouped, words_of
from screens.widgets.chooser import Chooser
from screens.widgets.rows import BLANK, Row

_FIGURES = ("money", "balance", "rate", "number", "count")


class Figure(NamedTuple):
    """A number as it would be typed, with the documents that it came from."""

    typed: str
    sources: tuple[str, ...] = ()


def id_rows(sitting: Sitting, documents: Iterable[Document]) -> list[Row]:
    """A list of documents that stand for their ids."""
    rows = grouped(documents, sitting.book, sitting.domain, sitting.changed)
    return [row._replace(value=row.value and row.value.id) for row in rows]


def in_full(sitting: Sitting, *names: str) -> list[Row]:
    documents = (sitting.book[name] for name in dict.fromkeys(names))
    return [row for each in documents for row in (*document_rows(each, sitting.book, sitting.domain), BLANK)]


def search(sitting: Sitting, title: str) -> Chooser:
    """Every document, the archive too, found by any word in it. Gives an id."""
    texts: dict[str, str] = {}

    def whole(name: str) -> str:
        if name not in texts:
            texts[name] = words_of(in_full(sitting, name))
        return texts[name]

    rows = id_rows(sitting, [*sitting.on_desk, *sitting.archive])
    return Chooser(title, rows, lambda name: in_full(sitting, name), words_of=whole)


def figures(sitting: Sitting, first: Iterable[str] = ()) -> Chooser:
    """Every number on the desk, starting with those of the documents in hand. Gives a Figure."""
    documents = dict.fromkeys([*(sitting.book[name] for name in first), *sitting.on_desk])
    rows = [
        Row(text((each.id, "bold"), f" {label}"), Figure(typed, (each.id,)), notes=(text((typed, FACT)),))
        for each in documents
        for label, typed in _figures_in(each, sitting)
    ]
    return Chooser("Take a figure", rows, lambda figure: in_full(sitting, *figure.sources))


def _figures_in(document: Document, sitting: Sitting) -> Iterator[tuple[str, str]]:
    specs = sitting.domain.kinds[document.kind].fields
    for field, value in document.fields.items():
        if specs[field].type in _FIGURES:
            yield spaced(field), specs[field].words(value)
        elif isinstance(value, dict):
            yield from _entries(field, value)
    yield from sitting.lens.terms_left(document, sitting.book)


def _entries(field: str, table: Json) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if str(value).removeprefix("-").replace(".", "", 1).isdecimal():
            yield (
                f"{spaced(field)}, {spaced(key)}",
                f"{Decimal(value):,f}" if abs(Decimal(value)) >= 10**6 else str(value),
            )
