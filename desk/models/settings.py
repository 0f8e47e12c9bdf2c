"""How a model is evaluated. This imports nothing from Inspect, so that the evaluator itself starts without it."""

import math
from dataclasses import asdict, dataclass
from urllib.parse import parse_qsl, urlsplit

from desk.protocol.briefing import MEMORIES
from engine.core.errors import DeskError
from engine.core.values import Json, shown

ISOLATION = "language model: given only the six operations"
TURNS_A_DAY = 50
RETRIES = 4
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
# These may change when an evaluation is resumed: a local server moves, and an outage needs more patience.
FREE_TO_CHANGE = ("base_url", "retries")
# Inspect hands further arguments for these providers to OpenAI's or Anthropic's client.
_KNOWN_CLIENTS = ("openai-api", "openai", "anthropic")


@dataclass(frozen=True, repr=False)  # Dask logs the arguments of a task that fails, and a URL may hold a key.
class ModelSettings:
    name: str
    base_url: str | None = None
    memory: str = "all"
    tools: bool = True
    turns_a_day: int = TURNS_A_DAY
    # For each episode, and for each reply.
    token_limit: int | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    retries: int = RETRIES
    # The text itself, and not its file's name.
    system_prompt: str | None = None
    reasoning_effort: str | None = None

    def __post_init__(self) -> None:
        if not all(self.name.partition("/")):
            raise DeskError("A model is PROVIDER/NAME, as Inspect names it, like openai-api/local/my-model.")
        if self.memory not in MEMORIES:
            raise DeskError(f"--memory is {' or '.join(MEMORIES)}, not {shown(self.memory)}.")
        if self.reasoning_effort not in (None, *EFFORTS):
            raise DeskError(f"--reasoning-effort is one of {', '.join(EFFORTS)}, not {shown(self.reasoning_effort)}.")
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise DeskError("--temperature is a number of 0 or more.")
        try:
            usable = self.base_url is None or (
                (url := urlsplit(self.base_url)).scheme in ("http", "https") and url.netloc
            )
        except ValueError:
            usable = False
        if not usable:
            raise DeskError("--base-url is an address that starts with http:// or https://.")
        if urlsplit(self.base_url or "").query and self.name.partition("/")[0] not in _KNOWN_CLIENTS:
            raise DeskError(f"--base-url may have a query only for these providers: {', '.join(_KNOWN_CLIENTS)}.")

    def client_arguments(self) -> Json:
        """Left alone, those clients add retries of their own, and put a call's path after the URL's query."""
        if self.name.partition("/")[0] not in _KNOWN_CLIENTS:
            return {"base_url": self.base_url}
        url = urlsplit(self.base_url or "")
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        return {"base_url": url._replace(query="").geturl() or None, "default_query": query, "max_retries": 0}

    def serves(self, name: str) -> bool:
        """Whether another model is named as one of this provider's, and so would be sent the same key."""
        parts = 2 if self.name.startswith("openai-api/") else 1
        return name.split("/")[:parts] == self.name.split("/")[:parts]

    @property
    def address(self) -> str | None:
        """The base URL without its login or query, either of which may hold a key."""
        if self.base_url is None:
            return None
        url = urlsplit(self.base_url)
        return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"

    def to_dict(self) -> Json:
        return asdict(self) | {"base_url": self.address}
