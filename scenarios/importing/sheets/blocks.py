"""Several rows that describe one thing, such as a quote with its tenors or a risk with its effects."""

from collections.abc import Callable
from typing import TypeVar

from scenarios.importing.sheets.rows import Context, Row, rows_of
from scenarios.importing.sheets.tables import Table

T = TypeVar("T")


class Block:
    def __init__(self, name: str) -> None:
        self.name = name
        self.rows: list[Row] = []

    def __contains__(self, column: str) -> bool:
        return any(column in each for each in self.rows)

    def one(self, column: str, read: Callable[[Row, str], T]) -> T:
        """What holds for the whole block. Any of its rows may give it, and those that do must agree."""
        first, *others = [each for each in self.rows if column in each] or self.rows[:1]
        value = read(first, column)
        for row in others:
            if read(row, column) != value:
                raise row.mistake(column, f"row {first.spot.row} has the same name and another {column}. Change one")
        return value

    def maybe(self, column: str, read: Callable[[Row, str], T]) -> T | None:
        return self.one(column, read) if column in self else None


def read_blocks(table: Table | None, context: Context, read: Callable[[Block], None]) -> None:
    """Rows that share a name are one block. A row with no name carries on the one above."""
    blocks, name = dict[str, Block](), ""
    for row in rows_of(table, context):
        with context.findings:
            row.check_currency()
            name = row.text("name") if "name" in row or not name else name
            blocks.setdefault(name.casefold(), Block(name)).rows.append(row)
    for block in blocks.values():
        with context.findings:
            read(block)
            for row in block.rows:
                row.name_unused()
