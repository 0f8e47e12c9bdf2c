"""Cash by day as a fan over the risks, with a line for each stress."""

import re
from collections.abc import Sequence
from itertools import count, cycle
from string import ascii_uppercase
from typing import NamedTuple

from engine.core.values import Cents
from engine.funding.teaching.working.cash_fan import BANDS, Fan, Line, chance_words
from screens.widgets.canvas import HEAVY, LIGHT, Canvas
from screens.widgets.rows import BLANK, Row, aside, heading, said, section
from screens.widgets.text import BAD, FACT, MUTED, TextPart, counted, short_date, short_money, text

_SHADES = ("▓", "$primary 60%"), ("▒", "$primary 50%"), ("░", "$primary 50%")
_STRESS_STYLES = (BAD, "bold $text-warning", "bold $text-secondary")
_CALM, _BEFORE = "bold $foreground", "$text-accent"
_MARGIN, _LEAST_ROWS, _MOST_PATHS_LISTED = 8, 7, 8
# In tenths. Every second row is labelled, so twice each of these must be a round figure.
_ROW_SIZES = (10, 15, 20, 25, 30, 40, 50, 60, 75)


class _Scale(NamedTuple):
    """Each row stands for so much cash, and one of them for none."""

    size: Cents
    zero: int
    rows: int

    @classmethod
    def fitting(cls, amounts: Sequence[Cents], most_rows: int) -> "_Scale":
        sizes = (each * 10**power for power in count(1) for each in _ROW_SIZES)
        while True:
            scale = cls(next(sizes), 0, 0)
            low, high = scale.row(min(0, *amounts)), scale.row(max(0, *amounts))
            if high - low < most_rows:
                return cls(scale.size, -low, high - low + 1)

    def row(self, amount: Cents) -> int:
        """However small, a shortfall is under the line of no cash, and a balance is over it."""
        return self.zero + (round(amount / self.size) or (amount > 0) - (amount < 0))

    def label(self, row: int) -> str:
        figure = re.sub(r"\.?0+(?=bn|m)", "", short_money((row - self.zero) * self.size))
        return "" if (row - self.zero) % 2 else figure


def fan_rows(fan: Fan, before: Fan | None, note: str, currency: str, width: int, height: int) -> list[Row]:
    """`before` is the fan without the drafted batch, if `fan` has one in it."""
    pens = [*zip(fan.stresses, cycle(ascii_uppercase), cycle(_STRESS_STYLES))]
    worst = before and min(before.stresses or [before.calm], key=lambda each: each.lowest)
    key = [_keyed(fan, fan.calm, ("━━━", _CALM), width)]
    key += [_keyed(fan, line, (f"─{letter}─", style), width) for line, letter, style in pens]
    if before and worst:
        name = f"{ascii_uppercase[before.stresses.index(worst) % 26]} without" if before.stresses else "Without"
        key.append(_keyed(before, Line(f"{name} your batch", None, worst.cash), ("•••", _BEFORE), width))
    shades = [
        part
        for (shade, style), name in zip(_SHADES, BANDS.values(), strict=True)
        for part in ((shade * 3, style), f" {name}   ")
    ]
    key += [said(*shades)] * bool(fan.risks)
    title = f"Cash at each close, {'after your batch' if before else 'if you trade no more'}, in {currency}"
    above = [heading(title), said(*_outcome(fan)), *[aside(note)] * bool(note)]
    plot = _plot(fan, pens, worst, width - _MARGIN, height - len(above) - min(len(key), 6))
    return [*above, *plot, *key, BLANK, *_details(fan, width)]


def _outcome(fan: Fan) -> list[TextPart]:
    if not fan.risks:
        day = fan.runs_out_on(fan.calm)
        lasts = (f"It runs out on {short_date(day)}.", BAD) if day else "It lasts throughout."
        return [("No risk is open, so there is one path. ", MUTED), lasts]
    if not (odds := fan.odds_of_running_out):
        return [f"It lasts on {'every path' if fan.is_whole else 'each path of a sample'}."]
    return [
        f"{'Unless more is raised' if fan.is_whole else 'On a sample of paths'}, the odds that it runs out are ",
        (chance_words(odds), BAD),
        ".",
    ]


