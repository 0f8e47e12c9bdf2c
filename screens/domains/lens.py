"""A lens is what one domain adds to the screens. These defaults need nothing but the domain's models."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from textual.content import Content

from engine.core.batches.batch import Action, Need
from engine.core.book import Book
from engine.core.book.relations import Verdict
from engine.core.documents import Document
from engine.core.domain import Domain
from engine.core.values import Day, Json, Moment
from screens.domains.picture import Picture
from screens.domains.run_facts import RunFacts
from screens.rows.cues import Cue
from screens.widgets.rows import Row
from screens.widgets.text import MUTED, WARNING, prose, text, titled


class Ground(NamedTuple):
    """One conclusion that an action must come with. Where there are several options, the person picks one."""

    options: tuple[Need, ...]
    question: str = ""
    # For a refusal, the findings that are a reason for it. Otherwise any finding will do.
    reasons: tuple[Verdict, ...] = ()


class Due(NamedTuple):
    document: Document
    at: Moment


class LimitStanding(NamedTuple):
    """Where a limit stands."""

    limit: Document
    breached: bool
    # Its headroom, in a few words.
    words: str
    # The first close at which it binds, while that is still to come and it is not yet met.
    due: Moment | None = None


class Awaited(NamedTuple):
    """A risk or an answer that is not yet known."""

    document: Document
    odds: str
    # The morning on which it will be known, or was promised.
    day: Day


class Cell(NamedTuple):
    words: str
    # What it sorts by. None sorts last.
    order: Any


class Start(NamedTuple):
    """An action to begin on a document, with the other fields that its row settles."""

    action: str
    document: Document
    given: Json


class Route(NamedTuple):
    """A quote, an account or a lot, as a way to meet a matter."""

    matter: Document | None
    document: Document
    # By the heading of its column.
    cells: Mapping[str, Cell]
    # What stands between it and a trade today, and what else bears on it.
    waits: Sequence[str]
    also: Sequence[str]
    note: str
    # By command: `take`, and perhaps `ask` and `enquire`.
    starts: Mapping[str, Start]
    is_live: bool

    def is_used_by(self, action: Action, *commands: str) -> bool:
        """Whether an action is what one of these commands would begin, or any command if none is given."""
        fields, named = action.to_dict(), action.subject_ids()
        return any(
            action.type == start.action
            and start.document.id in named
            and all(value in named or value == fields.get(name) for name, value in start.given.items())
            for command, start in self.starts.items()
            if command in commands or not commands
        )

    @property
    def remarks(self) -> Content:
        pressing = (text((each, WARNING if self.is_live else MUTED)) for each in self.waits)
        return text(("; ", MUTED)).join([*pressing, *map(text, self.also)])


class Matter(NamedTuple):
    subject: Document | Cue
    terms: str
    routes: Sequence[Route]
    # What its own row does, where that is plain.
    start: Start | None = None


class FilledInputs(NamedTuple):
    """A calculation's inputs as they would be typed, with the documents that they come from."""

    values: Json
    sources: tuple[str, ...]


