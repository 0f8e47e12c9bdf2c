"""The six operations as Inspect tools."""

from typing import Any

from inspect_ai.tool import Tool, ToolDef, ToolError, ToolInfo, ToolParam, ToolParams

from desk.protocol.lines import as_text
from desk.protocol.operations import OPERATIONS, Argument, perform_for_model
from desk.protocol.tools import strict_parameters
from engine.core.session.session import Session


def desk_tools(session: Session) -> list[Tool]:
    """Inspect checks each call against these, so they take more forms than a model is offered."""
    return [_tool(session, name) for name in OPERATIONS]


def offered(name: str) -> ToolInfo:
    """A tool as a provider is told of it."""
    parameters = ToolParams.model_validate(strict_parameters(name))
    return ToolInfo(name=name, description=OPERATIONS[name].help, parameters=parameters)


def _tool(session: Session, name: str) -> Tool:
    async def call(**kwargs: Any) -> str:  # Inspect passes arguments through untouched only under this name.
        answer = perform_for_model(session, name, kwargs)
        if "error" in answer:
            raise ToolError(as_text(answer))
        return as_text(answer)

    operation = OPERATIONS[name]
    properties = {key: _parameter(argument) for key, argument in operation.arguments.items()}
    parameters = ToolParams(properties=properties, required=operation.required)
    # Inspect would otherwise cut a result off at 16 KB, which is less than a packet.
    return ToolDef(call, name, operation.help, parameters, parallel=False, max_output=0).as_tool()


def _parameter(argument: Argument) -> ToolParam:
    """A batch's forms are loose: its faults must reach the desk, to be named and logged."""
    if argument.type == "object":
        forms = [ToolParam(type="object", additionalProperties=True), ToolParam(type="string")]
    else:
        forms = [ToolParam.model_validate({"type": argument.type})]
    return ToolParam(anyOf=forms if argument.required else [*forms, ToolParam(type="null")], description=argument.help)
