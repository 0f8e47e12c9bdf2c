"""From a choice of options to today's batch."""

from collections.abc import Container, Iterator, Mapping, Sequence
from math import ceil, floor, inf

from engine.core.batches.batch import MAX_ACTIONS, Action
from engine.core.values import Cents, cents, money_text
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility
from engine.funding.actions.referrals import Decline, Enquire, Escalate
from engine.funding.documents import Obligation, Request
from engine.funding.finance import board, obligations
from engine.funding.planning.matters import Goal, Matter
from engine.funding.planning.options.option import Option
from engine.funding.planning.options.registry import OFFERED
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.blockers import first_blocker, reason_to_decline

# Each action, with the options that it carries out.
Steps = list[tuple[Action, list[Option]]]

# Asking costs nothing, so up to this many other routes are put to the approver in case the best is refused.
MOST_BACKUPS = 3
ROUND_DRAWING = 10_000_00
LEAST_SAVING = 20_00
LEAST_SHARE_REPAID = 0.002


# These follow from a choice of options, and are never options themselves.
OFFERED.update((Decline, Enquire, Escalate))


def todays_actions(
    outlook: Outlook,
    matters: Sequence[Matter],
    options: Sequence[Option],
    hoped: Mapping[Option, float],
    ever: Sequence[Option],
    missed: Container[Goal],
) -> Steps:
    """Trades first, and then payments by their cutoffs, since the engine breaks ties in the order of the batch.

    `hoped` is what is taken if all goes well, and `ever` what is taken on any path.
    """
    today = {option: share for option, share in hoped.items() if option.day == outlook.today}
    today = {option: share for option, share in today.items() if not _is_negligible_early_repayment(option, share)}
    due = {
        each.key: (not each.document.fatal, each.document.due)
        for each in matters
        if isinstance(each.document, Obligation)
    }
    ordered = sorted(today, key=lambda each: (each.matter in due, due.get(each.matter or "", ()), each.name))
    steps = _in_parts({each: today[each] for each in ordered}) + _merged(
        [(action, [each]) for each in ordered if not each.trade for action in each.actions(_amount(each, today[each]))]
    )
    asked = [action for action, _ in steps]
    extras = (*_refusals(outlook, matters, missed), *(each for each in _asks(options, ever) if each not in asked))
    return [*steps, *((action, []) for action in extras)][:MAX_ACTIONS]


def _is_negligible_early_repayment(option: Option, share: float) -> bool:
    """Part of a drawing, repaid early to save next to nothing, or with no more than the interest earned on cash."""
    is_part_repayment = bool(option.matter and option.divisible) and share < 1 and option.cost < 0
    return is_part_repayment and (-option.cost * share < LEAST_SAVING or share < LEAST_SHARE_REPAID)


def _amount(option: Option, share: float) -> Cents:
    """Cash that is raised is rounded up, and an early repayment down, so that no account falls short."""
    exact = round(option.divisible * share, 2)
    if exact >= option.divisible:
        return option.divisible
    if option.matter:
        return max(1, int(exact) - 1)
    step = ROUND_DRAWING if option.quotes else 1
    return min(option.divisible, step * ceil(exact / step))


def _in_parts(today: Mapping[Option, float]) -> Steps:
    """One action for each trade that takes any amount. It is rounded up, as far as what it uses has room for that."""
    left: dict[str, float] = {}
    trades: dict[str, list[Option]] = {}
    for option, share in today.items():
        for (name, available), used in option.uses.items():
            left[name] = left.get(name, available) - used * share
        if option.trade:
            trades.setdefault(option.trade, []).append(option)
    steps: Steps = []
    for options in trades.values():
        exact, last = sum(each.divisible * today[each] for each in options), options[-1]
        per_cent = {name: used / last.divisible for (name, _), used in last.uses.items()}
        room = min(left[name] / each for name, each in per_cent.items())
        amount = min(ROUND_DRAWING * ceil(round(exact) / ROUND_DRAWING), floor(exact + room + 0.01))
        for name, each in per_cent.items():
            left[name] -= each * (amount - exact)
        steps += [(action, options) for action in last.actions(amount)] if amount > 0 else []
    return steps


def _merged(steps: Steps) -> Steps:
    """One repo or drawing for each lender, and one payment for each debt."""
    merged: dict[object, tuple[Action, list[Option]]] = {}
    for place, (action, behind) in enumerate(steps):
        if isinstance(action, AllocateRepo) and (earlier := merged.get(action.quote)):
            assert isinstance(earlier[0], AllocateRepo)
            both = AllocateRepo(quote=action.quote, lots=(*earlier[0].lots, *action.lots))
            merged[action.quote] = both, earlier[1] + behind
        elif isinstance(action, DrawFacility):
            drawn, parts = merged.get(action.quote, (None, []))
            total = cents(action.amount) + (cents(drawn.amount) if isinstance(drawn, DrawFacility) else 0)
            total = min(total, max(each.divisible for each in (*parts, *behind)))
            merged[action.quote] = DrawFacility(quote=action.quote, amount=money_text(total)), parts + behind
        else:
            merged.setdefault(
                action.quote if isinstance(action, AllocateRepo) else behind[0].matter or place, (action, behind)
            )
    return list(merged.values())


def _refusals(outlook: Outlook, matters: Sequence[Matter], missed: Container[Goal]) -> Iterator[Decline]:
    """A new quote can arrive on any morning, so a request is declined only on the last one before its deadline."""
    book = outlook.book
    for bill in book.live(Obligation):
        if obligations.is_repeat(book, bill):
            yield Decline(subject=(bill.id,), because="already_paid")
    for matter in matters:
        request = matter.document
        if isinstance(request, Request) and matter.goals[0] in missed:
            if request.deadline >= outlook.tomorrow.opening:
                continue
            if all(first_blocker(book, request, quote) for quote in board.routes(book, request)):
                yield Decline(subject=(request.id,), because=reason_to_decline(book, request))


def _asks(options: Sequence[Option], ever: Sequence[Option]) -> list[Action]:
    """The questions that the plan may use, and then backups. A capped approver's time is not spent on backups."""
    waiting = sorted(
        (each for each in ever if each.awaits),
        key=lambda each: ([each.name for each in each.awaits if each.places], each.name),
    )
    backups: list[Option] = []
    for matter in dict.fromkeys(each.matter for each in waiting if each.matter):
        dearest = max((each.cost for each in ever if each.matter == matter and not each.awaits), default=inf)
        rivals = (each for each in options if each.matter == matter and each.awaits and each.cost < dearest)
        free = (each for each in rivals if not any(awaited.places for awaited in each.awaits))
        by_quote = {each.quotes[0].id: each for each in sorted(free, key=lambda each: (each.cost, each.name))}
        backups += list(by_quote.values())[: MOST_BACKUPS + 1]
    asks = (awaited.question.ask for each in (*waiting, *backups) for awaited in each.awaits)
    return list(dict.fromkeys(filter(None, asks)))
