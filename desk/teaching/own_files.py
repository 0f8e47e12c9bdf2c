"""Writing a report or a handout. It replaces an earlier one only if nobody has edited that."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from desk.printing.console import tell
from engine.core.errors import DeskError
from engine.core.files import replace_text

_OWN_NAME = re.compile(r"(report|learner-brief|trainer-notes)(-\d+)?\.(csv|html)")


def is_own(path: Path) -> bool:
    """Whether it has the name of a report or a handout."""
    return bool(_OWN_NAME.fullmatch(path.name))


def write_own(folder: Path, texts: Mapping[str, str], *, public: str = "") -> list[Path]:
    """These files hold answers, so only their owner can read them, apart from the one named as `public`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [_write(folder / name, text, private=name != public) for name, text in texts.items()]
    except OSError as error:
        raise DeskError(f"{folder} cannot be written to: {error.strerror}. Choose another --out.") from None


def _write(usual: Path, text: str, *, private: bool) -> Path:
    places = (usual.with_stem(f"{usual.stem}-{number}") if number > 1 else usual for number in count(1))
    path = next(each for each in places if not each.exists() or _is_as_written(each))
    if path != usual:
        tell(f"{usual} has been edited, or is someone else's, and is never overwritten. The new one is {path.name}.")
    replace_text(path, text.encode(errors="replace").decode(), private=private)
    replace_text(_hash_file(path), _hash_of(path), private=True)
    return path


def _is_as_written(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and _hash_file(path).read_bytes() == _hash_of(path).encode()
    return False


def _hash_file(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
