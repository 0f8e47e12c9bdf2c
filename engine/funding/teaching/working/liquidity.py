"""The working behind the LCR, the NSFR and the survival horizon, line by line from the items that they count."""

from collections import Counter
from collections.abc import Iterator, Sequence

from engine.core.book import Book
from engine.core.values import PER_CENT, Day, Json, spaced
from engine.funding.documents.mandate import LONGEST_HORIZON
from engine.funding.finance import ratios
from engine.funding.finance.capital import CONVENTION, WorkedLine
from engine.funding.finance.liquidity_items import Coming, Funded, Funding, Held, Item, Leaving, Secured, items
from engine.pricing import liquidity

_CAPS = (
    "After undoing each repo of liquid assets that ends within 30 days, the most by which level 2B passes 15% of the "
    "stock, or level 2 passes 40%"
)


def lines(book: Book) -> list[WorkedLine]:
    """Empty for a desk whose statement has no such figures."""
    if not ratios.are_reported(book):
        return []
    return [*coverage_lines(book), *stability_lines(book), survival_line(book)]


def coverage_lines(book: Book) -> Iterator[WorkedLine]:
    counted, found = items(book), ratios.coverage(book)
    yield from (line for each in counted if isinstance(each, Held) and (line := _liquid(each)))
    caps = (found.cap15_adjustment + found.cap40_adjustment) / 100
    adjusted: Json = {name: getattr(found, name) / 100 for name in found._fields if name.startswith("adjusted")}
    yield WorkedLine("Over the caps on level 2", "caps", caps, _CAPS, "LCR30.34-39", adjusted)
    levels = {"level_1": found.level1 / 100, "level_2a": found.level2a / 100, "level_2b": found.level2b / 100}
    formula = "level 1 + level 2A + level 2B - what is over the caps"
    yield WorkedLine("Liquid assets", "hqla", found.hqla / 100, formula, "LCR30.39", levels | {"over_the_caps": caps})
    yield from (line for each in counted if (line := _flow(each, book.today)))
    flows = {"outflows": found.outflows / 100, "inflows": found.inflows / 100}
    formula = "outflows - min(inflows, 75% of outflows)"
    yield WorkedLine("Net outflows", "net_outflows", found.net_outflows / 100, formula, "LCR40.77", flows)
    both = {"liquid_assets": found.hqla / 100, "net_outflows": found.net_outflows / 100}
    yield WorkedLine("LCR", "lcr", _per_cent(found.lcr), "liquid assets / net outflows", "LCR20.5", both, PER_CENT)


def _per_cent(ratio: float | None) -> float:
    return round(100 * (ratio or 0), 2)


def _liquid(held: Held) -> WorkedLine | None:
    level, haircut = liquidity.ASSETS[held.level]
    inputs = {"market_value": held.value / 100, "class": held.level, "haircut": haircut}
    amount, formula = held.value / 100 * (1 - haircut), "market value x (1 - haircut)"
    return WorkedLine(f"Liquid {held.source}", "liquid", amount, formula, "LCR30.40-45", inputs) if level else None


def _flow(item: Item, today: Day) -> WorkedLine | None:
    """None for what is no flow, or counts for nothing in the next thirty days."""
    if not isinstance(item, Leaving | Coming | Secured):
        return None
    sums = ratios.tally([item], today)
    size, category = (
        (item.cash, f"repo on {item.collateral.level}") if isinstance(item, Secured) else (item.amount, item.category)
    )
    side, weighted = ("inflow", sums.inflows) if isinstance(item, Coming) else ("outflow", sums.outflows)
    if not weighted:
        return None
    inputs = {"amount": size / 100, "class": category, "weight": weighted / size}
    return WorkedLine(f"{side.capitalize()} {item.source}", side, weighted / 100, "amount x weight", "LCR40", inputs)


def stability_lines(book: Book) -> Iterator[WorkedLine]:
    counted, found = items(book), ratios.stability(book)
    formula = "each carrying value x the factor for its class and the months that it has left. The inputs are weighted"
    funding = _by_class([each for each in counted if isinstance(each, Funding)], book.today)
    yield WorkedLine("Available stable funding", "asf", found.available / 100, formula, "NSF30.10-14", funding)
    assets = _by_class([each for each in counted if isinstance(each, Funded)], book.today)
    yield WorkedLine("Required stable funding", "rsf", found.required / 100, formula, "NSF30.20-34", assets)
    both = {"available": found.available / 100, "required": found.required / 100}
    yield WorkedLine("NSFR", "nsfr", _per_cent(found.nsfr), "available / required", "NSF20.2", both, PER_CENT)


def _by_class(counted: Sequence[Funding | Funded], today: Day) -> Json:
    weighted = Counter[str]()
    for each in counted:
        weighted[spaced(each.category)] += round(sum(ratios.stability_of([each], today)))
    return {name: amount / 100 for name, amount in weighted.items() if amount}


def survival_line(book: Book) -> WorkedLine:
    counted, days = items(book), ratios.survival_days(book)
    inputs = {
        "cash_and_collateral": sum(each.usable for each in counted if isinstance(each, Held)) / 100,
        "left_on_the_last_day": ratios.left_after(counted, book.today, days) / 100,
    }
    if days < LONGEST_HORIZON:
        inputs["left_a_day_later"] = ratios.left_after(counted, book.today, days + 1) / 100
    formula = (
        "the last day through which cash and usable collateral cover every debt and the run-off so far, less inflows, "
        f"with markets shut. It is counted to {LONGEST_HORIZON} days"
    )
    return WorkedLine("Survival horizon", "survival_days", days, formula, CONVENTION, inputs, "days")
