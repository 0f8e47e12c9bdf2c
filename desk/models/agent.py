"""A language model as the agent of an evaluation."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import cast

from desk.extras import needs_extra
from desk.models.settings import ModelSettings
from desk.protocol.briefing import GuideOnce
from desk.protocol.errors import PROVIDER_ERROR, AgentError, Unusable
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS
from engine.core.session.session import Session
from engine.core.values import Json

with needs_extra("inspect"):
    from inspect_ai.model import (
        ChatMessage,
        ChatMessageUser,
        GenerateConfig,
        ModelOutput,
        get_model,
        messages_to_openai,
    )
    from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, stop_after_delay, wait_exponential

    from desk.models import failures
    from desk.models.conversation import REFUSALS, Conversation
    from desk.models.tools import desk_tools, offered

# Given each entry of the transcript as it is made, so that an episode that is killed keeps what it had.
Keep = Callable[[list[Json]], None]


class _OutOfTokens(Exception):
    pass


def _encodable(output: ModelOutput) -> ModelOutput:
    """Half of a surrogate pair cannot be sent back to the provider, or stored."""
    text = json.dumps(output.model_dump(), ensure_ascii=False, default=str)
    cleaned = text.encode(errors="replace").decode()
    return output if cleaned == text else ModelOutput.model_validate_json(cleaned)


class ModelAgent:
    def __init__(self, settings: ModelSettings, time_limit_seconds: float) -> None:
        self.settings, self.time_limit_seconds = settings, time_limit_seconds
        self.secrets = failures.Secrets(settings.base_url)
        # A provider's client belongs to one event loop, so all of this process's episodes share one.
        self._runner = asyncio.Runner()
        self._answered = False
        config = GenerateConfig(max_tokens=settings.max_tokens, temperature=settings.temperature)
        try:
            self._model = get_model(settings.name, config=config, **settings.client_arguments())
        except Exception as error:
            raise self._unusable(error) from None

    def play(self, session: Session, keep: Keep) -> None:
        self._runner.run(_Episode(self, session, keep).play())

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
        tools = [offered(name) for name in OPERATIONS if self.settings.tools]
        try:
            output = await self._model.generate(messages, tools, config=config)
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


class _Episode:
    def __init__(self, agent: ModelAgent, session: Session, keep: Keep) -> None:
        self._agent, self._keep, settings = agent, keep, agent.settings
        self._deadline = time.monotonic() + agent.time_limit_seconds
        self._tokens = self._kept = 0
        view = GuideOnce(session)
        tools = desk_tools(cast(Session, view)) if settings.tools else []
        opening: list[ChatMessage] = [ChatMessageUser(content=INSTRUCTIONS)]
        self._talk = Conversation(session, view, opening, tools, self._generate, settings.turns_a_day, settings.memory)

    async def play(self) -> None:
        try:
            stopped = await self._talk.hold()
        except _OutOfTokens:
            stopped = "token_limit"
        self._keep([{"stopped": stopped}])

    async def _generate(self, messages: list[ChatMessage]) -> ModelOutput:
        settings, talk = self._agent.settings, self._talk
        if settings.token_limit and self._tokens >= settings.token_limit:
            raise _OutOfTokens
        if talk.start >= self._kept:
            self._keep([{"conversation": {"tools": settings.tools}}])
        await self._record(talk.messages[max(self._kept, talk.start) :])
        self._kept = len(talk.messages) + 1
        output = await self._agent.ask(messages, self._deadline - time.monotonic())
        if usage := output.usage:
            cached = usage.input_tokens_cache_read or 0
            read = usage.input_tokens + cached + (usage.input_tokens_cache_write or 0)
            # Some providers count reasoning in the total alone.
            written = max(usage.output_tokens, usage.total_tokens - read)
            self._tokens += read + written
            self._keep([{"tokens": {"input": read, "cached": cached, "output": written}}])
        elif settings.token_limit and output.stop_reason not in REFUSALS:
            raise Unusable(f"The model {settings.name} reports no usage, so --token-limit cannot be kept.")
        if output.stop_reason not in REFUSALS:
            await self._record([output.message])
        return output

    async def _record(self, messages: list[ChatMessage]) -> None:
        text = self._agent.secrets.removed_from(json.dumps(await messages_to_openai(messages)))
        self._keep([{"message": each} for each in json.loads(text)])
