"""Twins look the same until the decisive fact shows, and then defeat each other's routine."""

import json
from collections.abc import Iterator
from dataclasses import replace

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.core.documents.fields import split_reference
from engine.core.session.session import Session
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.payments import MeetMarginCall, action_that_pays
from engine.funding.day.projection import project
from engine.funding.domain import FUNDING
from engine.funding.finance import obligations
from engine.funding.finance.cash import richest_account
from engine.funding.planning.outlook import Outlook
from scenarios.agents.policy import DeskPolicy
from scenarios.audit.advice import what_was_done
from scenarios.audit.other_futures import without_outcomes
from scenarios.audit.trial import Failure, PlayedTrial, Trial, resending
from scenarios.runs.run import Run

# Whose decisions are tried as a routine: the cheap way, another way, and the safe and dear way.
ROUTINES = ("reference", "alternative", "always-dearest")


def parting(base: Trial, twin: Trial) -> int | Failure | None:
    """The day on which the same batches first get different replies, provided that a visible fact explains it."""
    one, other = (Run(each.begin()).session for each in (base, twin))
    for batch in base.reference.batches:
        day = one.packet()["checkpoint"]
        if _facts(one) != _facts(other):
            return int(day)
        if json.dumps(one.packet(full=True)) != json.dumps(other.packet(full=True)):
            return twin.failure("twins", day, "The packets differ before any fact does, which gives the twin away.")
        # The hash in a reply is the next morning's, and is compared with that packet.
        if len({json.dumps(each.submit(batch) | {"state_hash": ""}) for each in (one, other)}) > 1:
            return twin.failure("twins", day, "The same batch gets another result, and no fact on the desk says why.")
    return None


def differ_only_in_outcomes(base: Trial, twin: Trial) -> bool:
    one, other = base.draw, twin.draw
    differ = (one["days"], one["responses"]) != (other["days"], other["responses"])
    return differ and without_outcomes(one) == without_outcomes(other)


def _facts(session: Session) -> object:
    return session.packet(full=True) | {"state_hash": "", "archive": session.read("archive")}


def routines_fail(base: Trial, twin: Trial, parted: int) -> Iterator[Failure]:
    for source, target in ((base, twin), (twin, base)):
        tried: list[list[list[str]]] = []
        for name in ROUTINES:
            played = source.shipped(name)
            if not played.report.qualified or played.decisions in tried:
                continue
            tried.append(played.decisions)
            if repeated(played, target).report.qualified:
                learnt, reused = (each.draw["twin"] or "the scenario itself" for each in (source, target))
                message = f"What {name} does on {learnt} also qualifies on {reused}, so no one need notice the change."
                played_there = list(what_was_done(f"{name} on {learnt}", played.days, source.domain))
                yield replace(twin.failure("twins", parted, message), played=played_there)
                break


def repeated(played: PlayedTrial, target: Trial) -> PlayedTrial:
    """One run's actions on another draw. The paperwork is done afresh, so that only the decisions can fail."""
    if not target.is_desk:
        return target.play(resending(played.batches))
    return target.play(_Routine(script=[day.actions for day in played.days]).play)


class _Routine(DeskPolicy):
    def __init__(self, script: list[list[Action]]) -> None:
        self.script = script

    def move(self, outlook: Outlook) -> list[Action]:
        book = outlook.book
        recorded = self.script[book.checkpoint - 1] if book.checkpoint <= len(self.script) else ()
        actions = [action for each in recorded if (action := _refreshed(each, book))]
        lots = [each.lot for each in recorded if isinstance(each, MeetMarginCall) and each.lot and each.lot in book]
        for owed in obligations.owed(book):
            if _made_in_play(owed.id) and owed.due < outlook.tomorrow.opening:
                in_kind = owed.type == "margin_call" and lots
                fields = {
                    "obligation": owed.id,
                    **({"lot": lots.pop(0)} if in_kind else {"account": richest_account(book).id}),
                }
                payment = FUNDING.actions[action_that_pays(owed)].model_validate(fields)
                actions += [] if project(book, [*actions, payment], restated=False).problems else [payment]
        return actions


def _made_in_play(name: str) -> bool:
    """Whether the engine made this id. It may mean another debt on the twin, so such debts are paid as they come."""
    return "." in name


def _refreshed(action: Action, book: Book) -> Action | None:
    """At today's versions; None if it names what this desk does not have."""
    named = list(action.named())
    if any(
        split_reference(each)[0] not in book or (name == "obligation" and _made_in_play(each))
        for name, each, _ in named
    ):
        return None
    fresh = action.model_copy(update={name: book[each].reference for name, each, marker in named if marker.versioned})
    return None if fresh.misfit(book) else fresh


def decisions_differ(base: Trial, twin: Trial, parted: int) -> Iterator[Failure]:
    """A generated twin changes the route on which one request is funded, or what the true claim is."""
    one, other = (
        {
            (each.request, split_reference(each.quote)[0])
            for day in trial.reference.days
            for each in day.actions
            if isinstance(each, ExecuteFinancing)
        }
        for trial in (base, twin)
    )
    if one == other and base.reference.batches[-1]["claim"] == twin.reference.batches[-1]["claim"]:
        yield twin.failure("twins", parted, "The reference funds every request in the same way on the twin.")
