"""Writing a report or a handout. It replaces an earlier one, and never a file that someone else made."""

from collections.abc import Mapping
from pathlib import Path

from engine.core.errors import DeskError
from engine.core.files import replace_text

CSV_HEAD = "name,scenario,seed,twin,first_run,"
_PAGE_HEAD = '<!DOCTYPE html>\n<html lang="en" data-by="Funding Desk">'


def is_own(path: Path) -> bool:
    """Whether it is a page or a sheet as this program writes them."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(100).decode("utf-8-sig", "replace").startswith((CSV_HEAD, _PAGE_HEAD))
    except OSError:
        return False


def write_own(folder: Path, texts: Mapping[str, str], *, public: str = "") -> list[Path]:
    """These files hold answers, so only their owner can read them, apart from the one named as `public`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in (folder / name for name in texts):
            if path.exists() and not is_own(path):
                raise DeskError(f"{path} is someone else's file, and is never overwritten. Choose another --out.")
        for name, text in texts.items():
            replace_text(folder / name, text.encode(errors="replace").decode(), private=name != public)
    except OSError as error:
        raise DeskError(f"{folder} cannot be written to: {error.strerror}. Choose another --out.") from None
    return [folder / name for name in texts]
