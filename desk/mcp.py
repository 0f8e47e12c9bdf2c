"""A session as an MCP server on stdio, with the six operations as its tools."""

import asyncio
import sys
from typing import Any

from desk.extras import needs_extra
from desk.protocol.lines import as_text
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS, perform_for_model
from desk.protocol.tools import hosted_parameters
from desk.version import __version__
from engine.core.errors import DeskError, error_reply
from engine.core.session.schemas import schema
from engine.core.session.session import Session
from engine.domains import domain_of

with needs_extra("mcp"):
    from mcp import MCPError, types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

__all__: list[str] = []


def serve(session: Session) -> None:
    async def until_the_client_leaves() -> None:
        server = _server(session)
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    try:
        asyncio.run(until_the_client_leaves())
    except* BrokenPipeError:  # It left without waiting for a reply.
        pass


def _server(session: Session) -> Server[Any]:
    """The SDK's low-level server, because the other one drops unknown fields and coerces types unseen."""
    packet = session.packet()
    batch = schema("batch", [domain_of(packet["kind"])])
    # In practice, a dry run or a look at the answers marks the run assisted.
    reads = ("packet", "read", "calculate", "check") if packet["mode"] == "protected" else ("packet",)
    tools = [
        types.Tool(
            name=name,
            description=operation.help,
            input_schema=hosted_parameters(name, batch),
            annotations=types.ToolAnnotations(read_only_hint=name in reads, open_world_hint=False),
        )
        for name, operation in OPERATIONS.items()
    ]

    async def list_tools(context: object, page: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            answer = perform_for_model(session, call.name, call.arguments or {})
        except DeskError as error:  # Its message names the run file, which is not for the candidate.
            print(error, file=sys.stderr)
            answer = error_reply("unavailable", "The run cannot be read or written just now. Nothing changed.")
        if answer.get("error", {}).get("code") == "unknown_op":  # The specification makes this a protocol error.
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {answer['error']['message']}")
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=as_text(answer))],
            structured_content=answer,
            is_error="error" in answer,
        )

    return Server(
        "funding-desk", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
