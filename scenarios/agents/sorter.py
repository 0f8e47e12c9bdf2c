"""The best short routine that we could write against the open desk. It samples and sorts, and calls no solver.

It is given all else that an opponent could copy: each request's dated routes, a dry run, and the paperwork.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from random import Random

from engine.core.batches.batch import Action, Hold
from engine.core.book import Book
from engine.core.book.draw import as_drawn
from engine.core.session.session import Session
from engine.core.values import LATEST, Cents, Day, days_between, money_text
from engine.funding import documents as papers
from engine.funding.actions import ACTIONS, liquidity, payments, referrals, relief, substitution, treasury
from engine.funding.actions.action import DeskAction
from engine.funding.day.projection import until_tonight
from engine.funding.documents import Account, Flow, Lot, Obligation, Request, Risk, ShortTermLine
from engine.funding.finance import board, capital, cash, lenders, limits, market, obligations
from engine.funding.planning.options.option import Option
from engine.funding.planning.outlook import Outlook
from engine.funding.planning.planner import options
from engine.funding.planning.unknowns import Question
from engine.funding.relations.blockers import reason_to_decline
from scenarios.agents.policy import DeskPolicy
from scenarios.agents.sound import play

_FUTURES, _SORTS, _NO_WAY, _SPARE = 200, 4, 10**13, 10_000_00
Ways = dict[Request, list[Option]]
# For each request, the routes that come good in one future, with their costs, cheapest first.
Future = dict[Request, tuple[tuple[float, Option], ...]]


def sorter(session: Session) -> None:
    """Samples futures by the stated odds, shares quotes out in each by sorting, and does what is best on average."""
    play(session, _Sorter())


class _Sorter(DeskPolicy):
    def move(self, outlook: Outlook) -> list[Action]:
        moves = list(for_clients(outlook))
        moves += _for_limits(outlook.book, moves)
        return [*moves, *_for_cash(outlook, moves)]


def for_clients(outlook: Outlook) -> Iterator[Action]:
    book, listed = outlook.book, options(outlook)
    ways = {each: listed[each.id] for each in book.live(Request) if each.id in listed}
    awaited = [each for own in ways.values() for option in own for each in option.awaits]
    places = {each.question: each.places.available for each in awaited if each.places and not each.queued}
    # Each question that needs a place in a queue is tried at the front of it.
    orders = [[*places][turn:] + [*places][:turn] for turn in range(len(places) or 1)]
    waits = [{each: int(place // places[each]) for place, each in enumerate(order)} for order in orders]
    queue = min(waits, key=lambda each: _total(book, _futures(book, ways, each)))
    yield from filter(None, dict.fromkeys(each.ask for each in (*queue, *(each.question for each in awaited))))
    futures = _futures(book, ways, queue)
    # A client that cannot sign yet will have to choose before its answer comes. It waits if that is better on average.
    for request in (each for each in ways if each.opens > book.today and any(way.awaits for way in ways[each])):
        due = min(each.day for each in ways[request] if each.awaits)
        sides = [{each for each in ways[request] if (each.day >= due) is waits} for waits in (True, False)]
        futures = min((_keeping(futures, request, kept) for kept in sides), key=lambda each: _total(book, each))
    for request in sorted(ways, key=lambda each: -each.amount * each.years):
        today = [{each} for _, each in futures[0][request] if each.day == book.today]
        choices = [*today, {each for each in ways[request] if each.day > book.today}]
        after = [_keeping(futures, request, kept) for kept in choices]
        totals = (_total(book, left) + _FUTURES * _cures(book, kept) for kept, left in zip(choices, after, strict=True))
        best = min(enumerate(totals), key=lambda each: each[1])[0] if today else 0
        futures = after[best]
        yield from (action for each in choices[best] if each.day == book.today for action in each.actions(0))
        if not ways[request] and request.deadline < outlook.tomorrow.opening:
            yield referrals.Decline(subject=(request.id,), because=reason_to_decline(book, request))


def _cures(book: Book, kept: set[Option]) -> Cents:
    """What today's limits would cost to keep, with this choice for one client."""
    trades = [action for each in kept if each.day == book.today for action in each.actions(0)]
    return sum(each.cost(book) for each in _for_limits(book, trades))


