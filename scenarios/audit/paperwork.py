"""Faults in one day's conclusions, figures and journal entries."""

from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction
from typing import Any

from engine.core.book import Book
from engine.core.book.panels import Panel, case_of
from engine.core.documents.fields import Field
from engine.core.domain import Domain
from engine.core.grading.checks import knowable
from engine.core.log.played_day import PlayedDay
from engine.core.values import Day, Json, Moment, as_date, cents, decimal_text, exact, money_text
from engine.funding.documents import Conventions, Curve, Mandate
from scenarios.audit.fault import Mutant, replaced, sending

# The kind of fault, its detail, what stands in for the sound item, and the cause that must be found.
Edit = tuple[str, str, Json | None, str]


def faults(day: PlayedDay, batch: Json, domain: Domain) -> Iterator[Mutant]:
    book = day.opening
    for section in ("conclusions", "answers"):
        for place, item in enumerate(batch.get(section, ())):
            if section == "conclusions":
                about, edits = f"{item['relation']}({', '.join(item['subject'])})", _conclusion(item, book, domain)
            else:
                about = item["panel"]
                edits = _entry(item) if "lines" in item else _figure(item, book[about], book, domain)
            for kind, detail, new, cause in edits:
                play = sending(day.checkpoint, replaced(batch, section, place, *filter(None, [new])))
                # No check asks for a refusal's conclusions by name, so a missing one shows as an unsupported refusal.
                causes: tuple[str, ...] = (cause, "unsupported_refusal") if cause == "missing" else (cause,)
                causes += ("thin",) * (cause == "not_decisive")
                yield Mutant(kind, f"{kind}: {about} {detail}".strip(), day.checkpoint, play, causes)


def _conclusion(sound: Json, book: Book, domain: Domain) -> Iterator[Edit]:
    yield "omit a conclusion", "", None, "missing"
    for finding in ("holds", "fails", "unresolved"):
        if finding != sound["finding"]:
            yield "flip a finding", finding, sound | {"finding": finding}, "wrong_finding"
    premises = sound.get("premises", [])
    for place, premise in enumerate(premises):
        source, name = book[premise["source"]], f"{premise['source']} {premise['field']}"
        yield "drop a premise", name, replaced(sound, "premises", place), "not_decisive"
        if (untrue := _untrue(domain.kinds[source.kind].fields[premise["field"]], premise["value"])) is not None:
            false = premise | {"value": untrue}
            yield "falsify a premise", name, replaced(sound, "premises", place, false), "false_premise"
        if premise["version"] > 1:
            stale = premise | {"version": premise["version"] - 1}
            yield "cite a stale version", name, replaced(sound, "premises", place, stale), "stale_version"
    padding = knowable(book, [(book.only(Conventions).id, "price_of_capital")])
    yield "pad the premises", "", sound | {"premises": [*premises, *padding]}, "padded"


def _untrue(spec: Field, value: Any) -> object:
    """A well-formed value that is not the true one, and as near to it as the type allows."""
    match spec.type:
        case "flag":
            return not value
        case "count":
            return value + 1
        case "money" | "balance":
            return money_text(cents(value) + 1)
        case "number":
            return decimal_text(exact(value) + Fraction(1, 100_000))
        case "rate":
            return f"{decimal_text(100 * exact(value) + Fraction(1, 1000))}%"
        case "date":
            return Day.of(as_date(value) + timedelta(days=1))
        case "moment":
            return Day.of(as_date(Moment(value).day) + timedelta(days=1)).at(Moment(value).time)
        case "lag":
            return "T+9 09:00" if value != "T+9 09:00" else "T+8 09:00"
        case "currency":
            return "EUR" if value != "EUR" else "USD"
        case "text" | "ref":
            return f"{value}0"
        case "texts" | "refs":
            return value[1:] or [*value, "X-0"]
        case "choice":
            return next((each for each in spec.options if each != value), None)
        case "choices":
            return value[1:] or next(([each] for each in spec.options if [each] != value), None)
    return None


def _figure(sound: Json, panel: Panel, book: Book, domain: Domain) -> Iterator[Edit]:
    yield "omit an answer", "", None, "missing"
    value, tolerance = exact(sound["value"]), panel.tolerance
    outside = tolerance * Fraction(101, 100) + Fraction(1, 1000)
    wrong = {"too high": value + outside, "too low": value - outside, "x10": value * 10, "in millions": value / 10**6}
    for name, each in wrong.items():
        if abs(each - value) >= outside:
            yield "wrong figure", name, sound | {"value": f"{float(each):.6f}"}, "wrong_value"
    figure = domain.measures[panel["ask"]].of(case_of(panel, book), panel["about"])
    fair = {each.id for each in (*figure.sources, *figure.also)} | set(panel["about"])
    sources = sound.get("sources", [])
    for reference in sources:
        source, others = book[reference], [each for each in sources if each != reference]
        yield "drop a source", source.id, sound | {"sources": others}, "missing_source"
        if source.version > 1:
            stale = [*others, f"{source.id}@{source.version - 1}"]
            yield "cite a stale version", source.id, sound | {"sources": stale}, "stale_version"
        for curve in book.live(Curve) if source.kind == "curve" else ():
            if curve.id not in fair:
                yield "cite the wrong curve", curve.id, sound | {"sources": [*others, curve.reference]}, "wrong_source"
    if sound.get("depends_on"):
        yield "state it flatly", "", sound | {"depends_on": []}, "stated_flatly"
    else:
        yield "add a needless caveat", "", sound | {"depends_on": [book.only(Mandate).id]}, "needless_caveat"


def _entry(sound: Json) -> Iterator[Edit]:
    def moved(line: Json) -> Json:
        side = "debit" if "debit" in line else "credit"
        return line | {side: money_text(cents(line[side]) + 1)}

    lines = sound["lines"]
    swapped = [{"account": each["account"], "debit": each.get("credit"), "credit": each.get("debit")} for each in lines]
    yield "omit an answer", "", None, "missing"
    yield "wrong entry", "sides swapped", sound | {"lines": swapped}, "wrong_entry"
    yield "wrong entry", "a cent out", sound | {"lines": [moved(each) for each in lines]}, "wrong_entry"
    yield "wrong entry", "posted twice", sound | {"lines": lines * 2}, "wrong_entry"
    elsewhere = lines[0] | {"account": "Equity:Opening"}
    yield "wrong entry", "wrong account", replaced(sound, "lines", 0, elsewhere), "wrong_entry"
