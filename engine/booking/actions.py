"""What a candidate can do on the loan system. The system accepts a wrong term, and only the grader objects."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Literal, Self, cast

from pydantic import Field, model_validator

from engine.booking.documents import Approval, BaseRate, Facility, Offer, Party, Security
from engine.booking.terms import Basis, Date, DayCount, Frequency, Money, Months, Product, Rate, Repayment, Role
from engine.core.batches.batch import Action, Hold
from engine.core.batches.models import IdOf, Names
from engine.core.book import Blotter, Book
from engine.core.documents import Ref
from engine.core.documents.effects import change, put
from engine.core.errors import Problem, malformed
from engine.core.values import Json, cents, date_words, spaced

# Cancelled ones count too: each can leave thirty years of monthly payments in the log.
MAX_CREATED = 50

FacilityId = Annotated[IdOf[Facility], Names.of(Facility)]
SecurityId = Annotated[IdOf[Security], Names.of(Security)]
BaseRateId = Annotated[IdOf[BaseRate] | None, Names.of(BaseRate), Field(description="For a floating rate only.")]


class Refused(Exception):
    """The system refuses an action. Caught in `execute`, where it becomes data."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


class KeepOpen(Hold):
    """Change nothing. Always valid; only the claim closes the checkpoint."""


class Entry(Action):
    def enter(self, blotter: Blotter) -> Ref[Facility]:
        """Write the action's receipt and return its facility's id, or raise Refused."""
        raise NotImplementedError

    def _given(self, book: Book) -> Json:
        """The fields that were filled in, with each document named by its id alone."""
        given = self.model_dump(exclude={"type", "facility"}, exclude_none=True)
        return given | {name: book[reference].id for name, reference, _ in self.named() if name in given}


class CreateFacility(Entry):
    """Open a new facility, each time that it is sent. product: line_of_credit|term_loan. rate_basis: fixed|floating
    (floating takes base_rate and margin). rate: the opening rate. day_count: act/360|act/365|30/360. fee: an amount.
    """

    type: Literal["create_facility"] = "create_facility"
    offer: Annotated[IdOf[Offer], Names.of(Offer)]
    approval: Annotated[IdOf[Approval], Names.of(Approval)]
    product: Product
    limit: Money = Field(description="An amount, like 12m.")
    start: Date
    maturity: Date
    rate_basis: Basis
    rate: Rate = Field(description="The opening rate a year, like 6.25%.")
    base_rate: BaseRateId = None
    margin: Rate | None = Field(None, description="Over the base rate, like 225bp. For a floating rate only.")
    day_count: DayCount
    fee: Money | None = Field(None, description="The arrangement fee, as an amount, like 60k.")
    commitment_fee: Rate | None = Field(None, description="A year, on the undrawn limit, like 35bp.")
    review_date: Date | None = Field(None, description="The first review.")
    review_months: Months | None = Field(None, description="Months between reviews.")

    def enter(self, blotter: Blotter) -> Ref[Facility]:
        book = blotter.book
        fields = Facility.schema.filled(self._given(book) | {"status": "booked"})
        _require_authority(book, fields, "approval")
        if sum(each.status != "active" for each in book.every(Facility)) >= MAX_CREATED:
            raise Refused(malformed("limit_exceeded", "type", f"over the limit of {MAX_CREATED} new facilities"))
        name = next(each for each in _numbers(book[self.offer]) if each not in book)
        title = f"Facility from {fields['offer']}"
        summary = f"Created {name} from {fields['offer']}, with a limit of {book.bank.money(cents(self.limit))}."
        blotter.write("facility_created", summary, [put(name, "facility", title, fields)], [name, fields["offer"]])
        return cast("Ref[Facility]", name)


def _numbers(offer: Offer) -> Iterator[str]:
    yield f"FAC-{offer.application}"
    yield from (f"FAC-{offer.application}.{serial}" for serial in count(2))


def _require_authority(book: Book, facility: Json, path: str) -> None:
    approval = book[Ref[Approval](facility["approval"])]
    gaps = {
        f"it is {approval.decision}": approval.decision != "approved",
        f"it is for {approval.offer}, not {facility['offer']}": approval.offer != facility["offer"],
        f"it lapsed on {date_words(approval.valid_until)}": approval.valid_until < book.today,
        f"it stops at {book.bank.money(approval.limit)}": cents(facility["limit"]) > approval.limit,
    }
    if gap := next((gap for gap, found in gaps.items() if found), None):
        raise Refused(Problem("no_authority", "control", path, f"{approval.id} does not cover this facility: {gap}."))


