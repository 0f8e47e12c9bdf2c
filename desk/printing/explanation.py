"""What `desk explain` prints: how each mark and capital line was worked out."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from engine.core.values import Json, cents, date_words, exact, money_words, rate_words, titled
from engine.funding.teaching.working.explanation import amount_words, grouped, input_words

WIDTH = 80
BAR = 20
_BARS = {"asset": "#", "funding": "=", "hedge": "-"}
_GLUE = "\N{NO-BREAK SPACE}"


def working_lines(working: Json) -> Iterator[str]:
    capital, pnl = working["capital"], working["pnl"]
    gap = "shortfall" if cents(capital["shortfall"]) else "headroom"
    yield f"The book at {date_words(working['clock'])}, in {working['currency']}"
    yield _figure("Value of the locked spread", grouped(working["funding_value"]))
    yield from _figures({name: capital[name] for name in ("requirement", "equity", gap)})
    sections = {
        "Marks": _opened(working["marks"]),
        "Exposures": _opened(working["exposures"]),
        "Capital": _opened(capital["lines"]),
        "Liquidity": _opened(working["liquidity"]),
        "Reserves": _opened(working["reserves"]),
        "From yesterday's result to today's": _opened(working.get("reconciliation", ())),
        "What one basis point does, and what each hedge leaves": _opened(working.get("hedges", ())),
        "Statutory result": _figures(pnl["statutory"]),
        "Management result, which adds what is never posted": _figures(pnl["management"]),
        "Cash, title and return": _flows(working["flows"]),
        f"Maturities ({', '.join(f'{bar} {side}' for side, bar in _BARS.items())})": _ladder(working["ladder"]),
        "Curves": _curves(working["curves"]),
        "The locked spread in millions, by replacement spread and OIS (* today)": _grid(working["grid"]),
    }
    for heading, lines in sections.items():
        if body := list(lines):
            yield from ("", heading, *body)


def _figure(name: str, amount: str) -> str:
    return f"  {name} {amount:>{max(0, WIDTH - 3 - len(name))}}"


def _figures(amounts: Json) -> Iterator[str]:
    return (_figure(titled(name), grouped(amount)) for name, amount in amounts.items())


def _under(label: str, text: str) -> Iterator[str]:
    lines = wrap(text, WIDTH, initial_indent=f"    {label:<9}", subsequent_indent=" " * 13, break_on_hyphens=False)
    return (line.replace(_GLUE, " ") for line in lines)


def _opened(lines: Iterable[Json]) -> Iterator[str]:
    for line in lines:
        yield _figure(line["name"], amount_words(line))
        yield from _under("Formula", line["formula"])
        yield from _under("Inputs", "; ".join(" ".join(each).replace(" ", _GLUE) for each in input_words(line)))
        yield from _under("Rule", line["rule"])


def _flows(flows: Iterable[Json]) -> Iterator[str]:
    source = None
    for each in flows:
        if source != (source := each["source"]):
            yield f"  {source}"
        yield from _under(each["what"].capitalize(), f"{each['from']} -> {each['to']}: {each['label']}")


def _ladder(rungs: Sequence[Json]) -> Iterator[str]:
    longest = max((each["years"] for each in rungs), default=0) or 1
    for each in rungs:
        bar = _BARS[each["side"]] * max(1, round(BAR * each["years"] / longest))
        amount, end = money_words(cents(each["amount"])), "on demand" if each["on_demand"] else date_words(each["end"])
        yield f"  {each['id']:<10} {amount:>16}  {end:>11} {each['years']:>6.1f} years  {bar}"


def _curves(curves: Iterable[Json]) -> Iterator[str]:
    for each in curves:
        yield _figure(f"{each['id']} {each['title']}", rate_words(exact(each["rate"])))
        yield f"    {each['job']}"


def _grid(grid: Json | None) -> Iterator[str]:
    if grid is None:
        return
    yield f"{'':9}" + "".join(f"{float(each) * 10_000:>7.6g}bp " for each in grid["spreads"]).rstrip()
    for row, (rate, values) in enumerate(zip(grid["rates"], grid["values"], strict=True)):
        marks = ("*" if [row, column] == grid["today"] else " " for column in range(len(values)))
        cells = "".join(f"{float(value) / 1e6:>9.3f}{mark}" for value, mark in zip(values, marks, strict=True))
        yield f"{float(rate) * 100:>8.6g}%{cells}".rstrip()
