"""A session as an MCP server on stdio, with the six operations as its tools."""

import asyncio
import sys
from typing import Any

from desk.extras import needs_extra
from desk.protocol.lines import as_text
from desk.protocol.operations import INSTRUCTIONS, OPERATIONS, Operation, perform
from desk.version import __version__
from engine import calculator
from engine.core.errors import DeskError, error_reply
from engine.core.schemas import schema
from engine.core.session import Session
from engine.core.values import Json
from engine.domains import domain_of

with needs_extra("mcp"):
    from mcp import types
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
    batch = schema("batch", [domain_of(session.packet()["kind"])])
    tools = [
        types.Tool(name=name, description=operation.help, input_schema=_input_schema(operation, batch))
        for name, operation in OPERATIONS.items()
    ]

    async def list_tools(context: object, page: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            answer = perform(session, call.name, call.arguments or {})
        except DeskError as error:  # Its message names the run file, which is not for the candidate.
            print(error, file=sys.stderr)
            answer = error_reply("unavailable", "The run cannot be read or written just now. Nothing changed.")
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=as_text(answer))],
            structured_content=answer,
            is_error="error" in answer,
        )

    return Server(
        "funding-desk", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _input_schema(operation: Operation, batch: Json) -> Json:
    # Every calculator kind in full would add 24 KB to each of the model's turns; it is one `read` away.
    detail: dict[str, Json] = {
        "batch": {key: value for key, value in batch.items() if not key.startswith("$")},
        "request": {"properties": {"kind": {"type": "string", "examples": [*calculator.KINDS]}}, "required": ["kind"]},
    }
    return {
        "type": "object",
        "properties": {
            name: {**detail.get(name, {}), "type": argument.type, "description": argument.help}
            for name, argument in operation.arguments.items()
        },
        "required": operation.required,
        "additionalProperties": False,
        **({"$defs": batch["$defs"]} if "batch" in operation.arguments else {}),
    }
