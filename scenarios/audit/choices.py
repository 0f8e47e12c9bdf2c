"""Faults of judgement. Each breaks no rule, so only the planner can tell that it is one."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine.core.batches.batch import Action
from engine.core.log.played_day import PlayedDay
from engine.core.values import Cents, Day, money_text
from engine.funding.actions import costs
from engine.funding.actions.financing import ExecuteFinancing
from engine.funding.actions.liquidity import DrawFacility
from engine.funding.actions.payments import Discharge
from engine.funding.day.projection import project
from engine.funding.documents import FacilityQuote, Request
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.plan import Plan
from engine.funding.planning.planner import plan
from engine.funding.planning.prospects import NEGLIGIBLE
from scenarios.audit.conduct import until_fault_is_made
from scenarios.audit.fault import Faulty, Mutant


def faults(day: PlayedDay, dates: Sequence[Day]) -> Iterator[Mutant]:
    book, today = day.opening, day.checkpoint
    best = plan(Outlook.of(book, dates))
    for action in day.actions:
        if isinstance(action, ExecuteFinancing):
            yield from _dearer_routes(best, action)
            yield from _missing_the_last_route(best, action)
        elif (
            isinstance(action, Discharge)
            and not (debt := book[action.obligation]).fatal
            and book.clock <= debt.due <= day.closing.clock
        ):
            yield Mutant("lose a matter", f"let {debt.id} fall overdue", today, _playing(best, action), (), ("lost",))
    for wait in (each for each in best.hoped if each.hoped and each.matter):
        yield from _not_waiting(best, wait)
    for line in book.live(FacilityQuote):
        needless = DrawFacility(quote=line.reference, amount=money_text(max(1, line.remaining)))
        dear = costs.over_ois(book, line.remaining, line.rate, book.today, best.outlook.tomorrow) > 10 * NEGLIGIBLE
        if dear and not best.actions and not project(book, [needless]).problems:
            play = _playing(best, None, needless)
            yield Mutant("trade needlessly", f"draw all of {line.id}", today, play, (), ("costly", "risky", "lost"))


def _playing(best: Plan, old: Action | None, *new: Action) -> Faulty:
    actions = [*(each for each in best.actions if each != old), *new]
    return until_fault_is_made(partial(_play_today, actions))


def _only_client(best: Plan) -> bool:
    """With one request and no limit pressing, no route is worth taking for the sake of another matter."""
    return len(best.outlook.book.live(Request)) == 1 and not best.pressing


def _dearer_trades_today(best: Plan, matter: str | None, dearer_than: Cents) -> Iterator[tuple[str, Action]]:
    """The routes for a matter that the bank would accept today, and that plainly cost more."""
    book = best.outlook.book
    for option in best.options:
        if option.matter == matter and option.day == book.today and option.cost > dearer_than + 10 * NEGLIGIBLE:
            (action,) = option.actions(0)
            if _only_client(best) and not project(book, [action]).problems:
                yield option.quotes[0].id, action


def _dearer_routes(best: Plan, sound: ExecuteFinancing) -> Iterator[Mutant]:
    today = best.outlook.book.checkpoint
    for quote, action in _dearer_trades_today(best, sound.request, sum(best.cost.values())):
        yield Mutant("overpay", f"pay up for {quote}", today, _playing(best, sound, action), (), ("costly", "lost"))


def _not_waiting(best: Plan, wait: Option) -> Iterator[Mutant]:
    today = best.outlook.book.checkpoint
    for quote, action in _dearer_trades_today(best, wait.matter, sum(best.cost.values())):
        actions = [each for each in best.actions if wait.matter not in each.subject_ids()]
        play = until_fault_is_made(partial(_play_today, [*actions, action]))
        yield Mutant("give up a safe wait", f"take {quote} without waiting", today, play, (), ("costly", "lost"))


def _play_today(actions: list[Action], outlook: Outlook, sound: list[Action]) -> tuple[list[Action], int]:
    return actions, outlook.book.checkpoint


def _missing_the_last_route(best: Plan, sound: ExecuteFinancing) -> Iterator[Mutant]:
    """On the last morning of every sure route, holding loses the client or leaves it resting on a hope."""
    book = best.outlook.book
    if not any(each.matter == sound.request and each.day > book.today and not each.hoped for each in best.options):
        name = f"let {sound.request} run out of routes"
        yield Mutant("lose a matter", name, book.checkpoint, _playing(best, sound), (), ("risky", "lost"))
