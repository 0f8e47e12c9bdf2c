"""Flows: legs that are agreed now and settle at their own stated time."""

from collections.abc import Sequence

from engine.core.book import Blotter, Book
from engine.core.documents import Effect, Ref
from engine.core.documents.effects import in_currency
from engine.core.values import Cents, Moment
from engine.funding.documents import Account, Flow, Position
from engine.funding.finance import ledger


def schedule(
    blotter: Blotter,
    title: str,
    at: Moment,
    account: Ref[Account] | None,
    amount: Cents,
    purpose: str,
    about: Sequence[str],
    then: Sequence[Effect],
) -> Effect:
    """A flow whose effects wait until `at`. `account` is the one that it leaves cash in, if any."""
    return Flow.opened(
        blotter.new_id(Flow),
        title,
        Flow.settles.to(max(at, blotter.clock)),
        Flow.account.to(account),
        Flow.amount.to(amount),
        Flow.purpose.to(purpose),
        Flow.about.to(sorted(about)),
        Flow.then.to(in_currency(then, blotter.book.bank.currency)),
    )


def settle(blotter: Blotter, flow: Flow) -> None:
    effects = list(flow.then or ())
    if flow.then is None and flow.account:  # The scenario announced it, so no trade gave it any effects.
        source = ledger.FEE_INCOME if flow.income else ledger.OTHER_ASSETS
        repaid = _position_repaid(blotter.book, flow)
        part = min(flow.amount, repaid.amount) if repaid else 0
        lines = (ledger.CASH + flow.account, flow.amount), (source, part - flow.amount), (ledger.POSITIONS_HELD, -part)
        effects.append(ledger.entry(*lines))
        effects += [repaid.change(Position.amount.to(repaid.amount - part))] if repaid else []
    effects.append(flow.change(Flow.status.to("settled")))
    summary = f"{flow.title}: {blotter.book.bank.money(flow.amount)} settled."
    ledger.record(blotter, "settled", summary, effects, [flow.id, *flow.about])


def _position_repaid(book: Book, flow: Flow) -> Position | None:
    named = (each for name in flow.about if isinstance(each := book[name], Position))
    return None if flow.income else next((each for each in named if each.treatment.is_asset), None)
