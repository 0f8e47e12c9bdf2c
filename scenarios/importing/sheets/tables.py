"""Finding the table in a sheet: its header, the titles round it, and which rows are only totals."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from engine.core.values import shown
from scenarios.importing.sheets.findings import Findings, Spot
from scenarios.importing.sheets.grid import Cell, Cells, Grid
from scenarios.importing.sheets.layout import SETTINGS, WORDS, Layout, key_of, left_out
from scenarios.importing.sheets.units import Heading, Unit, as_unit, heading, units_in

# The header is among this many first rows that are not empty.
HEADER_WITHIN = 30
_TOTAL = re.compile(r"(?i)\W*(?:(?:grand |sub[- ]?)?totals?\b.*|.*\b(?:sub)?totals?\W*|sum\W*)")
_RULE = re.compile(r"[-=_*:+\N{EN DASH}\N{EM DASH} ]+")
_NOTHING = re.compile(r"(?i)[-\N{EN DASH}\N{EM DASH}]+|n/a|n\.a\.")
_CUT_IN_TWO = re.compile(r"[^0-9,]{0,4}[0-9]+,[0-9]+(?:\.[0-9]+)? ?(?:%|bps?|k|m|bn)?")
_QUOTE_IT = "If a name or a number has the separator in it, put quotation marks round it"


class Entry(NamedTuple):
    cell: Cell
    spot: Spot
    unit: Unit


class Record(NamedTuple):
    """One row of a table, by column; or the whole bank sheet, by setting."""

    spot: Spot
    entries: dict[str, Entry]


class Table(NamedTuple):
    grid: Grid
    # By name, where each column's heading stands.
    columns: dict[str, Spot]
    # What its titles state.
    unit: Unit
    records: list[Record]
    # Each totals row, after the number of records that stand above it.
    totals: list[tuple[int, Record]]


def headings_in(cells: Mapping[int, Cell], layout: Layout) -> dict[int, Heading]:
    texts = ((column, cell) for column, cell in cells.items() if isinstance(cell, str))
    return {column: found for column, text in texts if (found := heading(text, layout.columns))}


def table_in(grid: Grid, layout: Layout, findings: Findings) -> Table:
    if not grid.rows:
        findings.note(Spot(grid.name), "this sheet is empty")
        return Table(grid, {}, Unit(), [], [])
    top = max(list(grid.rows)[:HEADER_WITHIN], key=lambda row: len(headings_in(grid.rows[row], layout)))
    header = grid.rows[top]
    headings = _headings(grid, top, layout, findings)
    spots = {column: Spot(grid.name, top, column, str(header[column])) for column in headings}
    records, totals, unit = list[Record](), list[tuple[int, Record]](), Unit()
    for row, cells in grid.rows.items():
        spot, texts = Spot(grid.name, row), [each for each in cells.values() if isinstance(each, str)]
        is_text = len(texts) == len(cells)
        if cells == header or (is_text and all(map(_RULE.fullmatch, texts))):
            continue
        if row > top and not records and is_text and (units := _units_row(cells, headings)):
            headings |= {column: headings[column]._replace(unit=each) for column, each in units.items()}
            continue
        entries = {
            found.name: Entry(cells[column], spots[column]._replace(row=row), found.unit)
            for column, found in headings.items()
            if column in cells and not (found.name != "name" and _is_nothing(cells[column]))
        }
        if row > top and _is_total(entries, cells, layout):
            totals.append((len(records), Record(spot, entries)))
            findings.note(spot, "this is a totals row, and is left out")
        elif row < top or _is_caption(entries, cells, layout):
            unit = _with_caption(unit, " ".join(map(str, cells.values())), spot, findings)
        else:
            with findings:
                _name_strays(grid, row, header, findings)
                _check_notes(grid, entries.get("notes"), cells)
                records.append(Record(spot, entries))
    if len(records) > layout.most_rows:
        raise records[layout.most_rows].spot.mistake(f"this is past the limit of {layout.most_rows:,} rows here")
    columns = {found.name: spots[column] for column, found in headings.items()}
    return Table(grid, columns, unit, records, totals)


def _with_caption(unit: Unit, words: str, spot: Spot, findings: Findings) -> Unit:
    """The sheet's unit, once a title or a remark has had its say."""
    stated = list(units_in(words))
    for each in stated:
        if each.scale and unit.scale not in ("", each.scale):
            raise spot.mistake("this sheet states two scales. State each in its column's heading")
        unit = unit.over(each)
    taken = "the unit of this sheet's amounts" if stated else "a title or a remark, and not as a row of the table"
    findings.note(spot, f"{shown(words)} is taken as {taken}")
    return unit