def _keeping(futures: list[Future], request: Request, kept: set[Option]) -> list[Future]:
    return [one | {request: tuple(way for way in one[request] if way[1] in kept)} for one in futures]


def _futures(book: Book, ways: Ways, queue: dict[Question, int]) -> list[Future]:
    """In the first, nothing comes good, so no sure client is ever gambled."""
    dice, found = Random(0), []
    asked = dict.fromkeys(each.question for own in ways.values() for option in own for each in option.awaits)
    for place in range(_FUTURES):
        late = {
            each: queue.get(each, 0) + (dice.random() > each.on_time) * (1 + int(dice.expovariate(0.4)))
            for each in asked
        }
        heard = {each: book.calendar.add(each.due, late[each]) for each in asked if dice.random() < each.yes and place}
        happens = {each: dice.random() < each.odds or not place for each in book.live(Risk)}
        priced = {request: _priced(own, heard, happens) for request, own in ways.items()}
        found.append(
            {request: tuple(sorted(own, key=lambda way: (way[0], way[1].day))) for request, own in priced.items()}
        )
    return found


def _priced(own: list[Option], heard: dict[Question, Day], happens: dict[Risk, bool]) -> Iterator[tuple[float, Option]]:
    for option in (one for one in own if all(heard.get(each.question, LATEST) <= one.day for each in one.awaits)):
        cost, quote, is_open = float(option.cost), option.quotes[0], True
        for risk in happens:
            if quote.id in risk.about:  # Its lender may not fund, and the client then needs a later quote.
                later = (each.cost for each in own if each.day >= risk.known_on and not each.awaits)
                cost += float(risk.odds) * (min(later, default=_NO_WAY) - cost)
            elif quote["form"] == "relending" and quote["capacity"] in str(risk.brings):  # That cash may leave.
                is_open = option.day >= risk.known_on and not happens[risk]
        yield from [(cost, option)] * is_open


def _total(book: Book, futures: list[Future]) -> float:
    """In each future, the best of a few noisy sorts: whoever has most to lose picks first."""
    rooms: dict[str, dict[str, Cents]] = {}
    for quote in book.live(papers.FundingQuote):
        rooms[quote.id] = {each.id: lenders.room(book, each) for each in lenders.limits_on(book, quote)}
        rooms[quote.id][quote.id] = quote.remaining
    dice, total = Random(1), 0.0
    for future, times in Counter(tuple(each.items()) for each in futures).items():
        gains = {each: next((cost - own[0][0] for cost, _ in own if cost > own[0][0]), _NO_WAY) for each, own in future}
        sums = [0.0] * _SORTS
        for noise in range(_SORTS):
            used = Counter[str]()
            for request, own in sorted(future, key=lambda each: -gains[each[0]] * dice.lognormvariate(0, noise)):
                shares = ((cost, rooms[each.quotes[0].id]) for cost, each in own)
                fits = (way for way in shares if all(used[name] + request.amount <= way[1][name] for name in way[1]))
                cost, taken = next(fits, (_NO_WAY, {}))
                used.update(dict.fromkeys(taken, request.amount))
                sums[noise] += cost
        total += times * min(sums)
    return total


