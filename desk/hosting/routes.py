"""What a host answers over HTTP: the owner's requests under /runs, and each candidate's under /play."""

import hmac
import json
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any

import anyio
from mcp import types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from desk.address import Address
from desk.hosting.runs import Order, Runs
from desk.mcp import Context, tool_server
from desk.protocol.errors import Refusal, unavailable
from desk.protocol.lines import as_text, enveloped, reply_to
from engine.core.errors import DeskError, error_reply
from engine.core.session.session import Session
from engine.core.text.reading import MIB, Unreadable, decode, read_json
from engine.core.values import Json, nearest, shown

MAX_BODY_BYTES = MIB
# MCP's frame and escapes come on top of the 1 MiB that the session allows.
MAX_MCP_BODY_BYTES = 4 * MIB
# A client that is cut off while it sends never sees the refusal, so this much of an oversized body is read and dropped.
MAX_DRAINED_BYTES = 64 * MIB
BODY_TIMEOUT_S = 60

_ORDER_EXAMPLE = 'The body is a JSON object like {"scenario": "late-approval", "seed": 7}.'
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

Handler = Callable[[Request, bytes], Awaitable[ASGIApp]]


class Routes:
    """`app` is the ASGI application. `mcp.run()` must be entered while it serves."""

    def __init__(self, runs: Runs, address: Address) -> None:
        self._runs, self._address = runs, address
        # With no MCP sessions to remember, a client carries on across a restart.
        self.mcp = StreamableHTTPSessionManager(tool_server(self._on_session), json_response=True, stateless=True)
        table: dict[str, tuple[str, Handler]] = {
            "runs": ("POST", self._start),
            "runs/{id}": ("DELETE", self._close),
            "runs/{id}/report": ("GET", self._report),
            "play/{ticket}": ("POST", self._play),
            "play/{ticket}/mcp": ("POST", self._play_by_mcp),
        }
        routes = [
            Route(prefix + path, _Endpoint(method, handler, address))
            for prefix in dict.fromkeys((address.prefix, "/"))  # A proxy may pass its prefix on, or take it off.
            for path, (method, handler) in table.items()
        ]
        self.app = Router(routes, redirect_slashes=False, default=_Endpoint(None, _nothing_here, address))

    async def _start(self, request: Request, body: bytes) -> Response:
        self._check_token(request)
        run_id = await self._runs.start(_order_in(body), request.headers.get("Idempotency-Key"))
        return _json({"id": run_id, "url": self._address.url.removesuffix("/") + self._runs.folder.url_path(run_id)})

    async def _report(self, request: Request, body: bytes) -> Response:
        try:
            return _json(await self._runs.report(self._owners_run(request)))
        except DeskError as error:
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", str(error)) from None

    async def _close(self, request: Request, body: bytes) -> Response:
        await self._runs.close(run_id := self._owners_run(request))
        return _json({"id": run_id})

    def _check_token(self, request: Request) -> None:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), self._runs.folder.token):
            message = "This needs the header 'Authorization: Bearer TOKEN', with the token that desk host printed."
            raise Refusal(HTTPStatus.UNAUTHORIZED, "unauthorized", message)

    def _owners_run(self, request: Request) -> str:
        self._check_token(request)
        run_id: str = request.path_params["id"]
        if not self._runs.folder.has(run_id):
            raise Refusal(HTTPStatus.NOT_FOUND, "not_found", f"This host has no run {shown(run_id)}.")
        return run_id

    async def _play(self, request: Request, body: bytes) -> Response:
        return _json(await self._runs.use(self._candidates_run(request), lambda session: reply_to(session, body)))

    async def _play_by_mcp(self, request: Request, body: bytes) -> ASGIApp:
        self._runs.check_open(self._candidates_run(request))
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def answer(scope: Scope, receive: Receive, send: Send) -> None:
            async def body_first() -> Message:
                return unread.pop() if unread else await receive()

            await self.mcp.handle_request(scope, body_first, send)

        return answer

    async def _on_session(self, context: Context, work: Callable[[Session], Any]) -> Any:
        assert context.request is not None
        return await self._runs.use(self._candidates_run(context.request), work)

    def _candidates_run(self, request: Request) -> str:
        if (run_id := self._runs.folder.run_with(request.path_params["ticket"])) is None:
            raise Refusal(HTTPStatus.NOT_FOUND, "not_found", "There is no run at this URL. Check that it is whole.")
        return run_id


