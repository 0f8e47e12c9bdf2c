"""A total return swap on government paper, for matters that need an exposure of their own."""

from typing import NamedTuple

from scenarios.generator.routes import Paper
from scenarios.generator.world import OPERATING, SOVEREIGN, WorldPart, millions

# The most capital that such a swap uses, with its reserve, for each million of notional.
_CAPITAL = 0.008


class Swapped(NamedTuple):
    provider: Paper
    note: Paper
    netting_set: Paper


def swap(part: WorldPart, day: int, notional: int, needed_until: int) -> Swapped:
    """It is struck at the market, and so is worth about nothing."""
    provider = part.bank(day)
    name, size = provider["id"], millions(notional)
    part.add(day, "CV", "curve", f"{provider['title']} CDS", role="provider_cds", party=name, rate="45bp")
    note = part.add(
        day,
        "LOT",
        "lot",
        f"Averne notes, series {part.dice.between(11, 99)}",
        issuer=SOVEREIGN,
        asset_class="sovereign",
        rating="AA",
        face=size,
        price=100,
        coupon="${ois + 100bp}",
        custodian="Clearhaven",
        title_holder=name,
        recognised="no",
        state="elsewhere",
    )
    master = part.add(
        day, "NS", "netting_set", f"Master agreement, {provider['title']}", counterparty=name, place="London"
    )
    part.add(
        day,
        "SW",
        "swap",
        f"Total return swap with {provider['title']}",
        provider=name,
        lot=note["id"],
        notional=size,
        spread="100bp",
        start=f"day {day}",
        end=f"day {day} + 10 years",
        netting_set=master["id"],
        account=OPERATING,
    )
    part.keep(master, day, needed_until, notional * _CAPITAL)
    return Swapped(provider, note, master)


def under_margin(part: WorldPart, swapped: Swapped, minimum_transfer: str) -> Paper:
    return part.add(
        1,
        "CSA",
        "collateral_agreement",
        f"Credit support annex, {swapped.provider['title']}",
        counterparty=swapped.provider["id"],
        netting_set=swapped.netting_set["id"],
        threshold=0,
        minimum_transfer=minimum_transfer,
        eligible=["cash", "corporate"],
        account=OPERATING,
    )