def _for_limits(book: Book, moves: list[Action]) -> Sequence[DeskAction]:
    """The cheapest few sales, annexes or returns of collateral that keep the limits, given ample cash."""
    bids = [each for each in book.live(papers.SaleQuote) if each.status == "firm" and each.expires > book.clock]
    held = (each for each in book.live(Lot) if each.state == "held")
    cures: list[DeskAction] = [substitution.SubstituteCollateral(agreement=each["under"], lot=each.id) for each in held]
    cures += [liquidity.SellAsset(quote=each.reference, lot=each.lot) for each in bids]
    cures += [relief.ExecuteCollateralAgreement(quote=each.reference) for each in book.live(papers.CollateralQuote)]
    cost, rich = (
        {each: each.cost(book) for each in cures},
        book.supposing(each.change(Account.balance.to(_NO_WAY)) for each in book.live(Account)),
    )
    tested = [each for each in book.live(papers.Limit) if each.in_force_on(book.today)]
    tomorrow = book.calendar.add(book.today, 1)
    # Bids lapse, so it sells today for tomorrow's capital limit. It counts on a guarantee if the odds are worth it.
    floors = [each.minimum or 0 for each in book.live(papers.Limit) if each.applies_from == tomorrow and bids]
    early, late = (
        sum(100 - each.price for each in bids if (each.expires.day == book.today) is lapses) for lapses in (True, False)
    )
    guarantees = (each for each in book.live(papers.FundingQuote) if each.guarantor)
    hoped = {each.request for each in guarantees if each.firms * (late - early / 3) >= late - early}
    loans = (each for each in book.live(Request) if each.opens == tomorrow and each.id not in hoped)
    coming = capital.total([capital.loan_line(book, each.id, each.amount, each.client, None) for each in loans])
    for way in sorted(
        (way for count in range(5) for way in combinations(cures, count)),
        key=lambda way: sum(cost[each] for each in way),
    )[:300]:
        tried = until_tonight(rich, [*moves, *way] or [Hold()])
        is_short = any(capital.headroom(tried.tonight) - coming < each for each in floors)
        if not (tried.problems or is_short or any(limits.excess(tried.tonight, each) for each in tested)):
            return way
    return ()


def _for_cash(outlook: Outlook, trades: list[Action]) -> Iterator[Action]:
    """Each gap in the cash ladder, sure or not, is filled from the lines that are expected to cost least."""
    book, days = outlook.book, outlook.days_after(outlook.book.clock)
    ours, owed = cash.paying_accounts(book, book.today)[0], list[Obligation]()
    lots = sorted(
        (each for each in book.live(Lot) if market.is_free(book, each) and each.rating == "AA"),
        key=lambda each: -each.face,
    )
    for debt in book.live(Obligation):
        lot = debt.type == "margin_call" and next(
            (each for each in lots[::-1] if each.asset_class == "corporate" and 0.97 * each.face > debt.amount), None
        )
        if obligations.is_repeat(book, debt):
            yield referrals.Decline(subject=(debt.id,), because="already_paid")
        elif lot:
            lots.remove(lot)
            yield payments.MeetMarginCall(obligation=debt.id, lot=lot.id)
        else:
            owed.append(debt)
    moves = [
        (
            each.due.day,
            -each.amount
            - obligations.simple_interest(
                each.amount, each.rate or Fraction(0), days_between(book.today, each.due.day)
            ),
        )
        for each in owed
    ]
    moves += [
        (leg.move.at.day, leg.move.amount)
        for each in trades
        if isinstance(each, DeskAction)
        for leg in each.cash(book)
        if leg.move.account == ours.id
    ]
    for account in (each for each in book.live(Account) if each.can_release_on(book.today)):
        coming = [
            (book.today, account.balance),
            *((each.settles.day, each.amount) for each in book.live(Flow) if each.account == account.id),
        ]
        moves += [(book.calendar.add(day, account is not ours), amount) for day, amount in coming]
        if account is not ours and (amount := sum(amount for day, amount in coming if day == book.today)):
            yield liquidity.TransferCash(account=account.id, to=ours.id, amount=money_text(amount))
    ladder = {day: sum(amount for at, amount in moves if at <= day) for day in days}
    gaps = [(day, next((each for each in days if each > day and ladder[each] >= 0), days[-1]), 1.0, 0) for day in days]
    for risk in book.live(Risk):
        match sorted((as_drawn(each, papers.KINDS) for each in risk.brings["documents"]), key=lambda each: each.kind):
            case [Flow() as back, Obligation() as call]:
                gaps.append((call.due.day, back.settles.day, float(risk.odds), call.amount))
    spare, taken = dict(ladder), Counter[ShortTermLine]()
    for day, until, odds, more in gaps:
        spare = {each: left - more * (day <= each < until) for each, left in spare.items()}
        for _, start, line in sorted(_lines(book, day, until, odds), key=lambda each: each[0]):
            most = (
                min(line.remaining, _security(book, line)[1]) if isinstance(line, papers.RepoQuote) else line.remaining
            )
            others = (each for each in +taken if each.kind == line.kind == "repo_quote" and each is not line)
            room = 0 if any(others) else most - sum(amount for each, amount in taken.items() if each.id == line.id)
            amount = min(room, more - ladder[day] + _SPARE) * (ladder[day] < more)
            taken[line] += amount * (start == book.today)
            ladder |= {each: ladder[each] + amount for each in days if day <= each < until}
    yield from (_borrowing(book, line, amount) for line, amount in (+taken).items())
    for debt in sorted(owed, key=lambda each: (each.due.day > book.today, -(each.rate or 0))):
        if debt.due.day <= book.today:
            yield ACTIONS[payments.action_that_pays(debt)].model_validate({"obligation": debt.id, "account": ours.id})
        elif (
            (debt.drawn or LATEST.close).day < book.today
            and debt.is_divisible
            and (amount := min(debt.amount, *(spare[day] for day in days if day < debt.due.day))) > 100 * _SPARE
        ):
            spare = {day: left - amount * (day < debt.due.day) for day, left in spare.items()}
            yield payments.RepayFacility(obligation=debt.id, account=ours.id, amount=money_text(amount))


