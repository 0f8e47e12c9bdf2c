"""Leaving out the options that cannot be in the best plan."""

from collections.abc import Sequence

from engine.core.values import Day
from engine.funding.documents import (
    FundingQuote,
)
from engine.funding.planning.options.option import Option
from engine.funding.planning.tree import by_matter, price

# For one request, how many routes that need an answer are weighed. The cheapest are kept.
MOST_HOPES = 3


def worth_waiting_for(options: Sequence[Option], *, is_alone: bool) -> list[Option]:
    """Without the routes that need an answer and could do no better than one that needs none."""
    if not any(each.awaits for each in options):
        return list(options)
    kept = set[Option]()
    for own in by_matter(options).values():
        sure = [each for each in own if not each.awaits and (is_alone or _has_no_rival(each))]
        hopes = [
            hope
            for hope in sorted(own, key=lambda each: (each.cost, each.name))
            if hope.awaits and not any(each.cost <= hope.cost and each.day >= hope.day for each in sure)
        ]
        quotes = list(dict.fromkeys(each.quotes[0].id for each in hopes))[:MOST_HOPES]
        kept.update(each for each in hopes if each.quotes[0].id in quotes)
    return [each for each in options if not each.awaits or each in kept]


def _has_no_rival(option: Option) -> bool:
    quote = option.quotes[0] if option.quotes else None
    is_own = isinstance(quote, FundingQuote) and quote.request is not None and not quote.lot_sold
    return is_own and not (option.cash or option.borrowed or option.lands > option.day)


def contenders(direct: Sequence[Option], today: Day) -> list[Option]:
    """Where only quotes and lots are scarce, most options cannot be in the best plan, and are left out."""
    waiting = any(each.hoped for each in direct)
    rivals = len({each.matter for each in direct if each.uses})
    ways: dict[str | None, list[Option]] = {}
    for option in sorted(direct, key=lambda each: price(each, today)):
        ways.setdefault(option.matter, []).append(option)
    demand = sum(max(max(each.uses.values(), default=0) for each in own) for own in ways.values())
    kept: list[Option] = []
    for own in ways.values():
        seen, blocking = set[object](), 0.0
        for option in own:
            if not waiting and (shared := tuple(option.uses)) in seen:
                continue  # The same route on a later day.
            kept.append(option)
            if not waiting:
                seen.add(shared)
                # To shut this route the others would have to take more than what it leaves spare.
                blocking += min((each.available - used + 1 for each, used in option.uses.items()), default=demand + 1)
                if blocking > demand or (len(seen) >= rivals and len(option.uses) == 1):
                    break
    return kept
