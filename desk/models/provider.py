"""Calling a model, with its provider's failures told apart from its own replies."""

import json
from collections.abc import Sequence

from inspect_ai.model import ChatMessage, GenerateConfig, ModelOutput, get_model
from inspect_ai.tool import ToolInfo
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, stop_after_delay, wait_exponential

from desk.models import failures
from desk.models.settings import ModelSettings
from desk.protocol.errors import PROVIDER_ERROR, AgentError, Unusable


def _encodable(output: ModelOutput) -> ModelOutput:
    """Half of a surrogate pair cannot be sent back to the provider, or stored."""
    text = json.dumps(output.model_dump(), ensure_ascii=False, default=str)
    cleaned = text.encode(errors="replace").decode()
    return output if cleaned == text else ModelOutput.model_validate_json(cleaned)


class Provider:
    """Its client belongs to one event loop, so every call must be made on the same one."""

    def __init__(self, settings: ModelSettings, tools: Sequence[ToolInfo] = ()) -> None:
        self.settings, self._tools = settings, tools
        self.secrets = failures.Secrets(settings.base_url)
        self._answered = False
        chosen = {name: getattr(settings, name) for name in ("max_tokens", "temperature", "reasoning_effort")}
        config = GenerateConfig(**chosen)
        try:
            self._model = get_model(settings.name, config=config, **settings.client_arguments())
        except Exception as error:
            raise self._unusable(error) from None

    def size_of(self, messages: list[ChatMessage]) -> int:
        """The characters of text in a call, with those that describe its tools."""
        tools = (each.description + each.parameters.model_dump_json(exclude_none=True) for each in self._tools)
        return sum(map(len, tools)) + sum(len(each.text) for each in messages)

    async def ask(self, messages: list[ChatMessage], seconds_left: float) -> ModelOutput:
        """One reply. Inspect retries rate limits, outages and silence, waiting twice as long each time."""
        # Each wait doubles, so the last is about half of the total. It must end within the episode's time limit.
        limit = max(1, int(seconds_left / 4))
        config = GenerateConfig(max_retries=self.settings.retries, timeout=limit, attempt_timeout=limit)
        try:
            output = await self._first_try(messages, config) or await self._generate(messages, config)
        except Unusable:
            raise
        except Exception as error:
            if failures.status_of(error) in failures.ADVICE or failures.is_quota_spent(error):
                raise self._unusable(error) from None
            raise AgentError(PROVIDER_ERROR, f"The provider failed: {self._told(error)}") from None
        if (
            output.stop_reason == "content_filter"
            and not output.usage
            and failures.KEY_BLOCKED.search(output.completion)
        ):
            raise self._unusable(PermissionError(output.completion))
        self._answered = True
        return output

    async def _first_try(self, messages: list[ChatMessage], config: GenerateConfig) -> ModelOutput | None:
        """Until the model has answered once, a refusal or a closed port means a mistake in the settings."""
        if self._answered:
            return None
        try:
            return await self._generate(messages, config.merge(GenerateConfig(max_retries=0)))
        except Exception as error:
            if failures.is_unreachable(error) or failures.is_quota_spent(error) or not failures.may_pass(error):
                raise self._unusable(error) from None
            if not self.settings.retries:
                raise
        return None

    async def _generate(self, messages: list[ChatMessage], config: GenerateConfig) -> ModelOutput:
        """Inspect does not retry an answer that has the status of a success and holds no reply."""
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(failures.NoReply),
            stop=stop_after_attempt((config.max_retries or 0) + 1) | stop_after_delay(config.timeout or 0),
            wait=wait_exponential(),
            reraise=True,
        )
        output: ModelOutput = await retrying(self._call, messages, config)
        return output

    async def _call(self, messages: list[ChatMessage], config: GenerateConfig) -> ModelOutput:
        try:
            output = await self._model.generate(messages, self._tools, config=config)
        except Exception as error:
            if failures.CONTEXT_FULL.search(failures.in_words(error)):
                return ModelOutput.from_content(self.settings.name, "", stop_reason="model_length")
            if isinstance(error, TypeError | AttributeError | IndexError):  # Inspect reads the missing choices.
                raise failures.NoReply(f"its answer held no reply that could be read ({error})") from None
            raise
        if not output.choices:
            raise failures.NoReply("its answer held no reply")
        return _encodable(output)

    def _told(self, error: Exception) -> str:
        status = failures.status_of(error)
        return self.secrets.removed_from(failures.in_words(error))[:600].rstrip(".") + (
            f" (HTTP {status})." if status else "."
        )

    def _unusable(self, error: Exception) -> Unusable:
        where = f" at {self.settings.address}" if self.settings.address else ""
        advice = failures.ADVICE.get(failures.status_of(error) or 0, "")
        return Unusable(f"The model {self.settings.name}{where} cannot be used: {self._told(error)} {advice}".rstrip())
