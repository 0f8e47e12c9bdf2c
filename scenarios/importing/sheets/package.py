"""A look inside an .xlsx file for what calamine does not tell: its true size, formats, and formulas with no value.

Calamine sets aside memory for a sheet's whole rectangle, and copies a shared text into each cell that uses it. So a
small file could take all the memory, and calamine is given only what has been measured here.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from posixpath import basename
from typing import NamedTuple
from xml.parsers import expat

from engine.core.text.reading import MIB
from scenarios.importing.sheets.findings import Spot
from scenarios.importing.sheets.grid import MAX_COLUMNS, MAX_ROWS, NO_VALUE, Broken, error_cell, too_large

MAX_UNPACKED_BYTES = 50 * MIB
MAX_PARTS = 2000
# In the parts that are read. Ten thousand rows of twenty columns have about 800,000.
MAX_TAGS = 2_000_000
_ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_STYLES, _TEXTS, _BOOK, _LINKS = (
    "xl/styles.xml",
    "xl/sharedstrings.xml",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
)
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
Attributes = dict[str, str]


class Tag(NamedTuple):
    name: str
    attributes: Attributes


@dataclass
class Survey:
    """By row and column, what calamine's values leave out."""

    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    broken: dict[tuple[int, int], Broken] = field(default_factory=dict)


