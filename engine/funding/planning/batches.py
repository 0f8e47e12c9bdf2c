"""From a choice of options to today's batch."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from engine.core.batches.batch import MAX_ACTIONS, Action
from engine.core.values import LATEST, Cents
from engine.funding.actions.liquidity import AllocateRepo, DrawFacility
from engine.funding.actions.referrals import Decline, Escalate
from engine.funding.documents import Obligation, Request
from engine.funding.finance import board, obligations
from engine.funding.planning.matters import Matter
from engine.funding.planning.model import Choices
from engine.funding.planning.options.option import Option
from engine.funding.planning.options.registry import OFFERED
from engine.funding.planning.outlook import Outlook
from engine.funding.relations.blockers import first_blocker

# Each action, with the options that it carries out.
Steps = list[tuple[Action, list[Option]]]

# Asking costs nothing, so up to this many other routes are put to the approver in case the best is refused.
MOST_BACKUPS = 3
ROUND_DRAWING = 10_000_00
LEAST_SAVING = 20_00


# These two follow from a choice of options, and are never options themselves.
OFFERED.update((Decline, Escalate))


def todays_actions(outlook: Outlook, matters: Sequence[Matter], options: Sequence[Option], choices: Choices) -> Steps:
    """Trades first, and then payments by their cutoffs, since the engine breaks ties in the order of the batch."""
    today = {option: share for option, share in choices.hoped.taken.items() if option.day == outlook.today}
    today = {option: share for option, share in today.items() if not _is_negligible_early_repayment(option, share)}
    due = {
        each.key: (not each.document.fatal, each.document.due)
        for each in matters
        if isinstance(each.document, Obligation)
    }
    ordered = sorted(today, key=lambda each: (each.matter in due, due.get(each.matter or "", ()), each.name))
    steps = _merged([(action, [each]) for each in ordered for action in each.actions(_amount(each, today))])
    extras = (*_refusals(outlook, matters, choices), *_asks(outlook, options, choices))
    return [*steps, *((action, []) for action in extras)][:MAX_ACTIONS]


def _is_negligible_early_repayment(option: Option, share: float) -> bool:
    """Part of a drawing, repaid early to save next to nothing."""
    return bool(option.matter and option.divisible) and share < 1 and -LEAST_SAVING < option.cost * share < 0


def _amount(option: Option, today: Mapping[Option, float]) -> Cents:
    """Cash that is raised is rounded up, and an early repayment down, so that no account falls short.

    Parts of one line that will be repaid on different days are drawn together.
    """
    parts = [each for each in today if each.quotes == option.quotes] if option.quotes else [option]
    exact = round(sum(each.divisible * today[each] for each in parts), 2)
    if exact >= option.divisible:
        return option.divisible
    if option.matter:
        return max(1, int(exact) - 1)
    step = ROUND_DRAWING if option.quotes else 1
    return min(option.divisible, step * ceil(exact / step))


def _merged(steps: Steps) -> Steps:
    """One repo or drawing for each lender, and one payment for each debt."""
    merged: dict[object, tuple[Action, list[Option]]] = {}
    for place, (action, behind) in enumerate(steps):
        if isinstance(action, AllocateRepo) and (earlier := merged.get(action.quote)):
            assert isinstance(earlier[0], AllocateRepo)
            both = AllocateRepo(quote=action.quote, lots=(*earlier[0].lots, *action.lots))
            merged[action.quote] = both, earlier[1] + behind
        elif isinstance(action, DrawFacility):
            merged.setdefault(action.quote, (action, []))[1].extend(behind)
        else:
            merged.setdefault(
                action.quote if isinstance(action, AllocateRepo) else behind[0].matter or place, (action, behind)
            )
    return list(merged.values())


def _refusals(outlook: Outlook, matters: Sequence[Matter], choices: Choices) -> Iterator[Decline]:
    """A new quote can arrive on any morning, so a request is declined only on the last one before its deadline."""
    book = outlook.book
    for bill in book.live(Obligation):
        if obligations.is_repeat(book, bill):
            yield Decline(subject=(bill.id,), because="already_paid")
    for matter in matters:
        request = matter.document
        if isinstance(request, Request) and matter.goals[0] in choices.hoped.missed:
            if request.deadline >= outlook.tomorrow.opening:
                continue
            reasons = [first_blocker(book, request, quote) for quote in board.routes(book, request)]
            if None not in reasons:
                yield Decline(
                    subject=(request.id,), because=next((each.relation for each in reasons if each), "quote_executable")
                )


def _asks(outlook: Outlook, options: Sequence[Option], choices: Choices) -> list[Escalate]:
    """In the order in which the answers are needed. A capped approver's time is not spent on backups."""
    waiting = sorted((each for each in choices.hoped.taken if each.hoped), key=lambda each: each.permission.places)
    fallbacks = {each.matter: each for each in choices.safe.taken if each.matter}
    backups: list[Option] = []
    for matter in dict.fromkeys(each.matter for each in waiting):
        sure = [each for each in options if each.matter == matter and matter and not each.hoped]
        last = max((each.day for each in sure), default=LATEST) if matter in fallbacks else LATEST
        rivals = (each for each in options if each.matter == matter and each.permission.asks and each.day <= last)
        dearest = (
            min((each.cost for each in sure if each.day >= fallbacks[matter].day), default=None)
            if matter in fallbacks
            else None
        )
        better = sorted(
            (each for each in rivals if dearest is None or each.cost < dearest), key=lambda each: (each.cost, each.name)
        )
        backups += list({each.permission.asks: each for each in better if not each.permission.places}.values())[
            : MOST_BACKUPS + 1
        ]
    return list(dict.fromkeys(ask for each in (*waiting, *backups) for ask in each.permission.asks))
