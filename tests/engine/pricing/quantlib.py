"""The calculator's dated instruments, built from QuantLib's parts alone."""

import math

import QuantLib as ql

BASIS = ql.Actual365Fixed()


def day(value):
    return ql.Date(value.day, value.month, value.year)


def schedule(start, end, months, backward=False, end_of_month=False):
    rule = ql.DateGeneration.Backward if backward else ql.DateGeneration.Forward
    return ql.Schedule(
        *(day(start), day(end), ql.Period(months, ql.Months), ql.NullCalendar()),
        *(ql.Unadjusted, ql.Unadjusted, rule, end_of_month),
    )


def curve(today, pillars, spread=0.0):
    ql.Settings.instance().evaluationDate = day(today)
    factors = [math.exp(-rate * BASIS.yearFraction(day(today), day(when))) for when, rate in pillars]
    base = ql.DiscountCurve([day(today), *(day(when) for when, _ in pillars)], [1.0, *factors], BASIS)
    base.enableExtrapolation()
    quote = ql.QuoteHandle(ql.SimpleQuote(spread))
    spreaded = ql.ZeroSpreadedTermStructure(ql.YieldTermStructureHandle(base), quote)
    spreaded.enableExtrapolation()
    return ql.YieldTermStructureHandle(spreaded)


def annuity_leg(notional, spread, start, end, *roll):
    return ql.FixedRateLeg(schedule(start, end, 3, *roll), ql.Actual360(), [notional], [spread], ql.Unadjusted)


def bond(coupon, issue, maturity, *roll):
    basis = ql.Thirty360(ql.Thirty360.BondBasis)
    return ql.FixedRateBond(0, 100.0, schedule(issue, maturity, 6, *roll), [coupon], basis, ql.Unadjusted)


def swap(notional, spread, start, end, *roll):
    return ql.CreditDefaultSwap(
        *(ql.Protection.Buyer, notional, spread, schedule(start, end, 3, *roll), ql.Unadjusted, ql.Actual360()),
        *(True, True, day(start), ql.FaceValueClaim(), ql.Actual360(), False),
    )


def priced_swap(today, pillars, hazards, notional, spread, recovery, start, end, *roll):
    discount = curve(today, pillars)
    dates = [day(today), *(day(when) for when, _ in hazards)]
    survival = ql.HazardRateCurve(dates, [hazards[0][1], *(hazard for _, hazard in hazards)], BASIS)
    survival.enableExtrapolation()
    result = swap(notional, spread, start, end, *roll)
    handle = ql.DefaultProbabilityTermStructureHandle(survival)
    result.setPricingEngine(ql.MidPointCdsEngine(handle, recovery, discount))
    return result


def standard_schedule(start, end):
    return ql.Schedule(
        *(day(start), day(end), ql.Period(3, ql.Months), ql.WeekendsOnly()),
        *(ql.Following, ql.Unadjusted, ql.DateGeneration.CDS, False),
    )


def weekday_schedule(dates):
    """The dates between the first and the last move off weekends."""
    first, *between, last = dates
    moved = [each for each in map(ql.WeekendsOnly().adjust, between) if each < last]
    return ql.Schedule([first, *moved, last], ql.WeekendsOnly(), ql.Following)


def isda_swap(today, pillars, hazards, notional, spread, recovery, start, dates):
    """Traded today. The engine stops at its curves' last node, so the hazards get a distant one."""
    ql.Settings.instance().evaluationDate = day(today)
    factors = [math.exp(-rate * BASIS.yearFraction(day(today), day(when))) for when, rate in pillars]
    discount = ql.DiscountCurve([day(today), *(day(when) for when, _ in pillars)], [1.0, *factors], BASIS)
    discount.enableExtrapolation()
    nodes = [day(today), *(day(when) for when, _ in hazards), ql.Date(1, 1, 2150)]
    survival = ql.HazardRateCurve(nodes, [hazards[0][1], *(hazard for _, hazard in hazards), hazards[-1][1]], BASIS)
    # A forward start has nothing to rebate, and QuantLib refuses to settle before protection starts.
    forward = day(start) > day(today) + 1
    result = ql.CreditDefaultSwap(
        *(ql.Protection.Buyer, notional, spread, dates, ql.Following, ql.Actual360(), True, True),
        *(day(start), ql.FaceValueClaim(), ql.Actual360(True)),
        *(True, day(today), 500 if forward else 3),
    )
    handles = ql.DefaultProbabilityTermStructureHandle(survival), ql.YieldTermStructureHandle(discount)
    result.setPricingEngine(ql.IsdaCdsEngine(handles[0], recovery, handles[1], False, ql.IsdaCdsEngine.NoFix))
    return result