class Package:
    """Raises ValueError, and zipfile's and expat's errors, for a file that is no workbook."""

    def __init__(self, name: str, data: bytes) -> None:
        self._spot, self._zip = Spot(name), zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if len(members) > MAX_PARTS or sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES // MIB} MiB and {MAX_PARTS:,} parts for a workbook, once unpacked"
            raise self._spot.mistake(f"this is past the limit of {limit}. Copy the bank's sheets to a new one")
        self._members = {each.filename.lower().replace("\\", "/"): each for each in members}
        self._measured: dict[str, bytes] = {}
        self._tags = self._text_bytes = 0
        book = self._tags_of(_BOOK)
        targets = {each.get("Id"): each.get("Target", "") for each in _named(self._tags_of(_LINKS), "Relationship")}
        # By sheet, its part.
        self.sheets = {each["name"]: _part(targets[each["id"]]) for each in _named(book, "sheet")}
        self.hidden = {each["name"] for each in _named(book, "sheet") if each.get("state", "visible") != "visible"}
        self.counts_from_1904 = _is_set(book, "workbookPr", "date1904")
        # A program that cannot calculate stores 0 for each formula, and asks the spreadsheet to work them out.
        self._is_uncalculated = _is_set(book, "calcPr", "fullCalcOnLoad")
        self._formats, self._text_lengths = self._read_formats(), self._measure_texts()

    def measured(self) -> io.BytesIO:
        """A workbook of only those parts that have been looked at."""
        packed = io.BytesIO()
        self._tags_of("_rels/.rels")
        with zipfile.ZipFile(packed, "w") as archive:
            for part, data in self._measured.items():
                archive.writestr(self._members[part].filename, data)
        packed.seek(0)
        return packed

    def _walk(self, part: str, opens: Callable[[str, Attributes], None], closes: Callable[[str, str], None]) -> None:
        """`closes` is given the text that stands just before the tag's end. A part that is absent is empty."""
        if part not in self._members:
            return
        if (member := self._members[part]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed in an unusual way")
        with self._zip.open(member) as file:
            data = self._measured[part] = file.read(member.file_size)  # The stated size may be false.
        self._tags += data.count(b"<")
        if self._tags > MAX_TAGS:
            raise self._spot.mistake(
                f"this is past the limit of {MAX_TAGS:,} XML tags. Copy the cells to a new workbook"
            )
        text: list[str] = []

        def start(name: str, attributes: Attributes) -> None:
            text.clear()
            opens(name.rpartition(":")[2], attributes)

        def end(name: str) -> None:
            closes(name.rpartition(":")[2], "".join(text))
            text.clear()

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text.append
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.Parse(data, True)

    def _tags_of(self, part: str) -> list[Tag]:
        tags: list[Tag] = []

        def opens(name: str, attributes: Attributes) -> None:
            tags.append(Tag(name, {key.rpartition(":")[2]: value for key, value in attributes.items()}))

        self._walk(part, opens, lambda name, text: None)
        return tags

    def _read_formats(self) -> list[str]:
        """The number format of each style that a cell can have."""
        tags = self._tags_of(_STYLES)
        start = next((place for place, each in enumerate(tags) if each.name == "cellXfs"), len(tags))
        codes = _BUILT_IN_FORMATS | {each["numFmtId"]: each["formatCode"] for each in _named(tags[:start], "numFmt")}
        return [codes.get(each.get("numFmtId", ""), "")[:255] for each in _named(tags[start:], "xf")]

    def _measure_texts(self) -> list[int]:
        lengths = [0]

        def opens(name: str, attributes: Attributes) -> None:
            if name == "sst" and int(attributes.get("uniqueCount", 0)) > MAX_TAGS:
                raise ValueError("it claims more texts than it holds")

        def closes(name: str, text: str) -> None:
            lengths[-1] += len(text)
            if name == "si":
                lengths.append(0)

        self._walk(_TEXTS, opens, closes)
        return lengths

    def survey(self, sheet: str) -> Survey:
        found, row, column = Survey(), 0, -1
        cell: Attributes = {}
        holds: dict[str, str] = {}

        def opens(name: str, attributes: Attributes) -> None:
            nonlocal row, column, cell
            if name == "row":
                row, column = int(attributes.get("r", row + 1)), -1
            elif name == "c":
                cell = attributes
                row, column = _place(attributes["r"]) if "r" in attributes else (row, column + 1)
                holds.clear()

        def closes(name: str, text: str) -> None:
            if name in ("v", "f", "is"):
                holds[name] = text
            elif name == "c" and holds:
                if not 0 < row <= MAX_ROWS or column >= MAX_COLUMNS:
                    raise too_large(Spot(sheet, row, column))
                self._record(cell, holds, (row, column), found)

        if self.sheets[sheet] not in self._members:
            raise ValueError(f"it lacks the part {basename(self.sheets[sheet])}")
        self._walk(self.sheets[sheet], opens, closes)
        return found

    def _record(self, cell: Attributes, holds: dict[str, str], place: tuple[int, int], found: Survey) -> None:
        kind, value, style = cell.get("t", "n"), holds.get("v", "").strip(), int(cell.get("s", 0))
        is_nil = not value or (value == "0" and self._is_uncalculated)
        if kind == "e":
            found.broken[place] = error_cell(value)
        elif "f" in holds and (is_nil if kind == "n" else not holds.keys() & {"v", "is"}):
            found.broken[place] = NO_VALUE
        elif kind == "s" and value:
            self._text_bytes += self._text_lengths[int(value)]
            if self._text_bytes > MAX_UNPACKED_BYTES:
                raise self._spot.mistake(f"this is past the limit of {MAX_UNPACKED_BYTES // MIB} MiB of text in cells")
        elif 0 <= style < len(self._formats) and self._formats[style]:
            found.formats[place] = self._formats[style]


def _refuse_doctype(*declared: object) -> None:
    raise ValueError("it declares a document type, which no spreadsheet writes")


def _named(tags: list[Tag], name: str) -> Iterator[Attributes]:
    return (each.attributes for each in tags if each.name == name)


def _is_set(tags: list[Tag], name: str, attribute: str) -> bool:
    return any(each.get(attribute) in ("1", "true") for each in _named(tags, name))


def _part(target: str) -> str:
    path = target.lower().removeprefix("/")
    return path if path.startswith("xl/") else f"xl/{path}"


def _place(address: str) -> tuple[int, int]:
    if not (match := _ADDRESS.fullmatch(address.upper())):
        raise ValueError("a cell's address is damaged")
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column - 1
