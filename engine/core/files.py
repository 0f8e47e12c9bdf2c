"""Writing a file so that no reader, crash or full disk ever finds half of it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

# The mode of a file that holds a future, an answer or a key.
OWNER_ONLY = 0o600


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` once the block ends well. Until then, `path` is as it was.

    It keeps the mode of the file that it replaces, unless it is `private`. Raises OSError.
    """
    target = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".desk-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(OWNER_ONLY if private else target.stat().st_mode)
        draft.replace(target)


def replace_text(path: Path, text: str, *, private: bool = False) -> None:
    with replacing(path, private=private) as file:
        file.write(text)
