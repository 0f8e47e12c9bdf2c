"""The loop that keeps a model playing, by tool calls or in plain text.

Its history is only ever appended to, or started afresh each morning. Providers cache it, and some sign it.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import cast

from inspect_ai.model import ChatMessage, ChatMessageUser, ModelOutput, execute_tools
from inspect_ai.tool import Tool

from desk.protocol.briefing import FORGETTING, GuideOnce
from desk.protocol.lines import as_text
from desk.protocol.operations import OPERATIONS, answer_to
from engine.core.session.session import Session
from engine.core.values import Json

SILENT_TURNS = 3
NUDGE = "That was not a tool call, so nothing happened at the desk. Call packet to see it, or submit to act."
CUT_OFF = "Your reply was cut off at its limit of tokens, so nothing happened at the desk. Reply more briefly."
# By Inspect's stop reason, why an episode stops when the provider answers in place of the model.
REFUSALS = {"model_length": "context_full", "content_filter": "content_filter"}


def is_cut_off(output: ModelOutput) -> bool:
    return output.stop_reason == "max_tokens"


@dataclass
class Pace:
    """Counts a model's turns on each day, and its replies in a row that called no tool."""

    turns_a_day: int
    _day: tuple[int, bool] | None = None
    _turns: int = 0
    _silent: int = 0
    # Whether the last reply ran into its limit of tokens.
    cut_off: bool = False

    def is_new_day(self, packet: Json) -> bool:
        return self._day != (packet["checkpoint"], packet["finished"])

    def take_turn(self, packet: Json) -> str | None:
        """Why the model may not have another turn, or None if it may."""
        if self.is_new_day(packet):
            self._day, self._turns = (packet["checkpoint"], packet["finished"]), 0
        self._turns += 1
        if packet["claimed"]:
            return "claimed"
        if self._silent >= SILENT_TURNS:
            return "max_tokens" if self.cut_off else "no_tool_calls"
        return "turn_limit" if self._turns > self.turns_a_day else None

    def heard(self, output: ModelOutput, *, tools: bool = True) -> None:
        self.cut_off = is_cut_off(output)
        # A call that was cut off in the middle of its arguments never reaches the desk.
        calls = [each for each in output.message.tool_calls or () if not (self.cut_off and each.parse_error)]
        self._silent = 0 if (calls if tools else not self.cut_off) else self._silent + 1

    @property
    def nudge(self) -> str:
        """What to say to a reply that called no tool."""
        return CUT_OFF if self.cut_off else NUDGE


@dataclass
class Conversation:
    session: Session
    # The session as the model sees it. Its tools must go through this too, if they are to give changes.
    view: GuideOnce
    # Everything said so far. It opens with the instructions.
    messages: list[ChatMessage]
    # Empty for a model that replies in plain text.
    tools: Sequence[Tool]
    generate: Callable[[list[ChatMessage]], Awaitable[ModelOutput]]
    pace: Pace
    memory: str = "all"
    # Where in `messages` the history that the model is shown starts.
    start: int = field(default=0, init=False)

    async def hold(self) -> str:
        """Play until the claim is in, or the model stops making progress. Returns why it stopped."""
        pace, opening, answer = self.pace, list(self.messages), ""
        while True:
            packet = self.session.packet()
            new_day = pace.is_new_day(packet)
            if stopped := pace.take_turn(packet):
                if answer:  # The model will not see it, but the log should.
                    self.messages.append(ChatMessageUser(content=answer))
                return stopped
            first = len(self.messages) == len(opening)
            if (first and not self.tools) or (new_day and self.memory == "notes"):
                self._begin(opening, first=first)
            elif not self.tools:
                news = self._packet(changes=True) if self.view.is_behind(packet) else ""
                self.messages.append(ChatMessageUser(content=f"{answer}\n\n{news}{_how_to_reply(packet)}"))
            elif self.messages[-1].role == "assistant":
                self.messages.append(ChatMessageUser(content=pace.nudge))
            output = await self.generate(self.messages[self.start :])
            if output.stop_reason in REFUSALS:
                return REFUSALS[output.stop_reason]
            self.messages.append(output.message)
            pace.heard(output, tools=bool(self.tools))
            if not self.tools:
                # What was cut off may end in a draft, so it is not played.
                answer = CUT_OFF if pace.cut_off else as_text(answer_to(cast(Session, self.view), output.completion))
            elif output.message.tool_calls:
                self.messages.extend((await execute_tools(self.messages, self.tools)).messages)

    def _begin(self, opening: list[ChatMessage], *, first: bool) -> None:
        """Start a history with the whole packet. It is one message, as some templates want turns to alternate."""
        text = f"{opening[-1].text}\n\n"
        if self.memory == "notes":
            text += f"{FORGETTING}\n\nYour notes:\n{self.session.notes()['notes'] or '(none)'}\n\n"
        text += self._packet(changes=False)
        if not self.tools:
            text += _how_to_ask() + _how_to_reply(self.session.packet())
        if first:
            self.messages[-1] = ChatMessageUser(content=text.rstrip())
        else:
            self.start = len(self.messages)
            again = [type(each)(**each.model_dump(exclude={"id"})) for each in opening[:-1]]
            self.messages.extend([*again, ChatMessageUser(content=text.rstrip())])

    def _packet(self, *, changes: bool) -> str:
        return f"{'What has changed' if changes else 'The packet'}:\n{as_text(self.view.packet(changes=changes))}\n\n"


def _how_to_ask() -> str:
    ops = (
        f"- {name}({', '.join(operation.arguments)}): {operation.help}\n"
        for name, operation in OPERATIONS.items()
        if name not in ("packet", "submit")
    )
    example = as_text({"op": "read", "id": "schema:batch"})
    return f"To ask something first, name an op beside its arguments:\n{''.join(ops)}{example}\n"


def _how_to_reply(packet: Json) -> str:
    """No example is followed by prose on its line, because small models copy both."""
    example = {"claim": {"status": "incomplete"}} if packet["finished"] else {"actions": [{"type": "hold"}]}
    batch = as_text({"parent": packet["state_hash"], **example})
    return f"Reply with one JSON object and nothing else. Without an op, it is submitted as your batch:\n{batch}"
