"""Keeps other sites from using the board through the visitor's browser."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("localhost", "127.0.0.1", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]+)?")


class Guard:
    """Refuses a request for a host name that is not ours, or from a page of another origin."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app = app
        self._is_public = host in EVERY_ADDRESS
        self._names = {*LOOPBACK, (socket.gethostname() if self._is_public else host).lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (objection := self._objection(Headers(scope=scope))):
            app = JSONResponse({"error": objection}, 403)
        await app(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        found = _HOST.fullmatch(host)
        if not found or not self._is_ours(found[1] or found[2]):
            return "this board does not answer to that host name"
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "this board answers only its own page"
        return None

    def _is_ours(self, name: str) -> bool:
        """A stranger can point a name at this machine, but not an address."""
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name in self._names
        return self._is_public or name in self._names
