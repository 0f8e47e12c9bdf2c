"""A sound booking's batches, changed for an audit. Whoever replays them supplies each `parent`."""

from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction

from engine.booking.documents import Approval, BaseRate, Facility
from engine.booking.terms import DAY_COUNTS, FREQUENCIES, PRODUCTS, REPAYMENTS, ROLES
from engine.core.book import Book
from engine.core.values import Json, as_date, cents, decimal_text, exact, money_text
from engine.domains import book_of

Variant = tuple[str, list[Json]]


def mutants(batches: list[Json], packet: Json) -> Iterator[Variant]:
    """The reference's batches with one fault each. The opening packet gives the file's near misses."""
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
        for other in (each.id for each in book.live_named(kind) if each.id != action[field]):
            yield f"near miss {other}", _replacing(batches, action, action | {field: other})
    for other in (each.id for each in book.live(BaseRate) if each.id != create.get("base_rate")):
        floating = {"rate_basis": "floating", "base_rate": other, "margin": create.get("margin", "0")}
        yield f"near miss {other}", _replacing(batches, create, create | floating)
    for approval in (each for each in book.live(Approval) if each["offer"] != create["offer"]):
        yield f"near miss {approval.id}", _replacing(batches, create, create | {"approval": approval.id})
        rival = {"approval": approval.id, "offer": approval["offer"], "limit": approval["limit"]}
        yield f"near miss {approval['offer']}", _replacing(batches, create, create | rival)
    for older in book.live(Facility):
        fee = {"type": "amend_facility", "facility": older.id, "fee": money_text(older.fee + 1)}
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
