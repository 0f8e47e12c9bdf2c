"""Flows: legs that are agreed now and settle at their own stated time."""

from collections.abc import Sequence

from engine.core.book import Blotter
from engine.core.documents import Effect, Ref
from engine.core.documents.effects import in_currency
from engine.core.values import Cents, Moment
from engine.funding.documents import Account, Flow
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
        effects.append(ledger.move(flow.amount, debit=ledger.CASH + flow.account, credit=source))
    effects.append(flow.change(Flow.status.to("settled")))
    summary = f"{flow.title}: {blotter.book.bank.money(flow.amount)} settled."
    ledger.record(blotter, "settled", summary, effects, [flow.id, *flow.about])
