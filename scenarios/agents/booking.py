"""The agents that book a facility, and the faults that an audit plants in a sound booking."""

from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction

from engine.booking.terms import DAY_COUNTS, FREQUENCIES, PRODUCTS, REPAYMENTS, ROLES, SCHEDULE_TERMS
from engine.core.book import Book
from engine.core.calendar import as_date
from engine.core.documents import Document
from engine.core.packet import book_of
from engine.core.session import Session
from engine.core.values import Json, cents, decimal_text, exact, money_text, rounded

HEADLINE_TERMS = ("product", "limit", "start", "maturity", "rate", "day_count", "commitment_fee")
SMALL_PRINT = ("rate_basis", "base_rate", "margin", "review_date", "review_months")

Variant = tuple[str, list[Json]]


class BookingPolicy:
    """Finds the offer that binds, books it, and claims only what the ledger then shows."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.offer = self._binding(self.book)

    @property
    def book(self) -> Book:
        return book_of(self.session.packet())

    @staticmethod
    def _binding(book: Book) -> Document:
        """The signed offer that is not yet on the system and that no signed offer descends from."""
        signed = [each for each in book.live("offer") if each["signed"]]
        past = {each.get("offer") for each in book.live("facility") if each["status"] == "active"}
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
        return [each for each in self.book.live("facility") if each["status"] == "booked"]

    def terms(self, names: tuple[str, ...] = (*HEADLINE_TERMS, *SMALL_PRINT)) -> Json:
        fee = money_text(rounded(self.offer.money("limit") * self.offer.rate("fee_rate")))
        return {name: self.offer[name] for name in names if name in self.offer.fields} | {"fee": fee}

    def creation(self, terms: Json) -> Json:
        book, offer = self.book, self.offer
        approval = next(
            each
            for each in book.live("approval")
            if each["offer"] == offer.id
            and each["decision"] == "approved"
            and each["valid_until"] >= book.today
            and each.money("limit") >= offer.money("limit")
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


def mutants(batches: list[Json], packet: Json | None = None) -> Iterator[Variant]:
    """The reference's batches with one fault each. The opening packet adds the file's near misses."""
    create = _first(batches, "create_facility")

    for name, changes in _wrong_terms(create):
        yield name, _replacing(batches, create, create | changes)
    schedule = _first(batches, "set_schedule")
    for name, value in (
        ("drawn", money_text(cents(schedule["drawn"]) - 1)),
        ("frequency", _another(FREQUENCIES, schedule["frequency"])),
        ("repayment", _another(REPAYMENTS, schedule["repayment"])),
    ):
        yield f"wrong {name}", _replacing(batches, schedule, schedule | {name: value})
    for action in _actions(batches):
        yield f"omit {action['type']} {action.get('role', '')}".strip(), _replacing(batches, action)
    links = [each for each in _actions(batches) if each["type"] == "link_party"]
    for link, other in zip(links, links[1:] + links[:1], strict=True):
        if link["party"] != other["party"]:
            yield f"wrong {link['role']}", _replacing(batches, link, link | {"party": other["party"]})
    yield "duplicate facility", _before_claim(batches, create)
    for role in (each for each in ROLES if all(link["role"] != each for link in links)):
        yield f"stray {role}", _before_claim(batches, links[0] | {"role": role})
    for status in ("incomplete", None):
        yield f"claim {status or 'omitted'}", batches[:-1] + ([{"claim": {"status": status}}] if status else [])
    if packet:
        yield from _near_misses(batches, book_of(packet))


def _wrong_terms(create: Json) -> Iterator[tuple[str, Json]]:
    """Each term out by the least that it can be."""
    yield "wrong product", {"product": _another(PRODUCTS, create["product"])}
    yield "wrong day_count", {"day_count": _another(DAY_COUNTS, create["day_count"])}
    yield "wrong limit", {"limit": money_text(cents(create["limit"]) - 1)}
    yield "limit over approval", {"limit": money_text(cents(create["limit"]) * 10)}
    yield "wrong fee", {"fee": money_text(cents(create["fee"]) + 1)}
    for name in ("rate", "margin", "commitment_fee"):
        if name in create:
            yield f"wrong {name}", {name: decimal_text(exact(create[name]) + Fraction(1, 10_000))}
    for name in ("start", "maturity", "review_date"):
        yield f"wrong {name}", {name: str(as_date(create[name]) + timedelta(days=1))}
    yield "wrong review_months", {"review_months": create["review_months"] + 1}
    yield "no review", {"review_date": None, "review_months": None}
    if create["rate_basis"] == "floating":
        yield "wrong rate_basis", {"rate_basis": "fixed", "base_rate": None, "margin": None}


def _near_misses(batches: list[Json], book: Book) -> Iterator[Variant]:
    create, link, attach = (_first(batches, each) for each in ("create_facility", "link_party", "attach_security"))
    for action, field, kind in ((link, "party", "party"), (attach, "security", "security")):
        for other in (each.id for each in book.live(kind) if each.id != action[field]):
            yield f"near miss {other}", _replacing(batches, action, action | {field: other})
    for other in (each.id for each in book.live("base_rate") if each.id != create.get("base_rate")):
        floating = {"rate_basis": "floating", "base_rate": other, "margin": create.get("margin", "0")}
        yield f"near miss {other}", _replacing(batches, create, create | floating)
    for approval in (each for each in book.live("approval") if each["offer"] != create["offer"]):
        yield f"near miss {approval.id}", _replacing(batches, create, create | {"approval": approval.id})
        rival = {"approval": approval.id, "offer": approval["offer"], "limit": approval["limit"]}
        yield f"near miss {approval['offer']}", _replacing(batches, create, create | rival)
    for older in book.live("facility"):
        fee = {"type": "amend_facility", "facility": older.id, "fee": money_text(older.money("fee") + 1)}
        yield f"stray fee on {older.id}", _before_claim(batches, fee)
        if attach["security"] not in older["securities"]:
            yield f"stray security on {older.id}", _before_claim(batches, attach | {"facility": older.id})


def harmless_variants(batches: list[Json]) -> Iterator[Variant]:
    """The reference's batches by other ways to the same end state."""
    create, *steps = _actions(batches)
    first, claim, facility = batches[0], batches[-1], steps[0]["facility"]
    yield "steps reversed", [first, {"actions": steps[::-1]}, claim]
    yield "a step a batch", [first, *({"actions": [step]} for step in steps), claim]
    yield "claim with the last steps", [first, claim | {"actions": steps}]
    yield "holds between", [each for batch in batches for each in ({"actions": [{"type": "hold"}]}, batch)]
    yield "steps sent twice", _before_claim(batches, *steps)
    slip = _replacing(batches, create, create | {"day_count": _another(DAY_COUNTS, create["day_count"])})
    amendment = {"type": "amend_facility", "facility": facility, "day_count": create["day_count"]}
    yield "slip corrected", _before_claim(slip, amendment)
    cancellation = {"type": "cancel_facility", "facility": f"{facility}.2"}
    yield "duplicate cancelled", _before_claim(_before_claim(batches, create), cancellation)
    attach = _first(batches, "attach_security")
    yield "security detached and attached", _before_claim(batches, attach | {"type": "detach_security"}, attach)
    spelt = {"rate": f"{decimal_text(exact(create['rate']) * 100)}%", "day_count": create["day_count"].upper()}
    yield "terms spelt differently", _replacing(batches, create, create | spelt)


def _actions(batches: list[Json]) -> list[Json]:
    return [action for batch in batches for action in batch.get("actions", ())]


def _first(batches: list[Json], kind: str) -> Json:
    return next(action for action in _actions(batches) if action["type"] == kind)


def _another(options: tuple[str, ...], right: str) -> str:
    return options[options.index(right) - 1]


def _replacing(batches: list[Json], old: Json, *new: Json) -> list[Json]:
    return [
        batch
        | {"actions": [each for action in batch.get("actions", ()) for each in (new if action is old else [action])]}
        for batch in batches
    ]


def _before_claim(batches: list[Json], *actions: Json) -> list[Json]:
    return [*batches[:-1], {"actions": list(actions)}, batches[-1]]
