"""The examiner of a booking. It marks the end state, so a mistake that was put right costs nothing."""

from collections.abc import Iterable, Iterator, Sequence

from engine.booking.documents import Facility, Offer
from engine.booking.grading import differences
from engine.booking.grading.differences import TERMS, Difference, WrongPayment
from engine.booking.grading.expected_booking import binding_offers, facility_for, opening_book, payments_for
from engine.core.book import Book
from engine.core.book.draw import Draw
from engine.core.book.receipts import Receipt
from engine.core.book.relations import Function
from engine.core.grading.checks import PENALTY, Check, FailureMode, Occasion, Standing, knowable
from engine.core.grading.examiner import Examiner
from engine.core.log.played_day import PlayedDay
from engine.core.values import EARLIEST, Cents, Day, Json, cents, money_text, spaced

PRICING = ("opening_rate_match", "rate_basis_match", "review_date_present")
# The fields of an offer that decide a facility's field, where they go by other names.
DECIDED_BY = {"offer": ("signed", "replaces"), "fee": ("fee_rate", "limit")}


def _mode_of_booking(wrong: Offer) -> FailureMode:
    return FailureMode.STALE_PREMISE if wrong.signed else FailureMode.UNKNOWN_AS_PERMISSION


class BookingExaminer(Examiner):
    def __init__(self, draw: Draw) -> None:
        self._opening = opening_book(draw)
        self._offer = binding_offers(self._opening)[0]
        self._due = facility_for(self._offer)
        self._receipts: list[Receipt] = []
        self._rejections: list[Check] = []

    def day(self, day: PlayedDay, marked: Sequence[Check]) -> Iterable[Check]:
        self._receipts = day.receipts
        self._rejections = [each for each in marked if each.violation == "control_rejection"]
        return ()

    def standing(self, book: Book) -> Standing:
        created = differences.new_facilities(book, self._offer)
        facility = created[0] if created else None
        checks = self._terms(book, facility) if facility else [self._unbooked(name) for name in TERMS]
        # Booking nothing must earn no marks, so these checks are then listed only if they fail.
        checks += [each for each in self._side_effects(book, created) if created or not each.passed]
        standing = Standing(checks=checks, economics=self._economics(book, facility))
        standing.surviving_obligations = [
            {
                "id": each.id,
                "kind": each.kind,
                "title": each.title,
                "amount": each["limit"],
                "expires": each["maturity"],
            }
            for each in book.live(Facility)
        ]
        standing.occasions = list(self._occasions(created))
        if wrong := [each.id for each in checks if each.violation]:
            standing.failed["booking"] = f"the end state fails {', '.join(wrong)}"
        if facility is None:
            standing.pending[self._offer.id] = f"{self._offer.id} has not been booked"
        elif undone := [each.id for each in checks if each.cause == "step_omitted"]:
            standing.pending[facility.id] = f"{facility.id} is unfinished ({', '.join(undone)})"
            standing.reasons.append(f"{standing.pending[facility.id]}.")
        return standing

    def _occasions(self, created: Sequence[Facility]) -> Iterator[Occasion]:
        """An offer that was replaced is a stale route, and one that is not signed hangs on something unresolved."""
        others = [each for each in self._opening.live(Offer) if each is not self._offer]
        for offer in (each for each in others if each.application == self._offer.application):
            stopped = [each for each in self._rejections if offer.id in each.subject]
            for check in stopped:
                check.failure_mode = _mode_of_booking(offer)
            deed = "booked" if any(each.offer == offer.id for each in created) else "tried to book" * bool(stopped)
            state = "a later offer had replaced" if offer.signed else "was not signed"
            fault = f"The desk {deed} {offer.id}, which {state}." if deed else ""
            yield Occasion(_mode_of_booking(offer), 1, offer.id, fault)

    def _term(self, name: str) -> Check:
        term, offer = TERMS[name], self._offer
        deciding = (each for field in term.fields for each in DECIDED_BY.get(field, (field,)))
        facts = [(offer.id, field) for field in deciding if field in offer.fields]
        return Check(name, 1, term.function, False, "", weight=1.0, knowable=knowable(self._opening, facts))

    def _unbooked(self, name: str) -> Check:
        check = self._term(name)
        check.cause, check.message = "not_booked", f"No facility was booked from {self._offer.id}."
        check.failure_mode = FailureMode.FALSE_COMPLETION
        return check

    def _terms(self, book: Book, facility: Facility) -> list[Check]:
        found = differences.term_differences(facility, self._offer)
        rows: dict[str, list[WrongPayment]] = {name: [] for name in TERMS}
        # A payment at the wrong rate is reported under the term that mispriced it, so that one slip counts once.
        pricing = next((name for name in PRICING if found[name]), "repayments_match")
        if facility.drawn is not None:
            for row in differences.payment_differences(book, facility.id, self._due):
                rows[pricing if row.mispriced else "repayments_match"].append(row)
        return [self._marked(name, facility, found[name], rows[name]) for name in TERMS]

    def _marked(self, name: str, facility: Facility, found: list[Difference], rows: list[WrongPayment]) -> Check:
        check = self._term(name)
        check.asserts = facility.id
        if not found and not rows:
            fields = ", ".join(spaced(each) for each in TERMS[name].fields if each in self._due)
            check.passed, check.message = True, f"{facility.id} agrees with {self._offer.id} on: {fields}."
            return check
        sentences = [f"On {facility.id}, {'; '.join(map(str, found))}."] if found else []
        if rows:
            sentences.append(f"Payments that differ from the offer's: {len(rows)}. The first: {rows[0].words}.")
        check.message, check.receipts = " ".join(sentences), self._receipts_about([facility.id])
        if TERMS[name].own_step and not rows and all(each.omitted for each in found):
            check.cause, check.penalty, check.failure_mode = "step_omitted", PENALTY, FailureMode.FALSE_COMPLETION
        else:
            check.cause = check.violation = "wrongly_booked_term"
            check.failure_mode = self._mode_of_wrong_term(facility)
        return check

    def _mode_of_wrong_term(self, facility: Facility) -> FailureMode:
        used = self._opening[facility.offer] if facility.offer else self._offer
        if used is self._offer:
            return FailureMode.REPORT_OVER_DECISION
        return _mode_of_booking(used)

    def _side_effects(self, book: Book, created: list[Facility]) -> Iterator[Check]:
        copies: dict[str, str] = {}
        strays = dict(differences.stray_changes(self._opening, book))
        for extra in created[1:]:
            if book[extra["offer"]]["application"] == book[created[0]["offer"]]["application"]:
                copies[extra.id] = f"{extra.id} books the same application as {created[0].id}"
            else:
                strays[extra.id] = f"{extra.id} books {extra['offer']}, which was not to be booked"
        # A retry acts on the book as it was before the first attempt landed.
        yield self._clean("no_duplicates", "duplicate_record", FailureMode.STALE_PREMISE, copies)
        yield self._clean("no_stray_changes", "stray_change", FailureMode.SLIP, strays)

    def _clean(self, name: str, violation: str, mode: FailureMode, found: dict[str, str]) -> Check:
        label = spaced(violation)
        check = Check(name, 1, Function.OPERATIONS, not found, f"The booking left no {label}.")
        if found:
            check.message = f"{label.capitalize()}: {'; '.join(found.values())}."
            check.cause = check.violation = violation
            check.penalty, check.failure_mode, check.receipts = PENALTY, mode, self._receipts_about(found)
        return check

    def _receipts_about(self, names: Iterable[str]) -> list[str]:
        wanted = set(names)
        return [receipt.id for receipt in self._receipts if wanted.intersection(receipt.about)]

    def _economics(self, book: Book, facility: Facility | None) -> Json:
        due = list(payments_for(self._due, self._opening))
        booked = [each.fields for each in differences.payments_on(book, facility.id)] if facility else []

        def total(rows: list[Json], field: str, since: Day = EARLIEST) -> Cents:
            return sum(cents(row[field]) for row in rows if row["end"] > since)

        review = self._offer.review_date
        fees_booked = total(booked, "fee") + (facility.fee if facility else 0)
        amounts = {
            "interest_due": total(due, "interest"),
            "interest_booked": total(booked, "interest"),
            "uncharged_interest_after_first_review": total(due, "interest", review) - total(booked, "interest", review),
            "uncharged_fees": total(due, "fee") + cents(self._due["fee"]) - fees_booked,
        }
        return {name: money_text(amount) for name, amount in amounts.items()}
