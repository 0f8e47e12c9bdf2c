"""The maturity ladder: a rung for each time band, and under it the same as a table."""

from collections.abc import Mapping, Sequence

from engine.core.values import Cents
from engine.funding.teaching.working.maturities import NOTE, OUTFLOWS, Band, Ladder
from screens.widgets.rows import BLANK, Row, aside, said
from screens.widgets.text import BAD, FACT, MUTED, TextPart, short_money, text

_PENS = dict(
    zip(OUTFLOWS, zip("█▓▒░╌", ("$error", "$warning", "$secondary", "$primary", "$accent"), strict=True), strict=True)
)
_IN, _BUFFER = ("█", "$success"), ("▓", "$success")
_NAME, _FIGURE, _GAP = 10, 8, 9
_SHORT = {"On demand": "Demand", "Overnight": "Night", "3 months": "3 mths"}


def ladder_rows(ladder: Ladder, no_buffer: Sequence[Row], width: int) -> list[Row]:
    """`no_buffer` stands in for the buffer, on a day when it may not be shown."""
    gaps = [("Gap", "so far"), ("With", "buffer")][: 1 if no_buffer or width < 70 else 2]
    buffer, room = 0 if no_buffer else sum(ladder.buffer.values()), width - _NAME - 2 * _FIGURE - _GAP * len(gaps) - 1
    most_out = max(each.falls_due for each in ladder.bands)
    most_in = max(buffer, *(each.comes_in for each in ladder.bands))
    # A bar is never shorter than one cell, so room is kept for one of each kind.
    cell = (most_out + most_in) / (room - len(OUTFLOWS)) or 1
    left = min(room - 1, round(most_out / cell) + len(OUTFLOWS) - 1)

    def rung(name: str, due: Mapping[str, Cents], coming: Cents, pen: tuple[str, str], after: Sequence[Cents]) -> Row:
        bars = text(*(_bar(due[kind], cell, _PENS[kind]) for kind in reversed(OUTFLOWS) if kind in due))
        out = text(_figure(sum(due.values())), " ", bars)
        inward = text(_bar(coming, cell, pen), " ", _figure(coming)).truncate(room - left + _FIGURE, pad=True)
        sums = ((f"{_narrow(each):>{_GAP}}", BAD if each < 0 else FACT) for each in after[: len(gaps)])
        return said(name.ljust(_NAME), out.pad_left(left + _FIGURE - out.cell_length), ("│", MUTED), inward, *sums)

    sides = f"{'Falls due ':>{_NAME + left + _FIGURE}}│{' Comes in':<{room - left + _FIGURE}}"
    rows = [
        said((" " * len(sides) + "".join(upper.rjust(_GAP) for upper, _ in gaps), "bold")),
        said((sides + "".join(lower.rjust(_GAP) for _, lower in gaps), "bold")),
        *[rung("Buffer", {}, buffer, _BUFFER, ())] * (not no_buffer),
    ]
    for band in ladder.bands:
        due = {kind: band.amounts[kind] for kind in OUTFLOWS}
        rows.append(rung(band.name, due, band.comes_in, _IN, (band.gap, band.gap + band.buffer)))
    key = [part for kind in ladder.kinds if kind in _PENS for part in (_bar(2, 1, _PENS[kind]), f" {kind.lower()}  ")]
    rows += [said(*key), BLANK, *(no_buffer or [_buffer_row(ladder)])]
    if ladder.undrawn:
        rows.append(said("Clients may also draw ", _figure(ladder.undrawn), " on committed lines, on any day."))
    columns = (width - 16) // _FIGURE
    for first in range(0, len(ladder.bands), columns):
        rows += [BLANK, *_table(ladder, ladder.bands[first : first + columns], width, has_buffer=not no_buffer)]
    return [*rows, aside(NOTE)]


def _bar(amount: Cents, cell: float, pen: tuple[str, str]) -> TextPart:
    return pen[0] * max(round(amount / cell), amount > 0), pen[1]


def _figure(amount: Cents) -> TextPart:
    return _narrow(amount) if amount else "", FACT


def _buffer_row(ladder: Ladder) -> Row:
    parts = ", ".join(f"{short_money(amount)} {name}" for name, amount in ladder.buffer.items())
    return said(f"The buffer, after haircuts: {parts or 'nothing'}.")


def _table(ladder: Ladder, bands: Sequence[Band], width: int, *, has_buffer: bool) -> list[Row]:
    column = min(12, (width - 16) // len(bands))
    lines = {kind: [each.amounts[kind] * (-1 if kind in OUTFLOWS else 1) for each in bands] for kind in ladder.kinds}
    sums = {"Gap so far": [each.gap for each in bands]}
    if has_buffer:
        sums |= {
            "Buffer left": [each.buffer for each in bands],
            "With the buffer": [each.gap + each.buffer for each in bands],
        }
    if has_buffer and ladder.bands[0].falls_due:
        sums["If deposits stay"] = [*map(ladder.if_deposits_stay, bands)]
    names = (each.name if column > 9 else _SHORT.get(each.name, each.name) for each in bands)
    rows = [said(*((name.rjust(column), "bold") for name in names), mark=" " * 16)]
    for name, amounts in lines.items():
        rows.append(said(*(f"{_narrow(each) if each else '·':>{column}}" for each in amounts), mark=name.ljust(16)))
    for name, amounts in sums.items():
        cells = ((f"{_narrow(each):>{column}}", BAD if each < 0 else FACT) for each in amounts)
        rows.append(said(*cells, mark=(name.ljust(16), "bold")))
    return rows


def _narrow(amount: Cents) -> str:
    """In seven cells, so that a large bank's figures keep to their columns."""
    words = short_money(amount)
    return words if len(words) < _FIGURE else f"{amount / 10**11:.{int(abs(amount) < 99 * 10**11)}f}bn"