class _Endpoint:
    """What every request goes through: the limits on its body, then its origin and its method."""

    def __init__(self, method: str | None, handler: Handler, address: Address) -> None:
        self._method, self._handler, self._address = method, handler, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        is_mcp = scope["path"].endswith("/mcp")
        try:
            body = await _body_of(request, MAX_MCP_BODY_BYTES if is_mcp else MAX_BODY_BYTES)
            if not self._address.is_own_page(request.headers.get("Origin"), request.headers.get("Host", "")):
                raise Refusal(HTTPStatus.FORBIDDEN, "forbidden", "Requests from another site's pages are refused.")
            if self._method not in (None, request.method):
                raise Refusal(HTTPStatus.METHOD_NOT_ALLOWED, "wrong_method", f"This URL takes only {self._method}.")
            response = await self._handler(request, body)
        except Refusal as refusal:
            response = self._refused(refusal, is_mcp=is_mcp)
        except OSError as error:
            response = self._refused(unavailable(error), is_mcp=is_mcp)
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    def _refused(self, refusal: Refusal, *, is_mcp: bool) -> Response:
        """In the frame that the client reads: the line protocol's, or JSON-RPC's."""
        error = {"code": types.INVALID_REQUEST, "message": refusal.message, "data": {"code": refusal.code}}
        said = (
            {"jsonrpc": "2.0", "id": None, "error": error}
            if is_mcp
            else enveloped(error_reply(refusal.code, refusal.message))
        )
        response = _json(said, refusal.status)
        if refusal.status == HTTPStatus.UNAUTHORIZED:
            response.headers["WWW-Authenticate"] = "Bearer"
        if refusal.status == HTTPStatus.METHOD_NOT_ALLOWED and self._method:
            response.headers["Allow"] = self._method
        return response


async def _nothing_here(request: Request, body: bytes) -> Response:
    message = "There is nothing here. A run's URL takes POST, and so does that URL with /mcp added."
    raise Refusal(HTTPStatus.NOT_FOUND, "not_found", message)


async def _body_of(request: Request, limit_bytes: int) -> bytes:
    chunks, size = [], 0
    with anyio.move_on_after(BODY_TIMEOUT_S) as waiting:
        async for chunk in request.stream():
            size += len(chunk)
            if size <= limit_bytes:
                chunks.append(chunk)
            elif size > MAX_DRAINED_BYTES:
                break
    if size > limit_bytes:
        message = f"The request is over the limit of {limit_bytes // MIB} MiB."
        raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "limit_exceeded", message)
    if waiting.cancelled_caught:
        raise Refusal(HTTPStatus.REQUEST_TIMEOUT, "timeout", f"The request took over {BODY_TIMEOUT_S} s to arrive.")
    return b"".join(chunks)


def _order_in(body: bytes) -> Order:
    """The seed and the twin are checked where the scenario is drawn."""

    def bad(code: str, message: str) -> Refusal:
        return Refusal(HTTPStatus.BAD_REQUEST, code, f"{message} {_ORDER_EXAMPLE}")

    try:
        asked = read_json(decode(body))
    except (json.JSONDecodeError, Unreadable) as error:
        raise bad("unreadable", f"The body cannot be read: {error}.") from None
    if not isinstance(asked, dict):
        raise bad("unreadable", "The body is not an object.")
    given = {name: value for name, value in asked.items() if value is not None}
    for name, value in given.items():
        if name not in Order._fields:
            raise bad("unknown_field", f"There is no field {shown(name)}.{nearest(name, Order._fields)}")
        if name != "seed" and not isinstance(value, str):
            raise bad("invalid_value", f"{name} is text, not {shown(value)}.")
    if "scenario" not in given:
        raise bad("missing_field", "'scenario' is required.")
    return Order(**given)


def _json(data: Json, status: int = HTTPStatus.OK) -> Response:
    return Response(as_text(data) + "\n", status, _HEADERS, "application/json")
