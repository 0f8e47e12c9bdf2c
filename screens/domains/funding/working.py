"""The funding desk's marks, capital and liquidity, each opening to its inputs, formula and rule."""

from engine.core.values import PER_CENT, Json, cents
from engine.funding.teaching.working.explanation import amount_words, grouped, input_words, is_money
from screens.rows.receipts import WorkingPage
from screens.widgets.rows import BLANK, Row, aside, said, section
from screens.widgets.text import FACT, MUTED, short_money, text, titled


def working_list(working: Json) -> list[Row]:
    capital = working["capital"]
    groups = {name: working[name] for name in ("marks", "exposures", "reserves")} | {"capital": capital["lines"]}
    groups |= {name: working.get(name, []) for name in ("liquidity", "reconciliation", "hedges")}
    rows = []
    for title, lines in groups.items():
        rows += [aside(titled(title)), *map(_row, lines)] if lines else []
    sums = [_amount(each["name"], each["amount"]) for each in capital["lines"]]
    totals = [_amount(titled(name), capital[name]) for name in ("requirement", "equity", "headroom")]
    total = WorkingPage([*section("Capital", sums), *totals])
    return [
        *rows,
        *(_listed(titled(name), short_money(cents(capital[name])), total) for name in ("requirement", "headroom")),
    ]


def _amount(name: str, amount: str) -> Row:
    return Row(text(name), notes=(text((grouped(amount), FACT)),))


def _listed(name: str, figure: str, working: WorkingPage) -> Row:
    return Row(text(name), working, notes=(text((figure, MUTED)),))


def _row(line: Json) -> Row:
    inputs = [said((f"{label[:1].upper()}{label[1:]}: ", MUTED), (value, FACT)) for label, value in input_words(line)]
    rows = [
        said((line["name"], "bold")),
        said((amount_words(line), FACT)),
        BLANK,
        *section("Formula", [said(line["formula"])]),
        *section("Inputs", inputs),
        *section("Rule", [said(line["rule"])]),
    ]
    return _listed(line["name"], _figure(line), WorkingPage(rows))


def _figure(line: Json) -> str:
    if is_money(line):
        return short_money(cents(line["amount"]))
    if line["unit"] == "days":
        return amount_words(line)
    return f"{float(line['amount']):.2f}{'%' * (line['unit'] == PER_CENT)}"
