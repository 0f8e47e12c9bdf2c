"""A drawn scenario: everything that will happen, resolved to plain data. The candidate never sees it."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from engine.core.book.blotter import Blotter
from engine.core.book.book import Book
from engine.core.book.panels import Panel
from engine.core.documents import Document, Effect, Kind
from engine.core.documents.effects import Change, amend, put
from engine.core.values import MERIDIAN, Bank, Calendar, Day, Json

D = TypeVar("D", bound=Document)


class Drawn(TypedDict):
    """A document as the scenario delivers it."""

    id: str
    kind: str
    title: str
    fields: Json
    text: NotRequired[list[str]]


class DealEvent(TypedDict):
    """A lender cancels or amends whatever the desk has booked on a quote, with a lender or for a request."""

    does: Literal["cancel", "amend"]
    about: str
    spread: NotRequired[str]
    settles: NotRequired[str]
    notice: NotRequired[str]


class Amendment(NamedTuple):
    """New values for some of a document's fields."""

    id: str
    fields: Json


class AnswerKey(TypedDict):
    """The answer to one of a scenario's own questions: a figure, or the number of a choice."""

    value: str
    words: str
    explanation: str


class Consequences(TypedDict):
    """What a risk brings if it happens, in the form of a day's events."""

    notices: list[str]
    documents: list[Drawn]
    amendments: list[Json]
    deals: list[DealEvent]


class Script(TypedDict):
    """One day's events."""

    date: str
    documents: list[Drawn]
    amendments: list[Json]
    notices: list[str]
    panels: list[Drawn]
    # For the grader alone. Each has a `kind` from the domain's hidden kinds, and its fields.
    checks: list[Json]
    # Absent on a day that has none.
    deals: NotRequired[list[DealEvent]]
    # By risk that is known this morning, whether it has happened. What it brings is among the events above.
    outcomes: NotRequired[dict[str, bool]]
    # By panel. It too is absent on a day that has none.
    answers: NotRequired[dict[str, AnswerKey]]


class Draw(TypedDict):
    scenario: str
    version: int
    title: str
    summary: str
    kind: str
    family: str
    lineage: list[str]
    seed: int | None
    twin: str | None
    keyed: bool
    holidays: list[str]
    days: list[Script]
    # How the world will answer the candidate, such as an approver's reply. Same form as `checks`.
    responses: list[Json]
    # The secret that decides each answer which has stated odds and no response.
    dice: NotRequired[str]
    # By drawn id, the id in the scenario file, so that runs on different seeds can be tallied together.
    authored_ids: NotRequired[dict[str, str]]
    # The author's `aims`, `debrief` and `discussion`, if it gives any. No packet shows them.
    teaching: NotRequired[dict[str, list[str]]]
    # Each is absent unless the scenario gives it.
    bank: NotRequired[str]
    currency: NotRequired[str]


def bank_of(source: Mapping[str, Any]) -> Bank:
    """The bank that a draw or a packet names."""
    return Bank(source.get("bank", MERIDIAN.name), source.get("currency", MERIDIAN.currency))


def empty_book(draw: Draw, kinds: Mapping[str, Kind]) -> Book:
    return Book(kinds, Calendar(frozenset(draw["holidays"])), bank=bank_of(draw))


def as_drawn(drawn: Drawn, kinds: Mapping[str, Kind]) -> Document:
    """The document as the scenario gives it, before any book has held it."""
    text = tuple(drawn.get("text", ()))
    return kinds[drawn["kind"]].document(drawn["id"], drawn["title"], drawn["fields"], text=text)


def dates_of(draw: Draw) -> list[Day]:
    return [Day(script["date"]) for script in draw["days"]]


def arrivals_in(script: Script, kinds: Mapping[str, Kind]) -> list[Document]:
    return [as_drawn(each, kinds) for each in script["documents"]]


def amendments_in(script: Script) -> list[Amendment]:
    return [Amendment(each["id"], each["fields"]) for each in script["amendments"]]


def _entries(draw: Draw, *kinds: type[Document]) -> Iterator[Drawn]:
    names = {each.kind for each in kinds}
    every = (each for script in draw["days"] for each in (*script["documents"], *script["panels"]))
    return (each for each in every if each["kind"] in names)


def drawn_documents(draw: Draw, *kinds: type[D]) -> Iterator[D]:
    """Every document of these kinds that the scenario will deliver, in the order that they arrive."""
    classes = {each.kind: each for each in kinds}
    return (classes[each["kind"]](each["id"], each["title"], each["fields"]) for each in _entries(draw, *kinds))


def delivered(document: Drawn) -> Effect:
    return put(document["id"], document["kind"], document["title"], document["fields"], document.get("text", ()))


def start_morning(blotter: Blotter, script: Script) -> None:
    """Move the clock, and replace yesterday's questions with today's."""
    blotter.clock = Day(script["date"]).opening
    effects: list[Effect] = [panel.change(Panel.status.to("closed")) for panel in blotter.book.live(Panel)]
    effects += map(delivered, script["panels"])
    blotter.write("day_opened", f"Day {blotter.checkpoint} opens.", effects)


def changes_to(document: Document, amendment: Amendment) -> Change | None:
    """An amendment's effect. None if it changes nothing, or the matter has already closed."""
    fields = {name: value for name, value in amendment.fields.items() if document.get(name) != value}
    return amend(document.id, fields) if fields and not document.closed else None
