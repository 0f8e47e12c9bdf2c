"""What a person has chosen: their keys, and light or dark."""

import tomllib
from contextlib import suppress

from engine.core.files import replace_text
from engine.core.text.reading import MIB, Unreadable, decode, over_limit
from scenarios.catalogue.home import home_folder

KEYS_FILE = "keys.toml"


def _read(name: str) -> str:
    with (home_folder() / name).open("rb") as file:
        if len(data := file.read(MIB + 1)) > MIB:
            raise over_limit("1 MiB")
    try:
        return decode(data)
    except Unreadable:  # Its advice is to pass --encoding, which does not apply to settings.
        raise ValueError("it is not Unicode text; save it as UTF-8") from None


def read_keys() -> dict[str, str]:
    """Keys by binding id. Raises ValueError, with the cause, for a file that cannot be used."""
    try:
        keys = tomllib.loads(_read(KEYS_FILE).replace("\N{NO-BREAK SPACE}", " "))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise ValueError(error.strerror) from None
    except RecursionError:
        raise ValueError("it is nested too deeply; write one key a line") from None
    for name, key in keys.items():
        if not isinstance(key, str) or not all(each.strip() for each in key.split(",")):
            raise ValueError(f'{name} needs a key in quotes, like {name} = "f5"')
    return {name.lower(): ",".join(map(_as_reported, key.split(","))) for name, key in keys.items()}


def _as_reported(key: str) -> str:
    """`Ctrl+K` is `ctrl+k` to Textual. A lone capital is a key of its own."""
    return key if len(key.strip()) == 1 else "".join(key.split()).lower()


def read_theme() -> str:
    with suppress(OSError, ValueError):
        return _read("theme").strip()
    return ""


def keep_theme(name: str) -> None:
    with suppress(OSError):
        home_folder().mkdir(parents=True, exist_ok=True)
        replace_text(home_folder() / "theme", name)
