"""The LCR against its floor: a bar for each close, and one for tonight."""

from collections.abc import Sequence
from math import ceil, floor

from engine.core.values import odds_words
from engine.funding.teaching.working.coverage import CoveredDay, Reading
from screens.widgets.canvas import Canvas
from screens.widgets.rows import BLANK, Row, aside, heading, said
from screens.widgets.text import BAD, FACT, MUTED, WARNING, TextPart, short_money

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_MARGIN, _LEAST_ROWS = 8, 6
# The rows of a canvas: the days' numbers, the axis, and the foot of the bars.
_NUMBERS, _AXIS, _FOOT = range(3)
# The bars are cut off at this many times the floor, so that one flush day does not flatten the rest.
_HIGHEST = 3
_KEY = said(
    *(("██", "$primary"), " close  ", ("○", FACT), " morning  "),
    *(("»", WARNING), " tonight  ", ("!", BAD), " under the floor"),
)


def coverage_rows(
    days: Sequence[CoveredDay], tonight: tuple[str, Reading] | None, notes: Sequence[Row], width: int, height: int
) -> list[Row]:
    """`tonight` is the reading for today's close, with its name. The sums behind a ratio show only beside one."""
    today, room = days[-1], width - _MARGIN
    least, limit = odds_words(today.morning.floor), today.morning.limit
    line = (
        f"The floor is {least}: {limit.id} {limit.title}."
        if limit
        else f"The mandate sets no floor today. The line is Basel's minimum, {least}."
    )
    above = [heading("The liquidity coverage ratio at each close, per cent"), aside(line)]
    readings = [("This morning", today.morning), *filter(None, [tonight])]
    below = [_KEY, *(_told(*each, has_sums=tonight is not None) for each in readings), *notes]
    shown = [*days[:-1], today._replace(close=tonight[1] if tonight else today.close)][-(room // 2) :]
    rows = max(_LEAST_ROWS, height - len(above) - len(below) - _FOOT - 1)
    return [*above, *_plot(shown, room, rows, is_open=today.close is None), BLANK, *below]


def _told(name: str, reading: Reading, *, has_sums: bool) -> Row:
    style = BAD if reading.is_under else FACT
    parts: list[TextPart] = [(f"{reading.words:>6}", style)]
    if has_sums:
        parts.append((f" = {short_money(reading.liquid_assets)} / {short_money(reading.net_outflows)}", MUTED))
    if has_sums and reading.limit:
        parts.append((f"  {short_money(abs(reading.spare))} {'short' if reading.is_under else 'spare'}", style))
    return said(*parts, mark=name.ljust(26))


def _plot(days: Sequence[CoveredDay], width: int, rows: int, *, is_open: bool) -> list[Row]:
    """The scale puts today's floor exactly on the edge between two rows. The top row is kept for the figures."""
    least, slot = days[-1].morning.floor, min(8, width // max(len(days), 10))
    readings = [each for day in days for each in (day.morning, day.close) if each]
    top = min(_HIGHEST * least, max(max(each.lcr or 0, each.floor, least * 5 / 4) for each in readings))
    canvas, to_floor = Canvas(width, _FOOT + rows), max(1, floor((rows - 1) * least / top))

    def rows_to(reading: Reading) -> float:
        return rows - 1 if reading.lcr is None else min(rows - 1, float(reading.lcr / least * to_floor))

    canvas.write(0, _AXIS, "─" * width, MUTED)
    for place, day in enumerate(days):
        reach, style = width if day is days[-1] else slot, BAD if day.morning.limit else MUTED
        canvas.write(place * slot, _FOOT + round(day.morning.floor / least * to_floor), "▁" * reach, style)
    for place, (number, morning, close) in reversed([*enumerate(days)]):
        columns, is_last = range(place * slot + 1, (place + 1) * slot - (slot > 5)), place == len(days) - 1
        canvas.label(_centred(str(number), columns), _NUMBERS, str(number), MUTED)
        if close:
            _bar(canvas, close, columns, rows_to(close), is_tonight=is_last and is_open)
            figure = "none" if close.lcr is None else str(floor(close.lcr * 100))
            if len(figure) < slot or is_last:
                over = _FOOT + ceil(floor(rows_to(close) * 8) / 8)
                canvas.write(_centred(figure, columns), over, figure, BAD if close.is_under else FACT)
        if not close or morning.is_under != close.is_under or abs(rows_to(morning) - rows_to(close)) >= 0.5:
            canvas.write(place * slot, _FOOT + floor(rows_to(morning)), "○", BAD if morning.is_under else FACT)
    levels = {_FOOT + to_floor * times: f"{odds_words(least * times)}┤" for times in range(1, _HIGHEST)}
    margin = {_NUMBERS: "day ", _AXIS: "0└"} | levels
    return [
        said(canvas.line(row), mark=(margin.get(row, "│").rjust(_MARGIN), MUTED))
        for row in reversed(range(canvas.height))
    ]


def _centred(words: str, columns: range) -> int:
    return columns.start + max(0, len(columns) - len(words)) // 2


def _bar(canvas: Canvas, reading: Reading, columns: range, rows: float, *, is_tonight: bool) -> None:
    style, eighths = "$error" if reading.is_under else "$accent" if is_tonight else "$primary", floor(rows * 8)
    for row in range(ceil(eighths / 8)):
        canvas.write(columns.start, _FOOT + row, _EIGHTHS[min(8, eighths - 8 * row)] * len(columns), style)
    signs = "»" * is_tonight + "!" * reading.is_under
    canvas.write(_centred(signs, columns), _AXIS, signs, BAD if reading.is_under else WARNING)
