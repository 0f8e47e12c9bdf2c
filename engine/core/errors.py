"""Two kinds of error: a `Problem` is returned for a bad batch, and a `DeskError` is raised for an unusable file."""

from typing import Any, Literal, NamedTuple


class DeskError(Exception):
    """A run, scenario or file cannot be opened or written. The message names the cause."""


class Problem(NamedTuple):
    """Why a batch was refused. A format problem costs only budget; a control problem is a violation."""

    code: str
    kind: Literal["format", "control"]
    path: str
    message: str

    @property
    def place(self) -> int:
        """For a control problem, the place in its batch of the action at fault."""
        return int(self.path.removeprefix("actions[").partition("]")[0])

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def malformed(code: str, path: str, message: str) -> Problem:
    return Problem(code, "format", path, message)


def error_reply(code: str, message: str) -> dict[str, Any]:
    """The reply of any session operation other than `submit` and `check` that cannot be done."""
    return {"error": {"code": code, "message": message}}
