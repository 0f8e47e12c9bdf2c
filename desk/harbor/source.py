"""This copy of Funding Desk, for the desk's container. It is on no package index, so each task carries it."""

import io
import re
import zipfile
from importlib import metadata
from pathlib import Path

from desk.shadowing import PACKAGES
from engine.core.errors import DeskError

ROOT = Path(__file__).parents[2]


def source_zip() -> bytes:
    """The same bytes each time, so that all tasks share the image's layers."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(path for package in ("desk", *PACKAGES) for path in (ROOT / package).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                undated = zipfile.ZipInfo(path.relative_to(ROOT).as_posix())
                archive.writestr(undated, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def requirements() -> str:
    """What `desk host` needs, at the versions installed here. The solver's version can change a verdict."""
    try:
        declared = metadata.requires("funding-desk") or []
    except metadata.PackageNotFoundError:
        raise DeskError("Funding Desk must be installed to be packaged. In a clone, run: pip install .") from None
    needed = (line.partition(";") for line in declared)
    return "".join(f"{_pinned(wanted)}\n" for wanted, _, extra in needed if not extra or "mcp" in extra)


def _pinned(requirement: str) -> str:
    name = re.split(r"[^\w.-]", requirement)[0]
    try:
        return f"{name}=={metadata.version(name)}"
    except metadata.PackageNotFoundError:
        return requirement
