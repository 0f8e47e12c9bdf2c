"""Relations: each is defined once, as a function from visible facts to a finding and its evidence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from engine.core.book.book import Book
from engine.core.documents import Document, Fact, Kind
from engine.core.documents.document import is_kind, require_fields

Verdict: TypeAlias = Literal["holds", "fails", "unresolved"]
Evidence: TypeAlias = frozenset[Fact]

# Alternatives multiply when several documents must each be ruled out; the smallest are kept.
MAX_ALTERNATIVES = 256


class Function(StrEnum):
    CLIENT_TREASURY = "client_treasury"
    CREDIT_MARKETS = "credit_markets"
    CAPITAL_LIQUIDITY = "capital_liquidity"
    LEGAL_COMPLIANCE = "legal_compliance"
    ACCOUNTING_CONTROL = "accounting_control"
    OPERATIONS = "operations"


class Finding(NamedTuple):
    """A verdict, with each set of fields that is enough to decide it."""

    verdict: Verdict
    because: tuple[Evidence, ...]

    @property
    def holds(self) -> bool:
        return self.verdict == "holds"

    @property
    def fails(self) -> bool:
        return self.verdict == "fails"

    def negated(self) -> "Finding":
        return self if self.verdict == "unresolved" else Finding("fails" if self.holds else "holds", self.because)


def compare(holds: bool | None, *facts: Iterable[Fact]) -> Finding:
    """One comparison and the fields that it compares. None means that it is not yet known."""
    verdict: Verdict = "unresolved" if holds is None else "holds" if holds else "fails"
    return Finding(verdict, (frozenset(fact for group in facts for fact in group),))


def all_of(*findings: Finding) -> Finding:
    """Holds on the evidence of every part; fails, or stays unresolved, on that of any one."""
    for verdict in ("fails", "unresolved"):
        if deciding := [each for each in findings if each.verdict == verdict]:
            return Finding(deciding[0].verdict, tuple(evidence for each in deciding for evidence in each.because))
    combined: list[Evidence] = [frozenset()]
    for each in findings:
        combined = [so_far | evidence for so_far in combined for evidence in each.because]
        if len(combined) > MAX_ALTERNATIVES:
            combined = sorted(combined, key=len)[:MAX_ALTERNATIVES]
    return Finding("holds", tuple(combined))


def any_of(*findings: Finding) -> Finding:
    """Holds on the evidence of any one part; fails only on that of every part."""
    return all_of(*(each.negated() for each in findings)).negated()


@dataclass(frozen=True)
class Subjects:
    """What a relation or measure is about: `request funding_quote`, `lot|account`, or optional `party?`."""

    pattern: str

    @cached_property
    def slots(self) -> list[tuple[tuple[str, ...], bool]]:
        """Each place's kinds, and whether it may stay empty."""
        return [(tuple(slot.rstrip("?").split("|")), slot.endswith("?")) for slot in self.pattern.split()]

    def bind(self, book: Book, ids: Iterable[str]) -> list[Document]:
        """The documents in the order of the pattern, whatever order they were named in."""
        unused = [book[name] for name in sorted({name.partition("@")[0] for name in ids})]
        bound = []
        for kinds, optional in self.slots:
            for place, document in enumerate(unused):
                if document.kind in kinds or document.is_a(*kinds):
                    bound.append(unused.pop(place))
                    break
            else:
                if not optional:
                    raise ValueError(f"the subject needs a {' or '.join(kinds)}; it takes: {self.pattern}")
        if unused:
            raise ValueError(f"{unused[0].id} is a {unused[0].kind}; the subject takes: {self.pattern}")
        return bound


@dataclass(frozen=True)
class Relation:
    name: str
    function: Function
    subjects: Subjects
    # By kind of document, the fields that may be cited. Anything else is padding.
    takes: Mapping[str, Sequence[str]]
    meaning: str
    decide: Callable[..., Finding]
    # The finding that is a reason to refuse, if there is one.
    blocks_on: Verdict | None
    # Whether other documents of the subject's own kind can bear on it, as an earlier invoice can.
    rivals: bool
    # Even thin evidence must cite its documents of the first of these kinds that it has.
    rests_on: Sequence[str]

    def find(self, book: Book, ids: Iterable[str]) -> Finding:
        return self.decide(book, *self.subjects.bind(book, ids))

    def admits(self, source: Document, name: str, subject: Sequence[Document]) -> bool:
        """Whether a field may be cited. A conclusion about one quote, for example, may not cite another quote."""
        rival = not self.rivals and source not in subject and any(each.kind == source.kind for each in subject)
        return not rival and any(name in fields and source.is_a(kind) for kind, fields in self.takes.items())


Decide = TypeVar("Decide", bound=Callable[..., Finding])


class Relations(dict[str, Relation]):
    """A domain's relations by name."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        super().__init__()
        self._kinds = kinds

    def define(
        self,
        about: str,
        function: Function,
        *,
        blocks_on: Verdict | None = "fails",
        rivals: bool = False,
        rests_on: Sequence[type[Document]] = (),
        takes: Mapping[str, str],
    ) -> Callable[[Decide], Decide]:
        """Register a function under its own name. Its docstring is what candidates read."""

        def register(decide: Decide) -> Decide:
            fields = {kind: tuple(names.split()) for kind, names in takes.items()}
            for kind, names in fields.items():
                require_fields((each for each in self._kinds.values() if is_kind(each.name, kind)), names)
            meaning = " ".join((decide.__doc__ or "").split())
            name, kinds = decide.__name__, [each.kind for each in rests_on]
            self[name] = Relation(name, function, Subjects(about), fields, meaning, decide, blocks_on, rivals, kinds)
            return decide

        return register
