"""The errors that are raised when an agent fails, and when a server will not do what it is asked."""

from http import HTTPStatus

from desk.printing.console import tell
from engine.core.errors import DeskError

# A model's provider failed, which says nothing about the model.
PROVIDER_ERROR = "provider_error"


class AgentError(DeskError):
    """The agent stopped, or was stopped. What it had played stands, and can be graded.

    `code` is `timeout`, `flood`, `crashed` (an exception, or a failing exit status) or `exited` (a program
    left of its own accord before the run finished).
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message


class Unusable(DeskError):
    """No episode could be played with the model as it is set up, so the evaluation stops."""


def timed_out(limit_s: float) -> AgentError:
    return AgentError("timeout", f"The agent was stopped at its time limit of {limit_s:g} s.")


class Refusal(Exception):
    """A server's no. Its message is fit for the candidate to read."""

    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message


def unavailable(cause: Exception) -> Refusal:
    """The cause names the run file, so only the server's owner is told it."""
    tell(str(cause))
    message = "The run cannot be read or written just now. It is safe to send the request again."
    return Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", message)
