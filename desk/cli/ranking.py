"""`desk compare`, given evaluations."""

from pathlib import Path

from desk.cli.streams import write_output
from desk.printing.console import print_json, say, tell


def compare_evaluations(folders: list[Path], page: Path | None, *, as_json: bool) -> None:
    from desk.evaluation import leaderboard, pairing
    from desk.evaluation.pairing_text import comparison_lines
    from engine.core.errors import DeskError

    if file := next((each for each in folders if each.is_file()), None):
        raise DeskError(f"{file} is a file. Compare two run files, or the folders of two or more evaluations.")
    field = pairing.entrants(folders)
    found = pairing.compare(field)
    if page:
        write_output([leaderboard.render(found, field)], page)
        if str(page) == "-":
            return
        tell(f"The leaderboard is in {page}.")
    if as_json:
        print_json(found)
    else:
        say(*comparison_lines(found), *["For a page with a plot and the lost runs, add --html FILE."] * (not page))
