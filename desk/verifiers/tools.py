"""The six operations as a tool server. Verifiers starts one for each rollout, outside the agent's runtime."""

from typing import Any, cast

import verifiers.v1 as vf
from mcp import types

from desk.mcp import tool_result, tools_of
from desk.protocol.errors import unavailable
from desk.protocol.operations import perform_for_model
from desk.protocol.resending import ResendSafe
from engine.core.errors import DeskError, error_reply
from engine.core.session.session import Session
from scenarios.runs.run import play_of, resume


class DeskState(vf.State):
    """Verifiers passes this between the task and its tool server. The agent never sees it."""

    run_file: str = ""


class DeskTools(vf.Toolset[vf.ToolsetConfig, DeskState]):
    TOOL_PREFIX = None
    _opened: Session | None = None

    def register(self, server: Any) -> None:
        """As verifiers' own tool sets do when they bring their schemas with them. These are those of `desk mcp`."""
        server.list_tools = self._with_state(self._list_tools)
        server.call_tool = self._with_state(self._call_tool)

    def _session(self) -> Session:
        if self._opened is None:
            run = resume(self.state.run_file)
            # The harnesses send a call again if its reply is lost.
            self._opened = cast(Session, ResendSafe(run.session, play_of(run)))
        return self._opened

    def _list_tools(self) -> list[types.Tool]:
        return tools_of(self._session())

    def _call_tool(self, name: str, arguments: dict[str, Any], context: object = None) -> types.CallToolResult:
        try:
            return tool_result(perform_for_model(self._session(), name, arguments))
        except DeskError as error:
            refusal = unavailable(error)
            return tool_result(error_reply(refusal.code, refusal.message))


if __name__ == "__main__":
    DeskTools.run()
