"""What a request must pass before any route sees it: host, origin, token, room in the queue, and size."""

import asyncio
import logging
import secrets
import traceback
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger("esr.web")

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# A record with its facts and candidates is up to about twenty times as large as its text.
_BYTES_PER_CHARACTER = 40
_BODY_SECONDS = 60
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Limits:
    """Who may ask, and for how much. `hosts` are names of the server besides loopback and the address asked at."""

    characters: int
    queue: int
    token: str | None = None
    hosts: tuple[str, ...] = ()

    @property
    def body_bytes(self) -> int:
        return max(1_000_000, _BYTES_PER_CHARACTER * self.characters)


class Guard:
    """ASGI middleware. It reads the body of a POST, which routes find as `request.state.body`."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits, self._admitted = app, limits, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            return await self._serve(Request(scope, receive), secured)
        except ClientDisconnect:
            return None
        except HTTPException as error:
            reply = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
        except Exception as error:  # Its message may quote the user's text: only the user gets it.
            log.error("%s in a request: %s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            reply = JSONResponse({"detail": f"{type(error).__name__}: {error}"}, 500)
        return await reply(scope, receive, secured)

    async def _serve(self, request: Request, send: Send) -> None:
        self._check_sender(request)
        if request.method != "POST":
            return await self._app(request.scope, request.receive, send)
        if self._admitted >= self._limits.queue:
            raise HTTPException(503, "The server is busy. Try again in a moment.", {"Retry-After": "1"})
        self._admitted += 1
        try:
            request.state.body = await self._body(request)
            return await self._app(request.scope, request.receive, send)
        finally:
            self._admitted -= 1

    def _check_sender(self, request: Request) -> None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        address, _ = request.scope.get("server") or ("", 0)
        if _name(host) not in (*LOOPBACK, address, *self._limits.hosts):
            raise HTTPException(403, "The Host header does not name this server. If it should, pass --allow-host.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "Requests from the pages of other sites are refused.")
        if self._limits.token and request.scope["path"].startswith(("/api/", "/view/")):
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode(), self._limits.token.encode()):
                raise HTTPException(
                    401, "Send the token as `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"}
                )

    async def _body(self, request: Request) -> bytes:
        limit, body = self._limits.body_bytes, bytearray()
        oversized = HTTPException(413, f"The request is over {limit:,} bytes. --max-characters raises the limit.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise oversized
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        raise oversized
        except TimeoutError:
            raise HTTPException(408, f"The request did not arrive within {_BODY_SECONDS} seconds.") from None
        return bytes(body)


def _name(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None
