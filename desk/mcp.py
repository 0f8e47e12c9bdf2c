"""A session as an MCP server, with the six operations as its tools."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from desk.extras import needs_extra
from desk.protocol.errors import Refusal, unavailable
from desk.protocol.lines import as_text
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS, perform_for_model
from desk.protocol.tools import hosted_parameters
from desk.version import __version__
from engine.core.errors import DeskError, error_reply
from engine.core.session.schemas import schema
from engine.core.session.session import Session
from engine.core.values import Json
from engine.domains import domain_of

with needs_extra("mcp"):
    from mcp import MCPError, types
    from mcp.server.context import ServerRequestContext
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

__all__: list[str] = []

Context = ServerRequestContext[Any, Any]
# Does some work on the session that a request is for, and returns the result.
OnSession = Callable[[Context, Callable[[Session], Any]], Awaitable[Any]]


def serve(session: Session) -> None:
    """On stdin and stdout."""

    async def on_session(context: Context, work: Callable[[Session], Any]) -> Any:
        try:
            return work(session)
        except DeskError as error:
            raise unavailable(error) from None

    async def until_the_client_leaves() -> None:
        server = tool_server(on_session)
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    try:
        asyncio.run(until_the_client_leaves())
    except* BrokenPipeError:  # It left without waiting for a reply.
        pass


def tool_server(on_session: OnSession) -> Server[Any]:
    """The SDK's low-level server, because the other one drops unknown fields and coerces types unseen."""

    async def list_tools(context: Context, page: object) -> types.ListToolsResult:
        try:
            return types.ListToolsResult(tools=await on_session(context, tools_of))
        except Refusal as refusal:
            raise MCPError(types.INTERNAL_ERROR, refusal.message) from None

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            answer = await on_session(context, lambda each: perform_for_model(each, call.name, call.arguments or {}))
        except Refusal as refusal:
            answer = error_reply(refusal.code, refusal.message)
        return tool_result(answer)

    return Server(
        "funding-desk", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def tools_of(session: Session) -> list[types.Tool]:
    packet = session.packet()
    return _tools(packet["kind"], packet["mode"])


@cache
def _tools(kind: str, mode: str) -> list[types.Tool]:
    batch = schema("batch", [domain_of(kind)])
    # In practice, a dry run or a look at the answers marks the run assisted.
    reads = ("packet", "read", "calculate", "check") if mode == "protected" else ("packet",)
    return [
        types.Tool(
            name=name,
            description=operation.help,
            input_schema=hosted_parameters(name, batch),
            annotations=types.ToolAnnotations(read_only_hint=name in reads, open_world_hint=False),
        )
        for name, operation in OPERATIONS.items()
    ]


def tool_result(answer: Json) -> types.CallToolResult:
    if answer.get("error", {}).get("code") == "unknown_op":  # The specification makes this a protocol error.
        raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {answer['error']['message']}")
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=as_text(answer))],
        structured_content=answer,
        is_error="error" in answer,
    )
