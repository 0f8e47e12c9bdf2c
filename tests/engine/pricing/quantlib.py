"""The calculator's dated instruments, built from QuantLib's parts alone."""

import math

import QuantLib as ql

BASIS = ql.Actual365Fixed()


def day(value):
    return ql.Date(value.day, value.month, value.year)


def schedule(start, end, months):
    return ql.Schedule(
        *(day(start), day(end), ql.Period(months, ql.Months), ql.NullCalendar()),
        *(ql.Unadjusted, ql.Unadjusted, ql.DateGeneration.Forward, False),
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


def annuity_leg(notional, spread, start, end):
    return ql.FixedRateLeg(schedule(start, end, 3), ql.Actual360(), [notional], [spread], ql.Unadjusted)


def bond(coupon, issue, maturity):
    basis = ql.Thirty360(ql.Thirty360.BondBasis)
    return ql.FixedRateBond(0, 100.0, schedule(issue, maturity, 6), [coupon], basis, ql.Unadjusted)


def swap(notional, spread, start, end):
    return ql.CreditDefaultSwap(
        *(ql.Protection.Buyer, notional, spread, schedule(start, end, 3), ql.Unadjusted, ql.Actual360()),
        *(True, True, day(start), ql.FaceValueClaim(), ql.Actual360(), False),
    )


def priced_swap(today, pillars, hazards, notional, spread, recovery, start, end):
    discount = curve(today, pillars)
    dates = [day(today), *(day(when) for when, _ in hazards)]
    survival = ql.HazardRateCurve(dates, [hazards[0][1], *(hazard for _, hazard in hazards)], BASIS)
    survival.enableExtrapolation()
    result = swap(notional, spread, start, end)
    handle = ql.DefaultProbabilityTermStructureHandle(survival)
    result.setPricingEngine(ql.MidPointCdsEngine(handle, recovery, discount))
    return result
