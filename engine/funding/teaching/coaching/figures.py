"""A figure worked out step by step with one case's numbers, and the slip that a wrong answer points to."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from engine.core.book import Book
from engine.core.book.panels import Panel
from engine.core.values import LATEST, days_between
from engine.funding.documents import (
    Account,
    CollateralAgreement,
    Debt,
    Deposit,
    FundingQuote,
    Loan,
    Lot,
    NettingSet,
    Obligation,
    OnCall,
    Protection,
    ProtectionQuote,
    ReliefQuote,
    RepoQuote,
    Request,
    SaleQuote,
    Swap,
    WholesaleQuote,
)
from engine.funding.finance import (
    accruals,
    board,
    buffer,
    capital,
    cash,
    collateral,
    deposits,
    ledger,
    market,
    new_contracts,
    obligations,
    protection,
    quarters,
    reconciliation,
    repos,
    reserves,
    sensitivity,
)
from engine.funding.finance.exposure import exposures
from engine.funding.questions import MEASURES
from engine.funding.questions.results import RECONCILING
from engine.funding.relations.assets import Asset
from engine.funding.teaching.working import liquidity
from engine.pricing.liquidity import STRESS_DAYS
from engine.pricing.quarterly import annuity
from engine.pricing.saccr import ALPHA

Number = float | Fraction


class Working(NamedTuple):
    # The last step is the sum that gives the figure, without its result.
    steps: list[str]
    # By what went wrong, the figure that it leads to.
    slips: Mapping[str, Number] = {}


def figure_words(value: Number) -> str:
    size = abs(float(value))
    places = 0 if size >= 100_000 else 2 if size >= 1000 else 4
    words = f"{float(value):,.{places}f}"
    return words.rstrip("0").rstrip(".") if places else words


def _money(amount: Number) -> str:
    return figure_words(amount / 100)


def _bp(rate: Number) -> str:
    return figure_words(rate * 10_000)


def _percent(rate: Number) -> str:
    return f"{figure_words(rate * 100)}%"


def all_in_sum(request: Request, quote: FundingQuote) -> str:
    return f"{_bp(quote.spread)} + {_bp(quote.fee)}/{request.years}"


def _price_slips(request: Request, quote: FundingQuote, scale: Number) -> dict[str, Number]:
    return {
        "You left out the fee.": quote.spread * scale,
        "You added the whole fee. It is paid once, so spread it over the years.": (quote.spread + quote.fee) * scale,
        "You divided the spread by the years too. Only the fee is divided.": (
            (quote.spread + quote.fee) / request.years * scale
        ),
    }


def _all_in_price(book: Book, request: Request, quote: FundingQuote) -> Working:
    return Working([f"Spread + fee / years: {all_in_sum(request, quote)}"], _price_slips(request, quote, 10_000))


def _yearly_cost(book: Book, request: Request, quote: FundingQuote) -> Working:
    amount, price = Fraction(quote.converted(request.amount), 100), board.all_in(request, quote)
    whole = {"That is the cost over the whole term, not for one year.": amount * price * request.years}
    steps = [
        f"All-in price: {all_in_sum(request, quote)} = {_bp(price)}bp",
        f"Amount x price: {figure_words(amount)} x {_bp(price)}bp",
    ]
    return Working(steps, _price_slips(request, quote, amount) | whole)


def _annuity_value(worth: market.SpreadAnnuity) -> Working:
    (notional, higher, lower, rate, years), factor, yearly = worth, worth.annuity, worth.yearly
    steps = [
        f"A year: {figure_words(notional)} x ({_bp(higher)} - {_bp(lower)})bp = {figure_words(yearly)}",
        f"The annuity for {figure_words(years)} years at {_percent(rate)} is {figure_words(factor)}",
        f"{figure_words(yearly)} x {figure_words(factor)}",
    ]
    slips = {
        "That is one year's worth. Multiply it by the annuity.": yearly,
        "You multiplied by the years. The annuity discounts them.": yearly * years,
        "You used the whole spread, not the difference between the two.": notional * higher * factor,
    }
    return Working(steps, slips)


def _note_price(book: Book, lot: Lot) -> Working:
    if lot.price is not None:
        return Working([f"{lot.id} has a mark of its own"])
    _, ois, spread, years = note = market.note_yield(book, lot)
    factor = figure_words(annuity(note.rate, years))
    steps = [
        f"Yield: {_percent(ois)} + {_bp(spread)}bp = {_percent(note.rate)}",
        f"The annuity for {figure_words(years)} years at that yield is {factor}",
        f"100 + (coupon - yield) x annuity: 100 + ({figure_words(lot.coupon * 100)} - "
        f"{figure_words(note.rate * 100)}) x {factor}",
    ]
    at_ois = note._replace(spread=0.0).price
    return Working(steps, {"You discounted at OIS alone, without the issuer's spread.": at_ois})


def _swap_payment(book: Book, swap: Swap) -> Working:
    carry, moved = accruals.carry_to(book, swap, swap.period_end), quarters.price_payment(book, swap)
    parts = f"{_money(carry.expense)} - {_money(carry.income)} - ({_money(moved)})"
    slips = {"You left out the move in the note's price.": (carry.expense - carry.income) / 100}
    return Working([f"Paid for the quarter - received - price return: {parts}"], slips)


def _quarter_interest(book: Book, contract: Loan | Debt) -> Working:
    interest, notional = sum(accruals.carry_to(book, contract, contract.period_end)), contract.notional
    steps = [
        f"The reset rate and a spread of {_bp(contract.spread)}bp earn {_percent(interest / notional)} this quarter",
        f"{_money(notional)} x {_percent(interest / notional)}",
    ]
    slips: dict[str, Number] = {
        "That is a whole year. A quarter is 0.25 of it.": interest / 25,
        "You used the spread alone, without the reset rate.": notional * contract.spread / 400,
    }
    return Working(steps, slips)


def _one_night(amount: int, rate: Fraction, more: Mapping[str, Number]) -> Working:
    yearly = amount * rate / 100
    slips = {
        "You divided by 365. ACT/360 divides by 360.": yearly / 365,
        "That is a whole year. Divide by 360 for one day.": yearly,
    }
    return Working([f"Amount x rate / 360: {_money(amount)} x {_percent(rate)} / 360"], {**slips, **more})


def _overnight_interest(book: Book, account: Account) -> Working:
    return _one_night(account.balance, market.rate_of(book, "ois"), {})


def _daily_shortage_cost(book: Book, debt: Obligation) -> Working:
    slips = {
        "You used OIS alone, without the bank's own spread.": debt.amount * market.rate_of(book, "ois") / 36_000,
        "You used the spread alone, without OIS.": debt.amount * market.rate_of(book, "own_borrowing") / 36_000,
    }
    return _one_night(debt.amount, market.own_borrowing_rate(book), slips)


def _exposure_at_default(book: Book, netting_set: NettingSet) -> Working:
    home = market.surviving_set(book, netting_set.id).id
    found = [each for each in exposures(book) if each.netting_set.id == home]
    steps, sums = [], []
    for each in found:
        cost, future = each.derivatives.replacement_cost, each.derivatives.future_exposure
        steps.append(f"{each.name} is worth {figure_words(each.value)}, with {figure_words(each.collateral)} held")
        sums += [f"{ALPHA} x ({figure_words(cost)} + {figure_words(future)})"] * bool(each.trades)
        if (financed := each.ead - each.derivatives.ead) or not each.trades:
            sums.append(f"{figure_words(financed)} on financings")
    total = f"{ALPHA} x (replacement cost + future exposure): {' + '.join(sums)}" if found else "Collateral posted"
    return Working([*steps, total], {f"You left out the factor of {ALPHA}.": sum(each.ead for each in found) / ALPHA})


def _capital_requirement(book: Book) -> Working:
    lines = [each for each in capital.lines(book) if each.amount]
    total = capital.requirement(book) / 100
    slips = {f"You left out: {each.name}.": total - each.amount for each in lines}
    return Working([*(f"{each.name}: {figure_words(each.amount)}" for each in lines), "Their sum"], slips)


def _capital_shortfall(book: Book) -> Working:
    required, equity = capital.requirement(book), ledger.equity(book)
    steps = [*_capital_requirement(book).steps[:-1], f"Requirement - equity: {_money(required)} - {_money(equity)}"]
    return Working(steps, {"That is the requirement. Take equity off it.": required / 100})


def _capital_saved(book: Book, quote: ReliefQuote) -> Working:
    before, after = capital.requirement(book), capital.requirement(new_contracts.with_relief(book, quote))
    slips = {"That is the requirement afterwards, not the fall in it.": after / 100}
    return Working([f"Requirement now - with {quote.id}: {_money(before)} - {_money(after)}"], slips)


def _credit_reserve(book: Book, netting_set: NettingSet, quote: ReliefQuote | None = None) -> Working:
    home = market.surviving_set(book, netting_set.id).id
    found = reserves.reserves(new_contracts.with_relief(book, quote) if quote else book)
    steps = [
        f"{figure_words(terms.value)} runs off over {figure_words(terms.years)} years, at a hazard of "
        f"{_bp(terms.cds_spread)}bp / (1 - {_percent(terms.recovery)}) and OIS of {_percent(terms.ois)}"
        + ("" if terms.cap is None else f", capped by margin at {figure_words(terms.cap)}")
        + "".join(
            f", less {figure_words(size)} of cover for {figure_words(end)} years" for size, end in terms.protection
        )
        for terms in (each.terms for each in found if each.netting_set == home)
    ]
    return Working([*steps, "The expected loss, summed over the quarters"])


def _yearly_default_cost(book: Book, swap: Swap) -> Working:
    value, spread = max(0.0, market.swap_value(book, swap)), market.level(book, "provider_cds", swap.provider)
    slips = {"You used the notional. Only the swap's value is at risk.": swap.notional / 100 * spread}
    return Working([f"Value x the provider's CDS spread: {figure_words(value)} x {_bp(spread)}bp"], slips)


def _uncovered_years(book: Book, swap: Swap, other: Protection | ProtectionQuote | Loan) -> Working:
    left, covered = sensitivity.years_covered(book, swap, other)
    step = f"Years left on {swap.id} - on {other.id}: {figure_words(left)} - {figure_words(covered)}"
    return Working([step], {"Those are the years that it covers.": covered, "That is the swap's whole life.": left})


def _unprotected_years(book: Book, swap: Swap, cover: Protection | ProtectionQuote) -> Working:
    if sensitivity.years_unprotected(book, cover, swap) == market.years_to(book, swap.end):
        return Working([f"{cover.id} is no cover against this provider's default, so all the years left on {swap.id}"])
    return _uncovered_years(book, swap, cover)


def _collateral_relief(book: Book, asset: Asset, agreement: CollateralAgreement) -> Working:
    days = collateral.margin_period(book, agreement)
    if not isinstance(asset, Lot) or not (left := collateral.capital_value(book, asset, agreement.counterparty, days)):
        return Working([f"{asset.id} does not count as collateral from this counterparty, so its relief"])
    worth = market.market_value(book, asset) / 100
    step = f"Market value x (1 - haircut): {figure_words(worth)} x (1 - {_percent(1 - left / worth)})"
    return Working([step], {"You left out the haircut.": worth})


def _cash_raised(book: Book, lot: Lot, quote: RepoQuote | SaleQuote) -> Working:
    worth = market.market_value(book, lot)
    if isinstance(quote, SaleQuote) and quote.lot == lot.id:
        step = f"Face x bid / 100: {_money(lot.face)} x {figure_words(quote.price)} / 100"
        return Working([step], {"You used the mark, which is not a bid.": worth / 100})
    if isinstance(quote, SaleQuote) or board.repo_cash(book, lot, quote) is None:
        return Working([f"{quote.id} does not take {lot.id}, so the cash raised"])
    haircut = quote.haircuts[lot.asset_class]
    steps = [
        f"Market value: {_money(lot.face)} x {figure_words(market.price(book, lot))} / 100 = {_money(worth)}",
        f"Less the haircut: {_money(worth)} x (1 - {_percent(haircut)})",
    ]
    slips: dict[str, Number] = {
        "You left out the haircut.": worth / 100,
        "You took the haircut off face value, not market value.": lot.face * (1 - haircut) / 100,
    }
    return Working(steps, slips)


def _repo_cost(book: Book, lot: Lot, quote: RepoQuote) -> Working:
    if (pledge := repos.pledge(book, lot, quote)) is None:
        return Working([f"{quote.id} does not take {lot.id}, so the cost"])
    days, over, interest = pledge.days, pledge.over_ois, pledge.interest
    steps = [
        f"Interest over OIS: {_money(pledge.cash)} x {_bp(over)}bp x {days}/360 = {_money(interest)}",
        f"Interest + the price of its capital: {_money(interest)} + {_money(pledge.cost - interest)}",
    ]
    return Working(steps, {"You left out the price of capital.": interest / 100})


def _cash_after_dues(book: Book) -> Working:
    held, owed = cash.paying_accounts(book, book.today), obligations.owed(book)
    left = cash.left_after_dues(book)
    parts = " + ".join(f"{_money(each.balance)} ({each.id})" for each in held)
    parts += "".join(f" - {_money(each.amount)} ({each.id})" for each in owed)
    slips = {f"You left out {each.id}.": (left + each.amount) / 100 for each in owed}
    for account in (each for each in book.live(Account) if each not in held):
        slips[f"You counted {account.id}, which cannot pay today."] = (left + account.balance) / 100
    for flow in cash.flows_due_by(book, LATEST.close):
        slips[f"You counted {flow.id}, which has not arrived."] = (left + flow.amount) / 100
    for bill in (each for each in book.live(Obligation) if each not in owed):
        slips[f"You counted {bill.id}, which repeats another bill."] = (left - bill.amount) / 100
    return Working([f"Cash - dues: {parts}"], slips)


def _protection_value(book: Book, cover: Protection | ProtectionQuote) -> Working:
    curve = protection.priced_by(book, cover)
    spread = f"{_bp(curve.rate)} ({curve.id})" if curve else "0"
    return Working([f"{_money(cover.notional)} x ({spread} - {_bp(cover.premium)})bp x the risky annuity"])


def _result_change(book: Book) -> Working:
    parts = (f"{name.replace('_', ' ')} {_money(amount)}" for name, amount in reconciliation.changes(book).items())
    return Working([f"Since yesterday: {', '.join(parts) or 'no change'}", "The part asked for"])


def _from_the_working(*kinds: str) -> Callable[[Book], Working]:
    """The lines of the liquidity working that are of these kinds. The last is the figure itself."""

    def work(book: Book) -> Working:
        every = (*liquidity.coverage_lines(book), *liquidity.stability_lines(book), liquidity.survival_line(book))
        *parts, last = (each for each in every if each.kind in kinds)
        return Working(
            [*(f"{each.name}: {figure_words(each.amount)}" for each in parts), f"{last.name}: {last.formula}"]
        )

    return work


def _run_off(book: Book, source: OnCall) -> Working:
    step = f"What has not been called for x the run-off rate: {_money(deposits.not_called(book, source))}"
    is_fixed = isinstance(source, Deposit) and days_between(book.today, source.matures) > STRESS_DAYS
    return Working(["It is fixed for more than thirty days" if is_fixed else f"{step} x {_percent(source.run_off)}"])


def _unbooked_loss(book: Book, lot: Lot) -> Working:
    worth = f"{_money(lot.face)} x {figure_words(market.price(book, lot))} / 100"
    return Working([f"Carrying amount - face x mark / 100: {_money(lot.carrying)} - {worth}"])


def _loss_on_sale(book: Book, lot: Lot, bid: SaleQuote) -> Working:
    part = buffer.most_sold(book, lot, bid)
    cash = " - ".join(f"{_money(face)} x {figure_words(price)} / 100" for face, price in bid.steps(part.face)) or "0"
    slips = {
        "You measured against the mark. The loss that was never booked counts too.": (
            market.market_value(book, part) - board.sale_cash(part, bid)
        )
        / 100
    }
    return Working(
        [f"The carrying amount of {_money(part.face)} face - the cash: {_money(part.carrying)} - {cash}"], slips
    )


def _term_premium(book: Book, quote: WholesaleQuote) -> Working:
    lines = board.tenor_lines(book, quote)
    days = days_between(board.arrival(book, quote).day, board.due_back(book, lines[-1]))
    return Working([f"{_money(quote.capacity)} x ({_bp(lines[-1].rate)} - {_bp(lines[0].rate)})bp x {days}/360"])


_WORKINGS: dict[str, Callable[..., Working]] = {
    "all_in_price": _all_in_price,
    "yearly_cost": _yearly_cost,
    "funding_value": lambda book, swap: _annuity_value(market.locked_spread(book, swap)),
    "loan_mark_loss": lambda book, loan: _annuity_value(market.loan_mark_loss(book, loan)),
    "note_price": _note_price,
    "swap_payment": _swap_payment,
    "quarter_interest": _quarter_interest,
    "overnight_interest": _overnight_interest,
    "daily_shortage_cost": _daily_shortage_cost,
    "exposure_at_default": _exposure_at_default,
    "capital_requirement": _capital_requirement,
    "capital_shortfall": _capital_shortfall,
    "capital_saved": _capital_saved,
    "credit_reserve": _credit_reserve,
    "yearly_default_cost": _yearly_default_cost,
    "uncovered_years": _uncovered_years,
    "unprotected_years": _unprotected_years,
    "collateral_relief": _collateral_relief,
    "cash_raised": _cash_raised,
    "repo_cost": _repo_cost,
    "cash_after_dues": _cash_after_dues,
    "protection_value": _protection_value,
    "liquid_assets": _from_the_working("liquid", "caps", "hqla"),
    "net_outflows": _from_the_working("outflow", "inflow", "net_outflows"),
    "lcr": _from_the_working("hqla", "net_outflows", "lcr"),
    "nsfr": _from_the_working("asf", "rsf", "nsfr"),
    "survival_days": _from_the_working("survival_days"),
    "run_off": _run_off,
    "unbooked_loss": _unbooked_loss,
    "loss_on_sale": _loss_on_sale,
    "term_premium": _term_premium,
    **dict.fromkeys(RECONCILING, _result_change),
}


def worked(book: Book, panel: Panel, given: Number | None) -> list[str]:
    """The steps to the right figure, then the likely slip if the answer matches one. `book` is the question's case."""
    measure = MEASURES[panel.ask]
    right, work = measure.of(book, panel.about).value, _WORKINGS.get(panel.ask)
    working = work(book, *measure.subjects.bind(book, panel.about)) if work else Working(["The figure"])
    *steps, last = working.steps
    lines = [*steps, f"{last} = {figure_words(right)} {panel.unit}"]
    if given is None or abs(float(given - right)) <= panel.tolerance:
        return lines
    near = (
        words
        for words, value in _slips(working, right, panel.unit, book.bank.currency)
        if abs(float(given - value)) <= _slack(panel, value)
    )
    return [*lines, *(f"The likely slip: {words[0].lower()}{words[1:]}" for words in list(near)[:1])]


def _slack(panel: Panel, value: Number) -> float:
    """A tolerance in money would match any small number, so it is never more than 1% of the figure."""
    return min(float(panel.tolerance), abs(float(value)) / 100)


def _slips(working: Working, right: Number, unit: str, currency: str) -> Iterator[tuple[str, Number]]:
    yield from working.slips.items()
    yield "The size is right, and the sign is the wrong way round.", -right
    for name, size in (("thousands", 1_000), ("millions", 1_000_000)) if unit == currency else ():
        yield f"You answered in {name}, and the question asks for whole {currency}.", right / size
    for size in (100, 10_000):
        for value in (right * size, right / size):
            yield f"You are out by a factor of {size:,}. 1% is 100bp, and 1bp is 0.0001.", value