class Lens:
    # The ledger's tabs, by the kinds of document on each. The last takes whatever is left.
    ledger_tabs: ClassVar[Mapping[str, tuple[str, ...]]] = {"Records": ()}
    # Those that a case without such documents goes without.
    optional_tabs: tuple[str, ...] = ()

    # Whether the domain can show pictures, and the working behind its marks.
    explains = False
    # Whether it has a planner, to give hints.
    plans = False
    complete_means = "all that was asked is done."
    # The kinds of document that stay out of the way until something open names them.
    standing_kinds: tuple[str, ...] = ()
    # By action, the fields that are not worth a form of their own once the rest follows from the row.
    seldom_changed: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    # By field, what an action does if it is left empty.
    when_empty: ClassVar[Mapping[str, str]] = {}
    # The relations that a trade can only assert, and that its own papers always decide.
    routine: tuple[str, ...] = ()
    # The relations that hold only on a fact from each of their subjects.
    comparing: tuple[str, ...] = ()

    def __init__(self, domain: Domain) -> None:
        self.domain = domain

    @property
    def task(self) -> str:
        """The domain's briefing, without the last part, which tells programs how to call the session."""
        return self.domain.briefing["task"].partition(" read(id)")[0]

    def headline(self, run: RunFacts) -> list[tuple[str, str]]:
        """Figures for the top line, the most useful first."""
        return []

    def dues(self, book: Book) -> list[Due]:
        """What is waiting on the desk, soonest first."""
        return []

    def awaited(self, book: Book) -> list[Awaited]:
        """The soonest first."""
        return []

    def limits(self, run: RunFacts) -> list[LimitStanding]:
        """The limits that apply now or later, the breached ones first."""
        return []

    def breaches_tonight(self, run: RunFacts) -> list[tuple[LimitStanding, str]]:
        """The limits that would be breached at the close, each with when it must be cured."""
        return []

    def figures_on(self, document: Document, run: RunFacts) -> list[Row]:
        """What the reader shows between a document's name and its clauses."""
        return []

    def matters(self, run: RunFacts, dues: Sequence[Due]) -> list[Matter]:
        """The board, in order of urgency."""
        return []

    def matter(self, run: RunFacts, document: Document) -> Matter:
        return Matter(document, "", ())

    def settles(self, action: Action, book: Book) -> str | None:
        """The id of the matter that an action would close."""
        return None

    def clash(self, one: Action, other: Action, book: Book) -> str:
        """Why two actions do not belong in one batch, if they do not."""
        return "The batch would do this twice." * (one == other)

    def slips(self, run: RunFacts) -> list[str]:
        """Whatever else the screens already show to be amiss in the draft."""
        return []

    def cash_warnings(self, run: RunFacts) -> list[Row]:
        return []

    def suggested(self, action_type: str, values: Json, run: RunFacts) -> tuple[Json, str]:
        """Values for a form to start with, and where they come from."""
        return {}, ""

    def closed_days(self, book: Book) -> dict[Day, str]:
        """The days on which something does not settle, each with its cause."""
        return {}

    def inputs(self, in_view: Sequence[str], run: RunFacts) -> dict[str, FilledInputs]:
        """By calculation, what can be filled in from these documents."""
        return {}

    def assertions(self, action: Action, book: Book) -> dict[Need, Verdict]:
        """For a trade, the finding that making it asserts on each of its conditions."""
        return {}

    def bearing_on(self, need: Need, book: Book) -> Callable[[Document], bool]:
        """Tells the papers of the matter in hand from those of other matters."""
        return lambda _: True

    def lacking(self, need: Need, papers: Sequence[Document], relied: Collection[str]) -> list[str]:
        """The sorts of paper that a trade's condition must rest on, besides its subjects, and does not yet."""
        return []

    def refused_whole(self, action: Action, book: Book) -> Document | None:
        """The matter that an action refuses outright, so that each of its routes must be ruled out."""
        return None

    def rule_for(self, quote: Document, book: Book) -> Document | None:
        """The rule under which to ask approval for a quote, if just one names its kind of deal."""
        return None

    def grounds(self, action: Action, book: Book) -> list[Ground]:
        return [Ground((need,)) for need in dict.fromkeys(action.needs(book))]

    def question(self, relation: str) -> str:
        """A relation as a question to which yes means that it holds."""
        return f"{titled(relation)}?"

    def reason(self, relation: str) -> str:
        """In a few words, what it means for a route if a relation fails."""
        return f"Fails: {titled(relation)}"

    def test(self, relation: str) -> str:
        """How to decide a relation."""
        return prose(self.domain.relations[relation].meaning)

    def figure_question(self, measure: str) -> str:
        """What a numeric question asks, in one short sentence."""
        return ""

    def suits(self, action_type: str, document: Document) -> bool:
        """Whether to offer an action on a document that one of its fields could name."""
        return True

    def names_for(self, action_type: str, field: str, values: Json, book: Book) -> Sequence[str] | None:
        """The names that a text field can take, given the form's other values; None if it is free text."""
        return None

    def goes_with(self, document: Document, book: Book) -> list[Document]:
        """Other documents to fill in beside this one, in a field that takes several."""
        return []

    def likeliest(self, action_type: str, candidates: list[Document], book: Book) -> list[Document]:
        """Narrow the documents that a field could name. If just one is left, the form is filled in with it."""
        return candidates

    def shown_beside(self, named: list[str], book: Book) -> list[str]:
        """The documents to show beside a form that names these."""
        return named

    def background(self, about: list[str], book: Book) -> list[str]:
        """What to show under the subject of a numeric question. It never depends on what is asked."""
        return []

    def raised(self, actions: Sequence[Action], run: RunFacts) -> str:
        """The cash that some actions would bring in, in words; nothing if it may not be told."""
        return ""

    def terms_left(self, document: Document, book: Book) -> list[tuple[str, str]]:
        """Figures that follow from a document's dates, for use in sums."""
        return []

    def working(self, run: RunFacts) -> list[Row]:
        """A row for each mark, which opens to show how it was worked out."""
        return []

    def pictures(self, run: RunFacts) -> dict[str, Picture]:
        """By title."""
        return {}
