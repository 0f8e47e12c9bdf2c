"""Telling why a call to a provider failed, in words that hold no key."""

import os
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from tenacity import RetryError

SHORTEST_SECRET = 8
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
ADVICE = {
    401: "Check the key.",
    402: "Check the account's credit.",
    403: "Check the key.",
    404: "Check the model's name and the base URL.",
}
# Inspect knows this refusal by OpenAI's code alone. vLLM, llama.cpp and SGLang give it only in words.
CONTEXT_FULL = re.compile(
    r"maximum (context|model) length|exceeds? the available context|exceed_context_size|model's context length"
)
# It comes with the status of a rate limit, but no wait mends it.
_QUOTA_SPENT = re.compile(r"insufficient_quota|exceeded your current quota|budget has been exceeded", re.IGNORECASE)
# Inspect takes any refusal that says "blocked" for a content filter.
KEY_BLOCKED = re.compile(r"\b(key|account|organi[sz]ation|project|team)\b[^.]*\bblocked", re.IGNORECASE)


class NoReply(Exception):
    """An answer that has the status of a success, and holds no reply."""


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and those behind it."""
    while error:
        yield error
        error = error.last_attempt.exception() if isinstance(error, RetryError) else error.__cause__


def status_of(error: BaseException) -> int | None:
    """The HTTP status. Google's client calls it `code`."""
    found = (getattr(each, name, None) for each in causes(error) for name in ("status_code", "code"))
    return next((each for each in found if isinstance(each, int)), None)


def is_unreachable(error: BaseException) -> bool:
    """Each provider's client has its own class for this, but they agree on the name."""
    return any(re.search(r"Connect(or)?Error|ConnectionRefused", type(each).__name__) for each in causes(error))


def is_quota_spent(error: BaseException) -> bool:
    return bool(_QUOTA_SPENT.search(in_words(error)))


def may_pass(error: BaseException) -> bool:
    """Whether it was taken for a rate limit or an outage, and given up only because the retries ran out."""
    return isinstance(error, RetryError | NoReply)


def in_words(error: BaseException) -> str:
    """Inspect's own message for a refused call quotes the whole request, so the provider's is preferred."""
    told = next(each for each in causes(error) if not isinstance(each, RetryError))
    message = getattr(told, "provider_message", None) or str(told) or type(told).__name__
    return " ".join(re.sub(r"\[/?(bold|blue|red)\]", "", message).split())


class Secrets:
    """Providers quote a wrong key back in their errors, and anything that is quoted gets stored."""

    def __init__(self, base_url: str | None) -> None:
        url = urlsplit(base_url or "")
        named = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
        found = {*named, url.username or "", url.password or "", *(value for _, value in parse_qsl(url.query))}
        self._known = sorted((each for each in found if len(each) >= SHORTEST_SECRET), key=len, reverse=True)

    def removed_from(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, "[key]")
        return text
