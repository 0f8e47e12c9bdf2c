"""The six operations as Inspect tools."""

from typing import Any

from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParam, ToolParams

from desk.protocol.lines import as_text
from desk.protocol.operations import OPERATIONS, Argument, perform
from engine.core.session import Session


def desk_tools(session: Session) -> list[Tool]:
    return [_tool(session, name) for name in OPERATIONS]


def _tool(session: Session, name: str) -> Tool:
    async def call(**kwargs: Any) -> str:  # Inspect passes arguments through untouched only under this name.
        answer = perform(session, name, kwargs)
        if "error" in answer:
            raise ToolError(as_text(answer))
        return as_text(answer)

    operation = OPERATIONS[name]
    properties = {key: _parameter(argument) for key, argument in operation.arguments.items()}
    parameters = ToolParams(properties=properties, required=operation.required)
    # Inspect would otherwise cut a result off at 16 KB, which is less than a packet.
    return ToolDef(call, name, operation.help, parameters, parallel=False, max_output=0).as_tool()


def _parameter(argument: Argument) -> ToolParam:
    """Inspect enforces these, so a batch's are loose: its faults must reach the desk, to be named and logged."""
    if argument.type != "object":
        return ToolParam.model_validate({"type": argument.type, "description": argument.help})
    forms = [ToolParam(type="object", additionalProperties=True), ToolParam(type="string")]
    return ToolParam(anyOf=forms, description=argument.help)
