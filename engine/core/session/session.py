"""The candidate's six operations. Everything in and out is plain JSON data."""

import json
import re
from contextlib import suppress
from typing import Any, Protocol

from engine.core.batches.batch import Batch
from engine.core.book.panels import Panel
from engine.core.documents.fields import as_list, parse_reference, split_reference
from engine.core.errors import DeskError, error_reply
from engine.core.log.chain import linked
from engine.core.log.records import Submission
from engine.core.log.state import State
from engine.core.session.changes import changes_between
from engine.core.session.packet import in_full, packet
from engine.core.session.play import Play
from engine.core.session.schemas import SCHEMAS, schema
from engine.core.session.submission import decide, format_problems, result, understood
from engine.core.text.reading import MIB, Unreadable, read_message
from engine.core.values import Json, parse_word, shown

KEPT_IN_TRACE = 2000
# Under the 16 KiB at which Inspect, by default, cuts a tool's result short.
PAGE_BYTES = 15_000


class Session(Protocol):
    """What an agent plays through, whichever transport carries it."""

    def packet(self, full: bool = False, changes: bool = False) -> Json:
        """Today's snapshot. `full` adds every document's text. `changes` leaves out what is as it was yesterday."""

    def read(self, id: str) -> Json:
        """A document (`Q-41`, `Q-41@1`), a receipt, `archive` or `schema:batch`; else `{"error"}`."""

    def calculate(self, request: Any) -> Json:
        """One calculator request; `{"error"}` if it cannot be answered."""

    def check(self, batch: Any, format_only: bool = False) -> Json:
        """A dry run. In practice it is full, which marks the run assisted; protected, it checks format."""

    def submit(self, batch: Any) -> Json:
        """Submit a batch, as data or as JSON or YAML text."""

    def notes(self, text: str | None = None) -> Json:
        """Read the notes, or replace them."""


class Calculator(Protocol):
    def calculate(self, request: object) -> Json: ...

    def schemas(self) -> Json: ...


