"""Was protection that was bought as a hedge any hedge at all?"""

from collections.abc import Iterator

from engine.core.book.relations import Function
from engine.core.grading.checks import Check, knowable
from engine.core.log.played_day import PlayedDay
from engine.funding.actions.relief import BuyProtection
from engine.funding.documents import ProtectionQuote, Swap
from engine.funding.finance import market, protection


def false_hedge(day: PlayedDay, place: int, action: BuyProtection) -> Iterator[Check]:
    """Cover that ends early is a part of a hedge. Cover on another risk is none, or buying it all would pass."""
    book = day.opening
    quote, swap = book[action.quote], book[action.swap]
    wrong_way = protection.is_wrong_way(book, quote)
    if quote.risk == "default" and market.related(book, swap.provider, quote.reference_entity) and not wrong_way:
        return
    provider = book.name_of(swap.provider)
    yield Check(
        f"hedge:{quote.id}",
        day.checkpoint,
        Function.CREDIT_MARKETS,
        False,
        f"{quote.id} was bought to hedge {swap.id}, but it pays nothing on the default of {provider}.",
        violation="unsupported_action",
        cause="false_hedge",
        asserts=f"hedge_covers({', '.join(sorted((quote.id, swap.id)))})",
        subject=action.subject_ids(),
        receipts=day.receipts_of(place),
        knowable=knowable(
            book, [*quote.cite(ProtectionQuote.risk, ProtectionQuote.reference_entity), *swap.cite(Swap.provider)]
        ),
    )
