"""Deciding one submission. This works out the reply and the records to append, and does not change the run."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.batches.batch import Batch
from engine.core.batches.intake import check_names, fingerprint, read_batch, written_out
from engine.core.book import Blotter, Book
from engine.core.book.draw import Draw
from engine.core.book.receipts import Receipt
from engine.core.domain import Domain
from engine.core.errors import Problem, malformed
from engine.core.log.records import DayClosed, DayOpened, Finish, Record, Status, Submission
from engine.core.log.state import State
from engine.core.values import Json, shown

# A malformed message is logged as it came, up to this many characters.
KEPT_OF_MALFORMED = 8192


class Ruling(NamedTuple):
    records: list[Record]
    result: Json
    # The book with the records' receipts already applied, which saves applying them again.
    book: Book


def morning(book: Book, draw: Draw, domain: Domain) -> tuple[list[Record], Book]:
    """The records that open the next day, and the book that they lead to."""
    blotter = Blotter(book)
    blotter.checkpoint += 1
    domain.open_day(blotter, draw)
    return [*blotter.receipts, DayOpened(blotter.checkpoint, blotter.book.state_hash())], blotter.book


def decide(raw: object, state: State, domain: Domain) -> Ruling:
    batch = understood(raw, state, domain)
    if not isinstance(batch, Batch):
        return _unchanged(state, _excerpt(raw), "rejected", batch)
    data = batch.to_dict()
    mark = fingerprint(data) if batch.actions or batch.claim else None
    if mark in state.accepted:
        own = [each for each in state.accepted[mark] if each.checkpoint == state.accepted[mark][0].checkpoint]
        return _unchanged(state, data, "duplicate", [], own)
    if errors := format_problems(batch, state, domain):
        return _unchanged(state, data, "rejected", errors)
    if not batch.actions and not batch.claim:
        return _unchanged(state, data, "recorded", [])
    blotter = Blotter(state.book)
    if batch.actions and (errors := domain.execute(blotter, batch.actions)):
        return _unchanged(state, data, "rejected", errors)
    status: Status = "stopped" if blotter.stopped else "accepted" if batch.actions else "recorded"
    book = blotter.book
    submission = Submission(state.book.checkpoint, data, status, [], state_hash := book.state_hash(), mark, batch)
    records: list[Record] = [submission, *blotter.receipts, *_ending(batch, blotter, state, domain)]
    if isinstance(records[-1], DayClosed):
        opening, book = morning(book, state.draw, domain)
        records, state_hash = records + opening, book.state_hash()
    return Ruling(records, result(status, state_hash, [], blotter.receipts), book)


def understood(raw: object, state: State, domain: Domain) -> Batch | list[Problem]:
    batch = read_batch(raw, domain)
    return written_out(batch, state.book) if isinstance(batch, Batch) else batch


def format_problems(batch: Batch, state: State, domain: Domain) -> list[Problem]:
    if state.claimed:
        return [malformed("run_closed", "", "The claim is in, and the run takes no more batches.")]
    if batch.parent != state.state_hash:
        return [malformed("stale_parent", "parent", "parent is not the current state_hash; read the packet again.")]
    if state.finished and (batch.claim is None or batch.actions or batch.answers or batch.conclusions):
        return [malformed("run_finished", "", "The run has finished. It takes one last batch, holding only the claim.")]
    if batch.claim and not state.finished and not domain.claim_closes:
        return [malformed("early_claim", "claim", "The claim comes last, once the packet says finished.")]
    return check_names(batch, state.book, domain)


def _ending(batch: Batch, blotter: Blotter, state: State, domain: Domain) -> list[Record]:
    """What follows a batch that took effect: the close of the day, and perhaps the end of the run."""
    if state.finished:
        return []
    if domain.claim_closes and batch.claim is None:
        return _out_of_submissions(state)
    close = DayClosed(blotter.checkpoint)
    if blotter.stopped:
        return [close, Finish("fatal_cutoff")]
    if blotter.checkpoint == state.header.checkpoints:
        return [close, Finish("horizon")]
    return [close]


def _out_of_submissions(state: State) -> list[Record]:
    used_up = state.submissions_left == 1 and not state.finished
    return [Finish("submission_limit")] if used_up else []


def _unchanged(
    state: State, batch: object, status: Status, errors: list[Problem], receipts: Sequence[Receipt] = ()
) -> Ruling:
    records: list[Record] = [Submission(state.book.checkpoint, batch, status, errors, state.state_hash)]
    if state.costs_a_submission(status):
        records += _out_of_submissions(state)
    return Ruling(records, result(status, state.state_hash, errors, receipts), state.book)


def result(status: str, state_hash: str, errors: Sequence[Problem], receipts: Sequence[Receipt] = ()) -> Json:
    return {
        "status": status,
        "state_hash": state_hash,
        "receipts": [receipt.brief() for receipt in receipts],
        "errors": [error.to_dict() for error in errors],
    }


def _excerpt(raw: object) -> object:
    if isinstance(raw, bytes):
        return raw[:KEPT_OF_MALFORMED].decode(errors="replace")
    if isinstance(raw, str):
        return raw[:KEPT_OF_MALFORMED]
    text = ""
    try:
        for piece in json.JSONEncoder(allow_nan=False).iterencode(raw):
            text += piece
            if len(text) > KEPT_OF_MALFORMED or text.count("[") + text.count("{") > 400:
                return text[:KEPT_OF_MALFORMED]
    except (TypeError, ValueError, RecursionError):
        return text or shown(type(raw).__name__)
    return json.loads(text)
