"""What a host keeps on disk.

host.token  The owner's token. Each run's secret is worked out from it, so there is no list to keep in step.
host.port   The port last used, so that URLs outlast a restart
ID.desk     A run file
closed/ID   This run is no longer in play. The file holds why, unless the run was claimed.
"""

import hmac
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from engine.core.errors import DeskError
from engine.core.files import replace_text
from scenarios.runs.run import read_key

ID_DIGITS, SECRET_DIGITS = 16, 32
# A host that has just been told to stop takes a moment to let go of its folder.
LOCK_WAIT_S = 3
_ID = re.compile(f"[0-9a-f]{{{ID_DIGITS}}}")


class HostFolder:
    def __init__(self, path: Path) -> None:
        """The folder must exist. Its token is made on first use."""
        self.path = path.absolute()
        self._closed = self.path / "closed"
        self._closed.mkdir(exist_ok=True)
        if not (token_file := self.path / "host.token").exists():
            replace_text(token_file, secrets.token_hex(32) + "\n", private=True)
        self.token = read_key(token_file) or b""

    @property
    def last_port(self) -> int:
        """0 if there has been none."""
        try:
            return int((self.path / "host.port").read_bytes()) % 65536
        except (FileNotFoundError, ValueError):
            return 0

    def remember_port(self, port: int) -> None:
        replace_text(self.path / "host.port", f"{port}\n")

    def new_id(self, request: bytes | None = None) -> str:
        """A random id, or the one that this request always gets."""
        return self._signature(b"id " + (request or secrets.token_bytes()))[:ID_DIGITS]

    def url_path(self, run_id: str) -> str:
        return f"/play/{self._ticket(run_id)}"

    def _ticket(self, run_id: str) -> str:
        """The unguessable end of a run's URL: its id, and then its secret."""
        return run_id + self._signature(b"url " + run_id.encode(errors="replace"))[:SECRET_DIGITS]

    def run_with(self, ticket: str) -> str | None:
        """The id of the run that this ticket opens."""
        run_id = ticket[:ID_DIGITS]
        is_ours = hmac.compare_digest(ticket.encode(errors="replace"), self._ticket(run_id).encode(errors="replace"))
        return run_id if is_ours and self.has(run_id) else None

    def _signature(self, message: bytes) -> str:
        return hmac.new(self.token, message, "sha256").hexdigest()

    def run_file(self, run_id: str) -> Path:
        return self.path / f"{run_id}.desk"

    def has(self, run_id: str) -> bool:
        return bool(_ID.fullmatch(run_id)) and self.run_file(run_id).exists()

    def in_play(self) -> set[str]:
        stored = {each.stem for each in self.path.glob("*.desk") if _ID.fullmatch(each.stem)}
        return stored - {each.name for each in self._closed.iterdir()}

    def close(self, run_id: str, why: str) -> None:
        replace_text(self._closed / run_id, why)

    def why_closed(self, run_id: str) -> str:
        """Empty for a run that is in play or was claimed. Both of those answer requests."""
        try:
            return (self._closed / run_id).read_text(encoding="utf-8")
        except FileNotFoundError:
            return ""


@contextmanager
def held(path: Path) -> Iterator[HostFolder]:
    """The folder, for this process alone. A second host would close the first one's runs as idle."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(path / "host.lock").acquire(timeout=LOCK_WAIT_S)
    except Timeout:
        raise DeskError(f"Another desk host is using {path}. Stop it, or give this one a folder with --out.") from None
    with lock:
        yield HostFolder(path)
