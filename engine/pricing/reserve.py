"""The desk's credit reserve: expected loss on a value that runs off like a quarterly annuity."""

from collections.abc import Sequence
from math import ceil, exp, inf

from engine.pricing.quarterly import annuity, discount


def credit_reserve(
    value: float,
    years: float,
    rate: float,
    cds_spread: float,
    recovery: float,
    cap: float | None = None,
    protection: Sequence[tuple[float, float]] = (),
) -> float:
    """The discounted loss expected from the counterparty's default.

    A default loses the exposure at the start of its quarter, on that quarter's payment date. `cap` is the
    most that margin leaves uncovered. Each (notional, years) of protection counts until it expires.
    """
    whole = annuity(rate, years)
    if value <= 0 or whole <= 0 or recovery >= 1:
        return 0.0
    hazard = cds_spread / (1 - recovery)
    most = inf if cap is None else max(cap, 0.0)
    covers = sorted(protection, key=lambda cover: cover[1], reverse=True)
    covered = sum(notional for notional, _ in covers)
    quarters = ceil(4 * years)
    end = years - (quarters - 1) / 4
    factor, step, surviving = discount(rate, end), discount(rate, 0.25), exp(-hazard / 4)
    # Each quarter's opening value, built from the last one back, which is the stable direction.
    values, payment, later = [], 0.25 * value / whole, 0.0
    for _ in range(quarters - 1):
        later = (later + payment) * step
        values.append(later)
    values.append(value)
    survival, at_end, loss = 1.0, exp(-hazard * end), 0.0
    for exposure in reversed(values):
        if exposure > most:
            exposure = most
        # Protection that expires inside the quarter splits it, so that no day is gained or lost.
        while covers and covers[-1][1] < end:
            notional, expiry = covers.pop()
            at_expiry = exp(-hazard * max(expiry, 0.0))
            loss += max(exposure - covered, 0.0) * (survival - at_expiry) * factor
            survival, covered = at_expiry, covered - notional
        if exposure > covered:
            loss += (exposure - covered) * (survival - at_end) * factor
        survival, at_end = at_end, at_end * surviving
        end, factor = end + 0.25, factor * step
    return (1 - recovery) * loss
