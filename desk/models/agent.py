"""A language model as the agent of an evaluation."""

import asyncio
import json
import time
from collections.abc import Callable
from typing import cast

from desk.extras import needs_extra
from desk.models.settings import ModelSettings
from desk.protocol.briefing import GuideOnce
from desk.protocol.errors import Unusable
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS
from engine.core.session.session import Session
from engine.core.values import Json

with needs_extra("inspect"):
    from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser, ModelOutput, messages_to_openai

    from desk.models.conversation import REFUSALS, Conversation, Pace, is_cut_off
    from desk.models.provider import Provider
    from desk.models.tools import desk_tools, offered

# Given each entry of the transcript as it is made, so that an episode that is killed keeps what it had.
Keep = Callable[[list[Json]], None]
# A server that counts fewer tokens than this allows has dropped some of what it was sent. llama.cpp drops the tools,
# without a word, when the model's chat template has no place for them.
_MOST_CHARACTERS_A_TOKEN = 8


class _OutOfTokens(Exception):
    pass


class ModelAgent:
    def __init__(self, settings: ModelSettings, time_limit_seconds: float) -> None:
        self._provider = Provider(settings, [offered(name) for name in OPERATIONS if settings.tools])
        self._time_limit_seconds = time_limit_seconds
        self._runner = asyncio.Runner()

    def play(self, session: Session, keep: Keep) -> None:
        self._runner.run(_Episode(self._provider, session, keep, self._time_limit_seconds).play())


class _Episode:
    def __init__(self, provider: Provider, session: Session, keep: Keep, seconds: float) -> None:
        self._provider, self._keep, settings = provider, keep, provider.settings
        self._deadline = time.monotonic() + seconds
        self._tokens = self._kept = 0
        view, pace = GuideOnce(session), Pace(settings.turns_a_day)
        tools = desk_tools(cast(Session, view)) if settings.tools else []
        opening: list[ChatMessage] = [ChatMessageUser(content=INSTRUCTIONS)]
        if settings.system_prompt:
            opening.insert(0, ChatMessageSystem(content=settings.system_prompt))
        self._talk = Conversation(session, view, opening, tools, self._generate, pace, settings.memory)

    async def play(self) -> None:
        try:
            stopped = await self._talk.hold()
        except _OutOfTokens:
            stopped = "token_limit"
        self._keep([{"stopped": stopped}])

    async def _generate(self, messages: list[ChatMessage]) -> ModelOutput:
        settings, talk = self._provider.settings, self._talk
        if settings.token_limit and self._tokens >= settings.token_limit:
            raise _OutOfTokens
        if talk.start >= self._kept:
            self._keep([{"conversation": {"tools": settings.tools}}])
        await self._record(talk.messages[max(self._kept, talk.start) :])
        self._kept = len(talk.messages) + 1
        output = await self._provider.ask(messages, self._deadline - time.monotonic())
        if usage := output.usage:
            cached = usage.input_tokens_cache_read or 0
            read = usage.input_tokens + cached + (usage.input_tokens_cache_write or 0)
            # Some providers count reasoning in the total alone.
            written = max(usage.output_tokens, usage.total_tokens - read)
            self._tokens += read + written
            self._keep([{"tokens": {"input": read, "cached": cached, "output": written}}])
            if 0 < read * _MOST_CHARACTERS_A_TOKEN < self._provider.size_of(messages):
                self._keep([{"short_prompt": True}])
        elif settings.token_limit and output.stop_reason not in REFUSALS:
            raise Unusable(f"The model {settings.name} reports no usage, so --token-limit cannot be kept.")
        if output.stop_reason not in REFUSALS:
            await self._record([output.message])
        if is_cut_off(output):
            self._keep([{"cut_off": True}])
        return output

    async def _record(self, messages: list[ChatMessage]) -> None:
        text = self._provider.secrets.removed_from(json.dumps(await messages_to_openai(messages)))
        self._keep([{"message": each} for each in json.loads(text)])