def _lines(book: Book, day: Day, until: Day, odds: float) -> Iterator[tuple[float, Day, ShortTermLine]]:
    """Each line that can be in time, with its expected interest over OIS and the last day to take it."""
    ois, lines = market.rate_of(book, "ois"), [each for each in board.short_term_lines(book) if each.status == "firm"]
    for line in lines:
        if (start := board.last_start(book, line, day.at("12:00"))) >= book.today:
            lands, back = board.arrival(book, line, start).day, board.due_back(book, line, start)
            fixed = days_between(lands, back) * isinstance(line, papers.TenorLine)
            nights = max(fixed, days_between(lands, day) + odds * days_between(day, until))
            shuts = sum(each.odds for each in book.live(Risk) if line.id in each.about) * max(
                0, days_between(back, until)
            )
            yield (
                float((line.rate - ois) * nights + shuts * (max(each.rate for each in lines) - line.rate)),
                start,
                line,
            )


def _borrowing(book: Book, line: ShortTermLine, amount: Cents) -> Action:
    if isinstance(line, papers.TenorLine):
        return treasury.BorrowWholesale(quote=line.reference, tenor=line.tenor, amount=money_text(amount))
    if isinstance(line, papers.FacilityQuote):
        return liquidity.DrawFacility(quote=line.reference, amount=money_text(amount))
    assert isinstance(line, papers.RepoQuote)
    lot, raised = _security(book, line)
    return liquidity.AllocateRepo(quote=line.reference, lots=(lot.id,), face=money_text(lot.face * amount // raised))


def _security(book: Book, line: papers.RepoQuote) -> tuple[Lot, Cents]:
    """The free part of the lot that raises most, and what it raises. A lender of whole lots is passed over."""
    parts = (each.part(each.free_face) for each in book.live(Lot) if each.face)
    return max(
        ((each, line.parts * (board.repo_cash(book, each, line) or 0)) for each in parts), key=lambda each: each[1]
    )