def _plot(fan: Fan, pens: Sequence[tuple[Line, str, str]], before: Line | None, width: int, height: int) -> list[Row]:
    amounts = [amount for each in (*fan.lines, before or fan.calm) for amount in each.cash]
    scale = _Scale.fitting(amounts, max(_LEAST_ROWS, height - 2 - bool(fan.risks)))
    canvas, places = Canvas(width, scale.rows), [column * len(fan.days) // width for column in range(width)]

    def rows_of(line: Line) -> list[int]:
        return [scale.row(line.cash[place]) for place in places]

    for share, (shade, style) in reversed([*zip(BANDS, _SHADES, strict=True)]):
        band = fan.band(share)
        for column, (low, high) in enumerate(band[place] for place in places):
            for row in range(scale.row(low), scale.row(high) + 1):
                canvas.write(column, row, shade, style)
    canvas.write(0, scale.zero, "╌" * width, MUTED)
    for column, row in enumerate(rows_of(before) if before else ()):
        canvas.write(column, row, "•", _BEFORE)
    for line, _, style in pens:
        canvas.steps(rows_of(line), LIGHT, style)
    canvas.steps(rows_of(fan.calm), HEAVY, _CALM)
    for order, (line, letter, style) in enumerate(pens):  # Set apart, so that lines which meet keep their letters.
        column = (width - 2 - 2 * order) % width
        canvas.write(column, rows_of(line)[column], letter, style)
    rows = [
        said(canvas.line(row), mark=(f"{scale.label(row):>{_MARGIN - 1}}{'┤' if scale.label(row) else '│'}", MUTED))
        for row in reversed(range(scale.rows))
    ]
    starts = [places.index(place) for place in range(len(fan.days))]
    return [*[_risks_over(fan, starts, width)] * bool(fan.risks), *rows, *_dates_under(fan, starts, width)]


def _risks_over(fan: Fan, starts: Sequence[int], width: int) -> Row:
    """An arrow on each risk's morning, with as much of its name and odds as fits before the next."""
    canvas, columns = Canvas(width, 1), [starts[fan.days.index(each.day)] for each in fan.risks]
    for each, column in zip(fan.risks, columns, strict=True):
        room = min([width, *(other - 1 for other in columns if other > column)]) - column
        alone = [f"↓{each.risk.id} {each.odds:.0%}", f"↓{each.risk.id}"] * (columns.count(column) == 1)
        names = [*alone, f"↓{counted(columns.count(column), 'risk')}"]
        canvas.write(column, 0, next((name for name in names if len(name) <= room), "↓"), MUTED)
    return said(canvas.line(0), mark=" " * _MARGIN)


def _dates_under(fan: Fan, starts: Sequence[int], width: int) -> list[Row]:
    canvas = Canvas(width, 2)
    canvas.write(0, 1, "─" * width, MUTED)
    every = next(each for each in (1, 5, 10, 20) if each * width >= 8 * len(fan.days))
    for day, column in [*zip(fan.days, starts, strict=True)][::every]:
        if canvas.label(column, 0, short_date(day), MUTED):
            canvas.write(column, 1, "┬", MUTED)
    return [said(canvas.line(1), mark=("└".rjust(_MARGIN), MUTED)), said(canvas.line(0), mark=" " * _MARGIN)]


def _keyed(fan: Fan, line: Line, pen: tuple[str, str], width: int) -> Row:
    odds = f"{chance_words(line.odds):>6}" if line.odds is not None and fan.risks else ""
    low = f" lowest {short_money(line.lowest):>7} on {short_date(fan.lowest_on(line)):<6}"
    figures = text((odds, MUTED), (low, BAD if line.lowest < 0 else FACT))
    mark = text(pen, " " * bool(pen[0]))
    title = text(line.title).truncate(width - mark.cell_length - figures.cell_length - 1, ellipsis=True)
    return Row(title, mark=mark, notes=(figures,))


def _details(fan: Fan, width: int) -> list[Row]:
    risks = [
        said(
            f"{each.risk.title} ",
            (chance_words(each.odds), FACT),
            (f", known on {short_date(each.day)}" + ". It moves no cash by itself" * (not each.moves_cash), MUTED),
            mark=(f"{each.risk.id} ", "bold"),
        )
        for each in fan.risks
    ]
    paths = [_keyed(fan, each, ("", ""), width) for each in fan.paths[:_MOST_PATHS_LISTED]]
    title = "Every path" if len(paths) == len(fan.paths) else f"The likeliest of {len(fan.paths)} paths"
    return [
        *section("The open risks, each with its odds over all paths", risks),
        *section(title, paths if fan.risks and fan.is_whole else []),
        *map(aside, fan.notes),
    ]
