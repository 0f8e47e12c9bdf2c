"""The user's own secret key, which commands and servers use for protected runs unless told otherwise."""

import secrets
from pathlib import Path

from engine.core.errors import DeskError
from engine.core.files import replace_text
from scenarios.catalogue.home import home_folder
from scenarios.catalogue.registry import KEY_BYTES
from scenarios.runs.run import PathLike, read_key


def chosen_key(key_file: PathLike | None, *, public_draws: bool, keyed_by_default: bool) -> bytes | None:
    """The key to draw with, or None to draw with no key."""
    if key_file is not None and public_draws:
        raise DeskError("Public draws use no key. Give a key file or ask for public draws, not both.")
    if key_file is not None:
        return read_key(Path(key_file))
    return read_key(own_key_file()) if keyed_by_default and not public_draws else None


def own_key_file() -> Path:
    """The key is made on first use. Commands that start together all get the same one."""
    path = home_folder() / "secret.key"
    try:
        if not path.exists():
            from filelock import FileLock  # Late, since few commands need it.

            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(path.with_name(".secret.lock")):
                if not path.exists():
                    replace_text(path, secrets.token_hex(KEY_BYTES) + "\n", private=True)
    except OSError as error:
        raise DeskError(
            f"Your secret key cannot be kept in {path}: {error.strerror}. Set FUNDING_DESK_HOME to a folder that you "
            "can write in, or give --key-file or --public-draws."
        ) from None
    return path