def _headings(grid: Grid, top: int, layout: Layout, findings: Findings) -> dict[int, Heading]:
    """A column's own name wins over its other names, as `Name` does over `Description`."""
    header, headings = grid.rows[top], dict[int, Heading]()
    known, first = headings_in(header, layout), dict[str, int]()
    missing = set(layout.columns.values()) - {each.name for each in known.values()}
    exact = {column for column, each in known.items() if key_of(str(header[column])).startswith(key_of(each.name))}
    for column in sorted(header, key=lambda each: each not in exact) if known else ():
        spot, cell, found = Spot(grid.name, top, column), header[column], known.get(column)
        if not found:
            left_out(spot, "column", str(cell), sorted(missing - {"notes"}), findings)
        elif (other := first.setdefault(found.name, column)) == column:
            headings[column] = found
            if found.has_aside:
                findings.note(spot, f"{shown(cell)} is read as the {found.name}, whatever else it says")
        elif found.name == "notes" or (other in exact and column not in exact):
            findings.note(spot, f"{shown(header[other])} gives the {found.name}, so {shown(cell)} is left out")
        else:
            raise spot.mistake(f"{shown(cell)} and {shown(header[other])} both give the {found.name}. Rename one")
    if lacking := [each for each in layout.required if each in missing]:
        needs = f"The {layout.name} sheet needs a header with: {', '.join(layout.required)}"
        raise Spot(grid.name, top).mistake(f"there is no column {lacking[0]!r}. {needs}")
    return headings


def _is_nothing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_NOTHING.fullmatch(cell))


def _units_row(cells: Cells, headings: Mapping[int, Heading]) -> dict[int, Unit]:
    """A row just under the header may give the units, and nothing else but words such as `text`."""
    units = {column: as_unit(str(cell)) for column, cell in cells.items() if column in headings}
    # `EUR 1,000` could be a unit, but it is far more often the first row's amount.
    if any(re.search("[1-9]", str(cells[column])) for column in units):
        return {}
    return {
        column: unit.over(headings[column].unit)
        for column, unit in units.items()
        if unit and any(unit) and headings[column].name not in (*WORDS, "currency", "setting", "value", "class")
    }


def _is_total(entries: Mapping[str, Entry], cells: Cells, layout: Layout) -> bool:
    """A client may be called Total, but its row says what it is, or when it is due."""
    labels = [each for each in cells.values() if isinstance(each, str) and _TOTAL.fullmatch(each[:200])]
    telling = (entries[name].cell for name in (layout.kind, "date", "tenor", "class", "given") if name in entries)
    if any(each not in labels for each in telling):
        return False
    if layout.name == "bank":
        return entries["setting"].cell in labels if "setting" in entries else bool(labels)
    return bool(labels) or (
        bool(entries.keys() & {"amount", "balance", "capacity"}) and entries.keys().isdisjoint(WORDS)
    )


def _is_caption(entries: Mapping[str, Entry], cells: Cells, layout: Layout) -> bool:
    """Words alone on a row, such as `Liquid assets` or `Source: the ledger`."""
    if not entries or entries.keys() == {"notes"}:
        return True
    if len(cells) > 1 or not isinstance(cell := next(iter(cells.values())), str):
        return False
    if layout.name == "bank":
        return (found := heading(cell, SETTINGS)) is None or found.name == "amounts in"
    is_value = len(cell) < 30 and bool(re.search("[0-9]", cell)) and not any(units_in(cell))
    return not (is_value and entries.keys().isdisjoint(WORDS))


def _name_strays(grid: Grid, row: int, header: Cells, findings: Findings) -> None:
    for column in grid.rows[row].keys() - header.keys():
        cell, spot = grid.rows[row][column], Spot(grid.name, row, column)
        if grid.separator and column > max(header):
            raise spot.mistake(f"{shown(cell)} stands past the last column. {_QUOTE_IT}")
        if not _is_nothing(cell):
            findings.note(spot._replace(row=None), "this column has no heading, and is left out")


def _check_notes(grid: Grid, notes: Entry | None, cells: Cells) -> None:
    """Any other column would refuse the second half of a number that an unquoted comma has cut in two."""
    if notes and notes.spot.column and grid.separator == ",":
        whole = f"{cells.get(notes.spot.column - 1, '')},{notes.cell}"
        if _CUT_IN_TWO.fullmatch(whole):
            raise notes.spot.mistake(f"{shown(whole)} is split between the notes and the cell before. {_QUOTE_IT}")


def settings_in(table: Table, findings: Findings) -> Table:
    """The bank sheet, turned so that its settings are the columns of one record."""
    columns, entries, unknown = dict[str, Spot](), dict[str, Entry](), list[Entry]()
    for record in table.records:
        label = record.entries.get("setting") or Entry("", record.spot, Unit())
        if not (found := heading(str(label.cell), SETTINGS)):
            unknown.append(label)
            continue
        spot = table.columns["value"]._replace(row=record.spot.row, heading=str(label.cell))
        if columns.setdefault(found.name, spot) != spot:
            raise spot.mistake(f"the {found.name} is given already, in row {columns[found.name].row}")
        if value := record.entries.get("value"):
            entries[found.name] = Entry(value.cell, spot, found.unit.over(value.unit._replace(rate="")))
    for label in unknown:
        left_out(label.spot, "setting", str(label.cell), sorted(set(SETTINGS.values()) - columns.keys()), findings)
    return table._replace(columns=columns, records=[Record(Spot(table.grid.name), entries)], totals=[])
