"""Calls under a two-way credit support annex with the same terms on both sides, in minor units."""


def margin_call(exposure: int, held: int, threshold: int, minimum_transfer: int, rounding: int) -> int:
    """What moves today: positive from them to us, negative from us to them.

    `held` is negative when we have posted. Each side's collateral is its own account, so a swing through
    zero is a return plus a delivery, and each meets the minimum transfer and the rounding by itself.
    """
    to_us = _transfer(exposure - threshold, held, minimum_transfer, rounding)
    to_them = _transfer(-exposure - threshold, -held, minimum_transfer, rounding)
    return to_us - to_them


def _transfer(required: int, held: int, minimum_transfer: int, rounding: int) -> int:
    """A delivery to one holder (positive) or a return by it (negative)."""
    shortfall = max(required, 0) - max(held, 0)
    if abs(shortfall) < minimum_transfer:
        return 0
    # The ceiling of a signed amount rounds a delivery up and a return down.
    return shortfall + -shortfall % max(rounding, 1)