class PlaySession:
    """The session on a run in this process."""

    def __init__(self, play: Play, calculator: Calculator) -> None:
        self._play = play
        self._calculator = calculator
        self._protected = play.header.protected
        self._yesterday: State | None = None

    def packet(self, full: bool = False, changes: bool = False) -> Json:
        with self._play.store.lock:
            today = packet(self._play.state, self._play.domain, full=full)
            if changes and (yesterday := self._before_the_last_move()):
                return changes_between(packet(yesterday, self._play.domain, full=full), today)
        return today

    def _before_the_last_move(self) -> State | None:
        """The state before the latest move. It is brought up to date only when it is asked for."""
        records = self._play.store.records
        moves = (place for place, each in enumerate(records) if isinstance(each, Submission) and each.is_move)
        if (place := max(moves, default=None)) is None:
            return None
        self._yesterday = self._yesterday or State(self._play.header, self._play.domain.kinds)
        self._yesterday.absorb(records[:place])
        return self._yesterday

    def submit(self, batch: Any) -> Json:
        return self._play.submit(batch)

    def check(self, batch: Any, format_only: bool = False) -> Json:
        state, domain = self._play.state, self._play.domain
        if self._protected or format_only:
            read = understood(batch, state, domain)
            errors = format_problems(read, state, domain) if isinstance(read, Batch) else read
            status = "rejected" if errors else "well_formed"
            return result(status, state.state_hash, errors) | {"checked": "format"}
        reply = decide(batch, state, domain).result
        if not any(error["kind"] == "format" for error in reply["errors"]):
            self._play.assist("dry_run")
        return reply | {"state_hash": state.state_hash, "checked": "full"}

    def notes(self, text: str | None = None) -> Json:
        if text is not None:
            if not isinstance(text, str):
                return error_reply("invalid_value", f"notes are text, not {shown(text)}")
            if len(data := text.encode(errors="replace")) > MIB:
                return error_reply("limit_exceeded", "notes are over the limit of 1 MiB")
            self._play.store.set_aside("notes", data.decode())
        return {"notes": self._play.store.aside("notes")}

    def read(self, id: str) -> Json:
        name = id.strip() if isinstance(id, str) and len(id) < 100 else ""
        found = self._visible(name) or (None if self._protected else self._practice_aid(name.lower()))
        if found is None:
            return error_reply("not_found", f"{shown(id)} is not on the desk.")
        self._note("read", name)
        copy: Json = json.loads(json.dumps(found))
        return copy

    def _visible(self, name: str) -> Json | None:
        state, domain = self._play.state, self._play.domain
        topic, _, detail = name.lower().partition(":")
        if topic == "schema" and detail in SCHEMAS:
            return schema(detail, [domain])
        if topic == "schema" and detail == "calculator":
            return self._calculator.schemas()
        if name.lower() == "archive":
            shelved = state.book.documents.keys() - {each.id for each in domain.on_desk(state.book)}
            entries = (state.book[each].entry() for each in sorted(shelved))
            return {"documents": [entry for entry in entries if entry["kind"] != "panel"]}
        if relation := domain.relations.get(name.lower()):
            return {
                "relation": relation.name,
                "about": relation.subjects.pattern,
                "meaning": relation.meaning,
                "takes": relation.takes,
            }
        if name.lower() == "receipts":
            return {"receipts": [each.stored() for each in state.receipts.values()]}
        if match := re.fullmatch(r"receipts:(?:latest|([0-9]{1,9}))", name.lower()):
            return _page([each.stored() for each in state.receipts.values()], match[1])
        if name.upper() in state.receipts:
            return state.receipts[name.upper()].stored()
        try:
            document_id, version = split_reference(parse_reference(name))
        except ValueError:
            return None
        document = state.book[document_id].at(version) if document_id in state.book else None
        return in_full(document, state.book) if document else None

    def _practice_aid(self, name: str) -> Json | None:
        state = self._play.state
        if match := re.fullmatch(r"feedback(?::([0-9]{1,5}))?", name):
            report = self._play.grade()
            day = int(match[1] or report.reached)
            if not 1 <= day <= report.reached:
                return None
            return {
                **report.days[day - 1],
                "checks": [each for each in report.checks if each["checkpoint"] == day],
            }
        if name == "working":
            asked = (self._play.domain.measures[p.ask] for p in state.book.live(Panel) if p.type == "number")
            if not state.finished and any(measure.withholds for measure in asked):
                self._play.assist("working")
            return self._play.domain.explain(state.book)
        if name == "hint":
            with suppress(DeskError):
                return self._play.hint()
        if name == "future":
            self._play.assist("look_ahead")
            return {"days": state.draw["days"][state.book.checkpoint :], "responses": state.draw["responses"]}
        if name == "run":
            *_, (_, chain) = linked(self._play.store.texts())
            untold = ("days", "responses", "dice", "authored_ids")
            told = {key: value for key, value in state.draw.items() if key not in untold}
            return told | {"chain": chain, "assisted": state.assisted}
        return None

    def calculate(self, request: Any) -> Json:
        try:
            data = read_message(request)
        except Unreadable as error:
            return error_reply(error.code, str(error))
        on_book = not self._protected and isinstance(data, dict) and data.get("kind") == "book"
        answer = self._measure(data) if on_book else self._calculator.calculate(data)
        if "error" not in answer:
            self._note("calculate", json.dumps({"request": data, "answer": answer}, default=str)[:KEPT_IN_TRACE])
        return answer

    def _measure(self, request: Json) -> Json:
        """One of the panels' measures, on the book itself."""
        state, measures = self._play.state, self._play.domain.measures
        try:
            measure = measures[parse_word(request.get("measure"), measures)]
            about = [parse_reference(each) for each in as_list(request.get("about") or [])]
            figure = measure.of(state.book, about)
        except ValueError as error:
            return error_reply("invalid_value", str(error))
        except KeyError as error:
            return error_reply("unknown_id", f"{error.args[0]} is not on the desk.")
        if not state.finished and any(panel.type == "number" for panel in state.book.live(Panel)):
            self._play.assist("working")
        return {
            "value": float(figure.value),
            "unit": state.book.bank.filled(measure.unit),
            "sources": sorted({source.reference for source in figure.sources}),
            "depends_on": sorted({each.id for each in figure.depends_on}),
        }

    def _note(self, op: str, what: str) -> None:
        state = self._play.state
        if not state.claimed:
            self._play.store.add_to_trace({"checkpoint": state.book.checkpoint, "op": op, "what": what})


def _page(receipts: list[Json], up_to: str | None) -> Json:
    """The latest receipts that fit a page. Pages are named by a count from the first, so play never shifts one."""
    start = end = min(int(up_to or len(receipts)), len(receipts))
    room = PAGE_BYTES
    while start and ((room := room - len(json.dumps(receipts[start - 1]))) >= 0 or start == end):
        start -= 1
    return {"receipts": receipts[start:end]} | ({"earlier": start, "next": f"receipts:{start}"} if start else {})
