"""From a folder or a workbook to a scenario file that has been checked."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from engine.core.errors import DeskError
from engine.core.session.play import Play
from engine.core.values import shown
from engine.domains import domain_of
from engine.funding.documents import Limit
from engine.funding.finance import limits, ratios
from scenarios.catalogue.authoring import check, write_new
from scenarios.catalogue.lookup import load
from scenarios.files.source import FileMistake
from scenarios.importing.bank.whole import read_bank
from scenarios.importing.case.page import Page
from scenarios.importing.case.scenario import GROUPING, case_id, scenario_page
from scenarios.importing.sheets.findings import Findings, SheetError, Spot
from scenarios.importing.sheets.folder import ENDINGS, read_folder
from scenarios.importing.sheets.grid import Grid
from scenarios.importing.sheets.workbook import read_workbook


class Opening(NamedTuple):
    """The first morning's figures, to hold against the bank's own. A ratio with nothing under it is None."""

    lcr: float | None
    nsfr: float | None
    survival_days: int


class Imported(NamedTuple):
    id: str
    opening: Opening
    # What was left out, grouped or assumed.
    notes: list[str]


def import_bank(source: Path, out: Path, encoding: str | None = None) -> Imported:
    """Raises SheetError, with the notes so far after the mistakes. `out` is never overwritten."""
    if out.suffix not in (".yaml", ".yml"):
        raise DeskError(f"{out} needs a name that ends in .yaml, by which the other commands know a scenario file.")
    findings = Findings()
    try:
        bank = read_bank(grids_in(source, encoding, findings), Spot(str(source)), findings)
        page = scenario_page(bank)
        opening, warnings = _tried(page, source)
    except SheetError as error:
        raise SheetError(*error.mistakes, *(f"Note: {each}" for each in findings.notes)) from None
    write_new(out, page.text)
    grouped = [GROUPING.format(", ".join(bank.grouped))] * bool(bank.grouped)
    return Imported(case_id(bank.books.settings), opening, [*findings.notes, *warnings, *grouped])


def grids_in(source: Path, encoding: str | None, findings: Findings) -> dict[str, Grid]:
    try:
        if source.is_dir():
            return read_folder(source, encoding, findings)
        if source.suffix.lower() in ENDINGS:
            raise DeskError(f"{source} is one sheet. Give the folder that holds all of them.")
        return read_workbook(source, findings)
    except OSError as error:
        raise DeskError(f"{error.filename or source} cannot be opened: {error.strerror}.") from None


def _tried(page: Page, source: Path) -> tuple[Opening, list[str]]:
    """Check the scenario as `desk check` would, and open its books. A mistake is told by its row in the sheets."""

    def told(mistake: FileMistake) -> str:
        key, _, cause = mistake.message.partition(": ")
        if not (row := page.rows.get(mistake.line)):
            return Spot(str(source)).says(mistake.message)
        if cause and key in row:
            return row.at(key).says(cause)
        return (row.at("name") if row.spot.row else row.spot).says(mistake.message)

    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft.yaml")
        draft.write_text(page.text, encoding="utf-8")
        checked = check(str(draft), seeds=0)
        if checked.mistakes:
            raise SheetError(*map(told, checked.mistakes))
        drawn = load(str(draft)).draw()
    book = Play.begin(drawn, domain_of(drawn["kind"])).state.book
    breached = [
        f"On the first morning the bank is {book.bank.money(excess)} short of its limit {shown(each.title)}."
        for each in book.live(Limit)
        if (excess := limits.excess(book, each))
    ]
    opening = Opening(ratios.coverage(book).lcr, ratios.stability(book).nsfr, ratios.survival_days(book))
    return opening, [*map(told, checked.warnings), *breached]
