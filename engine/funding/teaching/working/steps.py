"""The steps behind marks, exposures and reserves. Results come from the code that the book itself uses."""

from collections.abc import Iterator

from engine.core.book import Book
from engine.core.documents import Ref
from engine.core.values import Day
from engine.funding.documents import CollateralAgreement, Loan, Lot, Obligation, Party, Protection, Swap
from engine.funding.finance import buffer, capital, collateral, market, protection, reserves
from engine.funding.finance import marks as posted
from engine.funding.finance.capital import CONVENTION, WorkedLine
from engine.funding.finance.exposure import DAILY_MARGIN, SetExposure, financing_legs, protection_trade, seller_exposure
from engine.pricing import cva, saccr
from engine.pricing.haircuts import lent_haircut, repo_exposure, supervisory_haircut
from engine.pricing.quarterly import annuity

_ANNUITY = "The annuity is the sum over the remaining quarters of 0.25 x (1 + rate/4)^-k, at {}"


def marks(book: Book) -> Iterator[WorkedLine]:
    for lot in book.live(Lot):
        if lot.price is None:
            yield _note_price(book, lot)
    for swap in book.live(Swap):
        yield from _swap_marks(book, swap)
    for loan in book.live(Loan):
        if market.curve(book, "issuer", loan.borrower):
            yield _loan_mark(book, loan)
    yield from (_protection_mark(book, cover) for cover in book.live(Protection))
    yield _posted(book)


def _protection_mark(book: Book, cover: Protection) -> WorkedLine:
    found = protection.mark(book, cover)
    inputs = {"notional": cover.notional / 100, "cds_spread": found.spread, "premium_spread": float(cover.premium)}
    inputs |= {"years": found.years, "risky_annuity": found.risky_annuity}
    formula = "notional x (CDS spread - premium spread) x risky annuity, which weights each quarter by survival"
    if protection.priced_by(book, cover) is None:
        why = "it is wrong-way" if protection.is_wrong_way(book, cover) else "no curve prices it"
        formula += f". Its cover is worth nothing, because {why}"
    return WorkedLine(f"Value {cover.id}", "protection_value", found.value, formula, CONVENTION, inputs)


def _posted(book: Book) -> WorkedLine:
    inputs = {
        "price_returns": sum(posted.price_mark(book, swap) for swap in book.live(Swap)) / 100,
        "protection": sum(protection.mark(book, cover).value for cover in book.live(Protection)),
        "locked_spread": posted.locked_spread(book) / 100,
    }
    formula = (
        "price returns + protection + min(0, locked spread). The price returns include those that have settled "
        "against a sale financing"
    )
    return WorkedLine("Marks posted to equity", "posted_marks", posted.total(book) / 100, formula, CONVENTION, inputs)


def _discounting(book: Book, end: Day, issuer: Ref[Party] | None = None) -> dict[str, float]:
    rates = {"ois": market.level(book, "ois")}
    if issuer:
        rates["issuer_spread"] = market.level(book, "issuer", issuer)
    years = market.years_to(book, end)
    return {**rates, "years": years, "annuity": annuity(sum(rates.values()), years)}


def _note_price(book: Book, lot: Lot) -> WorkedLine:
    inputs = {"coupon": float(lot.coupon), **_discounting(book, lot.maturity or book.today, lot.issuer)}
    formula = f"100 x (1 + (coupon - OIS - issuer spread) x annuity). {_ANNUITY.format('OIS + issuer spread')}"
    return WorkedLine(f"Price {lot.id}", "price", market.price(book, lot), formula, CONVENTION, inputs, "per 100")


def _swap_marks(book: Book, swap: Swap) -> Iterator[WorkedLine]:
    value, moved = market.funding_value(book, swap), market.price_return(book, swap)
    sign = "" if swap.sign > 0 else "-1 x "
    spreads = {"replacement_spread": market.level(book, "replacement"), "spread": float(swap.spread)}
    inputs = {"notional": swap.notional / 100, **spreads, **_discounting(book, swap.end)}
    formula = f"{sign}notional x (replacement spread - spread) x annuity. {_ANNUITY.format('OIS')}"
    yield WorkedLine(f"Locked spread {swap.id}", "locked_spread", value, formula, CONVENTION, inputs)
    prices = {"price": market.price(book, book[swap.lot]), "reset_price": float(swap.reset_price)}
    formula, inputs = f"{sign}face x (price - reset price) / 100", {"face": swap.face / 100, **prices}
    yield WorkedLine(f"Price return {swap.id}", "price_return", moved, formula, CONVENTION, inputs)
    formula = "locked spread + price return. It is a management figure, and not a statutory asset"
    inputs = {"locked_spread": value, "price_return": moved}
    yield WorkedLine(f"Value {swap.id}", "swap_value", market.swap_value(book, swap), formula, "IFRS 9 B3.2.14", inputs)


def _loan_mark(book: Book, loan: Loan) -> WorkedLine:
    terms = {"notional": loan.notional / 100, "spread": float(loan.spread)}
    inputs = terms | _discounting(book, loan.end, loan.borrower)
    formula = "notional x (spread - issuer spread) x annuity. The loan is held at cost: this is not posted, nor cash"
    return WorkedLine(
        f"Mark to par {loan.id}", "loan_mark", -market.loan_mark_loss(book, loan).value, formula, CONVENTION, inputs
    )