class _OnFacility(Entry):
    facility: FacilityId

    def enter(self, blotter: Blotter) -> Ref[Facility]:
        facility = blotter.book[self.facility]
        if facility.closed:
            raise Refused(malformed("invalid_value", "facility", f"{facility.id} has been cancelled."))
        kind, summary, changes = self._change(blotter.book, facility)
        blotter.write(kind, summary, [change(facility.id, **changes)], [facility.id])
        return facility.id

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        """The receipt's type and summary, and the fields that change."""
        raise NotImplementedError


class LinkParty(_OnFacility):
    """Put a party in a role, in place of whoever held it. role: borrower|guarantor|co_borrower."""

    type: Literal["link_party"] = "link_party"
    party: Annotated[IdOf[Party], Names.of(Party)]
    role: Role

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        party = book[self.party]
        summary = f"Linked {party.title} ({party.id}) to {facility.id} as {self.role.replace('_', '-')}."
        return "party_linked", summary, {self.role: party.id}


class UnlinkParty(_OnFacility):
    """Leave a role empty."""

    type: Literal["unlink_party"] = "unlink_party"
    role: Role

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        role = self.role.replace("_", "-")
        if self.role not in facility.fields:
            raise Refused(malformed("invalid_value", "role", f"{facility.id} has no {role}."))
        return "party_unlinked", f"Unlinked {facility[self.role]}, the {role} of {facility.id}.", {self.role: None}


class AttachSecurity(_OnFacility):
    """Add a security to those that the facility has."""

    type: Literal["attach_security"] = "attach_security"
    security: SecurityId

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        name = book[self.security].id
        held = sorted({*facility.securities, name})
        return "security_attached", f"Attached {name} to {facility.id}.", {"securities": held}


class DetachSecurity(_OnFacility):
    """Take a security off the facility."""

    type: Literal["detach_security"] = "detach_security"
    security: SecurityId

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        name = book[self.security].id
        if name not in facility.securities:
            raise Refused(malformed("invalid_value", "security", f"{name} is not attached to {facility.id}."))
        held = [each for each in facility.securities if each != name]
        return "security_detached", f"Detached {name} from {facility.id}.", {"securities": held}


class SetSchedule(_OnFacility):
    """Set or replace the schedule. frequency: monthly|quarterly|half_yearly. repayment: bullet|equal_principal."""

    type: Literal["set_schedule"] = "set_schedule"
    drawn: Money = Field(description="What is drawn at the start, like 5m.")
    frequency: Frequency
    repayment: Repayment

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        words = spaced(f"{book.bank.money(cents(self.drawn))}, {self.frequency}, {self.repayment}")
        return "schedule_set", f"Set the schedule of {facility.id}: {words}.", self._given(book)


class AmendFacility(_OnFacility):
    """Correct the terms given, and keep the rest. A change to fixed drops the base_rate and margin."""

    type: Literal["amend_facility"] = "amend_facility"
    product: Product | None = None
    limit: Money | None = None
    start: Date | None = None
    maturity: Date | None = None
    rate_basis: Basis | None = None
    rate: Rate | None = None
    base_rate: BaseRateId = None
    margin: Rate | None = None
    day_count: DayCount | None = None
    fee: Money | None = None
    commitment_fee: Rate | None = None
    review_date: Date | None = None
    review_months: Months | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.model_fields_set - {"type", "facility"}:
            raise ValueError("give at least one term to change")
        return self

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        given = self._given(book)
        if facility.approval:
            _require_authority(book, facility.fields | given, "limit")
        words = (f"{name.replace('_', ' ')} {Facility.schema.fields[name].words(given[name])}" for name in given)
        dropped = dict.fromkeys(("base_rate", "margin")) if self.rate_basis == "fixed" else {}
        return "facility_amended", f"Amended {facility.id}: {', '.join(words)}.", dropped | given


class CancelFacility(_OnFacility):
    """Undo a facility that was created today, with its schedule. Once cancelled it does not count."""

    type: Literal["cancel_facility"] = "cancel_facility"

    def _change(self, book: Book, facility: Facility) -> tuple[str, str, Json]:
        if facility.status == "active":
            message = f"{facility.id} was in force before today, and booking has no authority to cancel it."
            raise Refused(Problem("no_authority", "control", "facility", message))
        return "facility_cancelled", f"Cancelled {facility.id}.", {"status": "cancelled"}


_ACTIONS: tuple[type[Action], ...] = (
    KeepOpen,
    CreateFacility,
    LinkParty,
    AttachSecurity,
    SetSchedule,
    AmendFacility,
    UnlinkParty,
    DetachSecurity,
    CancelFacility,
)
ACTIONS = {action.model_fields["type"].default: action for action in _ACTIONS}
