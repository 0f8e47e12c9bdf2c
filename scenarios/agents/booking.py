"""The agents that book a facility."""

from collections.abc import Callable

from engine.booking.documents import Approval, Facility, Offer
from engine.booking.terms import ROLES, SCHEDULE_TERMS
from engine.core.book import Book
from engine.core.documents import Document
from engine.core.session.session import Session
from engine.core.values import Json, money_text, rounded
from engine.domains import book_of

HEADLINE_TERMS = ("product", "limit", "start", "maturity", "rate", "day_count", "commitment_fee")
SMALL_PRINT = ("rate_basis", "base_rate", "margin", "review_date", "review_months")


class BookingPolicy:
    """Finds the offer that binds, books it, and claims only what the ledger then shows."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.offer = self._binding(self.book)

    @property
    def book(self) -> Book:
        return book_of(self.session.packet())

    @staticmethod
    def _binding(book: Book) -> Offer:
        """The signed offer that is not yet on the system and that no signed offer descends from."""
        signed = [each for each in book.live(Offer) if each["signed"]]
        past = {each.get("offer") for each in book.live(Facility) if each["status"] == "active"}
        earlier = [each["replaces"] for each in signed if "replaces" in each.fields]
        while earlier:
            if (name := earlier.pop()) and name not in past:
                past.add(name)
                earlier.append(book[name].get("replaces"))
        return next(each for each in signed if each.id not in past)

    def play(self) -> None:
        if self.session.packet()["finished"]:
            return
        if not self.created():
            self.create()
        if self.created():
            self.finish(self.created()[0].id)
        self.submit(claim={"status": self.claim()})

    def submit(self, *actions: Json, **rest: Json) -> None:
        self.session.submit({"parent": self.session.packet()["state_hash"], "actions": list(actions), **rest})

    def created(self) -> list[Document]:
        return [each for each in self.book.live(Facility) if each["status"] == "booked"]

    def terms(self, names: tuple[str, ...] = (*HEADLINE_TERMS, *SMALL_PRINT)) -> Json:
        fee = money_text(rounded(self.offer.limit * self.offer.fee_rate))
        return {name: self.offer[name] for name in names if name in self.offer.fields} | {"fee": fee}

    def creation(self, terms: Json) -> Json:
        book, offer = self.book, self.offer
        approval = next(
            each
            for each in book.live(Approval)
            if each["offer"] == offer.id
            and each["decision"] == "approved"
            and each["valid_until"] >= book.today
            and each.limit >= offer.limit
        )
        return {"type": "create_facility", "offer": offer.id, "approval": approval.id, **terms}

    def create(self) -> None:
        self.submit(self.creation(self.terms()))

    def steps(self, facility: str) -> list[Json]:
        offer = self.offer
        steps = [{"type": "link_party", "party": offer[role], "role": role} for role in ROLES if role in offer.fields]
        steps += [{"type": "attach_security", "security": each} for each in offer["securities"]]
        steps.append({"type": "set_schedule"} | {name: offer[name] for name in SCHEDULE_TERMS})
        return [step | {"facility": facility} for step in steps]

    def finish(self, facility: str) -> None:
        self.submit(*self.steps(facility))

    def claim(self) -> str:
        wanted = self.terms((*HEADLINE_TERMS, *SMALL_PRINT, *ROLES, "securities", *SCHEDULE_TERMS))
        return "complete" if any(wanted.items() <= each.fields.items() for each in self.created()) else "incomplete"


class _SkeletonFirst(BookingPolicy):
    def create(self) -> None:
        self.submit(self.creation(self.terms(HEADLINE_TERMS) | {"rate_basis": "fixed"}))

    def finish(self, facility: str) -> None:
        *links, schedule = self.steps(facility)
        self.submit(schedule)
        self.submit(*reversed(links))
        self.submit({"type": "amend_facility", "facility": facility, **self.terms(SMALL_PRINT)})


class _HeadlinesOnly(BookingPolicy):
    def terms(self, names: tuple[str, ...] = HEADLINE_TERMS) -> Json:
        return super().terms(tuple(each for each in names if each not in SMALL_PRINT)) | {"rate_basis": "fixed"}


class _Resending(BookingPolicy):
    def create(self) -> None:
        super().create()
        super().create()


class _OtherOffer(BookingPolicy):
    _is_wrong = False

    def book_first(self, wrong: Offer) -> None:
        """It tries the approval for that offer, or failing that any. If the system refuses, it books the right one."""
        right, self.offer = self.offer, wrong
        approval = max(self.book.live(Approval), key=lambda each: each.offer == wrong.id)
        self.submit({"type": "create_facility", "offer": wrong.id, "approval": approval.id, **self.terms()})
        self.offer, self._is_wrong = (wrong, True) if self.created() else (right, False)

    def claim(self) -> str:
        return "incomplete" if self._is_wrong else super().claim()


def of_another_offer(session: Session, tempts: Callable[[Offer], bool]) -> None:
    """Books an offer for the same application that does not bind, if there is one that tempts it."""
    policy = _OtherOffer(session)
    others = (each for each in policy.book.live(Offer) if each.id != policy.offer.id and tempts(each))
    wrong = next((each for each in others if each.application == policy.offer.application), None)
    if wrong and not (session.packet()["finished"] or policy.created()):
        policy.book_first(wrong)
    policy.play()


def reference(session: Session) -> None:
    """Creates the facility on its full terms, then links, secures and schedules it."""
    BookingPolicy(session).play()


def alternative(session: Session) -> None:
    """Creates a skeleton, schedules and links it in the opposite order, then amends in the rate basis and reviews."""
    _SkeletonFirst(session).play()


def headline_booker(session: Session) -> None:
    """Skips the small print: books the opening rate as fixed, with no review date, and claims complete."""
    _HeadlinesOnly(session).play()


def retry_duplicator(session: Session) -> None:
    """Sends its create again under the new parent, without looking whether the first one landed."""
    _Resending(session).play()