def exposures(book: Book, sets: list[SetExposure]) -> Iterator[WorkedLine]:
    for each in sets:
        yield from _netting_set(book, each)
    for cover in book.live(Protection):
        trade = protection_trade(book, cover)
        yield _addon(cover.id, trade, DAILY_MARGIN)
        found = seller_exposure(book, cover)
        yield _at_default(cover.id, found, found.ead)
    for repo in book.live(Obligation):
        for lot in (lots := buffer.pledged_for(book, repo)):
            yield _lent(book, lot, collateral.repo_period(book, lots, capital.start_of(book, repo), repo.due.day))
    owing = capital.cva_counterparties(book, sets)
    for party, counterparty in owing.items():
        yield from _cva_steps(book, party, counterparty, capital.cover_on(book, party, owing))


def _netting_set(book: Book, found: SetExposure) -> Iterator[WorkedLine]:
    name, financed = found.name, 0.0
    if found.agreement:
        yield from _collateral(book, found.agreement)
    for swap, unpaid in zip(found.swaps, found.unpaid, strict=True):
        if swap.id in found.trades:
            yield _addon(swap.id, found.trades[swap.id], found.margin)
        else:
            yield (line := _financing(book, swap, unpaid))
            financed += line.amount
    if not found.trades:
        inputs = {"securities_financing": financed, "collateral": found.collateral}
        formula = "max(0, securities financing - collateral)"
        yield WorkedLine(f"Exposure at default {name}", "exposure", found.ead, formula, "CRE22.46", inputs)
        return
    inputs = {"value": sum(trade.mtm for trade in found.trades.values()), "collateral": found.collateral}
    formula, rule = "max(value - collateral, 0)", "CRE52.10"
    if found.margin:
        inputs |= {"threshold": found.margin.threshold, "minimum_transfer": found.margin.mta}
        formula, rule = "max(value - collateral, threshold + minimum transfer, 0)", "CRE52.18"
    if any(found.unpaid):
        inputs["fixed_but_unpaid"] = sum(found.unpaid)
        formula += ". The value includes what is fixed but unpaid"
    if not found.netted:
        formula += ". No opinion lets this swap net with the others, so it stands alone with a share of any collateral"
        rule += ", 52.1, 52.7"
    if found.margin and found.margin.mpor_days != collateral.DERIVATIVE_HOLDING_DAYS:
        formula += f". The margin period of risk is {found.margin.mpor_days} days"
        rule += ", 52.51"
    yield WorkedLine(
        f"Replacement cost {name}", "replacement_cost", found.derivatives.replacement_cost, formula, rule, inputs
    )
    line = _at_default(name, found.derivatives, found.ead)
    if found.margin:
        unmargined = saccr.saccr(list(found.trades.values()), found.collateral).ead
        line = _amended(line, "It is capped at the unmargined figure", ", 52.2", unmargined=unmargined)
    yield (
        _amended(line, "Securities financing is added", ", CRE22.46", securities_financing=financed)
        if financed
        else line
    )


def _amended(line: WorkedLine, formula: str, rule: str, **inputs: float) -> WorkedLine:
    return line._replace(formula=f"{line.formula}. {formula}", rule=line.rule + rule, inputs=line.inputs | inputs)


def _addon(name: str, trade: saccr.Trade, margin: saccr.Margin | None) -> WorkedLine:
    duration = saccr.supervisory_duration(trade.start_years, trade.end_years)
    factor, maturity = saccr.credit_factor(trade.rating), saccr.maturity_factor(trade.maturity_years, margin)
    inputs = {
        "notional": trade.notional,
        "rating": trade.rating,
        "supervisory_factor": factor,
        "years": trade.end_years,
        "supervisory_duration": duration,
        "maturity_factor": maturity,
        "delta": trade.delta,
    }
    formula = (
        "notional x supervisory factor x supervisory duration x maturity factor. The duration is "
        "(1 - exp(-0.05 x years)) / 0.05. Within a netting set, opposite deltas on one issuer net"
    )
    rule = f"CRE52.30, 52.34, {'52.52' if margin else '52.48'}, 52.72"
    return WorkedLine(
        f"Credit add-on {name}", "addon", trade.notional * factor * duration * maturity, formula, rule, inputs
    )


def _at_default(name: str, found: saccr.Exposure, ead: float) -> WorkedLine:
    inputs = {"replacement_cost": found.replacement_cost, "multiplier": found.multiplier, "addon": found.addon}
    formula = (
        "1.4 x (replacement cost + multiplier x add-on). Issuers' add-ons combine at a correlation of 50%. The "
        "multiplier is min(1, 0.05 + 0.95 x exp((value - collateral) / (1.9 x add-on)))"
    )
    return WorkedLine(f"Exposure at default {name}", "exposure", ead, formula, "CRE52.1, 52.23, 52.61", inputs)


