"""Damage the example's sheets at random. Whatever happens must be a message, or a case whose first packet can be read.

python -m tests.scenarios.importing.fuzzing 3000
"""

import random
import resource
import signal
import sys
import tempfile
import zipfile
from datetime import datetime, time
from pathlib import Path

import desk
from scenarios.importing.importer import import_bank
from scenarios.importing.sheets.findings import SheetError
from tests.scenarios.files.fuzzing import MOST_BYTES, MOST_SECONDS
from tests.scenarios.importing.sheets import as_folder, as_workbook, example

ODD = (
    *(
        "",
        "",
        "0",
        "0%",
        "-1",
        "1",
        "0.01",
        "1e23",
        "1e-23",
        "9999",
        "100%",
        "-100%",
        "250000bp",
        "nan",
        "yes",
        "-",
        "#N/A",
    ),
    *(
        "1,500",
        "1.500",
        "(5)",
        "€",
        "EUR m",
        "%",
        "Total",
        "=A1",
        "${x}",
        "{a}",
        '"',
        "é\u202e",
        "\u200e",
        "x" * 2000,
        "1" * 300,
    ),
    *(
        "day 0",
        "day 9999",
        "day 1 + 300 years",
        "1900-01-01",
        "2300-12-31",
        "03/04/27",
        "00/00/00",
        "T+999",
        "all",
        "repo",
    ),
)
TYPED = (
    0,
    -1.5,
    1e300,
    1e-300,
    True,
    (0.5, "0%"),
    (1e9, "dd/mm/yy"),
    (-5, "dd/mm/yy"),
    (2.5, "[h]:mm"),
    (time(9), "hh:mm"),
    (datetime(2027, 3, 17, 9), "d/m/yy h:mm"),
)
BYTES = (b"", b"<", b'"', b"\0", b"\xff", b"9" * 12, b"-1", b",", b"\n", b"A", b"0")


def damaged_cells(chance, odd):
    sheets = example()
    for _ in range(chance.choice((1, 1, 2, 4))):
        rows = chance.choice(list(sheets.values()))
        row, other, way = chance.choice(rows), chance.choice(rows), chance.random()
        column = chance.choice([place for place, each in enumerate(row) if each != "" or chance.random() < 0.2] or [0])
        if way < 0.6:
            row[column] = chance.choice(odd)
        elif way < 0.8:
            row[column] = other[column]
        elif way < 0.9:
            rows.append(list(row))
        elif rows[1:]:
            rows.remove(row)
    return sheets


def damaged_bytes(data, chance):
    digits = [place for place, each in enumerate(data) if 48 <= each <= 57]
    spot = chance.choice(digits) if digits and chance.random() < 0.6 else chance.randrange(len(data))
    return data[:spot] + chance.choice(BYTES) + data[spot + 1 :]


def damaged(chance, folder):
    way = chance.random()
    if way < 0.5:
        return as_folder(damaged_cells(chance, ODD), folder, chance.choice(",;\t"))
    if way < 0.65:
        return as_workbook(damaged_cells(chance, TYPED), folder)
    if way < 0.75:
        path = chance.choice(sorted(as_folder(example(), folder).iterdir()))
        path.write_bytes(damaged_bytes(path.read_bytes(), chance))
        return path.parent
    path = as_workbook(example(), folder)
    if way < 0.82:
        path.write_bytes(damaged_bytes(path.read_bytes(), chance))
        return path
    with zipfile.ZipFile(path) as sound:
        parts = {name: sound.read(name) for name in sound.namelist()}
    name = chance.choice([each for each in parts if each.startswith("xl/")])
    with zipfile.ZipFile(path, "w") as packed:
        for each, data in (parts | {name: damaged_bytes(parts[name], chance)}).items():
            packed.writestr(each, data)
    return path


def try_one(number):
    """Whether the damaged sheets were imported. The number replays any failure."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "case.yaml")
        try:
            import_bank(damaged(random.Random(number), folder), out)
        except SheetError as error:
            assert error.mistakes
            assert not out.exists()
            return False
        return bool(desk.start(out, seed=number).session.packet(full=True))


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    count, made = int(sys.argv[1]), 0
    for number in range(count):
        signal.alarm(MOST_SECONDS)
        try:
            made += try_one(number)
        except BaseException as error:
            error.add_note(f"It was damaged bank number {number}.")
            raise
    print(f"{made} of {count} were imported, and the rest refused; none crashed.")