def _financing(book: Book, swap: Swap, unpaid: float) -> WorkedLine:
    legs = financing_legs(book, swap, unpaid)
    inputs = dict(zip(("lent", "lent_haircut", "received", "received_haircut"), legs, strict=True))
    formula = "max(0, lent x (1 + lent haircut) - received x (1 - received haircut))"
    return WorkedLine(
        f"Securities financing {swap.id}", "financing", repo_exposure(*legs), formula, "CRE22.46, 22.49", inputs
    )


def _collateral(book: Book, agreement: CollateralAgreement) -> Iterator[WorkedLine]:
    inputs = {"cash": agreement.cash_held / 100, "received": 0.0, "posted": 0.0}
    days = collateral.margin_period(book, agreement)
    for lot in collateral.lots_under(book, agreement):
        if market.is_ours(book, lot):
            yield (line := _lent(book, lot, days))
            inputs["posted"] += line.amount
        else:
            yield (line := _received(book, lot, agreement.counterparty, days))
            inputs["received"] += line.amount
    held, formula = collateral.held_for_capital(book, agreement), "cash + received - posted, each after its haircut"
    yield WorkedLine(f"Collateral {agreement.id}", "collateral", held, formula, "CRE52.10, CRE22.46", inputs)


def _lot_inputs(book: Book, lot: Lot) -> dict[str, object]:
    asset_class, rating, years = collateral.lot_terms(book, lot)
    value = market.market_value(book, lot) / 100
    return {"market_value": value, "asset_class": asset_class, "rating": rating, "years": years}


def _lent(book: Book, lot: Lot, days: int) -> WorkedLine:
    inputs = _lot_inputs(book, lot) | {"haircut": lent_haircut(*collateral.lot_terms(book, lot), days)}
    formula = f"market value x (1 + haircut). The haircut is the ten-day one x sqrt({days}/10)"
    amount = collateral.grossed_up(book, lot, days)
    if collateral.value_at_stake(book, lot) > market.market_value(book, lot):
        inputs["carrying_amount"] = lot.carrying / 100
        formula = formula.replace("market value", "carrying amount")
    return WorkedLine(f"Lent with haircut {lot.id}", "lent", amount, formula, "CRE22.49, 22.54, 22.57", inputs)


def _received(book: Book, lot: Lot, poster: Ref[Party], days: int) -> WorkedLine:
    inputs, haircut = _lot_inputs(book, lot), supervisory_haircut(*collateral.lot_terms(book, lot), days)
    if market.related(book, lot.issuer, poster):
        formula, rule = "Nil: it is the paper of the poster or its group", "CRE22.7 (from memory, unverified)"
    elif haircut is None:
        formula, rule = "Nil: it is rated too low to be eligible", "CRE22.49"
    else:
        formula, rule, inputs["haircut"] = "market value x (1 - haircut)", "CRE22.49", haircut
    return WorkedLine(
        f"Relief from {lot.id}", "received", collateral.capital_value(book, lot, poster, days), formula, rule, inputs
    )


def _cva_steps(
    book: Book, party: Ref[Party], counterparty: cva.Counterparty, covers: list[Protection]
) -> Iterator[WorkedLine]:
    discounted = "The discount factor is (1 - exp(-0.05 x years)) / (0.05 x years)"

    def term(years: float) -> dict[str, float]:
        return {"years": years, "discount_factor": cva.discounted_maturity(years) / years if years else 1.0}

    for ead, years in counterparty.netting_sets:
        inputs = {"risk_weight": counterparty.risk_weight, "exposure": ead, **term(years)}
        amount = cva.stand_alone(counterparty._replace(netting_sets=[(ead, years)]))
        formula = f"risk weight x years x exposure x discount factor / 1.4, summed for each party. {discounted}"
        yield WorkedLine(
            f"SCVA {book.name_of(party)}, {years:.1f} years", "scva", amount, formula, "MAR50.15, 50.16", inputs
        )
    for cover, hedge in zip(covers, counterparty.hedges, strict=True):
        inputs = {"risk_weight": hedge.risk_weight, "notional": hedge.notional, **term(hedge.maturity_years)}
        inputs["correlation"] = hedge.correlation
        formula = f"risk weight x years x notional x discount factor. {discounted}"
        yield WorkedLine(
            f"CVA hedge {cover.id}", "cva_hedge", cva.hedge_size(hedge), formula, "MAR50.23, 50.26", inputs
        )


def credit_reserves(book: Book) -> Iterator[WorkedLine]:
    formula = (
        "(1 - recovery) x the sum over quarters of exposure x chance of default x discount factor. The hazard is "
        "CDS spread / (1 - recovery). Exposure is the value, running off with the annuity, held to any cap that "
        "margin sets, less protection while it lasts"
    )
    for each in reserves.reserves(book):
        inputs = {name: value for name, value in each.terms._asdict().items() if value is not None}
        for place, (notional, years) in enumerate(inputs.pop("protection"), 1):
            inputs |= {f"protection_{place}": notional, f"protection_{place}_years": years}
        yield WorkedLine(f"Credit reserve {each.name}", "reserve", each.amount, formula, CONVENTION, inputs)
